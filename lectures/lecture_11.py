from itertools import product
from math import comb

from _course import COURSE
from _families import FAMILIES, SETS, traces
from lecture_07 import SIGNS, hoeffding
from lecture_10 import finitely_many, signs

from derive.notes import Lecture

lecture = Lecture(11, "The optimistic VC inequality", **COURSE)

lecture.text(r"""
    The bound of Lecture 10 treats every set as if its probability were one half. Sets of small probability have a
    small variance, and these are the ones that matter when a classifier is good. Dividing each deviation by
    $\sqrt{PC}$ takes advantage of that.
""")
lecture.assume(r"n \in \mathbb{N}", "t > 0")

lecture.section("What the pessimistic bound gives")
lecture.text(r"Solved for the deviation, it has the rate $1/\sqrt{n}$, however small the error is.")
lecture.equivalence(
    r"4\left(\frac{2en}{V}\right)^V e^{-nt^2/8} = e^{-u}",
    r"t = \sqrt{\frac8n \left(\log 4 + V \log\frac{2en}{V} + u\right)}",
    given=[r"1 \le V \le 2n", "u > 0"],
    id="11.1",
)
error_sets = lecture.assumed(
    r"""
    This applies to classifiers. If the truth is a set $C_0$, the classifier $C$ errs on the symmetric difference
    $C \mathbin{\triangle} C_0$, and these error sets cut out just as many subsets as the class itself.
    """,
    id="11.2",
)


@error_sets.checked_on("every family on 3 points, with every truth", product(FAMILIES, SETS))
def errors_have_as_many_traces(case):
    family, truth = case
    errors = {member ^ truth for member in family}
    return all(len(traces(errors, points)) == len(traces(family, points)) for points in SETS)


lecture.section("A second sample, one-sided")
above_mean = lecture.assumed(
    "A binomial variable whose mean is at least one reaches that mean with a probability that is never small.",
    r"\mathbb{P}(X \ge np) \ge \frac14",
    given=[r"X \sim \mathrm{Bin}(n, p)", r"\frac1n \le p \le 1"],
    id="11.3",
)
GRID = 40
COINS = [(n, heads) for n in range(1, 31) for heads in range(1, GRID + 1) if n * heads >= GRID]


@above_mean.checked_on("$n$ up to 30 and $p$ a multiple of $1/40$, exactly", COINS)
def reaches_its_mean(case):
    n, heads = case
    ways = sum(comb(n, k) * heads**k * (GRID - heads) ** (n - k) for k in range(n + 1) if k * GRID >= n * heads)
    return 4 * ways >= GRID**n


lecture.erratum(
    "E12",
    """
    For a smaller $p$, the 2007 notes say that the chance $(1-p)^n$ of an empty count can be arbitrarily near 0.
    It can be arbitrarily near 1, which is why the condition on $p$ is needed.
    """,
    printed=r"\lim_{p \to 0} (1-p)^n = 0",
    correction=above_mean,
)
lecture.text("""
    Write $p$ for the probability of a set, and $a$ and $b$ for its shares of the two samples. Small $p$ never arises:
    for small $t$ the bound that we are after is trivial, and otherwise a set that deviates is not small.
""")
trivial = lecture.claim(
    r"4\left(\frac{2en}{V}\right)^V e^{-nt^2/4} > 1", given=[r"1 \le V \le 2n", r"nt^2 \le 1"], id="11.4a"
)
with lecture.assuming("p > 0", r"a \ge 0", r"p - a \ge t\sqrt{p}"):
    not_small = lecture.claim(r"p > \frac1n", given="nt^2 > 1", id="11.4b")
    lecture.text("When the second share reaches $p$, the deviation shows between the two samples.")
    between = lecture.claim(r"\frac{b - a}{\sqrt{a + b}} \ge \frac{t}{\sqrt{2}}", given=r"p \le b", id="11.5")
ghost = lecture.assumed(
    r"""
    Given a first sample on which some set deviates, fix such a set. By @11.3 the second share reaches $p$ at least a
    quarter of the time, so
    \[
      \mathbb{P}\left(\sup_C \frac{PC - P_nC}{\sqrt{PC}} \ge t\right)
      \le 4\,\mathbb{P}\left(\sup_C \frac{P_n'C - P_nC}{\sqrt{P_nC + P_n'C}} \ge \frac{t}{\sqrt2}\right).
    \]
    """,
    by=[above_mean, not_small, between],
    id="11.6",
)

lecture.section("The price of one set")
lecture.text("The denominator is there to pay for the variance, through this inequality.")
variance = lecture.claim(r"(x - y)^2 \le x + y", given=[r"0 \le x \le 1", r"0 \le y \le 1"], id="11.7")
lecture.text("""
    Swapping points between the samples leaves the denominator alone, so signs come in as in @10.5. Fix both samples
    and one set, and let $x_i$ and $y_i$ indicate whether the $i$-th point of each lies in it.
""")
paid = lecture.claim(
    r"\sum_{i=1}^n (y_i - x_i)^2 \le \sum_{i=1}^n (x_i + y_i)",
    given=[r"0 \le x_i \le 1", r"0 \le y_i \le 1"],
    by=variance,
    id="11.8a",
)
lecture.text("""
    Call the differences $a_i$, and the two sums $v$ and $s$, so that the denominator is the root of $s/n$. A set with
    no difference at all costs nothing, and any other has this price.
""")
cost = lecture.derivation(
    r"\mathbb{P}\left(\frac1n \sum_{i=1}^n \varepsilon_i a_i \ge \frac{t}{\sqrt{2}} \sqrt{\frac{s}{n}}\right)",
    given=[SIGNS, r"\sum_{i=1}^n a_i^2 = v", r"0 < v \le s"],
)
cost.le(r"\exp\left(-\frac{nt^2}{4} \cdot \frac{s}{v}\right)", by=hoeffding.at(r"t = t\sqrt{ns/2}"), id="11.8b")
cost.le(r"e^{-nt^2/4}", id="11.8c")

optimistic = lecture.theorem(
    "The optimistic VC inequality",
    words=r"""
    For a class of VC dimension $V$ between 1 and $2n$, and any positive $t$, the sets of positive probability obey
    \[
      \mathbb{P}\left(\sup_C \frac{PC - P_nC}{\sqrt{PC}} \ge t\right) \le 4\left(\frac{2en}{V}\right)^V e^{-nt^2/4}.
    \]
    """,
    by=[trivial, ghost, signs, finitely_many, paid, cost.result()],
)
