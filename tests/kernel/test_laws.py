"""Every row of the table of distributions, against direct summation or quadrature."""

from fractions import Fraction as F

import mpmath
import pytest

from derive.kernel.laws import LAWS, STATISTICS, Tails
from derive.numeric import approximate, truth
from derive.terms.build import FALSE, is_infinite, num, sym

PARAMETERS = {
    "rademacher": [()],
    "bernoulli": [(F(1, 3),), (F(1),)],
    "binomial": [(F(5), F(1, 3)), (F(0), F(1, 2)), (F(2), F(1))],
    "poisson": [(F(3, 2),)],
    "geometric": [(F(3, 4),), (F(1),)],
    "uniform": [(F(-1), F(2))],
    "exponential": [(F(3),)],
    "normal": [(F(0), F(2)), (F(1, 2), F(1, 3))],
}
ARGUMENTS = [F(-2), F(-1, 2), F(0), F(1, 8), F(1), F(3), F(4)]
CASES = [(name, tuple(map(num, values))) for name in LAWS for values in PARAMETERS[name]]
X = sym("x")
FUNCTIONS = {
    "moment": lambda x, a: x**a,
    "absolute moment": lambda x, a: abs(x) ** a,
    "generating function": lambda x, a: mpmath.exp(a * x),
    "generating function of the square": lambda x, a: mpmath.exp(a * x * x),
    "tail": lambda x, a: int(x > a),
    "mass": lambda x, a: int(x == a),
}


def value(term):
    return (mpmath.inf if term.op == "infinity" else -mpmath.inf) if is_infinite(term) else approximate(term, {}, 20)


def average(law, parameters, function, kink=0):
    low, high = map(value, law.ends(*parameters))
    if law.discrete:
        points = range(int(low), int(min(high, 250)) + 1)
        return mpmath.fsum(function(mpmath.mpf(k)) * value(law.weight(num(k), *parameters)) for k in points)
    weight, known = law.weight(X, *parameters), {}

    def integrand(x):
        if x not in known:
            known[x] = approximate(weight, {X: F(float(x))}, 15) if abs(x) < 200 else 0
        return known[x] and known[x] * function(x)

    return mpmath.quad(integrand, sorted({low, high, *(x for x in (0, kink) if low < x < high)}), maxdegree=5)


def test_every_statistic_is_checked():
    assert FUNCTIONS.keys() == STATISTICS.keys()


@pytest.mark.parametrize(("name", "parameters"), CASES)
def test_weights_add_up_to_one(name, parameters):
    law = LAWS[name]
    assert truth(law.admissible(*parameters), {}, 64)
    assert mpmath.almosteq(average(law, parameters, lambda x: 1), 1, 1e-6)
    assert (law.tails is Tails.BOUNDED) == (not any(map(is_infinite, law.ends(*parameters))))


@pytest.mark.parametrize(("name", "parameters"), CASES)
def test_rows_agree_with_the_weights(name, parameters):
    law, checked = LAWS[name], 0
    for statistic, function in FUNCTIONS.items():
        for argument in ARGUMENTS:
            condition, row = law.row(statistic, num(argument), *parameters)
            if condition is FALSE or not truth(condition, {}, 64):
                continue
            a = mpmath.mpf(argument.numerator) / argument.denominator
            direct = average(law, parameters, lambda x, f=function, a=a: f(x, a), a)
            assert mpmath.almosteq(value(row), direct, 1e-4, 1e-9), (statistic, argument)
            checked += 1
    assert checked
