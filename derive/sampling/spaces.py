"""A probability space in which the declarations hold by construction.

It is a product of independent sources. A variable is a table of unknown values over the outcomes of its
sources, or has a named distribution. Independent items use different sources, and identical ones the same tables.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum
from itertools import combinations, product
from math import prod

from derive.sampling.laws import LAWS, Finite, Spread
from derive.sampling.unrolling import NoModel
from derive.terms import build
from derive.terms.build import num
from derive.terms.term import Term

DECLARATIONS = frozenset({"independent", "identical", "law"})
MOST_OUTCOMES = 4
_MOST_CELLS = 9
_LONG_FAMILY = 3


def variable_of(call: Term) -> Term:
    """X(w) as the letter X, and X_i(w) as the entry X_i."""
    return Term("at", call.args[:-1], call.data.removesuffix("_")) if call.args[:-1] else build.sym(call.data)


def calls_at(term: Term, outcome: Term) -> list[Term]:
    return [part for part in term.walk() if part.op == "call" and part.args[-1] is outcome]


def leaves(item: Term) -> list[Term]:
    return [leaf for part in item.args for leaf in leaves(part)] if item.op == "list" else [item]


def _plain_variable(item: Term, outcome: Term) -> Term:
    if item.op != "call" or item.args[-1] is not outcome:
        raise NoModel
    return variable_of(item)


class _Classes:
    """Disjoint sets, each named by its earliest member."""

    def __init__(self, members: Iterable[Term]) -> None:
        self._order = {member: at for at, member in enumerate(members)}
        self._leader = {member: member for member in self._order}

    def __getitem__(self, member: Term) -> Term:
        return self._leader[member]

    def members(self, member: Term) -> list[Term]:
        return [other for other, leader in self._leader.items() if leader is self[member]]

    def join(self, first: Term, second: Term) -> None:
        leader, other = sorted((self[first], self[second]), key=self._order.__getitem__)
        self._leader.update(dict.fromkeys(self.members(other), leader))


class Coupling(Enum):
    """How variables are related where the declarations leave it open."""

    SHARED = "on one source wherever they may be"
    CLONED = "shared, with one table for X_1, X_2 and so on"
    APART = "each on a source of its own"


@dataclass(frozen=True)
class Variable:
    sources: tuple[Term, ...]
    """A source is named after the first variable that uses it."""
    table: Term
    """The variable whose values this one shares."""


class Space:
    def __init__(
        self,
        variables: Sequence[Term],
        declarations: Sequence[Term],
        outcomes: int,
        coupling: Coupling,
        events: frozenset[Term],
    ) -> None:
        """`events` are variables whose only values are 0 and 1."""
        apart = coupling is Coupling.APART
        self._patterns: dict[Term, int] = {}
        self._laws: dict[Term, tuple[str, tuple[Term, ...]]] = {}
        self._tables, self._sources, self._alike = (_Classes(variables) for _ in range(3))
        self._separate: set[tuple[Term, Term]] = set()
        self._samples: list[list[list[Term]]] = []
        for declaration in sorted(declarations, key=lambda declaration: declaration.op == "law"):
            self._declare(declaration)
        if not apart:
            self._share_tables(variables, cloned=coupling is Coupling.CLONED)
        declared = {variable for pair in self._separate for variable in pair}
        declared |= {variable for sample in self._samples for item in sample for variable in item}
        declared |= {
            variable for variable in variables if self.law(variable) or len(self._tables.members(variable)) > 1
        }
        bound = [variable for variable in variables if variable in declared or apart]
        if not apart:
            self._share_sources(bound)
        for variable in bound:
            self._alike.join(self._sources[variable], self._sources[self._tables[variable]])
        self.sources = {self._sources[variable]: self._source(variable, outcomes) for variable in bound}
        self.variables = {variable: Variable((self._sources[variable],), self._tables[variable]) for variable in bound}
        self._add_undeclared([variable for variable in variables if variable not in self.variables], outcomes, events)
        self._check()

    def law(self, variable: Term) -> tuple[str, tuple[Term, ...]] | None:
        return self._laws.get(self._tables[variable])

    def _declare(self, declaration: Term) -> None:
        outcome, subject, *parameters = declaration.args
        if declaration.op == "law":
            law = declaration.data, tuple(parameters)
            variable = _plain_variable(subject, outcome)
            if self._laws.setdefault(self._tables[variable], law) != law:
                raise NoModel
            return
        if subject.op != "list" or subject.ops & {"family", "vector"}:
            raise NoModel
        if declaration.op == "independent":
            items = [list(map(variable_of, calls_at(item, outcome))) for item in subject.args]
            self._separate.update(pair for one, other in combinations(items, 2) for pair in product(one, other))
            return
        items = [[_plain_variable(leaf, outcome) for leaf in leaves(item)] for item in subject.args]
        if len(set(map(len, items))) > 1:
            raise NoModel
        self._samples.append(items)
        for item in items[1:]:
            for first, other in zip(items[0], item, strict=True):
                self._tables.join(first, other)

    def _share_tables(self, variables: Sequence[Term], *, cloned: bool) -> None:
        """A long independent family is always taken to be identically distributed, which keeps its model small."""
        for name in dict.fromkeys(variable.data for variable in variables):
            first, *others = (variable for variable in variables if variable.data == name)
            if not any(map(self.law, (first, *others))):
                for other in others:
                    if cloned or (len(others) >= _LONG_FAMILY and (first, other) in self._separate):
                        self._tables.join(first, other)

    def _may_share(self, first: Term, second: Term) -> bool:
        pairs = product(self._sources.members(first), self._sources.members(second))
        clash = any((one, other) in self._separate or (other, one) in self._separate for one, other in pairs)
        return not clash and self.law(first) == self.law(second)

    def _share_sources(self, variables: list[Term]) -> None:
        together = [pair for sample in self._samples for item in sample for pair in combinations(item, 2)]
        for first, second in (*together, *combinations(variables, 2)):
            if self._sources[first] is not self._sources[second] and self._may_share(first, second):
                self._sources.join(first, second)

    def _source(self, variable: Term, outcomes: int) -> Finite | Spread:
        law, source = self.law(variable), self._sources[variable]
        if law:
            return LAWS[law[0]](build.sym(f"z#{source!r}"), *law[1])
        return _unknown_weights(self._alike[source], outcomes)

    def _add_undeclared(self, variables: list[Term], outcomes: int, events: frozenset[Term]) -> None:
        """Nothing is said of these, so they may depend on everything."""
        if not variables:
            return
        finite = {name: source for name, source in self.sources.items() if isinstance(source, Finite)}
        names = tuple(finite)
        if not names or prod(len(source.weights) for source in finite.values()) > _MOST_CELLS:
            names = (variables[0],)
            if outcomes == MOST_OUTCOMES and events.issuperset(variables) and 2 ** len(variables) <= _MOST_CELLS:
                # One outcome for each region of the Venn diagram leaves only the probabilities to be found.
                self._patterns, outcomes = {event: bit for bit, event in enumerate(variables)}, 2 ** len(variables)
            self.sources[variables[0]] = _unknown_weights(variables[0], outcomes)
        self.variables.update({variable: Variable(names, variable) for variable in variables})

    def _check(self) -> None:
        if any(set(self.variables[one].sources) & set(self.variables[other].sources) for one, other in self._separate):
            raise NoModel
        for sample in self._samples:
            sources = [[self._sources[variable] for variable in item] for item in sample]
            if len({tuple(map(item.index, item)) for item in sources}) > 1:
                raise NoModel

    def weights(self, source: Term) -> tuple[Term, ...]:
        found = self.sources[source]
        return found.weights if isinstance(found, Finite) else ()

    def cells(self, sources: Sequence[Term]) -> Iterator[dict[Term, int]]:
        """Every joint outcome of some finite sources."""
        for cell in product(*(range(len(self.weights(source))) for source in sources)):
            yield dict(zip(sources, cell, strict=True))

    def value(self, variable: Term, cell: dict[Term, int]) -> Term:
        sources, table = self.variables[variable].sources, self.variables[variable].table
        source = self.sources[sources[0]]
        if isinstance(source, Spread):
            return source.value
        if variable in self._patterns:
            return num(cell[sources[0]] >> self._patterns[variable] & 1)
        if source.values and self.law(variable):
            return source.values[cell[sources[0]]]
        return Term("at", tuple(num(cell[name]) for name in sources), f"value#{table!r}")

    def hypotheses(self) -> Iterator[Term]:
        for source in self.sources.values():
            if isinstance(source, Finite) and source.values is None:
                *chosen, rest = source.weights
                yield from (build.between(weight, build.ZERO, build.ONE, strict=True) for weight in chosen)
                if len(chosen) > 1:
                    yield build.lt(0, rest)
            elif isinstance(source, Finite):
                yield from (build.le(0, weight) for weight in source.weights[:2] if weight.free)


def is_weight(unknown: Term) -> bool:
    return bool(unknown.data.startswith("weight#"))


def _unknown_weights(name: Term, outcomes: int) -> Finite:
    weights = [Term("at", (num(outcome),), f"weight#{name!r}") for outcome in range(outcomes - 1)]
    return Finite((*weights, build.sub(1, build.add(*weights))))
