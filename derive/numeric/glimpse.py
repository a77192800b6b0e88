"""Signs seen in floating point at a few fixed points of a region.

They save the kernel from asking Z3 for what is plainly false. A wrong one can lose a proof, never make one.
"""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache
from random import Random

from derive.terms.term import Term

_POINTS = 40
_CANCELLATION = 1e-9

_FUNCTIONS: dict[str, Callable[..., float]] = {
    **{name: getattr(math, name) for name in ("exp", "log", "sin", "cos", "tan", "asin", "acos", "atan", "erf")},
    **{name: getattr(math, name) for name in ("sinh", "cosh", "tanh", "pow")},
    "abs": abs,
    "min": lambda *values: math.nan if math.isnan(sum(values)) else min(values),
    "max": lambda *values: math.nan if math.isnan(sum(values)) else max(values),
    "mul": lambda *values: math.prod(values),
    "add": lambda *values: total if abs(total := sum(values)) > _CANCELLATION * max(map(abs, values)) else math.nan,
}
_EVALUABLE = _FUNCTIONS.keys() | {"num", "sym", "pi"}


def _each(function: Callable[..., float], columns: Sequence[Sequence[float]]) -> list[float]:
    values = []
    for row in zip(*columns, strict=True):
        try:
            values.append(function(*row))
        except (ValueError, OverflowError):
            values.append(math.nan)
    return values


@lru_cache(maxsize=1024)
def _spread(name: str, low: float, high: float, whole: bool) -> list[float]:
    random = Random(name)

    def draw() -> float:
        step = math.exp(random.gauss(0, 2))
        if math.isfinite(low) and math.isfinite(high):
            return low + (high - low) * step / (1 + step)
        return (
            low + step if math.isfinite(low) else high - step if math.isfinite(high) else random.choice((step, -step))
        )

    return [float(round(draw())) if whole else draw() for _ in range(_POINTS)]


class Glimpse:
    def __init__(self, facts: Sequence[Term]) -> None:
        self._facts = facts
        self._columns: dict[Term, list[float]] = {}
        self._inside: dict[Term, list[bool]] = {}

    def signs(self, term: Term, facts: Sequence[Term]) -> frozenset[int]:
        """The strict signs that the term takes at points where the given facts are seen to hold."""
        if not term.ops <= _EVALUABLE:
            return frozenset()
        rows = zip(self._column(term), *map(self._holds, facts), strict=True)
        return frozenset(1 if value > 0 else -1 for value, *held in rows if abs(value) > 0 and all(held))

    def _holds(self, fact: Term) -> list[bool]:
        if fact not in self._inside:
            self._inside[fact] = self._evaluate(fact)
        return self._inside[fact]

    def _evaluate(self, fact: Term) -> list[bool]:
        if fact.op in ("and", "or"):
            return list(map(all if fact.op == "and" else any, zip(*map(self._holds, fact.args), strict=True)))
        if not all(arg.ops <= _EVALUABLE for arg in fact.args) or fact.op not in ("lt", "le", "ne", "integer"):
            return [False] * _POINTS
        if fact.op == "integer":
            return [value % 1 == 0 for value in self._column(fact.args[0])]
        pairs = zip(*map(self._column, fact.args), strict=True)
        return [a < b or (a > b if fact.op == "ne" else a == b and fact.op == "le") for a, b in pairs]

    def _column(self, term: Term) -> list[float]:
        if term not in self._columns:
            if term.op == "sym":
                column = self._letter(term)
            elif term.args:
                column = _each(_FUNCTIONS[term.op], [self._column(arg) for arg in term.args])
            else:
                column = [math.pi] * _POINTS if term.op == "pi" else _each(float, [[term.data]]) * _POINTS
            self._columns[term] = column
        return self._columns[term]

    def _letter(self, letter: Term) -> list[float]:
        low, high, whole = -math.inf, math.inf, False
        for fact in self._facts:
            if letter in fact.args and fact.free == letter.free:
                whole |= fact.op == "integer"
                other = fact.args[fact.args[0] is letter] if fact.op in ("le", "lt") else letter
                if not other.free and other.ops <= _EVALUABLE:
                    end = self._column(other)[0]
                    low, high = (low, min(high, end)) if fact.args[0] is letter else (max(low, end), high)
        return _spread(letter.data, low, high, whole)
