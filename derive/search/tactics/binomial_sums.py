"""Sums along a row of Pascal's triangle."""

from collections.abc import Iterator

from derive.kernel.binders import is_finite_range
from derive.kernel.counting import choose
from derive.kernel.goal import Goal
from derive.kernel.plan import Plan
from derive.kernel.region import Region
from derive.search.bounding import wants_upper_bound
from derive.search.calculus.shapes import coefficients
from derive.search.engine import Search
from derive.search.script import Script
from derive.search.shapes import is_scalar
from derive.search.sums import reduction, steps
from derive.search.sums.induction import integer_ends, one_at_a_time
from derive.search.sums.steps import counting_fact
from derive.search.sums.views import BINDERS, alike, is_inequality, opened, outermost
from derive.search.tactic import tactic
from derive.terms import Term
from derive.terms.build import ONE, ZERO, add, apply, div, eq, factors_of, le, lt, mul, num, power, sub
from derive.terms.substitution import instance, substitute

_HIGHEST_MOMENT = 3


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
    for factor in factors_of(term):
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
    """By Newton's series, a polynomial weight is the sum of its j-th differences at 0 times C(k, j)."""
    for binder, k, inside, n, cofactor in _binomial_sums(goal):
        x, y, rest = _as_powers(cofactor, k, n, inside)
        count = len(coefficients(inside, rest, k) or ()) if "binomial" not in rest.ops else 0
        if not 0 < count <= _HIGHEST_MOMENT + 1:
            continue
        if not goal.region.knows(le(count - 1, n)):
            yield from _small_rows(goal, n, count - 1)
            return
        script, parts = Script(goal, search, 2), []
        for j in range(count):
            step, fact = (
                counting_fact("binomial-moment", n, x, y, num(j)) if j else counting_fact("binomial-theorem", n, x, y)
            )
            weight = inside.algebra.normal(substitute(rest, {k: ZERO}))
            if weight is not ZERO and script.apply(step):
                parts.append((weight, fact))
            rest = sub(substitute(rest, {k: add(k, 1)}), rest)
        yield from _as_a_whole_row(script, binder, parts)


@tactic(cost=1, order=7, routine=True)
def by_vandermonde(goal: Goal, search: Search) -> Iterator[Plan]:
    for binder, k, _, n, cofactor in _binomial_sums(goal):
        is_squared = power(choose(n, k), 2) in instance(binder, k).walk()
        for other in [choose(n, k)] if is_squared else outermost([cofactor], ("binomial",)):
            script, (step, fact) = (
                Script(goal, search, 2),
                counting_fact("vandermonde", n, other.args[0], binder.args[3]),
            )
            if k.data in other.args[1].free and script.apply(step):
                yield from _as_a_whole_row(script, binder, [(ONE, fact)])


def _small_rows(goal: Goal, n: Term, degree: int) -> Iterator[Plan]:
    lows = integer_ends(goal.region, n)[0] if n.op == "sym" else []
    if lows and lows[-1].op == "num" and (plan := one_at_a_time(n, lows[-1], degree - int(lows[-1].data), None)):
        yield plan


def _as_a_whole_row(script: Script, binder: Term, parts: list[tuple[Term, Term]]) -> Iterator[Plan]:
    """The parts are weights, each with the equation of a known sum. Together they give the binder's terms."""
    if not parts:
        return
    before, whole = script.goal.hypotheses, binder.with_args((*binder.args[:2], *parts[0][1].args[0].args[2:]))
    pairs = [part for weight, fact in parts for part in (weight, fact.args[0])]
    combined, value = (add(*(mul(weight, fact.args[side]) for weight, fact in parts)) for side in (0, 1))
    others = tuple(fact for fact in before if fact not in {fact for _, fact in parts})
    if not script.have(eq(whole, combined), Plan("termwise", (ZERO, num(-1), whole, *pairs))):
        return
    if whole is binder and script.apply(Plan("rewrite", (binder, value))):
        yield script.plan(Plan("keep", others))
    elif script.apply(Plan("keep", (*others, eq(whole, value)))) and (plan := reduction.to_numbers(script)):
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
            step, fact = counting_fact("binomial-theorem", n, mul(s, x), y)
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
