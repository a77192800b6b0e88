"""Finding a part of a line, or an instance of a pattern. Whatever is found here is judged afterwards."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import lru_cache

from derive.terms import Term
from derive.terms.inspection import sorted_under
from derive.terms.lowering import lower
from derive.terms.operators import SCOPE

Values = Mapping[Term, Term]
_COMMUTATIVE = frozenset({"add", "mul"})


@lru_cache(maxsize=1 << 12)
def _shape(term: Term) -> Term:
    """The same for terms that differ only in notation and in the order of sums and products."""
    return sorted_under(lower(term), _COMMUTATIVE)


def replace_part(line: Term, part: Term, new: Term) -> Term:
    """The line with `new` wherever `part` stands, also under a binder and among other terms or factors."""
    if _shape(line) is _shape(part):
        return new
    args = list(line.args)
    if line.op == part.op and line.op in _COMMUTATIVE and (places := _places(part.args, line.args)):
        kept = [new if place == min(places) else arg for place, arg in enumerate(args) if place not in places[1:]]
        return line.with_args(tuple(kept))
    first = 1 if line.op in SCOPE else 0
    return line.with_args((*args[:first], *(replace_part(arg, part, new) for arg in args[first:])))


def _places(wanted: tuple[Term, ...], args: tuple[Term, ...]) -> list[int]:
    places: list[int] = []
    for each in wanted:
        free = [place for place, arg in enumerate(args) if place not in places and _shape(arg) is _shape(each)]
        if not free:
            return []
        places.append(free[0])
    return sorted(places)


def match(pattern: Term, term: Term, letters: frozenset[str]) -> Values | None:
    """Values of the letters that turn the pattern into the term."""
    return next(_matches(pattern, term, letters, {}), None)


def _matches(pattern: Term, term: Term, letters: frozenset[str], values: Values) -> Iterator[Values]:
    if pattern.op == "sym" and pattern.data in letters:
        if _shape(values.get(pattern, term)) is _shape(term):
            yield {**values, pattern: term}
    elif not pattern.free & letters:
        if _shape(pattern) is _shape(term):
            yield values
    elif (pattern.op, pattern.data) != (term.op, term.data):
        if (lower(pattern), lower(term)) != (pattern, term):
            yield from _matches(lower(pattern), lower(term), letters, values)
    elif pattern.op in _COMMUTATIVE:
        specific_first = sorted(pattern.args, key=lambda arg: arg.op == "sym" and arg.data in letters)
        yield from _in_any_order(pattern.op, specific_first, term.args, letters, values)
    elif len(pattern.args) == len(term.args):
        yield from _in_order(pattern.args, term.args, letters, values)


def _in_order(
    patterns: tuple[Term, ...], terms: tuple[Term, ...], letters: frozenset[str], values: Values
) -> Iterator[Values]:
    if not patterns:
        yield values
        return
    for more in _matches(patterns[0], terms[0], letters, values):
        yield from _in_order(patterns[1:], terms[1:], letters, more)


def _in_any_order(
    op: str, patterns: list[Term], terms: tuple[Term, ...], letters: frozenset[str], values: Values
) -> Iterator[Values]:
    if len(patterns) == 1 and len(terms) == 1:
        yield from _matches(patterns[0], terms[0], letters, values)
    elif len(patterns) == 1 and terms and patterns[0].op == "sym":
        yield from _matches(patterns[0], Term(op, terms), letters, values)
    elif len(patterns) > 1:
        for place, term in enumerate(terms):
            for more in _matches(patterns[0], term, letters, values):
                yield from _in_any_order(op, patterns[1:], terms[:place] + terms[place + 1 :], letters, more)
