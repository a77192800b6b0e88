"""What a step may have been before one slip of the pen."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import islice

from derive.document.evidence import is_scalar
from derive.notation.forms import is_formula
from derive.refute import edits
from derive.refute.edits import Edit, Site
from derive.terms import Term
from derive.terms.build import ONE, TWO, factors_of
from derive.terms.inspection import sorted_under
from derive.terms.operators import REVERSED, SCOPE
from derive.terms.randomness import AVERAGES, exposed

_MOST_SITES, _MOST_REWRITTEN = 80, 80
_LARGEST_PIECE = 5
_LONG = 25
_UNORDERED = frozenset({"add", "mul"})
_OTHER_EDGE = {"lt": "le", "le": "lt", "gt": "ge", "ge": "gt"}
_DUAL = {"and": "or", "or": "and"}


def plain_slips(statement: Term) -> Iterator[Edit]:
    """A sign, a number, an index or an event. No fact about the letters would have such an effect."""
    sites = _sites(statement)
    found = (
        edit
        for kind in (
            edits.sign_edits,
            _numbers,
            edits.exponent_edits,
            edits.index_edits,
            edits.inversions,
            _of_its_shape,
        )
        for site in sites
        for edit in kind(site)
    )
    if not _shares_a_chance(statement):
        conditional = (node for node in statement.walk() if node.op == "P" and len(node.args) == 2)
        events = list(dict.fromkeys(arg for node in conditional for arg in node.args if is_formula(arg)))
        yield from (edit for site in sites for edit in _events(site, events))
    yield from (edit for site in sites for edit in _conditions_turned(site))
    yield from found
    yield from (edit for site in sites for edit in _powers_of_means(site))
    yield from _lost_exponents(statement, sites)


def rewritten(found: Iterable[Edit], rewrite: Callable[[Term], Term | None]) -> tuple[Edit, ...] | None:
    """Edits of what the author wrote, each under the convention that the step is judged by.

    None if one of them copies one side to the other, which is no law.
    """
    chosen = list(islice(found, _MOST_REWRITTEN))
    if any(is_a_copy(each.statement) for each in chosen):
        return None
    return tuple(replace(each, statement=form) for each in chosen if (form := rewrite(each.statement))) or None


def is_a_copy(statement: Term) -> bool:
    return len({sorted_under(side, _UNORDERED) for side in statement.args}) == 1


def misplaced_pieces(statement: Term) -> Iterator[Edit]:
    """A letter or a piece that is lost, added or put for another, where both sides keep all their letters.

    Under a sum or a mean a piece may vanish, and one random variable may do for another, so those are left out.
    """
    names = statement.args[0].free
    # Short polynomials are near each other by chance.
    if (
        names != statement.args[1].free
        or _shares_a_chance(statement)
        or (is_scalar(statement) and statement.size < _LONG)
    ):
        return
    averaged = {name for node in statement.walk() if node.op in AVERAGES for arg in node.args for name in exposed(arg)}
    random = {name for name in averaged if not name.islower() or len(name) > 1}
    shielded = [node for node in statement.walk() if node.op in (*SCOPE, "E", "Var", "Cov")]
    hidden = {part for node in shielded for arg in node.args for part in arg.walk() if part.args}
    sites = [site for site in _sites(statement) if site.parent not in (*hidden, *shielded)]
    pieces = dict.fromkeys(site.term for site in sites if site.term.size <= _LARGEST_PIECE and site.term.free)
    chances = [Term("P", (arg,)) for node in statement.walk() if node.op == "P" for arg in node.args if is_formula(arg)]
    values = [piece for piece in pieces if not piece.free & random and not is_formula(piece)]
    for site in (site for site in sites if not is_formula(site.term)):
        found = list(edits.shape_edits(site))
        if site.term in values:
            found += (site.edit(other, "a miscopy") for other in values if other is not site.term)
        if site.is_part or site.parent.op == "div":
            factors = dict.fromkeys((*values, *chances))
            found += (site.edit(Term("mul", (*factors_of(site.term), each)), "a lost factor") for each in factors)
        yield from (each for each in found if all(side.free == names for side in each.statement.args))


def _shares_a_chance(statement: Term) -> bool:
    """Such a step may say that two events are equally likely."""
    left, right = ({node for node in side.walk() if node.op == "P"} for side in statement.args)
    return bool(left & right)


def _sites(statement: Term) -> list[Site]:
    return sorted(edits.sites(statement), key=lambda site: site.depth)[:_MOST_SITES]


def _of_its_shape(site: Site) -> Iterator[Edit]:
    term = site.term
    if term.op == "mul" and [each.op for each in term.args] == ["num", "sym"] and term.args[1].data in "nkN":
        yield site.edit(Term("pow", term.args), "an exponent")
    if term.op == "integral":
        yield site.edit(term.with_args((*term.args[:2], term.args[3], term.args[2])), "the order of the limits")
    if (
        term.op == "add"
        and len(term.args) == 2
        and term.args[0].op == "sym"
        and site.parent.op == "mul"
        and term.args[1] in (ONE, edits.negated(ONE))
    ):
        yield site.edit(term.args[0], "off by one")


def _numbers(site: Site) -> Iterator[Edit]:
    term = site.term
    if term.op == "num" and not site.is_index:
        values = (term.data + 1, term.data - 1, term.data * 2, term.data / 2)
        whole = (value for value in values if value > 0 and value.denominator == 1)
        yield from (site.edit(edits.written_number(value), "a number") for value in whole)
    elif site.is_part and term.free and not site.is_index and not is_formula(term):
        yield from (site.edit(edits.scaled(term, by), f"a factor of {by}") for by in (Fraction(2), Fraction(1, 2)))


def _lost_exponents(statement: Term, sites: list[Site]) -> Iterator[Edit]:
    """As in (a/k)^n = a^n/k."""
    left = statement.args[0]
    exponents = dict.fromkeys(each.args[1] for each in left.walk() if each.op == "pow" and each.args[1].op == "sym")
    for site in (each for each in sites if each.parent.op in ("mul", "div") and each.term.size == 1):
        yield from (
            site.edit(Term("pow", (site.term, each)), "an exponent") for each in exponents if each is not site.term
        )


def _powers_of_means(site: Site) -> Iterator[Edit]:
    term = site.term
    if term.op == "pow" and term.args[0].op == "E" and len(term.args[0].args) == 1:
        yield site.edit(Term("E", (Term("pow", (term.args[0].args[0], term.args[1])),)), "the place of a power")
    if term.op == "E" and len(term.args) == 1 and term.args[0].op == "pow" and term.args[0].args[1] is TWO:
        yield site.edit(Term("pow", (Term("E", term.args[0].args[:1]), TWO)), "the place of a power")


def _events(site: Site, events: list[Term]) -> Iterator[Edit]:
    chance = site.term
    if chance.op != "P":
        return
    whole = replace(site, parent=Term("eq", (chance, chance)))
    for at, event in enumerate(chance.args):
        yield from (whole.edit(edits.with_arg(chance, at, other), "an event") for other in _near_events(event))
    if len(chance.args) == 1 and chance.args[0] in events:
        yield from (whole.edit(chance.with_args((each,)), "an event") for each in events if each not in chance.args)


def _conditions_turned(site: Site) -> Iterator[Edit]:
    chance = site.term
    if chance.op != "P" or len(chance.args) != 2:
        return
    event, condition = chance.args
    # A letter after the bar is read as a name, which may be that of an event.
    if event.op == "event" and condition.op in ("sym", "at"):
        turned = chance.with_args((event.with_args((condition,)), *event.args))
    else:
        turned = chance.with_args((condition, event))
    if is_formula(turned.args[0]):
        yield replace(site, parent=Term("eq", (chance, chance))).edit(turned, "the condition")


def _near_events(event: Term) -> Iterator[Term]:
    if event.op in REVERSED:
        yield from (Term(op, event.args) for op in (REVERSED[event.op], _OTHER_EDGE[REVERSED[event.op]]))
    elif event.op in ("not", "event"):
        yield event.args[0] if event.op == "not" else Term("not", (event,))
    elif event.op in _DUAL:
        yield Term(_DUAL[event.op], event.args)
        for at, part in enumerate(event.args):
            yield from (edits.with_arg(event, at, other) for other in _near_events(part))
