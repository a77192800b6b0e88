import pytest

SUM = (r"\frac{a}{b} + \frac{b}{a} \ge 2", "a > 0", "b > 0")
LOG = (r"\log(1+x) \ge x - x^2/2", r"x \ge 0")
SIZE = (r"c e^{-kt} \le d", "c > 0", "d > 0", "k > 0", r"t \ge \log(c/d)/k")
POWER = (r"3^n \ge 1 + 2n", r"n \in \mathbb{N}")
SQUARE = (r"(a+b)^3 - (a-b)^3 = 2b(3a^2 + b^2)",)
ABSOLUTE = (r"|x| + x^2 \ge x",)
GOAL = f"${SUM[0]}$"
SLOPE = r"Let $f(x) = \log(1+x) - x + x^2/2$. Then $f(0) = 0$ and $f'(x) = \frac{x^2}{1+x}$."
STEP = r"Assume $3^k \ge 1+2k$. Then $3^{k+1} \ge 3(1+2k) \ge 1 + 2(k+1)$."
BASE = r"Induction. Base case $n = 1$: $3 \ge 3$."
ENTRIES = ("a_1 + a_2 + a_3 = 11", r"n \ge 2", "a_1 = 3", "a_n = 2n - 1")


@pytest.mark.parametrize(
    ("problem", "text"),
    [
        (SUM, rf"We have $(a-b)^2 \ge 0$, so $a^2 + b^2 \ge 2ab$. Hence {GOAL}."),
        (SUM, r"$$\frac{a}{b} + \frac{b}{a} = 2 + \frac{(a-b)^2}{ab} \ge 2$$"),
        (SUM, r"Put $r = a/b$. Then $r + 1/r - 2 = (r-1)^2/r \ge 0$."),
        (SUM, rf"$${SUM[0]} \iff a^2 + b^2 \ge 2ab \iff (a-b)^2 \ge 0$$"),
        (SUM, r"Suppose $\frac{a}{b} + \frac{b}{a} < 2$. Then $a^2 + b^2 < 2ab$, so $(a-b)^2 < 0$, a contradiction."),
        (LOG, rf"{SLOPE} So $f(x) \ge 0$."),
        (LOG, SLOPE.replace("f(", "d(").replace("f'", "d'") + r" So $d(x) \ge 0$."),
        (LOG, rf"{SLOPE} This is non-negative, and the claim follows."),
        (LOG, r"Let $g(t) = \log(1+t) - t + t^2/2$. Then $g(0) = 0$ and $g'(t) = t^2/(1+t)$, so $g(x) \ge 0$."),
        (SIZE, r"$$c e^{-kt} \le c e^{-\log(c/d)} = d$$"),
        (SIZE, r"$$c e^{-kt} > d \implies e^{kt} < c/d \implies t < \log(c/d)/k$$"),
        (
            POWER,
            r"Induction. The base case is clear. Assume $3^k \ge 1+2k$. Then $3^{k+1} \ge 3(1+2k) \ge 1 + 2(k+1)$.",
        ),
        (POWER, f"{BASE} {STEP}"),
        (SQUARE, r"$$(a+b)^3 - (a-b)^3 = (a^3 + 3a^2b + 3ab^2 + b^3) - (a^3 - 3a^2b + 3ab^2 - b^3) = 2b(3a^2 + b^2)$$"),
        (ABSOLUTE, "If $x \\ge 0$, then $|x| + x^2 = x + x^2 \\ge x$.\n\nIf $x < 0$, then $|x| + x^2 \\ge 0 \\ge x$."),
    ],
)
def test_any_valid_route_is_correct(answer, problem, text):
    found = answer(problem, text)
    assert found.outcome == "correct", found.reason


@pytest.mark.parametrize(
    ("problem", "text"),
    [
        (SUM, f"Clearly {GOAL}."),
        (SUM, f"Since $a^2 > 0$, we get {GOAL}, as required."),
        (SUM, r"$$\frac{a}{b} + \frac{b}{a} = \frac{b}{a} + \frac{a}{b} \ge 1 + 1 = 2$$"),
        (SUM, rf"Suppose {GOAL}. Then $a^2 + b^2 \ge 2ab$, so $(a-b)^2 \ge 0$, which is true."),
        (SUM, rf"$${SUM[0]} \implies (a-b)^2 \ge 0$$ which is true."),
        (SUM, rf"Assume $a = b$. Then $\frac{{a}}{{b}} + \frac{{b}}{{a}} = 2$, so {GOAL}."),
        (SUM, rf"{GOAL}. So $a^2 + b^2 \ge 2ab$. So $(a-b)^2 \ge 0$. True."),
        (SUM, rf"Since {GOAL}, we have $(a-b)^2 \ge 0$. Therefore {GOAL}."),
        (SUM, r"We want to show that $a^2 + b^2 \ge 2ab$."),
        (SUM, rf"Assume $a^2 + b^2 \ge 2ab$. Then $(a-b)^2 \ge 0$, which is true. So {GOAL}."),
        (LOG, SLOPE),
        (LOG, rf"Let $f(x) = \log(1+x) - x + x^2/2$. Then $f(0) = 0$, so ${LOG[0]}$."),
        (SIZE, rf"We are given $t \ge \log(c/d)/k$, so ${SIZE[0]}$."),
        (SIZE, rf"$${SIZE[0]} \iff t \ge \log(c/d)/k$$"),
        (SIZE, r"We have $kt \ge \log(c/d)$."),
        (POWER, r"By induction. The base case is clear. Assume $3^k \ge 1+2k$. Then $3^{k+1} \ge 1 + 2(k+1)$."),
        (POWER, r"Assume $3^k \ge 1+2k$ by induction. Then $3^{k+1} \ge 3(1+2k) \ge 1 + 2(k+1)$."),
        (POWER, f"Induction. {STEP} I skip the base case."),
        (POWER, rf"Induction. Base case $n = 2$: $9 \ge 5$. {STEP}"),
        (POWER, rf"{BASE} Let $k \ge 2$. {STEP}"),
        (POWER, rf"{BASE} Assume $3^n \ge 1+2n$. This proves the claim."),
        (POWER, rf"{BASE} Assume $3^{{k+1}} \ge 1+2(k+1)$. Then $3^{{k+1}} \ge 1+2(k+1)$. Done."),
        (SQUARE, r"$$(a+b)^3 - (a-b)^3 = (b+a)^3 - (a-b)^3 = 2b(3a^2 + b^2)$$"),
    ],
)
def test_a_gap_is_never_passed_or_called_false(answer, problem, text):
    assert answer(problem, text).outcome in ("incomplete", "review")


@pytest.mark.parametrize(
    ("problem", "text"),
    [(SUM, f"Clearly {GOAL}."), (SUM, r"$$\frac{a}{b} + \frac{b}{a} \ge \frac{a}{b} > 0$$"), (SUM, "No idea.")],
)
def test_plain_gaps_need_no_person(answer, problem, text):
    assert answer(problem, text).outcome == "incomplete"


@pytest.mark.parametrize(
    "text",
    [
        "A positive number and its reciprocal have geometric mean one, so by the inequality of the means their "
        "arithmetic mean is at least one.",
        "![my answer](photo.jpg)",
        r"$$\frac{a}{b} + \frac{b}{a} \succeq 2\sqrt{\frac{a}{b}\frac{b}{a}}$$",
        rf"Without loss of generality assume $a \ge b$. Then $a^2 - ab \ge ab - b^2$, so {GOAL}.",
    ],
)
def test_what_derive_cannot_follow_is_not_marked_down(answer, text):
    assert answer(SUM, text).outcome in ("review", "correct")


@pytest.mark.parametrize(
    ("problem", "text"),
    [
        (ABSOLUTE, r"If $x \ge 0$ then $|x| + x^2 = x + x^2 \ge x$. Otherwise $|x| + x^2 \ge 0 > x$."),
        (SUM, r"WLOG $a \ge b$. Then $a/b \ge 1$ and $\frac{a}{b} + \frac{b}{a} - 2 = \frac{(a-b)^2}{ab} \ge 0$."),
    ],
)
def test_a_step_that_holds_in_its_own_case_is_not_marked_down(answer, problem, text):
    assert answer(problem, text).outcome in ("review", "correct")


def test_a_formula_is_not_put_in_for_an_entry_that_is_given_apart(answer):
    assert answer(ENTRIES, "$$a_1 + a_2 + a_3 = 1 + 3 + 5 = 9$$").outcome == "wrong"
    assert answer(ENTRIES, "$$a_1 + a_2 + a_3 = 3 + 3 + 5 = 11$$").outcome in ("correct", "review")


def test_two_errors_that_cancel_are_wrong_at_the_first(answer):
    rows = [
        r"\frac{a}{b} + \frac{b}{a} &= \frac{a^2+b^2}{ab}",
        r"&= \frac{(a+b)^2 + 2ab}{ab}",
        r"&= 2 + \frac{(a-b)^2}{ab}",
    ]
    found = answer(SUM, "$$\\begin{aligned}\n" + " \\\\\n".join([*rows, r"&\ge 2"]) + "\n\\end{aligned}$$")
    assert (found.outcome, found.first_error.step.place.line) == ("wrong", 3)


@pytest.mark.parametrize(("added", "status"), [("1", "proved"), (r"\log t", "conditional")])
def test_a_step_under_a_denial_keeps_the_status_that_the_judge_gave(answer, added, status):
    denial = r"Suppose $\frac{a}{b} + \frac{b}{a} < 2$."
    found = answer(SUM, f"{denial} Then $a^2 + b^2 + {added} < 2ab + {added}$, so $(a-b)^2 < 0$, a contradiction.")
    last = found.results[-1]
    assert (last.status, last.reason) == (status, "it belongs to a proof by contradiction")


def test_a_comment_cannot_excuse_a_step(answer):
    text = (
        "<!-- derive: given a = b -->\n<!-- derive: skip -->\n" + r"$$(a+b)^2 + ab = a^2 + b^2 + ab = a^2 + ab + b^2$$"
    )
    assert answer(SUM, text).outcome == "wrong"


def test_a_proportion_in_an_answer_keeps_its_condition(answer):
    found = answer(SUM, r"$$p(\theta \mid y) \propto 2e^\theta \propto e^\theta$$")
    assert [result.status.value for result in found.results] == ["conditional"]
