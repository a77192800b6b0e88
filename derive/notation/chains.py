"""Members joined by relations."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from derive.notation import declarations, ellipsis, formulas
from derive.notation.forms import DOTS, is_formula, joined, node
from derive.notation.symbols import RELATION_SIGNS
from derive.terms import Term
from derive.terms.build import all_of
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

    def first_step_from(self, subject: Term) -> Term:
        return replace(self, members=(subject, self.members[1])).steps[0]


def link(relation: str, left: Term, right: Term) -> Term:
    if relation == "asymp":
        return node("and", node("lesssim", left, right), node("lesssim", right, left))
    return node(_MIRRORED[relation], right, left) if relation in _MIRRORED else node(relation, left, right)


def both_signs(reader: Reader, upper: Chain, start: int) -> Term:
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


def shared_bounds(reader: Reader, lower: Chain) -> Term | None:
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

    return all_of(*(declarations.for_each(item, bounded) for item in formulas.fold_families(reader, subjects, first)))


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
    parts = [reader.sum()]
    signs: set[str] = set()
    while reader.at("vee", "wedge", "cup", "cap", "setminus"):
        if reader.at("vee", "wedge") and _is_connective(reader, parts[-1], after_relation):
            break
        if reader.at("cup", "cap") and reader.context.event and _joins_relations(reader, parts[-1], after_relation):
            signs |= {reader.token.value} if signs else set()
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
        return folded.with_args((folded.args[0], formulas.as_event(reader, folded.args[1]), *folded.args[2:]))
    events = [formulas.as_event(reader, part) for part in parts]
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


def relation_follows(reader: Reader) -> bool:
    """Whether the event after this \\cup or \\cap is written as a relation."""
    ends = (*RELATION_SIGNS, "in", "notin", *_CONNECTIVE_SIGNS, "cup", "cap", "|")
    first = next((token.value for token in reader.level(reader.index + 1) if token.value in ends), ",")
    return first in (*RELATION_SIGNS, "in", "notin") or (first == "|" and reader.at("|", offset=1))


def _joins_relations(reader: Reader, left: Term, after_relation: bool) -> bool:
    """Tell `X > 1 \\cap Y > 2` and `X > 1 \\cap B` from `S = A \\cap B`."""
    may_be_a_set = left.op in ("sym", "at") and left.data.isupper()
    return relation_follows(reader) or (after_relation and not may_be_a_set)
