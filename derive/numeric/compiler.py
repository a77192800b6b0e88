"""Terms to Python closures, which return a value or raise NoValue."""

from collections.abc import Callable
from functools import lru_cache, reduce
from importlib import import_module

from flint import arb, arb_series, fmpq

from derive.numeric import values
from derive.numeric.balls import hull, to_ball
from derive.numeric.scope import Evaluator, Scope, Test
from derive.numeric.values import NoValue, Tie, Undefined, Value
from derive.terms.build import is_infinite, num
from derive.terms.operators import COMPARISONS, FUNCTIONS
from derive.terms.term import Term

_BINDERS = {
    **dict.fromkeys(("sum", "product", "maximum", "minimum"), "series"),
    **dict.fromkeys(("sup", "inf"), "extrema"),
    "integral": "integrals",
    "derivative": "derivatives",
    "limit": "limits",
}
"""The module whose `evaluate` gives each binder its value. Each of them imports this one."""

ACCEPTED_SIGNS = {"lt": (1,), "le": (0, 1), "eq": (0,), "ne": (-1, 1)}
_JUMPS = frozenset({"floor", "ceiling", "sign"})


@lru_cache(maxsize=1 << 15)
def evaluator(term: Term) -> Evaluator:
    op = term.op
    if op == "num":
        constant = values.rational(term.data)
        return lambda scope: constant
    if is_unknown(term):
        return _lookup(term)
    if op in _BINDERS:
        evaluate = import_module(f"derive.numeric.{_BINDERS[op]}").evaluate
        return lambda scope: evaluate(term, scope)
    if op == "cases":
        return _cases(term)
    if op == "indicator":
        return _cases(Term("cases", (num(1), term.args[0], num(0), Term("true"))))
    parts = [evaluator(arg) for arg in term.args]
    if op in FUNCTIONS:
        return _function(term, parts[0])
    match op, parts:
        case "add", _:
            return _add(parts)
        case "mul", _:
            return _mul(parts)
        case "pow", [base, exponent]:
            return lambda scope: values.power(base(scope), exponent(scope))
        case "binomial", [top, bottom]:
            return lambda scope: values.binomial(top(scope), bottom(scope))
        case "min" | "max", _:
            pick = values.larger if op == "max" else values.smaller
            return lambda scope: reduce(pick, [part(scope) for part in parts])
        case "pi", _:
            return lambda scope: arb.pi()
        case "at" | "call", _:
            return lambda scope: _lookup(entry(term, [part(scope) for part in parts]))(scope)
    return _unsupported


def is_unknown(term: Term) -> bool:
    """Whether a point gives this term its value."""
    return term.op == "sym" or (term.op in ("at", "call") and all(arg.op == "num" for arg in term.args))


def entry(term: Term, arguments: list[Value]) -> Term:
    if any(type(argument) is not fmpq for argument in arguments):
        raise Undefined
    return term.with_args(tuple(num(values.fraction(argument)) for argument in arguments))


def _unsupported(scope: Scope) -> bool:
    raise Undefined


def _lookup(unknown: Term) -> Evaluator:
    def look_up(scope: Scope) -> Value:
        try:
            return scope.values[unknown]
        except KeyError:
            raise Undefined from None

    return look_up


def _add(parts: list[Evaluator]) -> Evaluator:
    first, *others = parts

    def add(scope: Scope) -> Value:
        total = first(scope)
        for part in others:
            total = total + part(scope)
        return total

    return add


def _mul(parts: list[Evaluator]) -> Evaluator:
    first, *others = parts

    def mul(scope: Scope) -> Value:
        product = first(scope)
        for part in others:
            product = product * part(scope)
        return product

    return mul


def _function(term: Term, argument: Evaluator) -> Evaluator:
    op = term.op
    if op not in _JUMPS:
        return lambda scope: values.function(op, argument(scope))

    def jump(scope: Scope) -> Value:
        inner = argument(scope)
        if type(inner) is arb and inner.contains_integer():
            exact = _exact_value(term.args[0], scope)
            inner = inner if exact is None else exact
        return values.function(op, inner)

    return jump


def _exact_value(term: Term, scope: Scope) -> fmpq | None:
    return None if scope.closed is None else import_module("derive.numeric.exact").rational_value(term, scope)


def _cases(term: Term) -> Evaluator:
    args = term.args
    branches = [(evaluator(value), test(condition)) for value, condition in zip(args[::2], args[1::2], strict=True)]

    def choose(scope: Scope) -> Value:
        possible = []
        for value, condition in branches:
            try:
                holds = condition(scope)
            except Tie:
                possible.append(value(scope))
                continue
            if holds and not possible:
                return value(scope)
            if holds:
                if scope.carries_jets(term.free):
                    raise NoValue
                return reduce(hull, map(to_ball, possible), to_ball(value(scope)))
        raise NoValue if possible else Undefined

    return choose


@lru_cache(maxsize=1 << 15)
def test(formula: Term) -> Test:
    """Raises Tie if the formula is defined but undecided, and NoValue if it may be undefined."""
    op, args = formula.op, formula.args
    if op in COMPARISONS:
        return _comparison(formula)
    match op:
        case "true" | "false":
            return lambda scope: op == "true"
        case "not":
            inner = test(args[0])
            return lambda scope: not inner(scope)
        case "and" | "or":
            return _connective([test(arg) for arg in args], decisive=op == "or")
        case "implies":
            return _connective([test(Term("not", args[:1])), test(args[1])], decisive=True)
        case "iff":
            return _equivalence([test(arg) for arg in args])
        case "integer":
            return lambda scope: _is_integer(args[0], scope)
        case "defined":
            return lambda scope: values.finite(to_ball(values.level(evaluator(args[0])(scope)))) is not None
        case "forall" | "exists":
            decide = import_module("derive.numeric.extrema").quantified
            return lambda scope: decide(formula, scope)
    return _unsupported


def _comparison(formula: Term) -> Test:
    accepted = ACCEPTED_SIGNS[formula.op]
    difference = Term("add", (formula.args[1], Term("mul", (num(-1), formula.args[0]))))
    left, right = map(evaluator, formula.args)

    def compare(scope: Scope) -> bool:
        gap = right(scope) - left(scope)
        try:
            return values.sign(gap) in accepted
        except Tie:
            if type(gap) is arb_series:
                raise
            if formula.op in ("le", "lt") and (gap >= 0 if formula.op == "le" else gap <= 0):
                return formula.op == "le"
            exact = _exact_value(difference, scope)
            if exact is None:
                raise
            return values.sign(exact) in accepted

    if formula.ops & {"sup", "inf"} or any(map(is_infinite, formula.args)):
        extended: Callable[[Term, Scope, Test], bool] = import_module("derive.numeric.extrema").compare
        return lambda scope: extended(formula, scope, compare)
    return compare


def _connective(parts: list[Test], *, decisive: bool) -> Test:
    def decide(scope: Scope) -> bool:
        tied = False
        for part in parts:
            try:
                if part(scope) is decisive:
                    return decisive
            except Tie:
                tied = True
            except Undefined:
                if tied:
                    raise NoValue from None
                raise
        if tied:
            raise Tie
        return not decisive

    return decide


def _equivalence(parts: list[Test]) -> Test:
    def decide(scope: Scope) -> bool:
        answers: set[bool | None] = set()
        for part in parts:
            try:
                answers.add(part(scope))
            except Tie:
                answers.add(None)
        if None in answers and len(answers) < 3:
            raise Tie
        return len(answers) == 1

    return decide


def _is_integer(term: Term, scope: Scope) -> bool:
    value = evaluator(term)(scope)
    if type(value) is fmpq:
        return bool(value.q == 1)
    if not values.finite(values.level(value)).contains_integer():
        return False
    exact = _exact_value(term, scope)
    if exact is None:
        raise Tie
    return bool(exact.q == 1)
