"""Coordinates around a sample in which its region has no walls and every scale is within reach.

Between two boundaries an unknown has a logistic coordinate, beside one a logarithmic coordinate, and otherwise asinh.
Boundaries may move with the unknowns before it.
"""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from flint import arb, fmpq

from derive.numeric.panels import midpoint
from derive.numeric.values import NoValue, Value
from derive.sampling.elimination import Stage
from derive.sampling.region import Region
from derive.sampling.samples import Sample
from derive.terms import build
from derive.terms.term import Term

FARTHEST = 690.0
_ON_BOUNDARY = -12.0


@dataclass(frozen=True)
class _Axis:
    stage: Stage
    low: Term | None
    high: Term | None


def _rational(number: float) -> fmpq:
    return fmpq(*number.as_integer_ratio())


def _log(value: Value) -> float:
    return float(arb(value).log()) if value > 0 else _ON_BOUNDARY


class Chart:
    def __init__(self, region: Region, sample: Sample, *, signed: bool, frozen: Collection[Term] = ()) -> None:
        """With `signed`, zero is a boundary too, which puts tiny values within reach."""
        self.region, self.sample = region, sample
        movable = (stage for stage in region.stages_of(sample) if type(sample.values[stage.unknown]) is fmpq)
        self.axes = [
            self._axis(stage, signed)
            for stage in movable
            if not stage.options and stage.unknown not in sample.recipes and stage.unknown not in frozen
        ]
        self.origin = [self._coordinate(axis) for axis in self.axes]

    def _axis(self, stage: Stage, signed: bool) -> _Axis:
        value = self.sample.values[stage.unknown]
        found = ((self._end(edge, self.sample), edge) for edge in (*stage.edges, *[build.ZERO] * signed))
        edges = sorted(((place, edge) for place, edge in found if place is not None), key=lambda pair: pair[0])
        below = [edge for place, edge in edges if place < value or (place == value and self._has_room_above(stage))]
        above = [edge for _, edge in edges[len(below) :]]
        return _Axis(stage, below[-1] if below else None, above[0] if above else None)

    def _has_room_above(self, stage: Stage) -> bool:
        value = self.sample.values[stage.unknown]
        step = fmpq(1) if stage.whole else (abs(value) or fmpq(1)) / 10**9
        nudged = Sample({**self.sample.values, stage.unknown: value + step})
        return all(nudged.satisfies(check, self.region.meter) for check in stage.checks)

    def _end(self, edge: Term | None, sample: Sample) -> fmpq | None:
        value = None if edge is None else sample.value(edge, self.region.meter)
        try:
            return None if value is None else midpoint(value)
        except NoValue:
            return None

    def _coordinate(self, axis: _Axis) -> float:
        value = self.sample.values[axis.stage.unknown]
        low, high = self._end(axis.low, self.sample), self._end(axis.high, self.sample)
        if low is None and high is None:
            return float(arb(value).asinh())
        return (0 if low is None else _log(value - low)) - (0 if high is None else _log(high - value))

    def at(self, coordinates: Sequence[float], reach: float = FARTHEST) -> Sample | None:
        """None outside the region. Coordinates are clipped to the reach."""
        probe, changes = Sample(dict(self.sample.values)), {}
        self.region.meter.left -= 15 * len(self.axes)
        for axis, raw in zip(self.axes, coordinates, strict=True):
            place = max(-reach, min(reach, raw))
            low, high = self._end(axis.low, probe), self._end(axis.high, probe)
            if low is None:
                value = _rational(math.sinh(place)) if high is None else high - _rational(math.exp(-place))
            elif high is None:
                value = low + _rational(math.exp(place))
            else:
                part = (high - low) * _rational(1 / (1 + math.exp(abs(place))))
                value = high - part if place > 0 else low + part
            value = fmpq((value + fmpq(1, 2)).floor()) if axis.stage.whole else value
            probe.values[axis.stage.unknown] = changes[axis.stage.unknown] = value
        return self.region.moved(self.sample, changes)
