"""Bounds on integrals, series and suprema that have no closed form."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import permutations

from derive.kernel.binders import with_body
from derive.kernel.goal import Goal
from derive.kernel.plan import Plan
from derive.kernel.rules.slope import CLOSED, OPEN
from derive.kernel.valuation import opened
from derive.search.calculus import Evaluator, binders_in
from derive.search.calculus.extrema import candidate_points
from derive.search.calculus.shapes import coefficients, has_unknowns, pieces
from derive.search.engine import Search
from derive.search.shapes import solve_for
from derive.search.tactic import tactic
from derive.search.tactics.arithmetic import BY_ARITHMETIC
from derive.terms import Term
from derive.terms.build import (
    FALSE,
    HALF,
    INFINITY,
    ONE,
    PI,
    TRUE,
    ZERO,
    add,
    apply,
    between,
    conjuncts,
    div,
    exp,
    factors_of,
    implies,
    in_range,
    is_infinite,
    le,
    lt,
    mul,
    neg,
    power,
    sqrt,
    sub,
)
from derive.terms.inspection import letters
from derive.terms.substitution import instance, names_in, substitute

_MEMBERS = 3


@dataclass(frozen=True)
class _Isolated:
    """A comparison whose right side minus its left is weight * binder + rest."""

    binder: Term
    weight: Term
    rest: Term
    sign: int

    @property
    def bound(self) -> Term:
        return neg(div(self.rest, self.weight))


def _isolated(goal: Goal, claim: Term, *ops: str) -> Iterator[_Isolated]:
    if claim.op not in ("le", "lt") or any(map(is_infinite, claim.args)):
        return
    gap = sub(claim.args[1], claim.args[0])
    for binder in binders_in(claim):
        if binder.op in ops:
            letter = goal.region.fresh("u", claim)
            line = coefficients(goal.region, substitute(gap, {binder: letter}), letter) or []
            if len(line) == 2 and len(sign := goal.region.sign(line[1])) == 1:
                yield _Isolated(binder, line[1], substitute(gap, {binder: ZERO}), min(sign))


@tactic(cost=1, order=30)
def along_an_end(goal: Goal, search: Search) -> Iterator[Plan]:
    """Differentiate in an end of an integral, starting where its two ends meet."""
    for part in _isolated(goal, goal.claim, "integral"):
        letter, body, low, high = part.binder.args
        for fixed, moving in ((low, high), (high, low)):
            for x in letters(moving):
                if x.data in fixed.free | (body.free - letter.free):
                    continue
                anchor = fixed if is_infinite(fixed) else solve_for(goal.region, moving, fixed, x)
                if anchor is None:
                    continue
                anchor = anchor if is_infinite(anchor) else goal.region.algebra.normal(anchor)
                is_closed = not is_infinite(anchor) and goal.region.is_defined(substitute(part.bound, {x: anchor}))
                for rule in ("rising_from", "falling_to"):
                    plan = Plan(
                        rule, (x, anchor, CLOSED if is_closed else OPEN, TRUE if goal.claim.op == "lt" else FALSE)
                    )
                    weight = div(part.sign, part.weight)
                    yield Plan("scale", (weight,), (None, plan)) if x.data in weight.free else plan


def _bounded_by_hypotheses(goal: Goal, binder: Term, x: Term) -> Iterator[Term]:
    """The body, with a part that is unknown replaced by a bound that the hypotheses give for it."""
    body = instance(binder, x)
    unknown = {part for part in body.walk(into_binders=False) if has_unknowns(part, x)}
    for fact in goal.region.instances([body]) if unknown else ():
        for comparison in conjuncts(fact.args[1] if fact.op == "implies" else fact):
            for part, bound in permutations(comparison.args) if comparison.op in ("le", "lt", "eq") else ():
                inner = part.args[0] if part.op == "abs" and part not in unknown else part
                if inner in unknown and inner not in bound.walk() and bound is not ZERO:
                    yield substitute(body, {inner: bound})


@tactic(cost=1, order=7, routine=True)
def dominated_by_hypotheses(goal: Goal, search: Search) -> Iterator[Plan]:
    binder = goal.claim.args[0] if goal.claim.op == "defined" else goal.claim
    if binder is not goal.claim and binder.op in ("integral", "sum") and binder in binders_in(binder):
        x = opened(goal, binder)
        for body in _bounded_by_hypotheses(goal, binder, x):
            yield Plan("dominated", (le(0, 0), ONE, with_body(binder, x, body)))


def _simpler_bodies(goal: Goal, binder: Term, x: Term) -> Iterator[Term]:
    """Bodies to compare with: one factor frozen at an end, or a geometric series with the same first two terms."""
    body, (low, high) = instance(binder, x), binder.args[2:]
    yield from _bounded_by_hypotheses(goal, binder, x)
    if has_unknowns(body, x):
        return
    moving = [factor for factor in factors_of(body) if x.data in factor.free]
    for factor in moving:
        others = [other for other in factors_of(body) if other is not factor]
        if factor.op in ("sin", "cos"):
            yield from (mul(sign, *others) for sign in (1, -1))
        if len(moving) > 1 or binder.op == "integral":
            yield from (mul(*others, substitute(factor, {x: end})) for end in (low, high) if not is_infinite(end))
    if binder.op == "sum":
        ratio = goal.region.algebra.normal(div(instance(binder, add(low, 1)), instance(binder, low)))
        yield mul(instance(binder, low), power(ratio, sub(x, low)))


def _through(goal: Goal, search: Search, part: _Isolated, other: Term, proof: Plan) -> Iterator[Plan]:
    """The claim about another binder, which the proof compares with this one."""
    value = Evaluator(search).closed_form(goal.region, other)
    if value is None or not search.plausible(
        goal.becomes(apply(goal.claim.op, ZERO, add(mul(part.weight, value), part.rest)))
    ):
        return
    fact = le(other, part.binder) if part.sign > 0 else le(part.binder, other)
    rest = apply(goal.claim.op, ZERO, add(mul(part.weight, other), part.rest))
    compared = Plan("have", (fact,), (proof, Plan("have", (rest,), (None, BY_ARITHMETIC))))
    yield Plan("have", (apply("defined", other),), (None, compared))


@tactic(cost=0, order=4)
def constant_outside(goal: Goal, search: Search) -> Iterator[Plan]:
    """What is left inside may be a plain number, which can be enclosed."""
    for binder in binders_in(goal.claim) if goal.is_comparison else ():
        if binder.op not in ("integral", "sum") or not binder.free or names_in(*binder.args[2:]):
            continue
        x, low, high = opened(goal, binder), *binder.args[2:]
        if binder.op == "sum":
            rule, inside, body = "combine_series", in_range(x, ZERO, INFINITY), instance(binder, add(low, x))
        else:
            rule, inside, body = "combine_integrals", between(x, low, high, strict=True), instance(binder, x)
        parts = pieces(goal.region.assuming(inside), body, x)
        if len(parts) == 1 and names_in(*parts) == x.free:
            yield Plan(rule, (binder, x, *parts.values(), *parts))


@tactic(cost=1, order=33)
def against_a_simpler_body(goal: Goal, search: Search) -> Iterator[Plan]:
    parts = list(_isolated(goal, goal.claim, "integral", "sum"))
    if len(parts) != 1 or any(fact.op == "le" and parts[0].binder in fact.args for fact in goal.hypotheses):
        return
    (part,) = parts
    binder, x = part.binder, goal.region.fresh(part.binder.args[0].data, goal.claim)
    for body in _simpler_bodies(goal, binder, x):
        other = binder.with_args((x, body, *binder.args[2:]))
        yield from _through(
            goal, search, part, other, Plan("termwise", (ZERO, mul(part.sign), binder, mul(-part.sign), other))
        )


def _is_bounded_by_claim(part: _Isolated) -> bool:
    return (part.binder.op == "sup") == (part.sign < 0)


@tactic(cost=0, order=1)
def bounded_by_the_claim(goal: Goal, search: Search) -> Iterator[Plan]:
    """A supremum exists if the bound that is claimed for it holds at each point."""
    *conditions, claim = conjuncts(goal.claim) or (TRUE,)
    if not conditions or conditions[0].op != "defined":
        return
    for part in _isolated(goal, claim, "sup", "inf"):
        if conditions[0].args[0] is part.binder and _is_bounded_by_claim(part) and goal.region.is_defined(part.bound):
            others = [
                binder for binder in binders_in(claim) if binder.op in ("sup", "inf") and binder is not part.binder
            ]
            for witness in (*others, *members_of(goal, part.binder))[:2]:
                yield Plan("bounded_set", (part.binder, part.bound, witness))


def members_of(goal: Goal, extremum: Term) -> list[Term]:
    """Points of the set that the goal mentions, or that stand out."""
    mentioned = [part for fact in (goal.claim, *goal.hypotheses) for part in fact.walk(into_binders=False)]
    points = [arg for part in mentioned if part.op in ("call", "at") for arg in part.args]
    points += [part.args[0] for part in mentioned if part.op == "member"] + candidate_points(goal, extremum)
    points += [part for part in mentioned if part.op == "sym"]
    return [
        p for p in dict.fromkeys(points) if goal.region.is_defined(p) and goal.region.knows(instance(extremum, p, 2))
    ]


@tactic(cost=1, order=12, routine=True)
def bound_each_value(goal: Goal, search: Search) -> Iterator[Plan]:
    extrema = [binder for binder in binders_in(goal.claim) if binder.op in ("sup", "inf")]
    if not extrema or not goal.is_comparison:
        return
    if goal.claim.op == "eq":
        left, right = goal.claim.args
        yield Plan("have", (le(left, right),), (None, Plan("have", (le(right, left),), (None, BY_ARITHMETIC))))
    for part in goal.claim.walk(into_binders=False):
        if part.op == "abs" and part.ops & {"sup", "inf"}:
            branches = (Plan("rewrite", (part, mul(sign, part.args[0]))) for sign in (1, -1))
            yield Plan("cases", (le(0, part.args[0]),), (None, *branches))
            return
    for found in filter(_is_bounded_by_claim, _isolated(goal, goal.claim, "sup", "inf")):
        yield Plan("least_bound", (found.binder, found.bound), (None, None, BY_ARITHMETIC))
        return


@tactic(cost=1, order=13, routine=True)
def at_a_member(goal: Goal, search: Search) -> Iterator[Plan]:
    """Each supremum is at least its value at one point of its set."""
    if not goal.is_comparison:
        return
    extrema = [b for fact in (goal.claim, *goal.hypotheses) for b in binders_in(fact) if b.op in ("sup", "inf")]
    extrema = [binder for binder in dict.fromkeys(extrema) if goal.region.is_defined(binder)]
    members = [
        [Plan("bound_at", (binder, point)) for point in members_of(goal, binder)[:_MEMBERS]] for binder in extrema
    ]
    plan = None
    for each in (each for plans in members for each in plans):
        after = search.subgoals(goal, each.rule, *each.args)
        if after and set(after[-1].hypotheses) - set(goal.region.facts):
            plan = Plan(each.rule, each.args, (*[None] * (len(after) - 1), plan))
    if plan:
        yield plan


@tactic(cost=0, order=40)
def by_mills_ratio(goal: Goal, search: Search) -> Iterator[Plan]:
    """Replace a Gaussian tail by a bound, which is proved first for every positive argument."""
    if not goal.is_comparison or goal.claim.op not in ("le", "lt") or "erf" not in goal.claim.ops:
        return
    for atom in goal.claim.walk(into_binders=False):
        if atom.op == "erf" and atom.free and goal.region.knows(lt(0, atom.args[0])):
            s = goal.region.fresh("s", goal.claim)
            tail, density = sub(1, apply("erf", s)), div(exp(neg(power(s, 2))), sqrt(PI))
            upper, lower = div(density, s), div(mul(s, density), add(power(s, 2), HALF))
            for bound, fact in ((upper, lt(tail, upper)), (lower, lt(lower, tail))):
                general = apply("forall", s, implies(lt(0, s), fact))
                weaker = substitute(goal.claim, {atom: sub(1, substitute(bound, {s: atom.args[0]}))})
                finish = Plan("have", (le(*weaker.args),), (None, BY_ARITHMETIC))
                proof = Plan("intro", (), (Plan("intro", (), (Plan("falling_to", (s, INFINITY, OPEN, TRUE)),)),))
                yield Plan("have", (general,), (proof, Plan("instantiate", (general, atom.args[0]), (None, finish))))
