"""A message about a place in the input, as data, and its rendering for a terminal."""

from __future__ import annotations

import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

import click

from derive.judge import Status, Verdict

Level = Literal["error", "warning", "note"]

STATUS_COLOURS = {
    Status.PROVED: "green",
    Status.CONDITIONAL: "yellow",
    Status.TESTED: "cyan",
    Status.ASSUMED: "magenta",
    Status.REFUTED: "red",
    Status.UNKNOWN: "yellow",
    Status.PREMISE: "blue",
}
_LEVEL_COLOURS = {"error": "red", "warning": "yellow", "note": "cyan"}
_HEADLINES: dict[Status, tuple[Level, str, str]] = {
    Status.PROVED: ("note", "proved", "this step is proved"),
    Status.CONDITIONAL: ("warning", "conditional", "this step needs a condition"),
    Status.TESTED: ("note", "tested", "this step passed numerical tests, but is not proved"),
    Status.ASSUMED: ("note", "assumed", "this step is taken on the author's word"),
    Status.REFUTED: ("error", "false-step", "this step is false"),
    Status.UNKNOWN: ("note", "unknown", "this step was not decided"),
    Status.PREMISE: ("note", "premise", "this is a definition or a hypothesis"),
}
_EXCERPT_WIDTH = 110


@dataclass(frozen=True)
class Location:
    """`line` and `column` count from 1, `source` is the text of that line, and `width` characters are marked."""

    path: str | None
    line: int
    column: int
    source: str = ""
    width: int = 1
    cell: int | None = None

    @staticmethod
    def at(text: str, offset: int, path: str | None = None) -> Location:
        start = text.rfind("\n", 0, offset) + 1
        return Location(path, text.count("\n", 0, start) + 1, offset - start + 1, text[start:].partition("\n")[0])

    def __str__(self) -> str:
        cell = "" if self.cell is None else f":cell {self.cell}"
        return f"{self.path}{cell}:{self.line}:{self.column}"


@dataclass(frozen=True)
class Diagnostic:
    level: Level
    code: str | None
    message: str
    location: Location | None = None
    label: str = ""
    notes: tuple[str, ...] = ()
    help: tuple[str, ...] = ()


def diagnose(verdict: Verdict, location: Location | None = None) -> Diagnostic:
    """The usual diagnostic for a step with this verdict."""
    level, code, message = _HEADLINES[verdict.status]
    notes = verdict.details()
    label = notes.pop(0) if verdict.sides() else ""
    return Diagnostic(level, code, message, location, label, tuple(notes), tuple(verdict.help))


def render(diagnostic: Diagnostic) -> str:
    """Text with colours, which `click.echo` removes outside a terminal."""
    colour, location = _LEVEL_COLOURS[diagnostic.level], diagnostic.location
    kind = f"{diagnostic.level}[{diagnostic.code}]" if diagnostic.code else diagnostic.level
    lines = [click.style(kind, fg=colour, bold=True) + click.style(f": {printable(diagnostic.message)}", bold=True)]
    number = str(location.line) if location and location.path else ""
    margin = " " * max(len(number), 1)
    if location and location.path:
        lines.append(f"{margin}{_frame('-->')} {printable(str(location))}")
    if location and location.source:
        excerpt, indent, width = _excerpt(location)
        marker = click.style(f"{'^' * width} {printable(diagnostic.label)}".rstrip(), fg=colour, bold=True)
        lines.append(f"{_frame(f'{number or margin} |')} {excerpt}")
        lines.append(f"{margin} {_frame('|')} {' ' * indent}{marker}")
    elif diagnostic.label:
        lines.append(f"{margin} {_frame('=')} note: {printable(diagnostic.label)}")
    for kind, texts in (("note", diagnostic.notes), ("help", diagnostic.help)):
        lines.extend(f"{margin} {_frame('=')} {kind}: {printable(text)}" for text in texts)
    return "\n".join(lines)


def tally(statuses: Iterable[Status]) -> str:
    """The closing count, such as `12 steps: 10 proved, 1 tested, 1 refuted`."""
    counts = Counter(statuses)
    parts = [click.style(f"{counts[each]} {each}", fg=STATUS_COLOURS[each]) for each in Status if counts[each]]
    heading = f"{counts.total()} step{'' if counts.total() == 1 else 's'}"
    return f"{heading}: {', '.join(parts)}" if parts else heading


def printable(text: str) -> str:
    """The text on one line, with nothing in it that a terminal would obey. Its length stays the same."""
    if text.isprintable():
        return text
    return "".join(each if each.isprintable() else " " if each.isspace() else "\ufffd" for each in text)


def _frame(text: str) -> str:
    return click.style(text, fg="blue", bold=True)


def _excerpt(location: Location) -> tuple[str, int, int]:
    """The part of the line around the mark, and the mark's indent and width in terminal cells."""
    source, mark = printable(location.source.rstrip()), location.column - 1
    start = max(0, min(mark - _EXCERPT_WIDTH // 2, len(source) - _EXCERPT_WIDTH))
    end = start + _EXCERPT_WIDTH
    before = ("..." if start else "") + source[start:mark].ljust(mark - start)
    marked = source[mark:end][: location.width]
    excerpt = before + source[mark:end] + ("..." if end < len(source) else "")
    return excerpt.rstrip(), _cells(before), max(1, _cells(marked))


def _cells(text: str) -> int:
    return sum(0 if unicodedata.combining(c) else 2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text)
