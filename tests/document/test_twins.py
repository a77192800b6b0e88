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
    "a list of events with dots": (
        r"$P(\min_i X_i > x) = P(X_1 > x, X_2 > x, \dots, X_n > x) = \prod_{i=1}^{«n¦n-1»} P(X_i > x)$"
    ),
    "a product of pairs with dots": (
        r"\[ L = \frac1\theta e^{-x_1/\theta} \cdots \frac1\theta e^{-x_n/\theta} = \theta^{«-n¦n»} "
        r"e^{-\sum_{i=1}^n x_i/\theta} \]"
    ),
    "dots for the left side": (
        r"\[ 1 + 2 + \dots + k + (k+1) = (k+1)(k+2)/2 \] Distributing gives \[ \dots = (k(k+1) + 2(k+«1¦2»))/2 \]"
    ),
    "the prior of another event": r"By Bayes, \[ P(A|W) = \frac{P(W|A)P(«A¦W»)}{P(W)} \]",
    "the density of another variable": r"By Bayes, \[ p(\theta|x) = \frac{p(x|\theta)p(«\theta¦x»)}{p(x)} \]",
    "the chain rule for densities": r"By Bayes, \[ p(x, y, z) = p(x|y,z) p(«y|z¦z|y») p(z) \]",
    "the densities of two classes": (
        r"We have \[ \frac{p(x \mid y=1) p(y=1)}{p(x \mid y=0) p(y=0)+p(x \mid y=1) p(y=1)} = "
        r"\frac{1}{1«+¦-»\frac{p(x \mid y=0) p(y=0)}{p(x \mid y=1) p(y=1)}} \]"
    ),
    "an update rule": (
        r"The update is $x_{t+1} = x_t - \eta g_t$. Then \[ A = \langle g_t, x_t - y\rangle = "
        r"\frac{1}{\eta}\langle «x_t - x_{t+1}¦x_{t+1} - x_t», x_t - y\rangle \]"
    ),
    "a recurrence of order two": (
        r"We have $F_n = F_{n-1} + F_{n-2}$. Then \[ S = F_k F_{k+1} + F_{k+1}^2 = F_{k+1}F_{k+«2¦3»} \]"
    ),
    "a bound that an induction supposes": (
        r"We guess $T(n) \le cn^2$. Then \[ T(n) = T(n-1) + n \le c(n-«1¦2»)^2 + n \]"
    ),
    "a count that is a logarithm": (
        r"Let $k = \log_3 n$. Then \[ S = k \log_3 n - \sum_{i=0}^{k-1} i = k\log_3 n - \frac{(k«-¦+»1)k}{2} \]"
    ),
    "a function that is an integral": (
        r"Let $F(x) = \int_{-\infty}^x f(y) dy$. Then \[ m = \frac1n \sum_{i=«1¦0»}^n F(x) = F(x) \]"
    ),
    "a tangent to a convex function": (
        r"The function $f$ is convex. Hence \[ f(x^*) «\ge¦\le» f(x_t) + \langle \nabla f(x_t), x^* - x_t \rangle "
        r"\]"
    ),
    "a sharp bound": r"By Chebyshev \[ P(|X - p| > c) \le \frac{p(1-p)}{nc^2} \le \frac{1}{«4¦8»nc^2} \]",
    "a bound for all counts": r"Then \[ |a_n| = 3n + \frac3n + \frac{1}{n^3} «\ge¦\le» 3 \]",
    "a left side repeated after some words": (
        r"\[ E[Z] = E\left[\sum_{i=1}^K p_i X_i\right] \] Using linearity, \[ E[Z] = \sum_{i=1}^{«K¦K-1»} p_i "
        r"E[X_i] \]"
    ),
    "a left side with a label": (
        r"\[ \mu_1^{bin} = \sum_{x=0}^n x \binom{n}{x} p^x q^{n-x} \] \[ \mu_1^{bin} = np \sum_{x=1}^n "
        r"\binom{n-1}{x-1} p^{«x-1¦x»} q^{n-x} \]"
    ),
    "an index named i beside an exponential": (
        r"\[ m = \frac{1}{\Gamma(a)} \int_0^\infty x^{a+i-1} e^{-x} dx = \frac{\Gamma(a+i«¦+1»)}{\Gamma(a)} \]"
    ),
    "a delimiter with its star swapped": (
        r"\DeclarePairedDelimiter\abs{\lvert}{\rvert}\let\oldabs\abs\def\abs{\@ifstar{\oldabs}{\oldabs*}} "
        r"$\abs{x^3 - c^3} = \abs{x-c}\abs*{x^2 «+¦-» xc + c^2}$"
    ),
    "a capital in an exponent near matrices": (
        r"The Jacobian matrix is easy. \[ A = w^{a-1}(1-w)^{b-1} w^y (1-w)^{N-y} = w^{a+y-1}(1-w)^{b+N«-¦+»y-1} \]"
    ),
    "a letter that is only an order": r"Let $k = O(1/\epsilon^2)$. Then \[ P(Y > k) = P(Y - E(Y) > k «-¦+» E(Y)) \]",
    "a case that comes later": (
        r"If $x, y \ge 1$, then \[ \frac{y + x}{x^2 y^2} = \frac{1}{x^2 y} + \frac{1}{x y«^2¦»} \]\par  If "
        r"$x, y \in (0, 1]$, then more is needed."
    ),
    "a sum that the text calls an event": (
        r"Let $S_n = \sum_{k=1}^n X_k$. The events $S_n$ are arrivals. Let $X_1, \dots, X_n$ be i.i.d. Then \[ "
        r"E[e^{aS_n}] = (E[e^{aX_1}])^{«n¦n-1»} \]"
    ),
    "an entropy beside its sum": r"\[ A = -\sum_i p_i \log p_i + 1 = H(X) «+¦-» 1 \]",
    "a divergence beside its sums": (
        r"\[ H(p) + D(p||q) = -\sum_i p_i \log p_i + \sum_i p_i \log p_i «-¦+» \sum_i p_i \log q_i \]"
    ),
    "a lost exponent": r"\[ A = \Big(\frac{k-(j-1)}{k}\Big)^n = \frac{(k-(j-1))^n}{k«^n¦»} \]",
    "Ex for a mean": r"\[ Var[S] = Ex[S^2] «-¦+» (Ex[S])^2 \]",
    "a power that is expanded in the next row": (
        r"\[ M(t) = \left(\frac{e^t + e^{-t}}{2}\right)^4 \] \[ M(t) = "
        r"\frac{e^{4t}+4e^{2t}+«6¦4»+4e^{-2t}+e^{-4t}}{16} \]"
    ),
    "values put into a formula": (
        r"The solution is $a_n = \alpha 3^n + \beta (-2)^n$. We find $\alpha = \frac{12}{5}$ and $\beta = "
        r"\frac35$. Therefore \[ a_n = \frac{12}{5} 3^n «+¦-» \frac{3}{5} (-2)^n \]"
    ),
    "the main piece of a density": (
        r"Let $f(x) = \begin{cases} \frac{4}{81}x(9-x^2) & 0 \le x \le 3 \\ 0 & \text{elsewhere} \end{cases}$. "
        r"Then \[ f'(x) = \frac{1}{81}(36 - «12¦6»x^2) \]"
    ),
    "another variable in the chain rule for entropy": r"\[ H(Y \mid X) = H(X, Y) - H(«X¦Y») \]",
    "fractions with the imaginary unit": (
        r"The characteristic function is \[ \phi = \frac{a}{2}\left(\frac{1}{a + iw} + \frac{1}{a - iw}\right) = "
        r"\frac{a^2}{a^2 «+¦-» w^2} \]"
    ),
    "j as the imaginary unit": r"\[ g = \frac{e^{jw} + e^{-jw}}{2} = «\cos w¦2\cos w» \]",
    "a characteristic function": r"\[ \phi = \int_0^1 e^{itx} dx = \frac{e^{it} «-¦+» 1}{it} \]",
    "the last term of a sum": r"\[ A = \sum_{i=1}^{n+1} F_i = \left(\sum_{i=1}^{n} F_i\right) + F_{«n+1¦n»} \]",
    "a limit of a sum inside a function": (
        r"\[ A = b f\left(\sum_{i=1}^{n} \frac{b_i}{b} \frac{a_i}{b_i}\right) = b f\left(\frac1b \sum_{i=«1¦2»}^n "
        r"a_i\right) \]"
    ),
    "a condition turned round": r"\[ q = P(A \mid BC) P(BC) = P(A \mid BC) \cdot P(«B \mid C¦C \mid B») \cdot P(C) \]",
    "an integral after a differential form": (
        r"\[ \int_U x\, dy = \int_{-1}^1 \left(\int_{-1}^1 u^2 3v^2 dv\right) du = \int_{-1}^1 2u^«2¦3» du \]"
    ),
    "the order of the limits": r"\[ A = \int_0^2 x^2 dx = \int_0^1 x^2 dx + \int_«1^2¦2^1» x^2 dx \]",
    "hypotheses that contradict each other": (
        r"Suppose $t < 1$ and $t > 3$. Then \[ q = \frac{\lambda t e^{-3\lambda}}{e^{-3\lambda} 3 \lambda} = "
        r"«\frac{t}{3}¦\frac{3}{t}» \]"
    ),
    "three letters that are no word": r"\[ v = E((X-np)^2) = E(X^2 - «2¦3»Xnp + n^2p^2) \]",
    "letters that become functions": (
        r"By parts, $\int u\,dv = uv - \int v\,du$. That is, \[ \int_a^b u(x) v'(x) dx = u(x) v(x) \bigg|_a^b "
        r"«-¦+» \int_a^b v(x) u'(x) dx \]"
    ),
    "events in script letters": (
        r"\[ P(\mathcal{K}|\mathcal{R}) = \frac{P(\mathcal{R}|\mathcal{K})P(\mathcal{K})}{P(\mathcal{«R¦K»})} \]"
    ),
    "a sum in braces": r"\[ s = {\displaystyle \sum_{i=1}^{N}} (2 x_i + 1) = 2 {\sum_{i=1}^{N}} x_i + «N¦1» \]",
    "a point of expansion in another paragraph": (
        r"We expand around $t = 0$.\par  Some words.\par  \[ M(t) = e^{at + b^2 t^2} e^{ct + d^2 t^2} \] Hence \[ "
        r"M(t) = e^{(a + c)t + (b^2 «+¦-» d^2) t^2} \]"
    ),
    "Markov's inequality for a random sum": (
        r"Let $Y = \sum_{i=1}^N X_i$, where $N$ is random. By Markov, \[ \Pr(Y \ge a) «\le¦\ge» \frac{E[Y]}{a} \]"
    ),
    "fractions beside a congruence": (
        r"\[ \Pr[ax \equiv c \pmod p] \le \frac{p-1}{k} \cdot \frac{1}{p(p-1)} = \frac{1}{«pk¦k»} \]"
    ),
    "a power as a product": (
        r"\[ f = \prod_{i=1}^n \frac12 e^{-|x_i - t|} = \frac{1}{«2^n¦2n»} e^{-\sum_{i=1}^n |x_i - t|} \]"
    ),
    "a sample's letter as an exponent": (
        r"Let $x = (x_1, \dots, x_n)$. \[ f = t^x (1-t)^{n-x} = (1-t)^n \exp(x \log «\frac{t}{1-t}¦\frac{1-t}{t}»)"
        r" \]"
    ),
    "densities with a capital P": (
        r"\[ a = \log \frac{P(y | x=1) P(x=1) P(y)}{P(y | x=0) P(x=0) P(y)} = \log \frac{P(y | x=1)}{P(y | x=0)} "
        r"«+¦-» \log \frac{P(x=1)}{P(x=0)} \]"
    ),
    "events with a small p": r"\[ a = p(Z_i=1|X_i=0) = \frac{p(X_i=0|Z_i=1)p(Z_i=«1¦0»)}{p(X_i=0)} \]",
    "the sign of a square under a mean": r"\[ m = E[(y_0-\hat y_0)^2] = E[y_0^2 «-¦+» 2y_0\hat y_0 + \hat y_0^2] \]",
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
