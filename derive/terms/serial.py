"""Terms as JSON values, for workers and the cache."""

from fractions import Fraction
from typing import Any

from derive.terms.term import Term


def to_json(term: Term) -> list[Any]:
    # Hexadecimal, because Python refuses to print very long decimal integers.
    data = f"{term.data.numerator:x}/{term.data.denominator:x}" if term.op == "num" else term.data
    return [term.op, data, *map(to_json, term.args)]


def from_json(value: list[Any]) -> Term:
    op, data, *args = value
    if op == "num":
        data = Fraction(*(int(part, 16) for part in data.split("/")))
    return Term(op, tuple(map(from_json, args)), data)
