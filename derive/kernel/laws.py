"""The named distributions. Source: Johnson, Kemp and Kotz, Univariate Discrete Distributions (2005), and Johnson,
Kotz and Balakrishnan, Continuous Univariate Distributions (1994-95). The tests check every row numerically.

Each function takes the parameters last. A row holds whenever the parameters meet `admissible`.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cache
from math import comb, factorial, floor, prod

from derive.terms import Term
from derive.terms.build import (
    FALSE,
    INFINITY,
    MINUS_INFINITY,
    MINUS_ONE,
    ONE,
    PI,
    TRUE,
    ZERO,
    add,
    all_of,
    apply,
    between,
    div,
    eq,
    exp,
    in_range,
    integer,
    le,
    lt,
    mul,
    ne,
    neg,
    num,
    power,
    sqrt,
    sub,
)

MOST_MOMENTS = 16


class Tails(IntEnum):
    """How light the tails are: no tails, E exp(c |X|) finite for every c, or E |X|^p finite for every p."""

    BOUNDED = 0
    EXPONENTIAL_MOMENTS = 1
    MOMENTS = 2


Row = Callable[..., tuple[Term, Term]]
"""From an argument and the parameters, a condition and the mean under that condition."""

STATISTICS: dict[str, Callable[[Term, Term], Term]] = {
    "moment": power,
    "absolute moment": lambda x, p: power(apply("abs", x), p),
    "generating function": lambda x, s: exp(mul(s, x)),
    "generating function of the square": lambda x, s: exp(mul(s, power(x, 2))),
    "tail": lambda x, t: apply("indicator", lt(t, x)),
    "mass": lambda x, k: apply("indicator", eq(x, k)),
}
"""What each kind of row takes the mean of."""


@dataclass(frozen=True)
class Law:
    parameters: int
    admissible: Callable[..., Term]
    tails: Tails
    discrete: bool
    ends: Callable[..., tuple[Term, Term]]
    weight: Callable[..., Term]
    """The probability of an integer between the ends, or the density between them."""
    rows: dict[str, Row] = field(default_factory=dict)

    def row(self, statistic: str, argument: Term, *parameters: Term) -> tuple[Term, Term]:
        low, high = self.ends(*parameters)
        if statistic == "tail" and self.discrete and argument.op == "num" and argument.data <= MOST_MOMENTS:
            values = [num(k) for k in range(int(low.data), floor(argument.data) + 1)]
            return between(argument, MINUS_INFINITY, high), sub(1, add(*(self.weight(k, *parameters) for k in values)))
        if statistic != "mass":
            return self.rows[statistic](argument, *parameters) if statistic in self.rows else (FALSE, ZERO)
        if not self.discrete:
            return TRUE, ZERO
        return in_range(argument, low, high), self.weight(argument, *parameters)


@cache
def _stirling(n: int, k: int) -> int:
    return int(n == k) if k in (0, n) else k * _stirling(n - 1, k) + _stirling(n - 1, k - 1)


def _of_small_order(moment: Callable[..., Term]) -> Row:
    def row(order: Term, *parameters: Term) -> tuple[Term, Term]:
        is_small = order.op == "num" and order.data in range(1, MOST_MOMENTS + 1)
        return (TRUE, moment(int(order.data), *parameters)) if is_small else (FALSE, ZERO)

    return row


def _from_falling(falling: Callable[..., Term]) -> Row:
    """Moments, from the means of X (X - 1) ... (X - j + 1)."""
    return _of_small_order(lambda k, *given: add(*(mul(_stirling(k, j), falling(j, *given)) for j in range(1, k + 1))))


def _normal_moment(k: int, centre: Term, variance: Term) -> Term:
    weights = ((j, comb(k, 2 * j) * prod(range(1, 2 * j, 2))) for j in range(k // 2 + 1))
    return add(*(mul(weight, power(centre, k - 2 * j), power(variance, j)) for j, weight in weights))


def _normal_square(s: Term, centre: Term, variance: Term) -> tuple[Term, Term]:
    room = sub(1, mul(2, s, variance))
    return lt(0, room), div(exp(div(mul(s, power(centre, 2)), room)), sqrt(room))


def _is_probability(p: Term) -> Term:
    return all_of(le(0, p), le(p, 1))


def _is_natural(k: Term) -> Term:
    return all_of(integer(k), le(0, k))


LAWS = {
    "rademacher": Law(
        parameters=0,
        admissible=lambda: TRUE,
        tails=Tails.BOUNDED,
        discrete=True,
        ends=lambda: (MINUS_ONE, ONE),
        weight=lambda k: div(power(k, 2), 2),
        rows={"generating function": lambda s: (TRUE, apply("cosh", s))},
    ),
    "bernoulli": Law(
        parameters=1,
        admissible=_is_probability,
        tails=Tails.BOUNDED,
        discrete=True,
        ends=lambda p: (ZERO, ONE),
        weight=lambda k, p: add(mul(k, p), mul(sub(1, k), sub(1, p))),
    ),
    "binomial": Law(
        parameters=2,
        admissible=lambda n, p: all_of(_is_natural(n), _is_probability(p)),
        tails=Tails.BOUNDED,
        discrete=True,
        ends=lambda n, p: (ZERO, n),
        weight=lambda k, n, p: mul(apply("binomial", n, k), power(p, k), power(sub(1, p), sub(n, k))),
        rows={
            "moment": _from_falling(lambda j, n, p: mul(*(sub(n, i) for i in range(j)), power(p, j))),
            "generating function": lambda s, n, p: (TRUE, power(add(1, neg(p), mul(p, exp(s))), n)),
        },
    ),
    "poisson": Law(
        parameters=1,
        admissible=lambda rate: lt(0, rate),
        tails=Tails.EXPONENTIAL_MOMENTS,
        discrete=True,
        ends=lambda rate: (ZERO, INFINITY),
        weight=lambda k, rate: div(mul(exp(neg(rate)), power(rate, k)), apply("factorial", k)),
        rows={
            "moment": _from_falling(lambda j, rate: power(rate, j)),
            "generating function": lambda s, rate: (TRUE, exp(mul(rate, sub(exp(s), 1)))),
        },
    ),
    "geometric": Law(
        parameters=1,
        admissible=lambda p: all_of(lt(0, p), le(p, 1)),
        tails=Tails.MOMENTS,
        discrete=True,
        ends=lambda p: (ONE, INFINITY),
        weight=lambda k, p: mul(p, power(sub(1, p), sub(k, 1))),
        rows={
            "moment": _from_falling(lambda j, p: div(mul(factorial(j), power(sub(1, p), j - 1)), power(p, j))),
            "generating function": lambda s, p: (
                lt(mul(sub(1, p), exp(s)), 1),
                div(mul(p, exp(s)), sub(1, mul(sub(1, p), exp(s)))),
            ),
            "tail": lambda k, p: (_is_natural(k), power(sub(1, p), k)),
        },
    ),
    "uniform": Law(
        parameters=2,
        admissible=lt,
        tails=Tails.BOUNDED,
        discrete=False,
        ends=lambda a, b: (a, b),
        weight=lambda x, a, b: div(1, sub(b, a)),
        rows={
            "moment": lambda k, a, b: (
                _is_natural(k),
                div(sub(power(b, add(k, 1)), power(a, add(k, 1))), mul(add(k, 1), sub(b, a))),
            ),
            "generating function": lambda s, a, b: (
                ne(s, 0),
                div(sub(exp(mul(s, b)), exp(mul(s, a))), mul(s, sub(b, a))),
            ),
            "tail": lambda t, a, b: (TRUE, apply("max", 0, apply("min", 1, div(sub(b, t), sub(b, a))))),
        },
    ),
    "exponential": Law(
        parameters=1,
        admissible=lambda rate: lt(0, rate),
        tails=Tails.MOMENTS,
        discrete=False,
        ends=lambda rate: (ZERO, INFINITY),
        weight=lambda x, rate: mul(rate, exp(mul(-1, rate, x))),
        rows={
            "moment": lambda k, rate: (lt(-1, k), div(apply("factorial", k), power(rate, k))),
            "generating function": lambda s, rate: (lt(s, rate), div(rate, sub(rate, s))),
            "tail": lambda t, rate: (TRUE, exp(mul(-1, rate, apply("max", t, 0)))),
        },
    ),
    "normal": Law(
        parameters=2,
        admissible=lambda centre, variance: lt(0, variance),
        tails=Tails.EXPONENTIAL_MOMENTS,
        discrete=False,
        ends=lambda centre, variance: (MINUS_INFINITY, INFINITY),
        weight=lambda x, centre, variance: div(
            exp(neg(div(power(sub(x, centre), 2), mul(2, variance)))), sqrt(mul(2, PI, variance))
        ),
        rows={
            "moment": _of_small_order(_normal_moment),
            "absolute moment": lambda p, centre, variance: (
                all_of(eq(centre, 0), lt(-1, p)),
                div(mul(power(mul(2, variance), div(p, 2)), apply("gamma", div(add(p, 1), 2))), sqrt(PI)),
            ),
            "generating function": lambda s, centre, variance: (
                TRUE,
                exp(add(mul(s, centre), div(mul(power(s, 2), variance), 2))),
            ),
            "generating function of the square": _normal_square,
            "tail": lambda t, centre, variance: (
                TRUE,
                div(sub(1, apply("erf", div(sub(t, centre), sqrt(mul(2, variance))))), 2),
            ),
        },
    ),
}
