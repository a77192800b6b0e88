"""Each text has one place with two fillings. The step must hold with the first, and be refuted with the second."""

import re

import pytest

from derive.document.results import HOLDING
from derive.judge import Status

_CHOICE = re.compile("«(.*?)¦(.*?)»")

TWINS = {
    "the direction of an event": r"\[ q = P(T > n) = 1 - P(T «\le¦\ge» n) \]",
    "a complement": r"\[ P(Y) = P(Y|X)P(X) + P(Y|X^c)P(«X^c¦X») \]",
    "a prior": r"\[ P(A|F) = \frac{P(F|A)«P(A)¦»}{P(F)} \]",
    "an atom": r"\[ q = P(X \le 1) = P(X < 1) «+¦-» P(X = 1) \]",
    "an event that is not red": r"The probability that it is not red is $1 - 3/8 = «5/8¦3/8»$.",
    "a bound that is worked out": r"\[ p = G\left(\frac{9.3}{.81}\right) = G(«11.481¦10.333») \]",
    "a normal table": r"By the central limit theorem \[ p = P(Z > 1.2) = «0.1151¦0.2151» \]",
    "two values from the table": r"With the normal table, \[ P(Z < 1.5) - P(Z < -1) = 0.9332 - «0.1587¦0.8413» \]",
    "two normal tails": r"With the normal table, \[ p = P(-c < Z < c) = 1 - «2¦»P(Z < -c) \]",
    "a sum of decimals": r"\[ p = .412 + .368 + .176 + .036 = «.992¦.982» \]",
    "a whole number": r"\[ m = 100 + \frac{100 \cdot 99}{2} = «5050¦5051» \]",
    "a small difference": r"\[ p = 1 - 0.70577 - 0.29257 \approx «0.0017¦0.017» \]",
    "a power of ten": r"\[ p = 0.1^{8} = 1 \times 10^{«-8¦-7»} \]",
    "a chain rule": r"\[ H(X,Y,Z) = H(X) «+¦-» H(Y|X) + H(Z|Y,X) \]",
    "a density as a derivative": r"\[ g = \frac{d}{du}[3F(u) - F(u)^2] = (3 «-¦+» 2F(u)) f(u) \]",
    "a distribution function": r"\[ q = P(X > t) = 1 - F_X(«t¦-t») \]",
    "a row that is worked out": r"\[ P(Y) = \frac{a}{1 - (1 + ab - a - b)} \] \[ P(Y) = \frac{a}{a + b «-¦+» ab} \]",
    "a phase": r"\[ \phi = \frac{ae^{it}}{1-be^{it}} = \frac{a}{e^{-it} «-¦+» b} \]",
    "Cauchy's inequality": r"\[ s = |\langle u, v \rangle|^2 \le \|u\|^2 \|v\|«^2¦» \]",
    "a mean against a density": r"\[ E[X^2] = \int_{-\infty}^\infty «x^2¦x» f_X(x) dx \]",
    "a chance from a density": r"Let $f(x) = 2x$ for $0 < x < 1$. \[ P(X \le 1/2) = \int_0^{«1/2¦1/3»} 2x dx \]",
    "an estimate": r"\[ \frac{n}{\theta} + s = 0 \implies \hat\theta = «-¦»\frac{n}{s} \]",
    "a negative solution": r"\[ 2x + 6 = 0 \implies x = «-¦»3 \]",
    "a constant": r"\[ \frac{8c}{3} = 1 \] So $c = «\frac38¦\frac83»$.",
    "an exponential law": r"Let $X \sim \mathrm{Exp}(\lambda)$. Then \[ P(X > t) = e^{«-¦-2»\lambda t} \]",
    "a geometric law": r"Let $X \sim \mathrm{Geom}(p)$. Then \[ Var(X) = \frac{1-p}{«p^2¦p»} \]",
    "a uniform law": r"Let $X \sim \mathrm{Unif}(0, \theta)$. Then \[ E[X^2] = \frac{\theta^2}{«3¦4»} \]",
    "stated moments": r"We have $E[X] = 2$, $Var(X) = 3$. \[ Var(2X+1) = «12¦6» \]",
    "the usual mean": r"\[ m = E[X^2] - 2\mu E[X] + \mu^2 = E[X^2] «-¦+» \mu^2 \]",
    "a sample": r"\[ v = \frac{1}{n^2} \sum_{i=1}^n Var(X_i) = \frac{1}{«n¦n^2»} Var(X_1) \]",
    "a likelihood": r"\[ L(\theta) = \theta^n e^{-\theta s} \] So \[ \ell(\theta) = n \log\theta «-¦+» \theta s \]",
    "a logarithm by name": r"\[ \log L = n \log\theta - \theta s \] \[ \frac{d}{d\theta} \log L = n/\theta «-¦+» s \]",
    "a density after its integral": r"\[ F_Y(y) = 1 - e^{-y^2} \] Differentiating, \[ f_Y(y) = «2y¦y» e^{-y^2} \]",
    "an endless sample": r"Let $X_1, X_2, \ldots$ be random variables. "
    r"\[ m = E((X_n - b)^2) = E(X_n^2) - «2¦»bE(X_n) + b^2 \]",
    "a sample that is listed": r"Let $X_1, \dots, X_n$ be i.i.d. random variables. "
    r"\[ v = Var(\bar{X}) = \frac{1}{«n^2¦n»} \sum_{i=1}^n Var(X_i) \]",
    "an endless sum": r"\[ m = \sum_{j=1}^\infty \sum_{k=1}^j p(j) = \sum_{j=1}^\infty «j¦(j-1)» p(j) \]",
    "a rate that cancels": r"\[ q = \int_{a/\lambda}^\infty \lambda e^{-\lambda x} dx = «¦1 - »e^{-a} \]",
    "the macros of a package": r"\usepackage{commath} Let $u(x) = x \del{x + 1}$. \[ \od{u}{x} = «2¦3»x + 1 \]",
    "a count of variables": r"Take $n$ independent random variables. \[ 1 - P(X > x)^n = 1 - (1 «-¦+» P(X \le x))^n \]",
    "a rate with a subscript": r"\[ s = \frac{p_h(1-p_h)^{n-1}}{(1-p_h)^2} = p_h (1-p_h)^{n-«3¦2»} \]",
    "an indented row": "$s = (a + b)^2$\n\n" r"\hskip 1.2cm $= a^2 + «2¦»ab + b^2$",
    "a function to minimise": r"We need to minimize the function $g(b) = b^2 + b$: \[ g'(b) = «2¦3»b + 1 \]",
    "a formula that is worked out": r"We have $E[X] = 3$ and $E[X^2] = 10$. \[ v = E[X^2] - E[X]^2 \] So $v = «1¦7»$.",
    "the slope of a name": r"\[ L = (y - ax - b)^2 \] \[ \frac{\partial L}{\partial b} = «-¦»2(y - ax - b) \]",
    "a slope in an entry": r"\[ S = (y - c_0 - c_1 x)^2 \] "
    r"\[ \frac{\partial S}{\partial c_1} = «-¦»2x(y - c_0 - c_1 x) \]",
    "numbered arguments": r"\[ f(x_1, x_2) = x_1^2 x_2 \] \[ \frac{\partial f}{\partial x_1} = «2¦3» x_1 x_2 \]",
    "a bare likelihood": r"\[ L(\theta) = \theta^n e^{-\theta s} \] \[ \ln L = n\ln\theta «-¦+» \theta s \]",
    "a curve": r"\[ y = x^2 e^x \] \[ \frac{dy}{dx} = 2xe^x «+¦-» x^2 e^x \]",
    "a prime on a curve": r"\[ y = x^2 e^x \] \[ y' = 2xe^x «+¦-» x^2 e^x \]",
    "an indicator by cases": r"\[ I_i = \left\{\begin{array}{ll} 1 & \mbox{if it rains} \\ 0 & \mbox{if it is dry} "
    r"\end{array}\right. \] \[ m = E[2 I_i + 1] = «2¦4» E[I_i] + 1 \]",
    "a recurrence": r"\[ T(n) = 2T(n/2) + n = 2(2T(n/4) + «n/2¦n») + n \]",
    "a limit by an arrow": r"As $n \to \infty$, \[ p = \left(1 - \frac{x}{n}\right)^n \to e^{«-¦»x} \]",
    "a sigmoid": r"The sigmoid has \[ s = \frac{e^{-x}}{(1+e^{-x})^2} = \sigma(x)(1 «-¦+» \sigma(x)) \]",
    "a partial slope": r"Let $f(x, y) = (y - x^2)^2 + x$. \[ \frac{\partial f}{\partial x} = -4x(y - x^2) «+¦-» 1 \]",
    "a function from the item before": r"\section{Laws} \begin{enumerate} \item $F(x) = 4x^3 - 3x^4$. "
    r"\item $F(1/2) = «5/16¦3/16»$. \end{enumerate}",
}


@pytest.mark.parametrize("text", TWINS.values(), ids=TWINS)
def test_the_step_holds_and_its_twin_is_refuted(check, text):
    right, wrong = (check(_CHOICE.sub(filling, text)) for filling in (r"\1", r"\2"))
    assert right[-1].status in HOLDING, right[-1].reason
    assert Status.REFUTED not in [result.status for result in right]
    assert wrong[-1].status is Status.REFUTED, wrong[-1].reason


def test_the_edit_that_convicts_a_step_is_offered_as_its_repair(check):
    result = check(r"\[ q = P(T > n) = 1 - P(T \ge n) \]")[-1]
    assert "P(T >= n) should be P(T <= n)" in result.verdict.help[0]


def test_a_probability_above_one_needs_no_context(check):
    assert check(r"\[ q = 1 - P(T > t) = 1 + e^{-\lambda t} \]")[-1].status is Status.REFUTED


def test_the_usual_law_of_z_is_named_as_a_condition(check):
    result = check(r"By the central limit theorem \[ p = P(Z < 0) = 1/2 \]")[-1]
    assert result.status is Status.CONDITIONAL
    assert "standard normal" in result.conditions[-1]


def test_two_derivatives_that_miss_their_letter_do_not_agree(check):
    text = r"\[ g = \frac{\partial}{\partial t} (y^2 + y) = \frac{\partial}{\partial t} (y^2 - y) \]"
    assert check(text)[-1].status not in HOLDING


def test_a_later_equation_does_not_excuse_a_miscopied_law(check):
    text = r"\[ g = \frac{d}{da} (y - ax)^2 = 2x(y - ax) \] Setting this to zero, \[ x(y - ax) = 0 \]"
    assert check(text)[1].status is Status.REFUTED


def test_a_number_from_long_before_is_a_condition(check):
    result = check("Let $x = 2$. " + "Many words. " * 250 + r"So \[ s = x(4 - x) \ge 4 \]")[-1]
    assert result.status is Status.CONDITIONAL
    assert "line 1" in result.conditions[-1]


def test_a_name_whose_formula_lacks_the_letter_has_no_known_slope(check):
    assert check(r"\[ L = u^2 \] \[ \frac{\partial L}{\partial b} + 1 = 1 \]")[-1].status not in HOLDING


def test_discrete_models_do_not_test_the_derivative_of_a_probability(check):
    assert check(r"\[ g = \frac{d}{dy} P(X \le y) = 2\frac{d}{dy} P(X \le y^2) \]")[-1].status is Status.UNKNOWN
