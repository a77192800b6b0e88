"""Whether a link of a chain claims something, or defines, supposes, or sets an equation to be solved."""

import re

from derive.document.clauses import Clause
from derive.document.context import Context
from derive.document.cues import Cue
from derive.document.definitions import has_numbered_arguments, is_name, pattern_of
from derive.document.sentences import Sentence
from derive.document.steps import Role, Step
from derive.document.substitutions import substitutes
from derive.terms import Term
from derive.terms.build import ZERO
from derive.terms.term import head_name

_SET_TO_ZERO = re.compile(
    r"\b(?:set\w*|zero|critical|stationary|first[- ]order|minimi\w+|maximi\w+|optim\w+|solv\w+|roots?)\b"
)
_WORKED = 5


def role_of(step: Step, clause: Clause, index: int, context: Context, *, supposed: bool, sentence: Sentence) -> Role:
    left, right = step.left.term, step.right.term
    lone = len(clause.relations) == 1
    is_goal = (clause.cue is Cue.GOAL or context.stating) and not supposed
    if step.relation == "defines":
        return Role.DEFINITION
    if step.relation == "eq" and left is not None and (index == 0 or _lists_equal_names(clause)):
        if not is_goal and not clause.link and substitutes(left, right, sentence, context.scope):
            return Role.DEFINITION
        if is_name(left) and not is_goal and _defines(left, right, clause, context):
            return Role.DEFINITION
        if is_name(left) and right is not None and left in right.walk() and not supposed:
            return Role.EQUATION
    supposed &= not all(member.term and not member.term.free for member in (step.left, step.right))
    if supposed and (
        index == 0 or (not step.display and (step.relation != "eq" or step.chain[0].role is Role.HYPOTHESIS))
    ):
        return Role.HYPOTHESIS
    if supposed and step.relation != "eq" and step.chain[0].role is Role.HYPOTHESIS:
        return Role.HYPOTHESIS
    closes = index + 1 == len(clause.relations) and step.relation == "eq"
    if (index == 0 or closes) and clause.cue is Cue.SOLVE and not _only_computes(left, right, index):
        return Role.EQUATION
    is_arithmetic = left is not None and not left.free and left.size >= _WORKED and _only_computes(left, right, index)
    if clause.leads_on and not is_arithmetic and (lone or (closes and right is ZERO) or clause.bounded_letters):
        return Role.EQUATION
    if (
        step.relation == "eq"
        and ((closes and right is ZERO) or (index == 0 and left is ZERO))
        and _SET_TO_ZERO.search(sentence.words)
    ):
        return Role.EQUATION
    head = clause.members[0].term
    if closes and right is ZERO and head is not None and head.op == "derivative":
        return Role.EQUATION
    if closes and not lone and right is not None and _is_new_name(right, clause, context):
        return Role.DEFINITION
    return Role.GOAL if is_goal and (index == 0 or not step.display) else Role.CLAIM


def _only_computes(left: Term | None, right: Term | None, index: int) -> bool:
    """There is nothing to solve for, or a chain goes on with the same letters."""
    if left is None or right is None or left.free != right.free:
        return False
    return not left.free or (index > 0 and len(left.free) > 1)


def _lists_equal_names(clause: Clause) -> bool:
    terms = [member.term for member in clause.members]
    return set(clause.relations) == {"eq"} and all(term and term.op in ("sym", "at") for term in terms[:-1])


def _defines(left: Term, right: Term | None, clause: Clause, context: Context) -> bool:
    pattern = pattern_of(left, right) if right is not None else None
    if right is not None and pattern is None:
        return False
    current = context.scope.definition_of(left)
    if clause.cue.supposes:
        return current is None or current.pattern is None or current.pattern.left is left or _is_generic(left)
    if current is not None and current.pattern is not None:
        # A letter that held a number may take another; anything else is said of the value that it has.
        return (
            bool(current.place)
            and current.pattern.left is left
            and not current.pattern.value.free
            and left.op != "call"
            and not _is_worked_out(current.pattern.value)
        )
    name = head_name(left)
    if name in context.given_names:
        return False
    if left.op == "call" and any(not each.pattern for each in context.scope.about(name)):
        return False
    return left.op != "call" or _is_generic(left)


def _is_worked_out(value: Term) -> bool:
    return bool(value.ops & {"sum", "integral", "limit", "product"})


def _is_generic(call: Term) -> bool:
    arguments = call.args[call.data.endswith("_") :]
    return has_numbered_arguments(call) or (
        all(arg.op == "sym" for arg in arguments) and len(set(arguments)) == len(arguments)
    )


def _is_new_name(term: Term, clause: Clause, context: Context) -> bool:
    if term.op not in ("sym", "at") or not is_name(term) or context.scope.about(head_name(term)):
        return False
    name = head_name(term)
    mentioned = any(name in remark.names for remark in context.part.remarks[-40:])
    return not mentioned and all(
        member.term is not None and name not in member.term.free for member in clause.members[:-1]
    )
