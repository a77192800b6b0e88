"""Ways to evaluate a supremum or an infimum: at a critical point, a kink or an end."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, product

from derive.kernel.asymptotics import Asymptotics, far_out
from derive.kernel.derivative import differentiate
from derive.kernel.errors import RuleError
from derive.kernel.goal import Goal
from derive.kernel.growth import OpenSignError
from derive.kernel.plan import Plan
from derive.kernel.region import Region
from derive.kernel.rule import subgoals
from derive.kernel.rules.slope import CLOSED
from derive.kernel.valuation import approach, opened
from derive.search.calculus.evaluation import Evaluator, Steps, method, step
from derive.search.calculus.shapes import has_unknowns, is_rational, unless_refused, zeros
from derive.search.engine import Search
from derive.search.script import defined_then
from derive.terms import Term
from derive.terms.build import FALSE, ZERO, add, all_of, apply, conjuncts, div, integer, le, lt, neg, negate, sub
from derive.terms.operators import COMPARISONS
from derive.terms.substitution import instance, substitute

_MAX_POINTS = 10
_MAX_BRANCHES = 8


def _branches(body: Term, x: Term) -> list[Term]:
    """The smooth functions that the body is pieced together from."""
    for part in body.walk(into_binders=False):
        if x.data in part.free and part.op in ("abs", "min", "max", "cases"):
            options = {"abs": (part.args[0], neg(part.args[0])), "cases": part.args[::2]}.get(part.op, part.args)
            found = (branch for option in options for branch in _branches(substitute(body, {part: option}), x))
            return list(islice(found, _MAX_BRANCHES))
    return [body]


def _roots(region: Region, gaps: list[Term], x: Term) -> list[Term]:
    found: list[Term] = []
    for gap in gaps:
        with suppress(RuleError):
            found += zeros(region, gap, x)[:_MAX_POINTS]
    return list(dict.fromkeys(found))


def _ends(region: Region, condition: Term, x: Term) -> list[Term]:
    gaps = [sub(*part.args) for part in condition.walk() if part.op in COMPARISONS and x.data in part.free]
    return _roots(region, [branch for gap in gaps for branch in _branches(gap, x)], x)


def _kinks(region: Region, body: Term, x: Term) -> list[Term]:
    parts = [part for part in body.walk(into_binders=False) if x.data in part.free]
    gaps = [sub(*part.args[:2]) for part in parts if part.op in ("min", "max", *COMPARISONS)]
    return _roots(region, gaps + [part.args[0] for part in parts if part.op == "abs"], x)


def _stationary_points(region: Region, body: Term, condition: Term, x: Term) -> list[Term]:
    interior = region.assuming(*(lt(*part.args) if part.op == "le" else part for part in conjuncts(condition)))
    slopes = []
    for branch in _branches(body, x):
        with suppress(RuleError):
            slopes.append(differentiate(branch, x).value)
    return _roots(interior, slopes, x)


def candidate_points(goal: Goal, extremum: Term) -> list[Term]:
    x = goal.region.fresh(extremum.args[0].data, goal.claim, extremum)
    body, condition = instance(extremum, x), instance(extremum, x, 2)
    ends = _ends(goal.region, condition, x)
    inner = [div(add(*ends), 2)] if len(ends) == 2 else [add(end, side) for end in ends for side in (1, -1)]
    return [*_stationary_points(goal.region, body, condition, x), *_kinks(goal.region, body, x), *ends, *inner, ZERO]


def _split_on_order(region: Region, points: list[Term], others: list[Term], *, ties: bool = True) -> None:
    """Which point is best may depend on how the points lie. `ties` splits off equality too."""
    for point, other in product(points, others):
        if region.is_defined(gap := sub(point, other)):
            possible = region.sign(gap := region.algebra.normal(gap))
            if len(possible if ties else possible - {0}) > 1:
                raise OpenSignError(gap)


def _by_slopes(search: Search, goal: Goal, extremum: Term, point: Term) -> Plan:
    """The body moves towards its value at the point from both sides; by its curvature, if that keeps one sign."""
    x = opened(goal, extremum, instance(extremum, point))
    bend = differentiate(differentiate(instance(extremum, x), x).value, x).value
    bends_away = le(bend, 0) if extremum.op == "sup" else le(0, bend)
    is_curved = not search.sampler.looks_false((*goal.hypotheses, instance(extremum, x, 2)), bends_away)
    whole, arguments = subgoals(goal, "attained_at", (extremum, point))[1], (x, point, CLOSED, FALSE)
    bounded = subgoals(whole, "split", ())[-1] if whole.claim.op == "and" else whole
    sides = []
    for rule, half in zip(("falling_to", "rising_from"), subgoals(bounded, "cases", (le(x, point),))[1:], strict=True):
        again = defined_then(subgoals(half, rule, arguments)[-1], Plan(rule, arguments)) if is_curved else None
        sides.append(Plan(rule, arguments, (None, None, None, again)))
    proof = Plan("cases", (le(x, point),), (None, *sides))
    return Plan("attained_at", (extremum, point), (None, defined_then(whole, proof)))


@method("sup", "inf")
def at_best_point(evaluator: Evaluator, goal: Goal, extremum: Term) -> Iterator[Steps]:
    region, x = goal.region, opened(goal, extremum)
    body, condition = instance(extremum, x), instance(extremum, x, 2)
    if evaluator.search.routine or has_unknowns(body, x):
        return
    body = evaluator.closed_form(region.assuming(condition), body) or body
    stationary, kinks, ends = (
        _stationary_points(region, body, condition, x),
        _kinks(region, body, x),
        _ends(region, condition, x),
    )
    if integer(x) in conjuncts(condition):
        stationary = [region.algebra.normal(apply(op, point)) for point in stationary for op in ("floor", "ceiling")]
        ends += [add(end, 1) for end in ends]
    for point in dict.fromkeys((*stationary, *kinks, *ends, ZERO)):
        admitted = instance(extremum, point, 2)
        if region.knows(negate(admitted)):
            continue
        if not region.knows(admitted):
            _split_on_order(region, [point], ends)
        if point in stationary and not kinks and not is_rational(body, x):
            with suppress(RuleError):
                yield [_by_slopes(evaluator.search, goal, extremum, point)]
        yield [step("attained_at", extremum, point)]
    for path in [approach(end, side, x) for end in ends for side in (1, -1)] + [x, neg(x)]:
        with unless_refused():
            inside = all_of(*(part for part in conjuncts(instance(extremum, path, 2)) if part.op != "integer"))
            if extremum.data is None and far_out(region, x, Asymptotics.holds, inside, whole=True)[0]:
                value = far_out(region, x, Asymptotics.limit, substitute(body, {x: path}), whole=True)[0]
                yield [step("approached_along", extremum, x, path, value)]
    _split_on_order(region, stationary, kinks)
    heights = [substitute(body, {x: point}) for point in (*stationary, *kinks, *ends)[:_MAX_POINTS]]
    _split_on_order(region, heights, heights, ties=False)
