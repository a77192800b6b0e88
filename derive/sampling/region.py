"""Points that satisfy scalar hypotheses, built one unknown at a time.

Each hypothesis is checked as soon as its last unknown has a value, and is solved for that unknown to learn
where its boundary lies. Everything here runs at the caller's working precision.
"""

from collections.abc import Iterator, Mapping, Sequence
from random import Random

from flint import arb, fmpq

from derive.numeric.scope import Meter
from derive.numeric.values import EXACT_BITS, Value
from derive.sampling import crossings, palette
from derive.sampling.elimination import Recipe, Stage, recipe_for
from derive.sampling.palette import Style
from derive.sampling.samples import Sample, unknowns_of
from derive.terms.build import conjuncts
from derive.terms.term import Term

_TRIES = 7
_VARIANTS = 8
_MOST_IRRATIONAL = 7
_STYLES = [
    Style[name] for name in ("READABLE", "GENERIC", "EDGE", "SCALED", "GENERIC", "CORNER", "EDGE", "READABLE", "SCALED")
]


class Region:
    def __init__(self, hypotheses: Sequence[Term], terms: Sequence[Term], meter: Meter) -> None:
        """`terms` may bring in further unknowns. All evaluation is charged to the meter."""
        self.hypotheses = tuple(dict.fromkeys(part for formula in hypotheses for part in conjuncts(formula)))
        found = (unknown for term in (*self.hypotheses, *terms) for unknown in unknowns_of(term))
        self.unknowns = tuple(dict.fromkeys(found))
        self.integers = frozenset(formula.args[0] for formula in self.hypotheses if formula.op == "integer")
        self.meter = meter

    def samples(self, attempts: int, seed: int = 0) -> Iterator[Sample]:
        """Distinct points, the readable ones first. An attempt may fail."""
        if not all(Sample().satisfies(formula, self.meter) for formula in self.hypotheses if not unknowns_of(formula)):
            return
        random, seen, misses = Random(seed), set(), 0
        for attempt in range(attempts if self.unknowns else 1):
            if self.meter.left <= 0:
                return
            style = Style.READABLE if attempt in (0, 2, 3) else _STYLES[attempt % len(_STYLES)]
            recipe = recipe_for(self.hypotheses, self.unknowns, (misses // 2 + attempt // 16) % _VARIANTS)
            sample = self._draw(recipe, style, random, 2 + attempt)
            key = sample and tuple(_fingerprint(sample.values[unknown]) for unknown in self.unknowns)
            if sample is None or key in seen:
                misses += sample is None or bool(recipe.solutions)
            else:
                seen.add(key)
                yield sample

    def contains(self, sample: Sample) -> bool:
        return all(sample.satisfies(formula, self.meter) for formula in self.hypotheses)

    def moved(self, sample: Sample, changes: Mapping[Term, fmpq]) -> Sample | None:
        """The sample with some values changed and the solved ones following, if it is still in the region."""
        recipes = {unknown: recipe for unknown, recipe in sample.recipes.items() if unknown not in changes}
        result = Sample({**sample.values, **changes}, recipes, sample.solved)
        return result if self._follow(result, recipes) and self.contains(result) else None

    def near(self, values: Mapping[Term, fmpq]) -> Iterator[Sample]:
        """Samples with these values, except where an equation settles them."""
        for variant in range(3):
            recipe = recipe_for(self.hypotheses, self.unknowns, variant)
            sample = Sample({unknown: values.get(unknown, fmpq(1)) for unknown in self.unknowns}, {}, recipe.equations)
            if self._follow(sample, dict(recipe.solutions)) and self.contains(sample):
                yield sample
                return

    def stages_of(self, sample: Sample) -> tuple[Stage, ...]:
        """The order in which a sample of this region can be rebuilt."""
        recipes = [recipe_for(self.hypotheses, self.unknowns, variant) for variant in range(_VARIANTS)]
        fitting = (recipe for recipe in recipes if dict(recipe.solutions).items() <= sample.recipes.items())
        return next(fitting, recipes[0]).stages

    def _follow(self, sample: Sample, recipes: Mapping[Term, Term]) -> bool:
        for unknown, recipe in recipes.items():
            value = sample.value(recipe, self.meter)
            # A recurrence can double the length of an exact value at each step.
            if value is None or (type(value) is fmpq and value.height_bits() > EXACT_BITS):
                return False
            if (
                type(value) is not fmpq
                and sum(type(known) is arb for known in sample.values.values()) > _MOST_IRRATIONAL
            ):
                return False
            sample.values[unknown], sample.recipes[unknown] = value, recipe
        return True

    def _draw(self, recipe: Recipe, style: Style, random: Random, reach: int) -> Sample | None:
        sample = Sample(solved=recipe.equations)
        # One extreme letter among ordinary ones finds more than all of them extreme at once.
        calm = 1 - 1.5 / (len(recipe.stages) + 0.5) if style in (Style.EDGE, Style.SCALED) and reach % 4 else 0
        for stage in recipe.stages:
            if not self._choose(stage, sample, Style.READABLE if random.random() < calm else style, random, reach):
                return None
        for unknown, solution in recipe.solutions:
            if not self._follow(sample, {unknown: solution}):
                # Where the solution is 0/0, any value may do.
                sample.values[unknown] = palette.share(Style.READABLE, random, reach)
        return sample if not recipe.equations or self.contains(sample) else None

    def _choose(self, stage: Stage, sample: Sample, style: Style, random: Random, reach: int) -> bool:
        def accepted(checks: Sequence[Term]) -> bool:
            return all(sample.satisfies(check, self.meter) for check in checks)

        self.meter.left -= 12
        for option in random.sample(stage.options, len(stage.options)):
            if self._follow(sample, {stage.unknown: option}) and accepted(stage.checks):
                if option.op == "num":
                    del sample.recipes[stage.unknown]
                return True
            sample.recipes.pop(stage.unknown, None)
        if stage.options:
            return False
        equation = stage.equation
        others = [value for value in sample.values.values() if type(value) is fmpq]
        edges = self._edges(stage, sample, 3 if style is Style.READABLE else 20)
        for attempt in range(2 if equation else _TRIES + 2 * min(len(edges), 4)):
            value = _guess(edges, others, style, random, reach + 3 * attempt, attempt, whole=stage.whole)
            sample.values[stage.unknown] = (
                fmpq(value.ceil() if attempt % 2 else value.floor()) if stage.whole else value
            )
            if accepted(stage.checks):
                return True
            self.meter.left -= 8
        if equation is None or stage.whole:
            return False
        rest = [check for check in stage.checks if check is not equation]
        for root in crossings.roots(equation, stage.unknown, sample, edges, random, self.meter):
            if self._follow(sample, {stage.unknown: root}) and accepted(rest):
                return True
        return False

    def _edges(self, stage: Stage, sample: Sample, digits: int) -> list[fmpq]:
        found = (value for edge in stage.edges if (value := sample.value(edge, self.meter)) is not None)
        near = (value if type(value) is fmpq else palette.rounded(value, digits) for value in found)
        return sorted({value for value in near if value is not None})


def _fingerprint(value: Value) -> object:
    return (value.p, value.q) if type(value) is fmpq else float(value)


def _guess(
    edges: list[fmpq], others: list[fmpq], style: Style, random: Random, reach: int, attempt: int, *, whole: bool
) -> fmpq:
    number = palette.number(style, random, reach, whole=whole)
    if style is Style.CORNER and attempt < 2 and edges:
        return random.choice(edges)
    if style is Style.EDGE and attempt < 4 and (edges or others):
        anchor = random.choice(edges + others[-2:] + [-value for value in others[-1:]])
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
