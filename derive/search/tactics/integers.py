"""Moves on an integer letter: its few values, its remainders, and induction."""

from collections.abc import Iterator
from math import lcm

from derive.kernel.goal import Goal
from derive.kernel.plan import Plan
from derive.search.engine import Search
from derive.search.script import Script, then
from derive.search.shapes import is_scalar
from derive.search.sums import universals
from derive.search.sums.induction import counters, inductions, integer_ends, one_at_a_time
from derive.search.sums.views import COUNTED, outermost
from derive.search.tactic import tactic
from derive.terms import Term
from derive.terms.build import (
    INFINITY,
    MINUS_ONE,
    add,
    apply,
    conjuncts,
    div,
    integer,
    le,
    mul,
    split_coefficient,
    summands,
)
from derive.terms.inspection import letters
from derive.terms.substitution import substitute

_MOST_VALUES = 12
_MOST_REMAINDERS = 6
_DISCRETE = COUNTED | {"factorial", "binomial", "at"}


def _integer_letters(goal: Goal) -> list[Term]:
    return [n for n in letters(goal.claim) if n in goal.region.integers]


def _induct(goal: Goal, search: Search, candidates: list[Term]) -> Iterator[Plan]:
    for n in candidates:
        for first in integer_ends(goal.region, n)[0][:2]:
            yield from inductions(goal, search, n, first)


def _is_recursive(goal: Goal) -> bool:
    """Whether the claim is about finite sums, products, factorials, or a sequence that obeys a recurrence."""
    if not is_scalar(goal) or not goal.region.integers or goal.claim.ops.isdisjoint(_DISCRETE):
        return False
    if goal.claim.ops.isdisjoint(_DISCRETE - {"at"}):
        return any(fact.op == "forall" and not universals.is_matched_by_the_kernel(fact) for fact in goal.hypotheses)
    return True


@tactic(cost=1, order=16, routine=True)
def induct_on_known_terms(goal: Goal, search: Search) -> Iterator[Plan]:
    claim = goal.claim
    is_explicit = claim.ops.isdisjoint(("at", "call", "binomial")) and (claim.ops & COUNTED or len(claim.free) == 1)
    if is_explicit and _is_recursive(goal):
        yield from _induct(goal, search, counters(goal)[:1])


@tactic(cost=2, order=16)
def induct(goal: Goal, search: Search) -> Iterator[Plan]:
    if _is_recursive(goal) and "expect" not in goal.claim.ops:
        yield from _induct(goal, search, counters(goal)[:2])


@tactic(cost=3, order=15)
def induct_on_an_exponent(goal: Goal, search: Search) -> Iterator[Plan]:
    if is_scalar(goal) and goal.region.integers and goal.claim.ops.isdisjoint({*_DISCRETE, "expect"}):
        yield from _induct(goal, search, counters(goal)[:1])


@tactic(cost=2, order=18, routine=True)
def each_value(goal: Goal, search: Search) -> Iterator[Plan]:
    for n in _integer_letters(goal):
        lows, highs = integer_ends(goal.region, n)
        if lows and highs and lows[-1].op == highs[-1].op == "num":
            count = int(highs[-1].data - lows[-1].data)
            if 0 <= count < _MOST_VALUES:
                yield one_at_a_time(n, lows[-1], count, Plan("eliminate", (n, highs[-1]))) or Plan("known")


@tactic(cost=3, order=50)
def first_values_apart(goal: Goal, search: Search) -> Iterator[Plan]:
    """A claim about integers may fail between the first few of them, and hold for all real numbers further on."""
    for n in _integer_letters(goal)[:2] if is_scalar(goal) and goal.claim.ops.isdisjoint(_DISCRETE) else ():
        lows = integer_ends(goal.region, n)[0]
        real = tuple(fact for fact in goal.hypotheses if fact is not integer(n))
        for count in (0, 1, 2, 3, 5, 8) if lows and lows[-1].op == "num" else ():
            beyond = le(add(lows[-1], count), n)
            if search.plausible(Goal((*real, beyond), goal.claim)):
                if count or beyond not in real:
                    yield one_at_a_time(n, lows[-1], count, Plan("keep", (*real, beyond))) or Plan("known")
                break


def _period(claim: Term, n: Term) -> int:
    period = 1
    for part in claim.walk(into_binders=False):
        if part.op in ("floor", "ceiling", "integer") and n.data in part.free:
            pieces = (split_coefficient(piece)[0] for piece in _pieces(part.args[0]))
            period = lcm(period, *(coefficient.denominator for coefficient in pieces))
        elif part.op == "pow" and part.args[0] is MINUS_ONE and n.data in part.free:
            period = lcm(period, 2)
    return period


def _pieces(term: Term) -> tuple[Term, ...]:
    return tuple(piece for piece in summands(term) if piece.free)


@tactic(cost=1, order=29, routine=True)
def by_remainders(goal: Goal, search: Search) -> Iterator[Plan]:
    """n = p q + r for each r, where the claim divides n by p or takes its parity."""
    for n in _integer_letters(goal) if not goal.claim.ops.isdisjoint(("floor", "ceiling", "integer", "pow")) else ():
        period = _period(goal.claim, n)
        if not 1 < period <= _MOST_REMAINDERS:
            continue
        q, script = goal.region.fresh("q", goal.claim), Script(goal, search, 1)
        definition, whole = apply("floor", div(n, period)), mul(period, q)
        facts = (integer(q), le(whole, n), le(n, add(whole, period - 1)))
        if script.apply(Plan("name", (q, definition))) and script.apply(Plan("keep", (*goal.region.facts, *facts))):
            last = Plan("eliminate", (n, add(whole, period - 1)))
            yield script.plan(one_at_a_time(n, whole, period - 1, last))
            return


def _steps_of_recurrences(goal: Goal) -> list[Term]:
    """The letters that count the steps of a hypothesis that relates two entries of one sequence."""
    for fact in goal.hypotheses if is_scalar(goal) and "at" in goal.claim.ops else ():
        entries = [part for part in fact.walk() if part.op == "at"] if fact.op == "forall" else []
        names = [entry.data for entry in entries if any(index.op == "add" for index in entry.args)]
        recurs = any(
            sum(entry.data == name for entry in entries) > 1 and f"{name}_" in goal.claim.free for name in names
        )
        if recurs and "expect" not in fact.ops:
            steps_range = fact.args[1].args[0].free
            return sorted(counters(goal), key=lambda n: n.data not in steps_range)[:1]
    return []


@tactic(cost=1, order=5, routine=True)
def unroll_a_recurrence(goal: Goal, search: Search) -> Iterator[Plan]:
    for n in _steps_of_recurrences(goal):
        yield from _with_a_potential(goal, search, n)
        yield from _induct(goal, search, [n])


def _with_a_potential(goal: Goal, search: Search, n: Term) -> Iterator[Plan]:
    """A bound by a non-negative term at the first index is inductive once the same term after the last is kept."""
    sums = [binder for binder in outermost([goal.claim], ("sum",)) if n.free <= binder.args[3].free]
    for binder in sums[:1] if goal.claim.op == "le" else ():
        low, high = binder.args[2:]
        for part in summands(goal.claim.args[1]) if high is not INFINITY else ():
            first = (entry for entry in part.walk() if entry.op == "at" and entry.args[0] is low)
            last = substitute(part, {entry: entry.with_args((add(high, 1), *entry.args[1:])) for entry in first})
            if last is not part and goal.region.knows(le(0, last)):
                stronger = le(add(goal.claim.args[0], last), goal.claim.args[1])
                step = Plan("transitive", (stronger, le(0, last)))
                inner = goal.becomes(stronger, *conjuncts(goal.needs(stronger).claim)[:-1])
                yield from (then(goal, step, plan) for plan in _induct(inner, search, [n]))
