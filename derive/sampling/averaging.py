"""Expectations over a space, written out as sums and integrals."""

from collections import Counter
from collections.abc import Iterable
from math import comb, prod

from derive.numeric import truth
from derive.sampling.laws import Finite, Spread, as_one_normal
from derive.sampling.spaces import Space, calls_at, leaves, variable_of
from derive.sampling.symmetry import counted_cells, is_exchangeable
from derive.sampling.unrolling import LARGEST_MODEL, NoModel, joined
from derive.terms import build
from derive.terms.build import add, apply, mul
from derive.terms.substitution import substitute
from derive.terms.term import Term

AVERAGES = frozenset({"expect", "almost", "conditional"})


def _factors(term: Term) -> list[Term]:
    if term.op == "mul":
        return [factor for arg in term.args for factor in _factors(arg)]
    if term.op == "exp":
        return [build.exp(part) for part in _summands(term.args[0])]
    return [term]


def _summands(term: Term) -> list[Term]:
    if term.op == "add":
        return [part for arg in term.args for part in _summands(arg)]
    sums = [at for at, arg in enumerate(term.args) if arg.op == "add" and "call" in arg.ops]
    if term.op == "mul" and len(sums) == 1:
        others = term.args[: sums[0]] + term.args[sums[0] + 1 :]
        return [mul(*others, part) for part in _summands(term.args[sums[0]])]
    return [term]


def _multiplied_out(term: Term) -> list[Term]:
    """The terms of a short polynomial."""
    if term.op == "add":
        return [part for arg in term.args for part in _multiplied_out(arg)]
    is_power = term.op == "pow" and term.args[1] in (build.TWO, build.num(3), build.num(4))
    if "call" not in term.ops or not (is_power or term.op == "mul"):
        return [term]
    terms = [build.ONE]
    for factor in term.args[:1] * int(term.args[1].data) if is_power else term.args:
        terms = [mul(left, right) for left in terms for right in _multiplied_out(factor)]
        if len(terms) > 100:
            raise NoModel
    return terms


class Averager:
    def __init__(self, space: Space) -> None:
        self.space = space
        self._done: dict[Term, Term] = {}

    def resolve(self, term: Term) -> Term:
        """The term without averages. Variables remain only at outcomes that are free in it."""
        if not term.ops & AVERAGES:
            return term
        if term not in self._done:
            args = tuple(map(self.resolve, term.args))
            match term.op:
                case "expect":
                    self._done[term] = self._mean(*args)
                case "almost":
                    self._done[term] = self._almost(*args)
                case "conditional":
                    self._done[term] = self._conditional(*args)
                case _:
                    self._done[term] = build.rebuild(term, args)
        return self._done[term]

    def at_outcome(self, term: Term, outcome: Term, choice: int) -> tuple[Term, Term]:
        """The term at one outcome, and the condition that the outcome can occur."""
        sources = self._sources(term, outcome)
        numbers = {source: number for number, source in enumerate(self.space.sources)}
        cell = {name: (choice >> numbers[name]) % len(self.space.weights(name)) for name in self._finite(sources)}
        conditions = [build.lt(0, self.space.weights(name)[at]) for name, at in cell.items()]
        conditions += [spread.support() for spread in self._spreads(sources)]
        return self._in_cell(term, outcome, cell), build.all_of(*conditions)

    def _sources(self, term: Term, outcome: Term) -> list[Term]:
        variables = [self.space.variables.get(variable_of(call)) for call in calls_at(term, outcome)]
        if None in variables:
            raise NoModel
        return list(dict.fromkeys(source for variable in variables if variable for source in variable.sources))

    def _finite(self, sources: Iterable[Term]) -> list[Term]:
        return [source for source in sources if isinstance(self.space.sources[source], Finite)]

    def _spreads(self, sources: Iterable[Term]) -> list[Spread]:
        return [found for source in sources if isinstance(found := self.space.sources[source], Spread)]

    def _in_cell(self, term: Term, outcome: Term, cell: dict[Term, int]) -> Term:
        term = substitute(term, {call: self.space.value(variable_of(call), cell) for call in calls_at(term, outcome)})
        if "indicator" not in term.ops:
            return term
        closed = {part: truth(part.args[0], {}, 64) for part in term.walk() if part.op == "indicator" and not part.free}
        return substitute(term, {part: build.num(held) for part, held in closed.items() if held is not None})

    def _cases(self, term: Term, outcome: Term) -> list[tuple[Term, Term]]:
        """The probability of each joint outcome of the finite sources, and the term there."""
        sources = self._finite(self._sources(term, outcome))
        counts = [len(self.space.weights(source)) for source in sources]
        cells: Iterable[tuple[int, dict[Term, int]]] = ((1, cell) for cell in self.space.cells(sources))
        total = prod(counts)
        if len(sources) > 2 and is_exchangeable(term, outcome, sources, self.space):
            cells, total = counted_cells(sources, counts[0]), comb(len(sources) + counts[0] - 1, len(sources))
        if total * term.size > LARGEST_MODEL:
            raise NoModel
        return [(mul(ways, self._chance(cell)), self._in_cell(term, outcome, cell)) for ways, cell in cells]

    def _chance(self, cell: dict[Term, int]) -> Term:
        weights = Counter(self.space.weights(source)[at] for source, at in cell.items())
        return mul(*(build.power(weight, count) for weight, count in weights.items()))

    def _mean(self, outcome: Term, body: Term) -> Term:
        sources = self._sources(body, outcome)
        spreads = self._spreads(sources)
        if len(sources) > 1:
            parts = _multiplied_out(body) if len(spreads) > 1 else _summands(body)
            if len(parts) > 1:
                return add(*(self._mean(outcome, part) for part in parts))
            groups = self._independent_groups(_factors(body), outcome)
            if len(groups) > 1:
                return mul(*(self._mean(outcome, mul(*group)) for group in groups))
        total = add(*(mul(weight, value) for weight, value in self._cases(body, outcome) if value is not build.ZERO))
        if len(spreads) > 1 and (merged := as_one_normal(total, spreads)) is not None:
            return spreads[0].mean(merged)
        for spread in spreads:
            total = spread.mean(total)
        return total

    def _independent_groups(self, factors: list[Term], outcome: Term) -> list[list[Term]]:
        groups: list[tuple[set[Term], list[Term]]] = []
        for factor in factors:
            sources = set(self._sources(factor, outcome))
            linked = [group for group in groups if group[0] & sources]
            groups = [group for group in groups if not group[0] & sources]
            members = [member for _, earlier in linked for member in earlier]
            groups.append((sources.union(*(used for used, _ in linked)), [*members, factor]))
        return [members for _, members in groups]

    def _almost(self, outcome: Term, formula: Term) -> Term:
        sources = self._sources(formula, outcome)
        if self._spreads(sources):
            return build.le(self._mean(outcome, apply("indicator", build.negate(formula))), 0)
        # Only a named distribution can give an outcome probability zero.
        named = any(self.space.law(source) for source in sources)
        cases = self._cases(formula, outcome)
        return joined("and", (build.implies(build.lt(0, p), fact) if named and p.free else fact for p, fact in cases))

    def _conditional(self, outcome: Term, body: Term, given: Term, at: Term) -> Term:
        hidden = build.sym(f"{outcome.data}#hidden")
        body, there, here = (
            substitute(*pair)
            for pair in ((body, {outcome: hidden}), (given, {outcome: hidden}), (given, {outcome: at}))
        )
        if given.ops & {"family", "vector"} or self._spreads(self._sources(there, hidden)):
            raise NoModel
        pairs = zip(leaves(there), leaves(here), strict=True)
        same = apply("indicator", build.all_of(*(build.eq(*pair) for pair in pairs)))
        return build.div(self._mean(hidden, mul(body, same)), self._mean(hidden, same))
