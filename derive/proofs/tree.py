"""A record of the steps that the kernel accepted. It is for reading only, and proves nothing."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from derive.terms import Term
from derive.terms.serial import from_json, to_json

if TYPE_CHECKING:
    from derive.kernel.theorem import Theorem


@dataclass(frozen=True)
class Step:
    """`claim` holds under `hypotheses`, by `rule` applied to `args`, because the children hold."""

    rule: str
    args: tuple[Term, ...]
    hypotheses: tuple[Term, ...]
    claim: Term
    children: tuple[Step, ...]

    def walk(self) -> Iterator[Step]:
        yield self
        for child in self.children:
            yield from child.walk()


def pack(theorem: Theorem) -> str:
    """Each distinct term is written once, since the same hypotheses recur at every step."""
    numbers: dict[Term, int] = {}

    def number(term: Term) -> int:
        return numbers.setdefault(term, len(numbers))

    def record(step: Theorem) -> list[Any]:
        args, hypotheses = list(map(number, step.args)), list(map(number, step.goal.hypotheses))
        return [step.rule, args, hypotheses, number(step.goal.claim), list(map(record, step.children))]

    root = record(theorem)
    return json.dumps([list(map(to_json, numbers)), root], separators=(",", ":"))


def unpack(packed: str) -> Step:
    encoded, root = json.loads(packed)
    term = list(map(from_json, encoded)).__getitem__

    def step(record: list[Any]) -> Step:
        rule, args, hypotheses, claim, children = record
        return Step(rule, tuple(map(term, args)), tuple(map(term, hypotheses)), term(claim), tuple(map(step, children)))

    return step(root)
