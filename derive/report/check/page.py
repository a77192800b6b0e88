"""The report as one HTML page that needs no network."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from derive.document import Result
from derive.judge import Status
from derive.report.check.checked_file import CheckedFile
from derive.report.check.diagnostics import diagnose
from derive.report.html import html_environment


@dataclass(frozen=True)
class _Row:
    result: Result
    opens: bool
    """It starts a chain, so its left member is shown."""
    notes: tuple[str, ...]


def html_page(files: Sequence[CheckedFile]) -> str:
    environment = html_environment("derive.report.check", ".")
    sections = [(file, Counter(result.status for result in file.results), _rows(file)) for file in files]
    return environment.get_template("page.html").render(sections=sections, statuses=list(Status))


def _rows(file: CheckedFile) -> list[_Row]:
    rows: list[_Row] = []
    for result in file.results:
        found = diagnose(result, file.source)
        notes = (found.label, *found.notes, *(f"help: {text}" for text in found.help))
        before = rows[-1].result.step if rows else None
        opens = before is None or before.right.text != result.step.left.text
        shown = tuple(note for note in notes if note and not note.startswith("read as"))
        rows.append(_Row(result, opens, () if result.status is Status.PREMISE else shown))
    return rows
