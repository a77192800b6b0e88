"""Suprema, infima and quantifiers over one letter.

A witness bounds a supremum from below, and branch and bound from above. Either bound alone may decide a comparison.
"""

import heapq
from dataclasses import dataclass
from functools import reduce
from itertools import count

from flint import arb, fmpq

from derive.numeric import roots, values
from derive.numeric.balls import hull, to_ball
from derive.numeric.compiler import evaluator, test
from derive.numeric.panels import Curve, Panel, midpoint, simplest_between, wanted_bits
from derive.numeric.scope import OutOfWork, Scope, Test
from derive.numeric.values import NoValue, Tie, Undefined, Value
from derive.terms import build
from derive.terms.term import Term

_STEPS = [fmpq(*pair) for pair in ((1, 1), (2, 1), (1, 2), (3, 1), (5, 1), (1, 4), (3, 2), (1, 10), (10, 1), (30, 1))]
_STEPS += [fmpq(10) ** power for power in (-2, 2, -3, 3, -6, 6, -12, 12, -30, 30)]
_LONGEST_LIST = 2000
_MAX_CUTS = 400

Bounds = tuple[Value, Value]
"""A value that is no larger and one that is no smaller. Either may be infinite."""


@dataclass
class _Range:
    """What a condition says of its letter: closed bounds that it lies within, and its values if they are few."""

    low: fmpq | None = None
    high: fmpq | None = None
    whole: bool = False
    listed: list[Value] | None = None


def _range(letter: Term, condition: Term, scope: Scope) -> _Range:
    found = _Range()
    for part in build.conjuncts(condition):
        options = part.args if part.op == "or" else (part,)
        if all(_fixes(option, letter) for option in options):
            found.listed = [evaluator(option.args[1])(scope) for option in options]
        found.whole |= part is build.integer(letter)
        if part.op in ("le", "lt"):
            small, large = part.args
            if letter.data not in large.free and small in (letter, build.apply("abs", letter)):
                found.high = _outer(evaluator(large)(scope), 1)
                found.low = found.low if small is letter else -found.high
            elif letter.data not in small.free and large is letter:
                found.low = _outer(evaluator(small)(scope), -1)
    if found.whole and found.low is not None and found.high is not None and found.high - found.low < _LONGEST_LIST:
        found.listed = [fmpq(index) for index in range(int(found.low.ceil()), int(found.high.floor()) + 1)]
    return found


def _fixes(formula: Term, letter: Term) -> bool:
    return formula.op == "eq" and formula.args[0] is letter and letter.data not in formula.args[1].free


def _outer(end: Value, direction: int) -> fmpq:
    return end if type(end) is fmpq else midpoint(end.upper() if direction > 0 else end.lower())


def _grid(span: _Range) -> list[fmpq]:
    low, high = span.low, span.high
    anchors = [end for end in (low, high, fmpq(0)) if end is not None]
    places = anchors + [anchor + side * step for anchor in anchors for step in _STEPS for side in (1, -1)]
    if low is not None and high is not None:
        places += [low + (high - low) * fmpq(step, 16) for step in range(1, 16)]
    inside = (place for place in places if (low is None or low <= place) and (high is None or place <= high))
    return sorted({fmpq(place.floor()) if span.whole else place for place in inside})


class _Supremum:
    def __init__(self, letter: Term, body: Term, condition: Term, scope: Scope, *, sign_only: bool = False) -> None:
        """With `sign_only`, a negative ceiling says only that the body is negative throughout."""
        self.sign_only = sign_only
        if scope.carries_jets((body.free | condition.free) - letter.free):
            raise NoValue
        self.curve, self.allows, self.span = (
            Curve(letter, body, scope),
            test(condition),
            _range(letter, condition, scope),
        )
        self.best: Value = arb.neg_inf()

    def bounds(self) -> Bounds:
        if self.span.listed is not None:
            allowed = [place for place in self.span.listed if self._allowed(place)]
            if not allowed:
                raise Undefined
            self.best = reduce(values.larger, map(self.curve.at, allowed))
            return self.best, self.best
        self._climb()
        if self.sign_only and self.best > 0:
            return self.best, arb.pos_inf()
        try:
            with self.curve.scope.meter.share():
                ceiling = self._ceiling()
        except NoValue:
            ceiling = arb.pos_inf()
        return self.best, ceiling

    def _allowed(self, place: Value) -> bool:
        self.curve.scope.values[self.curve.letter] = place
        return self.allows(self.curve.scope)

    def _try(self, place: fmpq) -> bool:
        """Whether this place is a better witness than any so far."""
        try:
            value = self.curve.at(place) if self._allowed(place) else None
        except OutOfWork:
            raise
        except NoValue:
            return False
        if value is None or not to_ball(value).lower() > to_ball(self.best).lower():
            return False
        self.best = value
        return True

    def _climb(self) -> None:
        grid = _grid(self.span)
        records = [at for at, place in enumerate(grid) if self._try(place)]
        if not records:
            raise NoValue
        top = records[-1]
        low, peak, high = grid[max(top - 1, 0)], grid[top], grid[min(top + 1, len(grid) - 1)]
        for _ in range(wanted_bits()):
            near, far = sorted((low, high), key=lambda end: abs(end - peak))
            place = simplest_between(*sorted((peak + (far - peak) / 3, peak + (far - peak) / 2)))
            place = fmpq(place.floor()) if self.span.whole else place
            if self._try(place):
                (low, high), peak = sorted((peak, far)), place
            else:
                low, high = sorted((near, place))

    def _ceiling(self) -> arb:
        serial, whole = count(), Panel(self.span.low, self.span.high)
        queue = [(-self._panel_ceiling(whole), next(serial), whole)]
        tolerance = arb(2) ** -wanted_bits()
        for _ in range(_MAX_CUTS):
            ceiling, best, panel = -queue[0][0], to_ball(self.best), queue[0][2]
            if (self.sign_only and ceiling < 0) or ceiling - best.upper() <= tolerance * (abs(best) + tolerance):
                break
            try:
                self._try(panel.cut())
                halves = [(-self._panel_ceiling(half), next(serial), half) for half in self.curve.halves(panel)]
            except OutOfWork:
                break
            heapq.heapreplace(queue, halves[0])
            heapq.heappush(queue, halves[1])
        return -queue[0][0]

    def _panel_ceiling(self, panel: Panel) -> arb:
        found = [arb.pos_inf()]
        for method in (self._by_range, self._by_taylor, self._by_expansion):
            if method == self._by_expansion and len(found) > 1:
                break
            try:
                found.append(method(panel).upper())
            except OutOfWork:
                raise
            except NoValue:
                continue
        return min(found)

    def _by_range(self, panel: Panel) -> arb:
        if panel.low is None or panel.high is None:
            raise NoValue
        try:
            if not self._allowed(hull(arb(panel.low), arb(panel.high))):
                return arb.neg_inf()
        except NoValue:
            pass
        return self.curve.over(panel.low, panel.high)

    def _by_taylor(self, panel: Panel) -> arb:
        if panel.low is None or panel.high is None:
            raise NoValue
        radius = arb(panel.high - panel.low) / 2
        middle, slope, bend, rest = self.curve.model(panel.low, panel.high, 3)
        return middle + abs(slope) * radius + bend.upper().max(0) * radius**2 + abs(rest) * radius**3

    def _by_expansion(self, panel: Panel) -> arb:
        # An expansion leaves out the end that it starts from.
        ends = [self.curve.at(end) for end in (panel.low, panel.high) if end is not None and self._allowed(end)]
        for tail, expansion in self.curve.tails(panel, order=3):
            ceiling = arb(-1) if self.sign_only and tail.sign(expansion) < 0 else tail.ceiling(expansion)
            return reduce(arb.max, map(to_ball, ends), ceiling)
        raise NoValue


def bounds(term: Term, scope: Scope) -> Bounds:
    """Bounds in the extended reals, through the operations that keep or reverse order."""
    if build.is_infinite(term):
        end = arb.pos_inf() if term is build.INFINITY else arb.neg_inf()
        return end, end
    if term.op in ("sup", "inf") and not roots.is_root(term):
        letter, body, condition = term.args
        low, high = _Supremum(letter, body if term.op == "sup" else build.neg(body), condition, scope).bounds()
        return (low, high) if term.op == "sup" else (-high, -low)
    open_ended = [arg for arg in term.args if arg.ops & {"sup", "inf"}]
    if term.op == "add" and open_ended:
        lows, highs = zip(*(bounds(arg, scope) for arg in term.args), strict=True)
        return sum(lows), sum(highs)
    if term.op == "mul" and len(open_ended) == 1:
        factor = evaluator(build.mul(*(arg for arg in term.args if arg is not open_ended[0])))(scope)
        low, high = bounds(open_ended[0], scope)[:: values.sign(factor) or 1]
        return factor * low, factor * high
    value = evaluator(term)(scope)
    return value, value


def evaluate(term: Term, scope: Scope) -> Value:
    if roots.is_root(term):
        return roots.evaluate(term, scope)
    low, high = bounds(term, scope)
    if low is high or low == high:
        return low
    low, high = to_ball(low), to_ball(high)
    if not scope.estimate:
        if term.data == "attained" and not _is_attained(term):
            raise NoValue
        return values.finite(hull(low, high))
    witness = low if term.op == "sup" else high
    guess = witness + arb(0, 1e-9) * (1 + abs(witness))
    both = hull(low, high)
    return both if both.is_finite() and both.rad() < guess.rad() else guess


def _is_attained(term: Term) -> bool:
    """Whether the body is continuous on a closed and bounded interval."""
    letter, body, condition = term.args
    ends = {part.args.index(letter) if part.op == "le" and letter in part.args else None for part in condition.args}
    return condition.op == "and" and ends == {0, 1} and roots.is_continuous(body)


def compare(formula: Term, scope: Scope, plainly: Test) -> bool:
    """A comparison with an infinite side, or with a supremum of which only one bound may be known."""
    if not any(map(build.is_infinite, formula.args)) and all(map(roots.has_only_roots, formula.args)):
        return plainly(scope)
    (left_low, left_high), (right_low, right_high) = (bounds(side, scope) for side in formula.args)
    if to_ball(left_low) > to_ball(right_high):
        return formula.op == "ne"
    if to_ball(left_high) < to_ball(right_low):
        return formula.op != "eq"
    if formula.op in ("le", "lt") and (left_high <= right_low if formula.op == "le" else left_low >= right_high):
        return formula.op == "le"
    if left_low == left_high == right_low == right_high:
        return formula.op == "eq"
    if scope.estimate and not any(map(build.is_infinite, formula.args)):
        return plainly(scope)
    raise NoValue


def quantified(formula: Term, scope: Scope) -> bool:
    letter, body = formula.args
    if formula.op == "exists":
        parts = build.conjuncts(body)
        return not _for_all(letter, build.all_of(*parts[:-1]), build.negate(parts[-1]), scope)
    condition, claim = body.args if body.op == "implies" else (build.TRUE, body)
    return _for_all(letter, condition, claim, scope)


def _for_all(letter: Term, condition: Term, claim: Term, scope: Scope) -> bool:
    if scope.carries_jets((condition.free | claim.free) - letter.free):
        raise NoValue
    span, check = _range(letter, condition, scope), test(build.implies(condition, claim))
    undecided = False
    for place in _grid(span) if span.listed is None else span.listed:
        scope.meter.spend(claim.size)
        try:
            if not check(scope.binding(letter, place)):
                return False
        except Tie:
            undecided = True
    if span.listed is not None and not undecided:
        return True
    if claim.op in ("le", "lt"):
        low, high = _Supremum(letter, build.sub(*claim.args), condition, scope, sign_only=True).bounds()
        if low > 0 or high < 0 or (high <= 0 and claim.op == "le"):
            return not low > 0
    if claim.op == "and":
        return all(_for_all(letter, condition, part, scope) for part in claim.args)
    raise Tie if scope.estimate else NoValue
