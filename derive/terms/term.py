"""The one immutable tree that holds every expression and formula."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from threading import RLock
from typing import Any
from weakref import WeakValueDictionary

from derive.terms.operators import SCOPE

_interned: WeakValueDictionary[tuple[Any, ...], Term] = WeakValueDictionary()
_interning = RLock()
_NO_NAMES: frozenset[str] = frozenset()


class Term:
    """An operator of `operators.py` applied to arguments. Nothing is evaluated when a term is built.

    Equal terms are one object, so `==` and hashing are by identity. Order them by `key`: the order of a
    set of terms differs between runs.
    """

    __slots__ = ("__weakref__", "args", "data", "free", "key", "op", "ops", "size")

    op: str
    args: tuple[Term, ...]
    data: Any
    """A Fraction for `num`; otherwise a string or None."""
    free: frozenset[str]
    """Names that occur free: `x` for a letter, `x_` for a sequence, `f()` for a function."""
    ops: frozenset[str]
    """Every operator in the tree."""
    size: int
    key: tuple[Any, ...]

    def __new__(cls, op: str, args: tuple[Term, ...] = (), data: Fraction | str | None = None) -> Term:
        identity = (op, args, data)
        term = _interned.get(identity)
        if term is None:
            term = object.__new__(cls)
            size = 1 + sum(arg.size for arg in args)
            fill = object.__setattr__
            fill(term, "op", op)
            fill(term, "args", args)
            fill(term, "data", Fraction(data) if op == "num" and data is not None else data)
            fill(term, "free", _free_names(op, args, data))
            fill(term, "ops", frozenset((op,)).union(*(arg.ops for arg in args)))
            fill(term, "size", size)
            fill(term, "key", (size, op, "" if data is None else data, tuple(arg.key for arg in args)))
            with _interning:
                term = _interned.setdefault(identity, term)
        return term

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("terms are immutable")

    def __reduce__(self) -> tuple[Any, ...]:
        return Term, (self.op, self.args, self.data)

    def __repr__(self) -> str:
        if self.op in ("num", "sym"):
            return str(self.data)
        head = self.op if self.data is None else f"{self.op}[{self.data}]"
        return f"{head}({', '.join(map(repr, self.args))})" if self.args else head

    def with_args(self, args: tuple[Term, ...]) -> Term:
        return self if args == self.args else Term(self.op, args, self.data)

    def walk(self, *, into_binders: bool = True) -> Iterator[Term]:
        """Each distinct subterm once, children first."""
        return iter(_subterms(self, into_binders) if self.args else (self,))


@lru_cache(maxsize=4096)
def _subterms(whole: Term, into_binders: bool) -> tuple[Term, ...]:
    found: dict[Term, None] = {}

    def visit(term: Term) -> None:
        for arg in term.args if into_binders else term.args[SCOPE.get(term.op, 0) :]:
            if arg not in found:
                visit(arg)
        found[term] = None

    visit(whole)
    return tuple(found)


def head_name(term: Term) -> str:
    """The entry of `free` that a `sym`, `at` or `call` term stands for."""
    return f"{term.data}{_SUFFIX[term.op]}"


_SUFFIX = {"sym": "", "at": "_", "call": "()"}


def _free_names(op: str, args: tuple[Term, ...], data: object) -> frozenset[str]:
    own = frozenset((f"{data}{_SUFFIX[op]}",)) if op in _SUFFIX else _NO_NAMES
    scope = SCOPE.get(op, 0)
    if scope:
        own = own.union(*(arg.free for arg in args[1:scope])) - args[0].free
    return own.union(*(arg.free for arg in args[scope:]))
