"""That an expectation exists, from the growth of its parts. Every function is taken to be measurable."""

from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from derive.kernel.dependence import Place, almost, opened, outcome_for
from derive.kernel.domain import domain
from derive.kernel.errors import RuleError, require
from derive.kernel.goal import Goal
from derive.kernel.laws import LAWS, Tails
from derive.kernel.rule import rule
from derive.terms import Term
from derive.terms.build import all_of, is_infinite, le, lt
from derive.terms.substitution import instance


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
        return {u: BOUNDED}
    require(certificate.op == "defined", "a distribution, two bounds or a finite mean")
    body = opened(certificate.args[0], "expect", w)
    found, r = {body: INTEGRABLE}, Fraction(1)
    while True:
        random = [part for part in body.args if w.data in part.free]
        if body.op == "pow" and body.args[1].op == "num" and body.args[1].data > 0:
            r /= body.args[1].data
        elif body.op not in ("abs", "add") and not (
            body.op == "mul" and len(body.args) == 2 and _is_unit(body.args[0])
        ):
            return found
        if len(random) != 1:
            return found
        body = random[0]
        found[body] = Growth(r, Tails.BOUNDED)


def _is_unit(term: Term) -> bool:
    return term.op == "num" and term.data != 0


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


@rule
def finite_mean(goal: Goal, *certificates: Term) -> tuple[Goal, ...]:
    """The mean exists, by what the certificates say of its parts. Each is proved wherever it is used."""
    require(goal.claim.op == "defined", "a claim that a mean exists")
    w = outcome_for(goal, *certificates)
    body = opened(goal.claim.args[0], "expect", w)
    table = {part: (found, each) for each in certificates for part, found in certified(each, w).items()}
    conditions: list[Term] = []

    def evidence(term: Term, place: Place) -> Growth | None:
        if term not in table:
            return None
        conditions.append(place.everywhere(table[term][1]))
        return table[term][0]

    require(growth(body, Place.top(goal, w), evidence, conditions) <= INTEGRABLE, "parts that grow slowly enough")
    return goal.becomes(almost(w, domain(body))), goal.needs(all_of(*conditions))
