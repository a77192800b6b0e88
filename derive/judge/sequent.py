"""One core claim, and the attempts that can be made on it."""

from __future__ import annotations

from dataclasses import dataclass, replace

from derive.kernel.goal import Goal, Lemma, open_conditions, root_goal
from derive.kernel.theorem import Theorem, prove
from derive.refute import Counterexample, Effort, find_counterexample
from derive.search import find_plan
from derive.terms import Term
from derive.terms.build import FALSE, conjuncts, negate
from derive.terms.ranges import Ranged, Ranges


@dataclass(frozen=True)
class Sequent:
    hypotheses: tuple[Term, ...]
    claim: Term
    lemmas: tuple[Lemma, ...] = ()
    routine: bool = False
    facts: tuple[Term, ...] = ()
    """Consequences of the hypotheses. They help a proof, and a counterexample need not be checked against them."""

    @property
    def goal(self) -> Goal:
        return root_goal((*self.hypotheses, *self.facts), self.claim, self.lemmas)

    def assuming(self, *facts: Term) -> Sequent:
        return replace(self, hypotheses=(*self.hypotheses, *facts))

    def about(self, claim: Term) -> Sequent:
        return replace(self, claim=claim)

    def proof(self, work: float) -> Theorem | None:
        plan = find_plan(self.goal, work=int(work), routine=self.routine)
        return prove(self.goal, plan) if plan else None

    def counterexample(self, effort: Effort) -> Counterexample | None:
        return find_counterexample(self.hypotheses, self.claim, effort)

    def witness(self) -> Counterexample | None:
        """A point that is certified to meet every hypothesis."""
        return self.about(FALSE).counterexample(Effort.QUICK)

    def is_contradictory(self, work: float) -> bool:
        """Whether the kernel accepts that no point meets the hypotheses."""
        bare = Sequent(self.hypotheses, FALSE)
        if bare.proof(work / 2):
            return True
        comparisons = [fact for fact in self.hypotheses if fact.op in ("lt", "le", "eq", "ne")]
        for fact in comparisons:
            others = Sequent(tuple(other for other in self.hypotheses if other is not fact), negate(fact))
            if others.assuming(*others.open_conditions()).proof(work / len(comparisons)):
                return True
        return False

    def unmet(self, ranges: Ranges, work: float) -> dict[Ranged, Term]:
        """The definitions that cannot be shown to be used only inside their ranges, and what each would need."""
        return {ranged: need for ranged, need in ranges.needs() if self.unproved(need, work)}

    def unproved(self, need: Term, work: float) -> tuple[Term, ...]:
        # A given about a value outside its range, such as f(0) = 1, may have made the hypotheses contradictory.
        parts = (Sequent(self.hypotheses if part.free else (), part) for part in conjuncts(need))
        return tuple(part.claim for part in parts if not part.proof(work))

    def open_conditions(self) -> tuple[Term, ...]:
        return open_conditions(self.hypotheses, self.claim)

    def unproved_conditions(self, work: float) -> tuple[Term, ...]:
        """What the claim needs in order to be defined, less what can be proved."""
        conditions = self.open_conditions()
        return tuple(
            condition
            for index, condition in enumerate(conditions)
            if not self.assuming(*conditions[:index]).about(condition).proof(work / len(conditions))
        )
