"""Core terms to the written forms that a lecturer would choose for them."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import count

from derive.notation.forms import joined, node
from derive.terms import Term
from derive.terms.build import HALF, ONE, num, sym
from derive.terms.operators import RANGED, SCOPE
from derive.terms.substitution import substitute

_OVER_OUTCOMES = ("expect", "almost", "independent", "identical", "law", "conditional")
_BIG = frozenset({"sum", "product", "integral", "maximum", "minimum", "sup", "inf", "limit", "derivative"})
_EVENT_NAMES = ("A", "B", "A_", "B_")
_SMALL_EXPONENT = 14


def surface(term: Term) -> Term:
    taken = {part.data for part in term.walk() if part.op in ("sym", "at", "call")}
    renamed = {}
    for name in sorted(name for name in term.free if "#" in name and name in taken):
        renamed[sym(name)] = _readable(name, taken)
        taken.add(renamed[sym(name)].data)
    return _written(substitute(term, renamed, tidy=False), frozenset(), frozenset(taken))


def _readable(name: str, taken: set[str] | frozenset[str]) -> Term:
    stem = name.partition("#")[0] or "k"
    similar = "ijklmr" if stem in "ijklmn" else "tsuvxyz"

    def candidates() -> Iterator[str]:
        yield from (stem, *similar)
        yield from (stem + "'" * primes for primes in count(1))

    return sym(next(candidate for candidate in candidates() if candidate not in taken))


def _written(term: Term, outcomes: frozenset[Term], taken: frozenset[str]) -> Term:
    op, args = term.op, term.args
    if op in _OVER_OUTCOMES:
        return _random(term, [_written(arg, outcomes | {args[0]}, taken) for arg in args[1:]])
    if op in SCOPE and ("#" in args[0].data or (op in RANGED and args[0].data in term.free)):
        letter = _readable(args[0].data, taken)
        taken |= {letter.data}
        args = (*(substitute(arg, {args[0]: letter}, tidy=False) for arg in args[: SCOPE[op]]), *args[SCOPE[op] :])
    if op == "num":
        return _number(term.data)
    if op == "mul" or (op == "pow" and args[1].op == "num" and args[1].data < 0):
        return _product(args if op == "mul" else (term,), outcomes, taken)
    if op == "eq" and args[1] is ONE and args[0].data in _EVENT_NAMES and outcomes.intersection(args[0].args):
        return node("event", _written(args[0], outcomes, taken))
    if op == "call" and args and args[-1] in outcomes:
        indices = tuple(_written(arg, outcomes, taken) for arg in args[:-1])
        return Term("at" if indices else "sym", indices, term.data.removesuffix("_"))
    if op == "indicator" and args[0].op in ("lt", "le"):
        left, right = (any(outcome.data in side.free for outcome in outcomes) for side in args[0].args)
        if right and not left:
            args = (node("gt" if args[0].op == "lt" else "ge", *args[0].args[::-1]),)
    if op == "pow" and args[1] is HALF:
        return node("sqrt", _written(args[0], outcomes, taken))
    args = tuple(_written(arg, outcomes, taken) for arg in args)
    if op == "exp" and "e" not in taken and not args[0].ops & (_BIG | {"div"}) and args[0].size <= _SMALL_EXPONENT:
        return Term("e") if args[0] is ONE else node("pow", Term("e"), args[0])
    if op == "vector" and args[1].op == "at" and args[1].args == (args[0],):
        return sym(args[1].data)
    return term.with_args(args)


def _random(term: Term, parts: list[Term]) -> Term:
    match term.op:
        case "almost":
            return parts[0]
        case "independent" | "identical":
            return node("declare", *parts[0].args, data=term.op)
        case "law":
            return node("distributed", *parts, data=term.data)
    conditions = parts[1].args if term.op == "conditional" else ()
    if parts[0].op == "indicator":
        return node("P", parts[0].args[0], *conditions)
    return node("E", parts[0], *conditions)


def _number(value: Fraction) -> Term:
    size = num(abs(value.numerator))
    if value.denominator > 1:
        size = _decimal(abs(value)) or node("div", size, num(value.denominator))
    return node("neg", size) if value < 0 else size


def _decimal(value: Fraction) -> Term | None:
    """0.87857, which nobody would know as 87857/100000."""
    if value.numerator == 1 or value.denominator < 100 or value.denominator % 5 or 10**20 % value.denominator:
        return None
    whole, part = divmod(int(value * 10**20), 10**20)
    return Term("decimal", (), f"{whole}.{part:020}".rstrip("0"))


def _product(factors: tuple[Term, ...], outcomes: frozenset[Term], taken: frozenset[str]) -> Term:
    coefficient = Fraction(1)
    first = factors[0]
    if first.op == "num" and (first.data < 0 or first.data.denominator > 1):
        coefficient, factors = first.data, factors[1:]
    above = [num(abs(coefficient.numerator))] if abs(coefficient.numerator) != 1 else []
    below = [num(coefficient.denominator)] if coefficient.denominator != 1 else []
    if decimal := _decimal(abs(coefficient)):
        above, below = [decimal], []
    for factor in factors:
        if factor.op == "pow" and factor.args[1].op == "num" and factor.args[1].data < 0:
            base, exponent = factor.args[0], num(-factor.args[1].data)
            below.append(_written(base if exponent is ONE else node("pow", base, exponent), outcomes, taken))
        else:
            above.append(_written(factor, outcomes, taken))
    if below:
        # Tall factors read better beside the fraction than on top of it.
        beside = [factor for factor in above if factor.ops & _BIG or ("div" in factor.ops and factor.op != "pow")]
        top = [factor for factor in above if factor not in beside]
        above = [node("div", joined("mul", top or [ONE]), joined("mul", below)), *beside]
    result = joined("mul", above or [ONE])
    return node("neg", result) if coefficient < 0 else result
