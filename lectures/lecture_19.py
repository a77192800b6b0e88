from _course import COURSE
from lecture_16 import DEVIATION, finer, uniform_entropy
from lecture_18 import hull_entropy

from derive.notes import Lecture

lecture = Lecture(19, "A margin bound from the hull's entropy", **COURSE)

lecture.text(r"""
    A vote $f$ classifies an example with label $y = \pm 1$ correctly when its \emph{margin} $yf$ is positive. We bound
    the probability of an error by the share of training examples whose margin is small. The voters are bounded by one,
    and their packing numbers in the empirical $L_2$ distance are at most $C \epsilon^{-V}$.
""")
lecture.assume(r"n \in \mathbb{N}", r"V \ge 1", r"0 < \delta \le 1")
lecture.erratum(
    "E14",
    r"""
    The 2007 notes take $V$ to be the VC dimension, which is the exponent for $d_1$. For $L_2$ it doubles, by @16.5b.
    Thresholds have dimension one, and on $\epsilon^{-2}$ points more than half of them are $\epsilon$-separated. No
    fixed $k$ allows that in the printed bound.
    """,
    printed=r"\frac{1}{2\epsilon^2} \le \frac{k}{\epsilon} \log\frac{k}{\epsilon}",
    given=[r"0 < \epsilon \le 1", r"k \ge e"],
    correction=finer,
)

lecture.section("The ramp")
lecture.text("The indicator of an error jumps, so close functions can have distant errors. We replace it by the ramp")
ramp = lecture.define(r"\varphi(s)", r"\min\left(1, \max\left(0, 1 - \frac{s}{\delta}\right)\right)")
lipschitz = lecture.claim(r"|\varphi(s) - \varphi(t)| \le \frac{|s - t|}{\delta}", id="19.1a")
above = lecture.claim(r"\mathbf{1}\{s \le 0\} \le \varphi(s)", id="19.1b")
below = lecture.claim(r"\varphi(s) \le \mathbf{1}\{s \le \delta\}", id="19.1c")
lecture.plot(
    {"the ramp": r"\varphi(s)", "an error": lambda s: float(s <= 0), "a small margin": lambda s: float(s <= 0.5)},
    over=("s", -1, 1),
    where={r"\delta": "0.5"},
    caption=r"The ramp for $\delta = 1/2$, between the two indicators.",
)

lecture.text(r"""
    Let $a_i$ and $b_i$ be the margins of two votes on the sample. If their ramps are $\epsilon$-separated, the votes
    are $\epsilon\delta$-separated.
""")
contracts = lecture.claim(
    r"\sum_{i=1}^n (\varphi(a_i) - \varphi(b_i))^2 \le \frac{1}{\delta^2} \sum_{i=1}^n (a_i - b_i)^2",
    by=lipschitz,
    id="19.2a",
)
separated = lecture.implication(
    r"\frac1n \sum_{i=1}^n (\varphi(a_i) - \varphi(b_i))^2 > \epsilon^2",
    r"\frac1n \sum_{i=1}^n (a_i - b_i)^2 > (\epsilon\delta)^2",
    by=contracts,
    id="19.2b",
)
ramp_packing = lecture.assumed(
    r"""
    So the ramps have at most the hull's packing number at $\epsilon\delta$.
    """,
    by=separated,
    id="19.2c",
)

lecture.section("One margin")
lecture.text("By @18.B the entropy of the ramps is a power below 2, so its root can be integrated.")
power = lecture.claim(
    r"\int_0^r \epsilon^{-\frac{V}{V+2}}\, d\epsilon = \frac{V+2}{2} r^{\frac{2}{V+2}}", given="r > 0", id="19.3"
)
lecture.functions("g")
lecture.text(r"""
    Write $p$ and $q$ for the true and the empirical mean of a ramp. As in Lecture 16, let $g(\epsilon)$ be the root of
    the entropy of the ramps at $\epsilon/2$.
""")
with lecture.assuming(
    "K, p, t > 0",
    r"\forall x > 0: 0 \le g(x) \le K \left(\frac{\delta}{2}\right)^{-\frac{V}{V+2}} x^{-\frac{V}{V+2}}",
    lead="Then we may assume",
):
    entropy = lecture.derivation(r"\int_0^{\sqrt{2p}} g(\epsilon)\, d\epsilon")
    entropy.le(
        r"K \left(\frac{\delta}{2}\right)^{-\frac{V}{V+2}} \int_0^{\sqrt{2p}} \epsilon^{-\frac{V}{V+2}}\, d\epsilon",
        id="19.4a",
    )
    entropy.eq(
        r"K \left(\frac{\delta}{2}\right)^{-\frac{V}{V+2}} \frac{V+2}{2} (2p)^{\frac{1}{V+2}}",
        by=power.at(r"r = \sqrt{2p}"),
        id="19.4b",
    )
    entropy.le(r"K (V+2) \delta^{-\frac{V}{V+2}} p^{\frac{1}{V+2}}", id="19.4c")
    lecture.text("Put this into the inequality of @16.A, which fails with probability $e^{-u}$ at $t = u + 1$. With")
    lecture.define("a", r"2^{9/2} K (V+2) n^{-1/2} \delta^{-\frac{V}{V+2}}")
    lecture.define("b", r"\frac{256t}{n}")
    premise = lecture.claim(
        r"p \le q + a p^{\frac{1}{V+2}} + \sqrt{bp}", given=DEVIATION, by=entropy.result(), id="19.4d"
    )

lecture.text("The mean $p$ stands on both sides. Each of its two powers costs at most a third of $p$.")
with lecture.assuming("p, a > 0", r"q, b \ge 0"):
    young = lecture.claim(
        r"a p^{\frac{1}{V+2}} \le \frac{1}{V+2}\, p + \frac{V+1}{V+2}\, a^{\frac{V+2}{V+1}}", why="Young", id="19.5a"
    )
    third = lecture.claim(r"a p^{\frac{1}{V+2}} \le \frac{p}{3} + a^{\frac{V+2}{V+1}}", by=young, id="19.5b")
    root = lecture.claim(r"\sqrt{bp} \le \frac{p}{3} + b", id="19.5c")
    solved = lecture.implication(
        r"p \le q + a p^{\frac{1}{V+2}} + \sqrt{bp}",
        r"p \le 3\left(q + a^{\frac{V+2}{V+1}} + b\right)",
        by=[third, root],
        id="19.5d",
    )
lecture.text("The middle term sets the rate.")
rate = lecture.claim(
    r"\left(K n^{-1/2} \delta^{-\frac{V}{V+2}}\right)^{\frac{V+2}{V+1}}"
    r"= K^{\frac{V+2}{V+1}} n^{-\frac{V+2}{2(V+1)}} \delta^{-\frac{V}{V+1}}",
    given="K > 0",
    id="19.6",
)

lecture.section("All margins at once")
lecture.assume("u > 0", lead="We want to choose the margin after seeing the data. Let")
lecture.text(r"Use the bound at each margin $e^{-k}$, with $u + 2\log(k+1)$ in place of $u$, and add up the failures.")
failures = lecture.derivation(r"\sum_{k=0}^{\infty} e^{-u - 2\log(k+1)}")
failures.eq(r"\sum_{k=0}^{\infty} \frac{e^{-u}}{(k+1)^2}", id="19.7a")
failures.eq(r"\frac{\pi^2}{6} e^{-u}", id="19.7b")
confidence = lecture.claim(r"1 - \frac{\pi^2}{6} e^{-u} > 1 - 2e^{-u}", id="19.8")
lecture.erratum(
    "E2",
    "In the 2007 notes this inequality points the wrong way.",
    printed=r"1 - \frac{\pi^2}{6} e^{-u} < 1 - 2e^{-u}",
    correction=confidence,
)

lecture.text("Any other margin is rounded down to the grid, at the index")
lecture.define("k", r"\left\lceil \log\frac{1}{\delta} \right\rceil")
on_grid = lecture.claim(r"\frac{\delta}{e} < e^{-k} \le \delta", id="19.9a")
lecture.text("A smaller margin has no more training examples below it, and the other two terms grow only a little.")
fewer = lecture.claim(r"\mathbf{1}\{s \le e^{-k}\} \le \mathbf{1}\{s \le \delta\}", by=on_grid, id="19.9b")
middle = lecture.claim(r"\left(e^{-k}\right)^{-\frac{V}{V+1}} \le e\, \delta^{-\frac{V}{V+1}}", id="19.9c")
last = lecture.claim(r"u + 2\log(k + 1) \le u + 2\log\left(\log\frac{1}{\delta} + 2\right)", id="19.9d")

hull_margin = lecture.theorem(
    "A margin bound for the convex hull",
    words=r"""
    With probability at least $1 - 2e^{-u}$, every $f$ in $\mathrm{conv}\, H$ and every $\delta$ in $(0, 1]$ have
    \[
      \mathbb{P}(yf \le 0) \le K \left(P_n(yf \le \delta) + n^{-\frac{V+2}{2(V+1)}} \delta^{-\frac{V}{V+1}}
      + \frac{u + 2\log(\log\frac{1}{\delta} + 2)}{n}\right),
    \]
    with a constant $K$ that depends only on $C$ and $V$.
    """,
    by=[
        *(above, below, ramp_packing, hull_entropy, uniform_entropy, premise, solved, rate),
        *(failures.result(), confidence, fewer, middle, last),
    ],
)
