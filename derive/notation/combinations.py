"""C_n^k, which is a binomial coefficient in much of the world, and a power of a constant in the rest."""

from __future__ import annotations

from itertools import pairwise
from typing import TYPE_CHECKING

from derive.notation.forms import node
from derive.terms import Term
from derive.terms.build import ONE, ZERO

if TYPE_CHECKING:
    from derive.notation.expressions import Reader

_TOTALS = frozenset("nNmM")
_PARTS = frozenset("ijkrmx")


def read(reader: Reader) -> Term | None:
    """Only where readings are guessed."""
    if not (reader.vocabulary.lenient and reader.token.value == "C" and reader.at("_", "^", offset=1)):
        return None
    start, scripts = reader.index, reader.attempt(lambda: _scripts(reader))
    if scripts is None:
        return None
    total, part = scripts
    if part.free and total.free and _is_a_choice(part, total) and not _is_a_choice(total, part):
        total, part = part, total
    is_likely = _is_a_choice(total, part) and not _is_also_a_sequence(reader)
    message = "C with two scripts may be a binomial coefficient or a power"
    if reader.guess_about("choice" if is_likely else "constant", "C", is_likely, message):
        return node("binomial", total, part)
    reader.index = start
    return None


def _scripts(reader: Reader) -> tuple[Term, Term] | None:
    reader.advance()
    scripts: dict[str, Term] = {}
    while reader.at("_", "^") and reader.token.value not in scripts:
        sign = reader.advance()
        if reader.at("(", offset=1) and reader.at("{"):
            return None
        scripts[sign.value] = reader.argument()
    return (scripts["_"], scripts["^"]) if len(scripts) == 2 else None


def _is_a_choice(total: Term, part: Term) -> bool:
    if part in (ZERO, ONE):
        return not total.free or bool(total.free & _TOTALS)
    if total.op == part.op == "num":
        return total.data > 2 and total.data >= part.data
    is_total = bool(total.free & _TOTALS) or (total.op == "num" and total.data > 2)
    return is_total and (bool(part.free & _PARTS) or (part.op != "num" and part.free <= total.free))


def _is_also_a_sequence(reader: Reader) -> bool:
    """Whether the formula has a C with a subscript alone."""
    starts = (at for at, pair in enumerate(pairwise(reader.tokens)) if (pair[0].value, pair[1].value) == ("C", "_"))
    return any(not reader.at("^", offset=reader.group_end(at + 2) + 1 - reader.index) for at in starts)
