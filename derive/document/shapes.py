"""Which letters are numbers, vectors and matrices, and which of their dimensions have to agree."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import count, pairwise, product
from math import prod

from derive.document.definitions import NAMES
from derive.terms import Term
from derive.terms.build import ZERO, factors_of
from derive.terms.lowering import lower
from derive.terms.term import head_name

Dimension = int | str
Shape = tuple[Dimension, Dimension]

NUMBER, VECTOR, MATRIX = "number", "vector", "matrix"
_SCALAR: Shape = (1, 1)
_BOLD = re.compile(r"\\(?:mathbf|vec|underline|nabla)")
_CAPITAL = re.compile(r"(?:\\[a-z]+\{)*\\?[A-Z]")
_OF_AN_IDENTITY = "any size "
"""Sorts before the dimensions of letters, so that it gives way to them."""
_KEEP_AN_IDENTITY = ("add", "neg", "mul", "div", "pow", "transpose", "sum", "E")
_MOST_READINGS = 2_100
_LARGEST_POWER, _LARGEST_GRID = 4, 4


class ShapeError(Exception):
    """The parts of a term do not fit together."""


def shapes_of(statement: Term, *, by_rows: bool = False, matrices: bool = True) -> Shapes | None:
    """The most usual reading in which everything fits. With `by_rows`, a gradient is a row."""
    letters = {head_name(node): node for node in statement.walk() if node.op in NAMES}
    numbers, arrays = set(_written_as_numbers(statement)), set(_written_as_arrays(statement))
    costs = [_costs(letter, name in numbers, name in arrays) for name, letter in letters.items()]
    if not matrices:
        plain = (name not in arrays and not _BOLD.search(name) for name in letters)
        costs = [{VECTOR: 0, NUMBER: 1} if may_be_number else {VECTOR: 0} for may_be_number in plain]
    if prod(map(len, costs)) > _MOST_READINGS:
        return None
    for choice in sorted(product(*(each.items() for each in costs)), key=lambda pairs: sum(cost for _, cost in pairs)):
        with suppress(ShapeError):
            kinds = {name: kind for name, (kind, _) in zip(letters, choice, strict=True)}
            return Shapes(statement, kinds, by_rows=by_rows)
    return None


def is_capital(letter: Term) -> bool:
    return letter.op in NAMES and bool(_CAPITAL.match(letter.data))


def _costs(letter: Term, is_number: bool, is_array: bool) -> dict[str, int]:
    """How unusual it is for the letter to be of each kind that it may be."""
    is_bold = bool(_BOLD.search(letter.data))
    if is_number and not is_array and not is_bold:
        return {NUMBER: 0}
    if is_capital(letter):
        costs = {MATRIX: 0, VECTOR: 1 if re.search("[U-Z]", letter.data) else 3}
        may_be_number = letter.data in ("FGJLR" if letter.op == "call" else "LMNR") or (
            letter.op == "at" and letter.data == "Y"
        )
    else:
        costs, may_be_number = {VECTOR: 0, MATRIX: 5} if letter.data.startswith(r"\mathbf") else {VECTOR: 0}, True
    return costs | {NUMBER: 2} if may_be_number and not is_array and not is_bold else costs


def _written_as_numbers(statement: Term) -> Iterator[str]:
    for node in statement.walk():
        places: tuple[Term, ...] = ()
        if node.op in ("at", "row"):
            places = tuple(part for part in node.walk() if part is not node and not is_capital(part))
        elif node.op in ("div", "pow") and node.args[1].op in NAMES:
            places = node.args[1:]
        elif node.op == "pow" and not is_capital(node.args[0]):
            places = node.args[:1]
        elif node.op == "sum":
            places = (node.args[0], *node.args[2:])
        yield from (head_name(each) for each in places if each.op in NAMES)


def _written_as_arrays(statement: Term) -> Iterator[str]:
    """Nobody transposes a letter that is a number, or writes one after a matrix."""
    for node in statement.walk():
        places = list(node.args) if node.op in ("transpose", "inner", "norm", "trace", "det") else []
        for before, after in pairwise(factors_of(node)):
            places += [after] * is_capital(before.args[0] if before.op in ("transpose", "pow") else before)
        yield from (head_name(each) for each in places if each.op in NAMES)


class Shapes:
    """A dimension that is a name is not known, but is more than 1."""

    def __init__(self, statement: Term, kinds: Mapping[str, str], *, by_rows: bool) -> None:
        self.kinds, self.by_rows = kinds, by_rows
        self._same: dict[Dimension, Dimension] = {}
        self._known: dict[Term, Shape] = {}
        self._fresh = (f"{_OF_AN_IDENTITY}{number}" for number in count())
        if self._common(statement.args) != _SCALAR and statement.op not in ("eq", "approx"):
            raise ShapeError

    def named(self, kind: str) -> list[str]:
        return [name for name, its_kind in self.kinds.items() if its_kind == kind]

    def of_letter(self, name: str) -> Shape:
        rows, columns = self._find(f"rows of {name}"), self._find(f"columns of {name}")
        return {NUMBER: _SCALAR, VECTOR: (rows, 1), MATRIX: (rows, columns)}[self.kinds[name]]

    def sizes(self, *, tall: bool) -> dict[str, tuple[int, int]]:
        """Each matrix that need not be square is 3 by 2 if `tall`, and else 2 by 3, as far as the others allow."""
        oblong = (shape for shape in map(self.of_letter, self.named(MATRIX)) if shape[0] != shape[1])
        longer = {shape[not tall] for shape in oblong}

        def size(dimension: Dimension) -> int:
            return dimension if isinstance(dimension, int) else 2 + (dimension in longer)

        return {name: (size(self.of_letter(name)[0]), size(self.of_letter(name)[1])) for name in self.kinds}

    def _find(self, dimension: Dimension) -> Dimension:
        return self._find(self._same[dimension]) if dimension in self._same else dimension

    def _join(self, one: Dimension, other: Dimension) -> None:
        one, other = sorted((self._find(one), self._find(other)), key=lambda each: (isinstance(each, int), each))
        if one != other:
            if isinstance(one, int) or other == 1:
                raise ShapeError
            self._same[one] = other

    def _common(self, terms: tuple[Term, ...]) -> Shape:
        first, *others = [self._of(term) for term in terms if term is not ZERO] or [_SCALAR]
        for other in others:
            self._join(first[0], other[0])
            self._join(first[1], other[1])
        return first

    def _square(self, term: Term) -> Shape:
        shape = self._of(term)
        self._join(*shape)
        return shape

    def _product(self, factors: tuple[Term, ...]) -> Shape:
        """A run from a row to a column is a number, wherever it stands."""
        stack: list[Shape] = []
        for shape in (each for each in map(self._of, factors) if each != _SCALAR):
            rows = [at for at, earlier in enumerate(stack) if earlier[0] == 1]
            stack.append(shape)
            if rows and shape[1] == 1:
                self._chain(stack[rows[-1] :])
                del stack[rows[-1] :]
        return self._chain(stack) if stack else _SCALAR

    def _chain(self, shapes: list[Shape]) -> Shape:
        for before, after in pairwise(shapes):
            self._join(before[1], after[0])
        return shapes[0][0], shapes[-1][1]

    def _has_no_size(self, shape: Shape) -> bool:
        """As 2I has none, whose trace is therefore not known."""
        return str(self._find(shape[0])).startswith(_OF_AN_IDENTITY)

    def _of(self, term: Term) -> Shape:
        shape = self._known.get(term) or self._worked_out(term)
        if not self._has_no_size(shape):
            self._known[term] = shape
        return shape

    def _worked_out(self, term: Term) -> Shape:
        args = term.args
        if term.op not in _KEEP_AN_IDENTITY and any(self._has_no_size(self._of(arg)) for arg in args):
            raise ShapeError
        match term.op, len(args):
            case ("sym" | "at" | "call", _):
                return self.of_letter(head_name(term))
            case ("identity", _):
                return (size := next(self._fresh)), size
            case ("add" | "neg", _) | ("E", 1):
                return self._common(args)
            case ("mul", _):
                return self._product(args)
            case ("div", _) if self._of(args[1]) == _SCALAR:
                return self._of(args[0])
            case ("sum", _):
                return self._of(args[1])
            case ("pow", _) if self._of(args[1]) == _SCALAR and _is_small_integer(args[1]):
                return self._square(args[0])
            case ("transpose", _) if self._has_an_array(term):
                return self._of(args[0])[::-1]
            case ("norm" | "abs", _) if term.data is None and 1 in self._of(args[0]):
                return _SCALAR
            case ("trace" | "det" | "abs", 1) if self._has_an_array(term):
                self._square(args[0])
                return _SCALAR
            case ("inner", _) | ("frobenius", 1):
                self._common(args)
                return _SCALAR
            case ("diag", 1) if (shape := self._of(args[0]))[1] == 1:
                return shape[0], shape[0]
            case ("Var", 1) | ("Cov", 2) if (left := self._of(args[0]))[1] == (right := self._of(args[-1]))[1] == 1:
                return left[0], right[0]
            case ("derivative", _) if args[0] is args[2]:
                return self._derivative(self._of(args[1]), self._of(args[0]))
            case ("grid", _) if len({len(row.args) for row in args}) == 1 and all(self._of(row) for row in args):
                if max(len(args), len(args[0].args)) <= _LARGEST_GRID:
                    return len(args), len(args[0].args)
            case (op, _) if op not in ("transpose", "trace", "det", "diag", "frobenius", "grid", "norm"):
                if all(self._of(arg) == _SCALAR for arg in args):
                    return _SCALAR
        raise ShapeError

    def _has_an_array(self, term: Term) -> bool:
        """Without one, ^T is a power."""
        return "grid" in term.ops or any(self.kinds.get(name, NUMBER) != NUMBER for name in term.free)

    def _derivative(self, body: Shape, letter: Shape) -> Shape:
        if letter == _SCALAR:
            return body
        if body == _SCALAR:
            return letter[::-1] if self.by_rows else letter
        if letter[1] != 1 or 1 not in body:
            raise ShapeError
        length = body[body[0] == 1]
        return (length, letter[0]) if self.by_rows else (letter[0], length)


def _is_small_integer(exponent: Term) -> bool:
    value = lower(exponent)
    return value.op == "num" and value.data.denominator == 1 and 0 < abs(value.data) <= _LARGEST_POWER
