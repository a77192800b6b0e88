"""Points that satisfy scalar hypotheses, built one unknown at a time.

Each hypothesis is checked as soon as its last unknown has a value, and is solved for that unknown to learn
where its boundary lies. Everything here runs at the caller's working precision.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from random import Random

from flint import fmpq

from derive.numeric.compiler import evaluator, is_unknown, test
from derive.numeric.scope import Meter, Point, Scope
from derive.numeric.values import NoValue, Tie, Value, fraction
from derive.sampling import palette
from derive.sampling.isolation import solutions
from derive.sampling.palette import Style
from derive.terms.build import conjuncts, num
from derive.terms.operators import COMPARISONS
from derive.terms.substitution import substitute
from derive.terms.term import Term, head_name

PRECISION = 192
_TRIES = 7
_HYPOTHESIS_WORK = 30_000
_STYLES = (Style.READABLE, Style.GENERIC, Style.EDGE, Style.SCALED, Style.GENERIC, Style.READABLE, Style.EDGE)


@lru_cache(maxsize=1 << 13)
def unknowns_of(term: Term) -> tuple[Term, ...]:
    return tuple(part for part in term.walk() if is_unknown(part) and head_name(part) in term.free)


@dataclass(slots=True)
class Sample:
    values: dict[Term, Value] = field(default_factory=dict)
    recipes: dict[Term, Term] = field(default_factory=dict)
    """For an unknown that was solved for, its value in terms of those before it."""

    def scope(self, work: int, *, estimate: bool = False) -> Scope:
        return Scope(self.values, None, estimate, Meter(work))

    def point(self) -> Point:
        exact = {unknown: num(fraction(value)) for unknown, value in self.values.items() if type(value) is fmpq}
        for unknown, recipe in self.recipes.items():
            if unknown not in exact:
                exact[unknown] = substitute(recipe, exact)
        return {unknown: value.data if value.op == "num" else value for unknown, value in exact.items()}


@dataclass(frozen=True)
class _Stage:
    unknown: Term
    whole: bool
    checks: tuple[Term, ...]
    roots: tuple[Term, ...]
    """Solutions of an equation among the checks."""
    edges: tuple[Term, ...]
    """Values at which one of the other checks may change its truth."""


def comparisons(formula: Term) -> list[Term]:
    if formula.op in COMPARISONS:
        return [formula]
    inside = formula.args if formula.op in ("and", "or", "not", "implies", "iff") else ()
    return [part for arg in inside for part in comparisons(arg)]


def holds(formula: Term, sample: Sample) -> bool:
    """Certainly true, or else an equation that was solved and that no rounding contradicts."""
    try:
        return test(formula)(sample.scope(_HYPOTHESIS_WORK))
    except Tie:
        return any(
            part.op == "eq" and any(_solved(part, unknown, recipe) for unknown, recipe in sample.recipes.items())
            for part in (formula.args if formula.op == "or" else (formula,))
        )
    except NoValue:
        return False


def _solved(equation: Term, unknown: Term, recipe: Term) -> bool:
    return recipe in solutions(*equation.args, unknown)


class Region:
    def __init__(self, hypotheses: Sequence[Term], terms: Sequence[Term] = ()) -> None:
        """`terms` may bring in further unknowns."""
        self.hypotheses = tuple(dict.fromkeys(part for formula in hypotheses for part in conjuncts(formula)))
        found = (unknown for term in (*self.hypotheses, *terms) for unknown in unknowns_of(term))
        self.unknowns = tuple(dict.fromkeys(found))
        self.integers = frozenset(formula.args[0] for formula in self.hypotheses if formula.op == "integer")
        self._plans: dict[int, list[_Stage]] = {}

    def samples(self, attempts: int, seed: int = 0) -> Iterator[Sample]:
        """Distinct points, the readable ones first. An attempt may fail."""
        if not all(holds(formula, Sample()) for formula in self.hypotheses if not unknowns_of(formula)):
            return
        random, seen, failures = Random(seed), set(), 0
        for attempt in range(attempts if self.unknowns else 1):
            style = Style.READABLE if attempt < 4 else _STYLES[attempt % len(_STYLES)]
            sample = self._draw(self._plan((failures + attempt // 16) % 6), style, random, 2 + attempt)
            if sample is None:
                failures += 1
                continue
            key = tuple(str(sample.values[unknown]) for unknown in self.unknowns)
            if key not in seen:
                seen.add(key)
                yield sample

    def contains(self, sample: Sample) -> bool:
        return all(holds(formula, sample) for formula in self.hypotheses)

    def moved(self, sample: Sample, changes: dict[Term, fmpq]) -> Sample | None:
        """The sample with some values changed and the solved ones following, if it is still in the region."""
        recipes = {unknown: recipe for unknown, recipe in sample.recipes.items() if unknown not in changes}
        result = Sample(sample.values | changes, recipes)
        for unknown, recipe in recipes.items():
            value = _value(recipe, result)
            if value is None:
                return None
            result.values[unknown] = value
        return result if self.contains(result) else None

    def _plan(self, variant: int) -> list[_Stage]:
        if variant not in self._plans:
            stages, waiting, known = [], [formula for formula in self.hypotheses if unknowns_of(formula)], set()
            for unknown in self._order(variant):
                known.add(unknown)
                checks = tuple(formula for formula in waiting if known.issuperset(unknowns_of(formula)))
                waiting = [formula for formula in waiting if formula not in checks]
                roots = [root for check in checks if check.op == "eq" for root in solutions(*check.args, unknown)]
                parts = [part for check in checks if check.op != "eq" for part in comparisons(check)]
                edges = dict.fromkeys(edge for part in parts for edge in solutions(*part.args, unknown))
                stages.append(_Stage(unknown, unknown in self.integers, checks, tuple(roots), tuple(edges)))
            self._plans[variant] = stages
        return self._plans[variant]

    def _order(self, variant: int) -> list[Term]:
        """Last come the unknowns that an equation settles, so that each equation gets one of its own."""
        random, left = Random(variant), list(self.unknowns)
        if variant:
            random.shuffle(left)
        equations = [formula for formula in self.hypotheses if formula.op == "eq" and unknowns_of(formula)]
        solved: list[Term] = []
        while equations:
            options = [
                (
                    sum(unknown in unknowns_of(other) for other in equations),
                    unknown in self.integers,
                    len(roots),
                    random.random() if variant > 2 else roots[0].size,
                    place,
                    at,
                )
                for at, equation in enumerate(equations)
                for place, unknown in enumerate(left)
                if unknown in unknowns_of(equation) and (roots := solutions(*equation.args, unknown))
            ]
            if not options:
                break
            *_, place, at = min(options)
            solved.insert(0, left.pop(place))
            del equations[at]
        return sorted(left, key=lambda unknown: unknown not in self.integers) + solved

    def _draw(self, stages: list[_Stage], style: Style, random: Random, reach: int) -> Sample | None:
        sample = Sample()
        for stage in stages:
            # One extreme letter among ordinary ones finds more than all of them extreme at once.
            ordinary = style in (Style.EDGE, Style.SCALED) and len(stages) > 1 and random.random() < 0.35
            for value, recipe in _candidates(stage, sample, Style.READABLE if ordinary else style, random, reach):
                sample.values[stage.unknown] = value
                sample.recipes.pop(stage.unknown, None)
                if recipe is not None:
                    sample.recipes[stage.unknown] = recipe
                if all(holds(check, sample) for check in stage.checks):
                    break
            else:
                return None
        return sample


def _value(term: Term, sample: Sample) -> Value | None:
    try:
        return evaluator(term)(sample.scope(_HYPOTHESIS_WORK))
    except NoValue:
        return None


def _candidates(
    stage: _Stage, sample: Sample, style: Style, random: Random, reach: int
) -> Iterator[tuple[Value, Term | None]]:
    others = [value for value in sample.values.values() if type(value) is fmpq]
    roots = [(value, root) for root in stage.roots if (value := _value(root, sample)) is not None]
    random.shuffle(roots)
    yield from roots
    found = (_value(edge, sample) for edge in stage.edges)
    digits = 3 if style is Style.READABLE else 20
    near = (value if type(value) is fmpq else palette.rounded(value, digits) for value in found if value is not None)
    edges = sorted({value for value in near if value is not None})
    for attempt in range(2 if roots else _TRIES + 2 * len(edges)):
        value = _guess(edges, others, style, random, reach + 3 * attempt, attempt, whole=stage.whole)
        yield (fmpq(value.ceil() if attempt % 2 else value.floor()) if stage.whole else value), None


def _guess(
    edges: list[fmpq], others: list[fmpq], style: Style, random: Random, reach: int, attempt: int, *, whole: bool
) -> fmpq:
    number = palette.number(style, random, reach, whole=whole)
    if style is Style.EDGE and attempt < 4 and (edges or others):
        anchor = random.choice(edges + others[-2:])
        if random.random() < 0.5:
            return anchor
        return anchor + random.choice((1, -1)) * fmpq(1, 10 ** random.choice((1, 2, 3, 6, 12))) * (abs(anchor) or 1)
    if not edges or attempt < (2 if style is Style.READABLE else 1):
        return number
    gap = int(random.random() * (len(edges) + 1))
    if len(edges) == 2 and attempt % 2:
        gap = 1
    if 0 < gap < len(edges):
        return edges[gap - 1] + (edges[gap] - edges[gap - 1]) * palette.share(style, random, reach)
    edge, direction = (edges[0], -1) if gap == 0 else (edges[-1], 1)
    if attempt > 3 and edge * direction < 0:
        return edge * palette.share(style, random, reach)
    return edge + direction * abs(number) * (max(abs(edge), fmpq(1)) if attempt % 3 == 0 else 1)
