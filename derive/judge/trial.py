"""From a claim to a finding: the cheap attempts first. This runs inside a worker."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import islice

from derive.judge.claim import Claim, Task
from derive.judge.doubts import doubt, index_ranges
from derive.judge.finding import Finding
from derive.judge.sequent import Sequent
from derive.judge.strides import stride
from derive.judge.verdict import Cause, Status
from derive.kernel.goal import Lemma
from derive.kernel.rule import all_rules
from derive.kernel.theorem import Theorem
from derive.library import assumptions, cited_lemma, lemmas_for, results
from derive.notation import plain
from derive.proofs import pack
from derive.refute import Effort, SpotCheck, Suspicion, repairs, sift, spot_check, suspicion
from derive.search import DEFAULT_WORK
from derive.search.tactic import all_tactics
from derive.terms import Term
from derive.terms.build import TRUE, add, all_of, conjuncts, eq, implies, negate
from derive.terms.definitions import defined_by
from derive.terms.elaboration import MeaningError, elaborate
from derive.terms.ranges import Ranges, sympy_needs
from derive.terms.serial import to_json

_WORK_PER_SECOND = DEFAULT_WORK / 3
# Shares of the budget for each attempt. Few claims meet more than two of them.
_SHORT, _LONGER, _FULL, _SIDE, _REPAIR = 0.1, 0.4, 0.9, 0.3, 0.1
_REPAIRS = 6
_SLOW_TO_EVALUATE = frozenset({"integral", "infinity", "sup", "inf", "expect"})
_BEYOND_COUNTEREXAMPLES = frozenset({"limit", "sup", "inf", "lesssim", "infinity", "integral", "forall", "exists"})
_NO_PROOF = Finding(Status.UNKNOWN, Cause.BUDGET, "no proof was found")
_SUSPECT = Finding(Status.UNKNOWN, Cause.SUSPECT, "numerical estimates suggest that this is false")
_CONTRADICTORY = Finding(Status.UNKNOWN, Cause.CONTRADICTORY, "the givens are contradictory: nothing meets them all")
_BOTH_FOUND = Finding(Status.UNKNOWN, Cause.INTERNAL, "internal error: both a proof and a counterexample were found")

Report = Callable[[Finding], None]


def load() -> None:
    """Import what every search needs, so that the first claim is not charged for it."""
    all_rules()
    all_tactics()


def investigate(claim: Claim, budget: float, report: Report) -> Finding:
    """`report` gets what stands if the clock runs out."""
    if claim.tasks is Task.SIFT:
        survivors = sift(claim.statement, claim.given, claim.variants)
        return Finding(Status.UNKNOWN, budget=budget, repairs=list(map(to_json, survivors)))
    try:
        trial = _Trial(claim, budget, report)
        stray = trial.out_of_range() if claim.tasks is not Task.MEASURE else None
    except MeaningError as error:
        return Finding(Status.UNKNOWN, Cause.MEANING, str(error), budget)
    if claim.tasks is Task.MEASURE:
        sequent = trial.sequent
        return Finding(Status.UNKNOWN, budget=budget, stride=stride(sequent.hypotheses, sequent.facts, sequent.claim))
    finding = stray or trial.run_where_sympy_agrees()
    if finding.status is Status.REFUTED:
        finding = trial.beyond_doubt(finding)
    if finding.status is Status.REFUTED and claim.repair:
        report(finding)
        finding = trial.with_repair(finding)
    return replace(finding, budget=budget)


def _cited(claim: Claim) -> dict[str, Lemma]:
    """The kernel finds a lemma by its name, so names that clash are padded with spaces."""
    lemmas: dict[str, Lemma] = {}
    for citation in claim.cites:
        name = citation.name
        while name in lemmas or name in results():
            name += " "
        # A citation whose meaning is not settled is of no use, but the claim may hold without it.
        with suppress(MeaningError):
            cited = (citation.statement, citation.given)
            lemmas[name] = cited_lemma(name, cited, citation.instance, (claim.statement, claim.given))
    return lemmas


@lru_cache(maxsize=1024)
def _meaning(fact: Term, given: tuple[Term, ...], granted: tuple[Term, ...]) -> tuple[Term, ...]:
    """The core fact, after what it takes for granted, such as that its means are finite."""
    try:
        hypotheses, statement = elaborate(fact, given)
    except MeaningError:
        return ()
    # Anything else that the claim's own hypotheses lack, such as the range of a free index, stays a condition.
    extra = [each for each in hypotheses if each not in granted]
    finite = [each for each in extra if "defined" in each.ops]
    conditions = all_of(*(each for each in extra if each not in finite))
    return (*finite, *conjuncts(implies(conditions, statement)))


@lru_cache(maxsize=1024)
def _has_points(hypotheses: tuple[Term, ...]) -> bool:
    return suspicion(hypotheses, TRUE) is not Suspicion.UNSEEN


class _Trial:
    def __init__(self, claim: Claim, budget: float, report: Report) -> None:
        self.claim, self.report, self.work = claim, report, budget * _WORK_PER_SECOND
        hypotheses, statement = elaborate(claim.statement, claim.given)
        self.cited = _cited(claim)
        offered = lemmas_for(statement, claim.may_use or () if claim.routine else claim.may_use)
        meanings = (_meaning(fact, claim.given, hypotheses) for fact in claim.facts)
        facts = tuple(part for meaning in meanings for part in meaning if part not in hypotheses)
        lemmas = (*self.cited.values(), *offered)
        self.sequent = Sequent(hypotheses, statement, lemmas, claim.routine, tuple(dict.fromkeys(facts)))
        # That a claim is false rests on no lemma, and is not limited to routine moves.
        self.negation = Sequent(hypotheses, negate(statement))

    def run(self) -> Finding:
        proving, refuting = Task.PROVE in self.claim.tasks, Task.REFUTE in self.claim.tasks
        if refuting and (found := self._refuted(Effort.QUICK)):
            return found
        if not _has_points(self.sequent.hypotheses) and (found := self._empty_region()):
            return found
        looks_false = self.suspicion is Suspicion.LOOKS_FALSE
        if not refuting:
            return _SUSPECT if looks_false else self._proved(_FULL) or self._conditional(_LONGER) or _NO_PROOF
        slow_to_test = bool(self.sequent.claim.ops & _SLOW_TO_EVALUATE)
        if proving and not looks_false and (found := self._proved(_LONGER if slow_to_test else _SHORT)):
            return found
        # A thorough hunt is slow, and in vain if the claim is true wherever it is defined.
        if proving and not looks_false and (found := self._conditional(_SHORT)):
            return self._proved(_FULL) or found
        if found := self._refuted(Effort.THOROUGH):
            return found
        if looks_false and (found := self._disproved()):
            return found
        undecided = self._undecided()
        self.report(undecided)
        if proving and (found := self._proved(_FULL) or self._conditional(_LONGER)):
            return found
        if not looks_false and undecided.status is Status.UNKNOWN and (found := self._disproved()):
            return found
        return undecided

    @cached_property
    def suspicion(self) -> Suspicion:
        return suspicion(self.sequent.hypotheses, self.sequent.claim)

    @cached_property
    def spot_check(self) -> SpotCheck:
        return spot_check(self.sequent.hypotheses, self.sequent.claim)

    def out_of_range(self) -> Finding | None:
        """The finding for a claim that may use a definition outside the range that the givens set for it."""
        ranges = Ranges(self.claim.statement, self.claim.given)
        unmet = self.sequent.unmet(ranges, _SIDE * self.work)
        if not unmet:
            return None
        needs = all_of(*unmet.values(), sympy_needs(self.claim.statement, self.claim.given))
        self.sequent = self.sequent.assuming(*conjuncts(needs))
        if Task.REFUTE in self.claim.tasks and (found := self._refuted(Effort.QUICK)):
            return found
        if Task.PROVE in self.claim.tasks and (given := ranges.spelt_out()):
            literal = replace(self.claim, given=given, tasks=Task.PROVE)
            finding = _Trial(literal, _SIDE * self.work / _WORK_PER_SECOND, self.report).run_where_sympy_agrees()
            if finding.status is Status.PROVED:
                return finding
        ranged = next(iter(unmet))
        where = f"{plain(ranged.head)} is defined for {plain(ranged.condition)}"
        return Finding(Status.UNKNOWN, Cause.UNDEFINED, f"{where}, and may be used outside that range")

    def run_where_sympy_agrees(self) -> Finding:
        """SymPy's cube root of -8 is complex, and its sum from 5 to 1 is not empty."""
        needs = self.sequent.unproved(sympy_needs(self.claim.statement, self.claim.given), _SIDE * self.work)
        if not needs:
            return self.run()
        self.sequent, self.negation = self.sequent.assuming(*needs), self.negation.assuming(*needs)
        reason = "SymPy means something else by an odd root of a negative number, or by a range that runs backwards"
        finding = self.run() if self.sequent.witness() else Finding(Status.UNKNOWN, Cause.UNDEFINED, reason)
        if finding.status in (Status.PROVED, Status.CONDITIONAL):
            return replace(finding, status=Status.CONDITIONAL, conditions=[*map(to_json, needs), *finding.conditions])
        return finding

    def beyond_doubt(self, refutation: Finding) -> Finding:
        """The refutation, unless it may come from a reading that the author did not intend."""
        if reason := doubt(self.claim.statement, self.claim.given):
            return Finding(Status.UNKNOWN, Cause.MEANING, reason)
        ranges = index_ranges(self.sequent.hypotheses, self.sequent.claim)
        if refutation.counterexample is None or set(ranges) <= set(self.sequent.hypotheses):
            return refutation
        inside = self.sequent.assuming(*ranges)
        if found := inside.counterexample(Effort.QUICK) or inside.counterexample(Effort.THOROUGH):
            return Finding(Status.REFUTED, counterexample=found.to_json())
        if inside.witness() is None:
            return refutation
        return Finding(Status.UNKNOWN, Cause.MEANING, "it fails for a subscript beyond the ends: give its range")

    def _finding(self, status: Status, theorem: Theorem, conditions: tuple[Term, ...] = ()) -> Finding:
        used = [step.args[0].data for step in theorem.steps() if step.rule == "lemma"]
        return Finding(
            status,
            steps=pack(theorem),
            uses=list(dict.fromkeys(name.rstrip() for name in used)),
            rests_on=list(assumptions(name for name in used if name not in self.cited)),
            conditions=list(map(to_json, conditions)),
        )

    def _refuted(self, effort: Effort) -> Finding | None:
        found = self.sequent.counterexample(effort)
        return None if found is None else Finding(Status.REFUTED, counterexample=found.to_json())

    def _proved(self, share: float) -> Finding | None:
        theorem = self.sequent.proof(share * self.work)
        if theorem is None:
            return None
        if self._proves_too_much(share):
            return _CONTRADICTORY
        finding = self._finding(Status.PROVED, theorem)
        if self.suspicion is Suspicion.LOOKS_FALSE and not finding.uses and self._refuted(Effort.THOROUGH):
            return _BOTH_FOUND
        return finding

    @cached_property
    def _unproved_conditions(self) -> tuple[Term, ...]:
        return self.sequent.unproved_conditions(_SHORT * self.work)

    def _conditional(self, share: float) -> Finding | None:
        conditions = self._unproved_conditions
        if not conditions:
            return None
        narrowed = self.sequent.assuming(*conditions)
        if narrowed.witness() is None:
            if not narrowed.is_contradictory(_SHORT * self.work):
                return None
            reason = f"the claim is defined nowhere: it needs {plain(all_of(*conditions))}"
            return Finding(Status.UNKNOWN, Cause.UNDEFINED, reason)
        theorem = narrowed.proof(share * self.work)
        return self._finding(Status.CONDITIONAL, theorem, conditions) if theorem else None

    def _proves_too_much(self, share: float) -> bool:
        """A contradiction may show only at the indices that the claim names."""
        sequent, claim = self.sequent, self.sequent.claim
        if claim.op != "eq" or _has_points(sequent.hypotheses):
            return False
        return sequent.about(eq(claim.args[0], add(claim.args[1], 1))).proof(share * self.work) is not None

    def _disproved(self) -> Finding | None:
        if self.sequent.claim.free and not self.sequent.claim.ops & _BEYOND_COUNTEREXAMPLES:
            return None
        for values in self._suspect_places():
            there = self.negation.assuming(*values)
            if there.witness() is not None and (theorem := there.proof(_SIDE * self.work)):
                where = f" at {', '.join(map(plain, values))}" if values else ""
                return replace(self._finding(Status.REFUTED, theorem, values), reason=f"its negation is proved{where}")
        return None

    def _suspect_places(self) -> Iterator[tuple[Term, ...]]:
        """Everywhere, and then a point where estimates say that the claim fails."""
        yield ()
        row = next((row for row in self.spot_check.rows if not row.holds), None)
        if row and "lesssim" not in self.sequent.claim.ops:
            values = tuple(eq(letter, value) for letter, value in row.values if letter.op == "sym")
            if values:
                yield values

    def _empty_region(self) -> Finding | None:
        """Sampling found no point. Where there is none, every claim would have a proof."""
        hypotheses = self.sequent.hypotheses
        if self.sequent.is_contradictory(_SIDE * self.work):
            return _CONTRADICTORY
        for definition in filter(defined_by, hypotheses):
            others = Sequent(tuple(fact for fact in hypotheses if fact is not definition), definition)
            if others.unproved_conditions(_SIDE * self.work):
                reason = f"the right side of the given {plain(definition)} was not shown to be defined"
                return Finding(Status.UNKNOWN, Cause.UNDEFINED, reason)
        return None

    def _undecided(self) -> Finding:
        check = self.spot_check
        if check.looks_false or self.suspicion is Suspicion.LOOKS_FALSE:
            reason = "numerical estimates suggest that this is false, but no counterexample could be certified"
            return Finding(Status.UNKNOWN, Cause.SUSPECT, reason, spot_check=check.to_json())
        if check.count:
            unproved = _NO_PROOF.reason if Task.PROVE in self.claim.tasks else None
            return Finding(Status.TESTED, Cause.BUDGET, unproved, spot_check=check.to_json())
        if not _has_points(self.sequent.hypotheses):
            return Finding(Status.UNKNOWN, Cause.BUDGET, "no proof was found, and no point that meets the givens")
        return Finding(Status.UNKNOWN, Cause.BUDGET, "no proof was found, and the claim could not be evaluated")

    def with_repair(self, finding: Finding) -> Finding:
        candidates = []
        for repair in islice(repairs(self.claim.statement, self.claim.given), _REPAIRS):
            if repair.statement is not self.claim.statement:
                candidates.append(to_json(repair.statement))
            if not finding.help and self._holds(repair.statement, repair.given):
                changed = "" if repair.statement is self.claim.statement else f", which gives {plain(repair.statement)}"
                finding = replace(finding, help=[f"{repair.description}{changed}"])
            finding = replace(finding, repairs=list(candidates))
            self.report(finding)
        return finding

    def _holds(self, statement: Term, given: tuple[Term, ...]) -> bool:
        with suppress(MeaningError):
            repaired = Sequent(*elaborate(statement, given))
            if repaired.witness() is not None and repaired.proof(_REPAIR * self.work) is not None:
                strays = repaired.unproved(sympy_needs(statement, given), _REPAIR * self.work)
                return not strays and not repaired.unmet(Ranges(statement, given), _REPAIR * self.work)
        return False
