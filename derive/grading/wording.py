"""What the words of an answer say about its formulas."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from derive.document import Outline
from derive.document.blocks import Math, Prose
from derive.grading.vocabulary import is_plain, words_in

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
_INDUCTION = re.compile(r"\binduct|\bbase case")
_BASE_CASE = re.compile(r"\b(?:base|basis|anchor)\b")
_LEFT_OUT = re.compile(r"\b(?:skip\w*|omit\w*|without|no|not|\w+n't|forg[oe]t\w*|missing|todo|later|exercise|reader)\b")
_CHECKED = re.compile(r"[=<>≤≥]|\\[lg]e|\b(?:clear|trivial|obvious|immediate|holds|true|eas[yi]|fine|equal|p\(\d)")
_STEP_BEGINS = re.compile(r"\b(?:assum|suppos|hypothesis|step\b)")
_NAMED_CASE = re.compile(r"\bP\((\d{1,6})\)")
_GIVES_A_REASON = re.compile(r"\b(?:since|because|as|indeed|proof|follows|see|reason|why|for|from|by|consider|note)\b")
_SENTENCE_END = re.compile(r"[.!?;](?:\s|$)|\n\s*\n")
_VALUE = re.compile(r"(?<![\w\\])(?<!_[{(])([a-z]) ?= ?(\d{1,6})(?![\w(^]|\.[\d.])")
_CASES = re.compile(r"\bcases?\b")
_UNSTATED_CASE = re.compile(r"\b(?:otherwise|else|without loss|w\.?l\.?o\.?g|(?:other|remaining|opposite) case)\b")
_RETRACTION = re.compile(
    r"\b(?:oops|whoops|ignore|disregard|scratch|mistakes?|wrong|incorrect|correction|corrected|actually|wait|sorry|"
    r"i meant?|should (?:be|read|have)|(?:try|start)\w* (?:again|over)|attempt|redo|never ?mind|dead end|instead|"
    r"(?:not|n't) (?:right|work|quite)|cross\w* out)\b|\\(?:sout|xout|st|[xb]?cancel)\b|~~|<(?:del|s|strike)>"
)
_DENIAL = re.compile(r"\b(?:not|no|never|cannot|false|fail\w*|opposite|violat\w+|were|would)\b|n't\b|[↯⊥]")
_RANGE = re.compile(
    r"\b(?:(?:non-?)?(?:positive|negative)|large\w*|small\w*|big\w*|great\w*|less\w*|exceed\w*|at (?:least|most)|"
    r"left|right|between|middle|above|below|beyond|inside|outside|near|close|signs?|order\w*|sort\w*|rang\w+|"
    r"regions?|intervals?|cases?|either|suppos\w+|assum(?:e|ing)|if|when\w*|unless|provided|restrict\w*|rest|remain\w+)\b"
)
_REASON = re.compile(r"\b(?:since|because|as|which is|this is)\b[^,.;:]*")
_LEADS_INTO_FORMULA = re.compile(r"\b(?:suppos\w+|assum\w+|if|when\w*)(?: that)?\s*$")
_SPECIAL_VALUES = re.compile(
    r"\b(?:(?:are|be|is|all|them) (?:equal|the same|zero|even|odd)\b(?! to)|coincide|equality|attain|tight|sharp|"
    r"(?:at|for) (?:the|an?|this) (?:\w+ )?(?:minim|maxim|optim|critical|stationary|end|"
    r"boundary)|(?:even|odd) (?:case|values?|numbers?)|for (?:even|odd)|base case|normali[sz]|rescal|scaling|homogene)"
)
_FIGURE = re.compile(r"\\includegraphics|\\includepdf|!\[|<img")


@dataclass(frozen=True)
class Wording:
    text: str
    prose: str
    closing: str
    """The words after the last relation."""
    has_formulas: bool
    passages: tuple[tuple[int, str], ...]
    """The words between one formula and the next, each with its offset."""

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
            tuple((text.origins[0], text.string.lower()) for text in words),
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

    def has_base_case(self, letter: str) -> bool:
        """Whether the first sentence that speaks of one deals with it."""
        first = next(self._base_sentences(letter), None)
        if first is None or _LEFT_OUT.search(first.lower()):
            return False
        onward = _STEP_BEGINS.split(self.text[self.text.index(first) :].lower())[0]
        return bool(_values_in(first, letter) or _CHECKED.search(onward))

    def base_value(self, letter: str, index: str) -> int | None:
        """The least value that the base case gives to the letter, or to the index that stands for it."""
        values = (_values_in(sentence, letter, index) for sentence in self._base_sentences(letter))
        return min(next(filter(None, values), ()), default=None)

    def _base_sentences(self, letter: str) -> Iterator[str]:
        sentences = _SENTENCE_END.split(self.text)
        return (each for each in sentences if _BASE_CASE.search(each.lower()) or _values_in(each, letter))

    def names_an_earlier_case(self, index: str) -> bool:
        return bool(re.search(rf"(?:\b(?:for|at|and)\s|\bn ?=|\bP\()[\s$]*{index} ?- ?\d", self.text))

    def _before(self, offset: int) -> list[str]:
        return [words for start, words in self.passages if start < offset]

    def length_before(self, offset: int) -> int:
        return sum(map(_count_words, self._before(offset)))

    def is_plain_before(self, offset: int) -> bool:
        """Whether the words up to this place are known to suppose nothing. One stray word is allowed."""
        words = (word for passage in self._before(offset) for word in words_in(_REASON.sub("", passage)))
        return len({word for word in words if not is_plain(word)}) <= 1

    def gives_a_reason(self, claim: int, following: int) -> bool:
        """Whether the words between two places offer the second as the reason for the first."""
        return any(_GIVES_A_REASON.search(words) for start, words in self.passages if claim < start < following)

    def describes_a_range(self, offset: int) -> bool:
        """Whether words before this place, or just after it, may restrict the letters in a way that no formula does."""
        before = self._before(offset)
        after = (_SENTENCE_END.split(words)[0] for _, words in self.passages[len(before) :][:1])
        unread = (_LEADS_INTO_FORMULA.sub("", _REASON.sub("", words)) for words in (*before, *after))
        return any(map(_RANGE.search, unread)) or bool(_SYMMETRY.search(" ".join(before)))

    def singles_out_values(self, offset: int) -> bool:
        """Whether this sentence or the last is about special values, at which any equation may hold."""
        sentences = _SENTENCE_END.split(" ".join(self._before(offset)))
        recent = " ".join(sentences[-1 if self.says_induction else -2 :])
        return bool(_SPECIAL_VALUES.search(recent))

    @property
    def retracts(self) -> bool:
        return bool(_RETRACTION.search(self.text.lower()))

    @property
    def denies(self) -> bool:
        return bool(_DENIAL.search(self.prose)) and not self.gives_up

    @property
    def says_cases(self) -> bool:
        return bool(_CASES.search(self.text.lower()))

    @property
    def leaves_a_case_unstated(self) -> bool:
        return bool(_UNSTATED_CASE.search(self.prose))

    @property
    def has_figure(self) -> bool:
        return bool(_FIGURE.search(self.text))


def _values_in(text: str, *letters: str) -> list[int]:
    """The numbers that the text gives to these letters, other than as the start of a sum."""
    values = [value for letter, value in _VALUE.findall(text) if letter in letters]
    return list(map(int, values + _NAMED_CASE.findall(text)))


def _count_words(text: str) -> int:
    return len(words_in(text))
