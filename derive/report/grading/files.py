"""Writing the output folder."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from derive.grading import Assignment, Graded
from derive.report.grading import gradebooks, gradescope, pages
from derive.report.saving import save

REPORT = "report.html"


def write_all(
    out: Path,
    assignment: Assignment,
    graded: Sequence[Graded],
    warnings: Sequence[str],
    worksheet: gradebooks.Worksheet | None,
) -> None:
    names = list(_page_names(graded))
    (out / "feedback").mkdir(exist_ok=True)
    for each, name in zip(graded, names, strict=True):
        _write(out / name, pages.feedback_page(assignment, each))
    # Spreadsheets need the byte-order mark to take a CSV file for UTF-8.
    _write(out / "marks.csv", "\ufeff" + gradebooks.marks_table(assignment, graded))
    if canvas := gradebooks.canvas_table(assignment, graded):
        _write(out / "canvas.csv", canvas)
    if worksheet:
        _write(out / "moodle.csv", worksheet.filled(graded))
    if len(graded) == 1:
        _write(out / "results.json", json.dumps(gradescope.results(graded[0]), indent=2))
    _write(out / REPORT, pages.class_report(assignment, graded, names, warnings))


def _page_names(graded: Sequence[Graded]) -> Iterator[str]:
    """Distinct even where the file system ignores case."""
    taken = set()
    for each in graded:
        name = re.sub(r"[^\w-]+", "-", each.submission.student.key).strip("-")[:60] or "student"
        while name.casefold() in taken:
            name += "_"
        taken.add(name.casefold())
        yield f"feedback/{name}.html"


def _write(path: Path, text: str) -> None:
    save(path, text.encode(errors="replace"))
