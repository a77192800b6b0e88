from itertools import combinations, pairwise, product

from _course import COURSE
from _families import subsets
from lecture_09 import linear_classes

from derive.notes import Lecture

lecture = Lecture(12, "VC-subgraph classes, packing and covering", **COURSE)

SPACES = list(combinations(product(range(3), repeat=2), 5))


def distance(a, b):
    return abs(a[0] - b[0]) + abs(a[1] - b[1])


def packing_number(space, radius):
    return max(len(part) for part in subsets(space) if all(distance(*pair) > radius for pair in combinations(part, 2)))


def covering_number(space, radius):
    balls = [frozenset(point for point in space if distance(centre, point) <= radius) for centre in space]
    return min(len(chosen) for chosen in subsets(balls) if len(frozenset().union(*chosen)) == len(space))


lecture.text(r"""
    Real-valued functions take infinitely many patterns of values even on one point, so counting patterns must give
    way to counting them up to an error $\epsilon$. This lecture sets up both halves: a VC dimension for functions,
    and two ways to measure the size of a metric space.
""")

lecture.section("Subgraphs")
subgraphs = lecture.assumed(
    r"""
    The \emph{subgraph} of $f$ is the set of pairs $(x, t)$ with $t$ at most $f(x)$, and a class of functions is
    \emph{VC-subgraph} if its subgraphs form a VC class. For a linear space of dimension $d$, the functions
    $t - f(x)$ lie in a space of dimension $d + 1$. By the argument of @09.2, the subgraphs have VC dimension at most
    $d + 1$.
    """,
    by=linear_classes,
    id="12.1",
)


@subgraphs.checked_on(
    "the multiples of one function, on triples of lattice points", combinations(product(range(-1, 3), range(-1, 2)), 3)
)
def three_points_are_not_shattered(points):
    # The pattern changes only where the multiple is 0, 1/2 or 1 in size, so quarters meet every pattern.
    patterns = {tuple(quarters * value >= 4 * height for value, height in points) for quarters in range(-5, 6)}
    return len(patterns) < 2 ** len(points)


lecture.section("Packing and covering")
lecture.text(r"""
    The \emph{packing number} $D(\epsilon)$ is the largest number of points whose distances from one another all exceed
    $\epsilon$. The \emph{covering number} $N(\epsilon)$ is the least number of closed balls of radius $\epsilon$ that
    cover the space.
""")
lecture.functions("D", "N")
lecture.assume(r"\epsilon > 0")
few_per_ball = lecture.assumed(
    r"Two points in one ball are within $2\epsilon$, so a ball of a cover holds at most one point of such a packing.",
    fact=r"D(2\epsilon) \le N(\epsilon)",
    id="12.2",
)


@few_per_ball.checked_on("5 points of a 3 by 3 grid, in the taxicab metric", product(SPACES, (1, 2)))
def a_wide_packing_is_smaller_than_a_cover(case):
    space, radius = case
    return packing_number(space, 2 * radius) <= covering_number(space, radius)


packing_covers = lecture.assumed(
    "The balls around a largest packing cover the space, since a point outside them all could be added to it.",
    fact=r"N(\epsilon) \le D(\epsilon)",
    id="12.3",
)


@packing_covers.checked_on("the same spaces", product(SPACES, (1, 2)))
def a_cover_is_smaller_than_a_packing(case):
    return covering_number(*case) <= packing_number(*case)


packing_and_covering = lecture.theorem(
    "Packing and covering", r"D(2\epsilon) \le N(\epsilon) \le D(\epsilon)", by=[few_per_ball, packing_covers]
)

lecture.section("The unit ball")
lecture.assume(r"d \in \mathbb{N}", r"\epsilon \le 1", lead="Now assume")
volumes = lecture.assumed(
    r"""
    Take a packing of the unit ball of any norm on $\mathbb{R}^d$. The balls of radius $\epsilon/2$ around its points
    are disjoint, and lie in the ball of radius $1 + \epsilon/2$. Compare volumes.
    """,
    fact=r"D(\epsilon) \left(\frac{\epsilon}{2}\right)^d \le \left(1 + \frac{\epsilon}{2}\right)^d",
    id="12.4",
)


@volumes.checked_on(
    "sets of multiples of $1/4$ in the interval $[-1, 1]$", product(subsets(range(-4, 5)), (1, 2, 3, 4))
)
def lengths_add_up(case):
    points, quarters = case
    is_packing = all(right - left > quarters for left, right in pairwise(sorted(points)))
    return not is_packing or len(points) * quarters <= 8 + quarters


lecture.text("The ratio of the two volumes has a simple bound.")
ratio = lecture.claim(
    r"\left(\frac{2 + \epsilon}{\epsilon}\right)^d \le \left(\frac{3}{\epsilon}\right)^d",
    id="12.5",
)
unit_ball = lecture.theorem(
    "Packing a ball",
    r"D(\epsilon) \le \left(\frac{3}{\epsilon}\right)^d",
    words=r"Let $D$ be the packing number of a unit ball of $\mathbb{R}^d$.",
    by=[volumes, ratio],
)
