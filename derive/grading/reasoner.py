"""The questions that grading puts to the judge about one problem."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from derive.document.definitions import is_name, pattern_of, unfold
from derive.document.scope import bounded_letter
from derive.grading.assignment import Problem
from derive.grading.formulas import is_scalar, restates
from derive.grading.givens import givens_of
from derive.judge import Citation, Claim, Judge, Status, Stride, Task, Verdict
from derive.terms import Term
from derive.terms.build import eq, sym
from derive.terms.inspection import is_letter
from derive.terms.lowering import lower
from derive.terms.substitution import names_in, substitute

Formulas = Sequence[Term]
QUICK, PATIENT = 0.07, 0.6
"""Shares of the work budget."""
INDICES = frozenset("ijk")
_STANDARD_NAMES = tuple(map(sym, (r"\xi", r"\zeta", r"\chi", r"\upsilon")))


@dataclass(frozen=True)
class Reasoner:
    judge: Judge
    problem: Problem

    @cached_property
    def given(self) -> tuple[Term, ...]:
        return givens_of(self.problem)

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

    def own_letters(self, formula: Term) -> list[Term]:
        """The letters that the student brought in."""
        return [sym(name) for name in sorted(formula.free - self.letters - INDICES) if is_letter(name)]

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
        return self._decide(claim)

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
        return self._decide(claim).status is Status.PROVED

    def are_equal(self, first: Term, second: Term) -> bool:
        return restates(first, second) or self.routinely(eq(first, second)) is not None

    def stride(self, statement: Term, supposing: Formulas, facts: Formulas, *, conditions: bool = True) -> Stride:
        given = (part for part in self.given if conditions or part not in self.conditions)
        claim = Claim(statement, (*given, *supposing), may_use=(), tasks=Task.MEASURE, facts=tuple(facts))
        return self._decide(claim).stride

    def _decide(self, claim: Claim) -> Verdict:
        """With standard names for the student's own letters, so that steps with λ and with s are judged once."""
        formulas = (claim.statement, *claim.given, *claim.facts)
        letters = list(dict.fromkeys(part for formula in formulas for part in formula.walk() if part.op == "sym"))
        own = names_in(*formulas) - self.letters - INDICES
        # A capital may stand for a random variable, and an index for all its values.
        renamed = [letter for letter in letters if letter.data in own and letter.data.islower()]
        names = dict(zip(renamed, (name for name in _STANDARD_NAMES if name not in letters), strict=False))
        if not names:
            return self.judge.decide(claim)
        statement, *rest = (substitute(formula, names, tidy=False) for formula in formulas)
        given, facts = tuple(rest[: len(claim.given)]), tuple(rest[len(claim.given) :])
        verdict = self.judge.decide(replace(claim, statement=statement, given=given, facts=facts))
        original = {new: old for old, new in names.items()}
        conditions = tuple(substitute(condition, original) for condition in verdict.condition_terms)
        return replace(verdict, statement=claim.statement, condition_terms=conditions)
