"""Integrals, limits, derivatives and evaluation bars."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from derive.notation import names, ranges, sets
from derive.notation.forms import DOTS, joined, node
from derive.notation.symbols import OPENERS, RELATION_SIGNS
from derive.notation.tokens import Token
from derive.terms import Term
from derive.terms.build import INFINITY, ONE, ZERO, sym
from derive.terms.substitution import fresh, substitute

if TYPE_CHECKING:
    from derive.notation.expressions import Reader

OPERATORS = ("integral", "lim", "diff")
_MAX_ORDER = 6


def read(reader: Reader, name: str) -> Term:
    first = reader.advance()
    if reader.at("(") and any(token.value == "," for token in reader.level(reader.index + 1)):
        return _called(reader, name, first)
    if name == "diff":
        raise reader.error("write diff(expression, letter)", first)
    return _integral(reader, first) if name == "integral" else _limit(reader)


def _called(reader: Reader, name: str, first: Token) -> Term:
    body, letter, *rest = ranges.call_arguments(reader)
    if name == "integral" and len(rest) == 2:
        return node("integral", letter, body, *rest)
    if name == "lim" and len(rest) == 1:
        return node("limit", letter, body, rest[0], data=_limit_kind(letter, rest[0]))
    if name == "diff" and len(rest) <= 1:
        return _differentiated(body, letter, _order(reader, rest[0], first) if rest else 1)
    raise reader.error(f"wrong number of arguments for {reader.written(first)}", first)


def _is_d(token: Token) -> bool:
    return token.value == "partial" or (token.kind == "letter" and token.value == "d")


def at_differential(reader: Reader) -> bool:
    is_factor = _is_d(reader.peek()) and reader.peek(2).kind == "letter" and not _is_d(reader.peek(2))
    is_pair = _is_d(reader.token) and reader.peek().kind in ("letter", "accent")
    return reader.context.integrand and is_pair and not is_factor


def _differential(reader: Reader, *, numbered: bool = False) -> Term:
    reader.advance()
    letter = names.read(reader, may_call=False)
    is_numbered = numbered and letter.op == "at" and all(index.op == "num" for index in letter.args)
    if (
        not (letter.op == "sym" or is_numbered)
        or (reader.at("(")
        and not reader.token.gap
        and letter.data in ("F", "P", r"\mu"))
    ):
        raise reader.error("a differential is read only for a plain letter", reader.peek(-1))
    return letter


def numerator(reader: Reader) -> Term:
    """The top of a fraction, which may end with the differential of the integral around it."""
    end = reader.group_end(reader.index)
    if not (reader.context.integrand and reader.at("{") and _is_d(reader.tokens[end - 2])) or end < reader.index + 3:
        with reader.within(integrand=False):
            return reader.argument()
    opener = reader.advance()
    with reader.enclosed():
        top = ONE if at_differential(reader) else reader.number()
    if at_differential(reader):
        reader.differentials.append(_differential(reader))
    reader.expect("}", opener)
    return top


def _limits(reader: Reader) -> dict[str, Term]:
    limits: dict[str, Term] = {}
    while reader.at("_", "^") and reader.token.value not in limits:
        sign = reader.advance()
        if reader.at("{") and reader.at("eq", offset=2):
            opener = reader.advance()
            limits["letter"] = names.single(reader)
            reader.advance()
            limits[sign.value] = reader.number()
            reader.expect("}", opener)
        else:
            limits[sign.value] = ranges.script(reader)
    return limits


def _integral(reader: Reader, first: Token) -> Term:
    if reader.at("_") and reader.marker("R"):
        limits = {"_": node("neg", INFINITY), "^": INFINITY}
    elif reader.at("_") and reader.at("{", offset=1) and reader.at("[", offset=2):
        reader.index += 2
        interval = sets.read(reader)
        if interval.op != "interval":
            raise reader.error("an integral is read only over an interval", first)
        reader.expect("}")
        limits = dict(zip("_^", interval.args, strict=True))
    else:
        limits = _limits(reader)
    if "_" not in limits or "^" not in limits:
        raise reader.error("an integral is read only with both of its limits", first)
    pending = len(reader.differentials)
    with reader.within(integrand=True):
        if at_differential(reader):
            letter = _differential(reader)
            body = reader.product() if reader.starts_factor() else ONE
            if reader.at("/") and body is ONE:
                reader.advance()
                body = node("div", ONE, reader.factor())
        else:
            body = reader.signed_term()
            terms = [body]
            while len(reader.differentials) == pending and reader.at("+", "-"):
                terms.append(reader.signed_term())
            body = joined("add", [reader.value(term, first) for term in terms])
            if len(reader.differentials) > pending:
                letter = reader.differentials.pop()
            elif at_differential(reader):
                letter = _differential(reader)
            else:
                raise reader.error("this integral has no differential such as dx", first)
    reader.integration_letter = letter
    return node("integral", letter, reader.value(body), limits["_"], limits["^"])


def _limit_kind(letter: Term, point: Term) -> str | None:
    return "n" if point is INFINITY and letter.data in ("n", "m", "k", "N", "i", "j") else None


def _limit(reader: Reader) -> Term:
    reader.accept("_")
    opener = reader.accept("(", "{")
    letter = sym(names.stem(reader))
    arrow = reader.accept("to", "down", "up") or reader.expect("to")
    with reader.enclosed(approaching=True):
        point = reader.number() if opener else ranges.script(reader)
    mark = reader.marker("+", "-") if reader.at("^", "_") else None
    if not reader.token.gap or opener:
        sign = reader.accept("+", "-")
        mark = sign.value if sign else mark
    side = mark or {"down": "+", "up": "-"}.get(arrow.value)
    if opener:
        reader.expect(OPENERS[opener.value], opener)
    body = ranges.body(reader, [letter], linear=True)
    return node("limit", letter, body, point, data=_limit_kind(letter, point) if "infinity" in point.ops else side)


def _order(reader: Reader, order: Term, first: Token) -> int:
    if order.op != "num" or not 1 <= order.data <= _MAX_ORDER:
        raise reader.error(f"a derivative is read only up to a fixed order of {_MAX_ORDER}", first)
    return int(order.data)


def _differentiated(body: Term, letter: Term, order: int) -> Term:
    for _ in range(order):
        body = node("derivative", letter, body, letter)
    return body


def derivative_of(function: Callable[[Term], Term], point: Term, order: int) -> Term:
    """f'(point), f''(point) and so on."""
    taken = function(ZERO).free
    letter = point if point.op == "sym" and point.data not in taken else fresh(taken)
    return node("derivative", letter, _differentiated(function(letter), letter, order - 1), point)


def primed(reader: Reader, base: Term) -> Term:
    """The derivative (x^2 + 1)', which must show its letter."""
    first, order = reader.token, 0
    while reader.accept("'") and order < _MAX_ORDER:
        order += 1
    return _differentiated(reader.value(base), _running_letter(reader, base, first), order)


def fraction_derivative(reader: Reader) -> Term | None:
    """Read \\frac{d}{dx} u, \\frac{d^2 u}{dx^2} and their partial forms."""
    below = reader.past_group(1)
    top = reader.peek(2 if reader.at("{", offset=1) else 1)
    if not (_is_d(top) and reader.at("{", offset=below) and _is_d(reader.peek(below + 1))):
        return None
    if reader.peek(below + 2).kind not in ("letter", "accent"):
        return None
    first = reader.advance()
    braced = reader.accept("{")
    reader.advance()
    order = _order(reader, reader.argument(), first) if reader.accept("^") else 1
    with reader.enclosed(integrand=False):
        body = reader.number() if braced and not reader.at("}") else None
    if braced:
        reader.expect("}", braced)
    opener = reader.advance()
    letters = []
    while _is_d(reader.token):
        letter = _differential(reader, numbered=True)
        letters += [letter] * (_order(reader, reader.argument(), first) if reader.accept("^") else 1)
    reader.expect("}", opener)
    if len(letters) != order:
        raise reader.error("the orders above and below this derivative differ", first)
    return _derivative(reader, body, letters, first)


def slash_derivative(reader: Reader) -> Term | None:
    """Read d/dx u and d^2/dx^2 u."""
    slash = 3 if reader.at("^", offset=1) else 1
    if not (_is_d(reader.token) and reader.at("/", offset=slash) and _is_d(reader.peek(slash + 1))):
        return None
    if reader.peek(slash + 2).kind != "letter":
        return None
    first = reader.advance()
    order = _order(reader, reader.argument(), first) if reader.accept("^") else 1
    reader.advance()
    letter = _differential(reader)
    if (_order(reader, reader.argument(), first) if reader.accept("^") else 1) != order:
        raise reader.error("the orders above and below this derivative differ", first)
    return _derivative(reader, None, [letter] * order, first)


def _operand(reader: Reader, letter: Term, first: Token) -> Term:
    """What d/dx applies to: a bracket, or else a product."""
    message = "the derivative may end here or cover what follows; add brackets"
    if reader.at("(", "[", "\\{"):
        start, is_round = reader.index, reader.at("(")
        body = reader.value(reader.factor())
        goes_on = reader.at("*", "/") or (reader.starts_factor() and reader.bar_opens([body]))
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
            body = _differentiated(body, letter, 1)
        elif any(part.op == "at" and part.data == letter.data and part.args[0].free for part in body.walk()):
            raise reader.error("a derivative in one entry of a sequence is not read", first)
        else:
            own = fresh(body.free, "t")
            body = node("derivative", own, substitute(body, {letter: own}, tidy=False), letter)
    return body


def at_evaluation_bar(reader: Reader) -> bool:
    if not reader.at("|", "rvert", "mid") or reader.token.value == reader.context.bar:
        return False
    reader.index += 1
    found = reader.at("_") or at_limits(reader)
    reader.index -= 1
    return found


def at_limits(reader: Reader) -> bool:
    """Whether both a subscript and a superscript follow, or a subscript such as x=0."""
    if (
        not reader.at("_", "^")
        or reader.at("+", "-", offset=1)
        or (reader.at("+", offset=2) and reader.at("}", offset=3))
    ):
        return False
    after = reader.past_group(1)
    if reader.at("_") and reader.at("{", offset=1) and reader.at(*RELATION_SIGNS, offset=3):
        return True
    return reader.at("^" if reader.at("_") else "_", offset=after)


def evaluated_group(reader: Reader) -> Term:
    opener = reader.advance()
    with reader.enclosed(bar="rvert"):
        body = reader.number()
    reader.expect("rvert", opener)
    return evaluate(reader, body)


def evaluate_terms(reader: Reader, terms: list[Term]) -> list[Term]:
    """A bar with no left bracket covers the terms before it, back to the first that holds its letter."""
    bar = reader.advance()
    if DOTS in terms:
        raise reader.error("put brackets around what this bar evaluates", bar)
    start = reader.index
    letter = _limits(reader).get("letter") or _running_letter(reader, terms[-1], bar)
    reader.index = start
    reach = next((place for place, term in enumerate(terms) if letter.data in term.free), len(terms) - 1)
    return [*terms[:reach], evaluate(reader, joined("add", terms[reach:]))]


def evaluate(reader: Reader, body: Term) -> Term:
    first = reader.token
    limits = _limits(reader)
    if "_" not in limits:
        raise reader.error("an evaluation needs its lower limit", first)
    letter = limits.get("letter") or _running_letter(reader, body, first, limits)

    def value_at(point: Term) -> Term:
        if "infinity" in point.ops:
            return node("limit", letter, body, point)
        return substitute(body, {letter: point}, tidy=False)

    if "^" not in limits:
        return value_at(limits["_"])
    return node("add", value_at(limits["^"]), node("neg", value_at(limits["_"])))


def _running_letter(reader: Reader, body: Term, first: Token, limits: dict[str, Term] | None = None) -> Term:
    letters = {part.data for part in body.walk() if part.op == "sym"} & body.free
    known = [reader.integration_letter.data if reader.integration_letter else None, reader.vocabulary.variable]
    known += [after.value for d, after in zip(reader.tokens, reader.tokens[1:], strict=False) if _is_d(d)]
    for name in known:
        if name in letters:
            return sym(name)
    if len(letters) > 1:
        letters -= {name for limit in (limits or {}).values() for name in limit.free}
    if len(letters) == 1:
        return sym(letters.pop())
    if "x" in letters and reader.guess("variable", first, True, "the running letter was taken to be x"):
        return sym("x")
    raise reader.error("cannot tell which letter varies here; name it, as in _{x=0}^{1}", first)
