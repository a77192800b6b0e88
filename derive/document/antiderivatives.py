"""An indefinite integral is known only up to a constant, so both sides are compared by their derivatives."""

import re
from dataclasses import replace

from derive.document.members import Member, read_member
from derive.notation import Vocabulary
from derive.terms import Term
from derive.terms.build import ZERO, sym

_INDEFINITE = re.compile(r"\\int(?![A-Za-z])(?!\s*[_^])")
_MARK = r"\mathrm{anywhere}"


def differentiated(left: Member, right: Member, vocabulary: Vocabulary) -> tuple[Member, Member] | None:
    """None unless the indefinite integrals all have one variable, and the other side is a function of it."""
    if not _INDEFINITE.search(left.text + " " + right.text):
        return None
    marked = vocabulary.knowing(letters=[_MARK])
    members = [
        read_member(_INDEFINITE.sub(lambda _: rf"\int_0^{{{_MARK}}} ", each.text), "latex", marked)
        for each in (left, right)
    ]
    terms = [member.term for member in members if member.term and not member.problem]
    letters = {node.args[0] for term in terms for node in term.walk() if _is_indefinite(node)}
    if len(terms) < 2 or len(letters) != 1:
        return None
    letter = letters.pop()
    # Without limits, an integral may also run over everything, as in a mean or a total probability.
    if not all(letter.data in term.free or _MARK in term.free for term in terms) or not any(
        letter.data in term.free for term in terms
    ):
        return None
    first, second = (_derivative(term, letter) for term in terms)
    if _MARK in first.free | second.free:
        return None
    return replace(members[0], text=left.text, term=first), replace(members[1], text=right.text, term=second)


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
    return Term("derivative", (letter, term, letter)) if letter.data in term.free or _MARK in term.free else ZERO
