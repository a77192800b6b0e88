"""Steps that restate a comparison, weaken it, or add a fact about counting."""

from derive.kernel.counting import COUNTING_FACTS
from derive.kernel.goal import Goal
from derive.kernel.plan import Plan
from derive.kernel.signs import NONNEGATIVE
from derive.search.script import Script, then
from derive.terms import Term
from derive.terms.build import (
    ONE,
    ZERO,
    apply,
    eq,
    le,
    mul,
    sub,
    sym,
)
from derive.terms.substitution import substitute


def weaken(script: Script, gap: Term, part: Term, bound: Term, source: Plan | None) -> Term | None:
    """Put a bound for a part in which the gap is linear, and return the new gap. The source proves the bound."""
    region, relation = script.goal.region, script.goal.claim.op
    weight = region.algebra.normal(sub(substitute(gap, {part: ONE}), substitute(gap, {part: ZERO})))
    sign = 1 if region.sign(weight) <= NONNEGATIVE else -1
    factors, weaker = (mul(sign, weight), mul(sign, sub(part, bound))), substitute(gap, {part: bound})
    step = Plan(
        "transitive", (le(0, mul(*factors)), apply(relation, 0, weaker)), (Plan("factors", factors, (None, source)),)
    )
    return weaker if script.apply(step) and script.settle() else None


def restated(goal: Goal, claim: Term) -> Plan:
    """Go on with another way to write the same comparison."""
    return then(goal, Plan("transitive", (eq(0, 0), claim)), Plan("algebra"), None)


def counting_fact(name: str, *values: Term) -> tuple[Plan, Term]:
    """The step that adds a row of the table, and the fact that it adds."""
    row = COUNTING_FACTS[name]
    return Plan("counting_fact", (sym(name), *values)), substitute(
        row.fact, dict(zip(row.letters, values, strict=True))
    )
