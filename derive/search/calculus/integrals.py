"""Ways to evaluate an integral."""

from collections.abc import Iterator
from itertools import combinations
from math import ceil, floor

from derive.kernel.closed_forms import INTEGRALS, X
from derive.kernel.derivative import continuity, differentiate
from derive.kernel.goal import Goal
from derive.kernel.growth import OpenSignError, sign_of
from derive.kernel.plan import Plan
from derive.kernel.region import Region
from derive.kernel.rules.slope import CLOSED, OPEN
from derive.search.calculus.evaluation import Evaluator, Steps, binders_in, method, step
from derive.search.calculus.primitives import Integrator
from derive.search.calculus.shapes import EULER, coefficients, pieces, powers, roots, unless_refused
from derive.terms import Term
from derive.terms.build import (
    HALF,
    INFINITY,
    MINUS_INFINITY,
    ONE,
    PI,
    ZERO,
    add,
    apply,
    between,
    div,
    exp,
    is_infinite,
    le,
    lt,
    mul,
    neg,
    num,
    sub,
    sym,
)
from derive.terms.operators import COMPARISONS
from derive.terms.substitution import instance, substitute

_MAX_CUTS = 24
_MAX_CHANGES = 3


class _Integral:
    """An integral with rising ends, opened at a fresh letter."""

    def __init__(self, evaluator: Evaluator, goal: Goal, term: Term) -> None:
        self.search, self.outside, self.term = evaluator.search, goal.region, term
        self.low, self.high = term.args[2:]
        self.x = goal.region.fresh(term.args[0].data, goal.claim, term)
        self.region = goal.region.assuming(between(self.x, self.low, self.high, strict=True))
        self.written = instance(term, self.x)
        self.body = self.region.algebra.normal(self.written)

    def kinds(self, function: Term) -> list[Term]:
        conditions = continuity(function, self.x)
        return [
            OPEN if is_infinite(end) or not _holds_at(self.outside, conditions, self.x, end) else CLOSED
            for end in (self.low, self.high)
        ]

    def samples(self, term: Term) -> list[float]:
        return [value for value in self.search.sampler.values(self.region.facts, term) if value is not None]

    def contains(self, point: Term) -> bool:
        """Raises OpenSignError if that depends on the parameters."""
        if not self.outside.is_defined(point):
            return False
        gaps = [
            sub(b, a) for a, b in ((self.low, point), (point, self.high)) if not is_infinite(a) and not is_infinite(b)
        ]
        if any(self.outside.knows(le(gap, 0)) for gap in gaps):
            return False
        for gap in gaps:
            if not self.outside.knows(le(0, gap)):
                raise OpenSignError(gap)
        return True

    def cuts(self, function: Term) -> list[Term]:
        """Points inside where the function has a kink, a jump or a pole."""
        found: list[Term] = []
        for part in function.walk(into_binders=False):
            for gap in self._gaps(part) if self.x.data in part.free else ():
                if 0 in self.region.sign(gap):
                    found += filter(self.contains, roots(self.region, gap, self.x))
        if any(point.free for point in found):
            return found[:1]
        return sorted(dict.fromkeys(found), key=lambda point: self.samples(point)[:1])[:_MAX_CUTS]

    def _gaps(self, part: Term) -> Iterator[Term]:
        args = part.args
        if part.op in ("abs", "sign", "log") or (part.op == "pow" and not self.region.knows(le(0, args[1]))):
            yield args[0]
        elif part.op == "tan":
            yield apply("cos", args[0])
        elif part.op in ("min", "max", *COMPARISONS):
            yield from (sub(first, second) for first, second in combinations(args, 2))
        elif part.op == "floor" and (values := self.samples(args[0])) and max(values) - min(values) < _MAX_CUTS:
            yield from (sub(args[0], level) for level in range(floor(min(values)), ceil(max(values)) + 1))

    def smoothed(self) -> Term:
        """The body without the case distinctions that samples say are idle."""
        body = self.body
        for part in reversed(list(body.walk(into_binders=False))):
            if self.x.data in part.free and part.op in ("abs", "min", "max", "floor", "cases", "indicator"):
                branches = {"abs": (part.args[0], neg(part.args[0])), "cases": part.args[::2], "indicator": (ZERO, ONE)}
                levels = [num(round(value)) for value in self.samples(part)[:1]] if part.op == "floor" else None
                for branch in levels or branches.get(part.op, part.args):
                    if not any(self.samples(sub(part, branch))):
                        body = substitute(body, {part: branch})
                        break
        return body


def _holds_at(region: Region, conditions: Term, x: Term, point: Term) -> bool:
    with unless_refused():
        return region.knows(substitute(conditions, {x: point}))
    return False


def _rises(region: Region, low: Term, high: Term) -> bool:
    if is_infinite(low) or is_infinite(high):
        return low is not INFINITY and high is not MINUS_INFINITY
    return region.knows(le(low, high))


@method("integral")
def by_any_means(evaluator: Evaluator, goal: Goal, term: Term) -> Iterator[Steps]:
    low, high = term.args[2:]
    if not _rises(goal.region, low, high):
        if not _rises(goal.region, high, low):
            raise OpenSignError(sub(high, low))
        yield [step("reverse_integral", term)]
        return
    if not is_infinite(low) and not is_infinite(high) and goal.region.knows(le(high, low)):
        yield [step("combine_integrals", term, goal.region.fresh("x", goal.claim, term))]
        return
    integral = _Integral(evaluator, goal, term)
    if integral.x.data in {name for part in integral.body.walk() if part.op in ("at", "call") for name in part.free}:
        return
    if binders_in(integral.written) and (value := evaluator.closed_form(integral.region, integral.written)):
        yield [step("combine_integrals", term, integral.x, ONE, value)]
    elif cuts := integral.cuts(integral.body) or integral.cuts(integral.written):
        yield _split(term, cuts)
    elif evaluator.existence:
        yield from _existence(integral)
    else:
        yield from _by_primitive(evaluator, integral)
        if not evaluator.search.routine:
            yield from _by_table(integral)
            yield from _by_change(evaluator, integral)


def _split(term: Term, cuts: list[Term]) -> Steps:
    starts = [term.args[2], *cuts]
    rests = (term.with_args((*term.args[:2], start, term.args[3])) for start in starts)
    return [step("split_integral", rest, cut) for rest, cut in zip(rests, cuts, strict=False)]


def _existence(integral: _Integral) -> Iterator[Steps]:
    with unless_refused():
        yield [step("integrable", integral.term, *integral.kinds(integral.written))]
    if (smooth := integral.smoothed()) is not integral.written:
        yield [step("combine_integrals", integral.term, integral.x, ONE, smooth)]


def _by_primitive(evaluator: Evaluator, integral: _Integral) -> Iterator[Steps]:
    x, low, high, body = integral.x, integral.low, integral.high, integral.smoothed()
    if body is not integral.body and "pi" in low.ops and body.ops & {"sin", "cos"}:
        # The signs of sine and cosine are plain only near 0.
        yield [
            step(
                "change_variable",
                integral.term,
                x,
                add(low, x),
                ZERO,
                integral.outside.algebra.normal(sub(high, low)),
                ONE,
            )
        ]
    primitive = None
    with unless_refused():
        primitive = Integrator(evaluator.search, integral.region, x).primitive(body)
    if primitive is None and evaluator.last_resort:
        primitive = evaluator.last_resort(integral.region, body, x)
    if primitive is None:
        return
    primitive = integral.region.algebra.normal(primitive)
    if cuts := integral.cuts(primitive):
        yield _split(integral.term, cuts)
        return
    kinds = integral.kinds(primitive)
    if OPEN in kinds and not is_infinite(low) and not is_infinite(high):
        sign_of(integral.outside, sub(high, low))
    yield [step("antiderivative", integral.term, x, primitive, *kinds)]


def _letters_of_rows(integral: _Integral) -> dict[str, Term]:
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
    for part in integral.written.walk():
        if part.op in ("sin", "cos") and x.data in part.free:
            letters["b"] = div(part.args[0], x)
    return {name: region.algebra.normal(value) for name, value in letters.items()}


def _by_table(integral: _Integral) -> Iterator[Steps]:
    region, x, term = integral.region, integral.x, integral.term
    if integral.low is not ZERO:
        return
    letters = _letters_of_rows(integral)
    for name, row in INTEGRALS.items():
        pattern, end = row.terms[0], row.terms[3]
        values = {letter: letters[letter.data] for letter in row.parameters(X) if letter.data in letters}
        if (
            end is not integral.high
            or len(values) < len(row.parameters(X))
            or any(x.data in v.free for v in values.values())
        ):
            continue
        with unless_refused():
            body = substitute(pattern, {**values, X: x})
            weight = region.algebra.normal(div(integral.body, body))
            if x.data not in weight.free:
                alone = apply("integral", x, body, ZERO, end)
                yield [
                    step("combine_integrals", term, x, weight, body),
                    step("known_integral", alone, sym(name), *values.values()),
                ]


def _by_change(evaluator: Evaluator, integral: _Integral) -> Iterator[Steps]:
    """Moves that may bring the integral to the ends and the shape of a row."""
    term, x, low, high = integral.term, integral.x, integral.low, integral.high
    shape = powers(integral.region, integral.region.algebra.factor(integral.body).term, x)
    quarter = mul(HALF, PI)
    if evaluator.depth > _MAX_CHANGES:
        return
    if low is MINUS_INFINITY:
        yield (
            [step("split_integral", term, ZERO)]
            if high is INFINITY
            else [_change(integral, sub(high, x), INFINITY, -1)]
        )
    elif low is not ZERO and high is INFINITY:
        yield [_change(integral, add(low, x), INFINITY)]
        if integral.outside.knows(lt(0, low)):
            yield [_change(integral, mul(low, exp(x)), INFINITY)]
    elif high is not INFINITY:
        width = integral.outside.algebra.normal(sub(high, low))
        if integral.body.ops & {"sin", "cos"} and "pi" in width.ops:
            turns = integral.outside.algebra.normal(div(width, quarter))
            if turns is not ONE and turns.op == "num" and turns.data in range(2, 5):
                yield _split(term, [add(low, mul(turn, quarter)) for turn in range(1, int(turns.data))])
            elif turns is ONE:
                yield [
                    _change(integral, add(low, x), quarter)
                    if low is not ZERO
                    else _change(integral, sub(high, x), quarter, -1)
                ]
        elif low is not ZERO or high is not ONE:
            yield [_change(integral, add(low, mul(width, x)), ONE)]
        elif "log" in integral.body.ops:
            yield [_change(integral, exp(neg(x)), INFINITY, -1)]
    elif any(base.op == "add" and "exp" in base.ops for base in shape):
        rate = next(
            (
                differentiate(part.args[0], x).value
                for part in integral.body.walk()
                if part.op == "exp" and x.data in part.free
            ),
            ONE,
        )
        if x.data not in rate.free and rate is not ONE and sign_of(integral.outside, rate) > 0:
            yield [_change(integral, div(x, rate), INFINITY)]
    parts = pieces(integral.region, integral.body, x)
    if len(parts) > 1:
        yield [step("combine_integrals", term, x, *(item for part, weight in parts.items() for item in (weight, part)))]


def _change(integral: _Integral, path: Term, end: Term, direction: int = 1) -> Plan:
    return step("change_variable", integral.term, integral.x, path, ZERO, end, num(direction))
