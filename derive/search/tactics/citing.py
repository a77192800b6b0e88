"""Using a lemma: one that the author cites, one from the library, or a hypothesis about all real numbers."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from weakref import WeakSet

from derive.kernel.binders import with_body
from derive.kernel.dependence import almost, mean, outcome_for
from derive.kernel.goal import Goal, Lemma
from derive.kernel.plan import Plan
from derive.kernel.rules.lemmas import at_values, instantiated
from derive.library import CitedLemma, LibraryLemma
from derive.search.bounding import eagerly, wants_lower_bound, wants_upper_bound, with_bound
from derive.search.engine import Search
from derive.search.instances import Instances, Pattern, anchors, pattern_of
from derive.search.matching import Values, heads, is_unknown, marked, unmarked
from derive.search.probability.means import value_of
from derive.search.probability.preparation import spell_out_declarations
from derive.search.probability.variables import is_probability, is_random
from derive.search.script import Script, defined_then
from derive.search.tactic import tactic
from derive.terms import Term
from derive.terms.build import MINUS_ONE, ONE, ZERO, between, in_range, integer, le, sym
from derive.terms.inspection import conclusion_of, letters_of
from derive.terms.substitution import instance, substitute

_TELLTALE = frozenset({"expect", "indicator", "sum", "cosh"})
"""A result is tried only on claims that share these operators with it."""

_started: WeakSet[Search] = WeakSet()


@dataclass(frozen=True)
class _Source:
    pattern: Pattern
    use: Callable[[Values], Plan]
    """The step that adds an instance to the hypotheses."""


def _application(lemma: Lemma, values: Values) -> Plan:
    return Plan(
        "lemma", (sym(lemma.name), *(part for pair in values.items() if pair[0] is not pair[1] for part in pair))
    )


def _of_lemma(lemma: Lemma) -> _Source:
    return _Source(pattern_of(lemma), lambda values: _application(lemma, values))


def _of_fact(fact: Term) -> _Source:
    letters = letters_of(fact)
    premises, conclusion = at_values(fact, tuple(map(marked, letters)))
    return _Source(
        Pattern(premises, conclusion),
        lambda values: Plan("special_case", (fact, *(values.get(letter, letter) for letter in letters))),
    )


def _cite(script: Script, lemma: Lemma) -> None:
    """With the result's own letters, or with the values that the author suggests."""
    values = dict(lemma.suggested) if isinstance(lemma, CitedLemma) else {}
    goal, fact, w = script.goal, instantiated(lemma.claim, values), outcome_for(script.goal)
    if fact.free and not fact.free & (goal.region.names | goal.claim.free):
        return
    if not is_random(fact, w):
        script.apply(_application(lemma, values))
        return
    # A result about numbers, cited at a random variable, holds almost surely and so also on average.
    each = Plan("generic_outcome", (), (_application(lemma, values),))
    if script.apply(Plan("have", (almost(w, fact),), (each,))) and fact.op in ("le", "eq"):
        left, right = (mean(w, side) for side in fact.args)
        compare = Plan("termwise", (ZERO, ONE, right, MINUS_ONE, left))
        averaged, evaluated = (fact.with_args((left, bound)) for bound in (right, value_of(goal, right)))
        script.apply(Plan("have", (evaluated,), (Plan("have", (averaged,), (compare,)),)))


def prepared(script: Script) -> Script:
    """The first steps of a search: what its declarations imply, and each result that the author cites."""
    _started.add(script.search)
    goal = script.goal
    if "expect" in goal.claim.ops:
        spell_out_declarations(script)
    for lemma in goal.lemmas:
        if not isinstance(lemma, LibraryLemma):
            _cite(script, lemma)
    return script


@tactic(cost=0, order=-1, routine=True, decisive=True)
def prepare(goal: Goal, search: Search) -> Iterator[Plan]:
    if search not in _started and (script := prepared(Script(goal, search))).steps:
        yield script.plan(defined_then(script.goal, None))


def _fact_of(goal: Goal, search: Search, step: Plan) -> tuple[Term, ...]:
    """What the step adds to the hypotheses."""
    remaining = search.subgoals(goal, step.rule, *step.args)
    return tuple(fact for fact in remaining[-1].hypotheses if fact not in goal.region.facts) if remaining else ()


def _bounds(goal: Goal, search: Search, source: _Source, target: Term, above: bool) -> Iterator[tuple[Term, Plan]]:
    """Bounds on the target, each with the steps that add it to the hypotheses."""
    for comparison in source.pattern.comparisons():
        for side in (0, 1) if comparison.op == "eq" else (0 if above else 1,):
            if "expect" in comparison.ops - comparison.args[side].ops:
                continue
            for values in Instances(goal, source.pattern).at(comparison.args[side], target):
                step, marks = source.use(values), {marked(unknown): value for unknown, value in values.items()}
                own, bound = (_unmarked(instantiated(comparison.args[at], marks)) for at in (side, 1 - side))
                if is_probability(target) and own is not target:
                    step = Plan("inclusion", (target, own) if above else (own, target), (None, None, step))
                yield bound, step
    if target.op in ("sum", "product", "integral"):
        index = goal.region.fresh(target.args[0].data, goal.claim)
        ends, body = target.args[2:], instance(target, index)
        inside = goal.assuming(
            between(index, *ends, strict=True) if target.op == "integral" else in_range(index, *ends)
        )
        for part in anchors(body):
            for bound, step in _bounds(inside, search, source, part, above):
                whole = with_body(target, index, substitute(body, {part: bound}))
                low, high = (target, whole) if above else (whole, target)
                if target.op == "product":
                    yield whole, Plan("factorwise", (le(low, high),), (None, step))
                else:
                    termwise = Plan("termwise", (ZERO, ONE, high, MINUS_ONE, low), (None, step))
                    yield whole, Plan("have", (le(low, high),), (termwise,))


def _unmarked(term: Term) -> Term:
    return instantiated(term, {head: unmarked(head) for head in heads([term]) if is_unknown(head)})


def _uses(goal: Goal, search: Search, source: _Source) -> Iterator[Plan]:
    instances, seen = Instances(goal, source.pattern), set()

    def is_new(step: Plan) -> bool:
        is_first = step not in seen
        seen.add(step)
        return is_first and bool(_fact_of(goal, search, step))

    search.spend(1)
    yield from filter(is_new, map(source.use, instances.of_claim()))
    targets = anchors(goal.claim)[:8] if goal.is_comparison else []
    for target in targets:
        for above, wanted in ((True, wants_upper_bound), (False, wants_lower_bound)):
            for bound, step in _bounds(goal, search, source, target, above) if wanted(goal, target) else ():
                if step not in seen:
                    seen.add(step)
                    yield eagerly(goal, search, with_bound(goal, target, bound, step))
    for comparison in source.pattern.comparisons():
        inner = [anchor for anchor in anchors(comparison) if anchor not in comparison.args or goal.claim.op == "eq"]
        for anchor in inner[:2] if "expect" not in comparison.ops or comparison.op == "eq" else ():
            for target in targets:
                yield from filter(is_new, map(source.use, instances.at(anchor, target)))


@tactic(cost=1, order=2, routine=True)
def cited_result(goal: Goal, search: Search) -> Iterator[Plan]:
    for lemma in goal.lemmas:
        if not isinstance(lemma, LibraryLemma) and not (isinstance(lemma, CitedLemma) and lemma.suggested):
            yield from _uses(goal, search, _of_lemma(lemma))


@tactic(cost=1, order=3, routine=True)
def general_hypothesis(goal: Goal, search: Search) -> Iterator[Plan]:
    """Such as a bound on a generating function, or on a tail, at every point."""
    for fact in goal.hypotheses if "expect" in goal.claim.ops else ():
        is_general = any(integer(letter) not in fact.walk() for letter in letters_of(fact))
        if (
            is_general
            and "expect" in fact.ops
            and (conclusion_of(fact).op == "defined") == (goal.claim.op == "defined")
        ):
            yield from _uses(goal, search, _of_fact(fact))


def _library(goal: Goal, search: Search, *, assumed: bool) -> Iterator[Plan]:
    for lemma in goal.lemmas if goal.is_comparison else ():
        is_offered = isinstance(lemma, LibraryLemma) and lemma.is_assumed == assumed
        if is_offered and lemma.claim.ops & _TELLTALE <= goal.claim.ops:
            yield from _uses(goal, search, _of_lemma(lemma))


@tactic(cost=1, order=3, routine=True)
def derived_result(goal: Goal, search: Search) -> Iterator[Plan]:
    yield from _library(goal, search, assumed=False)


@tactic(cost=2, order=3, routine=True)
def assumed_result(goal: Goal, search: Search) -> Iterator[Plan]:
    yield from _library(goal, search, assumed=True)
