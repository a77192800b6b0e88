"""What a worker found, as plain data that travels between processes and into the cache."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Any

from derive.judge.claim import Claim
from derive.judge.verdict import Cause, Status, Stride, Verdict
from derive.proofs import Proof
from derive.terms.serial import from_json


@dataclass(frozen=True)
class Finding:
    """Terms and counterexamples are in their JSON forms."""

    status: Status
    cause: Cause | None = None
    reason: str | None = None
    budget: float = 0.0
    """The work that was allowed, in nominal seconds."""
    seconds: float = 0.0
    """The processor time that it took."""
    steps: str | None = None
    """The theorem for the claim, or for its negation if the claim is refuted, packed by `proofs.pack`."""
    uses: list[str] = field(default_factory=list)
    rests_on: list[str] = field(default_factory=list)
    conditions: list[Any] = field(default_factory=list)
    """What the proof assumes besides the givens."""
    counterexample: Any = None
    spot_check: Any = None
    help: list[str] = field(default_factory=list)
    repairs: list[Any] = field(default_factory=list)
    stride: int = Stride.LONG

    @property
    def has_evidence(self) -> bool:
        return self.steps is not None or self.counterexample is not None

    def cut_short(self, cause: Cause, reason: str) -> Finding:
        """What was found before the work was stopped. A refutation stands, with or without a repair."""
        return replace(self, cause=cause, reason=self.reason if self.has_evidence else reason)

    def to_json(self) -> dict[str, Any]:
        return dict(vars(self))

    @staticmethod
    def from_json(value: dict[str, Any]) -> Finding:
        cause = value["cause"] and Cause(value["cause"])
        return Finding(**{**value, "status": Status(value["status"]), "cause": cause})


def verdict_of(claim: Claim, finding: Finding) -> Verdict:
    counterexample = spot_check = None
    if finding.counterexample is not None or finding.spot_check is not None:
        from derive.refute import Counterexample, SpotCheck

        counterexample = finding.counterexample and Counterexample.from_json(finding.counterexample)
        spot_check = finding.spot_check and SpotCheck.from_json(finding.spot_check)
    proof = Proof(finding.steps) if finding.steps else None
    refuted = finding.status is Status.REFUTED
    conditions = () if refuted else tuple(map(from_json, finding.conditions))
    return Verdict(
        finding.status,
        proof=None if refuted else proof,
        counterexample=counterexample and counterexample.oriented(claim.statement),
        rests_on=tuple(finding.rests_on),
        reason=finding.reason,
        help=tuple(finding.help),
        spot_check=spot_check and spot_check.oriented(claim.statement),
        cause=finding.cause,
        disproof=proof if refuted else None,
        uses=tuple(finding.uses),
        repairs=tuple(map(from_json, finding.repairs)),
        stride=Stride(finding.stride),
        statement=claim.statement,
        given_terms=claim.given,
        condition_terms=conditions,
    )
