"""Proposals for the solutions of an equation in one unknown. Each must be checked: some are spurious."""

from functools import lru_cache

from derive.terms import build
from derive.terms.build import ONE, PI, ZERO, add, apply, div, mul, neg, power, sub
from derive.terms.inspection import is_whole_power
from derive.terms.term import Term

_INVERSES = {"exp": "log", "log": "exp"} | {
    outer: inner
    for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")
    for outer, inner in ((name, f"a{name}"), (f"a{name}", name))
}
_MAX_DEGREE = 4
_MAX_SIZE = 1500

Polynomial = list[Term]
"""Coefficients, from the constant up."""


@lru_cache(maxsize=1 << 14)
def mentions(term: Term, unknown: Term) -> bool:
    return term is unknown or (unknown.free <= term.free and any(mentions(arg, unknown) for arg in term.args))


@lru_cache(maxsize=1 << 12)
def solutions(left: Term, right: Term, unknown: Term) -> tuple[Term, ...]:
    """Terms without the unknown that may make the two sides equal."""
    if left.size + right.size > _MAX_SIZE or not (mentions(left, unknown) or mentions(right, unknown)):
        return ()
    if mentions(right, unknown):
        left, right = (sub(left, right), ZERO) if mentions(left, unknown) else (right, left)
    return tuple(dict.fromkeys(_undo(left, right, unknown)))[:6]


def _undo(term: Term, value: Term, unknown: Term) -> list[Term]:
    if term is unknown:
        return [value]
    inside = [arg for arg in term.args if mentions(arg, unknown)]
    if term.op in ("min", "max") or (term.op == "mul" and value is ZERO):
        return [root for arg in inside for root in _undo(arg, value, unknown)]
    if len(inside) > 1:
        return _polynomial_roots(sub(term, value), unknown)
    return [root for target in _preimages(term, inside[0], value) for root in _undo(inside[0], target, unknown)]


def _preimages(term: Term, inner: Term, value: Term) -> list[Term]:
    others = [arg for arg in term.args if arg is not inner]
    match term.op:
        case "add":
            return [sub(value, add(*others))]
        case "mul":
            return [div(value, mul(*others))]
        case "pow" if inner is term.args[1]:
            return [div(build.log(value), build.log(others[0]))]
        case "pow":
            exponent = others[0]
            root = power(value, div(1, exponent))
            return [root, neg(root)] if exponent.op == "num" and exponent.data.numerator % 2 == 0 else [root]
        case "abs":
            return [value, neg(value)]
        case "floor" | "ceiling":
            return [value]
        case op if op in _INVERSES:
            first = apply(_INVERSES[op], value)
            second = {"sin": sub(PI, first), "cos": neg(first), "cosh": neg(first), "tan": add(first, PI)}
            return [first, second[op]] if op in second else [first]
    return []


def _polynomial_roots(term: Term, unknown: Term) -> list[Term]:
    """Roots of a quotient of polynomials, in the unknown or in the one function of it that occurs."""
    atoms = list(dict.fromkeys(_atoms(term, unknown)))
    if len(atoms) == 2 and unknown in atoms and build.sqrt(unknown) in atoms:
        atoms = [build.sqrt(unknown)]
    quotient = _quotient(term, atoms[0], unknown) if len(atoms) == 1 else None
    if quotient is None or (atoms[0].op == "pow" and all(mentions(arg, unknown) for arg in atoms[0].args)):
        return []
    coefficients = list(quotient[0])
    while coefficients and coefficients[-1] is ZERO:
        coefficients.pop()
    roots = []
    while len(coefficients) > 1 and coefficients[0] is ZERO:
        roots, coefficients = [ZERO], coefficients[1:]
    if len(coefficients) in (2, 3):
        roots.append(neg(div(*coefficients[:2])))
    if len(coefficients) == 3:
        constant, linear, leading = coefficients
        spread = build.sqrt(sub(power(linear, 2), mul(4, leading, constant)))
        roots[:0] = [div(sub(side, linear), mul(2, leading)) for side in (spread, neg(spread))]
    if atoms[0] is not unknown and sum(mentions(arg, unknown) for arg in atoms[0].args) > 1:
        return []
    return [solution for root in roots for solution in _undo(atoms[0], root, unknown)]


def coefficients_in(term: Term, unknown: Term) -> Polynomial | None:
    """None unless the term is a polynomial of low degree in the unknown."""
    parts = (part for part in term.walk() if part.op == "pow" and mentions(part, unknown))
    if set(_atoms(term, unknown)) - {unknown} or any(part.args[1].data <= 0 for part in parts):
        return None
    quotient = _quotient(term, unknown, unknown)
    return None if quotient is None else quotient[0]


def _atoms(term: Term, unknown: Term) -> list[Term]:
    if not mentions(term, unknown):
        return []
    if term.op in ("add", "mul") or is_whole_power(term):
        return [atom for arg in term.args for atom in _atoms(arg, unknown)]
    return [term]


def _quotient(term: Term, atom: Term, unknown: Term) -> tuple[Polynomial, Polynomial] | None:
    if not mentions(term, unknown):
        return [term], [ONE]
    if term is atom or term is unknown:
        return [ZERO, ONE] if term is atom else [ZERO, ZERO, ONE], [ONE]
    if is_whole_power(term):
        count, base = int(term.args[1].data), _quotient(term.args[0], atom, unknown)
        if base is None or abs(count) > _MAX_DEGREE:
            return None
        parts = [base if count > 0 else (base[1], base[0])] * abs(count)
    else:
        found = [_quotient(arg, atom, unknown) for arg in term.args]
        parts = [part for part in found if part is not None]
        if len(parts) < len(found):
            return None
    top, bottom = [ZERO if term.op == "add" else ONE], [ONE]
    for numerator, denominator in parts:
        if term.op != "add":
            top, bottom = _times(top, numerator), _times(bottom, denominator)
        elif denominator == bottom:
            top = _plus(top, numerator)
        else:
            top, bottom = _plus(_times(top, denominator), _times(numerator, bottom)), _times(bottom, denominator)
        if len(top) > _MAX_DEGREE + 1 or sum(coefficient.size for coefficient in top) > 4 * _MAX_SIZE:
            return None
    return top, bottom


def _plus(first: Polynomial, second: Polynomial) -> Polynomial:
    return [add(*first[at : at + 1], *second[at : at + 1]) for at in range(max(len(first), len(second)))]


def _times(first: Polynomial, second: Polynomial) -> Polynomial:
    product: Polynomial = []
    for shift, factor in enumerate(first):
        row = [ZERO if ZERO in (factor, other) else mul(factor, other) for other in second]
        product = _plus(product, [ZERO] * shift + row)
    return product
