"""What makes a row of factors more than their product: slashes, transposes, and numbers side by side."""

from __future__ import annotations

from typing import TYPE_CHECKING

from derive.notation import bars
from derive.notation.forms import node
from derive.notation.tokens import Token
from derive.terms import Term
from derive.terms.build import sym

if TYPE_CHECKING:
    from derive.notation.expressions import Reader

_BINDERS = ("sum", "product", "max", "min", "sup", "inf", "integral", "lim", "union", "intersection")


def pair_transposes(reader: Reader, factors: list[Term], first: Token) -> list[Term]:
    paired: list[Term] = []
    for position, factor in enumerate(factors):
        if paired and paired[-1].op == "transpose":
            rest = factors[position + 1 :]
            is_transposed = factor.op == "transpose" or (factor.op == "pow" and factor.args[1] is sym("T"))
            if is_transposed or (rest and rest[0].op != "transpose"):
                raise reader.error("products with matrices are not read", first)
            paired[-1] = node("inner", paired[-1].args[0], factor)
        else:
            paired.append(factor)
    return paired


def check_juxtaposition(reader: Reader, previous: Term) -> None:
    before = reader.peek(-1)
    if before.kind != "number" or previous.op not in ("num", "decimal"):
        return
    if reader.token.kind == "number":
        raise reader.error("two numbers stand side by side with no sign between them")
    shape = reader.tokens[reader.index + 1 : reader.group_end(reader.group_end(reader.index + 1) + 1) + 1]
    parts = [token for token in shape if token.value not in "{}"][:2]
    if reader.at_operator("frac") and len(parts) == 2 and all(token.value.isdigit() for token in parts):
        closed = reader.at("}", offset=3) and reader.at("}", offset=6) if reader.at("{", offset=1) else True
        if closed and int(parts[0].value) < int(parts[1].value) and not reader.token.gap:
            message = "this may be a mixed number or a product; write + or \\cdot before the fraction"
            if not reader.guess("mixed", before, True, message, doubtful=True):
                raise reader.error(message, before)


def quotient(reader: Reader, factors: list[Term], first: Token) -> list[Term]:
    slash = reader.advance()
    if sum(factor.size for factor in factors) > 40 and _left_depth(factors[0]) > 12:
        raise reader.error("too many divisions in a row", slash)
    top = reader.multiplied(factors, first)
    below = [reader.signed_factor()]
    follows = reader.starts_factor() and not reader.at_operator(*_BINDERS, "E", "P") and bars.bar_opens(reader, below)
    set_apart = reader.token.gap and (not reader.plain or top.op == below[0].op == "num")
    if follows and not set_apart:
        message = "a/bc may mean a/(bc) or (a/b)c; add brackets"
        # Nobody writes t^2/2n for (t^2/2)n, but 1/2x and a/bc are met in both senses.
        is_usual = bool(top.free) and below[0].op == "num" and not reader.token.gap and not reader.at("(")
        if reader.guess("slash", slash, not top.op == below[0].op == "num", message, doubtful=not is_usual):
            while reader.starts_factor() and bars.bar_opens(reader, below):
                below.append(reader.factor())
    return [node("div", reader.value(top), reader.value(reader.multiplied(below, first)))]


def _left_depth(term: Term) -> int:
    depth = 0
    while term.args:
        term, depth = term.args[0], depth + 1
    return depth
