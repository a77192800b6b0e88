"""Where the value of a formula depends on one of its parts."""

from collections.abc import Callable
from fractions import Fraction

from derive.terms.build import (
    FALSE,
    INFINITY,
    MINUS_INFINITY,
    TRUE,
    add,
    all_of,
    any_of,
    between,
    conjuncts,
    implies,
    in_range,
    is_infinite,
    le,
    lt,
    negate,
    num,
    sub,
)
from derive.terms.operators import COMPARISONS, RANGED, SCOPE
from derive.terms.substitution import fresh, names_in, substitute
from derive.terms.term import Term

Demand = Callable[[Term], Term]

_NEAR, _FAR = num(Fraction(1, 10**6)), 10**6
_OVER_OUTCOMES = frozenset({"expect", "almost", "conditional", "independent", "identical", "law"})


def wherever_read(term: Term, demand: Demand) -> Term:
    """A formula which says that what is demanded of each part of a core term holds wherever that part matters."""
    if term.op in ("and", "or", "implies"):
        passed = [negate(part) if term.op == "or" else part for part in term.args]
        parts = [_if(all_of(*passed[:at]), wherever_read(part, demand)) for at, part in enumerate(term.args)]
    elif term.op == "cases":
        parts, reached = [], TRUE
        for value, condition in zip(term.args[::2], term.args[1::2], strict=True):
            parts.append(_if(reached, wherever_read(condition, demand)))
            parts.append(_if(all_of(reached, condition), wherever_read(value, demand)))
            reached = all_of(reached, negate(condition))
    else:
        scope = SCOPE.get(term.op, 0)
        parts = [wherever_read(arg, demand) for arg in term.args[scope:]]
        if scope and (inner := all_of(*(wherever_read(arg, demand) for arg in term.args[1:scope]))) is not TRUE:
            parts.append(_under_binder(term, inner))
    return all_of(*parts, demand(term))


def _if(premise: Term, need: Term) -> Term:
    remaining = all_of(*(part for part in conjuncts(need) if part not in conjuncts(premise)))
    return TRUE if remaining is TRUE else implies(premise, remaining)


def _for_all(letter: Term, premise: Term, need: Term) -> Term:
    parts = (_if(premise, part) for part in conjuncts(need))
    return all_of(*(Term("forall", (letter, part)) for part in parts if part is not TRUE))


def _under_binder(binder: Term, need: Term) -> Term:
    bound, ends = binder.args[0], binder.args[SCOPE[binder.op] :]
    if binder.op in _OVER_OUTCOMES:
        return Term("almost", (bound, need)) if bound.data in need.free else need
    if binder.op == "derivative":
        return substitute(need, {bound: ends[0]})
    if binder.op in ("sup", "inf"):
        return _for_all(bound, binder.args[2], need)
    letter = fresh(names_in(need, *ends), bound.data)
    need = substitute(need, {bound: letter})
    if binder.op in RANGED:
        return _for_all(letter, in_range(letter, *ends), need)
    if binder.op == "integral":
        stretches = [ends] if any(map(is_infinite, ends)) else [ends, ends[::-1]]
        return all_of(*(_for_all(letter, _inside(letter, *stretch), need) for stretch in stretches))
    if binder.op == "limit":
        return _eventually(letter, ends[0], binder.data, need)
    return _for_all(letter, TRUE, need)


def _inside(letter: Term, low: Term, high: Term) -> Term:
    if low is INFINITY or high is MINUS_INFINITY:
        low, high = high, low
    return between(letter, low, high, strict=True)


def _eventually(letter: Term, point: Term, side: str | None, need: Term) -> Term:
    """On the last stretch of the way to the point. One side is enough for a limit that names none."""
    sides = (side for node in need.walk(into_binders=False) if node.op in COMPARISONS for side in node.args)
    marks = [each for each in dict.fromkeys(sides) if letter.data not in each.free]
    if point is INFINITY:
        far = in_range(letter, num(_FAR), INFINITY) if side == "n" else lt(_FAR, letter)
        return _for_all(letter, all_of(far, *(lt(mark, letter) for mark in marks)), need)
    if is_infinite(point):
        return _for_all(letter, all_of(lt(letter, -_FAR), *(lt(letter, mark) for mark in marks)), need)
    right = all_of(
        between(letter, point, add(point, _NEAR), strict=True),
        *(any_of(le(mark, point), lt(letter, mark)) for mark in marks),
    )
    left = all_of(
        between(letter, sub(point, _NEAR), point, strict=True),
        *(any_of(le(point, mark), lt(mark, letter)) for mark in marks),
    )
    approaches = {"+": [right], "-": [left]}.get(side or "", [right, left])
    around = all_of(*(_with_room(part, letter, point) for part in conjuncts(need)))
    return any_of(around, *(_for_all(letter, approach, need) for approach in approaches))


def _with_room(need: Term, letter: Term, point: Term) -> Term:
    """A strict inequality at the point holds around it."""
    if letter.data not in need.free:
        return need
    if need.op not in ("lt", "le", "ne") or need.ops & {"floor", "ceiling", "sign", "indicator", "cases"}:
        return FALSE
    return substitute(Term("ne" if need.op == "ne" else "lt", need.args), {letter: point})
