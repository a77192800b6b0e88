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
    "a variance after its factors": (r"\[ \frac1k (kpVar(Y) + kVar(Z)) = pVar(Y) + Var(Z) \]", "+ Var", "- Var"),
    "a parameter under E and Var": (
        r"\[ E_\mu (Y - \mu)^2 = Var_\mu(Y) + (E_\mu Y - \mu)^2 \]",
        "+ (E",
        "- (E",
    ),
    "one order statistic": (r"\[ E(Y_{(1)} - c)^2 = E Y_{(1)}^2 - 2c E Y_{(1)} + c^2 \]", "- 2c", "+ 2c"),
    "a unit": (r"\[ \frac{9}{12} = \frac{3}{4}\text{hr} \]", "{4}", "{5}"),
    "one unit throughout": (r"\[ 2\,\mathrm{kg} + 3\,\mathrm{kg} = 5\,\mathrm{kg} \]", "5", "6"),
    "braces that do not show": (r"For $a, b > 0$, \[ \ln{(ab) - \ln{b}} = \ln a \]", r"\ln a", r"-\ln a"),
    "an index that is not named": (r"\[ \sum_0^\infty \frac{3^j}{j!} = e^3 \]", "e^3", "e^2"),
    "one differential throughout": (r"\[ (a + 1)^2\,dt - 2a\,dt = (a^2 + 1)\,dt \]", "+ 1", "- 1"),
    "a sign repeated after an open bracket": (
        r"\begin{align} s = (t = \\ = 6 \cdot 7 = \\ = 42 \end{align}",
        "42",
        "48",
    ),
    "a capital that is divided by": (
        r"The design matrix has two columns. \[ \frac{S_{XX} U + v}{S_{XX}} = U + \frac{v}{S_{XX}} \]",
        "U +",
        "U -",
    ),
    "a posterior up to a factor": (
        r"\[ p(\mu \mid x) \propto \frac{\mu^x e^{-\mu}}{x!} \mu^{a-1} e^{-b\mu} \propto \mu^{x+a-1} e^{-(b+1)\mu} \]",
        "b+1",
        "b-1",
    ),
    "a derivative in the variance": (
        r"\[ \frac{\partial}{\partial \sigma^2} \left(\frac{c}{\sigma^2}\right) = -\frac{c}{\sigma^4} \]",
        "^4",
        "^3",
    ),
    "initials with a subscript": (r"\[ \frac{SSE_1 + SSE_2}{SSE_1} = 1 + \frac{SSE_2}{SSE_1} \]", "1 +", "1 -"),
}

QUIET = {
    "a likelihood up to a factor": r"\[ f(k \mid \theta) = \binom{9}{k} \theta^k \propto \theta^k \]",
    "a density of two parameters up to a factor": r"\[ p(\mu, \tau) = 3 \mu^2 e^{-\tau} \propto \mu e^{-\tau} \]",
    "a series with no limits": r"\[ \sum_i \frac{1}{2^i} = 1 \] \[ \sum_i \frac{1}{i^2} = \frac{\pi^2}{6} \]",
    "a change of units": r"\[ \frac{1}{4}\text{hr} = 15\text{min} = 0.25 \]",
    "mixed units": r"\[ 1\text{km} + 200\text{m} = 1200\text{m} \]",
    "a number for a condition": r"\[ E(Z|1) = 4, \quad E(Z|2) = 1 + E(Z) \]",
    "a sorted sample": r"\[ \sum_{i=1}^n y_{(i)}^2 = \sum_{i=1}^n y_i^2 \]",
    "a range": r"\[ |y_{(2)} - y_{(1)}| = y_{(2)} - y_{(1)} \]",
    "a maximiser found by calculus": r"\[ \arg\max_t (4t - t^2) = \arg\min_t |t - 2| \]",
    "a full stop for a product": r"\[ (a + b)^2 - (a + b) = (a + b). \left(a + b - 1\right) = (a + b - 1)(a + b) \]",
    "an order in square brackets": r"\[ O[3n^2] = O[n^2] \]",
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
    "the same number in other units": r"\[ 2 \cdot 3\text{hr} = 6\text{min} \]",
    "a maximum for a minimum": r"\[ \arg\max_t t e^{-t} = \arg\min_t (\ln t - t) \]",
    "a negative multiple": r"\[ \arg\max_t c\, g(t) = \arg\max_t g(t) \]",
    "another range": r"\[ \arg\max_{t > 1} g(t) = \arg\max_{t > 0} g(t) \]",
    "a shift that varies": r"Let $c = t^2$. Then \[ \arg\max_t (g(t) + c) = \arg\max_t g(t) \]",
    "the logarithm of a negative objective": r"\[ \arg\max_t \ln(1 + t^2) = \arg\min_t |t - 5| \]",
    "a product of matrices": r"For matrices, \[ \frac{AB}{c} = \frac{BA}{c} \]",
    "d as a factor": r"Let $u = x + 1$ and $d > 0$. Then \[ du = dx. \]",
    "a factor that is zero": r"\[ p(\theta \mid y) \propto 2e^\theta \propto 0 \cdot e^\theta \]",
    "a factor that cancels": r"\[ p(\theta \mid y) \propto (a - a) e^\theta \propto e^\theta \]",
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


def test_a_proportion_is_shown_only_between_zeros(check):
    result = check(r"Let $\theta \ne 0$. Then \[ p(\theta \mid y) \propto 2\theta \propto \sqrt{\theta^2} \]")[-1]
    assert result.status is Status.CONDITIONAL
    assert "interval" in result.conditions[-1]


@pytest.mark.parametrize(
    "text",
    [
        r"\arg\max_p p^3 (1-p)^4 = \arg\max_p (3 \ln p + 4 \ln(1-p))",
        r"\operatorname*{argmax}_{m} (c - \frac12 (y - m)^2) = \operatorname{arg\,min}_m (y - m)^2",
        r"\underset{w}{\arg\min}\ g(w) = \underset{w}{\mathrm{argmax}} -2 g(w) + 1",
    ],
)
def test_objectives_with_the_same_optimiser(check, text):
    (result,) = check(rf"\[ {text} \]")
    assert result.status in HOLDING


@pytest.mark.parametrize(
    ("text", "name", "written"),
    [
        (r"\[ a = f(b). c = 2d \]", "a.tex", ["a = f(b)", "c = 2d"]),
        (r"\[ \text{则} a = b \] \[ i.e. c = d \]", "a.tex", ["a = b", "c = d"]),
        ("$`a = b\n= c`$", "a.md", ["a = b", "b = c"]),
        (r"\[ P_{Y|X}(y|x) = \sum_i \frac1i \]", "a.tex", [r"P_{Y|X}(y|x) = \sum_i \frac1i"]),
        (r"\[ K(p(y|x) || q(y|x)) = H(Y | g(X)) \]", "a.tex", ["K(p(y|x) || q(y|x)) = H(Y | g(X))"]),
    ],
)
def test_the_steps_are_found_and_read(steps_of, text, name, written):
    assert [(step.written, step.problem) for step in steps_of(text, name)] == [(each, None) for each in written]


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
