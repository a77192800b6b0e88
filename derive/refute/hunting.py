"""Looks for samples of one model at which its claim may be false. Runs at the caller's working precision."""

import math
from collections.abc import Iterator, Sequence
from itertools import islice, product

from flint import fmpq

from derive.numeric.scope import Meter
from derive.numeric.values import Tie
from derive.refute import descent, solver
from derive.refute.cases import Case, at_jumps, failures
from derive.refute.charts import Chart
from derive.refute.gaps import Gap, gap_at
from derive.sampling.isolation import solutions
from derive.sampling.models import Model
from derive.sampling.region import Region
from derive.sampling.samples import Sample, unknowns_of
from derive.terms import build
from derive.terms.operators import COMPARISONS
from derive.terms.term import Term

_STARTS = 8
_COUNTED = 400


class _Stop(Exception):
    """Ends a descent, with the sample that it found or for lack of work."""

    def __init__(self, sample: Sample | None) -> None:
        self.sample = sample


class Hunt:
    def __init__(self, model: Model, meter: Meter) -> None:
        self.model, self.meter = model, meter
        self.cases = failures(model.claim)
        self._jumps = [narrower for case in self.cases[:1] for narrower in at_jumps(case)]
        self._seen: dict[Case, list[tuple[Gap, Sample]]] = {case: [] for case in (*self._jumps, *self.cases)}

    def _region(self, facts: Sequence[Term]) -> Region:
        return Region((*self.model.hypotheses, *facts), (self.model.claim,), self.meter)

    def by_sampling(self, attempts: int, doubts: int) -> Iterator[Sample]:
        """Samples where the claim fails, and up to `doubts` where only more precision or algebra can tell."""
        for case in (*self.cases, *self._jumps):
            *premises, target = case
            for sample in self._region(premises).samples(attempts // min(len(self._seen), 2)):
                met = self._meets(target, sample, case)
                # A tie is what a true identity looks like, and says little.
                cost = 3 if target.op == "ne" else 1
                if met is None and doubts >= cost:
                    doubts -= cost
                    yield sample
                elif met:
                    yield sample

    def _meets(self, target: Term, sample: Sample, case: Case) -> bool | None:
        if target.op in COMPARISONS and not target.ops & {"sup", "inf", "limit"}:
            gap = gap_at(target, sample, self.meter)
            if gap is not None:
                self._seen[case].append((gap, sample))
                return gap.met
            return None if not sample.values or target.ops & {"floor", "ceiling", "sign", "indicator"} else False
        try:
            return bool(sample.truth(target, self.meter))
        except Tie:
            return None

    def by_solving(self, attempts: int) -> Iterator[Sample]:
        """Treats the failure as one more hypothesis, so that its own boundary and its roots guide the samples."""
        for case in self.cases:
            *premises, target = case
            if target.op != "ne":
                yield from islice(self._region(case).samples(attempts, seed=1), 4)
            if target.op in ("le", "lt"):
                # No rational is a point of tangency such as sqrt(2), or as large as exp(exp(20)).
                small, large = target.args
                meeting = build.eq(small if target.op == "le" else build.add(small, 1), large)
                if any(solutions(*meeting.args, unknown) for unknown in unknowns_of(meeting)):
                    yield from islice(self._region((*premises, meeting)).samples(attempts // 2, seed=1), 2)

    def by_counting(self) -> Iterator[Sample]:
        """Runs through the small values of the integers."""
        for case, seen in self._seen.items():
            region = self._region(case[:-1])
            start = next((sample for _, sample in seen), None)
            whole = [unknown for unknown in region.unknowns if unknown in region.integers]
            if start is None or not whole or any(type(start.values[unknown]) is not fmpq for unknown in whole):
                continue
            span = int(_COUNTED ** (1 / len(whole)))
            firsts = [min(sample.values[unknown] for _, sample in seen) for unknown in whole]
            firsts = [max(first, fmpq(-span // 2)) if type(first) is fmpq else fmpq(0) for first in firsts]
            for steps in product(range(span), repeat=len(whole)):
                if self.meter.left <= 0:
                    return
                changes = {unknown: first + step for unknown, first, step in zip(whole, firsts, steps, strict=True)}
                sample = region.moved(start, changes)
                gap = sample and gap_at(case[-1], sample, self.meter)
                if sample and gap and gap.met:
                    yield sample

    def by_solver(self) -> Iterator[Sample]:
        for case in self.cases[:3]:
            region = self._region(case)
            values = solver.solution(region.hypotheses, region.integers) if region.unknowns else None
            if values:
                yield from region.near(values)

    def by_descent(self, starts: int = _STARTS) -> Iterator[Sample]:
        """Minimises the gap, from the samples that came closest and from some others."""
        for start in range(starts):
            for case, seen in self._seen.items():
                ranked = sorted(
                    (pair for pair in seen if pair[0].relative < math.inf), key=lambda pair: pair[0].relative
                )
                if case[-1].op not in ("lt", "le") or not ranked:
                    continue
                sample = ranked[(0, len(ranked) // 4, 1, len(ranked) // 2)[start % 4] * (1 + start // 4) % len(ranked)][
                    1
                ]
                try:
                    self._descend(case, sample, start)
                except _Stop as stop:
                    if stop.sample is None:
                        return
                    yield stop.sample

    def _descend(self, case: Case, start: Sample, round_number: int) -> None:
        chart = Chart(self._region(case[:-1]), start, signed=round_number % 4 in (1, 2))
        relative = round_number % 3 != 2

        def height(coordinates: Sequence[float]) -> float:
            if self.meter.left <= 0:
                raise _Stop(None)
            sample = chart.at(coordinates)
            gap = sample and gap_at(case[-1], sample, self.meter)
            if not gap:
                return math.inf
            if gap.met:
                raise _Stop(sample)
            return gap.relative if relative else gap.absolute

        if len(chart.axes) == 1 and round_number < 4:
            descent.scan(height)
        elif len(chart.axes) > 1:
            descent.simplex(height, chart.origin, 60 + 70 * min(len(chart.axes), 6))
