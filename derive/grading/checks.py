"""The status of each step of an answer."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from derive.document import Checker, Result, Role, Step
from derive.document.cues import Cue
from derive.document.steps import ARROWS
from derive.grading.argument import Argument
from derive.judge import Cause, Claim, Status, Task
from derive.terms.randomness import AVERAGES


class Checks:
    """A step that was proved on the way needs no further check. The others get that of any document."""

    def __init__(self, argument: Argument, checker: Checker) -> None:
        self.argument, self._checker = argument, checker
        self._statements = {each.step: each for each in argument.reading.statements if each.step}
        self.suspects = [
            step
            for step in argument.reading.steps
            if step.role is Role.CLAIM and (step.relation in ARROWS or self._looks_false(step))
        ]

    def _looks_false(self, step: Step) -> bool:
        statement = self._statements.get(step)
        if statement is None:
            return False
        return self.argument.reasoner.attempt(statement.formula, statement.supposing).cause is Cause.SUSPECT

    def _proved(self, step: Step) -> Result | None:
        statement = self._statements.get(step)
        if statement is None:
            return None
        verdict = self.argument.accepted.get(step) or self.argument.reasoner.routinely(
            statement.formula, statement.supposing
        )
        used = (*step.hypotheses, *step.definitions)
        return Result(step, verdict.status, verdict, used=used).as_written() if verdict else None

    def of(self, step: Step) -> Result:
        if step in self.argument.reading.under_denial:
            verdict = self.argument.accepted.get(step)
            reason = "it belongs to a proof by contradiction"
            return Result(step, verdict.status if verdict else Status.UNKNOWN, reason=reason).as_written()
        result = self._proved(step) or self._checker.result(step)
        return (result.status is Status.UNKNOWN and self._refuted_by_the_givens(result)) or result

    def _refuted_by_the_givens(self, result: Result) -> Result | None:
        """Context may be missing from a document. A calculation in the problem's own letters has all of it."""
        step, reasoner = result.step, self.argument.reasoner
        statement = self._statements.get(step)
        if statement is None or step not in self.suspects or step.problem or step.doubt or step.cue is Cue.SOLVE:
            return None
        calculates = step.position > 0 or (step.left.term is not None and step.left.term.op in AVERAGES)
        understood = all(remark.formula and not remark.restricts for remark in step.part.remarks)
        guessed = any(guess.kind != "product" for member in (step.left, step.right) for guess in member.guesses)
        own_letters = statement.formula.free - reasoner.letters
        if not calculates or not understood or guessed or own_letters or step.statement is None:
            return None
        if any(link.role is not Role.CLAIM for link in step.chain):
            return None
        given = (*reasoner.given, *statement.supposing)
        verdict = reasoner.judge.decide(Claim(statement.formula, given, tasks=Task.REFUTE, repair=True))
        found = verdict.counterexample and verdict.counterexample.oriented(step.statement)
        refuted = Result(step, Status.REFUTED, replace(verdict, counterexample=found), used=step.hypotheses)
        return refuted if verdict.status is Status.REFUTED else None

    def up_to_first_error(self, steps: Sequence[Step]) -> tuple[Result, ...]:
        """After a false step, only what is quick to decide is decided."""
        results: list[Result] = []
        failed = False
        for step in steps:
            if failed and step.role is Role.CLAIM and step not in self.suspects:
                results.append(self._proved(step) or Result(step, Status.UNKNOWN, reason="it comes after a false step"))
            else:
                results.append(self.of(step))
            failed = failed or results[-1].status is Status.REFUTED
        return tuple(results)


def picks_a_value(step: Step) -> bool:
    """A lone `n = 1` names a case or a point far more often than it claims anything."""
    left, right = step.left.term, step.right.term
    is_lone_equation = step.relation == "eq" and len(step.chain) == 1
    return is_lone_equation and bool(left and right and left.op == "sym" and not right.free)
