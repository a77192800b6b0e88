"""Rows that repeat their left side, as in `v = a` and then `v = b`. They may be a chain, or only a list."""

from dataclasses import replace

from derive.document.definitions import is_quantity
from derive.document.evidence import is_scalar, symbols_of
from derive.document.steps import Role, Step
from derive.terms import Term

_VALUES = ("eq", "approx")
_WORKED, _LONG = 5, 15


def as_a_chain(step: Step) -> Step | None:
    """The step from the end of the row before to this row's right side."""
    before = step.follows
    if before is None or step.position or step.role in (Role.GOAL, Role.HYPOTHESIS) or step.doubt or before.doubt:
        return None
    first, relations = before.chain[0], {step.relation, *(link.relation for link in before.chain)}
    if not relations <= set(_VALUES) or _spelling(first.left.text) != _spelling(step.left.text):
        return None
    name = step.left.term
    if (name and not step.left.problem and not is_quantity(name)) or before.right.problem or step.right.problem:
        return None
    if first.role in (Role.GOAL, Role.HYPOTHESIS) or step.in_one_case or before.right.term is step.right.term:
        return None
    relation = "approx" if "approx" in relations else "eq"
    return replace(step, left=before.right, relation=relation, role=Role.CLAIM, follows=None, position=1)


def is_being_worked_out(link: Step) -> bool:
    """Whether the later value must be meant as the earlier one: it is arithmetic done, or a long formula again."""
    if link.statement is None:
        return False
    left, right = link.statement.args
    if _differ_in_signs_only(left, right) and "sqrt" in left.ops:
        return False
    if not link.statement.free:
        return left.size >= _WORKED and right.size < left.size and is_scalar(link.statement)
    return left.free == right.free and min(left.size, right.size) >= _LONG


def _differ_in_signs_only(one: Term, other: Term) -> bool:
    """As the two roots of a quadratic do."""
    ours, theirs = symbols_of(one), symbols_of(other)
    return set((ours - theirs) + (theirs - ours)) <= {("neg", None)}


def _spelling(text: str) -> str:
    return "".join(text.split())
