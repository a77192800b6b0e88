"""How the signs of a chain combine."""

from __future__ import annotations

from derive.notes.origin import LectureError
from derive.terms import Term, operators

REVERSED = operators.REVERSED | {"eq": "eq"}
SIGNS = {
    "eq": "=",
    "ne": r"\ne",
    "le": r"\le",
    "lt": "<",
    "ge": r"\ge",
    "gt": ">",
    "lesssim": r"\lesssim",
    "iff": r"\iff",
    "implies": r"\implies",
}
UPWARD = ("eq", "le", "lt", "lesssim")
DOWNWARD = ("eq", "ge", "gt")


def compose(first: str, second: str) -> str:
    """The sign between a and c, from those between a and b and between b and c."""
    for signs in (UPWARD, DOWNWARD):
        if first in signs and second in signs:
            return max(first, second, key=signs.index)
    raise LectureError(f"a chain that has {SIGNS[first]} cannot go on with {SIGNS[second]}: nothing would follow")


def relation(sign: str, left: Term, right: Term) -> Term:
    return Term(sign, (left, right))


def links(formula: Term) -> list[tuple[Term, str, Term]]:
    """The left side, sign and right side of each link; nothing if the formula is not a chain."""
    parts = formula.args if formula.op == "and" else (formula,)
    if any(part.op not in SIGNS or len(part.args) != 2 for part in parts):
        return []
    return [(part.args[0], part.op, part.args[1]) for part in parts]
