"""Small questions about written terms, shared by the parts of the reader and the printer."""

from derive.terms import Term
from derive.terms.operators import CONNECTIVES, RELATIONS

DOTS = Term("dots")
"""Stands for an ellipsis until the sum, product or list around it is complete. It never leaves the reader."""

_FORMULAS = (
    RELATIONS
    | CONNECTIVES
    | {"in", "member", "integer", "defined", "forall", "exists", "almost", "event", "union", "intersection"}
    | {"declare", "distributed", "copy", "shape", "lipschitz"}
)


def is_formula(term: Term) -> bool:
    return term.op in _FORMULAS


def joined(op: str, parts: list[Term]) -> Term:
    return parts[0] if len(parts) == 1 else Term(op, tuple(parts))


def node(op: str, *args: Term, data: str | None = None) -> Term:
    return Term(op, args, data)


def subscript_letters(term: Term) -> list[str]:
    """The free letters that occur in subscripts, from left to right."""
    found: dict[str, None] = {}
    for part in term.walk():
        indices = part.args if part.op == "at" else part.args[:1] if part.op == "call" and part.data[-1] == "_" else ()
        for index in indices:
            found.update((leaf.data, None) for leaf in index.walk() if leaf.op == "sym" and leaf.data in term.free)
    return list(found)


def is_only_a_label(letter: Term, term: Term) -> bool:
    """Whether the letter only picks entries and values, as in x_i or p(i), and is never computed with."""
    if term.op in ("at", "call"):
        return all(arg is letter or is_only_a_label(letter, arg) for arg in term.args)
    return letter.data not in term.free or (term is not letter and all(is_only_a_label(letter, a) for a in term.args))
