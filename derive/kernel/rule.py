"""The register of inference rules."""

import importlib
import inspect
import pkgutil
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from typing import TypeVar

from derive.kernel.errors import RuleError, require
from derive.kernel.goal import Goal
from derive.terms import Term

Rule = Callable[..., Sequence[Goal]]
_AnyRule = TypeVar("_AnyRule", bound=Rule)

_RULES: dict[str, Rule] = {}
_UNIFORM: set[Rule] = set()


def rule(function: _AnyRule) -> _AnyRule:
    """Register `function(goal, *terms) -> subgoals`: the goal holds if all the subgoals do."""
    require(function.__module__.startswith("derive.kernel.rules."), "a rule that lives in the kernel")
    require(function.__name__ not in _RULES, f"one rule named {function.__name__}")
    _RULES[function.__name__] = function
    return function


def uniform(function: _AnyRule) -> _AnyRule:
    """Let a rule see `lesssim`, which speaks of a whole region and not of each point."""
    _UNIFORM.add(function)
    return function


def import_all(package: str) -> None:
    """Import each module of a package, so that its decorators run."""
    for module in pkgutil.iter_modules(importlib.import_module(package).__path__):
        importlib.import_module(f"{package}.{module.name}")


@cache
def all_rules() -> dict[str, Rule]:
    import_all("derive.kernel.rules")
    return _RULES


@cache
def _signature(function: Rule) -> inspect.Signature:
    return inspect.signature(function)


def subgoals(goal: Goal, name: str, args: tuple[Term, ...]) -> tuple[Goal, ...]:
    outcome = _outcome(goal, name, args)
    if isinstance(outcome, RuleError):
        raise type(outcome)(*outcome.args)
    return outcome


@lru_cache(maxsize=1 << 13)
def _outcome(goal: Goal, name: str, args: tuple[Term, ...]) -> tuple[Goal, ...] | RuleError:
    try:
        return _apply(goal, name, args)
    except RuleError as refusal:
        return refusal.with_traceback(None)


def _apply(goal: Goal, name: str, args: tuple[Term, ...]) -> tuple[Goal, ...]:
    function = all_rules().get(name)
    if function is None:
        raise RuleError(f"there is no rule named {name}")
    pointwise = all("lesssim" not in term.ops for term in (goal.claim, *goal.hypotheses, *args))
    require(pointwise or function in _UNIFORM, "formulas about each point")
    try:
        _signature(function).bind(goal, *args)
    except TypeError as error:
        raise RuleError(f"{name}: {error}") from None
    return tuple(function(goal, *args))
