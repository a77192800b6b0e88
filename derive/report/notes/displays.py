"""Statements as one `align*` that stays within the margins."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from derive.notation import latex
from derive.notes.relations import SIGNS, links
from derive.report.notes.widths import broken, width
from derive.terms import Term

_INDENT = 1.0
_CONTINUATION = 4.0
_WIDEST_HEAD = 0.45
_SHORT_CHAIN = 18.0


@dataclass(frozen=True)
class Row:
    """`left` is empty where a chain goes on, and `right` begins with its sign."""

    left: str
    right: str
    condition: str = ""
    tag: str = ""


def rows_of(formula: Term, last: Term | None = None, condition: str = "", tag: str = "") -> list[Row]:
    """One row for each link. `last` is the right side of the row above, which is not repeated."""
    rows = []
    for left, sign, right in links(formula):
        rows.append(Row("" if left is last else latex(left), f"{SIGNS[sign]} {latex(right)}"))
        last = right
    if len(rows) > 1 and rows[0].left and width(latex(formula)) <= _SHORT_CHAIN:
        rows = []
    rows = rows or [Row(latex(formula), "")]
    return [*rows[:-1], replace(rows[-1], condition=condition, tag=tag)]


def align(rows: Sequence[Row], room: float) -> str:
    """Each chain gets a display of its own, and single lines share one."""
    chains: list[list[Row]] = []
    for row in rows:
        if row.left or not chains:
            chains.append([])
        chains[-1].append(row)
    displays: list[list[Row]] = []
    for is_single, group in groupby(chains, key=lambda chain: len(chain) == 1):
        run = list(group)
        displays += [[chain[0] for chain in run]] if is_single else run
    return "\n\\derivejoin\n".join(_environment(display, room) for display in displays)


def _environment(rows: Sequence[Row], room: float) -> str:
    """Aligned at the signs if that fits, and otherwise flush left with long lines broken."""
    head = max(width(row.left) for row in rows)
    is_one_chain = not any(row.left for row in rows[1:])
    fits = head + max(width(_with_condition(row.right, row)) for row in rows) <= room
    if fits and is_one_chain and (len(rows) == 1 or head <= _WIDEST_HEAD * room):
        lines = [f"{row.left} &{_with_condition(row.right, row)}{_tag(row)}" for row in rows]
    else:
        goes_on = [not row.left for row in rows[1:]] + [False]
        lines = [line for row, more in zip(rows, goes_on, strict=True) for line in _flush_left(row, room, more)]
    return "\\begin{align*}\n  " + " \\\\\n  ".join(line.strip() for line in lines) + "\n\\end{align*}"


def _flush_left(row: Row, room: float, goes_on: bool) -> list[str]:
    whole = f"{row.left} {row.right}"
    if row.left and width(whole) <= room and not (goes_on and width(whole) > room / 2):
        lines = [whole]
    else:
        lines = [*_indented(row.left, "", room), *_indented(row.right, r"\quad ", room - _INDENT)]
    if width(_with_condition(lines[-1], row)) <= room:
        lines[-1] = _with_condition(lines[-1], row)
    elif row.condition:
        lines.append(rf"\qquad {row.condition}")
    return [*(f"&{line}" for line in lines[:-1]), f"&{lines[-1]}{_tag(row)}"]


def _indented(formula: str, indent: str, room: float) -> Iterator[str]:
    if formula:
        first, *rest = [formula] if width(formula) <= room else broken(formula, room - _CONTINUATION / 2)
        yield indent + first
        yield from (rf"{indent}\qquad {{}}{line}" for line in rest)


def _with_condition(formula: str, row: Row) -> str:
    return rf"{formula} \qquad {row.condition}" if row.condition else formula


def _tag(row: Row) -> str:
    return rf" \tag*{{{row.tag}}}" if row.tag else ""
