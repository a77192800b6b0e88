"""A number for each term, equal for terms such as x^0 and 1 that differ only by arithmetic.

It only helps to pick the reading of an ellipsis. No verdict rests on it.
"""

import math
import zlib
from collections.abc import Callable
from functools import lru_cache

from derive.terms import Term

_ARITHMETIC: dict[str, Callable[..., float]] = {
    "add": lambda *values: math.fsum(values),
    "mul": lambda *values: math.prod(values),
    "neg": lambda value: -value,
    "div": lambda top, bottom: top / bottom,
    "pow": math.pow,
    "sqrt": math.sqrt,
    "exp": math.exp,
    "log": math.log,
    "e": lambda: math.e,
    "factorial": lambda value: math.gamma(value + 1),
    "binomial": lambda n, k: math.gamma(n + 1) / math.gamma(k + 1) / math.gamma(n - k + 1),
}


def _scattered(label: str) -> float:
    return 1 + zlib.crc32(label.encode()) / 2**32


@lru_cache(maxsize=1 << 12)
def fingerprint(term: Term, world: int = 0) -> float:
    """NaN where the term is undefined or too large. Each world gives the letters other values."""
    return _of_a_node(term, [fingerprint(arg, world) for arg in term.args], world)


def fingerprint_at(term: Term, letter: Term, value: int) -> float:
    """That of the term with the value put in, without building that term."""
    if letter.data not in term.free:
        return fingerprint(term)
    return value if term is letter else _of_a_node(term, [fingerprint_at(arg, letter, value) for arg in term.args], 0)


def _of_a_node(term: Term, values: list[float], world: int) -> float:
    try:
        if term.op in ("num", "decimal"):
            return float(term.data)
        if term.op == "sym":
            return _letter(term.data, world)
        if term.op in _ARITHMETIC:
            return _ARITHMETIC[term.op](*values)
    except (ArithmeticError, ValueError):
        return math.nan
    return _scattered(f"{term.op} {term.data} {[f'{value:.9g}' for value in values]}")


def _letter(name: str, world: int) -> float:
    """Letters that usually count get whole values, the usual upper limits the largest, so that (-1)^n has one."""
    counters = {"i": 7, "j": 9, "l": 11, "r": 13, "k": 17, "m": 19, "t": 23, "d": 29, "n": 37}
    counters |= {"K": 41, "M": 43, "T": 47, "N": 53}
    return counters[name] * (world + 1) - world if name in counters else 14 + _scattered(f"{name} {world}")


def agree(one: Term, other: Term) -> bool:
    values = ((fingerprint(one, world), fingerprint(other, world)) for world in (0, 1))
    # One world alone would take k for the number that stands in for it.
    return one is other or all(math.isclose(*pair, rel_tol=1e-11) for pair in values)
