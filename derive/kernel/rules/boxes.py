"""Branch and bound over boxes, with rigorous intervals."""

from functools import reduce

from flint import arb, ctx

from derive.kernel import intervals
from derive.kernel.derivative import Derivative, differentiate
from derive.kernel.domain import is_judgement
from derive.kernel.errors import RuleError, require
from derive.kernel.goal import Goal
from derive.kernel.intervals import LINE, PRECISION, Box, Interval
from derive.kernel.rule import rule
from derive.terms import Term
from derive.terms.build import conjuncts, negate, sym

Ranges = tuple[Interval, ...]


@rule
def boxes(goal: Goal, limit: Term) -> tuple[Goal, ...]:
    """On each of at most `limit` boxes that cover the region, the gap has the right sign or a hypothesis fails."""
    require(goal.is_comparison and goal.claim.op in ("le", "lt") and limit.op == "num", "an inequality and a number")
    require(goal.claim.free, "a claim with letters")
    with ctx.workprec(PRECISION):
        cover = _Cover(goal)
        pending = [cover.start]
        for _ in range(int(limit.data)):
            ranges = pending.pop()
            if not cover.settles(ranges):
                pending += _halves(ranges)
            if not pending:
                return ()
    raise RuleError("expected a margin that intervals can show")


class _Cover:
    def __init__(self, goal: Goal) -> None:
        self.gap, self.strict = goal.gap, goal.claim.op == "lt"
        self.letters = [sym(name) for name in sorted(goal.claim.free)]
        self.facts = [f for f in goal.region.facts if f.free and f.free <= goal.claim.free and not is_judgement(f)]
        self.constants: dict[Term, Interval] = {}
        self.start = tuple(intervals.range_of(letter, self.facts) for letter in self.letters)
        try:
            self.slopes: list[Derivative] = [differentiate(self.gap, letter) for letter in self.letters]
        except RuleError:
            self.slopes = []

    def _box(self, ranges: Ranges) -> Box:
        return Box(zip(self.letters, ranges, strict=True), self.constants)

    def _holds(self, low: arb) -> bool:
        return bool(low > 0 if self.strict else low >= 0)

    def settles(self, ranges: Ranges) -> bool:
        box = self._box(ranges)
        if self._holds(box.bounds(self.gap)[0]) or any(map(box.excludes, self.facts)):
            return True
        if not self.slopes or not all(end.is_finite() for ends in ranges for end in ends):
            return False
        if not all(_surely(box, part) for slope in self.slopes for part in conjuncts(slope.conditions)):
            return False
        # The mean value form, from the corner or centre where the gap is least.
        slopes = [box.bounds(slope.value) for slope in self.slopes]
        centre = [
            low if least >= 0 else high if most <= 0 else min(max(((low + high) / 2).mid(), low), high)
            for (low, high), (least, most) in zip(ranges, slopes, strict=True)
        ]
        changes = (
            intervals.times(slope, intervals.plus(ends, (-c, -c)))
            for slope, ends, c in zip(slopes, ranges, centre, strict=True)
        )
        at_centre = self._box(tuple((c, c) for c in centre)).bounds(self.gap)
        return self._holds(reduce(intervals.plus, changes, at_centre)[0])


def _surely(box: Box, condition: Term) -> bool:
    """Conditions come innermost first, so one that is nowhere false is true throughout."""
    return box.excludes(negate(condition))


def _cut(ends: Interval) -> tuple[arb, arb]:
    """How wide a range is, on a scale that grows slowly far from 0, and where to cut it."""
    low, high = ends
    if low < 0 < high and not high - low < 4:
        return LINE[1], arb(0)
    if high <= 0 and low < 0:
        width, point = _cut((-high, -low))
        return width, -point
    if not high.is_finite():
        return arb(1), (2 * low + 1 if low < 16 else low * low).mid()
    if low >= 0 and high > 8 * low + 8:
        return (high / (low + 1)).log().mid(), ((low + 1) * high).sqrt().mid()
    return ((high - low) / (1 + abs(low))).mid(), ((low + high) / 2).mid()


def _halves(ranges: Ranges) -> list[Ranges]:
    """Any point of a range will do for a cut: the two parts cover it."""
    cuts = [_cut(ends) for ends in ranges]
    place = max(range(len(ranges)), key=lambda i: cuts[i][0])
    (low, high), (width, point) = ranges[place], cuts[place]
    require(low < point < high and width > 2.0**-90 and abs(point) < 1e300, "a range that can be cut")
    return [(*ranges[:place], part, *ranges[place + 1 :]) for part in ((low, point), (point, high))]
