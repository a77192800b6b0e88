"""Derivations and lectures as Markdown with LaTeX, which Jupyter renders."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from derive.judge import Status
from derive.notation import latex
from derive.notes import blocks
from derive.notes.checking import Findings
from derive.notes.hypotheses import Hypothesis
from derive.notes.references import References, listed, listed_hypotheses, title
from derive.notes.relations import SIGNS, links
from derive.notes.steps import Role, Step

if TYPE_CHECKING:
    from derive.notes.lecture import Lecture

_COLOURS = {Status.PROVED: "green", Status.REFUTED: "red", Status.ASSUMED: "purple"}


def chain_markdown(steps: Sequence[Step], findings: Findings) -> str:
    hypotheses = tuple(dict.fromkeys(each for step in steps for each in step.hypotheses))
    definitions = dict.fromkeys(each for step in steps for each in step.definitions)
    names = listed([f"${each.latex}$" for each in definitions])
    return _paragraphs(_sentence("Assume", hypotheses), names and f"Write {names}.", _display(steps, findings))


def step_markdown(step: Step, findings: Findings) -> str:
    references = _references(findings)
    name = f" ({step.name})" if step.name else ""
    head = f"**{title(step)}**{name}." if step.kind else "" if step.role is Role.CLAIM else f"**Assumed** {title(step)}"
    assumptions = references.assumptions(step, findings)
    return _paragraphs(
        f"{head} {references.resolve(step.words)}".strip(),
        chain_markdown([step], findings) if step.shown else findings[step].reason or "",
        assumptions and f"It still assumes {assumptions}.",
        *(f"Its core:\n\n{chain_markdown([core], findings)}" for core in step.cores),
        *(f"Checked on {small.description}." for small in step.small_cases if small.outcome[1] is None),
    )


def lecture_markdown(lecture: Lecture, findings: Findings) -> str:
    parts = (_block(block, findings) for block in lecture.sheet.blocks)
    return _paragraphs(f"## Lecture {lecture.number}. {lecture.title}", *parts)


def _block(block: blocks.Block, findings: Findings) -> str:
    match block:
        case blocks.Prose(text):
            return _references(findings).resolve(text)
        case blocks.Heading(text):
            return f"### {text}"
        case blocks.Supposition(lead, hypotheses):
            return _sentence(lead, hypotheses)
        case blocks.Defining(definition):
            return f"$${definition.latex}$$"
        case blocks.Display(steps, local):
            return _paragraphs(_sentence("Assume", local), _display(steps, findings))
        case blocks.Result(step) | blocks.Assumption(step):
            return step_markdown(step, findings)
        case blocks.Remark(kind, label, words, printed):
            text = f"**{kind.capitalize()} {label}.** {_references(findings).resolve(words)}"
            return _paragraphs(text, chain_markdown([printed], findings) if printed else "")
        case blocks.ProofOf(step):
            return f"```text\n{findings[step].proof}\n```" if findings[step].proof else ""
        case blocks.Plot(caption=caption):
            return f"*Figure, drawn in the built notes.* {caption}"
    return "*Table of spot checks, printed in the built notes.*"


def _display(steps: Sequence[Step], findings: Findings) -> str:
    rows = " \\\\\n".join(_rows(steps, findings))
    troubles = [
        f"- **{findings[step].status}**, ${findings[step].claim}$: {'; '.join(f'`{line}`' for line in lines)}"
        for step in steps
        if findings[step].status not in (Status.PROVED, Status.ASSUMED)
        and (lines := [*findings[step].details(), *findings[step].help])
    ]
    return _paragraphs(f"$$\n\\begin{{aligned}}\n{rows}\n\\end{{aligned}}\n$$", "\n".join(troubles))


def _rows(steps: Sequence[Step], findings: Findings) -> Iterator[str]:
    references, last = _references(findings), None
    for step in steps:
        if step.shown is None:
            continue
        status = findings[step].status
        note = " ".join(filter(None, ("" if step.kind else title(step), references.reason(step))))
        mark = rf"&& \text{{{note}}} && {{\color{{{_COLOURS.get(status, 'orange')}}}\text{{{status}}}}}"
        chain = links(step.shown)
        if not chain:
            yield f"& {latex(step.shown)} {mark}"
        for position, (left, sign, right) in enumerate(chain, 1):
            head = "" if left is last else latex(left)
            yield f"{head} &{SIGNS[sign]} {latex(right)} {mark if position == len(chain) else ''}"
            last = right


def _references(findings: Findings) -> References:
    return References(findings, lambda _, text: text)


def _sentence(lead: str, hypotheses: Sequence[Hypothesis]) -> str:
    return f"{lead} {listed_hypotheses(hypotheses)}." if hypotheses else ""


def _paragraphs(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))
