"""What came of checking a step."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, Literal

from derive.document.questions import Question
from derive.document.source import Place
from derive.document.steps import Assumption, Step
from derive.judge import Status, Verdict
from derive.notation import latex
from derive.terms import Term

CHECKED = (Status.PROVED, Status.CONDITIONAL, Status.TESTED, Status.REFUTED)
SHOWN = (Status.PROVED, Status.CONDITIONAL)
HOLDING = (Status.PROVED, Status.CONDITIONAL, Status.TESTED)
STILL_MEANT = "are still meant"


def values_still_meant(places: Iterable[Place | None]) -> str:
    return f"the values at {', '.join(dict.fromkeys(map(str, places)))} {STILL_MEANT}"


@dataclass(frozen=True)
class Result:
    step: Step
    status: Status
    verdict: Verdict | None = None
    """The judge's verdict on the step with its definitions put in. An `unknown` step may have a refuting one."""
    reason: str | None = None
    used: tuple[Assumption, ...] = ()
    guessed: tuple[Term, ...] = ()
    """Conventions that the text leaves unsaid. They are conditions of a proof, and a counterexample meets them."""
    convention: str | None = None
    """A condition that is no formula, such as the base of the logarithm."""
    rests_on: tuple[str, ...] = ()
    slip: Literal["typo", "echo", "propagates"] | None = None
    """A false step's right member is a `typo` if the chain recovers at the next sign, which is then its `echo`."""
    question: Question | None = None
    suspect: bool = False
    """It has a counterexample that fits the text, but nothing shows that it was meant to hold in general."""

    @property
    def read_as(self) -> str:
        statement = self.step.statement
        return latex(statement) if statement else ""

    @property
    def condition_terms(self) -> tuple[Term, ...]:
        if self.status not in HOLDING:
            return ()
        return (*self.guessed, *(self.verdict.condition_terms if self.verdict else ()))

    @property
    def conditions(self) -> tuple[str, ...]:
        words = (rf"\text{{{self.convention}}}",) if self.convention and self.status in HOLDING else ()
        return (*map(latex, self.condition_terms), *words)

    def under(self, convention: str) -> Result:
        status = Status.CONDITIONAL if self.status is Status.PROVED else self.status
        return replace(self, status=status, convention=", and ".join(filter(None, (convention, self.convention))))

    def as_written(self) -> Result:
        """The result for what the text says, which may be more than the step's statement does."""
        return self.under(self.step.convention) if self.step.convention and self.status in HOLDING else self

    def undecided(self, reason: str) -> Result:
        return replace(self, status=Status.UNKNOWN, reason=reason)

    def to_json(self) -> dict[str, Any]:
        step, place = self.step, self.step.place
        verdict = self.verdict if self.verdict and self.status in CHECKED else Verdict(self.status)
        return verdict.to_json() | {
            "status": self.status.value,
            "claim": step.written,
            "read_as": self.read_as,
            "checked_as": verdict.read_as or None,
            "line": place.line,
            "column": place.column,
            "cell": place.cell,
            "role": step.role.value,
            "given": [latex(assumption.formula) for assumption in self.used],
            "given_lines": [assumption.place and assumption.place.line for assumption in self.used],
            "guessed": list(map(latex, self.guessed)),
            "conditions": list(self.conditions),
            "rests_on": list(self.rests_on),
            "reason": self.reason,
            "slip": self.slip,
        }
