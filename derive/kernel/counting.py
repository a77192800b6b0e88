"""Trusted facts about integer powers, factorials and binomials. Each is defined and true under its condition."""

from dataclasses import dataclass
from fractions import Fraction

from derive.terms import Term
from derive.terms.build import (
    HALF,
    PI,
    Operand,
    add,
    all_of,
    apply,
    div,
    eq,
    exp,
    integer,
    le,
    log,
    lt,
    mul,
    neg,
    power,
    sub,
    sym,
)


@dataclass(frozen=True)
class CountingFact:
    letters: tuple[Term, ...]
    condition: Term
    fact: Term
    source: str


def choose(top: Operand, bottom: Operand) -> Term:
    return apply("binomial", top, bottom)


def stirling_bounds(x: Term) -> tuple[Term, Term, Term]:
    """Two lower bounds and an upper bound on log x!, for x > 0."""
    main = add(mul(add(x, HALF), log(x)), neg(x), mul(HALF, log(mul(2, PI))))
    upper = add(main, div(Fraction(1, 12), x))
    return main, sub(upper, div(Fraction(1, 360), power(x, 3))), upper


def _natural(*letters: Term) -> Term:
    return all_of(*(all_of(integer(letter), le(0, letter)) for letter in letters))


_X, _Y, _M, _N, _J, _K = map(sym, "xymnjk")
_MAIN, _LOWER, _UPPER = stirling_bounds(_X)
_LOG_FACTORIAL = log(apply("factorial", _X))
_TERM = mul(choose(_N, _K), power(_X, _K), power(_Y, sub(_N, _K)))

COUNTING_FACTS = {
    "bounded-power": CountingFact(
        (_X, _Y, _M, _N),
        all_of(_natural(_M, _N), le(apply("abs", _X), _Y)),
        le(apply("abs", power(_X, add(_M, _N))), mul(power(apply("abs", _X), _M), power(_Y, _N))),
        "the absolute value is multiplicative, and natural powers increase on the non-negative numbers",
    ),
    "stirling": CountingFact(
        (_X,),
        lt(0, _X),
        all_of(lt(_MAIN, _LOG_FACTORIAL), lt(_LOWER, _LOG_FACTORIAL), lt(_LOG_FACTORIAL, _UPPER)),
        "DLMF 5.6.1 and 5.11(ii)",
    ),
    "binomial-theorem": CountingFact(
        (_N, _X, _Y),
        _natural(_N),
        eq(apply("sum", _K, _TERM, 0, _N), power(add(_X, _Y), _N)),
        "DLMF 1.2.2",
    ),
    "binomial-moment": CountingFact(
        (_N, _X, _Y, _J),
        all_of(_natural(_N, _J), le(_J, _N)),
        eq(
            apply("sum", _K, mul(choose(_K, _J), _TERM), 0, _N),
            mul(choose(_N, _J), power(_X, _J), power(add(_X, _Y), sub(_N, _J))),
        ),
        "DLMF 1.2.2, differentiated j times in x",
    ),
    "binomial-bounds": CountingFact(
        (_N, _K),
        all_of(_natural(_N, _K), le(1, _K), le(_K, _N)),
        all_of(
            le(choose(_N, _K), power(div(mul(exp(1), _N), _K), _K)),
            le(choose(_N, _K), div(power(_N, _K), apply("factorial", _K))),
            le(choose(_N, _K), power(2, _N)),
            le(choose(_N, _K), div(power(_N, _N), mul(power(_K, _K), power(sub(_N, _K), sub(_N, _K))))),
            le(power(div(_N, _K), _K), choose(_N, _K)),
        ),
        "Cormen, Leiserson, Rivest and Stein, Introduction to Algorithms, C.1",
    ),
    "vandermonde": CountingFact(
        (_M, _N, _J),
        _natural(_M, _N, _J),
        eq(apply("sum", _K, mul(choose(_M, _K), choose(_N, sub(_J, _K))), 0, _J), choose(add(_M, _N), _J)),
        "Graham, Knuth and Patashnik, Concrete Mathematics, (5.22)",
    ),
    "pascal": CountingFact(
        (_X, _K),
        integer(_K),
        eq(choose(_X, _K), add(choose(sub(_X, 1), _K), choose(sub(_X, 1), sub(_K, 1)))),
        "Graham, Knuth and Patashnik, Concrete Mathematics, (5.8)",
    ),
}
