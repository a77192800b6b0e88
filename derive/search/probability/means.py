"""One step towards the value of an expectation: by linearity, independence, or a distribution."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

from derive.kernel.binders import is_finite_range, with_body
from derive.kernel.dependence import Place, declare, mean, outcome_for
from derive.kernel.errors import RuleError
from derive.kernel.goal import Goal
from derive.kernel.linearity import Expansion
from derive.kernel.normal_form import to_term
from derive.kernel.plan import Plan
from derive.kernel.polynomial import Monomial, ordered
from derive.kernel.rule import subgoals
from derive.kernel.rules.independence import diagonal_form
from derive.search.probability.events import for_every_index, with_connectives
from derive.search.probability.named import Named, has_tails
from derive.search.probability.steps import Step, after, by_termwise
from derive.search.probability.variables import (
    cases_at,
    declarations,
    is_random,
    law_for,
    twins,
    variables,
)
from derive.search.shapes import monomial_term
from derive.terms import Term
from derive.terms.build import (
    ONE,
    TWO,
    ZERO,
    add,
    apply,
    exp,
    factors_of,
    in_range,
    mul,
    ne,
    negate,
    power,
    rebuild,
    sub,
    summands,
    sym,
)
from derive.terms.operators import SCOPE
from derive.terms.substitution import instance, substitute

_MOST_MONOMIALS = 40
_DEEPEST = 12


def independence_plan(goal: Goal, claim: Term) -> Plan | None:
    """The declaration from which this independence is plain."""
    target = goal.becomes(claim)
    for declaration in declarations(goal.region, "independent"):
        try:
            if goal.region.knows(subgoals(target, "disjoint_groups", (declaration,))[1].claim):
                return Plan("disjoint_groups", (declaration,))
        except RuleError:
            continue
    return None


def value_of(goal: Goal, term: Term, depth: int = 0) -> Term:
    """Where the steps lead if their side conditions hold."""
    if "expect" not in term.ops or depth > _DEEPEST:
        return term
    if term.op == "expect":
        step = next(Mean(goal, term).steps(), None)
        return value_of(goal, step.value, depth + 1) if step else term
    if term.op in ("sum", "product", "maximum", "minimum"):
        index = goal.region.fresh(term.args[0].data, goal.claim, term)
        body = instance(term, index)
        value = value_of(goal.assuming(in_range(index, *term.args[2:])), body, depth + 1)
        return term if value is body else with_body(term, index, value)
    return term if term.op in SCOPE else rebuild(term, tuple(value_of(goal, arg, depth) for arg in term.args))


class Mean:
    def __init__(self, goal: Goal, average: Term) -> None:
        self.goal, self.region, self.average = goal, goal.region, average
        self.w = outcome_for(goal, average)
        self.body = instance(average, self.w)

    def of(self, *factors: Term) -> Term:
        return mean(self.w, mul(*factors))

    def are_independent(self, *items: Term) -> bool:
        return independence_plan(self.goal, declare("independent", self.w, *items)) is not None

    @cached_property
    def monomials(self) -> dict[Monomial, Term]:
        """The coefficient of each random monomial of the body."""
        found: dict[Monomial, Term] = {}
        body = self._as_arithmetic(self.body)
        if body.op == "sum" and "sum" in body.args[1].ops:
            body = Expansion(self.region, frozenset({"sum"})).of(body)
        for monomial, number in self.region.algebra.expand(body).items():
            random = frozenset(factor for factor in monomial if is_random(factor[0], self.w))
            found[random] = add(found.get(random, ZERO), to_term({monomial - random: number}))
        return found

    @cached_property
    def factors(self) -> list[Term]:
        """Those of the body, if it is one monomial."""
        if list(self.monomials.values()) != [ONE]:
            return []
        return [monomial_term(frozenset({factor})) for factor in ordered(next(iter(self.monomials)))]

    def _as_arithmetic(self, term: Term) -> Term:
        """Indicators of compound events become polynomials, where independence or a distribution then applies."""
        if term.op in ("add", "mul"):
            return rebuild(term, tuple(map(self._as_arithmetic, term.args)))
        if term.op != "indicator":
            return term
        event = self._without_redundancy(with_connectives(term.args[0]))
        parts = [apply("indicator", part) for part in event.args] if event.op in ("and", "or") else []
        if parts and self.are_independent(*parts):
            parts = list(map(self._as_arithmetic, parts))
            return mul(*parts) if event.op == "and" else sub(1, mul(*(sub(1, part) for part in parts)))
        found = variables(term, self.w)
        if len(parts) == 2 and len(found) == 1 and has_tails(self.goal.claim, law_for(self.region, found[0], self.w)):
            first, second = event.args
            if event.op == "and" and self.region.assuming(negate(second)).knows(first):
                return sub(parts[0], apply("indicator", negate(second)))
            if event.op == "or" and self.region.assuming(second).knows(negate(first)):
                return add(*parts)
        opposite = negate(event) if self.goal.claim.op == "eq" else None
        if opposite and (each := for_every_index(opposite)) and self.are_independent(Term("family", each.args)):
            return sub(1, apply("indicator", opposite))
        if event.op == "ne" and (declarations(self.region, "independent") or declarations(self.region, "law")):
            return sub(1, apply("indicator", negate(event)))
        return term if parts or event.op == term.args[0].op else apply("indicator", event)

    def _without_redundancy(self, event: Term) -> Term:
        for one, other in (event.args, event.args[::-1]) if event.op == "and" and len(event.args) == 2 else ():
            if variables(one, self.w) == variables(other, self.w) and self.region.assuming(one).knows(other):
                return one
        return event

    def steps(self) -> Iterator[Step]:
        try:
            yield from self._stated()
            yield from self._square_of_independent_groups()
            yield from self._linear()
            if self.factors:
                yield from self.whole_steps()
                yield from self.conditioned()
        except RuleError:
            return

    def whole_steps(self) -> Iterator[Step]:
        """Steps that also show the mean of a monomial to exist."""
        yield from self._independent_factors()
        yield from self._independent_family()
        yield from Named(self.goal, self.average, self.w, monomial_term(next(iter(self.monomials)))).steps()
        yield from self.over_sums()
        yield from self._representative()

    def _stated(self) -> Iterator[Step]:
        normal = self.region.algebra.normal
        for case in cases_at(self.region, variables(self.body, self.w), ("eq",)):
            for known, value in (case.conclusion.args, case.conclusion.args[::-1]):
                if known.op == "expect" and "expect" not in value.ops and normal(known) is normal(self.average):
                    yield Step(value, case.then(None), is_stated=True)

    @property
    def is_compound(self) -> bool:
        return not self.factors or not is_random(self.body, self.w)

    def _linear(self) -> Iterator[Step]:
        if self.is_compound and len(self.monomials) <= _MOST_MONOMIALS:
            pairs = [(c, mean(self.w, monomial_term(monomial))) for monomial, c in self.monomials.items() if monomial]
            yield by_termwise(self.average, self.monomials.get(frozenset(), ZERO), *pairs)

    def _square_of_independent_groups(self) -> Iterator[Step]:
        """(u + v)^2, where u is a sum whose own terms may have no moments, and v is independent of it."""
        base, exponent = self.body.args if self.body.op == "pow" else (self.body, ONE)
        random = [part for part in summands(base) if is_random(part, self.w)]
        for v in random if exponent.data == 2 and len(random) > 2 and "sum" not in base.ops else ():
            u = add(*(part for part in summands(base) if part is not v))
            if self.are_independent(u, v):
                mixed, squares = self.of(u, v), [(ONE, self.of(power(part, 2))) for part in (u, v)]
                expanded = by_termwise(self.average, ZERO, (TWO, mixed), *squares)
                link = Plan("have", (apply("eq", self.average, expanded.value),), (expanded.plan,))
                value = substitute(expanded.value, {mixed: mul(self.of(u), self.of(v))})
                yield after("independent_product", (mixed, self.of(u), self.of(v)), 3, Step(value, link))

    def _independent_factors(self) -> Iterator[Step]:
        if len(self.factors) < 2 or not declarations(self.region, "independent"):
            return
        for seed in self.factors:
            group = [factor for factor in self.factors if factor is seed or not self.are_independent(seed, factor)]
            rest = [factor for factor in self.factors if factor not in group]
            if rest and self.are_independent(mul(*group), mul(*rest)):
                parts = self.of(*group), self.of(*rest)
                yield Step(mul(*parts), Plan("independent_product", (self.average, *parts)))
                for centred, other in (parts, parts[::-1]):
                    if value_of(self.goal, centred) is ZERO:
                        yield Step(ZERO, Plan("centred_factor", (self.average, centred, other)))
                return

    def _as_product(self, factor: Term) -> Term | None:
        if factor.op == "product":
            return factor
        if factor.op == "indicator":
            return for_every_index(factor.args[0])
        parts = factors_of(factor.args[0]) if factor.op == "exp" else ()
        random = [part for part in parts if is_random(part, self.w)]
        if len(random) != 1 or random[0].op != "sum":
            return None
        _, index = Place.top(self.goal, self.w, factor).enter(random[0])
        rate = mul(*(part for part in parts if part is not random[0]))
        return Term("product", (index, exp(mul(rate, instance(random[0], index))), *random[0].args[2:]))

    def _independent_family(self) -> Iterator[Step]:
        products = [self._as_product(factor) for factor in self.factors]
        first = products[0]
        if not first or not all(each and each.args[2:] == first.args[2:] for each in products):
            return
        _, index = Place.top(self.goal, self.w, self.average).enter(Term("product", (sym("i"), *first.args[1:])))
        each = mul(*(instance(product, index) for product in products if product))
        if is_finite_range(first) and self.are_independent(Term("family", (index, each, *first.args[2:]))):
            value = with_body(first, index, self.of(each))
            splits = None
            if all(factor.op == "exp" for factor in self.factors):
                splits = Plan("product_as_sum", (with_body(first, index, each),))
            elif [factor.op for factor in self.factors] == ["indicator"] == [self.body.op]:
                splits = Plan("all_occur", (self.body.args[0], with_body(first, index, each)))
            sides = (None, None, Plan("generic_outcome", (), (splits,)))
            yield Step(value, Plan("independent_product", (self.average, value), sides))

    def over_sums(self) -> Iterator[Step]:
        parts: list[Term] = []
        for factor in self.factors:
            is_power = factor.op == "pow" and factor.args[0].op == "sum" and factor.args[1].data == 2
            parts += [factor.args[0]] * 2 if is_power else [factor]
        sums = [part for part in parts if part.op == "sum" and is_finite_range(part)]
        if not sums:
            return
        _, index = Place.top(self.goal, self.w, self.average).enter(Term("sum", (sym("i"), *sums[0].args[1:])))
        if (
            len(sums) == len(parts) == 2
            and sums[0].args[2:] == sums[1].args[2:]
            and self._pairs_factor(sums[0], sums[1], index)
        ):
            value = diagonal_form(sums[0], sums[1], self.w, index)
            yield Step(value, Plan("uncorrelated", (self.average, self.of(sums[0]), self.of(sums[1]))))
        parts.remove(sums[0])
        each = mul(*parts, instance(sums[0], index))
        value, inside = with_body(sums[0], index, self.of(each)), self.of(with_body(sums[0], index, each))
        agree = Plan(
            "have", (apply("eq", self.average, inside),), (by_termwise(self.average, ZERO, (ONE, inside)).plan,)
        )
        yield after("exchange_mean", (value,), 1, Step(value, agree if parts else None))

    def _pairs_factor(self, first: Term, second: Term, i: Term) -> bool:
        j = self.region.fresh("j", self.goal.claim, self.average, i)
        apart = self.goal.assuming(in_range(i, *first.args[2:]), in_range(j, *first.args[2:]), ne(i, j))
        f, g = instance(first, i), instance(second, j)
        if independence_plan(apart, declare("independent", self.w, f, g)):
            return True
        uses = variables(mul(f, g), self.w)
        return any(len(case.values) == 2 for case in cases_at(apart.region, uses, ("eq",)))

    def _representative(self) -> Iterator[Step]:
        """One variable of an identically distributed list gives way to the first."""
        found = variables(self.body, self.w)
        if len(found) == 1 and found[0].free <= self.body.free:
            for first, *_ in twins(self.goal, found[0], self.w):
                if first is not found[0]:
                    other = mean(self.w, substitute(self.body, {found[0]: first}))
                    yield Step(other, Plan("same_distribution", (other, self.average)))
                return

    def conditioned(self) -> Iterator[Step]:
        """E[h E[u | Y]] = E[h u], where h is a function of Y."""
        for factor in self.factors:
            inner = factor.args[0] if factor.op == "pow" and factor.args[1].data == 2 else factor
            if inner.op != "conditional":
                continue
            weight = mul(*(other for other in self.factors if other is not factor), ONE if inner is factor else inner)
            u, listed = instance(inner, self.w), instance(inner, self.w, 2)
            whole = mean(self.w, Term("conditional", (self.w, mul(weight, u), listed, self.w)))
            if weight is ONE:
                yield Step(self.of(u), Plan("tower", (whole,)))
                continue
            args = (whole, sym("eq"), self.of(ZERO), self.of(weight), self.of(u))
            subgoals(self.goal, "conditional_linearity", args)
            link = Plan(
                "have", (apply("eq", self.average, whole),), (by_termwise(self.average, ZERO, (ONE, whole)).plan,)
            )
            step = after("tower", (whole,), 1, Step(self.of(weight, u), link))
            yield after("conditional_linearity", args, 3, step)
