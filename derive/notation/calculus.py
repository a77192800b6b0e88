"""Integrals and limits."""

from __future__ import annotations

from itertools import pairwise
from typing import TYPE_CHECKING

from derive.notation import derivatives, differentials, infinities, names, ranges, reach, sets
from derive.notation.forms import joined, node, subscript_letters
from derive.notation.symbols import OPENERS, VARIABLES
from derive.notation.tokens import Token
from derive.terms import Term
from derive.terms.build import INFINITY, ONE, ZERO, all_of, sym
from derive.terms.operators import RANGED

if TYPE_CHECKING:
    from derive.notation.expressions import Reader

OPERATORS = ("integral", "lim", "diff")
_NO_DIFFERENTIAL = "this integral has no differential such as dx"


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


def numerator(reader: Reader) -> Term:
    """The top of a fraction, which may end with the differential of the integral around it."""
    holds_d = reader.at("{") and any(map(differentials.is_d, reader.level(reader.index + 1)))
    if reader.context.integrand and holds_d and (top := reader.attempt(lambda: _before_differential(reader))):
        return top
    with reader.within(integrand=False):
        return reader.argument()


def _before_differential(reader: Reader) -> Term | None:
    opener = reader.advance()
    with reader.enclosed():
        top = ONE if differentials.at_differential(reader) else reader.number()
    if not differentials.at_differential(reader):
        return None
    integrator = differentials.integrator(reader)
    reader.expect("}", opener)
    reader.differentials.append(integrator)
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
    elif "".join(reader.peek(at).value for at in range(6)) in ("_{R_+}", "_{R^+}"):
        reader.index += 6
        limits = {"_": ZERO, "^": INFINITY}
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
    try:
        (low, below), (high, above) = (infinities.settled(limits[end]) for end in "_^")
    except infinities.IndeterminateError:
        raise reader.error("cannot tell the value of a limit that computes with infinity", first) from None
    with reader.within(integrand=True):
        body, integrator = _integrand(reader, first)
    integral = differentials.integral(reader, reader.value(body), integrator, (low, high), first)
    reader.integration_letter = integral.args[0]
    signs = [node("gt", factor, ZERO) for factor in dict.fromkeys((*below, *above))]
    return node("cases", integral, all_of(*signs)) if signs else integral


def _integrand(reader: Reader, first: Token) -> tuple[Term, Term]:
    """The body of an integral, and what follows its d."""
    if _ends_inside_braces(reader):
        reader.drop_braces(reader.index)
    if differentials.at_differential(reader):
        integrator = differentials.integrator(reader, leads=True)
        if reader.accept("/"):
            return node("div", ONE, reader.factor()), integrator
        return reader.product() if reader.starts_factor() else ONE, integrator
    pending = len(reader.differentials)
    if reader.vocabulary.lenient and not any(map(differentials.is_d, reader.tokens[reader.index :])):
        return _without_differential(reader, first)
    terms = [reader.signed_term()]
    while len(reader.differentials) == pending and reader.at("+", "-"):
        terms.append(reader.signed_term())
    body = joined("add", [reader.value(term, first) for term in terms])
    if len(reader.differentials) > pending:
        return body, reader.differentials.pop()
    if not differentials.at_differential(reader):
        raise reader.error(_NO_DIFFERENTIAL, first)
    return body, differentials.integrator(reader)


def _ends_inside_braces(reader: Reader) -> bool:
    """As in \\int_0^1{x dx}. In \\int_0^1{\\int_0^1 xy dx} dy the differential in braces is another integral's."""
    if not reader.at("{") or reader.at("^", "_", offset=reader.past_group()):
        return False
    inside = [token for token in reader.tokens[reader.index : reader.group_end(reader.index)] if token.value != "}"]
    if any(token.value in ("over", "choose") for token in reader.level(reader.index + 1)):
        return False
    ends = [differentials.is_d(token) and after.kind == "letter" for token, after in pairwise(inside)]
    return ends[-1:] == [True] and sum(ends) > sum(token.value == "integral" for token in inside)


def _without_differential(reader: Reader, first: Token) -> tuple[Term, Term]:
    """An author may leave dx out where the integrand is one product in one letter."""
    body = reader.value(reader.signed_term(), first)
    start = reader.index
    following = reader.attempt(reader.signed_term) if reader.at("+", "-") else None
    is_whole = not reader.at("+", "-", offset=start - reader.index) or (following and "integral" in following.ops)
    reader.index = start
    if not is_whole or len(body.free) != 1 or not body.free <= VARIABLES or "integral" in body.ops:
        raise reader.error(_NO_DIFFERENTIAL, first)
    return body, sym(*body.free)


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
    body = reach.body(reader, [letter], linear=True)
    return node(
        "limit", letter, body, point, data=_limit_kind(letter, body, point) if "infinity" in point.ops else side
    )
