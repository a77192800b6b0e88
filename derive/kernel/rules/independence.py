"""Independence, and equality in distribution. An undefined item counts as one more value of that item."""

from itertools import combinations_with_replacement

from derive.kernel.dependence import (
    Place,
    all_exist,
    almost,
    declare,
    defined,
    items_of,
    mean,
    opened,
    outcome_for,
    source_of,
    sources,
)
from derive.kernel.errors import require
from derive.kernel.goal import Goal
from derive.kernel.rule import rule
from derive.terms import Term
from derive.terms.build import TRUE, add, all_of, any_of, eq, implies, is_infinite, mul, ne, neg, sub
from derive.terms.operators import SCOPE
from derive.terms.substitution import instance


@rule
def disjoint_groups(goal: Goal, declaration: Term) -> tuple[Goal, ...]:
    """Functions of disjoint groups of independent variables are independent."""
    w = outcome_for(goal, declaration)
    declared, top = items_of(declaration, "independent", w), Place.top(goal, w, declaration)
    conditions = []
    for (i, item), (j, other) in combinations_with_replacement(enumerate(items_of(goal.claim, "independent", w)), 2):
        family, member = top.member(item)
        for first in sources(member, declared, family):
            conditions.append(all_exist([first]))
            second_family, second_member = first.place.member(other)
            indices = zip(family.bound, second_family.bound[len(first.place.bound) :], strict=False)
            differ = any_of(*(ne(a, b) for (a, _), (b, _) in indices)) if i == j else TRUE
            for second in sources(second_member, declared, second_family) if i < j or family.bound else ():
                if first.slot == second.slot:
                    conditions.append(second.place.everywhere(implies(differ, any_of(*map(ne, first.key, second.key)))))
    return goal.needs(declaration), goal.needs(all_of(*conditions))


@rule
def independent_product(goal: Goal, whole: Term, *factors: Term) -> tuple[Goal, ...]:
    """E[f g ...] = E f E g ... for independent, integrable factors. A factor may be a finite product of means."""
    w = outcome_for(goal, whole, *factors)
    items, parts = [], []
    for factor in factors:
        if factor.op == "product":
            require(not any(map(is_infinite, factor.args[2:])), "a finite product")
            _, k = Place.top(goal, w, factor).enter(factor)
            ranged = (k, opened(instance(factor, k), "expect", w), *factor.args[2:])
            items.append(Term("family", ranged))
            parts.append(Term("product", ranged))
        else:
            items.append(opened(factor, "expect", w))
            parts.append(items[-1])
    splits = almost(w, eq(opened(whole, "expect", w), mul(*parts)))
    fact = all_of(defined(whole), eq(whole, mul(*factors)))
    return goal.needs_defined(*factors), *goal.using(fact, declare("independent", w, *items), splits)


@rule
def centred_factor(goal: Goal, whole: Term, centred: Term, other: Term) -> tuple[Goal, ...]:
    """E[f g] = 0 if it exists, E f = 0, and g is independent of f: either f vanishes or g is integrable."""
    w = outcome_for(goal, whole, centred, other)
    u, f, g = (opened(term, "expect", w) for term in (whole, centred, other))
    provided = defined(whole), eq(centred, 0), declare("independent", w, f, g), almost(w, eq(u, mul(f, g)))
    return goal.using(eq(whole, 0), *provided)


def diagonal_form(first: Term, second: Term, w: Term, i: Term) -> Term:
    """The product of the sums of the means, plus the covariances of the terms with one index."""
    f, g, ends = instance(first, i), instance(second, i), first.args[2:]
    covariance = sub(mean(w, mul(f, g)), mul(mean(w, f), mean(w, g)))
    sums = [Term("sum", (i, body, *ends)) for body in (mean(w, f), mean(w, g), covariance)]
    return add(mul(*sums[:2]), sums[2])


@rule
def uncorrelated(goal: Goal, whole: Term, left: Term, right: Term) -> tuple[Goal, ...]:
    """In the mean of a product of two finite sums, terms with different indices factor if each pair does."""
    w = outcome_for(goal, whole, left, right)
    first, second = opened(left, "expect", w), opened(right, "expect", w)
    require(first.op == second.op == "sum" and first.args[2:] == second.args[2:], "two sums over one range")
    require(not any(is_infinite(end) or w.data in end.free for end in first.args[2:]), "a fixed, finite range")
    row, i = Place.top(goal, w, whole, left, right).enter(first)
    place, j = row.enter(second)
    f, g, value = instance(first, i), instance(second, j), diagonal_form(first, second, w, i)
    factors = place.everywhere(implies(ne(i, j), eq(mean(w, mul(f, g)), mul(mean(w, f), mean(w, g)))))
    splits = almost(w, eq(opened(whole, "expect", w), mul(first, second)))
    return goal.needs_defined(value), *goal.using(all_of(defined(whole), eq(whole, value)), factors, splits)


@rule
def same_distribution(goal: Goal, known: Term, other: Term) -> tuple[Goal, ...]:
    """Variables with one distribution have one mean."""
    w = outcome_for(goal, known, other)
    alike = declare("identical", w, opened(known, "expect", w), opened(other, "expect", w))
    return goal.using(all_of(defined(other), eq(other, known)), defined(known), alike)


@rule
def transfer(goal: Goal, declaration: Term) -> tuple[Goal, ...]:
    """What holds almost surely of one variable, or is its distribution, passes to another with that distribution."""
    require(goal.claim.op in ("almost", "law"), "an almost sure claim or a distribution")
    w = outcome_for(goal, declaration)
    pair = items_of(declaration, "identical", w)
    require(len(pair) == 2 and all(item.op == "call" for item in pair), "two variables")
    image, _ = exchanged(instance(goal.claim, w), pair[:1], pair[1:], Place.top(goal, w, declaration))
    return goal.needs(declaration), goal.needs(goal.claim.with_args((w, image, *goal.claim.args[2:])))


def _pair(goal: Goal, w: Term) -> tuple[Term, Term]:
    items = items_of(goal.claim, "identical", w)
    require(len(items) == 2 and all(item.op != "family" for item in items), "two variables")
    return items[0], items[1]


@rule
def declared_alike(goal: Goal, declaration: Term) -> tuple[Goal, ...]:
    """Two members of an identically distributed list, or two variables with the same named distribution."""
    w = outcome_for(goal, declaration)
    if declaration.op == "law":
        return tuple(goal.needs(declaration.with_args((w, item, *declaration.args[2:]))) for item in _pair(goal, w))
    declared, top = items_of(declaration, "identical", w), Place.top(goal, w, declaration)
    found = [source for item in _pair(goal, w) if (source := source_of(item, declared, top, whole=True))]
    if len(found) < 2:
        found = [source for item in _pair(goal, w) if (source := source_of(item, declared, top))]
        places = {(source.slot, source.position) for source in found}
        require(len(found) == 2 and len(places) == 1 and found[0].position, "two members, or one coordinate of both")
    return goal.needs(declaration), goal.needs(all_exist(found))


@rule
def all_alike(goal: Goal, model: Term) -> tuple[Goal, ...]:
    """Each item has the distribution of one variable, which is the body of `model`."""
    w = outcome_for(goal, model)
    members = (Place.top(goal, w, model).member(item) for item in items_of(goal.claim, "identical", w))
    body = opened(model, "expect", w)
    each = (place.everywhere(declare("identical", w, item, body)) for place, item in members if item is not body)
    return (goal.needs(all_of(*each)),)


@rule
def joint_distribution(goal: Goal) -> tuple[Goal, ...]:
    """Two independent lists have the same joint distribution if they agree item by item."""
    w = outcome_for(goal)
    old, new = _pair(goal, w)
    require(old.op == new.op == "list" and len(old.args) == len(new.args), "two lists of one length")
    each = []
    for first, second in zip(old.args, new.args, strict=True):
        (place, a), (other_place, b) = (Place.top(goal, w).member(item) for item in (first, second))
        require(place.bound == other_place.bound, "families over the same range")
        each.append(TRUE if a is b else place.everywhere(declare("identical", w, a, b)))
    several = len(old.args) > 1 or any(item.op == "family" for item in old.args)
    return (goal.needs(all_of(*(declare("independent", w, *side.args) for side in (old, new) if several), *each)),)


def exchanged(term: Term, old: tuple[Term, ...], new: tuple[Term, ...], place: Place) -> tuple[Term, Term]:
    """The same function of the new items as the term is of the old, and the condition that it is such a function."""
    if place.outcome.data not in term.free:
        return term, TRUE
    if source := source_of(term, old, place, whole=True):
        item = new[source.slot]
        for index in source.key:
            item = opened(item, "family", index)
        return item, all_exist([source])
    require(term is not place.outcome and term.op != "conditional", "a function of the exchanged variables alone")
    scope, head, parts = SCOPE.get(term.op, 0), [], []
    if scope:
        inside, letter = place.enter(term)
        head, parts = [letter], [exchanged(instance(term, letter, part), old, new, inside) for part in range(1, scope)]
    parts += [exchanged(arg, old, new, place) for arg in term.args[scope:]]
    return term.with_args((*head, *(part for part, _ in parts))), all_of(*(condition for _, condition in parts))


@rule
def exchangeable(goal: Goal, declaration: Term) -> tuple[Goal, ...]:
    """One function of two lists with the same joint distribution gives variables with the same distribution."""
    w = outcome_for(goal, declaration)
    lists = items_of(declaration, "identical", w)
    require(len(lists) == 2 and all(side.op == "list" for side in lists), "two lists")
    (old, new), top = (side.args for side in lists), Place.top(goal, w, declaration)
    require([top.member(item)[0] for item in old] == [top.member(item)[0] for item in new], "lists of one shape")
    before, after = _pair(goal, w)
    image, condition = exchanged(before, old, new, top)
    agree = TRUE if image is after else almost(w, eq(image, after))
    return goal.needs(declaration), goal.needs(condition), goal.needs(agree)


@rule
def random_sign(goal: Goal, sign: Term) -> tuple[Goal, ...]:
    """A symmetric variable keeps its distribution when multiplied by an independent fair sign."""
    w = outcome_for(goal, sign)
    require(sign.data == "rademacher", "a fair sign")
    epsilon, (plain, signed) = opened(sign, "law", w), _pair(goal, w)
    symmetric, apart = declare("identical", w, plain, neg(plain)), declare("independent", w, plain, epsilon)
    return tuple(map(goal.needs, (sign, symmetric, apart, almost(w, eq(signed, mul(epsilon, plain))))))
