"""The algebra of events: complements, Venn diagrams, and events of probability 0."""

from collections.abc import Iterator

from derive.kernel.dependence import almost, outcome_for
from derive.kernel.goal import Goal
from derive.kernel.plan import Plan
from derive.kernel.rules.events import MOST_EVENTS, basic_events, chance, event_of
from derive.search.bounding import wants_lower_bound, wants_upper_bound
from derive.search.engine import Search
from derive.search.probability.steps import by_termwise
from derive.search.probability.variables import is_probability, means_in
from derive.search.script import Script, defined_then
from derive.search.tactic import tactic
from derive.search.tactics.arithmetic import BY_ARITHMETIC, QUICK
from derive.terms import Term
from derive.terms.build import (
    MINUS_ONE,
    ONE,
    ZERO,
    conjuncts,
    eq,
    implies,
    le,
    lt,
    negate,
    summands,
    sym,
)
from derive.terms.operators import COMPARISONS
from derive.terms.substitution import instance


@tactic(cost=1, order=1, routine=True)
def contains_a_likely_event(goal: Goal, search: Search) -> Iterator[Plan]:
    likely = [fact.args[1] for fact in goal.hypotheses if fact.op in ("le", "lt") and is_probability(fact.args[1])]
    for probability in filter(is_probability, means_in(goal.claim)) if likely and goal.is_comparison else ():
        for smaller in likely[-3:] if wants_lower_bound(goal, probability) else ():
            if smaller is not probability and le(smaller, probability) not in goal.hypotheses:
                script = Script(goal, search, allowance=2)
                if script.apply(Plan("inclusion", (smaller, probability))):
                    yield script.plan()


@tactic(cost=0, order=11, routine=True)
def complement_of_a_known_event(goal: Goal, search: Search) -> Iterator[Plan]:
    w, stated = outcome_for(goal), [fact for fact in goal.hypotheses if fact.op in COMPARISONS]
    for probability in filter(is_probability, means_in(goal.claim)) if goal.is_comparison else ():
        opposite = chance(w, negate(event_of(probability, w)))
        if any(opposite in means_in(fact) for fact in stated):
            step, script = by_termwise(probability, ONE, (MINUS_ONE, opposite)), Script(goal, search, allowance=0)
            if script.apply(Plan("have", (eq(probability, step.value),), (step.plan,))):
                yield script.plan(BY_ARITHMETIC)


@tactic(cost=1, order=2, routine=True)
def complement(goal: Goal, search: Search) -> Iterator[Plan]:
    if goal.is_comparison and "indicator" in goal.claim.ops:
        w = outcome_for(goal)
        for probability in filter(is_probability, means_in(goal.claim)):
            if (
                wants_lower_bound(goal, probability)
                and len(means_in(goal.claim)) < 4
                and not any(wants_upper_bound(goal, each) for each in means_in(goal.claim) if is_probability(each))
            ):
                step = by_termwise(probability, ONE, (MINUS_ONE, chance(w, negate(event_of(probability, w)))))
                yield Plan(
                    "rewrite",
                    (probability, step.value),
                    (defined_then(goal.needs(eq(probability, step.value)), step.plan),),
                )
                return


@tactic(cost=1, order=16, routine=True)
def venn_diagram(goal: Goal, search: Search) -> Iterator[Plan]:
    if "indicator" not in goal.claim.ops or not goal.is_comparison:
        return
    w, facts = outcome_for(goal), [fact for fact in goal.hypotheses if fact.op in COMPARISONS]
    totals = (fact.args[0] for fact in facts if fact.op == "eq" and fact.args[1] is ONE)
    if any(is_probability(cell := summands(total)[0]) and le(0, cell) in facts for total in totals):
        return
    chosen: list[Term] = []
    for probability in dict.fromkeys(each for formula in (goal.claim, *facts) for each in means_in(formula)):
        if is_probability(probability):
            events = [event_of(each, w) for each in (*chosen, probability)]
            if len(basic_events(events)) < MOST_EVENTS:
                chosen.append(probability)
    if chosen:
        search.spend(2 ** len(basic_events([event_of(each, w) for each in chosen])))
        yield Plan("partition", tuple(chosen))


@tactic(cost=2, order=8, routine=True)
def possible_event(goal: Goal, search: Search) -> Iterator[Plan]:
    """If an event had probability 0, it would almost surely fail, against a hypothesis."""
    if goal.claim.op == "lt" and goal.claim.args[0] is ZERO and is_probability(probability := goal.claim.args[1]):
        for fact in goal.hypotheses:
            if fact.op in ("le", "eq") and "expect" in fact.ops:
                for strict in (lt(*fact.args[::-1]), lt(*fact.args))[: 1 + (fact.op == "eq")]:
                    absurd = Plan("vanishing_mean", (probability,), (None, None, Plan("have", (strict,))))
                    yield Plan("cases", (le(probability, 0),), (None, absurd, None))


@tactic(cost=0, order=2, routine=True, decisive=True)
def almost_surely_zero(goal: Goal, search: Search) -> Iterator[Plan]:
    """A hypothesis says that a variance, a probability or the mean of another non-negative term is 0."""
    if goal.claim.op == "almost" or (goal.claim.op == "eq" and "indicator" in goal.claim.ops):
        script, w = Script(goal, search, allowance=0), outcome_for(goal)
        for fact in goal.hypotheses:
            average = fact.args[0] if fact.op in ("le", "eq") and fact.args[1] is ZERO else ZERO
            is_new = average.op == "expect" and almost(w, eq(instance(average, w), 0)) not in goal.hypotheses
            if is_new and goal.region.knows(almost(w, le(0, instance(average, w)))):
                script.apply(Plan("vanishing_mean", (average,), (Plan("known"), Plan("arithmetic", (QUICK,)))))
        if script.steps:
            yield script.plan()


@tactic(cost=0, order=34, routine=True)
def events_about_sums(goal: Goal, search: Search) -> Iterator[Plan]:
    """Two events are about the same sum once its constants are taken out."""
    claim = goal.claim
    if claim.op == "almost" and "sum" in claim.ops and (claim.args[1].op == "implies" or "indicator" in claim.ops):
        yield Plan("generic_outcome", (), (Plan("linearity", (sym("sum"),)),))


@tactic(cost=0, order=8, routine=True)
def none_occurs(goal: Goal, search: Search) -> Iterator[Plan]:
    """No index has the property, so neither has the one in the claim."""
    denied = [fact.args[0] for fact in goal.hypotheses if fact.op == "not" and fact.args[0].op == "exists"]
    for some in denied if goal.is_comparison else ():
        for index in (part.args[0] for part in goal.claim.walk() if part.op in ("at", "call")):
            if negate(goal.claim) in conjuncts(instance(some, index)):
                example = Plan("intro", (), (Plan("witness", (index,)),))
                yield Plan("have", (implies(negate(goal.claim), some),), (example, BY_ARITHMETIC))


@tactic(cost=0, order=25, routine=True)
def named_events(goal: Goal, search: Search) -> Iterator[Plan]:
    """Where the events have only names, the Venn diagram says all that there is to say."""
    w, probabilities = outcome_for(goal), means_in(goal.claim)
    if goal.is_comparison and probabilities and all(map(is_probability, probabilities)):
        basic = basic_events([event_of(probability, w) for probability in probabilities])
        if len(basic) > 1 and all(event.op in ("eq", "ne") and event.args[1] is ONE for event in basic):
            yield from (Plan(plan.rule, plan.args, (None, BY_ARITHMETIC)) for plan in venn_diagram(goal, search))
