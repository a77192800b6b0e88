"""Names that stand for formulas, and putting the formulas in their place."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from derive.document.members import is_atom, letters_in
from derive.terms import Term
from derive.terms.build import ONE, ZERO, sym
from derive.terms.operators import SCOPE
from derive.terms.randomness import AVERAGES
from derive.terms.substitution import substitute

LARGEST_UNFOLDED = 1_500
NAMES = ("sym", "at", "call")
_INDICES = frozenset("ijk")
_QUANTITIES = AVERAGES | {"sum", "integral", "norm", "inner", "derivative"}


@dataclass(frozen=True)
class Pattern:
    """`left` is `value` for all values of the parameters that meet the condition."""

    left: Term
    value: Term
    parameters: tuple[Term, ...] = ()
    condition: Term | None = None

    @property
    def is_name(self) -> bool:
        return is_name(self.left)


def is_name(term: Term) -> bool:
    return term.op in NAMES and not is_atom(term)


def is_quantity(term: Term) -> bool:
    """Something whose value a text may state, where derive could not work it out."""
    squared = (
        term.op == "pow"
        and term.args[1].op == "num"
        and (term.args[0].op == "E" or (term.args[0].op == "sym" and term.args[0].data.startswith(("\\sigma", "s"))))
    )
    is_a_logarithm = term.op == "log" and term.args[0].op == "sym" and term.args[0].data in ("L", r"\mathcal{L}")
    return squared or is_a_logarithm or term.op in _QUANTITIES or term.op in NAMES


def main_piece(pattern: Pattern) -> tuple[Term, Term | None] | None:
    """The one formula of a function that is constant elsewhere, and where it holds."""
    return varying_case(pattern.value) if pattern.value.op == "cases" else (pattern.value, pattern.condition)


def varying_case(cases: Term) -> tuple[Term, Term] | None:
    pieces = list(zip(cases.args[::2], cases.args[1::2], strict=True))
    varying = [piece for piece in pieces if piece[0].op != "num"] or [piece for piece in pieces if piece[0].data]
    return varying[0] if len(varying) == 1 else None


def pattern_of(left: Term, value: Term, condition: Term | None = None) -> Pattern | None:
    """None if the value refers to what it would define."""
    if names := _numbered_arguments(left, value):
        left, value = (substitute(each, names, tidy=False) for each in (left, value))
        condition = condition and substitute(condition, names, tidy=False)
    head = (left.op, left.data)
    varies = left.op in NAMES and any(arg.free for arg in left.args)
    if left in value.walk() or (varies and any((node.op, node.data) == head for node in value.walk())):
        return None
    if is_atom(left):
        return Pattern(left, value)
    mentioned = value.free.union(*(letters_in(node.data) for node in value.walk() if is_atom(node)))
    subscripts = [arg for node in left.walk() if node.op == "at" for arg in node.args]
    arguments = list(left.args) if left.op == "call" else []
    if left.op == "P" and left.args[0].op in ("eq", "le", "lt", "ge", "gt"):
        arguments = [arg for arg in left.args[0].args[1:] if arg.op == "sym" and arg.data.islower()]
    if left.op == "E" and left.args[0].op == "pow" and left.args[0].args[0].op == "sym":
        arguments = [left.args[0].args[1]]
    letters = dict.fromkeys(arg for arg in (*arguments, *subscripts) if arg.op == "sym" and arg.data in left.free)
    general = [arg for arg in letters if arg.data in mentioned or (arg in subscripts and arg.data in _INDICES)]
    if any(is_atom(node) for node in value.walk()) or len(set(arguments)) < len(arguments):
        general = []
    return Pattern(left, value, tuple(general), condition if general else None)


def has_numbered_arguments(call: Term) -> bool:
    """As f(x_1, x_2) has. A single x_0 is more often a point than a variable."""
    are_numbered = all(arg.op == "at" and len(arg.args) == 1 and arg.args[0].op == "num" for arg in call.args)
    return call.op == "call" and are_numbered and len({arg.data for arg in call.args}) == 1 < len(set(call.args))


def _numbered_arguments(left: Term, value: Term) -> dict[Term, Term]:
    if not has_numbered_arguments(left) or _has_other_entries(value, left.args[0]):
        return {}
    return {arg: sym(f"{arg.data}_{{{arg.args[0].data}}}") for arg in left.args}


def _has_other_entries(term: Term, entry: Term) -> bool:
    """An x_i may be the x_1."""
    return any((node.op, node.data) == ("at", entry.data) and node.args[0].free for node in term.walk())


def _in_its_entry(derivative: Term) -> Term:
    """In a formula that has just been put in under d/dx_1, the x_1 is what varies."""
    letter, body, point = derivative.args
    is_waiting = point.op == "at" and letter.data not in body.free and not point.args[0].free
    if not is_waiting or body.op != "mul" or body.args[0] is not ONE or _has_other_entries(body, point):
        return derivative
    return derivative.with_args((letter, substitute(body, {point: letter}, tidy=False), point))


def unfold(term: Term, patterns: Sequence[Pattern]) -> tuple[Term, tuple[Pattern, ...]]:
    """The term with every pattern put in, later ones first, and those that were used.

    After y = x^2, the y in dy/dx or under an integral over x varies with x, so a binder may capture a value's letter.
    """
    return _unfolded(term, tuple(patterns)) if patterns else (term, ())


@lru_cache(maxsize=4096)
def _unfolded(term: Term, patterns: tuple[Pattern, ...]) -> tuple[Term, tuple[Pattern, ...]]:
    used: dict[Pattern, None] = {}
    names = {name for pattern in patterns for name in pattern.left.free}
    heads = {(pattern.left.op, pattern.left.data) for pattern in patterns}
    room = LARGEST_UNFOLDED * 4
    # A formula on a range, as for a_n with n >= 2, leaves the value of a_1 standing.
    ordered = sorted(patterns, key=lambda pattern: pattern.condition is None)[::-1]

    def visit(node: Term, bound: frozenset[str], ranging: frozenset[str], active: tuple[Pattern, ...]) -> Term:
        nonlocal room
        room -= 1
        if room < 0 or node.free.isdisjoint(names) or (node.op == "sym" and node.data in bound):
            return node
        if node.op == "event":
            # The letter of an event has no number for a value, whatever "A = 0.3" was short for.
            (name,) = node.args
            return node.with_args((name.with_args(tuple(visit(arg, bound, ranging, active) for arg in name.args)),))
        for pattern in ordered if (node.op, node.data) in heads else ():
            if _may_nest(pattern, active) and (value := _instance(pattern, node, ranging)):
                used[pattern] = None
                return visit(value, bound, ranging, (*active, pattern))
        scope = SCOPE.get(node.op, 0)
        inside = bound | node.args[0].free if scope else bound
        # The letter of f'(x) is bound, but stays in the range that the text gave it.
        stays = not scope or (node.op == "derivative" and node.args[2] is node.args[0])
        barred = (*active, *(each for each in patterns if scope and _is_for_one_point(each, node)))
        within = (
            visit(arg, inside, ranging if stays else ranging | node.args[0].free, barred) for arg in node.args[:scope]
        )
        unfolded = node.with_args((*within, *(visit(arg, bound, ranging, active) for arg in node.args[scope:])))
        return _in_its_entry(unfolded) if unfolded.op == "derivative" else unfolded

    result = visit(term, frozenset(), frozenset(), ())
    return (result, tuple(used)) if room >= 0 and result.size <= LARGEST_UNFOLDED else (term, ())


def _is_for_one_point(pattern: Pattern, binder: Term) -> bool:
    """f(x) = 0 is an equation for x, and says nothing of the f(x) in a derivative or an integral."""
    is_at_the_letter = pattern.left.op == "call" and binder.args[0] in pattern.left.args and not pattern.parameters
    is_constant = not pattern.value.free & binder.args[0].free and not any(map(is_atom, pattern.value.walk()))
    return is_at_the_letter and is_constant and (pattern.value is ZERO or binder.op in ("derivative", "limit"))


def _may_nest(pattern: Pattern, active: tuple[Pattern, ...]) -> bool:
    """f(f(x)) needs a pattern inside itself, and circular definitions must end."""
    return len(active) < 12 and active.count(pattern) < (3 if pattern.parameters else 1)


def is_instance(pattern: Pattern, term: Term) -> bool:
    return _matches(pattern.left, term, pattern.parameters, {})


def _instance(pattern: Pattern, node: Term, ranging: frozenset[str]) -> Term | None:
    values: dict[Term, Term] = {}
    if not _matches(pattern.left, node, pattern.parameters, values):
        return None
    value = pattern.value
    elsewhere = any(letter is not found or letter.data in ranging for letter, found in values.items())
    if pattern.condition is not None and elsewhere:
        value = Term("cases", (value, pattern.condition))
    value = substitute(value, values, tidy=False)
    # A parameter that names an event cannot take a number.
    return None if any(each.op == "event" and not is_name(each.args[0]) for each in value.walk()) else value


def _matches(left: Term, node: Term, parameters: tuple[Term, ...], values: dict[Term, Term]) -> bool:
    if left in parameters:
        return values.setdefault(left, node) is node
    if (left.op, left.data, len(left.args)) != (node.op, node.data, len(node.args)):
        return False
    return all(_matches(one, other, parameters, values) for one, other in zip(left.args, node.args, strict=True))
