"""Expectations, probabilities, variances and indicators."""

from __future__ import annotations

from itertools import pairwise, takewhile
from typing import TYPE_CHECKING

from derive.notation import bars, events, formulas, functions, laws, powers, sets
from derive.notation.forms import DOTS, is_formula, node
from derive.notation.symbols import OPENERS, RELATION_SIGNS, words
from derive.notation.tokens import Token
from derive.terms import Term
from derive.terms.build import TWO

if TYPE_CHECKING:
    from derive.notation.expressions import Reader

OPERATORS = ("E", "P", "Var", "Cov", "indicator")
_AVERAGED = words(r"lvert lVert e f g h \phi \varphi \psi \ell \xi \epsilon \varepsilon")
_INDICES = words("i j k l m n + - , { }")
_BRACKETS = ("(", "[", "\\{", "{")
_EVENT_SIGNS = RELATION_SIGNS | {"in", "notin", "cup", "cap", "union", "intersection"}


def _holds_event(reader: Reader, start: int) -> bool:
    return any(token.value in _EVENT_SIGNS for token in reader.tokens[start : reader.group_end(start)])


def _is_capital(token: Token) -> bool:
    return token.kind == "letter" and token.value.isupper() and len(token.value) == 1


def _starts_with_capital(reader: Reader) -> bool:
    letters = (token for token in reader.tokens[reader.index + 2 :] if token.kind in ("letter", "number", "end"))
    first = next(letters)
    return _is_capital(first) or (reader.vocabulary.lenient and first.value.startswith(r"\mathcal"))


def _at_averaged(reader: Reader) -> bool:
    """Whether what follows an italic E looks like something to average."""
    following = reader.peek()
    if following.value == "_":
        end = reader.past_group(2)
        subscript = {reader.peek(offset).value for offset in range(2, end)}
        if reader.peek(end).value in ("[", "(", "sup", "max", "sum", "exp") or "sim" in subscript:
            return True
        if reader.context.event or all(value in _INDICES or value.isdigit() for value in subscript):
            return False
        return _may_be_averaged(reader, reader.peek(end)) or reader.peek(end).value in subscript - _INDICES
    return _may_be_averaged(reader, following)


def _may_be_averaged(reader: Reader, following: Token) -> bool:
    if following.value in ("|", "‖"):
        return following.value != reader.context.bar
    return _is_capital(following) or following.kind in ("operator", "accent") or following.value in _AVERAGED


def _at_event_in_braces_or_under_a_law(reader: Reader) -> bool:
    """Whether P{X = 1} or P_θ(X = 1) stands here."""
    end = reader.past_group(2) if reader.at("_", offset=1) else 1
    subscript = {reader.peek(offset).value for offset in range(2, end)} - {"{", "}"}
    return (
        subscript <= laws.PARAMETERS and reader.at(*_BRACKETS, offset=end) and _holds_event(reader, reader.index + end)
    )


def operator_of_letter(reader: Reader) -> str | None:
    """The operator that an italic E, P, V or I stands for here, if any."""
    name = reader.token.value
    bracket = reader.at(*_BRACKETS[:3], offset=1)
    if name == "E" and events.is_named_alone(reader):
        return None
    if name == "E" and (bracket or _at_averaged(reader) or _at_squared_mean(reader)):
        return "E"
    if name == "V" and reader.at("[", offset=1) and _is_capital(reader.peek(2)):
        return "Var"
    if name == "P" and bracket and (_holds_event(reader, reader.index + 1) or _starts_with_capital(reader)):
        return "P"
    if name == "P" and bracket and reader.vocabulary.lenient and reader.at("+", "-", offset=2):
        return "P" if reader.at("|", "mid", ")", "]", "cap", offset=3) else None
    if name in (r"\mathcal{P}", "p") and bracket and reader.vocabulary.lenient and _bounds_a_variable(reader):
        return "P"
    if name == "P" and _at_event_in_braces_or_under_a_law(reader):
        return "P"
    if name == "I" and reader.at("\\{", offset=1) and _is_capital(reader.peek(2)) and reader.past_group(1) == 4:
        return "indicator"
    if name in ("I", r"\chi", r"\mathbf{I}") and at_indicator_argument(reader, 1, named=False):
        return "indicator"
    return None


def _bounds_a_variable(reader: Reader) -> bool:
    """p(X > 3) is a probability, where p(X = x) and p(x | N > 3) may be densities."""
    inside = list(takewhile(lambda token: token.value != "mid", reader.level(reader.index + 2)))
    signs = [at for at, token in enumerate(inside) if token.value in RELATION_SIGNS]
    is_a_bound = bool(signs) and all(inside[at].value in ("lt", "le", "gt", "ge") for at in signs)
    return is_a_bound and any(map(_is_capital, inside)) and sum(t.value == "|" for t in inside[: signs[0]]) % 2 == 0


def _at_squared_mean(reader: Reader) -> bool:
    """As in E^2(X)."""
    if not reader.at("^", offset=1):
        return False
    after = reader.past_group(2)
    return reader.at("(", "[", offset=after) and _is_capital(reader.peek(after + 1))


def at_indicator_argument(reader: Reader, offset: int, *, named: bool = True) -> bool:
    """Whether an event follows. With `named`, any subscript counts as one, as in 1_A."""
    if reader.at("_", offset=offset):
        is_interval = reader.at("(", "[", offset=offset + 2) and _at_set_and_point(reader, offset)
        return named or is_interval or _holds_event(reader, reader.index + offset + 1)
    return reader.at(*_BRACKETS, offset=offset) and _holds_event(reader, reader.index + offset)


def _at_set_and_point(reader: Reader, offset: int) -> bool:
    """Whether `_{[a, b]}(x)` or `_A(x)` stands here."""
    end = reader.past_group(offset + 1)
    if not (reader.at("_", offset=offset) and reader.at("(", offset=end)):
        return False
    if reader.at("{", offset=offset + 1) and reader.at("(", "[", offset=offset + 2):
        return any(token.value == "," for token in reader.level(reader.index + offset + 3))
    subscript = [token for token in map(reader.peek, range(offset + 1, end)) if token.value not in "{}"]
    is_a_letter = reader.peek(end + 1).kind == "letter" and reader.at(")", offset=end + 2)
    return len(subscript) == 1 and _is_capital(subscript[0]) and is_a_letter


def _point_in_set(reader: Reader) -> Term:
    reader.advance()
    opener = reader.accept("{")
    collection = sets.read(reader)
    if opener:
        reader.expect("}", opener)
    point = functions.one_argument(reader)
    is_outcome = collection.op == "sym" and point.data == r"\omega"
    return formulas.as_event(reader, collection) if is_outcome else sets.membership(point, collection)


def read(reader: Reader, name: str) -> Term:
    first = reader.advance()
    if name == "indicator":
        return node("indicator", _indicated(reader))
    subscript = laws.drop_subscript(reader, first) if reader.at("_") else []
    power = powers.exponent(reader, reader.advance()) if reader.at("^") else None
    if power is not None and power.op != "num":
        raise reader.error(f"cannot read this superscript on {name}", first)
    if name == "Cov":
        arguments = reader.arguments()
        if len(arguments) != 2:
            raise reader.error("a covariance takes two arguments", first)
        term = node("Cov", *map(reader.value, arguments))
    else:
        term = node("P", *_bracketed(reader, event=True)) if name == "P" else _moment(reader, name, first)
    if subscript:
        laws.note_subscript(reader, subscript, term, first)
    return term if power is None else node("pow", term, power)


def _indicated(reader: Reader) -> Term:
    if _at_set_and_point(reader, 0):
        return _point_in_set(reader)
    if reader.accept("_") and not reader.at(*_BRACKETS):
        return formulas.as_event(reader, reader.argument())
    first = reader.token
    event, *conditions = _bracketed(reader, event=True)
    if conditions:
        raise reader.error("an indicator takes no condition", first)
    return event


def _bracketed(reader: Reader, *, event: bool) -> list[Term]:
    """The argument in brackets, then its conditions."""
    if not reader.at(*_BRACKETS):
        raise reader.unexpected("a bracket")
    opener = reader.advance()
    if (
        opener.value == "{"
        and reader.at(*_BRACKETS)
        and reader.group_end(reader.index) + 1 == reader.group_end(reader.index - 1)
    ):
        with reader.within():
            parts = _bracketed(reader, event=event)
    else:
        if event:
            _refuse_parameters(reader)
            events.settle_signs(reader)
        with reader.enclosed(conditioning=True, event=event):
            parts = [formulas.as_event(reader, formulas.statements(reader)) if event else reader.number()]
        if not event and reader.accept(";"):
            with reader.enclosed(event=True):
                parts = [
                    node("mul", parts[0], node("indicator", formulas.as_event(reader, formulas.statements(reader))))
                ]
        if reader.accept("|", "mid"):
            with reader.enclosed(event=True):
                while len(parts) == 1 or reader.accept(","):
                    parts.append(_condition(reader))
            parts[1:] = formulas.fold_families(reader, parts[1:], opener)
    reader.expect(OPENERS[opener.value], opener)
    return parts


def _refuse_parameters(reader: Reader) -> None:
    for sign, after in pairwise(reader.level(reader.index)):
        if sign.value == ";" and after.value in laws.PARAMETERS:
            raise reader.error("a parameter after a semicolon is not read; condition on it with \\mid", sign)


def _condition(reader: Reader) -> Term:
    """A random variable or an event. B^c, \\bar{B} and BC are events."""
    first = reader.token
    condition = formulas.formula(reader)
    if not (condition.free or is_formula(condition) or condition is DOTS):
        raise reader.error("a number alone is no condition; say what takes that value", first)
    is_a_complement = condition.op == "pow" and condition.args[1].data == "c" and str(condition.args[0].data).isupper()
    if is_a_complement or events.is_primed(condition):
        return formulas.as_event(reader, condition)
    letters = {part.data.removeprefix("\\bar{")[0] for part in condition.walk() if part.op in ("sym", "at")}
    is_compound = condition.op in ("mul", "pow") or str(condition.data).startswith("\\bar{")
    is_event = is_compound and letters <= set("ABCDEFcijkn") and letters & set("ABCDEF")
    return formulas.as_event(reader, condition) if is_event else condition


def _moment(reader: Reader, name: str, first: Token) -> Term:
    start, bracket = reader.index, reader.token.value
    if reader.at(*_BRACKETS):
        parts = _bracketed(reader, event=False)
        if name == "Var" and len(parts) > 1:
            mean = node("E", *parts)
            square = node("pow", node("add", parts[0], node("neg", mean)), TWO)
            return node("E", square, *parts[1:])
        if name == "Var" or len(parts) > 1 or not _goes_on(reader, parts[0], bracket, first):
            return node(name, *parts)
        reader.index = start
    # Information theory writes E -\log p(X).
    minus = reader.accept("-") if reader.peek().value in ("log", "ln", "lg") else None
    body = reader.product(lambda: _at_next_moment(reader))
    if is_formula(body):
        raise reader.error("an expectation is taken of a number, not of a statement", first)
    return node(name, node("neg", body) if minus else body)


def _goes_on(reader: Reader, inside: Term, bracket: str, first: Token) -> bool:
    """Whether the bracket only begins the argument: E(X - a)^2 is a second moment, and E(X)^2 a squared mean."""
    needs_bracket = inside.op in ("add", "sum", "div") or (inside.op == "mul" and inside.args[-1].op == "sum")
    if reader.at("^"):
        if inside.op in ("sym", "at") or (bracket == "[" and not needs_bracket):
            return False
        message = "the power may be inside or outside the expectation; add brackets"
        if bracket == "(" and needs_bracket:
            return reader.guess("power", first, True, message)
        return reader.guess("power", first, False, message, doubtful=inside.op in ("add", "mul"))
    if bracket == "(" and inside.op == "add" and reader.starts_factor() and not _at_next_moment(reader):
        message = "the expectation may end at its bracket or cover the next factor"
        return bars.bar_opens(reader, [inside]) and reader.guess("argument", first, True, message)
    return False


def _at_next_moment(reader: Reader) -> bool:
    offset = 1 if reader.at("*", "/") else 0
    token = reader.peek(offset)
    if token.kind == "letter":
        return token.value in {"E", "P", *reader.vocabulary.variances} - {*reader.vocabulary.letters}
    inside = reader.tokens[
        reader.index + offset : reader.group_end(reader.index + offset + (token.value == "sqrt")) + 1
    ]
    is_moment = [part.kind == "operator" and part.value in OPERATORS[:4] for part in inside]
    return is_moment[:1] == [True] or (any(is_moment[:3]) and token.value in ("(", "sqrt") and not reader.at("-"))
