"""Blocks to sentences: each formula with the words around it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from derive.document.blocks import Block, Heading, Mark, Math, Prose
from derive.document.displays import Arrow, Formula, pieces_of

_ABBREVIATION = re.compile(
    r"\b(?:[a-z]\.){2,}(?:[a-z]\b)?|\b(?:resp|eqs?|eqn|cf|thm|def|prop|lem|fig|vs|etc|approx)\.", re.IGNORECASE
)
_CROSS = re.compile("[✗✘❌↯]")
_FULL_STOP = re.compile(r"(?<!\.)[.!?](?![.\d])")
_NOT_WORDS = re.compile(r"[^\w,;:()'%-]+|_")
_GOES_ON = re.compile(
    r"\s*(?:here\b|(?:the|this) (?:\w+ )?(?:step|inequality|equality|bound|line) (?:holds|is (?:true|valid))"
    r"|this (?:holds|is (?:true|valid)))",
    re.IGNORECASE,
)
_MOST_MENTIONS = 60


@dataclass
class Mention:
    formula: Formula
    before: str
    """The words since the formula before, in lower case."""
    after: str = ""
    arrow: Arrow | None = None


@dataclass
class Sentence:
    mentions: list[Mention] = field(default_factory=list)
    words: str = ""


Unit = Sentence | Heading | Mark


def sentences_of(blocks: Iterable[Block]) -> Iterator[Unit]:
    builder = _Builder()
    for block in blocks:
        builder.take(block)
        yield from builder.units
        builder.units.clear()
    builder.end_sentence()
    yield from builder.units


class _Builder:
    def __init__(self) -> None:
        self.units: list[Unit] = []
        self._sentence = Sentence()
        self._words: list[str] = []
        self._arrow: Arrow | None = None
        self._stopped = self._paragraph = self._after_display = False

    def take(self, block: Block) -> None:
        if isinstance(block, Prose):
            self._prose(block.text.string)
        elif isinstance(block, Math):
            self._math(block)
        elif block == Mark("paragraph"):
            self._paragraph = True
        else:
            self.end_sentence()
            self.units.append(block)

    def _prose(self, text: str) -> None:
        if not text.strip():
            return
        # A display is often set off by blank lines in the middle of its sentence.
        if self._after_display and not self._stopped and not text.lstrip()[0].isupper():
            self._paragraph = False
        self._stopped |= self._after_display and text.lstrip()[0].isupper()
        self._after_display = False
        text = _ABBREVIATION.sub(lambda match: match[0].replace(".", ""), _CROSS.sub(" false ", text))
        for index, part in enumerate(_FULL_STOP.split(text)):
            self._stopped |= index > 0
            if part.strip():
                if self._stopped and _GOES_ON.match(part):
                    self._stopped = self._paragraph = False
                    part = re.sub(r"(?i)^\s*here\b", "where", part)
                self._begin()
                self._words.append(part)

    def _math(self, math: Math) -> None:
        if math.display and not self._stopped:
            self._paragraph = False
        self._stopped |= math.display and self._after_display
        for piece in pieces_of(math):
            if piece == ".":
                self._stopped = True
            elif piece:
                self._begin()
                if isinstance(piece, Formula):
                    self._mention(piece)
                elif isinstance(piece, Arrow):
                    self._arrow = piece
                else:
                    self._words.append(_ABBREVIATION.sub(lambda match: match[0].replace(".", ""), piece))
        self._after_display = math.display

    def _mention(self, formula: Formula) -> None:
        self._sentence.mentions.append(Mention(formula, self._flush(), arrow=self._arrow))
        self._arrow = None
        self._stopped = len(self._sentence.mentions) >= _MOST_MENTIONS

    def _begin(self) -> None:
        if self._stopped or self._paragraph:
            self.end_sentence()

    def _flush(self) -> str:
        words = _NOT_WORDS.sub(" ", re.sub(r"\\[A-Za-z]+", " ", " ".join(self._words))).strip().lower()
        self._words = []
        self._sentence.words += f" {words}"
        if self._sentence.mentions:
            self._sentence.mentions[-1].after = words
        return words

    def end_sentence(self) -> None:
        self._flush()
        if self._sentence.mentions or self._sentence.words.strip():
            self.units.append(self._sentence)
        if self._paragraph:
            self.units.append(Mark("paragraph"))
        self._sentence = Sentence()
        self._stopped = self._paragraph = False
