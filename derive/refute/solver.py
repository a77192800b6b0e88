"""Candidates from Z3, for algebraic problems. They are only guesses, to be checked like any sample."""

import re
from collections.abc import Sequence
from fractions import Fraction

from flint import fmpq

from derive.numeric.panels import simplest_between
from derive.numeric.values import rational
from derive.terms.operators import COMPARISONS, CONNECTIVES
from derive.terms.term import Term

_ALGEBRAIC = COMPARISONS | CONNECTIVES | {"num", "sym", "at", "add", "mul", "pow", "abs", "min", "max", "integer"}
_ALGEBRAIC |= {"cases", "indicator", "floor", "ceiling"}
_LARGEST = 250
_HIGHEST_DEGREE = 12
_EFFORT = 40_000
_DIGITS = 80
_VALUE = re.compile(r"\((v\d+) (\(- )?([\d.]+)(\??)")


def _is_tame(part: Term) -> bool:
    if part.op != "pow":
        return True
    exponent = part.args[1]
    return exponent.op == "num" and max(abs(exponent.data.numerator), exponent.data.denominator) <= _HIGHEST_DEGREE


def solution(formulas: Sequence[Term], integers: frozenset[Term]) -> dict[Term, fmpq] | None:
    """Rational values, near those of a model of the formulas."""
    if sum(formula.size for formula in formulas) > _LARGEST or not all(
        formula.ops <= _ALGEBRAIC and all(map(_is_tame, formula.walk())) for formula in formulas
    ):
        return None
    import z3

    from derive.kernel.domain import domain
    from derive.kernel.smt import Problem

    problem = Problem([*formulas, *map(domain, formulas)], integers)
    names = {name: term for term, name in problem.variables.items()}
    script = (
        f"(set-option :rlimit {_EFFORT})(set-option :timeout 500)"
        f"(set-option :pp.decimal true)(set-option :pp.decimal_precision {_DIGITS})"
        f"{problem.text}(get-value ({' '.join(names)}))"
    )
    context = z3.Context()
    try:
        answer = z3.Z3_eval_smtlib2_string(context.ref(), script)
    except z3.Z3Exception:
        return None
    found = {}
    for name, minus, digits, cut in _VALUE.findall(answer):
        size = rational(Fraction(digits))
        size = simplest_between(size, size + fmpq(1, 10**_DIGITS)) if cut else size
        found[names[name]] = -size if minus else size
    return found
