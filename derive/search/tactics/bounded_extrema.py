"""That a supremum exists, when its body is built from functions that the hypotheses bound."""

from collections.abc import Iterator

from derive.kernel.goal import Goal
from derive.kernel.plan import Plan
from derive.kernel.valuation import opened
from derive.search.engine import Search
from derive.search.tactic import tactic
from derive.search.tactics.calculus_bounds import members_of
from derive.terms import Term
from derive.terms.build import add, apply, conjuncts, mul, neg
from derive.terms.substitution import instance


def _stated_bounds(goal: Goal, value: Term, x: Term) -> Iterator[Term]:
    for fact in goal.region.instances([value]):
        for comparison in conjuncts(fact.args[1] if fact.op == "implies" else fact):
            if comparison.op in ("le", "lt") and {value, apply("abs", value)} & set(comparison.args):
                yield from (side for side in comparison.args if x.data not in side.free)


def _magnitude(goal: Goal, body: Term, x: Term) -> Term | None:
    """A generous bound on the size of the body, free of x."""
    if x.data not in body.free:
        return apply("abs", body)
    if body.op in ("call", "at"):
        sizes = [apply("abs", bound) for bound in dict.fromkeys(_stated_bounds(goal, body, x))]
        return add(*sizes) if sizes else None
    if body.op not in ("add", "mul", "abs", "min", "max"):
        return None
    parts = [size for arg in body.args if (size := _magnitude(goal, arg, x)) is not None]
    return (mul if body.op == "mul" else add)(*parts) if len(parts) == len(body.args) else None


@tactic(cost=0, order=8, routine=True)
def bounded_by_its_parts(goal: Goal, search: Search) -> Iterator[Plan]:
    if goal.claim.op != "defined" or (extremum := goal.claim.args[0]).op not in ("sup", "inf"):
        return
    x = opened(goal, extremum)
    if (size := _magnitude(goal, instance(extremum, x), x)) is None:
        return
    for witness in members_of(goal, extremum)[:1]:
        yield Plan("bounded_set", (extremum, size if extremum.op == "sup" else neg(size), witness))
