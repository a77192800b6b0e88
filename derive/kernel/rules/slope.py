"""Inequalities from the sign of a derivative: consequences of the mean value theorem.

In a subgoal about the interval, the letter is the moving point, and its old value has a fresh name.
"""

from derive.kernel.derivative import continuity, differentiate
from derive.kernel.errors import require
from derive.kernel.goal import Goal
from derive.kernel.rule import rule
from derive.terms import Term
from derive.terms.build import (
    FALSE,
    INFINITY,
    MINUS_INFINITY,
    ONE,
    TRUE,
    ZERO,
    all_of,
    apply,
    conjuncts,
    is_infinite,
    le,
    lt,
    mul,
    neg,
)
from derive.terms.substitution import substitute

CLOSED, OPEN = TRUE, FALSE
"""Whether an end is a point where the gap is continuous, or is only approached."""


def _moved(goal: Goal, x: Term, *ends: Term) -> tuple[Goal, Term]:
    """The hypotheses, now about a fresh name for x."""
    require(x.op == "sym" and all(x.data not in end.free for end in ends), "a letter, and ends that are free of it")
    old = goal.region.fresh(x.data, goal.claim, x, *ends)
    facts = tuple(substitute(fact, {x: old}) for fact in goal.region.facts)
    return Goal(facts, TRUE, goal.lemmas), old


def _beyond(low: Term, high: Term, closed: bool) -> Term:
    if is_infinite(low) or is_infinite(high):
        require(not closed and low is not INFINITY and high is not MINUS_INFINITY, "an open end on the right side")
        return TRUE
    return le(low, high) if closed else lt(low, high)


def _at_end(gap: Term, x: Term, end: Term, closed: bool, side: str) -> Term:
    if closed:
        return substitute(gap, {x: end})
    return Term("limit", (x, gap, end), None if is_infinite(end) else side)


def _from_anchor(goal: Goal, x: Term, anchor: Term, kind: Term, strict_slope: Term, rising: bool) -> tuple[Goal, ...]:
    gap, relation, closed = goal.gap, goal.claim.op, kind is CLOSED
    require(relation != "ne", "an equation or an inequality")
    by_slope = relation == "lt" and strict_slope is TRUE
    moved, old = _moved(goal, x, anchor)

    def onward(first: Term, second: Term, weak: bool) -> Term:
        return _beyond(first, second, weak) if rising else _beyond(second, first, weak)

    slope = differentiate(gap, x)
    slope_relation = "eq" if relation == "eq" else "lt" if by_slope else "le"
    signed_slope = apply(slope_relation, ZERO, slope.value if rising else neg(slope.value))
    side = goal.needs(onward(anchor, x, closed and not by_slope))
    start = apply("le" if by_slope else relation, ZERO, _at_end(gap, x, anchor, closed, "+" if rising else "-"))
    interior = all_of(onward(anchor, x, False), onward(x, old, False))
    return (
        side,
        _continuous(moved, gap, x, onward(anchor, x, closed), onward(x, old, True)),
        goal.needs(start, side.claim),
        moved.becomes(all_of(_unknown(moved, slope.conditions, interior), signed_slope), interior),
    )


def _unknown(goal: Goal, conditions: Term, *facts: Term) -> Term:
    """Conditions from the table come innermost first, so each is defined once the earlier ones hold."""
    region = goal.region.assuming(*facts)
    return all_of(*(part for part in conjuncts(conditions) if not region.knows(part)))


def _continuous(goal: Goal, gap: Term, x: Term, *interval: Term) -> Goal:
    return goal.becomes(_unknown(goal, continuity(gap, x), *interval), *interval)


@rule
def rising_from(goal: Goal, x: Term, anchor: Term, kind: Term, strict_slope: Term) -> tuple[Goal, ...]:
    """a <= x    g is continuous on [a, x]    0 ~ g(a)    0 <= g' on (a, x)    gives    0 ~ g(x)

    g is right minus left. At an open end, g(a) is a limit. `strict_slope` takes a strict claim from 0 < g'.
    """
    return _from_anchor(goal, x, anchor, kind, strict_slope, rising=True)


@rule
def falling_to(goal: Goal, x: Term, anchor: Term, kind: Term, strict_slope: Term) -> tuple[Goal, ...]:
    """The mirror image of `rising_from`: x <= a, and g' <= 0 on (x, a)."""
    return _from_anchor(goal, x, anchor, kind, strict_slope, rising=False)


@rule
def single_peak(
    goal: Goal, x: Term, low: Term, low_kind: Term, high: Term, high_kind: Term, weight: Term = ONE
) -> tuple[Goal, ...]:
    """a <= x <= b    g is continuous there    0 <= g(a), g(b)    0 < w and (w g')' <= 0 inside    gives    0 <= g(x)

    Then g' changes sign at most once, from + to -. With w = 1 this is concavity. A strict claim needs
    a < x < b and (w g')' < 0.
    """
    gap, relation = goal.gap, goal.claim.op
    require(relation in ("le", "lt"), "an inequality")
    moved, old = _moved(goal, x, low, high, *((weight,) if x.data not in weight.free else ()))
    require(old.data not in weight.free, "a weight without the fresh letter")
    closed_low, closed_high, weak = low_kind is CLOSED, high_kind is CLOSED, relation == "le"
    slope = differentiate(gap, x)
    interior = all_of(_beyond(low, x, False), _beyond(x, high, False))
    bend = differentiate(mul(weight, slope.value), x)
    smooth = _unknown(moved, all_of(slope.conditions, bend.conditions, lt(0, weight)), interior)
    side = goal.needs(all_of(_beyond(low, x, closed_low and weak), _beyond(x, high, closed_high and weak)))
    return (
        side,
        _continuous(moved, gap, x, _beyond(low, x, closed_low), _beyond(x, high, closed_high)),
        goal.needs(le(0, _at_end(gap, x, low, closed_low, "+")), side.claim),
        goal.needs(le(0, _at_end(gap, x, high, closed_high, "-")), side.claim),
        moved.becomes(all_of(smooth, apply(relation, ZERO, neg(bend.value))), interior),
    )
