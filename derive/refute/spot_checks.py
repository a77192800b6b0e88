"""Numerical evidence about a claim that is neither proved nor refuted. Estimates are allowed here."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from enum import StrEnum
from typing import Any

from flint import fmpq

from derive.numeric.balls import to_ball
from derive.numeric.points import working_precision
from derive.numeric.scope import Meter
from derive.numeric.values import Tie
from derive.refute.counterexample import rows_from_json, rows_to_json
from derive.refute.exhibits import Values, as_equations, exhibit
from derive.refute.finding import models_of
from derive.refute.growth import ratio_looks_unbounded
from derive.refute.readings import Sides, read_sides
from derive.refute.shrinking import complexity
from derive.sampling.models import Model
from derive.sampling.region import Region
from derive.sampling.samples import PRECISION, Sample, comparisons
from derive.terms import build
from derive.terms.inspection import with_premises_assumed
from derive.terms.term import Term

_WORK = 400_000
_ATTEMPTS = 130
_ROWS = 5
_DIGITS = 12
_CLOSE = 1e-6
_MODERATE = 200
_UNREADABLE = 10


@dataclass(frozen=True)
class Row:
    values: Values
    sides: Sides
    holds: bool

    @property
    def left(self) -> str | None:
        return self.sides.left

    @property
    def right(self) -> str | None:
        return self.sides.right

    def where(self) -> str:
        return as_equations(self.values)


@dataclass(frozen=True)
class SpotCheck:
    count: int
    """Points at which the claim held, as far as the digits go."""
    failures: int
    """Points at which it seemed not to. These are not counterexamples."""
    rows: tuple[Row, ...]
    is_vacuous: bool = False
    """Both sides were 0 at every point, though neither is written as 0."""

    @property
    def looks_false(self) -> bool:
        return self.failures > 0

    def oriented(self, statement: Term) -> SpotCheck:
        return replace(self, rows=tuple(replace(row, sides=row.sides.oriented(statement)) for row in self.rows))

    def to_json(self) -> dict[str, Any]:
        rows = [[rows_to_json(row.values), asdict(row.sides), row.holds] for row in self.rows]
        return {"count": self.count, "failures": self.failures, "rows": rows, "is_vacuous": self.is_vacuous}

    @classmethod
    def from_json(cls, value: dict[str, Any]) -> SpotCheck:
        rows = (
            Row(tuple((name, shown) for name, shown in rows_from_json(values)), Sides(**sides), holds)
            for values, sides, holds in value["rows"]
        )
        return cls(value["count"], value["failures"], tuple(rows), value["is_vacuous"])


class Suspicion(StrEnum):
    UNSEEN = "unseen"
    """No point was found at which the hypotheses hold and the claim has a value."""
    CLEAR = "clear"
    TIGHT = "tight"
    """An inequality that holds with almost no room somewhere."""
    LOOKS_FALSE = "looks false"


def _trials(
    hypotheses: Sequence[Term], claim: Term, meter: Meter, attempts: int
) -> Iterator[tuple[Model, Sample, bool]]:
    facts, claim = with_premises_assumed(hypotheses, claim)
    for model in models_of(facts, claim, 6, meter):
        region = Region(model.hypotheses, model.terms, meter)
        if model.claim.op == "lesssim":
            samples = [sample for sample in region.samples(attempts) if _has_sides(model.claim, sample, meter)]
            yield from ((model, sample, True) for sample in samples[1:])
            if samples:
                yield model, samples[0], not ratio_looks_unbounded(model.claim, region, samples)
            continue
        for sample in region.samples(attempts if model.claim is claim else attempts // 5):
            holds = _seems_true(model.claim, sample, meter)
            # Only some instances of an obligation were tried, so a failure may lie outside the region.
            if holds or (holds is False and all(_seems_true(fact, sample, meter) for fact in model.obligations)):
                yield model, sample, bool(holds)


def _has_sides(claim: Term, sample: Sample, meter: Meter) -> bool:
    return all(sample.value(side, meter, estimate=True) is not None for side in claim.args[:2])


def _seems_true(claim: Term, sample: Sample, meter: Meter) -> bool | None:
    try:
        holds = sample.truth(claim, meter, estimate=True)
        # At an extreme scale an estimate can miss a narrow peak altogether.
        extreme = any(
            value != 0 and not 1 / _MODERATE < abs(value) < _MODERATE
            for value in map(float, map(to_ball, sample.values.values()))
        )
        return sample.truth(claim, meter) if holds is False and extreme else holds
    except Tie:
        # Balls too wide to disagree are no evidence, and a strict claim gains none from a tie.
        parts = comparisons(claim)
        sharp = all(part.op in ("eq", "le") and _closeness(part, sample, meter) < _CLOSE for part in parts[:1])
        return True if sharp or len(parts) > 1 else None


def _closeness(comparison: Term, sample: Sample, meter: Meter) -> float:
    """An upper bound on the distance between the sides, relative to their size."""
    left, right = (sample.value(side, meter, estimate=True) for side in comparison.args)
    if left is None or right is None:
        return math.inf
    size = abs(to_ball(left)).max(abs(to_ball(right))).lower()
    return float((abs(to_ball(left - right)) / (size if size > 0 else 1)).upper())


def _vanishes(claim: Term, sample: Sample) -> bool:
    values = (sample.value(side, Meter(_WORK // 8), estimate=True) for side in claim.args)
    return claim.op in ("eq", "le") and all(value is not None and to_ball(value).is_zero() for value in values)


def _effort_to_read(sample: Sample) -> float:
    return sum(complexity(value) if type(value) is fmpq else _UNREADABLE for value in sample.values.values())


def spot_check(hypotheses: Sequence[Term], claim: Term) -> SpotCheck:
    with working_precision(PRECISION):
        trials = list(_trials(hypotheses, claim, Meter(_WORK, _WORK // 8), _ATTEMPTS))
        is_between_formulas = claim.op in ("eq", "le") and build.ZERO not in claim.args and bool(claim.free)
        is_vacuous = is_between_formulas and all(_vanishes(model.claim, sample) for model, sample, _ in trials)
    failed = [trial for trial in trials if not trial[2]]
    passed = sorted((trial for trial in trials if trial[2]), key=lambda trial: _effort_to_read(trial[1]))
    rows = []
    for model, sample, holds in (failed[:1] + passed)[:_ROWS]:
        point = sample.point()
        rows.append(Row(exhibit(model, point)[0], read_sides(model.claim, point, digits=_DIGITS, estimate=True), holds))
    return SpotCheck(len(trials) - len(failed), len(failed), tuple(rows), is_vacuous)


def suspicion(hypotheses: Sequence[Term], claim: Term) -> Suspicion:
    """A first impression, for choosing between a proof and a proof of the negation."""
    meter, found = Meter(_WORK // 6, _WORK // 12), Suspicion.UNSEEN
    with working_precision(PRECISION):
        for model, sample, holds in _trials(hypotheses, claim, meter, _ATTEMPTS // 5):
            if not holds:
                return Suspicion.LOOKS_FALSE
            links = (link for link in build.conjuncts(model.claim) if link.op in ("le", "lt"))
            if found is not Suspicion.TIGHT:
                tight = any(_closeness(link, sample, meter) < _CLOSE for link in links)
                found = Suspicion.TIGHT if tight else Suspicion.CLEAR
    return found
