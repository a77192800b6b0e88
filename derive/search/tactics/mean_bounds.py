"""Comparing expectations: by symmetry, by a second moment, by a chord, and for a maximum."""

from collections.abc import Iterator
from itertools import combinations, islice, permutations

from derive.kernel.dependence import almost, declare, mean, outcome_for
from derive.kernel.derivative import differentiate
from derive.kernel.goal import Goal
from derive.kernel.plan import Plan
from derive.search.bounding import congruence, wants_lower_bound, wants_upper_bound, with_bound
from derive.search.engine import Search
from derive.search.lemmas import GENERIC, with_instance
from derive.search.probability.steps import by_termwise
from derive.search.probability.symmetry import exchanges, mirror_images
from derive.search.probability.variables import (
    cases_at,
    declarations,
    is_probability,
    limits,
    means_in,
    variables,
)
from derive.search.script import Script, defined_then
from derive.search.sums.gathering import under_one_binder
from derive.search.tactic import tactic
from derive.search.tactics.arithmetic import BY_ARITHMETIC
from derive.terms import Term
from derive.terms.build import HALF, ONE, TRUE, ZERO, add, div, eq, exp, le, log, mul, neg, power, sqrt, sub
from derive.terms.substitution import instance, substitute


@tactic(cost=1, order=12, routine=True)
def by_symmetry(goal: Goal, search: Search) -> Iterator[Plan]:
    """Two means in the claim are equal, since a change of variables keeps the joint distribution."""
    region = goal.region
    if not goal.is_comparison or not any(fact.ops & {"identical", "law"} for fact in region.facts):
        return
    for first, second in combinations(means_in(goal.claim)[:4], 2):
        w = outcome_for(goal)
        for old, new in ((first, second), (second, first)):
            if next(exchanges(goal, instance(old, w), instance(new, w), w), None):
                yield Plan("same_distribution", (old, new), (None, None, Plan("rewrite", (new, old))))
                break


@tactic(cost=2, order=40)
def add_a_mirror_image(goal: Goal, search: Search) -> Iterator[Plan]:
    averages = means_in(goal.claim)
    if goal.is_comparison and len(averages) == 1 and any(fact.ops & {"identical", "law"} for fact in goal.hypotheses):
        w = outcome_for(goal)
        for image in mirror_images(goal, instance(averages[0], w), w):
            alike = goal.becomes(declare("identical", w, instance(averages[0], w), image))
            if eq(mean(w, image), averages[0]) not in goal.hypotheses and search.solve(alike, 0):
                half = div(add(averages[0], mean(w, image)), 2)
                yield Plan(
                    "same_distribution",
                    (averages[0], mean(w, image)),
                    (None, None, Plan("rewrite", (averages[0], half))),
                )


@tactic(cost=1, order=6, routine=True)
def by_the_second_moment(goal: Goal, search: Search) -> Iterator[Plan]:
    """E|u| <= sqrt(E u^2), where the claim has no other mean and the variables are independent."""
    averages = means_in(goal.claim) if goal.is_comparison and declarations(goal.region, "independent") else []
    if len(averages) == 1 and wants_upper_bound(goal, averages[0]):
        w, body = averages[0].args
        if body.op == "abs" or (body.op == "pow" and body.args[1] is HALF):
            square = mean(w, power(body.args[0], 2) if body.op == "abs" else body.args[0])
            one = by_termwise(mean(w, ONE), ONE)
            total = Plan("have", (eq(mean(w, ONE), ONE),), (one.plan, BY_ARITHMETIC))
            bound = Plan("cauchy_schwarz", (square, mean(w, ONE), averages[0]), (*[None] * 5, total))
            fact = le(averages[0], sqrt(square))
            source = Plan("have", (fact,), (defined_then(goal.needs(fact), bound),))
            yield with_bound(goal, averages[0], sqrt(square), source)


@tactic(cost=1, order=6, routine=True)
def below_the_chord(goal: Goal, search: Search) -> Iterator[Plan]:
    """A convex function of a bounded variable lies below the line through its values at the ends."""
    for average in means_in(goal.claim) if goal.is_comparison else ():
        w, body = average.args
        found = variables(body, w)
        if len(found) != 1 or body.op not in ("exp", "pow", "abs", "max") or not wants_upper_bound(goal, average):
            continue
        low, high = limits(goal.region, found[0], w) if found[0].free <= body.free else (None, None)
        if low and high:
            first, last = (substitute(body, {found[0]: end}) for end in (low, high))
            slope = goal.region.algebra.normal(div(sub(last, first), sub(high, low)))
            line = by_termwise(average, sub(first, mul(slope, low)), (slope, mean(w, found[0])))
            fact = le(average, line.value)
            yield with_bound(
                goal, average, line.value, Plan("have", (fact,), (defined_then(goal.needs(fact), line.plan),))
            )


@tactic(cost=1, order=4, routine=True)
def below_a_polynomial(goal: Goal, search: Search) -> Iterator[Plan]:
    """Read the bound on E u(X) as the mean of a polynomial in X, through the moments that the hypotheses name."""
    if goal.claim.op != "le" or (average := goal.claim.args[0]).op != "expect" or is_probability(average):
        return
    (w, body), region, bound = average.args, goal.region, goal.claim.args[1]
    found = variables(body, w)
    if len(found) != 1 or not found[0].free <= body.free:
        return
    script, slope = Script(goal, search, allowance=5), ZERO
    for case in cases_at(region, found, ("eq", "le")):
        moment, value = case.conclusion.args
        if moment.op == "expect" and moment is not average and (not case.values or script.apply(case.step)):
            if value is ZERO and instance(moment, w) is found[0] and case.conclusion.op == "eq":
                x = region.fresh("x", goal.claim)
                slope = substitute(differentiate(substitute(body, {found[0]: x}), x).value, {x: ZERO})
            elif value.free:
                bound = substitute(bound, {value: moment})
    if bound is goal.claim.args[1] and "expect" not in bound.ops:
        return
    if body.op != "pow" and slope is not ZERO and "derivative" not in slope.ops:
        bound = add(bound, mul(region.algebra.normal(slope), mean(w, found[0])))
    if "expect" in bound.ops and bound is not goal.claim.args[1]:
        for step in islice(under_one_binder(region, sub(bound, average), average), 1):
            if script.apply(Plan("have", (le(average, bound),), (step,))):
                yield script.plan()


def _softening_rates(goal: Goal, average: Term) -> Iterator[Term]:
    """Those that the claim shows, and the one at which the bound has the slope of log(n) / s in n."""
    for part in goal.claim.walk():
        if part.op == "exp" and average in part.args[0].walk():
            yield goal.region.algebra.normal(div(part.args[0], average))
    size, target = average.args[1].args[3], goal.claim.args[1]
    if goal.claim.args[0] is average and size.op == "sym" and size.data in target.free and "sum" not in target.ops:
        yield goal.region.algebra.normal(div(1, mul(size, differentiate(target, size).value)))
    if goal.claim.args[0] is average and "sum" in target.ops and target.op == "mul":
        yield goal.region.algebra.normal(div(1, mul(*(part for part in target.args if "sum" not in part.ops))))


@tactic(cost=1, order=6)
def soften_a_maximum(goal: Goal, search: Search) -> Iterator[Plan]:
    """exp(s E max u_k) <= E exp(s max u_k) <= the sum of E exp(s u_k)."""
    for average in means_in(goal.claim) if goal.is_comparison and "maximum" in goal.claim.ops else ():
        w, largest = average.args
        if largest.op != "maximum" or not wants_upper_bound(goal, average):
            continue
        for rate in _softening_rates(goal, average):
            index, term, *ends = largest.args
            total = Term("sum", (index, mean(w, exp(mul(rate, term))), *ends))
            inside, height = Term("sum", (index, exp(mul(rate, term)), *ends)), exp(mul(rate, average))
            constant, slope = mul(height, sub(1, mul(rate, average))), mul(height, rate)
            tangent = Plan("jensen", (neg(constant), neg(slope), average, ONE, mean(w, inside)))
            line = le(add(1, GENERIC), exp(GENERIC))
            at_gap = with_instance(TRUE, line, mul(rate, sub(largest, average)), None, None)
            convex = Plan("generic_outcome", (), (at_gap,))
            one_term = Plan("extreme_term", (largest,), (None, Plan("nonnegative_terms", (inside,))))
            logarithms = Plan("increasing", (height, exp(log(total))))
            script = Script(goal, search, allowance=4)
            steps = (
                Plan("have", (substitute(goal.claim, {average: div(log(total), rate)}),)),
                Plan("exchange_mean", (total,)),
                Plan(
                    "have",
                    (almost(w, le(exp(mul(rate, largest)), inside)),),
                    (Plan("generic_outcome", (), (one_term,)),),
                ),
                Plan("have", (almost(w, le(add(constant, mul(slope, largest)), exp(mul(rate, largest)))),), (convex,)),
                Plan("have", (le(height, mean(w, inside)),), (tangent,)),
                Plan("have", (le(mul(rate, average), log(total)),), (logarithms,)),
            )
            if all(map(script.apply, steps)):
                yield script.plan()


@tactic(cost=1, order=1, routine=True)
def known_bound(goal: Goal, search: Search) -> Iterator[Plan]:
    for average in means_in(goal.claim) if goal.is_comparison else ():
        for fact in goal.hypotheses:
            for side, wanted in enumerate((wants_upper_bound, wants_lower_bound)) if fact.op in ("le", "lt") else ():
                bound = fact.args[1 - side]
                if fact.args[side] is average and bound.free and average not in bound.walk() and wanted(goal, average):
                    yield with_bound(goal, average, bound, None)


@tactic(cost=0, order=4, routine=True)
def carry_a_bound_outwards(goal: Goal, search: Search) -> Iterator[Plan]:
    """The claim is a known bound on a binder, inside the same increasing context on both sides."""
    if goal.claim.op == "le" and goal.claim.ops & {"expect", "sum", "product"}:
        left, right = goal.claim.args
        bounds = (fact.args for fact in goal.hypotheses if fact.op in ("le", "lt") and fact.args[0].free)
        if any(part is not left and substitute(left, {part: bound}) is right for part, bound in bounds):
            yield from filter(None, [congruence(left, right)])


@tactic(cost=1, order=12, routine=True)
def share_with_a_copy(goal: Goal, search: Search) -> Iterator[Plan]:
    """A mean in one variable is also the average of itself and the same mean in a copy that the claim mentions."""
    averages = means_in(goal.claim) if goal.is_comparison and declarations(goal.region, "identical") else []
    w = outcome_for(goal)
    uses = {average: variables(instance(average, w), w) for average in averages}
    for average, other in permutations(averages, 2):
        if len(uses[average]) == 1 and len(uses[other]) == 2 and uses[average][0] in uses[other]:
            copy = next(use for use in uses[other] if use is not uses[average][0])
            twin = mean(w, substitute(instance(average, w), {uses[average][0]: copy}))
            if twin not in averages:
                shared = substitute(goal.claim, {average: div(add(average, twin), 2)})
                for step in islice(under_one_binder(goal.region, sub(*shared.args[::-1]), average), 1):
                    yield Plan("same_distribution", (average, twin), (None, None, Plan("have", (shared,), (step,))))
