"""Ways to evaluate an integral."""

from collections.abc import Iterator

from derive.kernel.goal import Goal
from derive.kernel.growth import OpenSignError, sign_of
from derive.kernel.plan import Plan
from derive.kernel.region import Region
from derive.kernel.rules.slope import OPEN
from derive.search.calculus.definite import by_table, towards_table
from derive.search.calculus.evaluation import Evaluator, Steps, binders_in, method, step
from derive.search.calculus.integrand import OpenIntegral
from derive.search.calculus.primitives import Integrator
from derive.search.calculus.shapes import has_unknowns, unless_refused
from derive.terms import Term
from derive.terms.build import (
    INFINITY,
    MINUS_INFINITY,
    ONE,
    PI,
    add,
    is_infinite,
    le,
    lt,
    sub,
)

_MAX_CHANGES = 3


def _rises(region: Region, low: Term, high: Term) -> bool:
    if is_infinite(low) or is_infinite(high):
        return low is not INFINITY and high is not MINUS_INFINITY
    return region.knows(le(low, high))


@method("integral")
def by_any_means(evaluator: Evaluator, goal: Goal, term: Term) -> Iterator[Steps]:
    low, high = term.args[2:]
    if not _rises(goal.region, low, high):
        if not _rises(goal.region, high, low):
            raise OpenSignError(sub(high, low))
        yield [step("reverse_integral", term)]
        return
    if not is_infinite(low) and not is_infinite(high) and goal.region.knows(le(high, low)):
        yield [step("combine_integrals", term, goal.region.fresh("x", goal.claim, term))]
        return
    integral = OpenIntegral(evaluator, goal, term)
    if has_unknowns(integral.body, integral.x):
        return
    if binders_in(integral.written) and (value := evaluator.closed_form(integral.region, integral.written)):
        yield [step("combine_integrals", term, integral.x, ONE, value)]
    elif cuts := integral.cuts(integral.body) or integral.cuts(integral.written):
        yield integral.split_at(cuts)
    elif evaluator.existence:
        yield from _existence(integral)
    elif evaluator.search.routine:
        yield from _by_primitive(integral, substitutions=0)
    else:
        yield from _by_primitive(integral, substitutions=0)
        yield from by_table(integral)
        if evaluator.thorough or evaluator.depth < 2:
            yield from _by_primitive(integral, substitutions=2 if evaluator.thorough and evaluator.depth < 2 else 1)
        yield from towards_table(integral) if evaluator.depth <= _MAX_CHANGES else ()


def _existence(integral: OpenIntegral) -> Iterator[Steps]:
    with unless_refused():
        yield [step("integrable", integral.term, *integral.kinds(integral.written))]
    if (smooth := integral.smoothed()) is not integral.written:
        yield [step("combine_integrals", integral.term, integral.x, ONE, smooth)]


def _by_primitive(integral: OpenIntegral, substitutions: int) -> Iterator[Steps]:
    x, low, high, body = integral.x, integral.low, integral.high, integral.smoothed()
    if "pi" in low.ops and body.ops & {"sin", "cos"} and high is not INFINITY and integral.outside.knows(lt(PI, high)):
        # The signs of sine and cosine are plain only near 0.
        yield integral.changed(add(low, x), integral.width())
    primitive = None
    with unless_refused():
        primitive = Integrator(integral.search, integral.region, x, substitutions).primitive(body)
    if primitive is None:
        return
    primitive = integral.region.algebra.normal(primitive)
    if cuts := integral.cuts(primitive):
        yield integral.split_at(cuts)
        return
    kinds = integral.kinds(primitive)
    if OPEN in kinds and not is_infinite(low) and not is_infinite(high):
        sign_of(integral.outside, sub(high, low))
    # The last side condition is that the derivative is the body, which needs the branches that were taken.
    taken = Plan("have", (integral.branches_taken(),)) if body is not integral.body else None
    yield [Plan("antiderivative", (integral.term, x, primitive, *kinds), (None, None, None, None, taken))]
