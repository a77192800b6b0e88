"""Reading the members of a chain. A part that cannot be read becomes an atom, good for proving but not for refuting."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from derive.document.macros import RUNAWAY
from derive.document.phrases import with_named_events
from derive.document.readings import remembered
from derive.document.shorthand import UNKNOWN_RANGE, over_unknown_ranges, spelled_out
from derive.document.text import argument
from derive.document.units import units_in, without_units
from derive.notation import Guess, ReadError, Vocabulary, read
from derive.notation.errors import LimitError
from derive.terms import Term
from derive.terms.build import sym
from derive.terms.operators import SCOPE
from derive.terms.randomness import AVERAGES
from derive.terms.substitution import substitute

_PARAMETERS = frozenset(rf"\{name}" for name in ("alpha", "beta", "delta", "epsilon", "lambda", "mu", "sigma", "theta"))
_MOST_ATOMS = 8
_LONGEST_ABSTRACTED = 1_500
_NAME = re.compile(
    r"(?:\\(?:math[a-z]+|operatorname\*?|text[a-z]*|bm|boldsymbol|hat|widehat|bar|overline|tilde|widetilde|vec)\s*"
    r"(?:\{(?:[^{}]|\{[^{}]*\})*\}|[A-Za-z])|\\[A-Za-z]+|[^\W\d_])'*"
)
_ACCENTED_EXPRESSION = re.compile(
    r"\\(?:(?:wide)?(?:hat|tilde)|bar|overline)\s*\{(?:.*(?:[-+/^]|\\l(?:og|n))|[A-Za-z] ?[A-Za-z])"
)
_TRANSPOSE = re.compile(r"\\(?:top|intercal|dagger)|\^\{?T")
_SCRIPT = re.compile(r"\s*[_^]")
_SIZE = r"(?:\\(?:left|right|[bB]igg?[lr]?)\s*)?"
_BRACKET = re.compile(
    rf"{_SIZE}(?:(?P<open>[(\[]|\\\{{)|(?P<close>[)\]]|\\\}}))|\\[A-Za-z]+|\\.|(?P<brace>[{{}}])|(?P<sign>[+-])"
)
_OPENING = re.compile(rf"\s*{_SIZE}(?:[(\[]|\\\{{)")
_SIZE_OF = re.compile(rf"{_SIZE}(\\\||\||\\l?[vV]ert)[^|]{{1,80}}?{_SIZE}(?:\1|\\r[vV]ert)")
_BIG_OPERATOR = re.compile(r"\\(?:sum|prod|i*int|sup|inf|max|min|lim)(?![A-Za-z])")
_NOT_A_VALUE = re.compile(
    r"\\(?:left|right|[bB]igg?[lr]?|cdot|times|circ|o[a-z]*(?:plus|times|dot)|pm|mp|c[au]p|setminus|wedge|vee|star|ast|"
    r"[bp]?mod|mid|partial|nabla|[lc]?dots|[dt]?frac|sqrt|binom|begin|end|over|choose|div|[lr](?:floor|ceil|angle))$"
)
_SPACING = re.compile(r"\\(?:left|right|[bB]igg?[lr]?)(?![A-Za-z])|(?<![A-Za-z])\s+|\s+(?![A-Za-z])")
_LETTERS = re.compile(r"\\[A-Za-z]+|[A-Za-z]")
_WORDS = re.compile(r"\\(?:text[a-z]*|mathrm|operatorname|mbox)\s*\{[^{}$]*\}")


@dataclass(frozen=True)
class Member:
    text: str
    term: Term | None
    problem: str | None = None
    """Why the text, or the part of it that became an atom, was not read."""
    guesses: tuple[Guess, ...] = ()
    spelling: str | None = None
    """The text with its shorthand spelled out."""


@remembered
def read_member(text: str, syntax: str, vocabulary: Vocabulary, spelling: str | None = None) -> Member:
    text = " ".join(text.split())
    if RUNAWAY.strip() in text:
        return Member(text, None, "a macro in it expands past the limit")
    if len(units_in(text)) > 1:
        return Member(text, None, "its numbers are in different units")
    spelling = without_units(spelling or text)
    guesses: list[Guess] = []
    try:
        term = _with_events(spelling, syntax, vocabulary, guesses) or read(spelling, syntax, vocabulary, guesses)
    except ReadError as error:
        hopeless = isinstance(error, LimitError) or syntax != "latex" or len(text) > _LONGEST_ABSTRACTED
        if not hopeless and (longhand := spelled_out(spelling)) != spelling:
            member = read_member(text, syntax, vocabulary, longhand)
            if not member.problem:
                return member
        problem = f"could not read `{spelling[error.position :][:30].strip() or spelling[-30:]}`: {error.message}"
        return Member(text, None if hopeless else _with_atoms(spelling, error.position, vocabulary), problem)
    if "order" in term.ops:
        problem = "O, Θ and Ω are never tested by value"
        return Member(text, _orders_as_functions(term), problem, tuple(guesses), spelling)
    term = over_unknown_ranges(term) if UNKNOWN_RANGE.search(spelling) else term
    return Member(text, _with_labels(term), guesses=tuple(guesses), spelling=spelling)


def _with_events(text: str, syntax: str, vocabulary: Vocabulary, guesses: list[Guess]) -> Term | None:
    if syntax != "latex" or len(text) > _LONGEST_ABSTRACTED:
        return None
    named, atoms = with_named_events(text)
    try:
        term = read(named, syntax, vocabulary, guesses) if atoms else None
    except ReadError:
        return None
    return term and substitute(term, {sym(name): sym(atom) for name, atom in atoms.items()}, tidy=False)


def is_atom(term: Term) -> bool:
    return term.op in ("sym", "call") and term.data.startswith("{")


def letters_in(text: str) -> frozenset[str]:
    """The letters of text that could not be read, as far as they can be told."""
    return frozenset(_LETTERS.findall(_WORDS.sub("", text)))


def _with_labels(term: Term, bound: frozenset[str] = frozenset()) -> Term:
    """In c_θ the subscript names the constant. It is no index, and so need not be an integer."""
    if term.op == "at" and len(term.args) == 1 and term.args[0].data in _PARAMETERS - bound:
        return sym(f"{term.data}_{{{term.args[0].data}}}")
    inside = bound | term.args[0].free if term.op in SCOPE else bound
    return term.with_args(tuple(_with_labels(arg, inside) for arg in term.args)) if "at" in term.ops else term


def _orders_as_functions(term: Term) -> Term:
    args = tuple(map(_orders_as_functions, term.args))
    if term.op != "order":
        return term.with_args(args)
    return Term("call", args, term.data if len(term.data) == 1 else f"\\{term.data}")


def _with_atoms(text: str, position: int, vocabulary: Vocabulary) -> Term | None:
    atoms: dict[str, str] = {}
    for letter in "abcdefgh"[:_MOST_ATOMS]:
        name = rf"\mathrm{{atom{letter}}}"
        for start, end in _values_around(text, position):
            placeholder = rf" {{{name}}} "
            candidate = text[:start] + placeholder + text[end:]
            spelling = text[start:end]
            for other, inner in atoms.items():
                spelling = spelling.replace(f"{{{other}}}", inner)
            atoms[name] = _SPACING.sub("", spelling)
            try:
                term = read(candidate, "latex", vocabulary.knowing(letters=atoms))
                return _bind(_orders_as_functions(term), atoms, ())
            except _UnderAverageError:
                continue
            except ReadError as error:
                if start + len(placeholder) <= error.position < len(candidate):
                    text, position = candidate, error.position
                    break
        else:
            return None
    return None


class _UnderAverageError(Exception):
    """Whether an atom is random cannot be told, so the whole average has to be the atom."""


def _bind(term: Term, atoms: dict[str, str], bound: tuple[Term, ...]) -> Term:
    """Give each atom its text as its name, and make it a function of the bound letters that it mentions."""
    if term.op in ("sym", "at", "call") and term.data in atoms:
        if term.args:
            raise _UnderAverageError
        spelling = atoms[term.data]
        mentioned = tuple(letter for letter in bound if letters_in(letter.data) <= letters_in(spelling))
        return Term("call" if mentioned else "sym", mentioned, f"{{{spelling}}}")
    if term.op in AVERAGES and term.free & atoms.keys():
        raise _UnderAverageError
    scope = SCOPE.get(term.op, 0)
    inside = (*bound, term.args[0]) if scope else bound
    return term.with_args(tuple(_bind(arg, atoms, inside if at < scope else bound) for at, arg in enumerate(term.args)))


def _values_around(text: str, position: int) -> list[tuple[int, int]]:
    """The stretches of text around a position that surely stand for one value each, shortest first."""
    spans = {span for span in _values(text) if span[0] <= position < span[1]}
    return sorted(spans, key=lambda span: span[1] - span[0])[:6]


def _values(text: str) -> Iterator[tuple[int, int]]:
    yield from (match.span() for match in _SIZE_OF.finditer(text))
    for name in _NAME.finditer(text):
        end = _after_scripts(text, name.end())
        if _BIG_OPERATOR.fullmatch(name[0]):
            stop = _end_of(text, end, at_sign=True)
            later_terms = text[stop : _end_of(text, stop, at_sign=False)]
            if not letters_in(later_terms) & letters_in(text[name.end() : end]):
                yield name.start(), stop
        elif _NOT_A_VALUE.match(name[0]):
            continue
        elif opening := _OPENING.match(text, end):
            closing = _BRACKET.match(text, _end_of(text, opening.end(), at_sign=False))
            if closing and closing["close"]:
                is_factor = len(name[0]) == 1 and name[0].islower()
                yield name.start(), _after_scripts(text, closing.end()) if is_factor else closing.end()
        elif (end > name.end() or _ACCENTED_EXPRESSION.match(name[0])) and not _TRANSPOSE.search(text, name.end(), end):
            yield name.start(), end


def _after_scripts(text: str, position: int) -> int:
    while script := _SCRIPT.match(text, position):
        position = argument(text, script.end())[2]
    return position


def _end_of(text: str, position: int, *, at_sign: bool) -> int:
    """Where the enclosing group closes, or with `at_sign`, where the next term of a sum begins."""
    depth = 0
    for match in _BRACKET.finditer(text, position):
        depth += 1 if match["open"] or match["brace"] == "{" else -1 if match["close"] or match["brace"] else 0
        if depth < 0 or (at_sign and match["sign"] and depth == 0 and text[position : match.start()].strip()):
            return match.start()
    return len(text)
