"""Arithmetic on values: exact rationals while they stay short, then balls.

A value may also be a jet, the first Taylor coefficients of a function that is smooth around the point.
"""

from fractions import Fraction
from typing import TypeAlias

from flint import arb, arb_series, fmpq, fmpz

from derive.numeric import jets
from derive.numeric.balls import apply_function, ball_power, hull, to_ball

Value: TypeAlias = fmpq | arb | arb_series

EXACT_BITS = 6000
_EXACT_FACTORIAL = 500
ZERO, ONE = fmpq(0), fmpq(1)

_RATIONAL_VALUES = {
    **dict.fromkeys(("sin", "tan", "asin", "atan", "sinh", "tanh", "asinh", "atanh", "erf"), (ZERO, ZERO)),
    **dict.fromkeys(("exp", "cos", "cosh"), (ZERO, ONE)),
    **dict.fromkeys(("log", "acos", "acosh"), (ONE, ZERO)),
}
"""The one rational argument at which each function is rational, and its value there."""


class NoValue(ArithmeticError):
    """The term is undefined here, or its value is out of reach."""


class Undefined(NoValue):
    """More precision will not help."""


class Tie(NoValue):
    """Both sides of a comparison are defined, but too close to tell apart."""


def rational(value: Fraction | int) -> fmpq:
    return fmpq(value.numerator, value.denominator)


def fraction(value: fmpq) -> Fraction:
    return Fraction(int(value.p), int(value.q))


def finite(ball: arb) -> arb:
    if not ball.is_finite():
        raise NoValue
    return ball


def level(value: Value) -> fmpq | arb:
    """The value itself, without the derivatives that a jet carries."""
    return value[0] if type(value) is arb_series else value


def shortened(value: Value) -> Value:
    return arb(value) if type(value) is fmpq and value.height_bits() > EXACT_BITS else value


def sign(value: Value) -> int:
    """Raises Tie unless the sign is certain, and for a jet also the same nearby."""
    if type(value) is fmpq:
        return 1 if value > 0 else -1 if value else 0
    ball = level(value)
    if ball > 0:
        return 1
    if ball < 0:
        return -1
    if ball is value and ball.is_zero():
        return 0
    raise Tie if ball.is_finite() else NoValue


def whole(value: Value) -> int:
    """The integer that the value is."""
    if type(value) is fmpq and value.q == 1:
        return int(value.p)
    if type(value) is arb and value.is_integer() and abs(value) < 1 << 64:
        return int(value.unique_fmpz())
    raise Undefined if type(value) is fmpq else NoValue


def function(op: str, value: Value) -> Value:
    if type(value) is arb_series:
        return _smooth(jets.apply_function(op, value))
    if type(value) is fmpq:
        exact = _exact_function(op, value)
        if exact is not None:
            return exact
    result = apply_function(op, to_ball(value))
    if not result.is_finite():
        raise Undefined if op == "log" and value <= 0 else NoValue
    if op in ("floor", "ceiling", "sign") and result.is_exact() and abs(result) < 1 << 1000:
        return fmpq(result.unique_fmpz())
    return result


def _exact_function(op: str, value: fmpq) -> fmpq | None:
    if op in _RATIONAL_VALUES:
        argument, result = _RATIONAL_VALUES[op]
        return result if value == argument else None
    match op:
        case "abs":
            return abs(value)
        case "sign":
            return fmpq(sign(value))
        case "floor":
            return fmpq(value.floor())
        case "ceiling":
            return fmpq(value.ceil())
    count = value if op == "factorial" else value - 1
    return fmpq(fmpz.fac_ui(int(count.p))) if count.q == 1 and 0 <= count <= _EXACT_FACTORIAL else None


def _smooth(jet: arb_series | None) -> arb_series:
    if jet is None or not all(coefficient.is_finite() for coefficient in jet.coeffs()):
        raise NoValue
    return jet


def power(base: Value, exponent: Value) -> Value:
    if type(base) is arb_series or type(exponent) is arb_series:
        return _smooth(jets.power(base, exponent))
    if type(base) is fmpq:
        if base == 1:
            return ONE
        if type(exponent) is fmpq:
            exact = _exact_power(base, exponent)
            if exact is not None:
                return exact
    return finite(ball_power(to_ball(base), exponent))


def _exact_power(base: fmpq, exponent: fmpq) -> fmpq | None:
    top, degree = exponent.p, exponent.q
    if not base:
        if top < 0:
            raise Undefined
        return ZERO if top else ONE
    if base == -1 and degree % 2:
        return base if top % 2 else ONE
    if degree != 1:
        if base < 0 and degree % 2 == 0:
            raise Undefined
        if degree > base.height_bits():
            return None
        root = fmpq(abs(base.p).root(int(degree)), base.q.root(int(degree)))
        if root ** int(degree) != abs(base):
            return None
        base = root if base > 0 else -root
    return base ** int(top) if base.height_bits() * abs(top) <= EXACT_BITS else None


def binomial(top: Value, bottom: Value) -> Value:
    count = whole(bottom)
    if type(top) is fmpq and top.q == 1 and top >= 0:
        count = min(count, int(top.p) - count)
        if count >= 0 and top < EXACT_BITS:
            return fmpq(fmpz.bin_uiui(int(top.p), count))
    if count < 0:
        return ZERO
    if count > 100:
        if type(top) is arb_series:
            raise NoValue
        return finite(to_ball(top - count + 1).rising(count) / arb(count).fac())
    result = ONE
    for step in range(count):
        result = shortened(result * (top - step) / (step + 1))
    return result


def larger(first: Value, second: Value) -> Value:
    try:
        return first if sign(first - second) >= 0 else second
    except Tie:
        if type(first) is arb_series or type(second) is arb_series:
            raise NoValue from None
        first, second = to_ball(first), to_ball(second)
        return hull(first.lower().max(second.lower()), first.upper().max(second.upper()))


def smaller(first: Value, second: Value) -> Value:
    return -larger(-first, -second)
