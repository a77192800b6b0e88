"""The body of one lecture, in LaTeX."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from derive.judge import Status
from derive.notation import latex
from derive.notes import Findings, Lecture, Step, blocks
from derive.notes.hypotheses import Hypothesis
from derive.notes.references import References, listed, listed_hypotheses, title
from derive.notes.relations import links
from derive.report.notes import exhibits
from derive.report.notes.displays import Row, align, rows_of
from derive.report.notes.widths import width

Piece = str | list[Row]

_LONGEST_CONDITION = 17.0
_LONGEST_REASON = 70
_ASIDE_INDENT = 1.5


def anchor(step: Step) -> str:
    return f"{step.sheet.number}-{step.id or step.number}"


class Body:
    """`room` is the width of a display, in ems."""

    def __init__(self, findings: Findings, references: References, room: float, *, marks: bool) -> None:
        self._findings, self._references, self._room, self._marks = findings, references, room, marks
        self._introduced: list[Hypothesis] = []

    def of(self, lecture: Lecture) -> str:
        written = lecture.sheet.blocks
        pairs = zip([None, *written], written, strict=False)
        return _joined([piece for before, block in pairs for piece in self._block(block, before)], self._room)

    def _block(self, block: blocks.Block, before: blocks.Block | None) -> Iterator[Piece]:
        is_led_in = isinstance(before, blocks.Prose) and not before.text.endswith(".")
        paragraph = "" if isinstance(before, blocks.Prose | blocks.Supposition) else "\n"
        match block:
            case blocks.Prose(text):
                yield ("" if text[:1].islower() else "\n") + self._references.resolve(text)
            case blocks.Heading(text):
                yield f"\n\\derivesection{{{text}}}"
            case blocks.Supposition(lead, hypotheses):
                yield f"{paragraph}{lead} {listed_hypotheses(hypotheses)}."
            case blocks.Defining(definition):
                if not is_led_in and not isinstance(before, blocks.Defining):
                    yield f"{paragraph}Define"
                yield [Row(latex(definition.head), f":= {latex(definition.body)}")]
            case blocks.Display(steps, local):
                new = [each for each in local if not any(each is old for old in self._introduced)]
                self._introduced.extend(new)
                if isinstance(before, blocks.Defining):
                    yield "Then"
                    is_led_in = True
                yield from self._display(steps, new, lead="for" if is_led_in else f"{paragraph}For")
            case blocks.Result(step):
                yield self._environment("deriveresult", self._result(step), self._room)
            case blocks.Assumption(step):
                yield self._environment("deriveaside", self._assumption(step), self._room - _ASIDE_INDENT)
            case blocks.Remark():
                yield self._environment("deriveaside", self._remark(block), self._room - _ASIDE_INDENT)
            case blocks.ProofOf(step):
                yield exhibits.proof(self._findings[step], self._references.to(step))
            case blocks.SpotChecks(step):
                yield exhibits.spot_checks(self._findings.claims[step], self._references.to(step))
            case blocks.Plot():
                yield exhibits.plot(block, self._references.resolve(block.caption))

    def _display(self, steps: Sequence[Step], local: Sequence[Hypothesis], lead: str = "For") -> Iterator[Piece]:
        condition = _condition(local)
        if local and (len(steps) > 1 or width(condition) > _LONGEST_CONDITION):
            yield f"{lead} {listed_hypotheses(local)},"
            condition = ""
        rows: list[Row] = []
        for previous, step in zip([None, *steps], steps, strict=False):
            chain = links(previous.shown) if previous and previous.shown else []
            if step.shown:
                rows += rows_of(step.shown, chain[-1][2] if chain else None, condition, self._tag(step, previous))
        yield rows
        for step in steps:
            if self._findings[step].status is Status.REFUTED:
                yield exhibits.counterexample(self._findings[step])

    def _tag(self, step: Step, previous: Step | None) -> str:
        if step.kind or step.words:
            return ""
        reason = self._references.reason(step, previous)
        is_long = len(re.sub(r"\\deriveref\{.*?\}", "", reason)) > _LONGEST_REASON
        parts = (
            reason and rf"\derive{'long' * is_long}why{{{reason}}}",
            step.number and rf"\deriveanchor{{{anchor(step)}}}{{{title(step)}}}",
            self._mark(step),
        )
        return "".join(parts)

    def _mark(self, step: Step) -> str:
        return rf"\derivemark{{{self._findings[step].status}}}" if self._marks else ""

    def _result(self, step: Step) -> Iterator[Piece]:
        name = f" ({step.name})" if step.name else ""
        mark = self._mark(step) and rf"\hfill{self._mark(step)}"
        yield rf"\derivetitle{{\deriveanchor{{{anchor(step)}}}{{{title(step)}}}}}{{{name}{mark}}}"
        yield self._references.resolve(step.words)
        if step.shown:
            hypotheses = self._findings.hypotheses(step)
            yield f"Assume {listed_hypotheses(hypotheses)}. Then" if hypotheses else "" if step.words else "We have"
            yield from self._display([step], ())
        names = listed([f"${each.latex}$" for each in step.definitions])
        sources, assumptions = self._references.sources(step), self._references.assumptions(step, self._findings)
        sentences = (
            names and f"Here {names}.",
            "" if step.shown else "Not checked as a whole.",
            sources and f"From {sources}.",
            assumptions and f"Still assumes {assumptions}.",
        )
        notes = " ".join(filter(None, sentences))
        yield notes and rf"\derivenote{{{notes}}}"
        yield from self._evidence(step)

    def _assumption(self, step: Step) -> Iterator[Piece]:
        number = step.number and rf" \deriveanchor{{{anchor(step)}}}{{{title(step)}}}"
        is_assumed = self._findings[step].status is Status.ASSUMED
        yield rf"\derivehead{{Assumed{number}}}{{{'' if is_assumed else self._mark(step)}}}"
        yield self._references.resolve(step.words)
        if step.shown:
            yield from self._display([step], step.local)
        yield from self._evidence(step)

    def _evidence(self, step: Step) -> Iterator[Piece]:
        if step.cores:
            yield "\nIts core, which does not prove the whole step:"
        for core in step.cores:
            yield from self._display([core], core.local, "for" if core is step.cores[0] else "and for")
        for small in step.small_cases:
            count, failure = small.outcome
            outcome = f"{count:,} case{'s' * (count != 1)}, no exception" if failure is None else r"\textbf{it fails}"
            yield rf"\derivenote{{Checked on {small.description}: {outcome}.}}"

    def _remark(self, remark: blocks.Remark) -> Iterator[Piece]:
        yield rf"\derivehead{{{remark.kind.capitalize()} {remark.label}}}{{}}"
        yield self._references.resolve(remark.words)
        if remark.printed:
            yield from self._display([remark.printed], remark.printed.local)
        for step in remark.corrections:
            if step.shown and remark.printed:
                own = [each for each in self._findings.hypotheses(step) if each not in remark.printed.hypotheses]
                is_long = width(_condition(own)) > _LONGEST_CONDITION
                clause = f", which assumes {listed_hypotheses(own)}" if is_long else ""
                yield f"Compare~{self._references.to(step) or 'the corrected form'}{clause}:"
                yield rows_of(step.shown, condition="" if is_long else _condition(own), tag=self._mark(step))
            elif step.number:
                yield f"Compare~{self._references.to(step)}."

    def _environment(self, name: str, pieces: Iterator[Piece], room: float) -> str:
        return f"\n\\begin{{{name}}}\n{_joined(list(pieces), room)}\n\\end{{{name}}}"


def _condition(hypotheses: Sequence[Hypothesis]) -> str:
    # After text, TeX would space a leading minus as a subtraction.
    formulas = re.sub("^-", "{-}", r",\ ".join(each.latex for each in hypotheses))
    return formulas and rf"\text{{if }} {formulas}"


def _joined(pieces: list[Piece], room: float) -> str:
    """Displays with no text between them become one."""
    texts: list[str] = []
    for is_text, group in groupby(filter(None, pieces), key=lambda piece: isinstance(piece, str)):
        run = list(group)
        if is_text:
            texts.extend(map(str, run))
        else:
            texts.append(align([row for rows in run for row in rows if isinstance(row, Row)], room))
    return "\n".join(texts).strip()
