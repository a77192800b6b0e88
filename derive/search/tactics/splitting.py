"""Splitting a claim into factors or terms, and a region into cases."""

from collections.abc import Iterator

from derive.kernel import polynomial as poly
from derive.kernel.goal import Goal
from derive.kernel.plan import Plan
from derive.kernel.region import atoms
from derive.kernel.rules.algebra import essential_factors
from derive.kernel.signs import NONNEGATIVE, NONZERO
from derive.search.engine import Search
from derive.search.shapes import collected, core, has_binders, is_scalar, monomial_term, transcendental_atoms
from derive.search.tactic import tactic
from derive.search.tactics.arithmetic import from_both
from derive.terms import Term
from derive.terms.build import ZERO, apply, eq, le, lt, mul, neg, negate, sub, summands
from derive.terms.substitution import substitute


def is_open(goal: Goal, condition: Term) -> bool:
    return not goal.region.knows(condition) and not goal.region.knows(negate(condition))


@tactic(cost=1, order=22, routine=True)
def each_factor(goal: Goal, search: Search) -> Iterator[Plan]:
    if not is_scalar(goal):
        return
    sign, factors, _ = essential_factors(goal.region, goal.gap)
    if len(factors) < 2:
        return
    if goal.claim.op == "eq":
        yield from (Plan("have", (eq(factor, 0),)) for factor in factors)
        return
    parts = []
    for factor in factors:
        if search.plausible(goal.becomes(le(0, factor))):
            parts.append(factor)
        elif search.plausible(goal.becomes(le(factor, 0))):
            parts.append(neg(factor))
            sign = -sign
        else:
            yield Plan("cases", (le(0, factor),))
            return
    if sign > 0:
        yield Plan("simplify", (), (Plan("factors", tuple(parts)),))


@tactic(cost=1, order=20, routine=True)
def both_branches(goal: Goal, search: Search) -> Iterator[Plan]:
    """|u| <= c from u <= c and -u <= c, and the like: neither needs to know which branch is taken."""
    if not is_scalar(goal) or goal.claim.op == "eq":
        return
    for part in goal.claim.walk(into_binders=False):
        if part.op in ("abs", "min", "max") and transcendental_atoms(part):
            branches = (part.args[0], neg(part.args[0])) if part.op == "abs" else part.args
            claims = [substitute(goal.claim, {part: branch}) for branch in branches]
            if len(claims) == 2 and all(search.plausible(goal.becomes(claim)) for claim in claims):
                yield from_both(goal, *claims)
                return


@tactic(cost=1, order=21, routine=True)
def by_cases(goal: Goal, search: Search) -> Iterator[Plan]:
    """On the first absolute value, minimum, maximum or condition that the hypotheses leave open."""
    if not goal.is_comparison:
        return
    for part in core(goal).walk(into_binders=False):
        match part.op:
            case "abs":
                condition = le(0, part.args[0])
            case "min" | "max":
                condition = le(*part.args[:2])
            case "cases" | "indicator":
                condition = part.args[part.op == "cases"]
            case _:
                continue
        if is_open(goal, condition):
            yield from (Plan("have", (settled,)) for settled in (condition, negate(condition)))
            yield Plan("cases", (condition,))
            return


@tactic(cost=1, order=23, routine=True)
def vanishing_base(goal: Goal, search: Search) -> Iterator[Plan]:
    """The laws of powers need a base that is not 0."""
    for atom in transcendental_atoms(goal.claim) if goal.is_comparison else ():
        base = atom.args[0]
        if atom.op == "pow" and base.free and not goal.region.sign(base) <= NONZERO:
            if goal.region.sign(base) <= NONNEGATIVE and not goal.region.knows(le(base, 0)):
                yield Plan("cases", (lt(0, base),), (None, None, Plan("rewrite", (base, ZERO))))
            else:
                yield Plan("cases", (eq(base, 0),), (None, Plan("rewrite", (base, ZERO)), None))
            return


@tactic(cost=2, order=35, routine=True)
def sign_of_a_product(goal: Goal, search: Search) -> Iterator[Plan]:
    """Logarithms and roots of a product split only when the signs of its factors are known."""
    for atom in sorted(atoms(core(goal)), key=lambda atom: atom.key) if goal.is_comparison else ():
        if atom.op in ("log", "pow") and not has_binders(atom):
            bases = list(goal.region.algebra.factor(atom.args[0]).powers)
            if len(bases) > 1 and is_open(goal, condition := le(0, bases[0])):
                yield Plan("cases", (condition,))
                return


@tactic(cost=3, order=30, routine=True)
def term_by_term(goal: Goal, search: Search) -> Iterator[Plan]:
    """Set aside a part of the gap that has the right sign by itself."""
    if not is_scalar(goal) or goal.claim.op == "eq" or not any(atom.free for atom in atoms(goal.claim)):
        return
    left, right = goal.claim.args
    pairs = [sub(b, a) for a in summands(left) for b in summands(right) if a.free & b.free]
    written = pairs if 1 < len(pairs) <= 9 and min(len(summands(left)), len(summands(right))) > 1 else []
    polynomial = goal.region.algebra.expand(goal.gap)
    groups = []
    for base in poly.bases_of(polynomial):
        by_base = collected(polynomial, {base})
        if base.free and len(by_base) == 2 and poly.UNIT in by_base:
            groups += [mul(value, monomial_term(monomial)) for monomial, value in by_base.items() if monomial]
    for part in (*written, *groups[:6]):
        rest = goal.region.algebra.normal(sub(goal.gap, part))
        if rest is not ZERO and search.plausible(goal.becomes(le(0, part))):
            yield Plan("transitive", (le(0, part), apply(goal.claim.op, ZERO, rest)))


@tactic(cost=2, order=24, routine=True)
def factor_by_factor(goal: Goal, search: Search) -> Iterator[Plan]:
    """a b <= c d from a <= c and b <= d, as the products were written."""
    if not is_scalar(goal) or any(side.op != "mul" for side in goal.claim.args):
        return
    left, right = goal.claim.args
    ours = [factor for factor in left.args if factor not in right.args]
    theirs = [factor for factor in right.args if factor not in left.args]
    if len(ours) == len(theirs) == 2 and all(goal.region.sign(factor) <= NONNEGATIVE for factor in ours):
        for order in (theirs, theirs[::-1]):
            yield Plan("have", (le(ours[0], order[0]),), (None, Plan("have", (le(ours[1], order[1]),))))
