"""Paths through a region along which one side of a bound outgrows every multiple of the other."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import islice, product
from math import ceil, isfinite

from derive.kernel.goal import Goal
from derive.kernel.linearity import Expansion
from derive.kernel.region import Region, region_of
from derive.kernel.rules.lemmas import instantiated
from derive.numeric import approximate, truth
from derive.search.engine import Search
from derive.search.matching import heads
from derive.search.shapes import bounds
from derive.search.sums.views import COUNTED
from derive.terms import Term
from derive.terms.build import (
    HALF,
    MINUS_ONE,
    ONE,
    TWO,
    ZERO,
    add,
    all_of,
    apply,
    div,
    integer,
    le,
    log,
    lt,
    mul,
    neg,
    num,
    power,
    sub,
)
from derive.terms.substitution import names_in, substitute

Path = dict[Term, Term]

_MOST_PATHS = 1500
_MOST_RANKED = 50_000
_WORK_OF_A_SUM = 8
_FAR, _NEAR = (10**2, 10**4, 10**8), (4, 32, 256)
_SLOWEST_DECAY = 0.87
"""From one far point to the next: a fourth root of 1 / log t still passes."""


def _moves(region: Region, x: Term, t: Term, *, fixed: bool) -> list[Term]:
    """Values for one unknown: constants, and terms in t that run off or close in on its bounds."""
    lower, upper = ([end for end, _ in ends] for ends in bounds(region, x)) if x.op == "sym" else ([], [])
    is_whole = x in region.integers
    still = [ONE, TWO, *lower, *upper, ZERO, *(() if is_whole else (HALF, MINUS_ONE)), num(3)]
    if fixed:
        return list(dict.fromkeys(value for value in still if not value.free))
    growing = [add(t, 2), power(add(t, 2), 2)]
    moving = [*growing, *(add(end, t) for end in lower), *(() if lower else (neg(growing[0]),))]
    for size in () if is_whole else growing:
        moving += [add(end, div(1, size)) for end in lower or [ZERO]] + [sub(end, div(1, size)) for end in upper]
    defined = [fact.args[1] for fact in region.facts if fact.op == "eq" and fact.args[0] is x]
    return defined[:1] or list(dict.fromkeys((*still[:2], *moving, *still[2:])))


def _paths(goal: Goal, formula: Term, t: Term) -> Iterator[Path]:
    """The simplest first."""
    region, unknowns = Region(goal.hypotheses), heads([formula, *goal.hypotheses])
    if any(unknown.op == "call" for unknown in unknowns):
        return
    options = [_moves(region, x, t, fixed=x in formula.args[2:]) for x in unknowns]
    ranks = sorted(islice(product(*(range(len(each)) for each in options)), _MOST_RANKED), key=sum)
    for rank in ranks[:_MOST_PATHS]:
        path = {x: each[place] for x, each, place in zip(unknowns, options, rank, strict=True)}
        for _ in unknowns:
            path = {x: substitute(value, path) for x, value in path.items()}
        if names_in(*path.values()) <= t.free:
            yield path


def diverging_paths(goal: Goal, search: Search, formula: Term, t: Term) -> Iterator[tuple[Path, Term]]:
    """Each with a bound on the ratio of the larger side to the smaller, which seems to tend to 0."""
    small, large = formula.args[:2]
    is_plain = "at" not in all_of(formula, *goal.hypotheses).ops
    along = Expansion(region_of((integer(t), le(1, t))), COUNTED)
    for count, path in enumerate(_paths(goal, formula, t)):
        search.spend(count % 4 == 0 if is_plain and formula.ops.isdisjoint(COUNTED) else _WORK_OF_A_SUM)
        on_path = substitute if is_plain else instantiated
        ratio = along.of(on_path(apply("abs", div(large, small)), path))
        if _vanishes(ratio, t, _FAR if ratio.ops.isdisjoint(COUNTED) else _NEAR):
            holds = on_path(all_of(*goal.hypotheses, lt(0, small)), path)
            if all(truth(holds, {t: Fraction(value)}, 256) is not False for value in (1, 2, 30)):
                yield from ((path, bound) for bound in _envelopes(ratio, t))


def _values(term: Term, t: Term, places: tuple[int, ...]) -> Iterator[float | None]:
    for place in places:
        value = approximate(term, {t: Fraction(place)}, 8)
        yield float(value) if value is not None and isfinite(value) else None


def _vanishes(ratio: Term, t: Term, places: tuple[int, ...]) -> bool:
    previous = None
    for current in _values(ratio, t, places):
        if current is None or (previous is not None and current > _SLOWEST_DECAY * previous):
            return False
        previous = current
    return True


def _envelopes(ratio: Term, t: Term) -> Iterator[Term]:
    """The ratio itself, or where it holds a sum, a multiple of the fastest usual rate that stays above it."""
    if ratio.ops.isdisjoint(COUNTED):
        yield ratio
        return
    for growth in (t, power(t, HALF), power(t, Fraction(1, 4)), log(add(t, 2))):
        scaled = [value or 0.0 for value in _values(mul(ratio, growth), t, (1, *_NEAR))]
        if _SLOWEST_DECAY * scaled[-1] <= scaled[-2]:
            yield div(ceil(2 * max(scaled)), growth)
            return
