"""Connectives, quantifiers and equality."""

from derive.kernel.domain import domain
from derive.kernel.errors import RuleError, require
from derive.kernel.goal import Goal
from derive.kernel.rule import rule
from derive.terms import Term
from derive.terms.build import all_of, apply, conjuncts, eq, implies, is_infinite, negate
from derive.terms.operators import PROPERTIES
from derive.terms.substitution import instance, names_in, substitute


@rule
def known(goal: Goal) -> tuple[Goal, ...]:
    """The claim is a hypothesis, or plain from the signs that the hypotheses give."""
    require(goal.region.knows(goal.claim), "a claim that is plain from the hypotheses")
    return ()


@rule
def split(goal: Goal) -> tuple[Goal, ...]:
    """G |- A    G, A |- B    gives    G |- A and B"""
    require(goal.claim.op == "and", "a conjunction")
    parts = conjuncts(goal.claim)
    # Only the first part is sure to be defined with the whole, so each starts again from the hypotheses.
    return tuple(Goal((*goal.hypotheses, *parts[:i]), part, goal.lemmas) for i, part in enumerate(parts))


@rule
def intro(goal: Goal) -> tuple[Goal, ...]:
    """Assume the premise of an implication or the negation of an alternative, or take a generic value."""
    claim = goal.claim
    match claim.op:
        case "implies":
            return (goal.becomes(claim.args[1], claim.args[0]),)
        case "or":
            return (goal.becomes(claim.args[-1], *map(negate, claim.args[:-1])),)
        case "iff":
            return goal.becomes(implies(*claim.args)), goal.becomes(implies(*claim.args[::-1]))
        case "forall":
            return (goal.becomes(instance(claim, goal.region.fresh(claim.args[0].data, claim))),)
        case "not" if claim.args[0].op in ("forall", "exists"):
            letter, body = claim.args[0].args
            return (goal.becomes(apply("exists" if claim.args[0].op == "forall" else "forall", letter, negate(body))),)
        case "defined" if claim not in conjuncts(domain(claim.args[0])):
            return (goal.needs_defined(claim.args[0]),)
    raise RuleError("expected an implication, an alternative, an equivalence or a universal claim")


@rule
def witness(goal: Goal, value: Term) -> tuple[Goal, ...]:
    """G |- A(t)    gives    G |- there is an x with A(x)"""
    require(goal.claim.op == "exists", "an existential claim")
    return goal.needs_defined(value), goal.needs(instance(goal.claim, value))


@rule
def obtain(goal: Goal, fact: Term) -> tuple[Goal, ...]:
    """G, A(c) |- B for a fresh c    gives    G |- B, where G says that some x has A(x)"""
    require(fact.op == "exists" and fact in goal.region.facts, "an existential hypothesis")
    return (goal.assuming(instance(fact, goal.region.fresh(fact.args[0].data, goal.claim))),)


@rule
def instantiate(goal: Goal, fact: Term, value: Term) -> tuple[Goal, ...]:
    """G, A(t) |- B    gives    G |- B, where G says that every x has A(x)"""
    require(fact.op == "forall" and fact in goal.region.facts, "a universal hypothesis")
    return goal.needs_defined(value), goal.assuming(instance(fact, value))


@rule
def have(goal: Goal, fact: Term) -> tuple[Goal, ...]:
    """G |- A    G, A |- B    gives    G |- B"""
    return goal.using(fact, fact)


@rule
def cases(goal: Goal, condition: Term) -> tuple[Goal, ...]:
    """G, A |- B    G, not A |- B    gives    G |- B, where A is defined"""
    return goal.needs_defined(condition), goal.assuming(condition), goal.assuming(negate(condition))


@rule
def keep(goal: Goal, *facts: Term) -> tuple[Goal, ...]:
    """G |- H    H |- B    gives    G |- B"""
    new = all_of(*(fact for fact in facts if fact not in goal.region.facts))
    return goal.needs(new), Goal(conjuncts(all_of(*facts)), goal.claim, goal.lemmas)


@rule
def name(goal: Goal, letter: Term, value: Term) -> tuple[Goal, ...]:
    """G, y = t |- B for a fresh y    gives    G |- B"""
    require(letter.op == "sym" and letter.data not in goal.region.names | names_in(goal.claim, value), "a fresh letter")
    return goal.needs_defined(value), goal.assuming(eq(letter, value))


@rule
def rewrite(goal: Goal, old: Term, new: Term) -> tuple[Goal, ...]:
    """G |- s = t    G |- B(t)    gives    G |- B(s)"""
    _require_values(old, new, goal.claim)
    return goal.needs(eq(old, new)), goal.becomes(substitute(goal.claim, {old: new}))


@rule
def eliminate(goal: Goal, old: Term, new: Term) -> tuple[Goal, ...]:
    """G(s) |- s = t    G(t) |- B(t)    gives    G(s) |- B(s)"""
    _require_values(old, new, goal.claim, *goal.region.facts)
    facts = (substitute(fact, {old: new}) for fact in (*goal.region.facts, domain(new)))
    kept = tuple(fact for fact in conjuncts(all_of(*facts)) if not (fact.op == "eq" and fact.args[0] is fact.args[1]))
    return goal.needs(eq(old, new)), Goal(kept, substitute(goal.claim, {old: new}), goal.lemmas)


def _require_values(old: Term, new: Term, *formulas: Term) -> None:
    """Infinity is no value, and neither is the f(x) in `f(x) is convex`, which names a function."""
    require(not is_infinite(old) and not is_infinite(new), "an equation between numbers")
    named = (part.args[0] for formula in formulas for part in formula.walk() if part.op in PROPERTIES)
    require(old not in named, "a value, not the name of a function")
