"""Chains of kernel steps that replace a limit, an integral, a series or a supremum by its value."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from derive.kernel.errors import RuleError
from derive.kernel.goal import Goal
from derive.kernel.growth import OpenSignError
from derive.kernel.plan import Plan
from derive.kernel.region import Region
from derive.kernel.rule import subgoals
from derive.search.engine import Search
from derive.terms import Term
from derive.terms.build import apply, conjuncts, is_infinite
from derive.terms.substitution import substitute

Steps = Sequence[Plan]
"""Each rule acts on the last subgoal of the one before. Its children, if any, are for its side conditions."""

Method = Callable[["Evaluator", Goal, Term], Iterator[Steps]]

_MAX_DEPTH = 7
_METHODS: dict[str, list[Method]] = {}


def method(*ops: str) -> Callable[[Method], Method]:
    """Register a way to evaluate these binders. Methods are tried in the order of their definition."""

    def register(function: Method) -> Method:
        for op in ops:
            _METHODS.setdefault(op, []).append(function)
        return function

    return register


def step(rule: str, *args: Term) -> Plan:
    return Plan(rule, args)


def binders_in(term: Term) -> list[Term]:
    """The limits, integrals, series and suprema that lie under no other binder."""
    return [
        part
        for part in term.walk(into_binders=False)
        if part.op in _METHODS and (part.op not in ("sum", "product") or any(map(is_infinite, part.args[2:])))
    ]


@dataclass(frozen=True)
class Route:
    """Steps, each with its number of side conditions, and the goal that is left."""

    steps: tuple[tuple[Plan, int], ...]
    goal: Goal

    @property
    def plan(self) -> Plan:
        (first, sides), *later = self.steps
        rest = Route(tuple(later), self.goal).plan if later else None
        return Plan(first.rule, first.args, (*first.children, *[None] * (sides - len(first.children)), rest))


class Evaluator:
    def __init__(self, search: Search, *, existence: bool = False, thorough: bool = False) -> None:
        """With `existence`, it is enough to show that the binder is defined. `thorough` tries longer."""
        self.search, self.existence, self.thorough = search, existence, thorough
        self.depth = 0
        self.open_sign: Term | None = None
        """The first constant whose sign stopped a method."""

    def routes(self, start: Route, binder: Term) -> Iterator[Route]:
        for propose in _METHODS[binder.op] if self.depth < _MAX_DEPTH else ():
            try:
                for steps in propose(self, start.goal, binder):
                    if route := self._follow(start, steps):
                        yield route
            except RuleError as error:
                self._note(error)
            if self.open_sign and not self.existence:
                return

    def _note(self, error: RuleError) -> None:
        if isinstance(error, OpenSignError):
            self.open_sign = self.open_sign or error.term

    def _follow(self, start: Route, steps: Steps) -> Route | None:
        """The steps, and then whatever evaluates the binders that they bring in."""
        route = start
        for plan in steps:
            self.search.spend(2)
            try:
                *sides, rest = subgoals(route.goal, plan.rule, plan.args)
            except RuleError as error:
                self._note(error)
                return None
            if not all(map(self.search.plausible, sides)):
                return None
            route = Route((*route.steps, (plan, len(sides))), rest)
        old = binders_in(start.goal.claim)
        self.depth += 1
        try:
            for binder in binders_in(route.goal.claim):
                if binder not in old and not _is_given(start.goal.region, binder):
                    if not (further := next(self.routes(route, binder), None)):
                        return None
                    route = further
        finally:
            self.depth -= 1
        return route

    def closed_form(self, region: Region, term: Term) -> Term | None:
        """The term with each binder replaced by its value. A proposal: nothing has been proved."""
        for binder in binders_in(term):
            inner = Evaluator(self.search, thorough=self.thorough)
            inner.depth = self.depth + 1
            route = next(inner.routes(Route((), Goal(region.facts, apply("integer", binder))), binder), None)
            last = route and conjuncts(route.goal.claim)[-1]
            value = last and (last.args[1] if last.op == "implies" else last).args[0]
            if not value or value is binder:
                return None
            term = substitute(term, {binder: value})
        return term


def _is_given(region: Region, binder: Term) -> bool:
    """A binder of an unknown function, which only the hypotheses can speak of."""
    return bool(binder.ops & {"at", "call"}) and region.is_defined(binder)
