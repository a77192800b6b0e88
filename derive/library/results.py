"""The named results, and what each rests on."""

from __future__ import annotations

import json
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from derive.kernel.errors import RuleError
from derive.kernel.goal import Goal, Lemma, root_goal
from derive.kernel.plan import Plan
from derive.kernel.theorem import prove
from derive.notation import read
from derive.terms import Term
from derive.terms.elaboration import elaborate

PLANS = Path(__file__).with_name("plans.json")


class Basis(StrEnum):
    RULE = "kernel rule"
    DERIVED = "derived"
    ASSUMED = "assumed"


@dataclass(frozen=True)
class LibraryLemma(Lemma):
    """A lemma that is on offer, as opposed to one that the author cites."""

    is_assumed: bool = False


@dataclass(frozen=True, eq=False)
class Result:
    name: str
    title: str
    given: list[str]
    statement: str
    source: str
    about: str = "expect"
    """The result is offered for the claims that have this operator; with none, only where it is named."""
    rule: str | None = None
    derived: bool = False
    uses: tuple[Result, ...] = ()
    steps: tuple[str, ...] = ()
    """Formulas to prove on the way, when the plan is searched for."""
    at: dict[str, str] = field(default_factory=dict)
    """Values for the letters of the first result used, when the plan is searched for."""

    @cached_property
    def lemma(self) -> LibraryLemma:
        hypotheses, claim = elaborate(read(self.statement), list(map(read, self.given)))
        return LibraryLemma(self.name, hypotheses, claim, not (self.rule or self.derived))

    @property
    def goal(self) -> Goal:
        return root_goal(self.lemma.hypotheses, self.lemma.claim, tuple(result.lemma for result in self.uses))

    @cached_property
    def basis(self) -> Basis:
        """Replays the stored plan. A result whose plan the kernel does not accept is assumed."""
        if self.rule or not self.derived or self.name not in _plans():
            return Basis.RULE if self.rule else Basis.ASSUMED
        try:
            prove(self.goal, Plan.from_json(_plans()[self.name]))
        except RuleError:
            return Basis.ASSUMED
        return Basis.DERIVED

    @property
    def assumptions(self) -> tuple[str, ...]:
        if self.basis is Basis.ASSUMED:
            return (self.name,)
        return tuple(dict.fromkeys(assumed for result in self.uses for assumed in result.assumptions))


@cache
def _plans() -> dict[str, Any]:
    return dict(json.loads(PLANS.read_text(encoding="utf-8")))


@cache
def results() -> dict[str, Result]:
    """In order. A result can use only earlier ones, so none rests on itself."""
    found: dict[str, Result] = {}
    for name, entry in tomllib.loads(Path(__file__).with_name("results.toml").read_text(encoding="utf-8")).items():
        uses = tuple(found[earlier] for earlier in entry.pop("uses", ()))
        found[name] = Result(name, uses=uses, steps=tuple(entry.pop("steps", ())), **entry)
    return found


def assumptions(names: Iterable[str]) -> tuple[str, ...]:
    """The assumed results behind these library results. Each derived one is replayed, once in a process."""
    return tuple(dict.fromkeys(assumed for name in names for assumed in results()[name].assumptions))


def lemmas_for(claim: Term, names: Iterable[str] | None = None) -> tuple[Lemma, ...]:
    """The named results, or without names all that bear on this core claim. Kernel rules are always at hand."""
    if names is None:
        names = (name for name, result in results().items() if result.about in claim.ops)
    return tuple(results()[name].lemma for name in names if not results()[name].rule)
