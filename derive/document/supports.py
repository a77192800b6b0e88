"""An infinite sum or integral of an unknown function has a value where that function has a short range."""

from derive.document.steps import Rewriting
from derive.notation import plain
from derive.notation.forms import node
from derive.terms import Term
from derive.terms.build import INFINITY, TWO, ZERO, factors_of, lt, num, sym

_END = num(4)
_START = node("neg", _END)


class _EndlessError(Exception):
    """Nothing makes the terms vanish."""


def on_a_short_range(statement: Term) -> list[Rewriting]:
    """The step for functions that are 0 beyond 4, if each is only ever taken at the letter of a sum or an integral."""
    totals = [each for each in statement.walk() if each.op in ("sum", "integral") and "infinity" in each.ops]
    calls = [each for each in statement.walk() if each.op == "call"]
    bound = {each.args[0] for each in statement.walk() if each.op in ("sum", "integral")}
    is_plain = calls and all(
        set(each.args) <= bound and not set(each.args) & set(map(sym, statement.free)) for each in calls
    )
    if statement.op != "eq" or not totals or not is_plain or _may_be_symmetric(statement, totals):
        return []
    inside: list[Term] = []
    try:
        cut = _cut(statement, inside)
    except _EndlessError:
        return []
    names = ", ".join(dict.fromkeys(plain(sym(each.data)) for each in calls))
    given = tuple(each for each in dict.fromkeys(inside) if each.free <= statement.free)
    return [Rewriting(cut, given, f"{names} is 0 outside [-4, 4]", slips=(), is_one_case=True)]


def _may_be_symmetric(statement: Term, totals: list[Term]) -> bool:
    """Twice the integral over the half line may be the whole."""
    doubles = any(TWO in each.args for each in statement.walk() if each.op == "mul")
    return doubles and any(each.op == "integral" and ZERO in each.args[2:] for each in totals)


def _cut(term: Term, inside: list[Term]) -> Term:
    if term.op not in ("sum", "integral"):
        if term is INFINITY:
            raise _EndlessError
        return term.with_args(tuple(_cut(arg, inside) for arg in term.args))
    letter, body, *ends = term.args
    if any("infinity" in end.ops for end in ends) and not _vanishes_with(letter, body):
        raise _EndlessError
    finite = [_END if end is INFINITY else _START if end is node("neg", INFINITY) else end for end in ends]
    for end in (end for end in finite if end not in (_START, _END)):
        if "infinity" in end.ops or not (end.op == "sym" or (end.op == "num" and end.data < _END.data)):
            raise _EndlessError
        inside += (lt(_START, end), lt(end, _END)) if end.free else ()
    return term.with_args((letter, _cut(body, inside), *finite))


def _vanishes_with(letter: Term, body: Term) -> bool:
    """It has a value of a function at the letter as a factor, or is a total that starts there and does."""
    if body.op in ("sum", "integral"):
        starts_there = body.args[2] is letter and _vanishes_with(*body.args[:2])
        return starts_there or _vanishes_with(letter, body.args[1])
    return any(factor.op == "call" and letter in factor.args for factor in factors_of(body))
