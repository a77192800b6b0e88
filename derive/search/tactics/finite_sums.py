"""Finite sums by closed forms, by changing their order, and against integrals."""

from collections.abc import Iterator

from derive.kernel.binders import is_finite_range, with_body
from derive.kernel.goal import Goal
from derive.kernel.linearity import inner_sum
from derive.kernel.plan import Plan
from derive.kernel.region import Region
from derive.kernel.signs import NONNEGATIVE
from derive.search.bounding import wants_lower_bound, wants_upper_bound
from derive.search.calculus.shapes import is_rational
from derive.search.engine import Search
from derive.search.script import Script, then
from derive.search.shapes import is_scalar, solve_for
from derive.search.sums import alignment, reduction
from derive.search.sums.antidifference import by_gosper, of_geometric_terms
from derive.search.sums.views import BINDERS, has_unknowns, is_inequality, normal_or_none, opened, outermost
from derive.search.tactic import tactic
from derive.terms import Term
from derive.terms.build import HALF, INFINITY, ZERO, add, apply, div, eq, in_range, le, lt, mul, sub
from derive.terms.substitution import instance, substitute

_GOSPER_WORK = 150


def _finite_sums(goal: Goal) -> list[Term]:
    return [part for part in outermost([goal.claim], BINDERS) if part.op == "sum" and is_finite_range(part)]


def _telescoped(goal: Goal, search: Search, binder: Term, k: Term, partial: Term) -> Iterator[Plan]:
    script, (low, high) = Script(goal, search, 1), binder.args[2:]
    value = sub(substitute(partial, {k: add(high, 1)}), substitute(partial, {k: low}))
    proof = Plan("telescope", (binder, with_body(binder, k, partial), eq(0, 1)))
    if script.apply(Plan("eliminate", (binder, value), (proof,))):
        yield script.plan()


def _explicit(goal: Goal) -> Iterator[tuple[Term, Term, Region, Term]]:
    """Sums of known terms, each with a fresh index, the facts inside and the term."""
    for binder in _finite_sums(goal) if is_scalar(goal) else ():
        k, inside, (body,) = opened(goal, binder)
        if not any(k.data in part.free for part in outermost([body], {*BINDERS, "at", "call"})):
            yield binder, k, inside, body


@tactic(cost=0, order=17, routine=True)
def sum_in_closed_form(goal: Goal, search: Search) -> Iterator[Plan]:
    for binder, k, inside, body in _explicit(goal):
        if partial := of_geometric_terms(inside, body, k):
            yield from _telescoped(goal, search, binder, k, partial)
            return


@tactic(cost=2, order=19)
def sum_by_gosper(goal: Goal, search: Search) -> Iterator[Plan]:
    for binder, k, inside, body in _explicit(goal):
        ratio = normal_or_none(inside, div(substitute(body, {k: add(k, 1)}), body))
        is_power = body.op == "pow" and body.args[0] is k
        if ratio and k.data in ratio.free and is_rational(ratio, k) and not is_power:
            search.spend(_GOSPER_WORK)
            partial = by_gosper(body, k)
            if partial := partial and normal_or_none(inside, partial):
                yield from _telescoped(goal, search, binder, k, partial)


@tactic(cost=1, order=17, routine=True)
def against_an_integral(goal: Goal, search: Search) -> Iterator[Plan]:
    """A monotone term lies between the integrals over the unit intervals on its two sides."""
    if not is_inequality(goal):
        return
    for binder in outermost([goal.claim], ("sum",)):
        if binder.args[1].ops.isdisjoint({*BINDERS, "at", "factorial", "binomial"}):
            for above in (True, False):
                if (wants_upper_bound if above else wants_lower_bound)(goal, binder):
                    yield from _integral_bounds(goal, search, binder, above)


def _integral_bounds(goal: Goal, search: Search, binder: Term, above: bool) -> Iterator[Plan]:
    (low, high), x = binder.args[2:], goal.region.fresh("x", goal.claim, binder)
    body = instance(binder, x)
    for offset in (-1, 0):
        k = goal.region.fresh("k", goal.claim, binder, x)
        step = le(*(instance(binder, k), body)[:: 1 if above else -1])
        unit = (lt(add(k, offset), x), lt(x, add(k, offset + 1)), in_range(k, add(low, 2), high))
        if not search.plausible(goal.becomes(step, *unit)):
            continue
        for first, last in ((0, 0), (1, 0), (2, 0)) if offset or high is INFINITY else ((0, 0), (0, 1)):
            start, stop = add(low, first), high if high is INFINITY else sub(high, last)
            middle = binder.with_args((*binder.args[:2], start, stop))
            integral = apply(
                "integral", x, body, add(start, offset), stop if stop is INFINITY else add(stop, offset + 1)
            )
            script = Script(goal, search, 2)
            if (first or last) and not script.apply(Plan("split_range", (binder, sub(start, 1) if first else stop))):
                continue
            while (first or last) and alignment.write_out(script, 2):
                pass
            fact = le(middle, integral) if above else le(integral, middle)
            weaker = substitute(script.goal.claim, {middle: integral})
            rest = Script(script.goal.assuming(weaker, fact), search, 1)
            as_letters = Plan("generalise", rest.steps[0].args) if reduction.generalise(rest) else None
            source = Plan("integral_comparison", (fact,), (None, None, as_letters))
            yield script.plan(Plan("have", (weaker,), (None, source)))


def _frames(goal: Goal, outer: Term, i: Term, inner: Term) -> Iterator[Term]:
    """Limits for the two indices in the other order, as the inner ones rise or fall with the outer index."""
    j = goal.region.fresh(inner.args[0].data, goal.claim, outer, i)
    (a, b), (c, d) = outer.args[2:], inner.args[2:]
    at_c, at_d = (solve_for(goal.region, end, j, i) if i.data in end.free else None for end in (c, d))
    for first, last, start, stop in dict.fromkeys(((a, b, at_d or a, at_c or b), (b, a, at_c or a, at_d or b))):
        yield apply("sum", j, apply("sum", i, ZERO, start, stop), substitute(c, {i: first}), substitute(d, {i: last}))


def exchange(script: Script, outer: Term) -> bool:
    i, _, (body,) = opened(script.goal, outer)
    found = inner_sum(body, i) if outer.op == "sum" else None
    frames = _frames(script.goal, outer, i, found[0]) if found else ()
    return any(script.apply(Plan("exchange", (outer, frame))) for frame in frames)


@tactic(cost=1, order=15, routine=True)
def change_the_order(goal: Goal, search: Search) -> Iterator[Plan]:
    if not is_scalar(goal) or not any("sum" in binder.args[1].ops for binder in _finite_sums(goal)):
        return
    expanded = Script(goal, search, 1)
    starts = [Script(goal, search, 1), *([expanded] if alignment.expand(expanded) else [])]
    for start in starts:
        linear = outermost([start.goal.claim], {"pow", *BINDERS}) if goal.claim.op != "eq" else _finite_sums(start.goal)
        for outer in [binder for binder in _finite_sums(start.goal) if binder in linear][:3]:
            script = start.branch()
            if exchange(script, outer):
                yield script.plan()


@tactic(cost=1, order=8, routine=True)
def pick_out_a_term(goal: Goal, search: Search) -> Iterator[Plan]:
    """A condition such as i = p leaves one term of a sum."""
    if not is_scalar(goal) or "sum" not in goal.claim.ops or goal.claim.ops.isdisjoint(("indicator", "cases")):
        return
    script = Script(goal, search, 1)
    alignment.expand(script)
    before = len(script.steps)
    for binder in _finite_sums(script.goal):
        k, _, (body,) = opened(script.goal, binder)
        for test in (part for part in body.walk(into_binders=False) if part.op in ("eq", "ne") and k.data in part.free):
            place = solve_for(script.goal.region, sub(*test.args), ZERO, k)
            if place and script.apply(Plan("lone_term", (binder, place))):
                break
    if len(script.steps) > before:
        yield script.plan()


@tactic(cost=2, order=18)
def below_its_series(goal: Goal, search: Search) -> Iterator[Plan]:
    """A sum of known, non-negative terms to a symbolic end is at most the whole series."""
    for binder, _, inside, body in _explicit(goal) if is_inequality(goal) else ():
        high = binder.args[3]
        is_plain = not has_unknowns(body) and high.free and not high.free & body.free
        if is_plain and wants_upper_bound(goal, binder) and inside.sign(body) <= NONNEGATIVE:
            series = binder.with_args((*binder.args[:3], INFINITY))
            weaker = substitute(goal.claim, {binder: series})
            script = Script(goal.assuming(weaker), search, 1)
            if script.apply(Plan("split_range", (series, high))) and reduction.generalise(script):
                yield Plan("have", (weaker,), (None, script.plan()))


@tactic(cost=0, order=18, routine=True)
def join_integrals(goal: Goal, search: Search) -> Iterator[Plan]:
    if is_scalar(goal) and "integral" in goal.claim.ops:
        yield from (Plan("adjacent_integrals", (part,)) for part in _finite_sums(goal) if part.args[1].op == "integral")


@tactic(cost=1, order=14, routine=True)
def norm_of_a_sum(goal: Goal, search: Search) -> Iterator[Plan]:
    """|s| <= r follows from |s|^2 <= |s| r, and for s a sum of vectors x_i, |s|^2 is the sum of the <x_i, s>."""
    if goal.claim.op != "le" or (norm := goal.claim.args[0]).op != "pow" or norm.args[1] is not HALF:
        return
    square, bound, script = norm.args[0], goal.claim.args[1], Script(goal, search, 1)
    inner = Script(goal.becomes(le(0, square)), search, 1)
    if square.op == "sum" and is_finite_range(square) and "sum" in square.args[1].ops and exchange(inner, square):
        exchanged = inner.goal.claim.args[1]
        same = Plan("exchange", inner.steps[0].args, (None, None, None, Plan("algebra")))
        if script.have(eq(square, exchanged), same) and script.have(le(0, bound)):
            below = Plan("keep", (*goal.region.facts, le(0, bound)))
            yield script.plan(then(script.goal, Plan("have", (le(exchanged, mul(norm, bound)),)), below, None))
