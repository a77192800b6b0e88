"""A chain of rules whose side conditions are proved on the spot, so that a tactic can try another way."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import zip_longest

from derive.kernel.goal import Goal
from derive.kernel.plan import Plan
from derive.kernel.rule import subgoals
from derive.search.engine import Search
from derive.terms import Term
from derive.terms.build import TRUE

SIDE_ALLOWANCE = 3


def defined_then(goal: Goal, plan: Plan | None) -> Plan | None:
    """The plan is for the last part of a conjunction, whose other parts are its domain."""
    return Plan("split", (), (*[None] * (len(goal.claim.args) - 1), plan)) if goal.claim.op == "and" else plan


def then(goal: Goal, step: Plan, *children: Plan | None) -> Plan:
    """The step with plans for its subgoals, each meant for the last part of a conjunction."""
    remaining = subgoals(goal, step.rule, step.args)
    return Plan(step.rule, step.args, tuple(map(defined_then, remaining, children)))


def complete(goal: Goal, plan: Plan | None, search: Search, allowance: int = SIDE_ALLOWANCE) -> Plan | None:
    """The plan with its missing children found."""
    if goal.claim is TRUE or goal.claim in goal.hypotheses or (plan is None and goal.region.knows(goal.claim)):
        return Plan("known")
    plan = defined_then(goal, plan)
    if plan is None:
        return search.solve(goal, 0) or (search.deepen(goal, allowance) if search.plausible(goal) else None)
    remaining, children = search.subgoals(goal, plan.rule, *plan.args), []
    if remaining is None or len(plan.children) > len(remaining):
        return None
    for part, child in zip_longest(remaining, plan.children):
        children.append(complete(part, child, search, allowance))
        if children[-1] is None:
            return None
    return search.remember(goal, Plan(plan.rule, plan.args, tuple(children)))


class Script:
    """`goal` is what is left to prove after the steps so far."""

    def __init__(self, goal: Goal, search: Search, allowance: int = SIDE_ALLOWANCE) -> None:
        self.goal, self.search, self.allowance = goal, search, allowance
        self.steps: list[Plan] = []

    def apply(self, step: Plan) -> bool:
        """Prove all the subgoals of a rule but the last, which becomes the goal. Nothing changes on failure."""
        remaining, proofs = self.search.subgoals(self.goal, step.rule, *step.args), []
        if not remaining:
            return False
        for side, hint in zip_longest(remaining[:-1], step.children):
            proofs.append(complete(side, hint, self.search, self.allowance))
            if proofs[-1] is None:
                return False
        self.steps.append(Plan(step.rule, step.args, tuple(proofs)))
        self.goal = remaining[-1]
        return True

    def apply_each(self, steps: Iterable[Plan]) -> bool:
        """Whether any of them applied."""
        return sum(map(self.apply, steps)) > 0

    def have(self, fact: Term, proof: Plan | None = None) -> bool:
        return self.apply(Plan("have", (fact,), (proof,)))

    def settle(self) -> bool:
        """Prove the conditions that stand before the claim."""
        return self.goal.claim.op != "and" or self.apply(Plan("split"))

    def branch(self) -> Script:
        copy = Script(self.goal, self.search, self.allowance)
        copy.steps = self.steps[:]
        return copy

    def plan(self, rest: Plan | None = None) -> Plan:
        """There must be a step, or a plan to go on with."""
        for step in reversed(self.steps):
            rest = Plan(step.rule, step.args, (*step.children, rest))
        return rest or Plan("known")
