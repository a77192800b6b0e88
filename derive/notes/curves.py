"""The points of a plotted curve."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from fractions import Fraction

from derive.notation import latex
from derive.notes.origin import LectureError
from derive.notes.sheet import Sheet
from derive.notes.steps import Member
from derive.terms.lowering import lower
from derive.terms.substitution import substitute

_INTERVALS = 80
_DIGITS = 6


def curve(
    sheet: Sheet, member: Member, letter: Member, low: float, high: float, where: Mapping[Member, Member]
) -> list[tuple[float, float]]:
    """Evenly spaced points, without those at which the member is undefined."""
    if not low < high:
        raise LectureError(f"cannot plot from {low} to {high}")
    # SymPy's letters can be called too, but are not Python functions.
    is_function = callable(member) and not hasattr(member, "free_symbols")
    function = member if is_function else _function(sheet, member, letter, where)
    places = [low + (high - low) * step / _INTERVALS for step in range(_INTERVALS + 1)]
    return [(place, value) for place in places if math.isfinite(value := float(function(place)))]


def _function(sheet: Sheet, member: Member, letter: Member, where: Mapping[Member, Member]) -> Callable[[float], float]:
    from derive.numeric import approximate

    variable = sheet.letter(letter)
    values = {sheet.letter(name): lower(sheet.term(value)) for name, value in where.items()}
    term = substitute(lower(sheet.unfolded(sheet.term(member))), values)
    if missing := sorted(term.free - variable.free):
        raise LectureError(f"cannot plot {latex(term)}: give {', '.join(missing)} a value in `where`")

    def value(place: float) -> float:
        result = approximate(term, {variable: Fraction(place)}, _DIGITS)
        return math.nan if result is None else float(result)

    return value
