"""Differentiating: from an end of the region, a zero of the gap or its minimum."""

from collections.abc import Iterator
from functools import lru_cache

from derive.kernel import polynomial as poly
from derive.kernel.derivative import differentiate
from derive.kernel.domain import domain
from derive.kernel.errors import RuleError
from derive.kernel.goal import Goal
from derive.kernel.plan import Plan
from derive.kernel.region import Region, atoms
from derive.kernel.rules.slope import CLOSED, OPEN
from derive.kernel.signs import NEGATIVE, POSITIVE
from derive.search.engine import Search
from derive.search.narrowing import tidied
from derive.search.shapes import (
    bounds,
    collected,
    core,
    has_binders,
    is_scalar,
    is_transcendental,
    monomial_term,
    roots,
    transcendental_atoms,
)
from derive.search.tactic import tactic
from derive.search.tactics.splitting import is_open
from derive.terms import Term
from derive.terms.build import (
    FALSE,
    HALF,
    INFINITY,
    MINUS_INFINITY,
    ONE,
    TRUE,
    ZERO,
    add,
    conjuncts,
    div,
    is_infinite,
    le,
    lt,
    mul,
    neg,
    negate,
    num,
    sub,
)
from derive.terms.inspection import letters
from derive.terms.substitution import substitute

_SMOOTH_ENOUGH = frozenset({"floor", "ceiling", "factorial", "binomial", "cases", "indicator", "min", "max"})


def moving_letters(goal: Goal) -> list[Term]:
    """Letters worth differentiating in: first those inside the fewest transcendental terms."""
    if not is_scalar(goal):
        return []
    gap = core(goal)
    inner = transcendental_atoms(gap)
    if not inner and not any(atom.op == "pow" and atom.args[1].data.denominator > 2 for atom in atoms(gap)):
        return []
    rough = [atom for atom in atoms(gap) if atom.op in _SMOOTH_ENOUGH or atom.op in ("at", "call") or has_binders(atom)]
    found = [x for x in letters(gap) if not any(x.data in atom.free for atom in rough)]
    return sorted(found, key=lambda x: sum(atom.size for atom in inner if x.data in atom.free))[:5]


def isolations(region: Region, gap: Term, x: Term) -> Iterator[tuple[Term, Term]]:
    """(w, w gap) for weights w > 0 that leave a term alone, so that differentiating removes it or its partner."""
    polynomial = region.algebra.expand(gap)
    moving = {b for b in poly.bases_of(polynomial) if x.data in b.free and is_transcendental(b)}
    groups = collected(polynomial, moving)
    divisors = []
    for monomial, coefficient in sorted(groups.items(), key=lambda group: -monomial_term(group[0]).size):
        exponential = monomial_term(frozenset(power for power in monomial if power[0].op in ("exp", "sin", "cos")))
        if len(groups) == 2 or any(base.op not in ("exp", "sin", "cos") for base, _ in monomial):
            divisors.append(mul(coefficient, exponential))
        if monomial and len(groups) > 2 and poly.UNIT not in groups:
            divisors.append(exponential)
    for divisor in list(dict.fromkeys(divisors))[:3]:
        signs = region.sign(divisor)
        if x.data in divisor.free and signs in (POSITIVE, NEGATIVE):
            weight = div(1 if signs == POSITIVE else -1, divisor)
            parts = (region.algebra.factor(mul(weight, c, monomial_term(m))).term for m, c in groups.items())
            yield weight, add(*parts)


@lru_cache(maxsize=2048)
def forms(goal: Goal, x: Term) -> tuple[tuple[Term, Term], ...]:
    """Positive multiples g of the gap that are worth differentiating, as (w, g), simplest derivative first."""
    region, gap = goal.region, core(goal)
    algebra = region.algebra
    to_core = algebra.factor(div(gap, goal.gap)).term
    found = [(ONE, goal.gap), (to_core, gap), *((mul(to_core, w), g) for w, g in isolations(region, gap, x))]
    ranked: dict[Term, tuple[int, Term, Term]] = {}
    for weight, form in found:
        try:
            slope = core(goal.becomes(le(0, differentiate(form, x).value)))
        except RuleError:
            continue
        hardness = 20 * sum(atom.size for atom in transcendental_atoms(slope) if x.data in atom.free) + slope.size
        ranked.setdefault(slope, (hardness, weight, form))
    return tuple((weight, form) for _, weight, form in sorted(ranked.values(), key=lambda item: item[0])[:3])


def rescaled(goal: Goal, weight: Term, form: Term, plan: Plan) -> Plan:
    return plan if form is goal.gap else Plan("scale", (weight, form), (None, plan))


def landmarks(goal: Goal, x: Term) -> list[Term]:
    """Points where the gap may well vanish."""
    region, gap = goal.region, core(goal)
    found = [end for ends in bounds(region, x) for end, _ in ends]
    written = [atom for atom in transcendental_atoms(goal.claim) if atom.op == "log"]
    for atom in (*written, *transcendental_atoms(gap)):
        if x.data in atom.args[0].free:
            found += roots(region, sub(atom.args[0], 1 if atom.op in ("log", "pow") else 0), x)
    found += [ZERO, ONE, HALF, num(-1), *(y for y in letters(gap) if y is not x)]
    return list(dict.fromkeys(point for point in found if x.data not in point.free))


def end_kind(goal: Goal, form: Term, x: Term, point: Term) -> Term:
    if is_infinite(point):
        return OPEN
    conditions = conjuncts(domain(substitute(form, {x: point})))
    return OPEN if any(goal.region.knows(negate(condition)) for condition in conditions) else CLOSED


def vanishes(goal: Goal, form: Term, x: Term, point: Term) -> bool:
    try:
        return end_kind(goal, form, x, point) is CLOSED and goal.region.algebra.equal(
            substitute(form, {x: point}), ZERO
        )
    except RuleError:
        return False


def _one_side(goal: Goal, search: Search, x: Term, point: Term, rising: bool, is_zero: bool) -> Plan | None:
    kind = end_kind(goal, goal.gap, x, point)
    strict_slope = goal.claim.op == "lt" and (is_zero or kind is OPEN or not search.plausible(_at(goal, x, point)))
    return tidied(
        goal, search, "rising_from" if rising else "falling_to", x, point, kind, TRUE if strict_slope else FALSE
    )


def _at(goal: Goal, x: Term, point: Term) -> Goal:
    return goal.becomes(substitute(goal.claim, {x: point}))


def _scaled_goal(goal: Goal, search: Search, weight: Term, form: Term) -> Goal | None:
    if form is goal.gap:
        return goal
    remaining = search.subgoals(goal, "scale", weight, form)
    return remaining[1] if remaining else None


def away_from(goal: Goal, search: Search, x: Term, point: Term, is_zero: bool = False) -> Plan | None:
    """The gap grows as x leaves the point, on each side of it that the region has."""
    slope = differentiate(goal.gap, x).value
    if is_infinite(point):
        rising = point is MINUS_INFINITY
        fits = search.plausible(goal.becomes(le(0, slope if rising else neg(slope))))
        return _one_side(goal, search, x, point, rising, is_zero) if fits else None
    if not search.plausible(goal.becomes(le(0, mul(sub(x, point), slope)))):
        return None
    for rising, side in ((True, le(point, x)), (False, le(x, point))):
        if goal.region.knows(side) or (point.free and search.plausible(goal.becomes(side))):
            return _one_side(goal, search, x, point, rising, is_zero)
    cases = search.subgoals(goal, "cases", le(point, x))
    if cases is None:
        return None
    right, left = (_one_side(case, search, x, point, case is cases[1], is_zero) for case in cases[1:])
    return Plan("cases", (le(point, x),), (None, right, left)) if right and left else None


def _each_form(goal: Goal, search: Search) -> Iterator[tuple[Term, Term, Term, Goal]]:
    for x in moving_letters(goal):
        search.spend(4 + core(goal).size // 15)
        for weight, form in forms(goal, x):
            if scaled := _scaled_goal(goal, search, weight, form):
                yield x, weight, form, scaled


@lru_cache(maxsize=2048)
def _zeros(goal: Goal, x: Term) -> tuple[Term, ...]:
    candidates = (form for _, form in forms(goal, x))
    return tuple(dict.fromkeys(p for form in candidates for p in landmarks(goal, x) if vanishes(goal, form, x, p)))


@tactic(cost=1, order=40)
def from_a_zero(goal: Goal, search: Search) -> Iterator[Plan]:
    for x, weight, form, scaled in _each_form(goal, search):
        for point in _zeros(goal, x):
            if plan := away_from(scaled, search, x, point, is_zero=True):
                yield rescaled(goal, weight, form, plan)
                break


@tactic(cost=2, order=40)
def from_an_end_or_minimum(goal: Goal, search: Search) -> Iterator[Plan]:
    for x, weight, form, scaled in _each_form(goal, search):
        lower, upper = bounds(goal.region, x)
        ends = [end for end, _ in (*lower, *upper)] + [MINUS_INFINITY] * (not lower) + [INFINITY] * (not upper)
        critical = list(roots(goal.region, differentiate(form, x).value, x))
        points = [ONE, ZERO] if goal.claim.op == "eq" else sorted(ends, key=lambda end: -end.size * bool(end.free))
        for point in dict.fromkeys((*points, *critical)):
            if point in _zeros(goal, x) or not (is_infinite(point) or _is_usable(scaled, search, x, point)):
                continue
            if plan := away_from(scaled, search, x, point):
                yield rescaled(goal, weight, form, plan)


def _is_usable(goal: Goal, search: Search, x: Term, point: Term) -> bool:
    return search.plausible(goal.needs_defined(point)) and search.plausible(_at(goal, x, point))


@tactic(cost=2, order=42)
def between_two_ends(goal: Goal, search: Search) -> Iterator[Plan]:
    """The gap rises and then falls, so it is least at an end."""
    for x, weight, form, scaled in _each_form(goal, search) if goal.claim.op != "eq" else ():
        lower, upper = bounds(goal.region, x)
        low, high = _nearest(goal, lower, True) or MINUS_INFINITY, _nearest(goal, upper, False) or INFINITY
        slope = differentiate(form, x).value
        if any(search.plausible(goal.becomes(le(0, mul(sign, slope)))) for sign in (1, -1)):
            continue
        ends = (low, end_kind(goal, form, x, low), high, end_kind(goal, form, x, high))
        plain = core(scaled.becomes(le(0, slope)))
        to_plain = goal.region.algebra.factor(div(plain, slope)).term
        for bend in dict.fromkeys((ONE, *(mul(to_plain, w) for w, _ in isolations(goal.region, plain, x)), to_plain)):
            if search.plausible(goal.becomes(le(differentiate(mul(bend, slope), x).value, 0))):
                if plan := tidied(scaled, search, "single_peak", x, *ends, bend):
                    yield rescaled(goal, weight, form, plan)
                break


def _nearest(goal: Goal, ends: tuple[tuple[Term, bool], ...], is_lower: bool) -> Term | None:
    best = None
    for end, _ in ends:
        if best is None or goal.region.knows(le(best, end) if is_lower else le(end, best)):
            best = end
    return best


@tactic(cost=2, order=44)
def split_at_a_zero(goal: Goal, search: Search) -> Iterator[Plan]:
    """At an inner zero of the gap, or of the coefficient of a logarithm or exponential."""
    for x in moving_letters(goal):
        polynomial = goal.region.algebra.expand(core(goal))
        moving = {b for b in poly.bases_of(polynomial) if x.data in b.free and is_transcendental(b)}
        coefficients = [c for monomial, c in collected(polynomial, moving).items() if monomial]
        turns = [root for c in coefficients[:2] for root in roots(goal.region, c, x) if goal.region.is_defined(root)]
        for point in list(dict.fromkeys((*_zeros(goal, x), *turns)))[:3]:
            if is_open(goal, lt(point, x)) and is_open(goal, lt(x, point)):
                yield Plan("cases", (lt(point, x),), (None, None, Plan("cases", (lt(x, point),))))
                break
            if is_open(goal, lt(point, x)) or is_open(goal, lt(x, point)):
                yield Plan("cases", (lt(point, x) if is_open(goal, lt(point, x)) else lt(x, point),))
                break
