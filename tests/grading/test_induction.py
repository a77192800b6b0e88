import pytest

POWER = (r"3^n \ge 1 + 2n", r"n \in \mathbb{N}")
LATE = (r"2^n \ge n^2", r"n \in \mathbb{N}", r"n \ge 4")
SERIES = (r"\sum_{j=1}^n j 2^j = (n-1)2^{n+1} + 2", r"n \in \mathbb{N}")
BASE = r"Induction. Base case $n = 1$: $3 \ge 3$."
KNOWN = r"Assume $3^k \ge 1+2k$."
NEXT = r"Then $3^{k+1} \ge 3(1+2k) \ge 1 + 2(k+1)$."
STEP = f"{KNOWN} {NEXT}"
SKIP = r"Then $3^{k+2} = 9 \cdot 3^k \ge 9(1+2k) \ge 1 + 2(k+2)$."
TERMS = r"Assume $\sum_{j=1}^k j 2^j = (k-1)2^{k+1} + 2$. Then"
ONE_MORE = r"$\sum_{j=1}^{k+1} j 2^j = (k-1)2^{k+1} + 2 + (k+1)2^{k+1} = k 2^{k+2} + 2$."
TWO_MORE = r"$\sum_{j=1}^{k+2} j 2^j = (k-1)2^{k+1} + 2 + (k+1)2^{k+1} + (k+2)2^{k+2} = (k+1) 2^{k+3} + 2$."


@pytest.mark.parametrize(
    ("problem", "text"),
    [
        (POWER, rf"Induction. {STEP} Finally, for $n = 1$ both sides are $3$."),
        (POWER, rf"{BASE} Let $k \ge 1$. {KNOWN} Then $3^{{k+1}} \ge 6k + 3 \ge 2k + 3$."),
        (POWER, rf"{BASE} Assume $3^{{k-1}} \ge 2k - 1$. Then $3^k \ge 3(2k-1) \ge 1 + 2k$."),
        (POWER, rf"Induction. Base case $n = 0$: $1 \ge 1$. {STEP}"),
        (POWER, rf"For $n = 1$ we have $3 \ge 3$. {STEP}"),
        (SERIES, f"Induction. For $n = 1$ both sides are $2$. {TERMS} {ONE_MORE}"),
    ],
)
def test_a_whole_induction_is_correct(answer, problem, text):
    found = answer(problem, text)
    assert found.outcome == "correct", found.reason


@pytest.mark.parametrize(
    ("problem", "text"),
    [
        (POWER, f"{BASE} {KNOWN} {SKIP} So it holds for all $n$."),
        (POWER, rf"For $n = 1$ we have $3 \ge 3$. {KNOWN} {SKIP} Hence $3^n \ge 1 + 2n$."),
        (POWER, rf"{BASE} Assume $3^{{k-1}} \ge 2k - 1$. Then $3^{{k+1}} \ge 9(2k-1) \ge 1 + 2(k+1)$. Done."),
        (POWER, rf"{BASE} {KNOWN} Then $3^{{2k}} \ge (1+2k)^2 \ge 1 + 4k$. Done."),
        (POWER, rf"{BASE} Assume it for $n$. {SKIP.replace('k', 'n')} Hence $3^n \ge 1 + 2n$."),
        (POWER, rf"{BASE} Assume the claim for $k - 1$. {NEXT}"),
        (SERIES, f"Induction. For $n = 1$ both sides are $2$. {TERMS} {TWO_MORE} Done."),
    ],
)
def test_a_step_must_lead_to_the_next_case(answer, problem, text):
    assert answer(problem, text).outcome in ("incomplete", "review")


@pytest.mark.parametrize(
    "text",
    [
        rf"{STEP} Hence $3^n \ge 1 + 2n$.",
        f"Induction. {STEP} This proves the claim.",
        f"Induction. Base case: {STEP}",
        f"Induction. The base case $P(2)$ is clear. {STEP}",
        f"Induction. {STEP} I did not check $n = 1$.",
        f"Induction. The base case is left to the reader. {STEP}",
        f"Induction. {STEP} The index starts at $k = 1$.",
        rf"Induction. Base case: $3^2 = 9 \ge 5$. {STEP}",
        rf"Induction. Base case $n = 1$: $9 \ge 5$. {STEP}",
        rf"Induction. Base case $n = 3$: $27 \ge 7$. It is just like $n = 1$. {STEP}",
        rf"Induction. Base case $n = 0$: $1 \ge 1$. Let $k \ge 1$. {STEP}",
        rf"{BASE} Assume $3^k \ge 1+2k$ with $k \ge 3$. {NEXT} Done.",
    ],
)
def test_a_base_case_must_start_the_induction(answer, text):
    assert answer(POWER, text).outcome in ("incomplete", "review")


def test_the_index_has_the_range_of_the_problem(answer):
    text = r"Induction. Base case $n = 4$: $16 \ge 16$. Assume $2^k \ge k^2$. Then $2^{k+1} \ge 2k^2 \ge (k+1)^2$."
    assert answer(LATE, text).outcome in ("correct", "review")
