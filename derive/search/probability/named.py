"""The mean of a function of one variable with a named distribution."""

from __future__ import annotations

from collections.abc import Iterator

from derive.kernel.dependence import mean
from derive.kernel.goal import Goal
from derive.kernel.laws import LAWS, STATISTICS
from derive.kernel.plan import Plan
from derive.kernel.rule import subgoals
from derive.search.probability.steps import Step, after, by_termwise
from derive.search.probability.variables import (
    affine,
    declarations,
    is_random,
    law_for,
    variables,
)
from derive.terms import Term
from derive.terms.build import (
    FALSE,
    MINUS_ONE,
    ONE,
    ZERO,
    add,
    apply,
    div,
    mul,
    neg,
    negate,
    power,
    sub,
    sym,
)
from derive.terms.substitution import instance, substitute


def has_tails(claim: Term, law: Term | None) -> bool:
    """Whether the table gives them in a form that the claim is likely to need."""
    if law is None or "erf" in claim.ops or all(name.endswith("()") for name in claim.free):
        return law is not None
    return law.data != "normal" and (claim.op == "eq" or "tail" in LAWS[law.data].rows)


class Named:
    def __init__(self, goal: Goal, average: Term, w: Term, monomial: Term) -> None:
        """`monomial` is the body of the mean at the outcome w, in normal form."""
        self.goal, self.region, self.average, self.w = goal, goal.region, average, w
        self.body, self.monomial = instance(average, w), monomial

    def steps(self) -> Iterator[Step]:
        found = variables(self.body, self.w)
        laws = (law_for(self.region, found[0], self.w),) if len(found) == 1 else self._compound_laws()
        law = next(filter(None, laws), None)
        if law is None:
            return
        x = instance(law, self.w)
        for statistic, argument, weight, constant in self._statistics(x):
            condition, value = LAWS[law.data].row(statistic, argument, *law.args[2:])
            if condition is not FALSE and not self.region.knows(negate(condition)):
                row = mean(self.w, STATISTICS[statistic](x, argument))
                linear = by_termwise(self.average, constant, (weight, row))
                link = Plan("have", (apply("eq", self.average, linear.value),), (linear.plan,))
                if statistic == "tail" and not LAWS[law.data].discrete:
                    link = Plan("no_atom", (law, argument), (None, link))
                same = self.region.algebra.equal(self.average, linear.value)
                step = Step(add(mul(weight, value), constant), None if same else link)
                yield after("tabulated", (law, sym(statistic), argument), 1, step)
        last = subgoals(self.goal, "distribution", (law, self.average))[-1].hypotheses[-1]
        if last.op == "eq" and (law.data in ("rademacher", "bernoulli") or "indicator" not in self.body.ops):
            yield Step(last.args[1], Plan("distribution", (law, self.average)))

    def _compound_laws(self) -> Iterator[Term]:
        """The distribution of a sum or another term that was declared as a whole."""
        for law in declarations(self.region, "law"):
            if not is_random(substitute(self.body, {instance(law, self.w): ONE}), self.w):
                yield law

    def _statistics(self, x: Term) -> Iterator[tuple[str, Term, Term, Term]]:
        """Ways to write the body as weight * statistic + constant, with the argument of the statistic."""
        body = self.monomial
        base, order = body.args if body.op == "pow" else (body, ONE)
        if base in (x, apply("abs", x)) and not is_random(order, self.w):
            yield "moment" if base is x else "absolute moment", order, ONE, ZERO
        if body.op == "exp":
            for statistic, unit in (("generating function", x), ("generating function of the square", power(x, 2))):
                rate = self.region.algebra.normal(div(body.args[0], unit))
                if not is_random(rate, self.w):
                    yield statistic, rate, ONE, ZERO
        if body.op == "indicator" and body.args[0].op in ("le", "lt", "eq"):
            yield from self._tails(x, body.args[0])

    def _tails(self, x: Term, event: Term) -> Iterator[tuple[str, Term, Term, Term]]:
        parts = affine(self.region, sub(event.args[1], event.args[0]), self.w)
        law = law_for(self.region, x, self.w)
        if not parts or not law or parts[1] is not x or len(signs := self.region.sign(parts[0])) > 1:
            return
        point, above = self.region.algebra.normal(neg(div(parts[2], parts[0]))), 1 in signs
        if event.op == "eq":
            yield "mass", point, ONE, ZERO
        elif has_tails(self.goal.claim, law) or point is law.args[-2] or (LAWS[law.data].discrete and not point.free):
            point = sub(point, 1) if LAWS[law.data].discrete and (event.op == "le") == above else point
            yield ("tail", point, ONE, ZERO) if above else ("tail", point, MINUS_ONE, ONE)
