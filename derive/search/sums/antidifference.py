"""Guesses at F with F(k + 1) - F(k) = f(k). The kernel checks each."""

from math import comb

from derive.kernel.normal_form import to_term
from derive.kernel.region import Region
from derive.search.sums.views import normal_or_none
from derive.terms import Term
from derive.terms.build import ONE, ZERO, add, div, mul, power, sub
from derive.terms.lowering import lower
from derive.terms.substitution import substitute

_HIGHEST_DEGREE = 8


def of_geometric_terms(region: Region, body: Term, k: Term) -> Term | None:
    """For a sum of terms c k^d t(k), where t grows by a constant ratio."""
    parts = []
    for monomial, coefficient in region.algebra.expand(body).items():
        degree = dict(monomial).get(k, 0)
        rest = to_term({monomial - {(k, degree)}: coefficient})
        ratio = normal_or_none(region, div(substitute(rest, {k: add(k, 1)}), rest))
        if ratio is None or k.data in ratio.free or degree not in range(_HIGHEST_DEGREE + 1):
            return None
        parts.append(mul(_multiplier(region, int(degree), ratio, k), rest))
    return add(*parts)


def _multiplier(region: Region, degree: int, ratio: Term, k: Term) -> Term:
    """The polynomial p with ratio p(k + 1) - p(k) = k^degree, from its highest coefficient down."""
    found: dict[int, Term] = {}
    for j in range(degree, -1, -1):
        higher = mul(ratio, add(*(mul(comb(i, j), value) for i, value in found.items())))
        wanted = sub(ONE if j == degree else ZERO, higher)
        place, divisor = (j + 1, add(j + 1)) if ratio is ONE else (j, sub(ratio, 1))
        found[place] = region.algebra.normal(div(wanted, divisor))
    return add(*(mul(value, power(k, place) if place else ONE) for place, value in found.items()))


def by_gosper(body: Term, k: Term) -> Term | None:
    """Gosper's algorithm, for a term whose ratio is rational."""
    from sympy import PolynomialError
    from sympy.concrete.gosper import gosper_term

    from derive.terms.sympy_input import SympyError, from_sympy
    from derive.terms.sympy_output import to_sympy

    try:
        ratio = gosper_term(to_sympy(body), to_sympy(k))
        return None if ratio is None else mul(lower(from_sympy(ratio.factor())[0]), body)
    except (PolynomialError, SympyError, NotImplementedError):
        return None
