"""A value that follows an equation in its letter is offered as the solution, though it reads like a definition."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction

from derive.document import rounding
from derive.document.alarms import weigh
from derive.document.cues import Cue
from derive.document.estimates import ESTIMATE, with_its_estimate
from derive.document.evidence import is_scalar
from derive.document.members import Member
from derive.document.proving import try_to_prove
from derive.document.results import HOLDING, SHOWN, Result
from derive.document.steps import ARROWS, Assumption, Role, Step
from derive.judge import Judge, Status
from derive.terms import Term
from derive.terms.build import any_of, apply, eq, lt, mul, num, sub

_CONCLUDING = (Cue.CONCLUSION, Cue.NONE, Cue.SOLVE)
_UNITS = (12, 24, 60, 100, 1000)
_ANGLES = frozenset({"sin", "cos", "tan"})


def as_a_solution(judge: Judge, step: Step, alone: Callable[[Step], Result]) -> Result | None:
    source, value = step.after, step.statement
    if not (source and value) or step.position or step.relation != "eq" or step.cue not in _CONCLUDING:
        return None
    written = source.right.term if source.relation in ARROWS else source.statement
    if written is None or written.op != "eq" or value.args[0].op != "sym" or source.part is not step.part:
        return None
    if step.problem or step.doubt or source.problem or source.doubt or source.role in (Role.DEFINITION, Role.GOAL):
        return None
    equation = with_its_estimate(written, value)
    letter = value.args[0]
    known = {*equation.free, *(rf"\bar{{{name.removesuffix('_')}}}" for name in equation.free)}
    if (
        letter.data not in equation.free
        or not value.free <= known
        or not is_scalar(equation)
        or letter in equation.args
    ):
        return None
    if source.relation not in ARROWS and alone(source).status in HOLDING:
        return None
    text = source.right.text if source.relation in ARROWS else source.written
    arrow = replace(
        step, left=Member(text, equation), right=Member(step.written, value), relation="implies", sign=r"\implies",
        role=Role.CLAIM, follows=source, convention=None if equation is written else ESTIMATE,
        definitions=tuple(each for each in step.definitions if each.formula.args[0] is not letter),
    )  # fmt: skip
    result = _judged(judge, arrow, Term("implies", (equation, value)))
    row = Assumption(written, source.place, text, support=(source,))
    if result and result.status is Status.REFUTED and step.is_followed_by_words:
        # The words may say what else the value is.
        return None
    return result and replace(result.as_written(), step=step, used=(*result.used, row))


def _judged(judge: Judge, arrow: Step, statement: Term) -> Result | None:
    equation, value = statement.args
    hypotheses = [each for each in arrow.hypotheses if each.formula.op != "eq"]
    result = try_to_prove(judge, arrow, statement, hypotheses)
    if result.status is not Status.REFUTED or result.question is None:
        return result if result.status in SHOWN else None
    letter, number = value.args
    if not number.free:
        # A count is rounded to a whole number, a decimal to its digits, and hours are given in minutes.
        near = lt(apply("abs", sub(letter, number)), 1) if number.op == "num" else rounding.within_carried_error(value)
        converted = (eq(mul(letter, num(Fraction(unit) ** way)), number) for unit in _UNITS for way in (1, -1))
        meant = Term("implies", (equation, any_of(near or value, *converted)))
        if equation.ops & _ANGLES or try_to_prove(judge, arrow, meant, hypotheses).status is not Status.REFUTED:
            return None
    weighed = weigh(judge, result, result.question)
    return weighed if weighed.status is Status.REFUTED else None
