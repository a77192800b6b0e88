"""Putting a bound in the place of a subterm."""

from derive.kernel.goal import Goal
from derive.kernel.plan import Plan
from derive.kernel.region import Region
from derive.kernel.signs import NONPOSITIVE
from derive.terms import Term
from derive.terms.build import mul
from derive.terms.substitution import substitute

_RISING = frozenset({"add", "exp", "log", "min", "max", "sum", "product", "maximum", "minimum", "expect", "integral"})
_RISING |= {"sinh", "tanh", "atan", "floor", "ceiling", "inf", "sup"}


def directions(region: Region, term: Term, part: Term) -> set[int]:
    """A guess at whether the term rises (1) or falls (-1) with the part. A factor of unknown sign counts as positive."""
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


def with_bound(goal: Goal, part: Term, bound: Term, source: Plan) -> Plan:
    """Prove the claim with the bound in the place of the part, and then the claim from that and the bound's source."""
    return Plan("have", (substitute(goal.claim, {part: bound}),), (None, source))
