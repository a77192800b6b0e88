"""What a list of facts settles at a glance: signs, integrality, definedness and polynomial consequences.

Each answer is a function of the facts alone, so a plan replays exactly as it was found.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import cached_property, lru_cache, reduce

from derive.kernel import moments, signs, smt
from derive.kernel.domain import defined_parts, domain, is_judgement
from derive.kernel.errors import RuleError
from derive.kernel.intervals import Box, range_of
from derive.kernel.normal_form import Algebra
from derive.kernel.signs import ANY, NEGATIVE, NIL, NONNEGATIVE, NONPOSITIVE, POSITIVE, Signs
from derive.numeric import enclose
from derive.numeric.glimpse import Glimpse
from derive.terms import Term
from derive.terms.build import (
    FALSE,
    TRUE,
    ZERO,
    all_of,
    apply,
    between,
    conjuncts,
    in_range,
    integer,
    is_infinite,
    le,
    lt,
    negate,
    sub,
)
from derive.terms.inspection import connected
from derive.terms.operators import COMPARISONS, CONNECTIVES, RANGED, SCOPE
from derive.terms.substitution import fresh, instance, names_in

GLANCE = 15_000
"""Z3's work on one question about a sign."""

_POLYNOMIAL = COMPARISONS | CONNECTIVES | {"num", "sym", "pi", "add", "mul", "abs", "min", "max", "integer"}
_FIXED_SIGNS = {"pi": POSITIVE, "exp": POSITIVE, "cosh": POSITIVE, "factorial": POSITIVE}
_FIXED_SIGNS |= {"indicator": NONNEGATIVE, "acos": NONNEGATIVE, "acosh": NONNEGATIVE}
_AVERAGES = {"sum", "product", "maximum", "minimum", "expect"}
_SIGN_PRESERVING = {"sinh", "tanh", "asin", "atan", "asinh", "atanh", "erf", "sign"}


@lru_cache(maxsize=1 << 14)
def atoms(term: Term) -> frozenset[Term]:
    """The subterms that are not polynomial in their arguments."""
    is_natural_power = term.op == "pow" and term.args[1].op == "num" and smt.is_integer(term.args[1], frozenset())
    plain = term.op in _POLYNOMIAL or (is_natural_power and term.args[1].data >= 0)
    inner = () if term.op in SCOPE or is_judgement(term) else map(atoms, term.args)
    return frozenset(() if plain else (term,)).union(*inner)


@lru_cache(maxsize=4096)
def region_of(facts: tuple[Term, ...]) -> Region:
    return Region(facts)


class Region:
    def __init__(self, facts: tuple[Term, ...]) -> None:
        self.facts = facts
        self.names = names_in(*facts)
        self.algebra = Algebra(self)
        self._glimpse = Glimpse(facts)
        self.integers = frozenset(fact.args[0] for fact in facts if fact.op == "integer")
        self._signs: dict[Term, Signs] = {}
        self._binder_signs: dict[Term, Signs] = {}
        self._known: dict[Term, bool] = dict.fromkeys((*facts, TRUE), True)
        self._known |= {fact.with_args(fact.args[::-1]): True for fact in facts if fact.op in ("eq", "ne")}
        self._stated: dict[Term, Signs] = {}
        for fact in facts:
            if fact.op in COMPARISONS and not is_judgement(fact):
                self._note(fact)

    def _note(self, fact: Term) -> None:
        gap = signs.OF_RELATION[fact.op]
        left, right = fact.args
        for number, term, offset in ((left, right, gap), (right, left, signs.product(gap, NEGATIVE))):
            if number.op == "num":
                found = signs.addition(signs.of_number(number.data), offset)
                self._stated[term] = self._stated.get(term, ANY) & found

    def assuming(self, *formulas: Term) -> Region:
        return region_of(tuple(dict.fromkeys((*self.facts, *conjuncts(all_of(*formulas))))))

    def fresh(self, stem: str, *terms: Term) -> Term:
        return fresh(self.names | names_in(*terms), stem)

    def inside(self, binder: Term, letter: Term) -> Region:
        """The facts at any point that matters to a binder's value. The letter must be fresh."""
        ends = binder.args[2:]
        if binder.op in RANGED:
            return self.assuming(in_range(letter, *ends))
        if binder.op in ("sup", "inf"):
            return self.assuming(instance(binder, letter, 2))
        if binder.op in ("expect", "almost"):
            return self.assuming(*(instance(fact, letter) for fact in self.facts if fact.op == "almost"))
        if binder.op == "integral" and (any(map(is_infinite, ends)) or self.knows(le(*ends))):
            rises = not (ends[0].op == "infinity" or (is_infinite(ends[1]) and ends[1].op != "infinity"))
            return self.assuming(between(letter, *ends)) if rises else self
        return self

    def sign(self, term: Term) -> Signs:
        """The signs that the term can take wherever the facts hold and it is defined."""
        if term not in self._signs:
            self._signs[term] = self._find_sign(term)
        return self._signs[term]

    def _find_sign(self, term: Term) -> Signs:
        possible = self._by_shape(term, self._stated_sign)
        if len(possible) > 1 and not term.free:
            possible &= constant_sign(term)
        if len(possible) > 1 and term.free and term.op != "sym":
            possible = possible & self._ranges.signs(term) or possible
        if len(possible) > 1 and term.op in ("mul", "pow", "abs"):
            possible &= self._by_shape(term, self.sign)
        if len(possible) <= 1 or (term.op == "sym" and term.data not in self.names):
            return possible or ANY
        seen = self._glimpse.signs(term, _relevant([fact for fact in self.facts if fact.op not in SCOPE], term))
        for strict, ends in ((POSITIVE, (ZERO, term)), (NEGATIVE, (term, ZERO))):
            if not (possible & strict and seen <= strict):
                continue
            is_weak = possible <= strict | NIL
            if (is_weak and 0 not in possible) or ((is_weak or seen) and self.entails(lt(*ends))):
                return strict
            if is_weak or self.entails(le(*ends)):
                if not (is_weak or seen) and (0 not in possible or self.entails(lt(*ends))):
                    return strict
                return NIL if not seen and self.entails(le(*ends[::-1])) else possible & (strict | NIL)
        return possible

    @cached_property
    def _ranges(self) -> Box:
        letters = [Term("sym", (), name) for name in self.names]
        return Box(((letter, range_of(letter, self.facts)) for letter in letters), {})

    def _stated_sign(self, term: Term) -> Signs:
        return self._by_shape(term, self._stated_sign)

    def _by_shape(self, term: Term, inner: Callable[[Term], Signs]) -> Signs:
        op, args = term.op, term.args
        if op == "num":
            return signs.of_number(term.data)
        if op in ("add", "mul"):
            found = reduce(signs.addition if op == "add" else signs.product, map(inner, args))
        elif op == "abs" or (op == "pow" and args[1].op == "num"):
            found = signs.of_power(inner(args[0]), Fraction(2) if op == "abs" else args[1].data)
        elif op == "pow":
            found = base if (base := inner(args[0])) == POSITIVE else NONNEGATIVE if base <= NONNEGATIVE else ANY
        elif op in _AVERAGES:
            found = self._binder_signs.get(term) or self._binder_signs.setdefault(term, self._of_binder(term))
        else:
            found = inner(args[0]) if op in _SIGN_PRESERVING else _FIXED_SIGNS.get(op, ANY)
        # An empty set would mean that no point is left. Any answer is then right, and this one surprises nobody.
        return found & self._stated.get(term, ANY) or found or ANY

    def _of_binder(self, binder: Term) -> Signs:
        letter = self.fresh(binder.args[0].data, binder)
        each = self.inside(binder, letter).sign(instance(binder, letter))
        if binder.op == "product":
            is_finite = not any(map(is_infinite, binder.args[2:]))
            return POSITIVE if each == POSITIVE and is_finite else NONNEGATIVE if each <= NONNEGATIVE else ANY
        if not (each <= NONNEGATIVE or each <= NONPOSITIVE):
            return ANY
        if binder.op == "sum" and not self.knows(TRUE if is_infinite(binder.args[3]) else le(*binder.args[2:])):
            return each | NIL
        return each

    def is_integer(self, term: Term) -> bool:
        """Wherever the term is defined."""
        if smt.is_integer(term, self.integers):
            return True
        if term.op == "pow":
            return all(map(self.is_integer, term.args)) and self.sign(term.args[1]) <= NONNEGATIVE
        if term.op in ("add", "mul") and all(map(self.is_integer, term.args)):
            return True
        return term.op in ("at", "call") and any(
            self.knows(fact.args[0])
            if fact.op == "implies" and fact.args[1] is integer(term)
            else fact is integer(term)
            for fact in self.instances([term])
        )

    def knows(self, formula: Term) -> bool:
        """Whether the formula is plainly true wherever the facts hold and it is defined."""
        if formula not in self._known:
            self._known[formula] = self._find_known(formula)
        return self._known[formula]

    def _find_known(self, formula: Term) -> bool:
        op, args = formula.op, formula.args
        if op == "defined":
            return self.is_defined(args[0])
        if is_judgement(formula):
            return op == "law" and moments.is_stated_law(self, formula)
        if op == "and":
            return all(map(self.knows, args))
        if op == "implies":
            return self.assuming(args[0]).knows(args[1])
        if op in ("forall", "almost"):
            letter = self.fresh(args[0].data, formula)
            return self.inside(formula, letter).knows(instance(formula, letter))
        if op == "integer":
            return self.is_integer(args[0])
        if op in COMPARISONS:
            gap = args[1] if args[0] is ZERO else sub(args[1], args[0])
            if self.sign(gap) <= signs.OF_RELATION[op]:
                return True
            return op in ("eq", "ne") and self.entails(formula)
        return op in ("or", "false") and (any(map(self.knows, args)) or self.entails(formula))

    @cached_property
    def _defined(self) -> dict[Term, None]:
        sources = (fact.args[0] if fact.op == "defined" else fact for fact in self.facts)
        return dict.fromkeys(part for source in sources for part in defined_parts(source))

    def is_defined(self, term: Term) -> bool:
        if term in self._defined:
            return True
        conditions = conjuncts(domain(term))
        if apply("defined", term) not in conditions:
            return all(map(self.knows, conditions))
        if term.op == "expect" and moments.is_plainly_finite(self, term):
            return True
        return term.op in ("sum", "integral", "expect", "derivative", "limit") and self._matches_defined(term)

    def _matches_defined(self, binder: Term) -> bool:
        """A binder is defined if its body is, and it has the normal form of one that is known to be defined."""
        twins = [known for known in self._defined if known.op == binder.op]
        if not twins or not all(is_infinite(end) or self.is_defined(end) for end in binder.args[2:]):
            return False
        letter = self.fresh(binder.args[0].data, binder)
        if not self.inside(binder, letter).is_defined(instance(binder, letter)):
            return False
        try:
            return any(self.algebra.expand(twin) == self.algebra.expand(binder) for twin in twins)
        except RuleError:
            return False

    def instances(self, terms: Iterable[Term]) -> list[Term]:
        """The `forall` facts at the indices and arguments that occur in the terms."""
        general = [fact for fact in self.facts if fact.op == "forall"]
        if not general:
            return []
        found = {atom for term in terms for atom in atoms(term) if atom.op in ("at", "call")}
        targets = sorted(found, key=lambda atom: atom.key)
        return list(dict.fromkeys(case for fact in general for case in _instances(fact, targets)))

    def entails(self, formula: Term) -> bool:
        facts = (*self.facts, *conjuncts(domain(formula, necessary=True)))
        is_algebraic = not formula.ops & {"exp", "log", "sin", "cos"}
        return self.decide(facts, formula, GLANCE if is_algebraic else GLANCE // 3) == "unsat"

    def decide(self, facts: tuple[Term, ...], formula: Term, effort: int) -> str:
        """Z3's answer on the facts and the negated formula: first on the nearest facts alone, which is easier."""
        facts = (*facts, *self.instances([formula, *(fact for fact in facts if fact.op not in SCOPE)]))
        usable = [fact for fact in facts if fact.op not in SCOPE or fact in atoms(formula)]
        nearest = [fact for fact in usable if all(a in atoms(formula) or a.op in ("at", "call") for a in atoms(fact))]
        answer, tried = "unknown", None
        for chosen in (nearest, usable):
            relevant = _relevant(chosen, formula)
            if relevant != tried:
                share = effort // 2 if tried is not None and effort <= GLANCE else effort
                answer, tried = _solve((*relevant, negate(formula)), self.integers, share), relevant
            if answer == "unsat":
                break
        return answer


@lru_cache(maxsize=1 << 14)
def _solve(formulas: tuple[Term, ...], integers: frozenset[Term], effort: int) -> str:
    return smt.solve(smt.Problem(formulas, integers).text, effort)


def _relevant(facts: list[Term], formula: Term) -> list[Term]:
    """Any fact may bear on a contradiction."""
    return facts if formula is FALSE else connected(facts, formula)


def _instances(fact: Term, targets: list[Term]) -> Iterator[Term]:
    if fact.op == "implies":
        yield from (Term("implies", (fact.args[0], case)) for case in _instances(fact.args[1], targets))
    elif fact.op != "forall":
        yield fact
    else:
        slots = {
            (part.op, part.data, place)
            for part in fact.args[1].walk()
            if part.op in ("at", "call")
            for place, arg in enumerate(part.args)
            if arg is fact.args[0]
        }
        values = (arg for t in targets for place, arg in enumerate(t.args) if (t.op, t.data, place) in slots)
        for value in list(dict.fromkeys(value for value in values if domain(value) is TRUE))[:8]:
            yield from _instances(instance(fact, value), targets)


@lru_cache(maxsize=4096)
def constant_sign(term: Term) -> Signs:
    for precision in (64, 512, 4096):
        ball = enclose(term, {}, precision)
        if ball is not None and (ball > 0 or ball < 0 or ball == 0):
            return POSITIVE if ball > 0 else NEGATIVE if ball < 0 else NIL
        if term.ops & SCOPE.keys():
            break
    return ANY
