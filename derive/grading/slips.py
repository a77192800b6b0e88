"""False steps that several students made, each in their own letters."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Sequence
from fractions import Fraction

from derive.grading.answers import Answer, Graded
from derive.grading.formulas import ORDERS, shape
from derive.terms import Term
from derive.terms.build import conjuncts, div, integer, sym
from derive.terms.lowering import lower
from derive.terms.substitution import names_in, substitute

Slip = list[tuple[Graded, Answer]]


def shared_slips(graded: Sequence[Graded]) -> list[Slip]:
    """The commonest first."""
    groups: dict[Hashable, Slip] = defaultdict(list)
    for each in graded:
        for answer in each.answers:
            step = answer.first_error and answer.first_error.step
            if step and step.statement:
                groups[answer.problem, _signature(lower(step.unfold(step.statement)), answer)].append((each, answer))
    return sorted((group for group in groups.values() if len(group) > 1), key=len, reverse=True)


def _signature(statement: Term, answer: Answer) -> Hashable:
    """Equations are one slip if their sides are off by the same varying factor, whatever surrounds it."""
    known = names_in(answer.problem.goal, *answer.problem.given)
    own = [part for part in statement.walk() if part.op == "sym" and part.data in statement.free - known]
    statement = substitute(statement, {letter: sym(f"own{number}") for number, letter in enumerate(own)})
    if statement.op in ORDERS:
        ratios = tuple(_ratio(statement, answer, known, trial) for trial in (1, 2))
        if None not in ratios and ratios[0] != ratios[1]:
            return statement.op, ratios
    return shape(statement)


def _ratio(comparison: Term, answer: Answer, known: frozenset[str], trial: int) -> str | None:
    from derive.numeric import approximate

    facts = {part for formula in answer.problem.given for part in conjuncts(lower(formula))}
    letters = map(sym, [*sorted(known), *sorted(comparison.free - known)])
    point = {
        letter: Fraction(place + trial + 1) if integer(letter) in facts else Fraction(trial + 1, place + 7)
        for place, letter in enumerate(letters)
    }
    if comparison.ops & {"E", "P", "Var", "Cov", "at", "call", "norm", "inner"}:
        return None
    value = approximate(div(*comparison.args), point, 20)
    return None if value is None else f"{float(value):.10g}"
