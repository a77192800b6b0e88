"""Integrals and limits."""

from __future__ import annotations

from typing import TYPE_CHECKING

from derive.notation import derivatives, names, ranges, sets
from derive.notation.forms import joined, node, subscript_letters
from derive.notation.symbols import OPENERS
from derive.notation.tokens import Token
from derive.terms import Term
from derive.terms.build import INFINITY, ONE
from derive.terms.operators import RANGED

if TYPE_CHECKING:
    from derive.notation.expressions import Reader

OPERATORS = ("integral", "lim", "diff")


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
        return node("limit", letter, body, rest[0], data=_limit_kind(letter, body, rest[0]))
    if name == "diff" and len(rest) <= 1:
        return derivatives.differentiated(body, letter, derivatives.fixed_order(reader, rest[0], first) if rest else 1)
    raise reader.error(f"wrong number of arguments for {reader.written(first)}", first)


def is_d(token: Token) -> bool:
    return token.value == "partial" or (token.kind == "letter" and token.value == "d")


def at_differential(reader: Reader) -> bool:
    is_factor = is_d(reader.peek()) and reader.peek(2).kind == "letter" and not is_d(reader.peek(2))
    is_pair = is_d(reader.token) and reader.peek().kind in ("letter", "accent")
    return reader.context.integrand and is_pair and not is_factor


def differential(reader: Reader, *, numbered: bool = False) -> Term:
    reader.advance()
    letter = names.read(reader, may_call=False)
    is_numbered = numbered and letter.op == "at" and all(index.op == "num" for index in letter.args)
    if not (letter.op == "sym" or is_numbered) or (
        reader.at("(") and not reader.token.gap and letter.data in ("F", "P", r"\mu")
    ):
        raise reader.error("a differential is read only for a plain letter", reader.peek(-1))
    return letter


def numerator(reader: Reader) -> Term:
    """The top of a fraction, which may end with the differential of the integral around it."""
    end = reader.group_end(reader.index)
    if not (reader.context.integrand and reader.at("{") and is_d(reader.tokens[end - 2])) or end < reader.index + 3:
        with reader.within(integrand=False):
            return reader.argument()
    opener = reader.advance()
    with reader.enclosed():
        top = ONE if at_differential(reader) else reader.number()
    if at_differential(reader):
        reader.differentials.append(differential(reader))
    reader.expect("}", opener)
    return top


def read_limits(reader: Reader) -> dict[str, Term]:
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
        limits = read_limits(reader)
    if "_" not in limits or "^" not in limits:
        raise reader.error("an integral is read only with both of its limits", first)
    pending = len(reader.differentials)
    with reader.within(integrand=True):
        if at_differential(reader):
            letter = differential(reader)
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
                letter = differential(reader)
            else:
                raise reader.error("this integral has no differential such as dx", first)
    reader.integration_letter = letter
    return node("integral", letter, reader.value(body), limits["_"], limits["^"])


def _limit_kind(letter: Term, body: Term, point: Term) -> str | None:
    counts = any(part.op in RANGED and letter.data in part.args[3].free for part in body.walk())
    is_integer = counts or letter.data in (*ranges.INDEX_LETTERS, "N", *subscript_letters(body))
    return "n" if point is INFINITY and is_integer else None


def _limit(reader: Reader) -> Term:
    reader.accept("_")
    opener = reader.accept("(", "{")
    letter = names.bound_letter(reader)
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
    return node(
        "limit", letter, body, point, data=_limit_kind(letter, body, point) if "infinity" in point.ops else side
    )
