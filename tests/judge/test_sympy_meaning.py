"""A claim that is made of SymPy objects gets no verdict that is wrong by SymPy's meaning of them."""

import pytest
import sympy
from sympy import Dummy, Float, Function, IndexedBase, Product, Sum, Symbol, cbrt, stats

import derive
from derive.terms.sympy_input import SympyError

x = Symbol("x")
k, n = sympy.symbols("k n", integer=True)
X, Y = stats.Normal("X", 0, 1), stats.Normal("Y", 0, 1)
mean = stats.Expectation


def equal(left, right):
    return sympy.Eq(left, right, evaluate=False)


def above(left, right):
    return sympy.Gt(left, right, evaluate=False)


@pytest.mark.parametrize(
    ("claim", "given", "status"),
    [
        (equal(Sum(k, (k, 5, 1)), 0), [], "unknown"),
        (equal(Sum(k, (k, 5, 1)), -9), [], "unknown"),
        (equal(Product(k, (k, 5, 1)), 1), [], "unknown"),
        (equal(Sum(1, (k, 1, n)), n), [], "conditional"),
        (equal(Sum(1, (k, 1, n)), n), [n >= 0], "proved"),
        (equal(Sum(k, (k, 1, n)), n**2), [], "refuted"),
        (equal(cbrt(-8), -2), [], "unknown"),
        (above(0, cbrt(x)), [x < 0], "unknown"),
        (equal(cbrt(x**3), x), [], "conditional"),
        (equal(cbrt(x**3), x), [x > 0], "proved"),
        (above(Float(1 + 2**-52), 1), [], "proved"),
        (equal(Float(0.1), sympy.Rational(1, 10)), [], "proved"),
        (above(Symbol("u", extended_positive=True), 0), [], "proved"),
        (above(1, Symbol("u", positive=False)), [], "proved"),
        (above(IndexedBase("c", positive=True)[k], 0), [], "proved"),
        (equal(Dummy("x1"), Dummy("x1")), [], "refuted"),
        (equal(mean(X * Y), 0), [], "proved"),
        (sympy.Equivalent(x > 0, 2 * x > 0, 3 * x > 0), [], "proved"),
        (sympy.Equivalent(x > 0, 2 * x > 0, x**2 > 7), [], "refuted"),
    ],
    ids=str,
)
def test_verdict(claim, given, status):
    assert derive.prove(claim, given, timeout=10, cache=False).status == status


@pytest.mark.parametrize(
    ("claim", "given", "cause"),
    [
        (x > 0, [Symbol("x", positive=True) > 1], "two different"),
        (Symbol("lamda") > 0, [Symbol("lambda") > 1], "two different"),
        (Function("f")(x) > 0, [Function("f", positive=True)(n) > 2], "two different"),
        (equal(Symbol("b1"), IndexedBase("b")[1]), [], "two different"),
        (equal(mean(X * stats.Normal("X", 1, 1)), 1), [], "two different"),
        (equal(mean(X * Symbol("X")), 1), [], "two different"),
        (above(Symbol("z", complex=True) ** 2, -1), [], "assumptions"),
        (above(Symbol("u", even=False), 0), [], "assumptions"),
        (above(Symbol("u", algebraic=True), 0), [], "assumptions"),
        (equal(stats.Variance(X, X > 0), 1), [], "under a condition"),
        (equal(Sum(2**k, (k, sympy.oo, 0)), 0), [], "backwards"),
    ],
    ids=str,
)
def test_refusal(claim, given, cause):
    with pytest.raises(SympyError, match=cause):
        derive.prove(claim, given)
