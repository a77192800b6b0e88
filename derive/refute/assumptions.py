"""Hypotheses that authors tend to leave out, in written forms, the mildest first."""

from collections.abc import Iterator, Sequence
from itertools import permutations

from derive.terms import build
from derive.terms.build import apply
from derive.terms.term import Term

_MOST_LETTERS = 5


def letters_of(statement: Term) -> list[Term]:
    return [part for part in statement.walk() if part.op == "sym" and part.data in statement.free][:_MOST_LETTERS]


def _entries(statement: Term) -> list[Term]:
    indexed = (part for part in statement.walk() if part.op == "at" and all(index.op == "sym" for index in part.args))
    return list({part.data: part for part in indexed}.values())


def _random_items(statement: Term, hypotheses: Sequence[Term], claim: Term) -> list[Term]:
    names = {
        part.data
        for formula in (*hypotheses, claim)
        if "expect" in formula.ops
        for part in formula.walk()
        if part.op == "call"
    }
    return [item for item in letters_of(statement) if item.data in names] + [
        item for item in _entries(statement) if f"{item.data}_" in names
    ]


def likely_assumptions(statement: Term, hypotheses: Sequence[Term], claim: Term) -> Iterator[Term]:
    random = _random_items(statement, hypotheses, claim)
    events = {part.args[0] for part in statement.walk() if part.op == "event"}
    vectors = {name.removesuffix("_") for name in claim.free if name.endswith("_")}
    letters = [letter for letter in letters_of(statement) if letter not in events and letter.data not in vectors]
    items = letters + [entry for entry in _entries(statement) if entry not in events]
    if len(random) > 1 or any(item.op == "at" for item in random):
        yield Term("declare", tuple(random), "independent")
    yield from (build.ne(letter, 0) for letter in letters if letter not in random)
    for op in ("ge", "gt"):
        yield from (apply(op, item, 0) for item in items)
    for op in ("ge", "gt") if len(items) > 1 else ():
        yield build.all_of(*(apply(op, item, 0) for item in items))
    yield from (build.eq(apply("E", item), 0) for item in random if item not in events)
    for item in items:
        yield from (apply("ge", item, 1), apply("gt", item, 1), build.le(item, 1), build.lt(item, 1))
        yield build.all_of(build.le(0, item), build.le(item, 1))
    fixed = [letter for letter in letters if letter not in random]
    yield from (build.le(first, second) for first, second in permutations(fixed[:3], 2))
    yield from (build.le(item, 0) for item in items)
    yield from (apply("in", letter, Term("numbers", (), "Z")) for letter in fixed)
