"""Constructors of core terms. They tidy numbers and nesting, and never change a value or a domain."""

from fractions import Fraction
from functools import lru_cache
from math import prod

from derive.terms.term import Term

Operand = Term | int | Fraction

_FOLDED_BITS = 20_000


@lru_cache(maxsize=4096)
def num(value: int | Fraction) -> Term:
    return Term("num", (), Fraction(value))


def sym(name: str) -> Term:
    return Term("sym", (), name)


def term_of(value: Operand) -> Term:
    return value if isinstance(value, Term) else num(value)


def apply(op: str, *args: Operand) -> Term:
    return Term(op, tuple(map(term_of, args)))


ZERO, ONE, TWO, MINUS_ONE, HALF = num(0), num(1), num(2), num(-1), num(Fraction(1, 2))
PI, INFINITY = Term("pi"), Term("infinity")
MINUS_INFINITY = Term("mul", (MINUS_ONE, INFINITY))
EULER = Term("exp", (ONE,))
TRUE, FALSE = Term("true"), Term("false")


def _flatten(op: str, operands: tuple[Operand, ...]) -> list[Term]:
    terms = map(term_of, operands)
    return [part for term in terms for part in (term.args if term.op == op else (term,))]


def _join(op: str, parts: list[Term], empty: Term) -> Term:
    return Term(op, tuple(parts)) if len(parts) > 1 else parts[0] if parts else empty


def add(*operands: Operand) -> Term:
    parts = _flatten("add", operands)
    numbers = [part for part in parts if part.op == "num"]
    if len(numbers) > 1 or ZERO in numbers:
        constant = sum(number.data for number in numbers)
        parts = [part for part in parts if part.op != "num"] + ([num(constant)] if constant else [])
    return _join("add", parts, ZERO)


def mul(*operands: Operand) -> Term:
    parts = _flatten("mul", operands)
    numbers = [part for part in parts if part.op == "num"]
    if numbers:
        coefficient = numbers[0] if len(numbers) == 1 else num(prod(number.data for number in numbers))
        parts = ([] if coefficient is ONE else [coefficient]) + [part for part in parts if part.op != "num"]
    return _join("mul", parts, ONE)


def power(base: Operand, exponent: Operand) -> Term:
    base, exponent = term_of(base), term_of(exponent)
    if exponent is ONE:
        return base
    if base.op == exponent.op == "num" and exponent.data.denominator == 1 and (base.data or exponent.data >= 0):
        bits = base.data.numerator.bit_length() + base.data.denominator.bit_length()
        if bits * abs(exponent.data) <= _FOLDED_BITS:
            return num(base.data**exponent.data)
    return Term("pow", (base, exponent))


def split_coefficient(term: Term) -> tuple[Fraction, Term]:
    if term.op == "num":
        return term.data, ONE
    if term.op == "mul" and term.args[0].op == "num":
        return term.args[0].data, mul(*term.args[1:])
    return Fraction(1), term


def summands(term: Term) -> tuple[Term, ...]:
    return term.args if term.op == "add" else (term,)


def factors_of(term: Term) -> tuple[Term, ...]:
    return term.args if term.op == "mul" else (term,)


def neg(value: Operand) -> Term:
    return mul(-1, value)


def sub(left: Operand, right: Operand) -> Term:
    return add(left, neg(right))


def div(top: Operand, bottom: Operand) -> Term:
    return mul(top, power(bottom, -1))


def sqrt(value: Operand) -> Term:
    return power(value, HALF)


def exp(value: Operand) -> Term:
    return apply("exp", value)


def log(value: Operand) -> Term:
    return apply("log", value)


def lt(left: Operand, right: Operand) -> Term:
    return apply("lt", left, right)


def le(left: Operand, right: Operand) -> Term:
    return apply("le", left, right)


def eq(left: Operand, right: Operand) -> Term:
    return apply("eq", left, right)


def ne(left: Operand, right: Operand) -> Term:
    return apply("ne", left, right)


def integer(value: Operand) -> Term:
    return apply("integer", value)


def conjuncts(formula: Term) -> tuple[Term, ...]:
    if formula.op == "and":
        return tuple(part for arg in formula.args for part in conjuncts(arg))
    return () if formula is TRUE else (formula,)


def all_of(*formulas: Term) -> Term:
    return _join("and", list(dict.fromkeys(part for formula in formulas for part in conjuncts(formula))), TRUE)


def any_of(*formulas: Term) -> Term:
    return _join("or", [part for part in dict.fromkeys(_flatten("or", formulas)) if part is not FALSE], FALSE)


def implies(premise: Term, conclusion: Term) -> Term:
    return conclusion if premise is TRUE else Term("implies", (premise, conclusion))


def negate(formula: Term) -> Term:
    """The opposite formula, defined exactly where the original is."""
    args = formula.args
    match formula.op:
        case "lt" | "le":
            return Term("le" if formula.op == "lt" else "lt", args[::-1])
        case "eq" | "ne":
            return Term("ne" if formula.op == "eq" else "eq", args)
        case "true" | "false":
            return FALSE if formula is TRUE else TRUE
        case "and":
            return any_of(*map(negate, args))
        case "or":
            return all_of(*map(negate, args))
        case "implies":
            return all_of(args[0], negate(args[1]))
        case "not":
            return args[0]
    return Term("not", (formula,))


def is_infinite(term: Term) -> bool:
    return term is INFINITY or term is MINUS_INFINITY


def between(letter: Term, low: Term, high: Term, *, strict: bool = False) -> Term:
    """low <= letter <= high, leaving out an end at infinity."""
    below = lt if strict else le
    return all_of(
        TRUE if low is MINUS_INFINITY else below(low, letter), TRUE if high is INFINITY else below(letter, high)
    )


def in_range(index: Term, low: Term, high: Term) -> Term:
    return all_of(integer(index), between(index, low, high))


_CONSTRUCTORS = {"add": add, "mul": mul, "pow": power, "and": all_of, "or": any_of}


def rebuild(term: Term, args: tuple[Term, ...]) -> Term:
    """The same operator on new arguments, tidied."""
    constructor = _CONSTRUCTORS.get(term.op)
    return constructor(*args) if constructor else term.with_args(args)  # type: ignore[operator]
