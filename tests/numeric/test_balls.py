from fractions import Fraction

import mpmath
import pytest
from flint import arb
from hypothesis import given, settings
from hypothesis import strategies as st

from derive.numeric.balls import apply_function, ball_power, hull, to_ball
from derive.numeric.estimates import to_mpf
from derive.terms.operators import FUNCTIONS

ORACLES = {"abs": abs, "ceiling": mpmath.ceil}
ends = st.fractions(-6, 6, max_denominator=8)
shares = st.fractions(0, 1, max_denominator=5)


def contains(ball, value):
    with mpmath.workdps(60):
        return abs(to_mpf(ball) - value) <= to_mpf(ball.rad()) + mpmath.mpf(10) ** -50


@settings(max_examples=400, derandomize=True, deadline=None)
@given(st.sampled_from(sorted(FUNCTIONS)), ends, ends, shares)
def test_a_function_of_a_wide_ball_contains_every_value(op, low, high, share):
    ball = apply_function(op, hull(to_ball(low), to_ball(high)))
    place = low + share * (high - low)
    if ball.is_finite():
        with mpmath.workdps(60):
            value = (ORACLES.get(op) or getattr(mpmath, op))(mpmath.mpf(place.numerator) / place.denominator)
        assert mpmath.im(value) == 0
        assert contains(ball, value)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(ends, ends, shares, st.fractions(-3, 3, max_denominator=3))
def test_a_power_of_a_wide_ball_contains_every_value(low, high, share, exponent):
    ball = ball_power(hull(to_ball(low), to_ball(high)), exponent)
    place = low + share * (high - low)
    if ball.is_finite():
        assert place > 0 or (place == 0 and exponent >= 0) or (place < 0 and exponent.denominator % 2)
        with mpmath.workdps(60):
            size = (mpmath.mpf(abs(place.numerator)) / place.denominator) ** (
                mpmath.mpf(exponent.numerator) / exponent.denominator
            )
            assert contains(ball, -size if place < 0 and exponent.numerator % 2 else size)


def test_a_square_is_not_negative_and_has_a_root():
    square = ball_power(arb(0, 1), 2)
    assert square >= 0
    assert ball_power(square, Fraction(1, 2)).is_finite()


@pytest.mark.parametrize(
    ("op", "ball"),
    [("log", arb(0, 1)), ("asin", arb(1, 0.5)), ("tan", arb(1.5, 0.2)), ("gamma", arb(0)), ("factorial", arb(-1.5))],
)
def test_a_ball_that_leaves_the_domain_gives_nan(op, ball):
    assert not apply_function(op, ball).is_finite()


def test_nan_to_the_power_zero_stays_nan():
    assert not ball_power(arb.nan(), 0).is_finite()
