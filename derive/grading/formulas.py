"""Comparing formulas as they are written, with no reasoning."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence

from derive.terms import Term
from derive.terms.inspection import sorted_under
from derive.terms.operators import SCOPE

ORDERS = ("lt", "le", "eq")
_UNORDERED = frozenset({"add", "mul", "eq", "ne", "and", "or", "min", "max"})
_SHUFFLE = 3


def shape(term: Term) -> Term:
    """The same for terms that differ only in the order of a sum, a product or an equation."""
    return sorted_under(term, _UNORDERED)


def restates(first: Term, second: Term) -> bool:
    return shape(first) is shape(second)


def distance(first: Term, second: Term) -> int:
    """How many symbols one term has and the other lacks."""
    ours, theirs = _symbols(first), _symbols(second)
    return ((ours - theirs) + (theirs - ours)).total()


def spans(equation: Term, identity: Term) -> bool:
    """Whether the sides of the equation are much closer to those of the identity than these are to each other."""
    detour = min(sum(map(distance, sides, identity.args)) for sides in (equation.args, equation.args[::-1]))
    return 2 * detour <= distance(*identity.args)


def is_substantial(comparison: Term) -> bool:
    """Whether it does more than shuffle a term or an event."""
    sides = comparison.args
    return comparison.op in ORDERS and distance(*sides) > _SHUFFLE and not all(side.op == "P" for side in sides)


def _symbols(term: Term) -> Counter[object]:
    return sum(map(_symbols, term.args), Counter([(term.op, term.data)]))


def are_joined(ends: Sequence[Term], relations: Iterable[Term]) -> bool:
    """Whether a path of relations leads from one term to the other."""
    links = [set(shape(relation).args) for relation in relations]
    reached = {shape(ends[0])}
    while touching := [link for link in links if link & reached and not link <= reached]:
        reached.update(*touching)
    return shape(ends[1]) in reached


def composed(first: Term, second: Term) -> Term | None:
    """a <= c from a <= b and b <= c, in core relations, whichever way round the chain was written."""
    if first.op not in ORDERS or second.op not in ORDERS:
        return None
    relation = min(first.op, second.op, key=ORDERS.index)
    for one, other in ((first, second), (second, first)):
        for low, middle in _orientations(one):
            for start, high in _orientations(other):
                if middle is start:
                    return Term(relation, (low, high))
    return None


def _orientations(comparison: Term) -> list[tuple[Term, ...]]:
    return [comparison.args, comparison.args[::-1]] if comparison.op == "eq" else [comparison.args]


def is_scalar(formula: Term) -> bool:
    return not formula.ops & {*SCOPE, "E", "P", "Var", "Cov", "at", "call", "norm", "inner"}
