"""Antiderivatives by the methods of a first course: a table, partial fractions, parts and substitution."""

from __future__ import annotations

from fractions import Fraction

from derive.kernel.derivative import differentiate
from derive.kernel.growth import sign_of
from derive.kernel.region import Region
from derive.search.calculus.partial_fractions import PartialFraction, partial_fractions
from derive.search.calculus.shapes import (
    coefficients,
    is_rational,
    is_zero,
    natural,
    pieces,
    powers,
    square_root,
    unless_refused,
)
from derive.search.calculus.substitutions import substitutions
from derive.search.engine import Search
from derive.terms import Term
from derive.terms.build import (
    EULER,
    HALF,
    ONE,
    PI,
    ZERO,
    add,
    apply,
    div,
    eq,
    exp,
    log,
    mul,
    neg,
    power,
    sqrt,
    sub,
)
from derive.terms.substitution import substitute

_MAX_STEPS = 40
_SIMPLER_WHEN_DIFFERENTIATED = ("log", "atan", "asin", "erf")


class Integrator:
    def __init__(self, search: Search, region: Region, x: Term, substitutions: int) -> None:
        """`substitutions` is how many may be made, one inside another."""
        self.search, self.region, self.x, self.substitutions = search, region, x, substitutions
        self.normal = region.algebra.normal

    def primitive(self, body: Term) -> Term | None:
        """Takes the pieces one at a time. A reduction leaves simpler pieces, which may cancel others."""
        found: list[Term] = []
        stuck: set[Term] = set()
        for _ in range(_MAX_STEPS):
            self.search.spend(1)
            parts = pieces(self.region, body, self.x)
            rational = [part for part in parts if is_rational(part, self.x)]
            waiting = [part for part in parts if part not in rational and part not in stuck]
            if not waiting:
                whole = add(*(mul(weight, part) for part, weight in parts.items()))
                last = self._rational(whole) if len(rational) == len(parts) else None
                last = last or (self._by_substitution(whole) if len(parts) > 1 or rational else None)
                return last and add(*found, last)
            part = max(waiting, key=self._difficulty)
            weight = parts.pop(part)
            if exact := self._exact(part):
                found.append(mul(weight, exact))
            elif partial := self._reduction(part):
                found.append(mul(weight, partial))
                parts[sub(part, self._slope(partial))] = weight
            elif substituted := self._by_substitution(part):
                found.append(mul(weight, substituted))
            else:
                stuck.add(part)
                parts[part] = weight
            body = add(*(mul(weight, part) for part, weight in parts.items()))
        return None

    def _difficulty(self, part: Term) -> tuple[object, ...]:
        shape = powers(self.region, part, self.x)
        degree = shape.get(self.x, ZERO)
        logarithms = sum(natural(shape[base]) or 0 for base in shape if base.op in _SIMPLER_WHEN_DIFFERENTIATED)
        return logarithms, abs(degree.data) if degree.op == "num" else 0, part.key

    def _slope(self, term: Term) -> Term:
        return differentiate(term, self.x).value

    def _is_constant(self, term: Term) -> bool:
        return self.x.data not in term.free

    def _log_size(self, term: Term) -> Term:
        possible = self.region.sign(term)
        return log(term if -1 not in possible else neg(term) if 1 not in possible else apply("abs", term))

    def _of_power(self, base: Term, exponent: Term) -> Term:
        """The integral of base^exponent in the base."""
        raised = self.normal(add(exponent, 1))
        return self._log_size(base) if is_zero(self.region, raised) else div(power(base, raised), raised)

    def _exact(self, part: Term) -> Term | None:
        shape = powers(self.region, part, self.x)
        for base, exponent in shape.items():
            if base is not EULER:
                weight = self.normal(div(part, mul(power(base, exponent), self._slope(base))))
                if self._is_constant(weight):
                    return mul(weight, self._of_power(base, exponent))
        return self._waves(shape) or self._radical(part, shape)

    def _reduction(self, part: Term) -> Term | None:
        """A term whose derivative differs from the piece by simpler ones."""
        x, shape = self.x, powers(self.region, part, self.x)
        if shape.keys() <= {x, EULER} and (exponent := coefficients(self.region, shape.get(EULER, ZERO), x)):
            degree = shape.get(x, ZERO)
            if degree.op == "num" and degree.data < -1:
                return div(mul(x, part), add(degree, 1))
            if natural(degree) is not None and not is_zero(self.region, exponent[-1]):
                order = len(exponent) - 1
                if degree.data >= order - 1:
                    return div(part, mul(order, exponent[-1], power(x, order - 1) if order > 1 else ONE))
                return self._gaussian(*exponent) if order == 2 else None
        for base in shape:
            if base.op in _SIMPLER_WHEN_DIFFERENTIATED and natural(shape[base]):
                factor = power(base, shape[base])
                rest = self.normal(div(part, factor))
                inner = Integrator(self.search, self.region, x, 0).primitive(rest)
                if inner and not any(u.op in _SIMPLER_WHEN_DIFFERENTIATED and x.data in u.free for u in inner.walk()):
                    return mul(inner, factor)
        return None

    def _gaussian(self, c: Term, b: Term, a: Term) -> Term | None:
        if sign_of(self.region, a) > 0:
            return None
        rate = self.normal(sqrt(neg(a)))
        height = mul(exp(sub(c, div(power(b, 2), mul(4, a)))), div(sqrt(PI), mul(2, rate)))
        return mul(height, apply("erf", mul(rate, add(self.x, div(b, mul(2, a))))))

    def _waves(self, shape: dict[Term, Term]) -> Term | None:
        """x^n exp(ax) times a product of sines and cosines of linear angles."""
        degree, exponent = natural(shape.get(self.x, ZERO)), shape.get(EULER, ZERO)
        others = {base: natural(count) for base, count in shape.items() if base not in (self.x, EULER)}
        if degree is None or not others or any(base.op not in ("sin", "cos") or not others[base] for base in others):
            return None
        if not all(self._is_constant(self.normal(self._slope(u))) for u in (exponent, *(b.args[0] for b in others))):
            return None
        waves: dict[tuple[str, Term], Term] = {("cos", ZERO): ONE}
        for base, count in others.items():
            for _ in range(count or 0):
                waves = self._times_wave(waves, base)
        parts = (mul(weight, self._wave(degree, exponent, *wave)) for wave, weight in waves.items())
        return add(*parts)

    def _times_wave(self, waves: dict[tuple[str, Term], Term], factor: Term) -> dict[tuple[str, Term], Term]:
        product: dict[tuple[str, Term], Term] = {}
        for (op, angle), weight in waves.items():
            for turn in (1, -1):
                sign = (-turn if op == "sin" else turn) if factor.op == "sin" else 1
                key = "cos" if op == factor.op else "sin", self.normal(add(angle, mul(turn, factor.args[0])))
                product[key] = add(product.get(key, ZERO), mul(Fraction(sign, 2), weight))
        return product

    def _wave(self, degree: int, exponent: Term, op: str, angle: Term) -> Term:
        """The integral of x^degree exp(exponent) op(angle)."""
        a, b = (self.normal(self._slope(term)) for term in (exponent, angle))
        norm = add(power(a, 2), power(b, 2))
        if is_zero(self.region, b if a is ZERO else norm):
            return mul(exp(exponent), apply(op, angle), self._of_power(self.x, mul(degree)))
        parts = [(div(a, norm), op), (div(b if op == "cos" else neg(b), norm), "sin" if op == "cos" else "cos")]
        total = []
        for weight, wave in parts:
            if self.normal(weight) is not ZERO:
                total.append(mul(weight, power(self.x, degree) if degree else ONE, exp(exponent), apply(wave, angle)))
                if degree:
                    total.append(mul(-degree, weight, self._wave(degree - 1, exponent, wave, angle)))
        return add(*total)

    def _radical(self, part: Term, shape: dict[Term, Term]) -> Term | None:
        """A polynomial over the root of a quadratic."""
        under = [base for base, count in shape.items() if count.op == "num" and count.data.denominator == 2]
        quadratic = coefficients(self.region, mul(*under), self.x)
        if not quadratic or len(quadratic) != 3:
            return None
        top = coefficients(self.region, self.normal(mul(part, *map(sqrt, under))), self.x)
        if not top:
            return None
        (c, b, a), root, found = quadratic, sqrt(mul(*under)), []
        for degree in range(len(top) - 1, 0, -1):
            weight = div(top[degree], mul(degree, a))
            found.append(mul(weight, power(self.x, degree - 1) if degree > 1 else ONE, root))
            top[degree - 1] = self.normal(sub(top[degree - 1], mul(degree - HALF.data, b, weight)))
            if degree > 1:
                top[degree - 2] = self.normal(sub(top[degree - 2], mul(degree - 1, c, weight)))
        slope = add(mul(2, a, self.x), b)
        if sign_of(self.region, a) > 0:
            last = div(self._log_size(add(slope, mul(2, sqrt(a), root))), sqrt(a))
        else:
            spread = self.normal(sqrt(sub(power(b, 2), mul(4, a, c))))
            last = div(apply("asin", self.normal(div(neg(slope), spread))), sqrt(neg(a)))
        return add(*found, ZERO if top[0] is ZERO else mul(top[0], last))

    def _rational(self, body: Term) -> Term | None:
        parts = [self._fraction(fraction) for fraction in partial_fractions(self.region, body, self.x)]
        return add(*filter(None, parts)) if all(parts) else None

    def _fraction(self, fraction: PartialFraction) -> Term | None:
        x, base, count = self.x, fraction.base, fraction.multiplicity
        top, bottom = (coefficients(self.region, term, x) or [] for term in (fraction.numerator, base))
        if base is ONE:
            return add(
                *(mul(size, self._of_power(x, mul(degree))) for degree, size in enumerate(top) if size is not ZERO)
            )
        if len(bottom) > 3:
            return self._exact(self.normal(fraction.term)) if len(pieces(self.region, fraction.term, x)) == 1 else None
        if is_zero(self.region, bottom[-1]):
            return None
        weight = div(top[-1], mul(len(bottom) - 1, bottom[-1])) if len(top) == len(bottom) - 1 else ZERO
        rest = self.normal(sub(fraction.numerator, mul(weight, self._slope(base))))
        first = ZERO if weight is ZERO else mul(weight, self._of_power(base, mul(-count)))
        return first if rest is ZERO else add(first, mul(rest, self._over_quadratic(base, count, *bottom)))

    def _over_quadratic(self, base: Term, count: int, c: Term, b: Term, a: Term) -> Term:
        slope, spread = add(mul(2, a, self.x), b), self.normal(sub(mul(4, a, c), power(b, 2)))
        sign = sign_of(self.region, spread)
        if count > 1:
            lower = mul(4 * count - 6, a, self._over_quadratic(base, count - 1, c, b, a))
            return div(add(mul(slope, power(base, 1 - count)), lower), mul(count - 1, spread))
        root = self.normal(square_root(self.region, mul(sign, spread)))
        if sign > 0:
            return div(mul(2, apply("atan", self.normal(div(slope, root)))), root)
        return div(sub(self._log_size(sub(slope, root)), self._log_size(add(slope, root))), root)

    def _by_substitution(self, body: Term) -> Term | None:
        if not self.substitutions:
            return None
        y = self.region.fresh("y", body, self.x)
        for inner, new_body, facts in substitutions(self.region, body, self.x, y):
            self.search.spend(2)
            with unless_refused():
                outer = Integrator(self.search, self.region.assuming(*facts), y, self.substitutions - 1).primitive(
                    new_body
                )
                if outer:
                    unwrapped = {apply("atan", inner): inner.args[0]} if inner.op == "tan" else {}
                    found = substitute(substitute(outer, {y: inner}), unwrapped)
                    if not self.search.sampler.looks_false(self.region.facts, eq(self._slope(found), body)):
                        return found
        return None
