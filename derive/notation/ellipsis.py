"""The general term behind an ellipsis: proposed from one shown term, and confirmed on all the others."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import combinations, islice, pairwise

from derive.notation.cursor import Cursor
from derive.notation.fingerprint import agree, fingerprint, fingerprint_at
from derive.notation.forms import DOTS, joined, node
from derive.notation.tokens import Token
from derive.terms import Term
from derive.terms.build import INFINITY, ONE, ZERO, num, sym
from derive.terms.substitution import substitute

_OUTER = {"sum": "add", "product": "mul", "maximum": "max", "minimum": "min"}
_INTEGER_OPS = {"num", "sym", "add", "neg", "mul", "pow"}
_MAX_SIZE, _MAX_SHOWN, _MAX_CANDIDATES = 80, 8, 120
_LAST_POSITION = 1_100


@dataclass(frozen=True)
class _Run:
    body: Term
    low: Term
    high: Term
    is_literal: bool
    """Whether the first shown term has the very shape of the body, and not only its value."""


def fill(reader: Cursor, op: str, items: list[Term], first: Token) -> Term:
    """The sum, product, extremum or union that items with one ellipsis among them stand for."""
    gap = items.index(DOTS)
    if gap == 0 or items.count(DOTS) > _MAX_SHOWN:
        raise reader.error("an ellipsis needs its first terms before it", first)
    if DOTS in items[gap + 1 :]:
        cut = items.index(DOTS, gap + 1) - 1
        if cut <= gap + 1 or op not in _OUTER:
            raise reader.error("cannot tell where this ellipsis ends and the next begins", first)
        done = fill(reader, op, items[:cut], first)
        return fill(reader, op, [*(done.args if done.op == _OUTER[op] else (done,)), *items[cut:]], first)
    index = _index_for(items)
    head, tail = items[:gap], items[gap + 1 :]
    # Terms that do not fit may stand before or after the run, as in c + x_1 + ... + x_n + d.
    windows = [(skip, keep) for skip in range(len(head)) for keep in range(len(tail), 0, -1) or [0]]
    for skip, keep in islice(sorted(windows, key=lambda window: window[0] - window[1]), 24 if op in _OUTER else 1):
        runs = _runs(head[skip:], tail[:keep], index, alone=len(head) - skip < min(2, len(head)))
        if len(runs) > 1:
            raise reader.error("ambiguous: more than one general term fits this ellipsis; show more terms", first)
        if runs and (tail or op in ("sum", "product", "family", "union", "intersection")):
            binder = node(op, index, runs[0].body, runs[0].low, runs[0].high)
            if runs[0].low is ONE and runs[0].high.op == "sym":
                reader.uses[-first.start - 1] = (runs[0].high.data, "count")
            return joined(_OUTER.get(op, op), [*head[:skip], binder, *tail[keep:]])
    for width in (2, 3) if op in ("sum", "product") else ():
        outer = _OUTER[op]
        if len(head) % width == len(tail) % width == 0 and tail and all(item.op != outer for item in items):
            return fill(reader, op, [*_grouped(outer, head, width), DOTS, *_grouped(outer, tail, width)], first)
    raise reader.error("cannot tell the general term of this ellipsis; write it with \\sum or \\prod", first)


def _grouped(op: str, items: list[Term], width: int) -> list[Term]:
    """For a general term of several summands or factors, as in a_1 + b_1 + ... + a_n + b_n."""
    return [node(op, *items[start : start + width]) for start in range(0, len(items), width)]


def continues(product: Term, neighbour: Term) -> bool:
    """Whether a term is the one just before or after the factors of a product."""
    index, body, low, high = product.args
    return any(agree(_at(body, index, place), neighbour) for place in (_plus(low, -1), _plus(high, 1)))


def families(reader: Cursor, items: list[Term], first: Token) -> list[Term]:
    """A list in which each x_1, ..., x_n has become one `family`."""
    while DOTS in items:
        gap = items.index(DOTS)
        start, end = gap, gap + 1
        while start > 0 and (start == gap or _same_head(items[start - 1], items[gap - 1])):
            start -= 1
        while end < len(items) and _same_head(items[end], items[gap - 1]):
            end += 1
        items = [*items[:start], fill(reader, "family", items[start:end], first), *items[end:]]
    return items


def _same_head(one: Term, other: Term) -> bool:
    return (one.op, one.data) == (other.op, other.data)


def _index_for(items: list[Term]) -> Term:
    taken = {part.data for item in items for part in item.walk() if part.op == "sym"}
    preferred = "ikjlmr" if any("at" in item.ops for item in items) else "kijlmr"
    return sym(
        next(
            name + "'" * primes
            for primes in range(len(taken) + 1)
            for name in preferred
            if name + "'" * primes not in taken
        )
    )


def _runs(head: list[Term], tail: list[Term], index: Term, *, alone: bool) -> list[_Run]:
    """The runs of different value that fit. With `alone`, other first terms were set aside, so shapes must match."""
    if len(head) + len(tail) > 2 * _MAX_SHOWN or any(item.size > _MAX_SIZE for item in head + tail):
        return []
    runs = list(_from_last_term(head, tail, index)) if tail else []
    if tail and not runs:
        runs = list(_from_last_term(tail[::-1], head[::-1], index))
    if not runs:
        runs = list(_from_first_terms(head, tail, index))
        runs = runs[:1] if len(head) + len(tail) == 2 else runs
    if not runs and not tail:
        runs = list(_from_last_number(head, index))
    if alone or any(run.is_literal for run in runs):
        runs = [run for run in runs if run.is_literal]
    distinct: dict[str, _Run] = {}
    for run in sorted(runs, key=lambda run: run.body.size):
        length = abs(fingerprint(node("add", run.high, node("neg", run.low)))) if tail else 0
        values = [fingerprint(_at(run.body, index, _plus(run.low, step))) for step in (0, 1, 2, 5)] if not tail else []
        distinct.setdefault(" ".join(f"{value:.8g}" for value in (length, *values)), run)
    return list(distinct.values())


def _at(body: Term, index: Term, value: Term) -> Term:
    return substitute(body, {index: value}, tidy=False)


def _integer(value: int | Fraction) -> Term:
    return num(value) if value >= 0 else node("neg", num(-value))


def _plus(term: Term, step: int | Fraction) -> Term:
    if term.op == "num":
        return _integer(term.data + step)
    return node("add", term, _integer(step)) if step else term


def _fits(body: Term, index: Term, start: Term, step: int, shown: Sequence[Term]) -> bool:
    return all(_is_term(_at(body, index, _plus(start, step * place)), item) for place, item in enumerate(shown))


def _is_term(instance: Term, shown: Term) -> bool:
    """A factor 0, as in 0 p(0) + 1 p(1) + ..., must not let any other factor pass."""
    if instance.op == shown.op == "mul" and ZERO in shown.args and len(instance.args) == len(shown.args):
        return all(map(agree, instance.args, shown.args))
    return agree(instance, shown)


def _from_last_term(head: list[Term], tail: list[Term], index: Term) -> Iterator[_Run]:
    """Some occurrences of one part of the last term, such as n or 2n, are the index."""
    starts = dict.fromkeys([*(part for part in head[0].walk() if _may_be_index(part)), *map(num, range(4))])
    for end, body in islice(_generalisations(tail[-1], index), _MAX_CANDIDATES):
        for step in (1, -1):
            if not _fits(body, index, end, -step, tail[::-1]):
                continue
            for start in starts:
                if _runs_from(start, end, step, len(head) + len(tail)) and _fits(body, index, start, step, head):
                    low, high = (start, end)[::step]
                    yield _Run(body, low, high, _at(body, index, start) is head[0] and body is not index)


def _runs_from(start: Term, end: Term, step: int, shown: int) -> bool:
    """Whether steps this way lead from start to end. Between unrelated letters they rise, unless shown to fall."""
    if start.free - end.free and end.free - start.free:
        return step == 1 or shown > 2
    return fingerprint(node("add", end, node("neg", start))) * step >= shown - 1


def _may_be_index(term: Term) -> bool:
    return term.ops <= _INTEGER_OPS


def _generalisations(term: Term, index: Term) -> Iterator[tuple[Term, Term]]:
    for part in filter(_may_be_index, term.walk()):
        paths = list(_paths(term, part))[:5]
        for count in range(len(paths), 0, -1):
            for chosen in combinations(paths, count):
                body = term
                for path in chosen:
                    body = _replaced(body, path, index)
                yield part, body


def _paths(term: Term, part: Term) -> Iterator[tuple[int, ...]]:
    if term is part:
        yield ()
    for place, arg in enumerate(term.args):
        yield from ((place, *path) for path in _paths(arg, part))


def _replaced(term: Term, path: tuple[int, ...], new: Term) -> Term:
    if not path:
        return new
    args = list(term.args)
    args[path[0]] = _replaced(args[path[0]], path[1:], new)
    return term.with_args(tuple(args))


def _from_first_terms(head: list[Term], tail: list[Term], index: Term) -> Iterator[_Run]:
    """The numbers that change between the last two terms before the gap follow a simple law."""
    if len(head) < 2:
        return
    signs = [item.op == "neg" for item in head]
    alternates = all(one != other for one, other in pairwise(signs))
    plain = [item.args[0] if alternates and item.op == "neg" else item for item in head]
    is_confirmed = len(head) + len(tail) > 2 or all(item.op == "at" for item in head)
    for low in (1, 0, 2, 3):
        position = low + len(head) - 1
        for body in islice(_merged(plain[-2], plain[-1], index, position), _MAX_CANDIDATES):
            if alternates:
                exponent = index if (low % 2 == 1) == signs[0] else _plus(index, 1)
                body = node("mul", node("pow", node("neg", ONE), exponent), body)
            if not is_confirmed or index.data not in body.free or not _fits(body, index, num(low), 1, head):
                continue
            high = _last_position(body, index, position, tuple(tail))
            if high is not None:
                yield _Run(body, num(low), high, False)


def _from_last_number(head: list[Term], index: Term) -> Iterator[_Run]:
    """In 1 + x + x^2/2! + ... the earlier terms are simplified, and each 2 of the last one is the index."""
    for low in (0, 1) if len(head) > 2 else ():
        number = num(low + len(head) - 1)
        paths = list(_paths(head[-1], number))
        body = head[-1]
        for path in paths:
            body = _replaced(body, path, index)
        # 1 + x + x^2/2 + ... may go on with x^3/3 or with x^3/6.
        is_plain = not any(part.op == "div" and part.args[1] is index for part in body.walk())
        if len(paths) > 1 and is_plain and _fits(body, index, num(low), 1, head):
            yield _Run(body, num(low), INFINITY, False)


@lru_cache(maxsize=256)
def _last_position(body: Term, index: Term, position: int, tail: tuple[Term, ...]) -> Term | None:
    if not tail:
        return INFINITY
    if tail[-1].free - body.free or tail[-1].size > body.size:
        return None
    wanted = fingerprint(tail[-1])
    for end in range(position + len(tail), _LAST_POSITION):
        value = fingerprint_at(body, index, end)
        if not math.isfinite(value):
            break
        if math.isclose(value, wanted, rel_tol=1e-9) and _fits(body, index, num(end), -1, tail[::-1]):
            return num(end)
    return None


def _merged(before: Term, last: Term, index: Term, position: int) -> Iterator[Term]:
    """Terms in the index that give `before` at position - 1 and `last` at position."""
    if before is last:
        yield last
    elif before.op == last.op == "num":
        yield from _laws(before.data, last.data, index, position)
    elif last.op == "pow" and last.args[0] is before:
        yield from _merged(node("pow", before, ONE), last, index, position)
    elif _same_head(before, last) and len(before.args) == len(last.args) and last.args:
        options: list[tuple[Term, ...]] = [()]
        for one, other in zip(before.args, last.args, strict=True):
            choices = list(islice(_merged(one, other, index, position), 6))
            options = [(*done, choice) for done in options for choice in choices][:_MAX_CANDIDATES]
        yield from map(last.with_args, options)


def _laws(before: Fraction, last: Fraction, index: Term, position: int) -> Iterator[Term]:
    """Arithmetic and geometric progressions, powers and factorials."""

    def affine(one: Fraction | int, other: Fraction | int) -> Term:
        slope = other - one
        scaled = index if slope == 1 else node("mul", _integer(slope), index)
        return _plus(scaled, other - slope * position)

    yield affine(before, last)
    if before and (last / before).denominator == 1 and last:
        ratio = last / before
        exponent = round(math.log(last, ratio))
        if ratio**exponent == last:
            yield node("pow", num(ratio), affine(exponent - 1, exponent))
        else:
            yield node("mul", num(last / ratio**position), node("pow", num(ratio), index))
    shapes: list[tuple[Callable[[int], int], Callable[[Term], Term]]] = [
        (lambda n: n**2, lambda n: node("pow", n, num(2))),
        (lambda n: n**3, lambda n: node("pow", n, num(3))),
        (math.factorial, lambda n: node("factorial", n)),
    ]
    for value, shape in shapes:
        roots = {value(n): n for n in range(20)}
        if before in roots and last in roots:
            yield shape(affine(roots[int(before)], roots[int(last)]))
