"""The assumptions of a SymPy symbol, as givens."""

from functools import lru_cache
from typing import Any

import sympy
from sympy.core.assumptions import assumptions
from sympy.core.facts import InconsistentAssumptions

from derive.terms import build
from derive.terms.build import ONE, TWO, ZERO, apply
from derive.terms.term import Term

_SIGNS = {"zero": "eq", "positive": "gt", "negative": "lt", "nonnegative": "ge", "nonpositive": "le", "nonzero": "ne"}


class SympyError(ValueError):
    """A SymPy object that derive cannot take as it stands."""


@lru_cache(maxsize=1024)
def _as_real(symbol: Any) -> Any:
    """A real number with the symbol's assumptions, or None if givens cannot say all that they say."""
    known = assumptions(symbol)
    if known.get("complex") and not known.get("real"):
        return None
    try:
        real = sympy.Dummy(**{"real": True, **known})
    except InconsistentAssumptions:
        return None
    stated = {word: True for word in (*_SIGNS, "even", "odd") if real.assumptions0.get(word)}
    return real if sympy.Dummy(real=True, integer=real.is_integer, **stated).assumptions0 == real.assumptions0 else None


def assumed(owner: Any, term: Term) -> list[Term]:
    if (symbol := _as_real(owner)) is None:
        raise SympyError(f"derive cannot state the assumptions on {owner}; its letters are real or integer")
    facts = [apply(op, term, ZERO) for word, op in _SIGNS.items() if getattr(symbol, f"is_{word}")][:1]
    if symbol.is_integer:
        is_natural = bool(symbol.is_positive)
        facts = [apply("in", term, Term("numbers", (), "N" if is_natural else "Z")), *([] if is_natural else facts)]
    elif symbol.is_integer is False:
        facts.append(apply("not", build.integer(term)))
    if symbol.is_even or symbol.is_odd:
        facts.append(build.integer(apply("div", term if symbol.is_even else apply("add", term, ONE), TWO)))
    return facts
