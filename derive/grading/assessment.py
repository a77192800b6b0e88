"""From the steps of one answer to its outcome."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from derive.document import Checker, Result, Role, Step
from derive.grading.answers import Answer, Outcome
from derive.grading.argument import Argument
from derive.grading.assignment import Problem
from derive.grading.checks import Checks, picks_a_value
from derive.grading.reasoner import Reasoner
from derive.grading.routes import follow
from derive.grading.rulings import SoundAnswer
from derive.grading.suppositions import FalseStep
from derive.grading.wording import Wording
from derive.judge import Judge, Status, Task

MOST_STEPS = 150


def assess(judge: Judge, problem: Problem, steps: Sequence[Step], wording: Wording) -> Answer:
    if len(steps) > MOST_STEPS:
        return Answer(problem, Outcome.REVIEW, f"the answer is past the limit of {MOST_STEPS} steps")
    argument = Argument(Reasoner(judge, problem), steps, affirmed=wording.affirms)
    checks = Checks(argument, Checker(judge))
    # Most false steps show at once, and then there is no need to follow the argument.
    reached = False
    if not any(checks.of(step).status is Status.REFUTED for step in checks.suspects):
        argument, reached = follow(argument, wording)
        checks.argument = argument
    found = checks.up_to_first_error(steps)
    if not any(result.status is Status.REFUTED for result in found):
        outcome, reason, to_read = SoundAnswer(argument, found, wording).outcome(reached)
        return Answer(problem, outcome, reason, found, to_read=tuple(to_read))
    # Once the answer is known to be wrong, an earlier step with a counterexample is where it went wrong.
    error = next(result for result in found if result.status is Status.REFUTED or _is_suspect_claim(result))
    if excuse := FalseStep(checks.argument.reasoner, checks.argument.reading, wording, error.step).excuse():
        return Answer(problem, Outcome.REVIEW, excuse, found, None, (error,))
    marked = _with_repair(judge, replace(error, status=Status.REFUTED, reason=None))
    found = tuple(marked if result is error else result for result in found)
    return Answer(problem, Outcome.WRONG, f"the step at {error.step.place} is false", found, marked)


def _is_suspect_claim(result: Result) -> bool:
    refuted = result.verdict is not None and result.verdict.status is Status.REFUTED
    return refuted and result.suspect and result.step.role is Role.CLAIM and not picks_a_value(result.step)


def _with_repair(judge: Judge, error: Result) -> Result:
    if error.question is None or error.verdict is None or error.verdict.help:
        return error
    verdict = error.question.ask(judge, Task.REFUTE, repair=True)
    return replace(error, verdict=replace(error.verdict, help=verdict.help))
