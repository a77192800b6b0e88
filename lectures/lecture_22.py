from _course import COURSE
from lecture_07 import KL, chernoff
from lecture_21 import all_ramps, quadratic

from derive.notes import Lecture

lecture = Lecture(22, "A margin bound free of the number of voters", **COURSE)

lecture.text(r"""
    Boosting goes on adding voters, and its test error often goes on falling. The last bound, which grows with their
    number, cannot explain that. The way out is to poll the voters: draw $k$ of them, $Y_1, \dots, Y_k$, by their
    weights, as in Lecture 17. The average $g$ of the poll has few voters, and its margins are close to those of $f$.
""")
lecture.assume(r"n, k \in \mathbb{N}", r"\delta > 0")

lecture.section("The poll is accurate")
lecture.text("""
    Write $M$ and $G$ for the margins of the vote and of the poll on a new example. If the vote errs, then the poll has
    a small margin too, or it is far off.
""")
split = lecture.claim(
    r"\mathbb{P}(M \le 0) \le \mathbb{P}(G \le \delta) + \mathbb{P}(M \le 0, G > \delta)",
    given=r"M, G \text{ random}",
    id="22.1",
)
lecture.text("The chance of that will be bounded through the divergence")
lecture.recall(KL)
lecture.text("which is at least quadratic, wherever the mean is.")
pinsker = lecture.lemma(
    "Pinsker's inequality", r"\mathrm{KL}(p, q) \ge 2(p - q)^2", given=["0 < p < 1", "0 < q < 1"], id="22.3"
)
lecture.show_proof(pinsker)

lecture.text("Fix the example. Let $m$ be the margin of the vote there, and $Z_j$ that of the $j$-th voter drawn.")
POLL = (r"Z_1, \dots, Z_k \text{ i.i.d.}", r"-1 \le Z_j \le 1", r"\mathbb{E} Z_j = m", r"-1 \le m \le 1")
FAR = r"\mathbb{P}\left(\frac1k \sum_{j=1}^k Z_j > m + \delta\right)"
with lecture.assuming(*POLL, lead="So we have"):
    lecture.text("Moved to the unit interval, these margins have the mean")
    lecture.define("q", r"\frac{m + 1}{2}")
    inner = lecture.derivation(FAR, given=r"-1 < m < 1 - \delta")
    inner.le(r"\mathbb{P}\left(\frac1k \sum_{j=1}^k \frac{Z_j + 1}{2} \ge q + \frac{\delta}{2}\right)", id="22.2a")
    inner.le(
        r"\exp(-k\, \mathrm{KL}(q + \delta/2, q))",
        by=chernoff.at(r"X_i = \frac{Z_i + 1}{2}", r"\mu = q", r"t = \delta/2", "n = k"),
        id="22.2b",
    )
    inner.le(r"e^{-k\delta^2/2}", by=pinsker.at(r"p = q + \delta/2", "q = q"))
    typical = inner.result()
    lecture.text("In the remaining cases the poll cannot exceed the vote by more than the margin at all.")

    lowest = lecture.derivation(FAR, given=r"m \le -1")
    lowest.eq(r"\mathbb{P}\left(\sum_{j=1}^k (Z_j + 1) > k\delta\right)")
    lowest.le(r"\frac{1}{k\delta}\, \mathbb{E}\left[\sum_{j=1}^k (Z_j + 1)\right]", why="Markov")
    lowest.eq("0")
    lowest.le(r"e^{-k\delta^2/2}")
    highest = lecture.derivation(FAR, given=r"m \ge 1 - \delta")
    highest.le(r"\mathbb{P}\left(\sum_{j=1}^k Z_j > k\right)").eq("0").le(r"e^{-k\delta^2/2}")
    accurate = lecture.lemma(
        "Accuracy of a poll", FAR + r"\le e^{-k\delta^2/2}", by=[typical, lowest.result(), highest.result()]
    )
lecture.text("So a poll of logarithmic size will do.")
poll_size = lecture.claim(r"e^{-k\delta^2/2} \le \frac1n", given=r"k \ge \frac{2}{\delta^2} \log n", id="22.4")

lecture.text(r"""
    On the sample we go the other way, and apply the lemma to $-Z_j$. Let $m_i$ and $G_i$ be the margins of the vote and
    the poll on the $i$-th example. Only the poll is random.
""")
one_example = lecture.claim(
    r"\mathbb{P}(G \le 2\delta) \le \mathbf{1}\{m \le 3\delta\} + \frac1n",
    given=[r"G \text{ random}", r"\mathbb{P}(G < m - \delta) \le \frac1n"],
    id="22.5a",
)
back = lecture.claim(
    r"\frac1n \sum_{i=1}^n \mathbb{P}(G_i \le 2\delta)"
    r"\le \frac1n \sum_{i=1}^n \mathbf{1}\{m_i \le 3\delta\} + \frac1n",
    given=[r"G_1, \dots, G_n \text{ random}", r"\mathbb{P}(G_i < m_i - \delta) \le \frac1n"],
    by=one_example,
    id="22.5b",
)

lecture.section("From the poll to the vote")
lecture.text(r"""
    Every poll is a vote among $k$ functions. Apply @21.A to it, with the ramp moved to $[\delta, 2\delta]$,
""")
lecture.define(r"\psi(s)", r"\min\left(1, \max\left(0, 2 - \frac{s}{\delta}\right)\right)")
moved_ramp = lecture.claim(r"\mathbf{1}\{s \le \delta\} \le \psi(s) \le \mathbf{1}\{s \le 2\delta\}", id="22.6a")
lecture.text("""
    Its true and empirical means $X$ and $W$ depend on the poll. The square root is concave, so the inequality between
    them survives averaging.
""")
averaging = lecture.derivation(
    r"\mathbb{E} X - \mathbb{E} W",
    given=[r"X, W \text{ random}", r"X \ge 0", r"\epsilon \ge 0", r"X - W \le \epsilon \sqrt{X}"],
)
averaging.le(r"\epsilon\, \mathbb{E}\left[\sqrt{X}\right]", id="22.6b")
averaging.le(r"\epsilon \sqrt{\mathbb{E} X}", why="Jensen", id="22.6c")
all_polls = lecture.assumed(
    r"""
    The inequality holds for all polls on one event, so on that event it holds for their average.
    """,
    by=[moved_ramp, averaging.result()],
    id="22.6d",
)
lecture.text("Call the two averages $x$ and $y$. The relative deviation only falls if we lower $x$ and raise $y$.")
monotone = lecture.claim(
    r"\frac{a - b}{\sqrt{a}} \le \frac{x - y}{\sqrt{x}}", given=[r"0 < a \le x", r"0 \le y \le b"], id="22.7"
)

lecture.text(r"""
    Write $p$ for $\mathbb{P}(yf \le 0)$ and $q$ for $P_n(yf \le 3\delta)$. By the last section we may take
    $a = p - 1/n$ and $b = q + 1/n$, unless $p$ is below $1/n$ already. Solve as in @21.6, and let a larger $\epsilon$
    swallow $1/n$.
""")
with lecture.assuming(r"q \ge 0", r"\epsilon > 0", r"\epsilon^2 \ge \frac1n"):
    SOLUTION = r"\frac1n + \left(\frac{\epsilon}{2} + \sqrt{\frac{\epsilon^2}{4} + q + \frac1n}\right)^2"
    solved = lecture.claim(
        r"p \le" + SOLUTION,
        given=[r"p > \frac1n", r"p - q - \frac2n \le \epsilon \sqrt{p - \frac1n}"],
        by=quadratic.at(r"p = p - \frac1n", r"q = q + \frac1n"),
        id="22.8a",
    )
    larger = lecture.derivation(SOLUTION)
    larger.le(r"\epsilon^2 + \left(\frac{\epsilon}{2} + \sqrt{q + (2\epsilon)^2}\right)^2", id="22.8b")
    larger.le(r"\left(2\epsilon + \sqrt{q + (2\epsilon)^2}\right)^2", id="22.8c")
    swallowed = larger.result()
lecture.text(r"Last, rename $3\delta$ as $\delta$. The size of the poll and the logarithm change by constant factors.")
with lecture.assuming(r"n \ge 2", r"\delta < 1"):
    renamed_size = lecture.claim(
        r"\left\lceil \frac{2}{(\delta/3)^2} \log n \right\rceil \le \frac{20}{\delta^2} \log n", id="22.8d"
    )
    renamed_logarithm = lecture.claim(r"\log\frac{n}{\delta/3} \le 3 \log\frac{n}{\delta}", id="22.8e")

any_voters_margin = lecture.theorem(
    "A margin bound for any number of voters",
    words=r"""
    Let $n \ge 2$. With probability at least $1 - e^{-t}$, every mixture $f$ of $T$ voters has
    \[
      \mathbb{P}(yf \le 0) \le \inf_{0 < \delta < 1} \left(\epsilon + \sqrt{P_n(yf \le \delta) + \epsilon^2}\right)^2,
      \qquad \epsilon = K \left(\sqrt{\frac{Vd}{n} \log\frac{n}{\delta}} + \sqrt{\frac{t}{n}}\right),
    \]
    where $d$ is the smaller of $T$ and $\delta^{-2} \log n$.
    """,
    by=[
        *(split, accurate, poll_size, back, all_ramps, all_polls, monotone),
        *(solved, swallowed, renamed_size, renamed_logarithm),
    ],
)
