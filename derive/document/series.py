"""Linearity of expectation over infinitely many terms, which needs a theorem that authors seldom name."""

from derive.notation.forms import joined
from derive.terms import Term
from derive.terms.build import INFINITY, summands

EXCHANGE = "expectation and infinite sums may be exchanged"


def with_expectations_inside(statement: Term) -> Term | None:
    """The step with E[sum] as a sum of expectations, if that is the very thing it does."""
    before, after = sorted(statement.args, key=lambda side: not any(map(_averages_a_series, side.walk())))
    exchanges = any(map(_averages_a_series, before.walk())) and not any(map(_averages_a_series, after.walk()))
    if exchanges and any(_is_series(node) and "E" in node.args[1].ops for node in after.walk()):
        return _exchanged(statement)
    return None


def _exchanged(term: Term) -> Term:
    if not _averages_a_series(term):
        return term.with_args(tuple(map(_exchanged, term.args)))
    return joined("add", list(map(_expectation_of, summands(term.args[0]))))


def _expectation_of(term: Term) -> Term:
    if _is_series(term):
        index, body, *limits = term.args
        return term.with_args((index, Term("E", (body,)), *limits))
    return Term("E", (term,))


def _averages_a_series(term: Term) -> bool:
    return term.op == "E" and len(term.args) == 1 and any(map(_is_series, summands(term.args[0])))


def _is_series(term: Term) -> bool:
    """A lower limit with a letter in it might be random."""
    return term.op == "sum" and term.args[3] is INFINITY and not term.args[2].free
