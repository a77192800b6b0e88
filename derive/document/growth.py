"""An equation that carries O(g) along on both sides is false if the rest differs by more than any multiple of g."""

from dataclasses import replace

from derive.document.members import Member, is_atom, read_member
from derive.document.orders import is_order
from derive.document.questions import Question, question_of
from derive.document.steps import Step
from derive.judge import Judge, Status, Task
from derive.notation.forms import joined
from derive.terms import Term
from derive.terms.build import INFINITY, ZERO, apply, num, summands, sym

_N = sym("n")


def without_shared_orders(step: Step) -> Step | None:
    """The step less the terms with O, Θ or Ω, if those are the same on both sides."""
    left, right = step.left.term, step.right.term
    if step.relation != "eq" or left is None or right is None or not _orders(left) or _orders(left) != _orders(right):
        return None
    if any(map(is_atom, (*left.walk(), *right.walk()))) or not all(map(_bound_of, _orders(left))):
        return None
    return replace(step, left=_exact_part(step.left, left), right=_exact_part(step.right, right))


def outgrows_its_orders(judge: Judge, step: Step, question: Question) -> bool:
    """Whether the kernel proves so, for each reading of the step that has no unknown function."""
    if any("n" in each.free and len(each.free) > 1 for each in question.given):
        return False
    if any("n" in each.formula.args[0].free for each in step.definitions if each.formula.args[0].op == "sym"):
        return False
    constants = replace(
        question,
        given=tuple(each for each in question.given if "n" not in each.free),
        guessed=tuple(each for each in question.guessed if "n" not in each.free),
    )
    for reading in _readings(step):
        exact = without_shared_orders(reading)
        if exact is None or exact.statement is None or reading.left.term is None:
            return False
        left, right = question_of(step, exact.statement, (), step.definitions).statement.args
        if reading is not step and "call" in left.ops | right.ops:
            continue
        gap = Term("add", (left, Term("neg", (right,))))
        for bound in filter(None, map(_bound_of, _orders(reading.left.term))):
            vanishes = apply("eq", Term("limit", (_N, Term("div", (bound, gap)), INFINITY), "n"), ZERO)
            if constants.about(vanishes).ask(judge, Task.PROVE).status is not Status.PROVED:
                return False
    return True


def _readings(step: Step) -> list[Step]:
    members = (step.left, step.right)
    others = [step.vocabulary.otherwise(guess) for guess in dict.fromkeys(step.left.guesses + step.right.guesses)]
    others += [replace(step.vocabulary, log_base=num(2))] * (step.vocabulary.log_base is None)
    pairs = ([read_member(each.text, step.syntax, other, each.spelling) for each in members] for other in others)
    return [step, *(replace(step, left=left, right=right) for left, right in pairs)]


def _orders(side: Term) -> list[Term]:
    return [part for part in summands(side) if any(map(is_order, part.walk()))]


def _exact_part(member: Member, side: Term) -> Member:
    parts = [part for part in summands(side) if part not in _orders(side)] or [ZERO]
    return replace(member, term=joined("add", parts), problem=None)


def _bound_of(term: Term) -> Term | None:
    """The g of a constant multiple of O(g) or Θ(g), where g depends on n alone. Ω(g) can absorb anything."""
    if is_order(term):
        return term.args[0] if term.data != r"\Omega" and term.args[0].free <= {"n"} else None
    varying = [arg for arg in term.args if "n" in arg.free or "call" in arg.ops]
    return _bound_of(varying[0]) if term.op in ("neg", "mul") and len(varying) == 1 else None
