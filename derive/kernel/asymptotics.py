"""How a term behaves as a letter grows: its expansion, its limit, and which formulas hold in the end."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import cache, lru_cache, reduce
from math import factorial, floor
from typing import TypeVar

from derive.kernel import signs
from derive.kernel.derivative import Derivative, differentiate
from derive.kernel.domain import is_judgement
from derive.kernel.errors import RuleError, require
from derive.kernel.functions import FACTS, HALF_PI
from derive.kernel.growth import CONSTANT, Expansion, Growth, Scale, TooFewTermsError, as_basis, as_scale, ordered
from derive.kernel.normal_form import to_term
from derive.kernel.region import Region, region_of
from derive.terms import Term
from derive.terms.build import (
    HALF,
    INFINITY,
    MINUS_ONE,
    ONE,
    PI,
    ZERO,
    add,
    all_of,
    apply,
    div,
    exp,
    integer,
    is_infinite,
    le,
    log,
    lt,
    mul,
    ne,
    neg,
    power,
    sqrt,
    sub,
)
from derive.terms.operators import COMPARISONS
from derive.terms.substitution import instance, substitute

_Answer = TypeVar("_Answer")
_LENGTHS = (2, 4, 7, 11)
_BOUNDED = Expansion({}, CONSTANT)


class OutsideDomainError(RuleError):
    """The term is undefined for all large t."""


def _series(u: Term, *terms: tuple[Fraction | int, int], error: int) -> Term:
    return add(*(mul(size, power(u, degree)) for size, degree in terms), apply("remainder", power(u, error)))


def _erf_far_out(u: Term) -> Term:
    """DLMF 7.12"""
    correction = _series(u, (1, -1), (Fraction(-1, 2), -3), (Fraction(3, 4), -5), error=-7)
    return sub(1, div(mul(exp(neg(power(u, 2))), correction), sqrt(PI)))


def _stirling(u: Term) -> Term:
    """DLMF 5.11"""
    correction = _series(u, (Fraction(1, 12), -1), (Fraction(-1, 360), -3), error=-5)
    return mul(sqrt(mul(2, PI, u)), exp(add(mul(u, log(u)), neg(u), correction)))


FAR_OUT: dict[str, Callable[[Term], Term]] = {
    "atan": lambda u: sub(HALF_PI, apply("atan", div(1, u))),
    "erf": _erf_far_out,
    "factorial": _stirling,
}
"""Each function as its argument tends to plus infinity."""


@lru_cache(maxsize=1024)
def _derivative(function: Term, t: Term, count: int) -> Derivative:
    """The last of `count` derivatives, and the conditions of the last step."""
    previous = function if count == 1 else _derivative(function, t, count - 1).value
    found = differentiate(previous, t)
    return Derivative(region_of(()).algebra.normal(found.value), found.conditions)


class Asymptotics(Growth):
    """The region says nothing about t, except perhaps that it is a positive integer.

    The answers hold provided that each term in `constants` is defined.
    """

    def __init__(self, region: Region, t: Term, length: int) -> None:
        super().__init__(region, length)
        self.t = t
        self.constants: dict[Term, None] = {}
        self.expand = cache(self._expand)

    def limit(self, term: Term) -> Term:
        """A number, or plus or minus infinity."""
        large, constant, rest = self.parts(self.expand(term))
        if large.terms:
            return mul(self.eventual_sign(large), INFINITY)
        if not self.vanishes(rest):
            raise TooFewTermsError("expected a remainder that tends to 0")
        return constant

    def divergence(self, term: Term) -> int:
        """0 if the term is absolutely summable and integrable far out; else the sign of its infinite total."""
        expansion = self.trimmed(self.expand(term))
        return 0 if expansion.size is None or self.is_summable(expansion.size) else self.eventual_sign(expansion)

    def holds(self, formula: Term) -> bool:
        """True if the formula is true for all large t, and False if it is false for all large t."""
        if formula.op in ("and", "true"):
            return all(map(self.holds, formula.args))
        if formula.op in ("or", "false"):
            return any(map(self.holds, formula.args))
        require(formula.op in COMPARISONS and not is_judgement(formula), "a comparison")
        return self._sign_of(sub(formula.args[1], formula.args[0])) in signs.OF_RELATION[formula.op]

    def _sign_of(self, term: Term) -> int:
        return self.eventual_sign(self.expand(term))

    def _expand(self, term: Term) -> Expansion:
        args = term.args
        if term.op == "remainder":
            return Expansion({}, self.expand(args[0]).size)
        if self.t.data not in term.free:
            self.constants[term] = None
            return self.monomial(term)
        match term.op:
            case "sym":
                return self.monomial(ONE, as_scale(0))
            case "add":
                return self.add(*map(self.expand, args))
            case "mul":
                return reduce(self.mul, map(self.expand, args))
            case "pow":
                return self._moving_power(*args) if self.t.data in args[1].free else self._fixed_power(*args)
            case "exp":
                return self._exp(self.expand(args[0]))
            case "log":
                return self._log(self.expand(args[0]))
            case "abs":
                inner = self.trimmed(self.expand(args[0]))
                return self.mul(self.monomial(mul(self.eventual_sign(inner))), inner) if inner.terms else inner
            case "min" | "max":
                first, rest = args[0], term.with_args(args[1:]) if args[2:] else args[1]
                return self.expand(first if self.holds(le(first, rest)) == (term.op == "min") else rest)
            case "indicator":
                return self.monomial(ONE if self.holds(args[0]) else ZERO)
            case "cases":
                require(args[2:] or self.holds(args[1]), "a case that applies")
                return self.expand(args[0] if self.holds(args[1]) else Term("cases", args[2:]))
            case "binomial":
                require(self.region.is_integer(args[1]), "an integer below")
                top, left, right = (apply("factorial", part) for part in (*args, sub(*args)))
                return self.expand(div(top, mul(left, right)))
            case "integral":
                return self._short_integral(term)
            case "gamma":
                require(self.holds(lt(0, args[0])), "a positive argument")
                return self.expand(div(apply("factorial", args[0]), args[0]))
        require(term.op in FACTS, f"a function with a known expansion, not {term.op}")
        basic = FACTS[term.op].expansion
        return self.expand(basic(args[0])) if basic else self._function(term.op, args[0])

    def _taylor(self, function: Term, center: Term, small: Expansion) -> Expansion:
        """A function of t from the table, at center + small. The table's functions are analytic where smooth."""
        if not self.vanishes(small):
            raise TooFewTermsError("expected an argument that settles")
        derivatives = [_derivative(function, self.t, count) for count in range(1, self.length + 1)]
        for condition in dict.fromkeys(derivative.conditions for derivative in derivatives):
            require(self.region.knows(substitute(condition, {self.t: center})), "a point where the function is smooth")
        result = _BOUNDED
        for degree, value in reversed(list(enumerate([function, *(each.value for each in derivatives)]))):
            coefficient = div(substitute(value, {self.t: center}), factorial(degree))
            result = self.add(self.mul(result, small), self.monomial(coefficient))
        return result

    def _factored(self, expansion: Expansion) -> tuple[Term, Scale, Expansion]:
        """c, m and d, where the function is c m (1 + d), c is not zero and d tends to 0."""
        expansion = self.trimmed(expansion)
        coefficient = self.leading(expansion)
        require(expansion.terms, "a function that is not zero")
        if 0 in self.region.sign(coefficient):
            require(self.sign(coefficient), "a leading coefficient that is not zero")
        (scale, _), *rest = expansion.terms.items()
        inverse = self.monomial(div(1, coefficient), self.times(CONSTANT, scale, MINUS_ONE))
        return coefficient, scale, self.mul(Expansion(dict(rest), expansion.error), inverse)

    def _exp(self, inner: Expansion) -> Expansion:
        large, constant, rest = self.parts(inner)
        rates = frozenset((as_basis(scale), to_term(rate)) for scale, rate in large.terms.items())
        is_bounded = rest.error is not None and self.compare(rest.error, CONSTANT) == 0
        if rest.error is not None and self.compare(rest.error, CONSTANT) > 0 and self.eventual_sign(large) < 0:
            # Half of the leading term outweighs all the others, known or not.
            fastest = frozenset({(as_basis(next(iter(large.terms))), self.leading(large))})
            return Expansion({}, self.times(CONSTANT, fastest, HALF))
        factor = _BOUNDED if is_bounded else self._taylor(exp(self.t), ZERO, rest)
        return self.mul(self.monomial(exp(constant), rates), factor)

    def _log(self, inner: Expansion) -> Expansion:
        coefficient, scale, small = self._factored(inner)
        if self.sign(coefficient) < 0:
            raise OutsideDomainError("expected the logarithm of a positive function")
        rates = [self.monomial(rate, as_scale(basis)) for basis, rate in ordered(scale)]
        return self.add(*rates, self.monomial(log(coefficient)), self._taylor(log(self.t), ONE, small))

    def _fixed_power(self, base: Term, exponent: Term) -> Expansion:
        inner = self.expand(base)
        self.constants[exponent] = None
        if exponent.op == "num" and exponent.data in range(9):
            return reduce(self.mul, [inner] * int(exponent.data), self.monomial(ONE))
        if self.trimmed(inner).size is None and self.sign(exponent) > 0:
            return self.monomial(ZERO)
        coefficient, scale, small = self._factored(inner)
        allows_negative = exponent.data.denominator % 2 if exponent.op == "num" else self.region.is_integer(exponent)
        if not allows_negative and self.sign(coefficient) < 0:
            raise (OutsideDomainError if exponent.op == "num" else RuleError)("expected a positive base")
        factor = self.monomial(power(coefficient, exponent), self.times(CONSTANT, scale, exponent))
        return self.mul(factor, self._taylor(power(self.t, exponent), ONE, small))

    def _moving_power(self, base: Term, exponent: Term) -> Expansion:
        sign = self._sign_of(base)
        if sign == 0:
            require(self.holds(lt(0, exponent)), "a positive power of zero")
            return self.monomial(ZERO)
        size = self.expand(exp(mul(exponent, log(mul(sign, base)))))
        if sign > 0:
            return size
        require(self.region.is_integer(exponent), "a whole power of a negative base")
        parity = self.region.algebra.normal(power(-1, exponent))
        return self.mul(_BOUNDED if self.t.data in parity.free else self.expand(parity), size)

    def _short_integral(self, integral: Term) -> Expansion:
        """One end is fixed and the other tends to it, so this is the integral from t on of f(end) end'."""
        x, body, low, high = integral.args
        fixed, moving, sign = (low, high, -1) if self.t.data in high.free else (high, low, 1)
        require(self.t.data not in fixed.free | (body.free - x.free), "an integral with one moving end")
        arrives = self.limit(moving) is fixed if is_infinite(fixed) else self.limit(sub(moving, fixed)) is ZERO
        slope = differentiate(moving, self.t)
        require(
            arrives and self.holds(all_of(slope.conditions, ne(slope.value, 0))), "ends that close in on each other"
        )
        density = self.expand(mul(sign, instance(integral, moving), slope.value))
        terms, errors = [], []
        for scale in [*density.terms, *([] if density.error is None else [density.error])]:
            # Below t^(-1-c) for some c > 0, the integral of a scale from t on is O(t * scale).
            tail = self.times(scale, as_scale(0))
            require(self.falls_like_a_power(tail), "a body that is integrable with room to spare")
            if scale in density.terms and [basis for basis, _ in tail] == [1]:
                terms.append(self.monomial(div(to_term(density.terms[scale]), neg(dict(tail)[1])), tail))
            else:
                errors.append(Expansion({}, tail))
        return self.add(*terms, *errors)

    def _function(self, op: str, argument: Term) -> Expansion:
        large, center, rest = self.parts(self.expand(argument))
        settles = not large.terms and self.vanishes(rest)
        if op == "floor":
            if not settles or center.op != "num":
                return self.add(self.expand(argument), _BOUNDED)
            below = center.data.denominator == 1 and self.eventual_sign(rest) < 0
            return self.monomial(mul(floor(center.data) - below))
        if op == "asin" and settles and center in (ONE, MINUS_ONE):
            angle = apply("atan", div(sqrt(sub(1, power(argument, 2))), argument))
            return self.expand(sub(mul(center, HALF_PI), angle))
        if op == "factorial" and settles:
            require(self.sign(add(center, 1)) > 0, "a point where the factorial is smooth")
            return self.add(self.monomial(apply(op, center)), Expansion({}, rest.size))
        if settles:
            return self._taylor(apply(op, self.t), center, rest)
        if op in FAR_OUT and large.terms:
            sign = self.eventual_sign(large)
            require(sign > 0 or FACTS[op].odd, "a positive argument")
            return self.expand(mul(sign, FAR_OUT[op](mul(sign, argument))))
        if op in ("sin", "cos", "atan", "erf"):
            return _BOUNDED
        raise TooFewTermsError(f"expected an argument of {op} that settles")


@lru_cache(maxsize=1024)
def far_out(
    region: Region, t: Term, question: Callable[[Asymptotics, Term], _Answer], term: Term, *, whole: bool = False
) -> tuple[_Answer, tuple[Term, ...]]:
    """The answer as the fresh letter t grows, from as few terms as will do, and the constants that must be defined."""
    region = region.assuming(integer(t), lt(0, t)) if whole else region
    for length in _LENGTHS:
        engine = Asymptotics(region, t, length)
        try:
            return question(engine, term), tuple(engine.constants)
        except TooFewTermsError:
            continue
    raise TooFewTermsError("expected an expansion with a leading term")
