"""Evaluation bars, as in [F]_a^b."""

from __future__ import annotations

from typing import TYPE_CHECKING

from derive.notation import calculus, differentials
from derive.notation.forms import DOTS, joined, node
from derive.notation.symbols import RELATION_SIGNS, VARIABLES
from derive.notation.tokens import Token
from derive.terms import Term
from derive.terms.build import sym
from derive.terms.substitution import substitute

if TYPE_CHECKING:
    from derive.notation.expressions import Reader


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
    reader.advance()
    with reader.enclosed(bar="rvert"):
        body = reader.number()
    return evaluate(reader, body) if reader.accept("rvert", "]") else body


def evaluate_terms(reader: Reader, terms: list[Term]) -> list[Term]:
    """A bar with no left bracket covers the terms before it, back to the first that holds its letter."""
    bar = reader.advance()
    if DOTS in terms:
        raise reader.error("put brackets around what this bar evaluates", bar)
    start = reader.index
    letter = calculus.read_limits(reader).get("letter") or running_letter(reader, terms[-1], bar)
    reader.index = start
    reach = next((place for place, term in enumerate(terms) if letter.data in term.free), len(terms) - 1)
    return [*terms[:reach], evaluate(reader, joined("add", terms[reach:]))]


def evaluate(reader: Reader, body: Term) -> Term:
    first = reader.token
    limits = calculus.read_limits(reader)
    if "_" not in limits:
        raise reader.error("an evaluation needs its lower limit", first)
    letter = limits.get("letter") or running_letter(reader, body, first, limits)

    def value_at(point: Term) -> Term:
        if "infinity" in point.ops:
            return node("limit", letter, body, point)
        return substitute(body, {letter: point}, tidy=False)

    if "^" not in limits:
        return value_at(limits["_"])
    return node("add", value_at(limits["^"]), node("neg", value_at(limits["_"])))


def running_letter(reader: Reader, body: Term, first: Token, limits: dict[str, Term] | None = None) -> Term:
    letters = {part.data for part in body.walk() if part.op == "sym"} & body.free
    known = [reader.integration_letter.data if reader.integration_letter else None, reader.vocabulary.variable]
    known += [after.value for d, after in zip(reader.tokens, reader.tokens[1:], strict=False) if differentials.is_d(d)]
    for name in known:
        if name in letters:
            return sym(str(name))
    if len(letters) > 1:
        letters -= {name for limit in (limits or {}).values() for name in limit.free}
    if len(letters) == 1:
        return sym(letters.pop())
    usual = ["x"] if "x" in letters else sorted(letters & VARIABLES)
    if len(usual) == 1 and reader.guess("variable", first, True, f"the running letter was taken to be {usual[0]}"):
        return sym(usual[0])
    raise reader.error("cannot tell which letter varies here; name it, as in _{x=0}^{1}", first)
