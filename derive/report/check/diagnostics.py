"""What to tell the author about one step."""

from dataclasses import replace
from itertools import groupby

from derive.document import Result, Source
from derive.document.results import HOLDING
from derive.judge import Status, Verdict
from derive.notation import plain
from derive.report import diagnostic
from derive.report.diagnostic import Diagnostic, Location

_MOST_ASSUMPTIONS = 16
_SLIPS = {
    "typo": "only the right side is mistyped: the members before and after it agree, so the result stands",
    "echo": "only the left side is mistyped: the members before and after it agree, so the result stands",
    "propagates": "the result is affected from here on; later steps are judged on their own terms",
}


def diagnose(result: Result, source: Source) -> Diagnostic:
    step, place = result.step, result.step.place
    line = source.line_at(place.offset)
    width = len(step.sign) if line.startswith(step.sign, place.column - 1) else 1
    location = Location(str(source.path), place.line, place.column, line, width, place.cell)
    base = diagnostic.diagnose(_verdict(result), location)
    reading = [f"read as {plain(step.statement)}"] if step.statement and result.status is not Status.PREMISE else []
    if base.label and step.relation == "implies":
        base = replace(base, label=f"the premise holds, but {base.label}")
    return replace(base, notes=(*base.notes, *reading, *_context(result)))


def _verdict(result: Result) -> Verdict:
    """The judge's verdict, as far as it speaks of the step itself."""
    if result.verdict is None or result.status not in (*HOLDING, Status.REFUTED):
        return Verdict(result.status, reason=result.reason)
    return replace(
        result.verdict,
        status=result.status,
        reason=result.reason,
        condition_terms=result.condition_terms,
        rests_on=tuple(f"the unchecked step at {place}" for place in result.rests_on),
    )


def _context(result: Result) -> list[str]:
    if result.status not in (*HOLDING, Status.REFUTED):
        return []
    by_line = groupby(result.used[-_MOST_ASSUMPTIONS:], lambda each: f" ({each.place})" if each.place else "")
    notes = [f"using {', '.join(each.text for each in group)}{line}" for line, group in by_line]
    if result.convention:
        notes.append(result.convention if result.status is Status.REFUTED else f"it holds if {result.convention}")
    if result.status is Status.REFUTED and result.guessed:
        notes.append(f"it is false even with {', '.join(map(plain, result.guessed))} (guessed)")
    return [*notes, _SLIPS[result.slip]] if result.slip else notes
