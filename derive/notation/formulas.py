"""Relations, connectives, quantifiers and lists of statements."""

from __future__ import annotations

from itertools import takewhile
from typing import TYPE_CHECKING

from derive.notation import chains, declarations, ellipsis, events, quantifiers, sets
from derive.notation.forms import DOTS, is_formula, joined, node
from derive.notation.symbols import RELATION_SIGNS
from derive.notation.tokens import Token
from derive.terms import Term
from derive.terms.build import all_of, sym

if TYPE_CHECKING:
    from derive.notation.expressions import Reader


def statement(reader: Reader, term: Term, first: Token) -> Term:
    if reader.context.event:
        return as_event(reader, term)
    if not is_formula(term):
        raise reader.error("expected a statement here, found an expression with no relation", first)
    return term


def as_event(reader: Reader, term: Term) -> Term:
    if is_formula(term):
        return term
    if term.op == "pow" and term.args[1] in (sym("c"), sym("C")):
        return node("not", as_event(reader, term.args[0]))
    if term.op in ("sym", "at") and term.data.startswith("\\bar{") and term.data.endswith("}"):
        return node("not", node("event", Term(term.op, term.args, term.data[5:-1])))
    if complemented := events.unprimed(reader, term):
        return node("not", node("event", complemented))
    if term.op in ("sym", "at"):
        return node("event", term)
    if reader.context.event and (sides := events.difference(term)):
        return node("and", as_event(reader, sides[0]), node("not", as_event(reader, sides[1])))
    if term.op == "mul" and reader.context.event:
        return Term("and", tuple(as_event(reader, factor) for factor in term.args))
    raise reader.error("expected an event here, found a number", reader.peek(-1))


def statements(reader: Reader) -> Term:
    """Formulas joined by commas, with the quantifiers and conditions that follow them."""
    first = reader.token
    parts = [formula(reader, lists=True)]
    while True:
        start = reader.index
        separator = reader.accept(",", ";")
        if trailing := quantifiers.trailing_clause(reader, parts, first):
            parts = trailing
        elif separator and reader.token.kind != "end" and not reader.at("."):
            reader.accept("and")
            parts.append(formula(reader, lists=True))
        else:
            reader.index = start
            break
    if reader.context.event and DOTS in parts and all(is_formula(part) or part is DOTS for part in parts):
        return ellipsis.fill(reader, "intersection", parts, first)
    return parts[0] if len(parts) == 1 else all_of(*(statement(reader, part, first) for part in parts))


def formula(reader: Reader, *, lists: bool = False) -> Term:
    """An expression or a formula. With `lists`, one relation may have several subjects: a, b > 0."""
    first = reader.token
    if reader.accept_word("if"):
        premise = statement(reader, formula(reader, lists=True), first)
        reader.accept(",")
        reader.accept_word("then")
        with reader.within():
            return node("implies", premise, statement(reader, formula(reader, lists=lists), first))
    parts, arrows = [_connected(reader, "or", lists)], []
    while arrow := reader.accept("implies", "iff", "follows"):
        arrows.append(arrow.value)
        parts.append(_connected(reader, "or", lists))
    if not arrows:
        return parts[0]
    parts = [statement(reader, part, first) for part in parts]
    steps = zip(arrows, parts, parts[1:], strict=False)
    return joined("and", [node("implies", b, a) if op == "follows" else node(op, a, b) for op, a, b in steps])


def _connected(reader: Reader, op: str, lists: bool) -> Term:
    first = reader.token
    parts: list[Term] = []
    while not parts or reader.accept(op, "vee" if op == "or" else "wedge") or _accept_set_sign(reader, op, parts[-1]):
        parts.append(_connected(reader, "and", lists) if op == "or" else _negated(reader, lists))
    return parts[0] if len(parts) == 1 else Term(op, tuple(statement(reader, part, first) for part in parts))


def _accept_set_sign(reader: Reader, op: str, before: Term) -> Token | None:
    """Inside a probability, \\cap and \\cup join relations. In `X \\in A \\cap B` they join sets."""
    if not (reader.context.event and reader.at("cup" if op == "or" else "cap")):
        return None
    ahead = takewhile(lambda token: token.value not in (",", "mid"), reader.level(reader.index))
    if {"cup", "cap"} <= {token.value for token in ahead}:
        raise reader.error("ambiguous: add brackets to say which operation comes first")
    return reader.advance() if "in" not in before.ops or chains.relation_follows(reader) else None


def _negated(reader: Reader, lists: bool) -> Term:
    first = reader.token
    if not events.at_complement(reader) and reader.accept("not"):
        with reader.within():
            return node("not", statement(reader, _negated(reader, lists), first))
    if reader.at_word("for") and reader.peek().value in ("all", "every", "each", "any"):
        reader.index += 2
    elif not reader.accept("forall", "exists"):
        return clause(reader, lists)
    letters, condition = (
        quantifiers.before_colon(reader)
        if quantifiers.has_colon(reader)
        else quantifiers.binding(reader, frozenset(), once=True)
    )
    reader.accept(",", ":", ".")
    reader.accept_word("st")
    if reader.accept_word("such"):
        reader.accept_word("that")
    with reader.within():
        body = statement(reader, formula(reader), first)
    return quantifiers.quantified(reader, "exists" if first.value == "exists" else "forall", letters, condition, body)


def read_subjects(reader: Reader, *, stop_at_formula: bool = False) -> list[Term]:
    first = reader.token
    subjects = [chains.lattice(reader)]
    while not is_formula(subjects[-1]) and reader.at(",", "and") and reader.peek().kind not in ("end", "prose"):
        is_bound_too = reader.peek().kind == "letter" and (
            reader.at(",", ":", "in", offset=2) or quantifiers.has_colon(reader)
        )
        if stop_at_formula and not is_bound_too:
            break
        reader.advance()
        reader.accept("and")
        subjects.append(chains.lattice(reader))
    return fold_families(reader, subjects, first)


def fold_families(reader: Reader, items: list[Term], first: Token) -> list[Term]:
    return ellipsis.families(reader, items, first) if DOTS in items else items


def clause(reader: Reader, lists: bool) -> Term:
    first = reader.token
    reader.accept_word("let")
    if described := declarations.leading(reader):
        return described
    start = reader.index
    subjects = read_subjects(reader) if lists and not reader.context.event else [chains.lattice(reader)]
    if len(subjects) == 1 and reader.accept("subset"):
        return node("implies", as_event(reader, subjects[0]), as_event(reader, chains.lattice(reader)))
    if lists and (signature := declarations.signature(reader, subjects, first)):
        return signature
    if reader.at("in", "notin", "sim", "perp") or declarations.at_description(reader):
        return predicate(reader, subjects, first)
    if not reader.at(*RELATION_SIGNS) or (reader.context.angle and reader.at("gt")):
        if len(subjects) > 1 or subjects[0].op == "family":
            raise reader.error("a list needs a relation or a description after it", first)
        return subjects[0]
    if reader.at("eq") and sets.at_integer_range(reader, 1) and lists:
        reader.advance()
        collection = sets.integer_range(reader)
        return all_of(*(sets.membership(subject, collection) for subject in subjects))
    if len(subjects) > 1 and not all(subject.free for subject in subjects):
        raise reader.error("ambiguous: this comma may separate a list or the digits of a number", first)
    links = chains.chain(reader, subjects[-1], start)
    if len(subjects) == 1 and any(token.value in ("pm", "mp") for token in reader.tokens[start : reader.index]):
        return chains.both_signs(reader, links, start)
    if lists and (shared := reader.attempt(lambda: chains.shared_bounds(reader, links))):
        return shared
    heads = [declarations.for_each(subject, links.first_step_from) for subject in subjects]
    if lists and reader.at_word("integer", "integers", "real", "reals"):
        letters = subjects if len(links.members) == 2 and subjects[0].free else [links.members[1]]
        return all_of(*heads, *links.steps[1:], declarations.read(reader, letters, first))
    return joined("and", [*heads, *links.steps[1:]])


def predicate(reader: Reader, subjects: list[Term], first: Token) -> Term:
    if any(map(is_formula, subjects)) and not reader.at("perp"):
        raise reader.error("only names and expressions can be described, and this is a statement", first)
    if len(subjects) == 1 and subjects[0].op in ("product", "sum") and reader.at_word("iid", "independent", "are"):
        # X_1 \dots X_n, written with no commas.
        subjects = [Term("family", subjects[0].args)] if first.kind == "letter" and _dots_alone(reader) else subjects
    if sign := reader.accept("in", "notin"):
        collection = sets.read(reader)
        if sign.value == "notin":
            return all_of(*(node("not", sets.membership(reader.value(item), collection)) for item in subjects))
        return all_of(*(declarations.for_each(item, lambda x: sets.membership(x, collection)) for item in subjects))
    return declarations.read(reader, subjects, first)


def _dots_alone(reader: Reader) -> bool:
    return not any(token.value in ("+", "*") for token in reader.tokens[: reader.index])
