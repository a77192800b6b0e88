"""Replays a plan. This is the one way to make a Theorem."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from derive.kernel.errors import RuleError, require
from derive.kernel.goal import Goal
from derive.kernel.plan import Plan
from derive.kernel.rule import subgoals
from derive.terms import Term

_SEAL = object()


@dataclass(frozen=True)
class Theorem:
    """A goal that holds, with the rule and the theorems that show it."""

    goal: Goal
    rule: str
    args: tuple[Term, ...]
    children: tuple[Theorem, ...]
    seal: object

    def __post_init__(self) -> None:
        require(self.seal is _SEAL, "a theorem made by `prove`")

    def steps(self) -> Iterator[Theorem]:
        yield self
        for child in self.children:
            yield from child.steps()


def prove(goal: Goal, plan: Plan | None) -> Theorem:
    """Raises RuleError unless the plan closes every subgoal."""
    if plan is None:
        raise RuleError(f"the plan leaves {goal.claim} open")
    remaining = subgoals(goal, plan.rule, plan.args)
    require(len(remaining) == len(plan.children), f"{len(remaining)} plans below {plan.rule}")
    children = tuple(map(prove, remaining, plan.children))
    return Theorem(goal, plan.rule, plan.args, children, _SEAL)
