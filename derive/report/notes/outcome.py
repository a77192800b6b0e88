"""What a build found, as JSON and as diagnostics that point into the lecture files."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from derive.judge import Status
from derive.notes import Findings, Lecture, Step, blocks
from derive.notes.origin import Origin
from derive.notes.references import References
from derive.notes.steps import Role
from derive.report.diagnostic import Diagnostic, Location, diagnose


def location(origin: Origin) -> Location:
    path = os.path.relpath(origin.path) if origin.path.startswith(os.getcwd()) else origin.path
    return Location(path, origin.line, origin.column, origin.source, len(origin.source.strip()))


def to_json(lectures: Sequence[Lecture], findings: Findings) -> dict[str, Any]:
    return {"lectures": [_lecture_json(lecture, findings) for lecture in lectures]}


def _lecture_json(lecture: Lecture, findings: Findings) -> dict[str, Any]:
    owners = {core: step.label for step in lecture.steps for core in step.cores}

    def about(remark: blocks.Remark) -> dict[str, Any]:
        corrections = [step.label for step in remark.corrections]
        return {"id": remark.label, "kind": remark.kind, "text": remark.words, "corrections": corrections}

    return {
        "number": lecture.number,
        "title": lecture.title,
        "path": location(lecture.origin).path,
        "steps": [_step_json(step, findings) | {"core_of": owners.get(step)} for step in lecture.steps],
        "errata": [_step_json(each.printed, findings) | about(each) for each in lecture.remarks if each.printed],
        "remarks": [about(each) for each in lecture.remarks if not each.printed],
    }


def _step_json(step: Step, findings: Findings) -> dict[str, Any]:
    small_cases = [
        {"description": each.description, "passed": each.outcome[0], "fails_at": each.outcome[1]}
        for each in step.small_cases
    ]
    return findings[step].to_json() | {
        "id": step.id,
        "name": step.name or None,
        "line": step.origin.line,
        "column": step.origin.column,
        "small_cases": small_cases,
    }


def diagnostics(lectures: Sequence[Lecture], findings: Findings) -> Iterator[Diagnostic]:
    """One for each step, built or cited, that is not what its author says it is. An error fails the build."""
    for step, verdict in findings.items():
        place = location(step.origin)
        if step.role is Role.PRINTED:
            if verdict.status is Status.PROVED:
                yield Diagnostic("error", "true-erratum", f"the printed form in {step.name} is true", place)
            elif verdict.status is not Status.REFUTED:
                message = f"the printed form in {step.name} was not refuted"
                yield Diagnostic("warning", "open-erratum", message, place, notes=tuple(verdict.details()))
        elif failing := [small for small in step.small_cases if small.outcome[1]]:
            yield Diagnostic("error", "failed-check", f"{step.label}: {verdict.reason}", location(failing[0].origin))
        elif verdict.status not in (Status.PROVED, Status.ASSUMED):
            found = diagnose(verdict, place)
            claim = f"{step.id or 'the step'} claims {verdict.claim}"
            yield replace(found, notes=(claim, *found.notes))
    yield from _unknown_references(lectures, findings)


def _unknown_references(lectures: Sequence[Lecture], findings: Findings) -> Iterator[Diagnostic]:
    references, built = References(findings, lambda _, text: text), {lecture.number for lecture in lectures}
    for lecture in lectures:
        texts = [(each.text, each.origin) for each in lecture.sheet.blocks if isinstance(each, blocks.Prose)]
        texts += [(each.words, each.origin) for each in lecture.remarks]
        texts += [(f"{step.words} {step.why}", step.origin) for step in lecture.steps]
        for text, origin in texts:
            for name in references.unknown_in(text):
                number = name.partition(".")[0]
                if not number.isdigit() or int(number) in built:
                    yield Diagnostic("warning", "unknown-step", f"no step has the id {name}", location(origin))
