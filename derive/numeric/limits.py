"""Limits, read from the leading terms of an expansion."""

from flint import arb, ctx, fmpq

from derive.numeric import estimates, values
from derive.numeric.asymptotics import Expander, outwards, towards
from derive.numeric.balls import hull, to_ball
from derive.numeric.compiler import evaluator
from derive.numeric.expansions import Expansion, Tail
from derive.numeric.panels import Curve
from derive.numeric.scales import Number
from derive.numeric.scope import Scope
from derive.numeric.values import ZERO, NoValue, Undefined, Value
from derive.terms.build import INFINITY, is_infinite
from derive.terms.term import Term

_SIDES = {"+": (1,), "-": (-1,)}


def evaluate(term: Term, scope: Scope) -> Value:
    """An infinite limit is an infinite ball."""
    letter, body, point = term.args
    if scope.carries_jets(term.free):
        raise NoValue
    if is_infinite(point):
        paths = [outwards(1 if point is INFINITY else -1)]
    else:
        paths = [towards(evaluator(point)(scope), side) for side in _SIDES.get(term.data, (1, -1))]
    first, *others = (_along(Curve(letter, body, scope), path, whole=term.data == "n") for path in paths)
    for other in others:
        if first == other:
            continue
        if not to_ball(first).overlaps(to_ball(other)):
            raise Undefined
        if not scope.estimate:
            # Two balls that overlap do not show that both sides have the same limit.
            raise NoValue
        first = hull(to_ball(first), to_ball(other))
    return first


def _along(curve: Curve, path: Expansion, *, whole: bool) -> Number:
    for order in (3, 7):
        tail = Tail(fmpq(2) ** (2 * ctx.prec), order, curve.scope.meter)
        expander = Expander(curve.letter, path, tail, curve.scope, whole=whole)
        try:
            expansion = expander.expand(curve.body)
            if expansion and expansion[0][1].trend() > 0:
                return arb.pos_inf() * tail.sign(expansion)
            tail.span(expansion)
        except NoValue:
            continue
        limit = sum((coefficient for coefficient, scale in expansion if not scale.rates), ZERO)
        if type(limit) is fmpq or not expander.oscillates:
            return limit if type(limit) is fmpq else values.finite(limit)
    if not curve.scope.estimate:
        raise NoValue
    return estimates.limit(curve, path)
