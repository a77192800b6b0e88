"""Both sides of a claim and their gap, against one letter."""

from __future__ import annotations

import io
import math
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from derive.judge import Verdict
from derive.notation import plain
from derive.numeric import approximate, truth
from derive.report.saving import save
from derive.sampling import Sampler
from derive.terms import Term
from derive.terms.build import all_of, conjuncts, integer, num, sub
from derive.terms.definitions import defined_by
from derive.terms.elaboration import MeaningError, elaborate
from derive.terms.inspection import letters
from derive.terms.operators import COMPARISONS
from derive.terms.substitution import substitute

_FORMATS = (".png", ".pdf", ".svg")
_POINTS = 300
_REACH = 4
_VISIBLE = 20
_MOST_HALVINGS = 40
_MOST_INTEGERS = 30
_LONGEST_LABEL = 70


class PlotError(ValueError):
    """The claim has no picture."""


@dataclass(frozen=True)
class _Slice:
    """The claim along one letter, with the others held fixed."""

    letter: Term
    held: Mapping[Term, Term]
    left: Term
    right: Term
    region: Term
    centre: Fraction
    discrete: bool

    def contains(self, value: Fraction) -> bool:
        return truth(self.region, {self.letter: value}) is True

    def at(self, term: Term, value: Fraction) -> float:
        found = approximate(term, {self.letter: value}, 20) if self.contains(value) else None
        return math.nan if found is None else float(found)

    def close_up(self) -> list[Fraction] | None:
        """A narrower grid, if a gap as small as the one at the centre would not show on the whole."""
        gap = sub(self.right, self.left)
        depth, reach = abs(self.at(gap, self.centre)), self.reach
        if self.discrete or not depth > 0:
            return None
        for _ in range(_MOST_HALVINGS):
            if not any(abs(self.at(gap, self._edge(side * reach))) > _VISIBLE * depth for side in (-1, 1)):
                break
            reach /= 2
        return None if reach == self.reach else self.grid(reach)

    @property
    def reach(self) -> Fraction:
        return max(Fraction(_REACH), abs(self.centre))

    def grid(self, reach: Fraction) -> list[Fraction]:
        if self.discrete:
            near = (self.centre + step for step in sorted(range(-_MOST_INTEGERS, _MOST_INTEGERS), key=abs))
            return sorted(list(filter(self.contains, near))[:_MOST_INTEGERS])
        low, high = (self._edge(side * reach) for side in (-1, 1))
        return sorted({self.centre, *(low + (high - low) * step / _POINTS for step in range(_POINTS + 1))})

    def _edge(self, reach: Fraction) -> Fraction:
        """How far the region goes from the centre, up to the reach."""
        inside, outside = self.centre, self.centre + reach
        if self.contains(outside):
            return outside
        for _ in range(60):
            middle = (inside + outside) / 2
            inside, outside = (middle, outside) if self.contains(middle) else (inside, middle)
        return inside


def plot(verdict: Verdict, path: Path) -> None:
    if path.suffix.lower() not in _FORMATS:
        raise PlotError(f"the file's name must end in {', '.join(_FORMATS)}")
    line, written = _slice(verdict)
    grid = line.grid(line.reach)
    close_up = line.close_up() if verdict.counterexample is not None else None
    figure = Figure(figsize=(7, 5.5), layout="constrained")
    sides, gap = figure.subplots(2, sharex=close_up is None, height_ratios=(2, 1))
    for term, side, dashes in ((line.left, written.args[0], "-"), (line.right, written.args[1], "--")):
        _draw(sides, line, term, grid, dashes, _label(plain(side)), verdict)
    _draw(gap, line, sub(line.right, line.left), close_up or grid, "-", None, verdict)
    if verdict.counterexample is not None:
        where = _label(f"counterexample: {plain(line.letter)} = {float(line.centre):.6g}")
        sides.axvline(float(line.centre), color="tab:red", linewidth=0.8, linestyle=":", label=where)
    gap.axhline(0, color="black", linewidth=0.6)
    gap.set(xlabel=plain(line.letter) + ", near the counterexample" * bool(close_up), ylabel="right − left")
    held = ", ".join(f"{plain(letter)} = {plain(value)}" for letter, value in line.held.items())
    sides.set_title(_label(f"{verdict.status}: {plain(written)}") + (f"\nat {_label(held)}" if held else ""), size=10)
    sides.legend(fontsize=9)
    picture = io.BytesIO()
    figure.savefig(picture, format=path.suffix[1:].lower(), dpi=130)
    save(path, picture.getvalue())


def _draw(
    axes: Axes, line: _Slice, term: Term, grid: list[Fraction], dashes: str, label: str | None, verdict: Verdict
) -> None:
    values = [line.at(term, value) for value in grid]
    if all(map(math.isnan, values)):
        raise PlotError("its sides could not be evaluated")
    colour = None if label else "tab:green"
    axes.plot(list(map(float, grid)), values, dashes + "." * line.discrete, label=label, color=colour)
    if verdict.counterexample is not None:
        axes.plot(float(line.centre), line.at(term, line.centre), "o", color="tab:red")
    axes.grid(alpha=0.25)


def _label(text: str) -> str:
    return (text if len(text) <= _LONGEST_LABEL else f"{text[:_LONGEST_LABEL]}…").replace("$", r"\$")


def _slice(verdict: Verdict) -> tuple[_Slice, Term]:
    """The slice through the counterexample or a simple point, and the link of the claim that it shows."""
    links = conjuncts(verdict.statement) if verdict.statement else ()
    try:
        meanings = {link: elaborate(link, verdict.given_terms) for link in links}
    except MeaningError as error:
        raise PlotError(str(error)) from None
    links = tuple(link for link in links if meanings[link][1].op in COMPARISONS)
    if not links:
        raise PlotError("it does not compare two numbers")
    found = verdict.counterexample
    written = next((link for link in links if found and truth(meanings[link][1], found.point) is False), links[0])
    hypotheses, claim = meanings[written]
    points = [found.point] if found else Sampler().points(hypotheses, claim)
    if not points:
        raise PlotError("no point that meets the givens was found")
    while definition := next((fact for fact in hypotheses if defined_by(fact)), None):
        value = {definition.args[0]: definition.args[1]}
        hypotheses = tuple(substitute(fact, value) for fact in hypotheses if fact is not definition)
        claim = substitute(claim, value)
    free = letters(claim)
    if not free or claim.ops & {"expect", "at", "call"}:
        raise PlotError("only claims about letters that stand for numbers are drawn")
    # A point away from 0 and 1, where many claims degenerate.
    point = max(points[:12], key=lambda each: sum(each.get(letter) not in (0, 1, num(0), num(1)) for letter in free))
    letter = min(free, key=lambda each: (integer(each) in hypotheses, each.data not in "xt", each.data))
    values = {key: value if isinstance(value, Term) else num(value) for key, value in point.items()}
    held = {key: value for key, value in values.items() if key is not letter and key in free}
    fixed = {key: value for key, value in values.items() if key is not letter}
    left, right = (substitute(side, fixed) for side in claim.args[:: -1 if written.op in ("ge", "gt") else 1])
    centre = values[letter].data if values[letter].op == "num" else Fraction(str(approximate(values[letter], {}, 30)))
    region = substitute(all_of(*(fact for fact in hypotheses if letter.data in fact.free)), fixed)
    return _Slice(letter, held, left, right, region, centre, integer(letter) in hypotheses), written
