"""The class report and each student's feedback, as HTML that needs no network and runs no script."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, lru_cache

from jinja2 import Environment
from markupsafe import Markup

from derive.document import Result
from derive.grading import Answer, Assignment, Graded, Outcome
from derive.grading.slips import shared_slips
from derive.judge import Status
from derive.notation import mathml
from derive.report.check.diagnostics import diagnose
from derive.report.diagnostic import printable
from derive.report.grading.gradebooks import number
from derive.report.html import html_environment
from derive.terms import Term

_LONGEST_SOURCE = 20_000


def class_report(
    assignment: Assignment, graded: Sequence[Graded], feedback: Sequence[str], warnings: Sequence[str]
) -> str:
    """`feedback` has the name of each student's own page."""
    anchors = {
        id(answer): f"a{row}-{column}" for row, each in enumerate(graded) for column, answer in enumerate(each.answers)
    }
    answers = [(each, answer) for each in graded for answer in each.answers]
    return (
        _environment()
        .get_template("report.html")
        .render(
            assignment=assignment,
            students=list(zip(graded, feedback, strict=True)),
            warnings=warnings,
            queue=[(each, answer) for each, answer in answers if answer.mark is None],
            slips=shared_slips(graded),
            counts=Counter(answer.outcome for _, answer in answers),
            outcomes=list(Outcome),
            anchor=lambda answer: anchors[id(answer)],
        )
    )


def feedback_page(assignment: Assignment, graded: Graded) -> str:
    return _environment().get_template("feedback.html").render(assignment=assignment, graded=graded)


@cache
def _environment() -> Environment:
    environment = html_environment("derive.report.grading", "templates")
    environment.filters |= {"math": _math, "number": number, "source": _source}
    environment.globals |= {"remarks": _remarks, "entry": _decision_entry}
    return environment


@lru_cache(maxsize=256)
def _math(term: Term) -> Markup:
    return Markup(mathml(term))


def _source(text: str) -> str:
    lines = "\n".join(map(printable, text[:_LONGEST_SOURCE].splitlines()))
    return lines + "\n…" * (len(text) > _LONGEST_SOURCE)


def _remarks(result: Result, answer: Answer) -> list[str]:
    """What to say beside the first false step, or a step that a person should read."""
    if answer.source is None or not (result is answer.first_error or any(result is each for each in answer.to_read)):
        return []
    if result.status is not Status.REFUTED:
        seems_true = result.status in (Status.TESTED, Status.PROVED, Status.CONDITIONAL)
        return ["No counterexample was found: is it justified?" if seems_true else result.reason or "Not checked."]
    found = diagnose(replace(result, slip=None), answer.source)
    notes = [note for note in found.notes if not note.startswith("read as") and not note.endswith("(given)")]
    return [*filter(None, [found.label, *notes]), *(f"likely repair: {text}" for text in found.help)]


def _decision_entry(graded: Graded, answer: Answer) -> str:
    """JSON's strings are TOML's too."""
    submission = graded.submission
    values = {"student": submission.student.key, "problem": answer.problem.name, "submission": submission.fingerprint}
    lines = (f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in values.items())
    return "\n".join(["[[decision]]", *lines, 'outcome = ""  # correct, wrong or incomplete'])
