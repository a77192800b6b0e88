"""A term with matrices, written out entry by entry.

A number stands for that multiple of the identity, so I and 0 need no size. The shapes must have been found to fit.
"""

from collections.abc import Callable, Iterable
from functools import reduce

from derive.terms import Term
from derive.terms.build import ONE, TWO, ZERO
from derive.terms.lowering import lower

Grid = tuple[tuple[Term, ...], ...]


class Entries:
    def __init__(self, of_letter: Callable[[Term], Grid], *, by_rows: bool) -> None:
        self._of_letter, self._by_rows = of_letter, by_rows

    def relations(self, statement: Term) -> list[Term]:
        """One for each entry, row by row."""
        return _flat(_entrywise(statement, [self._of(side) for side in statement.args]))

    def _of(self, term: Term) -> Grid:
        if term.op in ("sym", "at"):
            return self._of_letter(term)
        args = [self._of(arg) for arg in term.args]
        match term.op:
            case "call":
                return self._of_letter(term.with_args(tuple(entry for arg in args for entry in _flat(arg))))
            case "identity":
                return ((ONE,),)
            case "row":
                return (tuple(arg[0][0] for arg in args),)
            case "grid":
                return tuple(arg[0] for arg in args)
            case "transpose":
                return _transposed(args[0])
            case "mul":
                return _product(args)
            case "div" | "sum":
                at = term.op == "sum"
                numbers = [arg[0][0] for arg in args]
                return _each(args[at], lambda entry: term.with_args((*numbers[:at], entry, *numbers[at + 1 :])))
            case "pow" if not _is_number(args[0]):
                exponent = int(lower(term.args[1]).data)
                return reduce(_times, [args[0] if exponent > 0 else _inverse(args[0])] * abs(exponent))
            case "trace":
                return ((_total(row[at] for at, row in enumerate(args[0])),),)
            case "det" | "abs" if term.op == "det" or len(args[0]) == len(args[0][0]) > 1:
                return ((_determinant(args[0]),),)
            case "inner":
                return ((_total(_flat(_entrywise(Term("mul"), args))),),)
            case "norm" | "frobenius" | "abs" if term.op != "abs" or not _is_number(args[0]):
                return ((Term("sqrt", (_total(Term("pow", (entry, TWO)) for entry in _flat(args[0])),)),),)
            case "diag":
                return _diagonal(_flat(args[0]))
            case "Var" | "Cov" if not all(map(_is_number, args)):
                return tuple(tuple(Term("Cov", (u, v)) for v in _flat(args[-1])) for u in _flat(args[0]))
            case "derivative":
                return self._derivative(args[1], args[0])
        return _entrywise(term, args)

    def _derivative(self, body: Grid, letter: Grid) -> Grid:
        if _is_number(letter):
            return _each(body, lambda entry: _slope(entry, letter[0][0]))
        if _is_number(body):
            slopes = _each(letter, lambda entry: _slope(body[0][0], entry))
        else:
            slopes = tuple(tuple(_slope(entry, variable) for entry in _flat(body)) for variable in _flat(letter))
        return _transposed(slopes) if self._by_rows else slopes


def _slope(body: Term, letter: Term) -> Term:
    return Term("derivative", (letter, body, letter))


def _is_number(grid: Grid) -> bool:
    return len(grid) == len(grid[0]) == 1


def _flat(grid: Grid) -> list[Term]:
    return [entry for row in grid for entry in row]


def _each(grid: Grid, change: Callable[[Term], Term]) -> Grid:
    return tuple(tuple(map(change, row)) for row in grid)


def _transposed(grid: Grid) -> Grid:
    return tuple(zip(*grid, strict=True))


def _total(terms: Iterable[Term]) -> Term:
    parts = tuple(terms)
    return Term("add", parts) if len(parts) > 1 else parts[0]


def _diagonal(entries: list[Term], width: int | None = None) -> Grid:
    columns = range(width or len(entries))
    return tuple(tuple(entry if i == j else ZERO for j in columns) for i, entry in enumerate(entries))


def _entrywise(term: Term, args: list[Grid]) -> Grid:
    height, width = max(((len(arg), len(arg[0])) for arg in args), default=(1, 1))
    full = [_diagonal([arg[0][0]] * height, width) if _is_number(arg) else arg for arg in args]
    return tuple(tuple(term.with_args(tuple(arg[i][j] for arg in full)) for j in range(width)) for i in range(height))


def _product(factors: list[Grid]) -> Grid:
    """A run from a row to a column is a number, wherever it stands."""
    numbers: list[Grid] = []
    stack: list[Grid] = []
    for factor in factors:
        rows = [at for at, earlier in enumerate(stack) if len(earlier) == 1]
        (numbers if _is_number(factor) else stack).append(factor)
        if rows and len(factor) > 1 == len(factor[0]):
            numbers.append(reduce(_times, stack[rows[-1] :]))
            del stack[rows[-1] :]
    return reduce(_times, [*numbers, reduce(_times, stack)] if stack else numbers)


def _times(left: Grid, right: Grid) -> Grid:
    if _is_number(left):
        return _each(right, lambda entry: Term("mul", (left[0][0], entry)))
    columns = _transposed(right)
    return tuple(
        tuple(_total(Term("mul", pair) for pair in zip(row, column, strict=True)) for column in columns) for row in left
    )


def _cofactor(grid: Grid, i: int, j: int) -> Term:
    minor = _determinant(tuple(row[:j] + row[j + 1 :] for row in grid[:i] + grid[i + 1 :]))
    return Term("neg", (minor,)) if (i + j) % 2 else minor


def _determinant(grid: Grid) -> Term:
    if _is_number(grid):
        return grid[0][0]
    return _total(Term("mul", (entry, _cofactor(grid, 0, j))) for j, entry in enumerate(grid[0]))


def _inverse(grid: Grid) -> Grid:
    determinant, indices = _determinant(grid), range(len(grid))
    return tuple(tuple(Term("div", (_cofactor(grid, j, i), determinant)) for j in indices) for i in indices)
