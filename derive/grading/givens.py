"""A problem's givens, in the form in which they are put into a student's lines."""

from derive.grading.assignment import Problem
from derive.terms import Term
from derive.terms.build import TRUE, all_of, conjuncts, eq
from derive.terms.lowering import lower
from derive.terms.ranges import Ranges, is_use


def givens_of(problem: Problem) -> tuple[Term, ...]:
    """A formula that holds on a range yields to the values that are given apart: a_1 = 3 beside a_n = n, n >= 2."""
    parts = conjuncts(all_of(*problem.given))
    ranged = Ranges(problem.goal, parts).ranged
    return tuple(_with_exceptions(part, parts) if lower(part) in ranged else part for part in parts)


def _with_exceptions(definition: Term, givens: tuple[Term, ...]) -> Term:
    head, formula = definition.args
    branches: list[Term] = []
    for left, value in (given.args for given in givens if given.op in ("eq", "defines")):
        if is_use(left, head) and not any(arg.free for arg in left.args):
            branches += (value, all_of(*map(eq, head.args, left.args)))
    return definition.with_args((head, Term("cases", (*branches, formula, TRUE)))) if branches else definition
