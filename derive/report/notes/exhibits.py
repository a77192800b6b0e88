"""Proofs, counterexamples, tables and plots, in LaTeX."""

from __future__ import annotations

import re
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from typing import TYPE_CHECKING

from derive.judge import Claim, Verdict
from derive.notation import latex
from derive.notes.blocks import Plot
from derive.notes.references import listed
from derive.terms.elaboration import MeaningError, elaborate

if TYPE_CHECKING:
    from derive.refute import SpotCheck

_STYLES = ("blue!70!black", "red!70!black, dashed", "green!50!black, dashdotted", "black, densely dotted")


def proof(verdict: Verdict, reference: str) -> str:
    if verdict.proof is None:
        return ""
    head = rf"\emph{{The proof{reference and f' of {reference}'}, as \textsf{{derive}} found it.}}"
    return f"\n\\begin{{deriveproof}}\n{head}\n{verdict.proof.latex()}\n\\end{{deriveproof}}"


def counterexample(verdict: Verdict) -> str:
    found = verdict.counterexample
    if found is None:
        return "This is false: its negation is proved."
    values = listed([f"${latex(name)} = {latex(value)}$" for name, value in found.values])
    places = [values and f"at {values}", "with the values below" if found.tables else ""]
    sides = f"the left side is {_number(found.left)} and the right side {_number(found.right)}" if found.left else ""
    if sides and verdict.statement and verdict.statement.op == "implies":
        sides = f"in the conclusion, {sides}"
    sentence = " ".join(filter(None, ("This is false", *places))) + (f": {sides}." if sides else ".")
    tables = [
        _table([[f"${latex(cell)}$" for cell in row] for row in (each.header, *each.rows)]) for each in found.tables
    ]
    return "\n".join([sentence, *tables])


@lru_cache(maxsize=256)
def _spot_check(claim: Claim) -> SpotCheck | None:
    """Once for the book, the handout and the fragment."""
    from derive.refute import spot_check

    try:
        return spot_check(*elaborate(claim.statement, claim.given)).oriented(claim.statement)
    except MeaningError:
        return None


def spot_checks(claim: Claim, reference: str) -> str:
    check = _spot_check(claim)
    if check is None or not check.rows:
        return f"\nNo point was found at which {reference or 'this step'} can be evaluated."
    names = list(dict.fromkeys(name for row in check.rows for name, _ in row.values))
    rows = [[*(f"${latex(name)}$" for name in names), "left side", "right side"]]
    for row in check.rows:
        values = {name: f"${latex(value)}$" for name, value in row.values}
        rows.append([*(values.get(name, "") for name in names), _decimal(row.left), _decimal(row.right)])
    failures = f", and seemed to fail at {check.failures}" if check.failures else ""
    summary = f"In spot checks, {reference or 'this step'} held at {check.count} points{failures}. Here are a few."
    return f"\n{summary}\n{_table(rows)}"


def plot(block: Plot, caption: str) -> str:
    scale = "ymode=log, " if block.log else ""
    lines = [
        r"\begin{center}\begin{minipage}{0.85\linewidth}\centering",
        r"\begin{tikzpicture}",
        rf"\begin{{axis}}[{scale}width=0.65\linewidth, height=6cm, xlabel={{${block.letter}$}},",
        r"  enlarge x limits=false, max space between ticks=45pt,",
        r"  legend pos=outer north east, legend cell align=left, legend style={draw=none, font=\small}]",
    ]
    for position, (name, points) in enumerate(block.curves.items()):
        coordinates = " ".join(f"({x:.5g},{y:.5g})" for x, y in points if y > 0 or not block.log)
        lines.append(rf"\addplot[thick, {_STYLES[position % len(_STYLES)]}] coordinates {{{coordinates}}};")
        lines.append(rf"\addlegendentry{{{name}}}")
    lines += [r"\end{axis}", r"\end{tikzpicture}", "", rf"{{\small {caption}\par}}", r"\end{minipage}\end{center}"]
    return "\n" + "\n".join(lines)


def _table(rows: Sequence[Sequence[str]]) -> str:
    header, *body = (" & ".join(row) + r" \\" for row in rows)
    opening = rf"\begin{{center}}\small\renewcommand{{\arraystretch}}{{1.25}}\begin{{tabular}}{{{'r' * len(rows[0])}}}"
    return "\n".join([opening, rf"{header} \hline", *body, r"\end{tabular}\end{center}"])


def _decimal(text: str | None) -> str:
    """Columns are easier to compare without fractions."""
    return _number(f"{float(Fraction(text)):.12g}" if text and "/" in text else text)


def _number(text: str | None) -> str:
    """A value as the refuter writes it: an exact number or a decimal, which may end in dots or an exponent."""
    if text is None:
        return ""
    return "$" + re.sub(r"e\+?(-?\d+)$", r" \\cdot 10^{\1}", text).replace("...", r"\ldots") + "$"
