"""Both sides of a claim under one binder."""

from collections.abc import Iterator
from itertools import combinations, product

from derive.kernel.binders import LINEAR, of_constant, same_range
from derive.kernel.errors import RuleError
from derive.kernel.goal import Goal
from derive.kernel.plan import Plan
from derive.kernel.region import Region
from derive.kernel.signs import NONZERO
from derive.search.engine import Search
from derive.search.script import then
from derive.search.sums.views import by_range, linear_forms, normal_or_none, outermost, stated
from derive.terms import Term
from derive.terms.build import HALF, MINUS_ONE, ONE, ZERO, add, apply, conjuncts, div, mul, neg, sub

_ENOUGH_SAMPLES = 10


def under_one_binder(region: Region, gap: Term, like: Term) -> Iterator[Plan]:
    """The steps that read the whole gap as one binder with the range of `like`."""
    for coefficients, rest in linear_forms(region, gap, like):
        constant = _spread(region, like, rest)
        is_hidden = any(same_range(region, like, other) for other in outermost([rest], LINEAR))
        if constant is not None and not is_hidden:
            yield Plan("termwise", (constant, *(part for binder, c in coefficients.items() for part in (c, binder))))


def _spread(region: Region, like: Term, rest: Term) -> Term | None:
    """The constant whose sum, integral or mean over the range is `rest`."""
    if rest is ZERO:
        return ZERO
    try:
        mass = of_constant(region, like, ONE)
    except RuleError:
        return None
    constant = normal_or_none(region, div(rest, mass))
    return constant if constant and (region.sign(mass) <= NONZERO or region.is_defined(constant)) else None


def ranges_in(region: Region, term: Term) -> list[Term]:
    return [group[0] for group in by_range(region, outermost([term], LINEAR))]


def gathered(goal: Goal) -> Iterator[Plan]:
    likes = ranges_in(goal.region, goal.claim)
    for like in likes if len(likes) <= 2 else ():
        yield from under_one_binder(goal.region, goal.gap, like)


def with_slack(goal: Goal, part: Term, like: Term) -> Iterator[Plan]:
    """Prove termwise that a part of the gap has the right sign, and leave the rest of it."""
    relation = "eq" if goal.claim.op == "eq" else "le"
    rest = goal.region.algebra.normal(sub(goal.gap, part))
    for step in under_one_binder(goal.region, part, like):
        for first, second in dict.fromkeys(((relation, goal.claim.op), (goal.claim.op, relation))):
            yield then(goal, Plan("transitive", (apply(first, ZERO, part), apply(second, ZERO, rest))), step)


def parts_of_the_gap(goal: Goal, like: Term) -> Iterator[Term]:
    """The binders of one range without the rest, and the gap less multiples of hypotheses about such binders."""
    region = goal.region
    form = next(linear_forms(region, goal.gap, like), None)
    coefficients, rest = form or ({}, goal.gap)
    if coefficients and rest is not ZERO:
        yield add(*(mul(c, binder) for binder, c in coefficients.items()))
    options = []
    stated_sums = [fact for fact in stated(goal) if like.op in fact.ops and fact.op != "ne"]
    for fact in stated_sums:
        gap = sub(fact.args[1], fact.args[0])
        own = next(linear_forms(region, gap, like), None)
        if (own and own[1] is not ZERO) or (own and len(own[0]) > 1) or (own and fact.op == "eq"):
            weights = [normal_or_none(region, div(rest, own[1])) if own[1] is not ZERO else None, ONE, MINUS_ONE]
            weights += [mul(HALF, weights[0])] if weights[0] and len(stated_sums) > 1 else []
            weights += (sign(c) for c in coefficients.values() for sign in (add, neg))
            usable = (w for w in dict.fromkeys(weights) if w and w is not ZERO and region.is_defined(w))
            options.append([mul(w, gap) for w in usable if fact.op == "eq" or region.knows(apply("le", 0, w))][:4])
    for count in (1, 2):
        for chosen in combinations(options[:3], count):
            yield from (sub(goal.gap, add(*multiples)) for multiples in product(*chosen))


def survives_sampling(goal: Goal, step: Plan, search: Search) -> bool:
    """Whether there are samples at which to test the step's comparison of terms, and it passes them all."""
    if any(not formula.ops.isdisjoint(("expect", "almost", "integral")) for formula in (goal.claim, *goal.hypotheses)):
        return False
    remaining = search.subgoals(goal, step.rule, *step.args)
    if remaining is None or search.sampler.looks_false((each := remaining[1]).hypotheses, each.claim):
        return False
    values = search.sampler.values(each.hypotheses, add(*conjuncts(each.claim)[-1].args))
    return sum(value is not None for value in values) >= _ENOUGH_SAMPLES
