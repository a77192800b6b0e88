"""Partial fractions in one letter, with parameters in the coefficients."""

from dataclasses import dataclass

from derive.kernel.errors import RuleError, require
from derive.kernel.region import Region
from derive.search.calculus.shapes import coefficients
from derive.terms import Term
from derive.terms.build import ONE, ZERO, add, div, mul, num, power, sub

_MAX_DEGREE = 14


@dataclass(frozen=True)
class PartialFraction:
    """numerator / base^multiplicity, where the base is irreducible and of higher degree, or is 1."""

    numerator: Term
    base: Term
    multiplicity: int

    @property
    def term(self) -> Term:
        return mul(self.numerator, power(self.base, -self.multiplicity))


def _divided(region: Region, top: Term, bottom: Term, x: Term) -> tuple[Term, Term]:
    """The quotient and the remainder."""
    rest, divisor = coefficients(region, top, x), coefficients(region, bottom, x)
    if rest is None or not divisor:
        raise RuleError("expected two polynomials")
    quotient = []
    for degree in reversed(range(len(rest) - len(divisor) + 1)):
        size = region.algebra.normal(div(rest.pop(), divisor[-1]))
        quotient.append(mul(size, power(x, degree) if degree else ONE))
        for place, coefficient in enumerate(divisor[:-1], degree):
            rest[place] = region.algebra.normal(sub(rest[place], mul(size, coefficient)))
    remainder = (mul(size, power(x, degree) if degree else ONE) for degree, size in enumerate(rest) if size is not ZERO)
    return add(*quotient), add(*remainder)


def _reciprocal(region: Region, polynomial: Term, modulus: Term, x: Term) -> Term:
    """By Euclid's algorithm."""
    previous, current = (modulus, ZERO), (_divided(region, polynomial, modulus, x)[1], ONE)
    while x.data in current[0].free:
        quotient, remainder = _divided(region, previous[0], current[0], x)
        previous, current = current, (remainder, sub(previous[1], mul(quotient, current[1])))
    return div(current[1], current[0])


def partial_fractions(region: Region, rational: Term, x: Term) -> list[PartialFraction]:
    """The polynomial part comes last, with base 1."""
    product = region.algebra.factor(rational)
    poles = {base: -int(exponent) for base, exponent in product.powers.items() if x.data in base.free and exponent < 0}
    top = mul(num(product.coefficient), *(power(b, e) for b, e in product.powers.items() if b not in poles))
    degree = sum((len(coefficients(region, base, x) or ()) - 1) * count for base, count in poles.items())
    require(degree <= _MAX_DEGREE, "a denominator of low degree")
    found = []
    while poles:
        base, multiplicity = poles.popitem()
        others = mul(*(power(other, count) for other, count in poles.items()))
        reciprocal = _reciprocal(region, others, base, x)
        for count in range(multiplicity, 0, -1):
            numerator = _divided(region, mul(top, reciprocal), base, x)[1]
            top = _divided(region, sub(top, mul(numerator, others)), base, x)[0]
            found.append(PartialFraction(numerator, base, count))
    return [
        part for part in (*found, PartialFraction(region.algebra.normal(top), ONE, 0)) if part.numerator is not ZERO
    ]
