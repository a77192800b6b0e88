"""For each scalar rule, a use that goes through and uses that must not."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from derive.kernel.goal import Goal
from derive.kernel.rules.slope import CLOSED, OPEN
from derive.numeric import truth
from derive.terms.build import FALSE, INFINITY, TRUE, apply, le, lt, num, sym
from tests.kernel.scalars import X, Y, goal, goes_through, points_of, regions, term, terms

EFFORT, BOXES = num(40_000), num(200)
WEAK, STRICT = FALSE, TRUE

SOUND = [
    (goal("x^2 + 1 > 0"), "known"),
    (goal("0 <= x^2 < x^2 + 1"), "split"),
    (goal("x > 1 => x > 0"), "intro"),
    (goal("x > 0", "x > 2"), "have", "x > 1"),
    (goal("|x| >= x"), "cases", "x > 0"),
    (goal("x > 0", "x > y", "y > 1"), "keep", "x > 1"),
    (goal("x^2 >= 0"), "name", "y", "x^2"),
    (goal("x + 1 = 3", "x = 2"), "rewrite", "x", "2"),
    (goal("y > 0", "x = 2", "y > x"), "eliminate", "x", "2"),
    (goal("log(x*y) = log(x) + log(y)", "x > 0", "y > 0"), "algebra"),
    (goal("2*x*y <= x^2 + y^2"), "arithmetic", EFFORT),
    (goal("x/y <= 1/y", "y > 0", "x <= 1"), "simplify"),
    (goal("x/y <= 1", "y > 0", "x <= y"), "scale", "y"),
    (goal("0 <= x*y", "x <= 0", "y <= 0"), "factors", "-x", "-y"),
    (goal("x < 2", "x <= 1"), "transitive", "x <= 1", "1 < 2"),
    (goal("x <= y", "0 <= x", "0 <= y", "x^2 <= y^2"), "increasing", "x^2", "y^2"),
    (goal("atan(1/2) + atan(1/3) = pi/4"), "sine_of_gap"),
    (goal("x + x <= 2", "x <= 1"), "normalise"),
    (goal("sin(x) <= x", "x >= 0"), "rising_from", "x", "0", CLOSED, WEAK),
    (goal("1 + x < exp(x)", "x < 0"), "falling_to", "x", "0", CLOSED, STRICT),
    (goal("2*x/pi <= sin(x)", "0 <= x <= pi/2"), "single_peak", "x", "0", CLOSED, "pi/2", CLOSED),
    (goal("log(x) < exp(x) - 2", "0.1 <= x <= 3"), "boxes", BOXES),
]
UNSOUND = [
    (goal("x^2 > 0"), "known"),
    (goal("0 < x^2 < x^2 + 1"), "split"),
    (goal("x > 0 <=> x > 1"), "intro"),
    (goal("x > 0", "x >= 0"), "have", "1/x^2 > 0"),
    (goal("x > 0"), "cases", "log(x) > 0"),
    (goal("x > 1", "x > 0"), "keep", "x > 2"),
    (goal("x = 0"), "name", "x", "0"),
    (goal("x > 0"), "name", "y", "log(x)"),
    (goal("x = 2", "x^2 = 4"), "rewrite", "x", "2"),
    (goal("x >= 0"), "eliminate", "x", "sqrt(x)^2"),
    (goal("sqrt(x^2) = x"), "algebra"),
    (goal("(x^2)^(3/2) = x^3"), "algebra"),
    (goal("x < x"), "algebra"),
    (goal("1 + x + x^2/2 <= exp(x)"), "arithmetic", EFFORT),
    (goal("x^2 >= x"), "arithmetic", EFFORT),
    (goal("x/y <= 1/y", "x <= 1"), "simplify"),
    (goal("x <= 1", "y >= 0", "x*y <= y"), "scale", "y"),
    (goal("x <= 1"), "scale", "1", "1"),
    (goal("0 <= x*y", "x >= 0"), "factors", "x", "y^2"),
    (goal("x < 1", "x <= 1"), "transitive", "x <= 1", "1 <= 1"),
    (goal("x = 1", "x <= 1"), "transitive", "x <= 1", "1 = 1"),
    (goal("x <= y", "x^2 <= y^2"), "increasing", "x^2", "y^2"),
    (goal("2 <= 1"), "increasing", "2^(-1)", "1^(-1)"),
    (goal("2*pi <= 0"), "increasing", "sin(2*pi)", "sin(0)"),
    (goal("pi = 0"), "sine_of_gap"),
    (goal("sin(x) <= x"), "rising_from", "x", "0", CLOSED, WEAK),
    (goal("sin(x) < x", "x >= 0"), "rising_from", "x", "0", CLOSED, STRICT),
    (goal("1/x <= -1", "x >= -1"), "rising_from", "x", "-1", CLOSED, WEAK),
    (goal("sign(x) <= 0", "x >= 0"), "rising_from", "x", "0", CLOSED, WEAK),
    (goal("floor(x) = 0", "x >= 0"), "rising_from", "x", "0", CLOSED, WEAK),
    (goal("x <= 0"), "rising_from", "x", INFINITY, OPEN, WEAK),
    (goal("0 <= y - x", "x >= y"), "rising_from", "x", "x", CLOSED, WEAK),
    (goal("tan(x) <= 0", "2 <= x <= 5"), "falling_to", "x", "2*pi", CLOSED, WEAK),
    (goal("0 <= x^2 - 1", "-1 <= x <= 1"), "single_peak", "x", "-1", CLOSED, "1", CLOSED),
    (goal("0 <= x^2 - 1", "-1 <= x <= 1"), "single_peak", "x", "-1", CLOSED, "1", CLOSED, "-1"),
    (goal("0 < 1 - x^2", "-1 <= x <= 1"), "single_peak", "x", "-1", CLOSED, "1", CLOSED),
    (goal("0 <= 1 - x^2", "-1 <= x"), "single_peak", "x", "-1", CLOSED, "1", CLOSED),
    (goal("0 < (x - 1/3)^2", "0 <= x <= 1"), "boxes", BOXES),
    (goal("0 <= 1/x + 5", "-1 <= x <= 1"), "boxes", BOXES),
    (goal("log(x) <= 100", "x >= 1"), "boxes", BOXES),
]


@pytest.mark.parametrize("case", SOUND, ids=lambda case: case[1])
def test_a_rule_does_its_job(case):
    assert goes_through(*case)


@pytest.mark.parametrize("case", UNSOUND, ids=lambda case: case[1])
def test_a_rule_refuses_or_leaves_something_unprovable(case):
    assert not goes_through(*case)


def test_quantifiers():
    z = sym("z")
    larger, bounded = apply("exists", z, lt(X, z)), apply("forall", z, le(X, term("z^2")))
    assert goes_through(Goal((), larger), "witness", "x + 1")
    assert not goes_through(Goal((), larger), "witness", "x + 1/x^2")
    assert goes_through(Goal((bounded,), term("x <= 0")), "instantiate", bounded, "0")
    assert not goes_through(Goal((), term("x <= 0")), "instantiate", bounded, "0")
    assert not goes_through(Goal((larger,), term("x < z")), "obtain", larger)
    assert not goes_through(Goal((term("z = x"),), apply("forall", z, le(z, X))), "intro")


_ends = st.sampled_from([num(0), num(1), num(-1), Y, INFINITY])
_kinds = st.sampled_from([TRUE, FALSE])
_formulas = st.builds(apply, st.sampled_from(["le", "lt", "eq"]), terms, terms)
_uses = st.one_of(
    st.tuples(st.sampled_from(["known", "algebra", "simplify", "normalise", "sine_of_gap"])),
    st.sampled_from([("arithmetic", EFFORT), ("boxes", num(40))]),
    st.tuples(st.sampled_from(["have", "cases", "keep"]), _formulas),
    st.tuples(st.just("scale"), terms),
    st.tuples(st.sampled_from(["rewrite", "eliminate", "name"]), st.just(X), terms),
    st.tuples(st.sampled_from(["rising_from", "falling_to"]), st.just(X), _ends, _kinds, _kinds),
    st.tuples(st.just("single_peak"), st.just(X), _ends, _kinds, _ends, _kinds),
)


@given(_formulas, regions, _uses)
def test_no_rule_gets_a_false_goal_through(claim, facts, use):
    if any(truth(claim, point) is False for point in points_of(facts)):
        assert not goes_through(Goal(facts, claim), *use)
