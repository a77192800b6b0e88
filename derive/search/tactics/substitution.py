"""Removing letters: those that hypotheses define, and those that a change of variable absorbs."""

from collections.abc import Callable, Iterator

from derive.kernel.errors import RuleError
from derive.kernel.goal import Goal
from derive.kernel.plan import Plan
from derive.kernel.region import Region, atoms, region_of
from derive.kernel.signs import NIL, NONNEGATIVE, NONZERO, POSITIVE
from derive.search.engine import Search
from derive.search.narrowing import facts_about
from derive.search.shapes import (
    bounds,
    core,
    has_binders,
    is_scalar,
    linear_parts,
    solve_for,
    stripped,
    transcendental_atoms,
)
from derive.search.tactic import tactic
from derive.terms import Term
from derive.terms.build import ZERO, apply, div, le, lt, mul, neg, split_coefficient, sub
from derive.terms.inspection import letters
from derive.terms.substitution import names_in, substitute


def _equations(goal: Goal) -> list[Term]:
    return [fact for fact in goal.hypotheses if fact.op == "eq" and "infinity" not in (s.op for s in fact.args)]


@tactic(cost=0, order=10, routine=True, decisive=True)
def unfold_letter(goal: Goal, search: Search) -> Iterator[Plan]:
    for fact in reversed(_equations(goal)):
        for letter, value in (fact.args, fact.args[::-1]):
            is_definition = letter.op == "sym" and letter.data not in value.free and not has_binders(value)
            if is_definition:
                yield Plan("eliminate", (letter, value))
                return


@tactic(cost=1, order=15, routine=True)
def solve_a_hypothesis(goal: Goal, search: Search) -> Iterator[Plan]:
    region = goal.region
    for fact in _equations(goal):
        for old, new in (fact.args, fact.args[::-1]):
            if old.free and old not in new.walk() and old in goal.claim.walk() and old.op not in ("add", "mul"):
                yield Plan("eliminate" if old.op == "sym" else "rewrite", (old, new))
        for x in letters(fact) if not has_binders(fact) else ():
            parts = linear_parts(region, sub(*fact.args), x)
            if parts and x not in fact.args and x.data in goal.claim.free and region.sign(parts[0]) <= NONZERO:
                value = solve_for(region, parts[1], neg(div(parts[2], parts[0])), x)
                if value:
                    yield Plan("eliminate", (x, value))
                    break


@tactic(cost=0, order=40, routine=True, decisive=True)
def pinned_letter(goal: Goal, search: Search) -> Iterator[Plan]:
    """A letter whose bounds meet, as they do on the edge of a case."""
    for x in letters(goal.claim) if transcendental_atoms(goal.claim) else ():
        lower, upper = bounds(goal.region, x)
        for end, strict in lower if upper else ():
            if not strict and not has_binders(end) and goal.region.sign(sub(x, end)) == NIL:
                yield Plan("eliminate", (x, end))
                return


@tactic(cost=1, order=30)
def drop_parameters(goal: Goal, search: Search) -> Iterator[Plan]:
    """Name an argument or a ratio, where the claim then has fewer letters."""
    if not is_scalar(goal) or not goal.claim.free:
        return
    gap = core(goal)
    count = len(gap.free)
    if count < 2 or not (transcendental_atoms(gap) or any(atom.op == "pow" for atom in atoms(gap))):
        return
    for value in _candidates(goal, gap):
        for x in letters(value):
            search.spend(2)
            if change := _change_of_variable(goal, gap, value, x, lambda new: len(new.free) < count):
                yield change
                return


@tactic(cost=2, order=30)
def name_an_atom(goal: Goal, search: Search) -> Iterator[Plan]:
    """Name a logarithm, exponential or root, where the claim then has fewer such terms, or simpler ones."""
    if not is_scalar(goal):
        return
    gap = core(goal)
    inner = sorted((atom for atom in atoms(gap) if atom.free), key=lambda atom: atom.key)
    for atom in inner[:4] if transcendental_atoms(gap) else ():
        is_root = atom.op == "pow" and not (atom.args[1].op == "num" and atom.args[1].data.denominator == 1)
        for x in letters(atom) if atom.op in ("exp", "log") or is_root else ():
            search.spend(2)
            if change := _change_of_variable(goal, gap, atom, x, lambda new: _weight(new) < _weight(gap)):
                yield change
                break


def _weight(term: Term) -> int:
    return sum(atom.size for atom in atoms(term) if atom.free)


@tactic(cost=1, order=20, routine=True)
def common_angle(goal: Goal, search: Search) -> Iterator[Plan]:
    """Write each angle as a whole multiple of the smallest."""
    if not goal.is_comparison or not goal.claim.ops & {"sin", "cos", "tan"} or has_binders(goal.claim):
        return
    for atom in transcendental_atoms(core(goal)):
        multiple, angle = split_coefficient(atom.args[0])
        if atom.op in ("sin", "cos") and multiple.denominator > 1:
            x = next((letter for letter in letters(angle) if not goal.region.is_integer(letter)), None)
            if x:
                y = goal.region.fresh("y", goal.claim)
                whole = Plan("eliminate", (x, mul(multiple.denominator, y)))
                yield Plan("name", (y, div(x, multiple.denominator)), (None, whole))
                return


def _candidates(goal: Goal, gap: Term) -> list[Term]:
    written = [atom for atom in atoms(goal.claim) if atom.op not in ("at", "call") and not has_binders(atom)]
    arguments = {arg for atom in (*transcendental_atoms(gap), *written) for arg in atom.args}
    found: list[Term] = []
    for argument in sorted(arguments, key=lambda arg: arg.key):
        parts = [part for part in argument.args if part.free] if argument.op == "add" else []
        found += [split_coefficient(part)[1] for part in (*parts, argument) if len(part.free) > 1]
    plain = letters(gap)
    positive = [y for y in plain if goal.region.sign(y) <= POSITIVE]
    found += [div(x, y) for y in positive for x in plain if x is not y][:6]
    if len(plain) <= 3 and "exp" in gap.ops:
        found += [sub(x, y) for x in plain for y in plain if x.key < y.key]
    return list(dict.fromkeys(found))[:14]


def _change_of_variable(goal: Goal, gap: Term, value: Term, x: Term, is_gain: Callable[[Term], bool]) -> Plan | None:
    """The claim about y = value in place of x, found formally. The kernel checks it by putting the value back."""
    region = goal.region
    y = region.fresh("y", goal.claim)
    try:
        solved = solve_for(region, value, y, x)
        if solved is None or has_binders(value):
            return None
        signs = region.sign(value)
        own = [lt(0, y)] if signs <= POSITIVE else [le(0, y)] if signs <= NONNEGATIVE else []
        # The facts without x are quick to work with, and usually show whether anything is gained.
        unmoved = region_of(
            (*own, *(fact for fact in region.facts if x.data not in fact.free and not has_binders(fact)))
        )
        if not is_gain(stripped(unmoved, substitute(gap, {x: solved}))):
            return None
        moved = [substitute(fact, {x: solved}) for fact in region.facts if not has_binders(fact)]
        formal = Region((*own, *(fact for fact in moved if fact.op != "integer" or y.data not in fact.free)))
        new_gap = stripped(formal, substitute(gap, {x: solved}))
        facts = [_without_positive_factors(unmoved, fact) if y.data in fact.free else fact for fact in formal.facts]
        kept = facts_about(Region(tuple(facts)), names_in(new_gap))
    except RuleError:
        return None
    proved = (Plan("keep", kept), Plan("eliminate", (y, value)))
    restated = Plan("have", (apply(goal.claim.op, ZERO, new_gap),), proved)
    return Plan("name", (y, value), (None, restated))


def _without_positive_factors(region: Region, fact: Term) -> Term:
    if fact.op not in ("le", "lt") or fact in region.facts:
        return fact
    return apply(fact.op, ZERO, stripped(region, sub(fact.args[1], fact.args[0])))
