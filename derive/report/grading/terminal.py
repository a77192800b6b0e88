"""Outcomes as text: a table for a class, and the details for one student."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import click

from derive.grading import Answer, Assignment, Graded, Outcome
from derive.report.check.diagnostics import diagnose
from derive.report.diagnostic import printable, render
from derive.report.grading.gradebooks import number

_COLOURS = {Outcome.CORRECT: "green", Outcome.WRONG: "red", Outcome.INCOMPLETE: "magenta", Outcome.REVIEW: "yellow"}
_WIDEST_NAME = 32
_CELL = 16
_MOST_NOTES = 5


def class_table(assignment: Assignment, graded: Sequence[Graded]) -> Iterator[str]:
    names = [printable(each.submission.student.key)[:_WIDEST_NAME] for each in graded]
    width = max(map(len, names))
    headings = (printable(problem.name).ljust(_CELL) for problem in assignment.problems)
    yield click.style("  ".join([" " * width, *headings, "total"]), bold=True)
    for name, each in zip(names, graded, strict=True):
        yield "  ".join([name.ljust(width), *map(_cell, each.answers), number(each.total) or "-"])
    for name, each in zip(names, graded, strict=True):
        yield from (f"note: {name}: {printable(note)}" for note in each.notes[:_MOST_NOTES])
        if len(each.notes) > _MOST_NOTES:
            yield f"note: {name}: and {len(each.notes) - _MOST_NOTES} more"
    counts = Counter(answer.outcome for each in graded for answer in each.answers)
    parts = (
        click.style(f"{counts[outcome]} {outcome}", fg=_COLOURS[outcome]) for outcome in Outcome if counts[outcome]
    )
    yield f"\n{len(graded)} submissions, {counts.total()} answers: {', '.join(parts)}"


def _cell(answer: Answer) -> str:
    error = answer.first_error if answer.outcome is Outcome.WRONG else None
    place = error and error.step.place
    where = "" if not place else f" line {place.line}" if place.cell is None else f" cell {place.cell}"
    return click.style(f"{answer.outcome}{where}".ljust(_CELL), fg=_COLOURS[answer.outcome])


def one_student(graded: Graded) -> Iterator[str]:
    for answer in graded.answers:
        outcome = click.style(answer.outcome, fg=_COLOURS[answer.outcome], bold=True)
        yield f"Problem {printable(answer.problem.name)}: {outcome}: {explained(answer)}"
    yield from (f"note: {printable(note)}" for note in graded.notes)


def explained(answer: Answer) -> str:
    """The reason for the outcome, with the false step or the lines to read."""
    lines = [printable(answer.reason)]
    if answer.source and answer.first_error:
        lines.append(render(diagnose(replace(answer.first_error, slip=None), answer.source)))
    lines += (f"  {result.step.place}: {printable(result.step.written)}" for result in answer.to_read)
    return "\n".join([*lines, *filter(None, [printable(answer.comment)])])
