"""Integrals with no elementary antiderivative: rows of the table, and changes of variable that reach one."""

from collections.abc import Iterator
from itertools import chain

from derive.kernel.closed_forms import INTEGRALS, X
from derive.kernel.derivative import differentiate
from derive.search.calculus.evaluation import Steps, step
from derive.search.calculus.integrand import OpenIntegral
from derive.search.calculus.shapes import coefficients, natural, pieces, powers, unless_refused
from derive.terms import Term
from derive.terms.build import (
    EULER,
    HALF,
    INFINITY,
    MINUS_INFINITY,
    ONE,
    PI,
    ZERO,
    add,
    apply,
    div,
    exp,
    lt,
    mul,
    neg,
    num,
    sub,
    sym,
)
from derive.terms.substitution import substitute

_QUARTER_TURN = mul(HALF, PI)


def _letters_of_rows(integral: OpenIntegral) -> dict[str, Term]:
    """Guesses at the letters that the rows use, from the factors of the body."""
    region, x = integral.region, integral.x
    shape = powers(region, region.algebra.factor(integral.body).term, x)
    letters = {"s": add(shape.pop(x, ZERO), 1), "m": ZERO, "n": ZERO, "q": ONE, "r": ZERO}
    for base, exponent in shape.items():
        if base.op in ("sin", "cos"):
            letters |= {"b": div(base.args[0], x), "m" if base.op == "sin" else "n": exponent}
        elif base is EULER or base.op == "add":
            parts = pieces(region, neg(exponent) if base is EULER else base, x)
            constant = parts.pop(ONE, ONE)
            if len(parts) == 1:
                ((part, weight),) = parts.items()
                letters |= {
                    "a": weight if base is EULER else div(weight, constant),
                    "r": ZERO if base is EULER else exponent,
                }
                letters["q"] = powers(region, part, x).get(x, ONE)
    if len(set(shape.values())) == 1 < len(shape):
        with unless_refused():
            degree = len(coefficients(region, mul(*shape), x) or ()) - 1
            letters["q"] = num(degree)
    exponents = [part.args[0] for part in integral.body.walk() if part.op == "exp" and x.data in part.free]
    letters |= {name: neg(div(exponent, x)) for name, exponent in zip("cd", exponents, strict=False)}
    for part in integral.written.walk():
        if part.op in ("sin", "cos") and x.data in part.free:
            letters["b"] = div(part.args[0], x)
    return {name: region.algebra.normal(value) for name, value in letters.items()}


def by_table(integral: OpenIntegral) -> Iterator[Steps]:
    region, x = integral.region, integral.x
    rows = {name: row for name, row in INTEGRALS.items() if (ZERO, row.terms[3]) == (integral.low, integral.high)}
    letters = (
        {name: value for name, value in _letters_of_rows(integral).items() if x.data not in value.free} if rows else {}
    )
    for name, row in rows.items():
        if all(letter.data in letters for letter in row.parameters(X)):
            values = {letter: letters[letter.data] for letter in row.parameters(X)}
            body = substitute(row.terms[0], {**values, X: x})
            with unless_refused():
                if x.data not in (weight := region.algebra.normal(div(integral.body, body))).free:
                    alone = apply("integral", x, body, ZERO, integral.high)
                    scaling = step("combine_integrals", integral.term, x, weight, body)
                    yield [scaling, step("known_integral", alone, sym(name), *values.values())]


def towards_table(integral: OpenIntegral) -> Iterator[Steps]:
    """Moves that may bring the integral to the ends and the shape of a row."""
    x, low, high = integral.x, integral.low, integral.high
    if low is MINUS_INFINITY:
        yield integral.split_at([ZERO]) if high is INFINITY else integral.changed(sub(high, x), INFINITY, -1)
    elif high is not INFINITY:
        yield from _from_bounded_range(integral)
    elif low is not ZERO:
        yield integral.changed(add(low, x), INFINITY)
        if integral.outside.knows(lt(0, low)) and "log" in integral.body.ops:
            yield integral.changed(mul(low, exp(x)), INFINITY)
    else:
        exponents = (part.args[0] for part in integral.body.walk() if part.op == "exp" and x.data in part.free)
        rate = next((differentiate(exponent, x).value for exponent in exponents), ONE)
        if x.data not in rate.free and rate is not ONE and integral.outside.knows(lt(0, rate)):
            yield integral.changed(div(x, rate), INFINITY)
    parts = pieces(integral.region, integral.body, x)
    if len(parts) > 1:
        yield [
            step("combine_integrals", integral.term, x, *chain.from_iterable(zip(parts.values(), parts, strict=True)))
        ]


def _from_bounded_range(integral: OpenIntegral) -> Iterator[Steps]:
    x, low, high, width = integral.x, integral.low, integral.high, integral.width()
    if integral.body.ops & {"sin", "cos"}:
        quarters = natural(integral.outside.algebra.normal(div(width, _QUARTER_TURN)))
        if quarters in (2, 3, 4):
            yield integral.split_at([add(low, mul(turn, _QUARTER_TURN)) for turn in range(1, quarters or 0)])
        elif quarters == 1:
            yield integral.changed(add(low, x), width) if low is not ZERO else integral.changed(sub(high, x), width, -1)
    elif low is not ZERO or high is not ONE:
        yield integral.changed(add(low, mul(width, x)), ONE)
    elif "log" in integral.body.ops:
        yield integral.changed(exp(neg(x)), INFINITY, -1)
