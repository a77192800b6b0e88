"""Iterative deepening over tactics, with a budget that counts work and not time."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import zip_longest

from derive.kernel.errors import RuleError
from derive.kernel.goal import Goal
from derive.kernel.plan import Plan
from derive.kernel.rule import subgoals
from derive.sampling import Sampler
from derive.search.tactic import Tactic, all_tactics, focused
from derive.terms import Term
from derive.terms.build import TRUE

DEFAULT_WORK = 2500
"""A unit of work takes about a millisecond."""

MAX_ALLOWANCE = 12
ROUTINE_ALLOWANCE = 4
_MAX_DEPTH = 45
_MAX_GOAL_SIZE = 4000


class OutOfWorkError(Exception):
    """The budget is spent."""


@dataclass
class _Move:
    plan: Plan
    open_goals: list[Goal]


@dataclass
class _Node:
    plan: Plan | None = None
    failed_at: int = -1
    """The largest allowance that was not enough."""
    exhausted: bool = False
    """No allowance would be enough."""
    active: bool = False
    moves: dict[Tactic, tuple[list[_Move], Iterator[_Move]]] = field(default_factory=dict)


class Search:
    def __init__(self, work: int = DEFAULT_WORK, *, routine: bool = False, filter: bool = True) -> None:
        self.work = work
        self.routine = routine
        self.sampler = Sampler()
        self._filter = filter
        self._tactics = [found for found in all_tactics() if found.routine or not routine]
        self._nodes: dict[Goal, _Node] = {}
        self._plausible: dict[Goal, bool] = {}
        self._depth = 0
        self._cutoffs = 0

    def spend(self, work: int) -> None:
        self.work -= work
        if self.work < 0:
            raise OutOfWorkError

    def plausible(self, goal: Goal) -> bool:
        """False if a sample shows the goal to be false, which no proof would survive."""
        if goal not in self._plausible:
            self.spend(1 + goal.claim.size // 60)
            # No sample can show that a limit exists, and asking for it would leave none.
            facts = [fact for fact in goal.hypotheses if fact.op != "defined" or fact.args[0].op != "limit"]
            self._plausible[goal] = not (self._filter and self.sampler.looks_false(facts, goal.claim))
        return self._plausible[goal]

    def subgoals(self, goal: Goal, rule: str, *args: Term) -> tuple[Goal, ...] | None:
        """What a rule leaves to be proved, or None if it refuses."""
        self.spend(1 + goal.claim.size // 80)
        try:
            return subgoals(goal, rule, args)
        except RuleError:
            return None

    def remember(self, goal: Goal, plan: Plan) -> Plan:
        """Note a finished plan, so that the plans which contain it do not pay for its steps again."""
        self._nodes.setdefault(goal, _Node()).plan = plan
        return plan

    def deepen(self, goal: Goal, limit: int = MAX_ALLOWANCE) -> Plan | None:
        for allowance in range(limit + 1):
            if plan := self.solve(goal, allowance):
                return plan
        return None

    def solve(self, goal: Goal, allowance: int) -> Plan | None:
        """A plan on each branch of which the tactics cost at most the allowance."""
        node = self._nodes.setdefault(goal, _Node())
        if node.plan or node.exhausted or node.active:
            return node.plan
        if allowance <= node.failed_at or self._depth > _MAX_DEPTH:
            self._cutoffs += 1
            return None
        cutoffs, node.active = self._cutoffs, True
        self._depth += 1
        try:
            node.plan = self._try_tactics(goal, node, allowance)
        finally:
            self._depth -= 1
            node.active = False
        node.failed_at, node.exhausted = allowance, cutoffs == self._cutoffs
        return node.plan

    def _try_tactics(self, goal: Goal, node: _Node, allowance: int) -> Plan | None:
        for tactic in focused(self._tactics, goal):
            if tactic.cost > allowance:
                self._cutoffs += 1
                return None
            applied = False
            for move in self._moves(goal, node, tactic):
                applied = True
                if self._closes(move, allowance - tactic.cost):
                    return self._filled(goal, move.plan)
            if applied and tactic.decisive:
                return None
        return None

    def _moves(self, goal: Goal, node: _Node, tactic: Tactic) -> Iterator[_Move]:
        """Each move is worked out once, however often the goal is visited."""
        if tactic not in node.moves:
            node.moves[tactic] = ([], self._propose(goal, tactic))
        seen, rest = node.moves[tactic]
        yield from seen[:]
        for move in rest:
            seen.append(move)
            yield move

    def _propose(self, goal: Goal, tactic: Tactic) -> Iterator[_Move]:
        try:
            for plan in tactic.propose(goal, self):
                open_goals: list[Goal] = []
                if self._unfold(goal, plan, open_goals) and all(map(self._is_worth_trying, open_goals)):
                    yield _Move(plan, open_goals)
        except RuleError:
            return

    def _is_worth_trying(self, goal: Goal) -> bool:
        return goal.claim is TRUE or (goal.claim.size < _MAX_GOAL_SIZE and self.plausible(goal))

    def _unfold(self, goal: Goal, plan: Plan | None, open_goals: list[Goal]) -> bool:
        if plan is None:
            open_goals.append(goal)
            return True
        if self._nodes.get(goal, _Node()).plan is plan:
            return True
        remaining = self.subgoals(goal, plan.rule, *plan.args)
        if remaining is None or len(plan.children) > len(remaining):
            return False
        return all(self._unfold(part, child, open_goals) for part, child in zip_longest(remaining, plan.children))

    def _closes(self, move: _Move, allowance: int) -> bool:
        return all(goal.claim is TRUE or self.deepen(goal, allowance) for goal in move.open_goals)

    def _filled(self, goal: Goal, plan: Plan | None) -> Plan:
        """The plan with its missing children taken from the goals that were solved."""
        solved = self._nodes.get(goal, _Node()).plan
        if plan is None or plan is solved:
            return solved or Plan("known")
        remaining = subgoals(goal, plan.rule, plan.args)
        children = (self._filled(part, child) for part, child in zip_longest(remaining, plan.children))
        return Plan(plan.rule, plan.args, tuple(children))


def find_plan(goal: Goal, *, work: int = DEFAULT_WORK, routine: bool = False, filter: bool = True) -> Plan | None:
    """With `filter` off, subgoals are not tested on samples, so only the kernel stands against a false proof."""
    search = Search(work, routine=routine, filter=filter)
    try:
        return search.deepen(goal, ROUTINE_ALLOWANCE if routine else MAX_ALLOWANCE)
    except OutOfWorkError:
        return None
