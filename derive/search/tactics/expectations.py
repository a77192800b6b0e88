"""The value of an expectation."""

from collections.abc import Iterator

from derive.kernel.binders import with_body
from derive.kernel.goal import Goal
from derive.kernel.plan import Plan
from derive.search.engine import Search
from derive.search.probability.means import Mean, value_of
from derive.search.probability.steps import Step
from derive.search.probability.variables import cases_at, means_in, variables
from derive.search.script import Script
from derive.search.tactic import tactic
from derive.terms import Term
from derive.terms.build import MINUS_ONE, ONE, ZERO, add, eq, in_range, ne, sub, sym
from derive.terms.inspection import conclusion_of
from derive.terms.operators import COMPARISONS
from derive.terms.substitution import instance

_MOST_STEPS = 60
_TELLING = COMPARISONS | {"almost"}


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
    elif holder.op == "sum":
        yield from _apart_from_one_term(goal, holder)


def _apart_from_one_term(goal: Goal, total: Term) -> Iterator[Step]:
    """In the sum over j of E[X_k X_j], the term with j = k is the only one that does not factor."""
    j = goal.region.fresh("j", goal.claim, total)
    body = instance(total, j)
    uses = [use for average in means_in(body) for use in variables(average.args[1], average.args[0])]
    running = {use.data for use in uses if use.args[0] is j}
    for k in dict.fromkeys(use.args[0] for use in uses if use.data in running and use.args[0].free <= total.free):
        value = value_of(goal.assuming(in_range(j, *total.args[2:]), ne(j, k)), body)
        if value is not body:
            excess = with_body(total, j, sub(body, value))
            whole = add(with_body(total, j, value), instance(excess, k))
            parts = Plan("termwise", (ZERO, ONE, excess, ONE, with_body(total, j, value), MINUS_ONE, total))
            split = Plan("have", (eq(total, add(with_body(total, j, value), excess)),), (parts,))
            lone = Plan("have", (eq(excess, instance(excess, k)),), (Plan("lone_term", (excess, k)), split))
            yield Step(whole, lone)


def _is_about_means(fact: Term) -> bool:
    return fact.op in COMPARISONS and "expect" in fact.ops


def _is_settled(goal: Goal) -> bool:
    return "expect" not in goal.claim.ops or goal.region.algebra.equal(*goal.claim.args)


def _rewrite(script: Script, holders: list[Term], stuck: set[Term], *, in_claim: bool) -> bool:
    """One step on one of the holders. Linearity comes first, since it may settle the claim by itself."""
    goal = script.goal
    for holder in sorted(holders, key=lambda each: each.op != "expect" or not Mean(goal, each).is_compound):
        for step in _steps(goal, holder) if holder not in stuck else ():
            # Eliminating by a hypothesis would lose that hypothesis.
            rule = "rewrite" if step.is_stated else "eliminate"
            if (in_claim or not step.is_stated) and script.apply(Plan(rule, (holder, step.value), (step.plan,))):
                return True
        stuck.add(holder)
    return False


def _instantiate(script: Script, used: set[Term]) -> bool:
    """Add what universal hypotheses say of the means of the variables in the claim."""
    goal, bodies = script.goal, [average.args for average in means_in(script.goal.claim)]
    uses = [use for w, body in bodies for use in variables(body, w) if use.free <= body.free]
    cases = cases_at(goal.region, uses, ("le", "lt", "eq"))
    new = [case for case in cases if case.values and "expect" in case.conclusion.ops and case.conclusion not in used]
    used.update(case.conclusion for case in new)
    return sum(script.apply(case.step) for case in new if case.conclusion not in goal.hypotheses) > 0


def _evaluate(script: Script) -> None:
    """Rewrite the claim, and then the hypotheses about the same variables, until no step applies."""
    stuck: set[Term] = set()
    used: set[Term] = set()
    while len(script.steps) <= _MOST_STEPS and not _is_settled(goal := script.goal):
        names = {name for name in goal.claim.free if name.endswith("()")}
        related = [fact for fact in goal.hypotheses if _is_about_means(fact) and fact.free & names]
        if not (
            _rewrite(script, _holders(goal.claim), stuck, in_claim=True)
            or _rewrite(script, [each for fact in related for each in _holders(fact)], stuck, in_claim=False)
            or _instantiate(script, used)
        ):
            return


def _evaluation(goal: Goal, search: Search) -> Script:
    script = Script(goal, search, allowance=1)
    if goal.is_comparison and "expect" in goal.claim.ops:
        _evaluate(script)
    ranged = [part for part in script.goal.claim.walk() if part.op in ("sum", "product")] if script.steps else []
    if kinds := {part.op for part in ranged if part.args[0].data not in part.args[1].free}:
        script.apply(Plan("linearity", tuple(map(sym, sorted(kinds)))))
    return script


@tactic(cost=0, order=21, routine=True, decisive=True)
def evaluate_every_mean(goal: Goal, search: Search) -> Iterator[Plan]:
    if goal.is_comparison and "expect" in goal.claim.ops and "expect" not in value_of(goal, goal.claim).ops:
        script = _evaluation(goal, search)
        if "expect" not in script.goal.claim.ops:
            yield script.plan()


@tactic(cost=0, order=22, routine=True)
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


def _without_randomness(goal: Goal, *, lossless: bool) -> Iterator[Plan]:
    if "call" in goal.claim.ops or not goal.is_comparison or not goal.claim.free:
        return
    random = [fact for fact in goal.hypotheses if fact.ops & {"expect", "almost", "law", "independent"}]
    telling = any(
        fact.free & goal.claim.free - _indices(fact) and conclusion_of(fact).op in _TELLING for fact in random
    )
    if random and lossless != telling:
        yield Plan(
            "keep", tuple(fact for fact in goal.hypotheses if fact not in random and "identical" not in fact.ops)
        )


def _indices(fact: Term) -> frozenset[str]:
    """The names that a universal fact has only in its range."""
    return fact.free - conclusion_of(fact).free


@tactic(cost=0, order=9, routine=True, decisive=True)
def forget_randomness(goal: Goal, search: Search) -> Iterator[Plan]:
    """No fact about a random variable speaks of the letters of this claim."""
    yield from _without_randomness(goal, lossless=True)


@tactic(cost=0, order=23, routine=True)
def try_without_randomness(goal: Goal, search: Search) -> Iterator[Plan]:
    yield from _without_randomness(goal, lossless=False)
