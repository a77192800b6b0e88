"""Unnamed constants: a value that will do, or a path along which none does."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import islice, product
from math import ceil, inf, log2

from derive.kernel.goal import Goal
from derive.kernel.plan import Plan
from derive.kernel.region import Region
from derive.kernel.rules.constants import given_constants, parameters_of
from derive.numeric import approximate, truth
from derive.search.engine import Search
from derive.search.shapes import bounds, letters
from derive.search.tactic import tactic
from derive.terms import Term
from derive.terms.build import ONE, ZERO, add, all_of, apply, conjuncts, div, exp, mul, neg, num, power, sub
from derive.terms.substitution import fresh, names_in, substitute

_SMALL, _LARGEST = 4, 2**40
_MOST_PATHS = 1500
_FAR = (10**2, 10**4, 10**8)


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
        for path in islice(_paths(goal, search, denial.args[0], t), 3):
            yield Plan("unbounded_ratio", (t, *(part for pair in path.items() for part in pair)))


def _moves(region: Region, x: Term, t: Term, *, fixed: bool) -> list[Term]:
    """Values for one letter: constants, and terms in t that run off or close in on its bounds."""
    lower, upper = ([end for end, _ in ends] for ends in bounds(region, x))
    is_whole = x in region.integers
    still = [ONE, num(2), *lower, *upper, ZERO] + ([] if is_whole else [num(Fraction(1, 2)), num(-1)]) + [num(3)]
    if fixed:
        return list(dict.fromkeys(value for value in still if not value.free))
    growing = [add(t, 2), power(add(t, 2), 2)]
    moving = [*growing, *(add(end, t) for end in lower), *([] if lower else [neg(growing[0])])]
    for size in () if is_whole else growing:
        moving += [add(end, div(1, size)) for end in lower or [ZERO]] + [sub(end, div(1, size)) for end in upper]
    defined = [fact.args[1] for fact in region.facts if fact.op == "eq" and fact.args[0] is x]
    return defined[:1] or list(dict.fromkeys((*still[:2], *moving, *still[2:])))


def _paths(goal: Goal, search: Search, formula: Term, t: Term) -> Iterator[dict[Term, Term]]:
    region, (small, large) = Region(goal.hypotheses), formula.args[:2]
    names = letters(all_of(formula, *goal.hypotheses))
    options = [_moves(region, x, t, fixed=x in formula.args[2:]) for x in names]
    ranks = sorted(islice(product(*(range(len(each)) for each in options)), 50_000), key=sum)
    for count, rank in enumerate(ranks[:_MOST_PATHS]):
        search.spend(count % 4 == 0)
        path = {x: each[place] for x, each, place in zip(names, options, rank, strict=True)}
        for _ in names:
            path = {x: substitute(value, path) for x, value in path.items()}
        if names_in(*path.values()) <= t.free:
            holds = substitute(all_of(*goal.hypotheses, apply("lt", 0, small)), path)
            if _vanishes(substitute(div(large, small), path), t) and all(
                truth(holds, {t: Fraction(value)}, 256) for value in (1, 2, 30)
            ):
                yield path


def _vanishes(ratio: Term, t: Term) -> bool:
    """Whether the ratio seems to tend to 0, be it as slowly as a root of 1 / log t."""
    previous = None
    for value in _FAR if "sum" not in ratio.ops else (4, 16, 256):
        current = approximate(ratio, {t: Fraction(value)}, 8)
        if current is None or (previous is not None and abs(current) > 0.87 * previous):
            return False
        previous = abs(current)
    return True
