"""Written forms to core operators, keeping both value and domain."""

from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache

from derive.terms import build
from derive.terms.build import TRUE, all_of, any_of, apply, div, eq, integer, le, log, lt, power
from derive.terms.operators import AS_IN_SYMPY
from derive.terms.term import Term

_MEANINGS: dict[str, Callable[..., Term]] = {
    "e": lambda: build.EULER,
    "neg": build.neg,
    "div": div,
    "sqrt": build.sqrt,
    "root": lambda value, degree: power(value, div(1, degree)),
    "pow": lambda base, exponent: build.exp(exponent) if base is build.EULER else power(base, exponent),
    "logbase": lambda value, base: div(log(value), log(base)),
    "positive_part": lambda value: apply("max", value, 0),
    "cot": lambda angle: div(apply("cos", angle), apply("sin", angle)),
    "sec": lambda angle: div(1, apply("cos", angle)),
    "csc": lambda angle: div(1, apply("sin", angle)),
    "coth": lambda value: div(apply("cosh", value), apply("sinh", value)),
    "sech": lambda value: div(1, apply("cosh", value)),
    "gt": lambda left, right: lt(right, left),
    "ge": lambda left, right: le(right, left),
    "not": build.negate,
}


@lru_cache(maxsize=1 << 14)
def lower(term: Term) -> Term:
    """Operators that depend on declarations stay as they are."""
    if term.op == "decimal":
        return build.num(Fraction(term.data))
    args = tuple(map(lower, term.args))
    if term.op == "in":
        return _membership(*args)
    if term.data == AS_IN_SYMPY and term.op in ("pow", "sum", "product"):
        return lower(Term(term.op, args))
    meaning = _MEANINGS.get(term.op)
    return meaning(*args) if meaning else build.rebuild(term, args)


def _membership(element: Term, collection: Term) -> Term:
    match collection.op, collection.data:
        case "numbers", "R":
            return TRUE if element.op == "sym" else apply("defined", element)
        case "numbers", "Z":
            return integer(element)
        case "numbers", "N":
            return all_of(integer(element), le(1, element))
        case "interval", brackets:
            low, high = collection.args
            return all_of(
                TRUE if low is build.MINUS_INFINITY else (le if brackets[0] == "[" else lt)(low, element),
                TRUE if high is build.INFINITY else (le if brackets[1] == "]" else lt)(element, high),
            )
        case "finite", _:
            return any_of(*(eq(element, value) for value in collection.args))
        case "sym", _:
            return apply("member", element, collection)
    return apply("in", element, collection)
