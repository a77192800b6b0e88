"""Values and convergence of infinite series."""

from derive.kernel.asymptotics import Asymptotics, far_out
from derive.kernel.closed_forms import SERIES, K, X, row_named
from derive.kernel.derivative import differentiate
from derive.kernel.errors import require
from derive.kernel.goal import Goal
from derive.kernel.rule import rule
from derive.kernel.valuation import combined, converging, infinite, opened, require_fresh, valued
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
    eq,
    in_range,
    integer,
    is_infinite,
    mul,
    neg,
    num,
    sub,
)
from derive.terms.substitution import instance, substitute

_MAX_DEGREE = 8
_MAX_WRITTEN_OUT = 40


def _each_term(goal: Goal, series: Term, j: Term, op: str = "sum") -> tuple[Goal, Goal, Term]:
    """That the series starts at an integer; the goal at any j = 0, 1, 2, ...; and the term j places from the start."""
    require(series.op == op and series.args[3] is INFINITY and not is_infinite(series.args[2]), "an infinite series")
    require_fresh(goal, j, series)
    start = goal.needs(integer(series.args[2]))
    generic = goal.becomes(TRUE, integer(series.args[2]), in_range(j, ZERO, INFINITY))
    return start, generic, instance(series, add(series.args[2], j))


def _limit(j: Term, term: Term) -> Term:
    return Term("limit", (j, term, INFINITY), "n")


@rule
def summable(goal: Goal, series: Term) -> tuple[Goal, ...]:
    """A series converges, or has an infinite sum, as the growth of its terms decides."""
    require(series.op == "sum", "a series")
    j = opened(goal, series)
    start, generic, term = _each_term(goal, series, j)
    trend, constants = far_out(goal.region, j, Asymptotics.divergence, instance(series, j), whole=True)
    rest = infinite(goal, series, mul(trend, INFINITY)) if trend else converging(goal, series)
    return start, generic.needs_defined(term), goal.needs_defined(*constants), rest


@rule
def combine_series(goal: Goal, series: Term, j: Term, *pairs: Term) -> tuple[Goal, ...]:
    """a(low + j) = c1 b1(j) + c2 b2(j) + ...    gives    sum a = c1 sum b1 + c2 sum b2 + ..., each over j >= 0"""
    start, generic, term = _each_term(goal, series, j)
    body, value = combined(j, pairs, lambda part: apply("sum", j, part, ZERO, INFINITY))
    return start, generic.needs(eq(term, body)), valued(goal, series, value)


@rule
def partial_results(goal: Goal, series: Term, j: Term, partial: Term) -> tuple[Goal, ...]:
    """S(j + 1) = S(j) + a(low + j)    gives    sum a = lim S - S(0); and likewise for a product with S(0) = 1"""
    is_sum = series.op == "sum"
    start, generic, term = _each_term(goal, series, j, "sum" if is_sum else "product")
    first, following = (substitute(partial, {j: place}) for place in (ZERO, add(j, 1)))
    return (
        start,
        goal.needs(TRUE if is_sum else eq(first, 1)),
        generic.needs(eq(following, (add if is_sum else mul)(partial, term))),
        valued(goal, series, sub(_limit(j, partial), first if is_sum else 0)),
    )


@rule
def pair_terms(goal: Goal, series: Term, j: Term) -> tuple[Goal, ...]:
    """Terms that tend to 0 may be added two at a time."""
    start, _, term = _each_term(goal, series, j)
    pair = add(*(substitute(term, {j: add(mul(2, j), offset)}) for offset in (0, 1)))
    return start, goal.needs(eq(_limit(j, term), 0)), valued(goal, series, apply("sum", j, pair, ZERO, INFINITY))


@rule
def mirror_series(goal: Goal, series: Term) -> tuple[Goal, ...]:
    """A sum from minus infinity runs the other way; one over all the integers is the sum of its two halves."""
    require(series.op == "sum" and series.args[2] is MINUS_INFINITY is not series.args[3], "a sum from minus infinity")
    k, high = opened(goal, series), series.args[3]
    lower = apply("sum", k, instance(series, neg(k)), ONE if high is INFINITY else neg(high), INFINITY)
    upper = apply("sum", k, instance(series, k), ZERO, INFINITY) if high is INFINITY else ZERO
    return (valued(goal, series, add(lower, upper)),)


@rule
def known_series(goal: Goal, series: Term, name: Term, skipped: Term, degree: Term, *values: Term) -> tuple[Goal, ...]:
    """The series is a row of the table without its first terms, once the row's letters have these values.

    A power series may be differentiated and multiplied by x, `degree` times.
    """
    row = row_named(SERIES, name)
    body, value, conditions, _, exponent = row.terms
    require(degree.op == "num" and degree.data in range(1 if exponent is TRUE else _MAX_DEGREE), "a small degree")
    require(len(values) == len(row.parameters(K)), "a value for each letter of the row")
    for _ in range(int(degree.data)):
        body, value = mul(exponent, body), mul(X, differentiate(value, X).value)
    require(series.op == "sum", "a series")
    j = opened(goal, series, skipped, *values)
    start, generic, term = _each_term(goal, series, j)
    letters = dict(zip(row.parameters(K), values, strict=True))
    head = apply("sum", j, substitute(body, {**letters, K: j}), ZERO, sub(skipped, ONE))
    provided = all_of(
        goal.needs_defined(*values).claim, in_range(skipped, ZERO, INFINITY), substitute(conditions, letters)
    )
    return (
        start,
        goal.needs(provided),
        generic.needs(eq(term, substitute(body, {**letters, K: add(skipped, j)})), provided),
        valued(goal.assuming(provided), series, sub(substitute(value, letters), _written_out(head))),
    )


def _written_out(head: Term) -> Term:
    last = head.args[3]
    if last.op != "num" or last.data > _MAX_WRITTEN_OUT:
        return head
    return add(*(instance(head, num(index)) for index in range(int(last.data) + 1)))
