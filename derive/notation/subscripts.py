"""The subscript of a name: a label that is part of the name, or indices."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from derive.notation.forms import DOTS
from derive.notation.symbols import words
from derive.notation.tokens import Token, word_name
from derive.terms import Term

if TYPE_CHECKING:
    from derive.notation.expressions import Reader

_LABEL_CAPITALS = words("A B C E F G H P Q R S U V W X Y Z")
_RANDOM_LETTERS = _LABEL_CAPITALS | words(r"\Theta \Lambda \Phi")
_ESTIMATORS = words("mle mom MoM map ols obs")
_JOINERS = words(", _ + - / ^")


def label(reader: Reader, name: str) -> str | None:
    """A subscript that is part of the name, as in x_{\\max} and \\sigma_X."""
    end = reader.group_end(reader.index + 1)
    inside = [token for token in reader.tokens[reader.index + 1 : end + 1] if token.value not in ("{", "}")]
    values = [token.value for token in inside]
    if not inside:
        return None
    written = reader.written(inside[0], inside[-1])
    if len(inside) == 1 and inside[0].kind == "operator" and values[0] in ("max", "min", "infinity"):
        found = "\\infty" if values[0] == "infinity" else "\\" + values[0]
    elif len(inside) == 1 and (inside[0].kind == "prose" or values[0] in ("in", "or", "not")) and written.isalpha():
        found = word_name(written)
    elif values == ["*"] or (len(inside) == 1 and values[0].startswith(("\\mathrm", "\\mathcal"))):
        found = values[0]
    elif written in ("new", "old", "opt", "out", "avg", "tot", "err", "eff", "emp", *_ESTIMATORS):
        found = word_name(written)
    elif _are_initials(values) and not reader.context.bound.intersection(values):
        found = "".join(values).replace(",", "")
    elif reader.at("(", offset=end + 1 - reader.index) and _names_random_variables(reader, inside):
        found = "".join(values)
    else:
        return None
    reader.index = end + 1
    return found


def _are_initials(values: list[str]) -> bool:
    """As in σ_X, D_{TV} and θ_{MLE}. The capitals from I to N, and T, may be indices."""
    if {*values} - {","} <= _LABEL_CAPITALS:
        return values != [","]
    is_spelled = all(len(value) == 1 for value in values)
    return is_spelled and bool(re.fullmatch(r"KL|ML|(?![I-NT]+$)[A-Z]{2,5}", "".join(values)))


def _names_random_variables(reader: Reader, inside: list[Token]) -> bool:
    """Whether the subscript says whose density or generating function this is, as in f_{X_1, X_2} and M_{X+Y}."""
    letters = {token.value for token in inside if token.kind == "letter"}
    is_spelled = all(token.kind == "letter" or token.value.isdigit() or token.value in _JOINERS for token in inside)
    return is_spelled and bool(letters) and letters <= _RANDOM_LETTERS - reader.context.bound


def at_rank(reader: Reader) -> bool:
    """Whether `_{(k)}` stands here. Nothing ties it to the sample, so only a lenient reader takes it, as a name."""
    if not (reader.at("{", offset=1) and reader.at("(", offset=2) and reader.at("}", offset=reader.past_group(2))):
        return False
    if not reader.vocabulary.lenient:
        raise reader.error("order statistics such as X_{(1)} are not read", reader.peek())
    return True


def indices(reader: Reader) -> tuple[Term, ...]:
    reader.advance()
    if not reader.at("{", "("):
        return (reader.argument(),)
    opener = reader.token
    with reader.within(integrand=False):
        items = reader.arguments()
    if DOTS in items:
        raise reader.error("an ellipsis in a subscript is not read", opener)
    if len(items) == 1 and items[0].op == "mul" and not any(t.value == "*" for t in _since(reader, opener)):
        parts = items[0].args
        if all(part.op in ("sym", "num") for part in parts) and parts[0].op == "sym":
            return parts
    return tuple(items)


def _since(reader: Reader, first: Token) -> list[Token]:
    return [token for token in reader.tokens[: reader.index] if token.start >= first.start]
