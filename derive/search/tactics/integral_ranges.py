"""Bringing the integrals of a claim to one range, where they can be compared point by point."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import permutations

from derive.kernel.binders import same_range
from derive.kernel.derivative import differentiate
from derive.kernel.errors import RuleError
from derive.kernel.goal import Goal
from derive.kernel.plan import Plan
from derive.search.calculus import binders_in
from derive.search.engine import Search
from derive.search.tactic import tactic
from derive.terms import Term
from derive.terms.build import MINUS_INFINITY, MINUS_ONE, ONE, add, between, div, exp, is_infinite, le, mul, neg, sub
from derive.terms.operators import FUNCTIONS
from derive.terms.substitution import instance

_MAX_PATHS = 8


def _pairs(goal: Goal) -> Iterator[tuple[Term, Term]]:
    integrals = [binder for binder in binders_in(goal.claim) if binder.op == "integral"]
    return permutations(integrals[:4] if goal.is_comparison else (), 2)


@tactic(cost=1, order=4, routine=True)
def join_ranges(goal: Goal, search: Search) -> Iterator[Plan]:
    """Cut an integral where another with the same body ends, or turn it round."""
    for whole, part in _pairs(goal):
        x = goal.region.fresh("x", goal.claim)
        if not goal.region.algebra.equal(instance(whole, x), instance(part, x)):
            continue
        (low, high), (start, stop) = whole.args[2:], part.args[2:]
        if (low, high) == (stop, start):
            yield Plan("reverse_integral", (whole,))
        elif (low is start) != (high is stop):
            outer, cut = (high, stop) if low is start else (low, start)
            if not is_infinite(cut) and (
                is_infinite(outer) or not goal.region.knows(le(high, stop) if low is start else le(start, low))
            ):
                yield Plan("split_integral", (whole, cut))


def _paths(old: Term, new: Term, y: Term) -> Iterator[Term]:
    """The line through the ends, and then the arguments of the functions in the new body."""
    (low, high), (start, stop) = old.args[2:], new.args[2:]
    if not any(map(is_infinite, (low, high, start, stop))):
        slope = div(sub(high, low), sub(stop, start))
        yield from (add(low, mul(slope, sub(y, start))), sub(high, mul(slope, sub(y, start))))
    for part in instance(new, y).walk(into_binders=False):
        if (part.op in ("call", "pow") or part.op in FUNCTIONS) and y.data in part.free:
            yield from (inner for inner in (part.args[-1 if part.op == "call" else 0], part) if inner is not y)
    yield from (neg(y), exp(y)) if start is MINUS_INFINITY else (neg(y),)


@tactic(cost=1, order=3, routine=True)
def substitute_to_match(goal: Goal, search: Search) -> Iterator[Plan]:
    for old, new in _pairs(goal):
        y = goal.region.fresh(new.args[0].data, goal.claim)
        inside = goal.region.assuming(between(y, *new.args[2:], strict=True))
        for path in list(dict.fromkeys(_paths(old, new, y)))[:_MAX_PATHS]:
            search.spend(1)
            with suppress(RuleError):
                slope = differentiate(path, y).value
                ratio = inside.algebra.normal(div(mul(instance(old, path), slope), instance(new, y)))
                if y.data not in ratio.free and (path is not y or not same_range(goal.region, old, new)):
                    for direction in (ONE, MINUS_ONE):
                        changed = new.with_args((y, mul(instance(old, path), mul(direction, slope)), *new.args[2:]))
                        scaled = Plan("combine_integrals", (changed, y, mul(direction, ratio), instance(new, y)))
                        yield Plan("change_variable", (old, y, path, *new.args[2:], direction), (*[None] * 4, scaled))
