"""Instances of the inequalities of Cauchy-Schwarz, Hölder, Minkowski and Jensen that bear on a goal."""

from collections.abc import Iterator
from itertools import combinations, permutations, product

from derive.kernel.binders import LINEAR, of_constant, with_body
from derive.kernel.derivative import differentiate
from derive.kernel.goal import Goal
from derive.kernel.plan import Plan
from derive.kernel.region import Region
from derive.kernel.signs import NONNEGATIVE
from derive.search.bounding import wants_upper_bound
from derive.search.sums.views import alike, binders_of, by_range, normal_or_none, opened
from derive.terms import Term
from derive.terms.build import HALF, ONE, TWO, ZERO, add, apply, between, div, is_infinite, mul, num, power, sub
from derive.terms.substitution import substitute

_MOST_BINDERS = 7


class Family:
    """The binders of one range, opened at one letter. The body 1 counts too, where the range is bounded."""

    def __init__(self, goal: Goal, binders: list[Term]) -> None:
        self.goal, self.like = goal, binders[0]
        self.letter, self.inside, bodies = opened(goal, *binders)
        self.binders: dict[Term, Term] = {}
        for body, binder in zip(bodies, binders, strict=True):
            if self.letter.data in body.free and not any(alike(self.inside, body, seen) for seen in self.binders):
                self.binders[body] = binder
        self.bodies = list(self.binders)[:_MOST_BINDERS]
        self.units = [] if any(map(is_infinite, self.like.args[2:])) else [ONE]

    def binder(self, body: Term) -> Term:
        known = next((binder for own, binder in self.binders.items() if alike(self.inside, own, body)), None)
        return known or with_body(self.like, self.letter, body)

    def total(self, body: Term) -> Term:
        return of_constant(self.goal.region, self.like, ONE) if body is ONE else self.binder(body)

    def nonnegative(self) -> list[Term]:
        return [body for body in self.bodies if self.inside.sign(body) <= NONNEGATIVE] + self.units

    def step(self, rule: str, f: Term, g: Term, h: Term, *others: Term) -> Plan:
        return Plan(rule, (self.binder(f), self.binder(g), self.binder(h), *others))


def families(goal: Goal) -> list[Family]:
    return [Family(goal, group) for group in by_range(goal.region, binders_of(goal, LINEAR))[:2]]


def _root(body: Term) -> Term | None:
    if body.op == "pow" and body.args[1] is TWO:
        return body.args[0]
    return ONE if body is ONE else None


def stated_cauchy_schwarz(family: Family) -> Iterator[Plan]:
    """Those whose three binders all occur, up to constant factors."""
    for f, g in combinations(family.nonnegative(), 2):
        for h in (*family.bodies, *family.units):
            ratio = normal_or_none(family.inside, div(power(h, 2), mul(f, g))) if h not in (f, g) else None
            if ratio is not None and family.letter.data not in ratio.free and ratio is not ZERO:
                yield family.step("cauchy_schwarz", mul(ratio, f), g, h)


def gram_entries(family: Family) -> Iterator[Plan]:
    """The inner product of any two vectors whose norms occur, and the norms of any whose inner product does."""
    vectors = [root for body in family.bodies if (root := _root(body))]
    pairs = list(combinations(vectors, 2))
    for body in family.bodies:
        moving = [factor for factor in body.args if family.letter.data in factor.free] if body.op == "mul" else []
        pairs += [(moving[0], moving[1])] if len(moving) == 2 else []
    for u, v in dict.fromkeys(pairs):
        yield family.step("cauchy_schwarz", power(u, 2), power(v, 2), mul(u, v))


def loose_cauchy_schwarz(family: Family) -> Iterator[Plan]:
    """Those whose condition is a proper inequality, if it holds at all."""
    for f, g in combinations(family.nonnegative()[:4], 2):
        for h in family.bodies[:4]:
            if h not in (f, g) and family.inside.knows(apply("le", power(h, 2), mul(f, g))):
                yield family.step("cauchy_schwarz", f, g, h)


def triangles(family: Family) -> Iterator[tuple[Plan, ...]]:
    """Minkowski's inequality, repeated, where one term under a power is a signed sum of others under that power."""
    powers = [body for body in family.bodies if body.op == "pow" and family.letter.data not in body.args[1].free]
    in_claim = set(family.goal.claim.walk())
    for h in powers:
        binder, others = family.binders[h], [f for f in powers if f is not h and f.args[1] is h.args[1]]
        if binder in in_claim and not wants_upper_bound(family.goal, binder):
            continue
        for parts in (parts for count in (2, 3, 4) for parts in combinations(others[:5], count)):
            for signs in product((1, -1), repeat=len(parts)):
                signed = [mul(sign, _unsigned(f.args[0])) for sign, f in zip(signs, parts, strict=True)]
                if alike(family.inside, _unsigned(h.args[0]), add(*signed)):
                    middle = (power(apply("abs", add(*signed[:count])), h.args[1]) for count in range(2, len(parts)))
                    chain = (parts[0], *middle, h)
                    yield tuple(
                        family.step("minkowski", *each, h.args[1])
                        for each in zip(chain, parts[1:], chain[1:], strict=False)
                    )


def _unsigned(term: Term) -> Term:
    return term.args[0] if term.op == "abs" else term


def _exponents(body: Term) -> dict[Term, Term]:
    """The size of the body as a product of powers."""
    if body.op == "abs":
        return _exponents(body.args[0])
    if body.op == "pow":
        return {base: mul(own, body.args[1]) for base, own in _exponents(body.args[0]).items()}
    if body.op == "exp":
        return {apply("exp", ONE): body.args[0]}
    found: dict[Term, Term] = {}
    for factor in body.args if body.op == "mul" else ():
        for base, exponent in _exponents(factor).items():
            found[base] = add(found.get(base, ZERO), exponent)
    return found if body.op == "mul" or body is ONE else {body: ONE}


def holder_instances(family: Family) -> Iterator[Plan]:
    """The share s is read from the exponents in |h| = f^s g^(1-s)."""
    region = family.goal.region
    for f, g in combinations(family.nonnegative(), 2):
        for h in (body for body in family.bodies if body not in (f, g)):
            a, b, c = map(_exponents, (f, g, h))
            base = next((base for base in (*a, *b) if a.get(base) is not b.get(base)), None)
            own, other, mixed = (each.get(base or ONE, ZERO) for each in (a, b, c))
            share = normal_or_none(region, div(sub(mixed, other), sub(own, other)))
            if share is None or share is HALF or family.letter.data in share.free:
                continue
            if region.knows(between(share, ZERO, ONE, strict=True)):
                yield family.step("holder", f, g, h, share)


class Curve:
    """Three bodies w, w g and w phi(g), where phi is a term in the letter x."""

    def __init__(self, family: Family, weight: Term, first: Term, second: Term, x: Term, phi: Term) -> None:
        self.family, self.x, self.phi = family, x, phi
        self.weight, self.first, self.second = weight, first, second
        self.mass = family.total(weight)
        self.mean = div(family.binder(first), self.mass)

    def at(self, point: Term) -> Term:
        return substitute(self.phi, {self.x: point})

    def slope(self) -> Term:
        return substitute(differentiate(self.phi, self.x).value, {self.x: self.mean})

    def fact(self, sign: int) -> Term:
        """The inequality for a convex curve if the sign is 1, and for a concave one if it is -1."""
        return apply("le", *(mul(self.mass, self.at(self.mean)), self.family.binder(self.second))[::sign])

    def proof(self, sign: int, slope: Term) -> Plan:
        intercept = mul(-sign, sub(self.at(self.mean), mul(slope, self.mean)))
        pairs = [num(sign), self.family.binder(self.second), mul(-sign, slope), self.family.binder(self.first)]
        if self.weight is ONE:
            return Plan("jensen", (intercept, *pairs))
        return Plan("jensen", (ZERO, *pairs, intercept, self.mass))


def curves(family: Family) -> Iterator[Curve]:
    goal, letter = family.goal, family.letter
    x = family.inside.fresh("x", goal.claim, letter)
    for weight in reversed(family.nonnegative()):
        for first, second in permutations([body for body in family.bodies if body is not weight], 2):
            for form in dict.fromkeys((second, normal_or_none(family.inside, second) or second)):
                phi = _as_function(family, weight, first, form, x)
                if phi is not None and letter.data not in phi.free and x.data in phi.free:
                    yield Curve(family, weight, first, second, x, phi)
                    break


def _as_function(family: Family, weight: Term, first: Term, second: Term, x: Term) -> Term | None:
    """second / weight in terms of x = first / weight."""
    inside = family.inside
    value = normal_or_none(inside, div(first, weight))
    factors = first.args if first.op == "mul" else ()
    written = mul(*(factor for factor in factors if factor is not weight)) if weight in factors else first
    for old, new in ((written, x if written is not first else mul(x, weight)), (value, x)):
        if old and old.op != "num" and old in second.walk():
            quotient = div(substitute(second, {old: new}), weight)
            if family.letter.data not in quotient.free:
                return quotient
            return normal_or_none(
                inside.assuming(apply("lt", 0, x)) if _is_positive(inside, first) else inside, quotient
            )
    return None


def _is_positive(region: Region, term: Term) -> bool:
    return region.knows(apply("lt", 0, term))
