import pytest

from derive.document.alarms import weigh
from derive.document.proving import try_to_prove
from derive.judge import Allowance, Status

RIGHT_IN_CONTEXT = {
    "a range after other words": r"Let $r > 0$. It holds for all votes in $m$ groups and all $d \le r \le 1$.",
    "a mean that is stated": r"For these changes we have $S_0 = 0$ and $E[S_i - S_{i-1} \mid S_{i-1}] = 0$.",
    "a condition that values break": r"We tried $k = 3$ and $r = 1$. "
    r"\[ k + 1 < 2r \quad \text{if } k + 1 < r \]",
    "an equation to be solved": r"Solve \[ x^2 = x + 6. \] The positive root is $x = 3$.",
    "a system": r"\begin{align} x + y &= 3 \\ x - y &= 1 \end{align}",
    "a derivative set to zero": r"Setting the derivative to zero, \[ \frac{n}{p} - \frac{m}{1-p} = 0. \]",
    "a first-step equation": r"Conditioning on the first toss, \[ m = \frac12 + \frac12 (1 + m). \]",
    "a hypothesis afterwards": r"We get \[ 3(n - 4) \ge 2n. \] This needs $n \ge 12$, which we have.",
    "a constant still to be chosen": r"\[ 5n + 3 \le 8n \le cn \] so any large enough $c$ will do.",
    "the complement of p": r"\[ np^2 + npq = np(p + q) = np. \]",
    "weights that add up to one": r"\[ \sum_{i=1}^n p_i (a_i + c) = \sum_{i=1}^n p_i a_i + c \]",
    "a prime p": r"As $p$ is prime, \[ p^2 + 1 \ge p + 1. \]",
    "a small epsilon": r"For $\varepsilon > 0$ we get \[ \varepsilon + 5\varepsilon^2 \le 2\varepsilon. \]",
    "an indicator": r"Let $X$ be the indicator of success. Then $E[X^2] - E[X]^2 = E[X] - E[X]^2$.",
    "a name used again": r"Let $f(x) = x^2$, so $f(2) = 4$. Now let $f(x) = x^3$, so $f(2) = 8$.",
    "a list of functions": r"\begin{align} f(x) &= e^x, \\ f(x) &= |x|^3, \\ f(x) &= \frac{x^2}{1+|x|}. \end{align}",
    "e as a letter": r"Let $e := 3$ be the number of edges. Then $2^e = 8$.",
    "logarithms to base 2": r"\[ \log(8n) = 3 + \log n \]",
    "rounding": r"\[ 0.333 \cdot 0.667 \cdot 90 = 20.0 \]",
    "units": r"\[ 2 \text{ hours} = 120 \text{ minutes} \]",
    "a percentage in words": r"The share is $1/4 = 25$ percent.",
    "a congruence": r"\[ 3 \cdot 5 = 1 \pmod 7 \]",
    "the imaginary unit": r"\[ e^{ix} e^{-ix} = \cos^2 x - i^2 \sin^2 x \]",
    "a mistake that is called one": r"It is tempting to write $(a+b)^2 = a^2 + b^2$.",
    "a contradiction": r"Then \[ 2 + 2 = 5, \] a contradiction.",
    "a product over two rows": r"\begin{align} a^2 b^2 &= (ab) \\ & \quad (ab) \end{align}",
    "implicit differentiation": r"\[ \frac{d}{dx}(x^2 + y^2) = 2x + 2y y' \]",
    "a root that is chosen": r"\[ x^2 - 3x + 2 = 0 \implies x = 2 \]",
    "both roots": r"\[ x^2 = 4 \implies x = 2 \text{ or } x = -2 \]",
    "an arrow that uses another fact": r"\[ x + y = 3 \implies y = 2 \]",
    "an arrow that rounds up": r"\[ 3n \ge 100 \implies n = 34 \]",
    "a density on its support": r"Let $f(x) = 2x$ for $0 < x < 1$. Then $\int_{-5}^{5} f(x)\,dx = 1$.",
    "an even function": r"By symmetry \[ f(x) + f(-x) = 2f(x). \]",
    "orders of growth": r"\[ 2n + \Theta(n) = 3n + \Theta(n) \]",
    "a term that the order absorbs": r"\[ T(n) = n \lg (n/2) + O(n) = n \lg n + O(n) \]",
    "a term that a lower bound absorbs": r"\[ T(n) = 2n^2 + \Omega(n) = n^2 + \Omega(n) \]",
    "an order and a base left unsaid": r"\[ T(n) = 2^{\log n} + 5 + O(1) = n + O(1) \]",
    "an order with a letter that shrinks": r"With $a \le 1/n$, \[ T(n) = 2an^2 + O(n) = an^2 + O(n) \]",
    "a series whose mean is not the sum of means": r"We have $E[D_k] = 0$. Yet "
    r"\[ W = E\left[\sum_{k=1}^\infty D_k\right] = 1. \]",
    "an earlier bound made weaker": r"We have \[ g(a) \le g(b) - h(a) h(b). \] Hence "
    r"\[ g(a) - g(b) \le -h(a) h(b)/2. \]",
    "a chain that goes past its goal": r"Show that \[ S \le g(a) + a g(b). \] Indeed "
    r"\[ S \le g(a) + a g(b) = g(b) + a g(b). \]",
    "a chain that stops short of its goal": r"Show that \[ S = g(a)^2 + g(b)^2. \] Indeed "
    r"\[ S = (g(a) + g(b))^2 - 2g(a)g(b) = g(a + b) - 2g(a)g(b). \]",
    "a name for an antiderivative": r"\begin{align} J &= \int \sin t \cos t\,dt \\ "
    r"&= \sin^2 t - \int \sin t \cos t\,dt \\ &= \sin^2 t - J \end{align}",
    "a parameter with a value in words": r"Let $N \sim \mathrm{Poisson}(\mu)$. Three calls come an hour on average, "
    r"so $P(N = 0) = e^{-3}$.",
    "an equation for a parameter": r"Let $N \sim \mathrm{Poisson}(\mu)$. The survey says \[ P(N = 2) = 2P(N = 1). \]",
    "a sum over the support": r"Let $N \sim \mathrm{Poisson}(\mu)$. Then \[ m = E[g(N)] = \sum_y g(y) P(N = y). \]",
    "a range that is then written": r"\[ s = \sum_y y\,g(y) = \sum_{j=0}^\infty j\,g(j) \]",
    "moments from another item": r"\[ c = E[UV] - E[U]E[V] = 7 - 2 \cdot 3 \]",
    "cases in words": r"If $w$ is good then $P(Z = 1) \ge 3/4$, and if $w$ is bad then $P(Z = 0) \ge 3/4$.",
    "events that agree for counts": r"\[ q = P(Z = 0) = P(|Z - 1| = 1) \]",
    "equal terms": r"\[ s = \sum_{k=1}^n E[X \mid N = k] = n E[X \mid N = k] \]",
    "a typical entry": r"\[ s = \sum_{k=1}^n v_k = n v_k \]",
    "a random variable in lower case": r"\[ m = E[g(x)] = \sum_{x=1}^6 g(x) w(x) \]",
    "a term that is singled out": r"Only the largest $k$ counts. \[ s = \sum_{k=1}^n k w_k = k w_k \]",
    "limits left out": r"\[ s = \int_0^1 2t\,dt = t^2 \]",
    "a smooth function": r"Let $f$ be smooth. Then \[ \|\nabla f(x) - \nabla f(y)\| \le L\|x - y\|. \]",
    "a strongly convex function": r"As $f$ is strongly convex, "
    r"\[ \langle \nabla f(x) - \nabla f(y), x - y \rangle \ge 7\|x - y\|^2. \]",
    "a point that is optimal": r"By convexity and optimality \[ \langle \nabla f(x), y - x \rangle \ge 0. \]",
    "a point given in words": r"The loss is convex. Let $y$ be the next iterate. Then "
    r"\[ f(y) + \|\nabla f(x)\|^2/(2L) + \|x - y\|^3 \le f(x) + \langle \nabla f(y), y - x \rangle^2. \]",
    "a concave function": r"By concavity \[ f(y) \le f(x) + f'(x)(y - x). \]",
    "a count that starts at one": r"\[ q = P(N \ge 2) = 1 - P(N = 1) \]",
    "a count that stops": r"\[ q = P(N \ge 5) = P(N = 5) + P(N = 6) \]",
    "a member between true bounds": r"\[ g(a) - 1 \le 2g(a) \le g(a) + 1 \]",
    "a mass function on its support": r"Let $B \sim \mathrm{Bernoulli}(p)$. Then \[ P(B = b) = p^b (1-p)^{1-b}. \]",
    "masses under a sum": r"Let $N \sim \mathrm{Poisson}(\mu)$. "
    r"\[ s = \sum_y g(y) P(N = y) = \sum_y g(y) e^{-\mu}\mu^y/y! \]",
    "a distribution function on its range": r"Let $V \sim U(0, 1)$. Then \[ q = P(V + 1 \le y) = y - 1. \]",
    "rounded values in a row": r"Let $Z \sim N(0, 1)$. \[ P(Z < 0) = 0.5 \] \[ P(Z < 0.53) = 0.7019 \]",
    "a value put in at one place": r"\[ s = a + b^2 r/r = a + b^2 \frac{a}{b}/r \]",
    "a derivative typed with deltas": r"Let $y = x^2$. Then \[ s = \frac{\delta y}{\delta x} = 2x. \]",
    "an estimator by its parameter's name": r"We have $-E[-n/\theta^2] = n/\theta^2$. So "
    r"\[ \mathrm{Var}(1/\theta) \ge \frac{1}{n\theta^2}. \]",
    "a power after braces": r"\[ s = (1 + \log x)^2 = 1 + 2\log x + \log{x}^2 \]",
    "a limit at two points": r"\[ \lim_{t \to \infty} e^{-t \|u - v\|^2} = 0 \]",
    "a new recurrence": r"We find $W(k) = 4k$. Now take the recurrence $W(n) = 3W(n-1)$, with $W(0) = 2$. "
    r"Prove that $W(n) = 2 \cdot 3^n$.",
    "masses in square brackets": r"\[ Q_U[1] = Q_U[0] = \frac12 \]",
    "masses under a logarithm": r"\[ s = \log Q_U(u) + \log Q_V(v) = \log (Q_U(u) Q_V(v)) \]",
    "a test that is marked as failed": r"The second gives $1/2 + 5/8 = 9/8 \le 1$ \ding{55}",
    "an equation and a value that meets it": r"Hence $b \cdot b = b$ is satisfied if $b = 0$.",
    "an exceptional first entry": r"Let $n \ge 2$, $a_1 = 3$ and $a_n = 2n - 1$. Then $a_1 + a_2 = 3 + 3$.",
    "the square of a mean": r"\[ s = E(UV) - E(U)E(U) = E(UV) - E^{2}(U) \]",
    "a mean that vanishes": r"\[ v = E[(\sum_{j=0}^{n-1} Z_j)^2] - (E[\sum_{j=0}^{n-1} Z_j])^2 = "
    r"E[(\sum_{j=0}^{n-1} Z_j)^2] \]",
    "a letter that is one": r"\[ s = \frac{25/6}{5} = \frac56 h \]",
    "all moments anew": r"First $E[V] = 4$. For the other law $E[V^k] = 1/(k+1)$. So $s = E[V^2] - E[V] = 1/3 - 1/2$.",
    "a diagonal": r"\[ s = \sum_{i=1}^n \sum_{j=1}^n a_i a_j = \sum_{i=j} a_i^2 + \sum_{i \ne j} a_i a_j \]",
    "a value that was rounded": r"Here $r = 70000 \cdot 0.00000572 \approx 0.4$. "
    r"So \[ q = 1 - e^{-r} = 1 - e^{-0.4}. \]",
    "a differential equation": r"Hence \[ \frac{\partial}{\partial t} g(t, u) = "
    r"\frac{\partial^2}{\partial u^2} g(t, u). \]",
    "a function named like a constant": r"Let $s > 0$. So the variance function is $s^2(y) = s^2 y^2$.",
    "two roots in a row": r"\[ x = \frac{1 + \sqrt5}{2} \] \[ x = \frac{1 - \sqrt5}{2} \]",
    "two lines in a row": r"\[ y = 2x + 1 \] \[ y = 2x - 1 \]",
    "values in a row": r"\[ p = 0.3 \] \[ p = 0.9 \]",
    "terms that are neglected": r"\[ Q = (1 - ah) bh + c(1 - ah) \] "
    r"Neglecting small terms, \[ \implies Q = bh + c(1 - ah) \]",
    "a sequence taken anew": r"We see $W_n = V_n/n$. Next, $W_2 = V_2^2$.",
    "a denominator without brackets": r"The odds are $r / 1-r = 0.8/0.2$.",
    "a symmetric law": r"Suppose $V$ is a random variable with \[ P(V = 1) = P(V = -1) = \frac12. \]",
    "a rounded exponent": r"\[ s = n^{\log_2 5 - t} = n^{2.32 - t} \]",
    "a normalisation": r"The weights total \[ 1 = \sum_{k=1}^\infty a r^k = \frac{ar}{1-r}. \]",
    "a constant of integration": r"\[ \int 2(x+1)\,dx = (x+1)^2 \]",
    "a commented-out slip": "% \\[ 1 + 1 = 3 \\]\n\\begin{verbatim}$2 + 2 = 5$\\end{verbatim}",
    "a special case left behind": r"For $n = 1$ this is clear. In general \[ 2(n+1) = 2n + 2. \]",
    "cases": r"If $x \ge 0$ then $|x| = x$, and if $x < 0$ then $|x| = -x$.",
    "a case in its own paragraph": "When $x < 0$, $y < 0$\n\n$|x| + |y| = -x - y$",
    "a case left behind": r"If $x < 0$ and $y < 0$, little changes. We get \[ z = |x| + |y| = -x - y. \]",
    "an entry that drops out": r"\[ u_N - 1 = r (u_1 - 1) \implies u_1 - 1 = -1/r \]",
    "odds": r"The odds are $3:1 = 3$.",
    "a mixed number": r"So $2 \frac12 = 2.5$.",
    "an exponential law by its mean": r"Let $X \sim \mathrm{Exp}(2)$. Then $3 E[X] + 1 = 7$.",
    "a relation in words": r"Let $a$ and $b$ add up to one. Then \[ c = a^2 + ab + b = a + b. \]",
    "a symmetric variable": r"\[ q = P(W < -c) = P(W > c) \]",
    "a symmetry about the mean": r"\[ q = P(S_n - \mu < -t) = P(S_n - \mu > t) \]",
    "two equal tails": r"\[ q = P(|W| > c) = 2P(W > c) \]",
    "a median": r"\[ q = P(W < 0) = 1 - P(W < 0) \]",
    "an even integrand": r"\[ q = \int_{-a}^0 g(x) dx = \int_0^a g(x) dx \]",
    "a symmetric sign": r"\[ q = E[(U + V)^2] = E[(U - V)^2] \]",
    "a symmetric density": r"\[ E[X^2] = 2\int_0^\infty x^2 f(x) dx \]",
    "a letter for the mean": r"\[ q = \sum_{i=1}^n (x_i - m)^2 = \sum_{i=1}^n (x_i - m) x_i \]",
    "an event inside another": r"\[ q = P(A \cap B) = P(A) \]",
    "independent events": r"\[ q = P(A | B) = P(A | B^c) \]",
    "events independent given another": r"\[ q = P(A \cap B | C) = P(A | C) P(B | C) \]",
    "equally likely cases": r"\[ q = P(A \cap B) + P(A \cap B^c) = 2P(A \cap B) \]",
    "variables that are alike": r"\[ q = Var(U) + Var(V) + 2Cov(U, V) = 2Var(U) + 2Cov(U, V) \]",
    "variables that are equal": r"\[ q = E[UV] - E[U]E[V] = E[U^2] - E[U]^2 \]",
    "independent sources": r"\[ q = H(X | Y) + H(Y) = H(X) + H(Y) \]",
    "an obtuse angle": r"\[ q = \|u + v\|^2 \le \|u\|^2 + \|v\|^2 \]",
    "a bound on a count": r"\[ q = P(N \le 7/2) = P(N \le 3) \]",
    "a continuity correction": r"\[ q = P(N \ge 2 \cdot 25 + 5) = P(N \ge 54.5) \]",
    "a geometric law from zero": r"Let $N \sim \mathrm{Geom}(p)$. Then \[ P(N = k) = (1-p)^k p \]",
    "a geometric law at a formula": r"Let $N \sim \mathrm{Geom}(1/4)$. \[ q = P(N = y/2) = (3/4)^{y/2}/4 \]",
    "a count that is doubled": r"Let $N \sim \mathrm{Poisson}(\mu)$. \[ q = P(2N = y) = e^{-\mu} \mu^{y/2}/(y/2)! \]",
    "a normal law by its deviation": r"Let $X \sim N(50, 5)$. Then \[ P(X > 55) = 0.1587 \]",
    "a normal law by its precision": r"Let $X \sim N(0, \tau)$. Then \[ Var(X) = 1/\tau \]",
    "two standard deviations": r"Let $X \sim N(100, 15^2)$. Then \[ q = P(X > 130) = 0.025 \]",
    "a die": r"Let $X \sim U(1, 6)$. Then \[ P(X > 4) = 1/3 \]",
    "a table with two decimals": r"By the central limit theorem \[ p = P(Z > 1.234) = 0.1093 \]",
    "a Z in words": r"The noise is Gaussian. Let $Z$ be the number of errors. \[ P(Z > 2) = 0.4 \]",
    "a Z of another problem": r"The noise is Gaussian. \section{Queues} \[ P(Z > 2) = 0.4 \]",
    "a table of masses": r"Take $U = V$. Then $P(U = 0, V = 0) = 1/4$ and $P(U = 0, V = 1) = 1/4$.",
    "the derivative of a probability": r"Let $g(x) = 3x^2$. "
    r"\[ h = \frac{d}{dy} P(X \le y) = \frac{d}{dy} \int_0^y g(x) dx \]",
    "a limit that needs a large exponent": r"\[ m = \left[\frac{x^{1-a}}{1-a}\right]_1^\infty = \frac{1}{a-1} \]",
    "a letter that grows too": r"As $n \to \infty$, \[ s = \frac{k}{n} \to \frac12 \]",
    "a solution that is rounded up": r"\[ 3n = 100 \] So $n = 34$.",
    "a solution in degrees": r"\[ \sin x = 1/2 \] So $x = 30$.",
    "a solution in minutes": r"\[ 60t = 30 \] So $t = 30$ minutes.",
    "two values for one letter": r"We use the formula with $a = p$ for the first sum and $a = p^2$ for the second.",
    "another density": r"The random variable has $F(x) = x^2$. For the next one, \[ f(x) = 3x^2 \]",
    "another recurrence": r"\[ T(n) = 2T(n/2) + n \] Next \[ S = 3T(n/2) + n = 9T(n/4) + 3n/2 + n \]",
    "one piece of a function": r"\[ f(x) = \begin{cases} 2(x - c) & x > c \\ 0 & x \le c \end{cases} \] Also "
    r"\[ \int f(t) dt = \int 2(t - c) dt \]",
    "a joint moment from a table": r"We have $E(U) = 3.6$ and $E(V) = 0.08$. "
    r"\[ c = E(UV) - E(U)E(V) = 0.216 - 3.6 \cdot 0.08 \]",
    "a sum over its last term too": r"\[ s = \sum_{i=1}^n (x_i - c)^2 = \sum_{i=1}^n x_i^2 - 2x_i c + c^2 \]",
    "a value from one case in an event": r"Let $p_n = P(N = n)$. We saw $N = 2$. Let $a_n = 2^n p_n$. So $a_2 = 1$.",
    "the next equation of a system": r"\[ \sum_{i=1}^n w_i (b - y_i) = 0 \] Next, "
    r"\[ g = \sum_{i=1}^n x_i w_i (b - y_i) = 0 \]",
    "the mean of a function of X": r"We have $f(x) = 1$. So \[ E(W) = \int_0^1 x^3 dx \]",
    "a sum that has terms": r"\[ s = \sum_{j=1}^{N-n} \frac{1}{n+1} = \frac{N-n}{n+1} \]",
    "another parameter": r"\[ f(\lambda) = e^{-\lambda} \lambda^s \] In the natural form, "
    r"\[ f(\eta) = \exp(\eta s - e^\eta) \]",
    "a slope that is set to zero": r"\[ L = b^2 + b \] \[ \frac{\partial L}{\partial b} = 0 \]",
    "a slope through another letter": r"\[ L = (y - p)^2 + w^2 \] "
    r"\[ \frac{\partial L}{\partial w} = -2x(y - p) + 2w \]",
    "two limits in a sentence": r"We see $e^{-x} \to 1$ as $x \to 0$ and $e^{-x} \to 0$ as $x \to \infty$.",
    "Euler's number less three": r"\[ \int_0^1 3e^x dx = 3e-3 \approx 5.15 \]",
    "a decimal comma": r"So $\frac98 = 1,125$ and $\sqrt2 \approx 1,414$.",
    "a remainder": r"So 7/2 = 3 remainder 1.",
    "a ratio": r"So 0.6/0.4 = 3:2 here.",
    "a vertex": r"The parabola $x^2 - 4x + 3 = 0$ has its vertex at $x = 2$.",
    "a value that is no solution": r"We solve $2x + 4 = 0$. So $x = 0$ is the constrained minimum.",
    "a finite ring": r"In $\mathbb{Z}_7$ we solve $3x = 1$. So $x = 5$.",
    "significant figures": r"So $123 \times 456 = 56000$.",
    "two tosses": r"Toss a coin twice. $P(H \cap H) = P(H)P(H)$.",
    "an entrywise product": r"The elementwise product is \[ \begin{bmatrix} 1 & 0 \\ 2 & 3 \end{bmatrix} \cdot "
    r"\begin{bmatrix} 4 & 0 \\ 5 & 6 \end{bmatrix} = \begin{bmatrix} 4 & 0 \\ 10 & 18 \end{bmatrix} \]",
    "a list of values of another function": r"We have $g(k) = k/5$. In the other case "
    r"\begin{align} g(1) &= 1/6 \\ g(2) &= 1/3 \\ g(3) &= 1/2 \end{align}",
    "an answer that goes back to the first item": r"Let $X \sim \mathrm{Bin}(n, 1/2)$. First take $n = 2$. "
    "Then take $n = 3$.\n\nAnswer.\n\nFor the first,\n\n"
    r"\[ P(X = 0) = 1/4 \]",
    "two conditions": r"So we have \[ 1 - c^{-a} \ge \frac12 \quad \text{and} \quad c^{-a} \ge \frac12 \]",
    "covariances that vanish": r"\[ v = \frac{1}{n} (s + \sum_{i=1}^{n-1} Cov(X_i, X_{i+1})) = \frac1n (s + 0) \]",
    "a square that is meant inside": r"Then \[ Var(X) = E[X - E[X]]^2 \]",
    "a product that runs downwards": r"\[ s = (N-k) \cdots (N-n+1) = \frac{(N-k)!}{(N-n)!} \]",
    "the differential of an inverse": r"We use $d\Sigma^{-1} = -\Sigma^{-1}(d\Sigma)\Sigma^{-1}$.",
    "a limit inside the support": r"\[ f(x) = \begin{cases} 2x & 0 < x < 1 \\ 0 & \text{otherwise} \end{cases} \] "
    r"\[ q = \int_{-\infty}^a f(x) dx = \int_0^a 2x dx \]",
    "a cube root by name": r"\[ s = \cbrt{8} = 2 \]",
    "a value from another case": r"We know $u_N = 0$ and $u_0 = 1$. \textbf{Case 2.} \[ u_N - u_0 = N d "
    r"\implies d = -1/N \]",
    "a Markov chain of densities": r"By the Markov property \[ p(x_3|x_2,x_1) = p(x_3|x_2) \]",
    "a symmetric channel": r"The channel is symmetric, so $p(y=1|x=0) = p(y=0|x=1)$ and $p(x|y) = p(y|x)$.",
    "the terms of an earlier recurrence": (
        r"Let $f(0)=1$, $f(1)=1$.\par  (a) $f(n+1)=f(n)-f(n-1)$ \\ $f(2)=f(1)-f(0)$ \\ $=1-1$ \\ $=0$ \\ (b) "
        r"$f(n+1)=f(n)f(n-1)$ \\ $f(2)=f(1)f(0)$ \\ $=1$ \\ $f(3)=f(2)f(1)$ \\ $=1$"
    ),
    "a bound that needs its constant": (
        r"We guess $T(n) \le cn$. Then \[ T(n) = T(n/2) + n \le cn \] as long as $c \ge 2$."
    ),
    "a bound that starts at some k": r"By induction \[ A = 2k + 1 \le k^2 \]",
    "another case after some words": (
        r"With one die $P(A) = 1 - (5/6)^2 \cdot 1$. With two dice, we get \[ P(A) = 1 - (5/6)^3 \]"
    ),
    "exchangeable variables": r"We then have $\text{Cov}(X_i,X_j)=\text{Cov}(X_1,X_2)=E[X_iX_j]-E[X_i]E[X_j]$.",
    "a value in an equivalent condition": r"$$E(e^{tX}) = 0 \iff P(X=-\infty) = P(e^{tX} = 0) = 1$$",
    "a sum that the next row estimates": (
        r"\[ b \ge \sqrt{n^2 \sum_{i=1}^n \frac{1}{i^2} - n \sum_{i=1}^n \frac1i} \] \[ b \ge \sqrt{n^2 "
        r"\frac{\pi^2}{6} - n \ln n} \]"
    ),
    "a limit of a function that was not read": r"We claim that \[ \lim_{x \to 0} \frac{f(x) - f(0)}{x - 0} = 0. \]",
    "a variable at an outcome with a bar": (
        r"\[ \exp[-(X(\overline w)+\theta)^2/2 + X^2(\overline w)/2] = \exp[-\theta X(\overline w) - \theta^2/2] "
        r"\]"
    ),
    "labels that are 0 or 1": (
        r"\[ \sum_{i=1}^N \left(\frac{y_i}{\phi} - \frac{1-y_i}{1-\phi}\right) = 0 \] Therefore \[ \phi = \frac1N "
        r"\sum_{i=1}^N 1\{y_i = 1\} \]"
    ),
    "a coarse quadrature": r"Let $I = \int_0^2 x^4 dx$. By the trapezoid rule \[ I \approx \frac12 (0 + 2 + 16) \]",
    "a per cent sign as a unit": r"\[ 100\cdot[\exp(0.065\cdot 4)-1] = 29.693\% \]",
    "a transform where it converges": (
        r"\[ M = \frac{e^{x(t-1)}}{t-1}\bigg|_{x = -2}^\infty = -\frac{e^{-2(t-1)}}{t-1} \]"
    ),
    "the square of a positive variable": r"\[ F_Y(y) = P(X^2 \leq y) = P(X \leq \sqrt{y}) \]",
    "a number for a letter on both sides": (
        r"The mean is $\mu = \frac34$. We find that $m = |\mu - 5/8| = |\mu - 7/8| = 1/8$."
    ),
    "a term that is known to vanish": (
        r"We showed that $E[XY] = 0$. Then \[ A = E[(X - Y)^2] = E[X^2] + 2E[XY] + E[Y^2] \]"
    ),
    "a unit vector": r"We know that $\|u\|^2 = 1$. Then \[ A = \|u + v\|^2 = \|u\| + 2\langle u, v\rangle + \|v\|^2 \]",
    "two lines": r"\[ y = 2(x + 1) + 3x \] \[ y = 2(x + 1) + 4x \] are the two lines.",
    "a chain that reaches a contradiction": (
        r"Suppose $x<0$ and $x_n \ge 0$. $x_n \leq |x_n -x| +x < \frac{|x|}{2}+x = \frac{x}{2} < 0$, which is "
        r"contradictory."
    ),
    "a mean that is put in as 0": r"Since $E[e_t] = 0$, \[ E[Y_t] = \phi E[Y_{t-1}] + E[e_t] = \phi \cdot 0 + 0 \]",
    "limits of unknown functions that are rearranged": (
        r"\[ F(k) - F(k-1) = P(X = k) = \lim_{n \to \infty} F_n(k) - \lim_{n \to \infty} F_n(k-1). \] This gives "
        r"us $F(k) - \lim_{n \to \infty} F_n(k) = F(k-1) - \lim_{n \to \infty} F_n(k-1)$."
    ),
    "a range that grows with the limit": (
        r"\[ \lim_{n\to\infty} (1-x/n)^n = \begin{cases} e^{-x} & 0<x<n \\ 0 & x \ge n \end{cases} \]"
    ),
    "an odd moment by symmetry": r"By symmetry \[ m = E[(X - Y)^3] = E[(Y - X)^3] \]",
    "a case that a definition is extended to": (
        r"Let $P(B) \ne 0$. It is good to extend the definition to the case that $P(B) = 0$."
    ),
    "rows that are cases": r"\begin{align*} s(x) &= +1 ~~~\text{if}~~ x > 0 \\ &= -1 ~~~\text{if}~~ x < 0 \end{align*}",
    "a mean put into a far event": r"\[ q = P(S_n - E[S_n] \ge 11 - E[S_n]) = P(S_n - E[S_n] \ge 10) \]",
    "a chain that arrives at a number": (
        r"The mean is $\mu = \frac34$. We find that $m = |\mu - \frac12| = |\mu - 1| = \frac14$."
    ),
}

SLIPS = {
    "a square of a sum": r"\[ (a+b)^2 = a^2 + b^2 \]",
    "a root of a sum": r"\begin{align} c &= \sqrt{a^2+b^2} \\ &= a + b \end{align}",
    "arithmetic": r"\[ P(A) = \frac{2/36}{12/36} = \frac{1}{18} \]",
    "swapped digits": r"\[ \tfrac14 \times 0.9 \times 3.0 = 0.765 \]",
    "a poor approximation": r"\[ 1 - (5/6)^4 \approx 0.618 \]",
    "a derivative": r"Let $f(x) = x e^{2x}$. Then $f'(x) = e^{2x} + x e^{2x}$.",
    "a derivative by name": r"Let $L(p) = k \log p + (n-k)\log(1-p)$. Then \[ \frac{dL}{dp} = \frac kp + "
    r"\frac{n-k}{1-p}. \]",
    "an antiderivative": r"\[ \int x e^x\,dx = x e^x + e^x + C \]",
    "a defined letter": r"Put $q = 1 - p$. Then \[ V = p - p^2 = p q^2. \]",
    "a stated value": r"We have $E[X] = 3$ and $E[X^2] = 10$, so $\mathrm{Var}(X) = E[X^2] - E[X]^2 = 7$.",
    "a constant out of a variance": r"\[ \mathrm{Var}(aX + b) = a\,\mathrm{Var}(X) \]",
    "the mean of a named law": r"Let $X \sim \mathrm{Poisson}(\lambda)$. Then $E[X^2] = \lambda^2$.",
    "a bound the wrong way": r"\[ T = n^2 + n + 1 \ge n^2 + n^2 + n^2 \]",
    "a bound on a stated range": r"For $0 \le x \le 1/2$ we have \[ -\log(1-x) \le x + x^2/2. \]",
    "a bound on listed letters": r"Let $a, b > 0$. Then $(a + b)^2 \ge 4ab$, and so $a + b \ge 4\sqrt{ab}$.",
    "labels that may be 0 or 1": r"The labels are binary. \[ L = \sum_{i=1}^n (1 - y_i) a^2 = "
    r"\sum_{i=1}^n (y_i - 1) a^2 \]",
    "a sign that is not turned": r"Let $a > 0$. \[ -2ax \le 6 \iff x \le -3/a \]",
    "a row of a solution": r"\begin{align} 3x + 2 &= 11 + x \\ 2x &= 13 \end{align}",
    "a term too large for its order": r"\[ T(n) = n(n + 3) + n^2 + O(n) = 3n^2 + 3n + O(n) \]",
    "a term lost from a series of means": r"We have $E[Y_k] = 3^{-k}$. So "
    r"\[ m = E\left[\sum_{k=0}^\infty Y_k\right] = \sum_{k=1}^\infty E[Y_k]. \]",
    "a sign lost in rearranging": r"We have \[ g(a) \ge g(b) + h(b)(a - b). \] Hence "
    r"\[ g(b) - g(a) \le h(b)(a - b). \]",
    "a bound on a gradient turned round": r"We have \[ g(v) \le g(u) - \|\nabla g(u)\|^2. \] Hence "
    r"\[ g(v) - g(u) \ge -\|\nabla g(u)\|^2. \]",
    "a goal that is miscopied": r"Show that \[ S \le g(a) + (b - a)/2. \] Indeed "
    r"\[ S \le g(a) + \int_0^1 t (b - a)\,dt = g(b) + (b - a)/2. \]",
    "an index left in a closed form": r"\[ s = \sum_{k=1}^n (2k - 1) = k^2 \]",
    "a condition on what is summed over": r"\[ m = E[g(U) \mid U = u] = \sum_{u=1}^n w(u) g(u) \]",
    "an old variable in a limit": r"\[ s = \int_0^1 2t\,dt = \int_0^{t^2} du \]",
    "a gradient that is too regular": r"By smoothness \[ \|\nabla h(u) - \nabla h(v)\|^2 \le \beta\|u - v\|^3. \]",
    "a tangent at the wrong point": r"By convexity \[ h(v) \ge h(u) + \langle \nabla h(v), v - u \rangle. \]",
    "a sign in a complement": r"\[ q = P(N \ge 2) = 1 - P(N = 0) + P(N = 1) \]",
    "an exact tenth": r"\[ m = \frac{1}{10}(9 + 7 + 9) = \frac{26}{10} \]",
    "numbers after a word of solving": r"It satisfies \[ s = \sqrt{2.6167} = 1.6716 \]",
    "an arrow between two values": r"\[ L = rQ \frac{d}{dr}\frac{1}{1-r} \implies L = rQ \frac{1}{1-r} \]",
    "a left side that is repeated": r"\[ F(w) = \int_1^w (3u^2 - 2u + w^2)\,du \] "
    r"\[ F(w) = (w^3 - 1) - (w^2 - 1) + w^2 (w + 1) \]",
    "arithmetic in the next row": r"\[ v = 0.7(1 - 1.5)^2 + 0.3(2 - 1.5)^2 \] \[ v = 0.52 \]",
    "three digits that are off": r"\[ q = 0.1876/0.2281 \approx 0.8424 \]",
    "a derivative in the same display": r"\begin{align} \ell(t) &= \log t - tx \\ "
    r"\frac{d\ell}{dt} &= \frac1t + x \end{align}",
    "an index": r"\[ s = \sum_{i=0}^{n} (i+1) = \sum_{i=1}^{n} i \]",
    "a range with no limits": r"\[ \sum_x (2x + 3)\,w(x) = 2\sum_x x\,w(x) - 3\sum_x w(x) \]",
}


@pytest.mark.parametrize("text", RIGHT_IN_CONTEXT.values(), ids=RIGHT_IN_CONTEXT)
def test_no_alarm(check, text):
    assert [result.step for result in check(text) if result.status is Status.REFUTED] == []


@pytest.mark.parametrize("text", SLIPS.values(), ids=SLIPS)
def test_a_slip_is_found_at_the_last_sign(check, text):
    *before, last = check(text)
    assert last.status is Status.REFUTED, last.reason
    assert Status.REFUTED not in [result.status for result in before]


def test_no_alarm_is_raised_once_the_time_for_a_step_is_spent(steps_of, judge):
    (step,) = steps_of(r"\[ (c + d)^2 = c^2 + d^2 \]")
    found = try_to_prove(judge, step, step.statement, [])
    assert weigh(judge, found, found.question).status is Status.REFUTED
    with judge.charging(Allowance(0)):
        assert weigh(judge, found, found.question).status is Status.UNKNOWN
