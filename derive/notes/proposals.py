"""SymPy computes next lines here. Nothing that it returns is believed: each becomes a claim for the judge."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import sympy

from derive.notation import latex
from derive.notes.definitions import Definition
from derive.notes.matching import match, replace_part
from derive.notes.origin import LectureError
from derive.terms import Term
from derive.terms.build import ZERO, sub, sym
from derive.terms.lowering import lower
from derive.terms.substitution import substitute
from derive.terms.sympy_input import from_sympy
from derive.terms.sympy_output import to_sympy

_HOLE = sym(r"\Upsilon'")
"""Stands for an unknown part of a term."""


class Algebra:
    """Computes with terms, knowing the signs that the givens state."""

    def __init__(self, given: Sequence[Term]) -> None:
        self._given = given

    def expression(self, term: Term) -> Any:
        return to_sympy(term, self._given)

    def term(self, expression: Any) -> Term:
        return from_sympy(expression)[0]

    def apply(self, function: Callable[[Any], Any], term: Term) -> Term:
        return self.term(function(self.expression(term)))

    def tidy(self, term: Term) -> Term:
        return self.term(_tidy(self.expression(term)))

    def derivative(self, term: Term, letter: Term) -> Term:
        return self.term(sympy.diff(self.expression(term), self.expression(letter)))

    def series(self, term: Term, letter: Term, point: Term, order: int) -> Term:
        """The Taylor polynomial, in rising powers."""
        variable, centre = self.expression(letter), self.expression(point)
        step = sympy.Dummy(positive=True)
        shifted = self.expression(term).xreplace({variable: centre + step})
        polynomial = sympy.series(shifted, step, 0, order + 1).removeO().expand()
        if not polynomial.is_polynomial(step):
            raise LectureError(f"{latex(term)} has no Taylor series at {latex(point)}")
        coefficients = [sympy.factor(polynomial.coeff(step, power)) for power in range(order + 1)]
        terms = [self.term(each * (variable - centre) ** power) for power, each in enumerate(coefficients) if each != 0]
        return Term("add", tuple(terms)) if len(terms) > 1 else terms[0] if terms else ZERO

    def roots(self, left: Term, right: Term, letter: Term) -> list[Term]:
        sides = self.expression(left), self.expression(right)
        if all(isinstance(side, sympy.exp) for side in sides):
            return self._zeros(sides[0].args[0] - sides[1].args[0], letter)
        return self._zeros(self.expression(sub(left, right)), letter)

    def stationary_points(self, term: Term, letter: Term) -> list[Term]:
        objective = self.expression(term)
        if isinstance(objective, sympy.exp):
            objective = objective.args[0]
        return self._zeros(sympy.diff(objective, self.expression(letter)), letter)

    def _zeros(self, expression: Any, letter: Term) -> list[Term]:
        try:
            zeros = sympy.solve(expression, self.expression(letter), simplify=False, check=False)
        except NotImplementedError:
            return []
        return [self.term(_tidy(zero)) for zero in zeros if not zero.has(sympy.I, sympy.LambertW, sympy.RootOf)]

    def folded(self, line: Term, definition: Definition) -> Term | None:
        """The line written with the definition's name, or None if no way is found."""
        parameters = frozenset(each.data for each in definition.head.args)
        for body in (definition.body, definition.meaning):
            for part in line.walk():
                if (values := match(body, part, parameters)) is not None:
                    return replace_part(line, part, substitute(definition.head, values, tidy=False))
        return next(self._eliminations(line, definition, parameters), None)

    def _eliminations(self, line: Term, definition: Definition, parameters: frozenset[str]) -> Iterator[Term]:
        """Solves the definition for a logarithm, an exponential or a letter that the line has too."""
        name = sympy.Dummy(real=True)
        atoms = [each for each in lower(definition.meaning).walk() if each.op in ("log", "exp")]
        for atom in atoms or [each for each in definition.meaning.walk() if each.op == "sym" and not parameters]:
            for part in lower(line).walk():
                values = self._values_making(atom, part, definition.head.args)
                if values is None:
                    continue
                unknown, target = sympy.Dummy(), self.expression(part)
                meaning = self.expression(substitute(replace_part(definition.meaning, atom, _HOLE), values))
                solutions = sympy.solve(meaning.xreplace({self.expression(_HOLE): unknown}) - name, unknown)
                if len(solutions) == 1:
                    result = _tidy(self.expression(line).xreplace({target: solutions[0]}))
                    head = substitute(definition.head, values, tidy=False)
                    yield substitute(self.term(result.xreplace({name: self.expression(_HOLE)})), {_HOLE: head})

    def _values_making(self, atom: Term, part: Term, parameters: tuple[Term, ...]) -> dict[Term, Term] | None:
        values = match(atom, part, frozenset(each.data for each in parameters))
        if values is None and atom.op == part.op and len(parameters) == 1:
            renamed = substitute(atom.args[0], {parameters[0]: _HOLE})
            values = next(({parameters[0]: root} for root in self.roots(renamed, part.args[0], _HOLE)), None)
        return dict(values) if values is not None and set(values) == set(parameters) else None


def _tidy(expression: Any) -> Any:
    """Cancels what cancels, inside functions too, if that makes the expression shorter."""
    if expression.is_Function:
        return expression.func(*map(_tidy, expression.args))
    return min((expression, sympy.factor(expression), sympy.expand_mul(expression)), key=sympy.count_ops)
