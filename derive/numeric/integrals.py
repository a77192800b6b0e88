"""Rigorous integrals: Taylor models where the body is smooth, expansions at singular and infinite ends."""

import heapq
from itertools import count

from flint import arb, arb_series, fmpq

from derive.numeric import estimates, values
from derive.numeric.balls import to_ball
from derive.numeric.compiler import evaluator
from derive.numeric.panels import Curve, Panel, midpoint, wanted_bits
from derive.numeric.scales import LINEAR
from derive.numeric.scope import OutOfWork, Scope
from derive.numeric.values import ZERO, NoValue, Value, level
from derive.terms.build import INFINITY, MINUS_INFINITY, is_infinite
from derive.terms.term import Term

_MAX_BLIND_CUTS = 150


def evaluate(term: Term, scope: Scope) -> Value:
    letter, body, low, high = term.args
    if low is INFINITY or high is MINUS_INFINITY:
        if low is high:
            raise NoValue
        return -evaluate(term.with_args((letter, body, high, low)), scope)
    if scope.carries_jets(body.free - letter.free):
        raise NoValue
    curve = Curve(letter, body, scope)
    ends = [None if is_infinite(end) else evaluator(end)(scope) for end in (low, high)]
    start, stop = (None if end is None else level(end) for end in ends)
    total = estimates.or_guessed(
        scope, lambda: _between(curve, start, stop), lambda: estimates.integral(curve, start, stop)
    )
    for end, direction in zip(ends, (-1, 1), strict=True):
        if isinstance(end, arb_series):
            total = total + direction * (curve.at(end) * end.derivative()).integral()
    return total


def _between(curve: Curve, start: fmpq | arb | None, stop: fmpq | arb | None) -> arb:
    low, high = (None if end is None else midpoint(end) for end in (start, stop))
    total = arb(0)
    for end, middle, direction in ((start, low, -1), (stop, high, 1)):
        if end is not None and end is not middle:
            total += direction * (end - middle) * curve.over(end, middle)
    if low is None or high is None or low < high:
        return total + _adaptive(curve, Panel(low, high))
    return total if low == high else total - _adaptive(curve, Panel(high, low))


def _adaptive(curve: Curve, whole: Panel) -> arb:
    """Cut the panel with the largest error, until the total is accurate or the work is spent."""
    serial, blind_cuts = count(), count()

    def enclosed(panel: Panel) -> list[tuple[float, int, Panel, arb]]:
        pieces, waiting = [], [panel]
        while waiting:
            panel = waiting.pop()
            ball = _enclosure(curve, panel)
            if ball is not None:
                pieces.append((-float(ball.rad().log()) if ball.rad() > 0 else float("inf"), next(serial), panel, ball))
            elif next(blind_cuts) < _MAX_BLIND_CUTS:
                waiting += curve.halves(panel)
            else:
                raise NoValue
        return pieces

    known = sorted(enclosed(whole))
    tolerance = arb(2) ** -wanted_bits()
    for step in range(8 * wanted_bits()):
        if step % 4 == 0:
            size = sum((abs(ball.mid()) for *_, ball in known), arb(0))
            if sum((ball.rad() for *_, ball in known), arb(0)) <= tolerance * size:
                break
        try:
            pieces = [piece for half in curve.halves(known[0][2]) for piece in enclosed(half)]
        except NoValue:
            break
        heapq.heappop(known)
        for piece in pieces:
            heapq.heappush(known, piece)
    return sum((ball for *_, ball in known), arb(0))


def _enclosure(curve: Curve, panel: Panel) -> arb | None:
    found = []
    for method in (_by_taylor, _by_range, _by_expansion):
        try:
            found.append(values.finite(method(curve, panel)))
        except OutOfWork:
            raise
        except NoValue:
            continue
        if method is _by_range or found[-1].rel_accuracy_bits() > 8:
            break
    return min(found, key=arb.rad, default=None)


def _by_taylor(curve: Curve, panel: Panel) -> arb:
    if panel.low is None or panel.high is None:
        raise NoValue
    radius = arb(panel.high - panel.low) / 2
    coefficients = curve.model(panel.low, panel.high, 2 * min(3 + wanted_bits() // 12, 14))
    even = enumerate(coefficients[::2])
    return sum((2 * coefficient * radius ** (2 * half + 1) / (2 * half + 1) for half, coefficient in even), arb(0))


def _by_range(curve: Curve, panel: Panel) -> arb:
    if panel.low is None or panel.high is None:
        raise NoValue
    return curve.over(panel.low, panel.high) * (panel.high - panel.low)


def _by_expansion(curve: Curve, panel: Panel) -> arb:
    # At a finite end the letter is end + 1/X, so dx is dX / X^2.
    jacobian = LINEAR ** (ZERO if panel.low is None or panel.high is None else fmpq(-2))
    for tail, expansion in curve.tails(panel, order=4):
        return sum((to_ball(c) * (scale * jacobian).integral(tail.start) for c, scale in expansion), arb(0))
    raise NoValue
