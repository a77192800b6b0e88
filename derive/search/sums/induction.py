"""Induction on an integer letter, by differences or ratios, with the first cases taken one at a time."""

from collections.abc import Iterator
from itertools import islice
from math import ceil, floor

from derive.kernel.goal import Goal
from derive.kernel.plan import Plan
from derive.kernel.region import Region
from derive.kernel.rule import subgoals
from derive.kernel.signs import NONNEGATIVE
from derive.search.engine import Search
from derive.search.script import Script, defined_then, then
from derive.search.shapes import bounds
from derive.search.sums import alignment, reduction
from derive.search.sums.views import BINDERS, COUNTED, has_unknowns, normal_or_none, outermost
from derive.terms import Term
from derive.terms.build import ONE, ZERO, add, apply, div, le, lt, mul, num, sub
from derive.terms.inspection import connected, letters
from derive.terms.substitution import substitute

_DELAYS = (1, 2, 3, 4, 6, 9, 15)


def counters(goal: Goal) -> list[Term]:
    """Integer letters that count terms, factors or steps: those that end a range come first."""
    places: list[list[Term]] = [[], [], []]
    for part in goal.claim.walk():
        if part.op in COUNTED:
            places[0] += part.args[:1:-1]
        elif part.op in ("at", "factorial", "binomial"):
            places[1] += part.args[::-1]
        elif part.op in ("pow", "exp"):
            places[2].append(part.args[-1])
    found = (letter for terms in places for term in terms for letter in letters(term))
    return [n for n in dict.fromkeys(found) if n.data in goal.claim.free and n in goal.region.integers]


def integer_ends(region: Region, n: Term) -> tuple[list[Term], list[Term]]:
    """The integer bounds on n from below and from above: the best number comes last."""
    result = []
    for ends, step, rounded, best in zip(bounds(region, n), (1, -1), (floor, ceil), (max, min), strict=True):
        numbers = [
            rounded(end.data) + (step if strict or end.data % 1 else 0) for end, strict in ends if end.op == "num"
        ]
        others = [add(end, step if strict else 0) for end, strict in ends if end.free and region.is_integer(end)]
        result.append(others + ([num(best(numbers))] if numbers else []))
    return result[0], result[1]


def one_at_a_time(n: Term, first: Term, count: int, rest: Plan | None) -> Plan | None:
    """The cases n = first, first + 1, ..., and then the plan for all that remain."""
    for step in reversed(range(count)):
        value = add(first, step)
        rest = Plan("cases", (le(n, value),), (None, Plan("eliminate", (n, value)), rest))
    return rest


def inductions(goal: Goal, search: Search, n: Term, first: Term) -> Iterator[Plan]:
    m = goal.region.fresh("m", goal.claim)
    statement = substitute(goal.claim, {n: m})

    def ways_from(delay: int) -> Iterator[tuple[Plan, Goal]]:
        start = add(first, delay)
        late = goal.assuming(lt(sub(start, 1), n)) if delay else goal
        remaining = search.subgoals(late, "induction", m, statement, start, n)
        for plan, remainder in _ways(remaining[2], statement, search) if remaining else ():
            step = Plan("induction", (m, statement, start, n), (None, None, plan, Plan("known")))
            yield one_at_a_time(n, first, delay, step) or step, remainder

    delays: set[int] = set()
    for plan, remainder in ways_from(0):
        if search.plausible(remainder):
            yield plan
        elif first.op == "num" and not has_unknowns(goal.claim):
            later = (delay for delay in _DELAYS if search.plausible(remainder.assuming(le(add(first, delay), m))))
            delays.update(islice(later, 1))
    for delay in sorted(delays):
        yield from (plan for plan, remainder in ways_from(delay) if search.plausible(remainder))


def _ways(step: Goal, statement: Term, search: Search) -> Iterator[tuple[Plan | None, Goal]]:
    """Plans for the step from m to m + 1, each with the goal on which it stands or falls."""
    last = subgoals(step, "split", ())[-1] if step.claim.op == "and" else step
    script = Script(last, search, 1)
    alignment.simplify(script)
    before = next((fact for fact in reversed(script.goal.hypotheses) if _stems_from(fact, statement, last)), None)
    found = [_against_a_multiple(script, before, factor) for factor in _factors(script.goal, before)] if before else []
    for plan, remainder in sorted(found, key=lambda way: len(outermost([way[1].claim], BINDERS))):
        yield defined_then(step, plan), remainder
    if has_unknowns(statement) and (whole := reduction.to_numbers(script)):
        yield defined_then(step, whole), script.goal


def _stems_from(fact: Term, statement: Term, step: Goal) -> bool:
    """Whether this is the induction hypothesis, as expanding has left it."""
    if fact is statement:
        return True
    return fact.op == statement.op and fact not in step.region.facts and fact.size > 3 and fact.free <= statement.free


def _factors(goal: Goal, before: Term) -> list[Term]:
    """1, and the ratios by which each side grows."""
    ratios = (
        normal_or_none(goal.region, div(new, old))
        for new, old in zip(goal.claim.args, before.args, strict=True)
        if old.free and not (old.op == "add" and old.ops & BINDERS)
    )
    usable = [ratio for ratio in ratios if ratio and ratio.ops.isdisjoint({*BINDERS, "factorial", "binomial"})]
    usable = [ratio for ratio in usable if goal.claim.op == "eq" or goal.region.sign(ratio) <= NONNEGATIVE]
    usable.sort(key=lambda ratio: ratio.size)
    multiplies = "sum" not in goal.claim.ops or "product" in goal.claim.ops
    return list(dict.fromkeys([*usable, ONE] if multiplies else [ONE, *usable[:1]]))


def _against_a_multiple(script: Script, before: Term, factor: Term) -> tuple[Plan, Goal]:
    """The new gap is the old one times a factor, plus a remainder that needs no induction hypothesis."""
    goal, relation = script.goal, "eq" if before.op == "eq" else "le"
    carried = mul(factor, sub(before.args[1], before.args[0]))
    remainder = apply(relation, ZERO, goal.region.algebra.normal(sub(goal.gap, carried)))
    facts = [fact for fact in goal.region.facts if fact is not before]
    kept = connected(_without_the_stop(goal, facts, remainder), remainder) if remainder.free else facts
    dropped = Plan("keep", tuple(kept))
    step = Plan("transitive", (apply(goal.claim.op, ZERO, carried), remainder))
    return script.plan(then(goal, step, None, dropped)), Goal(tuple(kept), remainder, goal.lemmas)


def _without_the_stop(goal: Goal, facts: list[Term], claim: Term) -> list[Term]:
    """An integer letter that only bounds the others from above says nothing of them."""
    for n in goal.region.integers:
        about = [fact for fact in facts if n.free & fact.free]
        only_above = all(fact.op == "integer" or (fact.op in ("le", "lt") and fact.args[1] is n) for fact in about)
        if n.op == "sym" and n.data not in claim.free and only_above:
            facts = [fact for fact in facts if fact not in about]
    return facts
