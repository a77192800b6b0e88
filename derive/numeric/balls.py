"""Functions of Arb balls. A result contains the value at every point of its input, or is nan.

It is nan whenever some point of the input may lie outside the domain. The precision is `flint.ctx.prec`.
"""

from collections.abc import Callable
from fractions import Fraction

from flint import arb, fmpq

NAN = arb.nan()

_MONOTONE: dict[str, Callable[[arb], arb]] = {
    "exp": arb.exp,
    "log": arb.log,
    "floor": arb.floor,
    "ceiling": arb.ceil,
    "sign": arb.sgn,
    "erf": arb.erf,
    "asin": arb.asin,
    "acos": arb.acos,
    "atan": arb.atan,
    "sinh": arb.sinh,
    "tanh": arb.tanh,
    "asinh": arb.asinh,
    "acosh": arb.acosh,
    "atanh": arb.atanh,
}


def to_ball(value: arb | fmpq | Fraction | int) -> arb:
    if isinstance(value, Fraction):
        return arb(fmpq(value.numerator, value.denominator))
    return value if type(value) is arb else arb(value)


def hull(first: arb, second: arb) -> arb:
    """A ball around both, which does not dip below zero unless one of them does."""
    if not (first.is_finite() and second.is_finite()):
        return NAN
    both = first.union(second)
    if first >= 0 and second >= 0:
        return both.nonnegative_part()
    return -(-both).nonnegative_part() if first <= 0 and second <= 0 else both


def _monotone(function: Callable[[arb], arb], ball: arb) -> arb:
    # Arb's own bounds are loose on a wide ball, where the values at the ends are sharp.
    if ball.rel_accuracy_bits() > 20:
        return function(ball)
    return hull(function(ball.lower()), function(ball.upper()))


def _absolute(ball: arb) -> arb:
    return ball if ball >= 0 else -ball if ball <= 0 else hull(arb(0), ball.abs_upper())


def _gamma(ball: arb) -> arb:
    return _monotone(arb.gamma, ball) if ball >= 2 or (ball > 0 and ball <= 1) else ball.gamma()


_OTHERS: dict[str, Callable[[arb], arb]] = {
    "abs": _absolute,
    "sin": arb.sin,
    "cos": arb.cos,
    "tan": arb.tan,
    "cosh": lambda ball: _monotone(arb.cosh, _absolute(ball)),
    "gamma": _gamma,
    "factorial": lambda ball: _gamma(ball + 1) if ball > -1 else NAN,
}


def apply_function(op: str, ball: arb) -> arb:
    """One of the FUNCTIONS of the term language."""
    if not ball.is_finite():
        return NAN
    result = _monotone(_MONOTONE[op], ball) if op in _MONOTONE else _OTHERS[op](ball)
    return result if result.is_finite() else NAN


def ball_power(base: arb, exponent: arb | fmpq | Fraction | int) -> arb:
    """A base that may be negative needs an exact exponent with an odd denominator."""
    if isinstance(exponent, int | Fraction):
        exponent = fmpq(exponent.numerator, exponent.denominator)
    elif type(exponent) is arb and exponent.is_integer() and abs(exponent) < 1 << 64:
        exponent = fmpq(exponent.unique_fmpz())
    if not base.is_finite():
        return NAN
    result = _rational_power(base, exponent) if type(exponent) is fmpq else _real_power(base, exponent)
    return result if result.is_finite() else NAN


def _rational_power(base: arb, exponent: fmpq) -> arb:
    if exponent == 0:
        return arb(1)
    if base > 0 or (base >= 0 and exponent > 0):
        # Arb raises to an exact power by repeated squaring, which is slow for a long one.
        power = exponent if exponent.height_bits() < 16 else arb(exponent)
        return _monotone(lambda end: end if end.is_zero() else end**power, base)
    if exponent.q % 2 == 0 or (exponent < 0 and not base < 0):
        return NAN
    sign = -1 if exponent.p % 2 else 1
    if base <= 0:
        return sign * _rational_power(-base, exponent)
    left, right = (_rational_power(abs(end), exponent) for end in (base.lower(), base.upper()))
    return hull(hull(arb(0), right), sign * left)


def _real_power(base: arb, exponent: arb) -> arb:
    if not exponent.is_finite():
        return NAN
    if base > 0:
        if min(base.rel_accuracy_bits(), exponent.rel_accuracy_bits()) > 20:
            return base**exponent
        low, high = (_monotone(end.__pow__, exponent) for end in (base.lower(), base.upper()))
        return hull(low, high)
    if base.is_zero() and exponent > 0:
        return base
    if base >= 0 and exponent >= 0:
        top = base.upper()
        return hull(arb(0), arb(1) if top.is_zero() else _real_power(top, exponent))
    return NAN
