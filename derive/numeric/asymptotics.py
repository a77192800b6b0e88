"""The expansion of a term as its letter runs off to infinity, or closes in on a point."""

from functools import reduce

from flint import arb, arb_series, fmpq

from derive.numeric import values
from derive.numeric.compiler import ACCEPTED_SIGNS, evaluator
from derive.numeric.expansions import Expansion, Tail, constant, times, unit_interval
from derive.numeric.scales import LINEAR, Number
from derive.numeric.scope import Scope
from derive.numeric.values import ONE, NoValue
from derive.terms import build
from derive.terms.operators import COMPARISONS, FUNCTIONS
from derive.terms.substitution import instance
from derive.terms.term import Term

_HALF = fmpq(1, 2)
_MAX_UNROLLED = 30


def outwards(direction: int) -> Expansion:
    return [(fmpq(direction), LINEAR)]


def towards(point: Number, side: int) -> Expansion:
    """point + side / X."""
    return [*constant(point), (fmpq(side), LINEAR**-ONE)]


class Expander:
    def __init__(self, letter: Term, path: Expansion, tail: Tail, scope: Scope, *, whole: bool = False) -> None:
        """The letter takes the values of `path`. `whole` says that X runs through integers only."""
        self.letter, self.tail, self.scope, self.whole = letter, tail, scope, whole
        self.oscillates = False
        """Whether some coefficient may fail to settle as X grows."""
        self._done = {letter: path}

    def expand(self, term: Term) -> Expansion:
        if term not in self._done:
            self._done[term] = self._expand(term) if self.letter.data in term.free else constant(self._number(term))
        return self._done[term]

    def _number(self, term: Term) -> Number:
        value = evaluator(term)(self.scope)
        if type(value) is arb_series:
            raise NoValue
        return value if type(value) is fmpq else values.finite(value)

    def _expand(self, term: Term) -> Expansion:
        tail, args = self.tail, term.args
        match term.op:
            case "add":
                return tail.add(*map(self.expand, args))
            case "mul":
                return reduce(tail.mul, map(self.expand, args))
            case "pow":
                return self._power(*args)
            case "min" | "max":
                first, second = args[0], args[-1] if len(args) <= 2 else term.with_args(args[1:])
                return self.expand(first if self._holds(build.le(first, second)) == (term.op == "min") else second)
            case "indicator":
                return constant(fmpq(self._holds(args[0])))
            case "cases":
                for value, condition in zip(args[::2], args[1::2], strict=True):
                    if self._holds(condition):
                        return self.expand(value)
            case "binomial":
                top, bottom = args
                parts = [build.apply("factorial", part) for part in (top, bottom, build.sub(top, bottom))]
                if self._whole_slope(self.expand(bottom)) is not None:
                    return self.expand(build.div(parts[0], build.mul(*parts[1:])))
            case "sum" | "integral" if (outside := self._factor_outside(term)) is not None:
                return self.expand(outside)
            case "sum" | "product" if self.letter.data not in args[2].free | args[3].free:
                indices = range(values.whole(self._number(args[2])), values.whole(self._number(args[3])) + 1)
                if indices.stop - indices.start <= _MAX_UNROLLED:
                    join = build.add if term.op == "sum" else build.mul
                    return self.expand(join(*(instance(term, build.num(index)) for index in indices)))
            case op if op in FUNCTIONS:
                return self._function(op, args[0])
        raise NoValue

    def _factor_outside(self, binder: Term) -> Term | None:
        """The binder with the factors that hold this letter in front, if that leaves it free of the letter."""
        index, body, *ends = binder.args
        factors = build.factors_of(body)
        inner = binder.with_args((index, build.mul(*(part for part in factors if index.data in part.free)), *ends))
        outer = (part for part in factors if index.data not in part.free)
        return None if self.letter.data in inner.free else build.mul(*outer, inner)

    def _holds(self, formula: Term) -> bool:
        if formula.op in COMPARISONS:
            return self.tail.sign(self.expand(build.sub(*formula.args[::-1]))) in ACCEPTED_SIGNS[formula.op]
        if formula.op in ("and", "true"):
            return all(map(self._holds, formula.args))
        if formula.op in ("or", "false"):
            return any(map(self._holds, formula.args))
        raise NoValue

    def _whole_slope(self, expansion: Expansion) -> tuple[int, int] | None:
        """(a, b) if the expansion is aX + b and always an integer."""
        parts = {scale.basis(): coefficient for coefficient, scale in expansion}
        slope, offset = (parts.pop((fmpq(degree), fmpq(0)), fmpq(0)) for degree in (1, 0))
        if parts or (not self.whole and slope != 0) or any(type(n) is not fmpq or n.q != 1 for n in (slope, offset)):
            return None
        return int(slope.p), int(offset.p)

    def _power(self, base_term: Term, exponent_term: Term) -> Expansion:
        tail, base = self.tail, self.expand(base_term)
        if self.letter.data not in exponent_term.free:
            return tail.power(base, self._number(exponent_term))
        exponent, direction = self.expand(exponent_term), tail.sign(base)
        if direction == 0 and tail.sign(exponent) > 0:
            return []
        size = tail.exp(tail.mul(exponent, tail.log(times(fmpq(direction), base))))
        if direction > 0:
            return size
        line = self._whole_slope(exponent)
        if line is None:
            raise NoValue
        self.oscillates |= line[0] % 2 == 1
        return times(arb(0, 1) if line[0] % 2 else fmpq(-1 if line[1] % 2 else 1), size)

    def _function(self, op: str, argument: Term) -> Expansion:
        tail, inner = self.tail, self.expand(argument)
        if op in ("exp", "log", "abs"):
            self.oscillates |= op == "abs" and bool(inner) and arb(inner[0][0]).contains(0)
            return {"exp": tail.exp, "log": tail.log, "abs": tail.absolute}[op](inner)
        if op == "sign":
            return constant(fmpq(tail.sign(inner)))
        if inner and inner[0][1].trend() > 0:
            return self._far_out(op, argument)
        try:
            return tail.compose(lambda value: values.function(op, value), inner)
        except NoValue:
            self.oscillates, tail.meromorphic = True, False
            return constant(values.function(op, tail.span(inner)))

    def _far_out(self, op: str, argument: Term) -> Expansion:
        """A function of an unbounded argument."""
        tail, inner = self.tail, self.expand(argument)
        tail.meromorphic = False
        if op in ("sin", "cos", "floor", "ceiling"):
            self.oscillates = True
            slack = {"floor": -unit_interval(), "ceiling": unit_interval()}
            return tail.add(inner, constant(slack[op])) if op in slack else constant(arb(0, 1))
        direction = tail.sign(inner)
        size = build.mul(direction, argument)
        up, down = build.exp(size), build.exp(build.neg(size))
        match op:
            case "sinh" | "cosh":
                signs = (direction, -direction) if op == "sinh" else (1, 1)
                return times(_HALF, self.expand(build.add(build.mul(signs[0], up), build.mul(signs[1], down))))
            case "tanh":
                odd = self.expand(build.sub(build.div(2, build.add(1, build.exp(build.mul(-2, size)))), 1))
            case "atan":
                odd = self.expand(build.sub(build.div(build.PI, 2), build.apply("atan", build.div(1, size))))
            case "asinh" | "acosh" if op == "asinh" or direction > 0:
                root = build.sqrt(build.add(build.power(size, 2), 1 if op == "asinh" else -1))
                odd = self.expand(build.log(build.add(size, root)))
            case "erf":
                # DLMF 7.12.1: the remainder lies between zero and the first term left out.
                leading = build.div(build.exp(build.neg(build.power(size, 2))), build.mul(size, build.sqrt(build.PI)))
                factor = tail.add(constant(-ONE), times(_HALF * unit_interval(), self.expand(build.power(size, -2))))
                odd = tail.add(constant(ONE), tail.mul(self.expand(leading), factor))
            case "gamma" | "factorial" if direction > 0:
                return self._stirling(inner, _HALF if op == "factorial" else -_HALF)
            case _:
                raise NoValue
        return times(fmpq(direction), odd)

    def _stirling(self, inner: Expansion, shift: fmpq) -> Expansion:
        """DLMF 5.11.1, with the remainder of 5.11(ii)."""
        tail = self.tail
        logarithm = tail.add(
            tail.mul(tail.add(inner, constant(shift)), tail.log(inner)),
            times(-ONE, inner),
            constant((2 * arb.pi()).log() / 2),
            times(fmpq(1, 12), tail.power(inner, -ONE)),
            times(-unit_interval() / 360, tail.power(inner, fmpq(-3))),
        )
        return tail.exp(logarithm)
