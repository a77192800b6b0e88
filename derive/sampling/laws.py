"""Sources of randomness, and the mean of a term over one of them."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from math import comb

from derive.sampling.isolation import coefficients_in
from derive.sampling.unrolling import NoModel
from derive.terms import build
from derive.terms.build import (
    HALF,
    INFINITY,
    MINUS_INFINITY,
    ONE,
    PI,
    ZERO,
    Operand,
    add,
    div,
    exp,
    mul,
    neg,
    num,
    power,
    sub,
)
from derive.terms.substitution import substitute
from derive.terms.term import Term

_LARGEST_BINOMIAL = 40


@dataclass(frozen=True)
class Finite:
    """Outcomes 0, 1, ... with these probabilities. A named distribution also fixes the values."""

    weights: tuple[Term, ...]
    values: tuple[Term, ...] | None = None


@dataclass(frozen=True)
class Spread:
    """A letter with a density over a range, and the value of the variable in terms of it."""

    letter: Term
    binder: str
    low: Term
    high: Term
    density: Term
    value: Term
    moments: tuple[Operand, ...]
    """The mean of the letter to the powers 1 to 4."""

    def mean(self, body: Term) -> Term:
        coefficients = coefficients_in(body, self.letter)
        if coefficients is not None and len(coefficients) <= 1 + len(self.moments):
            return add(*(mul(*pair) for pair in zip(coefficients, (1, *self.moments), strict=False)))
        return Term(self.binder, (self.letter, mul(body, self.density), self.low, self.high))

    def support(self) -> Term:
        whole = build.integer(self.letter) if self.binder == "sum" else build.TRUE
        return build.all_of(whole, build.between(self.letter, self.low, self.high))


def _binomial(_: Term, trials: Term, chance: Term) -> Finite:
    if trials.op != "num" or trials.data not in range(_LARGEST_BINOMIAL):
        raise NoModel
    counts = range(int(trials.data) + 1)
    weights = (mul(comb(counts[-1], k), power(chance, k), power(sub(1, chance), counts[-1] - k)) for k in counts)
    return Finite(tuple(weights), tuple(map(num, counts)))


def _polynomial(x: Term, *coefficients: int) -> Term:
    return add(*(mul(coefficient, power(x, degree)) for degree, coefficient in enumerate(coefficients, start=1)))


def _uniform(u: Term, low: Term, high: Term) -> Spread:
    moments = tuple(Fraction(1, degree + 1) for degree in range(1, 5))
    return Spread(u, "integral", ZERO, ONE, ONE, add(low, mul(sub(high, low), u)), moments)


def _normal(z: Term, mean: Term, variance: Term) -> Spread:
    density = div(exp(mul(-1, HALF, power(z, 2))), build.sqrt(mul(2, PI)))
    value = add(mean, mul(build.sqrt(variance), z))
    return Spread(z, "integral", MINUS_INFINITY, INFINITY, density, value, (0, 1, 0, 3))


def as_one_normal(body: Term, spreads: list[Spread]) -> Term | None:
    """The body in the first letter alone, if independent normals enter it only through one linear form."""
    letters = [spread.letter for spread in spreads]
    names = {letter.data for letter in letters}
    form = next((part for part in body.walk(into_binders=False) if part.op == "add" and names <= part.free), None)
    if form is None or any(spread.low is not MINUS_INFINITY for spread in spreads):
        return None
    lines = [coefficients_in(form, letter) or [] for letter in letters]
    if any(len(line) != 2 or line[1].free & names for line in lines) or substitute(body, {form: PI}).free & names:
        return None
    width = build.sqrt(add(*(power(slope, 2) for _, slope in lines)))
    return substitute(body, {form: add(substitute(form, dict.fromkeys(letters, ZERO)), mul(width, letters[0]))})


def _exponential(x: Term, rate: Term) -> Spread:
    return Spread(x, "integral", ZERO, INFINITY, exp(neg(x)), div(x, rate), (1, 2, 6, 24))


def _poisson(k: Term, mean: Term) -> Spread:
    density = div(mul(exp(neg(mean)), power(mean, k)), build.apply("factorial", k))
    moments = tuple(_polynomial(mean, *row) for row in ((1,), (1, 1), (1, 3, 1), (1, 7, 6, 1)))
    return Spread(k, "sum", ZERO, INFINITY, density, k, moments)


def _geometric(k: Term, chance: Term) -> Spread:
    moments = tuple(_polynomial(div(1, chance), *row) for row in ((1,), (-1, 2), (1, -6, 6), (-1, 14, -36, 24)))
    return Spread(k, "sum", ONE, INFINITY, mul(chance, power(sub(1, chance), sub(k, 1))), k, moments)


LAWS: dict[str, Callable[..., Finite | Spread]] = {
    "rademacher": lambda _: Finite((HALF, HALF), (num(-1), ONE)),
    "bernoulli": lambda _, chance: Finite((sub(1, chance), chance), (ZERO, ONE)),
    "binomial": _binomial,
    "uniform": _uniform,
    "normal": _normal,
    "exponential": _exponential,
    "poisson": _poisson,
    "geometric": _geometric,
}
"""Each takes a fresh letter, then the parameters."""
