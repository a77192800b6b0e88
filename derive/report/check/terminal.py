"""The report for a terminal, and the annotations for GitHub."""

from collections.abc import Iterator, Sequence

from derive.document import Result
from derive.judge import Status
from derive.report.check.checked_file import CheckedFile
from derive.report.check.diagnostics import diagnose
from derive.report.diagnostic import Diagnostic, printable, render, tally

_GITHUB_LEVELS = {"error": "error", "warning": "warning", "note": "notice"}


def terminal_lines(files: Sequence[CheckedFile], *, show_all: bool) -> Iterator[str]:
    for file in files:
        for warning in file.warnings:
            yield render(Diagnostic("warning", None, f"{file.source.path}, {warning}")) + "\n"
        for result in _shown(file, show_all=show_all):
            yield render(diagnose(result, file.source)) + "\n"
    for file in files:
        statuses = (result.status for result in file.results)
        yield f"{printable(str(file.source.path))}: {file.coverage}" + (f"; {tally(statuses)}" if file.results else "")
    if len(files) > 1:
        yield f"{len(files)} files, {tally(result.status for file in files for result in file.results)}"
    if not show_all and any(file.checked < len(file.claims) for file in files):
        yield "Run with --all to see why a step was not checked."


def github_lines(files: Sequence[CheckedFile], *, show_all: bool) -> Iterator[str]:
    for file in files:
        path = file.source.path.as_posix()
        for result in _shown(file, show_all=show_all):
            found, place = diagnose(result, file.source), result.step.place
            # A line of a cell is no line of the notebook's file.
            where = {"line": place.line, "col": place.column} if place.cell is None else {}
            lines = (str(place) if place.cell else "", found.label, *found.notes, *found.help)
            yield _command(_GITHUB_LEVELS[found.level], {"title": found.message, "file": path, **where}, lines)
        for warning in file.warnings:
            yield _command("warning", {"file": path}, [warning])
        yield _command("notice", {"title": "derive", "file": path}, [file.coverage])


def _shown(file: CheckedFile, *, show_all: bool) -> list[Result]:
    others = [result for result in file.claims if show_all and result.status not in (Status.PROVED, Status.REFUTED)]
    return sorted([*file.mistakes, *others], key=lambda result: result.step.place)


def _command(level: str, properties: dict[str, object], lines: Sequence[str]) -> str:
    def escaped(text: object) -> str:
        return printable(str(text)).replace("%", "%25")

    fields = (f"{key}={escaped(value).replace(':', '%3A').replace(',', '%2C')}" for key, value in properties.items())
    return f"::{level} {','.join(fields)}::{'%0A'.join(escaped(line) for line in lines if line)}"
