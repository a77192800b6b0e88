"""Finding each problem's answer under the headings that a student chose."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from derive.document import Heading, Outline
from derive.document.blocks import LABEL_LEVEL
from derive.grading.assignment import Problem

Label = tuple[str, ...]

_KEYWORD = r"problem|prob|question|exercise|exercice|ejercicio|ex|task|aufgabe|solution|sol|answer|ans|no|nr|q|p"
_LEAD = re.compile(
    rf"(?:(?:my )?(?:solution|answer|proof)s? (?:to|of|for) )?(?P<keyword>(?:{_KEYWORD})(?![a-z]))?[\s.#:]*"
)
_LATER = re.compile(r"[:,–—-] *(?=(?:problem|question|exercise) )")
_LABEL = re.compile(r"\(?(\d+(?:[.-]\d+)*)(?:[ .]?\(([a-z])\)|\.?([a-z])\b)?(?!\w)|\(?([a-z]+)\b")
_BARE = re.compile(
    r"(?im)^[ =#*-]{0,8}((?:(?:problem|question|exercise|task|aufgabe|solution|answer|ex\.?) *#?|q)\d+[a-z]?)"
    r" *(?:[.:)](?![\d=])|[=*-]*$|[-–—] +[a-z]{3})"
)
_PART = re.compile(r"(?:part )?\(?([a-h])(?:[.):]|$)")
_NUMBER_WORDS = ("one two three four five six seven eight nine ten", "i ii iii iv v vi vii viii ix x")
_NUMBERS = {word: str(number) for words in _NUMBER_WORDS for number, word in enumerate(words.split(), 1)}


@dataclass(frozen=True)
class Section:
    problem: Problem
    start: int
    end: int
    doubt: str | None = None
    """Why this may be the answer to another problem."""


@dataclass(frozen=True)
class _Mark:
    heading: Heading
    label: Label
    rank: int
    """0 for a heading that names a problem outright, up to 2 for an item of a list."""


def find_sections(outline: Outline, problems: Sequence[Problem]) -> list[Section]:
    end = len(outline.source.text)
    if len(problems) == 1:
        return [Section(problems[0], 0, end)]
    by_label = {_label_of(problem.name)[0] or (problem.name.lower(),): problem for problem in problems}
    marks = _best_marks(_headings(outline), by_label)
    if not any(_problem_at(mark.label, by_label) for mark in marks):
        return _without_numbers(outline, problems, by_label)
    doubt = _doubt(marks, len(problems))
    sections: list[Section] = []
    for mark, stop in zip(marks, [*(each.heading.offset for each in marks[1:]), end], strict=True):
        start = mark.heading.offset
        if problem := _problem_at(mark.label, by_label):
            if sections and sections[-1].problem is problem and sections[-1].end == start:
                start = sections.pop().start
            sections.append(Section(problem, start, stop, doubt))
    return sections


def _headings(outline: Outline) -> list[Heading]:
    """Those of the document, and lines that open like "Q1." with no markup to say that they are headings."""
    source = outline.source
    marked = {source.place(heading.offset).line for heading in outline.headings}
    bare = (match for match in _BARE.finditer(source.text) if source.place(match.start()).line not in marked)
    labels = (Heading(match[1], LABEL_LEVEL, match.start(), "label") for match in bare)
    return sorted([*outline.headings, *labels], key=lambda heading: heading.offset)


def _label_of(title: str) -> tuple[Label, bool]:
    """The number that a title starts with, and whether a word such as "Problem" comes before it."""
    title = _LATER.split(re.sub(r"[*_`]", " ", title.lower()).strip())[-1]
    lead = _LEAD.match(title)
    match = _LABEL.match(title, lead.end()) if lead else None
    if lead is None or match is None:
        return (), False
    named = bool(lead["keyword"])
    if match[1]:
        numbers = (number.lstrip("0") or "0" for number in re.split(r"[.-]", match[1]))
        return (*numbers, *filter(None, match.group(2, 3))), named
    word = match[4]
    return ((_NUMBERS.get(word, word),) if named and (word in _NUMBERS or len(word) == 1) else ()), named


def _problem_at(label: Label, by_label: dict[Label, Problem]) -> Problem | None:
    """Part (a) belongs to its problem."""
    prefixes = (label[:length] for length in range(len(label), 0, -1))
    return next((by_label[prefix] for prefix in prefixes if prefix in by_label), None)


def _best_marks(headings: Sequence[Heading], by_label: dict[Label, Problem]) -> list[_Mark]:
    """Only the plainest kind of heading counts, so that a numbered list within an answer divides nothing."""
    titled = {
        words.lower(): label for label, each in by_label.items() for words in (each.title, each.name) if len(words) > 3
    }
    top_item = min((heading.level for heading in headings if heading.kind == "item"), default=0)
    marks, parts = [], []
    for heading in headings:
        label, named = _label_of(heading.title)
        if not label and (words := next((each for each in titled if each in heading.title.lower()), None)):
            label, named = titled[words], True
        if label and (named or heading.kind != "item" or heading.level == top_item):
            marks.append(
                _Mark(heading, label, 0 if named or heading.kind == "section" else 1 + (heading.kind == "item"))
            )
        elif part := _PART.match(heading.title.lower()):
            parts.append((heading, part[1]))
    written = [mark for mark in marks if mark.heading.kind != "statement"]
    marks = written if any(mark.rank == 0 for mark in written) else marks
    best = min((mark.rank for mark in marks), default=0)
    marks = _without_sheet_number([mark for mark in marks if mark.rank == best], by_label)
    for heading, letter in parts:
        above = [mark.label[:1] for mark in marks if mark.heading.offset < heading.offset]
        if (label := (*(above[-1] if above else ()), letter)) in by_label:
            marks = sorted([*marks, _Mark(heading, label, best)], key=lambda mark: mark.heading.offset)
    return marks


def _without_sheet_number(marks: list[_Mark], by_label: dict[Label, Problem]) -> list[_Mark]:
    """3.1, 3.2 and 3.3 are problems 1, 2 and 3, where the assignment has no such names."""
    shared = len({mark.label[0] for mark in marks}) == 1 and len({mark.label for mark in marks}) > 1
    if shared and all(mark.label not in by_label and mark.label[1:] in by_label for mark in marks):
        return [_Mark(mark.heading, mark.label[1:], mark.rank) for mark in marks]
    return marks


def _doubt(marks: list[_Mark], count: int) -> str | None:
    labels = [mark.label for mark in marks]
    if marks[0].rank > 0 and len(set(labels)) < len(labels):
        return "the same number heads more than one part of the file"
    counted = all(mark.heading.kind in ("item", "statement") for mark in marks)
    in_turn = labels == [(str(number),) for number in range(1, len(labels) + 1)]
    if counted and in_turn and len(marks) < count:
        return "the answers are numbered automatically and one is left out, so the numbers may be off"
    return None


def _without_numbers(outline: Outline, problems: Sequence[Problem], by_label: dict[Label, Problem]) -> list[Section]:
    """A file named after its problem, or as many sections as there are problems."""
    end = len(outline.source.text)
    stem = re.split(r"[_ -](?=(?:problem|question|exercise|ex|q|p)[_ -]?\d)", outline.source.path.stem.lower())[-1]
    if problem := _problem_at(_label_of(stem.replace("-", " "))[0], by_label):
        return [Section(problem, 0, end)]
    sections = [heading for heading in outline.headings if heading.kind in ("section", "statement")]
    for level in sorted({heading.level for heading in sections}):
        starts = [heading.offset for heading in sections if heading.level == level]
        if len(starts) == len(problems):
            doubt = "the headings have no numbers, so the answers were taken in order"
            spans = pairwise([*starts, end])
            return [Section(problem, *span, doubt) for problem, span in zip(problems, spans, strict=True)]
    return []
