"""The ways to write a number of choices. C_n^k is one in much of the world, and a power of a constant in the rest."""

from __future__ import annotations

import re
from itertools import pairwise
from typing import TYPE_CHECKING

from derive.notation import ellipsis
from derive.notation.forms import DOTS, joined, node
from derive.terms import Term
from derive.terms.build import ONE, ZERO, num, sym
from derive.terms.lowering import lower

if TYPE_CHECKING:
    from derive.notation.expressions import Reader

_TOTALS = frozenset("nNmM")
_PARTS = frozenset("ijkrmx")


def coefficient(reader: Reader, total: Term, *, braced: bool) -> Term:
    """What stands below `total`: one number, or the parts of a multinomial coefficient."""
    if not braced:
        return node("binomial", total, reader.argument())
    opener = reader.advance()
    with reader.enclosed(event=False):
        term = from_its_parts(reader, total)
    reader.expect("}", opener)
    return term


def from_its_parts(reader: Reader, total: Term) -> Term:
    first = reader.token
    parts = [DOTS if reader.accept("dots") else reader.number()]
    while reader.accept(",", ";"):
        parts.append(DOTS if reader.accept("dots") else reader.number())
    if (
        len(parts) == 1
        and "," in reader.written(first)
        and total.op == parts[0].op == "num"
        and total.data < parts[0].data
    ):
        raise reader.error("ambiguous: put a space after each comma between the parts", first)
    if len(parts) == 1:
        return node("binomial", total, reader.value(parts[0]))
    if DOTS not in parts and not any(part.free for part in (total, *parts)) and lower(total) is not _sum_of(parts):
        raise reader.error("the parts of a multinomial coefficient must add up to the number above them", first)
    factorials = [part if part is DOTS else node("factorial", part) for part in parts]
    below = ellipsis.fill(reader, "product", factorials, first) if DOTS in parts else joined("mul", factorials)
    return node("div", node("factorial", total), below)


def _sum_of(parts: list[Term]) -> Term:
    return num(sum(part.data for part in map(lower, parts) if part.op == "num"))


def permutations(total: Term, part: Term) -> Term:
    return node("div", node("factorial", total), node("factorial", node("add", total, node("neg", part))))


def as_on_a_calculator(reader: Reader) -> Term | None:
    """5C2, 10P3 and nCr."""
    letter = reader.peek()
    if letter.value not in ("C", "P"):
        return None
    total, part = reader.token, reader.peek(2)
    if part.kind == "letter" and reader.at("_", "^", offset=3):
        return None
    if (reader.plain and not reader.vocabulary.lenient) or re.search(rf"(?<![\w ]) ?{letter.value}\d", reader.text):
        # C1 is then a constant with a subscript.
        return None
    if total.value.isdigit() and part.value.isdigit() and int(total.value) >= int(part.value):
        sides = num(int(total.value)), num(int(part.value))
    elif reader.written(total, part) in ("nCr", "nCk", "nCx", "nPr", "nPk") and reader.vocabulary.lenient:
        sides = sym(total.value), sym(part.value)
    else:
        return None
    message = f"{reader.written(total, part)} may count choices or be a product"
    if not reader.guess("choice", total, True, message, doubtful=True):
        return None
    reader.index += 3
    return node("binomial", *sides) if letter.value == "C" else permutations(*sides)


def read(reader: Reader) -> Term | None:
    """Only where readings are guessed."""
    if not (reader.vocabulary.lenient and reader.token.value == "C" and reader.at("_", "^", offset=1)):
        return None
    start, scripts = reader.index, reader.attempt(lambda: _scripts(reader))
    if scripts is None:
        return None
    total, part = scripts
    if part.free and total.free and _is_a_choice(part, total) and not _is_a_choice(total, part):
        total, part = part, total
    is_likely = _is_a_choice(total, part)
    if total.op == part.op == "num" and total.data < part.data:
        total, part = part, total
        is_likely = _has_a_large_total_above(reader)
    is_likely = is_likely and not _is_also_a_sequence(reader)
    message = "C with two scripts may be a binomial coefficient or a power"
    if reader.guess_about("choice" if is_likely else "constant", "C", is_likely, message):
        return node("binomial", total, part)
    reader.index = start
    return None


def _scripts(reader: Reader) -> tuple[Term, Term] | None:
    reader.advance()
    scripts: dict[str, Term] = {}
    while reader.at("_", "^") and reader.token.value not in scripts:
        sign = reader.advance()
        if reader.at("(", offset=1) and reader.at("{"):
            return None
        scripts[sign.value] = reader.argument()
    return (scripts["_"], scripts["^"]) if len(scripts) == 2 else None


def _is_a_choice(total: Term, part: Term) -> bool:
    if part in (ZERO, ONE):
        return not total.free or bool(total.free & _TOTALS)
    if total.op == part.op == "num":
        return total.data > 2 and total.data >= part.data
    is_total = bool(total.free & _TOTALS) or (total.op == "num" and total.data > 2)
    return is_total and (bool(part.free & _PARTS) or (part.op != "num" and part.free <= total.free))


def _has_a_large_total_above(reader: Reader) -> bool:
    """C^{10}_3 is hardly a tenth power."""
    values = "".join(token.value for token in reader.tokens if token.value not in ("{", "}"))
    return any(int(total) >= 5 for total in re.findall(r"C(?:_\d+)?\^(\d{1,4})", values))


def _is_also_a_sequence(reader: Reader) -> bool:
    """Whether the formula has a C with a subscript alone."""
    starts = (at for at, pair in enumerate(pairwise(reader.tokens)) if (pair[0].value, pair[1].value) == ("C", "_"))
    return any(not reader.at("^", offset=reader.group_end(at + 2) + 1 - reader.index) for at in starts)
