"""Algebra that settles what no precision can: that sin(pi/6) is 1/2, or that exp(log 2) is 2.

A form is a rational combination of products of atoms to rational powers. It is used only on terms that are
known to be defined. Forms that differ may still be equal, so only "is this rational" is answered.
"""

from collections.abc import Hashable
from fractions import Fraction
from functools import reduce

from flint import fmpq, fmpz

from derive.numeric import roots, values
from derive.numeric.compiler import evaluator, is_unknown
from derive.numeric.scope import Scope
from derive.numeric.values import NoValue
from derive.terms import build
from derive.terms.operators import FUNCTIONS
from derive.terms.substitution import instance, substitute
from derive.terms.term import Term

Atom = tuple[str, Hashable]
Monomial = frozenset[tuple[Atom, Fraction]]
Form = dict[Monomial, Fraction]

_UNIT: Monomial = frozenset()
_PI: Monomial = frozenset({(("pi", None), Fraction(1))})
_POSITIVE = frozenset({"integer", "pi", "exp", "base", "log integer"})
_MAX_TERMS = 400
_MAX_POWER = 200
_SINE_SQUARES = {Fraction(0): 0, Fraction(1, 6): 1, Fraction(1, 4): 2, Fraction(1, 3): 3, Fraction(1, 2): 4}
"""Four times the squared sine of these multiples of pi."""


def rational_value(term: Term, scope: Scope) -> fmpq | None:
    """The value of a defined term, if algebra shows it to be rational."""
    try:
        algebra = _Algebra(scope)
        form = algebra.form(term)
        if form.keys() <= {_UNIT}:
            return values.rational(form.get(_UNIT, Fraction(0)))
        vanishes = not _cleared(form) or any(algebra.is_equation_of(root, form) for root in list(algebra.roots))
    except NoValue:
        return None
    return fmpq(0) if vanishes else None


def _number(value: Fraction | int) -> Form:
    return {_UNIT: Fraction(value)} if value else {}


def _atom(kind: str, content: Hashable, exponent: Fraction | int = 1) -> Form:
    return _product({(kind, content): Fraction(exponent)})


def _frozen(form: Form) -> Hashable:
    return frozenset(form.items())


def _add(*forms: Form) -> Form:
    total: Form = {}
    for form in forms:
        for monomial, coefficient in form.items():
            total[monomial] = total.get(monomial, 0) + coefficient
    return {monomial: coefficient for monomial, coefficient in total.items() if coefficient}


def _scaled(factor: Fraction | int, form: Form) -> Form:
    return {monomial: factor * coefficient for monomial, coefficient in form.items()} if factor else {}


def _mul(first: Form, second: Form) -> Form:
    if len(first) * len(second) > _MAX_TERMS:
        raise NoValue
    parts = []
    for left, a in first.items():
        for right, b in second.items():
            powers = dict(left)
            for atom, exponent in right:
                powers[atom] = powers.get(atom, 0) + exponent
            parts.append(_scaled(a * b, _product(powers)))
    return _add(*parts)


def _product(powers: dict[Atom, Fraction]) -> Form:
    """Whole powers of integers and of sums are multiplied out."""
    coefficient, kept, sums = Fraction(1), {}, []
    for (kind, content), exponent in powers.items():
        whole = exponent // 1 if kind == "integer" or (kind == "base" and exponent > 0) else 0
        if abs(whole) > _MAX_POWER:
            raise NoValue
        if isinstance(content, int):
            coefficient *= Fraction(content) ** whole
        elif isinstance(content, frozenset):
            sums += [dict(content) for _ in range(whole)]
        if exponent != whole:
            kept[kind, content] = exponent - whole
    return reduce(_mul, sums, {frozenset(kept.items()): coefficient})


def _cleared(form: Form) -> Form:
    """The form times its denominators, which are not zero."""
    for _ in range(6):
        below = [(atom, power) for monomial in form for atom, power in monomial if atom[0] == "base" and power < 0]
        if not below:
            break
        atom, exponent = min(below, key=lambda pair: (pair[1], len(repr(pair[0]))))
        form = _mul(form, {frozenset({(atom, Fraction(-(exponent // 1)))}): Fraction(1)})
    return form


def _factors(value: Fraction) -> list[tuple[int, int]]:
    """Small primes, and whatever is left."""
    return [
        (int(factor), side * count)
        for part, side in ((value.numerator, 1), (value.denominator, -1))
        for factor, count in (fmpz(part).factor_smooth(12) if part.bit_length() < 500 else [(part, 1)])
    ]


def _as_product(form: Form) -> dict[Atom, Fraction]:
    """A positive form as powers of positive atoms."""
    (monomial, coefficient), *others = form.items()
    if others or coefficient < 0 or any(kind not in _POSITIVE for (kind, _), _ in monomial):
        return {("base", _frozen(form)): Fraction(1)}
    powers = dict(monomial)
    for factor, count in _factors(coefficient):
        powers["integer", factor] = powers.get(("integer", factor), Fraction(0)) + count
    return powers


def _positive_power(form: Form, exponent: Fraction) -> Form:
    return _product({atom: power * exponent for atom, power in _as_product(form).items()})


def _log(form: Form) -> Form:
    parts = []
    for (kind, content), power in _as_product(form).items():
        if kind == "exp" and isinstance(content, frozenset):
            parts.append({content: power})
        else:
            parts.append(_scaled(power, _atom("log integer" if kind == "integer" else "log", (kind, content))))
    return _add(*parts)


def _exp(form: Form) -> Form:
    factors = []
    for monomial, coefficient in form.items():
        match list(monomial):
            case [(("log" | "log integer", (str(kind), content)), 1)]:
                factors.append(_atom(kind, content, coefficient))
            case _:
                factors.append(_atom("exp", monomial, coefficient))
    return reduce(_mul, factors, _number(1))


def _sine(turn: Fraction) -> Form:
    """sin(turn * pi)."""
    turn %= 2
    direction, turn = (1 if turn < 1 else -1), min(turn % 1, 1 - turn % 1)
    if turn not in _SINE_SQUARES:
        return _scaled(direction, _atom("sine", turn))
    return (
        _scaled(Fraction(direction, 2), _positive_power(_number(_SINE_SQUARES[turn]), Fraction(1, 2))) if turn else {}
    )


class _Algebra:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.roots: list[Term] = []
        self._done: dict[Term, Form] = {}

    def is_equation_of(self, root: Term, form: Form) -> bool:
        letter, function, _, _ = roots.parts_of(root)
        zero = self.form(substitute(function, {letter: root}))
        return any(not _cleared(_add(form, _scaled(side, zero))) for side in (-1, 1))

    def form(self, term: Term) -> Form:
        if term not in self._done:
            self.scope.meter.spend(10 + term.size)
            self._done[term] = self._form(term)
        return self._done[term]

    def _sign(self, term: Term) -> int:
        return values.sign(evaluator(term)(self.scope)) if self.form(term) else 0

    def _form(self, term: Term) -> Form:
        op, args = term.op, term.args
        if op == "add":
            return _add(*map(self.form, args))
        if op == "mul":
            return reduce(_mul, map(self.form, args))
        value = evaluator(term)(self.scope)
        if type(value) is fmpq:
            return _number(values.fraction(value))
        if is_unknown(term) and self.scope.closed and term in self.scope.closed:
            return self.form(self.scope.closed[term])
        if roots.is_root(term):
            self.roots.append(term)
            return _atom("root", term)
        match op:
            case "pi":
                return {_PI: Fraction(1)}
            case "pow":
                return self._power(*args)
            case "min" | "max":
                wanted = -1 if op == "max" else 1
                return self.form(reduce(lambda a, b: b if self._sign(build.sub(a, b)) == wanted else a, args))
            case "sum" | "product" if not build.is_infinite(args[2]) and not build.is_infinite(args[3]):
                low, high = (values.whole(evaluator(end)(self.scope)) for end in args[2:])
                if high - low < _MAX_TERMS:
                    join = build.add if op == "sum" else build.mul
                    return self.form(join(*(instance(term, build.num(index)) for index in range(low, high + 1))))
        if op not in FUNCTIONS:
            raise NoValue
        return self._function(op, args[0])

    def _power(self, base: Term, exponent: Term) -> Form:
        form, power = self.form(base), self.form(exponent)
        if not power.keys() <= {_UNIT}:
            if self._sign(base) <= 0:
                raise NoValue
            return _exp(_mul(power, _log(form)))
        count = power.get(_UNIT, Fraction(0))
        if count.denominator == 1 and 0 <= count <= _MAX_POWER:
            return reduce(_mul, [form] * int(count), _number(1))
        if count.denominator == 1 and len(form) == 1 and abs(count) <= _MAX_POWER:
            ((monomial, coefficient),) = form.items()
            return _scaled(coefficient ** int(count), _product({atom: own * count for atom, own in monomial}))
        direction = self._sign(base)
        size = _positive_power(_scaled(direction, form), count) if direction else {}
        return _scaled(direction if count.numerator % 2 else 1, size)

    def _function(self, op: str, argument: Term) -> Form:
        inner = self.form(argument)
        match op:
            case "exp":
                return _exp(inner)
            case "log":
                return _log(inner)
            case "abs":
                return _scaled(self._sign(argument), inner)
            case "sinh" | "cosh":
                down = _scaled(1 if op == "cosh" else -1, _exp(_scaled(-1, inner)))
                return _scaled(Fraction(1, 2), _add(_exp(inner), down))
            case "tan" | "tanh":
                return self.form(build.div(*(build.apply(name + op[3:], argument) for name in ("sin", "cos"))))
            case "asinh" | "acosh":
                root = build.sqrt(build.add(build.power(argument, 2), 1 if op == "asinh" else -1))
                return self.form(build.log(build.add(argument, root)))
            case "atanh":
                return _scaled(
                    Fraction(1, 2), self.form(build.log(build.div(build.add(1, argument), build.sub(1, argument))))
                )
            case "sin" | "cos" if inner.keys() <= {_PI}:
                return _sine(inner.get(_PI, Fraction(0)) + (Fraction(1, 2) if op == "cos" else 0))
            case "sin" | "cos":
                return self._of_inverse(op, inner)
            case "acos":
                return self.form(build.sub(build.div(build.PI, 2), build.apply("asin", argument)))
            case "atan":
                sine = build.div(argument, build.sqrt(build.add(1, build.power(argument, 2))))
                return self.form(build.apply("asin", sine))
            case "asin":
                for turn in (side * turn for turn in _SINE_SQUARES for side in (1, -1)):
                    if _sine(turn) == inner:
                        return _scaled(turn, {_PI: Fraction(1)})
        return _atom(op, _frozen(inner))

    def _of_inverse(self, op: str, angle: Form) -> Form:
        """sin or cos of an angle, which may be a multiple of pi/2 plus or minus an arcsine."""
        quarters = 2 * angle.get(_PI, Fraction(0)) + (op == "cos")
        rest = [(list(monomial), side) for monomial, side in angle.items() if monomial != _PI]
        match rest:
            case [([(("asin", frozenset(sine)), 1)], side)] if abs(side) == 1 and quarters.denominator == 1:
                direction = 1 if quarters % 4 < 2 else -1
                if quarters % 2 == 0:
                    return _scaled(direction * side, dict(sine))
                square = _add(_number(1), _scaled(-1, _mul(dict(sine), dict(sine))))
                return _scaled(direction, _positive_power(square, Fraction(1, 2))) if _cleared(square) else {}
        return _atom(op, _frozen(angle))
