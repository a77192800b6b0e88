"""What a front end asks of the judge."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Flag, auto
from typing import Any

from derive.terms import Term
from derive.terms.serial import from_json, to_json


class Task(Flag):
    """What the judge may try. Without PROVE nothing is `proved`, and without REFUTE nothing is `refuted`."""

    PROVE = auto()
    REFUTE = auto()
    BOTH = PROVE | REFUTE
    MEASURE = auto()
    """Instead of either, find the size of the step from the facts to the statement."""
    SIFT = auto()
    """Instead of either, find the variants of a false statement that survive testing."""


@dataclass(frozen=True)
class Citation:
    """A result that a proof may use. It holds for all values of its letters that meet its givens.

    `instance` suggests values for those letters. A fact about the claim's own letters is a given instead.
    """

    name: str
    statement: Term
    given: tuple[Term, ...] = ()
    instance: Mapping[Term, Term] = field(default_factory=dict, hash=False)

    def to_json(self) -> list[Any]:
        instance = [[to_json(letter), to_json(value)] for letter, value in self.instance.items()]
        return [self.name, to_json(self.statement), list(map(to_json, self.given)), instance]

    @staticmethod
    def from_json(value: list[Any]) -> Citation:
        name, statement, given, instance = value
        values = {from_json(letter): from_json(value) for letter, value in instance}
        return Citation(name, from_json(statement), tuple(map(from_json, given)), values)


@dataclass(frozen=True)
class Claim:
    """A statement and its givens, as written."""

    statement: Term
    given: tuple[Term, ...] = ()
    cites: tuple[Citation, ...] = ()
    may_use: tuple[str, ...] | None = None
    """Names of the library results that a proof may use. None allows them all."""
    routine: bool = False
    """Allow routine moves only."""
    tasks: Task = Task.BOTH
    repair: bool = False
    """Look for a likely repair if the claim is false."""
    effort: float = 1.0
    """The share of the judge's work budget to spend."""
    facts: tuple[Term, ...] = ()
    """What is already proved under the same givens. A proof may use it."""
    variants: tuple[Term, ...] = ()

    def to_json(self) -> dict[str, Any]:
        return {
            "statement": to_json(self.statement),
            "given": list(map(to_json, self.given)),
            "cites": [citation.to_json() for citation in self.cites],
            "may_use": self.may_use,
            "routine": self.routine,
            "tasks": self.tasks.value,
            "repair": self.repair,
            "effort": self.effort,
            "facts": list(map(to_json, self.facts)),
            "variants": list(map(to_json, self.variants)),
        }

    @staticmethod
    def from_json(value: dict[str, Any]) -> Claim:
        return Claim(
            from_json(value["statement"]),
            tuple(map(from_json, value["given"])),
            tuple(map(Citation.from_json, value["cites"])),
            None if value["may_use"] is None else tuple(value["may_use"]),
            value["routine"],
            Task(value["tasks"]),
            value["repair"],
            value["effort"],
            tuple(map(from_json, value["facts"])),
            tuple(map(from_json, value["variants"])),
        )
