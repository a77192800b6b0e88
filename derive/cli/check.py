"""`derive check`: every step of some files."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

import click

from derive.cli.options import UnusableInput, echo_json, given_option, judge_options, progress_line
from derive.document import SUFFIXES, DocumentError, Outline, Settings, Step, check_steps, read_outline, stream_steps
from derive.document.readings import remembering
from derive.document.settings import LOG_BASES
from derive.judge import Judge, Status
from derive.report.check.checked_file import CheckedFile
from derive.report.check.terminal import github_lines, terminal_lines
from derive.report.diagnostic import Diagnostic, render
from derive.report.saving import save


def _line_range(context: click.Context, parameter: click.Parameter, value: str | None) -> range | None:
    if value is None:
        return None
    match = re.fullmatch(r"(\d{1,9})(?:-(\d{1,9}))?", value)
    lines = range(int(match[1]), int(match[2] or match[1]) + 1) if match else None
    if not lines:
        raise click.BadParameter("expected a line or a range of lines, such as 14 or 10-25")
    return lines


@click.command("check")
@click.argument("paths", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option(
    "--lines", metavar="A-B", callback=_line_range, help="Judge only these lines, in the whole file's context."
)
@given_option
@click.option("--log-base", type=click.Choice(LOG_BASES), help="What a bare \\log means.")
@click.option("--all", "show_all", is_flag=True, help="Also list each step that is not proved, with the reason.")
@click.option("--strict", is_flag=True, help="Fail unless every claim is proved.")
@click.option("--github", is_flag=True, help="Print annotations for GitHub Actions.")
@click.option("--html", type=click.Path(dir_okay=False, path_type=Path), help="Also write the report as one web page.")
@judge_options
def command(
    paths: tuple[Path, ...],
    lines: range | None,
    given: tuple[str, ...],
    log_base: str | None,
    show_all: bool,
    strict: bool,
    github: bool,
    html: Path | None,
    as_json: bool,
    timeout: float,
    jobs: int | None,
    cache: bool,
) -> None:
    """Check every step of .tex, .md, .txt and .ipynb files, or of folders of them. Nothing in them is run."""
    if as_json and github:
        raise click.UsageError("--json and --github both write to standard output; choose one")
    if html and html.suffix.lower() in SUFFIXES:
        raise click.UsageError(f"--html would overwrite {html}; name a .html file for the page")
    with Judge(timeout, jobs, cache) as judge:
        judge.warm_up()
        reading = _Reading(Settings(given=given, log_base=log_base), lines)
        with remembering(judge.cache, paths), progress_line("checking step") as progress:
            results = {each.step: each for each in check_steps(reading.steps(paths), judge, progress)}
    problems = list(dict.fromkeys(reading.problems))
    if not reading.documents:
        raise UnusableInput("; ".join(problems))
    files = [
        CheckedFile(each.source, [results[step] for step in steps], each.warnings) for each, steps in reading.documents
    ]
    if as_json:
        echo_json({"files": [file.to_json() for file in files], "errors": problems})
    else:
        for line in (github_lines if github else terminal_lines)(files, show_all=show_all or strict):
            click.echo(line)
    for problem in problems:
        click.echo(render(Diagnostic("error", None, problem)), err=True)
    if html:
        _write_page(files, html)
    statuses = {result.status for file in files for result in file.claims}
    failed = Status.REFUTED in statuses or (
        strict and (statuses - {Status.PROVED} or any(each.warnings for each in files))
    )
    click.get_current_context().exit(2 if problems else 1 if failed else 0)


class _Reading:
    """A file that cannot be used is reported, and does not stop the others."""

    def __init__(self, settings: Settings, lines: range | None) -> None:
        self._settings, self._lines = settings, lines
        self.documents: list[tuple[Outline, list[Step]]] = []
        self.problems: list[str] = []

    def steps(self, paths: tuple[Path, ...]) -> Iterator[Step]:
        for path in paths:
            found = list(_files_in(path)) if path.is_dir() else [path]
            if not found:
                self.problems.append(f"{path} holds no .tex, .md, .txt or .ipynb file")
            for file in found:
                try:
                    yield from self._steps_in(file)
                except DocumentError as error:
                    self.problems.append(str(error))

    def _steps_in(self, file: Path) -> Iterator[Step]:
        outline, steps = read_outline(file, self._settings), []
        for step in stream_steps(outline):
            if self._lines is None or step.place.line in self._lines:
                steps.append(step)
                yield step
        self.documents.append((outline, steps))


def _files_in(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.rglob("*")):
        hidden = any(part.startswith(".") for part in path.relative_to(folder).parts)
        if path.suffix.lower() in SUFFIXES and path.is_file() and not hidden:
            yield path


def _write_page(files: list[CheckedFile], path: Path) -> None:
    from derive.report.check.page import html_page

    page = html_page(files)
    try:
        save(path, page.encode(errors="replace"))
    except OSError as error:
        raise UnusableInput(f"cannot write {path}: {error.strerror}") from error
