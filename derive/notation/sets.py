"""The sets that may follow \\in."""

from __future__ import annotations

from typing import TYPE_CHECKING

from derive.notation import names
from derive.notation.forms import DOTS, node
from derive.terms import Term
from derive.terms.build import INFINITY, ONE, ZERO, all_of, any_of, num, sym
from derive.terms.lowering import lower

if TYPE_CHECKING:
    from derive.notation.expressions import Reader

_NUMBERS = {spelling: name for name in "RZN" for spelling in (name, rf"\mathbf{{{name}}}")}
_POSITIVE = {"+", "++", "gt0", "ge1", "*"}


def membership(element: Term, collection: Term) -> Term:
    """Sets that the term language lacks are spelled out here as conditions."""
    match collection.op:
        case "integers":
            low, high = collection.args
            upper = () if high is INFINITY else (node("le", element, high),)
            return all_of(node("integer", element), node("le", low, element), *upper)
        case "either":
            return any_of(*(membership(element, part) for part in collection.args))
        case "without":
            return all_of(membership(element, collection.args[0]), node("not", membership(element, collection.args[1])))
    return node("in", element, collection)


def read(reader: Reader) -> Term:
    collection = _simple(reader)
    for _ in range(8):
        if not (sign := reader.accept("cup", "setminus")):
            break
        collection = node("either" if sign.value == "cup" else "without", collection, _simple(reader))
    return collection


def _simple(reader: Reader) -> Term:
    token = reader.token
    if token.value in _NUMBERS:
        return _numbers(reader)
    if reader.at("(", "[", "]"):
        return _interval(reader)
    if reader.at("\\{", "{"):
        opener = reader.advance()
        with reader.enclosed(event=False):
            collection = integer_range(reader) if at_integer_range(reader, 0) else _finite(reader)
        reader.expect("\\}" if opener.value == "\\{" else "}", opener)
        return collection
    if token.kind not in ("letter", "accent") or token.value.startswith("\\mathbb"):
        raise reader.unexpected("a set of real numbers")
    return sym(names.stem(reader))


def _numbers(reader: Reader) -> Term:
    first = reader.advance()
    name = _NUMBERS[first.value]
    if not reader.at("_", "^"):
        return Term("numbers", (), name)
    end = reader.group_end(reader.index + 1) + 1
    mark = "".join(token.value for token in reader.tokens[reader.index + 1 : end] if token.value not in "{}")
    if mark in _POSITIVE or mark in ("0", "ge0"):
        is_above = reader.at("^")
        reader.index = end
        if name != "R":
            return node("integers", ONE if mark in _POSITIVE else ZERO, INFINITY)
        if mark in ("*", "0", "ge1"):
            raise reader.error("write this set as an interval", first)
        message = "this set may or may not hold 0"
        is_open = reader.guess("set", first, is_above, message) if mark == "+" else mark != "ge0"
        return node("interval", ZERO, INFINITY, data="()" if is_open else "[)")
    if name != "R" or not reader.accept("^"):
        raise reader.error("cannot read this set", first)
    if "*" in mark:
        raise reader.error("matrices are not read", first)
    return node("space", reader.argument())


def _interval(reader: Reader) -> Term:
    opener = reader.advance()
    with reader.enclosed(event=False):
        low = reader.number()
        if opener.value == "[" and reader.accept("]"):
            return node("integers", ONE, low)
        if not reader.accept(";"):
            reader.expect(",")
        high = reader.number()
    closer = reader.accept(")", "]") or reader.expect("]", opener)
    return node("interval", low, high, data=("[" if opener.value == "[" else "(") + closer.value)


def _finite(reader: Reader) -> Term:
    values: list[Term] = []
    while not values or reader.accept(","):
        if both := reader.accept("pm"):
            reader.expanded.add(both.start)
        value = reader.number()
        values += [node("neg", value), value] if both else [value]
    return Term("finite", tuple(values))


def at_integer_range(reader: Reader, offset: int) -> bool:
    """Whether a list such as 1, 2, ..., n starts here."""
    for token in reader.level(reader.index + offset):
        if token.value == "dots":
            before = reader.tokens[reader.tokens.index(token) - 1]
            return before.value == "," or (before.value.isdigit() and before is reader.peek(offset))
        if token.kind == "prose" or (token.kind == "sign" and token.value not in ",+-"):
            break
    return False


def integer_range(reader: Reader) -> Term:
    first = reader.token
    shown: list[Term] = []
    while not reader.accept("dots"):
        shown.append(reader.value(reader.primary() if reader.at("dots", offset=1) else reader.sum()))
        reader.accept(",")
    if not shown or DOTS in shown:
        raise reader.error("a range needs its first member", first)
    for step, member in enumerate(shown):
        if lower(member) is not lower(node("add", shown[0], num(step))):
            raise reader.error("only ranges that go up in steps of 1 are read", first)
    reader.accept(",")
    return node("integers", shown[0], reader.number() if reader.starts_factor() else INFINITY)
