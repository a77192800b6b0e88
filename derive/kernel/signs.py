"""Sets of possible signs, and their arithmetic."""

from fractions import Fraction

Signs = frozenset[int]

POSITIVE, NIL, NEGATIVE = frozenset({1}), frozenset({0}), frozenset({-1})
NONNEGATIVE, NONPOSITIVE, NONZERO = POSITIVE | NIL, NEGATIVE | NIL, POSITIVE | NEGATIVE
ANY = NONZERO | NIL

OF_RELATION = {"lt": POSITIVE, "le": NONNEGATIVE, "eq": NIL, "ne": NONZERO}
"""The signs of right - left for which each comparison holds."""


def of_number(value: Fraction) -> Signs:
    return POSITIVE if value > 0 else NEGATIVE if value < 0 else NIL


def product(first: Signs, second: Signs) -> Signs:
    return frozenset(a * b for a in first for b in second)


def addition(first: Signs, second: Signs) -> Signs:
    return frozenset(sign for a in first for b in second for sign in (ANY if a * b < 0 else (a or b,)))


def of_power(base: Signs, exponent: Fraction | int) -> Signs:
    """Wherever the power is defined."""
    if exponent == 0:
        return POSITIVE
    if exponent < 0:
        base -= NIL
    if exponent.denominator % 2 == 0:
        return base - NEGATIVE
    return base if exponent.numerator % 2 else frozenset(map(abs, base))
