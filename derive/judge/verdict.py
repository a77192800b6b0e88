"""What the judge answers."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum
from html import escape
from typing import TYPE_CHECKING, Any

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
    BUDGET = "budget"
    TIME = "time"
    LIMIT = "limit"
    INTERNAL = "internal"


@dataclass(frozen=True, repr=False)
class Verdict:
    """`claim` is the text as written. `read_as`, `given` and `conditions` are LaTeX; `reason` and `help` are plain."""

    status: Status
    claim: str = ""
    read_as: str = ""
    given: tuple[str, ...] = ()
    proof: Proof | None = None
    counterexample: Counterexample | None = None
    conditions: tuple[str, ...] = ()
    rests_on: tuple[str, ...] = ()
    reason: str | None = None
    help: tuple[str, ...] = ()
    spot_check: SpotCheck | None = None
    cause: Cause | None = None
    disproof: Proof | None = None
    """The proof of the negation, for a claim that was refuted by one."""
    uses: tuple[str, ...] = ()
    """Names of the citations and library results in the proof."""
    statement: Term | None = None
    given_terms: tuple[Term, ...] = ()
    condition_terms: tuple[Term, ...] = ()

    def to_json(self) -> dict[str, Any]:
        return {
            "status": self.status.value,
            "claim": self.claim,
            "read_as": self.read_as,
            "line": None,
            "column": None,
            "cell": None,
            "counterexample": None,
            "given": list(self.given),
            "conditions": list(self.conditions),
            "rests_on": list(self.rests_on),
            "reason": self.reason,
            "help": list(self.help),
        }

    def details(self) -> list[str]:
        """What a reader needs beside the status, one plain line each."""
        return [self.reason] if self.reason else []

    def __repr__(self) -> str:
        return "\n  ".join([f"{self.status}: {self.claim}", *self.details()])

    def _repr_html_(self) -> str:
        return f"<pre>{escape(repr(self))}</pre>"
