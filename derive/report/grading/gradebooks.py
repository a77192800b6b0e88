"""Marks as CSV: our own table, Canvas's import format, and Moodle's offline worksheet."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from derive.document.source import DocumentError, read_text
from derive.grading import Assignment, Graded, GradingError
from derive.report.diagnostic import printable

_FORMULA_STARTS = ("=", "+", "-", "@")


def number(mark: float | None) -> str:
    return "" if mark is None else f"{mark:g}"


def _text(value: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    value = printable(value).strip()
    return f"'{value}" if value.startswith(_FORMULA_STARTS) else value


def _csv(rows: Iterable[Sequence[str]]) -> str:
    stream = io.StringIO()
    csv.writer(stream).writerows(rows)
    return stream.getvalue()


def marks_table(assignment: Assignment, graded: Sequence[Graded]) -> str:
    columns = (f"Problem {problem.name} {part}" for problem in assignment.problems for part in ("outcome", "mark"))
    rows = [["Student", "ID", "Submission", "Late", *columns, "Total", "Notes"]]
    for each in graded:
        submission = each.submission
        names = map(_text, (submission.student.name, submission.student.id, submission.path))
        cells = (cell for answer in each.answers for cell in (answer.outcome, number(answer.mark)))
        rows.append([*names, "late" * submission.late, *cells, number(each.total), _text("; ".join(each.notes))])
    return _csv(rows)


def canvas_table(assignment: Assignment, graded: Sequence[Graded]) -> str | None:
    """None unless the class came from Canvas. Anonymous downloads have no ids that an import could match."""
    students = [(each.submission.student, each.total) for each in graded]
    rows = [
        [_text(student.name), student.id, "", number(total)]
        for student, total in students
        if student.platform == "canvas" and student.name != "anon"
    ]
    header = [
        ["Student", "ID", "Section", _text(assignment.title)],
        ["Points Possible", "", "", number(assignment.points)],
    ]
    return _csv([*header, *rows]) if rows else None


class Worksheet:
    """Moodle translates its headers, so the downloaded sheet is filled in rather than written anew."""

    def __init__(self, path: Path, column: str) -> None:
        try:
            self._rows = list(csv.reader(io.StringIO(read_text(path))))
        except (DocumentError, csv.Error) as error:
            raise GradingError(f"cannot use the worksheet: {error}") from error
        header = self._rows[0] if self._rows else []
        if column not in header:
            raise GradingError(f"{path} has no column `{column}`; name one of {', '.join(header)} with --grade-column")
        self._column = header.index(column)

    def filled(self, graded: Sequence[Graded]) -> str:
        totals = {
            each.submission.student.id: each.total for each in graded if each.submission.student.platform == "moodle"
        }
        rows = [list(row) for row in self._rows]
        for row in rows[1:]:
            participant = re.search(r"\d+", row[0]) if len(row) > self._column else None
            if participant and totals.get(participant[0]) is not None:
                row[self._column] = number(totals[participant[0]])
        return _csv(rows)
