"""Numbers written with digits: recurring decimals, and the stops and letters that may be signs between them."""

from fractions import Fraction

from derive.notation.cursor import Cursor
from derive.notation.forms import node
from derive.notation.symbols import CLOSERS
from derive.terms import Term
from derive.terms.build import num


def single(reader: Cursor) -> Term:
    digits = reader.advance().value
    return num(int(digits)) if digits.isdigit() else Term("decimal", (), digits)


def read(reader: Cursor) -> Term:
    token, before = reader.token, reader.peek(-1)
    if recurring := _recurring(reader):
        return recurring
    follows_a_value = before.end == token.start and (before.kind == "letter" or before.value in CLOSERS)
    if token.value.startswith(".") and token.value[1:].isdigit() and follows_a_value:
        message = "a stop before a number may be a decimal point or a product"
        if reader.guess_about("stop", ".", before.kind == "letter" and reader.vocabulary.lenient, message):
            return num(int(reader.advance().value[1:]))
    number = single(reader)
    is_cut_short = number.op == "decimal" and len(token.value.partition(".")[2]) > 1 and reader.at("dots")
    if is_cut_short and (reader.peek().kind == "end" or reader.at(*CLOSERS, "eq", "approx", offset=1)):
        reader.advance()
    return number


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
    if reader.token.value != "x" or not reader.vocabulary.lenient or reader.plain:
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
