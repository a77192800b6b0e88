from itertools import pairwise, product

from _course import COURSE
from lecture_12 import packing_and_covering
from lecture_17 import few_voters
from lecture_19 import above, below, contracts, ramp

from derive.notes import Lecture

lecture = Lecture(20, "Voting classifiers and the margin", **COURSE)

lecture.text("""
    Boosting and bagging output the sign of a weighted vote. Why did the last lecture need margins, when Lecture 11
    bounds the error of any VC class? Because the signs of votes need not form one, however simple the voters are.
""")
lecture.assume(r"n, d \in \mathbb{N}")

lecture.section("Votes shatter everything")
lecture.text(r"""
    Voters with the values $\pm 1$ are indicators of sets in disguise, and a vote is a mixture of indicators.
""")
indicators = lecture.claim(
    r"\sum_{i=1}^d \lambda_i h_i = 2 \sum_{i=1}^d \lambda_i \frac{h_i + 1}{2} - 1",
    given=r"\sum_{i=1}^d \lambda_i = 1",
    id="20.1",
)
shatters = lecture.assumed(
    """
    On a line, let the voters be steps up and steps down, a class of VC dimension 2. Given any signs at any points,
    put a step in the right direction at each change of sign, and one before all the points if the first and last
    signs agree. The vote with equal weights has the signs that were given.
    """,
    by=indicators,
    id="20.2",
)


@shatters.checked_on("all signs at 5 points on a line", product((-1, 1), repeat=5))
def steps_realise_the_signs(signs):
    steps = [(place, sign) for place, (before, sign) in enumerate(pairwise((-signs[-1], *signs))) if sign != before]
    votes = [sum(sign if point >= place else -sign for place, sign in steps) for point in range(len(signs))]
    return all(vote * sign > 0 for vote, sign in zip(votes, signs, strict=True))


lecture.section("The margin restores control")
lecture.assume(r"0 < \delta \le 1", lead="Fix a margin")
lecture.recall(ramp)
lecture.text("""
    Let $M$ be the margin of a vote on a new example, and $m_i$ its margins on the sample. The ramp lies between two
    indicators, so all that is left to bound is the deviation of its mean.
""")
with lecture.assuming(r"M \text{ random}"):
    true_side = lecture.claim(r"\mathbb{P}(M \le 0) \le \mathbb{E}[\varphi(M)]", by=above.at("s = M"), id="20.3a")
    sample_side = lecture.claim(
        r"\sum_{i=1}^n \varphi(m_i) \le \sum_{i=1}^n \mathbf{1}\{m_i \le \delta\}", by=below, id="20.3b"
    )
    error = lecture.claim(
        r"\mathbb{P}(M \le 0) \le \frac1n \sum_{i=1}^n \mathbf{1}\{m_i \le \delta\}"
        r"+ \left(\mathbb{E}[\varphi(M)] - \frac1n \sum_{i=1}^n \varphi(m_i)\right)",
        by=[true_side, sample_side],
        id="20.3c",
    )

lecture.text("The labels do not change distances. Let two votes have the values $f_i$ and $g_i$ on the sample.")
with lecture.assuming("y_i^2 = 1", lead="All we use of the labels is"):
    distance = lecture.derivation(r"\frac1n \sum_{i=1}^n (\varphi(y_i f_i) - \varphi(y_i g_i))^2")
    distance.le(
        r"\frac{1}{n\delta^2} \sum_{i=1}^n (y_i f_i - y_i g_i)^2",
        by=contracts.at("a_i = y_i f_i", "b_i = y_i g_i"),
        id="20.4a",
    )
    distance.eq(r"\frac{1}{n\delta^2} \sum_{i=1}^n (f_i - g_i)^2", id="20.4b")
    lecture.text(r"So the ramps of an $\epsilon\delta$-net of the votes are an $\epsilon$-net of all the ramps.")
    nets = lecture.implication(
        r"\frac1n \sum_{i=1}^n (f_i - g_i)^2 \le (\epsilon\delta)^2",
        r"\frac1n \sum_{i=1}^n (\varphi(y_i f_i) - \varphi(y_i g_i))^2 \le \epsilon^2",
        by=distance.result(),
        id="20.5a",
    )

lecture.assume(r"0 < \epsilon \le 1", r"K, V \ge 1", lead="Now take votes among $d$ functions, and let")
lecture.functions("D")
through_nets = lecture.assumed(
    r"""
    By @12.A, an $\epsilon$-packing of the ramps has no more points than an $\epsilon/2$-net of them, and so no more
    than an $\epsilon\delta/2$-packing of the votes. Lecture 17 bounds that. So the packing numbers of the ramps obey
    """,
    fact=r"\log D(\epsilon) \le KVd \log\frac{4}{\epsilon\delta}",
    by=[nets, packing_and_covering, few_voters],
    id="20.5b",
)
ramp_entropy = lecture.theorem(
    "Entropy of the ramps", r"\log D(\epsilon) \le 2KVd \log\frac{2}{\epsilon\delta}", by=through_nets
)
