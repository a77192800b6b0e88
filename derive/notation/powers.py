"""What follows a term: powers, factorials, transposes and percent signs."""

from __future__ import annotations

from typing import TYPE_CHECKING

from derive.notation import (
    bars,
    derivatives,
    formulas,
    names,
)
from derive.notation.forms import is_formula, node
from derive.notation.tokens import Token
from derive.terms import Term
from derive.terms.build import num

if TYPE_CHECKING:
    from derive.notation.expressions import Reader


def postfix(reader: Reader, base: Term) -> Term:
    raised = False
    for _ in range(8):
        if reader.context.approaching and reader.at("^", "_") and reader.at_marker("+", "-"):
            return base
        if base.op == "norm" and base.data is None and reader.peek(-1).value == "}":
            base = node("norm", *base.args, data=bars.norm_kind(reader))
        if reader.at("^"):
            if raised:
                raise reader.error("double superscript; add braces")
            base, raised = _raised(reader, base), True
        elif reader.at("top"):
            reader.advance()
            base = node("transpose", base)
        elif bang := reader.accept("!"):
            if reader.at("!"):
                raise reader.error("the double factorial is not read; write (n!)! for a factorial of one", bang)
            base, raised = node("factorial", reader.value(base)), False
        elif percent := reader.accept("%"):
            if base.op not in ("num", "decimal") or reader.starts_factor():
                raise reader.error("% is read only as per cent, after a number and before a sign", percent)
            base = node("div", reader.value(base), num(100))
        elif reader.at("_") and (part := reader.marker("+", "-")):
            base = _part(reader.value(base), part)
        elif reader.at("'") and base.free and reader.peek(-1).value in (")", "]"):
            base = derivatives.primed(reader, base)
        else:
            return base
    raise reader.error("too many signs after one term")


def _raised(reader: Reader, base: Term) -> Term:
    if is_formula(base):
        if not reader.marker("c", "C", "complement"):
            raise reader.error("a statement has no power")
        return node("not", base)
    if reader.marker("top"):
        return node("transpose", base)
    if part := reader.marker("+", "-"):
        return _part(base, part)
    if reader.marker("circ"):
        return node("div", node("mul", base, Term("pi")), num(180))
    if reader.marker("complement"):
        return node("not", formulas.as_event(reader, base))
    sign = reader.token
    if base.free and reader.marker("T"):
        message = "^T may be a transpose or a power; write ^\\top for a transpose"
        if reader.starts_factor() and reader.guess("transpose", sign, _may_be_vectors(reader, base), message):
            return node("transpose", base)
        return node("pow", base, Term("sym", (), "T"))
    reader.advance()
    return node("pow", base, exponent(reader, sign))


def _may_be_vectors(reader: Reader, base: Term) -> bool:
    is_rate = base.data in (r"\rho", r"\gamma", r"\eta", r"\kappa") or any(not part.free for part in base.args)
    starts_vector = reader.token.kind in ("letter", "accent") or reader.at("(") or reader.at_operator("nabla")
    return starts_vector and (base.op in ("at", "call") or not is_rate) and "T" not in reader.vocabulary.letters


def exponent(reader: Reader, sign: Token) -> Term:
    """What follows ^ or **. Plain text takes a whole signed power; TeX takes one token."""
    if reader.at("{") or not (reader.plain or reader.written(sign) == "**"):
        if reader.at("(") and not reader.plain:
            return reader.value(reader.primary())
        return reader.argument()
    with reader.within():
        minus = reader.accept("-", "+")
        power = reader.value(
            postfix(reader, names.read(reader, may_call=False) if reader.at_letter() else reader.primary())
        )
    if minus and reader.starts_factor() and not reader.token.gap and bars.bar_opens(reader, [power]):
        message = "a^-bc may mean a^(-bc) or a^(-b) c; add brackets"
        if reader.guess("exponent", sign, True, message, doubtful=True):
            power = node("mul", power, reader.product())
    return node("neg", power) if minus and minus.value == "-" else power


def _part(base: Term, sign: str) -> Term:
    return node("positive_part", base if sign == "+" else node("neg", base))
