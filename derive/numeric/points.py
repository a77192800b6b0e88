"""Values of terms and formulas at a point."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from flint import arb, ctx

from derive.numeric.balls import to_ball
from derive.numeric.compiler import evaluator, test
from derive.numeric.estimates import to_mpf
from derive.numeric.scope import Meter, Point, Scope
from derive.numeric.values import NoValue, Undefined, Value, finite, rational
from derive.terms.term import Term

if TYPE_CHECKING:
    from mpmath import mpf

PRECISIONS = (64, 256, 1024, 4096)


@contextmanager
def working_precision(bits: int) -> Iterator[None]:
    before, ctx.prec = ctx.prec, bits
    try:
        yield
    finally:
        ctx.prec = before


def scope_at(point: Point, *, estimate: bool = False, meter: Meter | None = None) -> Scope:
    """The point as values at the working precision. Raises NoValue if one of them is undefined."""
    closed = {unknown: value for unknown, value in point.items() if isinstance(value, Term)}
    meter = meter or Meter()
    known: dict[Term, Value] = {
        unknown: evaluator(value)(Scope({}, {}, estimate, meter)) if isinstance(value, Term) else rational(value)
        for unknown, value in point.items()
    }
    return Scope(known, closed, estimate, meter)


def enclose(term: Term, point: Point, precision: int = 64) -> arb | None:
    """A ball that contains the value, or None unless the term is certainly defined."""
    with working_precision(precision):
        try:
            return finite(to_ball(evaluator(term)(scope_at(point))))
        except NoValue:
            return None


def truth(formula: Term, point: Point, precision: int | None = None, meter: Meter | None = None) -> bool | None:
    """Whether the formula holds, if it is certainly defined and the answer is certain.

    Without a precision, in bits, it rises until the answer is clear.
    """
    meter = meter or Meter()
    for bits in (precision,) if precision else PRECISIONS:
        with working_precision(bits):
            try:
                return test(formula)(scope_at(point, meter=meter))
            except Undefined:
                break
            except NoValue:
                continue
    return None


def approximate(term: Term, point: Point, digits: int = 30) -> mpf | None:
    """A good guess at the value. Integrals, series and limits may have fewer correct digits than asked for."""
    best, meter = None, Meter()
    for bits in (4 * digits + 16, 16 * digits + 256):
        with working_precision(bits):
            try:
                best = finite(to_ball(evaluator(term)(scope_at(point, estimate=True, meter=meter))))
            except NoValue:
                continue
        if best.rel_accuracy_bits() > 3.33 * digits:
            break
    if best is None or (best.contains(0) and best.rad() > 1e-6):
        return None
    return to_mpf(arb(0) if best.contains(0) else best)
