from itertools import product
from math import comb

from _course import COURSE
from _families import FAMILIES, POINTS, shattered, subsets

from derive.notes import Lecture

lecture = Lecture(8, "VC classes and Sauer's lemma", **COURSE)


def moved(member, point, family):
    return member if member - {point} in family else member - {point}


def shift(family, point):
    return frozenset(moved(member, point, family) for member in family)


def is_closed_downward(family):
    return all(part in family for member in family for part in subsets(member))


lecture.text(r"""
    A class of sets \emph{shatters} some points if it cuts out every subset of them, and its \emph{VC dimension} $V$
    is the largest number of points that it shatters. Fix $n$ points, and let $\Delta$ be the number of their subsets
    that the class cuts out. Up to $V$ points this can be $2^n$. Beyond that it grows only like a polynomial.
""")
lecture.assume(r"n, V \in \mathbb{N}", r"V \le n")

lecture.section("Shifting")
lecture.text("The proof pushes the family of subsets down towards the empty set, one point at a time.")
injective = lecture.assumed(
    """
    The shift $T_i$ deletes the point $x_i$ from each set of the family, unless the smaller set is in the family
    already. Two sets never land on the same one, so a shift keeps the size of the family.
    """,
    id="08.1",
)


@injective.checked_on("every family on 3 points, with each shift", product(FAMILIES, POINTS))
def keeps_the_size(case):
    return len(shift(*case)) == len(case[0])


nothing_new = lecture.assumed(
    """
    Points that are shattered after a shift were shattered before it. This is clear if $x_i$ is not among them.
    Otherwise, a set that still holds $x_i$ kept it because the set without $x_i$ was in the family too.
    """,
    id="08.2",
)


@nothing_new.checked_on("every family on 3 points, with each shift", product(FAMILIES, POINTS))
def shatters_nothing_new(case):
    return shattered(shift(*case)) <= shattered(case[0])


ends = lecture.assumed(
    """
    A shift that changes anything lowers the total size of the sets. So shifting comes to an end, and it ends at a
    family that holds every subset of each of its members.
    """,
    id="08.3",
)


@ends.checked_on("every family on 3 points", FAMILIES)
def shrinks_or_is_closed(family):
    changed = {shift(family, point) for point in POINTS} - {family}
    shrinks = all(sum(map(len, other)) < sum(map(len, family)) for other in changed)
    return shrinks and (bool(changed) or is_closed_downward(family))


counting = lecture.assumed(
    """
    That last family shatters each of its own members. So the first one has no more members than it has shattered
    sets, and none of those has more than $V$ points.
    """,
    fact=r"\Delta \le \sum_{i=0}^{V} \binom{n}{i}",
    by=[injective, nothing_new, ends],
    id="08.4",
)


@counting.checked_on("every family on 3 points", FAMILIES)
def is_no_larger_than_what_it_shatters(family):
    sets = shattered(family)
    dimension = max(map(len, sets), default=0)
    return len(family) <= len(sets) <= sum(comb(len(POINTS), i) for i in range(dimension + 1))


lecture.section("The sum of binomial coefficients")
lecture.text("Two familiar facts turn this count into a closed form.")
binomial = lecture.claim(r"\sum_{i=0}^{n} \binom{n}{i} x^i = (1 + x)^n", given="x > 0", id="08.5")
compound = lecture.claim(r"\left(1 + \frac{v}{n}\right)^n \le e^v", given="v > 0", id="08.6")

lecture.text("Weight the $i$-th term by the $i$-th power of $V/n$, which only falls as $i$ grows.")
weighted = lecture.derivation(r"\left(\frac{V}{n}\right)^V \sum_{i=0}^{V} \binom{n}{i}")
weighted.le(r"\sum_{i=0}^{V} \binom{n}{i} \left(\frac{V}{n}\right)^i", id="08.7a")
weighted.le(r"\sum_{i=0}^{n} \binom{n}{i} \left(\frac{V}{n}\right)^i", why="more terms", id="08.7b")
weighted.eq(r"\left(1 + \frac{V}{n}\right)^n", by=binomial.at("x = V/n"), id="08.7c")
weighted.le("e^V", by=compound.at("v = V"), id="08.7d")
lecture.text("Divide by the weight.")
binomial_sum = lecture.claim(
    r"\sum_{i=0}^{V} \binom{n}{i} \le \left(\frac{en}{V}\right)^V", by=weighted.result(), id="08.7e"
)

sauer = lecture.theorem(
    "Sauer's lemma",
    r"\Delta \le \left(\frac{en}{V}\right)^V",
    words=r"Let a class of VC dimension $V$ cut $\Delta$ subsets out of $n$ points.",
    by=[counting, binomial_sum],
)
lecture.plot(
    {
        "all subsets": "2^n",
        "Sauer's lemma": r"\left(\frac{en}{3}\right)^3",
        "the sum of binomials": r"1 + n + \frac{n(n-1)}{2} + \frac{n(n-1)(n-2)}{6}",
    },
    over=("n", 3, 23),
    log=True,
    caption="How many subsets of $n$ points a class of VC dimension 3 can cut out.",
)
