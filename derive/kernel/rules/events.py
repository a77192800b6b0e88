"""Bounds on the probability of an event, and the mean as an integral of tails."""

from itertools import product

from derive.kernel.binders import is_finite_range, rising
from derive.kernel.dependence import Place, almost, defined, mean, opened, outcome_for
from derive.kernel.errors import require
from derive.kernel.goal import Goal
from derive.kernel.rule import rule
from derive.terms import Term
from derive.terms.build import (
    INFINITY,
    ONE,
    ZERO,
    add,
    all_of,
    any_of,
    apply,
    between,
    div,
    eq,
    exp,
    implies,
    in_range,
    integer,
    le,
    lt,
    mul,
    negate,
    power,
    sub,
    summands,
)
from derive.terms.substitution import instance, substitute

MOST_EVENTS = 5
_CONNECTIVES = ("and", "or", "not", "implies")


def event_of(probability: Term, w: Term) -> Term:
    body = opened(probability, "expect", w)
    require(body.op == "indicator", "a probability")
    return body.args[0]


def chance(w: Term, event: Term) -> Term:
    return mean(w, apply("indicator", event))


@rule
def markov(goal: Goal, probability: Term, average: Term, level: Term) -> tuple[Goal, ...]:
    """P(A) <= E[u] / a, where a > 0, u >= 0, and u >= a on A."""
    w = outcome_for(goal, probability, average, level)
    u = opened(average, "expect", w)
    provided = lt(0, level), almost(w, le(0, u)), almost(w, implies(event_of(probability, w), le(level, u)))
    return goal.needs_defined(probability, average), *goal.using(le(probability, div(average, level)), *provided)


@rule
def chebyshev(goal: Goal, probability: Term, deviation: Term, level: Term) -> tuple[Goal, ...]:
    """P(A) <= E[u^2] / a^2, where a > 0 and |u| >= a on A. The body of `deviation` is u."""
    w = outcome_for(goal, probability, deviation, level)
    u = opened(deviation, "expect", w)
    square = mean(w, power(u, 2))
    provided = lt(0, level), almost(w, implies(event_of(probability, w), le(level, apply("abs", u))))
    fact = le(probability, div(square, power(level, 2)))
    return goal.needs_defined(probability, square), *goal.using(fact, *provided)


@rule
def chernoff(goal: Goal, probability: Term, variable: Term, level: Term, rate: Term) -> tuple[Goal, ...]:
    """P(A) <= exp(-s a) E exp(s u), where s >= 0 and u >= a on A. The body of `variable` is u."""
    w = outcome_for(goal, probability, variable, level, rate)
    u = opened(variable, "expect", w)
    bound = mul(exp(mul(-1, rate, level)), mean(w, exp(mul(rate, u))))
    provided = le(0, rate), almost(w, implies(event_of(probability, w), le(level, u)))
    return goal.needs_defined(probability, bound), *goal.using(le(probability, bound), *provided)


@rule
def union_bound(goal: Goal, probability: Term, *covers: Term) -> tuple[Goal, ...]:
    """P(A) <= P(B) + sum_k P(C_k) + ..., where A fails whenever all the others do."""
    w = outcome_for(goal, probability, *covers)

    def fails(cover: Term, place: Place) -> Term:
        if cover.op != "sum":
            return place.everywhere(negate(event_of(cover, w)))
        inside, index = place.enter(cover)
        return fails(instance(cover, index), inside)

    none = all_of(*(fails(cover, Place.top(goal, w, *covers)) for cover in covers))
    covered = almost(w, implies(none, negate(event_of(probability, w))))
    return goal.needs_defined(probability, *covers), *goal.using(le(probability, add(*covers)), covered)


@rule
def inclusion(goal: Goal, probability: Term, larger: Term) -> tuple[Goal, ...]:
    """P(A) <= P(B), where A implies B."""
    w = outcome_for(goal, probability, larger)
    included = almost(w, implies(event_of(probability, w), event_of(larger, w)))
    return goal.needs_defined(probability, larger), *goal.using(le(probability, larger), included)


@rule
def vanishing_mean(goal: Goal, average: Term) -> tuple[Goal, ...]:
    """u >= 0 and E u <= 0 give u = 0 almost surely."""
    w = outcome_for(goal, average)
    u = opened(average, "expect", w)
    return goal.using(almost(w, eq(u, 0)), almost(w, le(0, u)), le(average, 0))


@rule
def all_occur(goal: Goal, event: Term, indicators: Term) -> tuple[Goal, ...]:
    """A finite product of indicators is the indicator of an event that holds exactly when all of theirs do."""
    require(indicators.op == "product" and is_finite_range(indicators), "a finite product")
    k = goal.region.fresh(indicators.args[0].data, goal.claim, event, indicators)
    each = opened(indicators, "product", k)
    require(each.op == "indicator", "a product of indicators")
    every = apply("forall", k, implies(in_range(k, *indicators.args[2:]), each.args[0]))
    fact = eq(apply("indicator", event), indicators)
    return goal.needs_defined(fact), *goal.using(fact, apply("iff", event, every))


def basic_events(events: list[Term]) -> list[Term]:
    """The formulas from which connectives build the events, one of each opposite pair."""
    found: list[Term] = []
    for event in events:
        for part in basic_events(list(event.args)) if event.op in _CONNECTIVES else [event]:
            if part not in found and negate(part) not in found:
                found.append(part)
    return found


def _holds(event: Term, cell: tuple[Term, ...]) -> bool:
    if event.op not in _CONNECTIVES:
        return event in cell
    parts = [_holds(part, cell) for part in event.args]
    return {"and": all(parts), "or": any(parts), "not": not parts[0], "implies": not parts[0] or parts[-1]}[event.op]


@rule
def partition(goal: Goal, *probabilities: Term) -> tuple[Goal, ...]:
    """The events cut the outcomes into cells. The probabilities of the cells add up to each event's, and to 1."""
    w = outcome_for(goal, *probabilities)
    events = [event_of(probability, w) for probability in probabilities]
    basic = basic_events(events)
    require(0 < len(basic) <= MOST_EVENTS, "a few events")
    every = product(*((event, negate(event)) for event in basic))
    cells = {
        cell: chance(w, all_of(*cell)) for cell in every if not goal.region.knows(almost(w, negate(all_of(*cell))))
    }
    facts = [eq(add(*cells.values()), 1), *(le(0, weight) for weight in cells.values())]
    for probability, event in zip(probabilities, events, strict=True):
        facts.append(eq(probability, add(*(weight for cell, weight in cells.items() if _holds(event, cell)))))
    return goal.needs_defined(*(chance(w, event) for event in basic)), goal.assuming(*facts)


@rule
def tail_integral(goal: Goal, tail: Term, exponent: Term) -> tuple[Goal, ...]:
    """E max(u - a, 0)^p is the integral of p (t - a)^(p-1) P(u > t) from a to infinity, if either exists.

    `tail` is the integral of P(u > t), or of P(u >= t), from a.
    """
    w = outcome_for(goal, tail, exponent)
    t, probability, u = _tail_parts(goal, tail, "integral", w, exponent)
    start = tail.args[2]
    weight = ONE if exponent is ONE else mul(exponent, power(sub(t, start), sub(exponent, 1)))
    moment = mean(w, power(apply("max", sub(u, start), 0), exponent))
    integral = Term("integral", (t, mul(weight, probability), start, INFINITY))
    return _both_or_neither(goal, moment, integral, lt(0, exponent), defined(start), almost(w, defined(u)))


@rule
def tail_sum(goal: Goal, tail: Term) -> tuple[Goal, ...]:
    """E u is the sum of P(u >= k) from 1, or of P(u > k) from 0, for u = 0, 1, 2, ..., if either exists."""
    w = outcome_for(goal, tail)
    _, probability, u = _tail_parts(goal, tail, "sum", w)
    require(tail.args[2] is (ONE if event_of(probability, w).op == "le" else ZERO), "a sum over all the tails")
    return _both_or_neither(goal, mean(w, u), tail, almost(w, all_of(integer(u), le(0, u))))


def _tail_parts(goal: Goal, tail: Term, op: str, w: Term, *others: Term) -> tuple[Term, Term, Term]:
    require(tail.op == op and tail.args[3] is INFINITY and "infinity" not in tail.args[2].ops, "tails from a point on")
    _, t = Place.top(goal, w, tail, *others).enter(tail)
    probability = instance(tail, t)
    event = event_of(probability, w)
    require(event.op in ("lt", "le"), "the probability that u > t")
    level, value = event.args
    moving = [part for part in summands(level) if t.data in part.free]
    require(moving == [t] and t.data not in value.free, "the probability that u > t")
    return t, probability, sub(value, substitute(level, {t: ZERO}))


def _both_or_neither(goal: Goal, first: Term, second: Term, *provided: Term) -> tuple[Goal, ...]:
    fact = all_of(defined(first), defined(second), eq(first, second))
    return goal.using(fact, all_of(*provided), any_of(defined(first), defined(second)))


@rule
def exchange_mean(goal: Goal, binder: Term) -> tuple[Goal, ...]:
    """A series or an integral of means is the mean of the series or integral, if it converges absolutely (Fubini)."""
    require(binder.op in ("sum", "integral"), "a series or an integral")
    w = outcome_for(goal, binder)
    place, k = Place.top(goal, w, binder).enter(binder)
    body, ends = opened(instance(binder, k), "expect", w), binder.args[2:]
    exchanged = mean(w, Term(binder.op, (k, body, *ends)))
    absolute = apply("abs", body)
    converges = defined(Term(binder.op, (k, mean(w, absolute), *ends)))
    if binder.op == "integral":
        inside = between(k, *ends, strict=True)
        converges = all_of(rising(binder), converges, almost(w, apply("forall", k, implies(inside, defined(body)))))
    elif is_finite_range(binder):
        converges = defined(binder)
    else:
        positive = almost(w, place.everywhere(le(0, body)))
        converges = any_of(all_of(defined(exchanged), positive), converges)
    return goal.using(all_of(defined(binder), defined(exchanged), eq(binder, exchanged)), converges)
