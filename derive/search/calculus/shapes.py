"""A term seen as a function of one letter: its pieces, its coefficients, and its zeros."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from fractions import Fraction

from flint import fmpq

from derive.kernel.errors import RuleError
from derive.kernel.growth import OpenSignError, sign_of
from derive.kernel.normal_form import to_term
from derive.kernel.region import Region
from derive.search.shapes import roots, solve_for
from derive.terms import Term
from derive.terms.build import EULER, ONE, PI, ZERO, add, apply, div, log, mul, ne, neg, power, sqrt, sub
from derive.terms.inspection import is_whole_power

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


def pieces(region: Region, term: Term, x: Term) -> dict[Term, Term]:
    """The term as a sum of constants times products that depend on x: each product, with its constant."""
    found: dict[Term, list[Term]] = {}
    for monomial, size in region.algebra.expand(term).items():
        moving = frozenset(pair for pair in monomial if x.data in pair[0].free)
        found.setdefault(to_term({moving: fmpq(1)}), []).append(to_term({monomial - moving: size}))
    weights = {part: region.algebra.normal(add(*found[part])) for part in sorted(found, key=lambda part: part.key)}
    return {part: weight for part, weight in weights.items() if weight is not ZERO}


def powers(region: Region, product: Term, x: Term) -> dict[Term, Term]:
    """The exponent of each base in a product, leaving out constant factors. An exponential has the base `EULER`."""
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
    if is_whole_power(term):
        return is_rational(term.args[0], x)
    if term.op in ("add", "mul"):
        return all(is_rational(arg, x) for arg in term.args)
    return term is x or x.data not in term.free


def has_unknowns(term: Term, x: Term) -> bool:
    """Whether x is an argument of an unknown function or sequence."""
    return any(part.op in ("at", "call") and x.data in part.free for part in term.walk())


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


def zeros(region: Region, term: Term, x: Term) -> list[Term]:
    """Candidates for all the zeros of a term. Some may be undefined or spurious, and some may be missed."""
    found: dict[Term, None] = {}
    for base in region.algebra.factor(term).powers:
        if x.data in base.free:
            with suppress(RuleError):
                found |= dict.fromkeys(map(region.algebra.normal, _zeros_of_factor(region, base, x)))
    return list(found)


def _zeros_of_factor(region: Region, factor: Term, x: Term) -> Iterator[Term]:
    if factor.op in ("abs", "pow") and x.data in factor.args[0].free:
        yield from zeros(region, factor.args[0], x)
        return
    parts = list(pieces(region, factor, x).items())
    if len(parts) in (1, 2):
        (first, a), (second, b) = parts if len(parts) == 2 else ((ONE, ZERO), parts[0])
        shape, value = powers(region, div(second, first), x), region.algebra.normal(neg(div(a, b)))
        if shape and all(base.op in ("sin", "cos") for base in shape):
            yield from _angles(region, shape, value, x)
            return
        if shape.keys() == {x} and value is not ZERO:
            yield (root := power(value, div(1, shape[x])))
            yield from [neg(root)] if shape[x].op == "num" and shape[x].data % 2 == 0 else []
            return
    yield from roots(region, factor, x)


def _angles(region: Region, shape: dict[Term, Term], value: Term, x: Term) -> Iterator[Term]:
    """Where a power of a sine, a cosine or their quotient has this value, over a few turns."""
    wave = max(shape, key=lambda base: base.op)
    level = value if value is ZERO else power(value, div(1, shape[wave]))
    if not region.is_defined(first := apply("atan" if len(shape) > 1 else f"a{wave.op}", level)):
        return
    second = add(first, PI) if len(shape) > 1 else sub(PI, first) if wave.op == "sin" else neg(first)
    for turn in sorted(range(-_TURNS // 2, _TURNS), key=abs):
        solutions = (solve_for(region, wave.args[0], add(angle, mul(2 * turn, PI)), x) for angle in (first, second))
        yield from filter(None, solutions)
