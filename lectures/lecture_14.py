from fractions import Fraction
from itertools import combinations, pairwise

from _course import COURSE
from lecture_06 import subadditive
from lecture_07 import SIGNS, hoeffding

from derive.notes import Lecture

lecture = Lecture(14, "Chaining and Dudley's integral", **COURSE)

lecture.text(r"""
    Let $F$ be a finite set of vectors in $[-1, 1]^n$ that holds zero. We bound the average $R(f)$ of the numbers
    $\varepsilon_i f_i$, with random signs, for all $f$ in $F$ at once. The distance $d$ is the root of the mean
    square difference, and $D(\epsilon)$ is the packing number of $F$. One net would be too coarse or too large, so we
    use a net at every scale, and reach each $f$ by a chain of ever shorter links.
""")
lecture.assume(r"n, j \in \mathbb{N}", "u > 0")

lecture.section("The chain")
chain = lecture.assumed(
    r"""
    Start from the set $F_0$ that holds only zero, and extend each $F_{j-1}$ to a maximal $2^{-j}$-packing $F_j$.
    Then $f$ has a nearest point $\pi_j f$ in $F_j$ within $2^{-j}$ of it, and $f$ is the sum of the links
    $\pi_j f - \pi_{j-1} f$.
    """,
    id="14.1",
)
ZERO = (0, 0, 0)
EIGHTHS = [(8, 8, 8), (-8, 4, 0), (1, 0, 0), (2, -1, 1), (7, 8, 6), (-4, -4, 4), (-5, -3, 4), (0, 8, -8), (3, 3, 3)]


def squared_distance(f, g):
    return Fraction(sum((a - b) ** 2 for a, b in zip(f, g, strict=True)), 3 * 8**2)


@chain.checked_on("sets of 8 points of the cube $[-1, 1]^3$", combinations(EIGHTHS, 7))
def chains_reach_every_point(points):
    nets = [[ZERO]]
    for level in range(1, 5):
        nets.append(list(nets[-1]))
        for f in points:
            if all(squared_distance(f, g) > Fraction(1, 4**level) for g in nets[-1]):
                nets[-1].append(f)
    chains = {f: [min(net, key=lambda g, f=f: squared_distance(f, g)) for net in nets] for f in points}
    return all(
        stops[-1] == f and all(squared_distance(*link) <= Fraction(4, 4**i) for i, link in enumerate(pairwise(stops)))
        for f, stops in chains.items()
    )


lecture.text("Both ends of a link are near $f$, so the link is short.")
short = lecture.claim(r"2^{-(j-1)} + 2^{-j} \le 2^{-j+2}", id="14.2")

lecture.section("One level")
lecture.text("Hoeffding's inequality prices one link $a$.")
one_link = lecture.claim(
    r"\mathbb{P}\left(\frac1n \sum_{i=1}^n \varepsilon_i a_i \ge t\right) \le \exp\left(-\frac{nt^2}{2^{5-2j}}\right)",
    given=[SIGNS, r"\frac1n \sum_{i=1}^n a_i^2 \le \left(2^{-j+2}\right)^2", r"t \ge 0"],
    by=hoeffding.at("t = nt", r"v = n \cdot 2^{4-2j}"),
    id="14.3a",
)
lecture.assume(r"c \in \mathbb{N}", lead="Let $c$ be the size of $F_j$, so that")
lecture.text("There are at most $c^2$ links at this level. Call their averages $Y_l$.")
all_links = lecture.claim(
    r"\mathbb{P}\left(\max_{1 \le l \le c^2} Y_l \ge t\right) \le c^2 \exp\left(-\frac{nt^2}{2^{5-2j}}\right)",
    given=[r"Y_l \text{ random}", r"\mathbb{P}(Y_l \ge t) \le \exp\left(-\frac{nt^2}{2^{5-2j}}\right)"],
    why="union bound",
    id="14.3b",
)
lecture.text("Choose the threshold so that the failures of all levels will have a finite sum.")
exponent = lecture.equivalence(r"c^2 e^{-x} = \frac{e^{-u}}{c^2}", r"x = 4\log c + u", id="14.4a")
threshold = lecture.equivalence(
    r"c^2 \exp\left(-\frac{nt^2}{2^{5-2j}}\right) = \frac{e^{-u}}{c^2}",
    r"t^2 = \frac{2^{5-2j} (4\log c + u)}{n}",
    by=exponent.at(r"x = \frac{nt^2}{2^{5-2j}}"),
    id="14.4b",
)
lecture.text("The threshold splits into a part for the size of the net and a part for the confidence.")
split = lecture.claim(
    r"\sqrt{\frac{2^{5-2j} (4\log c + u)}{n}} \le 2^{7/2-j} \sqrt{\frac{\log c}{n}} + 2^{5/2-j} \sqrt{\frac{u}{n}}",
    by=subadditive.at(r"a = \frac{2^{7-2j} \log c}{n}", r"b = \frac{2^{5-2j} u}{n}"),
    id="14.5",
)

lecture.section("All levels")
lecture.text("""
    A level that adds no point has only links of length zero. The other levels have different sizes, none below two,
    so together they fail with a probability below $e^{-u}$.
""")
basel = lecture.claim(r"\sum_{c=2}^{\infty} \frac{1}{c^2} = \frac{\pi^2}{6} - 1", id="14.6a")
failure = lecture.claim(r"\sum_{c=2}^{\infty} \frac{e^{-u}}{c^2} < e^{-u}", by=basel, id="14.6b")
lecture.erratum(
    "E11",
    "The 2007 notes leave out the dots after the first three terms.",
    printed=r"\frac{1}{2^2} + \frac{1}{3^2} + \frac{1}{4^2} = \frac{\pi^2}{6} - 1",
    correction=basel,
)

lecture.assume(r"k \in \mathbb{Z}", r"k \ge 0", lead="Write $r$ for the distance of $f$ from zero, and assume")
with lecture.assuming(r"2^{-k-1} < r \le 2^{-k}", lead="Choose $k$ so that"):
    lecture.text("Zero will do as the nearest point up to level $k$, so the parts for the confidence add up to little.")
    geometric = lecture.claim(r"\sum_{j=k+1}^{\infty} 2^{-j} = 2^{-k}", id="14.7")
    confidence = lecture.claim(r"2^{5/2} \cdot 2^{-k} < 2^{7/2} r", id="14.8")
lecture.erratum(
    "E10",
    "In the 2007 notes the minus sign has slipped out of the exponent in the choice of $k$.",
    printed=r"2^{5/2} \cdot 2^{-k} < 2^{7/2} r",
    given=[r"-2^{k+1} < r \le 2^{-k}", "r > 0"],
    correction=confidence,
)

lecture.text(r"""
    The parts for the sizes add up to an integral. The net $F_j$ has at most $D(2^{-j})$ points, and the function
    $g(\epsilon) = \sqrt{\log D(\epsilon)}$ never increases, so each term is the area of a rectangle under its graph.
    We bound every partial sum, up to a level $l$, by
""")
lecture.functions("g")
lecture.define("J(r)", r"\int_0^r g(\epsilon)\, d\epsilon")
with lecture.assuming(r"g \text{ nonincreasing}", r"g(x) \ge 0"):
    rectangle = lecture.claim(r"(b - a) g(b) \le J(b) - J(a)", given="0 < a < b")
    one_term = lecture.claim(
        r"2^{-j-1} g(2^{-j}) \le J(2^{-j}) - J(2^{-j-1})", by=rectangle.at("a = 2^{-j-1}", "b = 2^{-j}"), id="14.9a"
    )
    entropy = lecture.derivation(
        r"\sum_{j=k+1}^{l} 2^{-j-1} g(2^{-j})", given=[r"l \in \mathbb{N}", "l > k", "r > 2^{-k-1}"]
    )
    entropy.le(r"\sum_{j=k+1}^{l} (J(2^{-j}) - J(2^{-j-1}))", by=one_term, id="14.9b")
    entropy.eq("J(2^{-k-1}) - J(2^{-l-1})", why="telescoping", id="14.9c")
    entropy.le("J(2^{-k-1})", id="14.9d")
    entropy.le("J(r)", by=rectangle.at("a = 2^{-k-1}", "b = r"), id="14.9e")

dudley = lecture.theorem(
    "Dudley's entropy integral",
    words=r"""
    With probability at least $1 - e^{-u}$, every $f$ in $F$ has
    \[
      R(f) \le \frac{2^{9/2}}{\sqrt{n}} \int_0^{d(0,f)} \sqrt{\log D(\epsilon)}\, d\epsilon
      + 2^{7/2}\, d(0,f) \sqrt{\frac{u}{n}}.
    \]
    """,
    by=[chain, short, one_link, all_links, threshold, split, failure, geometric, confidence, entropy.result()],
)
