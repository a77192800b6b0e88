"""The instances of a general result that bear on a goal."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from derive.kernel.dependence import outcome_for
from derive.kernel.goal import Goal, Lemma
from derive.kernel.linearity import Expansion
from derive.kernel.region import atoms
from derive.kernel.rules.events import event_of
from derive.kernel.rules.lemmas import instantiated
from derive.library import LibraryLemma
from derive.search.matching import Matcher, Values, filled, heads, is_open, is_unknown, marked, unmarked
from derive.search.probability.events import threshold, unscaled
from derive.search.probability.means import value_of
from derive.search.probability.variables import cases_at, is_probability, is_random, limits
from derive.terms import Term
from derive.terms.build import conjuncts, lt
from derive.terms.operators import COMPARISONS
from derive.terms.substitution import instance

_MOST_MATCHES = 3


@dataclass(frozen=True)
class Pattern:
    """A result whose unknowns are marked."""

    hypotheses: tuple[Term, ...]
    claim: Term
    may_keep_names: bool = True
    """An unknown that nothing settles may stand for the goal's letter of the same name."""

    def comparisons(self) -> Iterator[Term]:
        conclusion = self.claim.args[1] if self.claim.op == "implies" else self.claim
        return (part for part in conjuncts(conclusion) if part.op in ("le", "lt", "eq"))


@lru_cache(maxsize=512)
def pattern_of(lemma: Lemma) -> Pattern:
    marks = {head: marked(head) for head in heads((*lemma.hypotheses, lemma.claim))}
    *hypotheses, claim = (instantiated(formula, marks) for formula in (*lemma.hypotheses, lemma.claim))
    return Pattern(tuple(hypotheses), claim, may_keep_names=not isinstance(lemma, LibraryLemma))


def anchors(formula: Term) -> list[Term]:
    """The parts by which a formula is recognised, largest first."""
    found = (atom for atom in atoms(formula) if atom.free and not is_unknown(atom))
    return sorted(found, key=lambda atom: atom.key, reverse=True)


class Instances:
    def __init__(self, goal: Goal, pattern: Pattern) -> None:
        self.goal, self.pattern, self.matcher = goal, pattern, Matcher(goal.region)

    def of_claim(self) -> Iterator[Values]:
        """Those whose conclusion is the claim itself."""
        claim = self.goal.claim
        found: Iterator[Values]
        for part in dict.fromkeys((self.pattern.claim, *self.pattern.comparisons())):
            if part.op in COMPARISONS and claim.op in COMPARISONS:
                orders = (claim.args, claim.args[::-1]) if part.op == "eq" else (claim.args,)
                pairs = [list(zip(part.args, order, strict=True)) for order in orders]
                found = (
                    values for each in pairs for both in (each, each[::-1]) for values in self.matcher.each(both, {})
                )
            else:
                found = self.matcher.match(part, claim, {})
            yield from self._completed(found)

    def at(self, anchor: Term, target: Term) -> Iterator[Values]:
        """Those in which the anchor becomes the target, or for a probability an equivalent event."""
        if anchor.op == target.op:
            events = is_probability(anchor) and is_probability(target)
            found = self._events(anchor, target) if events else self.matcher.match(anchor, target, {})
            yield from self._completed(found)

    def _events(self, anchor: Term, target: Term) -> Iterator[Values]:
        if any(side.op == "abs" for side in target.args[1].args[0].args) and not self.pattern.may_keep_names:
            return
        yield from self.matcher.match(anchor, target, {})
        region, w = self.goal.region, outcome_for(self.goal)
        general, particular = (threshold(event_of(each, w), w) for each in (anchor, target))
        if general and particular:
            (core, level), (u, a) = (unscaled(region, *each, w) for each in (general, particular))
            for values in self.matcher.under(w).match(core, u, {}):
                values = self._from_hypotheses(values, only_bounds=True)
                tidy = [self._tidy(term) for term in (filled(level, values), a)]
                yield next(self.matcher.match(tidy[0], tidy[1], values), values)

    def _tidy(self, term: Term) -> Term:
        if not term.ops & {"expect", "sum"}:
            return term
        return Expansion(self.goal.region, frozenset({"sum"})).of(value_of(self.goal, term))

    def _completed(self, found: Iterator[Values]) -> Iterator[Values]:
        for values in map(self._settled, islice(found, _MOST_MATCHES)):
            formulas = [filled(formula, values) for formula in (*self.pattern.hypotheses, self.pattern.claim)]
            is_complete = self.pattern.may_keep_names or not any(map(is_open, formulas))
            if is_complete and not any(self._is_hopeless(hypothesis, self.goal) for hypothesis in formulas[:-1]):
                yield {unmarked(unknown): value for unknown, value in values.items()}

    def _is_hopeless(self, hypothesis: Term, goal: Goal) -> bool:
        """It bounds a variable that has no such bound, or needs a kind of fact of which there is none."""
        if hypothesis.op == "forall":
            return self._is_hopeless(instance(hypothesis, goal.region.fresh("i", goal.claim, hypothesis)), goal)
        if hypothesis.op == "implies":
            return self._is_hopeless(hypothesis.args[1], goal.assuming(hypothesis.args[0]))
        if hypothesis.op == "independent" or "conditional" in hypothesis.ops:
            return not any(fact.ops & {"independent", "conditional"} for fact in goal.hypotheses)
        w = outcome_for(goal, hypothesis)
        bound = instance(hypothesis, w) if hypothesis.op == "almost" else hypothesis
        if hypothesis.op != "almost" or bound.op != "le" or self.pattern.may_keep_names:
            return False
        for side, constant in enumerate(bound.args):
            if not is_random(constant, w):
                end = limits(goal.region, bound.args[1 - side], w)[side]
                return end is None or goal.region.knows(lt(*(end, constant)[:: 1 - 2 * side]))
        return False

    def _settled(self, values: Values) -> Values:
        """Values for the other unknowns, from the hypotheses or else from other parts of the claim."""
        values = self._from_hypotheses(values, only_bounds=False)
        targets = anchors(self.goal.claim)
        for anchor in anchors(self.pattern.claim):
            if is_open(filled(anchor, values)):
                found = (
                    more
                    for target in targets
                    if target.op == anchor.op
                    for more in self.matcher.match(anchor, target, values)
                )
                values = next(found, values)
        for comparison in self.pattern.comparisons() if self.goal.is_comparison else ():
            for side, target in zip(comparison.args, self.goal.claim.args, strict=True):
                if is_open(filled(side, values)):
                    values = next(self.matcher.match(side, target, values), values)
        return values

    def _from_hypotheses(self, values: Values, *, only_bounds: bool) -> Values:
        for hypothesis in self.pattern.hypotheses:
            formula, goal, matcher = filled(hypothesis, values), self.goal, self.matcher
            while formula.op in ("forall", "implies") and is_open(formula):
                if formula.op == "forall":
                    index = goal.region.fresh(formula.args[0].data, goal.claim, formula)
                    formula, matcher = instance(formula, index), matcher.under(index)
                else:
                    formula, goal = formula.args[1], goal.assuming(formula.args[0])
            if is_open(formula) and not (only_bounds and not formula.ops & {"call"}):
                values = next(_meeting(goal, matcher, formula, values), values)
        return values


def _meeting(goal: Goal, matcher: Matcher, formula: Term, values: Values) -> Iterator[Values]:
    """Values under which one hypothesis of the result is likely to hold."""
    region = goal.region
    if formula.op == "almost":
        w = outcome_for(goal, formula)
        bound = instance(formula, w)
        for side in (0, 1) if bound.op in ("le", "lt") else ():
            if not is_open(other := bound.args[1 - side]) and (end := limits(region, other, w)[side]):
                yield from matcher.match(bound.args[side], matcher.normal(end), values)
        return
    known = [side for side in formula.args if not is_open(side)] if formula.op in COMPARISONS else []
    if formula.op in COMPARISONS and (not known or known[0].op == "num"):
        if formula.ops & {"expect", "sum"}:
            yield from (more for fact in region.facts for more in matcher.match(formula, fact, values))
        return
    uses = [part for part in formula.walk() if part.op in ("at", "call") and not is_open(part)]
    for case in cases_at(region, uses, ("le", "eq") if formula.op == "le" else (formula.op,)):
        yield from matcher.match(formula, Term(formula.op, case.conclusion.args, case.conclusion.data), values)
    if known and (formula.op == "eq" or "expect" in known[0].ops):
        unknown = next(side for side in formula.args if is_open(side))
        yield from matcher.match(unknown, matcher.normal(value_of(goal, known[0])), values)
