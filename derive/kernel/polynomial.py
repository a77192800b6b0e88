"""Sums of products of opaque bases with rational exponents, and their factorisation by FLINT."""

from collections.abc import Iterable
from fractions import Fraction
from math import gcd, lcm
from typing import Any

from flint import fmpq, fmpq_mpoly_ctx

from derive.kernel.errors import require
from derive.numeric.values import fraction, rational
from derive.terms import Term

Exponent = int | Fraction
Monomial = frozenset[tuple[Term, Exponent]]
Polynomial = dict[Monomial, fmpq]
"""Shared through caches: never change one in place."""

UNIT: Monomial = frozenset()
MAX_PRODUCT = 40_000
_MAX_FACTORED_DEGREE = 200


def exponent_of(value: Exponent) -> Exponent:
    # Plain integers hash many times faster than fractions.
    return value.numerator if value.denominator == 1 else value


def constant(value: Exponent) -> Polynomial:
    return {UNIT: rational(value)} if value else {}


def atom(base: Term, exponent: Exponent = 1) -> Polynomial:
    return {frozenset({(base, exponent_of(exponent))}) if exponent else UNIT: fmpq(1)}


def as_number(polynomial: Polynomial) -> Fraction | None:
    return fraction(polynomial.get(UNIT, fmpq(0))) if polynomial.keys() <= {UNIT} else None


def total(polynomials: Iterable[Polynomial]) -> Polynomial:
    result: Polynomial = {}
    for polynomial in polynomials:
        for monomial, coefficient in polynomial.items():
            result[monomial] = result.get(monomial, 0) + coefficient
    return {monomial: coefficient for monomial, coefficient in result.items() if coefficient}


def scaled(polynomial: Polynomial, factor: Exponent) -> Polynomial:
    multiplier = rational(factor)
    return {monomial: coefficient * multiplier for monomial, coefficient in polynomial.items()} if factor else {}


def _merge(first: Monomial, second: Monomial) -> Monomial:
    if not first or not second:
        return first or second
    powers = dict(first)
    for base, exponent in second:
        if base not in powers:
            powers[base] = exponent
        elif combined := powers.pop(base) + exponent:
            powers[base] = exponent_of(combined)
    return frozenset(powers.items())


def times(first: Polynomial, second: Polynomial) -> Polynomial:
    require(len(first) * len(second) <= MAX_PRODUCT, "a product small enough to expand")
    result: Polynomial = {}
    for left, a in first.items():
        for right, b in second.items():
            monomial = _merge(left, right)
            result[monomial] = result.get(monomial, 0) + a * b
    return {monomial: coefficient for monomial, coefficient in result.items() if coefficient}


def bases_of(polynomial: Polynomial) -> list[Term]:
    return sorted({base for monomial in polynomial for base, _ in monomial}, key=lambda base: base.key)


def ordered(monomial: Monomial) -> list[tuple[Term, Exponent]]:
    return sorted(monomial, key=lambda power: power[0].key)


def monomial_key(monomial: Monomial) -> tuple[object, ...]:
    return tuple((base.key, exponent) for base, exponent in ordered(monomial))


def common_powers(polynomial: Polynomial) -> dict[Term, Exponent]:
    """The least exponent of each base over all the monomials, where it is not 0."""
    rows = [dict(monomial) for monomial in polynomial]
    least = {base: min(row.get(base, 0) for row in rows) for base in bases_of(polynomial)}
    return {base: exponent for base, exponent in least.items() if exponent}


def _root(base: Term, exponents: list[Exponent]) -> Exponent:
    whole = lcm(*(exponent.denominator for exponent in exponents))
    common = gcd(*(int(exponent * whole) for exponent in exponents))
    # exp(14x) + 1 would fall into cyclotomic factors, whose signs are harder to see than its own.
    return exponent_of(Fraction(whole, common)) if base.op == "exp" and common > 4 else whole


class _Ring:
    """FLINT's polynomials in the bases, or in the roots of them that make every exponent whole."""

    def __init__(self, *polynomials: Polynomial) -> None:
        monomials = {monomial: fmpq(1) for polynomial in polynomials for monomial in polynomial}
        rows = [dict(monomial) for monomial in monomials]
        self._roots = {base: _root(base, [row.get(base, 0) for row in rows]) for base in bases_of(monomials)}
        self._context = fmpq_mpoly_ctx.get(("x", max(1, len(self._roots))), "lex")
        self.is_small = all(0 < e * self._roots[b] <= _MAX_FACTORED_DEGREE for row in rows for b, e in row.items())

    def _degrees(self, monomial: Monomial) -> tuple[int, ...]:
        row = dict(monomial)
        return tuple(int(row.get(base, 0) * root) for base, root in self._roots.items()) or (0,)

    def _monomial(self, degrees: tuple[int, ...]) -> Monomial:
        powers = zip(self._roots.items(), map(int, degrees), strict=False)
        return frozenset((base, d if root == 1 else exponent_of(d / Fraction(root))) for (base, root), d in powers if d)

    def send(self, polynomial: Polynomial) -> Any:
        return self._context.from_dict({self._degrees(monomial): value for monomial, value in polynomial.items()})

    def receive(self, element: Any) -> Polynomial:
        return {self._monomial(degrees): value for degrees, value in element.to_dict().items()}


def factorise(polynomial: Polynomial) -> tuple[Fraction, list[tuple[Polynomial, int]]]:
    """Irreducible factors of a non-zero polynomial whose exponents are all positive."""
    ring = _Ring(polynomial)
    if not ring.is_small:
        return Fraction(1), [(polynomial, 1)]
    content, factors = ring.send(polynomial).factor()
    return fraction(content), [(ring.receive(factor), int(multiplicity)) for factor, multiplicity in factors]


def divide(numerator: Polynomial, denominator: Polynomial) -> tuple[Polynomial, Polynomial]:
    """(q, r) with numerator = q denominator + r."""
    ring = _Ring(numerator, denominator)
    if not ring.is_small:
        return {}, numerator
    quotient, remainder = divmod(ring.send(numerator), ring.send(denominator))
    return ring.receive(quotient), ring.receive(remainder)
