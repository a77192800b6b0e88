"""Derivatives by Taylor arithmetic, where the body is smooth around the point."""

from flint import arb_series, fmpq

from derive.numeric import estimates, jets
from derive.numeric.compiler import evaluator
from derive.numeric.scales import exactly
from derive.numeric.scope import Scope
from derive.numeric.values import NoValue, Value
from derive.terms.term import Term


def evaluate(term: Term, scope: Scope) -> Value:
    """With other jets of length n in scope, f(y + t^n) - f(y) is t^n f'(y) to the next n terms."""
    letter, body, point = term.args
    if body.op == "integral" and _is_parameter(letter, point, body):
        return evaluator(body.with_args((body.args[0], term.with_args((letter, body.args[1], point)), *body.args[2:])))(
            scope
        )
    center = evaluator(point)(scope)
    lengths = [value.prec for value in (center, *scope.values.values()) if type(value) is arb_series]
    length = min(lengths, default=1)
    if 2 * length > jets.MAX_LENGTH:
        raise NoValue
    scope.meter.spend(body.size * length * 4)
    inner = scope.binding(letter, center)
    for unknown, value in inner.values.items():
        if type(value) is arb_series:
            inner.values[unknown] = arb_series(value.coeffs()[:length], prec=2 * length)
    before = evaluator(body)(inner) if lengths else fmpq(0)
    inner.values[letter] = inner.values[letter] + jets.variable(fmpq(0), 2 * length) ** length
    try:
        change = evaluator(body)(inner) - before
    except NoValue:
        if lengths or not scope.estimate or not body.ops & {"integral", "sum", "limit"}:
            raise
        return estimates.slope(term, center, scope)
    if type(change) is not arb_series:
        return fmpq(0)
    if change.prec < 2 * length:
        raise NoValue
    slope = [change[length + degree] for degree in range(length)]
    return arb_series(slope, prec=length) if lengths else exactly(slope[0])


def _is_parameter(letter: Term, point: Term, integral: Term) -> bool:
    """Over a fixed, bounded range, a body that has jets throughout may be differentiated under the integral."""
    bound, _, *ends = integral.args
    fixed = not any(letter.data in end.free or "infinity" in end.ops for end in ends)
    return fixed and bound is not letter and bound.data not in point.free
