"""Ways to evaluate a supremum or an infimum: at a critical point, a kink or an end."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from derive.kernel.asymptotics import Asymptotics, far_out
from derive.kernel.derivative import differentiate
from derive.kernel.errors import RuleError
from derive.kernel.goal import Goal
from derive.kernel.growth import OpenSignError
from derive.kernel.region import Region
from derive.kernel.valuation import approach
from derive.search.calculus.evaluation import Evaluator, Steps, binders_in, method, step
from derive.search.calculus.shapes import roots
from derive.terms import Term
from derive.terms.build import ZERO, add, apply, conjuncts, integer, neg, sub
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
            found += roots(region, gap, x)[:_MAX_POINTS]
    return list(dict.fromkeys(found))


def ends_of(region: Region, condition: Term, x: Term) -> list[Term]:
    gaps = [sub(*part.args) for part in condition.walk() if part.op in COMPARISONS and x.data in part.free]
    return _roots(region, [branch for gap in gaps for branch in _branches(gap, x)], x)


def critical_points(region: Region, body: Term, x: Term) -> list[Term]:
    """Where the slope may vanish or jump."""
    gaps = []
    for branch in _branches(body, x):
        with suppress(RuleError):
            gaps.append(differentiate(branch, x).value)
    for part in body.walk(into_binders=False):
        if x.data in part.free and part.op in ("abs", "min", "max", *COMPARISONS):
            gaps.append(part.args[0] if part.op == "abs" else sub(*part.args[:2]))
    return _roots(region, gaps, x)


@method("sup", "inf")
def at_best_point(evaluator: Evaluator, goal: Goal, extremum: Term) -> Iterator[Steps]:
    x = goal.region.fresh(extremum.args[0].data, goal.claim, extremum)
    body, condition = instance(extremum, x), instance(extremum, x, 2)
    if evaluator.search.routine or any(part.op in ("at", "call") and x.data in part.free for part in body.walk()):
        return
    region = goal.region.assuming(condition)
    closed = evaluator.closed_form(region, body) if binders_in(body) else None
    critical, ends = critical_points(region, closed or body, x), ends_of(goal.region, condition, x)
    is_whole = integer(x) in conjuncts(condition)
    if is_whole:
        critical = [region.algebra.normal(apply(op, point)) for point in critical for op in ("floor", "ceiling")]
        ends += [add(end, 1) for end in ends]
    for point in dict.fromkeys((*critical, *ends, ZERO)):
        yield [step("attained_at", extremum, point)]
    open_signs = []
    paths = [approach(end, side, x) for end in ends for side in (1, -1)] + [x, neg(x)]
    for path in paths if extremum.data is None else ():
        try:
            value = far_out(goal.region, x, Asymptotics.limit, substitute(closed or body, {x: path}), whole=True)[0]
        except OpenSignError as error:
            open_signs.append(error.term)
        except RuleError:
            continue
        else:
            yield [step("approached_along", extremum, x, path, value)]
    # Which point is best may depend on whether a critical point lies in the set.
    for gap in (*(sub(point, end) for point in critical for end in ends), *open_signs):
        if gap.free and goal.region.is_defined(gap) and {-1, 1} <= goal.region.sign(gap):
            raise OpenSignError(gap)
    if open_signs:
        raise OpenSignError(open_signs[0])
