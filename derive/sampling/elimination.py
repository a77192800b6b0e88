"""An order in which to choose the unknowns, with equations solved and their solutions put into the rest."""

from dataclasses import dataclass
from functools import lru_cache
from random import Random

from flint import fmpq

from derive.numeric.scope import Meter
from derive.numeric.values import Tie
from derive.sampling.isolation import solutions
from derive.sampling.samples import Sample, comparisons, unknowns_of
from derive.sampling.spaces import is_weight
from derive.terms.substitution import substitute
from derive.terms.term import Term

_LARGEST_SUBSTITUTED = 900
_IDENTITY_WORK = 3000


@dataclass(frozen=True)
class Stage:
    """One unknown, with the hypotheses that can be checked once it has a value."""

    unknown: Term
    whole: bool
    checks: tuple[Term, ...]
    options: tuple[Term, ...]
    """Its only possible values, if a check lists them."""
    edges: tuple[Term, ...]
    """Values at which a check may change its truth."""

    @property
    def equation(self) -> Term | None:
        """A check that no closed form solves."""
        return next((check for check in self.checks if check.op == "eq"), None)


@dataclass(frozen=True)
class Recipe:
    stages: tuple[Stage, ...]
    solutions: tuple[tuple[Term, Term], ...]
    """The other unknowns, each in terms of those before it."""
    equations: frozenset[Term]


def _pivot(
    equations: dict[Term, Term], integers: frozenset[Term], variant: int, random: Random
) -> tuple[Term, Term, Term] | None:
    """An equation, an unknown and a solution. The first variants prefer simple solutions."""
    options = []
    for original, equation in equations.items():
        for unknown in reversed(unknowns_of(equation)):
            roots = solutions(*equation.args, unknown)
            if roots:
                root = roots[(variant + variant // 2) % len(roots)]
                irrational = bool(root.ops - {"num", "sym", "at", "add", "mul", "pow"}) or len(roots) > 1
                # Moments are linear in the probabilities, but solving for a value keeps the numbers simpler.
                unwanted = is_weight(unknown) != (variant % 2 == 1)
                cost = (False, False, random.random()) if variant > 3 else (irrational, unwanted, root.size)
                options.append(((unknown in integers, cost), original, unknown, root))
    return min(options, key=lambda option: option[0])[1:] if options else None


@lru_cache(maxsize=1 << 10)
def _is_identity(equation: Term) -> bool:
    """Whether the sides agree at an arbitrary point. Solving such an equation would divide by zero."""
    if equation.ops & {"indicator", "abs", "min", "max", "floor", "ceiling", "sign", "cases"}:
        return False
    point = {unknown: fmpq(7 + at * at, 41 + 53 * at) for at, unknown in enumerate(unknowns_of(equation))}
    try:
        return bool(Sample(point).truth(equation, Meter(_IDENTITY_WORK)))
    except Tie:
        return True


@lru_cache(maxsize=512)
def recipe_for(hypotheses: tuple[Term, ...], unknowns: tuple[Term, ...], variant: int) -> Recipe:
    random = Random(variant)
    integers = frozenset(formula.args[0] for formula in hypotheses if formula.op == "integer")
    current = {formula: formula for formula in hypotheses if unknowns_of(formula)}
    solved: list[tuple[Term, Term]] = []
    used = set()
    while True:
        equations = {key: now for key, now in current.items() if now.op == "eq"}
        for key in (key for key, now in equations.items() if _is_identity(now)):
            del current[key]
            used.add(key)
        pivot = _pivot({key: now for key, now in equations.items() if key in current}, integers, variant, random)
        if pivot is None:
            break
        original, unknown, root = pivot
        del current[original]
        used.add(original)
        solved.insert(0, (unknown, root))
        for key, now in list(current.items()):
            if unknown in unknowns_of(now):
                current[key] = substitute(now, {unknown: root})
                # What is dropped here is checked at the end. A solution that is 0/0 would fail an earlier check.
                if current[key].size > _LARGEST_SUBSTITUTED or (
                    "indicator" in root.ops and now.op != "eq" and variant % 2
                ):
                    del current[key]
    free = [unknown for unknown in unknowns if unknown not in dict(solved)]
    if variant:
        random.shuffle(free)
    # Integers are the hardest to fit afterwards, and probabilities and plain letters the easiest.
    if variant % 3 != 2:
        free.sort(key=lambda unknown: (unknown not in integers, unknown.op == "sym", is_weight(unknown)))
    stages, known, waiting = [], set(), list(dict.fromkeys(current.values()))
    for unknown in free:
        known.add(unknown)
        checks = [
            formula for formula in waiting if unknown in unknowns_of(formula) and known.issuperset(unknowns_of(formula))
        ]
        stages.append(_stage(unknown, unknown in integers, tuple(sorted(checks, key=lambda check: check.size))))
    return Recipe(tuple(stages), tuple(solved), frozenset(used | {key for key in current if key.op == "eq"}))


def _stage(unknown: Term, whole: bool, checks: tuple[Term, ...]) -> Stage:
    def roots(formulas: tuple[Term, ...] | list[Term]) -> tuple[Term, ...]:
        parts = (part for formula in formulas for part in comparisons(formula))
        return tuple(dict.fromkeys(root for part in parts for root in solutions(*part.args, unknown)))

    listing = [check for check in checks if check.op == "or" and all(part.op == "eq" for part in check.args)]
    return Stage(unknown, whole, checks, roots(listing[:1]), roots(checks))
