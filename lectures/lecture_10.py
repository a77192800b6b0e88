from itertools import combinations_with_replacement
from math import e

from _course import COURSE
from lecture_07 import SIGNS, two_sided
from lecture_08 import sauer

from derive.notes import Lecture

lecture = Lecture(10, "Symmetrisation and the pessimistic VC inequality", **COURSE)

lecture.text("""
    Write $PC$ for the probability of a set $C$, and $P_nC$ for the share of $n$ independent points that fall in it.
    We want the two to be close for all sets of a VC class at once. A union bound over infinitely many sets is useless,
    but after $PC$ is replaced by the share $P_n'C$ of a second sample, only finitely many sets can be told apart.
""")
lecture.assume(r"n \in \mathbb{N}", "t > 0")

lecture.section("A second sample")
lecture.text("For one set of probability $p$, the second sample is near the truth at least half of the time.")
spread = lecture.derivation(
    r"\mathbb{P}\left(\left|\frac1n \sum_{i=1}^n X_i - p\right| \ge \frac{t}{2}\right)",
    given=[r"X_1, \dots, X_n \text{ i.i.d.}", r"X_i \sim \mathrm{Bernoulli}(p)", r"0 \le p \le 1"],
)
spread.le(
    r"\frac{4}{t^2} \mathbb{E}\left[\left(\frac1n \sum_{i=1}^n X_i - p\right)^2\right]", why="Chebyshev", id="10.1a"
)
chebyshev = spread.eq(r"\frac{4p(1-p)}{nt^2}", why="independence", id="10.1b").result()
half = lecture.claim(r"\frac{4p(1-p)}{nt^2} \le \frac12", given=[r"0 \le p \le 1", r"t \ge \sqrt{2/n}"], id="10.2")
lecture.text("If the first share $a$ is far from $p$ and the second share $b$ is near it, the two are far apart.")
apart = lecture.claim(r"|a - b| \ge \frac{t}{2}", given=[r"|a - p| \ge t", r"|b - p| \le t/2"], id="10.3")
ghost = lecture.assumed(
    r"""
    Let $nt^2$ be at least 2. Given a first sample on which some set deviates by $t$, fix such a set and apply the
    three steps above to it. Averaging over the first sample,
    \[ \mathbb{P}\Bigl(\sup_C |P_nC - PC| \ge t\Bigr) \le 2\,\mathbb{P}\Bigl(\sup_C |P_nC - P_n'C| \ge t/2\Bigr). \]
    """,
    by=[chebyshev, half, apart],
    id="10.4",
)

lecture.section("Random signs")
signs = lecture.assumed(
    r"""
    The difference $P_nC - P_n'C$ is the average of the numbers $a_i = I(X_i \in C) - I(X_i' \in C)$. Swapping $X_i$
    with $X_i'$ changes the sign of $a_i$ for every set at once, and does not change the distribution of the samples.
    So each $a_i$ may be multiplied by an independent fair sign $\varepsilon_i$.
    """,
    id="10.5",
)
finitely_many = lecture.assumed(
    """
    Now fix both samples. Sets that cut the same subset out of these $2n$ points have the same numbers $a_i$, so by
    Sauer's lemma the supremum is a maximum over $N$ sets, where
    """,
    fact=r"N \le \left(\frac{2en}{V}\right)^V",
    given=r"1 \le V \le 2n",
    by=sauer,
    id="10.6",
)


@finitely_many.checked_on("intervals, of VC dimension 2, on up to 6 points", (2, 4, 6))
def intervals_cut_out_few_subsets(size):
    cuts = {frozenset(range(low, high)) for low, high in combinations_with_replacement(range(size + 1), 2)}
    return len(cuts) <= (e * size / 2) ** 2


lecture.text("Only the signs are still random. Hoeffding's inequality prices one set, and the union bound adds up.")
one_set = lecture.claim(
    r"\mathbb{P}\left(\left|\frac1n \sum_{i=1}^n \varepsilon_i a_i\right| \ge \frac{t}{2}\right)"
    r"\le 2e^{-n^2 t^2/(8v)}",
    given=[SIGNS, r"\sum_{i=1}^n a_i^2 = v", "v > 0"],
    by=two_sided.at("t = nt/2"),
    id="10.7a",
)
union_bound = lecture.claim(
    r"\mathbb{P}\left(\max_{1 \le j \le N} |Y_j| \ge \frac{t}{2}\right) \le Nq",
    given=[r"N \in \mathbb{N}", r"Y_j \text{ random}", r"\mathbb{P}(|Y_j| \ge t/2) \le q"],
    id="10.7b",
)
lecture.text("No $a_i$ exceeds one in size, so $v$ is at most $n$.")
with lecture.assuming(r"0 < v \le n"):
    worst_case = lecture.claim(r"e^{-n^2 t^2/(8v)} \le e^{-nt^2/8}", id="10.8")
lecture.erratum(
    "E9",
    "In the 2007 notes the exponent has a second minus sign.",
    printed=r"\exp\left(-\frac{-n^2 t^2}{8n}\right) \le e^{-nt^2/8}",
    correction=worst_case,
)

lecture.section("The bound")
with lecture.assuming(r"1 \le V \le 2n"):
    lecture.text("The second sample costs a factor 2, and each of the $N$ sets costs its two tails.")
    total = lecture.claim(
        r"2N \cdot 2e^{-nt^2/8} \le 4\left(\frac{2en}{V}\right)^V e^{-nt^2/8}",
        by=finitely_many,
    )
    lecture.text("The small deviations that @10.4 left out need no argument, since there the bound exceeds one.")
    at_least_one = lecture.claim(r"\left(\frac{2en}{V}\right)^V \ge 1")
    trivial = lecture.claim(
        r"4\left(\frac{2en}{V}\right)^V e^{-nt^2/8} > 1", given="nt^2 < 2", by=at_least_one, id="10.9"
    )

pessimistic = lecture.theorem(
    "The pessimistic VC inequality",
    words=r"""
    For a class of VC dimension $V$ between 1 and $2n$, and any positive $t$,
    \[ \mathbb{P}\Bigl(\sup_C |P_nC - PC| \ge t\Bigr) \le 4\left(\frac{2en}{V}\right)^V e^{-nt^2/8}. \]
    """,
    by=[ghost, signs, one_set, union_bound, worst_case, total, trivial],
)
