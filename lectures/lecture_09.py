from itertools import combinations, product

from _course import COURSE
from _families import FAMILIES, POINTS
from lecture_08 import sauer

from derive.notes import Lecture

lecture = Lecture(9, "Examples of VC classes", **COURSE)

lecture.text("""
    Sauer's lemma is of use only if interesting classes have a finite VC dimension. Linear algebra gives a first
    supply of them, and set operations give more.
""")

lecture.section("Where a linear combination is positive")
lecture.assume(r"d \in \mathbb{N}")
lecture.text(r"""
    Fix $d$ functions, and consider the sets on which a linear combination of them is positive. Take any $d + 1$
    points, and write $f_{k,i}$ for the value of the $k$-th function at the $i$-th point.
""")
dependent = lecture.assumed(
    r"""
    The $d$ vectors of values cannot span a space of dimension $d + 1$, so some vector $\phi$ other than zero is
    orthogonal to all of them. After a change of sign it has a positive entry.
    """,
    id="09.1",
)
lecture.text(r"Then $\phi$ is orthogonal to every combination as well.")
orthogonal = lecture.claim(
    r"\sum_{i=1}^{d+1} \phi_i \sum_{k=1}^{d} \alpha_k f_{k,i} = 0",
    given=r"\sum_{i=1}^{d+1} \phi_i f_{k,i} = 0",
    id="09.2a",
)
lecture.text(r"""
    Call the values of a combination $g_i$, and split that sum according to the sign of $\phi_i$.
""")
balance = lecture.claim(
    r"\sum_{i=1}^{d+1} \mathbf{1}\{\phi_i > 0\} \phi_i g_i = \sum_{i=1}^{d+1} \mathbf{1}\{\phi_i \le 0\} (-\phi_i) g_i",
    given=r"\sum_{i=1}^{d+1} \phi_i g_i = 0",
    id="09.2b",
)
lecture.text(r"""
    If the combination cut out exactly the points at which $\phi$ is positive, the $p$-th among them, these two equal
    sums would have different signs.
""")
with lecture.assuming(r"g_i > 0 \iff \phi_i > 0", r"p \in \mathbb{N}", r"p \le d + 1", r"\phi_p > 0", lead="Suppose"):
    positive = lecture.claim(r"\sum_{i=1}^{d+1} \mathbf{1}\{\phi_i > 0\} \phi_i g_i > 0", id="09.2c")
    negative = lecture.claim(r"\sum_{i=1}^{d+1} \mathbf{1}\{\phi_i \le 0\} (-\phi_i) g_i \le 0", id="09.2d")

linear_classes = lecture.theorem(
    "Linear classes",
    words="The sets on which a linear combination of $d$ fixed functions is positive have VC dimension at most $d$.",
    by=[dependent, orthogonal, balance, positive, negative],
)
half_spaces = lecture.assumed(
    r"""
    The $d$ coordinates and the constant function give the half-spaces of $\mathbb{R}^d$, whose VC dimension is
    therefore at most $d + 1$.
    """,
    by=linear_classes,
    id="09.3",
)


@half_spaces.checked_on("all sets of 4 points of a 3 by 3 grid", combinations(product(range(3), repeat=2), 4))
def half_planes_do_not_shatter(points):
    # These normals give every order in which a line can sweep the grid.
    heights = [[a * x + b * y for x, y in points] for a, b in product(range(-3, 4), repeat=2)]
    cuts = {tuple(each > level for each in row) for row in heights for level in (*row, min(row) - 1)}
    return len(cuts) < 2 ** len(points)


lecture.section("Complements, intersections and unions")
operations = lecture.assumed(
    """
    Taking complements does not change the number of subsets cut out. What an intersection cuts out is settled by what
    its two sets cut out, so for pairwise intersections that number is at most the product of the two numbers.
    A union is the complement of an intersection of complements.
    """,
    id="09.4",
)
SMALL_FAMILIES = [family for family in FAMILIES if len(family) <= 3]


@operations.checked_on("pairs of families of up to 3 sets on 3 points", combinations(SMALL_FAMILIES, 2))
def counts_multiply(pair):
    first, second = pair
    most = max(len({c & d for c in first for d in second}), len({c | d for c in first for d in second}))
    return most <= len(first) * len(second) and len({POINTS - c for c in first}) == len(first)


lecture.text("For classes of dimensions $V$ and $W$, the product is a polynomial in $n$ and falls behind $2^n$.")
outgrown = lecture.claim(
    r"\lim_{n \to \infty} 2^{-n} \left(\frac{en}{V}\right)^V \left(\frac{en}{W}\right)^W = 0",
    given=r"V, W \ge 1",
    id="09.5",
)
lecture.erratum(
    "E21",
    """
    The 2007 notes conclude that the count is at most $2^n$, which every class satisfies. To rule out shattering it
    must be strictly less, as it is for large $n$.
    """,
    correction=outgrown,
)
closure = lecture.theorem(
    "Closure",
    words="The complements, the pairwise intersections and the pairwise unions of VC classes form VC classes.",
    by=[operations, sauer, outgrown],
)
