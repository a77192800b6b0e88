"""Gradescope's `results.json`."""

from __future__ import annotations

from typing import Any

import click

from derive.grading import Answer, Graded, Outcome
from derive.report.grading.terminal import explained


def results(graded: Graded) -> dict[str, Any]:
    """Gradescope has no undecided test, so an answer under review has no score and the total says so."""
    waiting = [answer.problem.name for answer in graded.answers if answer.mark is None]
    notes = [f"This score leaves out problem {name}, which a person will mark." for name in waiting]
    return {
        "score": sum(answer.mark or 0 for answer in graded.answers),
        "output": "\n".join([*notes, *graded.notes]),
        "output_format": "text",
        "extra_data": {"review": waiting},
        "tests": [_test(answer) for answer in graded.answers],
    }


def _test(answer: Answer) -> dict[str, Any]:
    marks = {} if answer.mark is None else {"score": answer.mark, "max_score": answer.problem.points}
    state = answer.outcome if marks else "a person will mark this"
    return {
        "name": f"Problem {answer.problem.name}: {state}",
        "number": answer.problem.name,
        **marks,
        "status": "passed" if answer.outcome is Outcome.CORRECT else "failed",
        "output": click.unstyle(explained(answer)),
        "output_format": "text",
        "tags": [answer.outcome.value],
    }
