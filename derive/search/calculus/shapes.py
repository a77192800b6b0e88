"""A term seen as a function of one letter: its pieces, its coefficients, its inverse and its roots."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from fractions import Fraction
from itertools import permutations

from flint import fmpq

from derive.kernel.errors import RuleError
from derive.kernel.growth import OpenSignError, sign_of
from derive.kernel.normal_form import to_term
from derive.kernel.region import Region
from derive.terms import Term
from derive.terms.build import ONE, PI, ZERO, add, apply, div, exp, log, mul, ne, neg, power, sqrt, sub
from derive.terms.operators import SCOPE

EULER = exp(1)
"""The base under which `powers` files an exponential."""

_INVERSES = {"exp": "log", "log": "exp", "atan": "tan", "asin": "sin", "sin": "asin", "cos": "acos"}
_TURNS = 12


@contextmanager
def unless_refused() -> Iterator[None]:
    """Gives up on the block if the kernel refuses, unless a split on a sign might help."""
    try:
        yield
    except OpenSignError:
        raise
    except RuleError:
        return


def factors(term: Term) -> tuple[Term, ...]:
    return term.args if term.op == "mul" else (term,)


def pieces(region: Region, term: Term, x: Term) -> dict[Term, Term]:
    """The term as a sum of constants times products that depend on x: each product, with its constant."""
    found: dict[Term, list[Term]] = {}
    for monomial, size in region.algebra.expand(term).items():
        moving = frozenset(pair for pair in monomial if x.data in pair[0].free)
        found.setdefault(to_term({moving: fmpq(1)}), []).append(to_term({monomial - moving: size}))
    weights = {part: region.algebra.normal(add(*found[part])) for part in sorted(found, key=lambda part: part.key)}
    return {part: weight for part, weight in weights.items() if weight is not ZERO}


def powers(region: Region, product: Term, x: Term) -> dict[Term, Term]:
    """The exponent of each base in a product, leaving out constant factors."""
    found: dict[Term, Term] = {}

    def visit(factor: Term, outer: Term) -> None:
        if x.data not in factor.free:
            return
        if factor.op == "mul":
            for part in factor.args:
                visit(part, outer)
        elif factor.op == "pow" and x.data not in factor.args[1].free:
            visit(factor.args[0], mul(outer, factor.args[1]))
        else:
            base, own = factor, ONE
            if factor.op == "exp" or (factor.op == "pow" and x.data not in factor.args[0].free):
                base, own = EULER, mul(log(factor.args[0]), factor.args[1]) if factor.op == "pow" else factor.args[0]
            found[base] = add(found.get(base, ZERO), mul(outer, own))

    visit(product, ONE)
    return {base: region.algebra.normal(exponent) for base, exponent in found.items()}


def natural(term: Term) -> int | None:
    return int(term.data) if term.op == "num" and term.data.denominator == 1 and term.data >= 0 else None


def coefficients(region: Region, term: Term, x: Term) -> list[Term] | None:
    """From the constant term up, if the term is a polynomial in x."""
    found = {}
    for part, weight in pieces(region, term, x).items():
        degree = {ONE: 0, x: 1}.get(part, natural(part.args[1]) if part.op == "pow" and part.args[0] is x else None)
        if degree is None:
            return None
        found[degree] = weight
    return [found.get(degree, ZERO) for degree in range(max(found, default=-1) + 1)]


def is_rational(term: Term, x: Term) -> bool:
    if term.op == "pow" and term.args[1].op == "num" and term.args[1].data.denominator == 1:
        return is_rational(term.args[0], x)
    if term.op in ("add", "mul"):
        return all(is_rational(arg, x) for arg in term.args)
    return term is x or x.data not in term.free


def is_zero(region: Region, constant: Term) -> bool:
    """Raises OpenSignError if it may be zero and need not be."""
    constant = region.algebra.normal(constant)
    if 0 not in region.sign(constant) or region.knows(ne(constant, 0)):
        return False
    return sign_of(region, constant) == 0


def square_root(region: Region, term: Term) -> Term:
    """A root of either sign, without absolute values where the term is a square."""
    product = region.algebra.factor(term)
    if product.coefficient >= 0 and all(exponent % 2 == 0 for exponent in product.powers.values()):
        return mul(sqrt(product.coefficient), *(power(base, Fraction(e) / 2) for base, e in product.powers.items()))
    return sqrt(term)


def inverse(term: Term, x: Term, value: Term) -> Term | None:
    """An x at which the term has this value, if x occurs along one path. Takes the principal branch."""
    if term is x:
        return value
    moving = [arg for arg in term.args if x.data in arg.free]
    if len(moving) != 1 or term.op in SCOPE:
        return None
    others = [arg for arg in term.args if x.data not in arg.free]
    if term.op in ("add", "mul"):
        inner = sub(value, add(*others)) if term.op == "add" else div(value, mul(*others))
    elif term.op == "pow":
        inner = power(value, div(1, others[0])) if moving[0] is term.args[0] else div(log(value), log(others[0]))
    elif term.op in _INVERSES:
        inner = apply(_INVERSES[term.op], value)
    else:
        return None
    return inverse(moving[0], x, inner)


def roots(region: Region, term: Term, x: Term) -> list[Term]:
    """Candidates for the zeros of a term. Some may be undefined or spurious, and some zeros may be missed."""
    found: dict[Term, None] = {}
    for base in region.algebra.factor(term).powers:
        if x.data in base.free and base.op != "exp":
            for root in _roots_of_factor(region, base, x):
                with suppress(RuleError):
                    found[region.algebra.normal(root)] = None
    return list(found)


def _roots_of_factor(region: Region, factor: Term, x: Term) -> Iterator[Term]:
    if factor.op in ("abs", "pow") and x.data in factor.args[0].free:
        yield from roots(region, factor.args[0], x)
        return
    parts = pieces(region, factor, x)
    if len(parts) == 1:
        yield from _solutions(region, next(iter(parts)), x, ZERO)
    elif len(parts) == 2:
        (first, a), (second, b) = parts.items()
        yield from _solutions(region, region.algebra.normal(div(second, first)), x, neg(div(a, b)))
    elif len(parts) == 3:
        for (low, c), (middle, b), (high, a) in permutations(parts.items()):
            if low.key < high.key and region.algebra.equal(mul(low, high), power(middle, 2)):
                ratio, spread = region.algebra.normal(div(middle, low)), sqrt(sub(power(b, 2), mul(4, a, c)))
                for sign in (1, -1):
                    yield from _solutions(region, ratio, x, div(sub(mul(sign, spread), b), mul(2, a)))
        logarithms = {part: weight for part, weight in parts.items() if part.op == "log"}
        if len(logarithms) == 2 and ONE in parts and region.algebra.equal(add(*logarithms.values()), ZERO):
            (first, weight), (second, _) = logarithms.items()
            yield from roots(region, sub(mul(first.args[0], exp(div(parts[ONE], weight))), second.args[0]), x)


def _solutions(region: Region, product: Term, x: Term, value: Term) -> Iterator[Term]:
    """Where a product of powers has this value."""
    shape = powers(region, product, x)
    waves = {base.op: base for base in shape if base.op in ("sin", "cos")}
    if len(shape) == len(waves) == 2 and shape[waves["sin"]] is neg(shape[waves["cos"]]):
        angle = apply("atan", power(value, div(1, shape[waves["sin"]])))
        yield from _turns(waves["sin"].args[0], x, [angle, add(angle, PI)])
    if len(shape) != 1:
        return
    ((base, exponent),) = shape.items()
    if base is EULER:
        yield from roots(region, sub(exponent, log(value)), x)
        return
    root = power(value, div(1, exponent)) if value is not ZERO else ZERO
    for target in (root, neg(root)) if exponent.op == "num" and exponent.data % 2 == 0 else (root,):
        if base.op in ("sin", "cos"):
            angle = apply(_INVERSES[base.op], target)
            yield from _turns(base.args[0], x, [angle, sub(PI, angle) if base.op == "sin" else neg(angle)])
        elif base is x:
            yield target
        elif base.op in _INVERSES:
            yield from roots(region, sub(base.args[0], apply(_INVERSES[base.op], target)), x)
        elif base.op == "add" and exponent is not ONE:
            yield from roots(region, sub(base, target), x)


def _turns(angle: Term, x: Term, values: list[Term]) -> Iterator[Term]:
    for turn in sorted(range(-_TURNS // 2, _TURNS), key=abs):
        yield from filter(None, (inverse(angle, x, add(value, mul(2 * turn, PI))) for value in values))
