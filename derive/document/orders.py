"""O, Θ and Ω, for n large. An equals sign before one of them runs one way only."""

from derive.terms import Term
from derive.terms.build import all_of, apply, sym

_N = sym("n")
_ORDERS = {"O": (True, False), r"\Omega": (False, True), r"\Theta": (True, True)}
"""Whether each bounds from above, and from below."""
LARGE = apply("ge", _N, 16)


def as_comparison(statement: Term) -> Term | None:
    """`a = O(b)` or `Θ(a) = Θ(b)` as bounds up to constants, which may depend on every letter but n."""
    left, right = statement.args
    above, below = _bounds(right)
    if statement.op not in ("eq", "le", "ge") or "n" not in left.free or not (above or below):
        return None
    known = _bounds(left)
    if any(known) and ((above and not known[0]) or (below and not known[1])):
        return None
    size, bound = left.args[0] if any(known) else left, right.args[0]
    if any(node.op in ("call", "at") for side in (size, bound) for node in side.walk()):
        return None
    constants = tuple(map(sym, sorted(statement.free - {"n"} - {f"{name}()" for name in _ORDERS})))
    upper = [Term("lesssim", (apply("abs", size), bound, *constants))] * above
    return all_of(*upper, *[Term("lesssim", (bound, size, *constants))] * below)


def is_order(term: Term) -> bool:
    return term.op == "call" and term.data in (*_ORDERS, "o")


def _bounds(term: Term) -> tuple[bool, bool]:
    return _ORDERS.get(term.data, (False, False)) if term.op == "call" else (False, False)
