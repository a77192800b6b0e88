"""The register of tactics. A tactic proposes plans; a mistake in one costs a proof, never soundness."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from derive.kernel.goal import Goal
from derive.kernel.plan import Plan
from derive.kernel.rule import import_all

if TYPE_CHECKING:
    from derive.search.engine import Search

Proposer = Callable[[Goal, "Search"], Iterator[Plan]]
Kind = Callable[[Goal], bool]


@dataclass(frozen=True)
class Tactic:
    propose: Proposer
    cost: int
    order: int
    routine: bool
    decisive: bool


_TACTICS: list[Tactic] = []
_FOCUSES: list[tuple[Kind, frozenset[str]]] = []


def tactic(
    *, cost: int, order: int = 50, routine: bool = False, decisive: bool = False
) -> Callable[[Proposer], Proposer]:
    """Register a generator of plans, whose missing children the search fills in.

    cost      taken from the allowance of the subgoals. Only a move that cannot repeat for ever may cost 0
    order     among tactics of one cost, lower comes first
    routine   a move that a student may make without comment
    decisive  the move loses nothing, so once it applies, no later tactic is tried on this goal
    """

    def register(propose: Proposer) -> Proposer:
        _TACTICS.append(Tactic(propose, cost, order, routine, decisive))
        return propose

    return register


def focus(*modules: str) -> Callable[[Kind], Kind]:
    """Register a kind of goal on which only the tactics of these modules are worth trying."""

    def register(is_of_kind: Kind) -> Kind:
        _FOCUSES.append((is_of_kind, frozenset(modules)))
        return is_of_kind

    return register


def focused(tactics: list[Tactic], goal: Goal) -> list[Tactic]:
    for is_of_kind, modules in _FOCUSES:
        if is_of_kind(goal):
            return [found for found in tactics if found.propose.__module__.rpartition(".")[2] in modules]
    return tactics


@cache
def all_tactics() -> tuple[Tactic, ...]:
    import_all("derive.search.tactics")
    return tuple(sorted(_TACTICS, key=lambda found: (found.cost, found.order, found.propose.__name__)))
