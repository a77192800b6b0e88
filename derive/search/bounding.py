"""Putting a bound in the place of a subterm."""

from derive.kernel.goal import Goal
from derive.kernel.plan import Plan
from derive.kernel.region import Region
from derive.kernel.signs import NONPOSITIVE
from derive.search.engine import Search
from derive.search.script import complete
from derive.terms import Term
from derive.terms.build import ONE, add, exp, le, log, mul, power, sub
from derive.terms.substitution import substitute

_RISING = frozenset({"add", "exp", "log", "min", "max", "sum", "product", "maximum", "minimum", "expect", "integral"})
_RISING |= {"sinh", "tanh", "atan", "floor", "ceiling", "inf", "sup"}


def directions(region: Region, term: Term, part: Term) -> set[int]:
    """A guess at whether the term rises (1) or falls (-1) with the part. Unknown signs count as positive."""
    if term is part:
        return {1}
    found: set[int] = set()
    for place, arg in enumerate(term.args):
        inner = directions(region, arg, part) if part.free <= arg.free else set()
        if not inner or term.op in _RISING:
            found |= inner
        elif term.op == "mul" or (term.op == "pow" and place == 0):
            others = mul(*term.args[:place], *term.args[place + 1 :])
            found |= {-direction for direction in inner} if region.sign(others) <= NONPOSITIVE else inner
        else:
            found |= {1, -1}
    return found


def wants_upper_bound(goal: Goal, part: Term) -> bool:
    return goal.claim.op in ("le", "lt") and -1 in directions(goal.region, goal.gap, part)


def wants_lower_bound(goal: Goal, part: Term) -> bool:
    return goal.claim.op in ("le", "lt") and 1 in directions(goal.region, goal.gap, part)


def with_bound(goal: Goal, part: Term, bound: Term, source: Plan | None) -> Plan:
    """Prove the claim with the bound in the place of the part, and then the claim from that and the bound's source."""
    bounded = substitute(goal.claim, {part: bound})
    changed = [side for side in (0, 1) if bounded.args[side] is not goal.claim.args[side]]
    if len(changed) == 1 and part not in goal.claim.args:
        sides = goal.claim.args[changed[0]], bounded.args[changed[0]]
        source = Plan("have", (le(*sides[:: 1 - 2 * changed[0]]),), (source,))
    return Plan("have", (bounded,), (None, source))


def congruence(smaller: Term, larger: Term) -> Plan | None:
    """For two terms that differ in one place, compare what stands there."""
    pairs = [pair for pair in zip(smaller.args, larger.args, strict=False) if pair[0] is not pair[1]]
    if smaller is larger:
        return None
    if smaller.op == larger.op == "pow" and smaller.args[1] is larger.args[1]:
        roots = (power(side, power(smaller.args[1], -1)) for side in (smaller, larger))
        return Plan("have", (le(*pairs[0]),), (None, Plan("increasing", tuple(roots))))
    if smaller.op == larger.op and smaller.op in ("exp", "log"):
        inverse = exp if smaller.op == "log" else log
        return Plan("have", (le(*pairs[0]),), (None, Plan("increasing", (inverse(smaller), inverse(larger)))))
    if smaller.op not in ("add", "mul"):
        return None
    others = larger.args if larger.op == smaller.op else (larger,)
    shared, join = [part for part in smaller.args if part in others], add if smaller.op == "add" else mul
    rests = [join(*(part for part in parts if part not in shared)) for parts in (smaller.args, others)]
    weight = mul(*shared) if smaller.op == "mul" else ONE
    scaled = Plan("factors", (weight, sub(rests[1], rests[0])))
    return Plan("have", (le(*rests),), (None, scaled)) if shared else None


def eagerly(goal: Goal, search: Search, plan: Plan) -> Plan:
    """If the bound in a plan by `with_bound` plainly suffices, its side conditions get an allowance of their own."""
    remaining = search.subgoals(goal, plan.rule, *plan.args)
    if remaining and complete(remaining[0], None, search, allowance=0):
        return complete(goal, plan, search) or plan
    return plan
