"""A recurrence that is put into itself or into a step, and a bound that an induction supposes."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache, partial

from derive.document.definitions import NAMES
from derive.document.members import is_atom
from derive.document.orders import is_order
from derive.document.steps import Rewriting, Role, Step, remarks_before
from derive.document.variants import plain_slips, rewritten
from derive.notation import plain
from derive.notation.fingerprint import fingerprint_at
from derive.refute.edits import shifted
from derive.terms import Term
from derive.terms.build import eq, sub, summands, sym
from derive.terms.lowering import lower
from derive.terms.operators import REVERSED
from derive.terms.substitution import substitute, with_parts

_LATEST, _LARGE = 2, 1_000
_MOST_ROUNDS = 5


@dataclass(frozen=True)
class _Rule:
    """What is said of `head`, such as T(n) or x_{t+1}, for each value of its letter."""

    formula: Term

    @property
    def head(self) -> Term:
        return self.formula.args[0]

    def at(self, use: Term) -> Term:
        letter, offset = _letter_and_offset(self.head.args[0])
        point = shifted(use.args[0], -offset) if offset else use.args[0]
        return substitute(self.formula.args[1], {letter: point}, tidy=False)

    @cached_property
    def order(self) -> int:
        """How many entries before it determine one. 0 unless they all lie at fixed distances."""
        offsets = _offsets(self.formula, self.head)
        return offsets[self.head] - min(offsets.values()) if offsets else 0

    def in_lowest_entries(self, statement: Term) -> Term:
        """With the highest entry put in, until the rest are free of each other."""
        for _ in range(_MOST_ROUNDS if self.order > 0 else 0):
            offsets = _offsets(statement, self.head)
            if not offsets or (highest := max(offsets.values())) - min(offsets.values()) < self.order:
                break
            statement = self.put(statement, [each for each, offset in offsets.items() if offset == highest])
        return statement

    def put(self, term: Term, uses: list[Term]) -> Term:
        return with_parts(term, {each: _with_tidy_arguments(self.at(each), self.head) for each in uses})


def is_a_recurrence(formula: Term) -> bool:
    if formula.op != "eq" or not _is_general(formula.args[0]):
        return False
    head, value = formula.args
    return bool(_uses(value, head)) and head not in value.walk()


def unrolled(step: Step, statement: Term) -> Iterator[Rewriting]:
    """With one of the latest recurrences for its function put in."""
    earlier = (each.formula for each in remarks_before(step) if each.formula and each.step and not each.step.position)
    found = dict.fromkeys(each for each in earlier if is_a_recurrence(each) and _uses(statement, each.args[0]))
    for rule in (_Rule(each) for each in list(found)[:_LATEST] if each is not step.statement):
        words = f"{plain(rule.formula)} holds at each argument"
        # Another chain may unroll another recurrence for the same letter.
        is_its_own = step.chain[0].left.term is rule.head and not rule.order
        for form in dict.fromkeys(_with_its_left_unrolled(rule, statement)):
            yield Rewriting(form, (), words, slips=() if is_its_own else None)
        if (lowest := rule.in_lowest_entries(statement)) is not statement:
            slips = rewritten(plain_slips(statement), rule.in_lowest_entries)
            yield Rewriting(lowest, (), words, slips=slips if statement.op == "eq" else None)


def by_induction(step: Step, statement: Term) -> Iterator[Rewriting]:
    """With the function at the bound that the text supposes, as T(n/2) is after T(m) <= c m log m."""
    if statement.op not in REVERSED:
        return
    left, right = statement.args
    supposed = (Role.HYPOTHESIS, Role.GOAL, Role.EQUATION)
    earlier = (each for each in remarks_before(step) if each.step and each.step.part is step.part)
    for remark in (each for each in earlier if each.step and each.step.role in supposed):
        bound = remark.formula
        if bound is None or bound.op[0] != statement.op[0] or bound.op not in REVERSED or not _is_a_bound(bound):
            continue
        rule, uses = _Rule(bound), _uses(left, bound.args[0])
        if (
            uses
            and not _uses(right, rule.head)
            and all(each.free <= left.free and _is_smaller(each.args[0]) for each in uses)
        ):
            instances = tuple(Term(bound.op, (each, rule.at(each))) for each in uses)
            words = f"{plain(bound)} holds at smaller arguments"
            yield Rewriting(statement, instances, words)
            slips = rewritten(plain_slips(statement), partial(_at_the_bound, rule))
            yield Rewriting(_at_the_bound(rule, statement), (), words, slips=slips, is_one_case=True)
            return


def _at_the_bound(rule: _Rule, statement: Term) -> Term:
    return rule.put(statement, _uses(statement, rule.head))


def _is_a_bound(formula: Term) -> bool:
    head, value = formula.args
    is_read = not any(is_atom(node) or is_order(node) for node in value.walk())
    return _is_general(head) and is_read and bool(head.args[0].free & value.free) and not _uses(value, head)


def _is_smaller(argument: Term) -> bool:
    """Than its one letter, when that is large."""
    return len(argument.free) == 1 and fingerprint_at(_unrounded(argument), sym(*argument.free), _LARGE) < _LARGE


def _unrounded(term: Term) -> Term:
    return with_parts(term, {each: each.args[0] for each in term.walk() if each.op in ("floor", "ceiling")})


def _with_its_left_unrolled(rule: _Rule, statement: Term) -> Iterator[Term]:
    left, right = statement.args
    uses, kept = _uses(left, rule.head), _uses(right, rule.head)
    for chosen in (uses, [each for each in uses if each not in kept]):
        if statement.op == "eq" and kept and chosen:
            yield eq(rule.put(left, chosen), right)


def _offsets(term: Term, head: Term) -> dict[Term, int]:
    """Empty unless the arguments of the head differ only by whole numbers."""
    places = {each: _letter_and_offset(each.args[0]) for each in _uses(term, head)}
    is_regular = len({varying for varying, _ in places.values()}) == 1
    return {each: offset for each, (_, offset) in places.items()} if is_regular else {}


@lru_cache(maxsize=1024)
def _letter_and_offset(argument: Term) -> tuple[Term, int]:
    """What varies in an argument such as 2n + 1, and the whole number that is added to it."""
    core = lower(argument)
    offset = sum((each.data for each in summands(core) if each.op == "num"), Fraction(0))
    return (sub(core, offset), int(offset)) if offset.denominator == 1 else (core, 0)


def _with_tidy_arguments(term: Term, head: Term) -> Term:
    """So that F_{(k+1)-1} is the F_k of the step."""
    tidy = {}
    for use in _uses(term, head):
        varying, offset = _letter_and_offset(use.args[0])
        if varying.op in ("sym", "num"):
            tidy[use] = use.with_args((shifted(varying, offset),))
    return with_parts(term, tidy)


def _is_general(head: Term) -> bool:
    return head.op in NAMES and len(head.args) == 1 and _letter_and_offset(head.args[0])[0].op == "sym"


def _uses(term: Term, head: Term) -> list[Term]:
    return [each for each in term.walk() if (each.op, each.data, len(each.args)) == (head.op, head.data, 1)]
