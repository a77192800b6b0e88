"""Interval arithmetic on Arb end points.

An interval contains the value at each point of the box where the term is defined. Ends may be infinite.
"""

from collections.abc import Iterable
from fractions import Fraction
from functools import reduce

from flint import arb, ctx

from derive.kernel.errors import RuleError
from derive.kernel.functions import FACTS
from derive.numeric import enclose
from derive.numeric.balls import apply_function, to_ball
from derive.terms import Term
from derive.terms.build import exp, log, mul
from derive.terms.operators import SCOPE

Interval = tuple[arb, arb]

PRECISION = 128

_ZERO, _ONE, _INFINITY = arb(0), arb(1), arb.pos_inf()
LINE = (-_INFINITY, _INFINITY)
_DOMAINS = {"log": (_ZERO, _INFINITY), "asin": (-_ONE, _ONE), "atanh": (-_ONE, _ONE), "acosh": (_ONE, _INFINITY)}
_RANGES = {"exp": (_ZERO, _INFINITY), "tanh": (-_ONE, _ONE), "erf": (-_ONE, _ONE), "atan": (arb(-2), arb(2))}
_RANGES |= {"sin": (-_ONE, _ONE), "cos": (-_ONE, _ONE), "factorial": (_ZERO, _INFINITY)}


def _down(ball: arb) -> arb:
    return ball.lower() if ball.is_finite() else -_INFINITY


def _up(ball: arb) -> arb:
    return ball.upper() if ball.is_finite() else _INFINITY


def around(ball: arb) -> Interval:
    return _down(ball), _up(ball)


def meet(first: Interval, second: Interval) -> Interval:
    return max(first[0], second[0]), min(first[1], second[1])


def plus(first: Interval, second: Interval) -> Interval:
    return _down(first[0] + second[0]), _up(first[1] + second[1])


def _corners(a: arb, b: arb) -> Interval:
    if a.is_zero() or b.is_zero():
        return _ZERO, _ZERO
    if a.is_finite() and b.is_finite():
        return around(a * b)
    far = _INFINITY if (a > 0) == (b > 0) else -_INFINITY
    return far, far


def times(first: Interval, second: Interval) -> Interval:
    corners = [_corners(a, b) for a in first for b in second]
    return min(low for low, _ in corners), max(high for _, high in corners)


def _size(interval: Interval) -> Interval:
    low, high = interval
    return max(low, -high, _ZERO), max(-low, high)


def _root_or_power(end: arb, exponent: Fraction) -> Interval:
    """An increasing odd extension of end^exponent, for a positive exponent."""
    if end.is_zero() or not end.is_finite():
        return end, end
    low, high = meet(around(abs(end) ** to_ball(exponent)), (_ZERO, _INFINITY))
    return (low, high) if end > 0 else (-high, -low)


def _reciprocal(interval: Interval) -> Interval:
    low, high = interval
    if low < 0 < high:
        return LINE
    if high <= 0 and low < 0:
        low, high = _reciprocal((-high, -low))
        return -high, -low
    return max(_down(1 / high), _ZERO), _up(1 / low) if low.is_finite() else _INFINITY


def _power(base: Interval, exponent: Fraction) -> Interval:
    if exponent == 0:
        return _ONE, _ONE
    if exponent.denominator % 2 == 0:
        base = max(base[0], _ZERO), max(base[1], _ZERO)
    low, high = base if exponent.numerator % 2 else _size(base)
    raised = _root_or_power(low, abs(exponent))[0], _root_or_power(high, abs(exponent))[1]
    return raised if exponent > 0 else _reciprocal(raised)


def _function(op: str, argument: Interval) -> Interval:
    low, high = meet(argument, _DOMAINS.get(op, LINE))
    if FACTS[op].increasing or op == "floor":
        values = _down(apply_function(op, low)), _up(apply_function(op, high))
    else:
        values = around(apply_function(op, low.union(high)))
    return meet(values, _RANGES.get(op, LINE))


def range_of(letter: Term, facts: Iterable[Term]) -> Interval:
    """From the facts that bound the letter by a constant."""
    found, closed = LINE, Box((), {})
    with ctx.workprec(PRECISION):
        for left, right in (fact.args for fact in facts if fact.op in ("le", "lt")):
            if left is letter and not right.free:
                found = meet(found, (LINE[0], closed.bounds(right)[1]))
            if right is letter and not left.free:
                found = meet(found, (closed.bounds(left)[0], LINE[1]))
    return found


class Box:
    def __init__(self, ranges: Iterable[tuple[Term, Interval]], constants: dict[Term, Interval]) -> None:
        self._values = dict(ranges)
        self._constants = constants

    def bounds(self, term: Term) -> Interval:
        known = self._values if term.free else self._constants
        if term not in known:
            known[term] = self._bounds(term)
        return known[term]

    def _bounds(self, term: Term) -> Interval:
        op, args = term.op, term.args
        if not term.free:
            ball = None if term.ops & SCOPE.keys() else enclose(term, {}, PRECISION)
            return LINE if ball is None else around(ball)
        if op in ("add", "mul"):
            return reduce(plus if op == "add" else times, map(self.bounds, args))
        if op in ("min", "max"):
            pick, parts = min if op == "min" else max, [self.bounds(arg) for arg in args]
            return pick(low for low, _ in parts), pick(high for _, high in parts)
        if op == "pow" and args[1].op == "num":
            return _power(self.bounds(args[0]), args[1].data)
        if op == "pow":
            return self.bounds(exp(mul(args[1], log(args[0])))) if self.bounds(args[0])[0] > 0 else LINE
        if op == "abs":
            return _size(self.bounds(args[0]))
        if op == "cases":
            parts = [self.bounds(value) for value in args[::2]]
            return min(low for low, _ in parts), max(high for _, high in parts)
        if op == "sym":
            return LINE
        if op not in FACTS:
            raise RuleError(f"no interval is known for {op}")
        facts = FACTS[op]
        if facts.expansion and not facts.increasing:
            return self.bounds(facts.expansion(args[0]))
        return _function(op, self.bounds(args[0]))

    def signs(self, term: Term) -> frozenset[int]:
        try:
            with ctx.workprec(PRECISION):
                low, high = self.bounds(term)
        except RuleError:
            low, high = LINE
        return frozenset(sign for sign, seen in ((-1, low < 0), (0, low <= 0 <= high), (1, high > 0)) if seen)

    def excludes(self, formula: Term) -> bool:
        """Whether the formula is false or undefined throughout the box."""
        if formula.op in ("and", "or"):
            return (any if formula.op == "and" else all)(map(self.excludes, formula.args))
        if formula.op not in ("lt", "le", "eq"):
            return False
        try:
            (a_low, a_high), (b_low, b_high) = map(self.bounds, formula.args)
        except RuleError:
            return False
        if formula.op == "lt":
            return bool(a_low >= b_high)
        return bool(a_low > b_high or (formula.op == "eq" and b_low > a_high))
