"""What the text says near a step without making it a hypothesis."""

from dataclasses import replace

from derive.document.definitions import is_quantity
from derive.document.evidence import is_scalar
from derive.document.questions import Question
from derive.document.results import Result
from derive.document.scope import bounded_letter
from derive.document.steps import ARROWS, Assumption, Remark, Role, Step
from derive.judge import Judge, Status, Task
from derive.notation import plain
from derive.terms import Term

_BEFORE, _AFTER, _MOST_HELPERS = 40, 15, 4
_SHOWN = (Status.PROVED, Status.CONDITIONAL)


def remarks_near(step: Step, names: frozenset[str]) -> list[Remark]:
    """What the text says of the names, from some way back to the end of the next paragraph."""
    around = step.part.remarks[
        max(step.remarks_before - _BEFORE, 0) : step.remarks_before + _AFTER + min(len(step.chain), _BEFORE)
    ]
    others = (each for each in around if each.step is None or each.step.chain is not step.chain)
    return [each for each in others if each.names & names and each.paragraph <= step.paragraph + 1]


def with_help_of_remarks(judge: Judge, result: Result, question: Question) -> Result | None:
    """A step that fails in general may hold for a constant chosen nearby, or by a bound that the text gave earlier."""
    step = result.step
    if result.verdict is None or result.verdict.status is not Status.REFUTED or step.role is Role.GOAL:
        return None
    remarks = remarks_near(step, question.statement.free)
    remarks.sort(key=lambda remark: abs(remark.place.offset - step.place.offset))
    conditions = [each.formula for each in remarks if each.formula and _is_a_condition(each, question.statement)]
    bounds = [bound for each in remarks if each.step and (bound := _bound_from(each.step, step, question.statement))]
    conditions, bounds = (
        conditions[:_MOST_HELPERS],
        list({each.formula: each for each in bounds}.values())[:_MOST_HELPERS],
    )
    trials = [question.guessing(each) for each in conditions]
    for chosen in [[each] for each in bounds] + ([bounds] if len(bounds) > 1 else []):
        helped = question.supposing(*(step.unfold(each.formula) for each in chosen))
        trials.append(replace(helped, used=(*question.used, *chosen)))
    for trial in trials:
        verdict = trial.ask(judge, Task.PROVE, effort=0.2)
        if verdict.status in _SHOWN:
            status = Status.CONDITIONAL if trial.guessed else verdict.status
            return Result(step, status, verdict, None, trial.used, trial.guessed, question=trial)
    return None


def _is_a_condition(remark: Remark, statement: Term) -> bool:
    """A hypothesis in other words or another place, as in "this works when c = 2", for an inequality."""
    formula, other = remark.formula, remark.step
    if formula is None or other is None or statement.op == "eq" or not formula.free <= statement.free:
        return False
    if formula.op == "eq":
        one_sided = not all(formula.free <= side.free for side in statement.args)
        return other.role is Role.DEFINITION and formula.args[0].op == "sym" and one_sided
    supposed = other.role in (Role.HYPOTHESIS, Role.EQUATION) and formula.args != statement.args
    return supposed and (is_scalar(formula) or bounded_letter(formula) is not None)


def _bound_from(earlier: Step, step: Step, statement: Term) -> Assumption | None:
    """An earlier chain that bounds a quantity which the step holds inside a larger expression."""
    chain, left = earlier.chain, earlier.left.term
    relations = {link.relation for link in chain} - {"eq"}
    if (
        earlier.position
        or earlier.place > step.place
        or len(chain) > _AFTER
        or len(relations) != 1
        or relations & {*ARROWS, "approx", "defines"}
    ):
        return None
    right = chain[-1].right.term
    if left is None or right is None or earlier.role is not Role.CLAIM or not is_quantity(left) or is_scalar(left):
        return None
    in_scope = all(each.until >= step.place.offset for each in earlier.hypotheses)
    inside = any(
        node.op == left.op and node.free - {"i", "j", "k", "r"} == left.free - {"i", "j", "k", "r"}
        for node in statement.walk()
    )
    if not in_scope or not inside or left in statement.args or any(link.doubt for link in chain):
        return None
    formula = Term(relations.pop(), (left, right))
    return Assumption(formula, earlier.place, plain(formula), support=tuple(chain))
