"""Good guesses by mpmath, for values that have no rigorous enclosure."""

import mpmath
from flint import arb


def to_mpf(ball: arb) -> mpmath.mpf:
    mantissa, exponent = ball.mid().man_exp()
    return mpmath.mp.make_mpf(mpmath.libmp.from_man_exp(int(mantissa), int(exponent)))
