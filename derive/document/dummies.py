"""A letter that a sum or an integral has used up, and that one side of an equation still depends on."""

from collections.abc import Iterator

from derive.document.suspect import ExplainedError, Suspect
from derive.judge import Status, Task
from derive.notation import plain
from derive.terms import Term
from derive.terms.operators import SCOPE
from derive.terms.randomness import AVERAGES, conditions
from derive.terms.substitution import fresh, substitute

_SUMS = ("sum", "product")
_UNKNOWNS = AVERAGES | {"at", "call"}


def with_an_escaped_dummy(suspect: Suspect) -> Suspect | None:
    """One side varies with the letter and the other cannot, so no fact about the rest would make them equal."""
    statement = suspect.statement
    if statement.op != "eq":
        return None
    left, right = statement.args
    singled_out = {name for remark in suspect.remarks if remark.restricts for name in remark.names}
    binders = [node for node in statement.walk() if node.op in (*_SUMS, "integral")]
    for letter in dict.fromkeys(node.args[0] for node in binders if node.args[0].data in left.free ^ right.free):
        side = left if letter.data in left.free else right
        binder = next(node for node in binders if node.args[0] is letter)
        if letter.data not in singled_out and _depends_on(letter, side, binder, suspect):
            where = "left" if side is left else "right"
            sign = f"only the {where} side varies with {plain(letter)}, which is the variable of the {binder.op}"
            return Suspect(suspect.judge, suspect.question, sign)
    return None


def rule_out_typical_terms(suspect: Suspect) -> None:
    """n E[X_k] is a usual way to write the sum of n equal terms."""
    for total, outside in (suspect.statement.args, suspect.statement.args[::-1]):
        for node in (node for node in total.walk() if node.op in _SUMS):
            shared = set(node.args[1].walk()) & set(outside.walk(into_binders=False))
            if any(each.op in _UNKNOWNS and node.args[0].data in each.free - total.free for each in shared):
                raise ExplainedError(f"the terms of a {node.op} may all be equal")


def _depends_on(letter: Term, side: Term, binder: Term, suspect: Suspect) -> bool:
    if binder.op == "integral":
        # Elsewhere, it may be an antiderivative whose limits the author left out.
        ends = (end for node in side.walk() if node.op == "integral" for end in node.args[2:])
        return any(letter.data in end.free for end in ends)
    return any(_uses(letter, side)) and variation(suspect, side, letter) is Status.REFUTED


def _uses(letter: Term, term: Term) -> Iterator[Term]:
    """The letter as a number, and the averages that are conditioned on it.

    In H(x) or E[f(x)] it may name the random variable, and in another sum an expression in the new index.
    """
    if term is letter or (term.op in AVERAGES and any(letter.data in each.free for each in conditions(term))):
        yield term
    elif letter.data in term.free and term.op not in _UNKNOWNS:
        for arg in term.args[SCOPE.get(term.op, 0) :]:
            yield from _uses(letter, arg)


def variation(suspect: Suspect, side: Term, letter: Term) -> Status:
    """What comes of the claim that the side does not vary with the letter."""
    question, other = suspect.question, fresh(suspect.statement.free)
    about_it = [each for each in (*question.given, *question.guessed) if letter.data in each.free]
    both = question.supposing(*(substitute(each, {letter: other}, tidy=False) for each in about_it))
    constant = both.about(Term("eq", (side, substitute(side, {letter: other}, tidy=False))))
    return constant.ask(suspect.judge, Task.REFUTE, effort=0.3).status
