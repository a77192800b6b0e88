"""Formulas with a few unknown coefficients, to stand for unknown functions and infinite sequences."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from derive.terms import build
from derive.terms.build import TRUE, add, apply, div, eq, le, lt, mul, power, sub
from derive.terms.term import Term


@dataclass(frozen=True)
class Member:
    """A formula, and conditions on its coefficients that are enough for each property."""

    formula: Term
    convex: Term
    concave: Term
    increasing: Term
    decreasing: Term
    steepness: Term | None
    """A Lipschitz constant."""


def _kink(x: Term, a: Term, b: Term, c: Term, d: Term) -> Member:
    bend = apply("abs", c)
    formula = add(mul(c, apply("abs", sub(x, d))), mul(b, x), a)
    return Member(formula, le(0, c), le(c, 0), le(bend, b), le(b, build.neg(bend)), add(apply("abs", b), bend))


def _parabola(x: Term, a: Term, b: Term, c: Term, _: Term) -> Member:
    flat = eq(c, 0)
    formula = add(mul(c, power(x, 2)), mul(b, x), a)
    return Member(formula, le(0, c), le(c, 0), build.all_of(flat, le(0, b)), build.all_of(flat, le(b, 0)), None)


def _ramp(x: Term, a: Term, b: Term, c: Term, d: Term) -> Member:
    slope = mul(b, c)
    formula = add(mul(b, apply("min", 1, apply("max", 0, mul(c, sub(x, d))))), a)
    return Member(formula, eq(b, 0), eq(b, 0), le(0, slope), le(slope, 0), apply("abs", slope))


def _exponential(x: Term, a: Term, b: Term, c: Term, _: Term) -> Member:
    return Member(add(mul(c, build.exp(mul(b, x))), a), le(0, c), le(c, 0), le(0, mul(b, c)), le(mul(b, c), 0), None)


def _wave(x: Term, a: Term, b: Term, c: Term, _: Term) -> Member:
    flat = eq(b, 0)
    return Member(add(mul(b, apply("sin", mul(c, x))), a), flat, flat, flat, flat, apply("abs", mul(b, c)))


def _step(x: Term, a: Term, b: Term, _: Term, d: Term) -> Member:
    return Member(add(mul(b, apply("indicator", le(d, x))), a), eq(b, 0), eq(b, 0), le(0, b), le(b, 0), None)


FUNCTION_FAMILIES: tuple[Callable[..., Member], ...] = (_parabola, _kink, _ramp, _exponential, _wave, _step)


def _coefficients(name: str, count: int) -> list[Term]:
    return [Term("at", (build.num(at),), f"coefficient#{name}") for at in range(count)]


def function_member(
    name: str, parameters: Sequence[Term], family: int, properties: Sequence[Term]
) -> tuple[Term, Term]:
    """A formula for the function, and a condition under which it has the `shape` and `lipschitz` properties."""
    a, b, c, d, *weights = _coefficients(name, 3 + len(parameters))
    # A convex function of a linear form is convex. The other properties are kept by using one argument alone.
    mixed = all(fact.data in ("convex", "concave") for fact in properties)
    argument = add(parameters[0], *(mul(*pair) for pair in zip(weights, parameters[1:], strict=True) if mixed))
    member = FUNCTION_FAMILIES[family % len(FUNCTION_FAMILIES)](argument, a, b, c, d)
    conditions = []
    for fact in properties:
        if fact.op == "shape":
            conditions.append(getattr(member, fact.data))
        else:
            conditions.append(build.FALSE if member.steepness is None else le(member.steepness, fact.args[1]))
    return member.formula, build.all_of(*conditions)


def sequence_member(name: str, parameters: Sequence[Term], family: int) -> tuple[Term, Term]:
    """A formula for a sequence of which infinitely many entries matter, and a condition on its coefficients."""
    a, b, c = _coefficients(name, 3)
    index = add(*parameters)
    first, second = (apply("indicator", eq(index, place)) for place in (1, 2))
    members = (
        (mul(a, power(b, index)), lt(0, b)),
        (add(mul(a, first), mul(b, second)), TRUE),
        (add(a, div(b, add(index, 1))), TRUE),
        (div(a, power(add(index, 1), 2)), TRUE),
        (add(a, mul(b, power(c, index))), lt(0, c)),
        (mul(a, power(-1, index), power(b, index)), lt(0, b)),
    )
    return members[family % len(members)]
