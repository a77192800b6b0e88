"""Signs, in its form alone, that a step was meant to hold for all values of its letters."""

import re
from collections import Counter

from derive.terms import Term
from derive.terms.build import ZERO, summands
from derive.terms.inspection import only_difference
from derive.terms.lowering import lower
from derive.terms.operators import RANGED, SCOPE
from derive.terms.randomness import AVERAGES
from derive.terms.term import head_name

_SWAPPED = {"le": "ge", "lt": "ge", "ge": "le", "gt": "le", "lesssim": "ge"}
_ACCENT = r"\\(?:bar|overline|hat|tilde|vec|mathbf)"
_APPLIED = re.compile(
    r"(?<![A-Za-z\\_^])(?P<name>\\[A-Za-z]+|[A-Za-z])(?:[_^](?:\w|\{[^{}]*\}))? ?"
    rf"(?:\\left)?[(\[] ?(?P<inside>\d+|(?:{_ACCENT} ?\{{?)?\\?[A-Za-z]+\}}?) ?(?:\\right)?[)\]]"
)
_WEAKER = {"lt": "le", "gt": "ge"}


def _unknowns(term: Term) -> set[Term | str]:
    """What a side is made of: letters and sequences by name, and averages and unknown functions as they stand."""
    if term.op in AVERAGES or term.op == "call" or (term.op == "at" and not any(arg.free for arg in term.args)):
        return {term}
    if term.op in ("sym", "at"):
        return {head_name(term), *(name for arg in term.args for name in arg.free)}
    found: set[Term | str] = set().union(*map(_unknowns, term.args))
    return found - {term.args[0].data} if term.op in SCOPE else found


def _entries(term: Term) -> set[Term]:
    return {node for node in term.walk() if node.op == "at" and node.free <= term.free}


def is_balanced(statement: Term) -> bool:
    """Both sides are made of the same unknowns, so nothing was put in from elsewhere."""
    left, right = statement.args[0], statement.args[-1]
    return _unknowns(left) == _unknowns(right) and _entries(left) == _entries(right)


def may_be_normalised(statement: Term) -> bool:
    """An unknown function or a probability under a sum or an integral may be a density, with total 1 and mean mu."""

    def weighted(term: Term) -> bool:
        return any(node.op in ("sum", "integral") and node.args[1].ops & {"call", "P"} for node in term.walk())

    parts = [part for side in statement.args for part in summands(side)]
    return weighted(statement) and (r"\mu" in statement.free or not all(map(weighted, parts)))


def is_scalar(term: Term) -> bool:
    return not term.ops & (AVERAGES | {"call", "norm", "inner"})


def is_near_miss(statement: Term, repair: Term, *, moves: bool = False) -> bool:
    """Whether a repair changed only a sign, a number or a direction. Another letter might be another fact.

    So might another argument of a function or a sequence, unless it `moves`.
    """

    def applications(term: Term) -> set[Term]:
        return {node for node in term.walk() if node.op == "call"} | _entries(term)

    ours, theirs = (each.args[-1] if each.op in ("implies", "iff") else each for each in (statement, repair))
    same_kind = theirs.op == ours.op or ours.op != "eq"
    same_names = all(one.free == other.free for one, other in zip(statement.args, repair.args, strict=False))
    # The k of k/n may grow with n.
    has_constants_only = all(name in "abc" or name.startswith("\\") for name in statement.free)
    vanishes = statement.args[0].op == "limit" and repair.args[-1] is ZERO and has_constants_only
    cancels = lower(repair.args[-1]) is ZERO and lower(statement.args[-1]) is not ZERO
    drops_a_term = (cancels or _brings_in_a_zero(statement, repair)) and not vanishes
    return (
        same_kind
        and same_names
        and not drops_a_term
        and not _cancels_a_name(statement, repair)
        and not any(
            _is_negative(node.args[3]) for node in set(repair.walk()) - set(statement.walk()) if node.op in RANGED
        )
        and (moves or applications(statement) == applications(repair))
        and _averages(statement) == _averages(repair)
        and not _states_another_value(statement, repair)
    )


def _brings_in_a_zero(statement: Term, repair: Term) -> bool:
    """As a term, or as a factor."""
    factors = [sum(node.op == "mul" and ZERO in node.args for node in each.walk()) for each in (statement, repair)]
    return ("num", 0) in symbols_of(repair) - symbols_of(statement) or factors[1] > factors[0]


def _states_another_value(statement: Term, repair: Term) -> bool:
    """P(X = 2) = 0.3 is no miscopy of P(X = 1) = 0.3."""
    left, right = statement.args[0], statement.args[-1]
    return left.op in AVERAGES and not right.ops & AVERAGES and repair.args[0] is not left


def _cancels_a_name(statement: Term, repair: Term) -> bool:
    """Dividing by a letter of one side alone supposes that it is 1, which is a fact and not a slip."""
    left, right = statement.args[0], statement.args[-1]
    added = symbols_of(repair) - symbols_of(statement)
    return any(("sym", name) in added for name in left.free ^ right.free)


def _is_negative(end: Term) -> bool:
    """Such an upper limit makes its sum vanish."""
    return all("neg" in part.ops for part in summands(end))


def _averages(term: Term) -> int:
    return (term.op in AVERAGES) + sum(map(_averages, term.args)) if term.ops & AVERAGES else 0


def replaced_name(left: Term, right: Term) -> Term | None:
    """The name, if the sides differ only in that one has a name where the other has a formula in other names."""
    if pair := only_difference(left, right):
        return replaced_name(*pair)
    for name, value in ((left, right), (right, left)):
        if name.op in ("sym", "at") and len(value.free) > 1 and not name.free & value.free:
            return name
    return None


def has_a_ratio_of_increments(statement: Term) -> bool:
    """As in δy/δx, which is often typed for a derivative."""
    quotients = (node.args for node in statement.walk() if node.op == "div")
    leading = ({side.args[0].data if side.op == "mul" else None for side in sides} for sides in quotients)
    return any(letters in ({r"\delta"}, {r"\Delta"}) for letters in leading)


def may_be_applied(text: str, statement: Term) -> str | None:
    """A name that was read as a factor, though a bracket around one letter, or always around one number, follows it."""
    products = (node for node in statement.walk() if node.op == "mul")
    bases = (arg.args[0] if arg.op == "pow" else arg for node in products for arg in node.args)
    factors = {base.data.partition("_")[0] for base in bases if base.op in ("sym", "at")}
    for match in _APPLIED.finditer(text):
        name = match["name"]
        bare = re.search(rf"(?<![A-Za-z\\]){re.escape(name)}(?![A-Za-z])", _APPLIED.sub(" ", text))
        if name in factors and not (bare and match["inside"].isdigit()) and f"{name}()" not in statement.free:
            return name
    return None


def differ_in_one_symbol(one: Term, other: Term) -> bool:
    """In whatever order the symbols stand."""
    ours, theirs = symbols_of(one), symbols_of(other)
    return (ours - theirs).total() == (theirs - ours).total() == 1


def symbols_of(term: Term) -> Counter[tuple[str, object]]:
    return sum(map(symbols_of, term.args), Counter([(term.op, term.data)]))


def with_sides_swapped(inequality: Term) -> Term:
    return Term(_SWAPPED[inequality.op], inequality.args)


def weakened(statement: Term) -> Term:
    """With < as <=, also on each side of an arrow."""
    if statement.op in ("implies", "iff", "and"):
        return statement.with_args(tuple(map(weakened, statement.args)))
    return Term(_WEAKER[statement.op], statement.args) if statement.op in _WEAKER else statement
