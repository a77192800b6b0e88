from itertools import combinations_with_replacement, product
from math import comb

from _course import COURSE
from lecture_08 import compound
from lecture_12 import packing_and_covering

from derive.notes import Lecture

lecture = Lecture(17, "Convex combinations of $d$ functions", **COURSE)

lecture.text(r"""
    A vote among $d$ classifiers from a class $H$ is a combination $f$ of them, with weights $\lambda_i$ that are not
    negative and add up to at most one. Write $\mathrm{conv}_d H$ for the set of all such votes. We show that its
    entropy is at most about $d$ times that of $H$. Functions are vectors of their values on the sample, scaled so that
    the Euclidean norm is the empirical $L_2$ norm. Each voter is bounded by one, and so is its norm.
""")
lecture.assume(r"d, k \in \mathbb{N}", r"0 < \epsilon \le 1")

lecture.section("Rounding the voters")
lecture.text(r"""
    Move each voter to its nearest point in an $\epsilon$-net of $H$, which has at most $D$ points. Let $u_i$ be the
    move of the $i$-th voter. The vote moves no further than they do, as we see by testing its move against a vector
    $w$.
""")
with lecture.assuming(
    r"u_i, w \in \mathbb{R}^n", r"\lambda_i \ge 0", r"\sum_{i=1}^d \lambda_i \le 1", r"\|u_i\| \le r", r"r \ge 0"
):
    moved = lecture.derivation(r"\left\langle w, \sum_{i=1}^d \lambda_i u_i \right\rangle")
    moved.eq(r"\sum_{i=1}^d \lambda_i \langle w, u_i \rangle", id="17.1a")
    moved.le(r"\sum_{i=1}^d \lambda_i \|w\| r", why="Cauchy--Schwarz", id="17.1b")
    moved.le(r"\|w\| r", id="17.1c")
    mixture = lecture.lemma(
        "",
        r"\left\|\sum_{i=1}^d \lambda_i u_i\right\| \le r",
        by=moved.result().at(r"w = \sum_{i=1}^d \lambda_i u_i"),
        id="17.1d",
    )

lecture.section("Rounding the weights")
lecture.text(r"""
    The weights are rounded by sampling. Draw $k$ voters $Y_j$ independently, each equal to $h_i$ with probability
    $\lambda_i$, and to zero with the probability that is left. Their mean is $f$. At one point of the sample, the
    cross terms vanish by independence.
""")
with lecture.assuming(r"Y_1, \dots, Y_k \text{ independent}", r"\mathbb{E} Y_j = f"):
    one_point = lecture.derivation(r"\mathbb{E}\left[\left(\frac1k \sum_{j=1}^k Y_j - f\right)^2\right]")
    one_point.eq(r"\frac{1}{k^2} \sum_{j=1}^k \mathbb{E}[(Y_j - f)^2]", id="17.2a")
    uncorrelated = one_point.result()
    bounded = lecture.claim(
        r"\frac{1}{k^2} \sum_{j=1}^k \mathbb{E}[(Y_j - f)^2] \le \frac{4}{k}",
        given=[r"|Y_j| \le 1", r"|f| \le 1"],
        id="17.2b",
    )
lecture.text("""
    The squared norm of the error is the average of these squared errors $U_i$ over the points of the sample.
""")
close = lecture.claim(
    r"\mathbb{E}\left[\frac1n \sum_{i=1}^n U_i^2\right] \le \frac{4}{k}",
    given=[r"U_1, \dots, U_n \text{ random}", r"\mathbb{E}[U_i^2] \le \frac{4}{k}"],
    id="17.2c",
)

lecture.text(r"""
    Were the distance $W$ of the average from $f$ always above $\epsilon$, its mean square would be too large.
""")
with lecture.assuming(r"k = \left\lceil \frac{4}{\epsilon^2} \right\rceil", lead="Take"):
    enough = lecture.claim(r"\frac{4}{k} \le \epsilon^2", id="17.3a")
    some_outcome = lecture.claim(
        r"\mathbb{E}[W^2] > \frac{4}{k}", given=[r"W \text{ random}", r"W > \epsilon"], by=enough, id="17.3b"
    )
lecture.text(r"That contradicts @17.2c, so some outcome is within $\epsilon$ of $f$.")

lecture.section("Counting the outcomes")
outcomes = lecture.assumed(
    r"""
    An outcome is fixed by choosing $d$ of the $D$ points of the net, and then a multiset of $k$ from among these and
    zero. So the outcomes form a $2\epsilon$-net of the votes, and its size is
    """,
    fact=r"N \le \binom{D}{d} \binom{k + d}{k}",
    by=[mixture, uncorrelated, bounded, close, some_outcome],
    id="17.4",
)


@outcomes.checked_on("nets of up to 5 points, with up to 4 draws", product(range(1, 6), range(1, 5)))
def outcomes_are_few(case):
    size, draws = case
    voters_used = [len(set(drawn) - {0}) for drawn in combinations_with_replacement(range(size + 1), draws)]
    return all(
        sum(used <= d for used in voters_used) <= comb(size, d) * comb(draws + d, draws) for d in range(1, size + 1)
    )


lecture.text("A binomial coefficient is bounded through one term of a binomial expansion.")
one_term = lecture.claim(r"\binom{k + d}{k} k^k d^d \le (k + d)^{k + d}", id="17.5a")
binomial = lecture.claim(r"\binom{k + d}{k} \le \frac{(k + d)^{k + d}}{k^k d^d}", by=one_term, id="17.5b")
with lecture.assuming(r"D \in \mathbb{N}", "d < D", lead="Use this twice, where"):
    count = lecture.derivation(r"\binom{D}{d} \binom{k + d}{k}")
    count.le(r"\frac{D^D}{d^d (D - d)^{D - d}} \binom{k + d}{k}", by=binomial.at("k = d", "d = D - d"), id="17.6a")
    count.bound(r"\binom{k + d}{k}", by=binomial, id="17.6b")
    count.eq(
        r"\left(\frac{D(k + d)}{d^2}\right)^d \left(1 + \frac{d}{D - d}\right)^{D - d} \left(1 + \frac{d}{k}\right)^k",
        id="17.6c",
    )
    count.bound(r"\left(1 + \frac{d}{k}\right)^k", by=compound.at("v = d", "n = k"), id="17.7a")
    count.bound(r"\left(1 + \frac{d}{D - d}\right)^{D - d}", by=compound.at("v = d", "n = D - d"), id="17.7b")
    count.eq(r"\left(\frac{e^2 D (k + d)}{d^2}\right)^d", id="17.7c")
    counted = count.result()

lecture.text("Take logarithms. The number of draws costs no more than a constant in the entropy of $H$.")
few_draws = lecture.claim(r"\left\lceil \frac{4}{\epsilon^2} \right\rceil \le \frac{5}{\epsilon^2}", id="17.8a")
absorbed = lecture.claim(r"2 + \log\left(1 + \frac{5}{\epsilon^2}\right) \le 6 \log\frac{2}{\epsilon}", id="17.8b")
with lecture.assuming(r"k \le \frac{5}{\epsilon^2}", r"D, V \ge 1", r"\log D \le KV \log\frac{2}{\epsilon}"):
    entropy = lecture.derivation(r"\log\left(\left(\frac{e^2 D (k + d)}{d^2}\right)^d\right)")
    entropy.eq(r"d \left(2 + \log D + \log\frac{k + d}{d^2}\right)", id="17.8c")
    entropy.le(r"d \left(2 + \log D + \log\left(1 + \frac{5}{\epsilon^2}\right)\right)", id="17.8d")
    entropy.le(r"(K + 6) V d \log\frac{2}{\epsilon}", by=absorbed, id="17.8e")
    logarithm = entropy.result()

few_voters = lecture.theorem(
    "Entropy of votes among $d$ functions",
    words=r"""
    If $|h| \le 1$ on $H$, and $\log D(H, \epsilon) \le KV \log(2/\epsilon)$ on $(0, 1]$, then there
    \[ \log D(\mathrm{conv}_d H, \epsilon) \le K' V d \log\frac{2}{\epsilon}, \]
    with a constant $K'$ that depends only on $K$.
    """,
    by=[outcomes, counted, few_draws, logarithm, packing_and_covering],
)
