"""Two expressions are proportional in a parameter, between their zeros, if their logarithms have one derivative."""

import re
from dataclasses import replace

from derive.document.members import Member
from derive.notation.forms import is_formula, node
from derive.notation.symbols import GREEK
from derive.terms import Term
from derive.terms.build import sym
from derive.terms.randomness import AVERAGES

BETWEEN_ZEROS = "the parameter stays in an interval where both sides are smooth and not zero"
"""Across a zero the factor may change, as it does from θ to √(θ²)."""
_DENSITY = re.compile(
    r"(?:\\[A-Za-z]+|[A-Za-z])\s*(?:\\left)?\(\s*\\(?P<letter>[a-z]+)\s*(?:[|;)]|\\(?:mid|vert|right)(?![a-z]))"
)
_NOT_SMOOTH = AVERAGES | {"indicator", "cases", "sign", "floor", "ceiling", "abs", "norm", "inner", "call"}


def growth_rates(head: str, left: Member, right: Member) -> tuple[Member, Member] | None:
    """None unless the chain opens as p(θ | y) does, and so names the parameter, and both sides are explicit in it."""
    density = _DENSITY.match(head)
    if density is None or density["letter"] not in GREEK:
        return None
    letter, rates = sym("\\" + density["letter"]), []
    for member in (left, right):
        term = member.term
        if term is None or member.problem or is_formula(term) or term.ops & _NOT_SMOOTH or letter.data not in term.free:
            return None
        rates.append(replace(member, term=_rate(term, letter)))
    return rates[0], rates[1]


def _rate(term: Term, letter: Term) -> Term:
    """A constant factor adds 0 over itself, so that the kernel asks whether it is zero."""
    if term.op == "mul":
        return node("add", *(_rate(factor, letter) for factor in term.args))
    return node("div", node("derivative", letter, term, letter), term)
