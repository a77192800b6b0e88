"""What a goal says of its unknown functions."""

from derive.kernel.goal import Goal
from derive.terms import Term
from derive.terms.operators import PROPERTIES
from derive.terms.term import head_name


def declarations(goal: Goal, *kinds: str) -> list[Term]:
    """The shapes among these, or `lipschitz`, that the hypotheses give to functions in the claim."""
    declared = (fact for fact in goal.hypotheses if fact.op in PROPERTIES)
    return [fact for fact in declared if (fact.data or fact.op) in kinds and head_name(fact.args[0]) in goal.claim.free]


def arguments(declaration: Term, terms: list[Term]) -> list[Term]:
    """Where the function is evaluated, under no binder."""
    function = declaration.args[0]
    uses = (part for term in terms for part in term.walk(into_binders=False) if part.op == "call")
    own = (use for use in uses if use.data == function.data and use.args[:-1] == function.args[:-1])
    return list(dict.fromkeys(use.args[-1] for use in own))
