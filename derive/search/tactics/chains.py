"""Moves that close the steps of a derivation before anything is evaluated."""

from collections.abc import Iterator

from derive.kernel.goal import Goal
from derive.kernel.plan import Plan
from derive.search.engine import Search
from derive.search.probability.variables import is_probability
from derive.search.script import SIDE_ALLOWANCE, Script
from derive.search.tactic import tactic
from derive.search.tactics.arithmetic import BY_ARITHMETIC
from derive.terms import Term
from derive.terms.build import MINUS_ONE, ONE, add, le, sub


def _links(goal: Goal) -> dict[Term, Term]:
    """Each known comparison, read upwards, and the hypothesis that it comes from."""
    facts = [fact for fact in goal.hypotheses if fact.op in ("le", "lt", "eq")]
    return {fact.with_args(fact.args[::-1]): fact for fact in facts if fact.op == "eq"} | {fact: fact for fact in facts}


def _joined(path: tuple[Term, ...]) -> tuple[Term, Plan | None]:
    """What a path of comparisons says from end to end, and its proof."""
    if len(path) == 1:
        return path[0], None
    rest, proof = _joined(path[1:])
    sign = max(path[0].op, rest.op, key=("eq", "le", "lt").index)
    return Term(sign, (path[0].args[0], rest.args[1])), Plan("transitive", (path[0], rest), (None, proof))


@tactic(cost=0, order=3, routine=True)
def follow_a_chain(goal: Goal, search: Search) -> Iterator[Plan]:
    """If known comparisons lead from one side to the other, nothing else matters."""
    if goal.claim.op not in ("le", "lt", "eq") or not goal.is_comparison:
        return
    (start, end), links = goal.claim.args, _links(goal)
    paths: dict[Term, tuple[Term, ...]] = {start: ()}
    while onward := [link for link in links if link.args[0] in paths and link.args[1] not in paths]:
        paths |= {link.args[1]: (*paths[link.args[0]], link) for link in onward}
    if len(path := paths.get(end, ())) > 1:
        yield Plan("keep", tuple(links[link] for link in path), (None, _joined(path)[1]))


@tactic(cost=0, order=4, routine=True)
def from_a_known_probability(goal: Goal, search: Search) -> Iterator[Plan]:
    """A bound on one event carries over to an event that is the same or smaller, however it is written."""
    if goal.claim.op != "le" or not goal.is_comparison:
        return
    for side in (0, 1):
        if not is_probability(goal.claim.args[side]):
            continue
        for fact in goal.hypotheses:
            if fact.op == "le" and is_probability(fact.args[side]) and "expect" not in fact.args[1 - side].ops:
                (low, high), (known_low, known_high) = goal.claim.args, fact.args
                below, above = le(low, known_low), le(known_high, high)
                events, numbers = (above, below) if side else (below, above)
                script = Script(goal, search, allowance=1)
                if events in goal.hypotheses or not search.plausible(goal.becomes(numbers)):
                    continue
                if script.apply(Plan("inclusion", events.args)):
                    script.allowance = SIDE_ALLOWANCE
                if script.steps and script.apply(Plan("have", (numbers,))):
                    yield script.plan()


@tactic(cost=0, order=4, routine=True)
def from_a_known_failure(goal: Goal, search: Search) -> Iterator[Plan]:
    """An event is likely if it happens whenever one that is known to be unlikely does not."""
    if goal.claim.op != "le" or not goal.is_comparison or not is_probability(success := goal.claim.args[1]):
        return
    for fact in goal.hypotheses:
        if fact.op == "le" and is_probability(failure := fact.args[0]) and "expect" not in fact.args[1].ops:
            either, numbers = le(1, add(success, failure)), le(goal.claim.args[0], sub(1, fact.args[1]))
            pointwise = Plan("termwise", (MINUS_ONE, ONE, success, ONE, failure))
            script = Script(goal, search, allowance=1)
            if script.apply(Plan("have", (numbers,))) and script.apply(Plan("have", (either,), (pointwise,))):
                yield script.plan(Plan("keep", (fact, either, numbers), (None, BY_ARITHMETIC)))
