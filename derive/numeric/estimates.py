"""Good guesses by mpmath, for values that have no rigorous enclosure.

Each comes as a ball whose radius is a generous guess at the error. Two ways of computing it must agree.
"""

from __future__ import annotations

from collections.abc import Callable
from itertools import pairwise
from typing import TYPE_CHECKING

from flint import arb, ctx, fmpq

from derive.numeric.balls import to_ball
from derive.numeric.expansions import Expansion
from derive.numeric.panels import Curve
from derive.numeric.scope import OutOfWork, Scope
from derive.numeric.values import NoValue, Value, finite
from derive.terms.term import Term

if TYPE_CHECKING:
    from mpmath import mpf

_DIGITS = 15
_GOOD_BITS = 24
_AGREEMENT = 1e-6


def to_mpf(ball: arb) -> mpf:
    import mpmath

    mantissa, exponent = finite(ball).mid().man_exp()
    return mpmath.mp.make_mpf(mpmath.libmp.from_man_exp(int(mantissa), int(exponent)))


def _from_mpf(number: mpf) -> arb:
    import mpmath

    if not mpmath.isfinite(number):
        raise NoValue
    negative, mantissa, exponent, _ = mpmath.mpf(number)._mpf_
    return arb(int(-mantissa if negative else mantissa)) * arb(2) ** int(exponent)


def _agreed(first: arb, second: arb, size: arb) -> arb:
    difference = abs(first - second)
    if not difference <= _AGREEMENT * size:
        raise NoValue
    return second + arb(0, 1) * (100 * difference + 1e-10 * size)


def or_guessed(scope: Scope, enclosure: Callable[[], arb], guess: Callable[[], arb]) -> arb:
    """The enclosure. Where the scope allows estimates and that is missing or rough, a guess that agrees with it."""
    ball = None
    try:
        with scope.meter.share():
            ball = enclosure()
    except NoValue:
        if not scope.estimate:
            raise
    if ball is None:
        return guess()
    if not scope.estimate or ball.rel_accuracy_bits() > _GOOD_BITS or ball.rad() < 1e-9:
        return ball
    try:
        guessed = guess()
    except NoValue:
        return ball
    return guessed if guessed.overlaps(ball) and guessed.rad() < ball.rad() else ball


def integral(curve: Curve, start: fmpq | arb | None, stop: fmpq | arb | None) -> arb:
    import mpmath

    def body(place: mpf) -> mpf:
        try:
            return to_mpf(to_ball(curve.at(_from_mpf(place))))
        except OutOfWork:
            raise
        except NoValue:
            # Nodes crowd the ends, where rounding may put a few of them outside the domain.
            if min(abs(place - low), abs(place - high)) > 1e-12:
                raise
            return mpmath.mpf(0)

    low = -mpmath.inf if start is None else to_mpf(to_ball(start))
    high = mpmath.inf if stop is None else to_mpf(to_ball(stop))
    if start is None or stop is None:
        cut = mpmath.mpf(1) / 3 if start is stop else low + 1 if stop is None else high - 1
    else:
        cut = (2 * low + high) / 3
    with mpmath.workdps(_DIGITS):
        whole, parts = (_from_mpf(mpmath.quad(body, ends, maxdegree=5)) for ends in ([low, high], [low, cut, high]))
    return _agreed(whole, parts, abs(parts))


def series(curve: Curve, first: int) -> arb:
    import mpmath

    def term(index: mpf) -> mpf:
        return to_mpf(to_ball(curve.at(fmpq(int(index)))))

    # Acceleration gives a divergent series a value too, so its terms must be seen to fall.
    peaks = [max(abs(term(first + start + step)) for step in range(6)) for start in (50, 400)]
    if not peaks[1] <= peaks[0] / 4:
        raise NoValue
    with mpmath.workdps(_DIGITS):
        head = mpmath.fsum(term(index) for index in range(first, first + 20))
        guesses = [mpmath.nsum(term, [start, mpmath.inf], maxterms=60) for start in (first, first + 20)]
    whole, parts = _from_mpf(guesses[0]), _from_mpf(head + guesses[1])
    return _agreed(whole, parts, abs(parts))


def limit(curve: Curve, path: Expansion) -> arb:
    """The value far along the path, if the steps towards it shrink."""
    found: list[arb] = []
    for far in (10**3, 10**6 + 1, 10**9 + 2, 10**12 + 3, 10**15):
        place = sum(coefficient * fmpq(far) ** scale.trend() for coefficient, scale in path)
        try:
            found.append(finite(to_ball(curve.at(place))))
        except NoValue:
            break
    steps = [abs(later - earlier) for earlier, later in pairwise(found)]
    if len(steps) < 2 or steps[-1] > steps[0] + 1e-20:
        raise NoValue
    return _agreed(found[-2], found[-1], 1 + abs(found[-1]))


def slope(derivative: Term, center: Value, scope: Scope) -> arb:
    """A central difference."""
    curve, guesses = Curve(derivative.args[0], derivative.args[1], scope), []
    for bits in (min(ctx.prec // 12, 14), min(ctx.prec // 12, 14) + 1):
        step = fmpq(1, 2**bits)
        guesses.append(finite(to_ball(curve.at(center + step) - curve.at(center - step)) / (2 * step)))
    return _agreed(guesses[0], guesses[1], 1 + abs(guesses[1]))
