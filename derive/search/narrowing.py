"""Hypotheses cut down to the letters of a claim, so that subgoals stay small and recur."""

from collections.abc import Callable

from derive.kernel.goal import Goal
from derive.kernel.plan import Plan
from derive.kernel.region import Region
from derive.search.engine import Search
from derive.search.shapes import bounds, has_binders
from derive.terms import Term
from derive.terms.build import all_of, le, lt
from derive.terms.inspection import letters


def facts_about(region: Region, names: frozenset[str]) -> tuple[Term, ...]:
    """Consequences of the region that mention only these names. Other letters go by Fourier-Motzkin elimination."""
    for letter in letters(all_of(*region.facts)):
        if letter.data not in names:
            lower, upper = bounds(region, letter)
            joined = [(lt if a or b else le)(low, high) for low, a in lower for high, b in upper]
            kept = [fact for fact in region.facts if letter.data not in fact.free]
            region = Region((*kept, *(fact for fact in joined if fact.free and fact not in kept)))
    return _tightest([fact for fact in region.facts if fact.free and fact.free <= names])


def tidied(
    goal: Goal, search: Search, rule: str, *args: Term, onward: Callable[[Goal], Plan | None] = lambda goal: None
) -> Plan | None:
    """A rule about an interval, with its subgoals narrowed. `onward` gives the plan for the last of them."""
    remaining = search.subgoals(goal, rule, *args)
    if remaining is None:
        return None
    children: list[Plan | None] = [None]
    for part in remaining[1:]:
        then = onward if part is remaining[-1] else lambda goal: None
        has_unused = part.claim.free and not part.region.names <= part.claim.free
        if has_unused and not any(map(has_binders, part.hypotheses)):
            facts = facts_about(part.region, part.claim.free)
            narrow = search.subgoals(part, "keep", *facts)
            children.append(Plan("keep", facts, (None, then(narrow[1]) if narrow else None)))
        else:
            children.append(then(part))
    return Plan(rule, args, tuple(children))


def _tightest(facts: list[Term]) -> tuple[Term, ...]:
    """Drop each bound on a letter by a number that another implies, and put the rest in a fixed order."""
    best: dict[object, tuple[tuple[object, ...], Term]] = {}
    for fact in facts:
        slot: object = fact
        rank: tuple[object, ...] = ()
        if fact.op in ("le", "lt") and {side.op for side in fact.args} == {"num", "sym"}:
            left, right = fact.args
            slot = (left, "below") if right.op == "num" else (right, "above")
            rank = (right.data if right.op == "num" else -left.data, fact.op == "le")
        if slot not in best or rank < best[slot][0]:
            best[slot] = rank, fact
    return tuple(sorted((fact for _, fact in best.values()), key=lambda fact: fact.key))
