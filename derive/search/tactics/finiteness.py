"""That an expectation exists."""

from collections.abc import Iterator
from itertools import combinations

from derive.kernel.dependence import Place, almost, defined, mean, outcome_for
from derive.kernel.errors import RuleError
from derive.kernel.goal import Goal
from derive.kernel.moments import BOUNDED, INTEGRABLE, Growth, certified, growth
from derive.kernel.plan import Plan
from derive.kernel.rule import subgoals
from derive.search.engine import Search
from derive.search.probability.means import Mean
from derive.search.probability.variables import (
    cases_at,
    law_for,
    limits,
    twins,
    variables,
)
from derive.search.script import defined_then
from derive.search.shapes import monomial_term
from derive.search.tactic import tactic
from derive.terms import Term
from derive.terms.build import ONE, ZERO, apply, div, eq, le, mul, neg
from derive.terms.substitution import instance, substitute


def _is_finiteness(claim: Term) -> bool:
    return claim.op == "defined" and claim.args[0].op == "expect"


def _certificates(goal: Goal, term: Term, w: Term) -> Iterator[Term]:
    region, uses = goal.region, variables(term, w)
    if law := law_for(region, term, w):
        yield law
    if term.op not in ("add", "mul", "sum", "abs"):
        low, high = limits(region, term, w)
        if low and high:
            yield almost(w, Term("and", (le(low, term), le(term, high))))
    yield from (case.conclusion for case in cases_at(region, uses, ("defined",)) if _is_finiteness(case.conclusion))
    if len(uses) == 1 and uses[0].free <= term.free:
        for alike in twins(goal, uses[0], w):
            for twin in alike:
                for case in cases_at(region, [twin], ("defined",)):
                    if _is_finiteness(case.conclusion) and variables(
                        body := instance(case.conclusion.args[0], w), w
                    ) == [twin]:
                        yield defined(mean(w, substitute(body, {twin: uses[0]})))


def _by_growth(goal: Goal, *, greedy: bool) -> Plan | None:
    """With `greedy`, what is known of a compound term is used even if its parts might say more."""
    w, used = outcome_for(goal), []

    def evidence(term: Term, place: Place) -> Growth | None:
        inside = goal.assuming(*(condition for _, condition in place.bound))
        options = [
            (found, certificate)
            for certificate in _certificates(inside, term, w)
            for part, found in certified(certificate, w).items()
            if certificate is not goal.claim
            and (part is term or (part.op == term.op and inside.region.algebra.equal(part, term)))
        ]
        if not options:
            return None
        found, certificate = min(options, key=lambda option: option[0])
        if found != BOUNDED and term.op != "call" and not greedy:
            return None
        used.append(certificate)
        return found

    try:
        if growth(instance(goal.claim.args[0], w), Place.top(goal, w), evidence, []) <= INTEGRABLE:
            return None if goal.claim in used else Plan("finite_mean", tuple(dict.fromkeys(used)))
    except RuleError:
        return None
    return None


@tactic(cost=0, order=4, routine=True)
def mean_exists(goal: Goal, search: Search) -> Iterator[Plan]:
    if not _is_finiteness(goal.claim):
        return
    average = Mean(goal, goal.claim.args[0])
    region, w = goal.region, average.w
    uses = variables(average.body, w)
    normal = region.algebra.normal(average.average)
    for case in cases_at(region, uses, ("defined",)):
        if (
            case.values
            and case.conclusion.args[0].op == "expect"
            and region.algebra.normal(case.conclusion.args[0]) is normal
        ):
            yield case.step
    for alike in twins(goal, uses[0], w) if len(uses) == 1 and uses[0].free <= average.body.free else ():
        for twin in alike:
            other = mean(w, substitute(average.body, {uses[0]: twin}))
            stated = (case.conclusion for case in cases_at(region, [twin], ("defined",)))
            if twin is not uses[0] and (region.is_defined(other) or defined(other) in stated):
                yield Plan("same_distribution", (other, average.average))
    yield from filter(None, (_by_growth(goal, greedy=greedy) for greedy in (False, True)))
    yield from _as_a_remainder(goal, average)
    for step in average.over_sums():
        if step.plan and step.plan.rule == "exchange_mean":
            index, each, *ends = step.value.args
            inside = mean(w, Term("sum", (index, instance(each, w), *ends)))
            yield Plan("exchange_mean", (step.value,), (None, Plan("dominated", (eq(0, 0), ONE, inside))))


def _as_a_remainder(goal: Goal, average: Mean) -> Iterator[Plan]:
    """E[XY] exists if E[(X - a)(Y - b)] and the other terms of its expansion do."""
    w = average.w
    for case in cases_at(goal.region, variables(average.body, w), ("defined",)) if average.factors else ():
        whole = case.conclusion.args[0]
        others = dict(Mean(goal, whole).monomials) if whole.op == "expect" else {}
        weight = others.pop(next(iter(average.monomials)), ZERO)
        pairs = [(div(neg(c), weight), mean(w, monomial_term(monomial))) for monomial, c in others.items()]
        if weight.op == "num" and weight.data and all(goal.region.is_defined(each) for _, each in pairs):
            flat = (part for pair in pairs for part in pair)
            yield case.then(Plan("dominated", (eq(0, 0), div(1, weight), whole, *flat))) or case.step


def _side_plans(goal: Goal, plan: Plan) -> tuple[Plan | None, ...]:
    sides = subgoals(goal, plan.rule, plan.args)[:-1]
    return tuple(child and defined_then(side, child) for side, child in zip(sides, plan.children, strict=False))


@tactic(cost=1, order=4, routine=True)
def mean_exists_by_parts(goal: Goal, search: Search) -> Iterator[Plan]:
    if not _is_finiteness(goal.claim):
        return
    average = Mean(goal, goal.claim.args[0])
    if not average.factors:
        pairs = [(c, mean(average.w, monomial_term(monomial))) for monomial, c in average.monomials.items()]
        yield Plan("dominated", (eq(0, 0), *(part for pair in pairs for part in pair)))
        return
    for step in average.whole_steps():
        if step.plan and step.plan.rule not in ("centred_factor", "exchange_mean"):
            yield Plan(step.plan.rule, step.plan.args, _side_plans(goal, step.plan))
    for step in average.conditioned():
        if step.plan and step.plan.rule == "conditional_linearity":
            whole = step.plan.args[0]
            exists = Plan("tower", (whole,), (None, Plan("dominated", (eq(0, 0), ONE, whole))))
            yield Plan(step.plan.rule, step.plan.args, (None, None, None, exists))
        else:
            yield from filter(None, [step.plan])


@tactic(cost=2, order=4, routine=True)
def mean_is_dominated(goal: Goal, search: Search) -> Iterator[Plan]:
    """By one or two means that are known to exist, and a constant."""
    if not _is_finiteness(goal.claim):
        return
    w = outcome_for(goal)
    uses = variables(instance(goal.claim.args[0], w), w)
    stated = (case.conclusion.args[0] for case in cases_at(goal.region, uses, ("defined",)))
    bodies = [instance(each, w) for each in stated if each.op == "expect" and each.free & goal.claim.free]
    known = [mean(w, apply("abs", body)) for body in bodies if body.op != "indicator"][:4]
    for chosen in (*combinations(known, 1), *combinations(known, 2)):
        weight = mul(len(chosen) ** 2)
        yield Plan("dominated", (le(0, 0), ONE, mean(w, ONE), *(part for each in chosen for part in (weight, each))))
