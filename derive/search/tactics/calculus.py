"""Replacing limits, integrals, series and suprema by their values, and showing that they exist."""

from collections.abc import Iterator
from itertools import islice
from weakref import WeakKeyDictionary

from derive.kernel.domain import compares_with_infinity
from derive.kernel.goal import Goal
from derive.kernel.plan import Plan
from derive.search.calculus import Evaluator, Route, binders_in
from derive.search.engine import Search
from derive.search.tactic import tactic
from derive.search.tactics.arithmetic import BY_ARITHMETIC
from derive.terms import Term
from derive.terms.build import FALSE, conjuncts, eq, le, lt, negate

_FAILURES: WeakKeyDictionary[Search, set[tuple[Term, frozenset[Term], bool, bool]]] = WeakKeyDictionary()
"""A binder that has no closed form comes up in many goals of one search, and is costly to give up on."""


def _on_sign(goal: Goal, search: Search, constant: Term) -> Iterator[Plan]:
    """Prove the sign that the samples show, or else split on it."""
    facts = goal.region.facts
    seen = {(value > 0) - (value < 0) for value in search.sampler.values(facts, constant) if value is not None}
    for sign, fact in ((1, lt(0, constant)), (-1, lt(constant, 0)), (0, eq(constant, 0))):
        if seen == {sign} and fact not in facts and goal.region.sign(constant) != {sign}:
            yield Plan("have", (fact,))
    condition = le(0, constant) if {-1, 1} <= goal.region.sign(constant) else eq(constant, 0)
    if condition not in facts and negate(condition) not in facts:
        yield Plan("cases", (condition,))


def _asks_only_existence(claim: Term, binder: Term) -> bool:
    """Whether the claim says no more of the binder than that it is finite, or that it is not."""
    parents = [part for part in claim.walk() if binder in part.args]
    return all(part.op == "defined" or compares_with_infinity(part) for part in parents)


def _may_be_harder(before: Term, after: Term, binder: Term) -> bool:
    """Closed forms can hide that an inequality holds term by term, or bring the error function into it."""
    if conjuncts(before)[-1].op not in ("le", "lt") or binder.op not in ("sum", "integral"):
        return False
    is_new_erf = "erf" not in before.ops and any(part.op == "erf" and part.free for part in after.walk())
    return is_new_erf or sum(other.op == binder.op and bool(other.free) for other in binders_in(before)) > 1


def _evaluations(goal: Goal, search: Search, *, thorough: bool = False) -> Iterator[tuple[Plan, bool]]:
    """Plans for the first binder that has any, each with whether a direct comparison should be tried first."""
    if goal.claim.op in ("implies", "iff", "forall"):
        return
    for binder in binders_in(goal.claim):
        existence = _asks_only_existence(goal.claim, binder)
        if existence and goal.region.is_defined(binder):
            continue
        facts = frozenset(fact for fact in goal.region.facts if fact.op != "defined" and fact.free & binder.free)
        attempt, failures = (binder, facts, existence, thorough), _FAILURES.setdefault(search, set())
        if attempt in failures:
            continue
        evaluator = Evaluator(search, existence=existence, thorough=thorough)
        routes = list(islice(evaluator.routes(Route((), goal), binder), 2 if binder.op in ("sup", "inf") else 1))
        for route in routes:
            yield route.plan, not existence and _may_be_harder(goal.claim, route.goal.claim, binder)
        splits = list(_on_sign(goal, search, evaluator.open_sign)) if evaluator.open_sign and not routes else []
        yield from ((plan, False) for plan in splits if plan.args[0].free <= binder.free)
        if routes or splits:
            return
        failures.add(attempt)


@tactic(cost=0, order=1, routine=True)
def evaluate(goal: Goal, search: Search) -> Iterator[Plan]:
    yield from (plan for plan, is_awkward in _evaluations(goal, search) if not is_awkward)


@tactic(cost=0, order=37, routine=True)
def evaluate_after_comparing(goal: Goal, search: Search) -> Iterator[Plan]:
    if goal.claim.op in ("le", "lt"):
        yield from (plan for plan, is_awkward in _evaluations(goal, search) if is_awkward)


@tactic(cost=2, order=45)
def evaluate_thoroughly(goal: Goal, search: Search) -> Iterator[Plan]:
    """Only where the quick attempt failed."""
    failed = {attempt[0] for attempt in _FAILURES.get(search, ())}
    if any(binder.op == "integral" and binder in failed for binder in binders_in(goal.claim)):
        yield from (plan for plan, _ in _evaluations(goal, search, thorough=True))


@tactic(cost=1, order=6, routine=True)
def diverges_after_all(goal: Goal, search: Search) -> Iterator[Plan]:
    """A hypothesis says that something is defined which is not."""
    for fact in goal.hypotheses if goal.claim is FALSE else ():
        if fact.op == "defined" and fact.args[0] in binders_in(fact):
            others = tuple(other for other in goal.hypotheses if other is not fact)
            yield Plan("have", (negate(fact),), (Plan("keep", others), BY_ARITHMETIC))


@tactic(cost=0, order=3, routine=True)
def against_infinity(goal: Goal, search: Search) -> Iterator[Plan]:
    if compares_with_infinity(goal.claim):
        yield Plan("finite")
    elif goal.claim.op == "not" and goal.claim.args[0].op == "defined" and goal.claim.args[0].args[0].op == "limit":
        yield Plan("no_limit", goal.claim.args[0].args)
