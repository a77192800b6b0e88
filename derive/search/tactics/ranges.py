"""Interval arithmetic where the claim has a margin, and cuts that set aside the places where it has none."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import takewhile

from derive.kernel.derivative import differentiate
from derive.kernel.goal import Goal
from derive.kernel.plan import Plan
from derive.kernel.rules.slope import CLOSED
from derive.numeric import enclose
from derive.search.engine import Search
from derive.search.narrowing import facts_about, tidied
from derive.search.shapes import bounds, core, has_binders, is_scalar, transcendental_atoms
from derive.search.tactic import tactic
from derive.search.tactics.slopes import end_kind, landmarks, vanishes
from derive.terms import Term
from derive.terms.build import FALSE, TRUE, le, num
from derive.terms.inspection import letters

_FEW, _MANY = 40, 700
_MAX_ORDER = 14
_STEPS = [Fraction(2) ** k for k in (*range(-14, 8), 10, 14, 20, 30, 50, 80)]
_SHARES = sorted({Fraction(k, 16) for k in range(1, 9)} | {step for step in _STEPS if step < 1})


def _is_numeric(goal: Goal, most_letters: int) -> bool:
    claim = goal.claim
    plain = not has_binders(claim) and not claim.ops & {"at", "call", "binomial", "indicator"}
    return is_scalar(goal) and claim.op != "eq" and plain and 0 < len(core(goal).free) <= most_letters


def _by_boxes(goal: Goal, search: Search, limit: int) -> Iterator[Plan]:
    plan = Plan("boxes", (num(limit),))
    simplified = search.subgoals(goal, "simplify")
    if not simplified:
        return
    target = goal if goal.claim.free == simplified[0].claim.free else simplified[0]
    search.spend(limit * (20 + target.claim.size) // 300)
    if not target.region.names <= target.claim.free:
        plan = Plan("keep", facts_about(target.region, target.claim.free), (None, plan))
    yield plan if target is goal else Plan("simplify", (), (plan,))


def _has_margin(goal: Goal, search: Search) -> bool:
    return all(value != 0 for value in search.sampler.values(goal.hypotheses, goal.gap))


@tactic(cost=1, order=35)
def few_boxes(goal: Goal, search: Search) -> Iterator[Plan]:
    if _is_numeric(goal, 2):
        yield from _by_boxes(goal, search, _FEW)


@tactic(cost=3, order=20)
def many_boxes(goal: Goal, search: Search) -> Iterator[Plan]:
    if not _is_numeric(goal, 3):
        return
    if all(all(bounds(goal.region, x)) for x in letters(core(goal))) and _has_margin(goal, search):
        yield from _by_boxes(goal, search, _MANY)


def _value(term: Term, point: dict[Term, Fraction]) -> Fraction | None:
    """Roughly, but with the right sign."""
    ball = enclose(term, point, 400)
    if ball is None or (ball.contains(0) and not ball.is_zero()):
        return None
    sign = int(ball > 0) - int(ball < 0)
    return Fraction(float(ball)) or Fraction(sign, 10**300) if abs(ball) < 1e300 else Fraction(sign * 10**300)


def _simple_between(a: Fraction, b: Fraction) -> Fraction:
    middle, denominator = (a + b) / 2, 1
    while not min(a, b) < (found := Fraction(round(middle * denominator), denominator)) < max(a, b):
        denominator *= 2
    return found


@dataclass(frozen=True)
class _Place:
    """An end of the region or a zero of the gap. Both fields are None at infinity."""

    point: Term | None
    value: Fraction | None


def _walk(start: _Place, stop: _Place, direction: int) -> list[Fraction]:
    """Points from one place to about half way to the next."""
    if start.value is None:
        return [(stop.value or 0) - direction * step for step in _STEPS[:12:-1]]
    if stop.value is None:
        return [start.value + direction * step for step in _STEPS[:14]]
    return [start.value + share * (stop.value - start.value) * Fraction(15, 16) for share in _SHARES[:-1]]


def _last_with_one_sign(term: Term, x: Term, points: list[Fraction]) -> Fraction | None:
    signs = ((point, value > 0) for point in points if (value := _value(term, {x: point})))
    first = next(signs, None)
    run = [point for point, _ in takewhile(lambda row: first and row[1] == first[1], signs)]
    return _simple_between(run[-3], run[-2]) if len(run) >= 3 else None


def _order_of_contact(goal: Goal, x: Term, point: Term) -> tuple[int, Term]:
    """How many derivatives of the gap vanish at the point, and the first that does not."""
    order, slope = 0, goal.gap
    while order < _MAX_ORDER and vanishes(goal, slope, x, point):
        order, slope = order + 1, goal.region.algebra.normal(differentiate(slope, x).value)
    return order, slope


def _by_derivatives(goal: Goal, search: Search, x: Term, point: Term, rising: bool, order: int) -> Plan | None:
    """The mean value theorem, as many times over as the gap has derivatives that vanish at the point."""
    if goal.claim.op == "and":
        parts = search.subgoals(goal, "split") or ()
        last = _by_derivatives(parts[-1], search, x, point, rising, order) if parts else None
        return Plan("split", (), (*[None] * (len(parts) - 1), last))
    if order == 0:
        return None
    strict = TRUE if goal.claim.op == "lt" else FALSE
    normalised = search.subgoals(goal, "normalise")
    if not normalised:
        return None

    def onward(part: Goal) -> Plan | None:
        return _by_derivatives(part, search, x, point, rising, order - 1)

    rule = "rising_from" if rising else "falling_to"
    return Plan("normalise", (), (tidied(normalised[0], search, rule, x, point, CLOSED, strict, onward=onward),))


def _places(goal: Goal, x: Term) -> list[_Place]:
    lower, upper = (
        [_Place(end, value) for end, _ in ends if not end.free and (value := _value(end, {})) is not None]
        for ends in bounds(goal.region, x)
    )
    low = max(lower, key=lambda place: place.value or 0, default=_Place(None, None))
    high = min(upper, key=lambda place: place.value or 0, default=_Place(None, None))
    zeros = {
        value: _Place(point, value)
        for point in landmarks(goal, x)
        if (value := _value(point, {})) is not None and vanishes(goal, goal.gap, x, point)
        if (low.value is None or low.value < value) and (high.value is None or value < high.value)
    }
    return [low, *(zeros[value] for value in sorted(zeros)), high]


def _set_aside(
    goal: Goal, search: Search, x: Term, start: _Place, stop: _Place, rising: bool
) -> tuple[Term, int] | None:
    """The stretch beside a place that intervals cannot manage, and the gap's order of contact there."""
    order, guide = 0, differentiate(goal.gap, x).value
    if start.point and end_kind(goal, goal.gap, x, start.point) is CLOSED:
        order, first = _order_of_contact(goal, x, start.point)
        if order == 0:
            return None
        guide = first
    search.spend(6 + guide.size // 8)
    cut = _last_with_one_sign(guide, x, _walk(start, stop, 1 if rising else -1))
    return None if cut is None else (le(x, cut) if rising else le(cut, x), order)


def _carve(goal: Goal, search: Search, x: Term, places: list[_Place]) -> Plan | None:
    if len(places) > 2 and (zero := places[1].point):
        left, right = (search.subgoals(goal, "cases", le(x, zero)) or (goal, goal, goal))[1:]
        halves = _carve(left, search, x, places[:2]), _carve(right, search, x, places[1:])
        return Plan("cases", (le(x, zero),), (None, *halves))
    stretches = [
        (start, rising, found)
        for start, stop, rising in ((places[0], places[1], True), (places[1], places[0], False))
        if (found := _set_aside(goal, search, x, start, stop, rising))
    ]

    def cut(rest: Goal) -> Plan | None:
        if not stretches:
            search.spend(rest.claim.size)
            return Plan("boxes", (num(_MANY),))
        start, rising, (condition, order) = stretches.pop()
        parts = search.subgoals(rest, "cases", condition)
        if not parts:
            return None
        near = _by_derivatives(parts[1], search, x, start.point, rising, order) if start.point and order else None
        return Plan("cases", (condition,), (None, near, cut(parts[2])))

    return cut(goal) if stretches else None


@tactic(cost=2, order=43)
def carve_the_line(goal: Goal, search: Search) -> Iterator[Plan]:
    """Derivatives beside each zero, the search beside each singular or infinite end, and intervals between."""
    if not _is_numeric(goal, 1) or not transcendental_atoms(core(goal)):
        return
    simplified = search.subgoals(goal, "simplify")
    (x,) = letters(core(goal))
    as_written = goal.claim.free == x.free and all(
        not place.point or end_kind(goal, goal.gap, x, place.point) is CLOSED for place in _places(goal, x)
    )
    target = goal if as_written or not simplified else simplified[0]
    if plan := _carve(target, search, x, _places(target, x)):
        yield plan if target is goal else Plan("simplify", (), (plan,))
