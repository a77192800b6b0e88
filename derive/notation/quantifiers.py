"""Quantifiers, before a statement or after it, and the letters that they and big operators bind."""

from __future__ import annotations

from itertools import pairwise, takewhile
from typing import TYPE_CHECKING

from derive.notation import declarations, formulas, ranges, sets
from derive.notation.forms import node, subscript_letters
from derive.notation.symbols import RELATION_SIGNS
from derive.notation.tokens import Token
from derive.terms import Term
from derive.terms.build import ONE, TRUE, all_of, conjuncts, implies, sym
from derive.terms.lowering import lower

if TYPE_CHECKING:
    from derive.notation.expressions import Reader


def trailing_clause(reader: Reader, parts: list[Term], first: Token) -> list[Term] | None:
    """What `for all x > 0`, `if x > 0` or `i = 1, ..., n` makes of the statements before it."""
    if reader.accept_word("as") or (reader.accept_word("almost") and reader.accept_word("surely")):
        return parts
    if reader.accept_word("if", "when", "whenever", "provided"):
        condition = formulas.statement(reader, formulas.formula(reader, lists=True), first)
        return [*parts[:-1], node("implies", condition, formulas.statement(reader, parts[-1], first))]
    is_range = reader.at("eq", offset=1) and reader.at(",", offset=-1) and sets.at_integer_range(reader, 2)
    is_range |= reader.context.event and reader.at(",", offset=-1) and _at_range_of_an_index(reader, parts[-1])
    is_prefix = reader.at("forall") and reader.at(",", ";", offset=-1) and has_colon(reader)
    if is_prefix or not (is_range or reader.accept("forall") or reader.accept_word("for")):
        return None
    op = "exists" if reader.accept_word("some") else "forall"
    reader.accept_word("all", "every", "each", "any")
    letters, condition = binding(reader, among=parts[-1].free, once=reader.context.event and _goes_on(reader))
    reach = next(
        place for place, part in enumerate(parts) if part.free & {x.data for x in letters} or part is parts[-1]
    )
    if reach < len(parts) - 1 and not all(letter.data in subscript_letters(parts[reach]) for letter in letters):
        reach = len(parts) - 1
    covered = all_of(*(formulas.statement(reader, part, first) for part in parts[reach:]))
    return [*parts[:reach], quantified(reader, op, letters, condition, covered)]


def _goes_on(reader: Reader) -> bool:
    """Whether another event, and not another range, follows the range that begins here."""
    ahead = list(reader.level(reader.index))
    return any(one.value == "," and other.value.isupper() for one, other in pairwise(ahead))


def _at_range_of_an_index(reader: Reader, before: Term) -> bool:
    """In P(X_i > 0, 1 \\le i \\le n) the last part is no event: it says for which i the first one holds."""
    indices = set(subscript_letters(before)) - reader.context.bound
    ahead = list(takewhile(lambda token: token.value not in (",", "|", "mid"), reader.level(reader.index)))
    signs = [at for at, token in enumerate(ahead) if token.value in ("lt", "le", "in")]
    may_be_random = len(signs) == 1 and ahead[signs[0]].value != "in" and any(token.value.isupper() for token in ahead)
    if not signs or may_be_random or reader.at("forall") or reader.at_word("for"):
        return False
    subject = ahead[signs[0] + 1 : signs[1]] if len(signs) > 1 else ahead[: signs[0]]
    return len(subject) == 1 and subject[0].value in indices & ranges.INDEX_LETTERS


def has_colon(reader: Reader) -> bool:
    return any(token.value == ":" for token in reader.level(reader.index))


def quantified(reader: Reader, op: str, letters: list[Term], condition: Term, body: Term) -> Term:
    indices = [letter for letter in letters if letter.data in subscript_letters(body)]
    if op == "forall" and condition is TRUE and indices == letters and not reader.context.event:
        return body
    for index in indices:
        # An index starts at 1, and one with no limits at all has the common range.
        bounds = [part for part in conjuncts(lower(condition)) if part.op in ("lt", "le")]
        if index.data not in condition.free:
            condition = all_of(condition, node("le", ONE, index), node("le", index, sym(reader.vocabulary.count)))
        elif any(part.args[0] is index for part in bounds) and not any(part.args[1] is index for part in bounds):
            condition = all_of(node("le", ONE, index), condition)
    condition = all_of(*(node("integer", index) for index in indices), condition)
    body = implies(condition, body) if op == "forall" else all_of(condition, body)
    for letter in reversed(letters):
        body = node(op, letter, body)
    return body


def binding(reader: Reader, among: frozenset[str] | None = None, *, once: bool = False) -> tuple[list[Term], Term]:
    """The letters that `i, j`, `x > 0` or `1 \\le i < j \\le n` introduces, and its condition on them."""
    first = reader.token
    letters: list[Term] = []
    conditions: list[Term] = []
    while True:
        start = reader.index
        subjects = formulas.read_subjects(reader, stop_at_formula=once)
        if reader.at("eq") and sets.at_integer_range(reader, 1):
            reader.advance()
            collection = sets.integer_range(reader)
            conditions += [sets.membership(subject, collection) for subject in subjects]
        elif reader.at(*RELATION_SIGNS):
            reader.index = start
            condition = formulas.clause(reader, lists=True)
            conditions.append(condition)
            subjects = _introduced(reader, condition, among, subjects, letters)
        elif reader.at("in", "notin") or declarations.at_description(reader):
            conditions.append(formulas.predicate(reader, subjects, first))
        letters += [subject for subject in subjects if subject not in letters]
        if once or not reader.accept(",", ":", "row", "and", ";"):
            break
    if not letters or any(letter.op != "sym" for letter in letters):
        raise reader.error("cannot tell which letter is bound here", first)
    return letters, all_of(*conditions)


def _introduced(
    reader: Reader, condition: Term, among: frozenset[str] | None, subjects: list[Term], known: list[Term]
) -> list[Term]:
    links = conjuncts(condition)
    members = list(dict.fromkeys(side for part in links for side in part.args))
    if len(subjects) > 1:
        return subjects
    if len(links) > 1:
        middle = [
            side for side in members if any(p.args[0] is side for p in links) and any(p.args[-1] is side for p in links)
        ]
        return [side for side in middle if side.op == "sym"]
    letters = [side for side in members if side.op == "sym"]
    if known and any(letter.data in condition.free for letter in known):
        return []
    left = links[0].args[0]
    if left.op != "sym" and left.free and not any(letter.data in tuple("ijkl") for letter in letters):
        # In |y - b| <= r the letter on the right is only the radius.
        inner = [part for part in left.walk() if part.op == "sym" and part.data not in reader.context.bound]
        return inner[:1] if len(inner) == 1 or left.op in ("abs", "norm") else []
    if len(letters) == 2 and links[0].op != "eq" and letters[1].data in tuple("ijkl"):
        letters = [letter for letter in letters if letter.data not in reader.context.bound] or letters
    if not letters:
        return [sym(name) for name in sorted(condition.free) if name.isalpha()][:1] if len(condition.free) == 1 else []
    is_pair = among is None and links[0].op != "eq" and "".join(x.data for x in letters) in ("ij", "jk", "kl")
    return letters if is_pair else letters[:1]


def before_colon(reader: Reader) -> tuple[list[Term], Term]:
    letters, condition = binding(reader, frozenset(), once=True)
    while reader.accept(","):
        more, further = binding(reader, frozenset(), once=True)
        letters, condition = letters + more, all_of(condition, further)
    return letters, condition
