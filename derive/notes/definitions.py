"""Names for expressions. The notes show the name, and the judge sees what it stands for."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from derive.notation import latex
from derive.terms import Term
from derive.terms.substitution import names_in, substitute, substitute_function
from derive.terms.term import head_name


@dataclass(frozen=True)
class Definition:
    """A letter, a function or a sequence. `meaning` is `body` with earlier definitions unfolded."""

    head: Term
    body: Term
    meaning: Term

    @property
    def latex(self) -> str:
        return f"{latex(self.head)} := {latex(self.body)}"

    @property
    def name(self) -> str:
        return head_name(self.head)

    @property
    def outer_letters(self) -> frozenset[str]:
        return self.meaning.free - names_in(*self.head.args)

    def occurs_in(self, term: Term) -> bool:
        primed = {f"{self.head.data}{primes}()" for primes in ("'", "''")} if self.head.op == "call" else set()
        return self.name in term.free or bool(primed & term.free)

    def unfold(self, term: Term) -> Term:
        head, meaning = self.head, self.meaning
        if not self.occurs_in(term):
            return term
        if head.op == "sym":
            return substitute(term, {head: meaning}, tidy=False)
        term = substitute_function(term, head.op, head.data, head.args, meaning, tidy=False)
        if head.op == "call" and len(head.args) == 1:
            for primes in ("'", "''"):
                meaning = derivative(meaning, head.args[0])
                term = substitute_function(term, "call", head.data + primes, head.args, meaning, tidy=False)
        return term


def derivative(body: Term, letter: Term) -> Term:
    return Term("derivative", (letter, body, letter))


def unfold_all(term: Term, definitions: Sequence[Definition]) -> Term:
    """Newest first, so that the letters of a meaning are never taken for names that were defined after it."""
    for definition in reversed(definitions):
        term = definition.unfold(term)
    return term
