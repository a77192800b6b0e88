from _course import COURSE
from lecture_06 import bernstein_tail
from lecture_21 import all_ramps, error_bound

from derive.notes import Lecture

lecture = Lecture(24, "Clustered voters", **COURSE)

lecture.text(r"""
    Many voters of equal weight can still be a simple vote, if they fall into a few clusters of like mind. Let the
    $c$-th of $m$ clusters have the weight $\alpha_c$, and let $Y_c$ be a voter drawn from it. A poll that takes one
    voter from each cluster has a small variance, and Bernstein's inequality rewards that. Our copy of the 2007 notes
    shows only parts of this lecture, and its theorem has been rebuilt from them.
""")
lecture.assume(r"n, k, m \in \mathbb{N}", r"0 < \delta \le 1", "r > 0")

lecture.section("A poll by clusters")
lecture.text(r"Fix an example. One round of the poll has the vote as its mean, and a variance that we call $\sigma^2$.")
with lecture.assuming(r"Y_1, \dots, Y_m \text{ independent}"):
    mean = lecture.claim(
        r"\mathbb{E}\left[\sum_{c=1}^m \alpha_c Y_c\right] = \sum_{c=1}^m \alpha_c\, \mathbb{E} Y_c", id="24.1a"
    )
    variance = lecture.claim(
        r"\operatorname{Var}\left(\sum_{c=1}^m \alpha_c Y_c\right) = \sum_{c=1}^m \alpha_c^2 \operatorname{Var}(Y_c)",
        id="24.1b",
    )
lecture.text("The average of $k$ independent rounds is a vote among $km$ functions, since its weights add up to one.")
weights = lecture.claim(
    r"\sum_{j=1}^k \sum_{c=1}^m \frac{\alpha_c}{k} = 1", given=r"\sum_{c=1}^m \alpha_c = 1", id="24.1c"
)
lecture.text("""
    On a new example, let $M$ and $G$ be the margins of the vote and of this poll, and $S$ the variance of a round. An
    error of the vote now has three possible explanations.
""")
split = lecture.claim(
    r"\mathbb{P}(M \le 0) \le \mathbb{P}(G \le \delta) + \mathbb{P}(S \ge r) + \mathbb{P}(G > \delta, M \le 0, S < r)",
    given=r"M, G, S \text{ random}",
    id="24.2",
)

lecture.section("A poll that is far off")
lecture.text(r"""
    Fix an example on which the vote errs. Let $Z_j$ be the margins of the rounds, and $\mu$ that of the vote. With no
    variance the poll is exact.
""")
with lecture.assuming(r"\sigma > 0"):
    far = lecture.derivation(
        r"\mathbb{P}\left(\frac1k \sum_{j=1}^k Z_j > \delta\right)",
        given=[
            r"Z_1, \dots, Z_k \text{ i.i.d.}",
            r"|Z_j| \le 1",
            r"\mathbb{E} Z_j = \mu",
            r"\operatorname{Var}(Z_j) = \sigma^2",
            r"-1 \le \mu \le 0",
        ],
    )
    far.le(r"\mathbb{P}\left(\sum_{j=1}^k (Z_j - \mu) \ge k\delta\right)", id="24.3a")
    far.le(
        r"\exp\left(-\frac{k\delta^2}{2\sigma^2 + \frac43 \delta}\right)",
        by=bernstein_tail.at(r"Z_i = Z_i - \mu", "M = 2", r"t = k\delta", "n = k"),
        id="24.3b",
    )
    lecture.text("A sum is at most twice its larger term, and the variance term decides if $r$ is not too small.")
    EITHER = r"\min\left(\frac{\delta^2}{4\sigma^2}, \frac{3\delta}{8}\right)"
    either = lecture.claim(r"\frac{\delta^2}{2\sigma^2 + \frac43 \delta} \ge" + EITHER, id="24.4")
    decides = lecture.claim(
        EITHER + r"\ge \frac{\delta^2}{4r}", given=[r"\sigma^2 < r", r"r \ge \frac23 \delta"], id="24.5"
    )
    lecture.erratum(
        "E4",
        r"The 2007 notes ask for $r$ to be small enough. It must be large enough: this fails for all $r < 2\delta/3$.",
        printed=EITHER + r"\ge \frac{\delta^2}{4r}",
        given=[r"\sigma^2 < r", r"r \le \frac{\delta}{10}"],
        correction=decides,
    )
lecture.text("So the number of rounds can be smaller than in Lecture 22, by the factor $r$.")
rounds = lecture.claim(
    r"\exp\left(-\frac{k\delta^2}{4r}\right) \le \frac1n", given=r"k \ge 4r \delta^{-2} \log n", id="24.6"
)

lecture.section("A poll with a small margin")
lecture.text(r"""
    Apply @21.A to the poll, with the ramp of @22.6a. Its true mean $p$ is at least $\mathbb{P}(G \le \delta)$, and its
    empirical mean $q$ is at most $P_n(G \le 2\delta)$. So we may
""")
with lecture.assuming(r"p, q \ge 0", "K, V, u > 0", lead="assume"):
    lecture.define(r"\eta", r"K \left(\sqrt{\frac{Vkm}{n} \log\frac{n}{\delta}} + \sqrt{\frac{u}{n}}\right)")
    small_margin = lecture.derivation("p", given=r"p - q \le \eta \sqrt{p}")
    small_margin.le(r"\eta^2 + 2q", by=error_bound.at(r"\epsilon = \eta"), id="24.7a")
    small_margin.le(r"2q + 2K^2 \left(\frac{Vkm}{n} \log\frac{n}{\delta} + \frac{u}{n}\right)", id="24.7b")
    poll_error = small_margin.result()

lecture.section("A large variance")
lecture.text("""
    The chance of a large variance must be estimated from the sample too, and the same device does it: we poll the
    variance. Half the squared difference of two independent rounds has the right mean, and is itself not very variable.
""")
with lecture.assuming(r"Z, W \text{ i.i.d.}", r"|Z| \le 1", r"|W| \le 1"):
    unbiased = lecture.claim(r"\mathbb{E}\left[\frac{(Z - W)^2}{2}\right] = \operatorname{Var}(Z)", id="24.8a")
    second = lecture.derivation(r"\mathbb{E}\left[\left(\frac{(Z - W)^2}{2}\right)^2\right]")
    second.le(r"2\, \mathbb{E}\left[\frac{(Z - W)^2}{2}\right]", id="24.8b")
    second.eq(r"2 \operatorname{Var}(Z)", by=unbiased, id="24.8c")
    steady = second.result()

lecture.text(r"""
    Let $\xi_j$ be $k$ independent such estimates of the variance $s$ at one example, and $v^2$ their own variance. If
    that is zero, their average is exact. Otherwise Bernstein's inequality applies in both directions.
""")
with lecture.assuming(
    r"\xi_1, \dots, \xi_k \text{ i.i.d.}",
    r"0 \le \xi_j \le 2",
    r"\mathbb{E} \xi_j = s",
    r"\operatorname{Var}(\xi_j) = v^2",
    "v > 0",
    r"v^2 \le 2s \le 4",
):
    missed = lecture.derivation(r"\mathbb{P}\left(\frac1k \sum_{j=1}^k \xi_j < 3r\right)", given=r"s \ge 4r")
    missed.le(r"\mathbb{P}\left(\sum_{j=1}^k (s - \xi_j) \ge \frac{ks}{4}\right)", id="24.9a")
    missed.le(
        r"\exp\left(-\frac{k s^2}{32 v^2 + \frac{16}{3} s}\right)",
        by=bernstein_tail.at(r"Z_i = s - \xi_i", "M = 2", "t = ks/4", "n = k", r"\sigma = v"),
        id="24.9b",
    )
    missed.le(r"e^{-3kr/52}", id="24.9c")
    alarmed = lecture.derivation(r"\mathbb{P}\left(\frac1k \sum_{j=1}^k \xi_j \ge 2r\right)", given="s < r")
    alarmed.le(r"\mathbb{P}\left(\sum_{j=1}^k (\xi_j - s) \ge kr\right)", id="24.9d")
    alarmed.le(
        r"\exp\left(-\frac{k r^2}{2v^2 + \frac43 r}\right)",
        by=bernstein_tail.at(r"Z_i = \xi_i - s", "M = 2", "t = kr", "n = k", r"\sigma = v"),
        id="24.9e",
    )
    alarmed.le(r"e^{-3kr/16}", id="24.9f")
    both_ways = [missed.result(), alarmed.result()]
lecture.text("""
    Let the example be random again, with the variance $S$ and its estimate $U$. The first bound leads from $S$ to $U$,
    and the second leads back in the same way on the sample. A poll of the size that we already need makes both small.
""")
estimated = lecture.claim(
    r"\mathbb{P}(S \ge 4r) \le \mathbb{P}(U \ge 3r) + e^{-3kr/52}",
    given=[r"S, U \text{ random}", r"\mathbb{P}(U < 3r, S \ge 4r) \le e^{-3kr/52}"],
    id="24.9g",
)
enough = lecture.claim(
    r"e^{-3kr/52} \le \frac1n", given=[r"r \ge \delta", r"k \ge 18 r \delta^{-2} \log n"], id="24.9h"
)
products = lecture.assumed(
    r"""
    The estimate $U$ is a combination of a few products of two voters. Such products have the entropy
    $KV \log(2/\epsilon)$, because a product moves by no more than its factors do together. So @21.A applies to a ramp
    of $U$ on $[2r, 3r]$. A union bound over $m$, and over grids of $\delta$ and $r$, ends the proof.
    """,
    by=all_ramps,
    id="24.10",
)
products.core(r"|ab - a'b'| \le |a - a'| + |b - b'|", given=[r"|a| \le 1", r"|b'| \le 1"])

clustered_margin = lecture.theorem(
    "A margin bound for clustered voters",
    words=r"""
    With probability at least $1 - Ke^{-u}$, for all votes in $m$ clusters and all $\delta \le r \le 1$,
    \[
      \mathbb{P}(yf \le 0) \le K \Bigl(P_n(yf \le 3\delta) + P_n(\sigma^2 \ge r/K)
      + \frac{Vmr \log n}{n\delta^2} \log\frac{n}{\delta} + \frac{u}{n}\Bigr).
    \]
    """,
    by=[
        *(mean, variance, weights, split, far.result(), either, decides, rounds, all_ramps, poll_error),
        *(steady, *both_ways, estimated, enough, products),
    ],
)
