"""What an answer asserts, supposes and names, with the student's definitions put in."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from derive.document import Assumption, Role, Step
from derive.document.definitions import unfold
from derive.document.scope import bounded_letter
from derive.document.steps import ARROWS
from derive.grading.formulas import composed, restates
from derive.grading.reasoner import Reasoner
from derive.judge import Cause
from derive.terms import Term
from derive.terms.build import ONE, ZERO, conjuncts, eq, lt, negate
from derive.terms.lowering import lower
from derive.terms.substitution import names_in


@dataclass(frozen=True)
class Statement:
    formula: Term
    supposing: tuple[Term, ...] = ()
    """The student's own hypotheses, beyond the givens."""
    step: Step | None = None


@dataclass(frozen=True)
class Link:
    """The text says that the conclusion follows from the premise."""

    premise: Term
    conclusion: Term
    supposing: tuple[Term, ...]
    step: Step


class Reading:
    def __init__(self, reasoner: Reasoner, steps: Sequence[Step]) -> None:
        self._reasoner = reasoner
        self.steps = [step for step in steps if step.statement is not None]
        self.statements: list[Statement] = []
        self.links: list[Link] = []
        self._denial = negate(reasoner.goal)
        self._last_under_denial: Term | None = None
        self.under_denial: set[Step] = set()
        """Steps of a proof by contradiction, which are not meant to be true."""
        for step in self.steps:
            if step.statement is not None and step.role is not Role.DEFINITION:
                self._take(step, self.formula(step, step.statement))
        rows = {formula for link in self.links for formula in (link.premise, link.conclusion)}
        self.statements = [each for each in self.statements if each.formula not in rows or _is_asserted(each)]

    def formula(self, step: Step, term: Term) -> Term:
        """A value for a letter of the problem is a special case, and no definition."""
        patterns = [each.pattern for each in step.definitions if each.pattern and not self._is_special_case(each)]
        # The range on which a function was introduced would only hide its formula from differentiation.
        names = [replace(pattern, condition=None) for pattern in patterns if pattern.is_name]
        return self._reasoner.unfolded(unfold(term, names)[0])

    def _is_special_case(self, definition: Assumption) -> bool:
        left = definition.formula.args[0]
        return definition.place is not None and left.op == "sym" and left.data in self._reasoner.letters

    def _special_cases(self, step: Step) -> Iterator[Term]:
        """The n = 1 of an induction ends where something else is supposed of n."""
        for case in filter(self._is_special_case, step.definitions):
            letter, value = case.formula.args
            later = (each for each in step.hypotheses if each.place and case.place and each.place > case.place)
            if not any(letter.data in each.formula.free for each in later):
                yield eq(letter, self.formula(step, value))

    def _take(self, step: Step, formula: Term) -> None:
        hypotheses = (*self._supposing(step, formula), *self._special_cases(step))
        hypotheses += tuple(self._ranges_of_own_letters(step, formula, hypotheses))
        # "For x < 1, ..., and for x > 1, ..." leaves both in scope, and the later one is meant.
        while hypotheses[1:] and not self._last_under_denial and self._are_contradictory(formula, hypotheses):
            hypotheses = hypotheses[1:]
        # An equation is often supposed only in passing, as in "setting f'(x) = 0". It counts where it is needed.
        supposing = tuple(each for each in hypotheses if each.op != "eq" or self.assumes_goal(each))
        if supposing != hypotheses and self._reasoner.attempt(formula, supposing).cause is Cause.SUSPECT:
            supposing = hypotheses
        if step.relation in ARROWS:
            for premise, conclusion in (formula.args, formula.args[::-1])[: 1 + (step.relation == "iff")]:
                self._link(premise, conclusion, supposing, step)
        elif restates(formula, self._denial) and step.role is not Role.CLAIM:
            self._last_under_denial = self._denial
        elif step.role is Role.HYPOTHESIS:
            return
        elif self._last_under_denial and not restates(formula, self._reasoner.goal):
            # In a proof by contradiction, each line is either true anyway or follows from the one before.
            supposing = tuple(each for each in supposing if not restates(each, self._denial))
            if self._reasoner.routinely(formula, supposing):
                self.statements.append(Statement(formula, supposing, step))
                return
            reached = (composed(self._last_under_denial, formula) if step.position else None) or formula
            self._link(self._last_under_denial, reached, supposing, step)
            self.under_denial.add(step)
            self._last_under_denial = reached
        else:
            supposing = tuple(each for each in supposing if not restates(each, self._denial))
            self.statements.append(Statement(formula, supposing, step))

    def _are_contradictory(self, formula: Term, hypotheses: tuple[Term, ...]) -> bool:
        return self._reasoner.attempt(formula, hypotheses).cause is Cause.CONTRADICTORY

    def _link(self, premise: Term, conclusion: Term, supposing: tuple[Term, ...], step: Step) -> None:
        self.links.append(Link(premise, conclusion, supposing, step))
        self.links.append(Link(negate(conclusion), negate(premise), supposing, step))

    def _supposing(self, step: Step, formula: Term) -> Iterator[Term]:
        """A hypothesis that the givens make true narrows nothing, unless it assumes the goal."""
        own = [self.formula(step, each.formula) for each in step.hypotheses if each.place is not None]
        own = [part for each in own for part in conjuncts(each)]
        in_play = formula.free | self._reasoner.letters
        for hypothesis in dict.fromkeys(own):
            in_play |= hypothesis.free if hypothesis.free & formula.free else frozenset()
        for hypothesis in dict.fromkeys(own):
            if self._reasoner.is_given(hypothesis) or not hypothesis.free <= in_play:
                continue
            if self.assumes_goal(hypothesis) or not self._reasoner.routinely(hypothesis):
                yield hypothesis

    def _ranges_of_own_letters(self, step: Step, formula: Term, supposing: tuple[Term, ...]) -> Iterator[Term]:
        """A letter keeps the range that the student last gave it. Any value put in for it must then lie there."""
        for letter in self._reasoner.own_letters(formula):
            if letter.data in names_in(*supposing) or step.role is not Role.CLAIM:
                continue
            earlier = (each for each in self.steps if each.role is Role.HYPOTHESIS and each.place < step.place)
            bounds = [each for each in earlier if each.statement and bounded_letter(each.statement) is letter]
            if bounds:
                yield from (lower(each.statement) for each in bounds[-1].chain if each in bounds and each.statement)
            elif "P" in formula.ops and self._reasoner.attempt(formula, supposing).cause is Cause.SUSPECT:
                # The rate in a tail bound is positive without saying.
                yield lt(ZERO, letter)

    def assumes_goal(self, hypothesis: Term) -> bool:
        return restates(hypothesis, self._reasoner.goal)

    def chosen_values(self) -> list[tuple[Term | None, Term]]:
        """Values that the student gives to a letter of their own, or puts into a function of their own."""
        values: list[tuple[Term | None, Term]] = []
        for step in self.steps:
            left, right = step.left.term, step.right.term
            if step.relation in ("eq", "defines") and left and right and left.op == "sym":
                values += [(left, self.formula(step, right))] * (left.data not in self._reasoner.letters)
            calls = (part for side in (left, right) if side for part in side.walk() if part.op == "call")
            values += [(None, self.formula(step, call.args[-1])) for call in calls if call.args[-1].op != "sym"]
        return list(dict.fromkeys(values))

    def anchors(self) -> list[Term]:
        """Points at which a function might be compared: those that the student names, and the ends of the range."""
        hypotheses = [*self._reasoner.given, *(each.formula for step in self.steps for each in step.hypotheses)]
        ranges = (lower(each) for each in hypotheses if bounded_letter(each) or len(each.free) == 2)
        bounds = (part for each in ranges for part in conjuncts(each) if part.op in ("lt", "le"))
        ends = sorted({side for bound in bounds for side in bound.args}, key=lambda end: (len(end.free), end.key))
        return list(dict.fromkeys([*(value for _, value in self.chosen_values()), *ends, ZERO, ONE]))


def _is_asserted(statement: Statement) -> bool:
    return statement.step is not None and statement.step.role is Role.CLAIM
