"""Moves on the shape of a formula."""

from collections.abc import Iterator

from derive.kernel.goal import Goal
from derive.kernel.plan import Plan
from derive.search.engine import Search
from derive.search.tactic import tactic
from derive.terms.build import FALSE, ZERO, conjuncts, le, lt, negate
from derive.terms.operators import SCOPE


@tactic(cost=0, order=0, routine=True)
def plain_fact(goal: Goal, search: Search) -> Iterator[Plan]:
    is_stated = any({*fact.args} == {*goal.claim.args} for fact in goal.hypotheses if fact.op == goal.claim.op)
    if is_stated or not goal.is_comparison or ZERO in goal.claim.args:
        yield Plan("known")


@tactic(cost=0, order=2, routine=True, decisive=True)
def take_apart(goal: Goal, search: Search) -> Iterator[Plan]:
    if goal.claim.op == "and":
        yield Plan("split")
    elif goal.claim.op in ("implies", "iff", "forall"):
        yield Plan("intro")


@tactic(cost=0, order=30, routine=True)
def unfold_definedness(goal: Goal, search: Search) -> Iterator[Plan]:
    if goal.claim.op in ("defined", "not"):
        yield Plan("intro")


@tactic(cost=1, order=10, routine=True)
def one_alternative(goal: Goal, search: Search) -> Iterator[Plan]:
    if goal.claim.op == "or":
        for alternative in goal.claim.args:
            yield Plan("have", (alternative,))
        yield Plan("intro")
    elif goal.claim.op == "ne" and goal.is_comparison:
        left, right = goal.claim.args
        yield Plan("have", (lt(left, right),))
        yield Plan("have", (lt(right, left),))


@tactic(cost=1, order=5, routine=True)
def use_implication(goal: Goal, search: Search) -> Iterator[Plan]:
    """Add the conclusion of a hypothesis whose premise holds, so that normal forms can use it."""
    facts = goal.region.facts
    for fact in facts:
        if fact.op == "implies" and not set(conjuncts(fact.args[1])) <= set(facts) and goal.region.knows(fact.args[0]):
            yield Plan("have", (fact.args[1],))
            return
        if fact.op == "exists" and fact.args[1] not in facts and len(facts) < 30:
            yield Plan("obtain", (fact,))
            return


@tactic(cost=2, order=60, routine=True)
def hypothesis_cases(goal: Goal, search: Search) -> Iterator[Plan]:
    for fact in goal.region.facts:
        if not fact.free & goal.claim.free or fact.ops & SCOPE.keys():
            continue
        if fact.op == "or" and not any(map(goal.region.knows, fact.args)):
            open_parts = [part for part in fact.args if not goal.region.knows(negate(part))]
            if len(open_parts) > 1:
                yield Plan("cases", (open_parts[0],))
            elif open_parts:
                yield Plan("have", (open_parts[0],))
        elif fact.op == "ne" and not any(goal.region.knows(le(*ends)) for ends in (fact.args, fact.args[::-1])):
            yield Plan("cases", (lt(*fact.args),))


@tactic(cost=0, order=45, routine=True)
def empty_region(goal: Goal, search: Search) -> Iterator[Plan]:
    if goal.claim is not FALSE and goal.region.facts and goal.region.entails(FALSE):
        yield Plan("have", (FALSE,), (Plan("known"), Plan("known")))


@tactic(cost=2, order=5)
def contradict_a_hypothesis(goal: Goal, search: Search) -> Iterator[Plan]:
    if goal.claim is FALSE:
        comparisons = [fact for fact in goal.hypotheses if fact.op in ("lt", "le", "eq")]
        for fact in sorted(comparisons, key=lambda fact: -fact.size)[:3]:
            others = tuple(other for other in goal.region.facts if other is not fact)
            yield Plan("have", (negate(fact),), (Plan("keep", others),))
