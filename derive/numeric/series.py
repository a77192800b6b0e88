"""Sums, products, maxima and minima over a range of integers. Long tails come from expansions."""

import operator
from collections.abc import Callable

from flint import arb, fmpq

from derive.numeric import estimates, values
from derive.numeric.asymptotics import Expander
from derive.numeric.compiler import evaluator
from derive.numeric.expansions import Expansion, Tail, constant
from derive.numeric.panels import Curve, wanted_bits
from derive.numeric.scales import LINEAR, LOG, LOG_LOG
from derive.numeric.scope import OutOfWork, Scope
from derive.numeric.values import ONE, ZERO, NoValue, Undefined, Value
from derive.terms import build
from derive.terms.substitution import instance
from derive.terms.term import Term

_JOIN: dict[str, Callable[[Value, Value], Value]] = {
    "sum": operator.add,
    "product": operator.mul,
    "maximum": values.larger,
    "minimum": values.smaller,
}
_EMPTY = {"sum": ZERO, "product": ONE}
_LONGEST_DIRECT = 1200
_FIRST_TAIL = 32
_ZETA_WORK = 600


def evaluate(term: Term, scope: Scope) -> Value:
    letter, body, low, high = term.args
    if low is build.MINUS_INFINITY and term.op == "sum":
        middle = build.ZERO if high is build.INFINITY else high
        mirrored = term.with_args((letter, instance(term, build.neg(letter)), build.neg(middle), build.INFINITY))
        return evaluate(mirrored, scope) + evaluate(term.with_args((letter, body, build.add(middle, 1), high)), scope)
    first = values.whole(evaluator(low)(scope))
    last = None if high is build.INFINITY else values.whole(evaluator(high)(scope))
    curve = Curve(letter, body, scope)
    if last is not None and (last - first < _LONGEST_DIRECT or term.op not in _EMPTY):
        return _direct(term.op, curve, first, last)
    if term.op not in _EMPTY:
        raise Undefined
    if scope.carries_jets(body.free - letter.free):
        raise NoValue
    if last is None and term.op == "sum":
        return estimates.or_guessed(
            scope, lambda: _with_tail("sum", curve, first, None), lambda: estimates.series(curve, first)
        )
    try:
        with scope.meter.share():
            return _with_tail(term.op, curve, first, last)
    except NoValue:
        if last is None:
            raise
    return _direct(term.op, curve, first, last)


def _direct(op: str, curve: Curve, first: int, last: int) -> Value:
    if last < first:
        if op not in _EMPTY:
            raise Undefined
        return _EMPTY[op]
    if (last - first) * curve.body.size > curve.scope.meter.left:
        raise OutOfWork
    join, total = _JOIN[op], curve.at(fmpq(first))
    for index in range(first + 1, last + 1):
        total = values.shortened(join(total, curve.at(fmpq(index))))
        curve.scope.meter.spend(4 + (total.height_bits() // 40 if type(total) is fmpq else 0))
    return total


def _with_tail(op: str, curve: Curve, first: int, last: int | None) -> arb:
    join, summand = _JOIN[op], curve.body if op == "sum" else build.log(curve.body)
    head, done, best = _EMPTY[op], first, None
    start = max(first + first % 2, _FIRST_TAIL)
    while last is None or start <= last:
        try:
            head, done = join(head, _direct(op, curve, done, start - 1)), start
        except OutOfWork:
            break
        try:
            rest = _tail(curve, summand, start, last)
        except NoValue:
            pass
        else:
            best = values.finite(join(head, rest if op == "sum" else rest.exp()))
            if best.rel_accuracy_bits() >= wanted_bits() or best.rad() < arb(2) ** (-4 * wanted_bits()):
                break
        start *= 4
    if best is None:
        raise NoValue
    return best


def _tail(curve: Curve, summand: Term, start: int, last: int | None) -> arb:
    """The sum from an even `start` on. An infinite one is taken in pairs, so that alternating terms cancel."""
    meter, order = curve.scope.meter, min(wanted_bits() // 12 + 2, 8)

    def terms(tail: Tail, step: int, offset: int) -> Expansion:
        path = [(fmpq(step), LINEAR), *constant(fmpq(offset))]
        return Expander(curve.letter, path, tail, curve.scope, whole=True).expand(summand)

    tail = Tail(fmpq(start), order, meter)
    single = terms(tail, 1, 0)
    slow = bool(single) and single[0][1].rates.keys() <= {LOG, LOG_LOG} and single[0][1].trend() < 0
    if last is None and slow and arb(single[0][0]).contains(0):
        tail = Tail(fmpq(start // 2), order, meter)
        single = tail.add(terms(tail, 2, 0), terms(tail, 2, 1))
    stop = None if last is None else fmpq(last)
    meter.spend(_ZETA_WORK * len(single))
    return sum((coefficient * scale.total(tail.start, stop) for coefficient, scale in single), arb(0))
