"""How headings, theorems, proofs and lists open and close scopes."""

import math
import re
from dataclasses import replace

from derive.document.blocks import Heading, Mark
from derive.document.scope import Scope
from derive.document.steps import Assumption, Part

_THEOREM = re.compile(r"theo|thm|lem|prop|cor|claim|fact|satz", re.IGNORECASE)
_EXAMPLE = re.compile(r"exam|eg\b", re.IGNORECASE)
_STATEMENTS = ("theorem", "example", "problem")
_ENDED = ("ended theorem", "ended problem")
_PARAGRAPHS_TO_A_PROOF = 3


class Structure:
    """A theorem's hypotheses reach through its proof, and a problem's through the text that answers it."""

    def __init__(self) -> None:
        self.scope = Scope()
        self.part = Part()
        self.paragraph = 0
        self.stating = False
        """Within the statement of a theorem, where a formula is what is to be proved."""
        self.posing = False
        """Within the statement of a theorem or a problem, whose hypotheses hold for all that answers it."""
        self.opens_a_case = False
        self._proof_due: int | None = None
        self._posed: dict[tuple[int, str], list[Assumption]] = {}

    def follow(self, unit: Heading | Mark, offset: int) -> None:
        self.paragraph += 1
        self.scope.empty(self.scope.paragraph, offset)
        if isinstance(unit, Heading):
            self._heading(unit)
        else:
            self._mark(unit.kind, offset)

    def _heading(self, heading: Heading) -> None:
        scope, frames = self.scope, self.scope.frames
        self.opens_a_case = heading.title.lower().startswith("case")
        kind, is_theorem = heading.kind, bool(_THEOREM.match(heading.title))
        if kind == "section":
            inner = (
                at for at, frame in enumerate(frames) if at and (frame.kind != kind or frame.level >= heading.level)
            )
            scope.close_from(next(inner, len(frames)), heading.offset)
        elif kind == "statement":
            self._close_innermost(heading.offset, *_ENDED, within=_STATEMENTS)
        elif kind == "item":
            self._close_innermost(heading.offset, "item", within=("list",))
        else:
            while (at := scope.innermost("label", *_STATEMENTS)) and frames[at].level >= heading.level:
                scope.close_from(at, heading.offset)
        is_sub_part = kind == "item" or (
            kind == "label" and not re.search("[A-Za-z]{4}", heading.title.replace("art", ""))
        )
        in_the_text = kind == "statement" and is_theorem
        if not (is_sub_part or in_the_text) or (
            is_sub_part and all(frame.kind in ("file", "list") for frame in frames)
        ):
            self.part, self._posed = Part(self.part), {}
        if kind == "statement":
            scope.open("theorem" if is_theorem else "example" if _EXAMPLE.match(heading.title) else "problem")
        else:
            scope.open(kind, heading.level)
        if kind != "item":
            self.stating, self.posing = is_theorem, kind == "statement" and not _EXAMPLE.match(heading.title)
        else:
            self._match_item(heading)
        self._proof_due = None

    def _match_item(self, heading: Heading) -> None:
        """Item (b) of a solution has the hypotheses of item (b) of its problem."""
        key, frame = (heading.level, heading.title), self.scope.frames[-1]
        if self.posing:
            self._posed[key] = frame.assumptions
        for assumption in () if self.posing else self._posed.pop(key, ()):
            self.scope.add(replace(assumption, until=math.inf))

    def _mark(self, kind: str, offset: int) -> None:
        scope = self.scope
        if kind == "list":
            scope.open("list")
        elif kind == "end list":
            self._close_innermost(offset, "list")
        elif kind == "proof":
            self.stating, self.posing, self._proof_due = False, False, None
        elif kind == "end proof":
            self._close_innermost(offset, "ended theorem", within=(*_STATEMENTS, "list"))
        elif kind == "end statement" and (at := scope.innermost(*_STATEMENTS)):
            frame, self.stating, self.posing = scope.frames[at], False, False
            scope.close_from(at + (frame.kind != "example"), offset)
            self._proof_due = self.paragraph + _PARAGRAPHS_TO_A_PROOF if frame.kind == "theorem" else None
            frame.kind = f"ended {frame.kind}"
        elif self._proof_due is not None and self.paragraph >= self._proof_due:
            self._close_innermost(offset, "ended theorem")
            self._proof_due = None

    def _close_innermost(self, offset: int, *kinds: str, within: tuple[str, ...] = ()) -> None:
        at = self.scope.innermost(*kinds, *within)
        if at and self.scope.frames[at].kind in kinds:
            self.scope.close_from(at, offset)
