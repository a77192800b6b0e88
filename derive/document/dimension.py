"""A step about vectors or matrices, on the line. What fails there is false. What holds is only tested."""

import re
from functools import lru_cache

from derive.terms import Term
from derive.terms.build import ONE, TRUE
from derive.terms.substitution import fresh

ONE_DIMENSION = "it was checked in one dimension only"
_BOLD = re.compile(r"\\(?:mathbf|vec)")
_GRADIENT = r"\nabla"


def on_the_line(term: Term) -> Term:
    args = tuple(map(on_the_line, term.args))
    if term.op == "inner":
        return Term("mul", args)
    if term.op in ("norm", "frobenius"):
        return Term("abs", args)
    if term.op in ("transpose", "trace", "det", "diag"):
        return args[0]
    if term.op == "identity":
        return ONE
    if term.op == "call" and term.data.startswith(_GRADIENT) and len(args) == 1:
        letter = fresh(term.free)
        return Term("derivative", (letter, Term("call", (letter,), term.data.removeprefix(_GRADIENT).strip()), args[0]))
    if (term.op == "in" and args[1].op == "space") or (term.op == "declare" and term.data == "vector"):
        return TRUE
    return term.with_args(args)


@lru_cache(maxsize=4096)
def in_plain_letters(term: Term) -> Term:
    """The judge takes a bold letter for a vector. Upright, it is a number, and still differs from the italic one."""
    args = tuple(map(in_plain_letters, term.args))
    return Term(term.op, args, _BOLD.sub(r"\\mathrm", term.data) if term.op in ("sym", "at", "call") else term.data)
