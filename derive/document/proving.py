"""Finding the least context in which a step holds."""

from dataclasses import replace

from derive.document import rounding
from derive.document.questions import BASE_TEN, BASE_TWO, Question, other_readings, questions_of
from derive.document.results import HOLDING, Result
from derive.document.steps import Assumption, Step
from derive.judge import Cause, Judge, Status, Task, Verdict
from derive.terms import Term

_SHOWN = (Status.PROVED, Status.CONDITIONAL)
_MOST_CONVENTIONS_TO_THIN = 8


def try_to_prove(judge: Judge, step: Step, statement: Term, hypotheses: list[Assumption]) -> Result:
    """A result that is `refuted` only says that there is a counterexample, not yet that the step is a mistake."""
    if statement.op == "approx":
        return _rounded(judge, questions_of(step, statement, hypotheses)[-1]) or Result(
            step, Status.UNKNOWN, reason="an approximation is checked only against printed digits"
        )
    questions = questions_of(step, statement, hypotheses)
    result = _climb(judge, questions)
    if result.status is not Status.REFUTED or step.problem:
        return result
    if rounded := _rounded(judge, questions[-1]):
        return rounded
    for description, reading in other_readings(step) if statement is step.statement else ():
        other = _climb(judge, questions_of(step, reading, hypotheses))
        if other.status in HOLDING and description in (BASE_TWO, BASE_TEN):
            return _under(description, other)
        if other.status in HOLDING:
            return result.undecided(f"it holds only under {description}")
    return result


def _climb(judge: Judge, questions: list[Question]) -> Result:
    """The barest question first, as most steps need no more. If the fullest is refuted, so are all between."""
    barest = questions[0]
    first = barest.ask(judge)
    if first.status is Status.PROVED:
        return _result(barest, first)
    best = _result(barest, first)
    rungs = [
        rung for each in questions for rung in (each, each.with_conventions(random=False), each.with_conventions())
    ]
    if questions[-1].foreign:
        rungs.append(rungs[-1].supposing(*questions[-1].foreign))
    if first.status is Status.REFUTED:
        fullest = questions[-1].with_conventions()
        verdict = fullest.ask(judge)
        if verdict.status is Status.REFUTED and not fullest.foreign:
            return _result(fullest, verdict)
    searches = 0
    for rung in list(dict.fromkeys(rungs))[1:]:
        if best.status in _SHOWN and rung.statement is not barest.statement:
            break
        if best.status in HOLDING and (
            (rung.statement is barest.statement and best.status is Status.CONDITIONAL) or searches
        ):
            break
        verdict = rung.ask(judge, Task.PROVE if best.status in HOLDING else Task.BOTH)
        searches += best.status in HOLDING
        if verdict.status in _SHOWN:
            return _result(_thinned(judge, rung), verdict)
        if best.status not in HOLDING and (verdict.status is not Status.UNKNOWN or _outranks(verdict, rung, best)):
            best = _result(rung, verdict)
    return best


def _outranks(verdict: Verdict, rung: Question, best: Result) -> bool:
    """A counterexample stands unless more context leaves the step in doubt. Conventions may simply not fit."""
    unfitting = verdict.cause is Cause.CONTRADICTORY and bool(rung.guessed)
    return best.status is Status.REFUTED and not unfitting and not set(rung.foreign) & set(rung.given)


def _thinned(judge: Judge, question: Question) -> Question:
    """The question without the conventions that its proof can do without."""
    for convention in reversed(question.guessed[:_MOST_CONVENTIONS_TO_THIN]):
        fewer = replace(question, guessed=tuple(each for each in question.guessed if each is not convention))
        if fewer.ask(judge, Task.PROVE, effort=0.1).status is Status.PROVED:
            question = fewer
    return question


def _result(question: Question, verdict: Verdict) -> Result:
    status = Status.CONDITIONAL if verdict.status is Status.PROVED and question.guessed else verdict.status
    return Result(question.step, status, verdict, verdict.reason, question.used, question.guessed, question=question)


def _rounded(judge: Judge, question: Question) -> Result | None:
    near = rounding.to_printed_digits(question.statement)
    if near is None:
        return None
    verdict = question.about(near).ask(judge)
    if verdict.status in HOLDING:
        result = _result(question, verdict)
        return result if question.statement.op == "approx" else _under("rounded to the printed digits", result)
    return _result(question, verdict) if question.statement.op == "approx" else None


def _under(convention: str, result: Result) -> Result:
    status = Status.CONDITIONAL if result.status is Status.PROVED else result.status
    return replace(result, status=status, convention=convention)
