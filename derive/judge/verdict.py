"""What the judge answers."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum, StrEnum
from typing import TYPE_CHECKING, Any

from derive.notation import latex, plain
from derive.terms import Term

if TYPE_CHECKING:
    from derive.proofs import Proof
    from derive.refute import Counterexample, SpotCheck


class Status(StrEnum):
    PROVED = "proved"
    CONDITIONAL = "conditional"
    TESTED = "tested"
    ASSUMED = "assumed"
    REFUTED = "refuted"
    UNKNOWN = "unknown"
    PREMISE = "premise"


class Cause(StrEnum):
    """Why a claim was left undecided."""

    MEANING = "meaning"
    CONTRADICTORY = "contradictory"
    UNDEFINED = "undefined"
    SUSPECT = "suspect"
    """Estimates say that the claim is false."""
    BUDGET = "budget"
    TIME = "time"
    LIMIT = "limit"
    INTERNAL = "internal"


class Stride(IntEnum):
    """The size of a true step."""

    REARRANGEMENT = 1
    """It adds up facts and moves terms across."""
    SHORT = 2
    """It compares like with like, or applies one operation to a fact."""
    LONG = 3


@dataclass(frozen=True, repr=False)
class Verdict:
    """`claim` is the text as written. `read_as`, `given` and `conditions` are LaTeX; `reason` and `help` are plain."""

    status: Status
    written: str = ""
    written_given: tuple[str, ...] | None = None
    """The givens as LaTeX, where the author's differ from those that were judged."""
    proof: Proof | None = None
    counterexample: Counterexample | None = None
    rests_on: tuple[str, ...] = ()
    reason: str | None = None
    help: Sequence[str] = ()
    spot_check: SpotCheck | None = None
    cause: Cause | None = None
    disproof: Proof | None = None
    """The proof of the negation, for a claim that was refuted by one."""
    uses: tuple[str, ...] = ()
    """Names of the citations and library results in the proof."""
    guesses: tuple[str, ...] = ()
    """Where the text had two readings, the one that was taken."""
    repairs: Sequence[Term] = ()
    """Small edits of a false claim that survive testing. Only those named in `help` are proved."""
    stride: Stride = Stride.LONG
    """The answer to `Task.MEASURE`."""
    statement: Term | None = None
    given_terms: tuple[Term, ...] = ()
    condition_terms: tuple[Term, ...] = ()

    @property
    def claim(self) -> str:
        return self.written or self.read_as

    @property
    def read_as(self) -> str:
        return latex(self.statement) if self.statement else self.written

    @property
    def given(self) -> tuple[str, ...]:
        return tuple(map(latex, self.given_terms)) if self.written_given is None else self.written_given

    @property
    def conditions(self) -> tuple[str, ...]:
        return tuple(map(latex, self.condition_terms))

    def to_json(self) -> dict[str, Any]:
        found = self.counterexample
        return {
            "status": self.status.value,
            "claim": self.claim,
            "read_as": self.read_as,
            "line": None,
            "column": None,
            "cell": None,
            "counterexample": None if found is None else found.as_dict(),
            "sides": None if found is None or found.left is None else [found.left, found.right],
            "given": list(self.given),
            "conditions": list(self.conditions),
            "rests_on": list(self.rests_on),
            "reason": self.reason,
            "help": list(self.help),
            "points": self.spot_check.count if self.spot_check else None,
        }

    def sides(self) -> str | None:
        """The values of both sides at the counterexample."""
        found = self.counterexample
        return None if found is None or found.left is None else f"left is {found.left}, right is {found.right}"

    def details(self) -> list[str]:
        """What a reader needs beside the status, one plain line each. Any `sides` come first."""
        lines = [self.sides()]
        if self.counterexample is not None:
            where = self.counterexample.where()
            lines += [where and f"at {where}", *self.counterexample.table_lines()]
        if self.condition_terms:
            lines.append(f"it holds if {' and '.join(map(plain, self.condition_terms))}")
        if self.status is Status.TESTED and self.spot_check:
            lines.append(f"it held at {self.spot_check.count} point{'s' * (self.spot_check.count != 1)}")
        if self.rests_on:
            lines.append(f"it rests on {', '.join(self.rests_on)}")
        return [line for line in (*lines, self.reason, *self.guesses) if line]

    def __repr__(self) -> str:
        claim = plain(self.statement) if self.statement else self.claim
        return "\n  ".join([f"{self.status}: {claim}", *self.details(), *(f"help: {text}" for text in self.help)])

    def _repr_markdown_(self) -> str:
        given = f" given {', '.join(f'${formula}$' for formula in self.given)}" if self.given else ""
        lines = "\n".join([*self.details(), *(f"help: {text}" for text in self.help)])
        claim = f" ${self.read_as}${given}" if self.read_as else ""
        return f"**{self.status}**{claim}" + (f"\n\n```text\n{lines}\n```" if lines else "")
