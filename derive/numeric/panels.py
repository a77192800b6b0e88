"""Intervals of a binder's letter, for the integrals and extrema that are found by cutting them up."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from flint import arb, arb_series, ctx, fmpq

from derive.numeric import jets
from derive.numeric.asymptotics import Expander, outwards, towards
from derive.numeric.balls import hull, to_ball
from derive.numeric.compiler import evaluator
from derive.numeric.expansions import Expansion, Tail
from derive.numeric.scope import OutOfWork, Scope
from derive.numeric.values import NoValue, Value, finite
from derive.terms.term import Term

_FAR = 4
_SHORT = fmpq(1, 4)
_LONGEST_END = 700
_PANEL_WORK = 40


def wanted_bits() -> int:
    """The relative accuracy at which cutting stops."""
    return 28 if ctx.prec < 256 else int(ctx.prec) // 4 + 8


def midpoint(ball: arb | fmpq) -> fmpq:
    if type(ball) is fmpq:
        return ball
    mantissa, exponent = finite(ball).mid().man_exp()
    if abs(exponent) > 20_000:
        raise NoValue
    return fmpq(mantissa) * fmpq(2) ** int(exponent)


def simplest_between(low: fmpq, high: fmpq) -> fmpq:
    """The rational with the smallest denominator in the closed interval."""
    if high < 0:
        return -simplest_between(-high, -low)
    top, bottom, old_top, old_bottom = 1, 0, 0, 1
    while low.ceil() > high:
        whole = low.floor()
        top, bottom, old_top, old_bottom = whole * top + old_top, whole * bottom + old_bottom, top, bottom
        low, high = 1 / (high - whole), 1 / (low - whole)
    last = max(low.ceil(), 0)
    return fmpq(last * top + old_top, last * bottom + old_bottom)


@dataclass(frozen=True, slots=True)
class Panel:
    low: fmpq | None
    high: fmpq | None
    """None is an end at infinity."""

    def cut(self) -> fmpq:
        """An inner point: a simple one, since that is where kinks and poles tend to be."""
        low, high = self.low, self.high
        if any(end is not None and end.height_bits() > _LONGEST_END for end in (low, high)):
            raise OutOfWork
        if low is None or high is None:
            end, direction = (low, 1) if high is None else (high, -1)
            if end is None or end * direction < 0:
                return fmpq(0)
            return direction * fmpq(max(2 * abs(end).ceil(), abs(end).ceil() ** 3 // 4096, _FAR))
        if low < 0 < high:
            return fmpq(0)
        near, far = sorted((abs(low), abs(high)))
        if far > 16 * max(near, 1) or (near and far > 16 * near):
            middle = arb((near or fmpq(1)) * far).sqrt()
            return simplest_between(midpoint(middle / 2), midpoint(middle)) * (1 if high > 0 else -1)
        return simplest_between((2 * low + high) / 3, (low + 2 * high) / 3)


class Curve:
    """A term as a function of one letter."""

    def __init__(self, letter: Term, body: Term, scope: Scope) -> None:
        self.letter, self.body, self.scope = letter, body, scope.binding(letter, fmpq(0))
        self._evaluate = evaluator(body)
        self._smooth: dict[fmpq, bool] = {}

    def at(self, value: Value) -> Value:
        self.scope.meter.spend(self.body.size)
        self.scope.values[self.letter] = value
        result = self._evaluate(self.scope)
        if type(result) is arb_series:
            self.scope.meter.spend(self.body.size * (3 + result.prec))
        return result

    def over(self, low: fmpq | arb, high: fmpq | arb) -> arb:
        return finite(to_ball(self.at(hull(to_ball(low), to_ball(high)))))

    def taylor(self, center: fmpq | arb, length: int) -> list[arb]:
        jet = self.at(jets.variable(center, length))
        if type(jet) is not arb_series:
            return [finite(to_ball(jet))] + [arb(0)] * (length - 1)
        if jet.prec < length:
            raise NoValue
        return [finite(jet[degree]) for degree in range(length)]

    def model(self, low: fmpq, high: fmpq, degree: int) -> list[arb]:
        """Taylor coefficients at the middle. The last one holds the remainder for the whole interval."""
        self.scope.meter.spend(_PANEL_WORK)
        remainder = self.taylor(hull(arb(low), arb(high)), degree + 1)[degree]
        return [*self.taylor((low + high) / 2, degree), remainder]

    def is_smooth_at(self, place: fmpq) -> bool:
        if place not in self._smooth:
            try:
                self._smooth[place] = bool(self.taylor(place, 2))
            except OutOfWork:
                raise
            except NoValue:
                self._smooth[place] = False
        return self._smooth[place]

    def halves(self, panel: Panel) -> tuple[Panel, Panel]:
        """A short panel with one rough end is cut close to that end."""
        cut, low, high = panel.cut(), panel.low, panel.high
        if low is not None and high is not None and high - low < _SHORT:
            smooth = self.is_smooth_at(low), self.is_smooth_at(high)
            if smooth[0] != smooth[1]:
                cut = (low + 7 * high) / 8 if smooth[0] else (7 * low + high) / 8
        return Panel(low, cut), Panel(cut, high)

    def tails(self, panel: Panel, order: int) -> Iterator[tuple[Tail, Expansion]]:
        """Expansions that cover the panel from an infinite or singular end, which they leave out."""
        low, high = panel.low, panel.high
        if low is not None and high is not None:
            ends = [
                (towards(end, side), 1 / (high - low))
                for end, side in ((low, 1), (high, -1))
                if not self.is_smooth_at(end)
            ]
        elif low is not None:
            ends = [(outwards(1), low)]
        else:
            ends = [] if high is None else [(outwards(-1), -high)]
        for path, start in ends:
            self.scope.meter.spend(_PANEL_WORK * self.body.size)
            tail = Tail(start, order, self.scope.meter)
            yield tail, Expander(self.letter, path, tail, self.scope).expand(self.body)
