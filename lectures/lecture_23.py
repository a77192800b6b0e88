from _course import COURSE
from lecture_22 import POLL, accurate, any_voters_margin

from derive.notes import Lecture

lecture = Lecture(23, "Sparse weights", **COURSE)

lecture.text(r"""
    In practice a few voters carry most of the weight. Polling those is wasteful: we can keep them, and poll only the
    rest. Order the $T$ weights from the largest down, and let $\gamma$ be the weight that is left after the first $d$.
""")
lecture.assume(r"n, k, d, T \in \mathbb{N}", "d < T", r"0 < \delta < 1", r"\gamma > 0")

lecture.section("Polling the tail")
lecture.text(r"""
    Draw $k$ voters $Y_j$ from the tail, each $h_i$ with probability $\lambda_i/\gamma$, and give each the weight
    $\gamma/k$. The result is a vote among $d + k$ functions, and at every point its mean is $f$.
""")
with lecture.assuming(r"\sum_{i=1}^T \lambda_i = 1", r"\sum_{i=d+1}^T \lambda_i = \gamma"):
    weights = lecture.claim(r"\sum_{i=1}^d \lambda_i + \sum_{j=1}^k \frac{\gamma}{k} = 1", id="23.1a")
unbiased = lecture.derivation(
    r"\mathbb{E}\left[\sum_{i=1}^d \lambda_i h_i + \frac{\gamma}{k} \sum_{j=1}^k Y_j\right]",
    given=[r"Y_1, \dots, Y_k \text{ i.i.d.}", r"\mathbb{E} Y_j = \sum_{i=d+1}^T \frac{\lambda_i}{\gamma} h_i"],
)
unbiased.eq(r"\sum_{i=1}^d \lambda_i h_i + \sum_{i=d+1}^T \lambda_i h_i", id="23.1b")
unbiased.eq(r"\sum_{i=1}^T \lambda_i h_i", id="23.1c")

lecture.text(r"""
    The first $d$ terms cancel in the difference of the margins of the poll and the vote. What is left is $\gamma$ times
    the error of an ordinary poll.
""")
with lecture.assuming(*POLL):
    far = lecture.derivation(r"\mathbb{P}\left(\frac{\gamma}{k} \sum_{j=1}^k Z_j - \gamma m > \delta\right)")
    far.eq(r"\mathbb{P}\left(\frac1k \sum_{j=1}^k Z_j > m + \frac{\delta}{\gamma}\right)", id="23.2a")
    far.le(r"\exp\left(-\frac{k\delta^2}{2\gamma^2}\right)", by=accurate.at(r"\delta = \delta/\gamma"), id="23.2b")
    tail_poll = far.result()
lecture.text(r"So the poll may be smaller by the factor $\gamma^2$, and the rest of Lecture 22 goes through unchanged.")
poll_size = lecture.equivalence(
    r"\exp\left(-\frac{k\delta^2}{2\gamma^2}\right) \le \frac1n", r"k \ge 2\gamma^2 \delta^{-2} \log n", id="23.3"
)
sparse_margin = lecture.theorem(
    "A margin bound for sparse weights",
    words=r"""
    Write $\gamma(d)$ for the weight after the first $d$ voters. The bound of @22.B holds with $d$ replaced by the
    \emph{effective dimension}
    \[ \dim(f, \delta) = \min_d \left(d + \frac{2\gamma(d)^2}{\delta^2} \log n\right). \]
    """,
    by=[weights, unbiased.result(), tail_poll, poll_size, any_voters_margin],
)

lecture.text(r"""
    Write $q$ for the share of training margins up to $\delta$. Below the least training margin it is zero, and the
    bound is of the order of $\epsilon^2$. In general it is not much more than that and $q$.
""")
with lecture.assuming(r"\epsilon, q \ge 0"):
    separated = lecture.claim(
        r"\left(\epsilon + \sqrt{q + \epsilon^2}\right)^2 = 4\epsilon^2", given="q = 0", id="23.4a"
    )
    lecture.claim(r"\left(\epsilon + \sqrt{q + \epsilon^2}\right)^2 \le 4\epsilon^2 + 2q", id="23.4b")
lecture.erratum(
    "E20",
    r"""
    The 2007 notes take $\delta$ to be the least training margin itself. One example has that margin, so the share is
    not zero there. The bound stands, as a limit from below.
    """,
    printed=r"\frac1n \sum_{i=1}^n \mathbf{1}\left\{m_i \le \min_{1 \le j \le n} m_j\right\} = 0",
    correction=separated,
)

lecture.section("Weights that fall like a power")
lecture.assume(r"\alpha > 1", lead=r"Suppose that $\lambda_i$ is at most a constant times $i^{-\alpha}$, where")
lecture.text("An integral bounds the weight of the tail.")
tail = lecture.claim(r"\sum_{i=d+1}^{T} i^{-\alpha} \le \frac{d^{1-\alpha}}{\alpha - 1}", id="23.5")
lecture.text(r"""
    So the effective dimension is at most the following, at any whole number $x$. Here $A = c\, \delta^{-2} \log n$, and
    $c$ depends only on the law of decay. We minimise over all positive $x$.
""")
with lecture.assuming("A > 0"):
    cost = lecture.derivation(r"x + A x^{2 - 2\alpha}", given="x > 0")
    cost.minimize(
        "x", at=r"(2(\alpha - 1) A)^{1/(2\alpha - 1)}", to=r"\frac{2\alpha - 1}{2\alpha - 2}\, x_{*}", id="23.6"
    )
    lecture.text("Rounding up costs at most one.")
    rounded = lecture.claim(
        r"\lceil x \rceil + A \lceil x \rceil^{2 - 2\alpha} \le 1 + x + A x^{2 - 2\alpha}", given="x > 0", id="23.7a"
    )
with lecture.assuming(r"n \ge 3", "c > 0", lead="Put in the value of $A$, and assume"):
    best = lecture.derivation(
        r"1 + \frac{2\alpha - 1}{2\alpha - 2} \left(2(\alpha - 1) c \delta^{-2} \log n\right)^{1/(2\alpha - 1)}"
    )
    lecture.text("All that depends on the law of decay alone goes into one constant,")
    lecture.define("B", r"\frac{2\alpha - 1}{2\alpha - 2} (2(\alpha - 1) c)^{1/(2\alpha - 1)}")
    best.eq(r"1 + B \delta^{-2/(2\alpha - 1)} (\log n)^{1/(2\alpha - 1)}", id="23.7b")
    best.le(r"1 + B \delta^{-2/(2\alpha - 1)} \log n", id="23.7c")
    best.le(r"(1 + B) \delta^{-2/(2\alpha - 1)} \log n", id="23.7d")
    dimension = best.result()
lecture.text("The faster the weights fall, the less the margin matters.")
lecture.claim(r"\lim_{\beta \to \infty} \frac{2}{2\beta - 1} = 0", id="23.7e")
power_law = lecture.theorem(
    "The effective dimension under a power law",
    words=r"""
    If $\lambda_i \le K i^{-\alpha}$ with $\alpha > 1$, and $n \ge 3$, then
    $\dim(f, \delta) \le K_{\alpha} \delta^{-2/(2\alpha - 1)} \log n$.
    """,
    by=[tail, cost.result(), rounded, dimension],
)
