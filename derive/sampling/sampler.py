"""The search's filter: a quick look at a claim on points that satisfy its hypotheses."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import filterfalse, islice

from derive.numeric.balls import to_ball
from derive.numeric.points import working_precision
from derive.numeric.scope import Meter, Point
from derive.numeric.values import Tie, Value
from derive.sampling.models import Layout, Model, layouts, model_of
from derive.sampling.region import Region
from derive.sampling.samples import PRECISION, Sample, unknowns_of
from derive.terms import build
from derive.terms.inspection import with_premises_assumed
from derive.terms.operators import SCOPE
from derive.terms.term import Term

_ATTEMPTS = 56
_MODEL_ATTEMPTS = 12
_LAYOUTS = 4
_SAMPLING_WORK = 20_000
_LOOKING_WORK = 8000
_RATION = 4000

_Key = tuple[frozenset[Term], frozenset[Term]]
"""Scalar hypotheses, and the unknowns that have values."""


class Sampler:
    """Remembers its points, so that one sampler should serve all the subgoals of a search."""

    def __init__(self) -> None:
        self._known: dict[_Key, list[Sample]] = {}

    def looks_false(self, hypotheses: Sequence[Term], claim: Term) -> bool:
        """Whether the claim certainly fails at a sample. Points where it is undefined are skipped."""
        hypotheses, claim = with_premises_assumed(hypotheses, claim)
        if claim.op == "almost" and any("law" in fact.ops for fact in hypotheses):
            # One outcome is much quicker to look at than the probability of a continuous variable.
            claim = claim.args[1]
        meter = Meter(_LOOKING_WORK, _RATION)
        with working_precision(PRECISION):
            for model, sample in self._cases(hypotheses, (claim,)):
                try:
                    if sample.truth(model.claim, meter) is False:
                        return True
                except Tie:
                    pass
                if meter.left <= 0:
                    break
        return False

    def points(self, hypotheses: Sequence[Term], *terms: Term) -> list[Point]:
        """Points of the region, which also give values to the letters of `terms`."""
        with working_precision(PRECISION):
            return [
                {**sample.point(), **{build.sym(name): build.num(size).data for name, size in model.layout.sizes}}
                for model, sample in self._cases(hypotheses, terms)
            ]

    def values(self, hypotheses: Sequence[Term], term: Term, ration: int = _RATION) -> list[float | None]:
        """The term at each of `points(hypotheses, term)`. None where it has no accurate value.

        `ration` is the work that integrals and the like may take at one point.
        """
        meter = Meter(10 * _LOOKING_WORK, ration)
        with working_precision(PRECISION):
            found = [sample.value(model.claim, meter) for model, sample in self._cases(hypotheses, (term,))]
            return [None if value is None else _as_float(value) for value in found]

    def _cases(self, hypotheses: Sequence[Term], terms: tuple[Term, ...]) -> Iterator[tuple[Model, Sample]]:
        facts = tuple(hypotheses)
        for layout in islice(layouts(facts, terms), _LAYOUTS):
            model = model_of(facts, terms, layout)
            if model is not None and not model.obligations:
                model = replace(model, hypotheses=tuple(filterfalse(_only_converges, model.hypotheses)))
                few = layout != Layout() or model.space or model.definitions
                yield from ((model, sample) for sample in self._samples(model, _MODEL_ATTEMPTS if few else _ATTEMPTS))

    def _samples(self, model: Model, attempts: int) -> list[Sample]:
        facts = frozenset(model.hypotheses)
        key = facts, frozenset(unknown for term in (*facts, *model.terms) for unknown in unknowns_of(term))
        if key not in self._known:
            meter = Meter(_SAMPLING_WORK * attempts // _ATTEMPTS, _RATION)
            found, complete = self._inherited(model, key, meter)
            if not complete:
                # Even when many points remain, none of them lies on the new boundary.
                fresh = max(attempts - len(found), attempts // 3)
                found = [*Region(model.hypotheses, model.terms, meter).samples(fresh), *found][:attempts]
            self._known[key] = found
        return self._known[key]

    def _inherited(self, model: Model, key: _Key, meter: Meter) -> tuple[list[Sample], bool]:
        """The points of an earlier region, with fewer hypotheses, that also lie in this one, and whether all do."""
        parents = [known for known in self._known if known[0] <= key[0] and known[1] >= key[1]]
        parent = max(parents, key=lambda known: len(known[0]), default=None)
        if parent is None:
            return [], False
        added = [fact for fact in model.hypotheses if fact not in parent[0]]
        kept = [sample for sample in self._known[parent] if all(sample.satisfies(fact, meter) for fact in added)]
        return kept, len(kept) == len(self._known[parent]) > 0


def _only_converges(fact: Term) -> bool:
    """That an integral or the like exists is slow to check, and a claim that needs it has no value elsewhere."""
    return fact.op == "defined" and not fact.ops.isdisjoint(SCOPE)


def _as_float(value: Value) -> float | None:
    ball = to_ball(value)
    if ball.contains(0):
        return 0.0 if ball.rad() < 1e-30 else None
    return float(ball) if ball.rel_accuracy_bits() > 10 else None
