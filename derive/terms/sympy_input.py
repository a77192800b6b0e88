"""SymPy objects to written terms. No text is parsed or evaluated on the way."""

from __future__ import annotations

import re
from collections.abc import Iterable
from decimal import Context, Decimal
from itertools import pairwise
from typing import Any

import sympy
from sympy.core.function import AppliedUndef

from derive.terms import build, sympy_functions
from derive.terms.build import HALF, INFINITY, ONE, TRUE, apply, factors_of, num, sym
from derive.terms.operators import AS_IN_SYMPY, CONNECTIVES, RELATIONS
from derive.terms.substitution import substitute
from derive.terms.sympy_assumptions import SympyError, assumed
from derive.terms.sympy_functions import Declaration, Opaque, OpaqueFormula, Unevaluated, free_letters
from derive.terms.sympy_names import CONNECTIVE_CLASSES, FUNCTION_CLASSES, RELATION_CLASSES, letter_name
from derive.terms.sympy_order import ordered_factors, ordered_terms
from derive.terms.term import Term, head_name

__all__ = ["SympyError", "from_sympy", "from_sympy_claim"]

_OPS = {kind: op for op, kind in (FUNCTION_CLASSES | RELATION_CLASSES | CONNECTIVE_CLASSES).items()}
_CONSTANTS = {sympy.E: Term("e"), sympy.pi: build.PI, sympy.oo: INFINITY, -sympy.oo: apply("neg", INFINITY)}
_RANGED = {sympy.Sum: "sum", sympy.Product: "product", sympy.Integral: "integral"}
_STATISTICS = {"Expectation": "E", "Probability": "P", "Variance": "Var", "Covariance": "Cov"}
_NUMBERS = {sympy.Reals: "R", sympy.Integers: "Z", sympy.Naturals: "N"}
_MAX_DEPTH = 60


def from_sympy(expression: Any) -> tuple[Term, tuple[Term, ...]]:
    """The written term, and the givens that its symbols' assumptions and distributions state."""
    converter = _Converter(literal=False)
    return converter.whole(expression), converter.givens()


def from_sympy_claim(expressions: Iterable[Any]) -> tuple[list[Term], tuple[Term, ...]]:
    """The same for a claim and its givens, which share their symbols and keep SymPy's meaning of roots and sums."""
    converter = _Converter(literal=True)
    return list(map(converter.whole, expressions)), converter.givens()


def _checked(expression: Any) -> Any:
    if isinstance(expression, bool | sympy.logic.boolalg.BooleanAtom):
        raise SympyError(
            f"SymPy reduced this relation to {expression} before derive saw it; "
            "build it with Eq(a, b, evaluate=False) or Le(a, b, evaluate=False), or pass it as a string"
        )
    try:
        return sympy.sympify(expression, strict=True)
    except sympy.SympifyError:
        raise SympyError(f"expected a SymPy object or a number, not {type(expression).__name__}") from None


def _joined(op: str, parts: list[Term]) -> Term:
    return Term(op, tuple(parts)) if len(parts) > 1 else parts[0] if parts else ONE


def _times(left: Term, right: Term) -> Term:
    if left.op == "neg":
        return apply("neg", _times(left.args[0], right))
    return right if left is ONE else apply("mul", *factors_of(left), right)


def _event(term: Term) -> Term:
    if term.op in ("sym", "at"):
        return apply("event", term)
    return term.with_args(tuple(map(_event, term.args))) if term.op in CONNECTIVES else term


class _Converter:
    def __init__(self, *, literal: bool) -> None:
        self.mark = AS_IN_SYMPY if literal else None
        self.owners: dict[str | Term, Any] = {}
        self.free_owners: dict[str | Term, Any] = {}
        self.facts: dict[Term, None] = {}
        self.independent: dict[Term, None] = {}
        self.bound: tuple[Any, ...] = ()
        self.depth = 0

    def givens(self) -> tuple[Term, ...]:
        joint = [Term("declare", tuple(self.independent), "independent")] if len(self.independent) > 1 else []
        return (*self.facts, *joint)

    def whole(self, expression: Any) -> Term:
        self.owners = {}
        return self.term(_checked(expression))

    def reserve(self, name: str | Term, owner: Any, shown: str) -> None:
        """SymPy keeps apart what differs in its assumptions or its spelling, and derive would not."""
        for owners in (self.owners,) if owner in self.bound else (self.owners, self.free_owners):
            if owners.setdefault(name, owner) != owner:
                raise SympyError(f"two different symbols are both called {shown}; use one of them, or rename one")

    def terms(self, arguments: Any) -> tuple[Term, ...]:
        return tuple(map(self.term, arguments))

    def term(self, item: Any) -> Term:
        self.depth += 1
        if self.depth > _MAX_DEPTH:
            raise SympyError(f"the expression is nested more than {_MAX_DEPTH} deep")
        term = self.convert(item)
        self.depth -= 1
        return term

    def convert(self, item: Any) -> Term:
        kind = type(item)
        if item in _CONSTANTS:
            return _CONSTANTS[item]
        if item is sympy.true or item is sympy.false:
            return TRUE if item else build.FALSE
        if isinstance(item, sympy.Rational | sympy.Float):
            return _number(item)
        if isinstance(item, sympy.Symbol | sympy.Idx):
            return self.letter(item)
        if isinstance(item, sympy.Indexed):
            return self.applied("at", item.base.name, item.indices, item.base, item.base)
        if isinstance(item, AppliedUndef):
            return self.applied("call", item.name, item.args, item.func, item)
        if isinstance(item, sympy.Add):
            return Term("add", self.terms(ordered_terms(item)))
        if isinstance(item, sympy.Mul | sympy.Pow):
            return self.product(ordered_factors(item))
        if kind is sympy.log and len(item.args) == 2:
            return Term("logbase", self.terms(item.args))
        if kind in _OPS:
            args = self.terms(item.args)
            if kind is sympy.Equivalent:
                return _joined("and", [Term("iff", pair) for pair in pairwise(args)])
            return _chained(args) if kind is sympy.And else Term(_OPS[kind], args)
        if kind in _RANGED:
            return self.ranged(_RANGED[kind], item.function, item.limits)
        if isinstance(item, Opaque | OpaqueFormula):
            held = item.args[0].term
            return substitute(held, dict(zip(free_letters(held), self.terms(item.args[1:]), strict=True)), tidy=False)
        if isinstance(item, Unevaluated | Declaration):
            return self.own(item)
        if kind.__module__.startswith("sympy.stats"):
            return self.statistic(item)
        return self.other(item)

    def other(self, item: Any) -> Term:
        match item:
            case sympy.Piecewise():
                return Term("cases", self.terms(part for pair in item.args for part in pair))
            case sympy.Limit():
                body, letter, point, side = item.args
                kind = (
                    ("n" if letter.is_integer else None) if point.is_infinite else {"+": "+", "-": "-"}.get(str(side))
                )
                return Term("limit", (*self.binding(letter, body), self.term(point)), kind)
            case sympy.Derivative():
                body = self.term(item.expr)
                for letter, order in item.variable_count:
                    if not (letter.is_Symbol and order.is_Integer and order <= 12):
                        raise SympyError("a derivative needs a symbol and a fixed order of at most 12")
                    for _ in range(order):
                        body = apply("derivative", self.term(letter), body, self.term(letter))
                return body
            case sympy.Subs():
                letters, body = zip(*(self.binding(letter, item.expr) for letter in item.variables), strict=True)
                return substitute(body[0], dict(zip(letters, self.terms(item.point), strict=True)), tidy=False)
            case sympy.UnevaluatedExpr():
                return self.term(item.args[0])
            case sympy.Contains():
                return apply("in", self.term(item.args[0]), self.collection(item.args[1]))
            case sympy.KroneckerDelta():
                return apply("indicator", Term("eq", self.terms(item.args[:2])))
        if item in (sympy.nan, sympy.zoo, sympy.I):
            raise SympyError(f"the expression holds {item}, which is not a real number")
        raise SympyError(f"derive does not know SymPy's {type(item).__name__}")

    def collection(self, item: Any) -> Term:
        if item in _NUMBERS:
            return Term("numbers", (), _NUMBERS[item])
        if isinstance(item, sympy.Interval):
            brackets = ("(" if item.left_open else "[") + (")" if item.right_open else "]")
            return Term("interval", self.terms((item.start, item.end)), brackets)
        if isinstance(item, sympy.FiniteSet):
            return Term("finite", self.terms(item.args))
        raise SympyError(f"derive does not know the set {item}")

    def name(self, symbol: Any, owner: Any) -> Term:
        numbered = re.fullmatch(r"(\\?[^\W\d_]+)_?(?:([0-9]{1,6})|\{([0-9]{1,6})\})", symbol.name)
        if isinstance(symbol, sympy.Dummy):
            term = sym(f"{letter_name(symbol.name) if len(symbol.name) < 3 else 'u'}#{symbol.dummy_index}")
        elif numbered and symbol not in self.bound and owner is symbol:
            term = Term("at", (num(int(numbered[2] or numbered[3])),), letter_name(numbered[1]))
            self.reserve(head_name(term), sympy.Symbol, symbol.name)
        else:
            term = sym(letter_name(symbol.name))
        self.reserve(term, owner, symbol.name)
        return term

    def letter(self, symbol: Any) -> Term:
        term = self.name(symbol, symbol)
        if symbol not in self.bound:
            self.facts.update(dict.fromkeys(assumed(symbol, term)))
            if isinstance(symbol, sympy.Idx) and symbol.lower is not None and symbol.upper is not None:
                self.facts[build.between(term, *self.terms((symbol.lower, symbol.upper)))] = None
        return term

    def applied(self, op: str, name: str, arguments: Any, owner: Any, value: Any) -> Term:
        """An entry of a sequence or a value of a function, whose assumptions hold for every argument."""
        term = Term(op, self.terms(arguments), letter_name(name))
        self.reserve(head_name(term), owner, name)
        letters = [sym(("i" if op == "at" else "x") + f"#{place}") for place in range(len(term.args))]
        for fact in assumed(value, term.with_args(tuple(letters))):
            for letter in reversed(letters):
                fact = apply("forall", letter, fact)
            self.facts[fact] = None
        return term

    def product(self, factors: list[Any]) -> Term:
        above: list[Term] = []
        below: list[Term] = []
        beside: list[Term] = []
        negations = 0
        # SymPy splits the root of a product of non-negative factors; a lecturer keeps it whole.
        roots = [f for f in factors if f.is_Pow and f.exp in (sympy.S.Half, -sympy.S.Half) and f.base.is_nonnegative]
        if len(roots) > 1 and any(root.exp > 0 for root in roots):
            radicand = self.product(ordered_factors(sympy.Mul(*(root.base ** (2 * root.exp) for root in roots))))
            rest = self.product([factor for factor in factors if factor not in roots])
            return _times(rest, apply("sqrt", radicand))
        for factor in factors:
            if isinstance(factor, sympy.Rational | sympy.Float):
                negations += bool(factor < 0)
                top, bottom = abs(factor).as_numer_denom()
                above += [_number(top)] if top != 1 else []
                below += [_number(bottom)] if bottom != 1 else []
            elif factor.is_Pow and factor.exp.is_Rational and factor.exp < 0:
                below.append(self.power(factor.base, -factor.exp))
            else:
                term = self.power(*factor.args) if factor.is_Pow else self.term(factor)
                is_tall = bool(term.ops & {"sum", "product", "integral", "limit", "derivative", "div"})
                (beside if is_tall and term.op not in ("pow", "sqrt") else above).append(term)
        if below:
            above = [apply("div", _joined("mul", above), _joined("mul", below))]
        result = _joined("mul", above + beside)
        return apply("neg", result) if negations % 2 else result

    def power(self, base: Any, exponent: Any) -> Term:
        if exponent == 1:
            return self.term(base)
        if exponent.is_Rational and exponent == HALF.data:
            return apply("sqrt", self.term(base))
        is_odd_root = exponent.is_Rational and exponent.q > 1 and exponent.q % 2 and not base.is_nonnegative
        return Term("pow", self.terms((base, exponent)), self.mark if is_odd_root else None)

    def binding(self, letter: Any, *scope: Any) -> tuple[Term, ...]:
        """The bound letter, then the terms in its scope."""
        if not isinstance(letter, sympy.Symbol | sympy.Idx):
            raise SympyError(f"{letter} is not a symbol, so nothing can range over it")
        outer, self.bound = self.bound, (*self.bound, letter)
        terms = self.terms((letter, *scope))
        self.bound = outer
        return terms

    def ranged(self, op: str, body: Any, limits: Any) -> Term:
        if not limits:
            return self.term(body)
        if len(limits[-1]) != 3:
            raise SympyError(f"this {op} needs both of its limits")
        letter, low, high = limits[-1]
        (name,) = self.binding(letter)
        outer, self.bound = self.bound, (*self.bound, letter)
        inside = self.ranged(op, body, limits[:-1])
        self.bound = outer
        may_reverse = op in ("sum", "product") and not (high - low + 1).is_extended_nonnegative
        if may_reverse and (low.is_infinite or high.is_infinite):
            raise SympyError(f"this {op} runs backwards")
        return Term(op, (name, inside, *self.terms((low, high))), self.mark if may_reverse else None)

    def own(self, item: Any) -> Term:
        if isinstance(item, Declaration):
            return Term(item.op, self.terms(item.args), item.data)
        if item.op in ("sup", "inf"):
            return Term(item.op, self.binding(item.args[1], item.args[0], *item.args[2:] or (sympy.true,)))
        if item.op in ("maximum", "minimum", "family"):
            return self.ranged(item.op, item.args[0], [item.args[1:]])
        if isinstance(item, sympy_functions.Norm):
            kinds = {(): None, (2,): None, (1,): "1", (sympy.oo,): "inf"}
            if item.args[1:] not in kinds:
                raise SympyError("a norm has the index 1, 2 or oo")
            return Term("norm", self.terms(item.args[:1]), kinds[item.args[1:]])
        return self.average(item.op, item.args)

    def average(self, op: str, arguments: Any) -> Term:
        if any(isinstance(argument, sympy.logic.boolalg.BooleanAtom) for argument in arguments):
            raise SympyError("SymPy reduced this event to True or False; build it with evaluate=False")
        args = self.terms(arguments)
        return Term(op, (_event(args[0]), *args[1:]) if op in ("P", "indicator") else args)

    def statistic(self, item: Any) -> Term:
        from sympy.stats.rv import RandomSymbol

        if type(item).__name__ in _STATISTICS:
            op = _STATISTICS[type(item).__name__]
            if len(item.args) > (1 if op == "Var" else 2):
                raise SympyError("a variance or a covariance under a condition is not supported")
            return self.average(op, item.args)
        if type(item) is not RandomSymbol:
            raise SympyError(f"derive does not know SymPy's {type(item).__name__}")
        variable = self.name(item.symbol, item)
        if not item.pspace.args:
            self.facts[Term("declare", (variable,), "random")] = None
            return variable
        law, parameters = _law(item.pspace.distribution)
        if any(parameter.has(RandomSymbol) for parameter in parameters):
            raise SympyError("a distribution with a random parameter is not supported")
        self.facts[Term("distributed", (variable, *self.terms(parameters)), law)] = None
        self.independent[variable] = None
        return variable


def _law(distribution: Any) -> tuple[str, tuple[Any, ...]]:
    law, parameters = type(distribution).__name__.removesuffix("Distribution").lower(), distribution.args
    if law == "normal":
        return law, (parameters[0], parameters[1] ** 2)
    if law in ("bernoulli", "binomial") and parameters[-2:] == (1, 0):
        return law, parameters[:-2]
    if law in ("uniform", "poisson", "exponential", "geometric", "rademacher"):
        return law, parameters
    raise SympyError(f"derive does not know this {type(distribution).__name__}")


def _number(value: Any) -> Term:
    if value < 0:
        return apply("neg", _number(-value))
    if value.is_Float:
        # SymPy prints 15 digits of a Python float, which would make 1 + 2**-52 equal to 1.
        is_python_float = value == sympy.Float(float(value))
        printed = repr(float(value)) if is_python_float else str(value)
        digits = Decimal(printed).normalize(Context(prec=len(printed)))
        if abs(digits.adjusted()) > 1000:
            raise SympyError("this Float is too large or too small")
        return Term("decimal", (), f"{digits:f}" if abs(digits.adjusted()) < 16 else f"{digits:e}")
    return num(value.p) if value.q == 1 else apply("div", value.p, value.q)


def _chained(parts: tuple[Term, ...]) -> Term:
    """SymPy sorts a conjunction; put 0 < x before x < 1."""
    ends = {part.args[1] for part in parts if part.op in RELATIONS}
    return Term("and", tuple(sorted(parts, key=lambda part: part.op in RELATIONS and part.args[0] in ends)))
