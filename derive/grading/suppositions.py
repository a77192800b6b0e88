"""A step with a counterexample is a mistake only if nothing that the answer supposes or takes back could excuse it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from derive.document import Role, Step
from derive.document.scope import bounded_letter
from derive.grading.checks import picks_a_value
from derive.grading.formulas import is_scalar, restates
from derive.grading.induction import counters
from derive.grading.reasoner import Reasoner
from derive.grading.statements import Reading
from derive.grading.wording import Wording
from derive.terms import Term
from derive.terms.build import all_of, negate
from derive.terms.substitution import substitute

_PIECEWISE = frozenset({"abs", "min", "max", "sign", "floor", "ceiling", "cases", "indicator"})
_FEW_WORDS = 6
_MOST_SUPPOSITIONS = 6


@dataclass(frozen=True)
class FalseStep:
    reasoner: Reasoner
    reading: Reading
    wording: Wording
    step: Step

    def excuse(self) -> str | None:
        """Why a person has to look before the answer is marked down."""
        if self.wording.retracts:
            return "a false step may be one that the answer takes back"
        if self.step.statement is None:
            return None
        formula = self.reading.formula(self.step, self.step.statement)
        if self._may_be_absurd(formula):
            return "a false step may be meant as a contradiction"
        if self._may_have_a_case_in_words(formula) or self._holds_under_a_supposition(formula):
            return "a false step may be meant for one case only"
        return None

    def _may_be_absurd(self, formula: Term) -> bool:
        """To deny an inequality makes no false equation true, unless it settles a sign."""
        denies = self.wording.says_contradiction or self.wording.denies
        supposes = self.wording.supposes or any(step.role is Role.HYPOTHESIS for step in self._earlier())
        if formula.op == "eq" and not formula.ops & _PIECEWISE:
            return denies and supposes and self.reasoner.goal.op not in ("lt", "le", "eq")
        return self.wording.says_contradiction or (denies and (supposes or formula.op == "lt"))

    def _may_have_a_case_in_words(self, formula: Term) -> bool:
        wording, offset = self.wording, self.step.place.offset
        if wording.leaves_a_case_unstated or (wording.says_cases and _may_be_a_condition(self.step)):
            return True
        if wording.singles_out_values(offset):
            return True
        if formula.op == "eq" and not _has_branches(formula):
            return False
        if formula.free and not wording.is_plain_before(offset):
            return True
        if not formula.free or self.reasoner.is_true(negate(formula)):
            return False
        # It is true somewhere, and the words may say where.
        opens_a_branch = formula.op == "eq" and (wording.length_before(offset) > _FEW_WORDS or self._has_a_rival())
        return opens_a_branch or self._heads_a_case() or wording.describes_a_range(offset)

    def _heads_a_case(self) -> bool:
        """As in "x >= 1: here ...", where nothing is said to lead to the bound."""
        step = self.step
        is_bound = all(each.statement and _is_bound(each.statement) for each in step.chain)
        return is_bound and step is not self.reading.steps[-1] and step.follows is None

    def _has_a_rival(self) -> bool:
        """Whether the answer works the same expression out again, as it would in another case."""
        head = self.step.chain[0]
        others = (step.left.term for step in self.reading.steps if step.position == 0 and step is not head)
        return any(other and head.left.term and restates(other, head.left.term) for other in others)

    def _holds_under_a_supposition(self, formula: Term) -> bool:
        if any(self.reasoner.is_true(formula, (each,)) for each in self._suppositions()):
            return True
        # The index of an induction has the range of the letter that it stands for.
        pairs = counters(self.reasoner, self.reading)
        renamed = (substitute(formula, {index: letter}) for letter, index in pairs if letter.data not in formula.free)
        return self.wording.says_induction and any(
            self.reasoner.is_true(each) for each in renamed if each is not formula
        )

    def _suppositions(self) -> Iterator[Term]:
        """What was supposed earlier, even if it seems to be out of scope, and the other case of each inequality."""
        supposed = [step for step in self._earlier() if step.role in (Role.HYPOTHESIS, Role.EQUATION)]
        for head in dict.fromkeys(step.chain[0] for step in supposed[-_MOST_SUPPOSITIONS:]):
            links = [self.reading.formula(each, each.statement) for each in head.chain if each.statement]
            if self.reasoner.is_true(all_of(*links)):
                continue
            if all(link.op in ("lt", "le") and is_scalar(link) for link in links):
                yield from (all_of(*links), negate(all_of(*links)))
            elif head is supposed[-1].chain[0] and not picks_a_value(head):
                yield all_of(*links)

    def _earlier(self) -> list[Step]:
        return [step for step in self.reading.steps if step.place < self.step.chain[0].place]


def _has_branches(equation: Term) -> bool:
    """Whether it can hold on one range and fail on another, as |x| = x and sqrt(x^2) = x do."""
    roots = (part.args[0] for part in equation.walk() if part.op in ("sqrt", "root"))
    return bool(equation.ops & _PIECEWISE) or any("pow" in radicand.ops for radicand in roots)


def _is_bound(formula: Term) -> bool:
    compares_letters = len(formula.args) == 2 and all(side.op == "sym" for side in formula.args)
    return formula.op != "eq" and (compares_letters or bounded_letter(formula) is not None)


def _may_be_a_condition(step: Step) -> bool:
    """Such as a >= 0, a < b or a + b < 0."""
    sides = step.statement.args if step.statement and len(step.chain) == 1 else ()
    return any(not side.free or side.op == "sym" for side in sides)
