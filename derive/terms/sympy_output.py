"""Terms to SymPy objects. SymPy simplifies as it builds, so what comes back is a proposal and never a proof."""

from collections.abc import Iterable
from typing import Any

import sympy

from derive.terms import sympy_functions as own
from derive.terms.build import conjuncts
from derive.terms.lowering import lower
from derive.terms.operators import CONNECTIVES, RELATIONS
from derive.terms.sympy_names import CONNECTIVE_CLASSES, FUNCTION_CLASSES, RELATION_CLASSES, symbol_name
from derive.terms.term import Term

_DIRECT: dict[str, Any] = (
    FUNCTION_CLASSES
    | CONNECTIVE_CLASSES
    | {"add": sympy.Add, "mul": sympy.Mul, "pow": sympy.Pow, "sqrt": sympy.sqrt, "logbase": sympy.log}
    | {"neg": lambda value: -value, "div": lambda top, bottom: top / bottom, "event": lambda event: event}
    | {"e": lambda: sympy.E, "pi": lambda: sympy.pi, "infinity": lambda: sympy.oo}
    | {"true": lambda: sympy.true, "false": lambda: sympy.false}
    | {kind.op: kind for kind in (own.E, own.P, own.Var, own.Cov, own.Indicator, own.Inner)}
)
_RANGED = {"sum": sympy.Sum, "product": sympy.Product, "integral": sympy.Integral}
_STATEMENTS = {"in", "member", "integer", "defined", "forall", "exists", "almost", "union", "intersection", "law"}
_STATEMENTS |= {"declare", "distributed", "copy", "shape", "lipschitz", "independent", "identical"}
_STATEMENTS |= RELATIONS | CONNECTIVES


def to_sympy(term: Term, given: Iterable[Term] = ()) -> Any:
    """Letters are real symbols; those whose sign or integrality a given states carry that assumption too."""
    assumptions: dict[Term, dict[str, bool]] = {}
    for fact in (part for formula in given for part in conjuncts(lower(formula))):
        if fact.op == "integer":
            assumptions.setdefault(fact.args[0], {})["integer"] = True
        elif fact.op in ("lt", "le") and fact.args[0].op == "num" and fact.args[0].data >= 0:
            is_positive = fact.op == "lt" or fact.args[0].data > 0
            assumptions.setdefault(fact.args[1], {})["positive" if is_positive else "nonnegative"] = True
    return _convert(term, assumptions)


def _convert(term: Term, assumptions: dict[Term, dict[str, bool]]) -> Any:
    op = term.op
    if op in ("num", "decimal"):
        value = lower(term).data
        return sympy.Rational(value.numerator, value.denominator)
    if op == "sym":
        return sympy.Symbol(symbol_name(term.data), real=True, **assumptions.get(term, {}))
    if op in ("root", "positive_part"):
        return _convert(lower(term), assumptions)
    if op in _RANGED or (op == "limit" and term.data != "n") or op == "derivative":
        return _binder(term, assumptions)
    if not ((op in _DIRECT or op in RELATION_CLASSES or op == "cases") and term.data is None) and op not in (
        "at",
        "call",
    ):
        letters = (_convert(letter, assumptions) for letter in own.free_letters(term))
        return (own.OpaqueFormula if op in _STATEMENTS else own.Opaque)(own.Held(term), *letters)
    args = [_convert(arg, assumptions) for arg in term.args]
    if op == "at":
        return sympy.IndexedBase(sympy.Symbol(symbol_name(term.data)), real=True)[tuple(args)]
    if op == "call":
        return sympy.Function(symbol_name(term.data), real=True)(*args)
    if op == "cases":
        return sympy.Piecewise(*zip(args[::2], args[1::2], strict=True))
    return RELATION_CLASSES[op](*args, evaluate=False) if op in RELATION_CLASSES else _DIRECT[op](*args)


def _binder(term: Term, assumptions: dict[Term, dict[str, bool]]) -> Any:
    # The bound letter keeps the assumptions of a free letter of its name: one name must be one symbol.
    letter, body, *rest = (_convert(arg, assumptions) for arg in term.args)
    if term.op in _RANGED:
        return _RANGED[term.op](body, (letter, *rest))
    if term.op == "limit":
        return sympy.Limit(body, letter, rest[0], term.data or "+-")
    slope = sympy.Derivative(body, letter)
    return slope if rest[0] == letter else sympy.Subs(slope, letter, rest[0])
