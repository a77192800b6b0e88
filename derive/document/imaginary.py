"""A step with the imaginary unit, as one between real and imaginary parts.

Each side is brought to the form a + i b. The two agree if that holds with i as any real letter.
"""

from collections.abc import Iterator
from functools import partial, reduce

from derive.document.steps import Rewriting, Step
from derive.document.variants import plain_slips, rewritten
from derive.terms import Term
from derive.terms.build import ONE, ZERO, add, apply, div, mul, neg, sub, sym
from derive.terms.lowering import lower

Parts = tuple[Term, Term]

_LARGEST_POWER, _LARGEST = 6, 600
_LINEAR = ("sum", "integral")
# An identity in these alone that holds for real values of an unknown also holds for complex ones.
_NOT_ANALYTIC = frozenset({"abs", "norm", "inner", "max", "min", "sign", "floor", "ceiling", "Var", "Cov"})


class _NotSplitError(Exception):
    """The unit stands where its parts cannot be told apart."""


def in_complex_parts(step: Step, statement: Term) -> Iterator[Rewriting]:
    unfolded = step.unfold(statement)
    is_analytic = not lower(unfolded).ops & _NOT_ANALYTIC and not any(
        name.startswith(r"\bar") for name in unfolded.free
    )
    if statement.op != "eq" or not is_analytic:
        return
    for name in sorted(unfolded.free & {"i", "j"}):
        is_meant = "complex" in step.part.topics or is_a_phase(name, unfolded)
        if (
            is_meant
            and not any(name in each.formula.free for each in step.hypotheses)
            and (parts := _split(step, name, statement))
        ):
            slips = rewritten(plain_slips(statement), partial(_split, step, name))
            yield Rewriting(parts, (), f"{name} is the imaginary unit", frozenset(name), slips)


def is_a_phase(name: str, statement: Term) -> bool:
    """Whether the letter stands in an exponent of e, or beside a sine, in a step that does not count."""
    powers = (each for each in statement.walk() if each.op == "exp" or (each.op == "pow" and each.args[0].op == "e"))
    oscillates = bool(statement.ops & {"sin", "cos"}) or any(name in each.free for each in powers)
    return oscillates and not statement.ops & {"at", "binomial", "factorial"}


def _split(step: Step, name: str, statement: Term) -> Term | None:
    unit = sym(name)
    try:
        sides = [_parts(lower(side), unit) for side in step.unfold(statement).args]
    except _NotSplitError:
        return None
    return Term("eq", tuple(add(real, mul(unit, imaginary)) for real, imaginary in sides))


def _parts(term: Term, unit: Term) -> Parts:
    if term is unit:
        return ZERO, ONE
    if unit.data not in term.free:
        return term, ZERO
    if term.op == "add":
        reals, imaginaries = zip(*(_parts(each, unit) for each in term.args), strict=True)
        return add(*reals), add(*imaginaries)
    if term.op == "mul":
        return reduce(_product, (_parts(each, unit) for each in term.args))
    if term.op == "exp":
        real, angle = _parts(term.args[0], unit)
        size = apply("exp", real)
        return (size, ZERO) if angle is ZERO else (mul(size, apply("cos", angle)), mul(size, apply("sin", angle)))
    if term.op == "pow" and term.args[1].op == "num" and term.args[1].data.denominator == 1:
        return _power(_parts(term.args[0], unit), int(term.args[1].data))
    if term.op in _LINEAR and not any(unit.data in end.free for end in term.args[2:]):
        real, imaginary = (term.with_args((term.args[0], each, *term.args[2:])) for each in _parts(term.args[1], unit))
        return real, imaginary
    raise _NotSplitError


def _times(one: Term, other: Term) -> Term:
    return ZERO if ZERO in (one, other) else mul(one, other)


def _product(one: Parts, other: Parts) -> Parts:
    (a, b), (c, d) = one, other
    real, imaginary = sub(_times(a, c), _times(b, d)), add(_times(a, d), _times(b, c))
    if real.size + imaginary.size > _LARGEST:
        raise _NotSplitError
    return real, imaginary


def _power(base: Parts, exponent: int) -> Parts:
    if abs(exponent) > _LARGEST_POWER:
        raise _NotSplitError
    a, b = reduce(_product, [base] * abs(exponent), (ONE, ZERO))
    size = add(_times(a, a), _times(b, b))
    return (a, b) if exponent >= 0 else (div(a, size), neg(div(b, size)))
