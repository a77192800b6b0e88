"""The likely repairs of a false step. They have only survived sampling: prove one before offering it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from statistics import median

from derive.notation import plain
from derive.refute import edits
from derive.refute.assumptions import letters_of, likely_assumptions
from derive.refute.edits import Edit
from derive.refute.finding import Effort, find_counterexample
from derive.refute.fitting import Fitter
from derive.sampling import Sampler
from derive.terms import build
from derive.terms.elaboration import MeaningError, elaborate
from derive.terms.term import Term

_REVERSED = {"le": "ge", "ge": "le", "lt": "gt", "gt": "lt"}
_WEAKENED = {"lt": "le", "gt": "ge"}
_SIGNS = {"le": "<=", "ge": ">=", "lt": "<", "gt": ">"}
_MOST_REPAIRS = 4
_WORK = 9000
"""Candidates are tried until their sizes add up to this."""
_MODEL_COST = 4


@dataclass(frozen=True)
class Repair:
    statement: Term
    given: tuple[Term, ...]
    """All the givens, with any that the repair adds at the end."""
    description: str


def repairs(statement: Term, given: Sequence[Term]) -> Iterator[Repair]:
    """The most likely first. Both arguments are in written forms, and so are the repairs."""
    try:
        search = _Search(statement, tuple(given))
    except MeaningError:
        return iter(())
    return islice(search.survivors(), _MOST_REPAIRS)


class _Search:
    def __init__(self, statement: Term, given: tuple[Term, ...]) -> None:
        self.statement, self.given, self.sampler = statement, given, Sampler()
        self.hypotheses, self.claim = elaborate(statement, given)
        self.work, self.seen = _WORK, {(statement, given)}
        self.sites = list(edits.sites(statement))
        self.letters = letters_of(statement)

    def survivors(self) -> Iterator[Repair]:
        """An edit that makes an identity is strong evidence. One that only loosens an inequality is weak."""
        if self.statement.op in _REVERSED:
            yield from self._tested(self._relations(self.statement))
            yield from self._assumed(strong=True)
            yield from self._tightest(chain(self._common_edits(), self._rare_edits()))
        else:
            yield from self._tested(self._common_edits())
            yield from self._assumed(strong=True)
            yield from self._tested(self._rare_edits())
            yield from self._tested(self._relations(self.statement))
        yield from self._assumed(strong=False)

    def _relations(self, statement: Term) -> Iterator[Edit]:
        def related(op: str, description: str) -> Edit:
            return Edit(Term(op, statement.args), description)

        op = statement.op
        if op in _WEAKENED:
            yield related(_WEAKENED[op], f"equality is possible: {_SIGNS[op]} should be {_SIGNS[_WEAKENED[op]]}")
        if op in _REVERSED:
            yield related(_REVERSED[op], f"the direction: {_SIGNS[op]} should be {_SIGNS[_REVERSED[op]]}")
        if op == "eq":
            yield from (related(new, f"it is an inequality: = should be {_SIGNS[new]}") for new in ("le", "ge"))
        if op in ("and", "implies", "iff"):
            for at in reversed(range(len(statement.args))):
                for edit in self._relations(statement.args[at]):
                    yield Edit(edits.with_arg(statement, at, edit.statement), edit.description)
        if op == "iff":
            yield related("implies", "only the forward implication holds")
        if op in ("iff", "implies"):
            yield Edit(Term("implies", statement.args[::-1]), "only the backward implication holds")

    def _common_edits(self) -> Iterator[Edit]:
        fitter = Fitter(self.given, self.sampler)
        for kind in (edits.sign_edits, fitter.numbers, edits.index_edits, edits.exponent_edits):
            for site in self.sites:
                if self.work > 0:
                    self.work -= self.claim.size
                    yield from kind(site)
        yield from fitter.lost_terms(self.statement, self.letters[:3] if self.work > 0 else ())

    def _rare_edits(self) -> Iterator[Edit]:
        return (edit for site in self.sites if self.work > 0 for edit in edits.other_edits(site, self.letters))

    def _assumed(self, *, strong: bool) -> Iterator[Repair]:
        """Signs and independence are often left unsaid. Other conditions more often hide the real slip."""
        for fact in likely_assumptions(self.statement, self.hypotheses, self.claim):
            usual = all(
                part.op in ("declare", "eq", "ne") or part.args[1] is build.ZERO for part in build.conjuncts(fact)
            )
            if (usual and fact.op != "le") == strong:
                repair = Repair(self.statement, (*self.given, fact), f"holds if {plain(fact)}")
                if self._survives(repair, extra_work=True):
                    yield repair
                    return

    def _tested(self, candidates: Iterator[Edit]) -> Iterator[Repair]:
        return filter(self._survives, (Repair(edit.statement, self.given, edit.description) for edit in candidates))

    def _tightest(self, candidates: Iterator[Edit]) -> Iterator[Repair]:
        ranked = sorted(((self._slack(repair), at, repair) for at, repair in enumerate(self._tested(candidates))))
        return (repair for slack, _, repair in ranked if slack < 0.5)

    def _slack(self, repair: Repair) -> float:
        """The room that an inequality has where it is tightest, and a little of its usual room."""
        hypotheses, claim = elaborate(repair.statement, repair.given)
        if claim.op not in ("le", "lt"):
            return 0.0
        size = build.add(*(build.apply("abs", side) for side in claim.args))
        shares = [
            abs(v) for v in self.sampler.values(hypotheses, build.div(build.sub(*claim.args), size)) if v is not None
        ]
        return min(shares) + median(shares) / 10 if shares else 1.0

    def _survives(self, repair: Repair, *, extra_work: bool = False) -> bool:
        if (repair.statement, repair.given) in self.seen or (self.work <= 0 and not extra_work):
            return False
        self.seen.add((repair.statement, repair.given))
        try:
            hypotheses, claim = elaborate(repair.statement, repair.given)
        except MeaningError:
            return False
        self.work -= claim.size * (_MODEL_COST if claim.ops & {"at", "call"} else 1)
        if (
            len(claim.args) == 2
            and claim.args[0] is claim.args[1]
            and repair.statement.args[0] is repair.statement.args[1]
        ):
            return False
        if self.sampler.looks_false(hypotheses, claim):
            return False
        return self._is_meaningful(hypotheses, claim) and not find_counterexample(hypotheses, claim, Effort.QUICK)

    def _is_meaningful(self, hypotheses: tuple[Term, ...], claim: Term) -> bool:
        """The region must not have shrunk to a point, nor the claim have lost its domain."""
        if claim.op not in ("eq", "le", "lt"):
            return len(self.sampler.points(hypotheses, claim)) > 2
        values = self.sampler.values(hypotheses, build.sub(*claim.args))
        defined = [value for value in values if value is not None]
        before = self.sampler.values(hypotheses, build.sub(*self.claim.args)) if len(self.claim.args) == 2 else values
        enough = 0.8 * len(values) * sum(value is not None for value in before) / max(len(before), 1)
        return len(defined) >= max(enough, 3 if claim.free else 1)
