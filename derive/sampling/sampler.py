"""The search's filter: a quick look at a claim on points that satisfy its hypotheses."""

from collections.abc import Sequence

from derive.numeric.compiler import evaluator, test
from derive.numeric.points import working_precision
from derive.numeric.scope import Point
from derive.numeric.values import NoValue
from derive.sampling.region import PRECISION, Region, Sample
from derive.terms.term import Term

_ATTEMPTS = 48
_WORK = 5000


class Sampler:
    def __init__(self) -> None:
        self._known: dict[tuple[tuple[Term, ...], frozenset[str]], list[Sample]] = {}

    def _samples(self, hypotheses: Sequence[Term], terms: Sequence[Term]) -> list[Sample]:
        key = tuple(hypotheses), frozenset().union(*(term.free for term in (*hypotheses, *terms)))
        if key not in self._known:
            self._known[key] = list(Region(hypotheses, terms).samples(_ATTEMPTS))
        return self._known[key]

    def points(self, hypotheses: Sequence[Term], *terms: Term) -> list[Point]:
        """Points of the region, which also give values to the letters of `terms`."""
        with working_precision(PRECISION):
            return [sample.point() for sample in self._samples(hypotheses, terms)]

    def looks_false(self, hypotheses: Sequence[Term], claim: Term) -> bool:
        check = test(claim)
        with working_precision(PRECISION):
            for sample in self._samples(hypotheses, (claim,)):
                try:
                    if not check(sample.scope(_WORK, estimate=True)):
                        return True
                except NoValue:
                    continue
        return False

    def values(self, hypotheses: Sequence[Term], term: Term) -> list[float | None]:
        found: list[float | None] = []
        with working_precision(PRECISION):
            for sample in self._samples(hypotheses, (term,)):
                try:
                    found.append(float(evaluator(term)(sample.scope(_WORK, estimate=True)) + __import__("flint").arb(0)))
                except NoValue:
                    found.append(None)
        return found
