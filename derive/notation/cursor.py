"""A place in a stream of tokens, with backtracking and the record of what was guessed."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

from derive.notation.errors import LimitError, ReadError
from derive.notation.symbols import CLOSERS
from derive.notation.tex import tokenize
from derive.notation.tidying import group_end, tidy
from derive.notation.tokens import MAX_NESTING, Token
from derive.notation.vocabulary import Guess, Vocabulary
from derive.terms import Term

T = TypeVar("T")

_MAX_STEPS = 60_000
_SHOWN = {"lvert": "|", "rvert": "|", "lVert": "\\|", "rVert": "\\|", "to": "\\to"}


class Context(NamedTuple):
    """What the constructions around the cursor wait for."""

    bar: str = ""
    """The sign that closes the modulus or norm being read."""
    conditioning: bool = False
    event: bool = False
    integrand: bool = False
    angle: bool = False
    approaching: bool = False
    """In the point of a limit, where 0^+ is a side and not a positive part."""
    lower_signs: bool = False
    """Whether \\pm is being read as minus."""
    bound: frozenset[str] = frozenset()


@lru_cache(maxsize=256)
def _tokens_of(text: str, plain: bool, words: frozenset[str]) -> tuple[Token, ...]:
    """A text is read more than once: first for what it shows of its names."""
    return tuple(tidy(tokenize(text, plain=plain, words=words), text, plain=plain))


class Cursor:
    def __init__(self, text: str, plain: bool, vocabulary: Vocabulary) -> None:
        self.text, self.plain, self.vocabulary = text, plain, vocabulary
        self.tokens = list(_tokens_of(text, plain, frozenset(vocabulary.words)))
        self.index = 0
        self.context = Context()
        self.guesses: dict[Guess, None] = {}
        self.uses: dict[int, tuple[str, str]] = {}
        """For the name at each position: whether it stood `bare`, was `called`, was a `density` as in p(x), was
        `declared` a function, or was the `count` of a range from 1."""
        self.expanded: set[int] = set()
        """The position of each \\pm of which both signs were read."""
        self.parameters: dict[Term, set[str]] = {}
        """For each average, the letters of a subscript that was dropped from it."""
        self._depth = self._steps = 0

    @property
    def token(self) -> Token:
        return self.tokens[self.index]

    def peek(self, offset: int = 1) -> Token:
        return self.tokens[max(0, min(self.index + offset, len(self.tokens) - 1))]

    def at(self, *values: str, offset: int = 0) -> bool:
        """Whether one of these signs stands here."""
        token = self.peek(offset) if offset else self.tokens[self.index]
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
        return group_end(self.tokens, start)

    def past_group(self, offset: int = 0) -> int:
        """The offset just after the bracketed group, or single token, at `offset`."""
        return self.group_end(self.index + offset) + 1 - self.index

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
            self.context = outer._replace(**changes) if changes else outer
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
        return self._settle(guess, likely)

    def guess_about(self, kind: str, name: str, likely: bool, message: str) -> bool:
        """Settle a question about a name, which goes the other way for all of its uses at once."""
        return self._settle(Guess(kind, name, message, self.token.start), likely)

    def _settle(self, guess: Guess, likely: bool) -> bool:
        self.guesses[guess] = None
        return likely != (guess in self.vocabulary.flipped)
