"""Grading one submission: find each answer, and assess it."""

from __future__ import annotations

from collections.abc import Sequence
from concurrent.futures import CancelledError
from dataclasses import dataclass, replace
from pathlib import Path

from derive.document import DocumentError, Outline, Region, Settings, Step, find_steps, read_outline
from derive.grading.answers import Answer, Graded, Outcome
from derive.grading.assessment import assess
from derive.grading.assignment import Assignment, Problem
from derive.grading.decisions import Decisions
from derive.grading.givens import givens_of
from derive.grading.sections import Section, find_sections
from derive.grading.submissions import Submission
from derive.grading.wording import Wording
from derive.judge import Judge

MOST_CHARACTERS = 300_000
"""In one file of a submission, not counting a notebook's code and output."""
_BY_PRODUCTS = (".aux", ".log", ".out", ".toc", ".gz", ".fls", ".fdb_latexmk", ".bib", ".bbl", ".blg", ".toml")


@dataclass(frozen=True)
class _Document:
    outline: Outline
    sections: list[Section]
    steps: list[Step]

    def steps_in(self, sections: Sequence[Section]) -> list[Step]:
        return [step for step in self.steps if any(each.start <= step.place.offset < each.end for each in sections)]


def grade(submission: Submission, assignment: Assignment, judge: Judge, decisions: Decisions) -> Graded:
    """Whatever the files hold, every problem gets an answer."""
    documents, unread = [], [note for note in submission.unread if not _is_by_product(note, submission)]
    for path in submission.documents:
        name = path.relative_to(submission.folder)
        try:
            documents.append(_read(path, name, submission, assignment))
        except DocumentError as error:
            unread.append(str(error).replace(str(path), name.as_posix()))
        except Exception as error:
            unread.append(f"{name.as_posix()}: derive failed on this file ({type(error).__name__})")
    warnings = [f"{each.outline.source.path}, {warning}" for each in documents for warning in each.outline.warnings]
    answers = []
    for problem in assignment.problems:
        answer = _answer(problem, documents, unread, judge)
        if warnings and answer.found is Outcome.INCOMPLETE:
            answer = replace(
                answer, found=Outcome.REVIEW, reason=f"{answer.reason}, and the file is damaged: {warnings[0]}"
            )
        if decision := decisions.get((submission.student.key, problem.name)):
            answer = replace(answer, decision=decision, is_stale=decision.fingerprint != submission.fingerprint)
        answers.append(answer)
    return Graded(submission, tuple(answers), (*unread, *warnings))


def _is_by_product(note: str, submission: Submission) -> bool:
    """What LaTeX leaves beside a source, the PDF too, holds no further work."""
    path = Path(note.rpartition(": ")[0].lower())
    compiled = path.suffix == ".pdf" and any(each.stem.lower() == path.stem for each in submission.documents)
    return compiled or (path.suffix in _BY_PRODUCTS and bool(submission.documents))


def _read(path: Path, name: Path, submission: Submission, assignment: Assignment) -> _Document:
    if path.suffix.lower() != ".ipynb" and path.stat().st_size > 4 * MOST_CHARACTERS:
        raise DocumentError(f"{path} is past the limit of {MOST_CHARACTERS:,} characters")
    outline = read_outline(path, Settings(confined_to=submission.folder))
    if len(outline.source.text) > MOST_CHARACTERS:
        raise DocumentError(f"{path} is past the limit of {MOST_CHARACTERS:,} characters")
    if not outline.source.text.strip():
        raise DocumentError(f"{path} is empty")
    outline = replace(outline, source=replace(outline.source, path=name))
    sections = find_sections(outline, assignment.problems)
    regions = [Region(each.start, each.end, givens_of(each.problem), True, each.problem.library) for each in sections]
    return _Document(outline, sections, find_steps(outline, regions))


def _answer(problem: Problem, documents: list[_Document], unread: list[str], judge: Judge) -> Answer:
    found = [(each, own) for each in documents if (own := [part for part in each.sections if part.problem is problem])]
    found = [(document, own) for document, own in found if document.steps_in(own)] or found[:1]
    if not found:
        return _absent(problem, documents, unread)
    document, sections = found[0]
    steps = document.steps_in(sections)
    spans = [(section.start, section.end) for section in sections]
    wording = Wording.of(document.outline, spans, steps[-1].place.offset if steps else -1)
    try:
        answer = assess(judge, problem, steps, wording)
    except CancelledError:
        raise
    except Exception as error:
        answer = Answer(problem, Outcome.REVIEW, f"derive failed on this answer ({type(error).__name__})")
    answer = replace(answer, source=document.outline.source, text=wording.text)
    answer = replace(answer, is_missing=not steps and answer.found is Outcome.INCOMPLETE)
    doubt = sections[0].doubt if answer.found is not Outcome.CORRECT else None
    if len({tuple(step.written for step in each.steps_in(own)) for each, own in found}) > 1:
        doubt = f"there are answers in {' and '.join(each.outline.source.path.as_posix() for each, _ in found)}"
    elif unread and answer.found is Outcome.INCOMPLETE:
        doubt = f"the rest may be in a file that was not read: {unread[0]}"
    if doubt:
        to_read = (answer.first_error,) if answer.first_error else answer.to_read
        return replace(
            answer, found=Outcome.REVIEW, reason=f"{answer.reason}; but {doubt}", first_error=None, to_read=to_read
        )
    return answer


def _absent(problem: Problem, documents: list[_Document], unread: list[str]) -> Answer:
    if unread or not documents:
        return Answer(problem, Outcome.REVIEW, unread[0] if unread else "there is no file that derive reads")
    for document in documents:
        stray = len(document.steps_in(document.sections)) < len(document.steps)
        if stray or not any(each.sections for each in documents):
            source = document.outline.source
            reason = f"no heading names this problem, and {source.path.as_posix()} has work under no problem"
            return Answer(problem, Outcome.REVIEW, reason, source=source, text=source.text)
    if doubt := next((section.doubt for document in documents for section in document.sections if section.doubt), None):
        return Answer(problem, Outcome.REVIEW, f"no answer was found; but {doubt}")
    return Answer(problem, Outcome.INCOMPLETE, "no answer was found", is_missing=True)
