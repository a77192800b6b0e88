"""What sums, series, integrals and expectations share: each is linear and monotone in its body."""

from derive.kernel.errors import require
from derive.kernel.goal import Goal
from derive.kernel.region import Region
from derive.terms import Term
from derive.terms.build import (
    INFINITY,
    MINUS_INFINITY,
    ONE,
    TRUE,
    ZERO,
    add,
    all_of,
    apply,
    between,
    in_range,
    is_infinite,
    le,
    lt,
    mul,
    power,
    sub,
)
from derive.terms.operators import RANGED

LINEAR = frozenset({"sum", "integral", "expect"})


def is_finite_range(term: Term) -> bool:
    return term.op in RANGED and not any(map(is_infinite, term.args[2:]))


def with_body(binder: Term, letter: Term, body: Term) -> Term:
    return binder.with_args((letter, body, *binder.args[2:]))


def same_range(region: Region, first: Term, second: Term) -> bool:
    return first.op == second.op and all(
        a is b or not (is_infinite(a) or is_infinite(b) or not region.algebra.equal(a, b))
        for a, b in zip(first.args[2:], second.args[2:], strict=True)
    )


def require_one_range(goal: Goal, *binders: Term) -> None:
    require(binders and binders[0].op in LINEAR, "a sum, an integral or an expectation")
    require(all(same_range(goal.region, binders[0], other) for other in binders[1:]), "binders of one range")


def of_constant(region: Region, binder: Term, value: Term) -> Term:
    """The sum, product, integral or mean of a constant over the binder's range."""
    if binder.op in ("expect", "maximum", "minimum") or (value is ZERO and binder.op in LINEAR):
        return value
    low, high = binder.args[2:]
    require(not is_infinite(low) and not is_infinite(high), "a bounded range")
    if binder.op == "integral":
        return mul(value, sub(high, low))
    count = add(sub(high, low), ONE)
    count = count if region.knows(le(0, count)) else apply("max", count, 0)
    return mul(value, count) if binder.op == "sum" else power(value, count)


def rising(binder: Term, *, strict: bool = False) -> Term:
    """The condition under which a binder keeps the order of bodies, or their strict order."""
    if binder.op == "expect":
        return TRUE
    low, high = binder.args[2:]
    require(low is not INFINITY and high is not MINUS_INFINITY, "a range that rises")
    if is_infinite(low) or is_infinite(high):
        return TRUE
    if binder.op == "integral":
        return lt(low, high) if strict else le(low, high)
    return le(low, high) if strict else TRUE


def pointwise(goal: Goal, binder: Term, letter: Term, formula: Term) -> Goal:
    """That the formula holds wherever it is defined in a rising range. The letter must be fresh."""
    ends = binder.args[2:]
    if binder.op == "expect":
        return goal.becomes(Term("almost", (letter, formula)))
    inside = between(letter, *ends, strict=True) if binder.op == "integral" else in_range(letter, *ends)
    return goal.becomes(formula, inside)


def provided(goal: Goal, terms: tuple[Term, ...], *conditions: Term) -> Goal:
    """That the terms are defined, and then that the conditions hold."""
    return goal.becomes(all_of(goal.needs_defined(*terms).claim, goal.needs(all_of(*conditions)).claim))
