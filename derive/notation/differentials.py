"""Differentials: dx, and d(g(x)) or dx^2 at the end of an integral."""

from __future__ import annotations

from typing import TYPE_CHECKING

from derive.notation import evaluation, functions, names, powers
from derive.notation.forms import joined, node
from derive.notation.symbols import FUNCTION_WORDS
from derive.notation.tokens import Token
from derive.terms import Term
from derive.terms.build import ONE, factors_of
from derive.terms.substitution import fresh, substitute

if TYPE_CHECKING:
    from derive.notation.expressions import Reader

DIFFERENTIAL = r"\mathrm{d}"
"""The function that stands for d outside an integral, under `Vocabulary.differentials`."""

_BRACKETS = ("(", "[", "\\{")
_JUMPS = frozenset({"floor", "ceiling", "sign", "cases", "indicator", "P", "E"})
_SMOOTH_NAMES = frozenset("fghuvwxyz") | {r"\phi", r"\varphi", r"\psi"}
"""Any other function may be a measure, or a distribution function that jumps."""


def is_d(token: Token) -> bool:
    return token.value == "partial" or (token.kind == "letter" and token.value == "d")


def _is_pair(reader: Reader, offset: int) -> bool:
    is_factor = is_d(reader.peek(offset + 1)) and reader.peek(offset + 2).kind == "letter"
    is_factor = is_factor and not is_d(reader.peek(offset + 2))
    return is_d(reader.peek(offset)) and reader.peek(offset + 1).kind in ("letter", "accent") and not is_factor


def _opens_an_expression(reader: Reader, offset: int) -> bool:
    after = reader.peek(offset + 1)
    is_function = after.kind == "operator" and after.value in (*FUNCTION_WORDS.values(), "frac", "sqrt")
    return reader.peek(offset).value == "d" and (is_function or reader.at(*_BRACKETS, offset=offset + 1))


def at_differential(reader: Reader) -> bool:
    """Whether the differential that ends an integrand begins here."""
    if not reader.context.integrand or not is_d(reader.token):
        return False
    if _is_pair(reader, 0) and not reader.at("^", offset=2):
        return True
    return _may_be_differential(reader, 0) and not _has_enough_differentials(reader)


def _may_be_differential(reader: Reader, offset: int) -> bool:
    return _is_pair(reader, offset) or _opens_an_expression(reader, offset)


def _has_enough_differentials(reader: Reader) -> bool:
    """Whether the open integrals can all end without this d. In `\\int d(x + 1)\\,dx` it is a factor."""
    open_integrals = 0
    for offset in range(-reader.index, len(reader.tokens) - reader.index):
        token = reader.peek(offset)
        open_integrals += (token.kind, token.value) == ("operator", "integral")
        if offset and open_integrals and _may_be_differential(reader, offset):
            open_integrals -= 1
            if offset > 0 and not open_integrals:
                return True
    return False


def letter_after_d(reader: Reader, *, numbered: bool = False) -> Term:
    reader.advance()
    letter = names.read(reader, may_call=False)
    is_numbered = numbered and letter.op == "at" and all(index.op == "num" for index in letter.args)
    if not (letter.op == "sym" or is_numbered):
        raise reader.error("a differential is read only for a plain letter", reader.peek(-1))
    return letter


def integrator(reader: Reader, *, leads: bool = False) -> Term:
    """What follows the d of an integral: a letter or an expression. One that `leads` stands before the integrand."""
    first, start = reader.token, reader.index
    if _is_pair(reader, 0) and reader.peek().value != "e":
        letter = letter_after_d(reader, numbered=True)
        is_applied = reader.at("(") and not reader.token.gap and reader.past_group() == 3 and not leads
        is_measure = reader.at("(") and not reader.token.gap and letter.data in ("F", "P", r"\mu")
        if not (is_applied or is_measure or reader.at("^")):
            return letter
    reader.index = start + 1
    with reader.within(integrand=False):
        expression = reader.value(reader.factor())
    is_rough = any(part.op == "call" and part.data not in _SMOOTH_NAMES for part in expression.walk())
    may_be_floor = expression.op == "sym" and reader.peek(-1).value == "]"
    if is_rough or may_be_floor or expression.ops & _JUMPS or expression.op == "at":
        raise reader.error("an integral against a measure, or a function that may jump, is not read", first)
    return expression


def integral(reader: Reader, body: Term, integrator: Term, limits: tuple[Term, Term], first: Token) -> Term:
    """The integral of f d(g) is that of f g' dx."""
    if integrator.op == "at":
        return _over_an_entry(reader, body, integrator, limits, first)
    if integrator.op == "sym":
        return node("integral", integrator, body, *limits)
    letter = evaluation.running_letter(reader, integrator, first, dict(zip("_^", limits, strict=True)))
    own = fresh(body.free | integrator.free, "u")
    renamed = substitute(body, {integrator: own}, tidy=False)
    message = "the limits may be values of the variable or of the expression after d"
    if letter.data not in renamed.free and not reader.guess("limits", first, True, message):
        return node("integral", own, renamed, *limits)
    slope = node("derivative", letter, integrator, letter)
    factors = () if body is ONE else factors_of(body)
    return node("integral", letter, joined("mul", [*factors, slope]), *limits)


def _over_an_entry(reader: Reader, body: Term, entry: Term, limits: tuple[Term, Term], first: Token) -> Term:
    if any(part.op == "at" and part.data == entry.data and part.free != entry.free for part in body.walk()):
        raise reader.error("an integral over one entry of a sequence is not read", first)
    letter = fresh({part.data for part in body.walk() if part.op == "sym"}, "t")
    return node("integral", letter, substitute(body, {entry: letter}, tidy=False), *limits)


def at_lone_differential(reader: Reader) -> bool:
    return reader.vocabulary.differentials and not reader.context.integrand and _may_be_differential(reader, 0)


def lone_differential(reader: Reader) -> Term | None:
    """A differential outside an integral, as in du = 2x dx."""
    if not at_lone_differential(reader):
        return None
    reader.advance()
    if reader.token.kind in ("letter", "accent") and reader.token.value != "e":
        return Term("call", (names.read(reader, may_call=False),), DIFFERENTIAL)
    inside = functions.one_argument(reader) if reader.at(*_BRACKETS) else powers.postfix(reader, reader.primary())
    return Term("call", (reader.value(inside),), DIFFERENTIAL)
