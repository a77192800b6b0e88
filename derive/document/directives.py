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


class Waivers:
    """A comment covers the steps on its line, or if it stands alone, the next chain."""

    def __init__(self, directives: list[Directive], dismissed: tuple[str, ...]) -> None:
        single = (each for each in directives if each.verb in ("skip", "assume"))
        self._on_line = {(each.place.cell, each.place.line): each.verb for each in single}
        self._waiting = [each for each in reversed(directives) if each.verb in ("off", "on") or each.alone]
        self._dismissed = {_spelling(text) for text in dismissed}
        self._off = False

    def apply(self, step: Step) -> None:
        """Steps must come in the order of their signs."""
        while self._waiting and self._waiting[-1].place < step.place:
            verb = self._waiting.pop().verb
            self._off = verb == "off" or (self._off and verb != "on")
            if verb in ("skip", "assume"):
                for link in step.chain[step.position :]:
                    link.waived = verb
        if self._off or _spelling(step.written) in self._dismissed:
            step.waived = "skip"
        step.waived = self._on_line.get((step.place.cell, step.place.line), step.waived)


def _spelling(text: str) -> str:
    return re.sub(r"[\s&]", "", text)
