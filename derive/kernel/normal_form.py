"""Algebra over transcendental atoms.

Every method keeps one promise: wherever the region's facts hold and the input is defined, each monomial
of the output is defined, and the output has the same value. A law with a side condition is used only
where the region knows that condition.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from math import floor
from typing import TYPE_CHECKING

from flint import fmpq, fmpz

from derive.kernel import polynomial as poly
from derive.kernel import special_forms
from derive.kernel.errors import RuleError, require
from derive.kernel.functions import FACTS
from derive.kernel.polynomial import Exponent, Monomial, Polynomial, atom, constant
from derive.kernel.signs import NONNEGATIVE, NONPOSITIVE, NONZERO, POSITIVE
from derive.numeric.values import fraction
from derive.terms import Term
from derive.terms.build import MINUS_ONE, ONE, add, all_of, apply, exp, le, log, lt, mul, neg, num, power, sub

if TYPE_CHECKING:
    from derive.kernel.region import Region

_MAX_EXPANDED_POWER = 64
_MAX_NUMBER_BITS = 100_000
_REDUCIBLE = frozenset({"add", "mul", "num", "abs", "cos", "indicator", "pow"})


@dataclass(frozen=True)
class Product:
    """coefficient * base^exponent * ..., with irreducible bases. A sum of known sign is turned non-negative."""

    coefficient: Fraction
    powers: dict[Term, Exponent]

    @property
    def term(self) -> Term:
        return mul(num(self.coefficient), *_factors(frozenset(self.powers.items())))


class Algebra:
    def __init__(self, region: Region) -> None:
        self.region = region
        self._expanded: dict[Term, Polynomial] = {}
        self._factored: dict[Term, Product] = {}

    def expand(self, term: Term) -> Polynomial:
        if term not in self._expanded:
            self._expanded[term] = self._expand(term)
        return self._expanded[term]

    def factor(self, term: Term) -> Product:
        if term not in self._factored:
            self._factored[term] = self._factor_term(term)
        return self._factored[term]

    def normal(self, term: Term) -> Term:
        """Common denominators cancelled, then multiplied out."""
        return to_term(self.reduced(term))

    def reduced(self, term: Term) -> Polynomial:
        expanded = self.expand(term)
        if all(base.op != "add" for monomial in expanded for base, _ in monomial):
            return expanded
        return self._multiply_out(self.factor(term))

    def equal(self, left: Term, right: Term) -> bool:
        return left is right or not self._numerator(self.expand(sub(left, right)))[1]

    def multiply(self, factors: Iterable[Polynomial]) -> Polynomial:
        result = constant(1)
        for factor in factors:
            result = self._settle(poly.times(result, factor))
        return result

    def _expand(self, term: Term) -> Polynomial:
        args = term.args
        match term.op:
            case "num":
                return constant(term.data)
            case "sym" | "pi":
                return atom(term)
            case "add":
                return poly.total(map(self.expand, args))
            case "mul":
                return self.multiply(map(self.expand, args))
            case "pow":
                exponent = self.reduced(args[1])
                number = poly.as_number(exponent)
                return self._symbolic_power(args[0], exponent) if number is None else self._power(args[0], number)
            case "exp":
                return self._exponential(self._proper(self.expand(args[0])))
            case "log":
                return self._logarithm(args[0])
            case "abs":
                outside, inside = self._split_by_sign(self.factor(args[0]))
                sizes = [atom(apply("abs", base), exponent) for base, exponent in inside.powers.items()]
                return self.multiply([self._multiply_out(outside), *sizes])
        facts = FACTS.get(term.op)
        if facts and facts.expansion:
            return self.expand(facts.expansion(args[0]))
        return special_forms.expand(self, term)

    def _settle(self, polynomial: Polynomial) -> Polynomial:
        """Bring each exponent into its base's standard range, as in sqrt(u)^3 = u sqrt(u)."""
        parts, settled = [], {}
        for monomial, coefficient in polynomial.items():
            excess = [(b, e, carry) for b, e in monomial if b.op in _REDUCIBLE and (carry := self._carry(b, e))]
            if not excess:
                settled[monomial] = coefficient
                continue
            base, exponent, (kept, carried) = min(excess, key=lambda item: item[0].key)
            rest = poly.times({monomial - {(base, exponent)}: coefficient}, atom(base, kept))
            parts.append(self._settle(poly.times(rest, self.expand(carried))))
        return poly.total([settled, *parts]) if parts else polynomial

    def _carry(self, base: Term, exponent: Exponent) -> tuple[Exponent, Term] | None:
        """Writes base^exponent as base^kept * carried."""
        whole, is_whole = floor(exponent), exponent.denominator == 1
        if (base.op == "add" and 1 <= whole <= _MAX_EXPANDED_POWER) or (base.op in ("mul", "num") and whole):
            return exponent - whole, power(base, whole)
        if base.op == "abs" and is_whole and whole not in (0, 1):
            return whole % 2, power(base.args[0], whole - whole % 2)
        if base.op == "cos" and is_whole and whole >= 2:
            return whole - 2, sub(1, power(apply("sin", base.args[0]), 2))
        if base.op == "indicator" and exponent > 1:
            return 1, ONE
        if base.op == "pow" and base.args[0] is MINUS_ONE and is_whole and whole != 1:
            return whole % 2, ONE
        return None

    def _numerator(self, polynomial: Polynomial) -> tuple[dict[Term, Exponent], Polynomial]:
        """Powers taken out of every monomial, and the rest, which has no negative exponent."""
        outside: dict[Term, Exponent] = {}
        for _ in range(8):
            common = poly.common_powers(polynomial)
            if not common:
                return outside, polynomial
            for base, exponent in common.items():
                outside[base] = outside.get(base, 0) + exponent
            inverse = {frozenset((base, -exponent) for base, exponent in common.items()): fmpq(1)}
            polynomial = self._settle(poly.times(polynomial, inverse))
        raise RuleError("expected a fraction that is not nested so deeply")

    def _factor_term(self, term: Term) -> Product:
        if term.op == "mul":
            return _combine((self.factor(arg), 1) for arg in term.args)
        if term.op == "pow" and _is_small_integer(term.args[1]):
            return _combine([(self.factor(term.args[0]), int(term.args[1].data))])
        outside, numerator = self._numerator(self.expand(term))
        if not numerator:
            return Product(Fraction(0), {})
        content, factors = poly.factorise(numerator)
        parts = [(self._oriented(factor), multiplicity) for factor, multiplicity in factors]
        return _combine([(Product(content, outside), 1), *parts])

    def _oriented(self, factor: Polynomial) -> Product:
        base = to_term(factor)
        if self.region.sign(base) <= NONPOSITIVE:
            return Product(Fraction(-1), {to_term(poly.scaled(factor, -1)): 1})
        return Product(Fraction(1), {base: 1})

    def _multiply_out(self, product: Product) -> Polynomial:
        return self.multiply([constant(product.coefficient), *(atom(b, e) for b, e in product.powers.items())])

    def _split_by_sign(self, product: Product) -> tuple[Product, Product]:
        """A part whose bases are non-negative, times a part of unknown sign with coefficient 1 or -1."""
        sign = -1 if product.coefficient < 0 else 1
        outside: dict[Term, Exponent] = {}
        inside: dict[Term, Exponent] = {}
        for base, exponent in product.powers.items():
            signs = self.region.sign(base)
            if signs <= NONNEGATIVE or exponent.denominator % 2 == 0:
                side = outside
            elif signs <= NONPOSITIVE:
                side, base, sign = outside, to_term(self.expand(neg(base))), -sign if exponent.numerator % 2 else sign
            else:
                side, base = (inside, base) if exponent.numerator % 2 else (outside, apply("abs", base))
            side[base] = side.get(base, 0) + exponent
        return Product(abs(product.coefficient), outside), Product(Fraction(sign), inside)

    def _positive_part(self, product: Product) -> tuple[Product, Product]:
        """Like `_split_by_sign`, but a base that may vanish stays inside when the sign inside is open."""
        outside, inside = self._split_by_sign(product)
        if not inside.powers and inside.coefficient > 0:
            return outside, inside
        # A zero outside would leave the inside free to be negative where the whole is not.
        vanishing = {b: e for b, e in outside.powers.items() if e > 0 and not self.region.sign(b) <= POSITIVE}
        kept = {base: exponent for base, exponent in outside.powers.items() if base not in vanishing}
        return Product(outside.coefficient, kept), _combine([(inside, 1), (Product(Fraction(1), vanishing), 1)])

    def _power(self, base: Term, exponent: Fraction) -> Polynomial:
        if exponent.denominator == 1 and 0 <= exponent <= _MAX_EXPANDED_POWER:
            return self.multiply([self.expand(base)] * int(exponent))
        product = self.factor(base)
        if not product.coefficient:
            require(exponent > 0, "no division by zero")
            return {}
        if exponent.denominator % 2:
            sign = -1 if product.coefficient < 0 and exponent.numerator % 2 else 1
            return poly.scaled(self._distribute(product, exponent), sign)
        outside, inside = self._positive_part(product)
        rest = to_term(self._multiply_out(inside)) if len(inside.powers) == 1 else inside.term
        # A base of its own is multiplied back in whole, so it must be a sum, a product or a plain atom.
        if rest.op == "pow" and rest.args[1].op == "num":
            rest = Term("mul", (ONE, rest))
        return self.multiply(
            [self._distribute(outside, exponent), constant(1) if rest is ONE else atom(rest, exponent)]
        )

    def _distribute(self, product: Product, exponent: Fraction) -> Polynomial:
        """|coefficient|^exponent, times each power raised to the exponent."""
        size = abs(product.coefficient)
        bits = (size.numerator * size.denominator).bit_length() - 1
        require(bits * abs(exponent) <= _MAX_NUMBER_BITS, "a number small enough to write out")
        if exponent.denominator == 1:
            numbers = [constant(size**exponent.numerator)]
        else:
            numbers = [atom(prime, count * exponent) for prime, count in _primes(size)]
        return self.multiply([*numbers, *(atom(base, own * exponent) for base, own in product.powers.items())])

    def _logarithm(self, argument: Term) -> Polynomial:
        product = self.factor(argument)
        require(product.coefficient, "no logarithm of zero")
        outside, inside = self._split_by_sign(product)
        parts = [*_primes(outside.coefficient), *outside.powers.items()]
        if inside.term is not ONE:
            parts.append((to_term(self._multiply_out(inside)), 1))
        return poly.total(
            poly.scaled(self.expand(base.args[0]) if base.op == "exp" else atom(log(base)), exponent)
            for base, exponent in parts
        )

    def _proper(self, polynomial: Polynomial) -> Polynomial:
        """The terms over each denominator as a quotient and a proper fraction, which stay as they are when added."""
        groups: dict[Monomial, Polynomial] = {}
        for monomial, coefficient in polynomial.items():
            below = frozenset((b, e) for b, e in monomial if e < 0 and (b.op != "add" or e.denominator == 1))
            groups.setdefault(below, {})[monomial - below] = coefficient
        parts = []
        for below, numerator in groups.items():
            sums = frozenset((base, exponent) for base, exponent in below if base.op == "add")
            denominator = self.multiply(atom(base, -exponent) for base, exponent in sums)
            quotient, remainder = poly.divide(numerator, denominator) if sums else ({}, numerator)
            parts += [self.multiply([quotient, {below - sums: fmpq(1)}]), self.multiply([remainder, {below: fmpq(1)}])]
        return poly.total(parts)

    def _exponential(self, exponent: Polynomial) -> Polynomial:
        factors = []
        for monomial, coefficient in exponent.items():
            inner = to_term({monomial: fmpq(1)})
            if inner.op == "log":
                factors.append(self._power(inner.args[0], fraction(coefficient)))
            else:
                factors.append(atom(exp(inner), fraction(coefficient)))
        return self.multiply(factors)

    def _symbolic_power(self, base: Term, exponent: Polynomial) -> Polynomial:
        whole = to_term(exponent)
        if self.region.sign(base) <= POSITIVE:
            return self.expand(exp(mul(whole, log(base))))
        product = self.factor(base)
        if not product.coefficient:
            return {} if self.region.sign(whole) <= POSITIVE else atom(power(0, whole))
        outside, inside = self._positive_part(product)
        parts = [(num(outside.coefficient), 1), *outside.powers.items()]
        if self.region.is_integer(whole):
            parts += [(num(inside.coefficient), 1), *inside.powers.items()]
        elif inside.term is not ONE:
            return self.multiply([*self._each_to(parts, exponent), atom(power(inside.term, whole))])
        return self.multiply(self._each_to(parts, exponent))

    def _each_to(self, parts: list[tuple[Term, Exponent]], exponent: Polynomial) -> Iterable[Polynomial]:
        """Each base^own to a symbolic exponent, which is an integer unless the base is non-negative."""
        for base, own in parts:
            signs = self.region.sign(base)
            if signs <= POSITIVE:
                yield self.expand(exp(mul(num(own), to_term(exponent), log(base))))
                continue
            if base.op == "pow" and own > 0 and self.region.knows(_powers_combine(base, to_term(exponent))):
                yield self.expand(power(base.args[0], mul(base.args[1], num(own), to_term(exponent))))
                continue
            pieces = [(to_term({monomial: fmpq(1)}), fraction(value)) for monomial, value in exponent.items()]
            integral = all(value.denominator == 1 and self.region.is_integer(piece) for piece, value in pieces)
            rising = all(value > 0 and self.region.sign(piece) <= NONNEGATIVE for piece, value in pieces)
            if (integral or signs <= NONNEGATIVE) and (rising or signs <= NONZERO):
                for piece, value in pieces:
                    yield self._power(base, value * own) if piece is ONE else atom(power(base, piece), value * own)
            else:
                yield atom(power(base, to_term(exponent)), own)


def _powers_combine(inner: Term, exponent: Term) -> Term:
    """When (u^a)^b = u^(a b), even at u = 0."""
    return all_of(le(0, inner.args[0]), lt(0, inner.args[1]), le(0, exponent))


def _is_small_integer(term: Term) -> bool:
    return term.op == "num" and term.data.denominator == 1 and 0 < abs(term.data) <= _MAX_EXPANDED_POWER


def _combine(parts: Iterable[tuple[Product, int]]) -> Product:
    coefficient, powers = Fraction(1), dict[Term, Exponent]()
    for product, multiplicity in parts:
        require(product.coefficient or multiplicity > 0, "no division by zero")
        coefficient *= product.coefficient**multiplicity
        for base, exponent in product.powers.items():
            powers[base] = poly.exponent_of(powers.get(base, 0) + exponent * multiplicity)
    return Product(
        coefficient, {b: powers[b] for b in sorted(powers, key=lambda b: b.key) if powers[b] and coefficient}
    )


def _primes(value: Fraction) -> list[tuple[Term, Exponent]]:
    """The small prime factors of a positive rational, and whatever is left."""
    parts = ((value.numerator, 1), (value.denominator, -1))
    return [(num(int(p)), sign * int(count)) for n, sign in parts for p, count in fmpz(n).factor(trial_limit=2000)]


def _factors(monomial: Monomial) -> list[Term]:
    """Exponentials are gathered into one, and exp(p log u) is written u^p."""
    factors: list[Term] = []
    exponents: dict[Term | None, list[Term]] = {}
    for base, exponent in poly.ordered(monomial):
        if base.op != "exp":
            factors.append(power(base, num(exponent)))
            continue
        inner = base.args[0]
        parts = inner.args if inner.op == "mul" else ()
        logarithm = next((part for part in parts if part.op == "log"), None)
        rest = [part for part in parts if part is not logarithm] if logarithm else [inner]
        exponents.setdefault(logarithm and logarithm.args[0], []).append(mul(num(exponent), *rest))
    return factors + [exp(add(*sums)) if base is None else power(base, add(*sums)) for base, sums in exponents.items()]


def to_term(polynomial: Polynomial) -> Term:
    monomials = sorted(polynomial, key=lambda monomial: (polynomial[monomial] < 0, poly.monomial_key(monomial)))
    return add(*(mul(num(fraction(polynomial[monomial])), *_factors(monomial)) for monomial in monomials))
