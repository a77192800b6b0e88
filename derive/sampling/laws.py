"""Sources of randomness, and the mean of a term over one of them."""

from collections.abc import Callable
from dataclasses import dataclass
from math import comb

from derive.sampling.unrolling import NoModel
from derive.terms import build
from derive.terms.build import HALF, INFINITY, MINUS_INFINITY, ONE, PI, ZERO, add, div, exp, mul, neg, num, power, sub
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

    def mean(self, body: Term) -> Term:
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


def _normal(z: Term, mean: Term, variance: Term) -> Spread:
    density = div(exp(mul(-1, HALF, power(z, 2))), build.sqrt(mul(2, PI)))
    return Spread(z, "integral", MINUS_INFINITY, INFINITY, density, add(mean, mul(build.sqrt(variance), z)))


def _poisson(k: Term, mean: Term) -> Spread:
    return Spread(k, "sum", ZERO, INFINITY, div(mul(exp(neg(mean)), power(mean, k)), build.apply("factorial", k)), k)


LAWS: dict[str, Callable[..., Finite | Spread]] = {
    "rademacher": lambda _: Finite((HALF, HALF), (num(-1), ONE)),
    "bernoulli": lambda _, chance: Finite((sub(1, chance), chance), (ZERO, ONE)),
    "binomial": _binomial,
    "uniform": lambda u, low, high: Spread(u, "integral", ZERO, ONE, ONE, add(low, mul(sub(high, low), u))),
    "normal": _normal,
    "exponential": lambda x, rate: Spread(x, "integral", ZERO, INFINITY, exp(neg(x)), div(x, rate)),
    "poisson": _poisson,
    "geometric": lambda k, chance: Spread(k, "sum", ONE, INFINITY, mul(chance, power(sub(1, chance), sub(k, 1))), k),
}
"""Each takes a fresh letter, then the parameters."""
