"""Derivatives and continuity from the table, each with the conditions under which it holds."""

from dataclasses import dataclass
from functools import lru_cache

from derive.kernel import domain as domains
from derive.kernel.errors import RuleError
from derive.kernel.functions import FACTS
from derive.terms import Term
from derive.terms.build import (
    INFINITY,
    ONE,
    TRUE,
    ZERO,
    add,
    all_of,
    any_of,
    apply,
    div,
    implies,
    in_range,
    integer,
    le,
    log,
    lt,
    mul,
    ne,
    power,
    sub,
)
from derive.terms.substitution import fresh, instance, names_in, substitute


@dataclass(frozen=True)
class Derivative:
    value: Term
    conditions: Term
    """Where they hold, the function is differentiable and `value` is defined and is its derivative."""


def fresh_for(binder: Term, *others: Term) -> Term:
    return fresh(names_in(binder, *others), binder.args[0].data)


def _times(factor: Term, slope: Term) -> Term:
    return ZERO if slope is ZERO else mul(factor, slope)


@lru_cache(maxsize=1 << 14)
def differentiate(term: Term, x: Term) -> Derivative:
    if x.data not in term.free:
        return Derivative(ZERO, domains.domain(term))
    if term is x:
        return Derivative(ONE, TRUE)
    if term.op == "sum":
        return _of_sum(term, x)
    if term.op == "derivative":
        return _of_derivative(term, x)
    if term.op == "integral":
        return _of_integral(term, x)
    if term.op not in FACTS and term.op not in ("add", "mul", "pow", "min", "max", "call"):
        raise RuleError(f"no derivative is known for {term.op}")
    inner = [differentiate(arg, x) for arg in term.args]
    value, condition = _chain_rule(term, [part.value for part in inner], x)
    return Derivative(value, all_of(*(part.conditions for part in inner), condition))


def _chain_rule(term: Term, slopes: list[Term], x: Term) -> tuple[Term, Term]:
    args = term.args
    if term.op == "add":
        return add(*slopes), TRUE
    if term.op == "mul":
        return add(*(_times(mul(*args[:i], *args[i + 1 :]), slope) for i, slope in enumerate(slopes))), TRUE
    if term.op == "pow":
        return _of_power(term, slopes, x)
    if term.op in ("min", "max") and len(args) == 2:
        first, second = slopes if term.op == "min" else slopes[::-1]
        return apply("cases", first, lt(*args), second, TRUE), ne(*args)
    if term.op == "call" and x.data not in names_in(*args[:-1]):
        letter = fresh(term.free, x.data)
        outer = Term("derivative", (letter, term.with_args((*args[:-1], letter)), args[-1]))
        return mul(outer, slopes[-1]), apply("defined", outer)
    facts = FACTS.get(term.op)
    if facts is None or facts.derivative is None:
        raise RuleError(f"no derivative is known for {term.op}")
    return _times(facts.derivative(args[0]), slopes[0]), (facts.smooth or facts.domain)(args[0])


def _of_power(term: Term, slopes: list[Term], x: Term) -> tuple[Term, Term]:
    base, exponent = term.args
    if x.data in exponent.free:
        return mul(term, add(_times(log(base), slopes[1]), _times(div(exponent, base), slopes[0]))), lt(0, base)
    if exponent is ZERO:
        return ZERO, TRUE
    if exponent.op != "num":
        smooth = any_of(lt(0, base), all_of(integer(exponent), any_of(le(1, exponent), ne(base, 0))))
    elif exponent.data.denominator % 2 == 0:
        smooth = lt(0, base)
    else:
        smooth = TRUE if exponent.data.denominator == 1 and exponent.data > 0 else ne(base, 0)
    lowered = sub(exponent, 1)
    return _times(mul(exponent, ONE if lowered is ZERO else power(base, lowered)), slopes[0]), smooth


def _of_sum(term: Term, x: Term) -> Derivative:
    low, high = term.args[2:]
    if x.data in names_in(low, high) or INFINITY.op in low.ops | high.ops:
        raise RuleError("only a finite sum with fixed limits is differentiated term by term")
    index = fresh_for(term)
    inner = differentiate(instance(term, index), x)
    each = apply("forall", index, implies(in_range(index, low, high), inner.conditions))
    limits = domains.domain(apply("sum", index, ONE, low, high))
    value = apply("sum", index, inner.value, low, high)
    return Derivative(value, all_of(limits, TRUE if inner.conditions is TRUE else each))


def _moving_ends(integral: Term, x: Term) -> list[tuple[int, Term]]:
    letter, body, low, high = integral.args
    if x.data in body.free - letter.free:
        raise RuleError("an integral is differentiated only in its ends")
    return [(sign, end) for sign, end in ((1, high), (-1, low)) if x.data in end.free]


def _of_integral(term: Term, x: Term) -> Derivative:
    """The fundamental theorem, where the body is smooth, and so continuous, around each moving end."""
    letter, values, conditions = fresh_for(term, x), [], []
    smooth = differentiate(instance(term, letter), letter).conditions
    if "defined" in smooth.ops:
        raise RuleError("expected a body that the table shows to be smooth")
    for sign, end in _moving_ends(term, x):
        slope = differentiate(end, x)
        values.append(mul(sign, instance(term, end), slope.value))
        conditions += [slope.conditions, substitute(smooth, {letter: end})]
    return Derivative(add(*values), all_of(*conditions, domains.domain(term)))


def _of_derivative(term: Term, x: Term) -> Derivative:
    first = at_point(term)
    # Only the table's conditions are open, so only they give the first derivative on a neighbourhood.
    if first is None or "defined" in first.conditions.ops:
        raise RuleError("no second derivative is known")
    second, point = differentiate(first.value, x), differentiate(term.args[2], x)
    # The conditions must stay true as x moves, so whatever else they mention has to move continuously.
    if x.data in term.args[1].free - term.args[0].free:
        body = differentiate(instance(term, letter := fresh_for(term, x)), x)
        moving = substitute(body.conditions, {letter: term.args[2]})
    else:
        moving = TRUE
    return Derivative(second.value, all_of(point.conditions, first.conditions, moving, second.conditions))


def at_point(term: Term) -> Derivative | None:
    """The value of a `derivative` binder, if the table gives it."""
    letter, body, point = term.args
    if body.op == "call" and body.args[-1] is letter:
        return None
    try:
        found = differentiate(body, letter)
    except RuleError:
        return None
    return Derivative(substitute(found.value, {letter: point}), substitute(found.conditions, {letter: point}))


def continuity(term: Term, x: Term) -> Term:
    """Conditions that make the term defined, and continuous in x on any set where they hold throughout."""
    if x.data not in term.free or term is x:
        return domains.domain(term)
    if term.op == "integral" and len(ends := _moving_ends(term, x)) == 1:
        return all_of(continuity(ends[0][1], x), domains.domain(term))
    if term.op in ("add", "mul", "min", "max") or (term.op in FACTS and FACTS[term.op].continuous):
        own = FACTS[term.op].domain(term.args[0]) if term.op in FACTS else TRUE
    elif term.op == "pow":
        base, exponent = term.args
        moving = any_of(lt(0, base), all_of(le(0, base), lt(0, exponent)))
        own = moving if x.data in exponent.free else domains.power_domain(base, exponent, necessary=False)
    else:
        return differentiate(term, x).conditions
    return all_of(*(continuity(arg, x) for arg in term.args), own)
