"""What came of grading."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from derive.document import Result, Source
from derive.grading.assignment import Problem
from derive.grading.decisions import Decision
from derive.grading.submissions import Submission


class Outcome(StrEnum):
    CORRECT = "correct"
    WRONG = "wrong"
    INCOMPLETE = "incomplete"
    REVIEW = "review"


@dataclass(frozen=True)
class Answer:
    problem: Problem
    found: Outcome
    """derive's own outcome, whatever a person decided since."""
    reason: str
    results: tuple[Result, ...] = ()
    first_error: Result | None = None
    to_read: tuple[Result, ...] = ()
    """The steps that a person should look at."""
    source: Source | None = None
    """Its path is the one within the submission."""
    text: str = ""
    is_missing: bool = False
    decision: Decision | None = None
    is_stale: bool = False
    """The submission has changed since the decision was made."""

    @property
    def outcome(self) -> Outcome:
        if self.is_stale:
            return Outcome.REVIEW
        return Outcome(self.decision.outcome) if self.decision and self.decision.outcome else self.found

    @property
    def mark(self) -> float | None:
        """None until a person has decided."""
        if self.decision and self.decision.points is not None and not self.is_stale:
            return self.decision.points
        if self.outcome is Outcome.REVIEW:
            return None
        return self.problem.mark("missing" if self.is_missing and self.outcome is self.found else self.outcome)

    @property
    def comment(self) -> str:
        return self.decision.comment if self.decision and not self.is_stale else ""

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.problem.name,
            "outcome": self.outcome.value,
            "reason": self.reason,
            "mark": self.mark,
            "points": self.problem.points,
            "file": self.source and self.source.path.as_posix(),
            "first_error": self.first_error and self.first_error.to_json(),
            "review": [{"line": each.step.place.line, "cell": each.step.place.cell} for each in self.to_read],
            "decision": None if self.decision is None else "stale" if self.is_stale else "applied",
            "steps": [result.to_json() for result in self.results],
        }


@dataclass(frozen=True)
class Graded:
    submission: Submission
    answers: tuple[Answer, ...]
    notes: tuple[str, ...] = ()
    """Files and parts that could not be read."""

    @property
    def total(self) -> float | None:
        marks = [answer.mark for answer in self.answers if answer.mark is not None]
        return round(sum(marks), 2) if len(marks) == len(self.answers) else None

    def to_json(self) -> dict[str, Any]:
        submission = self.submission
        return {
            "path": submission.path,
            "student": submission.student.key,
            "fingerprint": submission.fingerprint,
            "late": submission.late,
            "notes": list(self.notes),
            "total": self.total,
            "problems": [answer.to_json() for answer in self.answers],
        }
