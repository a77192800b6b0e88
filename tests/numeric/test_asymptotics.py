from fractions import Fraction

from flint import arb, fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

from derive.numeric import enclose
from derive.numeric.asymptotics import Expander, outwards, towards
from derive.numeric.exact import rational_value
from derive.numeric.expansions import Tail
from derive.numeric.points import working_precision
from derive.numeric.scope import Meter, Scope
from derive.numeric.values import NoValue, fraction
from derive.terms import build
from derive.terms.operators import FUNCTIONS

X = build.sym("x")
EXPONENTS = [-2, -1, 2, 3, Fraction(1, 2), Fraction(-1, 2), Fraction(1, 3)]
NUMBERS = [build.ONE, build.TWO, build.MINUS_ONE, build.HALF, build.PI]


def terms(leaves):
    return st.recursive(
        st.sampled_from(leaves),
        lambda inner: st.one_of(
            st.builds(build.add, inner, inner),
            st.builds(build.mul, inner, inner),
            st.builds(build.power, inner, st.sampled_from(EXPONENTS) | inner),
            st.builds(build.apply, st.sampled_from(sorted(FUNCTIONS)), inner),
            st.builds(build.apply, st.sampled_from(["min", "max"]), inner, inner),
        ),
        max_leaves=6,
    )


@settings(max_examples=400, derandomize=True, deadline=None)
@given(
    terms([X, X, X, build.neg(X), *NUMBERS]),
    st.sampled_from([outwards(1), outwards(-1), towards(fmpq(0), 1), towards(fmpq(1), -1)]),
    st.sampled_from([4, 30]),
)
def test_an_expansion_contains_the_values_on_its_tail(term, path, start):
    with working_precision(192):
        try:
            expansion = Expander(X, path, Tail(fmpq(start), 3, Meter()), Scope({})).expand(term)
            places = [fmpq(start), fmpq(7 * start + 1, 3), fmpq(40 * start)]
            balls = [sum((factor * scale.at(far) for factor, scale in expansion), arb(0)) for far in places]
        except NoValue:
            return
        for far, ball in zip(places, balls, strict=True):
            value = enclose(term, {X: fraction(sum(factor * far ** scale.trend() for factor, scale in path))}, 400)
            assert value is None or value.overlaps(ball)


@settings(max_examples=400, derandomize=True, deadline=None)
@given(terms([*NUMBERS, build.div(build.PI, 6), build.sqrt(2), build.log(2)]))
def test_a_rational_found_by_algebra_lies_in_the_ball(term):
    ball = enclose(term, {}, 400)
    with working_precision(400):
        exact = None if ball is None else rational_value(term, Scope({}, {}))
        assert exact is None or ball.overlaps(arb(exact))
