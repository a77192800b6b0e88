"""Bounds on a probability: inclusion, the union bound, Markov, Chebyshev and Chernoff."""

from collections.abc import Iterator

from derive.kernel.dependence import Place, mean, outcome_for
from derive.kernel.derivative import differentiate
from derive.kernel.goal import Goal
from derive.kernel.plan import Plan
from derive.kernel.rules.events import chance, event_of
from derive.search.bounding import wants_lower_bound, wants_upper_bound, with_bound
from derive.search.engine import Search
from derive.search.probability.events import threshold, unscaled
from derive.search.probability.variables import is_probability, is_random, limits, means_in
from derive.search.script import Script
from derive.search.tactic import focus, tactic
from derive.terms import Term
from derive.terms.build import (
    ONE,
    ZERO,
    add,
    all_of,
    apply,
    conjuncts,
    div,
    exp,
    factors_of,
    in_range,
    le,
    log,
    mul,
    neg,
    negate,
    power,
    sqrt,
    sub,
    summands,
)
from derive.terms.inspection import letters
from derive.terms.operators import COMPARISONS
from derive.terms.substitution import instance, substitute

_NOT_PLAIN = frozenset({"expect", "inf", "sup", "integral", "limit"})


class _Tail:
    """A probability that the claim bounds from above."""

    def __init__(self, goal: Goal, probability: Term) -> None:
        self.goal, self.region, self.probability = goal, goal.region, probability
        self.w = outcome_for(goal)
        self.event = event_of(probability, self.w)
        self.passing = threshold(self.event, self.w)
        left, right = goal.claim.args
        rest, whole = (substitute(goal.gap, {probability: value}) for value in (ZERO, ONE))
        self.target = right if left is probability else self.region.algebra.normal(div(rest, sub(rest, whole)))

    def of(self, body: Term) -> Term:
        return mean(self.w, body)

    def by(self, rule: str, bound: Term, *args: Term) -> Plan:
        return with_bound(self.goal, self.probability, bound, Plan(rule, (self.probability, *args)))

    def markov(self, u: Term, level: Term) -> Plan:
        """Under the name of the special case, where it is one."""
        if u.op == "exp":
            return self.chernoff(u.args[0], self.region.algebra.normal(log(level)), ONE)
        if u.op == "pow" and u.args[1].data == 2:
            return self.chebyshev(u.args[0], self.region.algebra.normal(sqrt(level)))
        return self.by("markov", div(self.of(u), level), self.of(u), level)

    def chebyshev(self, u: Term, level: Term) -> Plan:
        return self.by("chebyshev", div(self.of(power(u, 2)), power(level, 2)), self.of(u), level)

    def chernoff(self, u: Term, level: Term, rate: Term) -> Plan:
        return self.by("chernoff", mul(exp(mul(-1, rate, level)), self.of(exp(mul(rate, u)))), self.of(u), level, rate)

    def union(self, *covers: Term) -> Plan:
        rule = "inclusion" if len(covers) == 1 and is_probability(covers[0]) else "union_bound"
        return self.by(rule, add(*covers), *covers)

    def rates(self) -> Iterator[tuple[Term, Term, Term, bool]]:
        """(u, a, s, whether s is written in the claim). At the best s, the log of the bound falls with slope s in a."""
        if not self.passing or self.passing[0].op == "abs":
            return
        u, level = self.passing
        moving = sorted(letters(level), key=lambda x: self.region.is_integer(x) or x.data in u.free)
        for x in [x for x in moving if x.data in self.target.free][:2]:
            exponent = self.region.algebra.normal(log(self.target))
            slopes = (differentiate(term, x).value for term in (exponent, level))
            rate = self.region.algebra.normal(neg(div(*slopes)))
            if rate is not ZERO and "derivative" not in rate.ops:
                yield u, level, rate, x.data not in rate.free


def _tails(goal: Goal) -> Iterator[_Tail]:
    if goal.is_comparison and "indicator" in goal.claim.ops:
        for probability in filter(is_probability, means_in(goal.claim)):
            if wants_upper_bound(goal, probability) and not wants_lower_bound(goal, probability):
                yield _Tail(goal, probability)


_PROBABILITY = ("chains", "cited_cases", "citing", "conditioning", "events", "expectations", "mean_bounds", "tails")


def _is_concentration(goal: Goal) -> bool:
    """A number bounds the tail of a sum, or bounds a tail exponentially: no comparison at each outcome shows that."""
    if goal.claim.op not in ("le", "lt") or "indicator" not in goal.claim.ops:
        return False
    averages = means_in(goal.claim)
    rest = substitute(goal.claim, dict.fromkeys(averages, ZERO))
    if len(averages) != 1 or not is_probability(averages[0]) or rest.ops & _NOT_PLAIN:
        return False
    return "sum" in averages[0].ops or (
        "exp" in rest.ops and any(fact.op == "law" or fact.ops >= {"exp", "expect"} for fact in goal.hypotheses)
    )


@focus(*_PROBABILITY)
def is_new_concentration(goal: Goal) -> bool:
    return _is_concentration(goal) and not any("indicator" in fact.ops for fact in goal.hypotheses)


@focus(*_PROBABILITY, "arithmetic", "logic")
def is_concentration_with_facts(goal: Goal) -> bool:
    return _is_concentration(goal)


def _is_cover(term: Term) -> bool:
    return is_probability(term) or (term.op == "sum" and _is_cover(term.args[1]))


@tactic(cost=0, order=12, routine=True)
def stated_tail_bound(goal: Goal, search: Search) -> Iterator[Plan]:
    """The claim shows which other probabilities, or which mean, the bound uses."""
    for tail in _tails(goal):
        parts = summands(tail.target)
        if all(map(_is_cover, parts)):
            yield tail.union(*parts)
        averages = [factor for factor in factors_of(tail.target) if factor.op == "expect"]
        if len(averages) == 1 and not is_probability(averages[0]):
            level = goal.region.algebra.normal(div(averages[0], tail.target))
            yield tail.markov(instance(averages[0], tail.w), level)


def _covers(tail: _Tail, event: Term, place: Place) -> list[Term]:
    w = tail.w
    if event.op == "or":
        return [cover for part in event.args for cover in _covers(tail, part, place)]
    if event.op == "not" and event.args[0].op == "forall":
        letter, body = event.args[0].args
        return _covers(tail, Term("exists", (letter, negate(body))), place)
    if event.op == "exists" and len(parts := conjuncts(event.args[1])) > 3:
        index, (_, lower, upper, *rest) = event.args[0], parts
        if all_of(*parts[:3]) is in_range(index, lower.args[0], upper.args[-1]):
            return [Term("sum", (index, chance(w, all_of(*rest)), lower.args[0], upper.args[1]))]
    if event.op in ("le", "lt"):
        for side, op in ((1, "maximum"), (0, "minimum")):
            extreme = event.args[side]
            if extreme.op == op:
                _, index = place.enter(extreme)
                each = substitute(event, {extreme: instance(extreme, index)})
                return [Term("sum", (index, chance(w, each), *extreme.args[2:]))]
            if extreme.op == op[:3]:
                return [chance(w, substitute(event, {extreme: part})) for part in extreme.args]
    return [chance(w, event)]


@tactic(cost=1, order=6, routine=True)
def union_of_events(goal: Goal, search: Search) -> Iterator[Plan]:
    for tail in _tails(goal):
        covers = _covers(tail, tail.event, Place.top(goal, tail.w))
        if covers != [chance(tail.w, tail.event)]:
            yield tail.union(*covers)
        others = [part for part in tail.target.walk(into_binders=False) if _is_cover(part)]
        if others and others != list(summands(tail.target)):
            yield tail.union(*others)
        bounded = [
            fact.args[0] for fact in goal.hypotheses if fact.op in ("le", "lt", "eq") and _is_cover(fact.args[0])
        ]
        for cover in bounded[:4] if tail.probability not in bounded else ():
            step, script = (
                Plan("union_bound" if cover.op == "sum" else "inclusion", (tail.probability, cover)),
                Script(goal, search, allowance=1),
            )
            if le(tail.probability, cover) not in goal.hypotheses and script.apply(step):
                yield script.plan()


@tactic(cost=1, order=4, routine=True)
def moment_bound(goal: Goal, search: Search) -> Iterator[Plan]:
    for tail in _tails(goal):
        if not tail.passing:
            continue
        for u, level, rate, is_written in tail.rates() if "exp" in tail.target.ops else ():
            if is_written:
                yield tail.chernoff(u, level, rate)
        yield from _by_known_moments(tail, *tail.passing)
        u, level = unscaled(goal.region, *tail.passing, tail.w)
        if any(part.op == "exp" and part.free & level.free for part in factors_of(tail.target)):
            continue
        if u.op == "abs":
            yield tail.chebyshev(u.args[0], level)
        else:
            yield tail.chebyshev(sub(u, tail.of(u)), sub(level, tail.of(u)))
        low = limits(goal.region, u, tail.w)[0] or ZERO
        yield tail.markov(sub(u, low), sub(level, low))


def _by_known_moments(tail: _Tail, u: Term, level: Term) -> Iterator[Plan]:
    """Markov's inequality for g(u), where the claim or a hypothesis speaks of E g(u)."""
    u, level = unscaled(tail.region, u, level, tail.w)
    stated = (fact for fact in tail.goal.hypotheses if fact.op in COMPARISONS)
    for average in dict.fromkeys(each for formula in (tail.target, *stated) for each in means_in(formula)):
        g = instance(average, tail.w)
        at_level = substitute(g, {u: level, **({u.args[0]: level} if u.op == "abs" else {})})
        if not is_probability(average) and not is_random(at_level, tail.w):
            yield tail.markov(g, at_level)


@tactic(cost=1, order=5)
def best_chernoff_bound(goal: Goal, search: Search) -> Iterator[Plan]:
    for tail in _tails(goal):
        for u, level, rate, is_written in tail.rates():
            if not is_written or "exp" not in tail.target.ops:
                yield tail.chernoff(u, level, rate)


@tactic(cost=0, order=24, routine=True)
def two_sided_tail(goal: Goal, search: Search) -> Iterator[Plan]:
    """Each side gets half of the bound."""
    for tail in _tails(goal):
        if tail.passing and "expect" not in tail.target.ops:
            u, level = unscaled(goal.region, *tail.passing, tail.w)
            if u.op == "abs" and (not level.free & tail.target.free or {"exp", "log"} & (tail.target.ops | level.ops)):
                sides = [chance(tail.w, apply(tail.event.op, level, mul(sign, u.args[0]))) for sign in (1, -1)]
                plan = Plan("union_bound", (tail.probability, *sides))
                for side in sides:
                    plan = Plan("have", (le(side, div(tail.target, 2)),), (None, plan))
                yield plan
