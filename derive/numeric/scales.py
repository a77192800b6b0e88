"""Orders of growth such as X^2, 1/log X and exp(-X^2/2), on a tail X >= start > e."""

from __future__ import annotations

from typing import TypeAlias

from flint import arb, fmpq

from derive.numeric.balls import ball_power, hull, to_ball
from derive.numeric.values import ONE, ZERO, NoValue, finite, sign

Number: TypeAlias = fmpq | arb
Basis = tuple[fmpq, fmpq]
"""(p, l) stands for X^p (log X)^l, except that (0, 0) stands for log log X."""

_STEEPEST_ZETA = 40

LOG: Basis = (ZERO, ONE)
LOG_LOG: Basis = (ZERO, ZERO)


def exactly(number: Number) -> Number:
    """A ball without error as a rational, so that it can cancel."""
    if type(number) is arb and number.is_exact() and number.is_finite():
        mantissa, exponent = number.man_exp()
        if abs(exponent) < 200:
            return fmpq(mantissa) * fmpq(2) ** int(exponent)
    return number


_Parts = dict[tuple[Basis, int], tuple[Number, fmpq]]
"""Rates as exact multiples of units. The unit is 1 or a ball, told from other balls by its identity."""


class Scale:
    """The exponential of a sum of rates times bases. A rate that is a ball may vary with X."""

    __slots__ = ("_parts", "key", "order", "rates")

    def __init__(self, rates: dict[Basis, Number], parts: _Parts | None = None) -> None:
        parts = dict(parts or {})
        for basis, rate in rates.items():
            rate = exactly(rate)
            parts[basis, id(rate) if type(rate) is arb else 0] = (rate, ONE) if type(rate) is arb else (ONE, rate)
        # Keeping balls apart lets 2^X / 2^X cancel, where the difference of two balls would not.
        self._parts = {key: parts[key] for key in sorted(parts, key=lambda key: key[0], reverse=True) if parts[key][1]}
        self.rates: dict[Basis, Number] = {}
        for (basis, _), (unit, multiple) in self._parts.items():
            self.rates[basis] = self.rates.get(basis, ZERO) + unit * multiple
        self.key = frozenset((key, multiple) for key, (_, multiple) in self._parts.items())
        """Equal only for scales that are certainly equal."""
        guesses = [(basis, float(rate)) for basis, rate in self.rates.items()]
        self.order = [(1, p, log, rate) if rate > 0 else (-1, -p, -log, rate) for (p, log), rate in guesses] + [(0,)]
        """Sorts the slower first."""

    def __mul__(self, other: Scale) -> Scale:
        if not (self.rates and other.rates):
            return self if self.rates else other
        parts = dict(self._parts)
        for key, (unit, multiple) in other._parts.items():
            parts[key] = unit, multiple + (parts[key][1] if key in parts else 0)
        return Scale({}, parts)

    def __pow__(self, exponent: Number) -> Scale:
        if type(exponent) is fmpq:
            return Scale({}, {key: (unit, multiple * exponent) for key, (unit, multiple) in self._parts.items()})
        return Scale({basis: rate * exponent for basis, rate in self.rates.items()})

    def __truediv__(self, other: Scale) -> Scale:
        return self * other**-ONE

    def trend(self) -> int:
        """1 if it grows, 0 if it is constant, -1 if it decays."""
        return sign(next(iter(self.rates.values()))) if self.rates else 0

    def basis(self) -> Basis | None:
        """(p, l) if this is X^p (log X)^l."""
        plain = self.rates.keys() <= {LOG, LOG_LOG} and all(type(rate) is fmpq for rate in self.rates.values())
        return (self.rates.get(LOG, ZERO), self.rates.get(LOG_LOG, ZERO)) if plain else None

    def at(self, place: fmpq) -> arb:
        terms = (
            rate * (arb(place).log().log() if basis == LOG_LOG else _basis_at(basis, place))
            for basis, rate in self.rates.items()
        )
        return finite(sum(terms, arb(0)).exp())

    def span(self, start: fmpq) -> arb:
        """All its values from `start` on. Raises NoValue unless it is constant or falls from there on."""
        if not self.rates:
            return arb(1)
        if self.trend() > 0:
            raise NoValue
        slopes: dict[Basis, arb] = {}
        for (p, log), rate in self.rates.items():
            parts = [((p, -ONE), ONE)] if (p, log) == LOG_LOG else [((p, log), p), ((p, log - 1), log)]
            for basis, factor in parts:
                if factor:
                    slopes[basis] = slopes.get(basis, arb(0)) + to_ball(rate).upper() * factor
        # The slope in log X, divided by its leading basis, is largest at the start.
        leading = max(slopes)
        total = slopes.pop(leading)
        for (p, log), slope in slopes.items():
            ratio = (p - leading[0], log - leading[1])
            if not slope <= 0:
                if ratio[1] > 0 and not ratio[0] * arb(start).log() + ratio[1] < 0:
                    raise NoValue
                total += slope.abs_upper() * _basis_at(ratio, start)
        if not total < 0:
            raise NoValue
        return hull(arb(0), self.at(start).upper())

    def integral(self, start: fmpq) -> arb:
        """Its integral from `start` to infinity."""
        rate = self.rates.get(LOG, ZERO)
        if self.rates.keys() == {LOG} and rate < -1:
            return finite(-ball_power(arb(start), rate + 1) / (rate + 1))
        basis = self.basis()
        if basis and basis[0] == -1 and basis[1] < -1:
            return finite(-ball_power(arb(start).log(), basis[1] + 1) / (basis[1] + 1))
        for margin in (ONE, fmpq(1, 4), fmpq(1, 32)):
            try:
                return (self * Scale({LOG: 1 + margin})).span(start) * ball_power(arb(start), -margin) / margin
            except NoValue:
                continue
        raise NoValue

    def total(self, start: fmpq, stop: fmpq | None = None) -> arb:
        """Its sum over the integers from `start` to `stop`, or to infinity."""
        rate = self.rates.get(LOG, ZERO)
        if (
            self.rates.keys() <= {LOG}
            and type(rate) is fmpq
            and abs(rate) <= _STEEPEST_ZETA
            and (stop is not None or rate < -1)
        ):
            return finite(_power_tail(rate, start) - (0 if stop is None else _power_tail(rate, stop + 1)))
        whole_tail = self.integral(start) + self.span(start)
        return whole_tail if stop is None else hull(arb(0), whole_tail)


def _power_tail(exponent: fmpq, start: fmpq) -> arb:
    """A function of the start that drops by start^exponent with each step."""
    return -arb(start).digamma() if exponent == -1 else arb(-exponent).zeta(arb(start))


def _basis_at(basis: Basis, place: fmpq) -> arb:
    return ball_power(arb(place), basis[0]) * ball_power(arb(place).log(), basis[1])


CONSTANT = Scale({})
LINEAR = Scale({LOG: ONE})
