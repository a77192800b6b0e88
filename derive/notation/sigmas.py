"""A capital sigma or pi that stands for a sum or a product."""

from __future__ import annotations

from typing import TYPE_CHECKING

from derive.notation.symbols import RELATION_SIGNS

if TYPE_CHECKING:
    from derive.notation.expressions import Reader

OPERATORS = {r"\Sigma": "sum", r"\Pi": "product"}


def at_operator(reader: Reader) -> bool:
    """Whether a capital sigma or pi carries a range. With an index alone it may be one of a sequence."""
    scripts, offset = {}, 1
    while reader.at("_", "^", offset=offset) and reader.peek(offset).value not in scripts:
        end = reader.past_group(offset + 1)
        scripts[reader.peek(offset).value] = [reader.peek(at).value for at in range(offset + 1, end)]
        offset = end
    below, above = ([value for value in scripts.get(sign, ()) if value not in "{}"] for sign in "_^")
    if any(value in (*RELATION_SIGNS, "in") for value in below):
        return True
    is_bare = not scripts and reader.vocabulary.lenient and _sums_a_sample(reader)
    if not (len(below) == 1 or is_bare) or not reader.starts_factor(offset):
        return False
    name, has_count = reader.token.value, is_bare or above in (["n"], ["N"], ["m"], ["infinity"])
    return reader.guess_about("operator", name, has_count, f"{name} may be a letter or a {OPERATORS[name]}")


def _sums_a_sample(reader: Reader) -> bool:
    """Σx_i and Σ(x_i - a)^2, in a formula with no sign of matrices."""
    values = [token.value for token in reader.tokens if token.value not in ("{", "}")]
    ahead = [token.value for token in reader.tokens[reader.index + 1 :][:6] if token.value not in ("(", "{")]
    has_matrices = any(value in ("top", "T", "'") or value.startswith(r"\mathbf") for value in values)
    return ahead[1:3] == ["_", "i"] and not has_matrices
