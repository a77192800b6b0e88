"""Normal forms of trigonometric, integer and piecewise functions, and of binders.

They keep the promise of `normal_form.py`.
"""

from __future__ import annotations

from fractions import Fraction
from math import factorial, floor
from typing import TYPE_CHECKING

from derive.kernel import derivative
from derive.kernel import polynomial as poly
from derive.kernel.domain import is_judgement
from derive.kernel.errors import RuleError, require
from derive.kernel.functions import FACTS
from derive.kernel.polynomial import UNIT, Polynomial, atom
from derive.kernel.signs import NONNEGATIVE, NONPOSITIVE
from derive.numeric import enclose
from derive.numeric.values import fraction
from derive.terms import Term
from derive.terms.build import (
    FALSE,
    HALF,
    ONE,
    PI,
    TRUE,
    ZERO,
    add,
    all_of,
    apply,
    div,
    integer,
    is_infinite,
    le,
    lt,
    mul,
    neg,
    negate,
    num,
    power,
    rebuild,
    split_coefficient,
    sqrt,
    sub,
    summands,
    sym,
)
from derive.terms.operators import COMPARISONS, CONNECTIVES, SCOPE
from derive.terms.substitution import instance

if TYPE_CHECKING:
    from derive.kernel.normal_form import Algebra
    from derive.kernel.region import Region

_MAX_MULTIPLE = 12
_MAX_FACTORIAL = 5000
_SINE_OF_PI_TIMES = {
    Fraction(0): ZERO,
    Fraction(1, 6): HALF,
    Fraction(1, 4): div(sqrt(2), 2),
    Fraction(1, 3): div(sqrt(3), 2),
    Fraction(1, 2): ONE,
}
_BOUND_LETTERS = {"sum": "k", "product": "k", "maximum": "k", "minimum": "k", "expect": "\\omega", "almost": "\\omega"}


def expand(algebra: Algebra, term: Term) -> Polynomial:
    found = derivative.at_point(term) if term.op == "derivative" else None
    if found and algebra.region.knows(found.conditions):
        return algebra.expand(found.value)
    if term.op in SCOPE:
        return atom(_binder(algebra, term))
    rewrite = _REWRITES.get(term.op)
    require(rewrite or term.op in ("at", "call"), f"a number, not {term.op}")
    if term.op not in ("cases", "indicator"):
        term = term.with_args(tuple(map(algebra.normal, term.args)))
    result = rewrite(algebra, term) if rewrite else term
    return atom(result) if result.op == term.op and not _is_rewritten(result, term) else algebra.expand(result)


def _is_rewritten(result: Term, term: Term) -> bool:
    """Piecewise terms come back with normal parts; any other change still has to be expanded."""
    return result is not term and (term.op not in ("min", "max", "cases", "indicator") or result in term.args)


def _trigonometric(algebra: Algebra, term: Term) -> Term:
    angle, is_sine = term.args[0], term.op == "sin"
    if angle.op == "add":
        return _addition_formula(is_sine, angle.args[0], add(*angle.args[1:]))
    multiple, unit = split_coefficient(angle)
    if unit is PI or angle is ZERO:
        turn = (multiple if is_sine else multiple + Fraction(1, 2)) % 2
        acute = min(turn % 1, 1 - turn % 1)
        if acute in _SINE_OF_PI_TIMES:
            return mul(1 if turn < 1 else -1, _SINE_OF_PI_TIMES[acute])
    if multiple < 0:
        return mul(-1 if is_sine else 1, apply(term.op, neg(angle)))
    if "pi" in angle.ops and algebra.region.is_integer(count := algebra.normal(div(angle, PI))):
        return ZERO if is_sine else power(-1, count)
    if 1 < multiple.numerator <= _MAX_MULTIPLE and unit is not ONE:
        step = Fraction(1, multiple.denominator)
        return _addition_formula(is_sine, mul(step, unit), mul(multiple - step, unit))
    if angle.op == "asin":
        return angle.args[0] if is_sine else sqrt(sub(1, power(angle.args[0], 2)))
    if angle.op == "atan":
        return div(angle.args[0] if is_sine else 1, sqrt(add(1, power(angle.args[0], 2))))
    return term


def _addition_formula(is_sine: bool, a: Term, b: Term) -> Term:
    if is_sine:
        return add(mul(apply("sin", a), apply("cos", b)), mul(apply("cos", a), apply("sin", b)))
    return sub(mul(apply("cos", a), apply("cos", b)), mul(apply("sin", a), apply("sin", b)))


def _odd(algebra: Algebra, term: Term) -> Term:
    argument = term.args[0]
    polynomial = algebra.expand(argument)
    if not polynomial:
        return ZERO
    if polynomial[min(polynomial, key=poly.monomial_key)] < 0:
        return neg(apply(term.op, neg(argument)))
    if term.op != "erf" and not argument.free:
        for multiple in _SINE_OF_PI_TIMES:
            angle = mul(multiple, PI)
            cosine = ONE if term.op == "asin" else apply("cos", angle)
            if algebra.equal(apply("sin", angle), mul(argument, cosine)):
                return angle
    return term


def _floor(algebra: Algebra, term: Term) -> Term:
    argument = term.args[0]
    if not argument.free and (ball := enclose(term, {}, 2048)) is not None and ball.is_exact():
        return num(int(ball.unique_fmpz()))
    whole = [num(floor(part.data)) if part.op == "num" else part for part in summands(argument)]
    outside = add(*filter(algebra.region.is_integer, whole))
    return term if outside is ZERO else add(outside, apply("floor", sub(argument, outside)))


def _factorial(algebra: Algebra, term: Term) -> Term:
    argument = term.args[0]
    if argument.op == "num" and argument.data.denominator == 1 and 0 <= argument.data <= _MAX_FACTORIAL:
        return num(factorial(int(argument.data)))
    if argument is HALF:
        return div(sqrt(PI), 2)
    shift = floor(fraction(algebra.expand(argument).get(UNIT, poly.fmpq(0))))
    if -_MAX_MULTIPLE <= shift < 0:
        return div(apply("factorial", add(argument, 1)), add(argument, 1))
    if 0 < shift <= _MAX_MULTIPLE and algebra.region.knows(lt(0, argument)):
        return mul(argument, apply("factorial", sub(argument, 1)))
    return term


def _gamma(algebra: Algebra, term: Term) -> Term:
    return apply("factorial", sub(term.args[0], 1)) if algebra.region.knows(lt(0, term.args[0])) else term


def _binomial(algebra: Algebra, term: Term) -> Term:
    n, k = term.args
    knows = algebra.region.knows
    if k.op == "num" and k.data.denominator == 1 and 0 <= k.data <= (_MAX_MULTIPLE if n.free else _MAX_FACTORIAL):
        return div(mul(*(sub(n, i) for i in range(int(k.data)))), factorial(int(k.data)))
    if knows(all_of(le(0, k), le(k, n))):
        return div(apply("factorial", n), mul(apply("factorial", k), apply("factorial", sub(n, k))))
    return ZERO if knows(lt(k, 0)) or knows(all_of(integer(n), le(0, n), lt(n, k))) else term


def _extremum(algebra: Algebra, term: Term) -> Term:
    beats = NONNEGATIVE if term.op == "max" else NONPOSITIVE
    flat = {part for arg in term.args for part in (arg.args if arg.op == term.op else (arg,))}
    kept = sorted(flat, key=lambda part: part.key)
    for part in list(kept):
        if any(other is not part and algebra.region.sign(sub(other, part)) <= beats for other in kept):
            kept.remove(part)
    return kept[0] if len(kept) == 1 else Term(term.op, tuple(kept))


def _cases(algebra: Algebra, term: Term) -> Term:
    branches: list[Term] = []
    for value, written in zip(term.args[::2], term.args[1::2], strict=True):
        condition = _decided(algebra, written)
        if condition is TRUE and not branches:
            return value
        if condition is not FALSE:
            branches += [_if_possible(algebra, value), condition]
        if condition is TRUE:
            break
    require(branches, "a case that can apply")
    return Term("cases", tuple(branches))


def _indicator(algebra: Algebra, term: Term) -> Term:
    condition = _decided(algebra, term.args[0])
    return ONE if condition is TRUE else ZERO if condition is FALSE else apply("indicator", condition)


def _if_possible(algebra: Algebra, value: Term) -> Term:
    """A guarded value may be undefined throughout the region, and then has no normal form."""
    try:
        return algebra.normal(value)
    except RuleError:
        return value


def _decided(algebra: Algebra, condition: Term) -> Term:
    knows = algebra.region.knows
    return TRUE if knows(condition) else FALSE if knows(negate(condition)) else normal_formula(algebra, condition)


def normal_formula(algebra: Algebra, formula: Term) -> Term:
    """The same formula with each term in normal form."""
    if is_judgement(formula):
        return formula
    if formula.op in CONNECTIVES:
        return rebuild(formula, tuple(normal_formula(algebra, part) for part in formula.args))
    if formula.op in COMPARISONS or formula.op == "integer":
        return formula.with_args(tuple(_if_possible(algebra, side) for side in formula.args))
    return _binder(algebra, formula) if formula.op in ("forall", "exists", "almost") else formula


def _binder(algebra: Algebra, term: Term) -> Term:
    """Bound letters are renamed by their depth, so that equal binders become one term."""
    region, scope = algebra.region, SCOPE[term.op]
    if term.op not in _OPENED:
        return term
    stem, taken = _BOUND_LETTERS.get(term.op, "x"), region.names | term.free
    letter = sym(next(name for depth in range(1, len(taken) + 2) if (name := f"{stem}#{depth}") not in taken))
    inner = region.inside(term, letter).algebra
    body = instance(term, letter)
    parts = [normal_formula(inner, body) if term.op in ("forall", "exists", "almost") else _if_possible(inner, body)]
    if _may_be_one_sided(region, term, letter):
        parts = [body]
    if scope == 3:
        parts.append(instance(term, letter, 2))
    ends = (end if is_infinite(end) else algebra.normal(end) for end in term.args[scope:])
    return term.with_args((letter, *parts, *ends))


def _may_be_one_sided(region: Region, binder: Term, letter: Term) -> bool:
    """A normal form may be defined on a side of a limit's point where the body is not, and that side would count."""
    if binder.op != "limit" or binder.data is not None or is_infinite(binder.args[2]):
        return False
    return not region.assuming(apply("ne", letter, binder.args[2])).is_defined(instance(binder, letter))


_OPENED = {"sum", "product", "maximum", "minimum", "integral", "limit", "derivative", "sup", "inf", "expect"}
_OPENED |= {"vector", "forall", "exists", "almost"}
_REWRITES = {
    **dict.fromkeys((name for name, facts in FACTS.items() if facts.odd), _odd),
    "sin": _trigonometric,
    "cos": _trigonometric,
    "floor": _floor,
    "factorial": _factorial,
    "gamma": _gamma,
    "binomial": _binomial,
    "min": _extremum,
    "max": _extremum,
    "cases": _cases,
    "indicator": _indicator,
}
