"""Ways to evaluate a limit."""

from collections.abc import Iterator

from derive.kernel.binders import is_finite_range
from derive.kernel.domain import domain
from derive.kernel.goal import Goal
from derive.kernel.region import Region
from derive.search.calculus.evaluation import Evaluator, Steps, method, step
from derive.search.calculus.shapes import is_rational
from derive.search.sums.antidifference import of_geometric_terms
from derive.terms import Term
from derive.terms.build import INFINITY, TRUE, add, all_of, div, factors_of, integer, is_infinite, le, lt, mul, ne, sub
from derive.terms.operators import SCOPE
from derive.terms.substitution import instance, substitute


def _is_plain(goal: Goal, limit: Term) -> bool:
    """A limit that a student may write down: of a rational function, or with no indeterminate form."""
    x, body, point = limit.args
    if is_rational(body, x):
        return True
    if is_infinite(point):
        return all(sum(x.data in arg.free for arg in part.args) <= 1 or part.op == "add" for part in body.walk())
    return goal.region.knows(domain(instance(limit, point)))


@method("limit")
def by_expansion(evaluator: Evaluator, goal: Goal, limit: Term) -> Iterator[Steps]:
    if not evaluator.search.routine or evaluator.depth or evaluator.existence or _is_plain(goal, limit):
        yield [step("expand_limit", limit)]


def neighbourhoods(goal: Goal, limit: Term, x: Term) -> Iterator[Term]:
    point = limit.args[2]
    if is_infinite(point):
        yield lt(2, x) if point is INFINITY else lt(x, -2)
        return
    below, above = lt(sub(point, div(1, 2)), x), lt(x, add(point, div(1, 2)))
    sides = {"+": (lt(point, x), above), "-": (below, lt(x, point))}
    yield all_of(*sides.get(limit.data, (below, above, ne(x, point))))


def _summed(region: Region, term: Term) -> Term:
    """The term with closed forms for its finite sums, where they have simple ones."""
    for part in term.walk(into_binders=False):
        if part.op == "sum" and is_finite_range(part):
            k, (low, high) = region.fresh(part.args[0].data, term), part.args[2:]
            if partial := of_geometric_terms(region.inside(part, k), instance(part, k), k):
                first, last = (substitute(partial, {k: place}) for place in (low, add(high, 1)))
                term = substitute(term, {part: sub(last, first)})
    return term


@method("limit")
def through_closed_form(evaluator: Evaluator, goal: Goal, limit: Term) -> Iterator[Steps]:
    x = goal.region.fresh(limit.args[0].data, goal.claim, limit)
    body = instance(limit, x)
    if not body.ops & SCOPE.keys():
        return
    yield [step("full_range", limit)]
    for near in neighbourhoods(goal, limit, x):
        region = goal.region.assuming(integer(x) if limit.data == "n" else TRUE, near)
        if (value := evaluator.closed_form(region, _summed(region, body))) and value is not body:
            yield [step("squeeze", limit, x, near, value, value)]


@method("limit")
def as_riemann_sum(evaluator: Evaluator, goal: Goal, limit: Term) -> Iterator[Steps]:
    n, body = limit.args[:2]
    *outside, total = sorted(factors_of(body), key=lambda factor: factor.op == "sum")
    if total.op == "sum":
        x = goal.region.fresh("x", goal.claim, limit, body)
        algebra = goal.region.assuming(lt(0, n), le(0, x)).algebra
        function = algebra.normal(mul(n, *outside, instance(total, mul(n, x))))
        if n.data not in function.free:
            yield [step("riemann_sum", limit, x, function)]


@method("limit")
def part_by_part(evaluator: Evaluator, goal: Goal, limit: Term) -> Iterator[Steps]:
    if limit.args[1].ops & {"at", "call", *SCOPE}:
        yield [step("limit_of_parts", limit)]
