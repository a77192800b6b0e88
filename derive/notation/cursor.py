"""A place in a stream of tokens, with backtracking and the record of what was guessed."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from derive.notation.errors import LimitError, ReadError
from derive.notation.symbols import CLOSERS, OPENERS
from derive.notation.tokens import MAX_NESTING, Token, tokenize
from derive.notation.vocabulary import Guess, Vocabulary

T = TypeVar("T")

_MAX_STEPS = 60_000
_SHOWN = {"lvert": "|", "rvert": "|", "lVert": "\\|", "rVert": "\\|", "end": "\\end{cases}", "to": "\\to"}


@dataclass(frozen=True)
class Context:
    """What the constructions around the cursor wait for."""

    bar: str = ""
    """The sign that closes the modulus or norm being read."""
    conditioning: bool = False
    event: bool = False
    integrand: bool = False
    angle: bool = False
    lower_signs: bool = False
    """Whether \\pm is being read as minus."""
    bound: frozenset[str] = frozenset()


class Cursor:
    def __init__(self, text: str, plain: bool, vocabulary: Vocabulary) -> None:
        self.text, self.plain, self.vocabulary = text, plain, vocabulary
        self.tokens = tokenize(text, plain=plain, words=vocabulary.words)
        self.index = 0
        self.context = Context()
        self.guesses: dict[Guess, None] = {}
        self.uses: dict[int, tuple[str, str]] = {}
        """For the name at each position: whether it stood `bare`, was `called`, was `declared` a function, or
        was the `count` of a range from 1."""
        self.expanded: set[int] = set()
        """The position of each \\pm of which both signs were read."""
        self._depth = self._steps = 0
        self._split_digits()
        self._check_braces()
        self._restore_commas()

    def _restore_commas(self) -> None:
        """Authors often leave out one comma of x_1, \\dots, x_n."""
        for index in reversed(range(1, len(self.tokens) - 1)):
            before, dots, after = self.tokens[index - 1 : index + 2]
            if dots.value == "dots" and before.value == "," and after.kind in ("letter", "accent", "number"):
                self.tokens.insert(index + 1, replace(before, start=dots.end, end=dots.end))
            elif dots.value == "dots" and after.value == "," and (before.kind != "sign" or before.value == "}"):
                if self.tokens[index + 2].kind in ("letter", "accent", "number"):
                    self.tokens.insert(index, replace(after, start=dots.start, end=dots.start))

    def _split_digits(self) -> None:
        """TeX gives `x^23`, `\\frac12` and `\\sqrt2` one digit for each argument."""
        index = 0
        while not self.plain and index < len(self.tokens):
            token = self.tokens[index]
            index += 1
            place = index
            for _ in range({"^": 1, "_": 1, "sqrt": 1, "frac": 2, "binom": 2}.get(token.value, 0)):
                if token.kind == "prose" or self.text[token.start : token.end] in ("**", "√", "sqrt"):
                    break
                digits = self.tokens[place]
                if digits.kind == "number" and len(digits.value) > 1 and digits.value[0] != ".":
                    cut = digits.start + 1
                    rest = Token("number", digits.value[1:], cut, digits.end)
                    if rest.value[0] not in "0123456789":
                        raise self.error("put braces around a number with a decimal point here", digits)
                    self.tokens[place : place + 1] = [replace(digits, value=digits.value[0], end=cut), rest]
                place = min(self.group_end(place) + 1, len(self.tokens) - 1)

    def _check_braces(self) -> None:
        opened = []
        for token in self.tokens:
            if token.value == "{":
                opened.append(token)
            elif token.value == "}":
                if not opened:
                    raise self.error("unbalanced braces: this } closes nothing", token)
                opened.pop()
        if opened:
            raise self.error("unbalanced braces: this { is never closed", opened[-1])

    @property
    def token(self) -> Token:
        return self.tokens[self.index]

    def peek(self, offset: int = 1) -> Token:
        return self.tokens[max(0, min(self.index + offset, len(self.tokens) - 1))]

    def at(self, *values: str, offset: int = 0) -> bool:
        """Whether one of these signs stands here."""
        token = self.peek(offset)
        return token.kind == "sign" and token.value in values

    def at_word(self, *values: str) -> bool:
        return self.token.kind == "prose" and self.token.value in values

    def at_operator(self, *values: str) -> bool:
        return self.token.kind == "operator" and self.token.value in values

    def advance(self) -> Token:
        token = self.token
        self._steps += 1
        if self._steps > _MAX_STEPS:
            raise LimitError("the formula is too tangled to read", token.start, self.text)
        self.index += token.kind != "end"
        return token

    def accept(self, *values: str) -> Token | None:
        return self.advance() if self.at(*values) else None

    def accept_word(self, *values: str) -> Token | None:
        return self.advance() if self.at_word(*values) else None

    def expect(self, value: str, opener: Token | None = None) -> Token:
        if self.at(value):
            return self.advance()
        if opener and (self.token.kind == "end" or self.at(*CLOSERS)):
            raise self.error(f"unbalanced brackets: this {self.written(opener)} is never closed", opener)
        raise self.unexpected(_SHOWN.get(value, value))

    def group_end(self, start: int) -> int:
        """The index of the bracket that closes the one at `start`; `start` itself for any other token."""
        depth = 0
        for index in range(start, len(self.tokens)):
            value = self.tokens[index].value
            depth += (value in OPENERS) - (value in CLOSERS)
            if depth <= 0:
                return index
        return len(self.tokens) - 1

    def level(self, start: int) -> Iterator[Token]:
        """The tokens from `start` to the end of the enclosing bracket, passing over inner brackets."""
        while start < len(self.tokens) and self.tokens[start].value not in CLOSERS:
            yield self.tokens[start]
            start = self.group_end(start) + 1

    def written(self, first: Token, last: Token | None = None) -> str:
        text = self.text[first.start : (last or first).end]
        return "".join(character if character.isprintable() else " " for character in text)

    def error(self, message: str, token: Token | None = None) -> ReadError:
        return ReadError(message, (token or self.token).start, self.text)

    def unexpected(self, wanted: str = "") -> ReadError:
        if self.token.kind == "end":
            return self.error(f"the formula ends where {wanted or 'more'} should follow")
        found = self.written(self.token)
        if not wanted and self.at(*CLOSERS):
            return self.error(f"unbalanced brackets: this {found} closes nothing")
        return self.error(f"expected {wanted}, found '{found}'" if wanted else f"cannot read '{found}' here")

    @contextmanager
    def within(self, **changes: Any) -> Iterator[None]:
        outer = self.context
        self._depth += 1
        try:
            if self._depth > 2 * MAX_NESTING:
                raise LimitError(f"the formula is nested more than {MAX_NESTING} deep", self.token.start, self.text)
            self.context = replace(outer, **changes) if changes else outer
            yield
        finally:
            self._depth -= 1
            self.context = outer

    def attempt(self, parse: Callable[[], T | None]) -> T | None:
        """The result of `parse`, or None with nothing consumed."""
        index, guesses = self.index, dict(self.guesses)
        try:
            result = parse()
        except LimitError:
            raise
        except ReadError:
            result = None
        if result is None:
            self.index, self.guesses = index, guesses
        return result

    def guess(self, kind: str, first: Token, likely: bool, message: str, *, doubtful: bool = False) -> bool:
        """Settle a yes-or-no question about the text from `first` to the cursor. A doubtful one is refused."""
        guess = Guess(kind, self.written(first, self.token), message, first.start)
        if doubtful and not self.vocabulary.lenient:
            raise self.error(f"ambiguous: {message}", first)
        self.guesses[guess] = None
        return likely != (guess in self.vocabulary.flipped)
