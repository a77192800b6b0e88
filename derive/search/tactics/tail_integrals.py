"""Means under a series or an integral: integrating a tail, and expanding a power series term by term."""

from collections.abc import Iterator

from derive.kernel.binders import is_finite_range, with_body
from derive.kernel.dependence import defined, mean, outcome_for
from derive.kernel.derivative import differentiate
from derive.kernel.goal import Goal
from derive.kernel.plan import Plan
from derive.kernel.region import Region
from derive.kernel.rules.events import event_of
from derive.kernel.rules.lemmas import at_values
from derive.kernel.signs import NONNEGATIVE
from derive.search.bounding import wants_upper_bound
from derive.search.engine import Search
from derive.search.probability.variables import is_probability, is_random, limits, means_in
from derive.search.script import Script
from derive.search.tactic import tactic
from derive.terms import Term
from derive.terms.build import (
    INFINITY,
    MINUS_ONE,
    ONE,
    ZERO,
    add,
    apply,
    div,
    eq,
    factors_of,
    le,
    lt,
    mul,
    neg,
    power,
    sub,
)
from derive.terms.inspection import letters_of
from derive.terms.substitution import instance, substitute


def _over_means(goal: Goal) -> Iterator[tuple[Term, Term]]:
    """Each series or integral whose body is a multiple of one mean, and that mean."""
    if "expect" in goal.claim.ops:
        for binder in goal.claim.walk(into_binders=False):
            if binder.op in ("sum", "integral") and not is_finite_range(binder):
                averages = [factor for factor in factors_of(binder.args[1]) if factor.op == "expect"]
                if len(averages) == 1:
                    yield binder, averages[0]


def _is_new(goal: Goal, search: Search, step: Plan) -> bool:
    remaining = search.subgoals(goal, step.rule, *step.args)
    return bool(remaining and remaining[-1].hypotheses != goal.region.facts)


@tactic(cost=1, order=7, routine=True)
def integrate_tails(goal: Goal, search: Search) -> Iterator[Plan]:
    for binder, average in _over_means(goal):
        if not is_probability(average) or binder.args[3] is not INFINITY:
            continue
        t = binder.args[0]
        normal = Region(
            (*(fact for fact in goal.region.facts if t.data not in fact.free), lt(binder.args[2], t))
        ).algebra.normal
        tail, weight = with_body(binder, t, average), substitute(binder.args[1], {average: ONE})
        if binder.op == "sum":
            yield from (step for step in [Plan("tail_sum", (tail,))] if _is_new(goal, search, step))
            continue
        exponent = normal(add(div(mul(sub(t, binder.args[2]), differentiate(weight, t).value), weight), 1))
        step = Plan("tail_integral", (tail, exponent))
        if t.data in exponent.free:
            continue
        exact = ONE if exponent is ONE else mul(exponent, power(sub(t, binder.args[2]), sub(exponent, 1)))
        whole, ratio = with_body(binder, t, mul(exact, average)), normal(div(weight, exact))
        script = Script(goal, search)
        if goal.claim is defined(binder) and script.apply(step):
            yield script.plan(None if ratio is ONE else Plan("dominated", (eq(0, 0), ratio, whole)))
        elif goal.is_comparison and eq(binder, mul(ratio, whole)) not in goal.hypotheses:
            multiple = Plan("termwise", (ZERO, ratio, whole, MINUS_ONE, binder))
            exists = Plan("dominated", (eq(0, 0), div(1, ratio), binder))
            steps = (
                Plan("have", (defined(whole),), (exists,)),
                step,
                Plan("have", (eq(binder, mul(ratio, whole)),), (multiple,)),
            )
            if all(map(script.apply, steps)):
                yield script.plan()


@tactic(cost=2, order=12, routine=True)
def integrate_a_tail_bound(goal: Goal, search: Search) -> Iterator[Plan]:
    """A hypothesis that bounds P(u > t) for every t bounds the moments of u."""
    averages = [average for average in means_in(goal.claim) if goal.is_comparison and wants_upper_bound(goal, average)]
    for fact in goal.hypotheses if averages else ():
        if len(letters_of(fact)) != 1 or "indicator" not in fact.ops:
            continue
        t = goal.region.fresh("t", goal.claim)
        stated = at_values(fact, (t,))[1]
        if stated.op not in ("le", "lt") or not is_probability(stated.args[0]):
            continue
        for average in (average for average in averages if not is_probability(average)):
            p = average.args[1].args[1] if average.args[1].op == "pow" else ONE
            weight = ONE if p is ONE else mul(p, power(t, sub(p, 1)))
            tail, exact, bound = (
                Term("integral", (t, body, ZERO, INFINITY))
                for body in (stated.args[0], mul(weight, stated.args[0]), mul(weight, stated.args[1]))
            )
            script = Script(goal, search, allowance=4)
            w = outcome_for(goal)
            moment = mean(w, power(apply("max", event_of(stated.args[0], w).args[1], 0), p))
            compare = Plan("termwise", (ZERO, ONE, bound, MINUS_ONE, exact))
            steps = (
                Plan("have", (substitute(goal.claim, {average: bound}),)),
                Plan("have", (le(exact, bound),), (compare,)),
                Plan("tail_integral", (tail, p)),
                Plan("have", (le(average, moment),), (Plan("termwise", (ZERO, ONE, moment, MINUS_ONE, average)),)),
            )
            if all(map(script.apply, steps)):
                yield script.plan()


def _size(region: Region, term: Term) -> Term:
    """The absolute value, taken factor by factor."""
    if term.op == "mul":
        return mul(*(_size(region, factor) for factor in term.args))
    if term.op == "pow":
        return power(_size(region, term.args[0]), term.args[1])
    return term if region.sign(term) <= NONNEGATIVE else apply("abs", term)


def _largest_size(region: Region, term: Term, w: Term) -> Term | None:
    factors = factors_of(term.args[0] if term.op == "abs" else term)
    low, high = limits(region, mul(*(factor for factor in factors if is_random(factor, w))), w)
    if not low or not high:
        return None
    constant = mul(*(factor for factor in factors if not is_random(factor, w)))
    return mul(_size(region, constant), high if low in (ZERO, neg(high)) else apply("max", neg(low), high))


@tactic(cost=1, order=5, routine=True)
def means_are_summable(goal: Goal, search: Search) -> Iterator[Plan]:
    """Compare each mean with a bound on its body, or with a hypothesis about every tail."""
    for binder, average in _over_means(goal) if goal.claim.op == "defined" else ():
        if binder is not goal.claim.args[0]:
            continue
        letter, w = binder.args[0], outcome_for(goal, average)
        inside = goal.region.inside(binder, letter)
        size = _largest_size(inside, instance(average, w), w)
        sizes = [size] if size and not (is_probability(average) and binder.args[1] is average) else []
        for fact in goal.hypotheses:
            stated = at_values(fact, (letter,))[1] if len(letters_of(fact)) == 1 else fact
            if stated.op in ("le", "lt") and stated.args[0] is average:
                sizes = [stated.args[1], *sizes]
        weight = substitute(binder.args[1], {average: ONE})
        for size in sizes:
            majorant = mul(_size(inside, weight), size)
            small = Plan("have", (le(apply("abs", average), size),))
            yield Plan("dominated", (le(0, 0), ONE, with_body(binder, letter, majorant)), (None, None, small))
        if binder.op == "sum" and weight is ONE and not sizes and average.args[1].op != "abs":
            yield Plan("exchange_mean", (binder,))


@tactic(cost=0, order=19, routine=True)
def series_under_the_mean(goal: Goal, search: Search) -> Iterator[Plan]:
    for binder, average in _over_means(goal) if goal.is_comparison else ():
        if is_probability(average) or len(means_in(goal.claim)) != 1:
            continue
        letter, w = binder.args[0], outcome_for(goal, average)
        body = mul(substitute(binder.args[1], {average: ONE}), instance(average, w))
        gathered, exchanged = with_body(binder, letter, mean(w, body)), mean(w, with_body(binder, letter, body))
        script = Script(goal, search, allowance=4)
        # A mean of a series that the claim does not mention exists only by absolute convergence.
        if not goal.region.is_defined(exchanged):
            script.apply(Plan("have", (defined(with_body(binder, letter, mean(w, apply("abs", body)))),)))
        steps = (
            Plan("exchange_mean", (gathered,)),
            Plan("have", (eq(binder, gathered),), (Plan("termwise", (ZERO, ONE, gathered, MINUS_ONE, binder)),)),
            Plan("rewrite", (binder, exchanged)),
        )
        if all(map(script.apply, steps)):
            yield script.plan()
