"""`% derive:` comments."""

import re
from dataclasses import dataclass

from derive.document.settings import LOG_BASES, suggestion
from derive.document.source import DocumentError, Place, Source
from derive.document.steps import Step

DIRECTIVE = re.compile(r"(?:(?<!\\)%+|<!--) *derive: *([^\n]*?)(?:-->|$)", re.MULTILINE)
_VERBS = ("given", "function", "log", "skip", "assume", "off", "on")


@dataclass(frozen=True)
class Directive:
    verb: str
    argument: str
    place: Place
    alone: bool
    """Nothing else stands on its line."""


def directives_in(source: Source) -> list[Directive]:
    directives = []
    text = source.typed()
    for match in DIRECTIVE.finditer(text.string):
        place = source.place(text.origins[match.start()])
        verb, _, argument = match[1].strip().partition(" ")
        argument = argument.strip()
        if verb not in _VERBS:
            raise DocumentError(f"{source.path}, {place}: unknown comment `derive: {verb}`; {suggestion(verb, _VERBS)}")
        if verb == "log" and (argument := argument.removeprefix("base").strip()) not in LOG_BASES:
            raise DocumentError(f"{source.path}, {place}: write `derive: log base` and one of {', '.join(LOG_BASES)}")
        alone = not source.line_at(place.offset)[: place.column - 1].strip()
        directives.append(Directive(verb, argument, place, alone))
    return directives


def waive(steps: list[Step], directives: list[Directive], dismissed: tuple[str, ...]) -> None:
    """A comment covers the steps on its line, or if it stands alone, the next chain."""
    on_line = {(each.place.cell, each.place.line): each.verb for each in directives if each.verb in ("skip", "assume")}
    waiting = [each for each in reversed(directives) if each.verb in ("off", "on") or each.alone]
    spellings = {_spelling(text) for text in dismissed}
    off = False
    for step in steps:
        while waiting and waiting[-1].place < step.place:
            verb = waiting.pop().verb
            off = verb == "off" or (off and verb != "on")
            if verb in ("skip", "assume"):
                for link in step.chain[step.position :]:
                    link.waived = verb
        if off or _spelling(step.written) in spellings:
            step.waived = "skip"
        step.waived = on_line.get((step.place.cell, step.place.line), step.waived)


def _spelling(text: str) -> str:
    return re.sub(r"[\s&]", "", text)
