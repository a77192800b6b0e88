"""Rigorous asymptotic expansions: a function of X >= start as a sum of coefficients times scales.

A coefficient that is a ball may vary with X inside it, which is how remainders are kept.
"""

from collections.abc import Callable
from functools import reduce

from flint import arb, fmpq

from derive.numeric import jets, values
from derive.numeric.balls import hull, to_ball
from derive.numeric.scales import CONSTANT, LINEAR, LOG, LOG_LOG, Basis, Number, Scale, exactly
from derive.numeric.scope import Meter
from derive.numeric.values import ONE, ZERO, NoValue, Tie, Value, finite

Expansion = list[tuple[Number, Scale]]
"""The fastest scale first. The empty list is zero."""

_WORK_PER_TERM = 40


def constant(number: Number) -> Expansion:
    number = exactly(number)
    return [(number, CONSTANT)] if type(number) is arb or number else []


def times(factor: Number, expansion: Expansion) -> Expansion:
    return [(factor * coefficient, scale) for coefficient, scale in expansion]


def unit_interval() -> arb:
    return hull(arb(0), arb(1))


class Tail:
    """Arithmetic on expansions. Each operation raises NoValue unless it is defined for all X >= start."""

    def __init__(self, start: fmpq, order: int, meter: Meter) -> None:
        if start < 3:
            raise NoValue
        self.start, self.order, self.meter = start, order, meter
        self.meromorphic = True
        """Whether every operation so far keeps a function of 1/X meromorphic at 0."""

    def add(self, *parts: Expansion) -> Expansion:
        merged: dict[object, tuple[Number, Scale]] = {}
        for coefficient, scale in (term for part in parts for term in part):
            merged[scale.key] = (merged[scale.key][0] + coefficient if scale.key in merged else coefficient, scale)
        terms = [term for term in merged.values() if not to_ball(term[0]).is_zero()]
        terms.sort(key=lambda term: term[1].order, reverse=True)
        kept, extra = terms[: self.order + 1], terms[self.order + 1 :]
        for small, slower in extra:
            coefficient, scale = kept[self.order]
            try:
                kept[self.order] = coefficient + self.span([(small, slower / scale)]), scale
            except Tie:
                # Two rates that are balls may be too close to order.
                kept.append((small, slower))
        return kept

    def mul(self, first: Expansion, second: Expansion) -> Expansion:
        self.meter.spend(_WORK_PER_TERM * len(first) * len(second))
        return self.add([(a * b, scale * other) for a, scale in first for b, other in second])

    def span(self, expansion: Expansion) -> arb:
        """All the values of a bounded expansion."""
        self.meter.spend(_WORK_PER_TERM * len(expansion))
        return finite(sum((coefficient * scale.span(self.start) for coefficient, scale in expansion), arb(0)))

    def sign(self, expansion: Expansion) -> int:
        """The sign that it keeps on the whole tail."""
        self.meromorphic &= not (expansion and expansion[0][1].rates)
        return values.sign(self.span(self._factored(expansion)[1])) if expansion else 0

    def ceiling(self, expansion: Expansion) -> arb:
        """An upper bound of an expansion that is bounded or falls to minus infinity."""
        if not expansion or expansion[0][1].trend() <= 0:
            return self.span(expansion).upper()
        scale, rest = self._factored(expansion)
        if self.sign(rest) > 0:
            raise NoValue
        return (self.span(rest).upper() / (CONSTANT / scale).span(self.start).upper()).upper()

    def _factored(self, expansion: Expansion) -> tuple[Scale, Expansion]:
        if not expansion:
            raise NoValue
        leading = expansion[0][1]
        return leading, [(coefficient, scale / leading) for coefficient, scale in expansion]

    def compose(self, function: Callable[[Value], Value], inner: Expansion) -> Expansion:
        """A smooth function of a bounded expansion, by Taylor's theorem."""
        center = sum((coefficient for coefficient, scale in inner if not scale.rates), ZERO)
        small = [term for term in inner if term[1].rates]
        if not small:
            return constant(function(center))
        around = hull(to_ball(center), self.span(inner))
        taylor = function(jets.variable(center, self.order))
        result = constant(function(jets.variable(around, self.order + 1))[self.order])
        for degree in reversed(range(self.order)):
            result = self.add(self.mul(result, small), constant(taylor[degree] if degree else function(center)))
        return result

    def power(self, base: Expansion, exponent: Number) -> Expansion:
        if type(exponent) is fmpq and exponent.q == 1 and 0 <= exponent <= 8:
            return reduce(self.mul, [base] * int(exponent.p), constant(ONE))
        scale, rest = self._factored(base)
        self.meromorphic &= not scale.rates or (type(exponent) is fmpq and exponent.q == 1)
        return self.mul([(ONE, scale**exponent)], self.compose(lambda value: values.power(value, exponent), rest))

    def log(self, inner: Expansion) -> Expansion:
        scale, rest = self._factored(inner)
        self.meromorphic &= not scale.rates
        if LOG_LOG in scale.rates:
            raise NoValue
        growing = [(rate, Scale({LOG: p, LOG_LOG: log})) for (p, log), rate in scale.rates.items()]
        return self.add(growing, self.compose(lambda value: values.function("log", value), rest))

    def exp(self, inner: Expansion) -> Expansion:
        rates: dict[Basis, Number] = {}
        for coefficient, scale in inner:
            if scale.trend() > 0:
                self.meromorphic, basis = False, scale.basis()
                if basis is None:
                    return self._vanishing_exp(inner)
                rates[basis] = coefficient
        bounded = [term for term in inner if term[1].trend() <= 0]
        return self.mul([(ONE, Scale(rates))], self.compose(lambda value: values.function("exp", value), bounded))

    def _vanishing_exp(self, inner: Expansion) -> Expansion:
        """exp(u) for u <= -cX."""
        scale, rest = self._factored(inner)
        rate = self.span(rest).upper() / (LINEAR / scale).span(self.start).upper()
        if not rate < 0:
            raise NoValue
        return [(unit_interval(), Scale({(ONE, ZERO): rate}))]

    def absolute(self, inner: Expansion) -> Expansion:
        try:
            return times(fmpq(self.sign(inner)), inner)
        except Tie:
            self.meromorphic = False
            return times(arb(0, 1), inner)
