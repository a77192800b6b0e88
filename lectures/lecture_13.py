from math import e

from _course import COURSE
from lecture_08 import sauer

from derive.notes import Lecture

lecture = Lecture(13, "Packing numbers of VC-subgraph classes", **COURSE)

lecture.text(r"""
    Take a VC-subgraph class of dimension $V$ whose functions are bounded by one, and measure the distance $d_1$
    between two of them by their mean absolute difference on $n$ points. We bound the size $m$ of an
    $\epsilon$-packing by a number that does not depend on $n$. The idea is that a few random points already tell all
    $m$ subgraphs apart, and Sauer's lemma limits how many subgraphs a few points can tell apart.
""")
lecture.assume(r"0 < \epsilon \le 1")

lecture.section("Random points separate the subgraphs")
lecture.text("""
    Choose one of the $n$ points and a height $U$, both uniformly. The pair lies in just one of two subgraphs when the
    height falls between the values $f_i$ and $g_i$ of the two functions there.
""")
with lecture.assuming(r"U \sim \mathrm{Unif}(-1, 1)"):
    below = lecture.claim(r"\mathbb{P}(U \le c) = \frac{c + 1}{2}", given=r"|c| \le 1")
    height = lecture.derivation(r"\mathbb{P}(\min(a, b) < U \le \max(a, b))", given=[r"|a| \le 1", r"|b| \le 1"])
    height.eq(r"\mathbb{P}(U \le \max(a, b)) - \mathbb{P}(U \le \min(a, b))", id="13.1a")
    height.eq(r"\frac{|a - b|}{2}", by=[below.at(r"c = \max(a, b)"), below.at(r"c = \min(a, b)")], id="13.1b")
    lecture.text("Now average over the points, for two functions of the packing.")
    separates = lecture.derivation(
        r"\frac1n \sum_{i=1}^n \mathbb{P}(\min(f_i, g_i) < U \le \max(f_i, g_i))",
        given=[r"n \in \mathbb{N}", r"|f_i| \le 1", r"|g_i| \le 1", r"\frac1n \sum_{i=1}^n |f_i - g_i| > \epsilon"],
    )
    separates.eq(r"\frac{1}{2n} \sum_{i=1}^n |f_i - g_i|", by=height.result(), id="13.1c")
    separates.gt(r"\frac{\epsilon}{2}", id="13.1d")

with lecture.assuming(r"k \in \mathbb{N}", lead="Draw $k$ such pairs independently, where"):
    decay = lecture.claim(r"\left(1 - \frac{\epsilon}{2}\right)^k \le e^{-k\epsilon/2}", id="13.2")
    lecture.text("""
        Let $X_j$ indicate that the $j$-th pair fails to separate two given functions, so that the product indicates
        that all pairs fail.
    """)
    all_fail = lecture.derivation(
        r"\mathbb{E}\left[\prod_{j=1}^k X_j\right]",
        given=[r"X_1, \dots, X_k \text{ independent}", r"X_j \in \{0, 1\}", r"\mathbb{E} X_j \le 1 - \epsilon/2"],
    )
    all_fail.eq(r"\prod_{j=1}^k \mathbb{E}[X_j]", why="independence")
    all_fail.le(r"\left(1 - \frac{\epsilon}{2}\right)^k", id="13.3a")
    all_fail.le(r"e^{-k\epsilon/2}", by=decay, id="13.3b")
    lecture.text(r"There are $N = \binom{m}{2}$ such failures $B_l$ to avoid, one for each two functions.")
    union_bound = lecture.claim(
        r"1 - \mathbb{P}\left(\bigcup_{l=1}^N B_l\right) \ge 1 - N e^{-k\epsilon/2}",
        given=[r"N \in \mathbb{N}", r"B_1, \dots, B_N \text{ events}", r"\mathbb{P}(B_l) \le e^{-k\epsilon/2}"],
        why="union bound",
        id="13.3c",
    )

lecture.assume(r"m, V \in \mathbb{N}", r"m \ge 2", lead="From here on, assume")
lecture.text("That probability is positive, so that some choice separates all the subgraphs, once")
lecture.define("k", r"\left\lfloor \frac{4}{\epsilon} \log m \right\rfloor")
lecture.text("since then")
enough = lecture.claim(r"1 - \binom{m}{2} e^{-k\epsilon/2} > 0", id="13.4")
counted = lecture.assumed(
    """
    So the subgraphs cut $m$ different subsets out of $k$ points. If $k$ is at least $V$, Sauer's lemma bounds that
    number, and otherwise it is at most the number of all subsets.
    """,
    fact=r"m \le \left(\frac{ek}{V}\right)^V \lor m \le 2^V",
    by=[separates.result(), all_fail.result(), union_bound, enough, sauer],
    id="13.5",
)


@counted.checked_on("thresholds, of VC dimension 1, on up to 6 points", range(1, 7))
def thresholds_cut_out_few_subsets(size):
    return len({tuple(point >= level for point in range(size)) for level in range(-1, size + 2)}) <= e * size


lecture.section("Solving for the size of the packing")
lecture.text("The size now stands on both sides. Take $V$-th roots.")
root = lecture.equivalence(r"m \le x^V", r"m^{1/V} \le x", given=r"x \ge 0", id="13.6a")
base = lecture.claim(r"0 \le \frac{ek}{V} \le \frac{4e}{\epsilon} \log\left(m^{1/V}\right)", id="13.6b")
rooted = lecture.implication(
    r"m \le \left(\frac{ek}{V}\right)^V",
    r"m^{1/V} \le \frac{4e}{\epsilon} \log\left(m^{1/V}\right)",
    by=[base, root.at("x = ek/V")],
    id="13.6c",
)
lecture.text(r"Write $s$ for that root. The ratio $s/\log s$ increases, so it is enough to find one point beyond $s$.")
increasing = lecture.claim(r"\frac{s}{\log s} \le \frac{t}{\log t}", given=r"e \le s \le t", id="13.7")
lecture.text("Our candidate is")
lecture.define("T", r"\frac{8e}{\epsilon} \log\frac{7}{\epsilon}")
lecture.text("and its logarithm is small enough.")
small_logarithm = lecture.claim(r"2 \log\frac{7}{\epsilon} > \log T", id="13.8")
lecture.show_spot_checks(small_logarithm)
lecture.gap(
    "E19",
    r"""
    Our copy of the 2007 notes shows no range for this inequality, and distances can be as large as 2. It fails from
    about 1.4 on, so the theorem is stated for radii up to one.
    """,
    printed=r"2 \log\frac{7}{r} > \log\left(\frac{8e}{r} \log\frac{7}{r}\right)",
    given="0 < r < 2",
    correction=small_logarithm,
)
lecture.text("Hence the ratio at $T$ is already too large for $s$.")
large = lecture.claim(r"T \ge e", id="13.9a")
beyond = lecture.claim(r"\frac{T}{\log T} > \frac{4e}{\epsilon}", by=[small_logarithm, large], id="13.9b")
solved = lecture.implication(
    r"s \le \frac{4e}{\epsilon} \log s",
    r"s \le T",
    given="s > 0",
    by=[increasing.at("s = T", "t = s"), large, beyond],
    id="13.9c",
)
lecture.text("In the other case of @13.5 the root is at most 2, which is smaller still.")
root_bound = lecture.claim(r"m^{1/V} \le T", by=[counted, rooted, solved.at("s = m^{1/V}"), large, root.at("x = 2")])
packing = lecture.theorem(
    "Packing a VC-subgraph class",
    r"m \le \left(\frac{8e}{\epsilon} \log\frac{7}{\epsilon}\right)^V",
    words=r"Let $m$ be the size of an $\epsilon$-packing, in $d_1$, of a class of dimension $V$ bounded by one.",
    by=[root_bound, large, root.at("x = T")],
)
