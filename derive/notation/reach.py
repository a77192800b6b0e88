"""How far a sum, a product, an extremum or a limit reaches."""

from __future__ import annotations

from typing import TYPE_CHECKING

from derive.notation import formulas, ranges
from derive.notation.forms import DOTS, is_formula, joined, node, subscript_letters
from derive.terms import Term
from derive.terms.substitution import names_in

if TYPE_CHECKING:
    from derive.notation.expressions import Reader


def body(reader: Reader, letters: list[Term], *, linear: bool, is_event: bool = False) -> Term:
    """The product after a big operator, and the later terms up to the last that holds its letter."""
    bound = {letter.data for letter in letters}
    with reader.within(bound=reader.context.bound | bound):
        if is_event:
            return formulas.as_event(reader, reader.factor())
        minus = reader.accept("-")
        is_bracketed, opener = reader.at("(", "[", "\\{"), reader.index
        term = reader.value(reader.product(lambda: _product_ends(reader, bound, linear)))
    if _ends_inside_braces(reader, opener, term, bound):
        reader.drop_braces(opener)
        reader.index = opener - bool(minus)
        return body(reader, letters, linear=linear)
    terms = [node("neg", term) if minus else term]
    bound = bound or set(index_candidates(reader, term)[:1])
    kept, start, end = 1, reader.index, reader.index
    while reader.at("+", "-") and (following := reader.attempt(reader.signed_term)) and following is not DOTS:
        terms.append(following)
        if is_formula(following):
            break
        if bound & following.free and not bound & reader.context.bound:
            kept, end = len(terms), reader.index
    if len(terms) > 1 and not is_formula(terms[-1]) and _covers_constants(reader, terms, bound):
        kept, end = len(terms), reader.index
    reader.index = end
    if (
        kept > 1
        and bound & names_in(*terms)
        and not any(name in subscript_letters(joined("add", terms[1:kept])) for name in bound)
    ):
        # A letter such as x may well be free outside the operator, as in `\sup_x f(x) - f(x)`.
        message = "the operator may cover its first term or the whole sum; add brackets"
        if not reader.guess("reach", reader.peek(-1), not (is_bracketed and term.op == "add"), message):
            kept, reader.index = 1, start
    return joined("add", terms[:kept])


def _covers_constants(reader: Reader, terms: list[Term], bound: set[str]) -> bool:
    """Where no term holds the index, as in `\\prod_{i=1}^n 1 - p`, or several do, nothing shows where it ends."""
    is_unbracketed_sum = any(bound & term.free for term in terms[1:]) and not bound & terms[-1].free
    if not reader.vocabulary.lenient or not bound or (bound & names_in(*terms) and not is_unbracketed_sum):
        return False
    return reader.guess_about("constants", "", False, "the operator may cover the terms after it; add brackets")


def _ends_inside_braces(reader: Reader, opener: int, term: Term, bound: set[str]) -> bool:
    """Braces do not show in print, where `\\sum_i {a_i + nb}` ends before its last term."""
    is_braced = reader.tokens[opener].value == "{" and reader.group_end(opener) == reader.index - 1
    if reader.plain or not is_braced or term.op != "add" or bound & term.args[-1].free:
        return False
    message = "braces do not show in print, so the operator may end before the last term in them"
    has_signs = any(token.value in "+-" for token in reader.level(opener + 1))
    return has_signs and not reader.guess_about("braces", "", True, message)


def _product_ends(reader: Reader, bound: set[str], linear: bool) -> bool:
    """A later factor stays outside if it is set apart by a sign or an operator and does not hold the index."""
    start = reader.index
    explicit = reader.accept("*", "/")
    at_operator = reader.at_operator(*ranges.OPERATORS, "lim", "integral")
    if not (at_operator or (explicit and not linear and bound)):
        reader.index = start
        return False
    with reader.within(bound=reader.context.bound):
        rest = reader.attempt(reader.term)
    reader.index = start
    if rest is None:
        return False
    if not bound:
        return at_operator and not index_candidates(reader, rest)
    if bound & rest.free:
        return False
    if at_operator:
        return True
    message = "the last factor may be inside or outside the operator; add brackets"
    return not reader.guess("reach", reader.token, True, message)


def index_candidates(reader: Reader, term: Term) -> list[str]:
    return [name for name in subscript_letters(term) if name not in (*reader.context.bound, reader.vocabulary.count)]
