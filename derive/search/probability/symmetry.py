"""Guesses at the change of variables that turns one random term into another with the same distribution."""

from collections.abc import Iterator
from itertools import islice, permutations

from derive.kernel.dependence import Place, declare
from derive.kernel.errors import RuleError
from derive.kernel.goal import Goal
from derive.kernel.linearity import Expansion
from derive.kernel.rules.independence import exchanged
from derive.search.probability.variables import is_random
from derive.terms import Term
from derive.terms.build import neg, sub
from derive.terms.operators import COMPARISONS, RANGED, SCOPE
from derive.terms.substitution import instance

_MOST_ORDERS = 24


def as_item(term: Term, place: Place, ranges: tuple[Term, ...], *others: Term) -> Term:
    """The term, or the family that it runs through as the bound letters vary."""
    for (letter, _), binder in reversed(list(zip(place.bound, ranges, strict=True))):
        if any(letter.data in each.free for each in (term, *others)):
            term = Term("family", (letter, term, *binder.args[2:]))
    return term


def items_in(term: Term, place: Place, ranges: tuple[Term, ...] = ()) -> Iterator[Term]:
    if not is_random(term, place.outcome):
        return
    if term.op == "call" and term.args[-1] is place.outcome:
        yield as_item(term, place, ranges)
    elif term.op in RANGED:
        inside, letter = place.enter(term.with_args((Term("sym", (), "i"), *term.args[1:])))
        yield from items_in(instance(term, letter), inside, (*ranges, term))
    else:
        for arg in term.args:
            yield from items_in(arg, place, ranges)


def _differences(first: Term, second: Term, place: Place, ranges: tuple[Term, ...]) -> Iterator[tuple[Term, Term]]:
    """The outermost parts in which two terms differ."""
    if first is second:
        return
    alike = (first.op, first.data, len(first.args)) == (second.op, second.data, len(second.args))
    if alike and first.op in RANGED and first.args[2:] == second.args[2:]:
        inside, letter = place.enter(first)
        yield from _differences(instance(first, letter), instance(second, letter), inside, (*ranges, first))
    elif alike and first.op not in SCOPE and place.outcome not in first.args:
        for pair in zip(first.args, second.args, strict=True):
            yield from _differences(*pair, place, ranges)
    else:
        yield as_item(first, place, ranges, second), as_item(second, place, ranges, first)


def _negated(item: Term) -> Term:
    return item.with_args((item.args[0], _negated(item.args[1]), *item.args[2:])) if item.op == "family" else neg(item)


def _candidates(first: Term, second: Term, top: Place) -> Iterator[tuple[tuple[Term, ...], tuple[Term, ...]]]:
    old, new = (tuple(dict.fromkeys(items_in(term, top))) for term in (first, second))
    for order in islice(permutations(new), _MOST_ORDERS) if len(old) == len(new) else ():
        yield old, order
    if set(old) == set(new):
        yield old, tuple(map(_negated, old))
        for flipped in old if len(old) > 1 else ():
            yield old, tuple(_negated(item) if item is flipped else item for item in old)
    if pairs := list(dict.fromkeys(_differences(first, second, top, ()))):
        yield tuple(before for before, _ in pairs), tuple(after for _, after in pairs)


def exchanges(goal: Goal, first: Term, second: Term, w: Term) -> Iterator[Term]:
    """Declarations that two lists have one joint distribution, under which the first term becomes the second."""
    top = Place.top(goal, w, first, second)
    for old, new in _candidates(first, second, top):
        if old == new or old == (first,) or [item.op == "family" for item in old] != [i.op == "family" for i in new]:
            continue
        try:
            image = exchanged(first, old, new, top)[0]
        except RuleError:
            continue
        if _same_function(goal, image, second):
            yield declare("identical", w, Term("list", old), Term("list", new))


def _same_function(goal: Goal, first: Term, second: Term) -> bool:
    events = [term.args[0] for term in (first, second) if term.op == "indicator" and term.args[0].op in COMPARISONS]
    if len(events) == 2 and events[0].op == events[1].op:
        first, second = (sub(*event.args) for event in events)
    return first is second or goal.region.algebra.equal(*(_linear(goal, term) for term in (first, second)))


def _linear(goal: Goal, term: Term) -> Term:
    return Expansion(goal.region, frozenset({"sum"})).of(term)


def mirror_images(goal: Goal, term: Term, w: Term) -> Iterator[Term]:
    """The term with two of its variables swapped, or with all of them negated."""
    top = Place.top(goal, w, term)
    items = tuple(dict.fromkeys(items_in(term, top)))
    for new in (items[::-1], tuple(map(_negated, items))) if len(items) == 2 else (tuple(map(_negated, items)),):
        if [item.op == "family" for item in items] == [item.op == "family" for item in new]:
            yield exchanged(term, items, new, top)[0]
