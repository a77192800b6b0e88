"""The likely repairs of a false step. They have only survived sampling: prove one before offering it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, filterfalse, islice
from statistics import median

from derive.notation import plain
from derive.refute import edits
from derive.refute.assumptions import Unknowns
from derive.refute.counterexample import certify
from derive.refute.edits import Edit, Site
from derive.refute.finding import Effort, find_counterexample
from derive.refute.fitting import RATION, Fitter
from derive.sampling import Sampler
from derive.sampling.models import OBJECTS
from derive.terms import build
from derive.terms.elaboration import MeaningError, elaborate
from derive.terms.operators import COMPARISONS, REVERSED
from derive.terms.substitution import names_in
from derive.terms.term import Term

_WEAKENED = {"lt": "le", "gt": "ge"}
_SIGNS = {"le": "<=", "ge": ">=", "lt": "<", "gt": ">"}
_MOST_REPAIRS = 4
_WORK = 4000
"""Each kind of candidate is tried until the sizes add up to this."""
_MODEL_COST = 2
_SLOW_COST = 8
_SLOW_OPS = frozenset({"integral", "limit", "sup", "inf", "infinity"})
_LOOSEST = 0.16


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


def sift(statement: Term, given: Sequence[Term], variants: Sequence[Term]) -> list[Term]:
    """The first few variants of a false statement that survive sampling. Those of an inequality must be tight."""
    try:
        search = _Search(statement, tuple(given))
    except MeaningError:
        return []
    return [repair.statement for repair in islice(search.among(variants), _MOST_REPAIRS)]


class _Search:
    def __init__(self, statement: Term, given: tuple[Term, ...]) -> None:
        self.statement, self.given, self.sampler = statement, given, Sampler()
        self.hypotheses, self.claim = elaborate(statement, given)
        self.unknowns = Unknowns(statement, self.hypotheses, self.claim)
        self.seen = {(statement, given)}
        quickly = find_counterexample(self.hypotheses, self.claim, Effort.QUICK)
        self.known = quickly or find_counterexample(self.hypotheses, self.claim, Effort.THOROUGH)
        self.slow = bool(self.claim.ops & _SLOW_OPS) or any(fact.op == "law" for fact in self.hypotheses)
        self.cost = self.claim.size * (_SLOW_COST if self.slow else _MODEL_COST if self.claim.ops & OBJECTS else 1)

    def survivors(self) -> Iterator[Repair]:
        """An edit that makes an identity is strong evidence. One that only loosens an inequality is weak."""
        statement, unknowns = self.statement, self.unknowns
        if statement.op in REVERSED:
            for repair in self._tested(self._common_edits(Term("eq", statement.args))):
                if statement.op not in _WEAKENED:
                    yield replace(repair, statement=Term(statement.op, repair.statement.args))
            yield from self._tested(_relations(statement))
            yield from self._assumed(unknowns.usual_assumptions())
            yield from self._tightest(self._common_edits(statement))
            yield from self._assumed(unknowns.other_assumptions())
            yield from self._tightest(self._rare_edits(statement, loosening=False))
        elif statement.op == "eq":
            yield from self._tested(self._common_edits(statement))
            yield from self._assumed(unknowns.usual_assumptions())
            yield from self._tested(self._rare_edits(statement, loosening=True))
            yield from self._tested(_relations(statement))
            yield from self._assumed(unknowns.other_assumptions())
        elif statement.op in ("iff", "implies"):
            both_ways = Term("iff", statement.args)
            for repair in chain(
                self._tested(chain(_relations(both_ways), self._common_edits(both_ways))),
                self._tested(self._rare_edits(both_ways, loosening=True)),
            ):
                yield replace(repair, statement=Term(statement.op, repair.statement.args))
            yield from self._assumed(unknowns.usual_assumptions())
            yield from self._tested(chain(_implications(statement), _relations(statement)))
            yield from self._assumed(unknowns.other_assumptions())
        else:
            yield from self._tested(_relations(statement))
            yield from self._assumed(chain(unknowns.usual_assumptions(), unknowns.other_assumptions()))

    def among(self, variants: Sequence[Term]) -> Iterator[Repair]:
        candidates = islice((Edit(each, "") for each in variants), 4 * _WORK // self.cost)
        return self._tightest(candidates) if self.statement.op in REVERSED else self._tested(candidates)

    def _sites(self, statement: Term) -> list[Site]:
        """When there are too many, the outer ones."""
        sites = list(edits.sites(statement))
        kept = sorted(sites, key=lambda site: site.depth)[: 2 * _WORK // self.cost]
        return [site for site in sites if site in kept]

    def _common_edits(self, statement: Term) -> Iterator[Edit]:
        fitter = Fitter(self.given, self.sampler)
        sites = self._sites(statement)
        for kind in (edits.sign_edits, edits.index_edits, fitter.numbers, edits.exponent_edits):
            yield from islice((edit for site in sites for edit in kind(site)), _WORK // self.cost)
        if not self.slow:
            yield from fitter.lost_terms(statement, self.unknowns.scalars[:3])

    def _rare_edits(self, statement: Term, *, loosening: bool) -> Iterator[Edit]:
        letters, mentioned = self.unknowns.scalars, names_in(*self.given)
        sites, uses = self._sites(statement), Counter(site.term for site in edits.sites(statement))
        strays = [letter for letter in letters if loosening or (uses[letter] == 1 and letter.data not in mentioned)]
        found = chain(
            (edit for site in sites if site.term in strays for edit in edits.letter_edits(site, letters)),
            (edit for site in sites for edit in edits.function_edits(site, letters)),
            (edit for site in sites if loosening for edit in edits.shape_edits(site)),
        )
        return islice(found, 6 * _WORK // self.cost)

    def _assumed(self, facts: Iterator[Term]) -> Iterator[Repair]:
        candidates = (Repair(self.statement, (*self.given, fact), f"holds if {plain(fact)}") for fact in facts)
        surviving = filter(self._survives, islice(candidates, 4 + _WORK // self.cost))
        return islice(filterfalse(self._pins_down, surviving), 1)

    def _tested(self, candidates: Iterator[Edit]) -> Iterator[Repair]:
        surviving = (edit for edit in candidates if self._survives(Repair(edit.statement, self.given, edit.cause)))
        return (Repair(edit.statement, self.given, edit.description) for edit in surviving)

    def _tightest(self, candidates: Iterator[Edit]) -> Iterator[Repair]:
        ranked = sorted((self._slack(repair), at, repair) for at, repair in enumerate(self._tested(candidates)))
        return (repair for slack, _, repair in ranked if slack < _LOOSEST)

    def _slack(self, repair: Repair) -> float:
        """The room that an inequality has where it is tightest, and a little of its usual room."""
        hypotheses, claim = elaborate(repair.statement, repair.given)
        size = build.add(*(build.apply("abs", side) for side in claim.args))
        found = self.sampler.values(hypotheses, build.div(build.sub(*claim.args), size))
        shares = [abs(value) for value in found if value is not None]
        return min(shares) + median(shares) / 8 if shares else 1.0

    def _survives(self, repair: Repair) -> bool:
        if (repair.statement, repair.given) in self.seen or len(set(repair.statement.args)) < len(self.statement.args):
            return False
        self.seen.add((repair.statement, repair.given))
        try:
            hypotheses, claim = elaborate(repair.statement, repair.given)
        except MeaningError:
            return False
        if (claim.op in COMPARISONS) != (self.claim.op in COMPARISONS):
            return False
        if (self.known and certify(self.known, hypotheses, claim)) or self.sampler.looks_false(hypotheses, claim):
            return False
        return self._is_meaningful(hypotheses, claim, repair.given == self.given) and not find_counterexample(
            hypotheses, claim, Effort.QUICK
        )

    def _is_meaningful(self, hypotheses: tuple[Term, ...], claim: Term, same_region: bool) -> bool:
        """The region must not have shrunk to a point, nor the claim have lost its domain."""
        if claim.op in ("implies", "iff"):
            return bool(self.sampler.points((*hypotheses, claim.args[0]), claim))
        if claim.op not in COMPARISONS:
            return len(self.sampler.points(hypotheses, claim)) > 2

        def defined(facts: tuple[Term, ...], comparison: Term) -> int:
            return sum(value is not None for value in self.sampler.values(facts, build.add(*comparison.args), RATION))

        before = defined(self.hypotheses if same_region else hypotheses, self.claim)
        return defined(hypotheses, claim) >= max(0.7 * before, 3 if claim.free and not self.slow else 1)

    def _pins_down(self, repair: Repair) -> bool:
        """Whether the added hypothesis leaves something a single value, as x <= 0 does beside x >= 0."""
        for fact in build.conjuncts(repair.given[-1]):
            if fact.op in ("le", "ge", "eq"):
                item = fact.args[0].args[0] if fact.args[0].op == "E" else fact.args[0]
                if not self.sampler.looks_false(*elaborate(build.eq(item, fact.args[1]), repair.given)):
                    return True
        return False


def _relations(statement: Term) -> Iterator[Edit]:
    def related(op: str, description: str) -> Edit:
        return Edit(Term(op, statement.args), description)

    op = statement.op
    if op in _WEAKENED:
        yield related(_WEAKENED[op], f"equality is possible: {_SIGNS[op]} should be {_SIGNS[_WEAKENED[op]]}")
    if op in REVERSED:
        yield related(REVERSED[op], f"the direction: {_SIGNS[op]} should be {_SIGNS[REVERSED[op]]}")
    if op == "eq":
        yield from (related(new, f"it is an inequality: = should be {_SIGNS[new]}") for new in ("le", "ge"))
    if op in ("and", "implies", "iff"):
        for at in reversed(range(op != "and", len(statement.args))):
            for edit in _relations(statement.args[at]):
                yield Edit(edits.with_arg(statement, at, edit.statement), edit.description)


def _implications(statement: Term) -> Iterator[Edit]:
    yield Edit(Term("implies", statement.args), "only the forward implication holds")
    yield Edit(Term("implies", statement.args[::-1]), "only the backward implication holds")
