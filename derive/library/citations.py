"""An earlier result that the author cites, as a lemma."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from derive.kernel.goal import Lemma
from derive.terms import Term
from derive.terms.elaboration import elaborate, elaborate_terms
from derive.terms.substitution import instance

Written = tuple[Term, Sequence[Term]]
"""A statement and its givens."""


@dataclass(frozen=True)
class CitedLemma(Lemma):
    """`suggested` pairs unknowns with values for the search to try. The kernel does not rely on it."""

    suggested: tuple[tuple[Term, Term], ...] = ()


def cited_lemma(name: str, cited: Written, values: Mapping[Term, Term], claim: Written) -> CitedLemma:
    """`values` maps letters of the cited result to terms of the claim, both as written."""
    hypotheses, statement = elaborate(*cited)
    if not values:
        return CitedLemma(name, hypotheses, statement)
    pairs = zip(elaborate_terms(list(values), *cited), elaborate_terms(list(values.values()), *claim), strict=True)
    return CitedLemma(name, hypotheses, statement, tuple(each for pair in pairs for each in _suggestions(*pair)))


def _suggestions(unknown: Term, value: Term) -> Iterator[tuple[Term, Term]]:
    if unknown.op == value.op == "vector":
        yield from _suggestions(unknown.args[1], instance(value, unknown.args[0]))
        yield from _suggestions(unknown.args[3], value.args[3])
    elif unknown.op in ("sym", "at", "call") and all(arg.op == "sym" for arg in unknown.args):
        yield unknown, value
