"""The number that would make a false statement tight: a factor, a coefficient, or the size of a lost term."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations_with_replacement

from derive.notation import plain
from derive.refute.edits import Edit, Site, negated, scaled, written_number
from derive.sampling import Sampler
from derive.sampling.isolation import solutions
from derive.terms import build
from derive.terms.elaboration import MeaningError, elaborate
from derive.terms.operators import RELATIONS
from derive.terms.substitution import substitute
from derive.terms.term import Term

_HOLE = build.sym("#hole")
_LARGEST_DENOMINATOR = 64
_LARGEST = 4096
RATION = 25_000
"""Enough work for a few integrals at one point."""


class Fitter:
    def __init__(self, given: Sequence[Term], sampler: Sampler) -> None:
        self.given, self.sampler = given, sampler

    def _fitted(self, make: Callable[[Term], Term]) -> Iterator[Fraction]:
        """Simple values for a hole in a comparison at which its sides meet, always or at the extremes."""
        try:
            hypotheses, claim = elaborate(make(_HOLE), self.given)
        except MeaningError:
            return
        if claim.op in ("implies", "iff"):
            if _HOLE.data in claim.args[0].free:
                return
            hypotheses, claim = (*hypotheses, *build.conjuncts(claim.args[0])), claim.args[-1]
        if claim.op not in ("eq", "le", "lt"):
            return
        sides = [_with_hole_outside(side) for side in claim.args]
        hypotheses = tuple(fact for fact in hypotheses if _HOLE.data not in fact.free)
        for root in solutions(sides[0], sides[1], _HOLE)[:2]:
            found = sorted(value for value in self.sampler.values(hypotheses, root, RATION) if value is not None)
            ends = found[len(found) // 2 :][:1] if claim.op == "eq" else found[:1] + found[-1:]
            for value in (value for value in ends if abs(value) < _LARGEST):
                simple = Fraction(value).limit_denominator(_LARGEST_DENOMINATOR if claim.op == "eq" else 12)
                short = claim.op == "eq" or simple.denominator == 1 or abs(simple.numerator) <= 16
                if short and abs(simple - value) <= (1e-7 if claim.op == "eq" else 2e-3) * abs(value):
                    yield simple

    def numbers(self, site: Site) -> Iterator[Edit]:
        if site.is_index or site.term is build.ZERO:
            return
        if site.term.op in ("num", "decimal"):
            cause = "an exponent" if site.is_exponent else "a number"
            alone = site.parent.op in RELATIONS
            values = (value for value in self._fitted(site.put) if alone or (value > 1 and value.denominator == 1))
            yield from (site.edit(written_number(value), cause) for value in values)
        if site.is_part and site.term.op != "decimal" and not (site.is_exponent and site.term.op == "num"):
            for value in self._fitted(lambda hole: site.put(Term("mul", (hole, site.term)))):
                if value > 0 and value != 1:
                    yield site.edit(scaled(site.term, value), f"a factor of {value}")

    def lost_terms(self, statement: Term, letters: Sequence[Term]) -> Iterator[Edit]:
        if statement.op != "eq":
            return
        left, right = statement.args
        parts = build.summands(right)

        def extended(extra: Term) -> Term:
            return statement.with_args((left, Term("add", (*parts, extra))))

        for factors in (choice for degree in range(3) for choice in combinations_with_replacement(letters, degree)):
            unit = build.power(factors[0], 2) if len(factors) > len(set(factors)) else build.mul(*factors)
            for value in filter(None, self._fitted(lambda hole, unit=unit: extended(Term("mul", (hole, unit))))):  # type: ignore[misc]
                extra = scaled(unit, abs(value)) if value > 0 else negated(scaled(unit, -value))
                yield Edit(extended(extra), f"a lost term: the right side lacks {plain(extra)}")


def _with_hole_outside(side: Term) -> Term:
    """A hole under a sum or a mean cannot be solved for, unless the side is linear in it. Guess that it is."""
    if _HOLE.data not in side.free or _HOLE in side.walk(into_binders=False):
        return side
    at_zero, at_one = (substitute(side, {_HOLE: value}) for value in (build.ZERO, build.ONE))
    return build.add(at_zero, build.mul(_HOLE, build.sub(at_one, at_zero)))
