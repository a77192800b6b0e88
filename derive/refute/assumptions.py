"""Hypotheses that authors tend to leave out, in written forms, the mildest first."""

from collections.abc import Iterator, Sequence
from itertools import permutations

from derive.sampling.models import random_names
from derive.terms import build
from derive.terms.build import apply
from derive.terms.term import Term

_MOST_LETTERS = 6
_HALF = Term("div", (build.ONE, build.TWO))


class Unknowns:
    """The letters and entries of a written statement, sorted by what they turn out to mean."""

    def __init__(self, statement: Term, hypotheses: Sequence[Term], claim: Term) -> None:
        random = random_names((*hypotheses, claim))
        parts = list(statement.walk())
        letters = [part for part in parts if part.op == "sym" and part.data in statement.free]
        indexed = (part for part in parts if part.op == "at" and all(index.op == "sym" for index in part.args))
        entries = list({part.data: part for part in indexed}.values())
        self.events = [part.args[0] for part in parts if part.op == "event"]
        self.random = [letter for letter in letters if letter.data in random]
        self.random += [entry for entry in entries if f"{entry.data}_" in random]
        self.scalars = [letter for letter in letters if letter.data in claim.free][:_MOST_LETTERS]
        self.integers = [letter for letter in self.scalars if build.integer(letter) in hypotheses]
        numeric = dict.fromkeys((*self.scalars, *self.random, *entries))
        self.numeric = [item for item in numeric if item not in self.events]

    def usual_assumptions(self) -> Iterator[Term]:
        """Signs, independence and a first index are often left unsaid."""
        if len(self.random) > 1 or any(item.op == "at" for item in self.random):
            yield Term("declare", tuple(self.random), "independent")
        yield from (build.ne(letter, 0) for letter in self.scalars)
        yield from (apply(op, item, 0) for op in ("ge", "gt") for item in self.numeric)
        for op in ("ge", "gt") if len(self.numeric) > 1 else ():
            yield build.all_of(*(apply(op, item, 0) for item in self.numeric))
        yield from (build.eq(apply("E", item), 0) for item in self.random if item not in self.events)
        yield from (apply("ge", letter, first) for letter in self.integers for first in range(2, 8))

    def other_assumptions(self) -> Iterator[Term]:
        """These more often hide the real slip."""
        for item in (item for item in self.numeric if item not in self.integers):
            yield from (apply("ge", item, 1), apply("gt", item, 1), build.le(item, 1), build.lt(item, 1))
            yield from (build.all_of(build.le(0, item), build.le(item, 1)), build.le(item, _HALF))
        yield from (build.le(first, second) for first, second in permutations(self.scalars[:3], 2))
        yield from (build.le(item, 0) for item in self.numeric)
        yield from (apply("in", letter, Term("numbers", (), "Z")) for letter in self.scalars)
