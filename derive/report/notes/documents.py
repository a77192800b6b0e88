"""The files of a build: one book, and for each lecture a handout and a bare fragment."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from derive.judge import Status
from derive.notes import Findings, Lecture, Step
from derive.notes.references import References
from derive.report.notes.body import Body, anchor
from derive.report.saving import save

_PAGE_ROOM = 39.0
_FRAGMENT_ROOM = 32.0
"""What fits a standard `article`, whose lines are shorter than the book's."""

_TEMPLATES = Environment(
    loader=PackageLoader("derive.report.notes"),
    block_start_string="<%",
    block_end_string="%>",
    variable_start_string="<<",
    variable_end_string=">>",
    comment_start_string="<#",
    comment_end_string="#>",
    trim_blocks=True,
    keep_trailing_newline=True,
    undefined=StrictUndefined,
)


@dataclass(frozen=True)
class Written:
    book: Path
    handouts: tuple[Path, ...]
    fragments: tuple[Path, ...]


def write_notes(lectures: Sequence[Lecture], findings: Findings, out: Path | str, *, marks: bool = True) -> Written:
    """Writes `book.tex`, `handouts/` and `fragments/` under `out`. Without `marks`, no step shows its verdict."""
    folder = Path(out)

    def body(lecture: Lecture, linked: Sequence[Lecture], room: float) -> str:
        sheets = [each.sheet for each in linked]

        def link(step: Step, text: str) -> str:
            text = text.replace(" ", "~")
            return rf"\deriveref{{{anchor(step)}}}{{{text}}}" if step.sheet in sheets else text

        return Body(findings, References(findings, link), room, marks=marks).of(lecture)

    def write(path: Path, template: str, chosen: Sequence[Lecture], room: float) -> Path:
        bodies = [(lecture, body(lecture, chosen, room)) for lecture in chosen]
        counts = Counter(findings[step].status for lecture in chosen for step in lecture.steps)
        text = _TEMPLATES.get_template(template).render(
            bodies=bodies,
            course=next((lecture.course for lecture in chosen if lecture.course), "Lecture notes"),
            credits=list(dict.fromkeys(lecture.credit for lecture in chosen if lecture.credit)),
            counts={status.value: counts[status] for status in Status},
            marks=marks,
            has_plots=any(r"\begin{axis}" in each for _, each in bodies),
        )
        path.parent.mkdir(parents=True, exist_ok=True)
        # An untouched file keeps its date, so that make and latexmk have nothing to do.
        if not path.is_file() or path.read_bytes() != text.encode():
            save(path, text.encode())
        return path

    def each_lecture(subfolder: str, template: str, room: float) -> tuple[Path, ...]:
        return tuple(
            write(folder / subfolder / f"lecture_{each.number:02}.tex", template, [each], room) for each in lectures
        )

    return Written(
        write(folder / "book.tex", "book.tex", lectures, _PAGE_ROOM),
        each_lecture("handouts", "handout.tex", _PAGE_ROOM),
        each_lecture("fragments", "fragment.tex", _FRAGMENT_ROOM),
    )
