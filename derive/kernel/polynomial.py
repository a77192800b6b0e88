"""Sums of products of opaque bases with rational exponents, and their factorisation by FLINT."""

from collections.abc import Iterable
from fractions import Fraction
from math import lcm

from flint import fmpq, fmpq_mpoly_ctx

from derive.kernel.errors import require
from derive.terms import Term

Exponent = int | Fraction
Monomial = frozenset[tuple[Term, Exponent]]
Polynomial = dict[Monomial, fmpq]
"""Shared through caches: never change one in place."""

UNIT: Monomial = frozenset()
MAX_PRODUCT = 40_000
_MAX_FACTORED_DEGREE = 200


def fraction(value: fmpq) -> Fraction:
    return Fraction(int(value.p), int(value.q))


def exponent_of(value: Exponent) -> Exponent:
    # Plain integers hash many times faster than fractions.
    return value.numerator if value.denominator == 1 else value


def constant(value: Exponent) -> Polynomial:
    return {UNIT: fmpq(value.numerator, value.denominator)} if value else {}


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
    multiplier = fmpq(factor.numerator, factor.denominator)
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


def factorise(polynomial: Polynomial) -> tuple[Fraction, list[tuple[Polynomial, int]]]:
    """Irreducible factors of a non-zero polynomial whose exponents are all positive."""
    bases, rows = bases_of(polynomial), [dict(monomial) for monomial in polynomial]
    if not bases:
        return fraction(polynomial[UNIT]), []
    roots = [lcm(*(row.get(base, 0).denominator for row in rows)) for base in bases]
    degrees = [tuple(int(row.get(base, 0) * root) for base, root in zip(bases, roots, strict=True)) for row in rows]
    if max(map(max, degrees)) > _MAX_FACTORED_DEGREE:
        return Fraction(1), [(polynomial, 1)]
    ring = fmpq_mpoly_ctx.get(("x", len(bases)), "lex")
    content, factors = ring.from_dict(dict(zip(degrees, polynomial.values(), strict=True))).factor()

    def monomial(degree: tuple[int, ...]) -> Monomial:
        powers = zip(bases, map(int, degree), roots, strict=True)
        return frozenset((base, d if root == 1 else exponent_of(Fraction(d, root))) for base, d, root in powers if d)

    return fraction(content), [
        ({monomial(degree): value for degree, value in factor.to_dict().items()}, int(multiplicity))
        for factor, multiplicity in factors
    ]
