"""Relations, connectives, quantifiers and lists of statements."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from derive.notation import declarations, ellipsis, sets
from derive.notation.forms import DOTS, is_formula, joined, node, subscript_letters
from derive.notation.symbols import RELATION_SIGNS
from derive.notation.tokens import Token
from derive.terms import Term
from derive.terms.build import ONE, TRUE, all_of, conjuncts, implies, sym
from derive.terms.lowering import lower
from derive.terms.operators import RELATIONS

if TYPE_CHECKING:
    from derive.notation.expressions import Reader

_MIRRORED = {"gtrsim": "lesssim", "defined": "defines"}
_CONNECTIVE_SIGNS = ("and", "or", "implies", "iff", "follows", ",", ";", "mid")


@dataclass(frozen=True)
class Chain:
    """Members joined by relations. `relations` holds operators, and also gtrsim, asymp and defined (for =:)."""

    members: tuple[Term, ...]
    relations: tuple[str, ...]
    positions: tuple[int, ...]
    """The offset of each relation sign."""
    spans: tuple[tuple[int, int], ...]
    depends: tuple[Term, ...] = ()
    """The letters under a \\lesssim, on which its constant may depend."""

    @property
    def steps(self) -> tuple[Term, ...]:
        """Each link as a formula."""
        links = map(link, self.relations, self.members, self.members[1:])
        return tuple(node(step.op, *step.args, *self.depends) if step.op == "lesssim" else step for step in links)


def link(relation: str, left: Term, right: Term) -> Term:
    if relation == "asymp":
        return node("and", node("lesssim", left, right), node("lesssim", right, left))
    return node(_MIRRORED[relation], right, left) if relation in _MIRRORED else node(relation, left, right)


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
    if term.op in ("sym", "at"):
        return node("event", term)
    raise reader.error("expected an event here, found a number", reader.peek(-1))


def statements(reader: Reader) -> Term:
    """Formulas joined by commas, with the quantifiers and conditions that follow them."""
    first = reader.token
    parts = [formula(reader, lists=True)]
    while True:
        start = reader.index
        separator = reader.accept(",", ";")
        if trailing := _trailing_clause(reader, parts, first):
            parts = trailing
        elif separator and reader.token.kind != "end" and not reader.at("."):
            reader.accept("and")
            parts.append(formula(reader, lists=True))
        else:
            reader.index = start
            break
    return parts[0] if len(parts) == 1 else all_of(*(statement(reader, part, first) for part in parts))


def _trailing_clause(reader: Reader, parts: list[Term], first: Token) -> list[Term] | None:
    """What `for all x > 0`, `if x > 0` or `i = 1, ..., n` makes of the statements before it."""
    if reader.accept_word("as") or (reader.accept_word("almost") and reader.accept_word("surely")):
        return parts
    if reader.accept_word("if", "when", "whenever", "provided"):
        condition = statement(reader, formula(reader, lists=True), first)
        return [*parts[:-1], node("implies", condition, statement(reader, parts[-1], first))]
    is_range = reader.at("eq", offset=1) and reader.at(",", offset=-1) and sets.at_integer_range(reader, 2)
    is_prefix = reader.at("forall") and reader.at(",", ";", offset=-1) and _has_colon(reader)
    if is_prefix or not (is_range or reader.accept("forall") or reader.accept_word("for")):
        return None
    op = "exists" if reader.accept_word("some") else "forall"
    reader.accept_word("all", "every", "each", "any")
    letters, condition = binding(reader, among=parts[-1].free)
    reach = next(
        place for place, part in enumerate(parts) if part.free & {x.data for x in letters} or part is parts[-1]
    )
    if reach < len(parts) - 1 and not all(letter.data in subscript_letters(parts[reach]) for letter in letters):
        reach = len(parts) - 1
    covered = all_of(*(statement(reader, part, first) for part in parts[reach:]))
    return [*parts[:reach], _quantified(reader, op, letters, condition, covered)]


def _has_colon(reader: Reader) -> bool:
    return any(token.value == ":" for token in reader.level(reader.index))


def _quantified(reader: Reader, op: str, letters: list[Term], condition: Term, body: Term) -> Term:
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
        subjects = _subjects(reader, stop_at_formula=once)
        if reader.at("eq") and sets.at_integer_range(reader, 1):
            reader.advance()
            collection = sets.integer_range(reader)
            conditions += [sets.membership(subject, collection) for subject in subjects]
        elif reader.at(*RELATION_SIGNS):
            reader.index = start
            condition = _clause(reader, lists=True)
            conditions.append(condition)
            subjects = _introduced(reader, condition, among, subjects, letters)
        elif reader.at("in", "notin") or declarations.at_description(reader):
            conditions.append(_predicate(reader, subjects, first))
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
    if len(letters) == 2 and links[0].op != "eq" and letters[1].data in tuple("ijkl"):
        letters = [letter for letter in letters if letter.data not in reader.context.bound] or letters
    if not letters:
        return [sym(name) for name in sorted(condition.free) if name.isalpha()][:1] if len(condition.free) == 1 else []
    is_pair = among is None and links[0].op != "eq" and "".join(x.data for x in letters) in ("ij", "jk", "kl")
    return letters if is_pair else letters[:1]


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
    parts = []
    while not parts or reader.accept(op, "vee" if op == "or" else "wedge"):
        parts.append(_connected(reader, "and", lists) if op == "or" else _negated(reader, lists))
    return parts[0] if len(parts) == 1 else Term(op, tuple(statement(reader, part, first) for part in parts))


def _negated(reader: Reader, lists: bool) -> Term:
    first = reader.token
    if reader.accept("not"):
        with reader.within():
            return node("not", statement(reader, _negated(reader, lists), first))
    if reader.at_word("for") and reader.peek().value in ("all", "every", "each", "any"):
        reader.index += 2
    elif not reader.accept("forall", "exists"):
        return _clause(reader, lists)
    letters, condition = _before_colon(reader) if _has_colon(reader) else binding(reader, frozenset(), once=True)
    reader.accept(",", ":", ".")
    reader.accept_word("st")
    if reader.accept_word("such"):
        reader.accept_word("that")
    with reader.within():
        body = statement(reader, formula(reader), first)
    return _quantified(reader, "exists" if first.value == "exists" else "forall", letters, condition, body)


def _before_colon(reader: Reader) -> tuple[list[Term], Term]:
    letters, condition = binding(reader, frozenset(), once=True)
    while reader.accept(","):
        more, further = binding(reader, frozenset(), once=True)
        letters, condition = letters + more, all_of(condition, further)
    return letters, condition


def _subjects(reader: Reader, *, stop_at_formula: bool = False) -> list[Term]:
    first = reader.token
    subjects = [lattice(reader)]
    while not is_formula(subjects[-1]) and reader.at(",", "and") and reader.peek().kind not in ("end", "prose"):
        if stop_at_formula and not (reader.peek().kind == "letter" and reader.at(",", ":", "in", offset=2)):
            if not (reader.peek().kind == "letter" and _has_colon(reader)):
                break
        reader.advance()
        reader.accept("and")
        subjects.append(lattice(reader))
    return fold_families(reader, subjects, first)


def fold_families(reader: Reader, items: list[Term], first: Token) -> list[Term]:
    return ellipsis.families(reader, items, first) if DOTS in items else items


def _clause(reader: Reader, lists: bool) -> Term:
    first = reader.token
    reader.accept_word("let")
    if described := declarations.leading(reader):
        return described
    start = reader.index
    subjects = _subjects(reader) if lists and not reader.context.event else [lattice(reader)]
    if len(subjects) == 1 and reader.accept("subset"):
        return node("implies", as_event(reader, subjects[0]), as_event(reader, lattice(reader)))
    if lists and (signature := declarations.signature(reader, subjects, first)):
        return signature
    if reader.at("in", "notin", "sim", "perp") or declarations.at_description(reader):
        return _predicate(reader, subjects, first)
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
    links = chain(reader, subjects[-1], start)
    if len(subjects) == 1 and any(token.value in ("pm", "mp") for token in reader.tokens[start : reader.index]):
        return _both_signs(reader, links, start)
    if lists and (shared := reader.attempt(lambda: _shared_bounds(reader, links))):
        return shared
    step = links.steps[0]
    heads = [
        declarations.for_each(subject, lambda item: link(links.relations[0], item, links.members[1]))
        for subject in subjects
    ]
    if len(subjects) == 1 and subjects[0].op != "family":
        heads = [step]
    if lists and reader.at_word("integer", "integers", "real", "reals"):
        described = subjects if len(links.members) == 2 and subjects[0].free else [links.members[1]]
        return all_of(*heads, *links.steps[1:], declarations.read(reader, described, first))
    return joined("and", [*heads, *links.steps[1:]])


def _both_signs(reader: Reader, upper: Chain, start: int) -> Term:
    """`x = \\pm 1` holds for one sign, and `(a \\pm b)^2 = a^2 \\pm 2ab + b^2` for each."""
    signs = [token for token in reader.tokens[start : reader.index] if token.value in ("pm", "mp")]
    if any(member.ops & RELATIONS for member in upper.members):
        if not reader.expanded.issuperset(sign.start for sign in signs):
            raise reader.error("write each sign as a statement of its own", signs[0])
        return joined("and", list(upper.steps))
    reader.index = start
    with reader.within(lower_signs=True):
        flipped = chain(reader, lattice(reader), start)
    changed = [one is not other for one, other in zip(upper.members, flipped.members, strict=True)]
    is_choice = upper.relations == ("eq",) and changed == [False, True] and upper.members[0].op in ("sym", "at")
    if not (is_choice or sum(changed) > 1 or "eq" not in upper.relations):
        raise reader.error("ambiguous: this may hold for one sign or for both; write each case", signs[0])
    reader.expanded.update(sign.start for sign in signs)
    return Term("or" if is_choice else "and", (*upper.steps, *flipped.steps))


def _shared_bounds(reader: Reader, lower: Chain) -> Term | None:
    """Read the rest of `0 < a, b < 1`, where both letters lie between both limits."""
    first = reader.token
    low, subject = lower.members[0], lower.members[-1]
    if len(lower.members) != 2 or low.free or subject.op not in ("sym", "at") or reader.context.event:
        return None
    if lower.relations[0] not in ("lt", "le") or not reader.accept(","):
        return None
    subjects = [subject]
    while len(subjects) == 1 or reader.accept(","):
        subjects.append(lattice(reader))
    upper = reader.accept("lt", "le")
    if upper is None or any(item.op not in ("sym", "at", "dots") for item in subjects):
        return None
    high = reader.number()
    if reader.at(*RELATION_SIGNS) or not reader.guess("list", first, True, "both limits were taken for each letter"):
        return None

    def bounded(item: Term) -> Term:
        return all_of(node(lower.relations[0], low, item), node(upper.value, item, high))

    return all_of(*(declarations.for_each(item, bounded) for item in fold_families(reader, subjects, first)))


def _predicate(reader: Reader, subjects: list[Term], first: Token) -> Term:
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


def chain(reader: Reader, head: Term, start: int) -> Chain:
    """The relations and members that follow `head`, which began at token `start`."""
    members, relations, positions = [head], [], []
    spans = [(reader.tokens[start].start, reader.peek(-1).end)]
    depends: list[Term] = []
    while sign := reader.accept(*RELATION_SIGNS):
        if sign.value in ("lesssim", "gtrsim") and reader.accept("_"):
            depends += reader.arguments() if reader.at("{", "(") else [reader.argument()]
            if any(letter.op != "sym" for letter in depends):
                raise reader.error("a constant may depend only on letters", sign)
        first = reader.token
        members.append(reader.value(lattice(reader, after_relation=True), first))
        relations.append(sign.value)
        positions.append(sign.start)
        spans.append((first.start, reader.peek(-1).end))
    if relations:
        reader.value(head, reader.tokens[start])
    return Chain(tuple(members), tuple(relations), tuple(positions), tuple(spans), tuple(depends))


def lattice(reader: Reader, *, after_relation: bool = False) -> Term:
    """Sums joined by \\vee and \\wedge as numbers, or by \\cup, \\cap and \\setminus as events."""
    first = reader.token
    parts, signs = [reader.sum()], set()
    while reader.at("vee", "wedge", "cup", "cap", "setminus"):
        if reader.at("vee", "wedge") and _is_connective(reader, parts[-1], after_relation):
            break
        signs.add(reader.advance().value)
        parts.append(reader.sum())
    if not signs:
        return parts[0]
    if len(signs) > 1:
        raise reader.error("ambiguous: add brackets to say which operation comes first", first)
    sign = signs.pop()
    if sign in ("vee", "wedge"):
        if any(part.op == "add" for part in parts):
            message = "\\vee and \\wedge may bind more or less tightly than a sum; add brackets"
            if not reader.guess("lattice", first, True, message, doubtful=reader.peek(-1).value != ")"):
                raise reader.error(message, first)
        return Term("max" if sign == "vee" else "min", tuple(reader.value(part, first) for part in parts))
    if DOTS in parts and sign != "setminus":
        folded = ellipsis.fill(reader, "union" if sign == "cup" else "intersection", parts, first)
        return folded.with_args((folded.args[0], as_event(reader, folded.args[1]), *folded.args[2:]))
    events = [as_event(reader, part) for part in parts]
    if sign == "setminus":
        return node("and", events[0], *(node("not", event) for event in events[1:]))
    return Term("or" if sign == "cup" else "and", tuple(events))


def _is_connective(reader: Reader, left: Term, after_relation: bool) -> bool:
    """Tell `x > 0 \\wedge y > 0` from `0 \\le x \\wedge y \\le x`."""
    if is_formula(left):
        return True
    ahead = (t.value for t in reader.level(reader.index) if t.value in (*RELATION_SIGNS, *_CONNECTIVE_SIGNS, "in"))
    if not after_relation or next(ahead, ",") in _CONNECTIVE_SIGNS:
        return False
    message = "this sign may join two statements or take a minimum or maximum; add brackets"
    return reader.context.event or not left.free or reader.guess("lattice", reader.token, False, message, doubtful=True)
