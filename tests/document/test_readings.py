"""Notation that is read from its context: true steps hold, slips are found, and look-alikes are left alone."""

import pytest

from derive.document import read_outline
from derive.judge import Status

HOLDING = (Status.PROVED, Status.CONDITIONAL, Status.TESTED)

# The last step of each text holds, and is refuted once the second piece takes the place of the first.
CHECKED = {
    "a differential": (r"Let $w = t^4 + 5$. Then $dw = 4t^3\,dt$.", "4t^3", "3t^3"),
    "an upright differential": (r"\[ u = \sin 3x, \quad \mathrm{d}u = 3\cos 3x\,\mathrm{d}x \]", r"3\cos", r"-3\cos"),
    "a differential after let": (r"Let $u = e^{2x}$, $du = 2e^{2x}dx$.", "2e", "4e"),
    "integration by parts": (
        r"Let $u = x^2$ and $v = \sin x$. Then $du = 2x\,dx$. With $v = \sin x$, \[ \int u\,dv = uv - \int v\,du. \]",
        "uv -",
        "uv +",
    ),
    "a differential solved for": (r"With $u = 5x^2$ we get \[ x\,dx = \frac{du}{10}. \]", "{10}", "{5}"),
    "the limits of a substitution": (
        r"Let $u = x^2 + 3$. Then \[ \int_1^2 2x (x^2+3)^2\,dx = \int_{u(1)}^{u(2)} u^2\,du. \]",
        r"u^2\,du",
        r"u^3\,du",
    ),
    "an indefinite integral by substitution": (
        r"Let $u = 1 + x^3$. Then \[ \int x^2 \sqrt{1+x^3}\,dx = \frac13 \int \sqrt{u}\,du = \frac29 u^{3/2} + C. \]",
        r"\frac29",
        r"\frac49",
    ),
    "a change of variable between integrals": (
        r"Let $u = 1 + x^4$. Then \[ \int x^3 e^{1+x^4}\,dx = \frac14 \int e^u\,du + C. \]",
        r"\frac14",
        r"\frac13",
    ),
    "the differential of an expression": (r"\[ \int_0^1 t\,d(t^3) = \frac34 \]", r"\frac34", r"\frac14"),
    "D for the variance": (r"\[ E(Y^2) - (EY)^2 + 3DY = 4DY \]", "4DY", "2DY"),
    "D once shown to be the variance": (
        r"Recall $DX = E(X^2) - (EX)^2$. Hence \[ 2 + D(3Y + 1) = 2 + 9D(Y). \]",
        "9D",
        "3D",
    ),
    "a capital pi": (r"\[ \Pi^n_{k=1} 2a_k = 2^n \Pi^n_{k=1} a_k \]", "2^n", "2^{n+1}"),
    "a sum that is not defined": (r"\[ \dsum_{k=1}^n 2k = n(n+1) \]", "n+1", "n-1"),
    "the normal distribution function": (r"For a standard normal law, $\Phi(2) - \Phi(-2) = 0.9545$.", "9545", "9045"),
    "harmonic numbers": (r"In harmonic numbers, \[ \sum_{j=1}^n \frac{3}{j} = 3H_n. \]", "3H", "2H"),
    "the beta function": (r"By the beta integral, \[ \int_0^1 t^2 (1-t)\,dt = \mathbf{B}(3, 2). \]", "3, 2", "2, 2"),
    "a C with two scripts": (r"\[ \sum_{k=0}^n C_n^k = 2^n \]", "2^n", "2^{n+1}"),
    "a C with two numbers": (r"\[ C_{6}^{2} \cdot C_4^1 = 60 \]", "60", "24"),
    "a C with two arguments": (r"In binomial coefficients, \[ 2C(6, 2) = 30. \]", "30", "60"),
    "a law that is stated": (r"Here $N \sim \mathrm{Poisson}(2)$, so \[ P(N \ge 2) \approx 0.5940. \]", "5940", "4060"),
    "a remark inside a chain": (
        r"\begin{align} a^2 - b^2 &= (a-b)(a+b) \text{ where } c = a - b \\ &= c(a+b) \end{align}",
        "c(a+b)",
        "c(a+2b)",
    ),
}

QUIET = {
    "differentials with no substitution": r"So \[ ds = 2r\,dr = r\,dy. \]",
    "a differential without its partner": r"Put $u = \cos y$, so $du = -\sin y$.",
    "a stochastic differential": r"\[ dS_t = a\,dt + b\,dW_t = a\,dt + b\,dB_t \]",
    "an area element": r"With $x = r\cos\theta$, \[ dx\,dy = r\,dr\,d\theta. \]",
    "a quotient of differentials": r"Let $y = x^3$. Then $dy/dx = 3x^2$.",
    "parts, twice": r"Take $u = x^2$, $v = e^x$. Next $u = 2x$, $dv = \cos x\,dx$. So $v = \sin x$.",
    "a substitution made anew": r"Let $u = x^2$. Then we turn to \[ u = x^5, \quad du = 5x^4 dx. \]",
    "a substitution named afterwards": r"Let $u = x^2$. Also \[ \int 3x^2 e^{x^3} dx = \int e^u du = e^u + C, \] "
    r"where $u = x^3$.",
    "a substitution on one branch": r"Let $x = 2\sin t$. \[ \int \sqrt{4-x^2}\,dx = \int 4\cos^2 t\,dt + C \]",
    "a reflection of the whole line": r"Let $u = -x$. Then \[ \int f(x)\,dx = \int f(-u)\,du. \]",
    "limits of the expression after d": r"\[ \int_0^2 t^2\,d(t^2) = 2 \]",
    "a product after a substitution": r"Let $y = x^2$. Then \[ y(3) + y(x + 1) = 3x^2 + x^3 + x^2. \]",
    "a variance with no mean in sight": r"\[ 1 + D(2X) = 1 + 4D(X) \]",
    "a sum that ends inside its braces": r"\[ \sum_{j=1}^m (y_j + c) = \sum_{j=1}^m {y_j + mc} \]",
    "a product that goes past its first term": r"\[ \prod_{j=1}^3 1 - a = (1 - a)^3 \]",
    "a sigma with an index alone": r"\[ \Sigma_j (y_j + z_j) = \Sigma_j y_j + \Sigma_j z_j \]",
    "a value from a table": r"By the central limit theorem, $\Phi(\sqrt{2}) = 0.9207$ and $\Phi(4) = 1$.",
    "a constant squared": r"\[ (C_3 + 1)^2 = C_3^2 + 2C_3 + 1 \]",
    "a potential": r"The noise is Gaussian. Let $\Phi$ be the potential. At the start $\Phi(0) + 1 = 1$.",
    "a potential with a formula": r"The noise is Gaussian. Let $\Phi(t) = t^2$. Then $\Phi(3) = 9$.",
    "a mean over one variable": r"\[ 2E_X[XY] = 2Y E_X[X] \]",
}

NOT_PROVED = {
    "d as a factor": r"Let $u = x + 1$ and $d > 0$. Then \[ du = dx. \]",
    "two laws": r"\[ 2E_p[X] = 2E_q[X] \]",
    "a function under a mean": r"\[ E[V(2X)] = 4E[V(X)] \]",
    "a Φ of which nothing is said": r"\[ 2\Phi(0) = 1 \]",
    "an H of which nothing is said": r"\[ 2H_2 = 3 \]",
}


@pytest.mark.parametrize(("text", "right", "wrong"), CHECKED.values(), ids=CHECKED)
def test_the_step_holds_and_a_slip_in_it_is_found(check, text, right, wrong):
    results = check(text)
    assert Status.REFUTED not in [result.status for result in results]
    assert results[-1].status in HOLDING
    before, _, after = text.rpartition(right)
    assert check(before + wrong + after)[-1].status is Status.REFUTED


@pytest.mark.parametrize("text", QUIET.values(), ids=QUIET)
def test_no_alarm(check, text):
    results = check(text)
    assert results
    assert [result.step for result in results if result.status is Status.REFUTED] == []


@pytest.mark.parametrize("text", NOT_PROVED.values(), ids=NOT_PROVED)
def test_a_look_alike_is_not_proved(check, text):
    assert check(text)[-1].status not in HOLDING


def test_a_usual_meaning_is_stated(check):
    (result,) = check(r"With the standard normal law, \[ 2\Phi(0) = 1. \]")
    assert result.status is Status.PROVED
    assert [str(each).startswith("the usual meaning Φ(x) =") for each in result.used] == [True]


def test_the_vertices_of_a_graph_are_no_variance(steps_of):
    (step,) = steps_of(r"\[ |E(X)| \le |V(X)|^2 \]")
    assert "Var" not in step.statement.ops


def test_a_limit_divided_by_a_letter_needs_its_sign(check):
    (result,) = check(r"\[ \int_{-\infty/c}^0 e^t\,dt = 1 \]")
    assert result.status is Status.CONDITIONAL


@pytest.mark.parametrize(
    ("text", "warnings"),
    [("$" + "x + " * 600 + "x = y$", 1), ("It costs $5 " + "and more " * 300, 0), ("A lone $ sign, 1 + 1.", 0)],
    ids=["a formula", "a price", "a short paragraph"],
)
def test_an_inline_formula_past_the_limit_is_reported_in_markdown(tmp_path, text, warnings):
    path = tmp_path / "notes.md"
    path.write_text(text, encoding="utf-8")
    assert read_outline(path).warnings == ["line 1: `$` is not closed within 2,000 characters"] * warnings
