"""What the hypotheses say about single random variables."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice, product

from derive.kernel.dependence import Place, Source, items_of, source_of
from derive.kernel.goal import Goal
from derive.kernel.laws import LAWS
from derive.kernel.plan import Plan
from derive.kernel.region import Region
from derive.kernel.rules.lemmas import at_values
from derive.kernel.signs import NONNEGATIVE, NONPOSITIVE
from derive.terms import Term
from derive.terms.build import (
    ZERO,
    add,
    all_of,
    apply,
    div,
    factors_of,
    is_infinite,
    mul,
    neg,
    power,
    sqrt,
    sub,
    summands,
)
from derive.terms.inspection import conclusion_of, letters_of
from derive.terms.substitution import instance

_MOST_CASES = 8
Limits = tuple[Term | None, Term | None]


def is_random(term: Term, w: Term) -> bool:
    return w.data in term.free


def variables(term: Term, w: Term) -> list[Term]:
    """The random variables on which the term depends. Their indices may be bound in it."""
    if not is_random(term, w):
        return []
    if term.op == "call" and term.args[-1] is w:
        return [term]
    parts = (instance(term, w, 2),) if term.op == "conditional" else term.args
    return list(dict.fromkeys(found for part in parts for found in variables(part, w)))


def means_in(formula: Term) -> list[Term]:
    """The expectations that stand outside every binder."""
    return [part for part in formula.walk(into_binders=False) if part.op == "expect"]


def is_probability(term: Term) -> bool:
    return term.op == "expect" and term.args[1].op == "indicator"


@dataclass(frozen=True)
class Case:
    """A hypothesis at some values of its letters."""

    fact: Term
    values: tuple[Term, ...]
    conclusion: Term

    @property
    def step(self) -> Plan:
        return Plan("special_case", (self.fact, *self.values))

    def then(self, plan: Plan | None) -> Plan | None:
        return Plan("special_case", self.step.args, (None, None, plan)) if self.values else plan


def cases_at(region: Region, uses: Iterable[Term], ops: tuple[str, ...]) -> list[Case]:
    """The hypotheses with these conclusions, the universal ones at the indices of the given uses of functions."""
    return _cases_at(region, tuple(use for use in uses if use.op in ("at", "call")), ops)


@lru_cache(maxsize=4096)
def _cases_at(region: Region, uses: tuple[Term, ...], ops: tuple[str, ...]) -> list[Case]:
    found = []
    for fact in region.facts:
        general = conclusion_of(fact)
        if general.op not in ops:
            continue
        choices = [_values_for(letter, general, uses) for letter in letters_of(fact)]
        for values in islice(product(*choices), _MOST_CASES):
            premises, conclusion = at_values(fact, values)
            if region.knows(all_of(*premises)) and (values or not premises):
                found.append(Case(fact, values, conclusion))
    return found


def _values_for(letter: Term, general: Term, uses: tuple[Term, ...]) -> list[Term]:
    patterns = [part for part in general.walk() if part.op in ("at", "call") and letter in part.args]
    alike = ((pattern, use) for pattern in patterns for use in uses if use.with_args(pattern.args) is pattern)
    return list(
        dict.fromkeys(
            use.args[pattern.args.index(letter)] for pattern, use in alike if len(use.args) == len(pattern.args)
        )
    )


def law_for(region: Region, variable: Term, w: Term) -> Term | None:
    laws = (case.conclusion for case in cases_at(region, variables(variable, w), ("law",)))
    return next((law for law in laws if instance(law, w) is variable), None)


def declarations(region: Region, op: str) -> list[Term]:
    return [fact for fact in region.facts if fact.op == op]


def first_member(item: Term) -> Term:
    return first_member(instance(item, item.args[2])) if item.op == "family" else item


def twins(goal: Goal, variable: Term, w: Term) -> Iterator[list[Term]]:
    """For each identically distributed list that has the variable, its counterpart in the first member of each item."""
    for items, source in alike_lists(goal, variable, w):
        item = items[source.slot]
        if first_member(item).op != "vector":
            yield list(map(first_member, items))
        elif item.op == "family" and variable.args[:1] == source.key:
            yield [variable.with_args((item.args[2], *variable.args[1:]))]


def alike_lists(goal: Goal, variable: Term, w: Term) -> Iterator[tuple[tuple[Term, ...], Source]]:
    """The identically distributed lists to which the variable belongs."""
    for declaration in declarations(goal.region, "identical"):
        items = items_of(declaration, "identical", w)
        source = source_of(variable, items, Place.top(goal, w, variable))
        if source and goal.region.knows(source.exists) and items[source.slot].op != "list":
            yield items, source


def affine(region: Region, term: Term, w: Term) -> tuple[Term, Term, Term] | None:
    """(c, u, d) with term = c u + d, where u alone is random."""
    parts = summands(term)
    random = [part for part in parts if is_random(part, w)]
    if len(random) != 1:
        return None
    factors = factors_of(random[0])
    scale = mul(*(factor for factor in factors if not is_random(factor, w)))
    core = mul(*(factor for factor in factors if is_random(factor, w)))
    shift = add(*(part for part in parts if not is_random(part, w)))
    if core.op == "add" and (inner := affine(region, core, w)):
        return mul(scale, inner[0]), inner[1], add(mul(scale, inner[2]), shift)
    return scale, core, shift


def _stated_limits(region: Region, term: Term, w: Term, depth: int) -> Limits:
    """From hypotheses that bound this very term."""
    lows, highs = [], []
    if law := law_for(region, term, w):
        low, high = (None if is_infinite(end) else end for end in LAWS[law.data].ends(*law.args[2:]))
        lows, highs = [low], [high]
    uses = [term, *variables(term, w)]
    for case in cases_at(region, uses, ("almost", "le", "lt")):
        formula = instance(case.conclusion, w) if case.conclusion.op == "almost" else case.conclusion
        if formula.op == "or" and all(part.op == "eq" and part.args[0] is term for part in formula.args):
            values = [part.args[1] for part in formula.args]
            if not any(is_random(value, w) for value in values):
                return region.algebra.normal(apply("min", *values)), region.algebra.normal(apply("max", *values))
        if formula.op not in ("le", "lt", "eq") or term not in formula.walk():
            continue
        left, right = formula.args
        if term is right:
            lows.append(limits(region, left, w, depth + 1)[0])
        elif term is left:
            highs.append(limits(region, right, w, depth + 1)[1])
        elif not is_random(right, w) and (left.op == "abs" or (left.op == "pow" and left.args[1].data == 2)):
            radius, parts = right if left.op == "abs" else sqrt(right), affine(region, left.args[0], w)
            if parts and parts[1] is term and parts[0].op == "num":
                centre, radius = neg(div(parts[2], parts[0])), div(radius, abs(parts[0].data))
                lows.append(sub(centre, radius))
                highs.append(add(centre, radius))
    return next(filter(None, lows), None), next(filter(None, highs), None)


def limits(region: Region, term: Term, w: Term, depth: int = 0) -> Limits:
    """Guesses at constants below and above a term, almost surely."""
    if not is_random(term, w):
        return term, term
    if depth > 2:
        return None, None
    stated = _stated_limits(region, term, w, depth)
    if None not in stated:
        return stated
    low, high = _built_limits(region, term, w, depth)
    return stated[0] or low, stated[1] or high


def _built_limits(region: Region, term: Term, w: Term, depth: int) -> Limits:
    if term.op in ("indicator", "sin", "cos", "tanh", "sign"):
        return add(0 if term.op == "indicator" else -1), add(1)
    if term.op not in ("add", "mul", "abs", "exp", "pow", "min", "max"):
        return None, None
    parts = [limits(region, arg, w, depth) for arg in term.args]
    lows, highs = ([end for end in ends if end] for ends in zip(*parts, strict=True))
    if term.op in ("add", "exp", "min", "max"):
        low, high = (apply(term.op, *ends) if len(ends) == len(parts) else None for ends in (lows, highs))
        return low or (ZERO if term.op == "exp" else None), high
    if len(lows) + len(highs) < 2 * len(parts):
        random = [ends for arg, ends in zip(term.args, parts, strict=True) if is_random(arg, w)]
        if term.op == "mul" and len(random) == 1:
            scale = mul(*(arg for arg in term.args if not is_random(arg, w)))
            low, high = (end and mul(scale, end) for end in random[0])
            if region.sign(scale) <= NONNEGATIVE:
                return low, high
            return (high, low) if region.sign(scale) <= NONPOSITIVE else (None, None)
        is_reciprocal = term.op == "pow" and term.args[1].op == "num" and term.args[1].data < 0 and len(lows) == 2
        return (ZERO, power(lows[0], term.args[1])) if is_reciprocal else (None, None)
    if term.op == "mul":
        low, high = lows[0], highs[0]
        for ends in zip(lows[1:], highs[1:], strict=True):
            low, high = _times(region, (low, high), ends)
        return low, high
    largest = _largest(region, lows[0], highs[0])
    if term.op == "abs":
        return ZERO, largest
    if term.args[1].op != "num":
        return (None, None) if is_random(term.args[1], w) else (neg(size := power(largest, term.args[1])), size)
    if region.sign(lows[0]) <= NONNEGATIVE:
        ends = power(lows[0], term.args[1]), power(highs[0], term.args[1])
        return ends if term.args[1].data > 0 else (ends[1], ends[0])
    return (neg(power(largest, term.args[1])) if term.args[1].data % 2 else ZERO), power(largest, term.args[1])


def _largest(region: Region, low: Term, high: Term) -> Term:
    return high if region.sign(add(low, high)) <= NONNEGATIVE else apply("max", neg(low), high)


def _times(region: Region, first: tuple[Term, Term], second: tuple[Term, Term]) -> tuple[Term, Term]:
    if first[0] is first[1] and second[0] is second[1]:
        return mul(first[0], second[0]), mul(first[0], second[0])
    for (scale, same), (low, high) in ((first, second), (second, first)):
        if scale is same:
            if region.sign(scale) <= NONNEGATIVE:
                return mul(scale, low), mul(scale, high)
            if region.sign(scale) <= NONPOSITIVE:
                return mul(scale, high), mul(scale, low)
            centre, radius = div(mul(scale, add(low, high)), 2), div(mul(apply("abs", scale), sub(high, low)), 2)
            return sub(centre, radius), add(centre, radius)
    if all(region.sign(low) <= NONNEGATIVE for low, _ in (first, second)):
        return mul(first[0], second[0]), mul(first[1], second[1])
    largest = mul(_largest(region, *first), _largest(region, *second))
    return neg(largest), largest
