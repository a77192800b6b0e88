"""Unnamed constants: a value that will do, or a path along which none does."""

from collections.abc import Iterator
from itertools import islice, product
from math import ceil, log2
from statistics import median
from typing import NamedTuple

from derive.kernel.goal import Goal
from derive.kernel.plan import Plan
from derive.kernel.rules.constants import given_constants, parameters_of
from derive.search.engine import Search
from derive.search.script import Script
from derive.search.sums import steps
from derive.search.sums.paths import diverging_paths
from derive.search.sums.views import BINDERS, is_inequality, outermost
from derive.search.tactic import tactic
from derive.terms import Term
from derive.terms.build import ONE, add, all_of, apply, conjuncts, div, exp, le, lt, mul, power, sub
from derive.terms.substitution import fresh, names_in, substitute

_SMALL, _LARGEST = 4, 2**40


def _shapes(parameters: list[Term]) -> Iterator[Term]:
    """Ways in which a constant commonly depends on its letters, simplest first."""
    yield ONE
    options = []
    for p in parameters[:2]:
        size = apply("abs", p)
        growth = [p, add(1, size), power(2, p), power(2, size), power(add(1, size), size), exp(power(p, 2))]
        poles = [
            div(1, p),
            div(1, sub(1, p)),
            div(1, sub(p, 1)),
            add(1, div(1, size)),
            add(1, div(1, apply("abs", sub(p, 1)))),
        ]
        options.append([ONE, *growth, *poles, div(1, power(p, 2)), add(size, div(1, size)), power(p, p)])
    yield from islice(sorted((mul(*each) for each in product(*options)), key=lambda shape: shape.size), 1, 60)


def _constants(goal: Goal, search: Search, part: Term) -> Iterator[Term]:
    """Round multiples of the shapes that give the least bound at a typical sample."""
    inherited = [letter for fact, letter in given_constants(goal).items() if parameters_of(fact) <= parameters_of(part)]
    base = mul(*(add(1, letter) for letter in inherited))
    shapes = [
        mul(each, shape) for shape in _shapes(list(part.args[2:])) for each in dict.fromkeys((base, power(base, 2)))
    ]
    fits = [fit for shape in shapes if (fit := _fit(Goal(goal.hypotheses, part), search, shape))]
    distinct = {(f"{fit.largest:.6g}", f"{fit.typical:.6g}"): fit for fit in reversed(fits)}
    best = sorted(distinct.values(), key=lambda fit: (fit.largest > _SMALL, fit.typical))[:2]
    # Slack makes a bound easier to prove, but one that is nearly best often has the shortest proof.
    for factor in (2, 1, 16) if len(best) == 1 else (1, 4):
        yield from (mul(factor * 2 ** ceil(log2(max(fit.largest, 1)) - 1e-9), fit.shape) for fit in best)


class _Fit(NamedTuple):
    shape: Term
    largest: float
    """The least multiple of the shape that serves at every sample."""
    typical: float
    """The median of that multiple over the samples."""


def _fit(goal: Goal, search: Search, shape: Term) -> _Fit | None:
    remaining = search.subgoals(goal, "name_constants", shape)
    if remaining is None or not search.plausible(remaining[0]):
        return None
    search.spend(4)
    (small, large), hypotheses = goal.claim.args[:2], remaining[1].hypotheses
    ratios, sizes = (
        [value for value in search.sampler.values(hypotheses, term) if value is not None] or [1.0]
        for term in (div(small, mul(shape, large)), shape)
    )
    return _Fit(shape, max(ratios), max(ratios) * median(sizes)) if max(ratios) < _LARGEST else None


@tactic(cost=0, order=-1, routine=True, decisive=True)
def choose_constants(goal: Goal, search: Search) -> Iterator[Plan]:
    if all("lesssim" not in formula.ops for formula in (goal.claim, *goal.hypotheses)):
        return
    wanted = [part for part in conjuncts(goal.claim) if part.op == "lesssim"]
    if wanted or "lesssim" not in goal.claim.ops:
        for constants in zip(*(_constants(goal, search, part) for part in wanted), strict=False) if wanted else [()]:
            yield Plan("name_constants", constants)
    elif (denial := conjuncts(goal.claim)[-1]).op == "not" and denial.args[0].op == "lesssim":
        t = fresh(names_in(goal.claim, *goal.hypotheses), "t")
        for path, ratio in islice(diverging_paths(goal, search, denial.args[0], t), 3):
            yield Plan("unbounded_ratio", (t, ratio, *(part for pair in path.items() for part in pair)))


@tactic(cost=1, order=20)
def larger_summand(goal: Goal, search: Search) -> Iterator[Plan]:
    """(u + v)^p is at most the power of twice the larger, which costs only a constant."""
    for part in outermost([goal.claim], ("pow", *BINDERS)) if is_inequality(goal) else ():
        base, exponent = part.args[:2]
        if part.op != "pow" or base.op != "add" or len(base.args) != 2 or exponent.op == "num":
            continue
        doubled = (substitute(goal.claim, {part: power(mul(2, each), exponent)}) for each in base.args)
        if base.free & exponent.free or not search.plausible(goal.becomes(all_of(*doubled))):
            continue
        if all(each.free and goal.region.knows(le(0, each)) for each in (*base.args, exponent)):
            branches = []
            for order, larger in ((le(*base.args), base.args[1]), (lt(*base.args[::-1]), base.args[0])):
                script = Script(goal.assuming(order), search, 2)
                if steps.weaken(script, goal.gap, part, power(mul(2, larger), exponent), None):
                    branches.append(script.plan())
            if len(branches) == 2:
                yield Plan("cases", (le(*base.args),), (None, *branches))
