"""A step about vectors, on the line. What fails there is false, and what holds there has only been tested."""

from derive.terms import Term
from derive.terms.build import TRUE
from derive.terms.substitution import fresh

ONE_DIMENSION = "it was checked in one dimension only"
_GRADIENT = r"\nabla"


def on_the_line(term: Term) -> Term:
    args = tuple(map(on_the_line, term.args))
    if term.op == "inner":
        return Term("mul", args)
    if term.op == "norm":
        return Term("abs", args)
    if term.op == "call" and term.data.startswith(_GRADIENT) and len(args) == 1:
        letter = fresh(term.free)
        return Term("derivative", (letter, Term("call", (letter,), term.data.removeprefix(_GRADIENT).strip()), args[0]))
    if (term.op == "in" and args[1].op == "space") or (term.op == "declare" and term.data == "vector"):
        return TRUE
    return term.with_args(args)
