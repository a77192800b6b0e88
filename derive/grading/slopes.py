"""Reading a sign from a derivative that the student gave."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from derive.grading.reasoner import Formulas, Reasoner
from derive.terms import Term
from derive.terms.build import ZERO, add, all_of, apply, implies, le, mul, sub
from derive.terms.substitution import instance

_MOST_ANCHORS = 6


def consequences(
    reasoner: Reasoner, derivative: Term, anchors: Sequence[Term], supposing: Formulas, facts: Formulas, effort: float
) -> Iterator[Term]:
    """What the sign of the derivative shows, where that sign is routine. Each result is proved before it is given."""
    point = derivative.args[2]
    anchors = [anchor for anchor in anchors if not point.free <= anchor.free][:_MOST_ANCHORS]

    def is_routine(formula: Term) -> bool:
        return reasoner.routinely(formula, supposing, facts, effort=effort) is not None

    for low, high in _candidates(derivative, anchors, is_routine, any("limit" in fact.ops for fact in facts)):
        for relation in ("lt", "le"):
            if reasoner.is_true(apply(relation, low, high), supposing):
                yield apply(relation, low, high)
                break


def _candidates(
    derivative: Term, anchors: Sequence[Term], is_routine: Callable[[Term], bool], has_limit: bool
) -> Iterator[tuple[Term, ...]]:
    """Pairs of a lesser and a greater term."""
    letter, body, point = derivative.args
    value = instance(derivative, point)
    for order in (1, -1):
        rises, falls = le(*(ZERO, derivative)[::order]), le(*(derivative, ZERO)[::order])
        monotone = is_routine(rises)
        for anchor in anchors:
            at_anchor = instance(derivative, anchor)
            if monotone:
                yield from ((at_anchor, value), (value, at_anchor))
            elif is_routine(all_of(implies(le(anchor, point), rises), implies(le(point, anchor), falls))):
                yield (at_anchor, value)[::order]
        if monotone and has_limit:
            yield from ((ZERO, value), (value, ZERO))
        if monotone and body.op == "derivative" and body.args[2] is letter:
            yield from (pair[::order] for pair in _by_convexity(body, point, anchors))


def _by_convexity(slope: Term, point: Term, anchors: Sequence[Term]) -> Iterator[tuple[Term, Term]]:
    """A convex function lies above its tangents, and below its value at the higher end."""
    value = instance(slope, point)
    for anchor in anchors:
        at_anchor = instance(slope, anchor)
        yield add(at_anchor, mul(slope.with_args((*slope.args[:2], anchor)), sub(point, anchor))), value
        yield value, at_anchor
