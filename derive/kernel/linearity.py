"""Multiplies out the body of a binder, and takes out whatever does not depend on its letter."""

from flint import fmpq

from derive.kernel.binders import LINEAR, is_finite_range, of_constant, with_body
from derive.kernel.domain import domain, is_judgement
from derive.kernel.errors import RuleError
from derive.kernel.normal_form import to_term
from derive.kernel.region import Region
from derive.terms import Term
from derive.terms.build import (
    ONE,
    TRUE,
    add,
    all_of,
    conjuncts,
    factors_of,
    implies,
    in_range,
    mul,
    power,
    rebuild,
)
from derive.terms.operators import SCOPE
from derive.terms.substitution import instance

_ENTERED = LINEAR | {"product", "maximum", "minimum"}


def inner_sum(body: Term, letter: Term) -> tuple[Term, Term] | None:
    """Writes the body as a finite sum that depends on the letter, times a cofactor."""
    factors = factors_of(body)
    for place, factor in enumerate(factors):
        base, exponent = factor.args if factor.op == "pow" else (factor, ONE)
        is_natural = exponent.op == "num" and exponent.data in (1, 2, 3, 4)
        if base.op == "sum" and is_finite_range(base) and letter.data in base.free and is_natural:
            rest = ONE if exponent is ONE else power(base, exponent.data - 1)
            return base, mul(*factors[:place], rest, *factors[place + 1 :])
    return None


class Expansion:
    """Where the conditions hold and a term is defined, its expansion is defined and has the same value."""

    def __init__(self, region: Region, kinds: frozenset[str]) -> None:
        self.region, self.kinds = region, kinds
        self.conditions: list[Term] = []

    def of(self, term: Term) -> Term:
        if not term.ops & self.kinds or is_judgement(term):
            return term
        if term.op in _ENTERED:
            return self._binder(term)
        return term if term.op in SCOPE else rebuild(term, tuple(map(self.of, term.args)))

    def _binder(self, binder: Term) -> Term:
        letter = self.region.fresh(binder.args[0].data, binder)
        body = self._within(binder, letter, instance(binder, letter))
        if binder.op in self.kinds:
            try:
                value = self._spread(binder, letter, body)
            except RuleError:
                return binder
            self.conditions += (part for part in conjuncts(domain(value)) if not self.region.knows(part))
            return value
        return with_body(binder, letter, body)

    def _within(self, binder: Term, letter: Term, body: Term) -> Term:
        inner = Expansion(self.region.inside(binder, letter), self.kinds)
        expanded = inner.of(body)
        if inner.conditions:
            needed = all_of(*inner.conditions)
            inside = TRUE if binder.op in ("integral", "expect") else in_range(letter, *binder.args[2:])
            self.conditions.append(
                Term("almost" if binder.op == "expect" else "forall", (letter, implies(inside, needed)))
            )
        return expanded

    def _spread(self, binder: Term, letter: Term, body: Term) -> Term:
        if letter.data not in body.free:
            return of_constant(self.region, binder, body)
        if binder.op not in LINEAR:
            return with_body(binder, letter, body)
        parts = []
        for monomial, coefficient in self.region.inside(binder, letter).algebra.expand(body).items():
            moving = frozenset(factor for factor in monomial if letter.data in factor[0].free)
            piece = self._piece(binder, letter, to_term({moving: fmpq(1)}))
            parts.append(mul(to_term({monomial - moving: coefficient}), piece))
        return add(*sorted(parts, key=lambda part: part.key))

    def _piece(self, binder: Term, letter: Term, body: Term) -> Term:
        """A finite sum comes out of a series, an integral or an expectation."""
        if body is ONE:
            return of_constant(self.region, binder, ONE)
        found = None if is_finite_range(binder) else inner_sum(body, letter)
        if found is None or any(letter.data in end.free for end in found[0].args[2:]):
            return self.region.algebra.normal(with_body(binder, letter, body))
        inner, cofactor = found
        index = self.region.fresh(inner.args[0].data, binder, body, letter)
        outermost = with_body(inner, index, with_body(binder, letter, mul(cofactor, instance(inner, index))))
        self.conditions += (part for part in conjuncts(domain(outermost)) if not self.region.knows(part))
        return self.of(outermost)
