"""Factorials and binomial coefficients: Stirling's bounds, Pascal's rule and the binomial theorem."""

from collections.abc import Iterator
from itertools import islice, product

from derive.kernel import polynomial as poly
from derive.kernel.binders import is_finite_range
from derive.kernel.counting import COUNTING_FACTS, choose, stirling_bounds
from derive.kernel.domain import domain
from derive.kernel.goal import Goal
from derive.kernel.normal_form import to_term
from derive.kernel.plan import Plan
from derive.kernel.region import Region
from derive.kernel.signs import NONNEGATIVE, POSITIVE
from derive.search.bounding import wants_upper_bound
from derive.search.calculus.shapes import coefficients
from derive.search.engine import Search
from derive.search.script import Script
from derive.search.shapes import collected, core, is_scalar, letters, sides, solve_for
from derive.search.sums import steps
from derive.search.sums.induction import integer_ends, one_at_a_time
from derive.search.sums.views import BINDERS, alike, is_inequality, opened, outermost
from derive.search.tactic import tactic
from derive.terms import Term
from derive.terms.build import ONE, ZERO, add, apply, div, eq, le, log, lt, mul, num, power, sub, summands, sym
from derive.terms.substitution import instance, substitute

_FACTORIALS = ("factorial", "binomial", "gamma")
_HIGHEST_MOMENT = 3


def _row(name: str, *values: Term) -> tuple[Plan, Term]:
    row = COUNTING_FACTS[name]
    return Plan("counting_fact", (sym(name), *values)), substitute(
        row.fact, dict(zip(row.letters, values, strict=True))
    )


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
            yield _row("pascal", n, k)[0]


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
            if script.apply(Plan("increasing", (log(left), log(right)))) and steps.settle(script):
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
            bounded = [(part, *choice) for part, choice in zip(weights, chosen, strict=True)]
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
    return any(factor.op == "sym" for factor in (monomial.args if monomial.op == "mul" else (monomial,)))


@tactic(cost=0, order=47)
def bound_binomials(goal: Goal, search: Search) -> Iterator[Plan]:
    """Each binomial coefficient gives way to the same one of the usual bounds."""
    if not _has_factorials(goal) or not is_inequality(goal):
        return
    rows = {part: _row("binomial-bounds", *part.args) for part in outermost([goal.claim], ("binomial",))}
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


def _binomial_sums(goal: Goal) -> Iterator[tuple[Term, Term, Region, Term, Term]]:
    """Sums of C(n, k) times something, each with its index, the facts inside, n and that something."""
    if not is_scalar(goal) or not {"sum", "binomial"} <= goal.claim.ops:
        return
    for binder in outermost([goal.claim], ("sum",)):
        k, inside, (body,) = opened(goal, binder)
        for part in outermost([body], ("binomial",)) if is_finite_range(binder) else ():
            if part.args[1] is k and k.data not in part.args[0].free:
                yield binder, k, inside, part.args[0], substitute(body, {part: ONE})


def _as_powers(term: Term, k: Term, n: Term, region: Region) -> tuple[Term, Term, Term]:
    """x, y and the rest, in term = x^k y^(n - k) rest."""
    x, y, rest = ONE, ONE, ONE
    for factor in term.args if term.op == "mul" else (term,):
        base, exponent = (
            factor.args
            if factor.op == "pow"
            else (apply("exp", ONE), factor.args[0])
            if factor.op == "exp"
            else (factor, ONE)
        )
        if base.op == "pow" and k.data not in exponent.free:
            base, exponent = base.args[0], mul(base.args[1], exponent)
        line = coefficients(region, exponent, k) if k.data not in base.free and k.data in exponent.free else None
        if not line or len(line) != 2:
            rest = mul(rest, factor)
        elif alike(region, exponent, mul(line[1], sub(k, n))):
            y = mul(y, power(base, mul(-1, line[1])))
        else:
            x, rest = mul(x, power(base, line[1])), mul(rest, power(base, line[0]) if line[0] is not ZERO else ONE)
    return x, y, rest


@tactic(cost=1, order=7, routine=True)
def by_the_binomial_theorem(goal: Goal, search: Search) -> Iterator[Plan]:
    for binder, k, inside, n, cofactor in _binomial_sums(goal):
        x, y, rest = _as_powers(cofactor, k, n, inside)
        weights = coefficients(inside, rest, k) if "binomial" not in rest.ops else None
        script = Script(goal, search, 2)
        if weights and len(weights) <= _HIGHEST_MOMENT + 1:
            degree = len(weights) - 1
            if not goal.region.knows(le(degree, n)):
                yield from _small_rows(goal, n, degree)
                return
            # Newton's series: a polynomial is the sum of its j-th differences at 0 times C(k, j).
            parts = []
            for j in range(degree + 1):
                step, fact = _row("binomial-moment", n, x, y, num(j)) if j else _row("binomial-theorem", n, x, y)
                weight = inside.algebra.normal(substitute(rest, {k: ZERO}))
                if weight is not ZERO and script.apply(step):
                    parts.append((weight, *fact.args))
                rest = sub(substitute(rest, {k: add(k, 1)}), rest)
            yield from _as_a_whole_row(script, binder, parts)
        elif "binomial" in rest.ops and k.data in rest.free:
            for other in outermost([rest], ("binomial",)) or [choose(n, k)]:
                step, fact = _row("vandermonde", n, other.args[0], binder.args[3])
                if script.apply(step):
                    yield from _as_a_whole_row(script, binder, [(ONE, *fact.args)])
        if alike(inside, cofactor, ONE) and power(choose(n, k), 2) in instance(binder, k).walk():
            step, fact = _row("vandermonde", n, n, n)
            script = Script(goal, search, 2)
            if script.apply(step):
                yield from _as_a_whole_row(script, binder, [(ONE, *fact.args)])


def _small_rows(goal: Goal, n: Term, degree: int) -> Iterator[Plan]:
    lows = integer_ends(goal.region, n)[0] if n.op == "sym" else []
    if lows and lows[-1].op == "num" and (plan := one_at_a_time(n, lows[-1], degree - int(lows[-1].data), None)):
        yield plan


def _as_a_whole_row(script: Script, binder: Term, parts: list[tuple[Term, Term, Term]]) -> Iterator[Plan]:
    """The parts are weights, sums and their values. They give the sum of the binder's terms over their own range."""
    if not parts:
        return
    whole = binder.with_args((*binder.args[:2], *parts[0][1].args[2:]))
    pairs = [part for weight, total, _ in parts for part in (weight, total)]
    combined, value = (add(*(mul(part[0], part[place]) for part in parts)) for place in (1, 2))
    if steps.have(script, eq(whole, combined), Plan("termwise", (ZERO, num(-1), whole, *pairs))):
        if whole is binder and script.apply(Plan("rewrite", (binder, value))):
            kept = tuple(fact for fact in script.goal.hypotheses if not {"sum", "binomial"} <= fact.ops)
            yield script.plan(Plan("keep", kept))
        elif steps.have(script, eq(whole, value)):
            kept = tuple(fact for fact in script.goal.hypotheses if whole in fact.args or "sum" not in fact.ops)
            if script.apply(Plan("keep", tuple(fact for fact in kept if fact is not eq(whole, combined)))):
                if plan := steps.to_numbers(script):
                    yield plan


@tactic(cost=1, order=6)
def tilt_a_binomial_tail(goal: Goal, search: Search) -> Iterator[Plan]:
    """Chernoff's method on a partial row: weigh the k-th term by s^(k - m) >= 1, where m ends the range."""
    for binder, k, inside, n, cofactor in (
        _binomial_sums(goal) if is_inequality(goal) and len(outermost([goal.claim], BINDERS)) == 1 else ()
    ):
        (low, high), (x, y, rest) = binder.args[2:], _as_powers(cofactor, k, n, inside)
        if k.data in rest.free or not wants_upper_bound(goal, binder) or (low is ZERO) == alike(inside, high, n):
            continue
        m = high if low is ZERO else low
        for s in (div(mul(m, y), mul(n, x)), div(mul(m, y), mul(sub(n, m), x))):
            step, fact = _row("binomial-theorem", n, mul(s, x), y)
            (row, total), scale = fact.args, mul(rest, power(s, mul(-1, m)))
            tilted, weaker = (
                row.with_args((*row.args[:2], low, high)),
                substitute(goal.claim, {binder: mul(scale, total)}),
            )
            if goal.region.is_defined(s) and goal.region.knows(lt(0, s)) and search.plausible(goal.becomes(weaker)):
                script, bound = Script(goal, search, 3), mul(scale, total)
                termwise = Plan("termwise", (ZERO, num(-1), binder, scale, tilted))
                extended = Plan("transitive", (le(tilted, row), eq(row, total)), (None, step))
                scaled = Plan("factors", (scale, sub(total, tilted)), (None, extended))
                parts = le(binder, mul(scale, tilted)), le(mul(scale, tilted), bound)
                if steps.weaken(script, goal.gap, binder, bound, Plan("transitive", parts, (termwise, scaled))):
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
            script, (step, fact) = Script(goal, search, 0), _row("bounded-power", x, y, m, sub(total, m))
            bound = fact.args[1] if wants_upper_bound(goal, small) else mul(-1, fact.args[1])
            if steps.weaken(script, goal.gap, small, bound, step):
                yield script.plan()
