"""What there is to prove."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property, lru_cache

from derive.kernel.domain import domain, is_judgement
from derive.kernel.errors import require
from derive.kernel.region import Region, region_of
from derive.terms import Term
from derive.terms.build import TRUE, all_of, conjuncts, sub
from derive.terms.operators import COMPARISONS


@dataclass(frozen=True)
class Lemma:
    """A sequent that the caller grants, for all values of its free letters, sequences and functions."""

    name: str
    hypotheses: tuple[Term, ...]
    claim: Term


@dataclass(frozen=True)
class Goal:
    """Wherever every hypothesis is defined and true, and the claim is defined, the claim is true.

    So a rule may take for granted that the claim is defined, and must make sure of it for any new claim:
    `needs` does so, and `becomes` is for a rule that can vouch for it.
    """

    hypotheses: tuple[Term, ...]
    claim: Term
    lemmas: tuple[Lemma, ...] = ()

    @cached_property
    def region(self) -> Region:
        """The hypotheses, with what follows from their being defined and from the claim's."""
        return _with_domain(_with_domains(self.hypotheses), self.claim)

    @property
    def gap(self) -> Term:
        """Right minus left, of a claim that compares two numbers."""
        require(self.is_comparison, "a comparison")
        return sub(self.claim.args[1], self.claim.args[0])

    @property
    def is_comparison(self) -> bool:
        return self.claim.op in COMPARISONS and not is_judgement(self.claim)

    def becomes(self, claim: Term, *facts: Term) -> Goal:
        """A claim that is defined wherever this one is, with further facts that are defined and true there."""
        return Goal(self.region.assuming(*facts).facts, claim, self.lemmas)

    def assuming(self, *facts: Term) -> Goal:
        return self.becomes(self.claim, *facts)

    def needs(self, claim: Term, *facts: Term) -> Goal:
        """Any claim, which must now also be shown to be defined; further facts as in `becomes`."""
        return self.becomes(all_of(*_unsettled(self.region.assuming(*facts), claim), claim), *facts)

    def needs_defined(self, *terms: Term) -> Goal:
        return self.becomes(all_of(*(part for term in terms for part in _unsettled(self.region, term))))

    def using(self, fact: Term, *provided: Term) -> tuple[Goal, ...]:
        """Subgoals for a fact that is defined and true when the formulas provided are. This goal comes last."""
        return (*map(self.needs, provided), self.assuming(fact))


def root_goal(hypotheses: tuple[Term, ...], claim: Term, lemmas: tuple[Lemma, ...] = ()) -> Goal:
    """That the claim is both defined and true wherever the hypotheses hold."""
    return Goal(conjuncts(all_of(*hypotheses)), TRUE, lemmas).needs(claim)


def open_conditions(hypotheses: tuple[Term, ...], claim: Term) -> tuple[Term, ...]:
    """The conditions for the claim to be defined that the hypotheses do not plainly settle."""
    return _unsettled(_with_domains(conjuncts(all_of(*hypotheses))), claim)


def _unsettled(region: Region, term: Term) -> tuple[Term, ...]:
    return tuple(part for part in conjuncts(domain(term)) if not region.knows(part))


@lru_cache(maxsize=4096)
def _with_domains(hypotheses: tuple[Term, ...]) -> Region:
    region = region_of(tuple(dict.fromkeys(conjuncts(all_of(*hypotheses)))))
    plain = region_of(tuple(fact for fact in region.facts if domain(fact, necessary=True) is TRUE))
    implied = (part for fact in region.facts for part in conjuncts(domain(fact, necessary=True)))
    return region.assuming(*(part for part in implied if part not in region.facts and not plain.knows(part)))


def _with_domain(region: Region, claim: Term) -> Region:
    return region.assuming(*(part for part in conjuncts(domain(claim, necessary=True)) if not region.knows(part)))
