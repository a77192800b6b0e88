"""Finding the least context in which a step holds."""

from derive.document.questions import Question
from derive.document.results import HOLDING, SHOWN, Result
from derive.document.rounding import to_printed_digits
from derive.document.steps import Role
from derive.judge import Cause, Judge, Status, Task, Verdict
from derive.terms import Term
from derive.terms.build import ONE

SHORT = 0.2
"""The share of the budget for a first try."""


def climb(judge: Judge, questions: list[Question]) -> Result:
    """The barest question first, as most steps need no more. If the fullest is refuted, so are all between.

    Each gets a short search. Only the first that seems true gets a full one.
    """
    barest = questions[0]
    best = result_of(barest, barest.ask(judge, effort=SHORT))
    if best.status in SHOWN:
        return best
    fullest = questions[-1].with_conventions()
    rungs = [
        rung for each in questions for rung in (each, each.with_conventions(random=False), each.with_conventions())
    ]
    looks_false = best.status is Status.REFUTED or (best.verdict is not None and best.verdict.cause is Cause.SUSPECT)
    if best.status is Status.REFUTED:
        judge.allowance.draw_on_reserve()
    if looks_false and (verdict := fullest.ask(judge, effort=SHORT)).status is Status.REFUTED:
        best, rungs = result_of(fullest, verdict), []
    for rung in (each for each in dict.fromkeys(rungs) if each != barest):
        if _was_slow(best.verdict) and rung != fullest:
            continue
        verdict = rung.ask(judge, Task.PROVE if best.status in HOLDING else Task.BOTH, effort=SHORT)
        if verdict.status in SHOWN:
            return result_of(rung.thinned(judge), verdict)
        if best.status not in HOLDING and (verdict.status is not Status.UNKNOWN or _outranks(verdict, rung, best)):
            best = result_of(rung, verdict)
    last_try, effort = (
        (best.question, 1.0) if best.status is Status.TESTED else (_with_moments(questions[-1]), SHORT / 2)
    )
    if last_try is None or best.status in SHOWN:
        return best
    return proof_of(judge, last_try, effort) or best


def proof_of(judge: Judge, question: Question, effort: float) -> Result | None:
    """Under only those of its conventions that the proof needs."""
    verdict = question.ask(judge, Task.PROVE, effort=effort)
    return result_of(question.thinned(judge), verdict) if verdict.status in SHOWN else None


def rounded(judge: Judge, question: Question) -> Result | None:
    near = to_printed_digits(question.statement)
    if near is None:
        return None
    verdict = question.about(near).ask(judge)
    if verdict.status in HOLDING:
        result = result_of(question, verdict)
        return result if question.statement.op == "approx" else result.under("rounded to the printed digits")
    return result_of(question, verdict) if question.statement.op == "approx" else None


def _with_moments(question: Question) -> Question | None:
    """With what the text says of the means and variances of the step's own random variables, if anything."""
    wider = question.with_moments()
    return None if wider.given == question.given or question.step.role is Role.EQUATION else wider.with_conventions()


def _was_slow(verdict: Verdict | None) -> bool:
    return verdict is not None and verdict.cause in (Cause.BUDGET, Cause.TIME, Cause.LIMIT)


def _outranks(verdict: Verdict, rung: Question, best: Result) -> bool:
    """A counterexample stands unless more context leaves the step in doubt. Conventions may simply not fit."""
    unfitting = verdict.cause is Cause.CONTRADICTORY and bool(rung.guessed)
    return best.status is Status.REFUTED and not unfitting


def _differentiates_a_chance(statement: Term) -> bool:
    return "P" in statement.ops and any(
        node.op == "derivative" and "P" in node.args[1].ops for node in statement.walk()
    )


def _takes_a_slope_as_zero(statement: Term, status: Status) -> bool:
    """So it is with dL/dx before the formula for L is put in, and with the derivative in θ_j of a formula in θ."""
    if "derivative" not in statement.ops:
        return False
    slopes = [[node.args for node in side.walk() if node.op == "derivative"] for side in statement.args]
    flat = [[body for letter, body, _ in side if body.free and letter.data not in body.free] for side in slopes]
    awaits_a_formula = any(body.op == "mul" and body.args[0] is ONE for side in flat for body in side)
    return awaits_a_formula or (status in HOLDING and all(flat))


def result_of(question: Question, verdict: Verdict) -> Result:
    if verdict.status in (Status.TESTED, Status.REFUTED) and _differentiates_a_chance(question.statement):
        reason = "the derivative of a probability needs a continuous law, and those that were tried are discrete"
        return Result(question.step, Status.UNKNOWN, None, reason, question.used, question=question)
    if verdict.status is not Status.UNKNOWN and _takes_a_slope_as_zero(question.statement, verdict.status):
        return Result(question.step, Status.UNKNOWN, None, "one of its letters may depend on another", question.used)
    if verdict.status is Status.TESTED and verdict.spot_check and verdict.spot_check.is_vacuous:
        reason = "both sides were 0 at every point that could be tried"
        return Result(question.step, Status.UNKNOWN, verdict, reason, question.used, question=question)
    status = Status.CONDITIONAL if verdict.status is Status.PROVED and question.guessed else verdict.status
    return Result(question.step, status, verdict, verdict.reason, question.used, question.guessed, question=question)
