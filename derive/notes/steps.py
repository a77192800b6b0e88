"""One statement of a lecture, with all that is needed to judge it and to show it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

from derive.notes.definitions import Definition
from derive.notes.hypotheses import Hypothesis
from derive.notes.origin import LectureError, Origin, caller
from derive.terms import Term

if TYPE_CHECKING:
    from derive.judge import Verdict
    from derive.notes.sheet import Sheet

Member: TypeAlias = Any
"""A LaTeX string, a SymPy object, a number or a Term."""
Givens: TypeAlias = "Member | Sequence[Member]"
Sources: TypeAlias = "Step | Instance | Sequence[Step | Instance]"
Predicate = TypeVar("Predicate", bound=Callable[[Any], bool])


class Role(Enum):
    CLAIM = auto()
    """To be proved."""
    ASSUMED = auto()
    """Taken on the author's word. Its formula, if it has one, holds for all values of its letters."""
    FACT = auto()
    """Taken on the author's word. Its formula is about particular objects that the lecture names."""
    PRINTED = auto()
    """Quoted from a source because it is false."""


@dataclass(eq=False)
class SmallCases:
    """An exhaustive check of an assumed step. It is evidence, and never changes `assumed` to `proved`."""

    description: str
    cases: Iterable[Any]
    holds: Callable[[Any], bool]
    origin: Origin

    @cached_property
    def outcome(self) -> tuple[int, str | None]:
        """The number of cases that passed, and the first that did not."""
        count = 0
        for case in self.cases:
            if not self.holds(case):
                return count, repr(case)
            count += 1
        if not count:
            raise LectureError(f"there is no case to check in '{self.description}'")
        return count, None


@dataclass(frozen=True)
class Instance:
    """A step at particular values of its letters. The values are read by the lecture that cites it."""

    step: Step
    values: tuple[Member | Mapping[Member, Member], ...]


@dataclass(frozen=True)
class Use:
    step: Step
    values: Mapping[Term, Term] = field(default_factory=dict)


@dataclass(eq=False, repr=False)
class Step:
    sheet: Sheet
    role: Role
    shown: Term | None
    """The formula as the notes print it. None for a step that is stated in words."""
    statement: Term | None
    """The same with its definitions unfolded."""
    given: tuple[Term, ...]
    hypotheses: tuple[Hypothesis, ...]
    """Where `given` came from."""
    local: tuple[Hypothesis, ...]
    """Those of them that were stated for this step alone."""
    definitions: tuple[Definition, ...]
    uses: tuple[Use, ...]
    why: str = ""
    id: str | None = None
    words: str = ""
    kind: str = ""
    """`Theorem` or `Lemma` for a named result."""
    name: str = ""
    number: str = ""
    """What the notes call it: `5.2` for the id `05.2`, `5.A` for a result without an id."""
    value: Term | None = None
    """What `solve` found."""
    origin: Origin = field(default_factory=caller)
    cores: list[Step] = field(default_factory=list)
    small_cases: list[SmallCases] = field(default_factory=list)

    @property
    def label(self) -> str:
        return self.id or self.name or (f"{self.kind} {self.number}" if self.kind else f"line {self.origin.line}")

    @cached_property
    def facts(self) -> tuple[Step, ...]:
        """The assumed facts that this formula rests on, itself included. They are no lemmas, but join its givens."""
        inherited = [fact for use in self.uses if self.statement for fact in use.step.facts]
        return tuple(dict.fromkeys([*inherited, self] if self.role is Role.FACT else inherited))

    @property
    def verdict(self) -> Verdict:
        return self.sheet.check([self])[self]

    def at(self, *values: Member | Mapping[Member, Member]) -> Instance:
        r"""This step with values for its letters: `step.at(r"x = \lambda a")` or `step.at({x: lam * a})`."""
        return Instance(self, values)

    def core(self, statement: Member, *, given: Givens = (), by: Sources = (), why: str = "") -> Step:
        """A part of an assumed step that derive can prove. It is shown beneath, and the step stays assumed."""
        self._require_assumed("a core")
        sheet = self.sheet
        core = sheet.step(sheet.term(statement), local=sheet.hypotheses(given), uses=sheet.uses(by), why=why)
        self.cores.append(core)
        return core

    def checked_on(self, description: str, cases: Iterable[Any]) -> Callable[[Predicate], Predicate]:
        """Decorates a function that must return True for every case."""
        self._require_assumed("a check on small cases")
        origin = caller()

        def attach(holds: Predicate) -> Predicate:
            self.small_cases.append(SmallCases(description, cases, holds, origin))
            return holds

        return attach

    def _require_assumed(self, what: str) -> None:
        if self.role not in (Role.ASSUMED, Role.FACT):
            raise LectureError(f"only an assumed step can have {what}")

    def __repr__(self) -> str:
        return f"<Step {self.label}>"

    def _repr_markdown_(self) -> str:
        from derive.notes.jupyter import step_markdown

        return step_markdown(self, self.sheet.check([self]))


def with_sources(steps: Iterable[Step]) -> list[Step]:
    """The steps, their cores and all that they cite, each after its own sources."""
    seen: set[Step] = set()

    def visit(step: Step) -> Iterator[Step]:
        if step not in seen:
            seen.add(step)
            for use in step.uses:
                yield from visit(use.step)
            yield step
            for core in step.cores:
                yield from visit(core)

    return [each for step in steps for each in visit(step)]
