from itertools import combinations, combinations_with_replacement, product
from math import dist

from _course import COURSE
from lecture_08 import binomial_sum
from lecture_12 import unit_ball
from lecture_17 import mixture, uncorrelated

from derive.notes import Lecture

lecture = Lecture(18, "Entropy of the whole convex hull", **COURSE)


def averages(points, draws):
    multisets = combinations_with_replacement(points, draws)
    return [[sum(axis) / draws for axis in zip(*drawn, strict=True)] for drawn in multisets]


lecture.text(r"""
    With no limit on the number of voters, the entropy is no longer logarithmic. It is still a power of $1/\epsilon$
    below 2, which is just what the entropy integral needs. Let the class $F$ have a square-integrable envelope $B$, and
    covering numbers of at most $C \epsilon^{-V}$ at the radius $\epsilon \|B\|_2$. With $L = C^{1/V} \|B\|_2$, this
    says that $F$ has a net $F_n$ of $n$ points and radius $L n^{-1/V}$. The hull will do better, with the exponent
""")
lecture.define("W", r"\frac12 + \frac1V")
lecture.assume(r"V, L, \epsilon > 0", r"n, k \in \mathbb{N}")

lecture.section("The plan")
induction = lecture.assumed(
    r"""
    There are bounded sequences $C_k$ and $D_k$, and an exponent $q$, such that for all $n$ and $k$
    \[ \log N(\mathrm{conv}\, F_{nk^q}, C_k L n^{-W}) \le D_k n. \]
    The proof is an induction on $n$ for $k = 1$, and then on $k$. Each step covers a hull by averages of few of its
    points, and the rest of this lecture supplies the estimates.
    """,
    id="18.1",
)


@induction.checked_on(
    "the covering by averages, for hulls of 4 points of a plane grid and weights in sixths",
    product(combinations(product(range(3), range(2)), 4), (1, 2, 3)),
)
def averages_cover_the_hull(case):
    points, draws = case
    radius = max(dist(*pair) for pair in combinations(points, 2)) / draws**0.5
    net = averages(points, draws)
    return all(min(dist(point, centre) for centre in net) <= radius for point in averages(points, 6))


lecture.text("""
    As $k$ grows the nets fill out $F$, so the whole hull has an entropy of order $n$ at the radius $cn^{-W}$.
""")
rate = lecture.equivalence(
    r"\epsilon = c n^{-W}", r"n = \left(\frac{c}{\epsilon}\right)^{2V/(V+2)}", given="c > 0", id="18.2"
)

lecture.section("The hull of a finite set")
lecture.text(r"""
    Let $G$ have $n$ points $g_i$ and diameter $r$, and let $f$ be their mixture with the weights $\lambda_i$. By
    @17.1d, any point $y$ of $G$ is within $r$ of $f$.
""")
near = lecture.claim(
    r"\left\|\sum_{i=1}^n \lambda_i (y - g_i)\right\| \le r",
    given=[
        r"g_i, y \in \mathbb{R}^m",
        r"\lambda_i \ge 0",
        r"\sum_{i=1}^n \lambda_i = 1",
        r"\|y - g_i\| \le r",
        r"r \ge 0",
    ],
    by=mixture.at("u_i = y - g_i", "d = n"),
    id="18.3a",
)
lecture.text(r"""
    Now draw $k$ of the points with these weights. In the $i$-th coordinate, let $X_{j,i}$ be the error of the $j$-th
    draw, and $U_i$ that of the average. By @17.2a the cross terms vanish there.
""")
with lecture.assuming(
    r"m \in \mathbb{N}",
    r"U_i, X_{j,i} \text{ random}",
    r"\mathbb{E}[U_i^2] = \frac{1}{k^2} \sum_{j=1}^k \mathbb{E}[X_{j,i}^2]",
    r"\sum_{i=1}^m X_{j,i}^2 \le r^2",
    lead="So we have",
):
    drawn = lecture.derivation(r"\mathbb{E}\left[\sum_{i=1}^m U_i^2\right]")
    drawn.eq(r"\sum_{i=1}^m \frac{1}{k^2} \sum_{j=1}^k \mathbb{E}[X_{j,i}^2]", id="18.3b")
    drawn.eq(r"\frac{1}{k^2}\, \mathbb{E}\left[\sum_{j=1}^k \sum_{i=1}^m X_{j,i}^2\right]", id="18.3c")
    drawn.le(r"\frac{1}{k^2} \cdot k r^2", id="18.3d")
    drawn.eq(r"\frac{r^2}{k}", id="18.3e")
    maurey = drawn.result()
lecture.erratum(
    "E21",
    "In our copy of the 2007 notes these expectations have lost their squared norms. Without them the first is zero.",
    correction=maurey,
)

lecture.text(r"""
    So the averages of $k$ points form a net of radius $\epsilon r$ once $k$ is at least $1/\epsilon^2$. There are as
    many of them as there are multisets.
""")
multisets = lecture.derivation(r"\binom{n + k - 1}{k}")
multisets.le(r"\sum_{i=0}^{k} \binom{n + k - 1}{i}", id="18.4a")
multisets.le(r"\left(\frac{e(n + k - 1)}{k}\right)^k", by=binomial_sum.at("n = n + k - 1", "V = k"), id="18.4b")
multisets.le(r"e^k \left(1 + \frac{n}{k}\right)^k", id="18.4c")
with lecture.assuming(r"\epsilon \le 1", lead="Round up, where"):
    rounded = lecture.claim(
        r"\frac{1}{\epsilon^2} \le \left\lceil \frac{1}{\epsilon^2} \right\rceil \le \frac{2}{\epsilon^2}", id="18.4d"
    )
size = lecture.derivation(
    r"e^k \left(1 + \frac{n}{k}\right)^k", given=r"\frac{1}{\epsilon^2} \le k \le \frac{2}{\epsilon^2}"
)
size.le(r"(e + en\epsilon^2)^k", id="18.4e")
size.le(r"(e + en\epsilon^2)^{2/\epsilon^2}", id="18.4f")
finite_hull = lecture.lemma(
    "Covering the hull of a finite set",
    words=r"""
    A set $G$ of $n$ points has
    $N(\mathrm{conv}\, G, \epsilon \operatorname{diam} G) \le (e + en\epsilon^2)^{2/\epsilon^2}$.
    """,
    by=[near, uncorrelated, maurey, multisets.result(), rounded, size.result()],
)

lecture.section("The induction on $n$")
lecture.text(r"""
    Let $m = n/d$, for a large $d$. Each point $f_i$ of $F_n$ has a nearest point $p_i$ in $F_m$, and the remainders
    form a set $G_n$. A mixture of the $f_i$ splits into one from $F_m$ and one from $G_n$.
""")
split = lecture.claim(
    r"\sum_{i=1}^n \lambda_i f_i = \sum_{i=1}^n \lambda_i p_i + \sum_{i=1}^n \lambda_i (f_i - p_i)",
    given=r"f_i, p_i \text{ vectors}",
    id="18.5a",
)
lecture.text("The remainders are no longer than the radius of $F_m$, so their set has at most twice that diameter.")
diameter = lecture.claim(
    r"\|u - v\| \le 2L m^{-1/V}",
    given=[r"u, v \text{ vectors}", "m > 0", r"\|u\| \le L m^{-1/V}", r"\|v\| \le L m^{-1/V}"],
    id="18.5b",
)
two_hulls = lecture.assumed(
    r"""
    So the hull of $F_n$ lies in the sum of the hulls of $F_m$ and $G_n$.
    """,
    by=[split, diameter],
    id="18.5c",
)
lecture.text("Give half of the radius that we may spend to the hull of the remainders.")
half = lecture.equivalence(
    r"2\epsilon L \left(\frac{n}{d}\right)^{-1/V} = \frac12 C_1 L n^{-W}",
    r"\epsilon^2 = \frac{C_1^2 d^{-2/V}}{16n}",
    given=["C_1 > 0", "d > 0"],
    id="18.6",
)
first = lecture.assumed(
    r"""
    By induction, the hull of $F_m$ splits into $e^{D_1 m}$ cells of radius $C_1 L m^{-W}$. Each lies in a space of
    dimension $m$, so by volume it splits into $(6d^W)^m$ cells of the other half of the radius. With $D_1 = 1$, a large
    $d$ brings the logarithm of this count below $n/2$. A large $C_1$ then does the same for the remainders, by @18.A.
    """,
    by=[two_hulls, half, finite_hull, unit_ball],
    id="18.7",
)
first.core(r"\lim_{d \to \infty} \frac{1 + \log(6 d^W)}{d} = 0")
first.core(r"\lim_{x \to \infty} \frac{2 \log(e + ex)}{x} = 0")

lecture.section("The induction on $k$")
lecture.assume(r"k \ge 2", "q > 0", lead="Now assume")
lecture.text(r"Project $F_{nk^q}$ on $F_{n(k-1)^q}$, and cover the hull of the remainders within $Lk^{-2}n^{-W}$.")
radius = lecture.equivalence(
    r"2\epsilon L \left(n (k-1)^q\right)^{-1/V} = L k^{-2} n^{-W}",
    r"\epsilon = \frac12 n^{-1/2} (k-1)^{q/V} k^{-2}",
    id="18.8",
)
lecture.text("So this step adds $k^{-2}$ to $C_k$, which stays bounded.")
radii = lecture.claim(r"\sum_{j=2}^{k} \frac{1}{j^2} \le 1", id="18.9a")
lecture.text(r"What it adds to $D_k$ comes from @18.A, for at most $nk^q$ points. Write $s$ for $2q/V$.")
with lecture.assuming("s > 0"):
    argument = lecture.claim(r"\frac{k^q (k-1)^s}{4k^4} \le k^{q+s}", id="18.9b")
    lecture.text(r"With the $\epsilon$ of @18.8, the logarithm of that bound, divided by $n$, is as follows.")
    added = lecture.derivation(
        r"\frac{2}{n\epsilon^2} \log(e + en k^q \epsilon^2)", given=r"\epsilon = \frac12 n^{-1/2} (k-1)^{s/2} k^{-2}"
    )
    added.eq(r"\frac{8k^4}{(k-1)^s} \log\left(e + \frac{e k^q (k-1)^s}{4k^4}\right)", id="18.9c")
    lecture.text("That is at most a constant times a power of $k$ and its logarithm.")
    grows = lecture.derivation(added.line)
    grows.le(r"\frac{8k^4}{(k-1)^s} \log\left(e + e k^{q+s}\right)", by=argument, id="18.9d")
    grows.le(r"\frac{8k^4}{(k-1)^s} \log\left(2e k^{q+s}\right)", id="18.9e")
    grows.le(r"\frac{8k^4}{(k-1)^s} (q + s + 3) \log k", id="18.9f")
    grows.le(r"8 \cdot 2^s (q + s + 3) k^{4-s} \log k", id="18.9g")
    increment = [added.result(), grows.result()]
lecture.text("These increments have a bounded sum when $q$ is large enough.")
summable = lecture.derivation(r"\sum_{j=2}^{k} j^{4 - 2q/V} \log j", given=r"q \ge 3V")
summable.le(r"\sum_{j=2}^{k} \frac{\log j}{j^2}", id="18.9h")
summable.le(r"\sum_{j=2}^{k} \frac{\sqrt{j}}{j^2}", id="18.9i")
summable.le("2", id="18.9j")
bounded = summable.result()
lecture.gap(
    "E6",
    r"""
    The 2007 notes take $q \ge 3 + V$. The increments are summable only if their power of $k$ is below $-1$, and that
    choice ensures it only for $V < 2$. The theorem stands.
    """,
    printed=r"\frac{2q}{V} - 4 > 1",
    given=r"q \ge 3 + V",
    correction=bounded,
)

hull_entropy = lecture.theorem(
    "Entropy of a convex hull",
    words=r"""
    If $N(F, \epsilon \|B\|_2) \le C \epsilon^{-V}$ on $(0, 1)$, then there
    \[ \log N(\mathrm{conv}\, F, \epsilon \|B\|_2) \le K \epsilon^{-2V/(V+2)}, \]
    with a constant $K$ that depends only on $C$ and $V$.
    """,
    by=[induction, rate, first, radius, radii, *increment, bounded],
)
