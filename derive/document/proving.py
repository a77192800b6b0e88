"""The order in which the ways to prove a step are tried."""

from dataclasses import replace

from derive.document import rescues, rounding
from derive.document.ladder import climb, result_of, rounded
from derive.document.members import is_atom
from derive.document.questions import Question, questions_of, read_with
from derive.document.results import HOLDING, SHOWN, Result
from derive.document.series import EXCHANGE, with_expectations_inside
from derive.document.steps import ARROWS, Assumption, Step
from derive.judge import Cause, Judge, Status, Task
from derive.terms import Term
from derive.terms.build import all_of, num

_IN_THE_WAY = (Cause.BUDGET, Cause.CONTRADICTORY, Cause.MEANING)


def try_to_prove(judge: Judge, step: Step, statement: Term, hypotheses: list[Assumption]) -> Result:
    """A result that is `refuted` only says that there is a counterexample, not yet that the step is a mistake."""
    if statement.op == "approx":
        return rounded(judge, questions_of(step, statement, hypotheses)[-1]) or Result(
            step, Status.UNKNOWN, reason="an approximation is checked only against printed digits"
        )
    questions = questions_of(step, statement, hypotheses)
    result = climb(judge, questions)
    if result.status in HOLDING and result.question and _has_no_case(judge, result.question):
        if not result.question.statement.args[0].free:
            return Result(step, Status.UNKNOWN, reason="the formula before the arrow is false, so anything follows")
        # With nothing guessed of its letters.
        questions = [replace(each, bound=each.statement.free) for each in questions]
        result = climb(judge, questions)
    if result.verdict and result.verdict.cause is Cause.CONTRADICTORY:
        result = rescues.from_ranges_alone(judge, step, statement, hypotheses) or result
    if result.status is Status.UNKNOWN and result.verdict and result.verdict.cause in _IN_THE_WAY:
        result = rescues.without_context(judge, step, statement) or result
    if result.status not in HOLDING and statement.op != "eq":
        result = rescues.by_its_shape(judge, questions[-1]) or result
    has_vectors = any(each.ops & {"norm", "inner", "space"} for each in (statement, *questions[-1].given))
    if result.verdict and result.verdict.cause is Cause.MEANING and has_vectors:
        result = rescues.in_one_dimension(judge, questions[-1]) or result
    if result.status in (Status.UNKNOWN, Status.TESTED):
        result = rescues.by_algebra_alone(judge, questions[0]) or result
    if result.status is Status.REFUTED:
        result = rescues.by_usual_relations(judge, questions[-1]) or result
    if result.status not in HOLDING:
        result = rescues.without_old_definitions(judge, questions[0], statement) or result
    if result.status not in SHOWN and "P" in statement.ops:
        result = rescues.by_the_kind_of_law(judge, questions[0]) or result
    if result.status is Status.UNKNOWN and (exchanged := with_expectations_inside(statement)):
        other = try_to_prove(judge, step, exchanged, hypotheses)
        result = result if other.status is Status.UNKNOWN else other.under(EXCHANGE)
    if result.status not in HOLDING and step.problem:
        result = rescues.for_large_n(judge, questions[-1]) or result
    if result.status in HOLDING and step.problem and any(map(is_atom, statement.walk())):
        return result.under("the parts that were not read are real numbers")
    if result.status is not Status.REFUTED or step.problem:
        return result
    if close := rounded(judge, questions[-1]):
        return close
    if inside := _rounded_inside(judge, questions[-1]):
        return inside
    has_no_base = step.vocabulary.log_base is None and "log" in step.written and statement is step.statement
    bases = (2,) if statement.free and "10" not in step.written else (2, 10)
    for base in bases if has_no_base else ():
        reading = read_with(step, replace(step.vocabulary, log_base=num(base)))
        others = questions_of(step, reading, hypotheses) if reading else []
        other = climb(judge, others) if others else result
        if other.status not in HOLDING and others:
            other = rounded(judge, others[-1]) or other
        if other.status is Status.UNKNOWN and others and result.question:
            # The setting in which it failed may be one that a rescue found.
            setting = result.question.about(result.question.in_its_space(others[-1].statement))
            other = result_of(setting, setting.ask(judge, Task.REFUTE, effort=0.3))
            other = other if other.status is Status.REFUTED else other.undecided("")
        if other.status in HOLDING:
            return other.under(f"log is to base {base}")
        if other.status is Status.UNKNOWN:
            return result.undecided(f"it is false for the natural logarithm, but may hold to base {base}")
    return result


def _has_no_case(judge: Judge, question: Question) -> bool:
    """With x > 0 guessed, x + 1 = 0 would imply anything. So would 1 = 2."""
    if question.statement.op not in ARROWS or (question.statement.args[0].free and not question.guessed):
        return False
    denial = question.about(Term("not", question.statement.args[:1]))
    return denial.ask(judge, Task.PROVE, effort=0.1).status in SHOWN


def _rounded_inside(judge: Judge, question: Question) -> Result | None:
    """As in G(1/3) = G(0.33)."""
    pairs = rounding.worked_numbers(question.statement)
    close = [rounding.to_printed_digits(pair) or pair for pair in pairs]
    verdict = replace(question, given=(), guessed=()).about(all_of(*close)).ask(judge) if pairs else None
    if verdict is None or verdict.status not in HOLDING:
        return None
    return result_of(question, verdict).under("rounded to the printed digits")
