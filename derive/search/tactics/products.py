"""Finite products, factor by factor or through logarithms."""

from collections.abc import Iterator
from itertools import permutations

from derive.kernel.binders import is_finite_range, same_range, with_body
from derive.kernel.goal import Goal
from derive.kernel.plan import Plan
from derive.kernel.signs import POSITIVE
from derive.search.bounding import wants_lower_bound, wants_upper_bound
from derive.search.engine import Search
from derive.search.script import Script
from derive.search.shapes import is_scalar
from derive.search.sums import alignment
from derive.search.sums.gathering import survives_sampling, under_one_binder
from derive.search.sums.views import BINDERS, binders_of, normal_or_none, opened, outermost
from derive.search.tactic import tactic
from derive.terms import Term
from derive.terms.build import ONE, ZERO, add, apply, div, eq, exp, le, log, mul, power, sub
from derive.terms.substitution import instance


def _products(goal: Goal) -> list[Term]:
    if not is_scalar(goal) or "product" not in goal.claim.ops:
        return []
    return [part for part in outermost([goal.claim], BINDERS) if part.op == "product" and is_finite_range(part)]


@tactic(cost=1, order=12, routine=True)
def products_as_sums(goal: Goal, search: Search) -> Iterator[Plan]:
    script = Script(goal, search, 1)
    for binder in binders_of(goal, ("product",)) if _products(goal) else ():
        if is_finite_range(binder) and goal.region.sign(binder) <= POSITIVE:
            script.apply(Plan("product_as_sum", (binder,)))
    if script.steps:
        alignment.expand(script)
        yield script.plan()


def _factor_for(goal: Goal, binder: Term, k: Term, side: Term) -> Term | None:
    """A term whose product over the range is the side, if that is a power or the exponential of a sum."""
    count = add(sub(binder.args[3], binder.args[2]), 1)
    if side.op == "pow" and not side.ops & BINDERS:
        share = normal_or_none(goal.region, div(side.args[1], count))
        return power(side.args[0], share) if share else None
    logarithm = normal_or_none(goal.region, log(side)) if side is not ZERO else None
    if logarithm and not logarithm.ops & {"sum"}:
        return exp(div(logarithm, count)) if logarithm is not ZERO else ONE
    for step in under_one_binder(goal.region, logarithm, apply("sum", *binder.args)) if logarithm else ():
        constant, *pairs = step.args
        return exp(add(constant, *map(mul, pairs[::2], (instance(part, k) for part in pairs[1::2]))))
    return None


@tactic(cost=0, order=38, routine=True, decisive=True)
def factor_against_factor(goal: Goal, search: Search) -> Iterator[Plan]:
    return (step for step in _factorwise(goal, search) if survives_sampling(goal, step, search))


@tactic(cost=1, order=11, routine=True)
def compare_factors(goal: Goal, search: Search) -> Iterator[Plan]:
    return _factorwise(goal, search)


def _factorwise(goal: Goal, search: Search) -> Iterator[Plan]:
    products = _products(goal)
    relation = eq if goal.claim.op == "eq" else le
    for first, second in permutations(products[:3], 2):
        is_useful = relation is eq or (wants_upper_bound(goal, first) and wants_lower_bound(goal, second))
        if is_useful and same_range(goal.region, first, second):
            yield Plan("factorwise", (relation(first, second),))
    for place, side in enumerate(goal.claim.args if products else ()):
        other = goal.claim.args[1 - place]
        k = opened(goal, side)[0] if side in products and "product" not in other.ops else None
        if k and (factor := _factor_for(goal, side, k, other)):
            bound = with_body(side, k, factor)
            script = Script(goal.assuming(fact := relation(*(side, bound)[:: 1 - 2 * place])), search, 1)
            if script.apply(Plan("eliminate", (bound, other))):
                yield Plan("factorwise", (fact,), (None, None, script.plan()))
