from _course import COURSE
from lecture_11 import variance
from lecture_13 import packing
from lecture_15 import one_sample

from derive.notes import Lecture

lecture = Lecture(16, "Uniform entropy", **COURSE)

lecture.text(r"""
    The bound of Lecture 15 still holds an average of random packing numbers. Suppose that the functions take values in
    $[0, 1]$, and that one function $D(\epsilon)$ bounds their packing numbers in the empirical $L_2$ distance, whatever
    the sample. Then the bound can be written with nothing random in it, and it is small where the mean of $f$ is small.
""")
lecture.assume(r"n \in \mathbb{N}")

lecture.section("The pooled sample")
lecture.text(r"""
    Let $a_i$ and $b_i$ be the differences of two functions on the first and on the second sample. The distance $d$ of
    the last lecture is at most twice their distance on the pooled sample of $2n$ points.
""")
squares = lecture.claim(r"(a + b)^2 \le 2(a^2 + b^2)", id="16.1")
pooled = lecture.claim(
    r"\frac1n \sum_{i=1}^n (a_i - b_i)^2 \le 4 \cdot \frac{1}{2n} \sum_{i=1}^n (a_i^2 + b_i^2)", by=squares, id="16.2a"
)
lecture.text("Points that are far apart for $d$ are therefore far apart on the pooled sample.")
separated = lecture.implication(
    r"\sqrt{\frac1n \sum_{i=1}^n (a_i - b_i)^2} > \epsilon",
    r"\sqrt{\frac{1}{2n} \sum_{i=1}^n (a_i^2 + b_i^2)} > \frac{\epsilon}{2}",
    by=pooled,
    id="16.2b",
)
pooled_packing = lecture.assumed(
    r"""
    So an $\epsilon$-packing for $d$ is an $\epsilon/2$-packing there, of at most $D(\epsilon/2)$ points.
    """,
    by=separated,
    id="16.2c",
)

lecture.text(r"The function $g(\epsilon) = \sqrt{\log D(\epsilon/2)}$ never increases. Its integral is")
lecture.functions("g")
lecture.define(r"\Phi(r)", r"\int_0^r g(\epsilon)\, d\epsilon")
with lecture.assuming(r"g \text{ nonincreasing}", r"g(x) \ge 0", lead="We need only"):
    lecture.text(r"""
        Then $\Phi$ increases, and it is concave, since it lies below a line through each point of its graph.
    """)
    lecture.claim(r"\Phi(s) \le \Phi(r)", given=r"0 \le s \le r", id="16.3a")
    TANGENT = r"\Phi(s) \le \Phi(r) + g(r)(s - r)"
    left = lecture.claim(TANGENT, given=r"0 \le s \le r", id="16.3b")
    right = lecture.claim(TANGENT, given=r"0 \le r \le s", id="16.3c")
    tangent = lecture.claim(TANGENT, given=r"r, s \ge 0", by=[left, right], id="16.3d")
    lecture.text("Apply this to the random distance $Y$, where $r$ is its root mean square.")
    with lecture.assuming(r"Y \text{ random}", r"Y \ge 0", "r > 0", r"\mathbb{E}[Y^2] = r^2"):
        first_moment = lecture.claim(r"\mathbb{E} Y \le r", id="16.3e")
        jensen = lecture.derivation(r"\mathbb{E}[\Phi(Y)]")
        jensen.le(r"\Phi(r) + g(r)(\mathbb{E} Y - r)", by=tangent.at("s = Y"), id="16.3f")
        jensen.le(r"\Phi(r)", by=first_moment, id="16.3g")
        concave = jensen.result()
unbounded = lecture.assumed(
    """
    These lines take $g$ to be finite at zero. If it is not, cut it off at a height, and let that height grow: both
    sides converge monotonically.
    """,
    by=concave,
    id="16.3h",
)


lecture.text("To bound that mean square, take one point of each sample, where $f$ has the values $x$ and $Y$.")
one_pair = lecture.claim(
    r"\mathbb{E}[(x - Y)^2] \le x + p",
    given=[r"Y \text{ random}", r"0 \le Y \le 1", r"\mathbb{E} Y = p", r"0 \le x \le 1"],
    by=variance.at("y = Y"),
    id="16.4a",
)
lecture.text("Add over the pairs. The empirical mean of $f$ is")
with lecture.assuming():
    lecture.define("q", r"\frac1n \sum_{i=1}^n x_i")
    radius = lecture.derivation(
        r"\frac1n \sum_{i=1}^n \mathbb{E}[(x_i - Y_i)^2]",
        given=[r"Y_1, \dots, Y_n \text{ random}", r"0 \le Y_i \le 1", r"\mathbb{E} Y_i = p", r"0 \le x_i \le 1"],
    )
    radius.le("q + p", by=one_pair, id="16.4b")
    radius.le(r"2 \max(q, p)", id="16.4c")
    mean_square = radius.result()
lecture.text("We are bounding $p - q$ from above, so only the case in which $p$ is the larger needs an argument.")

uniform_entropy = lecture.theorem(
    "Uniform entropy",
    words=r"""
    With probability at least $1 - e^{1-t}$, every $f$ of the class, with $p = \mathbb{E}f$ and $q = P_nf$, has
    \[
      p - q \le \frac{2^{9/2}}{\sqrt{n}} \int_0^{\sqrt{2p}} \sqrt{\log D(\epsilon/2)}\, d\epsilon
      + 2^{7/2} \sqrt{\frac{2tp}{n}}.
    \]
    """,
    by=[one_sample, pooled_packing, unbounded, mean_square],
)
lecture.gap(
    "E15",
    """
    The 2007 notes state this with the probability $1 - e^{-t}$. The proof goes through Lecture 15, and gives only what
    is written here. We know of no counterexample to the stronger statement.
    """,
    correction=uniform_entropy,
)

lecture.section("VC-subgraph classes")
lecture.text(r"""
    Lecture 13 measured distances by $d_1$. Differences $a_i$ of our functions are at most one in size, so an
    $\epsilon$-packing for the $L_2$ distance is an $\epsilon^2$-packing for $d_1$.
""")
with lecture.assuming(r"|a_i| \le 1", r"\epsilon > 0"):
    norms = lecture.claim(r"\frac1n \sum_{i=1}^n a_i^2 \le \frac1n \sum_{i=1}^n |a_i|", id="16.5a")
    finer = lecture.implication(
        r"\sqrt{\frac1n \sum_{i=1}^n a_i^2} > \epsilon",
        r"\frac1n \sum_{i=1}^n |a_i| > \epsilon^2",
        by=norms,
        id="16.5b",
    )
finer_packing = lecture.assumed(
    r"""
    So @13.A, at $\epsilon^2$, bounds the size $m$ of such a packing.
    """,
    by=finer,
    id="16.5c",
)
lecture.text("Take logarithms.")
with lecture.assuming(r"0 < \epsilon \le 1"):
    logarithm = lecture.claim(
        r"\log\left(\frac{8e}{\epsilon^2} \log\frac{7}{\epsilon^2}\right) \le 6 \log\frac{2}{\epsilon}", id="16.6a"
    )
    entropy = lecture.implication(
        r"m \le \left(\frac{8e}{\epsilon^2} \log\frac{7}{\epsilon^2}\right)^V",
        r"\log m \le 6V \log\frac{2}{\epsilon}",
        given=[r"m, V \ge 1"],
        by=logarithm,
        id="16.6b",
    )
vc_entropy = lecture.lemma(
    "Entropy of a VC-subgraph class",
    words=r"A VC-subgraph class of dimension $V$ has $\log D(\epsilon) \le 6V \log(2/\epsilon)$ on $(0, 1]$.",
    by=[packing, finer_packing, entropy],
)

lecture.section("The entropy integral")
lecture.text("The integral of such an entropy has no closed form, but a tangent of the square root bounds it well.")
integral = lecture.derivation(r"\int_0^x \sqrt{\log\frac{1}{\epsilon}}\, d\epsilon", given=r"0 < x \le \frac12")
integral.le(r"\int_0^x \frac{\log\frac{1}{\epsilon} + \log\frac1x}{2\sqrt{\log\frac1x}}\, d\epsilon", id="16.7a")
integral.eq(r"x \sqrt{\log\frac1x} + \frac{x}{2\sqrt{\log\frac1x}}", id="16.7b")
integral.le(r"2x \sqrt{\log\frac1x}", id="16.7c")
root_log = integral.lemma()
lecture.text(r"In particular this holds up to $1/e$. Beyond that point the integrand is at most one.")
beyond = lecture.derivation(r"\int_0^x \sqrt{\log\frac{1}{\epsilon}}\, d\epsilon", given=r"\frac1e \le x \le 1")
beyond.eq(
    r"\int_0^{1/e} \sqrt{\log\frac{1}{\epsilon}}\, d\epsilon + \int_{1/e}^x \sqrt{\log\frac{1}{\epsilon}}\, d\epsilon",
    id="16.8a",
)
beyond.le(r"\frac2e + \int_{1/e}^x \sqrt{\log\frac{1}{\epsilon}}\, d\epsilon", by=root_log.at("x = 1/e"), id="16.8b")
beyond.le(r"x + \frac1e", id="16.8c")
beyond.le("2x", id="16.8d")

lecture.text("A change of scale gives the form in which we shall use it.")
scaled = lecture.derivation(r"\int_0^r \sqrt{\log\frac{c}{\epsilon}}\, d\epsilon", given=r"0 < r \le \frac{c}{2}")
scaled.eq(r"c \int_0^{r/c} \sqrt{\log\frac{1}{\epsilon}}\, d\epsilon")
scaled.le(r"2r \sqrt{\log\frac{c}{r}}", by=root_log.at("x = r/c"))
scaled_root_log = scaled.lemma()

DEVIATION = (
    r"p - q \le \frac{2^{9/2}}{\sqrt{n}} \int_0^{\sqrt{2p}} g(\epsilon)\, d\epsilon"
    r"+ 2^{7/2} \sqrt{\frac{2tp}{n}}"
)
lecture.assume(r"0 < p \le 1", r"q \ge 0", r"\alpha \ge 1", "t > 0", lead="From here on, assume")
with lecture.assuming(
    r"\forall x \in (0, 2]: 0 \le g(x) \le \sqrt{\alpha} \sqrt{\log\frac{4}{x}}",
    lead=r"Take a class whose entropy is at most $\alpha \log(2/\epsilon)$, so that",
):
    chained = lecture.derivation(r"\int_0^{\sqrt{2p}} g(\epsilon)\, d\epsilon")
    chained.le(r"\sqrt{\alpha} \int_0^{\sqrt{2p}} \sqrt{\log\frac{4}{\epsilon}}\, d\epsilon", id="16.9a")
    chained.le(
        r"2\sqrt{\alpha} \sqrt{2p} \sqrt{\log\frac{4}{\sqrt{2p}}}",
        by=scaled_root_log.at("c = 4", r"r = \sqrt{2p}"),
        id="16.9b",
    )
    chained.le(r"\sqrt{12 \alpha p \log\frac{e}{p}}", id="16.9c")
    lecture.text("So the inequality of @16.A has this consequence.")
    EXPLICIT = r"p - q \le 80 \sqrt{\frac{\alpha p}{n} \log\frac{e}{p}} + 16 \sqrt{\frac{tp}{n}}"
    explicit = lecture.claim(EXPLICIT, given=DEVIATION, by=chained.result(), id="16.9d")
lecture.erratum(
    "E5",
    r"""
    The 2007 notes have $\log(1/p)$, which vanishes at $p = 1$. It comes from using @16.C on the whole unit interval,
    where no constant $K$ will do. The factor $e$ in @16.9d repairs that.
    """,
    printed=r"\int_0^x \sqrt{\log\frac{1}{\epsilon}}\, d\epsilon \le Kx \sqrt{\log\frac1x}",
    given=[r"0 < x \le 1", "K > 0"],
    correction=root_log,
)

lecture.text(r"Finally we divide by $\sqrt{p}$, and free the logarithm of $p$. Put")
lecture.define(r"\rho", r"128 \sqrt{\frac{\alpha \log n}{n}} + 16 \sqrt{\frac{t}{n}}")
with lecture.assuming(r"n \ge 2"):
    lecture.text("A mean of at least $1/n$ makes the logarithm small, and a smaller mean cannot deviate by much.")
    small_logarithm = lecture.claim(r"\log\frac{e}{p} \le \frac52 \log n", given=r"p \ge \frac1n", id="16.10a")
    large = lecture.claim(
        r"\frac{p - q}{\sqrt{p}} \le \rho", given=[r"p \ge \frac1n", EXPLICIT], by=small_logarithm, id="16.10b"
    )
    small = lecture.claim(r"\frac{p - q}{\sqrt{p}} \le \frac{1}{\sqrt{n}} \le \rho", given=r"p < \frac1n", id="16.10c")

relative = lecture.theorem(
    "Relative deviations",
    words=r"""
    Let $\log D(\epsilon) \le \alpha \log(2/\epsilon)$ and $n \ge 2$. With probability at least $1 - e^{1-t}$, every $f$
    of positive mean has
    \[
      \frac{\mathbb{E}f - P_nf}{\sqrt{\mathbb{E}f}} \le 128 \sqrt{\frac{\alpha \log n}{n}} + 16 \sqrt{\frac{t}{n}}.
    \]
    """,
    by=[uniform_entropy, explicit, large, small],
)
