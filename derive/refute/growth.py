"""Whether a bound with an unnamed constant looks false: the ratio of its sides keeps growing as the scales widen."""

import math
from collections.abc import Callable, Sequence

from derive.numeric.balls import to_ball
from derive.refute import descent
from derive.refute.charts import FARTHEST, Chart
from derive.sampling.region import Region
from derive.sampling.samples import Sample
from derive.terms.term import Term

_MODERATE = 20.0
_GROWTH = math.log(1.5)
_OWN_WORK = 150_000


def ratio_looks_unbounded(claim: Term, region: Region, samples: Sequence[Sample]) -> bool:
    """The letters that the constant may depend on are held still."""
    small, large, *parameters = claim.args
    region.meter.left = max(region.meter.left, _OWN_WORK)

    def depth(sample: Sample | None) -> float:
        """Minus the logarithm of the ratio."""
        if sample is None:
            return math.inf
        left, right = (sample.value(side, region.meter, estimate=True) for side in (small, large))
        if left is None or right is None or not left > 0:
            return math.inf
        return -math.inf if right <= 0 else float((to_ball(right) / left).log()) if right > 0 else math.inf

    ranked = sorted(samples[: 3 if parameters else None], key=depth)
    if depth(ranked[0]) == -math.inf:
        return True
    peaks = dict.fromkeys((_MODERATE, FARTHEST), math.inf)
    for start in (ranked[0], ranked[len(ranked) // 3])[: 1 if parameters else 2]:
        chart = Chart(region, start, signed=True, frozen=parameters)
        for reach in peaks if chart.axes else ():
            peaks[reach] = min(peaks[reach], _deepest(chart, depth, reach))
    return peaks[FARTHEST] < peaks[_MODERATE] - _GROWTH


def _deepest(chart: Chart, depth: Callable[[Sample | None], float], reach: float) -> float:
    origin = [max(-_MODERATE, min(_MODERATE, place)) for place in chart.origin]
    return descent.simplex(lambda place: depth(chart.at(place, reach)), origin, 120, reach / 8)
