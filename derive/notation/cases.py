"""A value given by cases."""

from __future__ import annotations

from itertools import takewhile
from typing import TYPE_CHECKING

from derive.notation import formulas, sets
from derive.terms import Term
from derive.terms.build import TRUE, ZERO, all_of

if TYPE_CHECKING:
    from derive.notation.expressions import Reader


def in_rows(reader: Reader) -> Term:
    parts: list[Term] = []
    with reader.enclosed(event=False):
        while not reader.accept("\\end"):
            reader.accept("&")
            parts.append(reader.number())
            while reader.accept(",", "&", ";", ":"):
                pass
            parts.append(_conditions(reader, parts[-1]))
            reader.accept(",", ".", ";")
            if not reader.at("\\end"):
                reader.expect("row")
                reader.accept("row")
    if not parts:
        raise reader.error("cases needs at least one row")
    return Term("cases", tuple(parts))


def listed(reader: Reader) -> Term:
    """The plain form: cases(x if x >= 0; -x otherwise)."""
    opener = reader.expect("(")
    parts: list[Term] = []
    with reader.enclosed(event=False):
        while not parts or reader.accept(";"):
            parts += [reader.number(), _condition(reader)]
    reader.expect(")", opener)
    return Term("cases", tuple(parts))


def _conditions(reader: Reader, value: Term) -> Term:
    """A comma means "and" between the limits of different letters. In `0 & x < 0, y < 0` it may mean "or"."""
    found = [_condition(reader, lists=True)]
    while reader.at(",") and not reader.at("row", "\\end", offset=1):
        comma = reader.advance()
        found.append(_condition(reader, lists=True))
        if value is ZERO or any(each.free == found[-1].free for each in found[:-1]):
            raise reader.error("ambiguous: this comma may mean 'and' or 'or'", comma)
    return all_of(*found) if len(found) > 1 else found[0]


def _condition(reader: Reader, *, lists: bool = False) -> Term:
    if reader.accept_word("otherwise", "else", "elsewhere"):
        return TRUE
    reader.accept_word("if", "for", "when")
    first = reader.token
    if lists and _at_listed_numbers(reader):
        letter = reader.number()
        reader.advance()
        values = [reader.number()]
        while reader.at(",") and not reader.at("row", "\\end", offset=1):
            reader.advance()
            values.append(reader.number())
        return sets.membership(letter, Term("finite", tuple(values)))
    return formulas.statement(reader, formulas.formula(reader, lists=lists), first)


def _at_listed_numbers(reader: Reader) -> bool:
    """As in x = 1, 2, 3."""
    if reader.token.kind != "letter" or not reader.at("eq", offset=1):
        return False
    rest = list(takewhile(lambda token: token.value != "row", reader.level(reader.index + 2)))
    are_numbers = all(token.kind == "number" or token.value in (",", "-") for token in rest)
    return are_numbers and sum(token.kind == "number" for token in rest) > 1
