"""The two kinds of random variable that authors use without a word: counts, and those with a density."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise

from derive.terms import Term
from derive.terms.build import ONE, TWO, ZERO, all_of, apply, eq, integer, lt, sub, sym
from derive.terms.randomness import exposed
from derive.terms.substitution import substitute
from derive.terms.term import head_name

_ORDERS = ("lt", "le", "gt", "ge")
_COUNTING = ("bernoulli", "binomial", "poisson", "geometric")
_OTHER_WORDS = {
    "normal": r"\b(?:deviation|sd|std|precision)\b",
    "exponential": r"\b(?:mean|scale|average|expect\w+)\b(?! of)",
    "geometric": r"\b(?:failures?|before)\b",
    "uniform": r"\b(?:discrete\w*|integers?)\b",
    "binomial": r"\bbeta\b",
}
_FRACTIONAL = frozenset({"decimal", "div", "sqrt", "log", "exp", "pi", "e"})


def kinds_of_law(statement: Term, given: Sequence[Term], settled: Collection[str]) -> Iterator[list[Term]]:
    if counts := as_counts(statement, given, settled):
        yield counts
    events = _comparisons(statement)
    if len(events) > 1 and _variables(statement, given, settled) and not has_a_point_event(statement):
        ties = dict.fromkeys(eq(*sorted(each.args, key=lambda side: not _is_random(side, given))) for each in events)
        yield [*(eq(Term("P", (tie,)), ZERO) for tie in ties), *_proper_intervals(events)]


def with_edges_aligned(term: Term, given: Sequence[Term]) -> Term:
    """With X <= a for X < a, and X > a for X >= a. For a continuous X that changes nothing."""
    term = term.with_args(tuple(with_edges_aligned(arg, given) for arg in term.args))
    if term.op not in _ORDERS or _is_random(term.args[0], given) == _is_random(term.args[1], given):
        return term
    points_up = term.op in ("lt", "le")
    variable = term.args[not _is_random(term.args[0], given)]
    is_closed = (points_up == (variable is term.args[0])) != (variable.op == "neg")
    return Term((("gt", "ge"), ("lt", "le"))[points_up][is_closed], term.args)


def other_meanings(law: Term, statement: Term) -> Iterator[tuple[Term, Term]]:
    """The law and the statement as other authors would mean them."""
    variable, *parameters = law.args
    if law.data == "exponential" and parameters != [ONE]:
        yield law.with_args((variable, Term("div", (ONE, *parameters)))), statement
    elif law.data == "normal" and parameters[1] is not ONE and parameters[1].op != "pow":
        mean, spread = parameters
        variances = [Term("pow", (spread, TWO)), *[Term("div", (ONE, spread))] * bool(spread.free)]
        yield from ((law.with_args((variable, mean, each)), statement) for each in variances)
    elif law.data == "geometric":
        entries = [
            node for node in statement.walk() if node.op in ("sym", "at") and head_name(node) in exposed(variable)
        ]
        from_zero = substitute(statement, {each: sub(each, 1) for each in entries}, tidy=False)
        by_failures = law.with_args((variable, sub(1, *parameters)))
        yield from ((law, from_zero), (by_failures, statement), (by_failures, from_zero))


def redefines(law: Term, words: str) -> bool:
    """Whether the words may give the law, or its parameters, another meaning than the reader does."""
    return law.op == "distributed" and law.data in _OTHER_WORDS and bool(re.search(_OTHER_WORDS[law.data], words))


def may_be_discrete(law: Term, topics: Collection[str]) -> bool:
    """U(1, n) is often the law of a die."""
    ends = law.args[1:]
    return law.data == "uniform" and ("discrete" in topics or ends[0] is ONE or bool(ends[1].free & set("nNkm")))


def has_a_point_event(statement: Term) -> bool:
    return any(each.op == "eq" for each in _comparisons(statement))


def as_counts(statement: Term, given: Sequence[Term], settled: Collection[str]) -> list[Term]:
    """Nothing if an event has a fraction or a negative number in it."""
    sides = [side for each in _comparisons(statement) for side in each.args]
    if any(side.ops & _FRACTIONAL or side.op == "neg" for side in sides):
        return []
    variables = _variables(statement, given, settled)
    return [guess for each in variables for guess in (integer(each), apply("ge", each, 0))]


def shorter_ranges(statement: Term, guessed: Sequence[Term]) -> Iterator[Term]:
    """A count may start at 1, or stop at the last value that the step names."""
    points = (each.args for each in _comparisons(statement) if each.op == "eq")
    values = [(side, value) for side, value in points if value.op == "num" and integer(side) in guessed]
    for side in dict.fromkeys(side for side, _ in values):
        own = [value.data for other, value in values if other is side]
        yield all_of(apply("ge", side, min(own)), apply("le", side, max(own)))
        yield apply("ge", side, min(own))


def within_the_support(statement: Term, given: Sequence[Term]) -> Iterator[Term]:
    """A formula for P(X = x) is meant for the values that X can take, and one for P(X <= x) for whole x."""
    laws = {each.args[0]: each for each in given if each.op == "distributed"}
    for event in _comparisons(statement):
        variable, value = event.args
        law = laws.get(variable)
        if law is None or not value.free or _is_random(value, given) or any(each in laws for each in value.walk()):
            continue
        if not value.free <= statement.free or (event.op != "eq" and value.op != "sym"):
            continue
        if law.data == "rademacher" and event.op == "eq":
            yield eq(apply("abs", value), 1)
        elif law.data in _COUNTING:
            yield from (integer(value), apply("ge", value, int(law.data == "geometric")))
        if law.data in ("bernoulli", "binomial"):
            yield apply("le", value, 1 if law.data == "bernoulli" else law.args[1])


def proper_events(statement: Term, given: Sequence[Term]) -> list[Term]:
    """A formula for P(X <= x) is meant for x inside the range of X, if that has an end."""
    laws = (each for each in given if each.op == "distributed" and each.data in ("uniform", "exponential"))
    bounded = {name for law in laws for name in law.args[0].free}
    chances = (node for node in statement.walk() if node.op == "P" and node.free & bounded and node.free - bounded)
    counts = {name for law in given if law.op == "distributed" and law.data in _COUNTING for name in law.args[0].free}
    points = (each for each in _comparisons(statement) if each.op == "eq" and each.free & counts and each.free - counts)
    possible = [
        lt(ZERO, Term("P", (each,))) for each in points if each.args[0].op != "sym" and each.free <= statement.free
    ]
    return [*possible, *(bound for chance in chances for bound in (lt(ZERO, chance), lt(chance, ONE)))]


def _comparisons(statement: Term) -> list[Term]:
    events = (arg for node in statement.walk() if node.op == "P" for arg in node.args)
    return [node for event in events for node in event.walk() if node.op in ("eq", *_ORDERS)]


def _proper_intervals(events: list[Term]) -> list[Term]:
    """Whoever writes a < X < b means that a < b."""
    links = ((one.args, other.args) for one, other in pairwise(events) if {one.op, other.op} <= {"lt", "le"})
    return [lt(low, high) for (low, middle), (again, high) in links if middle is again and (low.free or high.free)]


def declared_random(given: Sequence[Term]) -> list[Term]:
    declarations = (each for each in given if each.op == "declare" and each.data in ("random", "independent", "iid"))
    return [item for each in declarations for item in each.args if item.op in ("sym", "at")]


def _is_random(side: Term, given: Sequence[Term]) -> bool:
    return any(head_name(each) in exposed(side) for each in declared_random(given))


def _variables(statement: Term, given: Sequence[Term], settled: Collection[str]) -> list[Term]:
    """The variables in events, unless the text has said more of one of them."""
    names = {name for each in _comparisons(statement) for name in exposed(each)}
    described = {name for each in given if each.op != "declare" for name in each.free}
    random = [each for each in declared_random(given) if head_name(each) in names]
    if any(head_name(each) in described or head_name(each) in settled for each in random):
        return []
    return list(dict.fromkeys(each.with_args(tuple(map(sym, "ijkl"[: len(each.args)]))) for each in random))
