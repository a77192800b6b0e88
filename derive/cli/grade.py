"""`derive grade`"""

from __future__ import annotations

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import click

from derive.cli.options import UnusableInput, echo_json, judge_options, progress_line
from derive.grading import Graded, GradingError, check_assignment, collect, decisions, grade, read_assignment
from derive.judge import Judge
from derive.report.diagnostic import Diagnostic, render
from derive.report.grading import terminal
from derive.report.grading.gradebooks import Worksheet

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command("grade")
@click.argument("assignment_file", metavar="ASSIGNMENT", type=_FILE)
@click.argument("submissions", type=click.Path(exists=True, path_type=Path))
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), help="Write the report and marks here.")
@click.option("--one", is_flag=True, help="The whole folder or zip is one student's work.")
@click.option("--decisions", "decisions_file", type=_FILE, help="Your decisions, if not decisions.toml in --out.")
@click.option("--worksheet", "worksheet_file", type=_FILE, help="Moodle's offline grading worksheet, to be filled in.")
@click.option("--grade-column", default="Grade", metavar="NAME", help="The worksheet's column for the mark.")
@judge_options
def command(
    assignment_file: Path,
    submissions: Path,
    out: Path | None,
    one: bool,
    decisions_file: Path | None,
    worksheet_file: Path | None,
    grade_column: str,
    as_json: bool,
    timeout: float,
    jobs: int | None,
    cache: bool,
) -> None:
    """Check homework against ASSIGNMENT, a TOML file of problems.

    SUBMISSIONS is a folder or zip with a file or folder for each student, a Canvas or Moodle download, or a single
    file. Nothing in it is run or compiled.

    \b
    derive grade assignment.toml submissions.zip --out graded
    derive grade assignment.toml my-homework.tex

    Exit status: 0 whatever the students wrote, 2 for input that cannot be used.
    """
    if worksheet_file and not out:
        raise UnusableInput("--worksheet needs --out, where the filled sheet is written")
    with _explaining_errors(), Judge(timeout, jobs, cache) as judge, tempfile.TemporaryDirectory() as staging:
        judge.warm_up()
        assignment = read_assignment(assignment_file)
        worksheet = Worksheet(worksheet_file, grade_column) if worksheet_file else None
        decisions_file = decisions_file or (out and out / decisions.FILE_NAME)
        decided = decisions.read_decisions(decisions_file, assignment) if decisions_file else {}
        warnings = check_assignment(assignment, judge)
        ours = [path for path in (assignment_file, out, decisions_file, worksheet_file) if path]
        collected = collect(submissions, Path(staging), one=one, leave_out=ours)
        if out:
            _prepare(out, decisions_file)
        with progress_line("grading") as progress:
            graded = judge.map(lambda each: grade(each, assignment, judge, decided), collected, progress)
        warnings += _about_decisions(decided, graded)
        if out:
            from derive.report.grading.files import write_all

            write_all(out, assignment, graded, warnings, worksheet)
    for warning in warnings:
        click.echo(render(Diagnostic("warning", None, warning)), err=True)
    if as_json:
        echo_json({"title": assignment.title, "submissions": [each.to_json() for each in graded], "warnings": warnings})
        return
    lines = terminal.one_student(graded[0]) if len(graded) == 1 else terminal.class_table(assignment, graded)
    click.echo("\n".join(lines))
    if out:
        click.echo(f"wrote {out / 'report.html'}")


@contextmanager
def _explaining_errors() -> Iterator[None]:
    try:
        yield
    except GradingError as error:
        raise UnusableInput(str(error)) from None
    except OSError as error:
        raise UnusableInput(f"cannot use {error.filename}: {error.strerror}") from None


def _prepare(out: Path, decisions_file: Path | None) -> None:
    out.mkdir(parents=True, exist_ok=True)
    if decisions_file:
        with suppress(FileExistsError), decisions_file.open("x", encoding="utf-8") as stream:
            stream.write(decisions.TEMPLATE)


def _about_decisions(decided: decisions.Decisions, graded: Sequence[Graded]) -> Iterator[str]:
    fingerprints = {each.submission.student.key: each.submission.fingerprint for each in graded}
    for (student, problem), decision in decided.items():
        subject = f"the decision on {student}, problem {problem}, was not applied"
        if student not in fingerprints:
            yield f"{subject}: there is no such student"
        elif fingerprints[student] != decision.fingerprint:
            yield f"{subject}: the submission has changed, and is now {fingerprints[student]}"
