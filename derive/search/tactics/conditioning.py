"""Conditional expectations."""

from collections.abc import Iterator
from itertools import islice

from derive.kernel.dependence import Place, declare, mean, outcome_for, sources
from derive.kernel.derivative import differentiate
from derive.kernel.errors import RuleError
from derive.kernel.goal import Goal
from derive.kernel.plan import Plan
from derive.kernel.rules.conditioning import given
from derive.search.engine import Search
from derive.search.probability.means import Mean, value_of
from derive.search.probability.symmetry import as_item, items_in
from derive.search.probability.variables import declarations, first_member, is_random, means_in, variables
from derive.search.script import Script
from derive.search.shapes import monomial_term
from derive.search.sums.gathering import gathered
from derive.search.tactic import tactic
from derive.terms import Term
from derive.terms.build import MINUS_ONE, ONE, ZERO, add, apply, le, mul, power, sub, sym
from derive.terms.inspection import conclusion_of
from derive.terms.operators import COMPARISONS
from derive.terms.substitution import instance, names_in, substitute
from derive.terms.term import head_name

_ROUNDS = 3


def _is_determined(goal: Goal, term: Term, listed: Term, w: Term) -> bool:
    try:
        found = sources(term, listed.args, Place.top(goal, w, term, listed))
    except RuleError:
        return False
    return all(goal.region.knows(source.place.everywhere(source.exists)) for source in found)


def _conditionals(term: Term, w: Term) -> list[Term]:
    return [part for part in term.walk(into_binders=False) if part.op == "conditional" and part.args[3] is w]


def _pulled_out(goal: Goal, u: Term, listed: Term, w: Term) -> tuple[Term, list[tuple[Term, Term]]]:
    """u as h + h1 u1 + ..., where the h are functions of the listed variables."""
    weights: dict[Term, Term] = {}
    for monomial, coefficient in Mean(goal, mean(w, u)).monomials.items():
        factors = [monomial_term(frozenset({factor})) for factor in sorted(monomial, key=lambda each: each[0].key)]
        known = [factor for factor in factors if _is_determined(goal, factor, listed, w)]
        rest = mul(*(factor for factor in factors if factor not in known))
        weights[rest] = add(weights.get(rest, ZERO), mul(coefficient, *known))
    return weights.pop(ONE, ZERO), [(weight, rest) for rest, weight in weights.items()]


def _frozen(goal: Goal, u: Term, listed: Term, w: Term) -> Plan | None:
    """Average over the variables that are not listed."""
    v = outcome_for(goal, u, listed, w)
    others: list[Term] = []

    def moved(term: Term, place: Place, ranges: tuple[Term, ...]) -> Term:
        if not is_random(term, w) or _is_determined(goal.assuming(*(c for _, c in place.bound)), term, listed, w):
            return term
        if term.op == "call" and term.args[-1] is w:
            others.append(as_item(term, place, ranges))
            return substitute(term, {w: v})
        if term.op in ("sum", "product", "maximum", "minimum"):
            inside, index = place.enter(term)
            return term.with_args((index, moved(instance(term, index), inside, (*ranges, term)), *term.args[2:]))
        return term.with_args(tuple(moved(arg, place, ranges) for arg in term.args))

    nested = mean(w, mean(v, moved(u, Place.top(goal, w, u, listed, v), ())))
    blocks = listed, Term("list", tuple(dict.fromkeys(others)))
    is_apart = Mean(goal, mean(w, u)).are_independent(*blocks)
    return Plan("frozen", (nested, declare("independent", w, *blocks))) if is_apart else None


def _steps(goal: Goal, conditional: Term, w: Term) -> Iterator[Plan]:
    u, listed = instance(conditional, w), instance(conditional, w, 2)
    if u.op == "conditional" and not _is_determined(goal, u, listed, w):
        yield Plan("nested_tower", (mean(w, u), mean(w, given(w, instance(u, w), listed))))
    known, pairs = _pulled_out(goal, u, listed, w)
    if known is not ZERO or [weight for weight, _ in pairs] != [ONE]:
        yield _compared(w, given(w, u, listed), "eq", known, pairs)
    elif "conditional" not in u.ops and (plan := _frozen(goal, u, listed, w)):
        yield plan


@tactic(cost=0, order=1, routine=True, decisive=True)
def evaluate_conditionals(goal: Goal, search: Search) -> Iterator[Plan]:
    """Add what is known of each conditional mean in an almost sure claim, before an outcome is fixed."""
    if goal.claim.op != "almost" or "conditional" not in goal.claim.ops or "defined" in goal.claim.ops:
        return
    w, script = outcome_for(goal), Script(goal, search, allowance=2)
    facts = [fact for fact in goal.hypotheses if fact.op == "almost" and "conditional" in fact.ops]
    evaluated = {instance(fact, w).args[0] for fact in facts if fact.args[1].op == "eq"}
    pending = _conditionals(instance(goal.claim, w), w)
    for _ in range(_ROUNDS):
        before = script.goal.hypotheses
        for conditional in pending:
            if conditional not in evaluated:
                evaluated.add(conditional)
                any(script.apply(step) for step in _steps(script.goal, conditional, w))
        new = (fact for fact in script.goal.hypotheses if fact not in before and fact.op == "almost")
        pending = [part for fact in new for part in _conditionals(instance(fact, w), w)]
    if script.steps:
        yield script.plan()


@tactic(cost=1, order=3, routine=True)
def conditional_order(goal: Goal, search: Search) -> Iterator[Plan]:
    """Compare two conditional means, or one with a function of its conditions, by comparing their bodies."""
    if goal.claim.op != "almost" or goal.claim.args[1].op != "le":
        return
    w = outcome_for(goal)
    claim = instance(goal.claim, w)
    facts = [instance(fact, w) for fact in goal.hypotheses if fact.op == "almost"]
    others = list(dict.fromkeys(part for formula in (claim, *facts) for part in _conditionals(formula, w)))
    for one in _conditionals(claim, w):
        u, listed = instance(one, w), instance(one, w, 2)
        for side, relation in enumerate(("le", "ge")):
            bounds = [fact.args[1 - side] for fact in facts if fact.op == "le" and fact.args[side] is u]
            if claim.args[side] is one:
                other = claim.args[1 - side]
                bounds.append(instance(other, w) if other.op == "conditional" else other)
            for bound in bounds:
                yield _compared(w, one, relation, *_pulled_out(goal, bound, listed, w))
        for centre in others:
            if centre.args[2] is one.args[2] and (tangent := _tangent(goal, u, instance(centre, w), centre, w)):
                yield from (_compared(w, one, relation, *tangent) for relation in ("ge", "le"))


def _compared(w: Term, conditional: Term, relation: str, known: Term, pairs: list[tuple[Term, Term]]) -> Plan:
    parts = (mean(w, part) for pair in pairs for part in pair)
    return Plan("conditional_linearity", (mean(w, conditional), sym(relation), mean(w, known), *parts))


def _tangent(goal: Goal, u: Term, inner: Term, centre: Term, w: Term) -> tuple[Term, list[tuple[Term, Term]]] | None:
    """For Jensen's inequality: the line in `inner` that touches u where `inner` is at its conditional mean."""
    x = goal.region.fresh("x", goal.claim, w)
    curve = substitute(u, {inner: x})
    if curve is x or is_random(curve, w):
        return None
    slope = substitute(_slope(curve, x), {x: centre})
    return sub(substitute(curve, {x: centre}), mul(slope, centre)), [(slope, inner)]


def _slope(curve: Term, x: Term) -> Term:
    """At a corner, the slope on one side."""
    if curve.op == "abs":
        return mul(apply("sign", curve.args[0]), _slope(curve.args[0], x))
    if curve.op == "max" and len(curve.args) == 2:
        first, second = (_slope(part, x) for part in curve.args)
        return add(second, mul(apply("indicator", le(*curve.args[::-1])), sub(first, second)))
    return differentiate(curve, x).value


@tactic(cost=1, order=3, routine=True)
def condition_first(goal: Goal, search: Search) -> Iterator[Plan]:
    """Write each mean by the tower rule, and compare the conditional means."""
    if not goal.is_comparison or not (averages := means_in(goal.claim)):
        return
    w = outcome_for(goal)
    bodies = [instance(each, w) for each in (*averages, *(fact for fact in goal.hypotheses if fact.op == "almost"))]
    for listed in dict.fromkeys(instance(part, w, 2) for body in bodies for part in _conditionals(body, w)):
        script = Script(goal, search, allowance=1)
        for average in averages:
            if not _is_determined(goal, u := instance(average, w), listed, w):
                whole = mean(w, given(w, u, listed))
                if script.apply(Plan("tower", (whole,))):
                    script.apply(Plan("rewrite", (average, whole)))
        for step in islice(gathered(script.goal), 1) if script.steps else ():
            yield script.plan(step)


@tactic(cost=1, order=4, routine=True)
def least_squares(goal: Goal, search: Search) -> Iterator[Plan]:
    """The mean square of u - E[u | Y] is not negative."""
    w = outcome_for(goal)
    bodies = [instance(average, w) for average in means_in(goal.claim)] if goal.claim.op == "le" else []
    for conditional in dict.fromkeys(part for body in bodies for part in _conditionals(body, w)):
        residual = mean(w, power(sub(instance(conditional, w), conditional), 2))
        expanded = le(0, value_of(goal, residual))
        if expanded not in goal.hypotheses and goal.region.is_defined(residual):
            script = Script(goal, search, allowance=1)
            if script.apply(Plan("have", (expanded,), (Plan("have", (le(0, residual),)),))):
                yield script.plan()


def _average(script: Script, fact: Term, w: Term) -> None:
    left, right = (mean(w, side) for side in fact.args)
    averaged = fact.with_args((left, right))
    if averaged not in script.goal.hypotheses and averaged is not script.goal.claim:
        script.apply(Plan("have", (averaged,), (Plan("termwise", (ZERO, ONE, right, MINUS_ONE, left)),)))


@tactic(cost=1, order=18, routine=True)
def average_a_hypothesis(goal: Goal, search: Search) -> Iterator[Plan]:
    """Take the mean of a hypothesis about a conditional mean, also against functions of its conditions."""
    if not goal.is_comparison or "expect" not in goal.claim.ops:
        return
    w, script = outcome_for(goal), Script(goal, search, allowance=2)
    facts = [instance(fact, w) for fact in goal.hypotheses if fact.op == "almost" and "conditional" in fact.ops]
    for fact in (fact for fact in facts if fact.op in COMPARISONS and _conditionals(fact, w)):
        listed = instance(_conditionals(fact, w)[0], w, 2)
        weights = [ONE]
        for average in means_in(goal.claim) if fact.op == "eq" else ():
            weights += [weight for weight, _ in _pulled_out(goal, instance(average, w), listed, w)[1]]
        if (
            fact.op == "eq"
            and len(facts) > 1
            and fact.args[0].op == "conditional"
            and fact.args[0].args[1].op == "call"
        ):
            weights += fact.args
        for weight in dict.fromkeys(weight for weight in weights if weight is ONE or is_random(weight, w)):
            _average(script, fact.with_args(tuple(mul(weight, side) for side in fact.args)), w)
    if script.steps:
        yield script.plan()


@tactic(cost=3, order=10)
def hold_some_variables(goal: Goal, search: Search) -> Iterator[Plan]:
    """Average first over the variables that the rest of the claim lacks, or over those with a named distribution."""
    if not goal.is_comparison or not declarations(goal.region, "independent"):
        return
    w = outcome_for(goal)
    for average in means_in(goal.claim):
        u = instance(average, w)
        items = list(dict.fromkeys(items_in(u, Place.top(goal, w))))
        elsewhere = substitute(goal.claim, {average: ZERO}).free
        named = names_in(*(fact for fact in goal.hypotheses if conclusion_of(fact).op == "law"))
        shared = [item for item in items if head_name(first_member(item)) in elsewhere]
        unnamed = [item for item in items if head_name(first_member(item)) not in named]
        for held in dict.fromkeys(map(tuple, (shared, unnamed))):
            if 0 < len(held) < len(items) and (plan := _frozen(goal, u, Term("list", held), w)):
                yield Plan(plan.rule, plan.args, (None, None, None, Plan("rewrite", (average, plan.args[0]))))


@tactic(cost=1, order=2, routine=True)
def average_the_bounds(goal: Goal, search: Search) -> Iterator[Plan]:
    """Take the mean of each almost sure comparison between different variables."""
    stated = sum(fact.op in ("le", "eq") and "expect" in fact.ops for fact in goal.hypotheses)
    if not goal.is_comparison or not means_in(goal.claim) or not stated:
        return
    w, script = outcome_for(goal), Script(goal, search, allowance=1)
    for fact in (instance(fact, w) for fact in goal.hypotheses if fact.op == "almost"):
        if fact.op in ("le", "eq") and len(variables(fact, w)) > 1 and "conditional" not in fact.ops:
            _average(script, fact, w)
    if script.steps:
        yield script.plan()
