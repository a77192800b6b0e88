"""Values and convergence of integrals."""

from derive.kernel.asymptotics import Asymptotics, far_out
from derive.kernel.closed_forms import INTEGRALS, X, row_named
from derive.kernel.derivative import continuity, differentiate
from derive.kernel.errors import require
from derive.kernel.goal import Goal
from derive.kernel.rule import rule
from derive.kernel.rules.slope import CLOSED
from derive.kernel.valuation import approach, combined, converging, infinite, opened, require_fresh, valued
from derive.terms import Term
from derive.terms.build import (
    INFINITY,
    MINUS_INFINITY,
    MINUS_ONE,
    ONE,
    TRUE,
    ZERO,
    add,
    all_of,
    apply,
    between,
    eq,
    is_infinite,
    le,
    lt,
    mul,
    neg,
    power,
    sub,
)
from derive.terms.substitution import instance, substitute


def _rising(goal: Goal, low: Term, high: Term, *, strict: bool = False) -> Term:
    """That the ends are defined and in order."""
    require(low is not INFINITY and high is not MINUS_INFINITY, "ends in rising order")
    finite = [end for end in (low, high) if not is_infinite(end)]
    order = (lt if strict else le)(low, high) if len(finite) == 2 else TRUE
    return all_of(goal.needs_defined(*finite).claim, order)


def _ends(integral: Term) -> tuple[Term, ...]:
    require(integral.op == "integral", "an integral")
    return integral.args[2:]


def _span(x: Term, low: Term, low_kind: Term, high: Term, high_kind: Term) -> Term:
    """x lies between the ends, and may reach one that is closed."""
    sides = ((low, low_kind), (high, high_kind))
    require(not any(is_infinite(end) and kind is CLOSED for end, kind in sides), "an infinite end that is open")
    return all_of(
        between(x, low, INFINITY, strict=low_kind is not CLOSED),
        between(x, MINUS_INFINITY, high, strict=high_kind is not CLOSED),
    )


@rule
def integrable(goal: Goal, integral: Term, low_kind: Term, high_kind: Term) -> tuple[Goal, ...]:
    """A continuous body is integrable, or has an infinite integral, as its growth at each open end decides."""
    low, high = _ends(integral)
    x, trends, constants = opened(goal, integral), set(), list[Term]()
    for end, kind, side in ((low, low_kind, 1), (high, high_kind, -1)):
        if kind is not CLOSED:
            density = mul(instance(integral, approach(end, side, x)), ONE if is_infinite(end) else power(x, -2))
            trend, used = far_out(goal.region, x, Asymptotics.divergence, density)
            trends |= {trend} - {0}
            constants += used
    require(len(trends) <= 1, "a body that is not infinite in both directions")
    order = _rising(goal, low, high, strict=bool(trends))
    return (
        goal.becomes(all_of(order, goal.needs_defined(*constants).claim)),
        goal.becomes(continuity(instance(integral, x), x), order, _span(x, low, low_kind, high, high_kind)),
        infinite(goal, integral, mul(min(trends), INFINITY)) if trends else converging(goal, integral),
    )


@rule
def antiderivative(
    goal: Goal, integral: Term, x: Term, primitive: Term, low_kind: Term, high_kind: Term
) -> tuple[Goal, ...]:
    """a <= b    f is integrable    F' = f on (a, b)    F is continuous    gives    the integral is F(b) - F(a)

    At an open end F is a limit, and then a < b (Rudin, Real and Complex Analysis, 7.21).
    """
    low, high = _ends(integral)
    require_fresh(goal, x, integral)
    order = _rising(goal, low, high, strict=not (low_kind is high_kind is CLOSED))
    slope = differentiate(primitive, x)
    inside = goal.becomes(slope.conditions, order, between(x, low, high, strict=True))

    def at(end: Term, kind: Term, side: str) -> Term:
        if kind is CLOSED:
            return substitute(primitive, {x: end})
        return Term("limit", (x, primitive, end), None if is_infinite(end) else side)

    return (
        goal.becomes(order),
        goal.needs(apply("defined", integral), order),
        goal.becomes(continuity(primitive, x), order, _span(x, low, low_kind, high, high_kind)),
        inside,
        inside.needs(eq(slope.value, instance(integral, x)), slope.conditions),
        valued(goal, integral, sub(at(high, high_kind, "-"), at(low, low_kind, "+"))),
    )


@rule
def change_variable(
    goal: Goal, integral: Term, y: Term, path: Term, start: Term, stop: Term, direction: Term
) -> tuple[Goal, ...]:
    """g maps (c, d) onto (a, b), and s g' > 0 for s = 1 or -1    gives    int_a^b f = int_c^d f(g) s g'"""
    low, high = _ends(integral)
    require_fresh(goal, y, integral, start, stop)
    require(direction in (ONE, MINUS_ONE), "a direction of 1 or -1")
    order, slope = _rising(goal, start, stop, strict=True), differentiate(path, y)
    speed = mul(direction, slope.value)
    limits = [Term("limit", (y, path, end), None if is_infinite(end) else s) for end, s in ((start, "+"), (stop, "-"))]
    targets = (low, high) if direction is ONE else (high, low)
    return (
        goal.becomes(order),
        goal.becomes(all_of(slope.conditions, lt(0, speed)), order, between(y, start, stop, strict=True)),
        *(goal.needs(eq(limit, target), order) for limit, target in zip(limits, targets, strict=True)),
        valued(goal, integral, apply("integral", y, mul(instance(integral, path), speed), start, stop)),
    )


@rule
def combine_integrals(goal: Goal, integral: Term, x: Term, *pairs: Term) -> tuple[Goal, ...]:
    """a <= b    f = c1 f1 + c2 f2 + ... on (a, b)    gives    int f = c1 int f1 + c2 int f2 + ..."""
    low, high = _ends(integral)
    require_fresh(goal, x, integral)
    order = _rising(goal, low, high)
    body, value = combined(x, pairs, lambda part: apply("integral", x, part, low, high))
    pointwise = goal.needs(eq(instance(integral, x), body), order, between(x, low, high, strict=True))
    return goal.becomes(order), pointwise, valued(goal, integral, value)


@rule
def known_integral(goal: Goal, integral: Term, name: Term, *values: Term) -> tuple[Goal, ...]:
    """The integral is a row of the table, once the row's letters have these values."""
    row = row_named(INTEGRALS, name)
    body, value, conditions, end, _ = row.terms
    require(_ends(integral) == (ZERO, end), "the ends of the row")
    require(len(values) == len(row.parameters(X)), "a value for each letter of the row")
    x, letters = opened(goal, integral, *values), dict(zip(row.parameters(X), values, strict=True))
    provided = all_of(goal.needs_defined(*values).claim, substitute(conditions, letters))
    same = eq(instance(integral, x), substitute(body, {**letters, X: x}))
    return (
        goal.needs(provided),
        goal.needs(same, provided, between(x, ZERO, end, strict=True)),
        valued(goal.assuming(provided), integral, substitute(value, letters)),
    )


@rule
def split_integral(goal: Goal, integral: Term, middle: Term) -> tuple[Goal, ...]:
    """int_a^b = int_a^c + int_c^b"""
    low, high = _ends(integral)
    require(not is_infinite(middle), "a finite point")
    parts = (integral.with_args((*integral.args[:2], *ends)) for ends in ((low, middle), (middle, high)))
    return (valued(goal, integral, add(*parts)),)


@rule
def reverse_integral(goal: Goal, integral: Term) -> tuple[Goal, ...]:
    """int_a^b = -int_b^a"""
    low, high = _ends(integral)
    return (valued(goal, integral, neg(integral.with_args((*integral.args[:2], high, low)))),)
