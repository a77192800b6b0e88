"""Steps that give the binders of a goal common ranges and bodies."""

from collections.abc import Iterator
from itertools import combinations

from derive.kernel.binders import is_finite_range, same_range
from derive.kernel.goal import Goal
from derive.kernel.plan import Plan
from derive.kernel.region import Region
from derive.kernel.rules.ranges import MOST_UNROLLED
from derive.search.script import Script
from derive.search.sums.views import BINDERS, COUNTED, alike, binders_of, normal_or_none, stated
from derive.terms import Term
from derive.terms.build import INFINITY, MINUS_ONE, ONE, add, all_of, is_infinite, le, num, sub, sym
from derive.terms.substitution import instance, names_in

_MOST_ALIGNMENTS = 16
_SHORT = 3


def expand(script: Script) -> bool:
    """Linearity, for as many kinds of binder as are known to have pieces that exist."""
    goal = script.goal
    present = frozenset().union(*(term.ops for term in (goal.claim, *stated(goal))))
    for kinds in dict.fromkeys((present & BINDERS, present & COUNTED)):
        step = Plan("linearity", tuple(map(sym, sorted(kinds))))
        after = script.search.subgoals(goal, step.rule, *step.args) if kinds else None
        if after and _normal_binders(after[-1]) != _normal_binders(goal) and script.apply(step):
            return True
    return False


def _normal_binders(goal: Goal) -> set[Term | None]:
    """Equal for two goals whose binders differ at most in their letters and in how their bodies are written."""
    return {normal_or_none(goal.region, binder) for binder in binders_of(goal)}


def length_of(region: Region, binder: Term) -> int | None:
    last = normal_or_none(region, sub(binder.args[3], binder.args[2])) if is_finite_range(binder) else None
    return int(last.data) + 1 if last and last.op == "num" else None


def write_out(script: Script, longest: int = MOST_UNROLLED) -> bool:
    for binder in binders_of(script.goal, COUNTED):
        length = length_of(script.goal.region, binder)
        if length is not None and length <= longest and script.apply(Plan("unroll", (binder,))):
            return True
    return False


def _cuts(region: Region, first: Term, second: Term) -> Iterator[Plan]:
    """Splits that leave two binders with a range in common, or that part one range where the other ends."""
    for wide, narrow in ((first, second), (second, first)):
        (low, high), (start, stop) = wide.args[2:], narrow.args[2:]
        if is_infinite(low) or is_infinite(start):
            continue
        for cut in (sub(start, 1), stop):
            if (
                cut is INFINITY
                or alike(region, cut, sub(low, 1))
                or (high is not INFINITY and alike(region, cut, high))
            ):
                continue
            if region.knows(all_of(le(sub(low, 1), cut), *(() if high is INFINITY else (le(cut, high),)))):
                yield Plan("split_range", (wide, cut))


def _shifts(goal: Goal, first: Term, second: Term) -> Iterator[Plan]:
    """Changes of index that give the first binder the body of the second; then, cuts between their ranges."""
    region, k = goal.region, goal.region.fresh("k", goal.claim, first, second)
    inside, target = region.inside(second, k), instance(second, k)
    if alike(inside, instance(first, k), target):
        yield from _cuts(region, first, second)
        return
    if first.args[1].free - first.args[0].free - names_in(*first.args[2:]) != target.free - k.free - names_in(
        *first.args[2:]
    ):
        return
    (low, high), (start, stop) = first.args[2:], second.args[2:]
    finite = is_finite_range(first) and is_finite_range(second)
    moves = [(ONE, num(step)) for step in (1, -1, 2, -2)] + [(ONE, sub(low, start))]
    moves += [(ONE, sub(high, stop)), (MINUS_ONE, add(low, stop)), (MINUS_ONE, add(high, start))] if finite else []
    for direction, offset in dict.fromkeys(moves):
        moved = instance(first, add(offset, k) if direction is ONE else sub(offset, k))
        if "infinity" not in offset.ops and alike(inside, moved, target):
            yield Plan("reindex", (first, direction, offset))


def align(script: Script, *, any_bodies: bool = False) -> bool:
    """Shift and split, until binders with the same terms have the same range, or ranges that do not meet."""
    before = len(script.steps)
    while len(script.steps) < before + _MOST_ALIGNMENTS:
        if write_out(script, _SHORT):
            continue
        goal = script.goal
        binders = sorted(binders_of(goal, COUNTED)[:8], key=lambda binder: -binder.args[1].size)
        pairs = [pair for pair in combinations(binders, 2) if pair[0].op == pair[1].op]
        moves = (move for pair in pairs for move in _shifts(goal, *pair))
        if any_bodies:
            moves = (move for pair in pairs if not same_range(goal.region, *pair) for move in _cuts(goal.region, *pair))
        if not any(map(script.apply, moves)):
            break
    return len(script.steps) > before


def simplify(script: Script) -> bool:
    return any([expand(script), align(script)])
