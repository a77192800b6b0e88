"""What a text about a sample seldom repeats: its variables are alike, with mean μ and variance σ²."""

from collections.abc import Iterator

from derive.document.conventions import letters_of
from derive.document.steps import Rewriting, Step
from derive.notation import plain
from derive.notation.forms import node
from derive.terms import Term
from derive.terms.build import TWO, eq, sym
from derive.terms.randomness import AVERAGES, exposed, looks_random
from derive.terms.term import head_name

_MEAN, _DEVIATION = r"\mu", r"\sigma"


def with_usual_moments(step: Step, statement: Term) -> Iterator[Rewriting]:
    bodies = [arg for each in statement.walk() if each.op in AVERAGES for arg in each.args]
    averaged = {name for body in bodies for name in exposed(body)}
    variables = [each for each in letters_of(statement) if head_name(each) in averaged and looks_random(each.data)]
    entries = {each for each in statement.walk() if each.op == "at" and head_name(each) in averaged}
    told = any(each.formula.data == "iid" for each in step.hypotheses)
    if len(variables) == 1 and not told and len({bool(entry.args[0].free) for entry in entries}) == 2:
        alike = Term("declare", (variables[0],), "iid")
        yield Rewriting(statement, (alike,), f"the {plain(variables[0])} are i.i.d.", slips=())
    moments = [found for each in variables for found in _moments(each, statement, is_alone=len(variables) == 1)]
    if moments and statement not in moments:
        # Beside the variable's own moments, the letters can hardly be those of another.
        is_sure = all(each.free <= statement.args[0].free for each in moments)
        yield Rewriting(statement, tuple(moments), ", and ".join(map(plain, moments)), slips=() if is_sure else None)
    elif (
        bodies and all(name.islower() for name in averaged) and len(averaged) > 1 and statement.ops & AVERAGES == {"E"}
    ):
        constants = tuple(Term("declare", (each,), "constant") for each in letters_of(statement) if each.op == "sym")
        if not statement.ops & {"at", "call"} and averaged <= {"n", r"\theta", r"\lambda", _DEVIATION}:
            yield Rewriting(statement, constants, "nothing under the expectation is random", slips=())


def _moments(variable: Term, statement: Term, *, is_alone: bool) -> Iterator[Term]:
    for label in (f"_{{{variable.data}}}", *[""] * is_alone):
        if _MEAN + label in statement.free:
            yield eq(node("E", variable), sym(_MEAN + label))
        if _DEVIATION + label in statement.free:
            yield eq(node("Var", variable), node("pow", sym(_DEVIATION + label), TWO))
