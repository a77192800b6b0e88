"""The trusted facts about each elementary function. One test tries to refute every row."""

from collections.abc import Callable
from dataclasses import dataclass

from derive.terms import Term
from derive.terms.build import (
    HALF,
    PI,
    TRUE,
    ZERO,
    add,
    all_of,
    any_of,
    apply,
    div,
    eq,
    exp,
    implies,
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

Formula = Callable[[Term], Term]
HALF_PI = mul(HALF, PI)


def _everywhere(_: Term) -> Term:
    return TRUE


@dataclass(frozen=True)
class FunctionFacts:
    source: str
    domain: Formula = _everywhere
    """Exactly, but for gamma, which also has values to the left of 0."""
    derivative: Formula | None = None
    smooth: Formula | None = None
    """An open set on which `derivative` holds; the domain if not given."""
    continuous: bool = True
    increasing: bool = False
    """Strictly, on the whole domain."""
    odd: bool = False
    bounds: Callable[[Term, Term], Term] = lambda x, y: TRUE
    """What holds of y = f(x) on the domain."""
    expansion: Formula | None = None
    """The same function, on the same domain, in more basic ones."""


def _inside_unit(x: Term) -> Term:
    return all_of(lt(-1, x), lt(x, 1))


def _closed_unit(x: Term) -> Term:
    return all_of(le(-1, x), le(x, 1))


def _by_sign(x: Term, when_positive: Term, at_zero: Term, when_negative: Term) -> Term:
    return all_of(implies(lt(0, x), when_positive), implies(eq(x, 0), at_zero), implies(lt(x, 0), when_negative))


def _flatter_than_identity(x: Term, y: Term) -> Term:
    return _by_sign(x, all_of(lt(0, y), lt(y, x)), eq(y, 0), all_of(lt(x, y), lt(y, 0)))


def _steeper_than_identity(x: Term, y: Term) -> Term:
    return _by_sign(x, lt(x, y), eq(y, 0), lt(y, x))


def _sine_bounds(x: Term, y: Term) -> Term:
    return all_of(
        eq(add(power(y, 2), power(apply("cos", x), 2)), 1),
        _by_sign(x, lt(y, x), eq(y, 0), lt(x, y)),
        implies(all_of(lt(0, x), lt(x, PI)), lt(0, y)),
        implies(all_of(lt(neg(PI), x), lt(x, 0)), lt(y, 0)),
        implies(any_of(eq(x, PI), eq(x, neg(PI))), eq(y, 0)),
    )


def _cosine_bounds(x: Term, y: Term) -> Term:
    size = apply("abs", x)
    return all_of(
        eq(add(power(apply("sin", x), 2), power(y, 2)), 1),
        implies(lt(size, HALF_PI), lt(0, y)),
        implies(eq(size, HALF_PI), eq(y, 0)),
        implies(all_of(lt(HALF_PI, size), le(size, PI)), lt(y, 0)),
    )


def _one_minus_square(x: Term) -> Term:
    return sub(1, power(x, 2))


FACTS: dict[str, FunctionFacts] = {
    "exp": FunctionFacts(
        "DLMF 4.5",
        derivative=exp,
        increasing=True,
        bounds=lambda x, y: all_of(
            lt(0, y), _by_sign(x, lt(add(1, x), y), eq(y, 1), all_of(lt(add(1, x), y), lt(y, 1)))
        ),
    ),
    "log": FunctionFacts(
        "DLMF 4.5",
        domain=lambda x: lt(0, x),
        derivative=lambda x: div(1, x),
        increasing=True,
        bounds=lambda x, y: _by_sign(sub(x, 1), all_of(lt(0, y), lt(y, sub(x, 1))), eq(y, 0), lt(y, sub(x, 1))),
    ),
    "sin": FunctionFacts("DLMF 4.18", derivative=lambda x: apply("cos", x), odd=True, bounds=_sine_bounds),
    "cos": FunctionFacts("DLMF 4.18", derivative=lambda x: neg(apply("sin", x)), bounds=_cosine_bounds),
    "tan": FunctionFacts(
        "DLMF 4.14",
        domain=lambda x: ne(apply("cos", x), 0),
        derivative=lambda x: power(apply("cos", x), -2),
        expansion=lambda x: div(apply("sin", x), apply("cos", x)),
    ),
    "asin": FunctionFacts(
        "DLMF 4.23, 4.24",
        domain=_closed_unit,
        smooth=_inside_unit,
        derivative=lambda x: div(1, sqrt(_one_minus_square(x))),
        increasing=True,
        odd=True,
        bounds=lambda x, y: all_of(
            _steeper_than_identity(x, y),
            le(apply("abs", y), HALF_PI),
            implies(_inside_unit(x), lt(apply("abs", y), HALF_PI)),
        ),
    ),
    "acos": FunctionFacts(
        "DLMF 4.23, 4.24",
        domain=_closed_unit,
        smooth=_inside_unit,
        derivative=lambda x: div(-1, sqrt(_one_minus_square(x))),
        expansion=lambda x: sub(HALF_PI, apply("asin", x)),
    ),
    "atan": FunctionFacts(
        "DLMF 4.23, 4.24",
        derivative=lambda x: div(1, add(1, power(x, 2))),
        increasing=True,
        odd=True,
        bounds=lambda x, y: all_of(_flatter_than_identity(x, y), lt(neg(HALF_PI), y), lt(y, HALF_PI)),
    ),
    "sinh": FunctionFacts(
        "DLMF 4.28",
        derivative=lambda x: apply("cosh", x),
        increasing=True,
        expansion=lambda x: mul(HALF, sub(exp(x), exp(neg(x)))),
    ),
    "cosh": FunctionFacts(
        "DLMF 4.28", derivative=lambda x: apply("sinh", x), expansion=lambda x: mul(HALF, add(exp(x), exp(neg(x))))
    ),
    "tanh": FunctionFacts(
        "DLMF 4.28",
        derivative=lambda x: _one_minus_square(apply("tanh", x)),
        increasing=True,
        expansion=lambda x: sub(1, div(2, add(exp(mul(2, x)), 1))),
    ),
    "asinh": FunctionFacts(
        "DLMF 4.37, 4.38",
        derivative=lambda x: div(1, sqrt(add(1, power(x, 2)))),
        increasing=True,
        expansion=lambda x: log(add(x, sqrt(add(1, power(x, 2))))),
    ),
    "acosh": FunctionFacts(
        "DLMF 4.37, 4.38",
        domain=lambda x: le(1, x),
        smooth=lambda x: lt(1, x),
        derivative=lambda x: div(1, sqrt(sub(power(x, 2), 1))),
        increasing=True,
        expansion=lambda x: log(add(x, sqrt(sub(power(x, 2), 1)))),
    ),
    "atanh": FunctionFacts(
        "DLMF 4.37, 4.38",
        domain=_inside_unit,
        derivative=lambda x: div(1, _one_minus_square(x)),
        increasing=True,
        expansion=lambda x: mul(HALF, log(div(add(1, x), sub(1, x)))),
    ),
    "erf": FunctionFacts(
        "DLMF 7.2",
        derivative=lambda x: div(mul(2, exp(neg(power(x, 2)))), sqrt(PI)),
        increasing=True,
        odd=True,
        bounds=lambda x, y: all_of(_inside_unit(y), _by_sign(x, lt(0, y), eq(y, 0), lt(y, 0))),
    ),
    "abs": FunctionFacts(
        "definition",
        smooth=lambda x: ne(x, 0),
        derivative=lambda x: div(apply("abs", x), x),
        expansion=lambda x: apply("max", x, neg(x)),
    ),
    "sign": FunctionFacts(
        "definition",
        smooth=lambda x: ne(x, 0),
        derivative=lambda x: ZERO,
        continuous=False,
        expansion=lambda x: apply("cases", 1, lt(0, x), -1, lt(x, 0), 0, TRUE),
    ),
    "floor": FunctionFacts("definition", continuous=False, bounds=lambda x, y: all_of(le(y, x), lt(x, add(y, 1)))),
    "ceiling": FunctionFacts("definition", continuous=False, expansion=lambda x: neg(apply("floor", neg(x)))),
    "factorial": FunctionFacts(
        "DLMF 5.4",
        domain=lambda x: lt(-1, x),
        bounds=lambda x, y: all_of(
            lt(HALF, y),
            implies(any_of(eq(x, 0), eq(x, 1)), eq(y, 1)),
            implies(le(1, x), le(1, y)),
            implies(le(2, x), le(x, y)),
        ),
    ),
    "gamma": FunctionFacts("DLMF 5.2", domain=lambda x: lt(0, x), bounds=lambda x, y: lt(0, y)),
}
