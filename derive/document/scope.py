"""The hypotheses and definitions in force at a point of the text."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import islice

from derive.document.definitions import is_instance
from derive.document.steps import Assumption
from derive.terms import Term
from derive.terms.build import conjuncts
from derive.terms.lowering import lower
from derive.terms.operators import PROPERTIES, REVERSED
from derive.terms.term import head_name

_MOST_ABOUT_A_NAME = 16
_MOST_RELEVANT = 24
_MOST_NAMES = 200


@dataclass
class Frame:
    kind: str
    level: int = 0
    assumptions: list[Assumption] = field(default_factory=list)


class Scope:
    """Frames nest as the text does. Each assumption belongs to one, and ends with it or when its name is reused."""

    def __init__(self) -> None:
        self.frames = [Frame("file")]
        self.paragraph, self.sentence = Frame("paragraph"), Frame("sentence")
        self.sentence_start = 0
        self._about: dict[str, list[Assumption]] = defaultdict(list)

    def open(self, kind: str, level: int = 0) -> None:
        self.frames.append(Frame(kind, level))

    def close_from(self, index: int, offset: int) -> None:
        for frame in (*self.frames[index:], self.paragraph, self.sentence):
            self.empty(frame, offset)
        del self.frames[index:]

    def innermost(self, *kinds: str) -> int | None:
        return next((at for at in reversed(range(len(self.frames))) if self.frames[at].kind in kinds), None)

    def empty(self, frame: Frame, offset: int) -> None:
        for assumption in frame.assumptions:
            self.end(assumption, offset)
        frame.assumptions = []

    def add(self, assumption: Assumption, frame: Frame | None = None) -> None:
        offset = assumption.place.offset if assumption.place else 0
        for earlier in self._displaced_by(assumption):
            # "Let x > 1 and x < 0" turns to no other case: it contradicts itself.
            if frame is None and not earlier.pattern and earlier.place and earlier.place.offset >= self.sentence_start:
                continue
            if earlier.place and (frame is not self.sentence or not earlier.explicit):
                self.end(earlier, offset)
        (frame or self.frames[-1]).assumptions.append(assumption)
        for name in _subjects(assumption):
            about = self._about[name]
            about.append(assumption)
            if len(about) > _MOST_ABOUT_A_NAME and (oldest := next((each for each in about if each.place), None)):
                self.end(oldest, offset)

    def forget(self, name: str, offset: int) -> None:
        """The name is introduced anew."""
        for assumption in list(self._about.get(name, ())):
            if assumption.place:
                self.end(assumption, offset)

    def end_numbers(self, names: Iterable[str], offset: int) -> None:
        """The numbers given to these letters no longer hold, as after the base case of an induction."""
        for assumption in [each for name in names for each in self.about(name)]:
            if assumption.place and assumption.pattern and not assumption.pattern.value.free:
                self.end(assumption, offset)

    def definition_of(self, left: Term) -> Assumption | None:
        candidates = (each for name in left.free for each in reversed(self._about.get(name, ())))
        return next((each for each in candidates if each.pattern and _covers(each, left)), None)

    def names(self) -> list[str]:
        """The names most recently spoken of."""
        return list(islice(reversed(self._about), _MOST_NAMES))

    def about(self, name: str) -> list[Assumption]:
        return self._about.get(name, [])

    def relevant(self, names: frozenset[str]) -> tuple[tuple[Assumption, ...], tuple[Assumption, ...]]:
        """The hypotheses and the definitions that bear on the names, directly or through each other."""
        found: dict[Assumption, None] = {}
        queue, seen = sorted(names), set(names)
        for name in queue:
            for assumption in self._about.get(name, ()):
                if len(found) < _MOST_RELEVANT or not assumption.place:
                    found[assumption] = None
                    more = _names(assumption) - seen
                    seen |= more
                    queue += sorted(more)
        ordered = sorted(found, key=lambda each: each.place.offset if each.place else -1)
        return tuple(each for each in ordered if not each.pattern), tuple(each for each in ordered if each.pattern)

    def _displaced_by(self, new: Assumption) -> list[Assumption]:
        earlier = [each for name in sorted(_subjects(new)) for each in self._about.get(name, ())]
        if new.pattern:
            left = new.pattern.left
            restated = [each for each in earlier if each.formula.op == "eq" and each.formula.args[0] is left]
            moments = [
                each for each in earlier if _is_any_moment(left) and each.pattern and each.pattern.left.op == "E"
            ]
            return list(dict.fromkeys([*(each for each in earlier if _covers(each, left)), *restated, *moments]))
        if new.formula.op == "distributed":
            same_subject = (each for each in earlier if each.formula.args[:1] == new.formula.args[:1])
            return [each for each in same_subject if each.formula.op == "distributed"]
        letter = bounded_letter(new.formula)
        if letter is None:
            return []
        values = [each for each in earlier if each.pattern and each.pattern.left is letter and not each.explicit]
        return values + [each for each in earlier if _excludes(new.formula, each.formula)]

    def end(self, assumption: Assumption, offset: int) -> None:
        assumption.until = min(assumption.until, offset)
        for name in _subjects(assumption):
            if assumption in self.about(name):
                self._about[name].remove(assumption)
                if not self._about[name]:
                    del self._about[name]


def _names(assumption: Assumption) -> frozenset[str]:
    pattern = assumption.pattern
    return assumption.formula.free - {each.data for each in pattern.parameters} if pattern else assumption.formula.free


def _subjects(assumption: Assumption) -> frozenset[str]:
    """The names under which an assumption is looked up."""
    pattern, formula = assumption.pattern, assumption.formula
    if pattern and pattern.is_name:
        return frozenset({head_name(pattern.left)})
    if pattern:
        return pattern.left.free - {each.data for each in pattern.parameters}
    if formula.op in PROPERTIES:
        return frozenset({head_name(formula.args[0])})
    return formula.free


def _is_any_moment(term: Term) -> bool:
    """E[X^k] speaks of all the moments anew."""
    return term.op == "E" and term.args[0].op == "pow" and all(arg.op == "sym" for arg in term.args[0].args)


def _covers(definition: Assumption, left: Term) -> bool:
    pattern = definition.pattern
    if pattern is None or (pattern.left.op, pattern.left.data) != (left.op, left.data):
        return False
    return pattern.left is left or (pattern.is_name and is_instance(pattern, left))


def bounded_letter(formula: Term) -> Term | None:
    """The letter or entry that the formula compares with a number, or places in a set."""
    if formula.op in ("in", "integer") and formula.args[0].op in ("sym", "at"):
        return formula.args[0]
    if formula.op in (*REVERSED, "ne"):
        for side, other in (formula.args, formula.args[::-1]):
            side = side.args[0] if side.op == "abs" else side
            if side.op in ("sym", "at") and not other.free:
                return side
    return None


def _bounds(formula: Term) -> list[tuple[Term, bool, Fraction]]:
    """Each letter with whether it is bounded from below, and by which number."""
    parts = [part.args for part in conjuncts(lower(formula)) if part.op in ("lt", "le")]
    below = [(high, True, low.data) for low, high in parts if low.op == "num"]
    return below + [(low, False, high.data) for low, high in parts if high.op == "num"]


def _excludes(new: Term, old: Term) -> bool:
    """Whether the text has turned to another case, as with x < 0 after x >= 0."""
    return bounded_letter(old) is not None and any(
        letter is other and from_below != other_from_below and (value >= limit if from_below else value <= limit)
        for letter, from_below, value in _bounds(new)
        for other, other_from_below, limit in _bounds(old)
    )
