from _course import COURSE
from lecture_05 import markov
from lecture_14 import dudley

from derive.notes import Lecture

lecture = Lecture(15, "Averaging out the second sample", **COURSE)

lecture.text(r"""
    Chaining compares two samples, and its bound depends on both. We want a bound that speaks of the first sample only,
    so we would like to average over the second, an operation written $\mathbb{E}'$. A statement that holds with high
    probability cannot simply be averaged. This lecture shows that it can, at the price of a factor $e$.
""")

lecture.section("Comparing two tails")
lecture.text(r"Let $\nu$ have an exponential tail, and let $\xi$ be smaller than $\nu$ in the mean of every hinge.")
HINGES = r"\forall s > 0: \mathbb{E}[(\xi - s)_+] \le \mathbb{E}[(\nu - s)_+]"
with lecture.assuming(
    r"\xi, \nu \text{ random}",
    r"G \ge 1",
    r"\gamma > 0",
    r"\forall s \ge 0: \mathbb{P}(\nu \ge s) \le G e^{-\gamma s}",
    HINGES,
):
    lecture.text("Markov's inequality applies to the hinge at any level $a$ below $t$.")
    tail = lecture.derivation(r"\mathbb{P}(\xi \ge t)", given=["0 < a < t", r"\gamma t > 1"])
    tail.le(r"\frac{\mathbb{E}[(\xi - a)_+]}{t - a}", by=markov.at(r"Y = (\xi - a)_+", "t = t - a"), id="15.1a")
    tail.le(r"\frac{\mathbb{E}[(\nu - a)_+]}{t - a}", id="15.1b")

    lecture.text("The mean of a hinge is an integral of the tail beyond its level.")
    shifted = lecture.claim(r"\forall x > 0: \mathbb{P}(\nu - a \ge x) \le G e^{-\gamma(a + x)}", given="a > 0")
    hinge = lecture.derivation(r"\mathbb{E}[(\nu - a)_+]", given="a > 0")
    hinge.eq(r"\int_0^{\infty} \mathbb{P}(\nu - a \ge x)\, dx", id="15.2a")
    hinge.le(r"\int_0^{\infty} G e^{-\gamma(a + x)}\, dx", by=shifted, id="15.2b")
    hinge.eq(r"\frac{G e^{-\gamma a}}{\gamma}", id="15.2c")

    lecture.text("Put this in, and choose the level.")
    tail.le(r"\frac{G e^{-\gamma a}}{\gamma (t - a)}", by=hinge.result())
    tail.minimize("a", at=r"t - \frac{1}{\gamma}", to=r"G e^{1 - \gamma t}", id="15.3")
    lecture.text(r"For a smaller $t$ that bound is at least one, so it holds for nothing.")
    trivial = lecture.claim(r"\mathbb{P}(\xi \ge t) \le G e^{1 - \gamma t}", given=r"\gamma t \le 1", id="15.3e")
    comparison = lecture.lemma(
        "Comparison of tails", r"\mathbb{P}(\xi \ge t) \le G e^{1 - \gamma t}", by=[tail.result(), trivial]
    )
lecture.erratum(
    "E21",
    "The 2007 notes say that this level minimises the bound without its factor $t - a$. That has no least value.",
    printed=r"\frac{e^{-\gamma a}}{\gamma} \ge \frac{e^{-\gamma (t - 1/\gamma)}}{\gamma}",
    given=[r"\gamma > 0", "0 < a < t"],
    correction=comparison,
)

lecture.section("Making a square root linear")
lecture.text("Averages pass through linear expressions, and a square root is the least of its tangents.")
with lecture.assuming("a, b > 0"):
    tangents = lecture.derivation(r"\delta a + \frac{b}{4\delta}", given=r"\delta > 0")
    tangents.minimize(r"\delta", at=r"\sqrt{\frac{b}{4a}}", to=r"\sqrt{ab}", id="15.4")

lecture.text("So a bound with the confidence under a root can be solved for the confidence, in a linear form.")
with lecture.assuming("w > 0"):
    best = lecture.claim(
        r"\sup_{\delta > 0} 4\delta(u - v - \delta w) = \frac{(u - v)^2}{w}", given="u > v", id="15.5a"
    )
    none = lecture.claim(r"\sup_{\delta > 0} 4\delta(u - v - \delta w) \le 0", given=r"u \le v", id="15.5b")
    linear = lecture.equivalence(
        r"u \ge v + \sqrt{wt}",
        r"\sup_{\delta > 0} 4\delta(u - v - \delta w) \ge t",
        given="t > 0",
        by=[best, none],
        id="15.5c",
    )

lecture.text(r"""
    Now let the three quantities be random, and call them $U$, $V$ and $W$. Hold the first sample fixed, so that every
    mean is over the second. Let $\nu$ be at least their supremum, and $\xi$ the supremum that is built from their
    means. Then $\xi$ is at most the mean of $\nu$, because the following holds for every $\delta$.
""")
inside = lecture.claim(
    r"4\delta(\mathbb{E} U - \mathbb{E} V - \delta\, \mathbb{E} W) \le \mathbb{E} \nu",
    given=[r"U, V, W, \nu \text{ random}", r"4\delta(U - V - \delta W) \le \nu"],
    id="15.6a",
)
lecture.text("Let the first sample $X$ vary again. A hinge is convex, so the premise of the comparison follows.")
with lecture.assuming(r"\xi, \nu, X \text{ random}", r"\xi \le \mathbb{E}[\nu \mid X]"):
    pointwise = lecture.claim(r"(\xi - a)_+ \le \mathbb{E}[(\nu - a)_+ \mid X]", why="Jensen", id="15.6b")
    hinges = lecture.claim(r"\mathbb{E}[(\xi - a)_+] \le \mathbb{E}[(\nu - a)_+]", by=pointwise, id="15.6c")

lecture.section("Chaining with one sample")
two_samples = lecture.assumed(
    r"""
    Let each $f$ take values in an interval of length one, compute $d$ on the vectors of differences
    $f(x_i) - f(x_i')$, and write $J$ for the entropy integral of @14.A. Swapping $x_i$ with $x_i'$ changes the sign of
    one coordinate, and leaves $d$ and the distribution of the samples alone, so that theorem holds without its signs.
    Take $U = P_nf - P_n'f$, $V = 2^{9/2} J(d(0,f))/\sqrt{n}$ and $W = 2^7 d(0,f)^2/n$, and let $\nu$ be the supremum
    over both $\delta$ and $f$. By @15.5c,
    """,
    fact=r"\forall s \ge 0: \mathbb{P}(\nu \ge s) \le e^{-s}",
    given=r"\nu \text{ random}",
    by=[dudley, linear],
    id="15.7",
)
lecture.text(r"""
    This $\nu$ serves in @15.6a for every $f$ at once, so the supremum $\xi$ over $\delta$ and $f$ is at most its mean
    over the second sample. By @15.6c the comparison applies.
""")
averaged = lecture.claim(
    r"\mathbb{P}(\xi \ge t) \le e^{1 - t}",
    given=[r"\xi, \nu \text{ random}", HINGES],
    by=[two_samples, comparison.at("G = 1", r"\gamma = 1")],
    id="15.8a",
)
lecture.text(r"It remains to average $U$. Write $f_i$ and $Y_i$ for the values of $f$ on the two samples.")
mean = lecture.claim(
    r"\mathbb{E}\left[\frac1n \sum_{i=1}^n (f_i - Y_i)\right] = \frac1n \sum_{i=1}^n f_i - \mu",
    given=[r"n \in \mathbb{N}", r"Y_1, \dots, Y_n \text{ i.i.d.}", r"\mathbb{E} Y_i = \mu"],
    id="15.8b",
)
whole_class = lecture.assumed(
    r"""
    Read for the supremum $\xi$ over the whole class, these two steps give the theorem.
    """,
    by=[averaged, mean],
    id="15.8c",
)

one_sample = lecture.theorem(
    "Chaining with one sample",
    words=r"""
    With probability at least $1 - e^{1-t}$, every $f$ of the class has
    \[
      P_nf - \mathbb{E}f \le \frac{2^{9/2}}{\sqrt{n}}\, \mathbb{E}' J(d(0,f))
      + 2^{7/2} \sqrt{\frac{t\, \mathbb{E}' d(0,f)^2}{n}}.
    \]
    The same holds for $\mathbb{E}f - P_nf$.
    """,
    by=[inside, hinges, whole_class, linear],
)
