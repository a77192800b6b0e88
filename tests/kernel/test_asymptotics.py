"""Expansions against evaluation far out, on random terms and on those that must be refused."""

import pytest
from flint import arb
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from derive.kernel.asymptotics import Asymptotics, far_out
from derive.kernel.errors import RuleError
from derive.kernel.growth import OpenSignError
from derive.kernel.normal_form import to_term
from derive.kernel.region import region_of
from derive.notation import read
from derive.numeric import enclose
from derive.terms.build import ONE, ZERO, add, apply, div, exp, log, mul, num, power, sub, sym
from derive.terms.lowering import lower

T = sym("t")
FUNCTIONS = [
    "exp",
    "log",
    "sin",
    "cos",
    "tan",
    "atan",
    "asin",
    "erf",
    "abs",
    "floor",
    "tanh",
    "factorial",
    "gamma",
    "sign",
]


def term(text):
    return lower(read(text, "plain"))


def ask(question, text, *facts, whole=False):
    return far_out(region_of(tuple(map(term, facts))), T, question, term(text), whole=whole)[0]


numbers = st.sampled_from(["1", "2", "-1", "1/2", "-3/2", "1/3"]).map(term)
terms = st.recursive(
    st.sampled_from(["t", "1/t", "-1/t", "1 + 1/t", "1 - 1/t", "log(t)", "sqrt(t)", "2"]).map(term),
    lambda inner: st.one_of(
        st.builds(lambda join, a, b: join(a, b), st.sampled_from([add, sub, mul, div, power]), inner, inner),
        st.builds(apply, st.sampled_from(["min", "max"]), inner, inner),
        st.builds(power, inner, numbers),
        st.builds(apply, st.sampled_from(FUNCTIONS), inner),
    ),
    max_leaves=6,
)


def scale_term(scale):
    return exp(add(*(mul(rate, basis_term(basis)) for basis, rate in scale)))


def basis_term(basis):
    if isinstance(basis, int):
        return T if basis == 0 else log(basis_term(basis - 1))
    return scale_term(basis)


@settings(max_examples=150)
@given(terms, st.sampled_from([2, 4]))
def test_the_error_is_as_small_as_stated(function, length):
    engine = Asymptotics(region_of(()), T, length)
    try:
        expansion = engine.expand(function)
    except RuleError:
        assume(False)
    assume(all(enclose(constant, {}, 64) is not None for constant in engine.constants))
    error = sub(function, add(*(mul(to_term(size), scale_term(scale)) for scale, size in expansion.terms.items())))
    ratio = error if expansion.error is None else div(error, scale_term(expansion.error))
    ball = enclose(ratio, {T: num(10**60 + 1).data}, 3000)
    assume(ball is not None)
    assert ball.contains(0) if expansion.error is None else not abs(ball) > arb(10) ** 15


@pytest.mark.parametrize(
    ("text", "facts", "value"),
    [
        ("(1 + a/t)^t", (), "exp(a)"),
        ("t^a*exp(-b*t)", ("b > 0",), "0"),
        ("t^a", ("a > 0",), "oo"),
        ("log(log(t)) - log(t)", (), "-oo"),
        ("exp(t + exp(-t)) - exp(t)", (), "1"),
        ("t*(t!*exp(t)/(t^t*sqrt(2*pi*t)) - 1)", (), "1/12"),
        ("t^3*(t*exp(t^2)*sqrt(pi)*(1 - erf(t)) - 1)/t", (), "-1/2"),
        ("floor(2 - 1/t)", (), "1"),
        ("sqrt(t)*acos(1 - 2/t)", (), "2"),
        ("sin(t)/t", (), "0"),
    ],
)
def test_limits(text, facts, value):
    assert ask(Asymptotics.limit, text, *facts) is term(value)


@pytest.mark.parametrize(
    "text",
    [
        "sin(t)",
        "t*sin(t)",
        "t - floor(t)",
        "(-1)^t/t",
        "log(-t)",
        "sqrt(1/t - 1)",
        "asin(1 + 1/t)",
        "1/(t - t)",
        "1/(t*sin(t))",
        "(-t)!",
        "gamma(-1/t)",
        "sqrt(sin(t)/t)",
        "tan(t)/t",
        "f(t)/t",
        "0^(-t)",
        "sin(pi*t)",
        "sign(sin(t))/t",
    ],
)
def test_refuses_what_oscillates_or_is_undefined(text):
    with pytest.raises(RuleError):
        ask(Asymptotics.limit, text)


@pytest.mark.parametrize(
    ("text", "facts"), [("t^a", ()), ("a*t", ("a >= 0",)), ("1/(a + 1/t)", ()), ("a^t", ("a > 0",))]
)
def test_asks_for_a_sign_that_matters(text, facts):
    with pytest.raises(OpenSignError):
        ask(Asymptotics.limit, text, *facts)


def test_a_sign_that_alternates_needs_whole_numbers():
    assert ask(Asymptotics.limit, "(-1)^t/t", whole=True) is ZERO
    assert ask(Asymptotics.limit, "(-1)^(2*t)", whole=True) is ONE


def test_constants_are_reported_for_their_domain():
    assert term("log(a)") in far_out(region_of(()), T, Asymptotics.limit, term("log(a)/t"))[1]


@pytest.mark.parametrize(
    ("text", "trend"),
    [
        ("1/t", 1),
        ("-1/t", -1),
        ("t^(-1001/1000)", 0),
        ("1/(t*log(t))", 1),
        ("1/(t*log(t)^2)", 0),
        ("1/(t*log(t)*log(log(t)))", 1),
        ("1/(t*log(t)*log(log(t))^2)", 0),
        ("t^(-1 - 1/t)", 1),
        ("exp(-sqrt(log(t)))", 1),
        ("exp(-sqrt(log(t)))/t", 0),
        ("sin(t)/t^2", 0),
    ],
)
def test_summability(text, trend):
    assert ask(Asymptotics.divergence, text) == trend


def test_a_bound_alone_shows_no_divergence():
    with pytest.raises(RuleError):
        ask(Asymptotics.divergence, "sin(t)/t")
