"""The numbers that samples are made of."""

from enum import Enum
from random import Random

from flint import arb, fmpq

from derive.numeric.values import Value


class Style(Enum):
    READABLE = "small integers and simple fractions"
    GENERIC = "moderate values with no special relation"
    EDGE = "on or near a boundary, or near another letter"
    CORNER = "on a boundary wherever there is one"
    SCALED = "from 1e-30 to 1e30"


def _numbers(text: str) -> list[fmpq]:
    return [fmpq(*map(int, number.split("/"))) for number in text.split()]


READABLE = _numbers("1 2 0 -1 1/2 3 -2 1/4 4 3/4 -1/2 5 1/3 -3 3/2 10 1/10 2/3 9/10 -10 7 1/5 100 1/100 -1/10")
INTEGERS = _numbers("1 2 3 0 4 5 -1 6 7 -2 8 10 -3 9 12 15 20 -4 30 50 100")
_SHARES = _numbers("1/2 1/4 3/4 1/3 2/3 1/10 9/10 1/5 4/5")


def _early(options: list[fmpq], random: Random, reach: int) -> fmpq:
    return options[int(random.random() ** 1.5 * min(reach, len(options)))]


def number(style: Style, random: Random, reach: int, *, whole: bool) -> fmpq:
    """A number of either sign. `reach` says how far down the lists of readable values to go."""
    if style in (Style.READABLE, Style.EDGE, Style.CORNER):
        return _early(INTEGERS if whole else READABLE, random, reach)
    sign = -1 if random.random() < 0.35 else 1
    if style is Style.GENERIC:
        if whole:
            return fmpq(sign * int(2 ** (6 * random.random())))
        return fmpq(sign * (11 + int(86 * random.random())), (10, 20, 20, 100, 100, 5, 250)[int(7 * random.random())])
    order = 1 + int(30 * random.random() ** 2.5)
    scale = fmpq(10) ** (order if whole or random.random() < 0.5 else -order)
    return sign * (1, 1, 2, 3, 5)[int(5 * random.random())] * scale


def share(style: Style, random: Random, reach: int) -> fmpq:
    """A number strictly between 0 and 1."""
    if style in (Style.READABLE, Style.CORNER):
        return _early(_SHARES, random, reach)
    if style is Style.GENERIC:
        return fmpq(1 + int(99 * random.random()), 100)
    small = fmpq(1, 10 ** (1 + int((30 if style is Style.SCALED else 8) * random.random() ** 2)))
    return small if random.random() < 0.5 else 1 - small


def rounded(value: Value, digits: int) -> fmpq | None:
    """The nearest decimal with so many significant digits, unless it is absurdly long."""
    ball = arb(value).mid()
    if ball.is_zero():
        return fmpq(0)
    if not ball.is_finite():
        return None
    mantissa, exponent = ball.man_exp()
    bits = int(exponent) + mantissa.bit_length()
    if abs(bits) > 3000:
        return None
    unit = fmpq(10) ** (int(bits * 0.30103 + 1000) - 999 - digits)
    return (fmpq(mantissa) * fmpq(2) ** int(exponent) / unit + fmpq(1, 2)).floor() * unit
