import pytest

from derive.document import Region
from derive.judge import Status
from derive.notation import read

NEVER_PROVED = {
    "its own hypothesis": r"Suppose $x^2 < 0$. Then $x^2 < 0$.",
    "a value said twice": r"We get $E[X] = 5$. Therefore $E[X] = 5$.",
    "the theorem being proved": r"\begin{theorem} $S_n = n^2$. \end{theorem} \begin{proof} So $2 S_n = 2n^2$. "
    r"\end{proof}",
    "its induction hypothesis": r"We use induction. Assume $W(k) = 4k$. Then $W(k+1) = 4(k+1)$.",
    "a definition outside its range": r"Let $x > 0$ and define $f(x) = x$. Then $f(-1) + 1 = 0$.",
    "a substitution that is over": r"\begin{align} u &= x - 4 \\ x &= u + 4 \\ u &= y + 1 \\ du &= dx \end{align}",
    "a density taken for a factor": r"\[ D(p \| q) = p(x) q(y) = p(y) q(x) \]",
    "a goal": r"We must show that $a + b \le 1$. Hence $2a + 2b \le 2$.",
    "another problem's hypothesis": r"\section{One} Let $x > 1$. \section{Two} Then $x^2 > x$.",
    "another item's hypothesis": r"\begin{enumerate} \item Let $x > 1$. \item Then $x^2 > x$. \end{enumerate}",
    "a case that has ended": r"If $x > 1$, all is well. Hence $x^2 > x$.",
    "a letter introduced anew": r"Let $x > 1$. For all real $x$ we have $x^2 \ge x$.",
    "a base case": r"Let $n = 1$. Then \[ n(n+1) = n^2 + n^3. \]",
    "the formula at which we arrive": r"We arrive at \[ a + b = 7. \] So $a + b = 7$.",
    "a false step": r"Let $y = x + x = 3x$. Then $2y = 6x$.",
    "a variance taken for zero": r"Put $Y = (R - a)^2$, so $Y \ge 0$. \[ a \mathrm{Var}(R) = a^2 \mathrm{Var}(R) \]",
    "small random letters": r"\[ E[xy] = E[x] E[y] \]",
    "a sum of small random letters": r"\[ \mathrm{Var}(x + y) = 2\mathrm{Var}(x - y) \]",
    "matrices": r"Let $A$ and $B$ be matrices. Then $(A+B)^2 = A^2 + 2AB + B^2$.",
    "an unknown operation": r"\[ a \oplus b = b \oplus a \]",
    "an unknown function": r"\[ f(x+y) = f(x) + f(y) \]",
    "noise under an average": r"Here $E[u] = 1$. Then \[ E[u X] = E[u] E[X]. \]",
}


@pytest.mark.parametrize("text", NEVER_PROVED.values(), ids=NEVER_PROVED)
def test_a_step_is_not_proved_by(check, text):
    assert check(text)[-1].status is not Status.PROVED


@pytest.mark.parametrize(
    "text",
    [
        r"Let $x > 1$. Then $x^2 > x$.",
        r"For $x > 0$, define $f(x) = x\log x$. Then $f'(x) = 1 + \log x$.",
        r"We have $x^2 > x$ for $x > 1$.",
        r"\begin{align} x^2 &> x && (x > 1) \end{align}",
        r"\begin{lemma} Let $x > 1$. \end{lemma} \begin{proof} Clearly $x^2 > x$. \end{proof}",
        r"\textbf{Case 1:} $a \ge b$. Here $|a - b| = a - b$.",
        r"Suppose for contradiction that $2a > b$. We halve it. Then $a > b/2$.",
        r"Let $n$ be a positive integer. Then $n^2 \ge n$.",
        r"Let $t$ lie in $[0, 1]$. Then $t^2 \le t$.",
        r"\[ g(2) = 8 \] where $g(t) = t^3$.",
        r"Let $u_k = 2^k$. Then $u_{k+1} = 2 u_k$.",
        r"\[ 2x + 1 = 7 \iff x = 3 \]",
        r"\begin{align} 3x + 2 &= 11 \\ 3x &= 9 \end{align}",
        r"\[ \int x e^x\,dx = x e^x - e^x + C \]",
        r"\begin{problem}\begin{enumerate}\item Let $x<0$.\item Let $x>1$.\end{enumerate}\end{problem}"
        r"\begin{enumerate}\item Easy.\item Here we have $x^2 > x$.\end{enumerate}",
    ],
)
def test_proved_in_context(check, text):
    claims = [result for result in check(text) if result.status is not Status.PREMISE]
    assert [result.status for result in claims] == [Status.PROVED]


@pytest.mark.parametrize(
    ("text", "condition"),
    [
        (r"\[ \sqrt{\sigma^2 y^2} = \sigma |y| \]", r"\sigma > 0"),
        (r"\[ \log(8n) = 3 + \log n \]", r"\text{log is to base 2}"),
        (r"\[ 2/3 = 0.667 \]", r"\text{rounded to the printed digits}"),
        (r"\[ \oops(x) + \oops(x) = 2 \oops(x) \]", r"\text{the parts that were not read are real numbers}"),
    ],
)
def test_a_convention_is_named(check, text, condition):
    (result,) = check(text)
    assert result.status is Status.CONDITIONAL
    assert condition in result.conditions


def test_the_text_can_say_that_a_letter_may_be_negative(check):
    assert check(r"For every real $x$ we have \[ \sqrt{x^2} = x. \]")[-1].status is Status.REFUTED


def test_hypotheses_of_one_sentence_may_contradict_each_other(check):
    result = check(r"Let $x > 1$ and $x < 0$. Then \[ x^2 \le -3. \]")[-1]
    assert result.status is Status.UNKNOWN and "contradictory" in result.reason


def test_complete_givens_leave_no_room_for_conventions(check):
    regions = [Region(given=(read("x < 5"),))]
    assert check(r"\[ y = \sqrt{x^2} = x \]", regions=regions)[-1].status is Status.REFUTED


def test_an_arrow_is_judged_without_the_hypothesis_that_it_solves_for(check):
    regions = [Region(given=(read("a > 0"), read("x >= 6/a")))]
    assert check(r"\[ ax \ge 6 \iff x \ge 3/a \]", regions=regions)[-1].status is Status.REFUTED


def test_a_mistyped_member_is_told_from_a_slip_that_spreads(check):
    typo = check(r"\[ (x+1)^2 = x^2 + 3x + 1 = x(x+2) + 1 \]")
    spreading = check(r"\[ (x+1)^2 = x^2 + 3x + 1 = x(x+3) + 1 \]")
    assert [result.slip for result in typo] == ["typo", "echo"]
    assert [(result.status, result.slip) for result in spreading] == [("refuted", "propagates"), ("proved", None)]


def test_a_proof_from_a_stated_value_names_it(check):
    stated, derived = check("We found $E[X] = 3$.\nSo $2E[X] = 6$.")
    assert (stated.status, derived.status, derived.rests_on) == (Status.ASSUMED, Status.PROVED, ("line 1",))


def test_assumptions_come_with_their_lines(check):
    result = check("Let $x > 1$.\n\nPut $y = 2x$.\nThen $y > 2$.")[-1]
    assert sorted(assumption.place.line for assumption in result.used) == [1, 3]


def test_an_unreadable_member_does_not_stop_its_neighbours(check):
    results = check(r"\[ \frac{1}{ \oops + = 1 \] \[ a \oplus b = 2 + 2 = 5 \]")
    assert [result.status for result in results[-2:]] == [Status.UNKNOWN, Status.REFUTED]
    assert r"\oplus" in results[-2].reason


def test_exchanging_expectation_and_a_series_is_named_as_a_condition(check):
    *_, result = check(r"\[ m = E\left[Z + \sum_{k=1}^\infty Y_k\right] = E[Z] + \sum_{k=1}^\infty E[Y_k] \]")
    assert result.status is Status.CONDITIONAL
    assert "may be exchanged" in result.convention


def test_what_follows_from_earlier_text_on_the_line_is_only_tested(check):
    *_, result = check(
        r"Let $g$ be convex. We have \[ g(v) \le g(u) - \|\nabla g(u)\|^2. \]"
        "\n\n"
        r"Put \[ d = g(v) - g(u). \] Hence \[ d \le -\|\nabla g(u)\|^2. \]"
    )
    assert result.status is Status.TESTED


UNSAID = {
    "convexity": (r"By convexity \[ f((x + y)/2) \le (f(x) + f(y))/2 \]", "convex"),
    "values from other items": (
        r"\section{One} \begin{enumerate} \item $E[U] = 3$. \item $E[U^2] = 10$. "
        r"\item $v = E[U^2] - E[U]^2 = 1$ \end{enumerate}",
        "still meant",
    ),
    "a distribution function": (r"\[ q = P(N = k) = F(k) - F(k - 1) \]", "distribution function"),
    "a generating function": (r"\[ m = E[e^{t(aU + b)}] = e^{bt} M_U(at) \]", "moment-generating"),
    "a derivative": (r"\[ g = \frac{d}{du} F(u)^2 = 2F(u) f(u) \]", "derivative"),
    "the chain rule": (r"\[ s = I(U; V) + I(U; W \mid V) = I(U; W) + I(U; V | W) \]", "entropy"),
    "conditioning": (r"\[ s = H(U \mid V, W) \le H(U \mid V) \]", "entropy"),
    "cases": (r"\[ q = P(W) = P(W|A)P(A) + P(W|B)P(B) + P(W|C)P(C) \]", "exactly one"),
    "terms of a series": (
        r"\[ s = \sum_{n=k}^\infty P(U = n, V = k) = \sum_{n=k}^\infty P(U = n) P(V = k \mid U = n) \]",
        "defined",
    ),
    "the complement of p": (r"\[ s = np^2 + npq = np \]", "p + q = 1"),
    "a value under another heading": (r"\section{One} Let $r = 5$. \section{Two} \[ s = 3r = 15 \]", "still meant"),
    "a count": (r"\[ P(N \ge 2) = 1 - P(N = 0) - P(N = 1) \]", r"\mathbb{Z}"),
    "no atoms": (r"\[ P(a < U < b) = P(U < b) - P(U < a) \]", "= 0"),
    "a sum over the support": (r"\[ E[N^2] = \sum_k k^2 P(N = k) \]", "mass function"),
    "a named density": (r"\[ 2E[e^{sU}] = \int_0^\infty 2e^{su} f_U(u)\,du \]", "density"),
    "a defined density": (r"Let $f(u) = 4u^3$ for $0 < u < 1$. \[ E[U] = \int_0^1 4u^4\,du \]", "density"),
    "stated masses": (r"We have $P(K = k) = 2^{-k}$. \[ E[K] = \sum_{j=1}^\infty j/2^j \]", "mass function"),
}


@pytest.mark.parametrize(("text", "condition"), UNSAID.values(), ids=UNSAID)
def test_what_is_unsaid_is_named_as_a_condition(check, text, condition):
    result = check(text)[-1]
    assert result.status is Status.CONDITIONAL
    assert condition in " ".join(result.conditions)


@pytest.mark.parametrize(
    "text",
    [
        r"\[ E[N^2] = \sum_y y P(N = y) \]",
        r"Let $f(u) = 4u^3$ for $0 < u < 1$. \[ E[U] = \int_0^1 4u^3\,du \]",
        r"\[ s = H(U \mid V) = H(U, V) - H(U) \]",
        r"\[ s = h(U) \le h(U, V) \]",
        r"\[ s = I(U; V \mid W) \le I(U; V) \]",
        r"\[ m = E[e^{t(aU + b)}] = e^{bt} M_U(t) \]",
        r"\[ q = P(W) = P(W|A)P(B) + P(W|B)P(A) \]",
        r"\[ q = P(W) = P(W|A)P(A) + P(W|A)P(A) \]",
        r"Let $t > 0$. \[ s = \int_{-1}^{1} g(t) |t|\,dt = \int_{-1}^{1} g(t) t\,dt \]",
        r"\[ s = \int_{0}^{-1} g(t) |t|\,dt = \int_{0}^{-1} g(t) t\,dt \]",
        r"\section{One} Take $t = 0$. \section{Two} \[ s = (u - t)^2 = u^2 + t^2 \]",
        r"\[ E[UV] = \int_0^1 u V f_U(u)\,du \]",
        r"\[ E[U \mid V] = \int_0^1 u f_U(u)\,du \]",
        r"Let $N \sim \mathrm{Poisson}(2)$. \[ P(N > 3) = 1 - P(N < 3) \]",
    ],
)
def test_no_unsaid_law_rescues(check, text):
    assert check(text)[-1].status not in (Status.PROVED, Status.CONDITIONAL, Status.TESTED)


def test_an_induction_hypothesis_gives_way_to_a_later_value(check):
    text = r"Let $k > 1$, and assume $d_k = d_1 - k$. Therefore \[ d_k = k^2. \] So $(k+1)^2 = k^2 + 2k + 1$."
    assert check(text)[-1].status is Status.PROVED


def test_a_row_that_repeats_its_left_side_rests_on_the_row_before(check):
    first, second = check(r"\[ P(D \mid +^2) = \frac{0.2}{0.8} \] \[ P(D \mid +^2) = 0.25 \]")
    assert first.status is Status.UNKNOWN
    assert (second.status, second.rests_on) == (Status.CONDITIONAL, ("line 1",))


def test_the_case_of_equality_is_no_hypothesis(check):
    assert check(r"We have \[ g(a) \le g(b), \] with equality if and only if $a = b$.")[0].status is not Status.PROVED
