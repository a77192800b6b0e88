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
    curve = Curve(letter, body, scope)
    first, two_sided = _along(curve, paths[0], whole=term.data == "n")
    if len(paths) == 1 or two_sided:
        return first
    second, _ = _along(curve, paths[1], whole=False)
    if first == second:
        return first
    if not to_ball(first).overlaps(to_ball(second)):
        raise Undefined
    if not scope.estimate:
        # Two balls that overlap do not show that both sides have the same limit.
        raise NoValue
    return hull(to_ball(first), to_ball(second))


def _along(curve: Curve, path: Expansion, *, whole: bool) -> tuple[Number, bool]:
    """The limit, and whether the body is analytic there, so that the other side has the same limit."""
    for order in (3, 7):
        tail = Tail(fmpq(2) ** (2 * ctx.prec), order, curve.scope.meter)
        expander = Expander(curve.letter, path, tail, curve.scope, whole=whole)
        try:
            expansion = expander.expand(curve.body)
            if expansion and expansion[0][1].trend() > 0:
                return arb.pos_inf() * tail.sign(expansion), False
            tail.span(expansion)
        except NoValue:
            continue
        limit = sum((coefficient for coefficient, scale in expansion if not scale.rates), ZERO)
        if type(limit) is fmpq or not expander.oscillates:
            return limit if type(limit) is fmpq else values.finite(limit), tail.meromorphic
    if not curve.scope.estimate:
        raise NoValue
    return estimates.limit(curve, path), False
