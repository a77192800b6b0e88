"""An equation for an expectation, with its proof."""

from __future__ import annotations

from dataclasses import dataclass

from derive.kernel.plan import Plan
from derive.terms import Term
from derive.terms.build import (
    MINUS_ONE,
    add,
    mul,
)


@dataclass(frozen=True)
class Step:
    """An expectation equals `value`. The plan proves so, where both are defined."""

    value: Term
    plan: Plan | None
    is_stated: bool = False
    """The equation is a hypothesis."""


def by_termwise(average: Term, constant: Term, *pairs: tuple[Term, Term]) -> Step:
    flat = [part for pair in pairs for part in pair]
    value = add(*(mul(*pair) for pair in pairs), constant)
    return Step(value, Plan("termwise", (constant, *flat, MINUS_ONE, average)))


def after(rule: str, args: tuple[Term, ...], sides: int, step: Step) -> Step:
    return Step(step.value, Plan(rule, args, (*[None] * sides, step.plan)))
