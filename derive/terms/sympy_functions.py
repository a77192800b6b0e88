"""SymPy classes for what SymPy lacks or would evaluate. None of them computes anything."""

from __future__ import annotations

from typing import Any

import sympy
from sympy.logic.boolalg import Boolean

from derive.terms.term import Term


class Unevaluated(sympy.Function):
    """A real quantity that stands for the operator `op`."""

    op: str
    is_real = True
    is_commutative = True

    @classmethod
    def _should_evalf(cls, _: Any) -> int:
        return -1

    def _eval_evalf(self, _: int) -> None:
        return None

    def _eval_derivative(self, _: Any) -> None:
        return None


class E(Unevaluated):
    """E(X), or E(X, Y, ...) for the mean of X given Y, ..."""

    op = "E"


class P(Unevaluated):
    """P(X >= t), or P(A, B) for A given B. A bare symbol is an event."""

    op = "P"


class Var(Unevaluated):
    op = "Var"


class Cov(Unevaluated):
    op, nargs = "Cov", 2


class Indicator(Unevaluated):
    op, nargs = "indicator", 1


class Norm(Unevaluated):
    """Norm(u) is Euclidean; Norm(u, 1) and Norm(u, oo) are the other two."""

    op, nargs = "norm", (1, 2)


class Inner(Unevaluated):
    op, nargs = "inner", 2


class _Binder(Unevaluated):
    """The second argument is the bound letter."""

    @property
    def free_symbols(self) -> set[Any]:
        return super().free_symbols - {self.args[1]}

    @property
    def bound_symbols(self) -> list[Any]:
        return [self.args[1]]

    def _eval_subs(self, old: Any, _: Any) -> Any:
        return self if old == self.args[1] else None


class Sup(_Binder):
    """Sup(body, x), or Sup(body, x, condition)."""

    op, nargs = "sup", (2, 3)


class Inf(_Binder):
    op, nargs = "inf", (2, 3)


class Maximum(_Binder):
    """Maximum(a[i], i, 1, n)."""

    op, nargs = "maximum", 4


class Minimum(_Binder):
    op, nargs = "minimum", 4


class Family(_Binder):
    """Family(X[i], i, 1, n) is X_1, ..., X_n in a declaration."""

    op, nargs = "family", 4


class Held(sympy.AtomicExpr):
    """A term that SymPy carries along and cannot look into."""

    __slots__ = ("term",)
    term: Term

    def __new__(cls, term: Term) -> Held:
        held = super().__new__(cls)
        held.term = term
        return held

    def __getnewargs__(self) -> tuple[Term]:
        return (self.term,)

    def _hashable_content(self) -> tuple[str]:
        return (repr(self.term),)

    def sort_key(self, order: Any = None) -> Any:
        return self.class_key(), (1, self._hashable_content()), sympy.S.One.sort_key(), sympy.S.One

    def _sympystr(self, _: Any) -> str:
        return repr(self.term)


class Opaque(Unevaluated):
    """Opaque(Held(term), *values): the term, with the values for its free letters in alphabetical order."""


class OpaqueFormula(Boolean):
    """As `Opaque`, for a statement."""


class Declaration(Boolean):
    """A given that stands for the operator `op` with `data`."""

    op = "declare"
    data: str | None = None

    def __new__(cls, *args: Any) -> Declaration:
        applied = (arg(sympy.Symbol("x")) if isinstance(arg, sympy.FunctionClass) else arg for arg in args)
        return super().__new__(cls, *(sympy.sympify(arg, strict=True) for arg in applied))


class Random(Declaration):
    data = "random"


class Independent(Declaration):
    data = "independent"


class IID(Declaration):
    data = "iid"


class Events(Declaration):
    data = "events"


class Vectors(Declaration):
    data = "vector"


class Constant(Declaration):
    data = "constant"


class Rademacher(Declaration):
    """Rademacher(epsilon). Other named distributions come from `sympy.stats`."""

    op, data = "distributed", "rademacher"


class IndependentCopy(Declaration):
    """IndependentCopy(Y, X): Y is an independent copy of X."""

    op = "copy"


class Convex(Declaration):
    op, data = "shape", "convex"


class Concave(Declaration):
    op, data = "shape", "concave"


class Increasing(Declaration):
    op, data = "shape", "increasing"


class Decreasing(Declaration):
    op, data = "shape", "decreasing"


class Lipschitz(Declaration):
    """Lipschitz(f, L)."""

    op = "lipschitz"


class Lesssim(Declaration):
    """Lesssim(a, b), then any letters that the constant may depend on."""

    op = "lesssim"


def free_letters(term: Term) -> list[Term]:
    """The letters whose values an `Opaque` carries, in order."""
    letters = {part for part in term.walk() if part.op == "sym" and part.data in term.free}
    return sorted(letters, key=lambda letter: letter.data)
