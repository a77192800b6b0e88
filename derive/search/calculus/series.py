"""Ways to evaluate a series: rows of the table, and terms that telescope."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import product
from math import ceil

from derive.kernel.closed_forms import SERIES, K, Row, X
from derive.kernel.errors import require
from derive.kernel.goal import Goal
from derive.kernel.region import Region
from derive.search.calculus.evaluation import Evaluator, Steps, binders_in, method, step
from derive.search.calculus.partial_fractions import partial_fractions
from derive.search.calculus.shapes import (
    coefficients,
    has_unknowns,
    is_rational,
    pieces,
    square_root,
    unless_refused,
)
from derive.terms import Term
from derive.terms.build import (
    INFINITY,
    MINUS_INFINITY,
    MINUS_ONE,
    ONE,
    TRUE,
    ZERO,
    add,
    apply,
    div,
    exp,
    factors_of,
    in_range,
    is_infinite,
    log,
    mul,
    num,
    power,
    sub,
    sym,
)
from derive.terms.substitution import instance, substitute

_MAX_SKIPPED = 4
_MAX_SHIFT = 12
_COUNTING = ("factorial", "binomial")


@dataclass(frozen=True)
class _Match:
    """weight times a row, as `known_series` takes it."""

    weight: Term
    body: Term
    arguments: tuple[Term, ...]


def _split_geometric(region: Region, term: Term, j: Term) -> tuple[Term, Term]:
    """The factors that are powers with an exponent linear in j, and the others."""

    def is_geometric(factor: Term) -> bool:
        if factor.op == "pow" and j.data not in factor.args[1].free:
            return is_geometric(factor.args[0])
        is_power = factor.op == "exp" or (factor.op == "pow" and j.data not in factor.args[0].free)
        return is_power and len(coefficients(region, factor.args[-1], j) or ()) == 2

    parts = factors_of(term)
    return mul(*filter(is_geometric, parts)), mul(*(part for part in parts if not is_geometric(part)))


@dataclass
class _Decomposition:
    """A term in j = 0, 1, 2, ... as rows of the table plus the differences of one sequence."""

    evaluator: Evaluator
    region: Region
    j: Term
    low: Term
    matches: list[_Match] = field(default_factory=list)
    partial: list[Term] = field(default_factory=list)

    def at(self, term: Term, place: Term) -> Term:
        return substitute(term, {self.j: place})

    def covers(self, term: Term) -> bool:
        left = [mul(geometric, rest) for geometric, rest in self._parts(term) if not self._from_table(geometric, rest)]
        harmonic = [self._digamma(part, weight) for part, weight in self.telescoped(add(*left)).items()]
        return all(harmonic) and not self.telescoped(add(*filter(None, harmonic)))

    def _parts(self, term: Term) -> Iterator[tuple[Term, Term]]:
        """Geometric factors, each with a partial fraction or with a rational multiple of one other product."""
        groups: dict[tuple[Term, Term], list[Term]] = {}
        for part, weight in pieces(self.region, term, self.j).items():
            geometric, rest = _split_geometric(self.region, part, self.j)
            other = mul(*(factor for factor in factors_of(rest) if not is_rational(factor, self.j)))
            groups.setdefault((geometric, other), []).append(mul(weight, rest))
        for (geometric, other), members in groups.items():
            if other is ONE:
                yield from ((geometric, each.term) for each in partial_fractions(self.region, add(*members), self.j))
            else:
                yield geometric, add(*members)

    def _from_table(self, geometric: Term, rest: Term) -> bool:
        """Takes the first row that fits without a new division, or else the first that fits."""
        chosen: list[_Match] = []
        for matches in self._fitting_rows(geometric, rest):
            is_safe = all(self.region.is_defined(match.weight) for match in matches)
            chosen = matches if is_safe else chosen or matches
            if is_safe:
                break
        self.matches += chosen
        return bool(chosen)

    def _fitting_rows(self, geometric: Term, rest: Term) -> Iterator[list[_Match]]:
        normal = self.region.algebra.normal
        ratio, first = normal(self.at(geometric, ONE)), normal(self.at(geometric, ZERO))
        ratio = ratio if first is ONE else normal(div(ratio, first))
        rows = [
            (name, letters)
            for name, row in SERIES.items()
            if row.terms[0].ops.isdisjoint(_COUNTING) == rest.ops.isdisjoint(_COUNTING)
            for letters in self._letters(row, ratio, rest)
            if not self.evaluator.search.sampler.looks_false(self.region.facts, substitute(row.terms[2], letters))
        ]
        for skipped, (name, letters) in product(dict.fromkeys((*map(num, range(_MAX_SKIPPED)), self.low)), rows):
            with unless_refused():
                if matches := self._fit(name, letters, skipped, mul(first, rest)):
                    yield matches

    def _letters(self, row: Row, ratio: Term, rest: Term) -> Iterator[dict[Term, Term]]:
        """Values for the row's letters that give its geometric factor this ratio."""
        region, j = self.region, self.j
        geometric = _split_geometric(region, row.terms[0], K)[0]
        own = region.algebra.normal(div(substitute(geometric, {K: ONE}), substitute(geometric, {K: ZERO})))
        wanted = region.algebra.normal(div(ratio, substitute(own, {X: ONE})))
        choices: dict[str, list[Term]] = {"x": [], "r": [], "a": [], "t": []}
        if X.data not in own.free:
            if wanted is not ONE:
                return
        elif own is X:
            choices["x"] = [wanted]
        elif -1 not in region.sign(wanted):
            choices["x"] = [region.algebra.normal(square_root(region, wanted))]
        for part in rest.walk():
            if part.op in ("binomial", "factorial"):
                choices["r"] += [add(self.at(part.args[0], ZERO), shift) for shift in (0, -1)]
            elif part.op in ("sin", "cos") and j.data in part.free:
                choices["t"].append(self.at(part.args[0], ONE))
            elif part.op == "add" and len(quadratic := coefficients(region, part, j) or []) == 3:
                c, b, a = quadratic
                choices["a"].append(square_root(region, sub(div(c, a), power(div(b, mul(2, a)), 2))))
        letters = row.parameters(K)
        for values in product(*(dict.fromkeys(choices[letter.data]) for letter in letters)):
            yield dict(zip(letters, values, strict=True))

    def _fit(self, name: str, letters: dict[Term, Term], skipped: Term, rest: Term) -> list[_Match]:
        """The rest as the row's coefficient times a polynomial that differentiating the row can give."""
        region, j, (pattern, *_, exponent) = self.region, self.j, SERIES[name].terms
        self.evaluator.search.spend(1)
        geometric, coefficient = _split_geometric(region, pattern, K)
        place = {**letters, K: add(skipped, j)}
        quotient = region.algebra.normal(div(rest, substitute(coefficient, place)))
        if exponent is not TRUE:
            start, slope = coefficients(region, substitute(exponent, place), j) or []
            quotient = self.at(quotient, div(sub(j, start), slope))
        weights = coefficients(region, quotient, j)
        if not weights or (exponent is TRUE and len(weights) > 1):
            return []
        matches = []
        for degree, weight in enumerate(weights):
            if weight is not ZERO:
                body = substitute(mul(*[exponent] * degree, pattern), place)
                weight = region.algebra.normal(div(weight, substitute(geometric, {**letters, K: skipped})))
                matches.append(_Match(weight, body, (sym(name), skipped, num(degree), *letters.values())))
        return matches

    def _digamma(self, part: Term, weight: Term) -> Term | None:
        """What is left of c/(j + a) once a digamma row is taken away."""
        line = coefficients(self.region, self.region.algebra.normal(div(1, part)), self.j) or []
        offset = self.region.algebra.normal(div(*line)) if len(line) == 2 else None
        if offset is None or offset.op != "num":
            return None
        name = f"digamma({offset.data - ceil(offset.data) + 1})"
        if name not in SERIES:
            return mul(weight, part)
        match = _Match(div(weight, line[1]), substitute(SERIES[name].terms[0], {K: self.j}), (sym(name), ZERO, ZERO))
        self.matches.append(match)
        return sub(mul(weight, part), mul(match.weight, match.body))

    def telescoped(self, term: Term) -> dict[Term, Term]:
        """The pieces that remain when each is traded for an earlier one that it is a shift of."""
        left: dict[Term, Term] = {}
        for part, weight in pieces(self.region, term, self.j).items():
            kept, shift, scale = next(self._shifts(part, list(left)), (part, 0, ONE))
            weight = mul(weight, scale)
            places = range(shift) if shift > 0 else range(shift, 0)
            self.partial += [mul(1 if shift > 0 else -1, weight, self.at(kept, add(self.j, i))) for i in places]
            left[kept] = self.region.algebra.normal(add(left.get(kept, ZERO), weight))
        return {part: weight for part, weight in left.items() if weight is not ZERO}

    def _shifts(self, part: Term, others: list[Term]) -> Iterator[tuple[Term, int, Term]]:
        for shift, other in product(sorted(range(-_MAX_SHIFT, _MAX_SHIFT + 1), key=abs), others):
            self.evaluator.search.spend(shift % 2)
            with unless_refused():
                scale = self.region.algebra.normal(div(part, self.at(other, add(self.j, shift))))
                if self.j.data not in scale.free:
                    yield other, shift, scale


def _opened(goal: Goal, series: Term) -> tuple[Term, Region, Term]:
    require(not is_infinite(series.args[2]) and goal.region.is_integer(series.args[2]), "a series with a first term")
    j = goal.region.fresh(series.args[0].data, goal.claim, series)
    region = goal.region.assuming(in_range(j, ZERO, INFINITY))
    return j, region, instance(series, add(series.args[2], j))


@method("sum")
def from_minus_infinity(evaluator: Evaluator, goal: Goal, series: Term) -> Iterator[Steps]:
    if series.args[2] is MINUS_INFINITY:
        yield [step("mirror_series", series)]


@method("sum")
def by_growth(evaluator: Evaluator, goal: Goal, series: Term) -> Iterator[Steps]:
    if evaluator.existence:
        yield [step("summable", series)]


@method("sum")
def by_table(evaluator: Evaluator, goal: Goal, series: Term) -> Iterator[Steps]:
    j, region, term = _opened(goal, series)
    if binders_in(term) and (value := evaluator.closed_form(region, term)):
        yield [step("combine_series", series, j, ONE, value)]
        return
    found = _Decomposition(evaluator, region, j, series.args[2])
    if has_unknowns(term, j) or not found.covers(term):
        return
    partial = add(*found.partial)
    if not found.matches:
        yield [step("partial_results", series, j, partial)]
        return
    if len(found.matches) == 1 and not found.partial and found.matches[0].weight is ONE:
        yield [step("known_series", series, *found.matches[0].arguments)]
        return
    pairs = [term for match in found.matches for term in (match.weight, match.body)]
    steps = [step("known_series", apply("sum", j, m.body, ZERO, INFINITY), *m.arguments) for m in found.matches]
    if found.partial:
        difference = sub(found.at(partial, add(j, 1)), partial)
        pairs += [ONE, difference]
        steps.append(step("partial_results", apply("sum", j, difference, ZERO, INFINITY), j, partial))
    yield [step("combine_series", series, j, *pairs), *steps]


@method("sum")
def in_pairs(evaluator: Evaluator, goal: Goal, series: Term) -> Iterator[Steps]:
    j, region, term = _opened(goal, series)
    if any(
        part.op == "pow" and part.args[0] is MINUS_ONE and j.data in part.free
        for part in region.algebra.normal(term).walk()
    ):
        yield [step("pair_terms", series, j)]


@method("product")
def telescoping_product(evaluator: Evaluator, goal: Goal, series: Term) -> Iterator[Steps]:
    j, region, term = _opened(goal, series)
    found = _Decomposition(evaluator, region, j, series.args[2])
    if not found.telescoped(log(term)):
        partial = add(*found.partial)
        yield [step("partial_results", series, j, region.algebra.normal(exp(sub(partial, found.at(partial, ZERO)))))]
