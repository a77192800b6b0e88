"""Numbers written with digits: recurring decimals, and the stops and letters that may be signs between them."""

import re
from fractions import Fraction

from derive.notation.cursor import Cursor
from derive.notation.forms import node
from derive.notation.symbols import CLOSERS, RELATION_SIGNS
from derive.terms import Term
from derive.terms.build import num

_LONGEST_CROSSED = 400


def _single(reader: Cursor) -> Term:
    digits = reader.advance().value
    return num(int(digits)) if digits.isdigit() else Term("decimal", (), digits)


def as_an_argument(reader: Cursor) -> Term:
    """TeX raises only the 1 of 2^10, but whoever types that seldom means 2 times 0."""
    first, rest, after = (reader.peek(offset) for offset in range(3))
    is_split = (
        first.end == rest.start and first.value.isdigit() and rest.value.isdigit() and reader.at("^", "_", offset=-1)
    )
    if is_split and reader.vocabulary.lenient:
        ends_a_term = after.kind == "end" or after.value in (*CLOSERS, *RELATION_SIGNS, "+", "-", "*", "/")
        is_likely = rest.value[0] == "0" or (ends_a_term and reader.at("^", offset=-1))
        message = "a script with no braces may take one digit or all of them"
        if reader.guess_about("digits" if is_likely else "digit", "script", is_likely, message):
            reader.index += 2
            return num(int(first.value + rest.value))
    return _single(reader)


def read(reader: Cursor) -> Term:
    token, before = reader.token, reader.peek(-1)
    if spelled := _recurring(reader) or _scientific(reader):
        return spelled
    follows_a_value = before.end == token.start and (before.kind == "letter" or before.value in CLOSERS)
    if token.value.startswith(".") and token.value[1:].isdigit() and follows_a_value:
        message = "a stop before a number may be a decimal point or a product"
        if reader.guess_about("stop", ".", before.kind == "letter" and reader.vocabulary.lenient, message):
            return num(int(reader.advance().value[1:]))
    number = _single(reader)
    is_cut_short = number.op == "decimal" and len(token.value.partition(".")[2]) > 1 and reader.at("dots")
    # Without its further digits, 0.333... would be less than 1/3.
    is_cut_short &= reader.vocabulary.lenient and not any(
        each.value in ("lt", "le", "gt", "ge", "ne") for each in reader.tokens
    )
    if is_cut_short and (reader.peek().kind == "end" or reader.at(*CLOSERS, "eq", "approx", offset=1)):
        reader.advance()
    return number


def _scientific(reader: Cursor) -> Term | None:
    """2.5e-3 in LaTeX, as pasted from a program."""
    mantissa, letter, sign, power = (reader.peek(offset) for offset in range(4))
    if letter.value not in ("e", "E") or not re.fullmatch(r"[\d.]+[eE][-+]\d{1,3}", reader.written(mantissa, power)):
        return None
    if not reader.vocabulary.lenient or not power.value.isdigit():
        return None
    is_likely = "." in mantissa.value or letter.value == "E" or mantissa.value == "1" or power.value[0] == "0"
    is_likely &= not reader.at("^", offset=4) and reader.peek(4).kind in ("sign", "end")
    if not reader.guess("scientific", mantissa, is_likely, "this e may be Euler's number or stand for a power of ten"):
        return None
    reader.index += 4
    return Term("decimal", (), f"{mantissa.value}e{sign.value}{power.value}")


def _recurring(reader: Cursor) -> Term | None:
    """0.1\\overline{6} and 0.\\dot{3}."""
    head = reader.token.value
    offset = 2 if head.isdigit() and reader.at(".", offset=1) else 1 if "." in head and "e" not in head else 0
    if not offset or reader.peek(offset).kind != "accent" or reader.peek(offset).value not in ("bar", "dot"):
        return None
    end = reader.past_group(offset + 1)
    inside = [token.value for token in map(reader.peek, range(offset + 1, end)) if token.value not in ("{", "}")]
    if len(inside) != 1 or not inside[0].isdigit() or reader.peek(end).kind in ("number", "accent"):
        return None
    reader.index += end
    places = len(head.partition(".")[2])
    value = Fraction(head) + Fraction(int(inside[0]), (10 ** len(inside[0]) - 1) * 10**places)
    return node("div", num(value.numerator), num(value.denominator))


def accept_cross(reader: Cursor) -> bool:
    """The letter x between two numbers, as in 3 x 4, where every x of the formula stands so."""
    if (
        reader.token.value != "x"
        or not reader.vocabulary.lenient
        or reader.plain
        or len(reader.tokens) > _LONGEST_CROSSED
    ):
        return False
    places = [at for at, token in enumerate(reader.tokens) if token.value == "x"]
    if not all(_is_between_numbers(reader, at) for at in places):
        return False
    is_a_sign = reader.guess_about("cross", "x", True, "x between two numbers may be a letter or a product")
    reader.index += is_a_sign
    return is_a_sign


def _is_between_numbers(reader: Cursor, at: int) -> bool:
    before, after = reader.tokens[at - 1], reader.tokens[at + 1]
    return after.kind == "number" and (before.kind == "number" or before.value in (")", "!", "%"))
