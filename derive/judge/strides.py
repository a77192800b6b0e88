"""How far a true claim lies from some facts, for a reader who only rearranges and compares like with like.

This measures the size of a step and says nothing of its truth, so it does not check directions or signs.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import reduce

from derive.judge.verdict import Stride
from derive.kernel import signs
from derive.kernel.errors import RuleError
from derive.kernel.goal import Goal
from derive.kernel.normal_form import to_term
from derive.kernel.polynomial import UNIT, Monomial, constant
from derive.kernel.region import Region, region_of
from derive.numeric.values import fraction
from derive.terms import Term
from derive.terms.build import TWO, ZERO, add, apply, conjuncts, exp, le, log, mul, neg, power, sub, sym
from derive.terms.operators import FUNCTIONS, SCOPE
from derive.terms.substitution import instance, substitute

_ORDERS = ("lt", "le", "eq")
_DEPTH = 4
_AVERAGES = frozenset({"expect", "independent", "identical", "law"})


def stride(hypotheses: Sequence[Term], facts: Sequence[Term], claim: Term) -> Stride:
    """Facts may be transformed on the way to the claim, and hypotheses only where the claim shows how."""
    # Signs come from the plain facts alone: asking about the others would be a proof search of its own.
    plain = (
        fact for fact in (*hypotheses, *facts) if not fact.ops & _AVERAGES and (fact in hypotheses or fact.size < 12)
    )
    region = Goal(tuple(plain), claim).region
    ruler = _Ruler(region, _comparisons(hypotheses), _comparisons(facts))
    with suppress(RuleError):
        if all(map(ruler.is_sum_of_facts, _parts(claim))):
            return Stride.REARRANGEMENT
        if all(part in facts or part in hypotheses or ruler.is_short(part) for part in _parts(claim)):
            return Stride.SHORT
    return Stride.LONG


def _parts(formula: Term) -> list[Term]:
    return list(conjuncts(formula.args[1] if formula.op == "almost" else formula))


def _comparisons(formulas: Sequence[Term]) -> list[Term]:
    parts = (part for formula in formulas for part in _parts(formula))
    return [part for part in parts if part.op in _ORDERS and "infinity" not in (side.op for side in part.args)]


def _gap(comparison: Term) -> Term:
    return sub(comparison.args[1], comparison.args[0])


def _operands(term: Term, op: str) -> list[Term]:
    if op == "mul" and term.op == "pow" and term.args[1] is TWO:
        return [term.args[0]] * 2
    return [each for part in term.args for each in _operands(part, op)] if term.op == op else [term]


def _without_common(left: Term, right: Term, op: str) -> tuple[list[Term], list[Term]]:
    ours, theirs = Counter(_operands(left, op)), Counter(_operands(right, op))
    return list((ours - theirs).elements()), list((theirs - ours).elements())


class _Ruler:
    def __init__(self, region: Region, hypotheses: list[Term], facts: list[Term]) -> None:
        self.region, self.algebra, self.hypotheses, self.facts = region, region.algebra, hypotheses, facts

    def is_sum_of_facts(self, claim: Term, hypotheses: Sequence[Term] = ()) -> bool:
        """Whether the claim follows by linear reasoning, with each product of letters taken as one unknown."""
        if claim.op not in _ORDERS:
            return False
        unknowns: dict[Monomial, Term] = {UNIT: add(1)}

        def linear(comparison: Term) -> Term:
            terms = self.algebra.reduced(_gap(comparison)).items()
            total = add(*(mul(fraction(c), unknowns.setdefault(m, sym(f"m{len(unknowns)}"))) for m, c in terms))
            return apply(comparison.op, ZERO, total)

        target, known = linear(claim), [linear(fact) for fact in (*self.facts, *hypotheses)]
        for monomial, unknown in unknowns.items():
            possible = self._sign(to_term({monomial: constant(1)[UNIT]}))
            if possible <= signs.NONNEGATIVE:
                known.append(apply("le" if 0 in possible else "lt", ZERO, unknown))
        return region_of(tuple(known)).entails(target)

    def is_short(self, claim: Term) -> bool:
        if claim.op not in _ORDERS:
            return False
        left, right = claim.args
        return self._puts_in_a_bound(left, right) or self._follows(left, right) or self._is_markov(left, right)

    def _follows(self, left: Term, right: Term, depth: int = _DEPTH) -> bool:
        """Whether the order of the two terms, either way round, is plain."""
        if self._has_sign(sub(right, left)) or self._is_transformed_fact(left, right):
            return True
        ways = self._like_with_like(left, right) if depth else ()
        in_parts = any(all(self._follows(*pair, depth - 1) for pair in pairs) for pairs in ways)
        return in_parts or self._under_binder(left, right)

    def _has_sign(self, gap: Term) -> bool:
        sources = (*self.facts, *self.hypotheses)
        bases = self._bases(gap)
        if not bases or any(bases == self._bases(_gap(source)) for source in sources if source.op == "eq"):
            return True
        strong = [source for source in sources if source in self.facts or not _is_bound(source)]
        if any(bases == self._bases(_gap(source)) for source in strong):
            return True
        # A bound on a letter counts as it stands. Times a further factor, the reader would have to find that factor.
        numerator = [base for base, exponent in self.algebra.factor(gap).powers.items() if exponent > 0]
        if all(base in bases or base.op == "num" for base in numerator) and self._is_linear_bound(bases, gap):
            return True
        return any(self.is_sum_of_facts(le(ZERO, each), self.hypotheses) for each in (gap, neg(gap)))

    def _is_linear_bound(self, bases: frozenset[Term], gap: Term) -> bool:
        base = min(bases, key=lambda each: each.key)
        once = len(bases) == 1 and self.algebra.factor(gap).powers[base] == 1
        return once and any(self.is_sum_of_facts(le(ZERO, each), self.hypotheses) for each in (base, neg(base)))

    def _bases(self, gap: Term) -> frozenset[Term]:
        """The factors of the numerator whose sign does not show at a glance."""
        powers = self.algebra.factor(gap).powers
        return frozenset(base for base, exponent in powers.items() if exponent > 0 and not self._shows_sign(base))

    def _sign(self, term: Term) -> signs.Signs:
        if term.op == "mul":
            return reduce(signs.product, map(self._sign, term.args))
        if term.op == "add" and "expect" in term.ops:
            return reduce(signs.addition, map(self._sign, term.args))
        if term.op == "expect":
            return self._sign(term.args[1]) if term.args[1].op in ("exp", "indicator", "abs", "pow") else signs.ANY
        return self.region.sign(term)

    def _shows_sign(self, base: Term) -> bool:
        if base.op != "add":
            return base.op not in SCOPE
        return not frozenset().union(*map(self._sign, base.args)) >= signs.NONZERO

    def _like_with_like(self, left: Term, right: Term) -> Iterator[list[tuple[Term, Term]]]:
        """Ways to compare the terms part by part."""
        if left is ZERO or right is ZERO:
            yield from self._parts_against_zero(right if left is ZERO else left)
            return
        for op, join in (("add", add), ("mul", mul)):
            ours, theirs = _without_common(left, right, op)
            if len(ours) + len(theirs) < len(_operands(left, op)) + len(_operands(right, op)):
                yield [(join(*ours), join(*theirs))]
            if len(ours) == len(theirs) > 1:
                yield list(zip(ours, theirs, strict=True))
        if left.op == right.op and (left.op in FUNCTIONS or left.op == "pow"):
            yield list(zip(left.args, right.args, strict=True))
        for bare, other in ((left, right), (right, left)):
            if bare.op in ("exp", "log") and other.op not in ("exp", "log", "expect"):
                yield [(bare.args[0], log(other) if bare.op == "exp" else exp(other))]
            elif bare.op == "pow" and bare.args[1].op == "num" and 0 < bare.args[1].data < 1 and other.op != "pow":
                yield [(bare.args[0], power(other, 1 / bare.args[1].data))]

    def _parts_against_zero(self, term: Term) -> Iterator[list[tuple[Term, Term]]]:
        if term.op == "abs" or (term.op == "pow" and term.args[1].op == "num" and term.args[1].data.numerator % 2 == 0):
            yield []
        elif term.op == "pow":
            yield [(ZERO, term.args[0])]
        elif term.op == "mul" or (term.op == "add" and self._shows_sign(term)):
            yield [(ZERO, part) for part in term.args]

    def _under_binder(self, left: Term, right: Term) -> bool:
        binder = right if left is ZERO else left
        other = left if left is ZERO else right
        alike = other is ZERO or (other.op == binder.op and other.args[2:] == binder.args[2:])
        if binder.op not in ("sum", "product", "integral", "expect") or not alike:
            return False
        letter = self.region.fresh(binder.args[0].data, left, right)
        bodies = (instance(binder, letter), ZERO if other is ZERO else instance(other, letter))
        if all(body.op == "indicator" for body in bodies):
            return True
        region = self.region.inside(binder, letter)
        inner = [fact for fact in (*region.facts, *region.instances(bodies)) if fact not in self.facts]
        # A fact about a letter of the author's own speaks of the bound letter too.
        general = [substitute(fact, {binder.args[0]: letter}) for fact in self.facts]
        return _Ruler(region, _comparisons(inner), [*self.facts, *general])._follows(*bodies)

    def _is_transformed_fact(self, left: Term, right: Term) -> bool:
        ours = {self._bases(gap) for gap in self._transformed(left, right)}
        return any(self._bases(gap) in ours for fact in self.facts for gap in self._transformed(*fact.args))

    def _transformed(self, left: Term, right: Term) -> Iterator[Term]:
        yield sub(right, left)
        possible = self._sign(left) | self._sign(right)
        if possible <= signs.POSITIVE:
            yield sub(log(right), log(left))
        if possible <= signs.NONNEGATIVE:
            yield sub(power(right, 2), power(left, 2))
        if "log" in left.ops | right.ops:
            yield sub(exp(right), exp(left))

    def _puts_in_a_bound(self, left: Term, right: Term) -> bool:
        """A hypothesis bounds a quantity by a formula, and that formula stands in the claim as it was written."""
        for fact in self.hypotheses:
            for bound, quantity in (fact.args, fact.args[::-1]):
                is_there = bound.size > 2 and quantity.free and (bound in left.walk()) != (bound in right.walk())
                if is_there and fact.op != "eq" and quantity not in (*left.walk(), *right.walk()):
                    return True
        return False

    def _is_markov(self, left: Term, right: Term) -> bool:
        """P(u >= a) against a mean of that very u."""
        if left.op != "expect" or left.args[1].op != "indicator":
            return False
        sides = left.args[1].args[0].args
        return any(part.op == "expect" and part.args[1] in sides for part in right.walk())


def _is_bound(comparison: Term) -> bool:
    return sorted(side.op for side in comparison.args) == ["num", "sym"]
