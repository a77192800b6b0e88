"""The outcome of an answer with no false step. When in doubt, a person decides."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from derive.document import Result, Role, Step
from derive.document.results import HOLDING
from derive.document.scope import bounded_letter
from derive.document.steps import ARROWS
from derive.grading.answers import Outcome
from derive.grading.argument import Argument
from derive.grading.checks import picks_a_value
from derive.grading.endpoints import lacks_a_value
from derive.grading.formulas import ORDERS, are_joined, is_scalar, restates
from derive.grading.induction import is_induction
from derive.grading.routes import cases_reached
from derive.grading.statements import Statement
from derive.grading.wording import Wording
from derive.judge import Cause, Status, Stride
from derive.notation import plain
from derive.terms import Term
from derive.terms.build import all_of, conjuncts

_FEW_WORDS = 12
_SHORT_CLOSING = 20
_MANY_WORDS = 50

Ruling = tuple[Outcome, str, Sequence[Result]]


@dataclass(frozen=True)
class SoundAnswer:
    argument: Argument
    results: tuple[Result, ...]
    wording: Wording

    @cached_property
    def unfollowed(self) -> list[Result]:
        """Claims that were not followed. An arrow that is proved needs no more."""
        claims = (each for each in self.results if each.step.role is Role.CLAIM and not picks_a_value(each.step))
        return [
            result
            for result in claims
            if result.step not in self.argument.accepted
            and result.status is not Status.PREMISE
            and not (result.step.relation in ARROWS and result.status is Status.PROVED)
        ]

    @cached_property
    def restating(self) -> list[Step]:
        """The steps that state the goal, in any role."""
        reasoner = self.argument.reasoner
        parts = conjuncts(reasoner.goal)
        steps = self.argument.reading.steps
        return [
            step
            for step in steps
            if step.statement and any(restates(reasoner.unfolded(step.statement), part) for part in parts)
        ]

    def outcome(self, reached: bool) -> Ruling:
        if not reached:
            return self._circular() or self._asserted() or self._narrowed() or self._unreached()
        if doubtful := [result for result in self.unfollowed if result.status not in HOLDING]:
            return Outcome.REVIEW, "the goal is reached, but some steps could not be checked", doubtful
        if (self._starts_from_goal() or self._supposes_goal()) and not self.wording.says_reversible:
            return Outcome.REVIEW, "the answer starts from the goal and does not say that its steps reverse", []
        if lacks_a_value(self.argument.reasoner, self.argument.reading):
            return Outcome.REVIEW, "the answer uses a derivative, but gives no value at the end point", []
        return Outcome.CORRECT, "the goal follows from the steps", []

    def _starts_from_goal(self) -> bool:
        """The goal comes first as a fact, and the next line is drawn from it, or not offered as its reason."""
        steps = self.argument.reading.steps
        claims = [step for step in steps if step.role in (Role.CLAIM, Role.EQUATION)]
        if len(claims) < 2 or claims[0] not in self.restating or claims[1].relation == "iff":
            return False
        first, second = claims[:2]
        is_reason = second in first.chain or self.wording.gives_a_reason(first.place.offset, second.place.offset)
        return second.follows is first or not is_reason

    def _supposes_goal(self) -> bool:
        """In any form. Such a hypothesis was never used as a fact, but the student did use it."""
        if not self.wording.supposes or self.wording.says_induction:
            return False
        reading = self.argument.reading
        supposed = (step for step in reading.steps if step.role is Role.HYPOTHESIS)
        formulas = (reading.formula(step, step.statement) for step in supposed if step.statement)
        return any(self._is_goal_in_disguise(formula) for formula in formulas)

    def _is_goal_in_disguise(self, formula: Term) -> bool:
        reasoner = self.argument.reasoner
        if reasoner.is_given(formula) or bounded_letter(formula) or not formula.free <= reasoner.letters:
            return False
        return self.argument.carries_goal(Statement(formula)) and reasoner.attempt(formula).cause is not Cause.SUSPECT

    def _circular(self) -> Ruling | None:
        reading = self.argument.reading
        supposed = any(step.role is Role.HYPOTHESIS for step in self.restating)
        drawn = any(
            link.step.relation == "implies"
            and link.step.left.term is not None
            and link.step.position == 0
            and reading.assumes_goal(reading.formula(link.step, link.step.left.term))
            for link in reading.links
        )
        if not (supposed or drawn) or self.wording.says_induction:
            return None
        if self.wording.says_reversible or not self._uses_goal(drawn):
            return Outcome.REVIEW, "the answer starts from the goal: check that its steps reverse", self.unfollowed
        return Outcome.INCOMPLETE, "the answer assumes what was to be shown", []

    def _uses_goal(self, drawn: bool) -> bool:
        reading = self.argument.reading
        return drawn or any(any(map(reading.assumes_goal, each.supposing)) for each in reading.statements)

    def _asserted(self) -> Ruling | None:
        steps = [result.step for result in self.results if result.status is not Status.PREMISE]
        if any(step not in self.restating for step in steps):
            return None
        if self.wording.has_figure or (self.wording.length > _FEW_WORDS and not self.wording.gives_up):
            return Outcome.REVIEW, "the argument is in words or pictures, which derive does not check", self.unfollowed
        if not steps and self.wording.has_formulas and not self.wording.gives_up:
            return Outcome.REVIEW, "derive found formulas, but no step to check", []
        reasoner = self.argument.reasoner
        if steps and reasoner.goal.op != "eq" and reasoner.stride(reasoner.goal, (), ()) < Stride.LONG:
            return Outcome.REVIEW, "the goal is only stated, but it is one short step from the givens", self.unfollowed
        return Outcome.INCOMPLETE, "the goal is only stated" if steps else "there is no argument", []

    def _narrowed(self) -> Ruling | None:
        cases = cases_reached(self.argument)
        if not cases:
            return None
        covered = " or ".join(plain(all_of(*case)) for case in cases)
        plain_case = len(cases) == 1 and all(map(is_scalar, cases[0]))
        sure = plain_case and not (self.unfollowed or self.wording.says_symmetric or self.wording.says_induction)
        outcome = Outcome.INCOMPLETE if sure and self._rest_is_ignored() else Outcome.REVIEW
        return outcome, f"the goal is shown only when {covered}", self.unfollowed

    def _rest_is_ignored(self) -> bool:
        steps = self.argument.reading.steps
        supposed = [step.statement for step in steps if step.role is Role.HYPOTHESIS and step.statement]
        if any(formula.ops & {"derivative", "call"} for formula in supposed):
            return False
        return "case" not in self.wording.prose and "otherwise" not in self.wording.prose

    def _unreached(self) -> Ruling:
        argument, wording = self.argument, self.wording
        if is_induction(argument, wording) and not wording.gives_up and not self.unfollowed:
            return Outcome.REVIEW, "check the base case of the induction, and that its step leads to the next case", []
        leaps = [result for result in self.unfollowed if result.step in argument.leaps]
        if leaps:
            return Outcome.REVIEW, "one step holds the whole of the problem", leaps
        if self.unfollowed and (self._would_reach() or any(r.status not in HOLDING for r in self.unfollowed)):
            unchecked = any(result.status not in HOLDING for result in self.unfollowed)
            reason = "some steps could not be checked" if unchecked else "a step seems true, but is not routine"
            return Outcome.REVIEW, reason, self.unfollowed
        last = self.results[-1:]
        if not wording.gives_up:
            unread = any(result.step.problem for result in self.results)
            claimed = any(step.role is not Role.GOAL for step in self.restating if step.relation not in ARROWS)
            wordy = wording.closing_length > _SHORT_CLOSING or wording.length > _MANY_WORDS
            in_words = wording.affirms or wording.has_figure or wording.denies or wordy
            if unread or in_words or (claimed and not argument.reading.links):
                return Outcome.REVIEW, "no step is false, but derive could not follow them to the goal", last
            if self._is_one_step_short():
                return Outcome.REVIEW, "the answer stops one routine step short of the goal", last
        return Outcome.INCOMPLETE, "no step is false, but the goal is not reached", []

    def _would_reach(self) -> bool:
        """Whether the goal might be in sight if every claim were granted."""
        reasoner, reading = self.argument.reasoner, self.argument.reading
        claims = [each.formula for each in reading.statements if each.step and each.step.role is Role.CLAIM]
        comparisons = [claim for claim in claims if claim.op in ORDERS]
        if reading.links or reasoner.goal.op not in ORDERS or are_joined(reasoner.goal.args, comparisons):
            return True
        return self.wording.affirms or reasoner.stride(reasoner.goal, (), claims, conditions=False) < Stride.LONG

    def _is_one_step_short(self) -> bool:
        """The last line is the goal in another form, or the closing words may take a routine step to it."""
        argument = self.argument
        goal = Statement(argument.reasoner.goal)
        if goal.formula.op != "eq" and argument.is_plain_from_facts(goal, Stride.SHORT):
            return True
        return self.wording.closing_length > 1 and argument.justify(goal) is not None
