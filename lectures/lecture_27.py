from _course import COURSE
from lecture_05 import tangent
from lecture_14 import dudley
from lecture_16 import vc_entropy
from lecture_19 import lipschitz, ramp
from lecture_20 import error
from lecture_25 import MARTINGALE, peel, repeat
from lecture_26 import CHANGES, contraction, rademacher_bound, symmetrisation

from derive.notes import Lecture

lecture = Lecture(27, "A Rademacher margin bound, and martingales with variances", **COURSE)

lecture.text("""
    The tools of the last two lectures give a margin bound in a few lines, with no entropy of the convex hull. Then we
    go back to martingales, and let their variances count, as Bernstein's inequality did for sums.
""")
lecture.assume(r"n \in \mathbb{N}", "u > 0")

lecture.section("A margin bound in four steps")
lecture.assume(r"0 < \delta \le 1", lead="Fix a margin")
lecture.recall(ramp)
lecture.text("""
    First, a ramp takes values in the unit interval. So @26.1b applies to the ramps of the margins of all votes. Let $Z$
    be their largest deviation, and $R$ their Rademacher supremum.
""")
unit = lecture.claim(r"0 \le \varphi(s) \le 1", id="27.1a")
ramps = lecture.claim(
    r"\mathbb{P}\left(Z \le 2\, \mathbb{E} R + \sqrt{\frac{2u}{n}}\right) \ge 1 - e^{-u}",
    given=[*CHANGES, r"|S_i - S_{i-1}| \le \frac1n, \; i = 1, \dots, n"],
    by=rademacher_bound.at("a = 0", "b = 1", "t = u"),
    id="27.1b",
)
lecture.erratum(
    "E21",
    r"""
    The 2007 notes quote $Z \le 2R$, which holds only in the mean. For the class that holds just the constant 1, the
    deviation is zero, and $R$ is an average of signs.
    """,
    printed=r"0 \le \frac2n \sum_{i=1}^n \varepsilon_i",
    given=r"\varepsilon_i^2 = 1",
    correction=symmetrisation,
)

contracted = lecture.assumed(
    r"""
    Second, the function $\delta(\varphi - 1)$ is a contraction, and subtracting the constant does not change the mean
    of a Rademacher supremum. The products $\varepsilon_i y_i$ are fair signs again. So by @26.A, the mean of $R$ is at
    most $1/\delta$ times that for the votes themselves.
    """,
    by=contraction,
    id="27.2",
)
contracted.core(r"|\delta(\varphi(s) - 1) - \delta(\varphi(t) - 1)| \le |s - t|", by=lipschitz)
contracted.core(r"\delta(\varphi(0) - 1) = 0")

lecture.text(r"""
    Third, the votes fit noise no better than the best voter does, or zero. The signed sum of a vote is a mixture of the
    signed sums $s_j$ of its voters, and a mixture is at most its largest part.
""")
with lecture.assuming(r"T \in \mathbb{N}", r"\lambda_j \ge 0", r"\sum_{j=1}^T \lambda_j \le 1"):
    linear = lecture.claim(
        r"\sum_{i=1}^n \varepsilon_i \sum_{j=1}^T \lambda_j h_{j,i}"
        r"= \sum_{j=1}^T \lambda_j \sum_{i=1}^n \varepsilon_i h_{j,i}",
        id="27.3a",
    )
    vertex = lecture.derivation(r"\sum_{j=1}^T \lambda_j s_j")
    vertex.le(r"\sum_{j=1}^T \lambda_j \max_{1 \le l \le T} s_l", id="27.3b")
    vertex.le(r"\max\left(0, \max_{1 \le l \le T} s_l\right)", id="27.3c")
    at_a_vertex = vertex.result()
same_supremum = lecture.assumed(
    r"""
    The voters and zero are votes themselves, so the two suprema are equal.
    """,
    by=[linear, at_a_vertex],
    id="27.3d",
)

lecture.text(r"""
    Fourth, chaining bounds the supremum over the voters. Their entropy is at most $\alpha \log(2/\epsilon)$, where
    $\alpha$ is a constant times $V$, and they lie within one of zero.
""")
gamma = lecture.claim(r"\int_0^1 \sqrt{\log\frac{1}{\epsilon}}\, d\epsilon = \frac{\sqrt{\pi}}{2}", id="27.4a")
lecture.functions("g")
with lecture.assuming(
    r"\alpha > 0",
    r"\forall x \in (0, 1]: 0 \le g(x) \le \sqrt{\alpha} \left(1 + \sqrt{\log\frac1x}\right)",
    r"0 < r \le 1",
    lead="So for the root $g$ of the entropy, and the distance $r$ of a voter from zero, we may assume",
):
    entropy = lecture.derivation(r"\int_0^r g(\epsilon)\, d\epsilon")
    entropy.le(r"\int_0^1 g(\epsilon)\, d\epsilon", id="27.4b")
    entropy.le(r"\sqrt{\alpha} \int_0^1 \left(1 + \sqrt{\log\frac{1}{\epsilon}}\right) d\epsilon", id="27.4c")
    entropy.le(r"2\sqrt{\alpha}", by=gamma, id="27.4d")
    lecture.text("So the bound of @14.A, which fails with probability $e^{-u}$, is at most the same for every voter.")
    chained = lecture.claim(
        r"\frac{2^{9/2}}{\sqrt{n}} \int_0^r g(\epsilon)\, d\epsilon + 2^{7/2} r \sqrt{\frac{u}{n}}"
        r"\le 2^{11/2} \left(\sqrt{\frac{\alpha}{n}} + \sqrt{\frac{u}{n}}\right)",
        by=entropy.result(),
        id="27.4e",
    )
lecture.text(r"That is a Gaussian tail for the supremum $W$ beyond $a = K\sqrt{\alpha/n}$. Integrate it.")
with lecture.assuming(r"W \text{ random}", "K > 0", r"\forall x > 0: \mathbb{P}(W - a > x) \le e^{-nx^2/K^2}"):
    mean = lecture.derivation(r"\mathbb{E} W")
    mean.le(r"a + \mathbb{E}[(W - a)_+]", id="27.5a")
    mean.eq(r"a + \int_0^{\infty} \mathbb{P}(W - a > x)\, dx", id="27.5b")
    mean.le(r"a + \int_0^{\infty} e^{-nx^2/K^2}\, dx", id="27.5c")
    mean.eq(r"a + \frac{K}{2} \sqrt{\frac{\pi}{n}}", id="27.5d")
    voters = mean.result()
rademacher_margin = lecture.theorem(
    "The Rademacher margin bound",
    words=r"""
    Let the voters be bounded by one, and form a VC-subgraph class of dimension $V$. For a fixed $\delta$, with
    probability at least $1 - e^{-u}$, every $f$ in $\mathrm{conv}\, H$ has
    \[ \mathbb{P}(yf \le 0) \le P_n(yf \le \delta) + \frac{K}{\delta} \sqrt{\frac{V}{n}} + \sqrt{\frac{2u}{n}}. \]
    """,
    by=[error, unit, ramps, contracted, same_supremum, dudley, vc_entropy, chained, voters],
)

lecture.section("Martingales with variances")
lecture.assume(r"C, \epsilon > 0", lead="Consider martingale differences that are bounded by $C$, and let")
lecture.text("Beyond its linear part, the exponential series is below a geometric one.")
geometric = lecture.claim(r"e^x - 1 - x \le \frac{x^2}{2(1 - x)}", given=r"0 \le x < 1", id="27.6a")
with lecture.assuming(r"\lambda > 0", r"\lambda C < 1"):
    quadratic = lecture.claim(
        r"e^{\lambda z} \le 1 + \lambda z + \frac{\lambda^2 z^2}{2(1 - \lambda C)}",
        given=r"|z| \le C",
        by=geometric.at(r"x = \lambda z"),
        id="27.6b",
    )
    lecture.text(r"Hold the past fixed, so that the next difference $X$ has mean zero and a known variance $\sigma^2$.")
    NEXT = (r"X \text{ random}", r"|X| \le C", r"\mathbb{E} X = 0", r"\mathbb{E}[X^2] = \sigma^2")
    moment = lecture.derivation(r"\mathbb{E}[e^{\lambda X}]", given=NEXT)
    moment.le(r"1 + \frac{\lambda^2 \sigma^2}{2(1 - \lambda C)}", by=quadratic.at("z = X"), id="27.6c")
    moment.bound(moment.line, by=tangent, id="27.6d")
    moment_bound = moment.result()
    lecture.text(r"We want the exponent to be $\lambda\epsilon$ times the variance.")
    matched = lecture.equivalence(
        r"\frac{\lambda^2}{2(1 - \lambda C)} = \lambda\epsilon",
        r"\lambda = \frac{2\epsilon}{1 + 2\epsilon C}",
        id="27.7",
    )
lecture.text("So from now on we take")
lecture.define(r"\lambda", r"\frac{2\epsilon}{1 + 2\epsilon C}")
lecture.text("and then a difference, less its compensator, has an exponential moment of at most one.")
step = lecture.derivation(r"\mathbb{E}[e^{\lambda X - \lambda\epsilon\sigma^2}]", given=NEXT)
step.eq(r"e^{-\lambda\epsilon\sigma^2}\, \mathbb{E}[e^{\lambda X}]", id="27.8a")
step.le(
    r"e^{-\lambda\epsilon\sigma^2} \exp\left(\frac{\lambda^2 \sigma^2}{2(1 - \lambda C)}\right)",
    by=moment_bound.at(r"\lambda = \lambda"),
    id="27.8b",
)
step.eq("1", id="27.8c")
compensated = step.result()
lecture.erratum(
    "E23",
    "In our copy of the 2007 notes the compensator is added, and not subtracted. That fails for a fair sign.",
    printed=r"\cosh(\lambda)\, e^{\lambda\epsilon} \le 1",
    given="C = 1",
    correction=compensated,
)
lecture.text("Let $S_i$ be the sum of the first $i$ compensated differences. We peel them off as in Lecture 25.")
with lecture.assuming(
    *MARTINGALE[:3], r"\mathbb{E}[e^{\lambda (S_i - S_{i-1})} \mid S_{i-1}] \le 1, \; i = 1, \dots, n"
):
    each = lecture.claim(
        r"\mathbb{E}[e^{\lambda S_j}] \le \mathbb{E}[e^{\lambda S_{j-1}}]",
        given=[r"j \in \mathbb{N}", r"j \le n"],
        by=peel.at("D = S_j - S_{j-1}", "W = S_{j-1}", "b = 0", r"\lambda = \lambda"),
        id="27.8d",
    )
    tail = lecture.derivation(r"\mathbb{P}\left(S_n > \frac{u}{2\epsilon} (1 + 2\epsilon C)\right)")
    tail.le(r"e^{-u}\, \mathbb{E}[e^{\lambda S_n}]", why="Markov", id="27.8e")
    tail.le("e^{-u}", by=[each, repeat.at(r"m_i = \mathbb{E}[e^{\lambda S_i}]", "b_i = 0")], id="27.8f")
    compensated_tail = tail.result()
with_variances = lecture.theorem(
    "A martingale inequality with variances",
    words=r"""
    Let the martingale differences $d_i$ be bounded by $C$, with the conditional variances $\sigma_i^2$. For a fixed
    $\epsilon > 0$, with probability at least $1 - e^{-u}$,
    \[ \sum_{i=1}^n d_i \le \epsilon \sum_{i=1}^n \sigma_i^2 + \frac{u}{2\epsilon} (1 + 2\epsilon C). \]
    """,
    by=[matched, compensated, compensated_tail],
)
lecture.text(r"If the variances surely add up to at most $v$, we can choose $\epsilon$, and Bernstein's shape returns.")
best = lecture.derivation(r"\epsilon v + \frac{u}{2\epsilon} (1 + 2\epsilon C)", given="v > 0")
best.minimize(r"\epsilon", at=r"\sqrt{\frac{u}{2v}}", to=r"\sqrt{2uv} + Cu", id="27.9")
