"""An indefinite integral is known only up to a constant, so both sides are compared by their derivatives."""

import re
from dataclasses import replace

from derive.document.members import Member, read_member
from derive.document.substitutions import common_variable
from derive.notation import Vocabulary
from derive.notation.forms import joined
from derive.terms import Term
from derive.terms.build import ZERO, sym
from derive.terms.substitution import names_in, substitute

_INDEFINITE = re.compile(r"\\int(?![A-Za-z])(?!\s*[_^])")
_MARK = r"\mathrm{anywhere}"
_PERIODIC = frozenset({"sin", "cos", "tan", "sec", "csc", "cot"})
_INVERSES = frozenset({"sqrt", "root", "asin", "acos", "atan"})
_PLUS_A_CONSTANT = re.compile(r"\+\s*[CcK](?![A-Za-z(])")
_NO_LIMITS = "integrals with no limits may be antiderivatives, or run over everything"
_BRANCH = "the substitution holds on a range that the text does not give"


def differentiated(left: Member, right: Member, vocabulary: Vocabulary, chain: str) -> tuple[Member, Member] | None:
    """None unless the integrals have one variable, up to a substitution, and each side is a function of it."""
    if not _INDEFINITE.search(left.text + " " + right.text):
        return None
    marked = vocabulary.knowing(letters=[_MARK])
    members = [
        read_member(_INDEFINITE.sub(lambda _: rf"\int_0^{{{_MARK}}} ", each.text), "latex", marked)
        for each in (left, right)
    ]
    terms = [member.term for member in members if member.term and not member.problem]
    letters = {node.args[0] for term in terms for node in term.walk() if _is_indefinite(node)}
    if len(terms) < 2 or not letters:
        return None
    tied = letters | _tied_to(letters, terms, vocabulary)
    common = common_variable(tied, vocabulary.dependents) if len(tied) > 1 else None
    if common is None and len(letters) > 1:
        return None
    letter, values = common or (letters.pop(), {})
    problem = _BRANCH if _needs_a_branch(terms, [values[each] for each in tied & values.keys()]) else None
    terms = [_in_terms_of(letter, term, values) for term in terms]
    # Without limits, an integral may also run over everything, as in a mean or a total probability.
    shows_letter = any(letter.data in term.free for term in terms)
    is_indefinite = shows_letter or _PLUS_A_CONSTANT.search(chain)
    if not all(term.free & {letter.data, _MARK} for term in terms) or not (is_indefinite or values):
        return None
    if not is_indefinite:
        problem = _NO_LIMITS
    first, second = (_derivative(term, letter) for term in terms)
    if _MARK in first.free | second.free:
        return None
    return (
        replace(members[0], text=left.text, term=first, problem=problem),
        replace(members[1], text=right.text, term=second, problem=problem),
    )


def _tied_to(letters: set[Term], terms: list[Term], vocabulary: Vocabulary) -> set[Term]:
    """The free letters that a substitution ties to a variable of integration."""
    pairs = ({each.letter, each.variable} for each in vocabulary.dependents)
    return {end for pair in pairs if pair & letters for end in pair if end.data in names_in(*terms)}


def _needs_a_branch(terms: list[Term], values: list[Term]) -> bool:
    """After x = sin t, the root of 1 - x^2 is cos t only on the range that the author has in mind."""
    powers = (node.args[1] for term in terms for node in term.walk() if node.op == "pow")
    has_inverse = any(term.ops & _INVERSES for term in terms) or any(power.ops & {"div", "decimal"} for power in powers)
    return has_inverse and any(value.ops & _PERIODIC for value in values)


def _in_terms_of(letter: Term, term: Term, values: dict[Term, Term]) -> Term:
    """With u = g(x), the integral of h(u) du is that of h(g(x)) g'(x) dx."""
    if _is_indefinite(term):
        own, body = term.args[0], _in_terms_of(letter, term.args[1], values)
        if own is not letter:
            body = Term("mul", (body, Term("derivative", (letter, values[own], letter))))
        return term.with_args((letter, body, *term.args[2:]))
    if _MARK not in term.free:
        return substitute(term, values, tidy=False)
    return term.with_args(tuple(_in_terms_of(letter, arg, values) for arg in term.args))


def _is_indefinite(term: Term) -> bool:
    return term.op == "integral" and term.args[3] is sym(_MARK)


def _derivative(term: Term, letter: Term) -> Term:
    if _is_indefinite(term):
        return term.args[1]
    varying = [arg for arg in term.args if arg.free & {_MARK, letter.data}]
    if _MARK in term.free and term.op in ("add", "neg"):
        return term.with_args(tuple(_derivative(arg, letter) for arg in term.args))
    if (
        _MARK in term.free
        and len(varying) == 1
        and (term.op == "mul" or (term.op == "div" and varying[0] is term.args[0]))
    ):
        return term.with_args(tuple(_derivative(arg, letter) if arg in varying else arg for arg in term.args))
    if term.op == "add" and varying:
        term = joined("add", [arg for arg in term.args if not (arg.op in ("sym", "at") and arg.data in "CcK")])
    return Term("derivative", (letter, term, letter)) if letter.data in term.free or _MARK in term.free else ZERO
