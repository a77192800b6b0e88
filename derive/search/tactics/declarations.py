"""Independence, equality in distribution and named distributions, from the declarations that imply them."""

from collections.abc import Iterator

from derive.kernel.dependence import declare, items_of, mean, outcome_for
from derive.kernel.goal import Goal
from derive.kernel.plan import Plan
from derive.search.engine import Search
from derive.search.probability.means import independence_plan
from derive.search.probability.preparation import support_of
from derive.search.probability.symmetry import exchanges
from derive.search.probability.variables import (
    affine,
    alike_lists,
    cases_at,
    declarations,
    first_member,
    law_for,
    variables,
)
from derive.search.tactic import tactic
from derive.terms import Term
from derive.terms.substitution import substitute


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
    if law and claim.op == "almost" and law.data != "normal" and support_of(law) not in goal.hypotheses:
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
