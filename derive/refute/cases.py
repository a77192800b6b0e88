"""The ways in which a claim can fail, each a list of facts that must all hold."""

from fractions import Fraction
from itertools import islice, product

from derive.terms import build
from derive.terms.build import negate
from derive.terms.operators import RANGED
from derive.terms.term import Term

_MOST_CASES = 8
_MARGIN = Fraction(1, 1000)

Case = tuple[Term, ...]
"""The last fact is the one to hunt for, and the others narrow the region."""


def failures(claim: Term) -> list[Case]:
    return _disjuncts(negate(claim))[:_MOST_CASES]


def at_jumps(case: Case) -> list[Case]:
    """A tail probability is furthest from its bound when the threshold sits on one of the variable's values."""
    target, found = case[-1], []
    for side, wanted in zip(target.args, (False, True), strict=True) if target.op in ("le", "lt") else ():
        events = [part.args[0] for part in side.walk(into_binders=False) if part.op == "indicator"]
        events = [event for event in events if event.op in ("le", "lt") and event.free]
        for event in dict.fromkeys(events[-1:] + events[:1] + events[len(events) // 2 :][:1]):
            margin = 0 if wanted == (event.op == "le") else _MARGIN if wanted else -_MARGIN
            found.append((build.eq(build.add(event.args[0], margin), event.args[1]), *case))
    return found


def _disjuncts(formula: Term) -> list[Case]:
    if formula.op == "not" and formula.args[0].op == "iff":
        first, second = formula.args[0].args[0], formula.args[0].args[-1]
        return _disjuncts(build.all_of(first, negate(second))) + _disjuncts(build.all_of(second, negate(first)))
    if formula.op == "or":
        return [case for part in formula.args for case in _disjuncts(part)]
    if formula.op == "and":
        choices = islice(product(*map(_disjuncts, formula.args)), _MOST_CASES)
        joined = (tuple(fact for case in choice for fact in case) for choice in choices)
        # An equation is met by solving it, so it goes with the region whenever something else can be hunted for.
        return [tuple(sorted(case, key=lambda fact: fact.op != "eq")) for case in joined]
    return [(formula,)]


def proper_ranges(hypotheses: tuple[Term, ...], claim: Term) -> tuple[Term, ...]:
    """Nobody who writes a sum from 1 to n, and says nothing of n, means a negative n."""
    if not claim.ops & RANGED:
        return ()
    constrained = frozenset().union(*(fact.free for fact in hypotheses if not fact.ops & RANGED))
    facts = []
    for part in claim.walk(into_binders=False):
        if part.op in RANGED:
            ends = part.args[2:]
            letters = ends[0].free | ends[1].free
            if letters and not letters & constrained:
                facts += [build.integer(end) for end in ends if end.free]
                facts += [] if any(map(build.is_infinite, ends)) else [build.le(*ends)]
    return tuple(dict.fromkeys(facts))
