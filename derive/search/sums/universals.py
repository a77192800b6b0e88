"""Instances of universal hypotheses, at the indices and arguments that a goal speaks of."""

from collections.abc import Iterator
from itertools import islice, product

from derive.kernel.domain import domain
from derive.kernel.goal import Goal
from derive.kernel.plan import Plan
from derive.kernel.rules.lemmas import at_values
from derive.search.script import Script
from derive.search.shapes import solve_for
from derive.search.sums.views import (
    has_unknowns,
    normal_or_none,
    stated,
)
from derive.terms import Term
from derive.terms.build import TRUE, all_of
from derive.terms.inspection import letters_of
from derive.terms.operators import COMPARISONS, SCOPE
from derive.terms.substitution import names_in

_MOST_INSTANCES = 12


def _free_arguments(term: Term, bound: frozenset[str] = frozenset()) -> Iterator[tuple[tuple[object, ...], Term]]:
    """The arguments of unknown functions and sequences that hold no bound letter, each with its slot."""
    if term.op in ("at", "call"):
        slots = (((term.op, term.data, place), arg) for place, arg in enumerate(term.args))
        yield from (pair for pair in slots if not pair[1].free & bound and pair[1].op != "vector")
    for place, arg in enumerate(term.args):
        if not arg.ops.isdisjoint(("at", "call")):
            yield from _free_arguments(arg, bound | term.args[0].free if place < SCOPE.get(term.op, 0) else bound)


def matches(goal: Goal, fact: Term) -> Iterator[tuple[Term, ...]]:
    """Values at which a universal hypothesis speaks of the terms at hand, and its premises hold."""
    region = goal.region
    letters: list[Term] = []
    for letter in letters_of(fact):
        letters.append(region.fresh(letter.data, goal.claim, *letters))
    conclusion = at_values(fact, tuple(letters))[1]
    if conclusion.op not in COMPARISONS:
        return
    targets = list(dict.fromkeys(pair for term in (goal.claim, *stated(goal)) for pair in _free_arguments(term)))
    patterns, options = list(dict.fromkeys(_free_arguments(conclusion))), []
    for letter in letters:
        own = [(slot, arg) for slot, arg in patterns if arg.free & names_in(*letters) == letter.free]
        solved = (solve_for(region, arg, value, letter) for slot, arg in own for at, value in targets if at == slot)
        written = [value for _, value in targets]
        tidied = (each if each in written else normal_or_none(region, each) for each in solved if each)
        options.append(dict.fromkeys(filter(None, tidied)))
    for values in islice(product(*options), 2 * _MOST_INSTANCES):
        premises, found = at_values(fact, values)
        is_new = found not in region.facts and found.args[0] is not found.args[1]
        if is_new and region.knows(all_of(*premises)):
            yield values


def is_matched_by_the_kernel(fact: Term) -> bool:
    """Whether the fact is about plain entries such as a_i, which every rule sees at the indices at hand."""
    letters = letters_of(fact)
    conclusion = at_values(fact, tuple(letters))[1]
    plain = all(arg in letters or not arg.free & names_in(*letters) for _, arg in _free_arguments(conclusion))
    return plain and conclusion.ops.isdisjoint(SCOPE)


def instantiate(script: Script) -> bool:
    """Add the instances of universal hypotheses that the kernel would not see by itself."""
    goal, found = script.goal, list[Plan]()
    targets = (arg for term in (goal.claim, *stated(goal)) for _, arg in _free_arguments(term))
    partial = {arg for arg in targets if domain(arg) is not TRUE}
    for fact in (fact for fact in goal.hypotheses if fact.op == "forall" and has_unknowns(fact)):
        if partial or not is_matched_by_the_kernel(fact):
            found += (Plan("special_case", (fact, *values)) for values in matches(goal, fact))
    return script.apply_each(found[:_MOST_INSTANCES])
