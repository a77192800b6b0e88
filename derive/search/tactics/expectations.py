"""That an expectation exists, and what it equals."""

from collections.abc import Iterator
from itertools import combinations

from derive.kernel.dependence import Place, almost, declare, defined, mean, outcome_for
from derive.kernel.errors import RuleError
from derive.kernel.goal import Goal
from derive.kernel.moments import BOUNDED, INTEGRABLE, Growth, certified, growth
from derive.kernel.plan import Plan
from derive.search.engine import Search
from derive.search.probability.means import Mean, Step, value_of
from derive.search.probability.symmetry import exchanges, mirror_images
from derive.search.probability.variables import (
    alike_lists,
    cases_at,
    first_member,
    law_for,
    limits,
    means_in,
    variables,
)
from derive.search.script import Script
from derive.search.shapes import monomial_term
from derive.search.tactic import tactic
from derive.terms import Term
from derive.terms.build import MINUS_ONE, ONE, ZERO, add, apply, div, eq, le, mul
from derive.terms.operators import COMPARISONS
from derive.terms.substitution import instance, substitute

_MOST_STEPS = 60


def _is_finiteness(claim: Term) -> bool:
    return claim.op == "defined" and claim.args[0].op == "expect"


def _certificates(goal: Goal, term: Term, w: Term) -> Iterator[Term]:
    region, uses = goal.region, variables(term, w)
    if law := law_for(region, term, w):
        yield law
    if term.op not in ("add", "mul", "sum", "exp", "abs"):
        low, high = limits(region, term, w)
        if low and high:
            yield almost(w, Term("and", (le(low, term), le(term, high))))
    yield from (case.conclusion for case in cases_at(region, uses, ("defined",)) if _is_finiteness(case.conclusion))
    if len(uses) == 1 and uses[0].free <= term.free:
        for items, _ in alike_lists(goal, uses[0], w):
            for twin in (first_member(item) for item in items):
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
        if term not in certified(certificate, w):
            found, certificate = INTEGRABLE, defined(mean(w, term))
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
    for items, _ in alike_lists(goal, uses[0], w) if len(uses) == 1 and uses[0].free <= average.body.free else ():
        for twin in map(first_member, items):
            other = mean(w, substitute(average.body, {uses[0]: twin}))
            stated = (case.conclusion for case in cases_at(region, [twin], ("defined",)))
            if twin is not uses[0] and (region.is_defined(other) or defined(other) in stated):
                yield Plan("same_distribution", (other, average.average))
    yield from filter(None, (_by_growth(goal, greedy=greedy) for greedy in (False, True)))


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
        if step.plan and step.plan.rule == "same_distribution":
            yield Plan(step.plan.rule, step.plan.args[::-1])
        elif step.plan and step.plan.rule != "centred_factor":
            yield Plan(step.plan.rule, step.plan.args)
    for inner in (factor for factor in average.factors if factor.op == "conditional"):
        yield Plan("tower", (mean(average.w, inner),))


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


def _holders(formula: Term) -> list[Term]:
    """The expectations of a formula, and the sums and products that hold others."""
    ops = ("expect", "sum", "product", "maximum", "minimum")
    return [part for part in formula.walk(into_binders=False) if part.op in ops and "expect" in part.ops]


def _steps(goal: Goal, holder: Term) -> Iterator[Step]:
    if holder.op == "expect":
        yield from Mean(goal, holder).steps()
    elif (value := value_of(goal, holder)) is not holder:
        if holder.op == "sum":
            yield Step(value, Plan("termwise", (ZERO, ONE, value, MINUS_ONE, holder)))
        else:
            yield Step(value, Plan("factorwise", (eq(holder, value),)) if holder.op == "product" else None)


def _is_about_means(fact: Term) -> bool:
    return fact.op in COMPARISONS and "expect" in fact.ops


def _evaluate(script: Script) -> None:
    """Rewrite the claim, and then the hypotheses, until no step applies."""
    tried: set[Term] = set()
    while len(tried) < _MOST_STEPS:
        goal = script.goal
        in_claim = [holder for holder in _holders(goal.claim) if holder not in tried]
        related = (fact for fact in goal.hypotheses if _is_about_means(fact) and "expect" in goal.claim.ops)
        holders = in_claim or [holder for fact in related for holder in _holders(fact) if holder not in tried]
        if holders:
            progress = any(_replace(script, holders[0], step) for step in _steps(goal, holders[0]))
            tried |= {holders[0]} if not progress else set()
            if len(script.steps) > _MOST_STEPS:
                return
            continue
        uses = [
            use
            for each in means_in(goal.claim)
            for use in variables(each.args[1], each.args[0])
            if use.free <= each.args[1].free
        ]
        cases = cases_at(goal.region, uses, ("le", "lt", "eq"))
        new = [
            case for case in cases if case.values and "expect" in case.conclusion.ops and case.conclusion not in tried
        ]
        if not new:
            return
        for case in new:
            tried.add(case.conclusion)
            if case.conclusion not in script.goal.hypotheses:
                script.apply(case.step)


def _replace(script: Script, old: Term, step: Step) -> bool:
    return script.apply(Plan("eliminate", (old, step.value), (step.plan,)))


def _evaluation(goal: Goal, search: Search) -> Script:
    script = Script(goal, search, allowance=2)
    if goal.is_comparison and "expect" in goal.claim.ops:
        _evaluate(script)
    return script


@tactic(cost=0, order=13, routine=True, decisive=True)
def evaluate_every_mean(goal: Goal, search: Search) -> Iterator[Plan]:
    if goal.is_comparison and "expect" in goal.claim.ops and "expect" not in value_of(goal, goal.claim).ops:
        script = _evaluation(goal, search)
        if "expect" not in script.goal.claim.ops:
            yield script.plan()


@tactic(cost=0, order=14, routine=True)
def evaluate_means(goal: Goal, search: Search) -> Iterator[Plan]:
    """This cannot repeat: it ends only where no step applies."""
    script = _evaluation(goal, search)
    if script.steps and len(script.steps) <= _MOST_STEPS and script.goal.claim is not goal.claim:
        yield script.plan()


@tactic(cost=1, order=8, routine=True)
def evaluate_hypotheses(goal: Goal, search: Search) -> Iterator[Plan]:
    script = _evaluation(goal, search)
    if script.steps and script.goal.claim is goal.claim:
        yield script.plan()


@tactic(cost=1, order=12, routine=True)
def by_symmetry(goal: Goal, search: Search) -> Iterator[Plan]:
    """Two means in the claim are equal, since a change of variables keeps the joint distribution."""
    region = goal.region
    if not goal.is_comparison or not any(fact.ops & {"identical", "law"} for fact in region.facts):
        return
    for first, second in combinations(means_in(goal.claim)[:4], 2):
        w = outcome_for(goal)
        for old, new in ((first, second), (second, first)):
            if next(exchanges(goal, instance(old, w), instance(new, w), w), None):
                yield Plan("same_distribution", (old, new), (None, None, Plan("rewrite", (new, old))))
                break


@tactic(cost=2, order=40)
def add_a_mirror_image(goal: Goal, search: Search) -> Iterator[Plan]:
    averages = means_in(goal.claim)
    if goal.is_comparison and len(averages) == 1 and any(fact.ops & {"identical", "law"} for fact in goal.hypotheses):
        w = outcome_for(goal)
        for image in mirror_images(goal, instance(averages[0], w), w):
            alike = goal.becomes(declare("identical", w, instance(averages[0], w), image))
            if eq(mean(w, image), averages[0]) not in goal.hypotheses and search.solve(alike, 0):
                half = div(add(averages[0], mean(w, image)), 2)
                yield Plan(
                    "same_distribution",
                    (averages[0], mean(w, image)),
                    (None, None, Plan("rewrite", (averages[0], half))),
                )
