"""Independence, equality in distribution and named distributions, from the declarations that imply them."""

from collections.abc import Iterator

from derive.kernel.dependence import Place, declare, items_of, mean, outcome_for
from derive.kernel.goal import Goal
from derive.kernel.plan import Plan
from derive.kernel.rule import subgoals
from derive.search.engine import Search
from derive.search.probability.means import independence_plan
from derive.search.probability.symmetry import exchanges
from derive.search.probability.variables import (
    affine,
    alike_lists,
    cases_at,
    conclusion_of,
    declarations,
    first_member,
    law_for,
    variables,
)
from derive.search.script import Script
from derive.search.tactic import tactic
from derive.terms import Term
from derive.terms.build import FALSE
from derive.terms.substitution import substitute


def _with_conclusion(fact: Term, conclusion: Term) -> Term:
    is_guarded = fact.op in ("forall", "implies")
    return fact.with_args((fact.args[0], _with_conclusion(fact.args[1], conclusion))) if is_guarded else conclusion


def _support(goal: Goal, law: Term) -> Term:
    return subgoals(Goal((), FALSE), "support", (law,))[-1].hypotheses[-1]


def _is_particular(variable: Term) -> bool:
    return not any(index.free for index in variable.args[:-1])


def _shared_facts(goal: Goal) -> Iterator[Term]:
    """The values that named distributions allow, and for a whole identical list what is given of one member."""
    for fact in goal.hypotheses:
        conclusion = conclusion_of(fact)
        if conclusion.op == "law" and conclusion.data != "normal":
            yield _with_conclusion(fact, _support(goal, conclusion))
        if fact.op not in ("law", "almost") or len(found := variables(fact.args[1], w := fact.args[0])) != 1:
            continue
        for items, source in alike_lists(goal, found[0], w) if _is_particular(found[0]) else ():
            for slot, item in enumerate(items):
                place, member = Place.top(goal, w).member(item)
                if member.op == "call" and (slot != source.slot or place.bound):
                    yield place.everywhere(
                        fact.with_args((w, substitute(fact.args[1], {found[0]: member}), *fact.args[2:]))
                    )


@tactic(cost=0, order=1, routine=True, decisive=True)
def spell_out_declarations(goal: Goal, search: Search) -> Iterator[Plan]:
    if "expect" not in goal.claim.ops or conclusion_of(goal.claim).op in ("almost", "law", "independent", "identical"):
        return
    script = Script(goal, search, allowance=1)
    for _ in range(2):
        for fact in list(_shared_facts(script.goal)):
            if fact not in script.goal.hypotheses:
                script.apply(Plan("have", (fact,)))
    if script.steps:
        yield script.plan()


@tactic(cost=0, order=3, routine=True)
def from_declarations(goal: Goal, search: Search) -> Iterator[Plan]:
    claim = goal.claim
    if claim.op == "independent":
        plain = independence_plan(goal, claim)
        yield from (
            [plain] if plain else (Plan("disjoint_groups", (each,)) for each in declarations(goal.region, claim.op))
        )
    elif claim.op == "identical":
        yield from _identical(goal)
    elif claim.op in ("law", "almost") and len(found := variables(claim.args[1], claim.args[0])) == 1:
        yield from _about_one_variable(goal, found[0])


def _about_one_variable(goal: Goal, variable: Term) -> Iterator[Plan]:
    claim, w = goal.claim, goal.claim.args[0]
    for case in cases_at(goal.region, [variable], (claim.op,)):
        if case.conclusion is claim and case.values:
            yield case.step
    law = law_for(goal.region, variable, w)
    if law and claim.op == "almost" and law.data != "normal" and _support(goal, law) not in goal.hypotheses:
        yield Plan("support", (law,))
    if law and claim.op == "law" and law is not claim and (parts := affine(goal.region, claim.args[1], w)):
        yield Plan("rescaled", (law, parts[0], parts[2]))
    for fact in declarations(goal.region, claim.op):
        others = variables(fact.args[1], w)
        if len(others) == 1 and substitute(fact.args[1], {others[0]: variable}) is claim.args[1]:
            yield Plan("transfer", (declare("identical", w, variable, others[0]),))


def _identical(goal: Goal) -> Iterator[Plan]:
    w = outcome_for(goal)
    items = items_of(goal.claim, "identical", w)
    if len(items) != 2 or any(item.op == "family" for item in items):
        yield Plan("all_alike", (mean(w, first_member(items[0])),))
        return
    first, second = items
    if first.op == "list":
        yield Plan("joint_distribution")
        return
    for declaration in declarations(goal.region, "identical"):
        yield Plan("declared_alike", (declaration,))
    if first.op == second.op == "call":
        for model in (first_member(found[0]) for item in items for found, _ in alike_lists(goal, item, w)):
            if model not in items:
                yield Plan("all_alike", (mean(w, model),))
    for item in items:
        if law := law_for(goal.region, item, w):
            yield Plan("declared_alike", (law,))
    for sign in variables(second, w):
        law = law_for(goal.region, sign, w)
        if law and law.data == "rademacher" and sign not in variables(first, w):
            yield Plan("random_sign", (law,))
    for declaration in exchanges(goal, first, second, w):
        yield Plan("exchangeable", (declaration,))
