"""Rules for sums, series, integrals and expectations alike. B stands for any of them, over one range."""

from collections.abc import Callable

from derive.kernel.binders import LINEAR, of_constant, pointwise, provided, require_one_range, rising
from derive.kernel.domain import domain, is_judgement
from derive.kernel.errors import require
from derive.kernel.goal import Goal
from derive.kernel.linearity import Expansion
from derive.kernel.region import Region, region_of
from derive.kernel.rule import rule
from derive.kernel.signs import NEGATIVE, NONNEGATIVE, NONPOSITIVE, POSITIVE
from derive.terms import Term
from derive.terms.build import (
    TRUE,
    ZERO,
    add,
    all_of,
    apply,
    conjuncts,
    div,
    eq,
    integer,
    is_infinite,
    le,
    lt,
    mul,
    power,
    sub,
)
from derive.terms.operators import SCOPE
from derive.terms.substitution import instance, names_in, substitute

UNKNOWN_VALUES = LINEAR | {
    "at",
    "call",
    "product",
    "maximum",
    "minimum",
    "sup",
    "inf",
    "derivative",
    "limit",
    "conditional",
}


def _combination(goal: Goal, binder: Term, pairs: tuple[Term, ...], constant: Term = ZERO) -> tuple[Term, Term]:
    """For pairs c, B f, ...: a fresh letter, and c f + ... + constant at that letter."""
    require(len(pairs) % 2 == 0, "a coefficient for each binder")
    require_one_range(goal, binder, *pairs[1::2])
    letter = goal.region.fresh(binder.args[0].data, goal.claim, binder, constant, *pairs)
    return letter, add(*map(mul, pairs[::2], (instance(part, letter) for part in pairs[1::2])), constant)


@rule
def termwise(goal: Goal, constant: Term, *pairs: Term) -> tuple[Goal, ...]:
    """G |- 0 ~ c + c1 f1 + ... throughout the range    gives    G |- a ~ b, where b - a = B c + c1 B f1 + ..."""
    require(len(pairs) >= 2 and goal.is_comparison and goal.claim.op != "ne", "an equation or inequality of binders")
    binder, relation = pairs[1], goal.claim.op
    letter, body = _combination(goal, binder, pairs, constant)
    whole = add(of_constant(goal.region, binder, constant), *map(mul, pairs[::2], pairs[1::2]))
    require(goal.region.algebra.equal(goal.gap, whole), "a combination that is the difference of the sides")
    claim, order = apply(relation, ZERO, body), rising(binder, strict=relation == "lt")
    if relation == "eq" and not goal.region.knows(order):
        return provided(goal, (constant, *pairs)), goal.becomes(claim)
    return provided(goal, (constant, *pairs), order), pointwise(goal, binder, letter, claim)


@rule
def jensen(goal: Goal, constant: Term, *pairs: Term) -> tuple[Goal, ...]:
    """`termwise` against a tangent line, drawn at the value of one of the binders."""
    drawn_at = {part for coefficient in (constant, *pairs[::2]) for part in coefficient.walk()}
    require(drawn_at & set(pairs[1::2]), "a line that depends on the mean")
    return termwise(goal, constant, *pairs)


@rule
def linearity(goal: Goal, *kinds: Term) -> tuple[Goal, ...]:
    """B(c f + g) becomes c B f + B g, in the claim and the hypotheses. The arguments name operators to expand."""
    expansion = Expansion(goal.region, frozenset(kind.data for kind in kinds))
    claim, *facts = map(expansion.of, (goal.claim, *goal.region.facts))
    conditions = all_of(*expansion.conditions)
    return goal.needs(conditions), Goal(conjuncts(all_of(*facts, conditions)), claim, goal.lemmas)


@rule
def dominated(goal: Goal, *pairs: Term) -> tuple[Goal, ...]:
    """B f is defined if f is, and either |f| <= c1 g1 + ... or f = c1 g1 + ... throughout, where each B g is."""
    require(goal.claim.op == "defined" and pairs and pairs[0] in (le(0, 0), eq(0, 0)), "a relation, then pairs")
    binder, pairs, is_equal = goal.claim.args[0], pairs[1:], pairs[0].op == "eq"
    letter, bound = _combination(goal, binder, pairs)
    require(pairs, "a binder to compare with")
    body, ends = instance(binder, letter), tuple(end for end in binder.args[2:] if not is_infinite(end))
    comparison = eq(body, bound) if is_equal else le(apply("abs", body), bound)
    each = (pointwise(goal, binder, letter, formula) for formula in (domain(body), comparison))
    return provided(goal, (*ends, *pairs), rising(binder)), *each


def _concave_mean(
    goal: Goal, binders: tuple[Term, Term, Term], relation: Callable[[Term, Term, Term], Term], condition: Term
) -> tuple[Goal, ...]:
    """A bound on |h| by a concave, homogeneous function of f, g >= 0 passes to B h, which is therefore defined."""
    require_one_range(goal, *binders)
    letter = goal.region.fresh(binders[0].args[0].data, goal.claim, condition, *binders)
    f, g, h = (instance(binder, letter) for binder in binders)
    ends = tuple(end for end in binders[2].args[2:] if not is_infinite(end))
    each = (pointwise(goal, binders[0], letter, part) for part in (le(0, f), le(0, g), domain(h), relation(f, g, h)))
    facts = le(0, binders[0]), le(0, binders[1]), relation(*binders)
    return provided(goal, (*binders[:2], *ends), rising(binders[0]), condition), *each, goal.assuming(*facts)


@rule
def cauchy_schwarz(goal: Goal, first: Term, second: Term, mixed: Term) -> tuple[Goal, ...]:
    """f, g >= 0 and h^2 <= f g throughout    give    (B h)^2 <= B f B g"""
    return _concave_mean(goal, (first, second, mixed), lambda f, g, h: le(power(h, 2), mul(f, g)), TRUE)


@rule
def holder(goal: Goal, first: Term, second: Term, mixed: Term, share: Term) -> tuple[Goal, ...]:
    """f, g >= 0 and |h| <= f^s g^(1-s) throughout, with 0 < s < 1    give    the same of B f, B g and B h"""

    def relation(f: Term, g: Term, h: Term) -> Term:
        return le(apply("abs", h), mul(power(f, share), power(g, sub(1, share))))

    return _concave_mean(goal, (first, second, mixed), relation, all_of(lt(0, share), lt(share, 1)))


@rule
def minkowski(goal: Goal, first: Term, second: Term, mixed: Term, exponent: Term) -> tuple[Goal, ...]:
    """f, g >= 0 and |h|^(1/p) <= f^(1/p) + g^(1/p) throughout, with p >= 1    give    the same of B f, B g and B h"""

    def relation(f: Term, g: Term, h: Term) -> Term:
        root = div(1, exponent)
        return le(power(apply("abs", h), root), add(power(f, root), power(g, root)))

    return _concave_mean(goal, (first, second, mixed), relation, le(1, exponent))


def _at_outcome(fact: Term, outcome: Term) -> Term:
    """What an almost sure fact, or countably many, says of an outcome outside one null set."""
    if fact.op == "almost":
        return instance(fact, outcome)
    if fact.op not in ("forall", "implies"):
        return TRUE
    first, second = fact.args
    if fact.op == "forall":
        is_countable = second.op == "implies" and integer(first) in conjuncts(second.args[0])
        if not is_countable or first is outcome:
            return TRUE
    inner = _at_outcome(second, outcome)
    return TRUE if inner is TRUE else fact.with_args((first, inner))


@rule
def generic_outcome(goal: Goal) -> tuple[Goal, ...]:
    """G, A(w) |- C(w) for a fresh outcome w    gives    G |- C almost surely, where G says so of A"""
    require(goal.claim.op == "almost", "an almost sure claim")
    outcome = goal.region.fresh(goal.claim.args[0].data, goal.claim)
    facts = (_at_outcome(fact, outcome) for fact in goal.region.facts)
    return (goal.becomes(instance(goal.claim, outcome), *facts),)


def _is_scalar(formula: Term) -> bool:
    return not any(part.op in SCOPE or is_judgement(part) for part in formula.walk())


def _discharged(region: Region, fact: Term) -> Term:
    return _discharged(region, fact.args[1]) if fact.op == "implies" and region.knows(fact.args[0]) else fact


def _sign_facts(region: Region, term: Term, letter: Term) -> Term:
    possible = region.sign(term)
    bounds = (
        (POSITIVE, lt(0, letter)),
        (NONNEGATIVE, le(0, letter)),
        (NEGATIVE, lt(letter, 0)),
        (NONPOSITIVE, le(letter, 0)),
    )
    return next((fact for signs, fact in bounds if possible <= signs), TRUE)


@rule
def generalise(goal: Goal, *pairs: Term) -> tuple[Goal, ...]:
    """Each term gives way to the fresh letter after it. Only hypotheses that are then free of binders stay."""
    region, letters = goal.region, pairs[1::2]
    require(len(pairs) % 2 == 0 and all(letter.op == "sym" for letter in letters), "terms and their letters")
    require(not names_in(*letters) & (region.names | names_in(goal.claim, *pairs[::2])), "fresh letters")
    values, meanings = dict(zip(pairs[::2], letters, strict=True)), dict[Term, Term]()
    for term, letter in values.items():
        require(term.op in UNKNOWN_VALUES, "binders, or values of unknown functions")
        normal = region.algebra.normal(term)
        require(meanings.setdefault(letter, normal) is normal, "one value for each letter")
    claim = substitute(goal.claim, values)
    require(_is_scalar(claim), "a claim that is left with no binder")
    plain = region_of(tuple(fact for fact in region.facts if fact.ops.isdisjoint(UNKNOWN_VALUES | SCOPE.keys())))
    facts = [substitute(_discharged(plain, fact), values) for fact in ground_facts(goal)]
    facts += (_sign_facts(region, term, letter) for letter, term in meanings.items() if term.op in SCOPE)
    return (Goal(conjuncts(all_of(*filter(_is_scalar, facts))), claim, goal.lemmas),)


def ground_facts(goal: Goal) -> list[Term]:
    """The hypotheses, with the universal ones taken at the indices and arguments at hand."""
    stated = [fact for fact in goal.region.facts if fact.op not in SCOPE and not is_judgement(fact)]
    return [*stated, *goal.region.instances([goal.claim, *stated])]
