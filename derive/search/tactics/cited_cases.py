"""A claim that the author has proved case by case."""

from collections.abc import Iterator

from derive.kernel.goal import Goal
from derive.kernel.plan import Plan
from derive.library import LibraryLemma
from derive.search.engine import Search
from derive.search.tactic import tactic
from derive.terms.build import negate, sym
from derive.terms.operators import COMPARISONS


@tactic(cost=0, order=1, routine=True)
def cases_of_citations(goal: Goal, search: Search) -> Iterator[Plan]:
    """A cited result states this very claim: split on its conditions, and go on where one of them fails."""
    for lemma in goal.lemmas:
        if isinstance(lemma, LibraryLemma) or lemma.claim is not goal.claim:
            continue
        conditions = [fact for fact in lemma.hypotheses if fact.op in COMPARISONS and not goal.region.knows(fact)]
        if any(goal.region.knows(negate(condition)) for condition in conditions):
            continue
        plan = Plan("lemma", (sym(lemma.name),))
        for condition in reversed(conditions):
            plan = Plan("cases", (condition,), (None, plan, None))
        yield plan
