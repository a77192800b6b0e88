"""Mathematics to chains. Rows are not steps: a member may span rows, and a row may hold only a remark."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Literal

from derive.document.blocks import Math
from derive.document.latex import closing_delimiter
from derive.document.markup import bare
from derive.document.rows import (
    ENDS_WITH_OPERATOR,
    continues,
    has_sign,
    is_a_range,
    is_an_aside,
    main_and_remark,
    opens_with,
    solid_tokens,
    split_at,
    without_aside,
)
from derive.document.signs import Token, outer_tokens
from derive.document.text import EMPTY, Text

_DOTS = re.compile(r"\\[lch]?dots|\.\.\.|…")
_ONLY_DOTS = re.compile(r"\s*(?:\\[lcv]?dots|\.{3,}|…)\s*")
_INDICES = re.compile(r"[a-z](?:, *[a-z]){0,3}")
_VALUES = re.compile(r"\d{1,3}, *(?:\d{1,2} *(?:,|\\[lc]?dots|\.\.)|\\[lc]?dots|\.\.)")
_LOOK_AHEAD = 24
_NUMBER = re.compile(r"\s*-?[\d.]+\s*")
_EQUATION_LABEL = re.compile(r"\s*\((?:\d{1,2}(?:\.\d+)?|[ivx]+|\*+|\\star|\\ast|\\dagger)\)\s*")


@dataclass
class Formula:
    """Members with a sign between each two. A lone expression has one member."""

    members: list[Text] = field(default_factory=lambda: [EMPTY])
    signs: list[Token] = field(default_factory=list)
    display: bool = False
    syntax: Literal["latex", "plain"] = "latex"
    remark: bool = False
    """It stands in a comment beside a display."""
    doubtful: set[int] = field(default_factory=set)
    """Members that may be only a part of what the author meant."""
    units: set[int] = field(default_factory=set)
    """Members that words follow."""
    next_row: bool = False

    @property
    def text(self) -> Text:
        parts = [self.members[0]]
        for sign, member in zip(self.signs, self.members[1:], strict=True):
            parts += [_with_spaces(sign.text), member]
        return Text.join(parts).strip()

    @property
    def complete(self) -> bool:
        last = self.members[-1].string
        return bool(last.strip()) and not ENDS_WITH_OPERATOR.search(last[-12:])


@dataclass(frozen=True)
class Arrow:
    meaning: str
    text: Text


Piece = Formula | Arrow | str


def pieces_of(math: Math) -> list[Piece]:
    """The formulas, arrows and words of some mathematics, with the remarks on a chain after that chain."""
    text = bare(math.text) if math.syntax == "latex" else math.text.strip()
    ending = "." if text.string.endswith(".") and not text.string.endswith(("..", r"\right.")) else ""
    splitter = _Splitter(math)
    for row, below in pairwise([*split_at(list(outer_tokens(text)), "row"), []]):
        splitter.add_row(row, goes_on=opens_with([token for token in below if token.kind != "cell"], "sign"))
    return [*splitter.finish(), ending]


def _with_spaces(text: Text) -> Text:
    return Text.at(" ", text.start) + text + Text.at(" ", text.start)


class _Splitter:
    def __init__(self, math: Math, *, remark: bool = False) -> None:
        self._math, self._remark = math, remark
        self._done: list[Piece] = []
        self._remarks: list[Piece] = []
        self._formula = self._new()
        self._has_reason = False

    def add_row(self, row: list[Token], *, goes_on: bool) -> None:
        cells = without_aside(split_at(row, "cell")) if goes_on else split_at(row, "cell")
        main, remark = main_and_remark(cells)
        for note in (token for token in row if token.kind == "note"):
            self._remarks += self._words(note.text, remark=True)
        main = [token for token in main if token.kind != "note"]
        if (all(token.kind in ("words", "gap") for token in main) or is_an_aside(main)) and self._formula.signs:
            main, remark = [], main + remark
        if any(token.kind != "term" or not _ONLY_DOTS.fullmatch(token.text.string) for token in solid_tokens(main)):
            # A row that gives its reason is a whole step, and so is one that words interrupt.
            is_apart = (self._has_reason and bool(remark)) or any(token.kind == "note" for token in cells[0][:1])
            self._start_row(main, indented=len(cells) > 1 and not solid_tokens(cells[0]), is_apart=is_apart)
            self._has_reason = any(token.kind == "words" for token in remark)
            remark = self.add(main) + remark
        if remark:
            aside = _Splitter(self._math, remark=True)
            aside.add(_without_brackets(remark))
            self._remarks += [" ; ", *aside.finish()]

    def _start_row(self, main: list[Token], *, indented: bool, is_apart: bool) -> None:
        formula = self._formula
        if not formula.complete or opens_with(main, "sign", "arrow"):
            return
        if continues(main) and (indented or not has_sign(main) or not formula.signs):
            return
        sign_lost = (indented or not has_sign(main)) and opens_with(main, "term") and not is_apart
        if sign_lost and (not has_sign(main) or not formula.signs):
            formula.doubtful.add(len(formula.signs))
        self._close()
        self._formula.next_row = True
        if sign_lost and formula.doubtful:
            self._formula.doubtful.add(0)

    def add(self, tokens: list[Token]) -> list[Token]:
        """Take tokens up to the row's remark, and return that."""
        for index, token in enumerate(tokens):
            formula, rest = self._formula, tokens[index + 1 : index + _LOOK_AHEAD]
            finished = formula.complete and bool(formula.signs)
            if token.kind == "term":
                formula.members[-1] += Text.at(" ", token.text.start) + token.text
            elif token.kind == "sign" or (token.meaning == "to" and not (formula.signs and has_sign(rest))):
                self._add_sign(token)
            elif token.kind == "arrow":
                self._close()
                self._done.append(Arrow(token.meaning, token.text))
            elif token.kind == "words":
                if finished and opens_with(rest, "sign") and not self._remark:
                    formula.units.add(len(formula.signs))
                    continue
                if finished and self._math.display and not self._remark and not _joins_formulas(token, rest):
                    if re.fullmatch(r"\s*[A-Za-z/%.]+\s*", token.text.string):
                        formula.units.add(len(formula.signs))
                    if opens_with(rest, "term") and not has_sign(rest):
                        formula.doubtful.add(len(formula.signs))
                    return tokens[index:]
                if formula.complete:
                    formula.units.add(len(formula.signs))
                self._close()
                self._done += self._words(token.text, remark=self._remark)
            elif token.meaning == "stop" and finished and opens_with(rest, "term") and has_sign(rest):
                # Some authors multiply with a full stop.
                formula.doubtful.add(len(formula.signs))
                self._close()
                self._formula.doubtful.add(0)
                self._done.append(" , ")
            elif token.kind == "comma" and not (finished and self._ends_at_comma(rest)):
                if solid_tokens(rest) and formula.complete:
                    formula.members[-1] += token.text
            elif finished and not opens_with(rest, "sign", "arrow") and not continues(rest):
                if self._math.display and not self._remark and not _is_next_formula(rest):
                    if (
                        token.kind == "gap"
                        and opens_with(rest, "term")
                        and not is_a_range(rest)
                        and not re.match(r"\s*[(\[|]|\s*\\(?:mid|left)", solid_tokens(rest)[0].text.string)
                    ):
                        formula.doubtful.add(len(formula.signs))
                    return tokens[index + 1 :]
                self._close()
                self._done.append(" , ")
            elif not formula.signs and _EQUATION_LABEL.fullmatch(formula.members[0].string):
                formula.members[0] = EMPTY
        return []

    def _add_sign(self, token: Token) -> None:
        formula = self._formula
        sign = Token("sign", token.text, "other") if token.kind == "arrow" else token
        elided = (
            formula.signs
            and formula.signs[-1].meaning == sign.meaning == "eq"
            and _ONLY_DOTS.fullmatch(formula.members[-1].string)
        )
        if elided or (formula.signs and not formula.members[-1].string.strip()):
            formula.members[-1] = EMPTY
            formula.signs[-1] = sign
        else:
            formula.signs.append(sign)
            formula.members.append(EMPTY)

    def _ends_at_comma(self, rest: list[Token]) -> bool:
        """The commas of `i = 1, \\dots, n` and of `0 < x, y < 1` do not end a formula."""
        formula, solid = self._formula, solid_tokens(rest)
        if not solid or solid[0].kind != "term":
            return True
        if _DOTS.search(formula.members[-1].string[-12:] + solid[0].text.string[:12]) or not has_sign(rest):
            return False
        if _NUMBER.fullmatch(solid[0].text.string) and solid[1].kind == "comma":
            return False
        between = (
            len(formula.signs) == 1 and formula.signs[0].meaning in ("lt", "le") and solid[1].meaning in ("lt", "le")
        )
        return not (
            between and _NUMBER.fullmatch(formula.members[0].string) and not _NUMBER.fullmatch(solid[0].text.string)
        )

    def _words(self, text: Text, *, remark: bool) -> Iterator[Piece]:
        position = 0
        while (start := text.string.find("$", position)) >= 0:
            span = closing_delimiter(text.string, start + 1, "$")
            if span is None:
                break
            yield text.string[position:start]
            inner = _Splitter(Math(text, display=False), remark=remark)
            inner.add(split_at(list(outer_tokens(text[start + 1 : span[0]])), "row")[0])
            yield from inner.finish()
            position = span[1]
        yield f" {text.string[position:].replace('.', ' ') if remark else text.string[position:]} "

    def _new(self) -> Formula:
        return Formula(display=self._math.display and not self._remark, syntax=self._math.syntax, remark=self._remark)

    def _close(self) -> None:
        formula, self._formula = self._formula, self._new()
        formula.members = [_without_punctuation(member) for member in formula.members]
        if formula.signs and formula.members[-1].string in ("", "?"):
            formula.signs.pop()
            formula.members.pop()
        if len(formula.signs) == 1 and formula.signs[0].meaning == "eq" and _is_a_list_of_values(formula):
            formula.signs[0] = replace(formula.signs[0], meaning="other")
        if formula.signs or formula.members[0]:
            self._done.append(formula)
        if self._remarks:
            self._done += [" ; ", *self._remarks, " ; "]
            self._remarks = []

    def finish(self) -> list[Piece]:
        self._close()
        return self._done


def _joins_formulas(words: Token, rest: list[Token]) -> bool:
    linking = (
        r"\W*(?:and|or|so|so that|hence|thus|then|therefore|iff|implies|i\.e\.|where|with|if|when|for(?: all)?)\W*"
    )
    return (
        bool(re.fullmatch(linking, words.text.string))
        and has_sign(rest)
        and words.text.string.split()[0] not in ("for", "if", "when", "with")
    )


def _is_a_list_of_values(formula: Formula) -> bool:
    """`k = 0, 1, \\dots, n` gives a range, and is no step."""
    name, values = (member.string for member in formula.members)
    return bool(_INDICES.fullmatch(name) and _VALUES.match(values))


def _is_next_formula(rest: list[Token]) -> bool:
    """After a wide space comes another equation, or else a remark such as a range of validity."""
    if opens_with(rest, "words"):
        return _joins_formulas(solid_tokens(rest)[0], solid_tokens(rest)[1:])
    signs = [token for token in rest if token.kind == "sign"]
    return bool(signs) and signs[0].meaning in ("eq", "defines") and not any(_DOTS.search(t.text.string) for t in rest)


def _without_brackets(tokens: list[Token]) -> list[Token]:
    """A remark in brackets, or after a bar, as the tokens inside."""
    opened: list[Token] = []
    for token in tokens:
        wrapped = re.fullmatch(
            r"\s*(?:(?:\\left)?[(\[](.*?)(?:\\right)?[)\]]|(?:\\mid|\|) (.*))[\s.,]*", token.text.string, re.DOTALL
        )
        if token.kind == "term" and wrapped and len(solid_tokens(tokens)) == 1:
            opened += split_at(list(outer_tokens(token.text.group(wrapped, wrapped.lastindex or 0))), "row")[0]
        else:
            opened.append(token)
    return opened


def _without_punctuation(member: Text) -> Text:
    member = member.strip()
    while member.string.endswith((".", ",", ";", "\\")) and not member.string.endswith(("..", r"\right.")):
        member = member[:-1].strip()
    return member
