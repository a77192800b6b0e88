"""Each row of the tables against mpmath, at values of its letters on both sides of its conditions."""

from fractions import Fraction
from itertools import product

import mpmath
import pytest
import sympy

from derive.kernel.closed_forms import INTEGRALS, SERIES, K, X
from derive.numeric import truth
from derive.terms import Term
from derive.terms.build import INFINITY, ONE, num, sym
from derive.terms.substitution import substitute
from derive.terms.sympy_output import to_sympy

VALUES = [Fraction(n, d) for n, d in ((3, 2), (-1, 5), (2, 3), (-5, 2), (0, 1), (1, 1), (-1, 1), (3, 1), (1, 8))]


def binomial(top, count):
    return mpmath.fprod((top - place) / mpmath.mpf(place + 1) for place in range(int(count)))


def instances(row, bound, most):
    """The body as a function, and the value, at points that meet the conditions."""
    body, value, conditions, *_ = row.terms
    # SymPy takes binomial(-1, k) for a pole.
    body = substitute(body, {part: Term("call", part.args, "choose") for part in body.walk() if part.op == "binomial"})
    letters = row.parameters(bound)
    points = [dict(zip(letters, values, strict=True)) for values in product(VALUES, repeat=len(letters))]
    points = [point for point in points if truth(conditions, point, 64)]
    assert points
    for point in points[:: len(points) // most + 1]:
        numbers = {letter: num(size) for letter, size in point.items()}
        function = to_sympy(substitute(body, numbers))
        yield (
            point,
            sympy.lambdify([to_sympy(bound)], function, [{"choose": binomial}, "mpmath"]),
            to_sympy(substitute(value, numbers)).evalf(20),
        )


@pytest.mark.parametrize("name", SERIES)
def test_series(name):
    for point, term, value in instances(SERIES[name], K, 9):
        is_geometric = abs(term(200)) + abs(term(201)) < 1e-20
        total = mpmath.fsum(map(term, range(200))) if is_geometric else mpmath.nsum(term, [0, mpmath.inf])
        assert mpmath.almosteq(total, float(value), 1e-9, 1e-9), point


def quadrature(name, body, point):
    end = INTEGRALS[name].terms[3]
    if end is not INFINITY:
        # The extra digits are for the singular ends.
        with mpmath.workdps(60):
            return mpmath.quad(body, [0, 1 if end is ONE else mpmath.pi / 2])
    if frequency := abs(point.get(sym("b"), 0)):
        if name == "squared sinc":
            turns = mpmath.linspace(0, 100 * mpmath.pi / frequency, 101)
            return mpmath.quad(body, turns) + 1 / (2 * turns[-1])
        return mpmath.quadosc(body, [0, mpmath.inf], omega=float(frequency))
    cuts = [-3000, -300, -30, -3, 0, 3, 10, 30, 100, 300, 3000]
    if name.startswith(("Bose", "Fermi", "Frullani", "Gaussian", "damped")):
        return mpmath.quad(body, [1e-12, 1, 10, 100, 1000])
    return mpmath.quad(lambda u: body(mpmath.exp(u)) * mpmath.exp(u), cuts)


@pytest.mark.parametrize("name", INTEGRALS)
def test_integrals(name):
    for point, body, value in instances(INTEGRALS[name], X, 5):
        assert mpmath.almosteq(quadrature(name, body, point), float(value), 1e-5, 1e-6), point
