"""Sums, products, maxima and minima over a range of integers, and induction."""

from derive.kernel.binders import is_finite_range, pointwise, provided, same_range, with_body
from derive.kernel.counting import COUNTING_FACTS
from derive.kernel.errors import require
from derive.kernel.goal import Goal
from derive.kernel.linearity import inner_sum
from derive.kernel.rule import rule
from derive.terms import Term
from derive.terms.build import (
    INFINITY,
    MINUS_ONE,
    ONE,
    TRUE,
    add,
    all_of,
    apply,
    between,
    conjuncts,
    eq,
    exp,
    implies,
    in_range,
    integer,
    is_infinite,
    le,
    log,
    lt,
    mul,
    sub,
)
from derive.terms.substitution import instance, names_in, substitute

MOST_UNROLLED = 120
_JOINED_BY = {"sum": "add", "product": "mul", "maximum": "max", "minimum": "min"}


def _ends(binder: Term, *ops: str) -> tuple[Term, Term]:
    require(binder.op in (ops or _JOINED_BY), f"a {' or '.join(ops or _JOINED_BY)}")
    low, high = binder.args[2:]
    is_series = binder.op == "sum" and high is INFINITY and not is_infinite(low)
    require(is_finite_range(binder) or is_series, "a finite range or a series")
    return low, high


def _index(goal: Goal, binder: Term, *terms: Term) -> Term:
    return goal.region.fresh(binder.args[0].data, goal.claim, binder, *terms)


def _joined(binder: Term, parts: list[Term]) -> Term:
    if binder.op in ("sum", "product"):
        return add(*parts) if binder.op == "sum" else mul(*parts)
    require(parts, "a range that is not empty")
    return apply(_JOINED_BY[binder.op], *parts) if parts[1:] else parts[0]


def _replaced(goal: Goal, old: Term, new: Term, *conditions: Term) -> tuple[Goal, Goal]:
    """Under the conditions, the new term is defined and equal to the old, or both are series that diverge alike."""
    side = provided(goal, (old,), *conditions)
    if not is_finite_range(old):
        side = goal.needs(all_of(integer(old.args[2]), *conditions))
    facts = (substitute(fact, {old: new}) for fact in goal.region.facts)
    return side, Goal(conjuncts(all_of(*facts)), substitute(goal.claim, {old: new}), goal.lemmas)


@rule
def unroll(goal: Goal, binder: Term) -> tuple[Goal, ...]:
    """A range of known length is written out."""
    low, high = _ends(binder)
    require(is_finite_range(binder), "a finite range")
    last = goal.region.algebra.normal(sub(high, low))
    require(last.op == "num" and last.data < MOST_UNROLLED, "a short range of known length")
    parts = [instance(binder, add(low, step)) for step in range(int(last.data) + 1)]
    return _replaced(goal, binder, _joined(binder, parts))


@rule
def split_range(goal: Goal, binder: Term, middle: Term) -> tuple[Goal, ...]:
    """The range from a to b is that from a to m, and then that from m + 1 to b."""
    low, high = _ends(binder)
    margin = 1 if binder.op in ("maximum", "minimum") else 0
    fits = all_of(
        integer(middle), le(add(low, margin - 1), middle), TRUE if high is INFINITY else le(add(middle, margin), high)
    )
    parts = [binder.with_args((*binder.args[:2], *ends)) for ends in ((low, middle), (add(middle, 1), high))]
    return _replaced(goal, binder, _joined(binder, parts), fits)


@rule
def reindex(goal: Goal, binder: Term, direction: Term, offset: Term) -> tuple[Goal, ...]:
    """The old index is `offset` plus or minus the new one."""
    low, high = _ends(binder)
    require(direction is ONE or (direction is MINUS_ONE and high is not INFINITY), "a shift, or a finite reflection")
    k = _index(goal, binder, offset)
    ends = [end if end is INFINITY else mul(direction, sub(end, offset)) for end in (low, high)]
    body = instance(binder, add(offset, mul(direction, k)))
    return _replaced(goal, binder, binder.with_args((k, body, *ends[:: int(direction.data)])), integer(offset))


@rule
def exchange(goal: Goal, binder: Term, frame: Term) -> tuple[Goal, ...]:
    """Two finite sums change places. `frame` is a double sum with the new limits, which must give the same pairs."""
    require(all(part.op == "sum" and is_finite_range(part) for part in (binder, frame)), "two finite sums")
    i = _index(goal, binder, frame)
    found = inner_sum(instance(binder, i), i)
    inner, cofactor = found or (binder, ONE)
    j = _index(goal, inner, binder, frame, i)
    new_inner = instance(frame, j)
    require(found and new_inner.op == "sum" and is_finite_range(new_inner), "a finite sum inside each")
    before = all_of(in_range(i, *binder.args[2:]), in_range(j, *inner.args[2:]))
    after = all_of(in_range(j, *frame.args[2:]), in_range(i, *new_inner.args[2:]))
    new = with_body(frame, j, with_body(new_inner, i, mul(cofactor, instance(inner, j))))
    side, rest = _replaced(goal, binder, new)
    return side, goal.needs_defined(new), goal.needs(all_of(implies(before, after), implies(after, before))), rest


@rule
def lone_term(goal: Goal, binder: Term, place: Term) -> tuple[Goal, ...]:
    """A finite sum is its term at one place in the range, if all the others vanish."""
    low, high = _ends(binder, "sum")
    require(is_finite_range(binder), "a finite sum")
    k = _index(goal, binder, place)
    side, rest = _replaced(goal, binder, instance(binder, place), in_range(place, low, high))
    return side, pointwise(goal.assuming(apply("ne", k, place)), binder, k, eq(instance(binder, k), 0)), rest


@rule
def telescope(goal: Goal, binder: Term, partial: Term, relation: Term) -> tuple[Goal, ...]:
    """f(k) ~ F(k + 1) - F(k) for a <= k <= b, with a <= b + 1    gives    the sum of f ~ F(b + 1) - F(a)

    F is the body of `partial`. The relation is that of 0 and 1 in `relation`, where 0 stands for the sum.
    """
    low, high = _ends(binder, "sum")
    require(is_finite_range(binder) and partial.op == "sum", "a finite sum")
    require(relation in (eq(0, 1), le(0, 1), le(1, 0)), "an equation or a weak inequality")
    k = _index(goal, binder, partial)

    def related(summed: Term, start: Term, stop: Term) -> Term:
        sides = summed, sub(instance(partial, add(stop, 1)), instance(partial, start))
        return relation.with_args(tuple(sides[int(side.data)] for side in relation.args))

    fact, step = related(binder, low, high), related(instance(binder, k), k, k)
    return provided(goal, (fact,), le(low, add(high, 1))), goal.needs(step, in_range(k, low, high)), goal.assuming(fact)


@rule
def integral_comparison(goal: Goal, fact: Term) -> tuple[Goal, ...]:
    """A sum is below an integral, or above it, if each term is so against the body on a unit interval of its own."""
    require(fact.op == "le" and {side.op for side in fact.args} == {"sum", "integral"}, "a sum and an integral")
    integral, summed = sorted(fact.args, key=lambda side: side.op)
    (low, high), (start, stop) = _ends(summed), integral.args[2:]
    require(not is_infinite(start) and (stop is INFINITY if high is INFINITY else not is_infinite(stop)), "like ends")
    lengths = TRUE if high is INFINITY else all_of(eq(sub(stop, start), add(sub(high, low), 1)), le(start, stop))
    k = _index(goal, summed, integral)
    x, left = _index(goal, integral, summed, k), add(start, sub(k, low))
    step = fact.with_args(tuple(instance(side, k if side is summed else x) for side in fact.args))
    each = goal.becomes(step, in_range(k, low, high), between(x, left, add(left, 1), strict=True))
    return provided(goal, (fact,), lengths), each, goal.assuming(fact)


@rule
def adjacent_integrals(goal: Goal, binder: Term) -> tuple[Goal, ...]:
    """Integrals of one body, each starting where the last ended or ending where it started, add up to one."""
    low, high = _ends(binder, "sum")
    k = _index(goal, binder)
    piece, following = instance(binder, k), instance(binder, add(k, 1))
    require(is_finite_range(binder) and piece.op == "integral" and "infinity" not in piece.ops, "bounded integrals")
    require(k.data not in piece.args[1].free or k is piece.args[0], "one body")
    inside = goal.region.assuming(in_range(k, low, sub(high, 1))).algebra
    rises = inside.equal(piece.args[3], following.args[2])
    require(rises or inside.equal(piece.args[2], following.args[3]), "intervals that follow each other")
    first, last = (low, high) if rises else (high, low)
    ends = substitute(piece.args[2], {k: first}), substitute(piece.args[3], {k: last})
    return _replaced(goal, binder, piece.with_args((*piece.args[:2], *ends)), le(low, high))


@rule
def nonnegative_terms(goal: Goal, binder: Term) -> tuple[Goal, ...]:
    """A sum of non-negative terms is non-negative, and at least each of them."""
    low, high = _ends(binder, "sum")
    k = _index(goal, binder)
    each = apply("forall", k, implies(in_range(k, low, high), le(instance(binder, k), binder)))
    signs = pointwise(goal, binder, k, le(0, instance(binder, k)))
    return goal.needs_defined(binder), signs, goal.assuming(le(0, binder), each)


@rule
def extreme_term(goal: Goal, binder: Term) -> tuple[Goal, ...]:
    """A maximum or minimum is one of the terms, at a fresh index, and bounds them all."""
    low, high = _ends(binder, "maximum", "minimum")
    best = _index(goal, binder)
    k = _index(goal, binder, best)
    sides = (instance(binder, k), binder)[:: 1 if binder.op == "maximum" else -1]
    each = apply("forall", k, implies(in_range(k, low, high), le(*sides)))
    return goal.needs_defined(binder), goal.assuming(
        in_range(best, low, high), eq(binder, instance(binder, best)), each
    )


@rule
def factorwise(goal: Goal, fact: Term) -> tuple[Goal, ...]:
    """Equal factors give equal products, and 0 <= f <= g gives the same of the products."""
    require(fact.op in ("eq", "le") and all(side.op == "product" for side in fact.args), "a comparison of products")
    first, second = fact.args
    require(is_finite_range(first) and same_range(goal.region, first, second), "one finite range")
    k = _index(goal, first, second)

    def related(f: Term, g: Term) -> Term:
        return eq(f, g) if fact.op == "eq" else all_of(le(0, f), le(f, g))

    each = pointwise(goal, first, k, related(instance(first, k), instance(second, k)))
    return goal.needs_defined(fact), each, goal.assuming(related(first, second))


@rule
def product_as_sum(goal: Goal, binder: Term) -> tuple[Goal, ...]:
    """A product of positive factors is the exponential of the sum of their logarithms."""
    low, high = _ends(binder, "product")
    k = _index(goal, binder)
    side, rest = _replaced(goal, binder, exp(apply("sum", k, log(instance(binder, k)), low, high)))
    return side, pointwise(goal, binder, k, lt(0, instance(binder, k))), rest


@rule
def induction(goal: Goal, m: Term, statement: Term, start: Term, stop: Term) -> tuple[Goal, ...]:
    """G |- A(a)    G, a <= m < b, A(m) |- A(m + 1)    give    A(b), for integers a <= b and a fresh m"""
    require(m.op == "sym" and m.data not in goal.region.names | names_in(goal.claim, start, stop), "a fresh letter")

    def at(value: Term) -> Term:
        return substitute(statement, {m: value})

    ends = goal.needs(all_of(integer(start), integer(stop), le(start, stop)))
    step = goal.needs(at(add(m, 1)), integer(m), le(start, m), le(add(m, 1), stop), statement)
    return ends, goal.needs(at(start)), step, goal.assuming(at(stop))


@rule
def counting_fact(goal: Goal, name: Term, *values: Term) -> tuple[Goal, ...]:
    """A row of the table of factorials and binomial coefficients, with a value for each of its letters."""
    require(name.data in COUNTING_FACTS, "a row of the table")
    row = COUNTING_FACTS[name.data]
    require(len(values) == len(row.letters), "a value for each letter")
    condition, fact = (
        substitute(part, dict(zip(row.letters, values, strict=True))) for part in (row.condition, row.fact)
    )
    return provided(goal, values, condition), goal.assuming(fact)
