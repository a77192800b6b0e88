"""Derivatives, written with d/dx or with primes."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from derive.notation import bars, differentials, evaluation
from derive.notation.forms import node
from derive.notation.tokens import Token
from derive.terms import Term
from derive.terms.build import TWO, ZERO, sym
from derive.terms.substitution import fresh, substitute

if TYPE_CHECKING:
    from derive.notation.expressions import Reader

_MAX_ORDER = 6
_SIGMA = sym(r"\sigma")


def fixed_order(reader: Reader, order: Term, first: Token) -> int:
    if order.op != "num" or not 1 <= order.data <= _MAX_ORDER:
        raise reader.error(f"a derivative is read only up to a fixed order of {_MAX_ORDER}", first)
    return int(order.data)


def _order(reader: Reader, first: Token) -> int:
    """The power on a d."""
    return fixed_order(reader, reader.argument(), first) if reader.accept("^") else 1


def differentiated(body: Term, letter: Term, order: int) -> Term:
    for _ in range(order):
        body = node("derivative", letter, body, letter)
    return body


def derivative_of(function: Callable[[Term], Term], point: Term, order: int) -> Term:
    """f'(point), f''(point) and so on."""
    taken = function(ZERO).free
    letter = point if point.op == "sym" and point.data not in taken else fresh(taken)
    return node("derivative", letter, differentiated(function(letter), letter, order - 1), point)


def primed(reader: Reader, base: Term) -> Term:
    """The derivative (x^2 + 1)', which must show its letter."""
    first, order = reader.token, 0
    while reader.accept("'") and order < _MAX_ORDER:
        order += 1
    return differentiated(reader.value(base), evaluation.running_letter(reader, base, first), order)


def fraction_derivative(reader: Reader) -> Term | None:
    """Read \\frac{d}{dx} u, \\frac{d^2 u}{dx^2} and their partial forms."""
    below = reader.past_group(1)
    top = reader.peek(2 if reader.at("{", offset=1) else 1)
    if not (differentials.is_d(top) and reader.at("{", offset=below) and differentials.is_d(reader.peek(below + 1))):
        return None
    if reader.peek(below + 2).kind not in ("letter", "accent"):
        return None
    first = reader.advance()
    braced = reader.accept("{")
    reader.advance()
    order = _order(reader, first)
    with reader.enclosed(integrand=False):
        body = reader.number() if braced and not reader.at("}") else None
    if braced:
        reader.expect("}", braced)
    opener = reader.advance()
    letters = []
    while differentials.is_d(reader.token):
        letter = differentials.letter_after_d(reader, numbered=True)
        letters += [letter] * _order(reader, first)
    reader.expect("}", opener)
    if order == 1 and letters == [_SIGMA] * 2:
        # The derivative in a variance, by the chain rule.
        return node("div", _derivative(reader, body, [_SIGMA], first), node("mul", TWO, _SIGMA))
    if len(letters) != order:
        raise reader.error("the orders above and below this derivative differ", first)
    return _derivative(reader, body, letters, first)


def slash_derivative(reader: Reader) -> Term | None:
    """Read d/dx u and d^2/dx^2 u."""
    slash = 3 if reader.at("^", offset=1) else 1
    if not (
        differentials.is_d(reader.token) and reader.at("/", offset=slash) and differentials.is_d(reader.peek(slash + 1))
    ):
        return None
    if reader.peek(slash + 2).kind != "letter":
        return None
    first = reader.advance()
    order = _order(reader, first)
    reader.advance()
    letter = differentials.letter_after_d(reader)
    if _order(reader, first) != order:
        raise reader.error("the orders above and below this derivative differ", first)
    return _derivative(reader, None, [letter] * order, first)


def _operand(reader: Reader, letter: Term, first: Token) -> Term:
    """What d/dx applies to: a bracket, or else a product."""
    message = "the derivative may end here or cover what follows; add brackets"
    if reader.at("(", "[", "\\{"):
        start, is_round = reader.index, reader.at("(")
        body = reader.value(reader.factor())
        goes_on = reader.at("*", "/") or (reader.starts_factor() and bars.bar_opens(reader, [body]))
        if not goes_on or not reader.guess("argument", first, is_round and not reader.at("*"), message):
            return body
        reader.index = start
    minus = reader.accept("-")
    body = reader.value(reader.product(lambda: _at_derivative(reader, reader.at("*"))))
    body = node("neg", body) if minus else body
    start = reader.index
    following = reader.attempt(reader.signed_term) if reader.at("+", "-") else None
    reader.index = start
    if following and letter.data in following.free and "derivative" not in following.ops:
        return node("add", body, reader.sum()) if reader.guess("argument", first, False, message) else body
    return body


def _at_derivative(reader: Reader, offset: int) -> bool:
    values = [token.value for token in reader.tokens[reader.index + offset : reader.index + offset + 4]]
    return values in (["frac", "{", "d", "}"], ["frac", "{", "partial", "}"], ["d", "/", "d", "x"])


def _derivative(reader: Reader, body: Term | None, letters: list[Term], first: Token) -> Term:
    body = body or _operand(reader, letters[0], first)
    if body.op in ("sym", "at") and body not in letters:
        raise reader.error("write the function with its argument, as in \\frac{d}{dx} y(x)", first)
    for letter in reversed(letters):
        if letter.op == "sym":
            body = differentiated(body, letter, 1)
        elif any(part.op == "at" and part.data == letter.data and part.args[0].free for part in body.walk()):
            raise reader.error("a derivative in one entry of a sequence is not read", first)
        else:
            own = fresh(body.free, "t")
            body = node("derivative", own, substitute(body, {letter: own}, tidy=False), letter)
    return body
