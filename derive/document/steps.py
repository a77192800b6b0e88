"""A step of a document, and what the text around it says."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum

from derive.document.cues import Cue
from derive.document.definitions import Pattern, unfold
from derive.document.members import Member
from derive.document.source import Place
from derive.notation import Vocabulary
from derive.refute.edits import Edit
from derive.terms import Term

ARROWS = ("implies", "iff")
FRESH = 2_500
"""Characters for which a value that the text gave in passing is trusted to be still the one meant."""
_PARTS_BEFORE, _REMARKS_OF_A_PART = 4, 40


class Role(StrEnum):
    CLAIM = "claim"
    GOAL = "goal"
    HYPOTHESIS = "hypothesis"
    DEFINITION = "definition"
    EQUATION = "equation"


class Caveat(StrEnum):
    """The doubts about a step that give way if it is one small edit from a law."""

    UNFINISHED = "a member may go on in another row"
    GOAL = "it is stated as a goal"
    ORDERED = "it may rest on how order statistics are tied to their sample"
    MODULAR = "the text may be computing modulo a number"
    UNREAD = "an event that it names in words, or a definition that it uses, was not read in full"


@dataclass(frozen=True)
class Region:
    """A stretch of the file, by offsets, that starts with a clean context and whose givens are complete."""

    start: int = 0
    end: float = math.inf
    given: tuple[Term, ...] = ()
    routine: bool = False
    may_use: tuple[str, ...] | None = None


@dataclass(eq=False)
class Assumption:
    """A hypothesis or a definition. It has no place if it was given from outside the file."""

    formula: Term
    place: Place | None
    text: str
    pattern: Pattern | None = None
    explicit: bool = True
    """The author announced it, with words such as "let", or with `:=`."""
    support: tuple[Step, ...] = ()
    """For a value that the text works out or only states: the steps that do so."""
    until: float = math.inf
    """The offset at which it went out of scope."""

    def __str__(self) -> str:
        return f"{self.text} ({self.place})" if self.place else self.text


@dataclass(frozen=True, eq=False)
class Remark:
    """Anything that the text says of some names, in scope or not. Without a formula, it was not understood."""

    formula: Term | None
    names: frozenset[str]
    place: Place
    paragraph: int
    step: Step | None = None
    relates: bool = False
    """It may be an equation between the names."""
    restricts: bool = False
    """Its words single out a value: "large enough", "the minimiser", "some constant"."""


@dataclass(frozen=True)
class Rewriting:
    """What a step comes to under a convention. A counterexample to it counts only if it has `slips`."""

    statement: Term
    given: tuple[Term, ...]
    convention: str
    bound: frozenset[str] = frozenset()
    slips: tuple[Edit, ...] | None = None
    """The statement with each likely slip of the step mended. Empty for any small edit of the statement."""
    is_one_case: bool = False
    """It can only refute the step."""


@dataclass(eq=False)
class Part:
    """A problem, a theorem with its proof, or the text under a heading."""

    before: Part | None = None
    remarks: list[Remark] = field(default_factory=list)
    topics: set[str] = field(default_factory=set)
    random: set[str] = field(default_factory=set)
    """Names that stand alone under E, Var or Cov somewhere."""
    quantified: dict[str, list[int]] = field(default_factory=dict)
    """For each name, the offsets at which "for all" brought it in anew."""
    signatures: dict[str, str] = field(default_factory=dict)
    """For each defined name, the left side of its definition as written."""
    arrays: set[str] = field(default_factory=set)
    """Names that were set to an explicit matrix or vector."""
    letters: set[str] = field(default_factory=set)
    """`e` and `\\pi`, where they are not the constants."""


@dataclass(eq=False, repr=False)
class Step:
    place: Place
    sign: str
    relation: str
    left: Member
    right: Member
    role: Role
    chain: list[Step]
    position: int
    region: Region
    part: Part
    paragraph: int
    remarks_before: int
    vocabulary: Vocabulary
    syntax: str
    cue: Cue
    display: bool
    hypotheses: tuple[Assumption, ...] = ()
    definitions: tuple[Assumption, ...] = ()
    follows: Step | None = None
    """The row or formula just before, when this one may have been obtained from it."""
    after: Step | None = None
    """The last step before its chain, whatever words stand between them."""
    is_continued: bool = False
    """The next row has the same letters, so this one may be an equation that is being solved."""
    for_all: frozenset[str] = frozenset()
    """The names that its own sentence quantifies."""
    doubt: str | None = None
    """Why a counterexample would not show a mistake."""
    convention: str | None = None
    """What has to be granted for the statement to say as much as the text does."""
    in_one_case: bool = False
    """Its sentence has a condition, which may be in words alone."""
    is_followed_by_words: bool = False
    has_unit: bool = False
    waived: str | None = None
    """`skip` or `assume`, if the author asked for that."""

    @property
    def written(self) -> str:
        return f"{self.left.text} {self.sign} {self.right.text}"

    @property
    def statement(self) -> Term | None:
        if self.left.term is None or self.right.term is None:
            return None
        return Term(self.relation, (self.left.term, self.right.term))

    @property
    def problem(self) -> str | None:
        return self.left.problem or self.right.problem

    def is_long_after(self, place: Place) -> bool:
        return self.place.offset - place.offset > FRESH

    def unfold(self, term: Term, *, stated: bool = False) -> Term:
        """With the definitions put in, and if `stated`, the values that the text gives for E[X], P(A) and the like."""
        patterns = (each.pattern for each in self.definitions if each.pattern)
        return unfold(term, [pattern for pattern in patterns if stated or pattern.is_name])[0]

    def __repr__(self) -> str:
        return f"<{self.role} at {self.place}: {self.written}>"


def remarks_before(step: Step) -> Iterator[Remark]:
    """Nearest first, and beyond the headings above the step."""
    part, end = step.part.before, step.remarks_before
    remarks = step.part.remarks[max(end - _REMARKS_OF_A_PART, 0) : end]
    for _ in range(_PARTS_BEFORE):
        part, remarks = (part.before, part.remarks[-_REMARKS_OF_A_PART:] + remarks) if part else (None, remarks)
    return reversed(remarks[-2 * _REMARKS_OF_A_PART :])
