"""Replacing a function by a one-sided Taylor or Padé bound, which is proved on the way."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import permutations
from math import factorial

from derive.kernel.goal import Goal
from derive.kernel.plan import Plan
from derive.kernel.region import atoms
from derive.search.engine import Search
from derive.search.lemmas import GENERIC, with_instance
from derive.search.shapes import is_scalar, transcendental_atoms
from derive.search.tactic import tactic
from derive.search.tactics.arithmetic import BY_ARITHMETIC
from derive.terms import Term
from derive.terms.build import HALF, PI, TRUE, add, all_of, apply, div, exp, implies, le, log, lt, mul, power, sub
from derive.terms.substitution import substitute

Y = GENERIC
_Bound = tuple[Term, Term]
"""A premise on Y, and a value that is then on one side of the function."""


def _series(coefficients: dict[int, Fraction]) -> Term:
    return add(*(mul(value, power(Y, degree)) if degree else value for degree, value in coefficients.items()))


def _exponential_bounds() -> Iterator[_Bound]:
    for order in range(1, 6):
        taylor = _series({k: Fraction(1, factorial(k)) for k in range(order + 1)})
        yield from ((premise, taylor) for premise in ([TRUE] if order % 2 else [le(0, Y), le(Y, 0)]))
        if order == 1:
            yield lt(Y, 1), div(1, sub(1, Y))
            yield from ((side, div(add(2, Y), sub(2, Y))) for side in (all_of(le(0, Y), lt(Y, 2)), le(Y, 0)))


def _logarithm_bounds() -> Iterator[_Bound]:
    yield from ((lt(0, Y), value) for value in (sub(Y, 1), sub(1, div(1, Y)), div(Y, exp(1))))
    square = power(Y, 2)
    crossing = (
        div(mul(2, sub(Y, 1)), add(Y, 1)),
        div(sub(square, 1), mul(2, Y)),
        div(mul(3, sub(square, 1)), add(square, mul(4, Y), 1)),
    )
    yield from ((side, value) for value in crossing for side in (le(1, Y), all_of(lt(0, Y), le(Y, 1))))
    yield lt(0, Y), div(mul(sub(Y, 1), add(Y, 5)), add(mul(4, Y), 2))


def _alternating_bounds(op: str) -> Iterator[_Bound]:
    first = 0 if op == "cos" else 1
    for count in range(1, 6):
        degrees = range(first, first + 2 * count, 2)
        taylor = _series({d: Fraction((-1) ** k, d if op == "atan" else factorial(d)) for k, d in enumerate(degrees)})
        yield from ((premise, taylor) for premise in ([TRUE] if op == "cos" else [le(0, Y), le(Y, 0)]))
    if op == "sin":
        yield all_of(le(0, Y), le(Y, mul(HALF, PI))), div(mul(2, Y), PI)


def _bounds(op: str) -> Iterator[_Bound]:
    if op in ("exp", "log"):
        return _exponential_bounds() if op == "exp" else _logarithm_bounds()
    return _alternating_bounds(op) if op in ("sin", "cos", "atan") else iter(())


@tactic(cost=3, order=45)
def polynomial_bound(goal: Goal, search: Search) -> Iterator[Plan]:
    if not is_scalar(goal) or goal.claim.op == "eq":
        return
    inner = transcendental_atoms(goal.claim)
    outer = [atom for atom in inner if not any(atom in atoms(arg) for other in inner for arg in other.args)]
    for atom in outer[:4]:
        argument, function = atom.args[0], apply(atom.op, Y)
        for premise, value in _bounds(atom.op):
            at_argument, replacement = (substitute(part, {Y: argument}) for part in (premise, value))
            restated = substitute(goal.claim, {atom: replacement})
            if search.plausible(goal.becomes(at_argument)) and search.plausible(goal.becomes(restated)):
                from_below = search.plausible(Goal((premise,), le(value, function)))
                bound = le(value, function) if from_below else le(function, value)
                general = _by_prover(search, premise, bound)
                if general:
                    finish = Plan("have", (restated,), (None, BY_ARITHMETIC))
                    yield with_instance(premise, bound, argument, general, finish)
                    break


def _by_prover(search: Search, premise: Term, bound: Term) -> Plan | None:
    """A standard bound takes as many derivatives as its order, which should not count against the main proof."""
    return search.deepen(Goal((), TRUE).needs(apply("forall", Y, implies(premise, bound))))


@tactic(cost=3, order=25)
def tangent_lines(goal: Goal, search: Search) -> Iterator[Plan]:
    """log u - log v <= u/v - 1 and exp(u) >= exp(v)(1 + u - v), for the terms of the claim and its hypotheses."""
    if not is_scalar(goal):
        return
    known = [atom for fact in goal.hypotheses if fact.op in ("le", "lt") for atom in transcendental_atoms(fact)]
    found = list(dict.fromkeys((*transcendental_atoms(goal.claim), *known)))[:4]
    for u, v in permutations(found, 2):
        if u.op == v.op == "log":
            premise, bound = lt(0, Y), le(log(Y), sub(Y, 1))
            values = [div(u.args[0], mul(scale, v.args[0])) for scale in (1, 2)]
        elif u.op == v.op == "exp":
            premise, bound, values = TRUE, le(add(1, Y), exp(Y)), [sub(u.args[0], v.args[0])]
        else:
            continue
        for value in values:
            search.spend(6)
            yield with_instance(premise, bound, value, _by_prover(search, premise, bound), BY_ARITHMETIC)
