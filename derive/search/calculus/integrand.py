"""The body of an integral on the inside of its range: its kinks, its poles and its ends."""

from collections.abc import Iterator
from itertools import combinations
from math import ceil, floor

from derive.kernel.derivative import continuity
from derive.kernel.errors import RuleError
from derive.kernel.goal import Goal
from derive.kernel.growth import OpenSignError
from derive.kernel.region import Region
from derive.kernel.rules.slope import CLOSED, OPEN
from derive.search.calculus.evaluation import Evaluator, Steps, step
from derive.search.calculus.shapes import unless_refused, zeros
from derive.terms import Term
from derive.terms.build import (
    ONE,
    ZERO,
    all_of,
    apply,
    between,
    is_infinite,
    le,
    neg,
    num,
    sub,
)
from derive.terms.operators import COMPARISONS
from derive.terms.substitution import instance, substitute

_MAX_CUTS = 24


class OpenIntegral:
    """An integral with rising ends, opened at a fresh letter."""

    def __init__(self, evaluator: Evaluator, goal: Goal, term: Term) -> None:
        self.search, self.outside, self.term = evaluator.search, goal.region, term
        self.low, self.high = term.args[2:]
        self.x = goal.region.fresh(term.args[0].data, goal.claim, term)
        self.region = goal.region.assuming(between(self.x, self.low, self.high, strict=True))
        self.written = instance(term, self.x)
        self.body = self.region.algebra.normal(self.written)

    def kinds(self, function: Term) -> list[Term]:
        conditions = continuity(function, self.x)
        return [
            OPEN if is_infinite(end) or not _holds_at(self.outside, conditions, self.x, end) else CLOSED
            for end in (self.low, self.high)
        ]

    def split_at(self, cuts: list[Term]) -> Steps:
        rests = (self.term.with_args((*self.term.args[:2], start, self.high)) for start in (self.low, *cuts))
        return [step("split_integral", rest, cut) for rest, cut in zip(rests, cuts, strict=False)]

    def changed(self, path: Term, end: Term, direction: int = 1) -> Steps:
        """The substitution whose new letter runs from 0 to `end`."""
        return [step("change_variable", self.term, self.x, path, ZERO, end, num(direction))]

    def width(self) -> Term:
        return self.outside.algebra.normal(sub(self.high, self.low))

    def samples(self, term: Term) -> list[float]:
        return [value for value in self.search.sampler.values(self.region.facts, term) if value is not None]

    def contains(self, point: Term) -> bool:
        """Raises OpenSignError if that depends on the parameters."""
        if not self.outside.is_defined(point):
            return False
        gaps = [
            sub(b, a) for a, b in ((self.low, point), (point, self.high)) if not is_infinite(a) and not is_infinite(b)
        ]
        if any(self.outside.knows(le(gap, 0)) for gap in gaps):
            return False
        for gap in gaps:
            if not self.outside.knows(le(0, gap)):
                raise OpenSignError(gap)
        return True

    def cuts(self, function: Term) -> list[Term]:
        """Points inside where the function has a kink, a jump or a pole."""
        found: list[Term] = []
        for part in function.walk(into_binders=False):
            for gap in self._gaps(part) if self.x.data in part.free else ():
                if 0 in self.region.sign(gap):
                    found += filter(self.contains, zeros(self.region, gap, self.x))
        if len(found) > _MAX_CUTS // 3 and (is_infinite(self.low) or is_infinite(self.high)):
            raise RuleError("expected a body with finitely many kinks")
        if any(point.free for point in found):
            return found[:1]
        return sorted(dict.fromkeys(found), key=lambda point: self.samples(point)[:1])[:_MAX_CUTS]

    def _gaps(self, part: Term) -> Iterator[Term]:
        args = part.args
        if part.op in ("abs", "sign", "log") or (part.op == "pow" and not self.region.knows(le(0, args[1]))):
            yield args[0]
        elif part.op == "tan":
            yield apply("cos", args[0])
        elif part.op in ("min", "max", *COMPARISONS):
            yield from (sub(first, second) for first, second in combinations(args, 2))
        elif part.op == "floor" and (values := self.samples(args[0])) and max(values) - min(values) < _MAX_CUTS:
            yield from (sub(args[0], level) for level in range(floor(min(values)), ceil(max(values)) + 1))

    def smoothed(self) -> Term:
        """The body without the case distinctions that samples say are idle."""
        body = self.body
        for part in reversed(list(body.walk(into_binders=False))):
            if self.x.data in part.free and part.op in ("abs", "min", "max", "floor", "cases", "indicator"):
                branches = {"abs": (part.args[0], neg(part.args[0])), "cases": part.args[::2], "indicator": (ZERO, ONE)}
                levels = [num(round(value)) for value in self.samples(part)[:1]] if part.op == "floor" else None
                for branch in levels or branches.get(part.op, part.args):
                    if not any(self.samples(sub(part, branch))):
                        body = substitute(body, {part: branch})
                        break
        return body

    def branches_taken(self) -> Term:
        """The signs, as samples show them, that settle the absolute values, minima and maxima."""
        kinks = [part for part in self.body.walk(into_binders=False) if part.op in ("abs", "min", "max")]
        gaps = [gap for part in kinks if self.x.data in part.free for gap in self._gaps(part)]
        return all_of(*(le(gap, 0) if min(self.samples(gap), default=0) < 0 else le(0, gap) for gap in gaps))


def _holds_at(region: Region, conditions: Term, x: Term, point: Term) -> bool:
    with unless_refused():
        return region.knows(substitute(conditions, {x: point}))
    return False
