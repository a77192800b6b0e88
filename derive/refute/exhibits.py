"""A point of a model as a reader would set it out: values, formulas and small tables."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby

from derive.notation import plain
from derive.numeric import enclose, roots
from derive.numeric.exact import rational_value
from derive.numeric.scope import Point, Scope
from derive.numeric.values import fraction
from derive.refute.readings import decimal, number_term
from derive.sampling.laws import Finite
from derive.sampling.models import Model
from derive.sampling.samples import unknowns_of
from derive.sampling.spaces import Space
from derive.terms import build
from derive.terms.substitution import fresh, names_in, substitute
from derive.terms.term import Term

PROBABILITY = build.sym(r"\text{probability}")
_INDEX = build.sym("i")
_LONGEST_EXACT = 25

Values = tuple[tuple[Term, Term], ...]


@dataclass(frozen=True)
class Table:
    """A distribution, with an outcome in each row, or some sequences, with an index in each row."""

    header: tuple[Term, ...]
    rows: tuple[tuple[Term, ...], ...]


def exhibit(model: Model, point: Point) -> tuple[Values, tuple[Table, ...]]:
    known = {unknown: build.term_of(value) for unknown, value in point.items()}
    named = sorted((unknown for unknown in known if "#" not in unknown.data), key=lambda key: (key.data, key.key))
    entries = [unknown for unknown in named if unknown.op == "at" and len(unknown.args) == 1]
    tables = list(_sequence_table(entries, known))
    values = [(build.sym(name), build.num(size)) for name, size in model.layout.sizes]
    values += [(unknown, _readable(known[unknown])) for unknown in named if not tables or unknown not in entries]
    values += [_definition(*definition, known) for definition in model.definitions]
    if model.space:
        tables += _as_families(list(_distributions(model.space, known)))
    return tuple(values), tuple(tables)


def _tidied(term: Term) -> Term:
    """A term without letters, with its rational parts worked out."""
    if term.op == "num" or term.free or roots.is_root(term):
        return term
    value = rational_value(term, Scope({}, {}))
    return build.rebuild(term, tuple(map(_tidied, term.args))) if value is None else build.num(fraction(value))


def _readable(value: Term) -> Term:
    value = _tidied(value) if value.size < 20 * _LONGEST_EXACT else value
    if value.op == "num":
        return number_term(value.data)
    if value.size <= _LONGEST_EXACT and not any(map(roots.is_root, value.walk())):
        return value
    ball = enclose(value, {}, 128)
    return value if ball is None else Term("decimal", (), f"{decimal(ball, 12)}...")


def _filled(term: Term, known: dict[Term, Term]) -> Term:
    """An unknown that nothing constrains is shown as 0."""
    return substitute(term, {part: known.get(part, build.ZERO) for part in unknowns_of(term) if "#" in part.data[1:]})


def _without_zeros(term: Term) -> Term:
    term = build.rebuild(term, tuple(map(_without_zeros, term.args)))
    return build.ZERO if term.op == "mul" and build.ZERO in term.args else term


def _definition(name: Term, body: Term, known: dict[Term, Term]) -> tuple[Term, Term]:
    body = _without_zeros(_filled(body, known))
    letters: dict[Term, Term] = {}
    for parameter, stem in zip(name.args, "ijkl" if name.op == "at" else "xyzuvw", strict=False):
        if parameter.op == "sym":
            letters[parameter] = fresh(names_in(*letters.values()), stem)
    return substitute(name, letters), substitute(body, letters)


def _sequence_table(entries: list[Term], known: dict[Term, Term]) -> Iterator[Table]:
    names = list(dict.fromkeys(entry.data for entry in entries))
    indices = sorted({entry.args[0] for entry in entries}, key=lambda index: index.data)
    if len(indices) > 1 and len(entries) > 2 and len(entries) == len(names) * len(indices):
        rows = ((index, *(_readable(known[Term("at", (index,), name)]) for name in names)) for index in indices)
        yield Table((_INDEX, *(Term("at", (_INDEX,), name) for name in names)), tuple(rows))


def _distributions(space: Space, known: dict[Term, Term]) -> Iterator[Table]:
    """One table for each group of variables that is independent of the others."""
    groups: list[tuple[list[Term], list[Term]]] = []
    for variable, info in sorted(space.variables.items(), key=lambda item: -len(item[1].sources)):
        group = next((group for group in groups if set(info.sources) <= set(group[0])), None)
        if group:
            group[1].append(variable)
        else:
            groups.append((list(info.sources), [variable]))
    for sources, variables in groups:
        variables.sort(key=lambda variable: (variable.data, variable.key))
        if not isinstance(space.sources[sources[0]], Finite) or (len(variables) == 1 and space.law(variables[0])):
            continue
        weights: dict[tuple[Term, ...], list[Term]] = defaultdict(list)
        for cell in space.cells(sources):
            row = tuple(_at(space.value(variable, cell), known) for variable in variables)
            weights[row].append(_at(build.mul(*(space.weights(source)[at] for source, at in cell.items())), known))
        ordered = sorted(weights, key=lambda row: [cell.data if cell.op == "num" else Fraction() for cell in row])
        rows = (tuple(map(_readable, (*row, build.add(*weights[row])))) for row in ordered)
        yield Table((*variables, PROBABILITY), tuple(rows))


def _as_families(tables: list[Table]) -> Iterator[Table]:
    """Equal tables for X_1, X_2 and so on are shown once."""
    for _, group in groupby(tables, key=lambda table: ([name.data for name in table.header], table.rows)):
        same = list(group)
        numbered = all(table.header[0].args == (build.num(at),) for at, table in enumerate(same, start=1))
        if len(same) > 2 and numbered and len(same[0].header) == 2:
            item = same[0].header[0].with_args((_INDEX,))
            yield Table((Term("family", (_INDEX, item, build.ONE, build.num(len(same)))), PROBABILITY), same[0].rows)
        else:
            yield from same


def _at(term: Term, known: dict[Term, Term]) -> Term:
    return _filled(substitute(term, known), known)


def as_equations(values: Values) -> str:
    return ", ".join(f"{plain(name)} = {plain(value)}" for name, value in values)
