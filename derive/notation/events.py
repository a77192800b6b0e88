"""Events written as a first course in probability writes them: + and - for a test, A - B, ~A and A'."""

from __future__ import annotations

from dataclasses import replace
from itertools import takewhile
from typing import TYPE_CHECKING

from derive.notation.forms import node
from derive.notation.symbols import RELATION_SIGNS, words
from derive.terms import Term
from derive.terms.build import sym

if TYPE_CHECKING:
    from derive.notation.expressions import Reader

_ENDS = ("|", "mid", ")", "]", "\\}", ",", "cap", "cup")
_STARTS = ("|", "mid", "(", "[", "\\{", ",", "cap", "cup")
_BETWEEN_EVENTS = {"/": "mid", "U": "cup", "vee": "cup", "wedge": "cap", "union": "cup", "intersection": "cap"}
_OPENS_AN_EVENT = ("(", "bar", "not", "sim")
_CAPITALS = words("A B C D E F G H")


def is_named_alone(reader: Reader) -> bool:
    """Whether this E is an event, as in P(E | F) and P(EF), and not a mean, as in P(E|X| < Y) and P(X > EX)."""
    if not reader.context.event or not reader.at(*_STARTS, offset=-1):
        return False
    rest = [token.value for token in reader.level(reader.index + 1)]
    if reader.at("|", offset=1):
        return rest.count("|") % 2 == 1
    return reader.peek().value in _CAPITALS and not RELATION_SIGNS.intersection(rest)


def at_complement(reader: Reader) -> bool:
    """Whether a sign here negates only the next event, as in \\neg A \\cap B, and not a relation, as in \\neg X > 1."""
    if not (reader.context.event and reader.at("not", "sim")):
        return False
    ahead = takewhile(lambda token: token.value not in _ENDS, reader.level(reader.index + 1))
    values = [token.value for token in ahead]
    return bool(values) and not {*RELATION_SIGNS, "in", "notin", "forall", "exists", "+", "-"}.intersection(values)


def outcome_of_a_test(reader: Reader) -> Term | None:
    """The events + and -, or T^+ and T^-, of which each is the complement of the other."""
    if not (reader.context.event and reader.vocabulary.lenient and reader.at(*_STARTS, offset=-1)):
        return None
    values = [reader.peek(offset).value for offset in range(6)]
    # The blood groups A+ and A- are no complements.
    test = values[0] if values[0] in ("T", "D") else ""
    for sign in "+-":
        spellings = ([test, sign], [test, "^", sign], [test, "^", "{", sign, "}"]) if test else ([sign],)
        for spelling in spellings:
            if values[: len(spelling)] == spelling and _ends_an_event(reader, len(spelling)):
                reader.index += len(spelling)
                positive = node("event", sym(rf"\mathrm{{{test}pos}}"))
                message = "- was read as the complement of +, though a test may have a third outcome"
                if sign == "+":
                    return positive
                is_complement = reader.guess_about("test", "-", True, message)
                return node("not", positive) if is_complement else node("event", sym(rf"\mathrm{{{test}neg}}"))
    return None


def _ends_an_event(reader: Reader, offset: int) -> bool:
    """In P(-|X| < 1) the bar opens a modulus."""
    bars = sum(token.value in ("|", "mid") for token in reader.level(reader.index))
    return reader.at(*_ENDS, offset=offset) and (bars % 2 == 1 or not reader.at("|", "mid", offset=offset))


def unprimed(reader: Reader, term: Term) -> Term | None:
    """The A of A', where that is its complement."""
    if term.op not in ("sym", "at") or not reader.vocabulary.lenient or not is_primed(term):
        return None
    message = "a prime on an event may mark its complement or another event"
    return Term(term.op, term.args, term.data[0]) if reader.guess_about("prime", "event", True, message) else None


def is_primed(term: Term) -> bool:
    return term.op in ("sym", "at") and term.data[1:] == "'" and term.data[0] in _CAPITALS | {"M", "R", "S", "T"}


def difference(term: Term) -> tuple[Term, Term] | None:
    """The A and B of A - B."""
    if term.op != "add" or len(term.args) != 2 or term.args[1].op != "neg":
        return None
    sides = term.args[0], term.args[1].args[0]
    return sides if all(side.op in ("sym", "at") and side.data in _CAPITALS for side in sides) else None


def settle_signs(reader: Reader) -> None:
    """Up to the closing bracket, / between events is a bar, U or \\vee a union, and \\wedge an intersection."""
    level = list(reader.level(reader.index))
    if any(token.value in (*RELATION_SIGNS, "in") for token in level):
        return
    for before, token, after in zip(level, level[1:], level[2:], strict=False):
        sign = _BETWEEN_EVENTS.get(token.value)
        follows_an_event = before.kind in ("letter", "number") or before.value in ("(", "{", "'")
        if sign is None or not follows_an_event or not (after.value.isupper() or after.value in _OPENS_AN_EVENT):
            continue
        message = f"{reader.written(token)} between events was read as \\{sign}"
        is_sure = token.value not in ("/", "U")
        if is_sure or (reader.vocabulary.lenient and reader.guess_about("sign", token.value, True, message)):
            reader.tokens[reader.tokens.index(token, reader.index)] = replace(token, kind="sign", value=sign)
