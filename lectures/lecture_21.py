from _course import COURSE
from lecture_16 import DEVIATION, root_log, scaled_root_log, squares, uniform_entropy
from lecture_20 import error, ramp_entropy

from derive.notes import Lecture

lecture = Lecture(21, "A margin bound for $d$ voters", **COURSE)

lecture.text(r"""
    We put the entropy of the ramps into the bound of Lecture 16. This gives a bound for one number of voters and one
    margin. A union bound frees both, and a quadratic inequality turns the relative deviation into a bound on the error.
""")
lecture.assume(r"n, d \in \mathbb{N}", r"n \ge 2", r"0 < \delta \le 1")

lecture.section("One margin and one number of voters")
lecture.text(r"The substitution $x = \epsilon\delta/2$ brings the entropy integral to a form that we know.")
integral = lecture.derivation(r"\int_0^r \sqrt{\log\frac{2}{\epsilon\delta}}\, d\epsilon", given=r"0 < r \le 1")
integral.eq(r"\frac{2}{\delta} \int_0^{r\delta/2} \sqrt{\log\frac1x}\, dx", id="21.1a")
integral.le(r"2r \sqrt{\log\frac{2}{r\delta}}", by=root_log.at(r"x = r\delta/2"), id="21.1b")
lecture.erratum(
    "E13",
    "The 2007 notes give the substitution upside down, and then invert it as if it were the right way up.",
    printed=r"\frac{2}{\epsilon\delta} = x \implies \epsilon = \frac{2x}{\delta}",
    given=r"\epsilon > 0",
    correction=integral.result(),
)

lecture.text("""
    The radius is about the root of the mean $p$ of the ramp. We may take that mean to be at least $1/n$, since a
    smaller one cannot exceed its empirical mean $q$ by much.
""")
small = lecture.claim(
    r"\frac{p - q}{\sqrt{p}} \le \frac{1}{\sqrt{n}}", given=[r"0 < p \le \frac1n", r"q \ge 0"], id="21.2a"
)
logarithm = lecture.derivation(r"\log\frac{2}{r\delta}", given=["r > 0", r"r^2 \ge \frac1n"])
logarithm.le(r"\log\frac{2\sqrt{n}}{\delta}", id="21.2b")
logarithm.le(r"\frac32 \log\frac{n}{\delta}", id="21.2c")

lecture.functions("g")
lecture.text(r"""
    As in Lecture 16, let $g(\epsilon)$ be the root of the entropy of the ramps at $\epsilon/2$. We bounded it in
    @20.A, with a constant times $Vd$ for $\alpha$.
""")
with lecture.assuming(
    r"\alpha, t > 0",
    r"\forall x \in (0, 2]: 0 \le g(x) \le \sqrt{\alpha} \sqrt{\log\frac{4}{x\delta}}",
    r"\frac1n \le p \le 1",
    lead="So assume",
):
    radius = lecture.claim(
        r"\log\frac{4}{\sqrt{2p}\, \delta} \le 2\log\frac{n}{\delta}",
        by=logarithm.result().at(r"r = \sqrt{p}"),
        id="21.3a",
    )
    entropy = lecture.derivation(r"\int_0^{\sqrt{2p}} g(\epsilon)\, d\epsilon")
    entropy.le(r"\sqrt{\alpha} \int_0^{\sqrt{2p}} \sqrt{\log\frac{4}{\epsilon\delta}}\, d\epsilon", id="21.3b")
    entropy.le(
        r"2\sqrt{\alpha} \sqrt{2p} \sqrt{\log\frac{4}{\sqrt{2p}\, \delta}}",
        by=scaled_root_log.at(r"c = 4/\delta", r"r = \sqrt{2p}"),
        id="21.3c",
    )
    entropy.le(r"2\sqrt{\alpha} \sqrt{2p} \sqrt{2\log\frac{n}{\delta}}", by=radius, id="21.3d")
    lecture.text("So the inequality of @16.A bounds the relative deviation.")
    relative = lecture.claim(
        r"\frac{p - q}{\sqrt{p}} \le 2^{13/2} \sqrt{\frac{\alpha}{n} \log\frac{n}{\delta}} + 16 \sqrt{\frac{t}{n}}",
        given=DEVIATION,
        by=entropy.result(),
        id="21.3e",
    )

lecture.section("All margins and all numbers of voters")
lecture.text(r"""
    Use this for every $d$ and every margin $\delta = 2^{-k}$, each time adding $\log(d^2\pi^2/(6\delta))$ to $t$. That
    multiplies the probability of failure by a weight, and the weights add up to one.
""")
weight = lecture.claim(
    r"\exp\left(-t - \log\frac{d^2\pi^2}{6\delta}\right) = \frac{6\delta}{d^2\pi^2}\, e^{-t}", id="21.4a"
)
total = lecture.claim(r"\sum_{k=1}^{\infty} \sum_{j=1}^{\infty} \frac{6 \cdot 2^{-k}}{j^2\pi^2} = 1", id="21.4b")
lecture.text("What we have added is no larger than the term for the entropy, so it changes only the constant.")
added = lecture.derivation(r"\log\frac{d^2\pi^2}{6\delta}")
added.le(r"2d \log 2 + \log\frac{1}{\delta}", id="21.5a")
added.le(r"2d \log\frac{n}{\delta}", id="21.5b")
absorbed = added.result()
all_ramps = lecture.lemma(
    "Relative deviations of ramps",
    words=r"""
    With probability at least $1 - e^{-t}$, for all $d$ and $\delta$, the ramp of every vote among $d$ functions has
    \[
      \frac{p - q}{\sqrt{p}} \le \epsilon
      = K \left(\sqrt{\frac{Vd}{n} \log\frac{n}{\delta}} + \sqrt{\frac{t}{n}}\right).
    \]
    """,
    by=[uniform_entropy, ramp_entropy, small, relative, weight, total, absorbed],
)

lecture.section("Solving for the error")
with lecture.assuming(r"p, q, \epsilon \ge 0"):
    lecture.text(r"The inequality is quadratic in $\sqrt{p}$.")
    ROOT = r"\sqrt{p} \le \frac{\epsilon}{2} + \sqrt{\frac{\epsilon^2}{4} + q}"
    quadratic = lecture.implication(r"p - q \le \epsilon\sqrt{p}", ROOT, id="21.6")
    lecture.text("Square, and separate the two terms.")
    squared = lecture.implication(
        ROOT,
        r"p \le \epsilon^2 + 2q",
        by=squares.at(r"a = \epsilon/2", r"b = \sqrt{\epsilon^2/4 + q}"),
        id="21.7",
    )
    error_bound = lecture.lemma(
        "", r"p \le \epsilon^2 + 2q", given=r"p - q \le \epsilon\sqrt{p}", by=[quadratic, squared]
    )
    lecture.erratum(
        "E3",
        "The 2007 notes lose the term under the root when they square. The final bound changes only in its constant.",
        printed=ROOT + r"\implies p \le 2\left(\frac{\epsilon}{2}\right)^2 + 2q",
        correction=squared,
    )

few_voters_margin = lecture.theorem(
    "A margin bound for $d$ voters",
    words=r"""
    Let $n \ge 2$. With probability at least $1 - e^{-t}$, for all $d$, all $f$ in $\mathrm{conv}_d H$ and all $\delta$
    in $(0, 1]$,
    \[ \mathbb{P}(yf \le 0) \le K \left(P_n(yf \le \delta) + \frac{Vd}{n} \log\frac{n}{\delta} + \frac{t}{n}\right). \]
    """,
    by=[error, all_ramps, error_bound],
)
