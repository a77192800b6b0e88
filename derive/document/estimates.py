"""An equation in a parameter is solved by an estimate, which wears a hat or a star."""

import re

from derive.terms import Term
from derive.terms.build import sym
from derive.terms.substitution import substitute

ESTIMATE = "the estimate is the solution for its parameter"
_DECORATED = re.compile(r"\\(?:hat|tilde)\{(?P<under>\\?[A-Za-z]+)\}(?:_\{[^{}]*\})?|(?P<starred>\\?[A-Za-z]+)\^\*")


def with_its_estimate(equation: Term, solution: Term) -> Term:
    """The equation with θ̂ for θ, if only the equation has θ and only the solution has θ̂."""
    if equation.op != "eq":
        return equation
    for name in sorted(solution.free - equation.free):
        match = _DECORATED.fullmatch(name)
        parameter = match and (match["under"] or match["starred"])
        if parameter in equation.free - solution.free:
            return substitute(equation, {sym(parameter): sym(name)}, tidy=False)
    return equation
