"""What the rules for limits, integrals, series and suprema share: replacing a binder by its value.

A comparison with infinity says that each side has a value in [-infinity, infinity], and that they compare so.
`defined(u)` says that u has a finite one.
"""

from collections.abc import Callable

from derive.kernel import signs
from derive.kernel.domain import compares_with_infinity
from derive.kernel.errors import require
from derive.kernel.goal import Goal
from derive.terms import Term
from derive.terms.build import (
    FALSE,
    INFINITY,
    MINUS_INFINITY,
    TRUE,
    add,
    all_of,
    apply,
    div,
    eq,
    implies,
    is_infinite,
    mul,
    neg,
)
from derive.terms.substitution import names_in, substitute


def opened(goal: Goal, binder: Term, *others: Term) -> Term:
    """A letter for the binder's body that is free in nothing at hand."""
    return goal.region.fresh(binder.args[0].data, goal.claim, binder, *others)


def require_fresh(goal: Goal, letter: Term, *terms: Term) -> None:
    require(letter.op == "sym" and letter.data not in goal.region.names | names_in(*terms), "a fresh letter")


def approach(point: Term, side: int, t: Term) -> Term:
    """A term that tends to the point as t grows: from above if the point is finite and `side` is 1."""
    return (t if point is INFINITY else neg(t)) if is_infinite(point) else add(point, div(side, t))


def valued(goal: Goal, binder: Term, value: Term) -> Goal:
    """What remains of the goal once it is known that, if the value is defined, so is the binder, and they are equal."""
    claim = substitute(goal.claim, {apply("defined", binder): TRUE, binder: value})
    if any(binder in fact.walk() for fact in goal.region.facts if fact.op != "defined"):
        claim = implies(eq(binder, value), claim)
    return goal.becomes(all_of(goal.needs_defined(value).claim, claim))


def converging(goal: Goal, binder: Term) -> Goal:
    """What remains of the goal once it is known that the binder is defined."""
    fact = apply("defined", binder)
    return goal.becomes(substitute(goal.claim, {fact: TRUE}), fact)


def infinite(goal: Goal, binder: Term, value: Term) -> Goal:
    """What remains of the goal once it is known that the binder's value is plus or minus infinity."""
    require(is_infinite(value), "an infinite value")
    settled = {
        part: truth_of_comparison(part.with_args(tuple(value if side is binder else side for side in part.args)))
        for part in goal.claim.walk(into_binders=False)
        if compares_with_infinity(part) and all(side is binder or is_infinite(side) for side in part.args)
    }
    return goal.becomes(substitute(goal.claim, {apply("defined", binder): FALSE, **settled}))


def combined(letter: Term, pairs: tuple[Term, ...], bind: Callable[[Term], Term]) -> tuple[Term, Term]:
    """c1 f1 + c2 f2 + ..., and the same with each f bound, from the list c1, f1, c2, f2, ..."""
    require(len(pairs) % 2 == 0 and letter.data not in names_in(*pairs[::2]), "constant weights, each with a body")
    parts = list(zip(pairs[::2], pairs[1::2], strict=True))
    return add(*(mul(weight, body) for weight, body in parts)), add(
        *(mul(weight, bind(body)) for weight, body in parts)
    )


def truth_of_comparison(formula: Term) -> Term:
    """One side is infinite, and the other is infinite too or is a number."""
    left, right = ((side is INFINITY) - (side is MINUS_INFINITY) for side in formula.args)
    return TRUE if (right > left) - (right < left) in signs.OF_RELATION[formula.op] else FALSE
