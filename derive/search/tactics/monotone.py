"""Applying an increasing function to both sides, of the claim or of a hypothesis."""

from collections.abc import Iterator
from math import lcm

from derive.kernel import polynomial as poly
from derive.kernel.goal import Goal
from derive.kernel.plan import Plan
from derive.kernel.polynomial import Polynomial
from derive.kernel.region import atoms
from derive.kernel.signs import NONNEGATIVE, POSITIVE
from derive.numeric.values import fraction
from derive.search.engine import Search
from derive.search.shapes import collected, core, has_binders, monomial_term, sides, transcendental_atoms
from derive.search.tactic import tactic
from derive.search.tactics.arithmetic import BY_ARITHMETIC
from derive.terms import Term
from derive.terms.build import ZERO, apply, exp, le, log, lt, mul, neg, negate, power, sub


def _exponentials(polynomial: Polynomial) -> set[Term]:
    return {base for base in poly.bases_of(polynomial) if base.op == "exp" and base.free}


def _balances(goal: Goal, bases: set[Term]) -> Iterator[tuple[Term, Term]]:
    """Ways to write the core as b - a, with the given bases apart on one side or the other."""
    polynomial = goal.region.algebra.expand(core(goal))
    groups = collected(polynomial, bases)
    for monomial, coefficient in groups.items() if len(groups) <= 3 else ():
        if monomial:
            part = mul(coefficient, monomial_term(monomial))
            rest = goal.region.algebra.normal(sub(core(goal), part))
            yield (neg(rest), part) if goal.region.sign(coefficient) <= NONNEGATIVE else (neg(part), rest)
            if len(groups) == 2:
                return
    yield sides(polynomial)


def _guarded(goal: Goal, search: Search, condition: Term, plan: Plan) -> Plan:
    """Use the plan where the condition holds; elsewhere the claim should be easy."""
    holds = goal.region.knows(condition) or search.plausible(goal.becomes(condition))
    return plan if holds else Plan("cases", (condition,), (None, plan, None))


def _applying(left: Term, right: Term) -> Plan:
    return Plan("increasing", (left, right), (None, Plan("simplify")))


def _is_product(term: Term) -> bool:
    return term.op in ("exp", "pow") or (term.op == "mul" and any(map(_is_product, term.args)))


@tactic(cost=1, order=24, routine=True, decisive=True)
def logarithms_of_powers(goal: Goal, search: Search) -> Iterator[Plan]:
    """Two positive products of powers: nothing is lost, and nothing else does better."""
    if goal.is_comparison and not has_binders(goal.claim):
        polynomial = goal.region.algebra.expand(core(goal))
        a, b = sides(polynomial)
        is_bare = not any(map(transcendental_atoms, goal.hypotheses)) and not goal.lemmas
        if (
            len(polynomial) == 2
            and len(_exponentials(polynomial)) > 1
            and is_bare
            and goal.region.sign(mul(a, b)) == POSITIVE
        ):
            yield _applying(log(a), log(b))


@tactic(cost=1, order=25, routine=True)
def logarithms_of_products(goal: Goal, search: Search) -> Iterator[Plan]:
    """Where taking logarithms brings every exponent down."""
    if goal.is_comparison:
        bases = _exponentials(polynomial := goal.region.algebra.expand(core(goal)))
        if bases and len(collected(polynomial, bases)) == 2:
            a, b = next(_balances(goal, bases))
            yield _guarded(goal, search, lt(0, a), _applying(log(a), log(b)))


@tactic(cost=2, order=25, routine=True)
def logarithms(goal: Goal, search: Search) -> Iterator[Plan]:
    if not goal.is_comparison:
        return
    polynomial = goal.region.algebra.expand(core(goal))
    bases = _exponentials(polynomial)
    has_power = any(base.op == "log" and exponent != 1 for monomial in polynomial for base, exponent in monomial)
    if len(collected(polynomial, bases)) == 2 or not (bases or (has_power and len(polynomial) == 2)):
        return
    written = [goal.claim.args] if any(map(_is_product, goal.claim.args)) and ZERO not in goal.claim.args else []
    nested = [base for base in bases if base.size > 2]
    for a, b in written or (list(_balances(goal, bases))[:2] if nested or has_power else []):
        yield _guarded(goal, search, lt(0, a), _applying(log(a), log(b)))


@tactic(cost=1, order=26, routine=True)
def exponentials(goal: Goal, search: Search) -> Iterator[Plan]:
    """Where the claim compares sums of logarithms."""
    if goal.is_comparison and "log" in core(goal).ops:
        polynomial = goal.region.algebra.expand(core(goal))
        plain = [m for m in polynomial if m and not (len(m) == 1 and monomial_term(m).op == "log")]
        of_exponentials = any(b.op == "log" and "exp" in b.ops and b.free for b in poly.bases_of(polynomial))
        if not plain or (of_exponentials and all("log" not in monomial_term(m).ops for m in plain)):
            a, b = sides(polynomial)
            yield _applying(exp(a), exp(b))


@tactic(cost=2, order=23, routine=True)
def exponentials_as_given(goal: Goal, search: Search) -> Iterator[Plan]:
    """Where a hypothesis knows the claim's letters only through exponentials."""
    if goal.is_comparison and not has_binders(goal.claim):
        known = (atom for fact in filter(_is_intricate, goal.hypotheses) for atom in transcendental_atoms(fact))
        if any(atom.op == "exp" and atom.free & goal.claim.free for atom in known) and "exp" not in core(goal).ops:
            yield _applying(*map(exp, sides(goal.region.algebra.expand(core(goal)))))


@tactic(cost=1, order=27, routine=True)
def same_function(goal: Goal, search: Search) -> Iterator[Plan]:
    """f(a) against f(b): compare a with b."""
    if not goal.is_comparison:
        return
    left, right = goal.claim.args
    if left.op == right.op == "pow" and left.args[1] is right.args[1]:
        inverse = power(left.args[1], -1)
        if goal.region.sign(left.args[1]) <= POSITIVE:
            yield Plan(
                "have",
                (apply(goal.claim.op, left.args[0], right.args[0]),),
                (None, Plan("increasing", (power(left, inverse), power(right, inverse)), (None, BY_ARITHMETIC))),
            )
    elif left.op == right.op and left.op in ("log", "exp"):
        inverse_function = exp if left.op == "log" else log
        finish = Plan("increasing", (inverse_function(left), inverse_function(right)), (None, BY_ARITHMETIC))
        yield Plan("have", (apply(goal.claim.op, left.args[0], right.args[0]),), (None, finish))
    elif left.op == right.op and left.op in ("atan", "asin", "erf", "floor", "factorial"):
        yield Plan("have", (apply(goal.claim.op, left.args[0], right.args[0]),))


@tactic(cost=2, order=20, routine=True)
def powers(goal: Goal, search: Search) -> Iterator[Plan]:
    """Raise both sides to a power that removes a root."""
    if not goal.is_comparison:
        return
    polynomial = goal.region.algebra.expand(core(goal))
    degrees = {
        base: lcm(*(e.denominator for monomial in polynomial for b, e in monomial if b is base))
        for base in poly.bases_of(polynomial)
        if base.free and base.op != "exp"
    }
    radicands = {base for base, degree in degrees.items() if degree > 1}
    degree = lcm(*(degrees[base] for base in radicands))
    # Raising a sum of logarithms to a power only multiplies them together.
    if radicands and degree <= 6 and (len(polynomial) <= 3 or not transcendental_atoms(core(goal))):
        for a, b in list(dict.fromkeys(_balances(goal, radicands)))[-2:]:
            yield _guarded(goal, search, le(0, a), _applying(power(a, degree), power(b, degree)))


@tactic(cost=2, order=28, routine=True)
def compare_angles(goal: Goal, search: Search) -> Iterator[Plan]:
    if goal.is_comparison and goal.claim.op == "eq" and goal.claim.ops & {"atan", "asin", "acos"}:
        gap = core(goal)
        polynomial = goal.region.algebra.expand(gap)
        sizes = [abs(fraction(c)) for m, c in polynomial.items() if monomial_term(m).op in ("atan", "asin")]
        if sizes:
            weight = goal.region.algebra.normal(mul(gap, power(mul(min(sizes), goal.gap), -1)))
            yield Plan("scale", (weight,), (None, Plan("sine_of_gap")))


def _is_intricate(fact: Term) -> bool:
    return fact.op in ("le", "lt", "eq") and not has_binders(fact) and any(atom.free for atom in atoms(fact))


@tactic(cost=2, order=22, routine=True)
def transform_a_hypothesis(goal: Goal, search: Search) -> Iterator[Plan]:
    """Take logarithms of a hypothesis about exponentials, or undo its logarithms."""
    region = goal.region
    for fact in filter(_is_intricate, goal.hypotheses):
        inner = {atom.op for atom in transcendental_atoms(fact)}
        if not fact.free & goal.claim.free or not goal.is_comparison:
            continue
        left, right = fact.args
        if inner & {"exp", "pow"} or (not inner and transcendental_atoms(goal.claim)):
            if not all(region.sign(side) <= POSITIVE for side in fact.args) or {left.op, right.op} & {"log"}:
                continue
            new, back = apply(fact.op, log(left), log(right)), (exp(log(left)), exp(log(right)))
        elif "log" in inner and "log" not in core(goal).ops:
            new, back = apply(fact.op, exp(left), exp(right)), (log(exp(left)), log(exp(right)))
        else:
            continue
        if new not in goal.hypotheses:
            yield Plan("have", (new,), (_by_increasing(goal, new, back),))


def _by_increasing(goal: Goal, fact: Term, back: tuple[Term, Term]) -> Plan | None:
    return Plan("increasing", back) if goal.needs(fact).claim is fact else None


@tactic(cost=3, order=40)
def contrapositive(goal: Goal, search: Search) -> Iterator[Plan]:
    """From the claim's failure, show that the hardest hypothesis fails."""
    if not goal.is_comparison or goal.claim.op not in ("le", "lt") or has_binders(goal.claim):
        return
    hard = [fact for fact in goal.hypotheses if _is_intricate(fact) and fact.op != "eq" and transcendental_atoms(fact)]
    for fact in hard[-1:]:
        if fact.free & goal.claim.free:
            others = (*(other for other in goal.region.facts if other is not fact), negate(goal.claim))
            refuted = Plan("have", (negate(fact),), (Plan("keep", others), None))
            yield Plan("cases", (goal.claim,), (None, Plan("known"), refuted))
