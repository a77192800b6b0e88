"""An induction needs a base case at the start, the right hypothesis, and lines that arrive at the next case."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from derive.document import Role
from derive.document.scope import bounded_letter
from derive.grading.argument import Argument
from derive.grading.checks import picks_a_value
from derive.grading.formulas import ORDERS, are_joined, restates
from derive.grading.reasoner import Reasoner
from derive.grading.statements import Reading
from derive.grading.wording import Wording
from derive.terms import Term
from derive.terms.build import ONE, add, all_of, conjuncts, integer, le, num, sub, sym
from derive.terms.lowering import lower
from derive.terms.substitution import substitute

_INDEX_NAMES = frozenset("kmnNjr")
_NEARBY = (0, 1, -1, 2, -2)


def counters(reasoner: Reasoner, reading: Reading) -> Iterator[tuple[Term, Term]]:
    """Each whole number of the goal, with each letter by which the student may count it."""
    facts = conjuncts(lower(all_of(*reasoner.given)))
    used = {name for step in reading.steps if step.statement for name in step.statement.free}
    for letter in (sym(name) for name in sorted(reasoner.problem.goal.free) if integer(sym(name)) in facts):
        for name in sorted((used - reasoner.letters) & _INDEX_NAMES or {letter.data} & used):
            yield letter, sym(name)


def is_induction(argument: Argument, wording: Wording) -> bool:
    """By its words, or because it supposes the goal at some index."""
    reasoner, reading = argument.reasoner, argument.reading
    cases = (
        substitute(reasoner.goal, {letter: add(index, shift)}, tidy=False)
        for letter, index in counters(reasoner, reading)
        for shift in _NEARBY
    )
    return wording.says_induction or any(restates(case, each) for case in cases for each in _supposed(reading))


def inductive_steps(argument: Argument, wording: Wording) -> Iterator[Reasoner]:
    """The problem of passing from k to k + 1, or from k - 1 to k, wherever the answer has set it up rightly."""
    for letter, index in counters(argument.reasoner, argument.reading):
        induction = _Induction(argument.reasoner, argument.reading, letter, index)
        start = wording.base_value(letter.data, index.data)
        if not wording.has_base_case(letter.data) or not induction.starts_in_time(start):
            continue
        for known, wanted in ((index, add(index, ONE)), (sub(index, ONE), index)):
            step = induction.step(known, wanted, start)
            # Unless a formula states the hypothesis, the words say which case is known.
            reaches_back = wording.names_an_earlier_case(index.data)
            fits = not reaches_back if known is index else reaches_back or induction.is_stated(known)
            if fits and induction.supposes_no_more_than(step, known):
                yield step


def arrives(argument: Argument, supposing: tuple[Term, ...]) -> bool:
    """Whether the student's lines compare the two sides of the next case, and not those of one that implies it."""
    reasoner = argument.reasoner
    facts = [fact.formula for fact in argument.facts if set(fact.supposing) <= set(supposing)]
    facts = [fact for fact in facts if fact.op in ORDERS]
    members = list(dict.fromkeys(side for fact in facts for side in fact.args))

    def is_written(part: Term) -> bool:
        if part.op not in ORDERS:
            return argument.facts.has(part, supposing)
        if any(_says_the_same(reasoner, fact, part) for fact in reversed(facts)):
            return True
        lows, highs = ([each for each in members if reasoner.are_equal(each, side)] for side in part.args)
        return any(are_joined((low, high), facts) for low in lows for high in highs)

    return argument.states_goal(supposing) and all(map(is_written, conjuncts(reasoner.goal)))


def _says_the_same(reasoner: Reasoner, first: Term, second: Term) -> bool:
    """As written, or with terms moved across. Any two true equations have the same gap, so theirs tells nothing."""
    if restates(first, second):
        return True
    if first.op not in ORDERS or second.op not in ORDERS or (first.op == "eq") != (second.op == "eq"):
        return False
    if first.op == "eq":
        return any(reasoner.are_equal(first.args[0], side) for side in second.args)
    return reasoner.are_equal(sub(*first.args), sub(*second.args))


def _supposed(reading: Reading) -> list[Term]:
    steps = (step for step in reading.steps if step.role is Role.HYPOTHESIS)
    return [reading.formula(step, step.statement) for step in steps if step.statement]


@dataclass(frozen=True)
class _Induction:
    reasoner: Reasoner
    reading: Reading
    letter: Term
    index: Term

    def _goal_at(self, value: Term) -> Term:
        return substitute(self.reasoner.goal, {self.letter: value}, tidy=False)

    def starts_in_time(self, start: int | None) -> bool:
        """An induction that starts at n = 2 says nothing of n = 1, whether it names the 2 or only computes with it."""
        first = self._first_value()
        if first is None or (start is not None and start > first):
            return False
        case = self._goal_at(num(first if start is None else start))
        return self._is_checked(case) and (start in (None, first) or self.reasoner.is_true(case))

    def _first_value(self) -> int | None:
        bounds = (part for part in conjuncts(lower(all_of(*self.reasoner.given))) if part.op in ("lt", "le"))
        below = [part for part in bounds if part.args[1] is self.letter and part.args[0].op == "num"]
        values = (part.args[0].data // 1 + 1 if part.op == "lt" else -(-part.args[0].data // 1) for part in below)
        return max(values, default=None)

    def _is_checked(self, case: Term) -> bool:
        """The lines without the index, if the student wrote any, must come to both sides of this case."""
        steps = (step for step in self.reading.steps if step.role is Role.CLAIM and not picks_a_value(step))
        lines = (self.reading.formula(step, step.statement) for step in steps if step.statement)
        counted = {self.letter.data, self.index.data}
        fixed = [line for line in lines if line.op in ORDERS and not line.free & counted and not bounded_letter(line)]
        members = [side for line in fixed if not line.free or line.op == "eq" for side in line.args]
        if not members or case.op not in ORDERS or any(_says_the_same(self.reasoner, line, case) for line in fixed):
            return True
        return all(any(self.reasoner.are_equal(member, side) for member in members) for side in case.args)

    def step(self, known: Term, wanted: Term, start: int | None) -> Reasoner:
        problem, letter = self.reasoner.problem, self.letter
        given = problem.given
        if start is not None and start != self._first_value():
            # From an earlier base case, the step has to cover the earlier values too.
            others = (each for each in conjuncts(all_of(*given)) if letter.data not in each.free)
            given = (*others, integer(letter), le(num(start), letter))
        *shifted, hypothesis = (substitute(each, {letter: known}, tidy=False) for each in (*given, problem.goal))
        target = substitute(problem.goal, {letter: wanted}, tidy=False)
        step = replace(problem, goal=target, given=tuple(dict.fromkeys((*given, *shifted, hypothesis))))
        return Reasoner(self.reasoner.judge, step)

    def is_stated(self, known: Term) -> bool:
        parts = conjuncts(self._goal_at(known))
        return any(_says_the_same(self.reasoner, each, part) for each in _supposed(self.reading) for part in parts)

    def supposes_no_more_than(self, step: Reasoner, known: Term) -> bool:
        """Of the index, the student may suppose the case that is known, and a range that leaves no value out."""
        parts = conjuncts(self._goal_at(known))
        return all(
            step.routinely(each) if bounded_letter(each) else any(_says_the_same(step, each, part) for part in parts)
            for formula in _supposed(self.reading)
            for each in conjuncts(formula)
            if self.index.data in each.free and not (each.op == "eq" and self.letter in each.args)
        )
