"""What the context of a formula knows about its names, and where the reader had to guess."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, field, replace

from derive.terms import Term


@dataclass(frozen=True)
class Guess:
    """A place where notation has two readings. Give it to `Vocabulary.otherwise` to get the other one."""

    kind: str
    """`call` or `product` for a name before a bracket; otherwise `slash`, `argument`, `power`, `range`..."""
    subject: str
    """The name, or the piece of text, that the guess is about."""
    message: str = field(compare=False)
    position: int = field(compare=False, default=0)


@dataclass(frozen=True)
class Dependent:
    """A letter that stands for an expression in one variable, as u does after u = x^2."""

    letter: Term
    variable: Term
    value: Term


@dataclass(frozen=True)
class Vocabulary:
    """Names are written as in `Term.data`: `f`, `\\phi`, `\\hat{x}`."""

    functions: Collection[str] = frozenset()
    letters: Collection[str] = frozenset()
    """Names that are numbers or vectors, so that a bracket after one is a factor. May hold `e`, `E`, `P` or `\\pi`."""
    words: Collection[str] = frozenset()
    """Runs of letters that are one name, such as `RSS`."""
    log_base: Term | None = None
    count: str = "n"
    """The upper limit of a sum that is written without one."""
    variable: str | None = None
    """The letter that `[F]_a^b` evaluates, when the formula does not show it."""
    dependents: tuple[Dependent, ...] = ()
    """After u = x^2, u(3) is 9."""
    variances: frozenset[str] = frozenset()
    """Letters such as D that stand for the variance."""
    several_laws: bool = False
    """E or P comes with different subscripts, so that none of them may be dropped."""
    differentials: bool = False
    """Whether d before a letter is a differential outside an integral too."""
    lenient: bool = False
    """Take the likelier reading of truly ambiguous notation, and report a guess, instead of refusing it."""
    flipped: frozenset[Guess] = frozenset()

    def __post_init__(self) -> None:
        for name in ("functions", "letters", "words"):
            object.__setattr__(self, name, frozenset(getattr(self, name)))

    def knowing(self, functions: Collection[str] = (), letters: Collection[str] = ()) -> Vocabulary:
        """With more names; what is said here overrides what was known."""
        return replace(
            self,
            functions={*self.functions} - {*letters} | {*functions},
            letters={*self.letters} - {*functions} | {*letters},
        )

    def otherwise(self, guess: Guess) -> Vocabulary:
        """The vocabulary under which the guess goes the other way."""
        if guess.kind == "call":
            return self.knowing(letters=[guess.subject])
        if guess.kind == "product":
            return self.knowing(functions=[guess.subject])
        return replace(self, flipped=self.flipped | {guess})
