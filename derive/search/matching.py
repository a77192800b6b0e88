"""Values for the unknowns of a pattern that make it equal to a term, up to algebra."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import permutations

from derive.kernel.errors import RuleError
from derive.kernel.region import Region
from derive.kernel.rules.lemmas import instantiated
from derive.terms import Term
from derive.terms.build import ONE, add, div, factors_of, is_infinite, mul, power, sub, summands, sym
from derive.terms.operators import COMPARISONS, CONNECTIVES, SCOPE
from derive.terms.substitution import fresh, instance, names_in
from derive.terms.term import head_name

Values = dict[Term, Term]
MARK = "?"
_MOST_PERMUTED = 4
_NOT_NUMBERS = COMPARISONS | CONNECTIVES | {"list", "family", "vector", "forall", "exists", "almost"}


def heads(formulas: Sequence[Term]) -> list[Term]:
    """Each free letter, and each sequence or function applied to placeholders."""
    free = names_in(*formulas)
    uses = (part for formula in formulas for part in formula.walk() if part.op in ("sym", "at", "call"))
    general = (use.with_args(tuple(sym(f"_{at}") for at in range(len(use.args)))) for use in uses)
    return [head for head in dict.fromkeys(general) if head_name(head) in free]


def marked(head: Term) -> Term:
    return Term(head.op, head.args, MARK + head.data)


def unmarked(head: Term) -> Term:
    return Term(head.op, head.args, head.data.removeprefix(MARK))


def is_open(term: Term) -> bool:
    return any(name.startswith(MARK) for name in term.free)


def is_unknown(term: Term) -> bool:
    return term.op in ("sym", "at", "call") and term.data.startswith(MARK)


def filled(pattern: Term, values: Values) -> Term:
    return _filled(pattern, tuple(pair for pair in values.items() if head_name(pair[0]) in pattern.free))


@lru_cache(maxsize=4096)
def _filled(pattern: Term, pairs: tuple[tuple[Term, Term], ...]) -> Term:
    return instantiated(pattern, dict(pairs)) if pairs else pattern


class Matcher:
    """Unknowns are marked names. `local` holds the letters that are bound on both sides."""

    def __init__(self, region: Region, local: frozenset[str] = frozenset()) -> None:
        self.region, self.local = region, local

    def normal(self, term: Term) -> Term:
        try:
            return self.region.algebra.normal(term)
        except RuleError:
            return term

    def under(self, *letters: Term) -> Matcher:
        return Matcher(self.region, self.local | names_in(*letters))

    def match(self, pattern: Term, term: Term, values: Values) -> Iterator[Values]:
        pattern = filled(pattern, values)
        if pattern is term:
            yield values
        elif not is_open(pattern) and not {pattern.op, term.op} & _NOT_NUMBERS:
            if not is_infinite(pattern) and self.normal(pattern) is self.normal(term):
                yield values
        elif is_unknown(pattern):
            yield from self._unknown(pattern, term, values)
        elif pattern.op in ("add", "mul"):
            yield from self._commutative(pattern, term, values)
        elif (pattern.op, pattern.data, len(pattern.args)) == (term.op, term.data, len(term.args)):
            yield from self._same_operator(pattern, term, values)
        elif pattern.op == "pow" and pattern.args[1].op == "num" and pattern.args[1].data:
            yield from self.match(pattern.args[0], self.normal(power(term, 1 / pattern.args[1].data)), values)

    def each(self, pairs: Sequence[tuple[Term, Term]], values: Values) -> Iterator[Values]:
        if not pairs:
            yield values
            return
        for found in self.match(*pairs[0], values):
            yield from self.each(pairs[1:], found)

    def _unknown(self, pattern: Term, term: Term, values: Values) -> Iterator[Values]:
        parameters = {arg.data for arg in pattern.args if arg.op == "sym"} & self.local
        if len(parameters) == len(pattern.args):
            if term.free & self.local <= parameters and not is_infinite(term):
                yield {**values, pattern: term}
        elif (term.op, len(term.args)) == (pattern.op, len(pattern.args)):
            head = pattern.with_args(tuple(sym(f"_{at}") for at in range(len(term.args))))
            renamed = {**values, head: term.with_args(head.args)}
            yield from self.each(list(zip(pattern.args, term.args, strict=True)), renamed)

    def _same_operator(self, pattern: Term, term: Term, values: Values) -> Iterator[Values]:
        scope = SCOPE.get(pattern.op, 0)
        outside = list(zip(pattern.args[scope:], term.args[scope:], strict=True))
        for found in self.each(outside, values):
            if not scope:
                yield found
                continue
            letter = fresh(self.local | self.region.names | names_in(pattern, term), term.args[0].data)
            inside = [(instance(pattern, letter, part), instance(term, letter, part)) for part in range(1, scope)]
            yield from self.under(letter).each(inside, found)

    def _commutative(self, pattern: Term, term: Term, values: Values) -> Iterator[Values]:
        join, remove, parts_of = (add, sub, summands) if pattern.op == "add" else (mul, div, factors_of)
        known = [part for part in pattern.args if not is_open(part)]
        unknown = [part for part in pattern.args if is_open(part)]
        if known:
            is_literal = set(known) <= set(parts_of(term))
            rest = join(*(part for part in parts_of(term) if part not in known))
            yield from self.match(
                join(*unknown), rest if is_literal else self.normal(remove(term, join(*known))), values
            )
            return
        varying = [part for part in unknown if part.free & self.local]
        if 0 < len(varying) < len(unknown):
            constant, rest = self._separated(term, pattern.op)
            fixed = join(*(part for part in unknown if part not in varying))
            yield from self.each([(join(*varying), rest), (fixed, constant)], values)
            return
        if len(parts_of(term)) == len(unknown) <= _MOST_PERMUTED:
            for order in permutations(parts_of(term)):
                yield from self.each(list(zip(unknown, order, strict=True)), values)

    def _separated(self, term: Term, op: str) -> tuple[Term, Term]:
        """The part without local letters, and the part with them."""
        join, parts = (add, summands(term)) if op == "add" else (mul, factors_of(term))
        constant = join(*(part for part in parts if not part.free & self.local))
        if op == "mul" and constant is ONE and term.op == "add":
            try:
                parts = factors_of(self.region.algebra.factor(term).term)
            except RuleError:
                return constant, term
            constant = mul(*(part for part in parts if not part.free & self.local))
        return constant, join(*(part for part in parts if part.free & self.local))
