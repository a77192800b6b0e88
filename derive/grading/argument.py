"""Following an answer: which of its statements come from the earlier ones by routine moves.

derive can often prove the goal unaided, so a proof of a statement is not enough. One that needs none of the student's
other steps, and from which the goal is plain, would be the whole problem in one leap: it has to be a short step.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property

from derive.document import Role, Step
from derive.grading.formulas import are_joined, composed, is_scalar, is_substantial, restates, spans
from derive.grading.reasoner import INDICES, QUICK, Formulas, Reasoner
from derive.grading.slopes import consequences
from derive.grading.statements import Link, Reading, Statement
from derive.judge import Cause, Citation, Stride, Verdict
from derive.proofs.reasons import NAMED_MOVES
from derive.terms import Term
from derive.terms.build import conjuncts, negate, sym
from derive.terms.lowering import lower
from derive.terms.substitution import names_in, substitute

_TURNS = 3
_NEAREST_FACTS = 3
_MOST_FACTS = 14
_MOST_VALUES = 4


def _moves(verdict: Verdict) -> frozenset[str]:
    """The rules in a proof that go beyond algebra."""
    return NAMED_MOVES.intersection(verdict.proof.rules if verdict.proof else ())


class Argument:
    def __init__(self, reasoner: Reasoner, steps: Sequence[Step], *, affirmed: bool) -> None:
        """`affirmed`: the closing words say that the last line is true, or that the goal is reached."""
        self.reasoner, self.reading, self._affirmed = reasoner, Reading(reasoner, steps), affirmed
        self.facts: list[Statement] = []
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
        return statement.step.role is Role.CLAIM or not self._carries_goal(statement)

    def _try(self, statement: Statement, effort: float = QUICK) -> Verdict | None:
        verdict = self.justify(statement, effort)
        if verdict is None:
            return None
        statement = Statement(statement.formula, (*statement.supposing, *verdict.condition_terms), statement.step)
        self._learn(statement)
        if step := statement.step:
            self.accepted[step] = verdict
            self._extend_span(statement, step)
        return verdict

    def _learn(self, statement: Statement) -> None:
        if not self.reasoner.is_given(statement.formula) and not self._is_known(statement.formula, statement.supposing):
            self.facts.append(statement)

    def _is_known(self, formula: Term, supposing: Formulas) -> bool:
        return any(restates(fact.formula, formula) and set(fact.supposing) <= set(supposing) for fact in self.facts)

    def _extend_span(self, statement: Statement, step: Step) -> None:
        """A chain also says how its first member compares with each later one."""
        before = self._spans.get(step.chain[step.position - 1]) if step.position else None
        if before and (formula := composed(before.formula, statement.formula)):
            statement = Statement(formula, tuple(dict.fromkeys((*before.supposing, *statement.supposing))), step)
            self._learn(statement)
        self._spans[step] = statement
        after = step.chain[step.position + 1] if step.position + 1 < len(step.chain) else None
        if after in self.accepted and after is not None:
            self._extend_span(next(each for each in self.reading.statements if each.step is after), after)

    def _follow_links(self, effort: float) -> None:
        waiting = list(self.reading.links)
        while ready := next((link for link in waiting if self._is_grounded(link)), None):
            waiting.remove(ready)
            if self._is_known(ready.conclusion, ready.supposing) or self.reasoner.is_given(ready.conclusion):
                continue
            if verdict := self._try(Statement(ready.conclusion, ready.supposing), effort):
                self.accepted[ready.step] = verdict

    def _is_grounded(self, link: Link) -> bool:
        """Whether the premise stands: it is known, given or plain, or it ends a chain that the student vouches for."""
        premise = Statement(link.premise, link.supposing)
        if self.reasoner.is_given(link.premise) or self._is_known(link.premise, link.supposing):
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

        facts = self.facts_for(statement)
        if verdict := using(facts[-_NEAREST_FACTS:]) or using(facts, self._lemmas()):
            return verdict
        for derivative in self._derivatives():
            found = list(consequences(self.reasoner, derivative, self._anchors, statement.supposing, facts, effort))
            if found and (verdict := using(found, (), effort) or using([*facts, *found])):
                return verdict
        return using(facts, self._lemmas(), effort)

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
            carries = is_goal or self._carries_goal(statement)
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

    def _carries_goal(self, statement: Statement) -> bool:
        formulas = (each.formula for each in self.reading.statements)
        events = [each for each in formulas if each.op == "eq" and all(side.op == "P" for side in each.args)]
        facts = [statement.formula, *events]

        def is_plain(part: Term, facts: Formulas) -> bool:
            return self.reasoner.stride(part, statement.supposing, facts, conditions=False) < Stride.LONG

        parts = (part for part in conjuncts(self.reasoner.goal) if part.op != "eq")
        return any(is_plain(part, facts) and not is_plain(part, ()) for part in parts)

    def _stride(self, statement: Statement, *, conditions: bool) -> Stride:
        facts = self.facts_for(statement)
        return self.reasoner.stride(statement.formula, statement.supposing, facts, conditions=conditions)

    def is_plain_from_facts(self, statement: Statement, limit: Stride) -> bool:
        return bool(self.facts) and self._stride(statement, conditions=False) <= limit

    def reaches(self, supposing: tuple[Term, ...] = ()) -> bool:
        """Whether the answer arrives at the goal, under these hypotheses of the student's."""
        closes = self._affirmed or any(step.role is Role.GOAL for step in self.accepted)
        for part in conjuncts(self.reasoner.goal):
            target = Statement(part, supposing)
            if self._is_known(part, supposing):
                continue
            if part.op == "eq" and self.reasoner.routinely(part, supposing):
                stated = are_joined(part.args, [fact for fact in self.facts_for(target) if fact.op == "eq"])
            else:
                stated = self.is_plain_from_facts(target, Stride.REARRANGEMENT) and len(self.accepted) > 0
            if not ((stated or closes) and self.justify(target)):
                return False
        return True

    def facts_for(self, statement: Statement) -> list[Term]:
        """The facts that hold under the statement's hypotheses, the latest last."""
        in_play = names_in(statement.formula, *statement.supposing) | self.reasoner.letters
        bound = {part.args[0].data for part in statement.formula.walk() if part.op in ("integral", "sum", "inf", "sup")}
        usable = []
        for fact in (*self._permitted(statement.formula), *self.facts):
            stands = fact.formula.free <= in_play | bound | INDICES
            for each in (fact,) if stands else self._instances(fact):
                fits = each.formula.free and each.formula.free <= in_play | bound | INDICES
                if fits and self._holds(each.supposing, statement.supposing):
                    usable.append(each.formula)
        # An identity between plain formulas is no news to the kernel.
        news = [each for each in usable if not (each.op == "eq" and is_scalar(each) and self.reasoner.goal.op != "eq")]
        return list(dict.fromkeys(news))[-_MOST_FACTS:]

    def _holds(self, hypotheses: Formulas, supposing: Formulas) -> bool:
        return all(each in supposing or self.reasoner.routinely(each, supposing) for each in hypotheses)

    def _permitted(self, formula: Term) -> Iterator[Statement]:
        """The formulas that the problem permits, at the student's letters, where they may be spelt another way."""
        for cited in self.reasoner.problem.formulas:
            for letter in self.reasoner.own_letters(formula) if len(cited.statement.free) == 1 else ():
                value = {sym(name): letter for name in cited.statement.free}
                statement, *given = (lower(substitute(each, value)) for each in (cited.statement, *cited.given))
                yield Statement(statement, tuple(given))

    def _instances(self, fact: Statement) -> Iterator[Statement]:
        """The fact at the values that the student chooses for a letter of their own."""
        for letter in self.reasoner.own_letters(fact.formula):
            values = sorted(self._values, key=lambda choice: choice[0] is not letter)
            for value in [value for _, value in values if letter.data not in value.free and is_scalar(value)][
                :_MOST_VALUES
            ]:
                formula, *supposing = (substitute(each, {letter: value}) for each in (fact.formula, *fact.supposing))
                yield Statement(formula, tuple(supposing), fact.step)

    def _lemmas(self) -> list[Citation]:
        """Facts about plain letters of the student's own hold for all their values."""
        apart = (fact for fact in self.facts if not fact.formula.free & self.reasoner.letters)
        general = [fact for fact in apart if self.reasoner.own_letters(fact.formula)]
        return [Citation(str(fact.step and fact.step.place), fact.formula, fact.supposing) for fact in general][-4:]

    def _derivatives(self) -> list[Term]:
        sides = (side for fact in reversed(self.facts) for side in fact.formula.args)
        return list(dict.fromkeys(side for side in sides if side.op == "derivative" and side.args[2].free))[:3]

    @cached_property
    def _values(self) -> list[tuple[Term | None, Term]]:
        return self.reading.chosen_values()

    @cached_property
    def _anchors(self) -> list[Term]:
        return self.reading.anchors()
