"""Moduli, norms and inner products."""

from __future__ import annotations

from typing import TYPE_CHECKING

from derive.notation import (
    evaluation,
)
from derive.notation.forms import node
from derive.terms import Term

if TYPE_CHECKING:
    from derive.notation.expressions import Reader

CLOSING = {"|": "|", "‖": "‖", "lvert": "rvert", "lVert": "rVert"}


def bar_opens(reader: Reader, factors: list[Term]) -> bool:
    """After a factor a bar may open a modulus, close one, evaluate, or begin a condition."""
    if not reader.at("|", "‖"):
        return True
    if evaluation.at_evaluation_bar(reader):
        return False
    start, sign = reader.index, reader.token.value
    if sign == reader.context.bar:
        # In |2|x| - 1| the second bar opens: the rest would otherwise be |-1|.
        later = sum(token.value == sign for token in reader.level(start))
        if later < 3 or not reader.starts_factor(1) or reader.at(sign, offset=1):
            return False
        opens = reader.attempt(reader.factor) is not None and reader.at("+", "-", sign)
        opens = opens and any(token.value == sign for token in reader.level(reader.index))
    elif reader.context.conditioning and sign == "|":
        opens = sum(token.value == sign for token in reader.level(start)) % 2 == 0
    else:
        return True
    reader.index = start
    return opens


def modulus(reader: Reader) -> Term:
    opener = reader.advance()
    closer = CLOSING[opener.value]
    doubled = reader.at(opener.value)
    with reader.enclosed(bar=closer, event=False):
        inside = reader.number()
    if closer == "rvert" and reader.at("|"):
        closer = "|"
    reader.expect(closer, opener)
    if closer in ("|", "rvert"):
        if not (doubled and inside.op == "abs"):
            return node("abs", inside)
        inside = inside.args[0]
    return node("norm", inside, data=norm_kind(reader))


def norm_kind(reader: Reader) -> str | None:
    exponent = reader.index
    if reader.at("^") and reader.at("_", offset=reader.past_group(1)):
        # Put the subscript first, so that the power is read as any other.
        middle = reader.group_end(reader.index + 1) + 1
        end = reader.group_end(middle + 1) + 1
        reader.tokens[exponent:end] = reader.tokens[middle:end] + reader.tokens[exponent:middle]
    if not reader.at("_"):
        return None
    kind = reader.marker("1", "2", "infinity", "inf")
    if kind is None:
        raise reader.error("only the norms with subscript 1, 2 and \\infty are read")
    return {"1": "1", "2": None}.get(kind, "inf")


def inner_product(reader: Reader) -> Term:
    opener = reader.advance()
    with reader.enclosed(angle=True):
        left = reader.number()
        reader.expect(",")
        right = reader.number()
    reader.expect("⟩" if opener.value == "⟨" else "gt", opener)
    return node("inner", left, right)
