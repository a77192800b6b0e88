"""A claim and its givens, as written, to core formulas."""

from collections.abc import Sequence

from derive.terms.build import conjuncts
from derive.terms.lowering import lower
from derive.terms.term import Term


class MeaningError(ValueError):
    """The claim was read, but its givens do not settle what it means."""


def elaborate(statement: Term, given: Sequence[Term]) -> tuple[tuple[Term, ...], Term]:
    """The hypotheses and the claim, in core operators only."""
    return tuple(part for formula in given for part in conjuncts(lower(formula))), lower(statement)
