"""Plans that prove a fact about a generic number, and then use it."""

from derive.kernel.plan import Plan
from derive.terms import Term
from derive.terms.build import TRUE, apply, implies, sym
from derive.terms.substitution import substitute

GENERIC = sym("y")


def with_instance(premise: Term, conclusion: Term, value: Term, proof: Plan | None, then: Plan | None) -> Plan:
    """Prove premise => conclusion for every GENERIC, and go on with the conclusion at the value."""
    general = apply("forall", GENERIC, implies(premise, conclusion))
    if premise is not TRUE:
        then = Plan("have", (substitute(premise, {GENERIC: value}),), (None, then))
    return Plan(
        "have", (general,), (Plan("keep", (), (None, proof)), Plan("instantiate", (general, value), (None, then)))
    )
