"""Limits of integration that compute with infinity, as (-\\infty - \\mu)/\\sigma does after a substitution."""

from derive.notation.forms import node
from derive.terms import Term
from derive.terms.build import INFINITY, TWO, ZERO
from derive.terms.lowering import lower
from derive.terms.operators import SCOPE

_MINUS_INFINITY = node("neg", INFINITY)


class IndeterminateError(Exception):
    """The limit has a form such as infinity minus infinity."""


def settled(limit: Term) -> tuple[Term, list[Term]]:
    """The limit as a number or a signed infinity, and the factors that must be positive for it to be that."""
    positive: list[Term] = []
    return _value(limit, positive), positive


def _sign(term: Term) -> int:
    return (term is INFINITY) - (term is _MINUS_INFINITY)


def _infinity(sign: int) -> Term:
    return INFINITY if sign > 0 else _MINUS_INFINITY


def _value(term: Term, positive: list[Term]) -> Term:
    if not term.ops & {"infinity", "log"} or term is INFINITY or term.op in SCOPE:
        return term
    args = tuple(_value(arg, positive) for arg in term.args)
    signs = [_sign(arg) for arg in args]
    if term.op == "log" and args[0] is ZERO:
        return _MINUS_INFINITY
    if not any(signs):
        return term.with_args(args)
    match term.op, signs:
        case "neg", [sign]:
            return _infinity(-sign)
        case "add", _ if not {1, -1} <= {*signs}:
            return _infinity(sum(signs))
        case "div", [0, _]:
            return ZERO
        case ("mul", _) | ("div", [_, 0]):
            negatives = sum(_factor_sign(arg, positive) < 0 for arg in args)
            return _infinity((-1) ** negatives)
        case "log" | "sqrt", [1]:
            return INFINITY
        case "exp", [sign]:
            return INFINITY if sign > 0 else ZERO
        case "pow", [0, sign] if args[0].op == "e":
            return INFINITY if sign > 0 else ZERO
        case "pow", [sign, 0] if args[1].op == "num" and args[1].data > 0:
            return _infinity(sign ** args[1].data)
        case "atan", [sign]:
            quarter_turn = node("div", Term("pi"), TWO)
            return quarter_turn if sign > 0 else node("neg", quarter_turn)
    raise IndeterminateError


def _factor_sign(factor: Term, positive: list[Term]) -> int:
    if sign := _sign(factor):
        return sign
    if factor.op == "neg":
        return -_factor_sign(factor.args[0], positive)
    value = lower(factor)
    if value is ZERO:
        raise IndeterminateError
    if value.op == "num":
        return 1 if value.data > 0 else -1
    positive.append(factor)
    return 1
