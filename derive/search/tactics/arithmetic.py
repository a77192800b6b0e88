"""Closing a goal by normal forms, or by Z3."""

from collections.abc import Iterator

from derive.kernel.errors import RuleError
from derive.kernel.goal import Goal
from derive.kernel.plan import Plan
from derive.kernel.rule import subgoals
from derive.kernel.rules.algebra import OutOfEffortError
from derive.search.engine import Search
from derive.search.tactic import tactic
from derive.terms import Term
from derive.terms.build import num
from derive.terms.operators import SCOPE

QUICK, PATIENT = num(40_000), num(400_000)
_EFFORT_PER_WORK = 1200

BY_ARITHMETIC = Plan("arithmetic", (QUICK,))


@tactic(cost=0, order=5, routine=True)
def same_normal_form(goal: Goal, search: Search) -> Iterator[Plan]:
    if goal.is_comparison and goal.claim.op in ("eq", "le"):
        yield Plan("algebra")


def _gave_up(goal: Goal) -> bool:
    try:
        subgoals(goal, "arithmetic", (QUICK,))
    except RuleError as error:
        return isinstance(error, OutOfEffortError)
    return False


@tactic(cost=0, order=20, routine=True)
def real_arithmetic(goal: Goal, search: Search) -> Iterator[Plan]:
    if goal.claim.op not in SCOPE and goal.claim.op != "defined":
        search.spend(3 + (int(QUICK.data) // _EFFORT_PER_WORK if _gave_up(goal) else 0))
        yield BY_ARITHMETIC


@tactic(cost=3, order=70)
def patient_arithmetic(goal: Goal, search: Search) -> Iterator[Plan]:
    if goal.is_comparison and not goal.claim.ops & {"exp", "log", *SCOPE} and _gave_up(goal):
        search.spend(int(PATIENT.data) // _EFFORT_PER_WORK)
        yield Plan("arithmetic", (PATIENT,))


def from_both(goal: Goal, first: Term, second: Term) -> Plan:
    """Prove the two facts, each without the other, and the claim from them by arithmetic."""
    rest = Plan("have", (second,), (Plan("keep", goal.region.facts), BY_ARITHMETIC))
    return Plan("have", (first,), (None, rest))
