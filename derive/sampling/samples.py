"""A point under construction, and whether a formula holds there. Runs at the caller's working precision."""

from dataclasses import dataclass, field
from functools import lru_cache

from flint import fmpq

from derive.numeric.compiler import evaluator, is_unknown, test
from derive.numeric.scope import Meter, Point, Scope
from derive.numeric.values import NoValue, Tie, Value, fraction
from derive.terms.build import num
from derive.terms.operators import COMPARISONS
from derive.terms.substitution import substitute
from derive.terms.term import Term, head_name

PRECISION = 192


@lru_cache(maxsize=1 << 13)
def unknowns_of(term: Term) -> tuple[Term, ...]:
    return tuple(part for part in term.walk() if is_unknown(part) and head_name(part) in term.free)


def comparisons(formula: Term) -> list[Term]:
    if formula.op in COMPARISONS:
        return [formula]
    inside = formula.args if formula.op in ("and", "or", "not", "implies", "iff") else ()
    return [part for arg in inside for part in comparisons(arg)]


@dataclass(slots=True)
class Sample:
    values: dict[Term, Value] = field(default_factory=dict)
    recipes: dict[Term, Term] = field(default_factory=dict)
    """For an unknown that was solved for, its value in terms of those before it."""
    solved: frozenset[Term] = frozenset()
    """The equations that the recipes come from."""

    def point(self) -> Point:
        exact = {unknown: num(fraction(value)) for unknown, value in self.values.items() if type(value) is fmpq}
        for unknown, recipe in self.recipes.items():
            if unknown not in exact:
                exact[unknown] = substitute(recipe, exact)
        return {unknown: value.data if value.op == "num" else value for unknown, value in exact.items()}

    def value(self, term: Term, meter: Meter, *, estimate: bool = False) -> Value | None:
        try:
            return meter.run(evaluator(term), term.size, Scope(self.values, None, estimate))
        except NoValue:
            return None

    def truth(self, formula: Term, meter: Meter, *, estimate: bool = False) -> bool | None:
        """Raises Tie if the formula is defined here but too close to call."""
        try:
            return meter.run(test(formula), formula.size, Scope(self.values, None, estimate))
        except Tie:
            raise
        except NoValue:
            return None

    def satisfies(self, formula: Term, meter: Meter) -> bool:
        """Certainly true, or else an equation that was solved and that the balls do not contradict."""
        try:
            return bool(self.truth(formula, meter))
        except Tie:
            return formula in self.solved
