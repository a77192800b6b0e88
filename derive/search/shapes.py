"""Views of a scalar goal that several tactics share."""

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache

from derive.kernel import polynomial as poly
from derive.kernel.errors import RuleError
from derive.kernel.goal import Goal
from derive.kernel.normal_form import to_term
from derive.kernel.polynomial import Monomial, Polynomial
from derive.kernel.region import Region, atoms
from derive.kernel.rules.algebra import essential_factors
from derive.kernel.signs import NEGATIVE, NIL, POSITIVE
from derive.terms import Term
from derive.terms.build import ONE, ZERO, add, div, exp, log, mul, neg, power, sub
from derive.terms.operators import SCOPE

TRANSCENDENTAL = frozenset({"exp", "log", "sin", "cos", "asin", "atan", "erf"})


def is_scalar(goal: Goal) -> bool:
    """An equation or inequality that the moves of calculus can work on."""
    return goal.is_comparison and goal.claim.op != "ne"


def stripped(region: Region, term: Term) -> Term:
    """In normal form and without its positive factors."""
    sign, factors, _ = essential_factors(region, term)
    return region.algebra.normal(mul(sign, *factors))


@lru_cache(maxsize=4096)
def core(goal: Goal) -> Term:
    return stripped(goal.region, goal.gap)


def is_transcendental(atom: Term) -> bool:
    return atom.op in TRANSCENDENTAL or (atom.op == "pow" and atom.args[1].op != "num")


def transcendental_atoms(term: Term) -> list[Term]:
    """Those with letters in them, largest first."""
    found = (atom for atom in atoms(term) if atom.free and is_transcendental(atom))
    return sorted(found, key=lambda atom: atom.key, reverse=True)


def has_binders(term: Term) -> bool:
    return not term.ops.isdisjoint(SCOPE)


def collected(polynomial: Polynomial, bases: set[Term]) -> dict[Monomial, Term]:
    """The coefficient of each product of the given bases."""
    groups: dict[Monomial, Polynomial] = {}
    for monomial in sorted(polynomial, key=poly.monomial_key):
        part = frozenset((base, exponent) for base, exponent in monomial if base in bases)
        groups.setdefault(part, {})[monomial - part] = polynomial[monomial]
    return {part: to_term(group) for part, group in groups.items()}


def monomial_term(monomial: Monomial) -> Term:
    return to_term({monomial: poly.fmpq(1)})


def sides(polynomial: Polynomial) -> tuple[Term, Term]:
    """(a, b) with positive coefficients, whose difference b - a is the polynomial."""
    negative = {monomial: -value for monomial, value in polynomial.items() if value < 0}
    return to_term(negative), to_term({monomial: value for monomial, value in polynomial.items() if value > 0})


def linear_parts(region: Region, term: Term, x: Term) -> tuple[Term, Term, Term] | None:
    """(c, u, d) with term = c u + d, where only the monomial u mentions x."""
    polynomial = region.algebra.expand(term)
    groups = collected(polynomial, {base for base in poly.bases_of(polynomial) if x.data in base.free})
    rest = groups.pop(poly.UNIT, ZERO)
    if len(groups) != 1:
        return None
    ((monomial, coefficient),) = groups.items()
    return coefficient, monomial_term(monomial), rest


def solve_for(region: Region, term: Term, value: Term, x: Term) -> Term | None:
    """A guess at the x for which the term has this value."""
    if term is x:
        return value
    moving = [arg for arg in term.args if x.data in arg.free]
    fixed = [arg for arg in term.args if x.data not in arg.free]
    if len(moving) != 1:
        parts = linear_parts(region, term, x) if term.op in ("add", "mul") else None
        if parts is None or parts[1] is term:
            return None
        return solve_for(region, parts[1], div(sub(value, parts[2]), parts[0]), x)
    match term.op:
        case "add":
            return solve_for(region, moving[0], sub(value, add(*fixed)), x)
        case "mul":
            return solve_for(region, moving[0], div(value, mul(*fixed)), x)
        case "exp" | "log":
            return solve_for(region, moving[0], log(value) if term.op == "exp" else exp(value), x)
        case "pow" if moving[0] is term.args[0]:
            return solve_for(region, moving[0], ZERO if value is ZERO else power(value, div(1, fixed[0])), x)
        case "pow":
            return solve_for(region, moving[0], div(log(value), log(fixed[0])), x)
    return None


def roots(region: Region, term: Term, x: Term) -> Iterator[Term]:
    """Guesses at the x where the term vanishes or has a pole, one for each factor that can be solved."""
    try:
        bases = [base for base in region.algebra.factor(term).powers if x.data in base.free]
    except RuleError:
        return
    for base in bases:
        try:
            for root in _roots_of_factor(region, base, x):
                yield region.algebra.normal(root)
        except RuleError:
            continue


def _roots_of_factor(region: Region, factor: Term, x: Term) -> Iterator[Term]:
    if factor.op == "exp":
        return
    if root := solve_for(region, factor, ZERO, x):
        yield root
        return
    polynomial = region.algebra.expand(factor)
    moving = {base for base in poly.bases_of(polynomial) if x.data in base.free}
    groups = collected(polynomial, moving)
    if all(base.op == "log" for base in moving) and all(len(part) <= 1 for part in groups):
        # A sum of logarithms vanishes where a product equals 1.
        product = region.algebra.factor(sub(exp(factor), ONE))
        for base in product.powers:
            if base.op == "add" and (root := solve_for(region, base, ZERO, x)):
                yield root
    elif len(groups) == 2:
        (first, a), (second, b) = groups.items()
        ratio = region.algebra.normal(div(monomial_term(first), monomial_term(second)))
        if root := solve_for(region, ratio, neg(div(b, a)), x):
            yield root
    elif moving == {x} and groups.keys() == {poly.UNIT, frozenset({(x, 1)}), frozenset({(x, 2)})}:
        c, b, a = (groups[part] for part in (poly.UNIT, frozenset({(x, 1)}), frozenset({(x, 2)})))
        spread = power(sub(power(b, 2), mul(4, a, c)), Fraction(1, 2))
        yield from (div(add(neg(b), mul(sign, spread)), mul(2, a)) for sign in (1, -1))


@lru_cache(maxsize=4096)
def bounds(region: Region, x: Term) -> tuple[tuple[tuple[Term, bool], ...], tuple[tuple[Term, bool], ...]]:
    """The lower and upper bounds on x that single facts give, each with whether it is strict."""
    lower: dict[Term, bool] = {}
    upper: dict[Term, bool] = {}
    for fact in region.facts:
        if fact.op in ("le", "lt") and x.data in fact.free and not has_binders(fact) and "infinity" not in fact.ops:
            for end, above in _ends(region, fact, x):
                found = upper if above else lower
                found[end] = found.get(end, False) or fact.op == "lt"
    return tuple(lower.items()), tuple(upper.items())


def _ends(region: Region, fact: Term, x: Term) -> Iterator[tuple[Term, bool]]:
    left, right = fact.args
    if x in (left, right) and x.data not in (other := right if left is x else left).free:
        yield other, left is x
        return
    if left.op == "abs" and x.data not in right.free:
        for side in (left.args[0], neg(left.args[0])):
            yield from _ends(region, fact.with_args((side, right)), x)
        return
    for root in roots(region, sub(right, left), x):
        if region.is_defined(root):
            signs = region.sign(sub(root, x))
            if signs <= POSITIVE | NIL or signs <= NEGATIVE | NIL:
                yield root, signs <= POSITIVE | NIL
