"""Asymptotic expansions as t grows, with coefficients and exponents that may hold parameters.

A scale is exp(sum of rate * basis), such as t^p, 1/log t or exp(-t^2/2). A basis tends to infinity: it is a
scale, or the integer k for the k-fold logarithm of t. Any two scales compare by the fastest basis of their
quotient (Hardy, Orders of Infinity, chapter III). Each statement is about one fixed value of the parameters.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cmp_to_key

from derive.kernel import polynomial as poly
from derive.kernel.errors import RuleError, require
from derive.kernel.normal_form import to_term
from derive.kernel.polynomial import Polynomial
from derive.kernel.region import Region
from derive.terms import Term
from derive.terms.build import MINUS_ONE, ONE, ZERO, add, mul

Scale = frozenset[tuple["Basis", Term]]
Basis = int | Scale

CONSTANT: Scale = frozenset()


class OpenSignError(RuleError):
    """The answer turns on a sign that the hypotheses do not plainly settle."""

    def __init__(self, term: Term) -> None:
        super().__init__(term)
        self.term = term

    def __str__(self) -> str:
        return f"expected to know the sign of {self.term}"


def sign_of(region: Region, constant: Term) -> int:
    possible = region.sign(constant)
    if len(possible) > 1:
        possible &= region.sign(region.algebra.factor(constant).term)
    if len(possible) != 1:
        raise OpenSignError(constant)
    return min(possible)


class TooFewTermsError(RuleError):
    """Everything that was kept has cancelled, or the function oscillates."""


@dataclass(frozen=True)
class Expansion:
    """For all large t the function is defined, and is the sum of coefficient * scale, plus O(error) if there is one.

    The scales are in falling order, and all faster than the error. A coefficient may be zero in disguise.
    """

    terms: dict[Scale, Polynomial]
    error: Scale | None = None

    @property
    def size(self) -> Scale | None:
        """The function is O(size); None if it is zero."""
        return next(iter(self.terms), self.error)


def as_scale(basis: Basis) -> Scale:
    return frozenset({(basis + 1, ONE)}) if isinstance(basis, int) else basis


def as_basis(scale: Scale) -> Basis:
    """One name for each iterated logarithm."""
    (basis, rate), *others = scale
    return basis - 1 if isinstance(basis, int) and basis > 0 and rate is ONE and not others else scale


def _spelling(basis: Basis) -> tuple[object, ...]:
    return (0, basis) if isinstance(basis, int) else (1, sorted((_spelling(inner), rate.key) for inner, rate in basis))


def ordered(scale: Scale) -> list[tuple[Basis, Term]]:
    """Its bases and rates, in the same order in every run."""
    return sorted(scale, key=lambda pair: _spelling(pair[0]))


class Growth:
    """Arithmetic on expansions that keeps at most `length` terms of each."""

    def __init__(self, region: Region, length: int) -> None:
        self.region, self.length = region, length
        self.times = cache(self._times)
        self.compare = cache(self._compare)

    def sign(self, constant: Term) -> int:
        return sign_of(self.region, constant)

    def _times(self, first: Scale, second: Scale, exponent: Term = ONE) -> Scale:
        """first * second^exponent"""
        rates = dict(first)
        for basis, rate in second:
            rates[basis] = self.region.algebra.normal(add(rates.get(basis, ZERO), mul(exponent, rate)))
        return frozenset(pair for pair in rates.items() if pair[1] is not ZERO)

    def _compare(self, first: Scale, second: Scale) -> int:
        """1 if first / second tends to infinity, -1 if it tends to 0, and 0 if it is 1."""
        return self._dominant(self.times(first, second, MINUS_ONE))[1]

    def _dominant(self, scale: Scale) -> tuple[Basis, int]:
        """The fastest basis whose rate is not zero, and the sign of that rate."""
        rates = dict(ordered(scale))
        for basis in sorted(rates, key=cmp_to_key(self._faster), reverse=True):
            if sign := self.sign(rates[basis]):
                return basis, sign
        return 0, 0

    def _faster(self, first: Basis, second: Basis) -> int:
        if isinstance(first, int) and isinstance(second, int):
            return second - first
        order = self.compare(as_scale(first), as_scale(second))
        require(order or first == second, "bases that are spelt alike when they are equal")
        return order

    def falls_like_a_power(self, scale: Scale) -> bool:
        basis, sign = self._dominant(scale)
        return sign < 0 and self._faster(basis, 1) >= 0

    def is_summable(self, scale: Scale) -> bool:
        """Whether its sum and its integral converge, by comparison with 1/(t log t ... (log...log t)^p)."""
        depth = 0
        while True:
            scale = self.times(scale, as_scale(depth))
            basis, sign = self._dominant(scale)
            if sign >= 0 or self._faster(basis, depth + 1) >= 0:
                return sign < 0
            depth += 1

    def collect(self, terms: Iterable[tuple[Scale, Polynomial]], errors: Iterable[Scale | None] = ()) -> Expansion:
        order = cmp_to_key(self.compare)
        error = max((scale for scale in errors if scale is not None), key=order, default=None)
        grouped: dict[Scale, Polynomial] = {}
        for scale, coefficient in terms:
            grouped[scale] = poly.total([grouped.get(scale, {}), coefficient])
        visible = (scale for scale in grouped if grouped[scale] and (error is None or self.compare(scale, error) > 0))
        kept: dict[Scale, Polynomial] = {}
        for scale in sorted(visible, key=order, reverse=True):
            if kept and self.compare(last := next(reversed(kept)), scale) == 0:
                kept[last] = poly.total([kept[last], grouped[scale]])
            elif len(kept) == self.length:
                return Expansion(kept, scale)
            else:
                kept[scale] = grouped[scale]
        return Expansion(kept, error)

    def monomial(self, coefficient: Term, scale: Scale = CONSTANT) -> Expansion:
        return self.collect([(scale, self.region.algebra.expand(coefficient))])

    def add(self, *parts: Expansion) -> Expansion:
        return self.collect((term for part in parts for term in part.terms.items()), (part.error for part in parts))

    def mul(self, first: Expansion, second: Expansion) -> Expansion:
        multiply = self.region.algebra.multiply
        pairs = ((first.error, second.size), (first.size, second.error))
        return self.collect(
            ((self.times(u, v), multiply([a, b])) for u, a in first.terms.items() for v, b in second.terms.items()),
            (self.times(u, v) for u, v in pairs if u is not None and v is not None),
        )

    def trimmed(self, expansion: Expansion) -> Expansion:
        """Without leading coefficients that are plainly zero."""
        terms = dict(expansion.terms)
        for scale, coefficient in expansion.terms.items():
            if self.region.sign(self.region.algebra.normal(to_term(coefficient))) != {0}:
                break
            del terms[scale]
        return Expansion(terms, expansion.error)

    def leading(self, expansion: Expansion) -> Term:
        """The first coefficient of a trimmed expansion."""
        if not expansion.terms and expansion.error is not None:
            raise TooFewTermsError("expected a leading term")
        return self.region.algebra.normal(to_term(next(iter(expansion.terms.values()), {})))

    def eventual_sign(self, expansion: Expansion) -> int:
        coefficient = self.leading(self.trimmed(expansion))
        sign = self.sign(coefficient)
        require(sign or coefficient is ZERO, "a leading coefficient that is not zero")
        return sign

    def parts(self, expansion: Expansion) -> tuple[Expansion, Term, Expansion]:
        """The terms that grow, the constant term, and the rest with the error."""
        by_trend: dict[int, dict[Scale, Polynomial]] = {1: {}, 0: {}, -1: {}}
        for scale, coefficient in expansion.terms.items():
            by_trend[self.compare(scale, CONSTANT)][scale] = coefficient
        constant = self.region.algebra.normal(to_term(poly.total(by_trend[0].values())))
        return self.trimmed(Expansion(by_trend[1])), constant, Expansion(by_trend[-1], expansion.error)

    def vanishes(self, expansion: Expansion) -> bool:
        return expansion.size is None or self.compare(expansion.size, CONSTANT) < 0
