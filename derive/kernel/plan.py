"""A proposed proof, as plain data. It proves nothing until the kernel replays it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from derive.terms import Term
from derive.terms.serial import from_json, to_json


@dataclass(frozen=True)
class Plan:
    """A rule, its arguments, and a plan for each subgoal. A tactic may leave children out, or None."""

    rule: str
    args: tuple[Term, ...] = ()
    children: tuple[Plan | None, ...] = ()

    def to_json(self) -> list[Any]:
        return [self.rule, [to_json(arg) for arg in self.args], [child and child.to_json() for child in self.children]]

    @staticmethod
    def from_json(value: list[Any]) -> Plan:
        rule, args, children = value
        return Plan(rule, tuple(map(from_json, args)), tuple(child and Plan.from_json(child) for child in children))
