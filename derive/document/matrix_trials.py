"""Trying a statement with its letters as numbers, and as small matrices. Neither ever proves it."""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import dataclass
from fractions import Fraction
from random import Random

from derive.document import conventions
from derive.document.dimension import in_plain_letters, on_the_line
from derive.document.entries import Entries, Grid
from derive.document.evidence import is_scalar
from derive.document.matrix_reading import ONES
from derive.document.questions import Question
from derive.document.results import HOLDING
from derive.document.shapes import MATRIX, NUMBER, ShapeError, Shapes, shapes_of
from derive.document.steps import Step
from derive.judge import Judge, Status, Task, Verdict
from derive.terms import Term
from derive.terms.build import ONE, ZERO, num
from derive.terms.lowering import lower
from derive.terms.operators import SCOPE
from derive.terms.randomness import AVERAGES, exposed
from derive.terms.substitution import substitute
from derive.terms.term import head_name

_EFFORT = 0.3
LARGEST_ENTRY = 3_000
_LARGEST_BEFORE_FOLDING = 10**8
_ENTRY = re.compile(r"_\{\\mathrm\{entry\w+\}\}")
_CONSTANT = re.compile(r"(?:\\math[a-z]+\{)?(?:[a-d]|\\(?:mu|beta|alpha|theta|lambda|sigma))\}?$")


@dataclass(frozen=True)
class Trial:
    judge: Judge
    step: Step
    statement: Term
    shapes: Shapes

    @staticmethod
    def all_of(judge: Judge, step: Step, statement: Term) -> list[Trial]:
        """Authors differ on whether a gradient is a column or a row."""
        layouts = (False, True) if "derivative" in statement.ops else (False,)
        found = (shapes_of(statement, by_rows=by_rows) for by_rows in layouts)
        return [Trial(judge, step, statement, shapes) for shapes in found if shapes]

    def about(self, statement: Term) -> Trial | None:
        """Another statement in the same letters, if its parts fit."""
        try:
            shapes = Shapes(statement, self.shapes.kinds, by_rows=self.shapes.by_rows)
        except ShapeError:
            return None
        return Trial(self.judge, self.step, statement, shapes)

    @property
    def has_arrays(self) -> bool:
        """Whether some letter is a vector or a matrix."""
        return set(self.shapes.kinds.values()) - {NUMBER} != set()

    @property
    def squares(self) -> list[str]:
        return [name for name in self.shapes.named(MATRIX) if len(set(self.shapes.of_letter(name))) == 1]

    def on_the_line(self) -> Question:
        return self._question(substitute(on_the_line(self.statement), {ONES: ONE}, tidy=False))

    def in_one_dimension(self) -> Verdict:
        return self.on_the_line().ask(self.judge, Task.REFUTE, effort=_EFFORT)

    def symmetry_needed(self) -> list[str] | None:
        """The matrices that have to be symmetric for it to pass, or None if it fails even so."""
        if self.passes():
            return []
        if not self.squares or not self.passes(self.squares):
            return None
        needed = self.squares
        for name in self.squares:
            fewer = [each for each in needed if each != name]
            needed = fewer if fewer and self.passes(fewer) else needed
        return needed

    def passes(self, mirrored: Collection[str] = (), *, skew: bool = False) -> bool:
        """With the `mirrored` matrices symmetric, or else `skew`. X'X has an inverse only if X is tall."""
        tall, wide = self.shapes.sizes(tall=True), self.shapes.sizes(tall=False)
        for sizes in [tall] if tall == wide else [tall, wide]:
            statuses = (self._status(each) for each in self.relations(sizes, mirrored, skew=skew))
            failure = next((status for status in statuses if status not in HOLDING), None)
            if failure in (None, Status.REFUTED):
                return failure is None
        return False

    def relations(
        self, sizes: dict[str, tuple[int, int]], mirrored: Collection[str] = (), *, skew: bool = False
    ) -> list[Term]:
        """Entry by entry. In an equation, a matrix that does not vary is drawn at once, which keeps entries short."""
        bound = {node.args[0].data for node in self.statement.walk() if node.op in SCOPE}
        varying = bound | _random_names(self.statement)

        def entry(letter: Term, i: int, j: int) -> Term:
            name = head_name(letter)
            if name in mirrored and (i > j or (skew and i == j)):
                return ZERO if i == j else Term("neg", (entry(letter, j, i),)) if skew else entry(letter, j, i)
            is_fixed = letter.op != "call" and not letter.free & varying
            if self.shapes.kinds[name] == MATRIX and self.statement.op == "eq" and is_fixed:
                return num(Fraction(Random(f"{letter!r} {i} {j}").randint(-97, 97) or 98, 100) + 3 * (i == j))
            return Term(letter.op, letter.args, _entry_name(letter.data, i, j))

        def grid(letter: Term) -> Grid:
            rows, columns = sizes[head_name(letter)]
            if rows == columns == 1:
                return ((letter,),)
            return tuple(tuple(entry(letter, i, j) for j in range(columns)) for i in range(rows))

        return Entries(grid, by_rows=self.shapes.by_rows).relations(self.statement)

    def _status(self, relation: Term) -> Status:
        if relation.size > _LARGEST_BEFORE_FOLDING or lower(relation).size > LARGEST_ENTRY:
            return Status.UNKNOWN
        return self._question(lower(relation)).ask(self.judge, Task.REFUTE, effort=_EFFORT).status

    def _question(self, relation: Term) -> Question:
        """Signs are guessed for numbers only, and only their ranges are taken from the text."""
        relation, numbers = in_plain_letters(relation), set(self.shapes.named(NUMBER))
        random = _random_names(in_plain_letters(self.statement))
        used = tuple(each for each in self.step.hypotheses if is_scalar(each.formula) and each.formula.free <= numbers)
        given = [each.formula for each in used]
        for letter in conventions.letters_of(relation) if relation.ops & AVERAGES else ():
            is_random = _ENTRY.sub("", head_name(letter)) in random
            given.append(Term("declare", (letter,), "random" if is_random else "constant"))
        guessed = conventions.signs_and_integers(relation, given, relation.free - numbers)
        counts = (each for each in guessed if each.op == "integer" or relation.op != "eq")
        return Question(self.step, relation, tuple(given), used, guessed=tuple(counts))


def _entry_name(name: str, i: int, j: int) -> str:
    return rf"{name}_{{\mathrm{{entry{i}{j}}}}}"


def _random_names(statement: Term) -> set[str]:
    """A letter that ever stands outside the averages is constant, if they have another that may be random."""
    outside, random = exposed(statement), set[str]()
    for body in (exposed(arg) for node in statement.walk() if node.op in AVERAGES for arg in node.args):
        likely = {name for name in body if not _CONSTANT.match(name)}
        random |= likely - outside or likely
    return random
