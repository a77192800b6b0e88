"""An assignment: its problems, their goals, and the rule for marks."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from derive.document.settings import suggestion
from derive.grading.tables import NAME, NUMBER, GradingError, checked, read_table
from derive.judge import Cause, Citation, Claim, Judge, Status
from derive.library import results
from derive.notation import ReadError, plain, read_claim
from derive.terms import Term

DEFAULT_SHARES = {"correct": 1.0, "wrong": 0.3, "incomplete": 0.3, "missing": 0.0}
_DEFAULT_POINTS = 10
_KEYS = {"title": (str,), "problem": (list,), "marks": (dict,)}
_PROBLEM_KEYS = {
    "name": NAME,
    "title": (str,),
    "points": NUMBER,
    "given": (list, str),
    "goal": (str,),
    "may_use": (list, str),
    "marks": (dict,),
}
_UNUSABLE = (Cause.CONTRADICTORY, Cause.MEANING, Cause.UNDEFINED)


@dataclass(frozen=True, eq=False)
class Problem:
    name: str
    goal: Term
    given: tuple[Term, ...] = ()
    points: float = _DEFAULT_POINTS
    title: str = ""
    library: tuple[str, ...] = ()
    formulas: tuple[Citation, ...] = ()
    """With `library`, what an answer may use without proof."""
    shares: Mapping[str, float] | None = None

    def mark(self, kind: str) -> float:
        return round(self.points * (self.shares or DEFAULT_SHARES)[kind], 2)


@dataclass(frozen=True)
class Assignment:
    title: str
    problems: tuple[Problem, ...]

    @property
    def points(self) -> float:
        return sum(problem.points for problem in self.problems)


def read_assignment(path: Path) -> Assignment:
    table = read_table(path, _KEYS)
    shares = _shares(table, DEFAULT_SHARES, str(path))
    problems = [_problem(entry, number, shares, path) for number, entry in enumerate(table.get("problem", ()), 1)]
    if not problems:
        raise GradingError(f"{path} has no [[problem]]")
    names = [problem.name for problem in problems]
    if repeated := next((name for name in names if names.count(name) > 1), None):
        raise GradingError(f"{path}: two problems are named {repeated}")
    return Assignment(table.get("title", path.stem), tuple(problems))


def _shares(table: dict[str, Any], inherited: Mapping[str, float], where: str) -> dict[str, float]:
    own = checked(table.get("marks", {}), dict.fromkeys(DEFAULT_SHARES, NUMBER), f"{where}, marks")
    if not all(0 <= share <= 1 for share in own.values()):
        raise GradingError(f"{where}: each of `marks` is a share of the points, from 0 to 1")
    return {**inherited, **own}


def _problem(entry: Any, number: int, shares: Mapping[str, float], path: Path) -> Problem:
    checked(entry, _PROBLEM_KEYS, f"{path}, problem {number}", required=["goal"])
    name = str(entry.get("name", number))
    where = f"{path}, problem {name}"
    points = entry.get("points", _DEFAULT_POINTS)
    if not 0 <= points < math.inf:
        raise GradingError(f"{where}: `points` must be zero or more")
    goal, given = _read(entry["goal"], _strings(entry, "given", where), where)
    library, formulas = [], []
    for text in _strings(entry, "may_use", where):
        if not re.fullmatch(r"[\w -]+", text):
            formulas.append(_citation(text, where))
        elif text in results():
            library.append(text)
        else:
            raise GradingError(f"{where}: the library has no `{text}`; {suggestion(text, results())}")
    title = entry.get("title", "")
    return Problem(name, goal, given, points, title, tuple(library), tuple(formulas), _shares(entry, shares, where))


def _citation(text: str, where: str) -> Citation:
    statement, given = _read(text, [], where)
    if statement.op == "implies":
        given, statement = statement.args[:1], statement.args[1]
    return Citation(text, statement, given)


def _strings(entry: dict[str, Any], key: str, where: str) -> list[str]:
    value = entry.get(key, [])
    texts = [value] if isinstance(value, str) else value
    if not all(isinstance(text, str) for text in texts):
        raise GradingError(f"{where}: `{key}` must be a list of strings")
    return texts


def _read(statement: str, given: list[str], where: str) -> tuple[Term, tuple[Term, ...]]:
    if any(re.search(r"[\b\f\t]", text) for text in (statement, *given)):
        raise GradingError(f"{where}: a backslash was taken for an escape; write LaTeX between single quotes")
    try:
        reading = read_claim(statement.strip("$ "), [text.strip("$ ") for text in given])
    except ReadError as error:
        raise GradingError(f"{where}: cannot read `{error.text}`: {error}") from error
    return reading.statement, reading.given


def check_assignment(assignment: Assignment, judge: Judge) -> list[str]:
    """Raises GradingError if a goal or a permitted formula is false. Returns warnings about doubtful goals."""
    subjects = [
        (f"problem {problem.name}: {what}", Claim(statement, given, repair=True), statement is problem.goal)
        for problem in assignment.problems
        for what, statement, given in (
            ("the goal", problem.goal, problem.given),
            *(("a formula in may_use", each.statement, each.given) for each in problem.formulas),
        )
    ]
    warnings = []
    for (subject, claim, is_goal), verdict in zip(
        subjects, judge.decide_all(each[1] for each in subjects), strict=True
    ):
        details = "; ".join((*verdict.details(), *verdict.help))
        if verdict.status is Status.REFUTED:
            raise GradingError(f"{subject} is false: {plain(claim.statement)}; {details}")
        if verdict.cause in _UNUSABLE:
            raise GradingError(f"{subject} cannot be used: {details}")
        if is_goal and verdict.status in (Status.CONDITIONAL, Status.UNKNOWN):
            warnings.append(f"{subject} was not confirmed: {details}")
    return warnings
