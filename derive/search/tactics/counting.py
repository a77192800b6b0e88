"""Factorials and binomial coefficients, by Stirling's bounds and the usual ones, and integer powers."""

from collections.abc import Iterator
from itertools import islice, product

from derive.kernel import polynomial as poly
from derive.kernel.counting import stirling_bounds
from derive.kernel.domain import domain
from derive.kernel.goal import Goal
from derive.kernel.normal_form import to_term
from derive.kernel.plan import Plan
from derive.kernel.region import Region
from derive.kernel.signs import NONNEGATIVE, POSITIVE
from derive.search.bounding import wants_upper_bound
from derive.search.engine import Search
from derive.search.script import Script
from derive.search.shapes import collected, core, is_scalar, sides, solve_for
from derive.search.sums import steps
from derive.search.sums.steps import counting_fact
from derive.search.sums.views import BINDERS, is_inequality, outermost
from derive.search.tactic import tactic
from derive.terms import Term
from derive.terms.build import ONE, ZERO, add, apply, div, factors_of, le, log, lt, mul, sub, summands, sym
from derive.terms.inspection import letters
from derive.terms.substitution import substitute

_FACTORIALS = ("factorial", "binomial", "gamma")


def _has_factorials(goal: Goal) -> bool:
    claim = goal.claim
    return (
        is_scalar(goal) and not claim.ops.isdisjoint(_FACTORIALS) and claim.ops.isdisjoint(BINDERS) and bool(claim.free)
    )


@tactic(cost=1, order=13, routine=True)
def edge_of_pascals_triangle(goal: Goal, search: Search) -> Iterator[Plan]:
    """A binomial coefficient is a quotient of factorials only between the edges."""
    if not _has_factorials(goal):
        return
    for binomial in outermost([core(goal)], ("binomial",)):
        n, k = binomial.args
        for inside in (le(0, k), le(k, n)):
            if goal.region.is_integer(n) and not goal.region.knows(inside):
                yield Plan("cases", (inside,))
                return
        if not goal.region.is_integer(n):
            yield counting_fact("pascal", n, k)[0]


@tactic(cost=0, order=48)
def by_stirling(goal: Goal, search: Search) -> Iterator[Plan]:
    if not _has_factorials(goal) or not is_inequality(goal):
        return
    region, gap = goal.region, core(goal)
    factorials = [part for part in outermost([gap], ("factorial", "binomial")) if part.free]
    if any(part.op == "binomial" for part in factorials):
        return
    for x in (part.args[0] for part in factorials):
        if not region.sign(x) <= POSITIVE:
            yield from _vanishing_argument(region, x)
            return
    if any(part.op == "log" and "factorial" in part.ops for part in gap.walk()):
        yield from _with_stirlings_bounds(Script(goal, search, 1), factorials)
    elif factorials:
        for left, right in (goal.claim.args, sides(region.algebra.expand(gap))):
            script = Script(goal, search, 1)
            if script.apply(Plan("increasing", (log(left), log(right)))) and script.settle():
                yield from _with_stirlings_bounds(script, factorials)
                return


def _vanishing_argument(region: Region, x: Term) -> Iterator[Plan]:
    if region.sign(x) <= NONNEGATIVE:
        for letter in letters(x)[:1]:
            if root := solve_for(region, x, ZERO, letter):
                yield Plan("cases", (lt(0, x),), (None, None, Plan("eliminate", (letter, root))))


def _with_stirlings_bounds(start: Script, factorials: list[Term]) -> Iterator[Plan]:
    """For a gap that is linear in the logarithms of the factorials: the crudest bounds that the samples allow."""
    goal = start.goal
    region, polynomial = goal.region, goal.region.algebra.expand(goal.gap)
    groups = collected(polynomial, set(map(log, factorials)))
    weights = {log(part): groups.pop(frozenset({(log(part), 1)}), ZERO) for part in factorials}
    rest = groups.pop(poly.UNIT, ZERO)
    if groups or "factorial" in rest.ops:
        return
    gap = add(rest, *map(mul, weights.values(), weights))
    options = [_bounds_by_precision(region, part, region.sign(c) <= NONNEGATIVE) for part, c in weights.items()]
    for chosen in zip(*options, strict=True):
        weaker = substitute(gap, {part: bound for part, (bound, _) in zip(weights, chosen, strict=True)})
        weaker = to_term(region.algebra.expand(weaker))
        if start.search.plausible(goal.becomes(goal.claim.with_args((ZERO, weaker)))):
            bounded = [(part, bound, source) for part, (bound, source) in zip(weights, chosen, strict=True)]
            leading = add(*filter(_grows, summands(weaker)))
            apart = Plan("transitive", (le(ZERO, leading), goal.claim.with_args((leading, weaker))))
            if _weakened(start, gap, bounded):
                yield from map(start.plan, (apart, None) if leading not in (ZERO, weaker) else (None,))
            return


def _weakened(script: Script, gap: Term | None, bounded: list[tuple[Term, Term, Plan]]) -> bool:
    for part, bound, source in bounded:
        gap = gap and steps.weaken(script, gap, part, bound, source)
    return gap is not None


def _bounds_by_precision(region: Region, logarithm: Term, from_below: bool) -> list[tuple[Term, Plan]]:
    x = logarithm.args[0].args[0]
    (main, lower, upper), source = stirling_bounds(x), Plan("counting_fact", (sym("stirling"), x))
    if from_below:
        return [(main, source), (main, source), (lower, source)]
    # A little more than 1/12, whose exponential is rational.
    crude = add(main, log(div(12, 11)))
    proof = Plan("transitive", (le(logarithm, upper), le(div(1, mul(12, x)), log(div(12, 11)))), (source,))
    return [(crude, proof) if region.knows(le(1, x)) else (upper, source), (upper, source), (upper, source)]


def _grows(monomial: Term) -> bool:
    """Whether it is of the order of n or n log n, and not of log n or less."""
    return any(factor.op == "sym" for factor in factors_of(monomial))


@tactic(cost=0, order=47)
def bound_binomials(goal: Goal, search: Search) -> Iterator[Plan]:
    """Each binomial coefficient gives way to the same one of the usual bounds."""
    if not _has_factorials(goal) or not is_inequality(goal):
        return
    rows = {part: counting_fact("binomial-bounds", *part.args) for part in outermost([goal.claim], ("binomial",))}
    rows = {part: row for part, row in rows.items() if part.args[1].free}
    options = []
    for part, (step, fact) in rows.items():
        side = 0 if wants_upper_bound(goal, part) else 1
        options.append([(part, bound.args[1 - side], step) for bound in fact.args if bound.args[side] is part])
    for chosen in islice(product(*options), 6) if rows else ():
        weaker, script = substitute(goal.claim, {part: bound for part, bound, _ in chosen}), Script(goal, search, 1)
        if goal.region.knows(domain(weaker)) and search.plausible(goal.becomes(weaker)):
            if _weakened(script, goal.gap, list(chosen)):
                yield script.plan(steps.restated(script.goal, weaker))
            return


@tactic(cost=0, order=46, routine=True)
def power_of_a_bound(goal: Goal, search: Search) -> Iterator[Plan]:
    """x^(m + n) <= |x|^m y^n, where x has no known sign and |x| <= y."""
    region = goal.region
    if not is_inequality(goal) or not region.integers or not goal.claim.ops.isdisjoint(BINDERS):
        return
    powers = [part for part in goal.claim.walk() if part.op == "pow" and region.is_integer(part.args[1])]
    for small in (part for part in powers if part.args[1].free and part.args[0].free):
        x, total = small.args
        bases = [ONE, *(part.args[0] for part in powers if part.args[1].free and part.args[0] is not x)]
        y = next((y for y in bases if region.knows(le(apply("abs", x), y))), None)
        if y is None or region.sign(x) <= NONNEGATIVE:
            continue
        for m in (ZERO, *(part.args[1] for part in powers if part.args[0] is x and part.args[1].op == "num")):
            script, (step, fact) = Script(goal, search, 0), counting_fact("bounded-power", x, y, m, sub(total, m))
            bound = fact.args[1] if wants_upper_bound(goal, small) else mul(-1, fact.args[1])
            if steps.weaken(script, goal.gap, small, bound, step):
                yield script.plan()
