"""Order and arithmetic on the reals."""

from functools import lru_cache

from derive.kernel import signs
from derive.kernel.domain import is_judgement
from derive.kernel.errors import RuleError, require
from derive.kernel.functions import FACTS
from derive.kernel.goal import Goal
from derive.kernel.region import Region, atoms
from derive.kernel.rule import rule
from derive.kernel.signs import NONNEGATIVE, POSITIVE
from derive.kernel.special_forms import normal_formula
from derive.terms import Term
from derive.terms.build import (
    PI,
    TRUE,
    ZERO,
    all_of,
    apply,
    le,
    lt,
    mul,
    neg,
    power,
    rebuild,
    sub,
)
from derive.terms.operators import COMPARISONS, CONNECTIVES, SCOPE


class OutOfEffortError(RuleError):
    """Z3 gave up."""


@rule
def algebra(goal: Goal) -> tuple[Goal, ...]:
    """The two sides have the same normal form."""
    require(goal.is_comparison and goal.claim.op in ("eq", "le"), "an equation or a weak inequality")
    require(goal.region.algebra.equal(*goal.claim.args), "sides with the same normal form")
    return ()


def essential_factors(region: Region, gap: Term) -> tuple[int, list[Term], list[Term]]:
    """The gap has the sign of `sign * product of the factors`. The third result is the positive bases left out."""
    product = region.algebra.factor(gap)
    sign, factors, positive = min(signs.of_number(product.coefficient)), [], []
    for base, exponent in product.powers.items():
        possible = region.sign(base)
        if possible <= POSITIVE:
            positive.append(base)
        elif possible <= signs.NEGATIVE:
            sign *= -1 if exponent.numerator % 2 else 1
            positive.append(neg(base))
        elif exponent > 0 or not signs.of_power(possible, exponent) <= POSITIVE:
            factors.append(base if exponent.numerator % 2 or possible <= NONNEGATIVE else power(base, 2))
    return sign, factors, positive


@lru_cache(maxsize=1 << 13)
def _cleared(region: Region, formula: Term) -> tuple[Term, tuple[Term, ...]]:
    """The formula without denominators, and the facts about signs that clearing them has used."""
    if formula.op in CONNECTIVES:
        parts = [_cleared(region, part) for part in formula.args]
        return rebuild(formula, tuple(part for part, _ in parts)), tuple(fact for _, used in parts for fact in used)
    try:
        if formula.op not in COMPARISONS or is_judgement(formula):
            return normal_formula(region.algebra, formula), ()
        sign, factors, positive = essential_factors(region, sub(formula.args[1], formula.args[0]))
    except RuleError:
        return formula, ()
    # A guarded base may be undefined, so only what holds by its shape or outside any guard is stated.
    used = tuple(lt(0, base) for base in positive if region.is_defined(base))
    return apply(formula.op, ZERO, mul(sign, *factors)), used


@rule
def arithmetic(goal: Goal, effort: Term) -> tuple[Goal, ...]:
    """Z3 finds no real solution of the hypotheses and the negated claim, all in normal form."""
    require(effort.op == "num" and 0 < effort.data <= 10**8, "an amount of work")
    region = goal.region
    claim = _cleared(region, goal.claim)[0] if atoms(goal.claim) or goal.is_comparison else goal.claim
    facts: list[Term] = []
    for fact in (*region.facts, *region.instances([goal.claim, claim])):
        is_plain = not atoms(fact) or (fact.op in SCOPE and not claim.ops & {fact.op})
        cleared, used = (fact, ()) if is_plain else _cleared(region, fact)
        facts += [cleared, *(sign for sign in used if atoms(sign) or sign.args[1].op != "sym")]
    answer = region.decide(tuple(dict.fromkeys(facts)), claim, int(effort.data))
    if answer != "unsat":
        raise (OutOfEffortError if answer == "unknown" else RuleError)("expected a consequence in real arithmetic")
    return ()


@rule
def simplify(goal: Goal) -> tuple[Goal, ...]:
    """a ~ b becomes 0 ~ b - a, in normal form and without its positive factors."""
    sign, factors, _ = essential_factors(goal.region, goal.gap)
    return (goal.becomes(apply(goal.claim.op, ZERO, goal.region.algebra.normal(mul(sign, *factors)))),)


@rule
def scale(goal: Goal, weight: Term, scaled: Term | None = None) -> tuple[Goal, ...]:
    """G |- 0 < w    G |- 0 ~ g    gives    G |- a ~ b, where g = w (b - a)"""
    positive = goal.needs(lt(0, weight))
    algebra, product = goal.region.assuming(positive.claim).algebra, mul(weight, goal.gap)
    require(scaled is None or algebra.equal(product, scaled), "the gap times the weight")
    return positive, goal.needs(apply(goal.claim.op, ZERO, scaled or algebra.normal(product)), positive.claim)


@rule
def factors(goal: Goal, *parts: Term) -> tuple[Goal, ...]:
    """G |- 0 ~ u    G |- 0 ~ v ...    gives    G |- a ~ b, where b - a = u v ..."""
    require(parts and goal.region.algebra.equal(goal.gap, mul(*parts)), "factors of the difference")
    return tuple(goal.needs(apply(goal.claim.op, ZERO, part)) for part in parts)


@rule
def transitive(goal: Goal, first: Term, second: Term) -> tuple[Goal, ...]:
    """G |- a <= b    G |- c <= d    gives    G |- l <= r, where r - l = (b - a) + (d - c); one < gives <"""
    relations = {first.op, second.op}
    allowed = {"le": relations <= {"le", "lt", "eq"}, "lt": "lt" in relations and relations <= {"le", "lt", "eq"}}
    require(allowed.get(goal.claim.op, goal.claim.op == "eq" and relations == {"eq"}), "relations that add up")
    require(not is_judgement(first) and not is_judgement(second), "comparisons of numbers")
    (a, b), (c, d) = first.args, second.args
    require(goal.region.algebra.equal(sub(goal.gap, sub(b, a)), sub(d, c)), "gaps that add up")
    return goal.needs(first), goal.needs(second)


@rule
def increasing(goal: Goal, left: Term, right: Term) -> tuple[Goal, ...]:
    """G |- f(a) ~ f(b)    gives    G |- l ~ r, where f is strictly increasing and b - a has the sign of r - l

    The arguments are f(a) and f(b). A power counts when it is positive and both bases are non-negative.
    """
    require(left.op == right.op and left.args and right.args, "one function on both sides")
    a, b = left.args[0], right.args[0]
    if left.op == "pow" and left.args[1] is right.args[1]:
        provided = all_of(*(c for c in (le(0, a), le(0, b), lt(0, left.args[1])) if not goal.region.knows(c)))
    else:
        require(left.op in FACTS and FACTS[left.op].increasing, "an increasing function")
        provided = TRUE
    ours, theirs = (essential_factors(goal.region, gap)[:2] for gap in (goal.gap, sub(b, a)))
    require(ours == theirs, "arguments that differ as the sides do")
    conditions = goal.needs(all_of(goal.needs_defined(a, b).claim, provided))
    return conditions, goal.needs(apply(goal.claim.op, left, right), conditions.claim)


@rule
def sine_of_gap(goal: Goal) -> tuple[Goal, ...]:
    """G |- |b - a| < pi    G |- 0 ~ sin(b - a)    gives    G |- a ~ b"""
    small = all_of(lt(neg(PI), goal.gap), lt(goal.gap, PI))
    return goal.becomes(small), goal.becomes(apply(goal.claim.op, ZERO, apply("sin", goal.gap)))


@rule
def normalise(goal: Goal) -> tuple[Goal, ...]:
    """Each term of the claim is put in normal form."""
    return (goal.becomes(normal_formula(goal.region.algebra, goal.claim)),)
