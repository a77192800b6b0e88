"""What a worker found, as plain data that travels between processes and into the cache."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from derive.judge.claim import Claim
from derive.judge.verdict import Cause, Status, Verdict


@dataclass(frozen=True)
class Finding:
    """Terms, plans and counterexamples are in their JSON forms."""

    status: Status
    cause: Cause | None = None
    reason: str | None = None
    budget: float = 0.0
    """The work that was allowed, in nominal seconds."""
    plan: Any = None
    """A plan for the claim, or for its negation if the claim is refuted."""
    steps: str | None = None
    """The replayed plan, packed by `derive.proofs.pack`."""
    uses: list[str] = field(default_factory=list)
    conditions: list[Any] = field(default_factory=list)
    counterexample: Any = None
    spot_check: Any = None
    help: list[str] = field(default_factory=list)

    @property
    def has_evidence(self) -> bool:
        return self.plan is not None or self.counterexample is not None

    def to_json(self) -> dict[str, Any]:
        return dict(vars(self))

    @staticmethod
    def from_json(value: dict[str, Any]) -> Finding:
        cause = value["cause"] and Cause(value["cause"])
        return Finding(**{**value, "status": Status(value["status"]), "cause": cause})


def verdict_of(claim: Claim, finding: Finding) -> Verdict:
    return Verdict(finding.status, reason=finding.reason)
