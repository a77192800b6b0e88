"""What an answer has established so far, and which of it bears on the next statement."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from derive.grading.formulas import is_scalar, restates
from derive.grading.reasoner import INDICES, Formulas, Reasoner
from derive.grading.statements import Statement
from derive.judge import Citation
from derive.terms import Term
from derive.terms.build import sym
from derive.terms.lowering import lower
from derive.terms.operators import SCOPE
from derive.terms.substitution import names_in, substitute

_MOST_FACTS = 14
_MOST_VALUES = 4
_MOST_LEMMAS = 4
_MOST_DERIVATIVES = 3


class Facts(list[Statement]):
    def __init__(self, reasoner: Reasoner, values: Sequence[tuple[Term | None, Term]]) -> None:
        """`values` are those that the student chooses, each with its letter if it has one."""
        super().__init__()
        self._reasoner, self._values = reasoner, values

    def learn(self, statement: Statement) -> None:
        """To repeat a given is no progress."""
        if not self.has(statement.formula, statement.supposing):
            self.append(statement)

    def has(self, formula: Term, supposing: Formulas) -> bool:
        own = (fact for fact in self if set(fact.supposing) <= set(supposing))
        return self._reasoner.is_given(formula) or any(restates(fact.formula, formula) for fact in own)

    def usable_for(self, statement: Statement) -> list[Term]:
        """Those that hold under the statement's hypotheses, the latest last."""
        bound = (part.args[0] for part in statement.formula.walk() if part.op in SCOPE)
        in_play = names_in(statement.formula, *statement.supposing, *bound) | self._reasoner.letters | INDICES
        usable = []
        for fact in (*self._permitted(statement.formula), *self):
            for each in (fact,) if fact.formula.free <= in_play else self._instances(fact):
                fits = each.formula.free and each.formula.free <= in_play and self._is_news(each.formula)
                if fits and self._hold(each.supposing, statement.supposing):
                    usable.append(each.formula)
        return list(dict.fromkeys(usable))[-_MOST_FACTS:]

    def _is_news(self, formula: Term) -> bool:
        """The kernel sees an identity between plain formulas for itself."""
        return formula.op != "eq" or not is_scalar(formula) or self._reasoner.goal.op == "eq"

    def _hold(self, hypotheses: Formulas, supposing: Formulas) -> bool:
        return all(each in supposing or self._reasoner.routinely(each, supposing) for each in hypotheses)

    def _permitted(self, formula: Term) -> Iterator[Statement]:
        """The formulas that the problem permits, at the student's letters, where they may be spelt another way."""
        for cited in self._reasoner.problem.formulas:
            for letter in self._reasoner.own_letters(formula) if len(cited.statement.free) == 1 else ():
                value = {sym(name): letter for name in cited.statement.free}
                statement, *given = (lower(substitute(each, value)) for each in (cited.statement, *cited.given))
                yield Statement(statement, tuple(given))

    def _instances(self, fact: Statement) -> Iterator[Statement]:
        """The fact at the values that the student chooses for a letter of their own."""
        for letter in self._reasoner.own_letters(fact.formula):
            choices = sorted(self._values, key=lambda choice: choice[0] is not letter)
            values = [value for _, value in choices if letter.data not in value.free and is_scalar(value)]
            for value in values[:_MOST_VALUES]:
                formula, *supposing = (substitute(each, {letter: value}) for each in (fact.formula, *fact.supposing))
                yield Statement(formula, tuple(supposing), fact.step)

    def lemmas(self) -> list[Citation]:
        """Facts about the student's own letters alone hold for all their values."""
        apart = (fact for fact in self if not fact.formula.free & self._reasoner.letters)
        general = [fact for fact in apart if self._reasoner.own_letters(fact.formula)][-_MOST_LEMMAS:]
        return [Citation("an earlier step", fact.formula, fact.supposing) for fact in general]

    def derivatives(self, formula: Term) -> list[Term]:
        """Those that the student gave, latest first. One in a letter of their own is taken at the formula's."""
        found = []
        for side in (side for fact in reversed(self) for side in fact.formula.args):
            if side.op == "derivative" and side.args[2].free & formula.free:
                found.append(side)
            elif side.op == "derivative" and side.args[2] in self._reasoner.own_letters(side):
                letters = (
                    part for part in formula.walk() if part.op == "sym" and part.data in formula.free - side.free
                )
                found += (side.with_args((*side.args[:2], letter)) for letter in letters)
        return list(dict.fromkeys(found))[:_MOST_DERIVATIVES]
