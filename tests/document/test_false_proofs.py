"""Steps that are false as their author means them, and true under a careless reading."""

import pytest

from derive.judge import Status

_TWO_MATRICES = r"Let $A = \begin{pmatrix}1&2\\3&4\end{pmatrix}$ and $B = \begin{pmatrix}0&1\\1&0\end{pmatrix}$. "

FALSE = {
    "matrices that do not commute": _TWO_MATRICES + "Then $AB = BA$.",
    "a square of matrices": _TWO_MATRICES + "Then $(A+B)^2 = A^2 + 2AB + B^2$.",
    "a determinant": _TWO_MATRICES + "Then $|2A| = 2|A|$.",
    "a cross product": r"Let $u = (1, 0, 0)$ and $v = (0, 1, 0)$. Then $u \times v = v \times u$.",
    "a standard deviation": r"Let $X \sim N(100, 15)$, with standard deviation 15. Then $Var(X) = 15$.",
    "an exponential mean": r"Let $X \sim \mathrm{Exp}(2)$, with mean 2. Then $E[X] = 1/2$.",
    "a count of failures": r"Let $X \sim \mathrm{Geom}(p)$ count the failures. Then $E[X] = 1/p$.",
    "a discrete uniform law": r"Let $X \sim U(1, 6)$ be discrete uniform. Then $Var(X) = 25/12$.",
    "a beta law": r"Let $X \sim B(1, 1)$ have the beta law. Then $E[X] = 1$.",
    "a row of another section": r"\section{One} $P(H)^2 = P(H) - 3/16 = 1/16$. \section{Two} $P(H) = 1/4$.",
    "a row of outcomes": r"\[ P(\text{heads}, \text{heads}) = P(\text{heads}) \]",
    "binomial coefficients": r"\[ \begin{pmatrix}5\\2\end{pmatrix} + \begin{pmatrix}4\\1\end{pmatrix} = "
    r"\begin{pmatrix}9\\3\end{pmatrix} \]",
    "nines that go on": r"So $0.999\ldots < 1$.",
    "threes that go on": r"So $\frac13 > 0.333\ldots$",
    "rounding up": r"So $\pi \approx 3.2$.",
    "an arrow from a false sum": r"\[ 1 + 1 = 3 \implies 2c = 5 \]",
    "a third outcome": r"The test may be inconclusive. \[ P(+) = 1 - P(-) \]",
    "a limit at the other end": r"We see $e^{-x} \to 0$ as $x \to -\infty$, and $e^x$ grows as $x \to \infty$.",
    "a row from a false row": (
        r"\begin{align*} 1 &= P(A \cap B) + P(A^c \cap B^c) \\ P(A \cap B) &= 1 - P(A^c \cap B^c) \end{align*}"
    ),
    "an equation for a root": r"The root has $f(x) = 0$. So \[ g = 2 f'(t) = f'(t) \]",
}


@pytest.mark.parametrize("text", FALSE.values(), ids=FALSE)
def test_it_is_not_proved(check, text):
    assert Status.PROVED not in [result.status for result in check(text)[-1:]]


def test_a_link_on_the_line_after_its_arrow_gets_a_verdict_there(check):
    results = check("$$ c > 0 \\implies $$\n$$ c(3 - 1) = 3 - 1 = 2 $$")
    assert [result.status is Status.PROVED for result in results if result.step.place.line == 2] == [False, True]


def test_a_moment_of_two_indices_does_not_prove_everything(check):
    text = (
        r"Let $X_1,\dots,X_4$ be i.i.d. We found $E[(X_i - X_j)^4] = 2a_4 + 6a_2^2$. Then "
        r"\[ v = E[((X_i - a_1)^2 + (X_j - a_1)^2)((X_i - a_1)^2 + (X_k - a_1)^2)] = a_4 + 2a_2^2 \]"
    )
    assert check(text)[-1].status not in (Status.PROVED, Status.CONDITIONAL)


def test_arithmetic_before_an_arrow_is_no_equation_to_be_solved(check):
    assert check(r"\[ 2 + 3 + 4 + 5 = 15 \implies x = 1 \]")[0].status is Status.REFUTED


@pytest.mark.parametrize("argument", ["n", "2n - 1", "3n/2"])
def test_an_induction_supposes_its_bound_only_at_smaller_arguments(check, argument):
    text = rf"We guess $T(n) \le n^2$. Then \[ s = T({argument}) + 1 \le ({argument})^2 + 1 \]"
    assert check(text)[-1].status is Status.UNKNOWN
