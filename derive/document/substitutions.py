"""Changes of variable: letters that stand for an expression in one variable, and equations between differentials."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from derive.document.definitions import is_name
from derive.document.displays import Formula
from derive.document.members import Member, read_member
from derive.document.scope import Scope
from derive.document.sentences import Sentence
from derive.notation import Vocabulary, latex
from derive.notation.differentials import DIFFERENTIAL
from derive.notation.forms import is_formula
from derive.notation.symbols import VARIABLES
from derive.notation.vocabulary import Dependent
from derive.terms import Term
from derive.terms.build import ONE, ZERO, sym
from derive.terms.randomness import AVERAGES
from derive.terms.substitution import substitute

_MAY_HAVE_DIFFERENTIALS = re.compile(r"(?<![A-Za-z\\])[A-Za-z]{0,3}d[\s}]*[A-Za-z\\(]")
_PARAMETERS = frozenset({"t", "s", "r", r"\theta", r"\tau"})
_INDICES = frozenset("ijklmn")
_FUNCTION_NAMED_D = re.compile(r"d ?(?:\\left)?\( ?\\?[A-Za-z]+ ?(?:\\right)?\)")
_UNTIED = "it relates differentials, and no substitution just before it ties their letters"


def dependent(letter: Term, value: Term) -> Dependent | None:
    """None unless the value is a function of one usual variable, other than the letter."""
    variables = value.free & VARIABLES
    variables = variables - _PARAMETERS if "x" in variables else variables
    if (
        letter.op != "sym"
        or letter.data not in VARIABLES
        or len(variables) != 1
        or letter.data in variables
        or is_formula(value)
    ):
        return None
    is_plain = not value.ops & (AVERAGES | {"norm", "inner"}) and not any(name[0] == "{" for name in value.free)
    return Dependent(letter, sym(*variables), value) if is_plain else None


def dependents_at_each(formulas: Sequence[Formula], vocabulary: Vocabulary) -> Iterator[tuple[Dependent, ...]]:
    """For each formula of a sentence, the latest substitution for each letter, or else the one that follows it."""
    made = [_substitution(formula, vocabulary) for formula in formulas]
    first = {name: found for name, found in reversed(made) if name}
    current = {each.letter.data: (each,) for each in vocabulary.dependents if each.variable.data not in first} | first
    for name, found in made:
        if name:
            # What depended on the letter's old meaning is over, unless the new equation only turns it round.
            inverse = {each.variable.data for each in found}
            current = {
                letter: entries
                for letter, entries in current.items()
                if letter in inverse or all(each.variable.data != name for each in entries)
            } | {name: found}
        yield tuple(each for entries in current.values() for each in entries)


def _substitution(formula: Formula, vocabulary: Vocabulary) -> tuple[str, tuple[Dependent, ...]]:
    """The letter that the formula gives a value, if any, and whether that makes it a dependent."""
    name = formula.members[0].string.strip()
    if name not in VARIABLES or not formula.signs or formula.signs[0].meaning not in ("eq", "defines"):
        return "", ()
    member = read_member(formula.members[1].string, formula.syntax, vocabulary)
    if member.term is not None and not member.term.free:
        # A value such as u = 9 is an end of the range, and the substitution stays.
        return "", ()
    found = dependent(sym(name), member.term) if member.term and not member.problem else None
    return name, (found,) if found else ()


def substitutes(left: Term, right: Term | None, sentence: Sentence, scope: Scope) -> bool:
    """Whether the equation is a change of variable, which takes the letter anew whatever it stood for."""
    if right is None or not dependent(left, right):
        return False
    # Integration by parts names u and v together.
    letters = "[uv]" if left.data in "uv" else re.escape(left.data)
    differential = re.compile(rf"(?<![A-Za-z\\])[A-Za-z]?d[\s}}]*{letters}(?![A-Za-z])")
    is_beside = any(differential.search(mention.formula.text.string) for mention in sentence.mentions)
    return is_beside or bool(scope.about(_atom(left).data))


def _atom(letter: Term) -> Term:
    return sym(f"{{d{latex(letter)}}}")


def common_variable(letters: set[Term], dependents: Sequence[Dependent]) -> tuple[Term, dict[Term, Term]] | None:
    """The variable on which the letters depend, one of them if possible, and the value of each of its dependents."""
    for variable in sorted((each.variable for each in dependents), key=lambda each: each not in letters):
        values = {each.letter: each.value for each in dependents if each.variable is variable}
        if letters - {variable} <= values.keys():
            return variable, values
    return None


def with_differentials(formula: Formula, members: list[Member], vocabulary: Vocabulary) -> list[Member]:
    """The members of `du = 2x dx` as derivatives in x. Those of any other formula stay as they are.

    Without a substitution that ties the letters, each differential is an atom.
    """
    if not formula.signs or any(sign.meaning != "eq" for sign in formula.signs):
        return members
    if not any(_MAY_HAVE_DIFFERENTIALS.search(member.text) and "d" in _names(member) for member in members):
        return members
    if any(_FUNCTION_NAMED_D.fullmatch(member.text) for member in members):
        return members
    again = [read_member(each.text, formula.syntax, replace(vocabulary, differentials=True)) for each in members]
    terms = [member.term for member in again if member.term and not member.problem]
    found = {node for term in terms for node in term.walk() if _is_differential(node)}
    if any("d" in _names(member) for member in again) or not _are_differentials(found, terms):
        return members
    slopes = _slopes(found, vocabulary.dependents) if len(terms) == len(members) else None
    if slopes and {_degree(term) for term in terms if term is not ZERO} in ({0}, {1}):
        return [_with(member, slopes, None) for member in again]
    atoms = {each: _atom(each.args[0]) for each in found}
    return [
        _with(member, atoms, _UNTIED) if not member.term or found & set(member.term.walk()) else member
        for member in again
    ]


def _names(member: Member) -> set[str]:
    return {name.removesuffix("()") for name in member.term.free} if member.term else set()


def _is_differential(term: Term) -> bool:
    return term.op == "call" and term.data == DIFFERENTIAL


def _are_differentials(found: set[Term], terms: list[Term]) -> bool:
    """In cx + dy = 1 and in R = dT the letter d is a factor."""
    letters = {each.args[0].data for each in found if each.args[0].op in ("sym", "at")}
    if not letters or letters & _INDICES:
        return False
    if len(found) == 1:
        return letters <= VARIABLES and not found.isdisjoint(terms)
    return all(_degree(term) is not None for term in terms)


def _degree(term: Term) -> int | None:
    """How many differentials each of its terms has as factors. None if they differ in that."""
    if _is_differential(term) or f"{DIFFERENTIAL}()" not in term.free:
        return int(_is_differential(term))
    degrees = [degree for degree in map(_degree, term.args) if degree is not None]
    if len(degrees) < len(term.args):
        return None
    if term.op in ("add", "neg") and len(set(degrees)) == 1:
        return degrees[0]
    if term.op == "pow" and term.args[1].op == "num":
        return degrees[0] * int(term.args[1].data)
    return {"mul": sum(degrees), "div": degrees[0] - degrees[-1]}.get(term.op)


def _slopes(found: set[Term], dependents: Sequence[Dependent]) -> dict[Term, Term] | None:
    """Each differential divided by that of the common variable."""
    inside = [each.args[0] for each in found]
    letters = {each for each in inside if not each.args} | {
        sym(name) for each in inside for name in each.free & VARIABLES
    }
    common = (next(iter(letters)), {}) if len(letters) == 1 else common_variable(letters, dependents)
    if common is None or len(found) < 2 or any(each.free - {x.data for x in letters} for each in inside):
        return None
    variable, values = common
    bodies = {each: substitute(each.args[0], values, tidy=False) for each in found}
    return {each: _slope(body, variable) for each, body in bodies.items()}


def _slope(body: Term, variable: Term) -> Term:
    return ONE if body is variable else Term("derivative", (variable, body, variable))


def _with(member: Member, values: dict[Term, Term], problem: str | None) -> Member:
    term = substitute(member.term, values, tidy=False) if member.term else None
    # A name alone would seem to be defined by the equation.
    if term and not is_name(shorter := _without_ones(term)):
        term = shorter
    return replace(member, term=term, problem=member.problem or problem, guesses=())


def _without_ones(term: Term) -> Term:
    args = tuple(map(_without_ones, term.args))
    if term.op == "mul" and len(args := tuple(arg for arg in args if arg is not ONE)) < 2:
        return args[0] if args else ONE
    return term.with_args(args)
