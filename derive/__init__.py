"""Checks mathematical derivations step by step.

>>> import derive
>>> derive.prove("exp(x) >= 1 + x").status == "proved"
True
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from derive.judge import Status, Verdict
    from derive.judge.prove import prove
    from derive.notation import ReadError
    from derive.notes import Derivation, Lecture

__all__ = ["Derivation", "Lecture", "ReadError", "Status", "Verdict", "prove"]

# Nothing is imported until it is used: lectures need SymPy, which takes longer to load than most proofs take.
_HOMES = {
    "Derivation": "derive.notes",
    "Lecture": "derive.notes",
    "ReadError": "derive.notation",
    "Status": "derive.judge",
    "Verdict": "derive.judge",
    "prove": "derive.judge.prove",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'derive' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
