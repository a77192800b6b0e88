"""A certified point at which a claim fails, and the check that makes it one."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from derive.kernel.errors import RuleError
from derive.notation import plain
from derive.numeric import truth
from derive.numeric.scope import Meter, Point
from derive.refute.exhibits import PROBABILITY, Table, Values, as_equations, exhibit
from derive.refute.readings import Sides, read_sides
from derive.sampling.models import Layout, Model, model_of
from derive.terms import build, serial
from derive.terms.substitution import substitute
from derive.terms.term import Term

_CERTIFYING_WORK = 600_000
_OBLIGATION_BITS = 128
_PROOF_COST = 100_000
_PROOF_WORK = 150


@dataclass(frozen=True)
class Counterexample:
    layout: Layout
    point: Point
    """The exact value of each unknown of the model. With the layout, this is the whole certificate."""
    values: Values
    """Letters, entries and functions, each with its value as it should be printed."""
    tables: tuple[Table, ...]
    sides: Sides

    @classmethod
    def at(cls, model: Model, point: Point) -> Counterexample:
        return cls(model.layout, point, *exhibit(model, point), read_sides(model.claim, point))

    @property
    def left(self) -> str | None:
        return self.sides.left

    @property
    def right(self) -> str | None:
        return self.sides.right

    def oriented(self, statement: Term) -> Counterexample:
        """With left and right as they stand in the written statement. Apply it once."""
        return replace(self, sides=self.sides.oriented(statement))

    def where(self) -> str:
        return as_equations(self.values)

    def as_dict(self) -> dict[str, str]:
        """Each name with its value. A column of a table is a list."""
        found = {plain(name): plain(value) for name, value in self.values}
        for table in self.tables:
            names = list(map(plain, table.header))
            if len(self.tables) > 1:
                names[-1] += f" of {', '.join(names[:-1])}" if table.header[-1] is PROBABILITY else ""
            for name, column in zip(names, zip(*table.rows, strict=True), strict=True):
                found[name] = f"[{', '.join(map(plain, column))}]"
        return found

    def table_lines(self) -> list[str]:
        """The tables as aligned text, each turned so that a name starts a line."""
        lines: list[str] = []
        for table in self.tables:
            columns = [list(map(plain, row)) for row in (table.header, *table.rows)]
            padded = [[cell.ljust(max(map(len, column))) for cell in column] for column in columns]
            lines += [""] * bool(lines)
            lines += [f"{name} | {'  '.join(cells)}".rstrip() for name, *cells in zip(*padded, strict=True)]
        distributions = [table.header for table in self.tables if table.header[-1] is PROBABILITY]
        if len(distributions) > 1 or any(header[0].op == "family" for header in distributions):
            lines.append("(drawn independently)")
        return lines

    def __str__(self) -> str:
        sides = f"left is {self.left}, right is {self.right}" if self.left and self.right else ""
        sentence = ": ".join(filter(None, (self.where() and f"at {self.where()}", sides)))
        return "\n".join(filter(None, (sentence, "\n".join(self.table_lines()))))

    def to_json(self) -> dict[str, Any]:
        return {
            "layout": asdict(self.layout),
            "point": rows_to_json([(unknown, build.term_of(value)) for unknown, value in self.point.items()]),
            "values": rows_to_json(self.values),
            "tables": [rows_to_json((table.header, *table.rows)) for table in self.tables],
            "sides": asdict(self.sides),
        }

    @classmethod
    def from_json(cls, value: dict[str, Any]) -> Counterexample:
        layout = value["layout"]
        tables = map(rows_from_json, value["tables"])
        return cls(
            Layout(tuple((name, size) for name, size in layout["sizes"]), layout["outcomes"], layout["variant"]),
            {key: form.data if form.op == "num" else form for key, form in rows_from_json(value["point"])},
            tuple((name, shown) for name, shown in rows_from_json(value["values"])),
            tuple(Table(rows[0], rows[1:]) for rows in tables),
            Sides(**value["sides"]),
        )


def rows_to_json(rows: Sequence[Sequence[Term]]) -> list[Any]:
    return [list(map(serial.to_json, row)) for row in rows]


def rows_from_json(rows: list[Any]) -> tuple[tuple[Term, ...], ...]:
    return tuple(tuple(map(serial.from_json, row)) for row in rows)


def refutes(model: Model, point: Point, meter: Meter) -> bool:
    """Whether the claim is certainly false at the point, and every hypothesis certainly true."""
    return (
        truth(model.claim, point, meter=meter) is False
        and all(truth(fact, point, meter=meter) for fact in model.hypotheses)
        and all(meets_obligation(fact, point, meter) for fact in model.obligations)
    )


def meets_obligation(fact: Term, point: Point, meter: Meter) -> bool:
    """A hypothesis about every value of a letter is settled by branch and bound, or else by the kernel."""
    with meter.share(1 / 4):
        verdict = truth(fact, point, _OBLIGATION_BITS, meter)
    if verdict is not None or meter.left < _PROOF_COST:
        return bool(verdict)
    from derive.kernel.goal import root_goal
    from derive.kernel.theorem import prove
    from derive.search import find_plan

    meter.left -= _PROOF_COST
    goal = root_goal((), substitute(fact, {unknown: build.term_of(value) for unknown, value in point.items()}))
    plan = find_plan(goal, work=_PROOF_WORK)
    try:
        return plan is not None and prove(goal, plan) is not None
    except RuleError:
        return False


def certifying_meter() -> Meter:
    return Meter(_CERTIFYING_WORK)


def certify(counterexample: Counterexample, hypotheses: Sequence[Term], claim: Term) -> bool:
    """Checks a counterexample afresh, by exact and ball arithmetic."""
    model = model_of(tuple(hypotheses), (claim,), counterexample.layout)
    return model is not None and refutes(model, counterexample.point, certifying_meter())
