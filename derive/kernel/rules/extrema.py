"""Suprema and infima over a letter. The rules are stated for a supremum, and mirrored for an infimum.

One is defined if its set is not empty, and its body is defined throughout the set and bounded there.
"""

from derive.kernel.asymptotics import Asymptotics, far_out
from derive.kernel.errors import require
from derive.kernel.goal import Goal
from derive.kernel.rule import rule
from derive.kernel.valuation import converging, infinite, opened, require_fresh, valued
from derive.terms import Term
from derive.terms.build import INFINITY, MINUS_INFINITY, all_of, conjuncts, eq, integer, is_infinite, le
from derive.terms.substitution import instance


def _within(extremum: Term, value: Term, bound: Term) -> Term:
    require(extremum.op in ("sup", "inf"), "a supremum or an infimum")
    return le(value, bound) if extremum.op == "sup" else le(bound, value)


def _bounds(goal: Goal, extremum: Term, bound: Term) -> Goal:
    x = opened(goal, extremum, bound)
    return goal.needs(_within(extremum, instance(extremum, x), bound), instance(extremum, x, 2))


def _admits(goal: Goal, extremum: Term, point: Term) -> Goal:
    require(extremum.op in ("sup", "inf"), "a supremum or an infimum")
    return goal.needs(all_of(goal.needs_defined(point).claim, instance(extremum, point, 2)))


@rule
def attained_at(goal: Goal, extremum: Term, point: Term) -> tuple[Goal, ...]:
    """C(p)    C(x) |- f(x) <= f(p)    gives    sup f = f(p)"""
    admitted = _admits(goal, extremum, point)
    value, goal = instance(extremum, point), goal.assuming(admitted.claim)
    return admitted, _bounds(goal, extremum, value), valued(goal, extremum, value)


@rule
def approached_along(goal: Goal, extremum: Term, t: Term, path: Term, value: Term) -> tuple[Goal, ...]:
    """C(p(t)) for all large integers t    f(p(t)) tends to v    C(x) |- f(x) <= v    gives    sup f = v"""
    require(extremum.op in ("sup", "inf") and extremum.data is None, "a bound that need not be attained")
    require_fresh(goal, t, extremum, value)
    whole = goal.region.assuming(integer(t))
    parts = conjuncts(instance(extremum, path, 2))
    condition = all_of(*(part for part in parts if not (part.op == "integer" and whole.knows(part))))
    holds, constants = far_out(goal.region, t, Asymptotics.holds, all_of(le(path, path), condition), whole=True)
    require(holds, "a path that stays in the set")
    limit = eq(Term("limit", (t, instance(extremum, path), INFINITY), "n"), value)
    if value is (INFINITY if extremum.op == "sup" else MINUS_INFINITY):
        x = opened(goal, extremum)
        everywhere = goal.assuming(instance(extremum, x, 2)).needs_defined(instance(extremum, x))
        return goal.needs_defined(*constants), goal.needs(limit), everywhere, infinite(goal, extremum, value)
    require(not is_infinite(value), "a value that a non-empty set can give")
    return (
        goal.needs_defined(*constants),
        goal.needs(limit),
        _bounds(goal, extremum, value),
        valued(goal, extremum, value),
    )


@rule
def least_bound(goal: Goal, extremum: Term, bound: Term) -> tuple[Goal, ...]:
    """sup f is defined    C(x) |- f(x) <= c    gives    sup f <= c"""
    fact, x = _within(extremum, extremum, bound), opened(goal, extremum, bound)
    each = goal.becomes(_within(extremum, instance(extremum, x), bound), instance(extremum, x, 2))
    return goal.needs_defined(extremum, bound), each, goal.assuming(fact)


@rule
def bound_at(goal: Goal, extremum: Term, point: Term) -> tuple[Goal, ...]:
    """sup f is defined    C(p)    gives    f(p) <= sup f"""
    admitted, value = _admits(goal, extremum, point), instance(extremum, point)
    return admitted, goal.needs_defined(extremum), goal.assuming(_within(extremum, value, extremum))


@rule
def bounded_set(goal: Goal, extremum: Term, bound: Term, witness: Term) -> tuple[Goal, ...]:
    """Some x has C(x)    C(x) |- f(x) <= c    gives    sup f is defined

    The witness is a point, or another supremum or infimum over the same set that is defined.
    """
    require(extremum.op in ("sup", "inf") and extremum.data is None, "a bound that need not be attained")
    x = opened(goal, extremum, witness)
    if witness.op in ("sup", "inf") and instance(witness, x, 2) is instance(extremum, x, 2):
        inhabited = goal.needs_defined(witness)
    else:
        inhabited = _admits(goal, extremum, witness)
    return inhabited, _bounds(goal, extremum, bound), converging(goal, extremum)
