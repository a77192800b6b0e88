"""The sign of a derivative bounds a function only together with a value of it, which the student has to give."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from derive.grading.formulas import is_scalar, restates
from derive.grading.reasoner import Reasoner
from derive.grading.statements import Reading
from derive.terms import Term
from derive.terms.build import ZERO, conjuncts, eq, is_infinite
from derive.terms.substitution import instance, substitute


def lacks_a_value(reasoner: Reasoner, reading: Reading) -> bool:
    """Whether the answer differentiates a function, and does not say where the function starts from."""
    goal = reasoner.goal
    if "derivative" in goal.ops or (goal.op == "eq" and not is_scalar(goal)):
        return False
    # To differentiate in a parameter only finds a good value for it.
    parameters = {letter for letter, _ in reading.chosen_values() if letter and not is_scalar(goal)}
    written = (reading.formula(step, step.statement) for step in reading.steps if step.statement)
    found = dict.fromkeys(part for formula in written for part in _outer_derivatives(formula))
    values = _Values(reasoner, reading)
    slopes = (each for each in found if each.args[2].op == "sym" and each.args[2] not in parameters)
    return not all(map(values.suffice_for, slopes))


def _outer_derivatives(term: Term) -> Iterator[Term]:
    if term.op == "derivative":
        yield term
    elif term.op != "integral":
        yield from (found for part in term.args for found in _outer_derivatives(part))


@dataclass(frozen=True)
class _Values:
    reasoner: Reasoner
    reading: Reading

    def suffice_for(self, derivative: Term) -> bool:
        """Each order down to the function needs a value, unless convexity passes over it."""
        letter, body, variable = derivative.args
        if body.op != "derivative" or body.args[2] is not letter:
            return self._fix_the_function(derivative)
        slope = body.with_args((*body.args[:2], variable))
        points = self._points(slope)
        inner = (point for point in points if point not in self._ends())
        is_convexity = len(points) > 1 or any(self._is_stationary(slope, point) for point in inner)
        return (is_convexity or bool(self._points(derivative))) and self.suffice_for(slope)

    def _fix_the_function(self, derivative: Term) -> bool:
        points, ends = self._points(derivative), self._ends()
        if self.reasoner.goal.op == "eq":
            return bool(points)
        if tight := [end for end in ends if self._is_tight(derivative.args[2], end)]:
            return all(any(self.reasoner.are_equal(end, point) for point in points) for end in tight)
        return any(point in ends or is_infinite(point) or self._is_stationary(derivative, point) for point in points)

    def _points(self, derivative: Term) -> list[Term]:
        """Those at which a line gives the value, or the limit, of what is differentiated."""
        variable = derivative.args[2]
        anchors = [each for each in self.reading.anchors() if variable.data not in each.free]
        points = []
        for member in self._evaluated(variable):
            if member.op == "limit" and restates(instance(member, variable), instance(derivative, variable)):
                points.append(member.args[2])
            points += (anchor for anchor in anchors if restates(member, instance(derivative, anchor)))
        return list(dict.fromkeys(points))

    def _evaluated(self, variable: Term) -> Iterator[Term]:
        """The members of each relation between constants. In f(x) >= f(0) there is no value yet."""
        for step in self.reading.steps:
            if step.statement:
                formula = self.reading.formula(step, step.statement)
                if variable.data not in formula.free and formula.op in ("eq", "le", "lt"):
                    yield from formula.args

    def _ends(self) -> list[Term]:
        givens = (part for each in self.reasoner.given for part in conjuncts(self.reasoner.unfolded(each)))
        bounds = (part.args[::order] for part in givens if part.op in ("lt", "le") for order in (1, -1))
        return [end for letter, end in bounds if letter.op == "sym"]

    def _is_tight(self, variable: Term, end: Term) -> bool:
        """Whether the goal has nothing to spare at this end, so that no other value would do."""
        parts = (part for part in conjuncts(self.reasoner.goal) if part.op in ("lt", "le"))
        there = (substitute(eq(*part.args), {variable: end}) for part in parts if variable.data in part.free)
        return end is not variable and any(map(self.reasoner.is_true, there))

    def _is_stationary(self, derivative: Term, point: Term) -> bool:
        return self.reasoner.are_equal(derivative.with_args((*derivative.args[:2], point)), ZERO)
