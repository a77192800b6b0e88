"""Following an answer: which of its statements come from the earlier ones by routine moves.

derive can often prove the goal unaided, so a proof of a statement is not enough. One that needs none of the student's
other steps, and from which the goal is plain, would be the whole problem in one leap: it has to be a short step.
"""

from __future__ import annotations

from collections.abc import Sequence

from derive.document import Role, Step
from derive.grading.facts import Facts
from derive.grading.formulas import are_joined, composed, is_substantial, restates, spans
from derive.grading.reasoner import QUICK, Formulas, Reasoner
from derive.grading.slopes import consequences
from derive.grading.statements import Link, Reading, Statement
from derive.judge import Cause, Citation, Stride, Verdict
from derive.proofs.reasons import NAMED_MOVES
from derive.terms import Term
from derive.terms.build import conjuncts, negate

_TURNS = 3
_NEAREST_FACTS = 3


def _moves(verdict: Verdict) -> frozenset[str]:
    """The rules in a proof that go beyond algebra."""
    return NAMED_MOVES.intersection(verdict.proof.rules if verdict.proof else ())


class Argument:
    def __init__(self, reasoner: Reasoner, steps: Sequence[Step], *, affirmed: bool) -> None:
        """`affirmed`: the closing words say that the last line is true, or that the goal is reached."""
        self.reasoner, self.reading, self._affirmed = reasoner, Reading(reasoner, steps), affirmed
        self.facts = Facts(reasoner, self.reading.chosen_values())
        self._anchors = self.reading.anchors()
        self.accepted: dict[Step, Verdict] = {}
        self.leaps: set[Step | None] = set()
        self._spans: dict[Step, Statement] = {}

    def follow(self, effort: float) -> None:
        """A reason may come after its claim, so what is left over gets another turn."""
        for _ in range(_TURNS):
            known = len(self.facts)
            for statement in self.reading.statements:
                # Once a patient search has failed, the steps after it would only fail more slowly.
                if statement.step not in self.accepted and self._is_due(statement) and not self._try(statement, effort):
                    effort = effort if self._is_goal(statement.formula) else QUICK
            self._follow_links(effort)
            effort = QUICK
            if len(self.facts) == known:
                return

    def _is_due(self, statement: Statement) -> bool:
        """What the student only sets out to show is not taken as shown merely because derive could show it."""
        if any(map(self.reading.assumes_goal, statement.supposing)) or statement.step is None:
            return False
        if statement.step.role is Role.GOAL:
            return not self._is_goal(statement.formula) and self.is_plain_from_facts(statement, Stride.REARRANGEMENT)
        return statement.step.role is Role.CLAIM or not self.carries_goal(statement)

    def _try(self, statement: Statement, effort: float = QUICK) -> Verdict | None:
        verdict = self.justify(statement, effort)
        if verdict is None:
            return None
        statement = Statement(statement.formula, (*statement.supposing, *verdict.condition_terms), statement.step)
        self.facts.learn(statement)
        if step := statement.step:
            self.accepted[step] = verdict
            self._extend_span(statement, step)
        return verdict

    def _extend_span(self, statement: Statement, step: Step) -> None:
        """A chain also says how its first member compares with each later one."""
        before = self._spans.get(step.chain[step.position - 1]) if step.position else None
        if before and (formula := composed(before.formula, statement.formula)):
            statement = Statement(formula, tuple(dict.fromkeys((*before.supposing, *statement.supposing))), step)
            self.facts.learn(statement)
        self._spans[step] = statement
        following = step.chain[step.position + 1 : step.position + 2]
        for after in self.reading.statements:
            if after.step and after.step in following and after.step in self.accepted:
                self._extend_span(after, after.step)

    def _follow_links(self, effort: float) -> None:
        waiting = list(self.reading.links)
        while ready := next((link for link in waiting if self._is_grounded(link)), None):
            waiting.remove(ready)
            if self.facts.has(ready.conclusion, ready.supposing):
                continue
            if verdict := self._try(Statement(ready.conclusion, ready.supposing), effort):
                self.accepted[ready.step] = verdict

    def _is_grounded(self, link: Link) -> bool:
        """Whether the premise stands: it is known, given or plain, or it ends a chain that the student vouches for."""
        premise = Statement(link.premise, link.supposing)
        if self.facts.has(link.premise, link.supposing):
            return True
        others = (each for each in self.reading.links if each.step is not link.step)
        is_end = not any(each.conclusion is link.premise for each in others)
        if not is_end or restates(link.premise, self.reasoner.goal):
            return False
        opens = link.step.relation == "implies" and self._is_written_premise(link)
        stride = self._stride(premise, conditions=self._affirmed or opens)
        return (opens or stride <= Stride.SHORT) and self._try(premise) is not None

    def _is_written_premise(self, link: Link) -> bool:
        written = link.step.left.term
        return written is not None and self.reading.formula(link.step, written) is not negate(link.conclusion)

    def justify(self, statement: Statement, effort: float = QUICK) -> Verdict | None:
        formula, supposing, reasoner = statement.formula, statement.supposing, self.reasoner
        if reasoner.attempt(formula, supposing).cause is Cause.SUSPECT:
            return None
        unaided = reasoner.routinely(formula, supposing) or reasoner.routinely(formula, supposing, effort=effort)
        if unaided and self._is_leap(statement, unaided):
            self.leaps.add(statement.step)
            return None
        return unaided or self._from_facts(statement, effort)

    def _from_facts(self, statement: Statement, effort: float) -> Verdict | None:
        def using(facts: Formulas, lemmas: Sequence[Citation] = (), effort: float = QUICK) -> Verdict | None:
            if not facts and not lemmas:
                return None
            return self.reasoner.routinely(statement.formula, statement.supposing, facts, lemmas, effort)

        facts = self.facts.usable_for(statement)
        if verdict := using(facts[-_NEAREST_FACTS:]) or using(facts, self.facts.lemmas()):
            return verdict
        for derivative in self.facts.derivatives(statement.formula):
            found = list(consequences(self.reasoner, derivative, self._anchors, statement.supposing, facts, effort))
            if found and (verdict := using(found, (), effort) or using([*facts, *found])):
                return verdict
        return using(facts, self.facts.lemmas(), effort)

    def _is_goal(self, formula: Term) -> bool:
        return any(restates(formula, part) for part in conjuncts(self.reasoner.goal))

    def _is_leap(self, statement: Statement, unaided: Verdict) -> bool:
        formula, goal = statement.formula, self.reasoner.goal
        is_goal = self._is_goal(formula)
        if is_goal and not self.facts:
            return True
        if formula.op == "eq":
            identities = (part for part in conjuncts(goal) if part.op == "eq" and spans(formula, part))
            leaps = not all(map(self._is_worked_out, identities))
        else:
            carries = is_goal or self.carries_goal(statement)
            leaps = carries and self._stride(statement, conditions=not is_goal) is Stride.LONG
        return leaps and not self._is_prepared(unaided)

    def _is_worked_out(self, identity: Term) -> bool:
        """Whether the student's equations join its two sides, or do real work on its parts."""
        equations = [fact for fact in self.facts if fact.formula.op == "eq"]
        substantial = {fact.step for fact in equations if is_substantial(fact.formula)}
        return are_joined(identity.args, (fact.formula for fact in equations)) or len(substantial) > 1

    def _is_prepared(self, unaided: Verdict) -> bool:
        """Whether the student's other steps make all but one of the moves that the proof needs."""
        earlier = (
            verdict for verdict in self.accepted.values() if verdict.statement and is_substantial(verdict.statement)
        )
        needed, made = _moves(unaided), frozenset().union(*map(_moves, earlier))
        return bool(needed & made) and len(needed - made) <= 1

    def carries_goal(self, statement: Statement) -> bool:
        formulas = (each.formula for each in self.reading.statements)
        events = [each for each in formulas if each.op == "eq" and all(side.op == "P" for side in each.args)]
        facts = [statement.formula, *events]

        def is_plain(part: Term, facts: Formulas) -> bool:
            return self.reasoner.stride(part, statement.supposing, facts, conditions=False) < Stride.LONG

        parts = (part for part in conjuncts(self.reasoner.goal) if part.op != "eq")
        return any(is_plain(part, facts) and not is_plain(part, ()) for part in parts)

    def _stride(self, statement: Statement, *, conditions: bool) -> Stride:
        facts = self.facts.usable_for(statement)
        return self.reasoner.stride(statement.formula, statement.supposing, facts, conditions=conditions)

    def is_plain_from_facts(self, statement: Statement, limit: Stride) -> bool:
        return bool(self.facts) and self._stride(statement, conditions=False) <= limit

    def states_goal(self, supposing: tuple[Term, ...]) -> bool:
        """Whether the student's own lines say what the goal says, perhaps rearranged."""
        return all(
            self.facts.has(part, supposing) or self._is_rearranged(Statement(part, supposing))
            for part in conjuncts(self.reasoner.goal)
        )

    def _is_rearranged(self, target: Statement) -> bool:
        part = target.formula
        if part.op == "eq" and self.reasoner.routinely(part, target.supposing):
            return are_joined(part.args, [fact for fact in self.facts.usable_for(target) if fact.op == "eq"])
        return self.is_plain_from_facts(target, Stride.REARRANGEMENT)

    def reaches(self, supposing: tuple[Term, ...] = ()) -> bool:
        """Whether the answer arrives at the goal, under these hypotheses of the student's."""
        concludes = self._affirmed or any(self._is_goal(fact.formula) for fact in self.facts)
        closes = concludes or any(step.role is Role.GOAL for step in self.accepted)
        for part in conjuncts(self.reasoner.goal):
            target = Statement(part, supposing)
            if self.facts.has(part, supposing):
                continue
            if not ((closes or self._is_rearranged(target)) and self.justify(target)):
                return False
        return True
