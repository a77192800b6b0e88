"""The two sides of a step, from the members of its formula."""

from derive.document.clauses import Clause
from derive.document.members import Member, read_member
from derive.document.readings import learned_from
from derive.notation.forms import is_formula
from derive.terms import Term


def as_member(clause: Clause, formula: Term, meant: Term) -> Member:
    problem = next((member.problem for member in clause.members if member.problem and member.term), None)
    is_read_whole = formula is clause.whole and "other" in clause.relations
    return Member(clause.text, meant, None if is_read_whole else problem)


def as_number(member: Member) -> Member:
    if member.term is not None and is_formula(member.term):
        return Member(member.text, None, f"`{member.text[:30]}` is a statement or an event, not a number")
    return member


def with_their_laws(left: Member, right: Member, clause: Clause) -> tuple[Member, Member]:
    """The subscripts of E_p and E_q cannot both be dropped."""
    syntax, members = clause.mention.formula.syntax, (left, right)
    if all(any(guess.kind == "average" for guess in member.guesses) for member in members):
        vocabulary = learned_from((left.text, right.text), syntax, clause.vocabulary)
        if vocabulary.several_laws:
            left, right = (read_member(member.text, syntax, vocabulary) for member in members)
    return left, right
