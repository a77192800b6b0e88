"""The questions that grading puts to the judge about one problem."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from derive.document.definitions import is_name, pattern_of, unfold
from derive.document.scope import bounded_letter
from derive.grading.assignment import Problem
from derive.grading.formulas import is_scalar, restates
from derive.judge import Citation, Claim, Judge, Status, Stride, Task, Verdict
from derive.terms import Term
from derive.terms.build import conjuncts
from derive.terms.lowering import lower
from derive.terms.substitution import names_in

Formulas = Sequence[Term]
QUICK, PATIENT = 0.07, 0.6
"""Shares of the work budget."""


@dataclass(frozen=True)
class Reasoner:
    judge: Judge
    problem: Problem

    @cached_property
    def given(self) -> tuple[Term, ...]:
        return tuple(part for formula in self.problem.given for part in conjuncts(formula))

    @cached_property
    def goal(self) -> Term:
        return self.unfolded(self.problem.goal)

    @cached_property
    def letters(self) -> frozenset[str]:
        return names_in(self.problem.goal, *self.given)

    @cached_property
    def conditions(self) -> tuple[Term, ...]:
        """The givens that relate several letters: these are what an answer has to work on."""
        inequalities = (part for part in self.given if part.op in ("lt", "le", "gt", "ge") and is_scalar(part))
        return tuple(part for part in inequalities if not bounded_letter(part) and len(part.free) > 1)

    def unfolded(self, term: Term) -> Term:
        """In core relations, with the names that the givens define put in."""
        definitions = [part.args for part in self.given if part.op in ("eq", "defines") and is_name(part.args[0])]
        return lower(unfold(term, [pattern for sides in definitions if (pattern := pattern_of(*sides))])[0])

    def is_given(self, statement: Term) -> bool:
        return any(restates(statement, self.unfolded(part)) for part in self.given)

    def attempt(
        self,
        statement: Term,
        supposing: Formulas = (),
        facts: Formulas = (),
        lemmas: Iterable[Citation] = (),
        effort: float = QUICK,
    ) -> Verdict:
        """Try routine moves, from the facts and what the problem permits."""
        given, cites = (*self.given, *supposing), (*lemmas, *self.problem.formulas)
        claim = Claim(statement, given, cites, self.problem.library, True, Task.PROVE, False, effort, tuple(facts))
        return self.judge.decide(claim)

    def routinely(
        self,
        statement: Term,
        supposing: Formulas = (),
        facts: Formulas = (),
        lemmas: Iterable[Citation] = (),
        effort: float = QUICK,
    ) -> Verdict | None:
        """The verdict of an attempt that succeeds. A student's own letter may range over where it makes sense."""
        verdict = self.attempt(statement, supposing, facts, lemmas, effort)
        harmless = all(each.free and not each.free & self.letters for each in verdict.condition_terms)
        return verdict if verdict.status in (Status.PROVED, Status.CONDITIONAL) and harmless else None

    def is_true(self, statement: Term, supposing: Formulas = ()) -> bool:
        """Whether derive can prove it by any means."""
        claim = Claim(statement, (*self.given, *supposing), tasks=Task.PROVE, effort=PATIENT)
        return self.judge.decide(claim).status is Status.PROVED

    def stride(self, statement: Term, supposing: Formulas, facts: Formulas, *, conditions: bool = True) -> Stride:
        given = (part for part in self.given if conditions or part not in self.conditions)
        claim = Claim(statement, (*given, *supposing), may_use=(), tasks=Task.MEASURE, facts=tuple(facts))
        return self.judge.decide(claim).stride
