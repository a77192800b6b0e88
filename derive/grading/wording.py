"""What the words of an answer say about its formulas."""

from __future__ import annotations

import re
from dataclasses import dataclass

from derive.document import Outline
from derive.document.blocks import Math, Prose

_CLOSING = re.compile(
    r"\b(?:as (?:required|desired|claimed|needed|wanted|was to be)|q\.?e\.?d|done|proves?|proved|proven|completes?|"
    r"finish\w*|follows|holds|true|assum\w+|hypothesis|given|result|claim|goal|what we|contradict\w*|"
    r"(?:desired|required|stated) (?:bound|inequality|identity))\b|[∎□■✓]|\\(?:qed|blacksquare|square|checkmark)"
)
_GIVING_UP = re.compile(r"\b(?:could ?n[o']t|can ?n?[o']t|don'?t|do not|not sure|stuck|ran out|unable|no idea|todo)\b")
_REVERSIBLE = re.compile(r"\b(?:revers\w+|equivalen\w+|if and only if|iff|backwards?|same as|suffices|enough)\b")
_SYMMETRY = re.compile(
    r"\b(?:without loss|w\.?l\.?o\.?g|symmetr\w+|similar\w*|analogous\w*|likewise|homogene\w+|other case)"
)
_CONTRADICTION = re.compile(r"\b(?:contra(?:dict|posit|ry)|absurd|impossible)")
_SUPPOSING = re.compile(r"\b(?:suppos|assum)")
_SHORTEST_FORMULA = 12
_INDUCTION = re.compile(r"\binduct")
_BASE_CASE = re.compile(r"\b(?:base|basis|anchor)\b")
_NO_BASE_CASE = re.compile(
    r"\b(?:skip\w*|omit\w*|without|no|not|\w+n't|forg[oe]t\w*)(?: \w+){0,3} (?:base|basis)\b"
    r"|\b(?:base|basis)(?: \w+){0,3}:? (?:skipped|omitted|missing|todo)\b"
)
_VALUE = re.compile(r"(?<![\w\\])(?<!_[{(])([a-z]) ?= ?(\d{1,6})(?![\w(^]|\.[\d.])")
_CASES = re.compile(r"\bcases?\b")
_UNSTATED_CASE = re.compile(r"\b(?:otherwise|else|without loss|w\.?l\.?o\.?g|(?:other|remaining|opposite) case)\b")
_FIGURE = re.compile(r"\\includegraphics|\\includepdf|!\[|<img")


@dataclass(frozen=True)
class Wording:
    text: str
    prose: str
    closing: str
    """The words after the last relation."""
    has_formulas: bool

    @staticmethod
    def of(outline: Outline, spans: list[tuple[int, int]], last_sign: int) -> Wording:
        blocks = [block.text for block in outline.blocks if isinstance(block, Prose | Math) and block.text]
        own = [text for text in blocks if any(start <= text.start < end for start, end in spans)]
        prose = {id(block.text) for block in outline.blocks if isinstance(block, Prose)}
        words = [text for text in own if id(text) in prose]
        after = (text.string for text in words if max(text.origins) > last_sign)
        return Wording(
            "\n".join(outline.source.text[start:end] for start, end in spans).strip(),
            " ".join(text.string for text in words).lower(),
            " ".join(after).lower(),
            any(len(text) > _SHORTEST_FORMULA for text in own if id(text) not in prose),
        )

    @property
    def length(self) -> int:
        return _count_words(self.prose)

    @property
    def closing_length(self) -> int:
        return _count_words(self.closing)

    @property
    def gives_up(self) -> bool:
        return bool(_GIVING_UP.search(self.closing))

    @property
    def affirms(self) -> bool:
        return bool(_CLOSING.search(self.closing)) and not self.gives_up

    @property
    def says_reversible(self) -> bool:
        return bool(_REVERSIBLE.search(self.prose))

    @property
    def says_symmetric(self) -> bool:
        return bool(_SYMMETRY.search(self.prose))

    @property
    def says_contradiction(self) -> bool:
        return bool(_CONTRADICTION.search(self.prose))

    @property
    def supposes(self) -> bool:
        return bool(_SUPPOSING.search(self.prose))

    @property
    def says_induction(self) -> bool:
        return bool(_INDUCTION.search(self.text.lower()))

    @property
    def has_base_case(self) -> bool:
        text = self.text.lower()
        return bool(_BASE_CASE.search(text) or _VALUE.search(text)) and not _NO_BASE_CASE.search(self.prose)

    def values_of(self, *letters: str) -> list[int]:
        """The numbers that the text gives to these letters, other than as the start of a sum."""
        return [int(value) for letter, value in _VALUE.findall(self.text) if letter in letters]

    @property
    def says_cases(self) -> bool:
        return bool(_CASES.search(self.text.lower()))

    @property
    def leaves_a_case_unstated(self) -> bool:
        return bool(_UNSTATED_CASE.search(self.prose))

    @property
    def has_figure(self) -> bool:
        return bool(_FIGURE.search(self.text))


def _count_words(text: str) -> int:
    return len(re.findall(r"(?<![\\\w])[^\W\d_]{2,}", text))
