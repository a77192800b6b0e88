"""Unknown functions: their shapes, and what universal hypotheses say of them."""

from collections.abc import Iterator

from derive.kernel.goal import Goal
from derive.kernel.plan import Plan
from derive.kernel.rules.lemmas import at_values
from derive.kernel.rules.shapes import value_at
from derive.search.engine import Search
from derive.search.script import Script
from derive.search.sums import reduction, universals
from derive.search.sums.functions import arguments, declarations
from derive.search.sums.views import has_unknowns, outermost, stated
from derive.search.tactic import tactic
from derive.search.tactics.arithmetic import BY_ARITHMETIC
from derive.terms import Term
from derive.terms.build import all_of, conjuncts
from derive.terms.inspection import connected
from derive.terms.operators import PROPERTIES, SCOPE


def _shapes_of_members(script: Script) -> None:
    """From `every f_i is convex`, that the f_i at hand are."""
    goal = script.goal
    for fact in goal.hypotheses:
        if fact.op == "forall" and fact.ops & PROPERTIES:
            for use in outermost([goal.claim], ("call",)):
                if len(use.args) == 2 and use.free & fact.free:
                    script.apply(Plan("special_case", (fact, use.args[0])))


def _slope(goal: Goal, declaration: Term, point: Term) -> Term:
    for derivative in outermost((goal.claim, *stated(goal)), ("derivative",)):
        if derivative.args[2] is point and derivative.args[1] is value_at(declaration, derivative.args[0]):
            return derivative
    return goal.region.fresh("s", goal.claim)


@tactic(cost=1, order=6, routine=True)
def use_shapes(goal: Goal, search: Search) -> Iterator[Plan]:
    if "call" not in goal.claim.ops or goal.claim.op in SCOPE or "defined" in goal.claim.ops:
        return
    if not any(fact.ops & PROPERTIES for fact in goal.hypotheses):
        return
    script = Script(goal, search, 1)
    _shapes_of_members(script)
    is_ordered = declarations(script.goal, "increasing", "decreasing", "lipschitz")
    if is_ordered and (plan := reduction.to_numbers(script.branch())):
        yield plan
    for declaration in declarations(script.goal, "convex", "concave"):
        points = sorted(arguments(declaration, [goal.claim, *stated(goal)]), key=lambda point: -point.size)[:4]
        points.sort(key=lambda point: _slope(goal, declaration, point).op == "sym")
        for chosen in [[point] for point in points] + ([points] if points[1:] else []):
            supported = script.branch()
            for point in chosen:
                supported.apply(
                    Plan("supporting_line", (declaration, point, _slope(supported.goal, declaration, point)))
                )
            if plan := reduction.to_numbers(supported):
                yield plan


@tactic(cost=1, order=14, routine=True)
def use_universal_facts(goal: Goal, search: Search) -> Iterator[Plan]:
    """Instances that speak of the terms at hand, which may bring in further terms."""
    script = Script(goal, search, 1)
    if goal.is_comparison and not goal.claim.ops.isdisjoint(("at", "call")) and universals.instantiate(script):
        yield script.plan()


@tactic(cost=0, order=3, routine=True)
def integral_of_a_shape(goal: Goal, search: Search) -> Iterator[Plan]:
    if goal.claim.op == "defined" and goal.claim.args[0].op == "integral":
        for declaration in declarations(goal, "increasing", "decreasing", "convex", "concave", "lipschitz"):
            yield Plan("locally_integrable", (declaration,))


@tactic(cost=1, order=36, routine=True)
def at_the_first_index(goal: Goal, search: Search) -> Iterator[Plan]:
    """A fact about every index also says something of the plain letters in it, as 0 < c_i <= c does of c."""
    if not goal.is_comparison or has_unknowns(goal.claim):
        return
    script, facts = Script(goal, search, 0), [fact for fact in goal.hypotheses if fact.op == "forall"]
    for fact in connected(facts, goal.claim):
        if not fact.free & goal.claim.free:
            continue
        premises = at_values(fact, fact.args[:1])[0]
        lows = [
            part.args[0] for part in conjuncts(all_of(*premises)) if part.op == "le" and part.args[1] is fact.args[0]
        ]
        if lows and at_values(fact, (lows[0],))[1] not in goal.hypotheses:
            script.apply(Plan("special_case", (fact, lows[0])))
    if script.steps:
        yield script.plan(BY_ARITHMETIC)
