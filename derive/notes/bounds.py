"""Putting one side of a cited inequality in place of the other."""

from __future__ import annotations

from derive.notation import latex
from derive.notes.matching import match
from derive.notes.origin import LectureError
from derive.notes.relations import REVERSED
from derive.notes.steps import Use
from derive.terms import Term
from derive.terms.substitution import substitute


def other_side(use: Use, part: Term, unfolded: Term) -> tuple[Term, dict[Term, Term]]:
    """What the cited inequality puts in place of the part, and the values of its letters that do so."""
    step = use.step
    if step.statement is None or step.statement.op not in REVERSED:
        raise LectureError(f"{step.label} is not a single equation or inequality")
    left, right = (substitute(side, use.values, tidy=False) for side in step.statement.args)
    open_letters = frozenset() if use.values else step.statement.free
    # A bare letter matches anything, so the side with more to it goes first.
    for letters in (frozenset(), open_letters):
        for side, other in sorted([(left, right), (right, left)], key=lambda pair: pair[0].op == "sym"):
            if (values := match(side, unfolded, letters)) is not None:
                changed = {old: new for old, new in values.items() if old is not new}
                return _legible(substitute(other, changed, tidy=False)), {**use.values, **changed}
    raise LectureError(f"{latex(part)} is neither side of {step.label}: give its letters with .at()")


def _legible(term: Term) -> Term:
    """An exponent with a fraction in it is hard to read as a superscript."""
    is_crowded = term.op == "pow" and term.args[0].op == "e" and "div" in term.args[1].ops
    return Term("exp", term.args[1:]) if is_crowded else term
