"""The small edits that might make a step with matrices right. None of them brings in a fact about a letter."""

from collections.abc import Callable, Collection, Iterator
from fractions import Fraction

from derive.document.definitions import NAMES
from derive.terms import Term
from derive.terms.build import MINUS_ONE, TWO, ZERO, num
from derive.terms.lowering import lower


def with_other_numbers(statement: Term, numbers: Collection[str]) -> Iterator[Term]:
    """A sign, a factor, or the power of a number. The power of a matrix stays, since P^2 may be P."""

    def edits(parent: Term, at: int) -> Iterator[Term]:
        part = parent.args[at]
        if parent.op in ("add", "eq") and part.op != "num":
            yield from (Term("mul", (num(factor), part)) for factor in (-1, 2, Fraction(1, 2)))
        if part.op == "num" and part is not ZERO and (parent.op != "pow" or parent.free <= set(numbers)):
            yield from map(num, sorted({1, 2, 4, part.data - 1, part.data + 1} - {0, part.data}))
        if (parent.op == "div" and at == 1) or (part.op == "norm" and parent.op != "pow"):
            yield part.args[0] if part.op == "pow" else Term("pow", (part, TWO))

    return _anywhere(statement, edits)


def with_a_lost_inverse(statement: Term) -> Iterator[Term]:
    """Of something that the step inverts elsewhere."""
    inverses = {
        node.args[0]: node for node in statement.walk() if node.op == "pow" and lower(node.args[1]) is MINUS_ONE
    }

    def edits(parent: Term, at: int) -> Iterator[Term]:
        if parent.args[at] in inverses and parent.op != "pow":
            yield inverses[parent.args[at]]

    return _anywhere(statement, edits)


def _anywhere(term: Term, edits: Callable[[Term, int], Iterator[Term]]) -> Iterator[Term]:
    for at, part in enumerate(() if term.op in NAMES else term.args):
        for edited in (*edits(term, at), *_anywhere(part, edits)):
            yield term.with_args((*term.args[:at], edited, *term.args[at + 1 :]))
