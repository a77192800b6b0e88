"""That an expectation exists, from the growth of its parts. Every function is taken to be measurable."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from derive.kernel.dependence import Place, almost, opened
from derive.kernel.domain import domain
from derive.kernel.errors import RuleError, require
from derive.kernel.laws import LAWS, Tails
from derive.terms import Term
from derive.terms.build import MINUS_ONE, all_of, is_infinite, le, lt, summands
from derive.terms.substitution import instance

if TYPE_CHECKING:
    from derive.kernel.region import Region


class Growth(NamedTuple):
    """Smaller is tamer. With r > 0: E|u|^p is finite for p < 1/r, and for p = 1/r too if `tails` is BOUNDED."""

    r: Fraction
    tails: Tails


BOUNDED = Growth(Fraction(0), Tails.BOUNDED)
INTEGRABLE = Growth(Fraction(1), Tails.BOUNDED)
_LIGHT = Growth(Fraction(0), Tails.EXPONENTIAL_MOMENTS)
_ALL_MOMENTS = Growth(Fraction(0), Tails.MOMENTS)
_BOUNDED_FUNCTIONS = {"indicator", "sign", "sin", "cos", "tanh", "atan", "erf", "asin", "acos"}
_AT_MOST_LINEAR = {"add", "abs", "min", "max", "floor", "ceiling", "asinh"}

Evidence = Callable[[Term, Place], Growth | None]


def certified(certificate: Term, w: Term) -> dict[Term, Growth]:
    """What a distribution, an almost sure `low <= u and u <= high`, or a finite mean says about growth."""
    if certificate.op == "law" and certificate.data in LAWS:
        return {instance(certificate, w): Growth(Fraction(0), LAWS[certificate.data].tails)}
    if certificate.op == "almost":
        bounds = instance(certificate, w)
        require(bounds.op == "and" and [part.op for part in bounds.args] == ["le", "le"], "two bounds")
        (low, u), (same, high) = (part.args for part in bounds.args)
        require(u is same and w.data not in low.free | high.free, "constant bounds on one variable")
        require(not is_infinite(low) and not is_infinite(high), "finite bounds")
        return {u: BOUNDED}
    require(certificate.op == "defined", "a distribution, two bounds or a finite mean")
    return dict(_no_larger(opened(certificate.args[0], "expect", w), Fraction(1), w))


def _no_larger(term: Term, r: Fraction, w: Term) -> Iterator[tuple[Term, Growth]]:
    """The term, and the parts whose size it controls."""
    yield term, Growth(r, Tails.BOUNDED)
    random = [part for part in term.args if w.data in part.free]
    if term.op == "pow" and term.args[1].op == "num" and term.args[1].data > 0:
        yield from _no_larger(term.args[0], r / term.args[1].data, w)
    elif len(random) == 1 and term.op in ("abs", "add", "mul"):
        factors = [part for part in term.args if term.op == "mul" and part is not random[0]]
        if all(map(_never_vanishes, factors)):
            yield from _no_larger(random[0], r, w)


def _never_vanishes(term: Term) -> bool:
    return bool(term.data) if term.op == "num" else term.op == "pow" and term.args[1] is MINUS_ONE


def growth(term: Term, place: Place, evidence: Evidence, conditions: list[Term]) -> Growth:
    """Where the term is almost surely defined, and provided that the conditions added to the list hold."""
    op, args = term.op, term.args
    if place.outcome.data not in term.free or op in _BOUNDED_FUNCTIONS:
        return BOUNDED
    if known := evidence(term, place):
        return known

    def of(part: Term, where: Place = place) -> Growth:
        return growth(part, where, evidence, conditions)

    def is_constant(part: Term) -> bool:
        return place.outcome.data not in part.free and not is_infinite(part)

    if op in _AT_MOST_LINEAR or op == "cases":
        return max(map(of, args[::2] if op == "cases" else args))
    if op == "mul":
        wild = [found for found in map(of, args) if found != BOUNDED]
        return _product(sum((found.r for found in wild), Fraction()), wild) if len(wild) > 1 else max([BOUNDED, *wild])
    if op in ("exp", "cosh", "sinh"):
        return _exponential(of(args[0]))
    if op == "pow" and is_constant(args[0]):
        conditions.append(place.everywhere(lt(0, args[0])))
        return _exponential(of(args[1]))
    if op == "pow" and is_constant(args[1]):
        conditions.append(place.everywhere(le(0, args[1])))
        base = of(args[0])
        return _product(base.r * args[1].data, [base]) if args[1].op == "num" and args[1].data > 0 else _any_power(base)
    if op in ("sum", "product", "maximum", "minimum") and all(map(is_constant, args[2:])):
        inside, index = place.enter(term)
        each = of(instance(term, index), inside)
        return _any_power(each) if op == "product" else each
    if op == "conditional" and args[3] is place.outcome and not _mentions_outer_outcome(term):
        return of(instance(term, place.outcome))
    raise RuleError("expected parts whose growth is known")


def _mentions_outer_outcome(conditional: Term) -> bool:
    letter, body, variables, outcome = conditional.args
    return letter is not outcome and outcome.data in body.free | variables.free


def _product(r: Fraction, factors: list[Growth]) -> Growth:
    """Hölder's inequality."""
    return Growth(r, Tails.BOUNDED if all(factor.tails == Tails.BOUNDED for factor in factors) else Tails.MOMENTS)


def _any_power(base: Growth) -> Growth:
    require(not base.r, "a base with all moments")
    return _product(base.r, [base])


def _exponential(exponent: Growth) -> Growth:
    require(exponent <= _LIGHT, "an exponent with light tails")
    return BOUNDED if exponent == BOUNDED else _ALL_MOMENTS


def _stated(region: Region, variable: Term) -> Iterator[Term]:
    """The hypotheses about a variable, the universal ones at its indices."""
    for fact in (*region.facts, *region.instances([variable])):
        while fact.op == "implies" and region.knows(fact.args[0]):
            fact = fact.args[1]
        if f"{variable.data}()" in fact.free:
            yield fact


def is_stated_law(region: Region, law: Term) -> bool:
    variable = law.args[1]
    is_plain = variable.op == "call" and not any(law.args[0].data in index.free for index in variable.args[:-1])
    return is_plain and law in _stated(region, variable)


def _bounded_sides(formula: Term, variable: Term, w: Term) -> set[int]:
    """0 if the formula bounds the variable from below, and 1 if from above."""

    def is_shift(term: Term) -> bool:
        return [part for part in summands(term) if w.data in part.free] == [variable]

    if formula.op == "or":
        return set.intersection(*(_bounded_sides(part, variable, w) for part in formula.args))
    if formula.op not in ("le", "lt", "eq"):
        return set()
    left, right = formula.args
    if w.data not in right.free and (is_shift(left) or (left.op == "abs" and is_shift(left.args[0]))):
        return {0, 1} if formula.op == "eq" or not is_shift(left) else {1}
    return {0} if w.data not in left.free and is_shift(right) else set()


@lru_cache(maxsize=1 << 12)
def _stated_growth(region: Region, variable: Term, w: Term) -> Growth | None:
    found, sides = [], set[int]()
    for fact in _stated(region, variable):
        if fact.op == "almost" and "infinity" not in fact.ops:
            sides |= _bounded_sides(instance(fact, w), variable, w)
        elif fact.op == "law" or (fact.op == "defined" and fact.args[0].op == "expect"):
            found += [each for part, each in certified(fact, w).items() if part is variable]
    return BOUNDED if len(sides) == 2 else min(found, default=None)


def is_plainly_finite(region: Region, average: Term) -> bool:
    """Whether the mean exists, by what the hypotheses say in so many words of each variable in it."""
    w = region.fresh(average.args[0].data, average)
    body, conditions = instance(average, w), list[Term]()

    def evidence(term: Term, place: Place) -> Growth | None:
        if term.op != "call" or [arg for arg in term.args if w.data in arg.free] != [w] or term.args[-1] is not w:
            return None
        return _stated_growth(region.assuming(*(condition for _, condition in place.bound)), term, w)

    try:
        found = growth(body, Place(w, region.names | average.free | w.free), evidence, conditions)
    except RuleError:
        return False
    return found <= INTEGRABLE and region.knows(all_of(almost(w, domain(body)), *conditions))
