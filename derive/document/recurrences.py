"""A recurrence that is put into itself: T(n) = 2T(n/2) + n = 2(2T(n/4) + n/2) + n."""

from collections.abc import Iterator

from derive.document.definitions import NAMES
from derive.document.steps import Rewriting, Step
from derive.notation import plain
from derive.terms import Term
from derive.terms.build import eq
from derive.terms.substitution import substitute

_REMARKS_BACK = 40


def unrolled(step: Step, statement: Term) -> Iterator[Rewriting]:
    """With the latest recurrence for its function put into the left side once."""
    left, right = statement.args
    earlier = step.part.remarks[max(step.remarks_before - _REMARKS_BACK, 0) : step.remarks_before]
    formulas = (each.formula for each in reversed(earlier) if each.formula and each.step and not each.step.position)
    recurrence = next((each for each in formulas if _is_a_recurrence(each) and _uses(left, each.args[0])), None)
    if recurrence is None or statement.op != "eq" or not _uses(right, recurrence.args[0]):
        return
    head, value = recurrence.args
    kept = set(_uses(right, head))
    values = {each: substitute(value, {head.args[0]: each.args[0]}, tidy=False) for each in _uses(left, head)}
    words = f"{plain(recurrence)} holds at each argument"
    # Another chain may unroll another recurrence for the same letter.
    slips = () if step.chain[0].left.term is head else None
    for chosen in dict.fromkeys((tuple(values), tuple(each for each in values if each not in kept))):
        if chosen:
            yield Rewriting(eq(_put(left, {each: values[each] for each in chosen}), right), (), words, slips=slips)


def _is_a_recurrence(formula: Term) -> bool:
    if formula.op != "eq":
        return False
    head, value = formula.args
    is_general = head.op in NAMES and len(head.args) == 1 and head.args[0].op == "sym"
    return is_general and bool(_uses(value, head)) and head not in value.walk()


def _uses(term: Term, head: Term) -> list[Term]:
    return [each for each in term.walk() if (each.op, each.data, len(each.args)) == (head.op, head.data, 1)]


def _put(term: Term, values: dict[Term, Term]) -> Term:
    return values.get(term) or term.with_args(tuple(_put(arg, values) for arg in term.args))
