"""Each notation on the left means what the fully bracketed text on the right does."""

import pytest

from derive.notation import Vocabulary, latex, read, read_chain
from derive.terms import Term
from derive.terms.build import INFINITY, ONE, apply, num, sym
from derive.terms.lowering import lower

x, y, k, n, i = map(sym, "xykni")
X = sym("X")


def table(text):
    rows = [tuple(side.strip() for side in line.split(" ≡ ")) for line in text.strip().splitlines()]
    return pytest.mark.parametrize(("written", "meant"), rows)


@pytest.mark.parametrize(
    ("text", "term"),
    [
        ("x - 2y", apply("add", x, apply("neg", apply("mul", 2, y)))),
        ("-x^2", apply("neg", apply("pow", x, 2))),
        (r"\frac{x}{0.50}", apply("div", x, Term("decimal", (), "0.50"))),
        (r"\sum_{k=0}^\infty x^k", apply("sum", k, apply("pow", x, k), 0, INFINITY)),
        (r"\int_0^y x\,dx", apply("integral", x, x, 0, y)),
        (r"\lim_{x \to 0^-} x", Term("limit", (x, x, num(0)), "-")),
        (r"\lim_{n \to \infty} n", Term("limit", (n, n, INFINITY), "n")),
        ("f'(0)", apply("derivative", x, Term("call", (x,), "f"), 0)),
        (r"\max_{x > 0} x", Term("sup", (x, x, apply("gt", x, 0)), "attained")),
        (r"x < y \le n", apply("and", apply("lt", x, y), apply("le", y, n))),
        (r"\mathbb{E}[X \mid y]", apply("E", X, y)),
        (r"\Pr(A^c)", apply("P", apply("not", apply("event", sym("A"))))),
        (r"\|x\|_\infty", Term("norm", (x,), "inf")),
        (r"\hat\theta_{i,k}", Term("at", (i, k), r"\hat{\theta}")),
        (r"\lambda_{\max}", sym(r"\lambda_{\max}")),
        (r"\nabla f(x)", Term("call", (x,), r"\nabla f")),
        (r"x \lesssim_n y", apply("lesssim", x, y, n)),
        (r"O(n)", Term("order", (n,), "O")),
        (r"g \text{ concave}", Term("shape", (Term("call", (x,), "g"),), "concave")),
        (r"X \sim \mathrm{Exp}(y)", Term("distributed", (X, y), "exponential")),
        (r"X \text{ an independent copy of } y", apply("copy", X, y)),
        (r"X, x \text{ independent of } y", Term("declare", (apply("list", X, x), y), "independent")),
        (
            r"X_1, \dots, X_n \text{ i.i.d.}",
            Term("declare", (apply("family", i, Term("at", (i,), "X"), ONE, n),), "iid"),
        ),
    ],
)
def test_terms_keep_the_written_form(text, term):
    assert read(text) is term


@table(r"""
    \frac13 y + \tfrac x2 ≡ (1/3)*y + x/2
    {x^23} ≡ (x^2)*3
    e^xy {} ≡ exp(x)*y
    \log_381 ≡ log(81, 3)
    \sqrt2x + \sqrt[3]8 ≡ sqrt(2)*x + root(8, 3)
    {n \choose 2} + {a \over b} ≡ binomial(n, 2) + a/b
    1{,}000 + 2\,500 ≡ 3500
    \sin 2x \cos x + 1 ≡ sin(2*x)*cos(x) + 1
    \log x^2 + \log^2 x + \sin^{-1} x ≡ log(x^2) + (log(x))^2 + asin(x)
    \sin x/x + \log 1/\delta ≡ (sin(x))/x + log(1/delta)
    \log(1+x)^n ≡ log((1+x)^n)
    e^{-t^2/2n} ≡ exp(-t^2/(2*n))
    \big| 2|x| - 1 \big| + |a||b| ≡ abs(2*abs(x) - 1) + abs(a)*abs(b)
    (a \vee b)(x)_+ ≡ max(a, b)*max(x, 0)
    5\% ≡ 5/100
    \left\{\begin{array}{ll} 1 & x>0 \\ 0 & \text{else}\end{array}\right. ≡ cases(1 if x > 0; 0 otherwise)
    \underbrace{a+b}_{s} \overset{(1)}{\le} c \label{a} ≡ a + b <= c
    x^\top y + \left<x, y\right> ≡ inner(x, y) + inner(x, y)
    \|x\|^2_2 + {\lVert y \rVert}_2 ≡ norm(x)^2 + norm(y)
    x \not\le y ≡ x > y
    \[ x &= y \\ &< \mid z \mid \\ \] ≡ x = y < abs(z)
    $\left. x \right.$ ≡ x
""")
def test_latex(written, meant):
    assert lower(read(written)) is lower(read(meant))


@table("""
    2**3**2 + 2^10 ≡ 2^{3^2} + 1024
    a/b*c ≡ \\frac{a}{b} c
    （x＋2）×3 − x⁻¹ ≡ 3(x+2) - x^{-1}
    x\u200b\u00a0+ ½ ≡ x + \\frac12
    √x + 3 ≡ \\sqrt{x} + 3
    lambda*x1 + 1e-3 ≡ \\lambda x_1 + 0.001
    2e - 3 ≡ 2 \\cdot e - 3
    a_ij + 1,000 ≡ a_{i,j} + 1000
    ∑ᵢ xᵢ² ≡ \\sum_{i=1}^n x_i^2
    Σ_(k=1)^n k + sum(k, k=1..n) ≡ \\sum_{k=1}^n k + \\sum_{k=1}^n k
    E[X]^2 + P(X >= t) ≡ (\\mathbb{E}X)^2 + \\Pr[X \\ge t]
    lim x->0 sin(x)/x ≡ \\lim_{x\\to0} \\frac{\\sin x}{x}
    d/dx x^2 ≡ \\frac{d}{dx}(x^2)
    ||x|| ≡ \\|x\\|
    X ~ N(0, 1) ≡ X \\sim \\mathcal{N}(0,1)
""")
def test_plain_text(written, meant):
    assert lower(read(written, "plain")) is lower(read(meant, "latex"))


@table(r"""
    \sum_{k=1}^n k + 1 ≡ sum(k, k, 1, n) + 1
    \sum a_i + (1-y_i) b + c ≡ sum(a_i + (1-y_i)*b, i, 1, n) + c
    \sum x_i \sum x_i^2 ≡ sum(x_i, i, 1, n)*sum(x_i^2, i, 1, n)
    \sum_{i=1}^n a_i \sum_{i=m}^n b_i ≡ sum(a_i, i, 1, n)*sum(b_i, i, m, n)
    \prod_i a_i \prod_j b_j ≡ prod(a_i, i, 1, n)*prod(b_j, j, 1, n)
    \sum_{i<j} a_i a_j ≡ sum(sum(a_i*a_j, j, i+1, n), i, 1, n)
    \sum_{j=1}^m \sum_{i<j} a_i ≡ sum(sum(a_i, i, 1, j-1), j, 1, m)
    \sum_{i=1}^m \sum_{j \ne i} a_j ≡ sum(sum(cases(a_j if j != i; 0 otherwise), j, 1, m), i, 1, m)
    \sum_{k > n} 2^{-k} ≡ sum(2^(-k), k, n+1, oo)
    \sum_{i \in [m]} a_i + \sum_1^m b_i ≡ sum(a_i, i, 1, m) + sum(b_i, i, 1, m)
    \max_i |a_i| \sum_j b_j ≡ (\max_{1 \le i \le n} |a_i|) \cdot \sum_{j=1}^n b_j
    \int_0^1 \frac{u\,du}{1-u} + 1 ≡ integral(u/(1-u), u, 0, 1) + 1
    \int_0^1\int_0^x y\,{\rm d}y\,dx ≡ integral(integral(y, y, 0, x), x, 0, 1)
    \sup_{|y-b| \le r} vy ≡ \sup_{y: |y-b| \le r} vy
    \left[x^2\right]_a^b ≡ b^2 - a^2
    c + e^{-x}\Big|_{x=0}^\infty ≡ c + limit(exp(-x), x, oo) - exp(0)
    \frac{\partial^2}{\partial x \partial y} xy ≡ diff(diff(x*y, y), x)
""")
def test_big_operators(written, meant):
    assert lower(read(written)) is lower(read(meant))


@table(r"""
    1+2+\cdots+n ≡ sum(k, k, 1, n)
    c + a_1b_1+\dots+a_nb_n - d ≡ c + sum(a_i*b_i, i, 1, n) - d
    1+3+\dots+(2n-1) ≡ sum(2*k-1, k, 1, n)
    1+3+5+\dots+99 ≡ sum(2*k+1, k, 0, 49)
    1+x+\dots+x^{n-1} ≡ sum(x^k, k, 0, n-1)
    r^{k-1} + r^{k-2} + \dots + 1 ≡ sum(r^i, i, 0, k-1)
    (u_k-u_{k-1}) + (u_{k-1}-u_{k-2}) + \dots + (u_1-u_0) ≡ sum(u_i - u_(i-1), i, 1, k)
    a_1 + 2b_1 + \dots + a_n + 2b_n ≡ sum(a_i + 2*b_i, i, 1, n)
    x_n+\dots+x_m ≡ sum(x_i, i, n, m)
    \frac{1}{n+1}+\frac{1}{n+2}+\dots+\frac{1}{2n} ≡ sum(1/k, k, n+1, 2*n)
    1 + x + \frac{x^2}{2} + \frac{x^3}{6} + \cdots ≡ sum(x^k/k!, k, 0, oo)
    x - \frac{x^2}{2} + \frac{x^3}{3} - \dots ≡ sum((-1)^(k+1)*x^k/k, k, 1, oo)
    1+\frac14+\frac19+\dots ≡ sum(1/k^2, k, 1, oo)
    (1+a_1)\cdots(1+a_n) ≡ prod(1+a_i, i, 1, n)
    \max(x_1,\dots,x_n) ≡ \max_{1 \le i \le n} x_i
    P(A_1\cup\dots\cup A_n) ≡ \Pr(\bigcup_{i=1}^n A_i)
""")
def test_ellipses(written, meant):
    assert lower(read(written)) is lower(read(meant))


@table(r"""
    \mathbb{E}(X-\mu)^2 ≡ E[(X-mu)^2]
    \mathbb{E}X\,\mathbb{E}Y - \mathbb E X^2 ≡ E[X]*E[Y] - E[X^2]
    E(X)^2 ≡ (E[X])^2
    E\log X + V[X] ≡ E[log(X)] + Var(X)
    x[i] > 0 \quad y > 0 ≡ x_i > 0 and y > 0
    \mathbb{E}[|X| \,|\, Y] ≡ \mathbb{E}[\lvert X \rvert \mid Y]
    \mathbb{E}[(X)_+ \mid Y] ≡ \mathbb{E}[(X)_{+} | Y]
    \mathbb{E}[X; A] ≡ \mathbb{E}[X \mathbf{1}_A]
    P(AB^c) + x\,{}^nC_k ≡ \Pr(A \cap B^c) + x \binom{n}{k}
    P(A | B^c, \bar{C}) + P(A | BC) ≡ \Pr(A \mid \neg B, \neg C) + \Pr(A \mid B \cap C)
    P(\bar A, B) ≡ \Pr(A^c \cap B)
    \mathbb{I}[X>t] + 1_{\{X>t\}} ≡ indicator(X > t) + indicator(X > t)
    a, b > 0 ≡ a > 0 and b > 0
    0 < a, b < 1 ≡ 0 < a < 1 and 0 < b < 1
    a \le b, c \le d ≡ a <= b and c <= d
    x > 0 \wedge y > 0 ≡ x > 0 and y > 0
    x = \pm 1 ≡ x = 1 or x = -1
    \pm x \le y ≡ x <= y and -x <= y
    n \text{ a positive integer} ≡ n > 0 and n in Z
    k \in \{0, 1, \dots, n\} ≡ k in Z and 0 <= k <= n
    a_i \ge 0, i = 1, \dots, n ≡ \forall i \le n: a_i \ge 0
    x^2 > 0 \text{ for all } x > 0 ≡ \forall x: x > 0 \implies x^2 > 0
    X \text{ random with mean } \mu ≡ X random, E[X] = mu
""")
def test_probability_and_givens(written, meant):
    assert lower(read(written)) is lower(read(meant))


@table(r"""
    \int_0^1 x\,d(x^3) ≡ \int_0^1 x \frac{d}{dx}(x^3)\,dx
    \int_0^1 x\,dx^3 + \int_0^1 y\,dy ≡ \int_0^1 x\,d(x^3) + \int_0^1 y\,dy
    \int_0^1 t\,\mathrm{d}[e^{at}] ≡ \int_0^1 t \frac{d}{dt}(e^{at})\,dt
    \int_0^1 \sin y\,d\cos y ≡ \int_0^1 \sin y\,d(\cos y)
    \int_0^1 x\,dg(x) ≡ \int_0^1 x g'(x)\,dx
    \int_0^1 d(x+1)\,dx ≡ \int_0^1 d \cdot (x+1)\,dx
    \int_0^1 x_1 x_2\,dx_1 ≡ \int_0^1 t x_2\,dt
    \int_{(-\infty - a)/2}^{e^\infty} z\,dz ≡ \int_{-\infty}^\infty z\,dz
    \int_{\ln 0}^{1/\infty} z\,dz ≡ \int_{-\infty}^0 z\,dz
    \int_0^{-\infty/(-b)} z\,dz ≡ \begin{cases} \int_0^\infty z\,dz & b > 0 \end{cases}
    \int_0^1 \int_0^1 y\,d(x^2)\,dy ≡ \int_0^1 (\int_0^1 y\,d(x^2))\,dy
    \int_0^1 \frac{d(x^2)}{1+x} ≡ \int_0^1 \frac{1}{1+x}\,d(x^2)
    \int_0^1 \frac{d x^2}{2}\,dx ≡ \int_0^1 \frac{d \cdot x^2}{2}\,dx
    \int_0^1 x \dd{x} + \int_0^1 t \dt ≡ \int_0^1 x\,dx + \int_0^1 t\,dt
    \sum_{x \in \{-1, 2\}} a^x ≡ a^{-1} + a^2
    P(\cup_{k=1}^n A_k) ≡ P(\bigcup_{k=1}^n A_k)
    0 \cdot g(0) + 1 \cdot g(1) + 2 \cdot g(2) + \dots ≡ \sum_{k=0}^\infty k g(k)
    I_{(0, a]}(x) + \mathbf{1}_{[0, \infty)}(x - 1) ≡ indicator(x in (0, a]) + indicator(x - 1 >= 0)
    \mathbf{1}_A(x) + \mathbf{1}_A(\omega) + \mathbf{1}_A (x + y) ≡ indicator(x in A) + 1_A + 1_A * (x + y)
    npVar(X) + 2NCov(X, Y) ≡ n p \operatorname{Var}(X) + 2 N \operatorname{Cov}(X, Y)
    qPr {X = 2} + P{X > 1} + I\{B\} ≡ q P(X = 2) + P(X > 1) + 1_B
    \int_0^2 \int_0^v uv dudv ≡ \int_0^2 \int_0^v u v\,du\,dv
    \sum_{1 \le k \le m}^{} a_k^{} ≡ \sum_{k=1}^m a_k
    \dv{x} x^3 + \pdv{f(x, y)}{y} ≡ \frac{d}{dx} x^3 + \frac{\partial}{\partial{y}} f(x, y)
    \Upphi \cdot \qty(\upmu + 1) + \frac{\dif}{\dif s} s^2 ≡ \Phi \cdot (\mu + 1) + \frac{d}{ds} s^2
    O[n^2 + 1] ≡ O(n^2 + 1)
    (\nabla g(u))^T (v - u) ≡ \langle \nabla g(u), v - u \rangle
    \int_{\mathbb{R}_+} e^{-s}\,ds ≡ \int_0^\infty e^{-s}\,ds
    (at)' ≡ \frac{d}{dt}(at)
    \frac{d^{}}{dt^{}} t^2 ≡ \frac{d}{dt} t^2
    \dint_0^1 x\,dx + \dsum_{k=1}^n k ≡ \int_0^1 x\,dx + \sum_{k=1}^n k
    \Sigma^n_{i=1} x_i + \Pi_{i \le n} x_i ≡ \sum_{i=1}^n x_i + \prod_{i=1}^n x_i
    a \mid x \mid - \ln \mid y \mid ≡ a |x| - \ln |y|
    \mid\mid u \mid\mid^2 + P(A \mid B) P(B \mid A) ≡ \|u\|^2 + P(A | B) P(B | A)
    x^2 \mid_0^1 + x \mid_0^2 ≡ 3
    DX + (EX)^2 - D(X + Y) DY ≡ Var(X) + (E[X])^2 - Var(X + Y) * Var(Y)
    \mathbb{E} -\log X + \mathbb{E} Y ≡ E[-log(X)] + E[Y]
    P(X \ge 2 \cap Y < X \mid X < 0 \cup X > 1) ≡ P(X >= 2 and Y < X | X < 0 or X > 1)
    P(A \cap X > 1) + P(X > 1 \cup B) ≡ P(A, X > 1) + P(X > 1 or B)
    P(S_j > 0, 1 \le j \le m, S_m = 1) ≡ P((S_j > 0, \forall 1 \le j \le m), S_m = 1)
""")
def test_the_notation_of_homework(written, meant):
    assert lower(read(written)) is lower(read(meant))


@pytest.mark.parametrize(
    "text", [r"f_{X_1,X_2}(a, b)", r"M_{X+Y}(t)", r"f_{R,\Theta}(r, t)", r"F_{X^2}(t)", "D_{TV}(p, q)"]
)
def test_a_subscript_of_random_variables_is_part_of_the_name(text):
    term = read(text)
    assert term.op == "call"
    assert not term.free & {"X", "X_", "Y", "R"}
    assert read(latex(term)) is term


@pytest.mark.parametrize("text", [r"E_x f(x)", r"E_{x \sim p} \log x", r"E_\theta X^2"])
def test_e_with_a_variable_under_it_is_no_factor(text):
    assert read(text, vocabulary=Vocabulary(lenient=True)).op == "E"


@table(r"""
    P_\lambda(X > 1) + Var_\lambda(X) + E_\lambda (X - \lambda)^2 ≡ P(X > 1) + Var(X) + E[(X - lambda)^2]
    \sum_1^\infty t^j / j ≡ \sum_{j=1}^\infty t^j / j
    \ln{(a) + b} + \ln{a + b} ≡ \ln(a) + b + \ln(a + b)
""")
def test_what_only_a_lenient_reader_takes(written, meant):
    assert lower(read(written, vocabulary=Vocabulary(lenient=True))) is lower(read(meant))


def test_an_order_statistic_is_a_name_of_its_own():
    term = read("Y_{(k+1)} - Y_{k+1}", vocabulary=Vocabulary(lenient=True))
    assert len(term.free) == 3
    assert latex(term) == "Y_{(k + 1)} - Y_{k + 1}"


def test_a_chain_keeps_its_places():
    text = r"a+1 \le P(b > 0) = c."
    chain = read_chain(text)
    assert chain.relations == ("le", "eq")
    assert [text[start:end] for start, end in chain.spans] == ["a+1", "P(b > 0)", "c"]
    assert chain.positions == (text.index("\\le"), text.index("="))
    assert chain.steps[1] is read("P(b > 0) = c")
