"""A function that is constant outside one range, in a step that works with its formula on that range."""

from collections.abc import Iterator

from derive.document.definitions import varying_case
from derive.document.steps import Rewriting, Step
from derive.notation import plain
from derive.terms import Term
from derive.terms.operators import SCOPE
from derive.terms.substitution import with_parts

_STRICT = {"le": "lt", "ge": "gt"}


def on_its_main_piece(step: Step, statement: Term) -> Iterator[Rewriting]:
    """A sum or an integral may leave the range, so a step with one is left alone."""
    unfolded = step.unfold(statement)
    if "cases" in statement.ops or unfolded.ops & SCOPE.keys() - {"derivative"}:
        return
    pieces = {node: varying_case(node) for node in unfolded.walk() if node.op == "cases"}
    formulas = {node: piece[0] for node, piece in pieces.items() if piece}
    ranges = tuple(dict.fromkeys(_inside(piece[1]) for piece in pieces.values() if piece))
    if pieces and len(formulas) == len(pieces) and all(each.free and each.free <= unfolded.free for each in ranges):
        words = " and ".join(map(plain, ranges))
        yield Rewriting(with_parts(unfolded, formulas), ranges, words, slips=())


def _inside(condition: Term) -> Term:
    """At an end of the range, a derivative may not exist."""
    if condition.op == "and":
        return condition.with_args(tuple(map(_inside, condition.args)))
    return Term(_STRICT[condition.op], condition.args) if condition.op in _STRICT else condition
