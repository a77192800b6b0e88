"""Rows that repeat their left side, as in `v = a` and then `v = b`. They may be a chain, or only a list."""

from dataclasses import replace

from derive.document.cues import Cue
from derive.document.evidence import is_scalar, symbols_of
from derive.document.mending import mending_of
from derive.document.results import Result
from derive.document.steps import Role, Step
from derive.document.suspect import Suspect
from derive.judge import Judge
from derive.terms import Term

_VALUES = ("eq", "approx")
_WORKED, _LONG = 5, 15
_REMARKS_BACK, _NEAR = 8, 600


def row_before(step: Step) -> Step | None:
    """The end of the last chain that opens with the same member, if it is the row before or a sentence or two away."""
    if step.follows and _opens_alike(step.follows, step):
        return step.follows
    if step.cue not in (Cue.CONCLUSION, Cue.REASON, Cue.NONE):
        return None
    for remark in reversed(step.part.remarks[max(step.remarks_before - _REMARKS_BACK, 0) : step.remarks_before]):
        other = remark.step
        if step.place.offset - remark.place.offset > _NEAR or (other and other.cue.supposes):
            return None
        if other and other.chain is not step.chain and _opens_alike(other, step):
            return other.chain[-1]
    return None


def _opens_alike(other: Step, step: Step) -> bool:
    return _spelling(other.chain[0].left.text) == _spelling(step.left.text)


def as_a_chain(step: Step, before: Step) -> Step | None:
    """The step from the end of the row before to this row's right side."""
    if step.position or step.role in (Role.GOAL, Role.HYPOTHESIS) or step.doubt or before.doubt:
        return None
    first, relations = before.chain[0], {step.relation, *(link.relation for link in before.chain)}
    if not relations <= set(_VALUES):
        return None
    name = step.left.term
    if (name and not step.left.problem and not name.free) or before.right.problem or step.right.problem:
        return None
    if first.role in (Role.GOAL, Role.HYPOTHESIS) or step.in_one_case or before.right.term is step.right.term:
        return None
    relation = "approx" if "approx" in relations else "eq"
    return replace(step, left=before.right, relation=relation, role=Role.CLAIM, follows=None, position=1)


def is_a_slip(judge: Judge, result: Result, *, adjacent: bool) -> bool:
    """Whether two values of one thing that disagree were meant to agree. Words between them may open another case."""
    link, question = result.step, result.question
    if (question and mending_of(judge, question)) or (adjacent and _is_being_worked_out(link)):
        return True
    return bool(adjacent and question and _is_reshaped(link) and Suspect(judge, question).is_near_miss)


def _is_reshaped(link: Step) -> bool:
    """Two formulas that differ in one symbol are more often two things."""
    if link.statement is None:
        return False
    left, right = link.statement.args
    ours, theirs = symbols_of(left), symbols_of(right)
    is_alike = bool(left.free) and left.free == right.free and min(left.size, right.size) >= _WORKED
    return is_alike and max((ours - theirs).total(), (theirs - ours).total()) > 1


def _is_being_worked_out(link: Step) -> bool:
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
