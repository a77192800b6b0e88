"""F_X, p_X, M_X and f_X as the distribution, mass, moment-generating and density functions of X."""

import re
from collections.abc import Iterator

from derive.document.steps import Rewriting
from derive.notation import plain
from derive.terms import Term
from derive.terms.build import eq, le, sym
from derive.terms.randomness import AVERAGES, exposed
from derive.terms.substitution import fresh

_NAME = re.compile(r"(?P<kind>[FpMf])(?:_\{(?P<variable>[A-Z])\})?")
_WORDS = {"F": "distribution function", "p": "mass function", "M": "moment-generating function"}


def as_averages(statement: Term) -> Iterator[Rewriting]:
    """Without a subscript, the function belongs to the only random variable in the step."""
    bodies = (arg for node in statement.walk() if node.op in AVERAGES for arg in node.args)
    random = {name for body in bodies for name in exposed(body) if len(name) == 1 and name.isupper()}
    meanings: dict[str, str] = {}

    def spelled(term: Term) -> Term:
        term = term.with_args(tuple(map(spelled, term.args)))
        match = _NAME.fullmatch(term.data) if term.op == "call" and len(term.args) == 1 else None
        name = match and (match["variable"] or (min(random) if len(random) == 1 else None))
        if not (match and name and match["kind"] in _WORDS):
            return term
        meanings[term.data] = f"{plain(sym(term.data))} is the {_WORDS[match['kind']]} of {name}"
        return _average(match["kind"], sym(name), term.args[0])

    rewritten = spelled(statement)
    if meanings and statement.ops & AVERAGES:
        yield Rewriting(rewritten, (), ", and ".join(meanings.values()), slips=())


def as_derivatives(statement: Term) -> Iterator[Rewriting]:
    """Where a step differentiates or integrates, and has both f and F."""
    calls = {node.data for node in statement.walk() if node.op == "call" and _NAME.fullmatch(node.data)}
    densities = {name: f"F{name[1:]}" for name in sorted(calls) if name[0] == "f" and f"F{name[1:]}" in calls}

    def spelled(term: Term) -> Term:
        term = term.with_args(tuple(map(spelled, term.args)))
        if term.op != "call" or term.data not in densities or len(term.args) != 1:
            return term
        letter = fresh(term.free)
        return Term("derivative", (letter, Term("call", (letter,), densities[term.data]), *term.args))

    if densities and statement.ops & {"derivative", "integral"}:
        words = (f"{plain(sym(name))} is the derivative of {plain(sym(other))}" for name, other in densities.items())
        yield Rewriting(spelled(statement), (), ", and ".join(words), slips=())


def _average(kind: str, variable: Term, point: Term) -> Term:
    if kind == "M":
        return Term("E", (Term("exp", (Term("mul", (point, variable)),)),))
    return Term("P", ((le if kind == "F" else eq)(variable, point),))
