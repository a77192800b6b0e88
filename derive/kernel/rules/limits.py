"""Limits. Where the body is undefined throughout one side of the point, the limit is the one from the other."""

from contextlib import suppress

from derive.kernel.asymptotics import Asymptotics, OutsideDomainError, far_out
from derive.kernel.derivative import continuity, differentiate
from derive.kernel.domain import compares_with_infinity, domain
from derive.kernel.errors import require
from derive.kernel.functions import FACTS
from derive.kernel.goal import Goal
from derive.kernel.rule import rule
from derive.kernel.valuation import approach, infinite, opened, require_fresh, truth_of_comparison, valued
from derive.terms import Term
from derive.terms.build import (
    FALSE,
    INFINITY,
    ONE,
    TRUE,
    TWO,
    ZERO,
    add,
    all_of,
    apply,
    between,
    div,
    eq,
    factors_of,
    in_range,
    integer,
    is_infinite,
    le,
    mul,
    ne,
    rebuild,
    sub,
)
from derive.terms.substitution import instance, substitute


def _paths(limit: Term, t: Term) -> list[Term]:
    """The ways for the limit's letter to close in on its point as t grows."""
    require(limit.op == "limit", "a limit")
    point = limit.args[2]
    require(is_infinite(point) or limit.data != "n", "integers that run off to infinity")
    sides = (1,) if is_infinite(point) else {"+": (1,), "-": (-1,)}.get(limit.data, (1, -1))
    return [approach(point, side, t) for side in sides]


def one_sided_values(goal: Goal, limit: Term) -> tuple[list[Term], Goal]:
    """The limit from each side on which the body is defined, and the subgoal on which they rest."""
    t, values, constants = opened(goal, limit), [], list[Term]()
    for path in _paths(limit, t):
        with suppress(OutsideDomainError):
            value, used = far_out(goal.region, t, Asymptotics.limit, instance(limit, path), whole=limit.data == "n")
            values.append(value)
            constants += used
    require(values, "a body that is defined near the point")
    return values, goal.needs_defined(*constants, *(end for end in limit.args[2:] if not is_infinite(end)))


@rule
def expand_limit(goal: Goal, limit: Term) -> tuple[Goal, ...]:
    """A limit is read from the leading terms of the body's expansion."""
    values, constants = one_sided_values(goal, limit)
    if any(map(is_infinite, values)):
        require(values[0] is values[-1], "the same limit from both sides")
        return constants, infinite(goal, limit, values[0])
    agree = [] if values[0] is values[-1] else [goal.needs(eq(*values))]
    return constants, *agree, valued(goal, limit, values[0])


@rule
def no_limit(goal: Goal, limit: Term) -> tuple[Goal, ...]:
    """A limit that is infinite from one side, or differs between the two, is not defined."""
    values, constants = one_sided_values(goal, limit)
    differ = TRUE if any(map(is_infinite, values)) else ne(values[0], values[-1])
    return constants, goal.needs(differ), goal.becomes(substitute(goal.claim, {apply("defined", limit): FALSE}))


@rule
def squeeze(goal: Goal, limit: Term, x: Term, near: Term, low: Term, high: Term) -> tuple[Goal, ...]:
    """C(x) holds near the point    C(x) |- g <= f <= h    lim g = lim h    gives    lim f = lim g"""
    t = opened(goal, limit, x, near)
    paths, whole, constants = _paths(limit, t), limit.data == "n", list[Term]()
    require_fresh(goal, x, limit)
    for path in paths:
        holds, used = far_out(goal.region, t, Asymptotics.holds, substitute(near, {x: path}), whole=whole)
        require(holds, "a condition that holds near the point")
        constants += used
    body = instance(limit, x)
    below, above = (limit.with_args((x, bound, limit.args[2])) for bound in (low, high))
    between = eq(body, low) if low is high else all_of(le(low, body), le(body, high))
    return (
        goal.needs_defined(*constants),
        goal.needs(between, integer(x) if whole else TRUE, near),
        goal.needs(TRUE if low is high else eq(below, above)),
        valued(goal, limit, below),
    )


@rule
def limit_of_parts(goal: Goal, limit: Term) -> tuple[Goal, ...]:
    """lim F(f, g, ...) = F(lim f, lim g, ...), where the table says that F is smooth there."""
    two_sided = len(_paths(limit, opened(goal, limit))) == 2
    x, body, point = limit.args
    require(body.op in ("add", "mul", "pow") or body.op in FACTS, "an operator from the table")
    moving = [x.data in arg.free for arg in body.args]
    # Two parts that are defined on opposite sides would each have a limit, and the whole would have none.
    require(not two_sided or sum(domain(arg) is not TRUE for arg in body.args if x.data in arg.free) <= 1, "one domain")
    values = [limit.with_args((x, arg, point)) if moves else arg for arg, moves in zip(body.args, moving, strict=True)]
    letter = opened(goal, limit)
    shifted = body.with_args(tuple(add(v, letter) if moves else v for v, moves in zip(values, moving, strict=True)))
    smooth = substitute(differentiate(shifted, letter).conditions, {letter: ZERO})
    ends = () if is_infinite(point) else (point,)
    return goal.needs_defined(*ends), goal.becomes(smooth), valued(goal, limit, rebuild(body, tuple(values)))


@rule
def full_range(goal: Goal, limit: Term) -> tuple[Goal, ...]:
    """Sums or integrals up to x tend to the one up to infinity, if that is defined."""
    require(limit.op == "limit" and limit.args[2] is INFINITY, "a limit at infinity")
    x, body = limit.args[:2]
    is_partial = body.op == "integral" or (body.op in ("sum", "product") and limit.data == "n")
    require(is_partial and body.args[3] is x, "a sum or an integral up to the limit's letter")
    whole = body.with_args((*body.args[:3], INFINITY))
    require(x.data not in whole.free, "a body and a start that stay fixed")
    return (valued(goal, limit, whole),)


@rule
def riemann_sum(goal: Goal, limit: Term, x: Term, function: Term) -> tuple[Goal, ...]:
    """f is continuous on [0, 1]    gives    the mean of f(k/n), over k from 0 or 1 to n - 1 or n, tends to int_0^1 f

    The body of the limit is a factor times a sum, and the factor times each term must be f(k/n)/n.
    """
    require(limit.op == "limit" and limit.data == "n" and limit.args[2] is INFINITY, "the limit of a sequence")
    require_fresh(goal, x, limit)
    n = opened(goal, limit, x, function)
    *outside, total = sorted(factors_of(instance(limit, n)), key=lambda factor: factor.op == "sum")
    require(total.op == "sum" and total.args[2] in (ZERO, ONE) and total.args[3] in (n, sub(n, 1)), "a sum up to n")
    k = opened(goal, total, limit, n, function)
    same = eq(mul(*outside, instance(total, k)), div(substitute(function, {x: div(k, n)}), n))
    return (
        goal.becomes(continuity(function, x), between(x, ZERO, ONE)),
        goal.needs(same, in_range(n, TWO, INFINITY), in_range(k, *total.args[2:])),
        valued(goal, limit, apply("integral", x, function, ZERO, ONE)),
    )


@rule
def finite(goal: Goal) -> tuple[Goal, ...]:
    """A term that is defined lies strictly between minus and plus infinity."""
    require(compares_with_infinity(goal.claim) and truth_of_comparison(goal.claim) is TRUE, "a bound by infinity")
    return (goal.needs_defined(*(side for side in goal.claim.args if not is_infinite(side))),)
