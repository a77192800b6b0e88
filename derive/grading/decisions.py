"""A person's own decisions, in a file that derive reads and never rewrites."""

from __future__ import annotations

import math
from dataclasses import dataclass
from pathlib import Path

from derive.document.settings import suggestion
from derive.grading.assignment import Assignment
from derive.grading.tables import NAME, NUMBER, VERSION, GradingError, checked, read_table

FILE_NAME = "decisions.toml"
TEMPLATE = f"""\
# Your own decisions. Regrading reads this file and never changes it.
# The report has an entry to copy for each answer. Give an outcome, points or both.
#
# [[decision]]
# student = "ada"
# problem = "2"
# submission = "3f1c09b27d4e"   # the fingerprint of the work that you read
# outcome = "correct"           # or "wrong" or "incomplete"
# points = 9
# comment = "Say why the minimum is attained."

version = {VERSION}
"""
_OUTCOMES = ("correct", "wrong", "incomplete")
_KEYS = {"student": NAME, "problem": NAME, "submission": (str,), "outcome": (str,), "points": NUMBER, "comment": (str,)}


@dataclass(frozen=True)
class Decision:
    fingerprint: str
    outcome: str | None = None
    points: float | None = None
    comment: str = ""


Decisions = dict[tuple[str, str], Decision]
"""By student and problem."""


def read_decisions(path: Path, assignment: Assignment) -> Decisions:
    """A later entry for the same answer replaces an earlier one."""
    entries = read_table(path, {"decision": (list,)}).get("decision", ()) if path.exists() else ()
    names = [problem.name for problem in assignment.problems]
    decisions = {}
    for number, entry in enumerate(entries, 1):
        where = f"{path}, decision {number}"
        checked(entry, _KEYS, where, required=["student", "problem", "submission"])
        problem, outcome, points = str(entry["problem"]), entry.get("outcome"), entry.get("points")
        if problem not in names:
            raise GradingError(f"{where}: there is no problem `{problem}`; {suggestion(problem, names)}")
        if outcome is not None and outcome not in _OUTCOMES:
            raise GradingError(f"{where}: `{outcome}` is not an outcome; {suggestion(outcome, _OUTCOMES)}")
        if points is not None and not 0 <= points < math.inf:
            raise GradingError(f"{where}: `points` must be zero or more")
        decision = Decision(entry["submission"], outcome, points, entry.get("comment", ""))
        decisions[str(entry["student"]), problem] = decision
    return decisions
