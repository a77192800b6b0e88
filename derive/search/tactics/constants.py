"""Unnamed constants: a value that will do, or a path along which none does."""

from collections.abc import Iterator
from itertools import islice, product
from math import ceil, inf, log2

from derive.kernel.goal import Goal
from derive.kernel.plan import Plan
from derive.kernel.rules.constants import given_constants, parameters_of
from derive.search.engine import Search
from derive.search.sums.paths import diverging_paths
from derive.search.tactic import tactic
from derive.terms import Term
from derive.terms.build import ONE, add, apply, conjuncts, div, exp, mul, power, sub
from derive.terms.substitution import fresh, names_in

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
    """The simplest shape against which the ratio stays small on the samples, times a few round figures."""
    inherited = [letter for fact, letter in given_constants(goal).items() if parameters_of(fact) <= parameters_of(part)]
    base = mul(*(add(1, letter) for letter in inherited))
    bases = dict.fromkeys((base, power(base, 2), power(base, 4)))
    ratios: dict[Term, float] = {}
    for shape in (mul(each, shape) for shape in _shapes(list(part.args[2:])) for each in bases):
        ratios[shape] = _largest_ratio(Goal(goal.hypotheses, part), search, shape)
        if ratios[shape] <= _SMALL:
            break
    shape = min(ratios, key=ratios.__getitem__)
    if ratios[shape] < _LARGEST:
        least = 2 ** ceil(log2(max(ratios[shape], 1)) - 1e-9)
        # Slack makes a bound easier to prove, but one that is nearly best often has the shortest proof.
        yield from (mul(factor * least, shape) for factor in (2, 1, 16))


def _largest_ratio(goal: Goal, search: Search, shape: Term) -> float:
    remaining = search.subgoals(goal, "name_constants", shape)
    if remaining is None or not search.plausible(remaining[0]):
        return inf
    search.spend(4)
    small, large = goal.claim.args[:2]
    ratios = search.sampler.values(remaining[1].hypotheses, div(small, mul(shape, large)))
    return max((ratio for ratio in ratios if ratio is not None), default=1.0)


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
