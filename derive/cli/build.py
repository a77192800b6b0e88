"""`derive build`: run lecture files, check them and write their notes."""

from __future__ import annotations

import sys
import traceback
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, redirect_stdout
from pathlib import Path

import click

from derive.cli.options import UnusableInput, echo_json, judge_options, progress_line
from derive.judge import Judge, Status
from derive.notation import ReadError
from derive.notes import Findings, Lecture, LectureError, check
from derive.notes.loading import lecture_files, load
from derive.notes.origin import Origin
from derive.report.diagnostic import Diagnostic, printable, render, tally
from derive.report.notes import TypesettingError, Written, compile_pdf, write_notes
from derive.report.notes.outcome import diagnostics, location, to_json


@click.command("build")
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option(
    "--out",
    "-o",
    default="notes",
    show_default=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder for the book, the handouts and the fragments.",
)
@click.option("--pdf", is_flag=True, help="Also typeset the book and the handouts, with latexmk.")
@click.option("--marks/--no-marks", default=True, help="Print each step's verdict in the notes (the default).")
@click.option("--strict", is_flag=True, help="Fail unless every step is proved or marked as assumed.")
@judge_options
def command(
    paths: tuple[Path, ...],
    out: Path,
    pdf: bool,
    marks: bool,
    strict: bool,
    as_json: bool,
    timeout: float,
    jobs: int | None,
    cache: bool,
) -> None:
    """Run the lecture files in PATHS, check every step and write LaTeX notes.

    Lecture files are Python programs, and are run as `python` would run them.
    """
    with Judge(timeout, jobs, cache) as judge, _running_lectures(paths), progress_line("checking") as progress:
        judge.warm_up()
        lectures = load(lecture_files(paths))
        findings = check((step for lecture in lectures for step in lecture.sheet.steps), judge, progress)
    problems = list(diagnostics(lectures, findings))
    if as_json:
        echo_json(to_json(lectures, findings))
    else:
        click.echo("".join(f"{render(problem)}\n\n" for problem in problems) + _summary(lectures, findings))
    try:
        written = write_notes(lectures, findings, out, marks=marks)
        book = _typeset(written, judge.jobs) if pdf else written.book
    except TypesettingError as error:
        raise UnusableInput(str(error)) from None
    except OSError as error:
        raise UnusableInput(f"cannot write {error.filename}: {error.strerror}") from None
    click.echo(f"wrote {book}, with a handout and a fragment for each lecture", err=as_json)
    sys.exit(any(strict or problem.level == "error" for problem in problems))


@contextmanager
def _running_lectures(paths: Sequence[Path]) -> Iterator[None]:
    """Keeps what a lecture prints out of the JSON, and reports its exception at its own line."""
    folders = {(path if path.is_dir() else path.parent).resolve() for path in paths}
    try:
        with redirect_stdout(sys.stderr):
            yield
    except SyntaxError as error:
        place = location(Origin(error.filename, error.lineno or 1)) if error.filename else None
        raise UnusableInput(Diagnostic("error", None, f"this is not valid Python: {error.msg}", place)) from None
    except (Exception, SystemExit) as error:
        frames = [each for each in traceback.extract_tb(error.__traceback__) if Path(each.filename).parent in folders]
        if not frames and not isinstance(error, LectureError | OSError):
            raise
        place = location(Origin(frames[-1].filename, frames[-1].lineno or 1)) if frames else None
        raise UnusableInput(Diagnostic("error", None, _explained(error), place)) from None


def _explained(error: BaseException) -> str:
    if isinstance(error, ReadError):
        return f"cannot read the formula at `{error.text[error.position :][:30] or 'its end'}`: {error.message}"
    return str(error) if isinstance(error, LectureError) else f"{type(error).__name__}: {error}"


def _summary(lectures: Sequence[Lecture], findings: Findings) -> str:
    lines = [
        f"Lecture {each.number}, {printable(each.title)}: {tally(findings[step].status for step in each.steps)}"
        for each in lectures
    ]
    if len(lectures) > 1:
        lines.append(f"in all, {tally(findings[step].status for each in lectures for step in each.steps)}")
    printed = [findings[remark.printed].status for each in lectures for remark in each.remarks if remark.printed]
    if printed:
        lines.append(f"errata: {printed.count(Status.REFUTED)} of {len(printed)} printed forms refuted, as expected")
    return "\n".join(lines)


def _typeset(written: Written, jobs: int) -> Path:
    sources = [written.book, *written.handouts]
    with ThreadPoolExecutor(jobs) as pool, progress_line("typesetting") as progress:
        for done, _ in enumerate(pool.map(compile_pdf, sources), 1):
            progress(done, len(sources))
    return written.book.with_suffix(".pdf")
