"""Sums, products, unions and extrema: what they range over, and how far they reach."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from derive.notation import ellipsis, names, quantifiers, reach
from derive.notation.forms import DOTS, is_only_a_label, joined, node, subscript_letters
from derive.notation.symbols import OPENERS, words
from derive.notation.tokens import Token
from derive.terms import Term
from derive.terms.build import INFINITY, ONE, TRUE, ZERO, all_of, conjuncts, num, sym
from derive.terms.lowering import lower
from derive.terms.substitution import substitute

if TYPE_CHECKING:
    from derive.notation.expressions import Reader

OPERATORS = ("sum", "product", "union", "intersection", "max", "min", "sup", "inf")
INDEX_LETTERS = words(r"i j k l m n \ell")
_OVER_INTEGERS = {"max": "maximum", "sup": "maximum", "min": "minimum", "inf": "minimum"}
_OVER_REALS = {"max": "sup", "sup": "sup", "min": "inf", "inf": "inf"}


@dataclass(frozen=True)
class _Range:
    letter: Term
    low: Term | None = None
    high: Term | None = None


def read(reader: Reader, name: str) -> Term:
    first = reader.advance()
    is_listed = reader.at("(", "\\{", "[", "{") and any(t.value == "," for t in reader.level(reader.index + 1))
    if name in _OVER_INTEGERS and not reader.at("_"):
        return _listed_extremum(reader, name, first)
    if is_listed and name in ("sum", "product"):
        summand, letter, *limits = call_arguments(reader)
        if len(limits) != 2:
            raise reader.error(f"write {reader.written(first)}(term, index, from, to)", first)
        return node(name, letter, summand, *limits)
    start = _bare_start(reader)
    letters, condition, top = _scripts(reader)
    is_event = name in ("union", "intersection")
    with reader.within(event=is_event):
        inside = reach.body(reader, letters, linear=name == "sum", is_event=is_event)
    if not letters:
        letters = _counter(reader, inside, start, top, first) or _implied_index(reader, inside, first)
        condition = TRUE if start is None else node("eq", letters[0], start)
    bound = {letter.data for letter in letters}
    if any(
        part.data in bound and (part.op == "call" or (part.op == "at" and part.args[0].free)) for part in inside.walk()
    ):
        raise reader.error("a range over functions or sequences is not read", first)
    if name in ("sum", "product") and top is None and (values := _listed_values(letters, condition)):
        terms = [substitute(inside, {letters[0]: value}, tidy=False) for value in values]
        return joined("add" if name == "sum" else "mul", terms)
    if name in _OVER_REALS and top is None and not _runs_over_integers(name, letters, condition, inside):
        if not bound & inside.free and condition.op != "and" and condition.free & inside.free:
            raise reader.error("cannot tell which letter is bound here; name it first, as in x: |x - a| < 1", first)
        for letter in reversed(letters):
            own = [part for part in conjuncts(condition) if letter.data in part.free]
            condition = all_of(*(part for part in conjuncts(condition) if part not in own))
            attained = "attained" if name in ("max", "min") else None
            inside = node(_OVER_REALS[name], letter, inside, all_of(*own), data=attained)
        return inside
    return _over_integers(reader, _OVER_INTEGERS.get(name, name), letters, condition, top, inside, first)


def _listed_values(letters: list[Term], condition: Term) -> tuple[Term, ...]:
    """The values of x in `x \\in \\{-1, 0, 1\\}`, if they are surely different."""
    if condition.op != "in" or letters != [condition.args[0]] or condition.args[1].op != "finite":
        return ()
    values = condition.args[1].args
    numbers = {value for value in map(lower, values) if value.op == "num"}
    return values if len(numbers) == len(values) else ()


def _listed_extremum(reader: Reader, name: str, first: Token) -> Term:
    op = "max" if name in ("max", "sup") else "min"
    if reader.at("{") and reader.at("\\{", "(", offset=1):
        opener = reader.advance()
        items = reader.arguments()
        reader.expect("}", opener)
    elif reader.at("(", "\\{", "[", "{"):
        items = reader.arguments()
    else:
        items = [reach.body(reader, [], linear=False)]
    if DOTS in items:
        return ellipsis.fill(reader, _OVER_INTEGERS[name], items, first)
    if len(items) > 1:
        return Term(op, tuple(items))
    letters = _implied_index(reader, items[0], first)
    return _over_integers(reader, _OVER_INTEGERS[name], letters, TRUE, None, items[0], first)


def call_arguments(reader: Reader) -> list[Term]:
    """The plain forms (body, k, 1, n), (body, (k, 1, n)) and (body, k=1, n)."""
    opener = reader.expect("(")
    with reader.enclosed(integrand=False, event=False):
        parts = [reader.number()]
        reader.expect(",")
        inner = reader.accept("(")
        parts.append(names.bound_letter(reader))
        while reader.accept(",", "eq", "to", "dots"):
            if not reader.at("dots", ","):
                parts.append(reader.value(reader.primary() if reader.at("dots", offset=1) else reader.sum()))
        if inner:
            reader.expect(")", inner)
    reader.expect(")", opener)
    return parts


def script(reader: Reader) -> Term:
    """One limit of a sum or integral."""
    if sign := reader.accept("-", "+"):
        return node("neg", reader.argument()) if sign.value == "-" else reader.argument()
    with reader.within(integrand=False):
        return reader.value(reader.primary()) if reader.at("(") else reader.argument()


def _bare_start(reader: Reader) -> Term | None:
    """The lower limit of \\sum_1^n, which does not name its index."""
    is_number = reader.peek().kind == "number" or (reader.peek(2).kind == "number" and reader.at("}", offset=3))
    return reader.argument() if is_number and reader.accept("_") else None


def _scripts(reader: Reader) -> tuple[list[Term], Term, Term | None]:
    letters: list[Term] = []
    condition, top = TRUE, None
    while reader.at("_", "^"):
        sign = reader.advance()
        if sign.value == "^" and top is None:
            top = _top(reader, letters)
        elif sign.value == "_" and not letters:
            letters, condition = _subscript(reader)
        else:
            raise reader.error("double script", sign)
    return letters, condition, top


def _top(reader: Reader, letters: list[Term]) -> Term:
    """An upper limit, which may name the index again."""
    if not (reader.at("{") and reader.at("eq", offset=2) and letters == [sym(reader.peek().value)]):
        return script(reader)
    opener = reader.token
    reader.index += 3
    with reader.enclosed(integrand=False, event=False):
        top = reader.number()
    reader.expect("}", opener)
    return top


def _subscript(reader: Reader) -> tuple[list[Term], Term]:
    if not reader.at("{", "("):
        return [names.bound_letter(reader)], TRUE
    opener = reader.advance()
    if reader.at("eq", offset=1) and reader.peek(2).kind == "number" and reader.at(":", offset=3):
        # i = 1:n, as in MATLAB and R.
        reader.tokens[reader.index + 3] = replace(reader.peek(3), value="dots")
    with reader.enclosed(integrand=False, event=False):
        letters, condition = quantifiers.binding(reader)
    reader.expect(OPENERS[opener.value], opener)
    return letters, condition


def _counter(reader: Reader, inside: Term, start: Term | None, top: Term | None, first: Token) -> list[Term]:
    """The k of \\sum_0^\\infty x^k/k!, which is no subscript but the only letter that can count."""
    if start is None or top is None or reach.index_candidates(reader, inside):
        return []
    usual = "ijkmn" if top is INFINITY else "ijk"
    letters = [sym(name) for name in usual if name in inside.free - top.free - reader.context.bound]
    message = "this range does not name its index; write it as in k = 0"
    return letters if len(letters) == 1 and reader.guess("counter", first, True, message, doubtful=True) else []


def _implied_index(reader: Reader, inside: Term, first: Token) -> list[Term]:
    candidates = reach.index_candidates(reader, inside)
    if len(candidates) != 1:
        raise reader.error(f"cannot tell what {reader.written(first)} runs over; give it an index", first)
    return [sym(candidates[0])]


def _runs_over_integers(name: str, letters: list[Term], condition: Term, inside: Term) -> bool:
    if "member" in condition.ops or any(part.op == "in" and part.args[1].op == "sym" for part in condition.walk()):
        return False
    if "integer" in condition.ops or any(letter.data in subscript_letters(inside) for letter in letters):
        return True
    return all(letter.data in INDEX_LETTERS for letter in letters) and name in ("max", "min") and condition is not TRUE


def shifted(term: Term, step: int) -> Term:
    if term.op == "num":
        return num(term.data + step) if term.data + step >= 0 else node("neg", num(-term.data - step))
    return node("add", *(term.args if term.op == "add" else (term,)), ONE if step > 0 else node("neg", ONE))


def _over_integers(
    reader: Reader, op: str, letters: list[Term], condition: Term, top: Term | None, inside: Term, first: Token
) -> Term:
    ranges, filters = _ranges(letters, condition)
    for entry in reversed(ranges):
        own = [part for part in filters if entry.letter.data in part.free]
        filters = [part for part in filters if part not in own]
        if own:
            inside = _filtered(reader, op, inside, all_of(*own), first)
        low, high = entry.low, entry.high
        if top is not None and high is not None and len(ranges) == 1:
            raise reader.error("this range has two upper limits", first)
        if top is not None and top.op == "sym" and low is ONE and top.data not in reader.context.bound:
            reader.uses[first.start] = (top.data, "count")
        is_tail = low is not None and not low.free & {*reader.context.bound, "i", "j"} and "eq" not in condition.ops
        starts_at_a_letter = condition.op == "eq" and low is not None and low.op == "sym"
        if top is None and starts_at_a_letter and not condition.free & reader.context.bound:
            raise reader.error("this may run over the pairs with equal indices; write its limits", first)
        if high is None and top is None and not (is_tail and len(ranges) == 1):
            high = _common_count(reader, entry.letter, inside, first)
        elif low is None and top is not None and not is_only_a_label(entry.letter, inside):
            raise reader.error("this range has no lower limit", first)
        inside = node(op, entry.letter, inside, low or ONE, high or top or INFINITY)
    if filters:
        raise reader.error("a condition under this operator does not mention its index", first)
    return inside


def _common_count(reader: Reader, letter: Term, inside: Term, first: Token) -> Term:
    count = sym(reader.vocabulary.count if letter.data != reader.vocabulary.count else "N")
    message = f"{letter.data} was taken to run from 1 to {count.data}; write the limits if it does not"
    is_index = letter.data in subscript_letters(inside) or is_only_a_label(letter, inside)
    is_index |= reader.vocabulary.lenient and letter.data == "i" and inside.free == {"i"}
    if not (is_index and reader.guess("range", first, True, message)):
        raise reader.error(f"cannot tell which values {letter.data} takes; write its limits", first)
    return count


def _filtered(reader: Reader, op: str, inside: Term, condition: Term, first: Token) -> Term:
    if op in ("sum", "product"):
        return node("cases", inside, condition, ZERO if op == "sum" else ONE, TRUE)
    if op in ("union", "intersection"):
        return node("and" if op == "union" else "implies", condition, inside)
    raise reader.error("an extremum over integers is read only on a range such as 1 \\le i \\le n", first)


def _ranges(letters: list[Term], condition: Term) -> tuple[list[_Range], list[Term]]:
    """The limits of each letter, outermost first, and the conditions that are not limits."""
    ranges = {letter: _Range(letter) for letter in letters}
    filters = []
    for part in conjuncts(condition):
        if part.op == "integer" and part.args[0] in ranges:
            continue
        if part.op == "in" and part.args[0] in ranges and part.args[1].op == "numbers" and part.args[1].data == "N":
            ranges[part.args[0]] = _Range(part.args[0], ONE, INFINITY)
            continue
        op, args = {"gt": "lt", "ge": "le"}.get(part.op, part.op), part.args[:: -1 if part.op in ("gt", "ge") else 1]
        if op == "eq" and args[0] in ranges and ranges[args[0]].low is None:
            ranges[args[0]] = replace(ranges[args[0]], low=args[1])
        elif op in ("lt", "le") and args[1] in ranges and ranges[args[1]].low is None and _is_outer(args, 0, letters):
            ranges[args[1]] = replace(ranges[args[1]], low=shifted(args[0], 1) if op == "lt" else args[0])
        elif op in ("lt", "le") and args[0] in ranges and ranges[args[0]].high is None and _is_outer(args, 1, letters):
            is_strict = op == "lt" and args[1] is not INFINITY
            ranges[args[0]] = replace(ranges[args[0]], high=shifted(args[1], -1) if is_strict else args[1])
        else:
            filters.append(part)
    ordered = list(ranges.values())
    # In 1 <= i < j <= n the outer letter ends where the inner one does, and the last rows are empty.
    for place in reversed(range(len(ordered) - 1)):
        inner = ordered[place + 1]
        if ordered[place].high is None and inner.low is not None and ordered[place].letter.data in inner.low.free:
            ordered[place] = replace(ordered[place], high=inner.high)
        elif ordered[place].high is None and any(part.op == "ne" for part in filters):
            ordered[place] = replace(ordered[place], high=inner.high)
            ordered[place + 1] = replace(inner, low=inner.low or ordered[place].low)
    return ordered, filters


def _is_outer(sides: tuple[Term, ...], limit: int, letters: list[Term]) -> bool:
    """Whether one side can be a limit for the letter on the other: it holds no letter bound further in."""
    inner = letters[letters.index(sides[1 - limit]) :]
    return not any(letter.data in sides[limit].free for letter in inner)
