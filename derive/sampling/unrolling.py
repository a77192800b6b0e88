"""Writes out finite ranges, so that sums, sequences and sets leave only scalar unknowns such as a_1 and a_2."""

from collections.abc import Iterable, Mapping
from fractions import Fraction

from flint import fmpq

from derive.numeric import truth
from derive.numeric.compiler import evaluator
from derive.numeric.scope import Scope
from derive.numeric.values import NoValue, fraction
from derive.terms import build
from derive.terms.build import FALSE, TRUE, conjuncts, num
from derive.terms.inspection import is_letter, subscripts
from derive.terms.operators import COMPARISONS, RANGED, SCOPE
from derive.terms.substitution import instance, substitute
from derive.terms.term import Term

LARGEST_MODEL = 12_000
_LONGEST_RANGE = 64
_UNKNOWN_OBJECTS = frozenset({"at", "call", "member"})
QUANTIFIERS = frozenset({"forall", "exists"})


class NoModel(Exception):
    """The claim has no model of this layout, or none that is small enough."""


def condition_of(binder: Term) -> Term:
    """What restricts the letter of a quantifier, a supremum or an infimum."""
    if binder.op in ("sup", "inf"):
        return binder.args[2]
    body = binder.args[1]
    if binder.op == "exists":
        return body
    return body.args[0] if body.op == "implies" else TRUE


def integer_range(letter: Term, condition: Term) -> tuple[Term | None, Term | None] | None:
    """The ends of the range, if the condition makes the letter an integer."""
    parts = conjuncts(condition)
    if build.integer(letter) not in parts:
        return None
    bounds = [part.args for part in parts if part.op in ("le", "lt")]
    low = next((small for small, large in bounds if large is letter and letter.data not in small.free), None)
    high = next((large for small, large in bounds if small is letter and letter.data not in large.free), None)
    return low, high


def size_letters(formulas: Iterable[Term]) -> list[Term]:
    """The free letters that a model must fix before anything can be written out."""
    names: dict[str, None] = {}

    def visit(term: Term, bound: frozenset[str]) -> None:
        if not term.ops & _UNKNOWN_OBJECTS:
            return
        fixed: Iterable[Term | None] = subscripts(term)
        if term.op in RANGED:
            fixed = term.args[2:]
        elif term.op in QUANTIFIERS or term.op in ("sup", "inf"):
            fixed = integer_range(term.args[0], condition_of(term)) or ()
        elif term.op == "law" and term.data == "binomial":
            fixed = term.args[2:3]
        for name in (name for part in fixed if part is not None for name in sorted(part.free - bound)):
            if is_letter(name):
                names[name] = None
        scope = SCOPE.get(term.op, 0)
        for at, arg in enumerate(term.args):
            visit(arg, bound | term.args[0].free if at < scope else bound)

    for formula in formulas:
        visit(formula, frozenset())
    return [build.sym(name) for name in names]


def _closed_value(term: Term | None) -> Fraction | None:
    if term is None or term.free or "infinity" in term.ops:
        return None
    try:
        value = evaluator(term)(Scope({}))
    except NoValue:
        return None
    return fraction(value) if type(value) is fmpq else None


def joined(op: str, parts: Iterable[Term]) -> Term:
    """`and` or `or`, cut short where its value is settled."""
    decisive, kept = (FALSE if op == "and" else TRUE), []
    for part in parts:
        kept.append(part)
        if part is decisive:
            break
    return build.all_of(*kept) if op == "and" else build.any_of(*kept)


class Unroller:
    def __init__(self, members: Mapping[Term, tuple[Term, ...]]) -> None:
        """`members` lists the elements of each unknown set."""
        self.members = members
        self._done: dict[Term, Term] = {}

    def unroll(self, term: Term) -> Term:
        if term not in self._done:
            result = self._unroll(term)
            if result.size > LARGEST_MODEL:
                raise NoModel
            self._done[term] = result
        return self._done[term]

    def _unroll(self, term: Term) -> Term:
        op, args = term.op, term.args
        if not term.free and (op in COMPARISONS or op == "integer"):
            return {True: TRUE, False: FALSE, None: term}[truth(term, {}, 128)]
        if op in ("and", "or"):
            return joined(op, map(self.unroll, args))
        if op == "implies":
            premise = self.unroll(args[0])
            return TRUE if premise is FALSE else build.implies(premise, self.unroll(args[1]))
        if not term.ops & _UNKNOWN_OBJECTS:
            return term
        if op == "member" and args[1] in self.members:
            return self.unroll(build.any_of(*(build.eq(args[0], member) for member in self.members[args[1]])))
        written_out = self._ranged(term) if op in RANGED else self._listed(term) if op in SCOPE else None
        if written_out is not None:
            return written_out
        parts = tuple(map(self.unroll, args))
        if op in ("list", "call"):
            spliced = "family" if op == "list" else "vector"
            parts = tuple(
                item
                for arg, part in zip(args, parts, strict=True)
                for item in (part.args if arg.op == spliced and part.op == "list" else (part,))
            )
        if op in ("at", "call"):
            parts = tuple(part if (value := _closed_value(part)) is None else num(value) for part in parts)
        return build.rebuild(term, parts)

    def _indices(self, low: Term | None, high: Term | None) -> list[Term] | None:
        first, last = _closed_value(low), _closed_value(high)
        if first is None or last is None:
            return None
        if last - first > _LONGEST_RANGE:
            raise NoModel
        return [num(index) for index in range(-(-first // 1), last // 1 + 1)]

    def _ranged(self, term: Term) -> Term | None:
        indices = self._indices(*term.args[2:])
        if indices is None or any(truth(build.integer(end), {}) is not True for end in term.args[2:]):
            return None
        items = tuple(self.unroll(instance(term, index)) for index in indices)
        match term.op:
            case "sum":
                return build.add(*items)
            case "product":
                return build.mul(*items)
            case "family" | "vector":
                return Term("list", items)
            case "maximum" | "minimum" if items:
                return Term(term.op[:3], items) if len(items) > 1 else items[0]
        return None

    def _listed(self, term: Term) -> Term | None:
        """A quantifier or an extremum whose letter has finitely many values."""
        if term.op not in QUANTIFIERS and term.op not in ("sup", "inf"):
            return None
        letter, condition = term.args[0], condition_of(term)
        sets = [part.args[1] for part in conjuncts(condition) if part.op == "member" and part.args[0] is letter]
        if sets and sets[0] in self.members:
            places: list[Term] | None = list(self.members[sets[0]])
            term = term.with_args((letter, *(self._granting(arg, letter, sets[0]) for arg in term.args[1:])))
        else:
            places = self._indices(*(integer_range(letter, condition) or (None, None)))
        if places is None:
            return None
        if term.op in QUANTIFIERS:
            return joined("and" if term.op == "forall" else "or", (self.unroll(instance(term, at)) for at in places))
        guards = [self.unroll(instance(term, place, 2)) for place in places]
        items = [self.unroll(instance(term, at)) for at, guard in zip(places, guards, strict=True) if guard is TRUE]
        if not items or not set(guards) <= {TRUE, FALSE}:
            raise NoModel
        return Term("max" if term.op == "sup" else "min", tuple(items)) if len(items) > 1 else items[0]

    @staticmethod
    def _granting(part: Term, letter: Term, collection: Term) -> Term:
        return substitute(part, {build.apply("member", letter, collection): TRUE})
