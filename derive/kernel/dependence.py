"""Through which declared random variables a term depends on the outcome."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from derive.kernel.errors import require
from derive.terms import Term
from derive.terms.build import TRUE, all_of, apply, implies, in_range
from derive.terms.operators import RANGED, SCOPE
from derive.terms.substitution import fresh, instance, names_in, substitute

if TYPE_CHECKING:
    from derive.kernel.goal import Goal


def outcome_for(goal: Goal, *terms: Term) -> Term:
    return goal.region.fresh("\\omega", goal.claim, *terms)


def opened(binder: Term, op: str, outcome: Term) -> Term:
    require(binder.op == op, f"a term made by {op}")
    return instance(binder, outcome)


def items_of(declaration: Term, op: str, outcome: Term) -> tuple[Term, ...]:
    items = opened(declaration, op, outcome)
    require(items.op == "list", "a list of random variables")
    return items.args


def declare(op: str, outcome: Term, *items: Term) -> Term:
    return Term(op, (outcome, Term("list", items)))


def mean(outcome: Term, body: Term) -> Term:
    return Term("expect", (outcome, body))


def almost(outcome: Term, formula: Term) -> Term:
    return TRUE if formula is TRUE else Term("almost", (outcome, formula))


def defined(term: Term) -> Term:
    return apply("defined", term)


@dataclass(frozen=True)
class Place:
    """The letters bound above a subterm, each with its range, and the names that a new one must avoid."""

    outcome: Term
    taken: frozenset[str]
    bound: tuple[tuple[Term, Term], ...] = ()

    @staticmethod
    def top(goal: Goal, outcome: Term, *terms: Term) -> Place:
        return Place(outcome, goal.region.names.union(outcome.free, goal.claim.free, *(term.free for term in terms)))

    def enter(self, binder: Term) -> tuple[Place, Term]:
        letter = fresh(self.taken, binder.args[0].data)
        is_fixed = binder.op in RANGED and not any(self.outcome.data in end.free for end in binder.args[2:])
        condition = in_range(letter, *binder.args[2:]) if is_fixed else TRUE
        return Place(self.outcome, self.taken | letter.free, (*self.bound, (letter, condition))), letter

    def member(self, item: Term) -> tuple[Place, Term]:
        """A generic member of an item of a list."""
        if item.op != "family":
            return self, item
        require(not any(self.outcome.data in end.free for end in item.args[2:]), "a family of fixed size")
        inside, letter = self.enter(item)
        return inside.member(instance(item, letter))

    def everywhere(self, formula: Term) -> Term:
        for letter, condition in reversed(self.bound if formula is not TRUE else ()):
            formula = Term("forall", (letter, implies(condition, formula)))
        return formula


@dataclass(frozen=True)
class Source:
    """A subterm that belongs to a declared item, if `exists` holds: to the member that `key` picks from a family."""

    term: Term
    slot: int
    key: tuple[Term, ...]
    exists: Term
    place: Place
    position: Term | None
    """Which part of that member, if all members have the same layout."""


def _align(pattern: Term, term: Term) -> Iterator[tuple[Term, Term]]:
    if pattern.op == "sym":
        yield pattern, term
    elif pattern.op == term.op and len(pattern.args) == len(term.args):
        for pair in zip(pattern.args, term.args, strict=True):
            yield from _align(*pair)


def _parts(item: Term, place: Place) -> Iterator[tuple[Place, Term]]:
    """The variables that make up one member of a list."""
    yield place, item
    if item.op == "list":
        for part in item.args:
            yield from _parts(part, place)
    elif item.op in ("family", "vector"):
        inside, letter = place.enter(item)
        yield from _parts(instance(item, letter), inside)


def source_of(term: Term, items: tuple[Term, ...], place: Place, *, whole: bool = False) -> Source | None:
    """Which item the term is a part of, or with `whole` a member of."""
    for slot, item in enumerate(items):
        family, member = Place(place.outcome, place.taken).member(item)
        for inner, pattern in [(family, member)] if whole else _parts(member, family):
            letters = [letter for letter, _ in inner.bound]
            values = {letter: value for letter, value in _align(pattern, term) if letter in letters}
            exists = substitute(all_of(*(condition for _, condition in inner.bound)), values)
            fits = len(values) == len(letters) and substitute(pattern, values, tidy=False) is term
            if fits and not any(place.outcome.data in value.free for value in values.values()):
                key = {letter: values.pop(letter) for letter, _ in family.bound}
                layout = all_of(*(condition for _, condition in inner.bound[len(key) :]))
                position = None if layout.free & names_in(*key) else substitute(pattern, values)
                return Source(term, slot, tuple(key.values()), exists, place, position)
    return None


def sources(term: Term, items: tuple[Term, ...], place: Place) -> list[Source]:
    """The term is a function of these parts of the items. Refuses if it depends on the outcome in any other way."""
    if place.outcome.data not in term.free:
        return []
    if source := source_of(term, items, place):
        return [source]
    require(term is not place.outcome, "a function of the declared random variables alone")
    scope = SCOPE.get(term.op, 0)
    outer = term.args[scope:]
    if term.op == "conditional" and outer == (place.outcome,):
        outer = (instance(term, place.outcome, 2),)
    found = [source for arg in outer for source in sources(arg, items, place)]
    if scope and term.args[0] is not place.outcome:
        inside, letter = place.enter(term)
        found += [source for part in range(1, scope) for source in sources(instance(term, letter, part), items, inside)]
    return found


def all_exist(found: list[Source]) -> Term:
    return all_of(*(source.place.everywhere(source.exists) for source in found))
