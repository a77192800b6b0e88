"""What an evaluation knows: the values of the unknowns, and how much work it may do."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TypeVar

from flint import arb_series

from derive.numeric.values import Undefined, Value
from derive.terms.term import Term

Point = Mapping[Term, Fraction | Term]
"""Values of letters and of entries such as a_1 or f(0). A value is a rational or a term without letters."""

Result = TypeVar("Result")

DEFAULT_WORK = 400_000


class OutOfWork(Undefined):
    """The evaluation would take too long."""


@dataclass(slots=True)
class Meter:
    """Work left, roughly in operations on numbers."""

    left: int = DEFAULT_WORK
    ration: int = DEFAULT_WORK

    def spend(self, amount: int) -> None:
        if amount > self.left:
            raise OutOfWork
        self.left -= amount

    def run(self, evaluate: Callable[[Scope], Result], size: int, scope: Scope) -> Result:
        """Evaluate a term of this size. Its binders may use up to `ration` of the work."""
        granted = scope.meter.left = min(self.left, self.ration)
        try:
            return evaluate(scope)
        finally:
            self.left -= size + 4 + granted - scope.meter.left

    @contextmanager
    def share(self, part: float = 0.5) -> Iterator[None]:
        """Allow only part of the work to a method that would use all that it is given."""
        held = max(int(self.left * (1 - part)), 0)
        self.left -= held
        try:
            yield
        finally:
            self.left += held


@dataclass(slots=True)
class Scope:
    values: dict[Term, Value]
    closed: Mapping[Term, Term] | None = None
    """Exact forms of the values that are balls. With them, ties are settled by algebra where possible."""
    estimate: bool = False
    """Whether a ball may be a good guess, where no rigorous one is found."""
    meter: Meter = field(default_factory=Meter)

    def binding(self, letter: Term, value: Value) -> Scope:
        closed = self.closed and {other: form for other, form in self.closed.items() if other is not letter}
        return Scope({**self.values, letter: value}, closed, self.estimate, self.meter)

    def carries_jets(self, names: frozenset[str]) -> bool:
        """Whether a derivative is being taken in one of these letters."""
        return any(type(value) is arb_series and unknown.free <= names for unknown, value in self.values.items())


Evaluator = Callable[[Scope], Value]
Test = Callable[[Scope], bool]
