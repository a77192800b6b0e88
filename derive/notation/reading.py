"""The ways in: one formula, a chain, or a claim with its givens."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import TypeVar, cast

from derive.notation import chains, formulas, laws, variances
from derive.notation.chains import Chain
from derive.notation.errors import LimitError, ReadError
from derive.notation.expressions import Reader
from derive.notation.forms import is_formula
from derive.notation.names import USUAL_FUNCTIONS
from derive.notation.vocabulary import Guess, Vocabulary
from derive.terms import Term
from derive.terms.build import TRUE, all_of, conjuncts
from derive.terms.inspection import functions_among
from derive.terms.letters import MeaningError, Sequent
from derive.terms.lowering import lower
from derive.terms.substitution import names_in
from derive.terms.vectors import Vectors

T = TypeVar("T")

MAX_DEPTH = 80
MAX_TOTAL_LENGTH = 30_000
_MAX_SIZE = 20_000
_CROSS = re.compile(r"\\times|×")
_LAW = re.compile(r"[PpQqFf]_\{[A-Z]")
"""As in P_X, which stands alone where the law as a whole is meant."""
_LEFTOVERS = {
    "dots": "an ellipsis needs terms around it",
    "transpose": "a transpose is read only in a product of two vectors, as in x^\\top y",
}


@dataclass(frozen=True)
class Reading:
    """A claim and its givens, read with one vocabulary."""

    statement: Term
    given: tuple[Term, ...]
    vocabulary: Vocabulary
    """With what the texts themselves showed about their names."""
    guesses: tuple[Guess, ...]


def syntax_of(text: str, syntax: str | None = None) -> str:
    if syntax not in (None, "latex", "plain"):
        raise ValueError(f"syntax must be 'latex' or 'plain', not {syntax!r}")
    return syntax or ("latex" if any(mark in text for mark in "\\{}") else "plain")


def read(
    text: str, syntax: str | None = None, vocabulary: Vocabulary | None = None, guesses: list[Guess] | None = None
) -> Term:
    """An expression, a formula or a list of givens. What was guessed is appended to `guesses`."""
    return _read_together([text], syntax, vocabulary, _statement, guesses)[0][0]


def read_chain(
    text: str, syntax: str | None = None, vocabulary: Vocabulary | None = None, guesses: list[Guess] | None = None
) -> Chain:
    """Members joined by relations; a lone expression is a chain of one member."""
    chain = _read_together([text], syntax, vocabulary, _chain, guesses)[0][0]
    _refuse_cross_products([text] * len(chain.members), chain.members)
    return chain


def read_claim(
    claim: str, given: Sequence[str] = (), syntax: str | None = None, vocabulary: Vocabulary | None = None
) -> Reading:
    """Read a claim and its givens so that each name means the same in all of them."""
    guesses: list[Guess] = []
    texts = [claim, *given]
    if sum(map(len, texts)) > MAX_TOTAL_LENGTH:
        raise LimitError(f"the claim and its givens have more than {MAX_TOTAL_LENGTH:,} characters", 0, claim)
    terms, learned = _read_together(texts, syntax, vocabulary, _statement, guesses)
    constants = {name for formula in terms[1:] for name in _declared_constants(formula)}
    if constants:
        guesses.clear()
        terms, learned = _read_together(texts, syntax, learned.knowing(letters=constants), _statement, guesses)
    for text, term in zip(texts, terms, strict=True):
        if not is_formula(term):
            raise ReadError("this is an expression, not a statement: it has no relation such as = or <", 0, text)
    _check_functions(texts, terms, vocabulary or Vocabulary())
    _refuse_cross_products(texts, terms)
    return Reading(terms[0], tuple(terms[1:]), learned, tuple(guesses))


def _check_functions(texts: Sequence[str], terms: Sequence[Term], known: Vocabulary) -> None:
    """Refuse functions of which the author surely knows more than the terms say."""
    names = names_in(*terms)
    for name in sorted(functions_among(names)):
        shown = name.removeprefix("\\mathrm{").removesuffix("}") if name.startswith("\\mathrm") else name
        if name in names:
            text = next(text for text, term in zip(texts, terms, strict=True) if name in term.free)
            message = f"{shown} is used both as a function and as a number; write {shown}(x), or \\cdot for a product"
            raise ReadError(message, max(text.find(shown), 0), text)
        is_special = name.startswith("\\mathrm") or name in (r"\Phi", r"\zeta")
        if is_special and name not in known.functions and f"{name}()" not in names_in(*terms[1:]):
            message = f"unknown function {shown}; define it in a given"
            raise ReadError(message, max(texts[0].find(shown), 0), texts[0])


def _refuse_cross_products(texts: Sequence[str], terms: Sequence[Term]) -> None:
    """A product of two vectors is read as the inner product, which a cross between them never means."""
    for text, term in zip(texts, terms, strict=True):
        cross = _CROSS.search(text)
        if cross is None:
            continue
        with suppress(MeaningError):
            vectors = Vectors(Sequent(conjuncts(all_of(*map(lower, terms))), TRUE))
            products = (node for node in lower(term).walk() if node.op == "mul")
            if any(sum(bool(vectors.dimension(factor)) for factor in node.args) > 1 for node in products):
                raise ReadError("the cross product is not read", cross.start(), text)


def other_readings(claim: str, given: Sequence[str], syntax: str | None, reading: Reading) -> Iterator[Reading]:
    """The readings in which one guess goes the other way."""
    for guess in reading.guesses:
        try:
            yield read_claim(claim, given, syntax, reading.vocabulary.otherwise(guess))
        except ReadError:
            continue


def readings_differ(text: str, vocabulary: Vocabulary | None = None) -> bool:
    """Whether text with no backslash or brace means one thing as plain text and another as LaTeX, as x^23 does."""
    if syntax_of(text) == "latex":
        return False
    try:
        return lower(read(text, "plain", vocabulary)) is not lower(read(text, "latex", vocabulary))
    except ReadError:
        return False


def learn(texts: Sequence[str], syntax: str | None = None, vocabulary: Vocabulary | None = None) -> Vocabulary:
    """What some formulas show about their names. Those that cannot be read count as far as they were read."""
    return _learned(texts, syntax, vocabulary or Vocabulary())[0]


def _learned(
    texts: Sequence[str], syntax: str | None, known: Vocabulary
) -> tuple[Vocabulary, list[tuple[Reader, Term]]]:
    """The vocabulary, and the texts that were read in full on the way to it."""
    readers, done = [], []
    for text in texts:
        with suppress(ReadError):
            readers.append(Reader(text, syntax_of(text, syntax) == "plain", known))
    known = replace(
        known,
        variances=known.variances | {*variances.shown_by(readers)} - {*known.letters, *known.functions},
        several_laws=known.several_laws or len(laws.subscripts_of_averages(readers)) > 1,
    )
    for reader in readers:
        reader.vocabulary = replace(known, lenient=True)
        with suppress(ReadError):
            done.append((reader, _whole(reader, _statement)))
    return _informed(known, {use for reader in readers for use in reader.uses.values()}), done


def _informed(known: Vocabulary, uses: set[tuple[str, str]]) -> Vocabulary:
    """A name that stands alone somewhere is a letter, and one that is only ever applied is a function."""
    declared, called, bare = ({name for name, use in uses if use == kind} for kind in ("declared", "called", "bare"))
    # p(x) stays a function beside the bare p of D(p || q).
    densities = {name for name, use in uses if use == "density"} if known.lenient else set()
    called |= {name for name, use in uses if use == "density"}
    usual = {name for name in called if name in USUAL_FUNCTIONS or _LAW.match(name)} | densities
    letters = bare - declared - usual - {"e", r"\pi", *known.functions}
    functions = (declared | (called - bare)) - {*known.letters}
    counts = {name for name, use in uses if use == "count"}
    return replace(known.knowing(functions, letters), count=counts.pop() if len(counts) == 1 else known.count)


def _declared_constants(formula: Term) -> Iterator[str]:
    """`e > 0` or `\\pi \\in [0, 1]` among the givens makes a letter of the constant."""
    for part in conjuncts(formula):
        if part.op in ("in", "declare", "distributed"):
            subjects = part.args if part.op == "declare" else part.args[:1]
        elif part.op in ("lt", "le", "gt", "ge", "eq", "ne") and any(side.op == "num" for side in part.args):
            subjects = part.args
        else:
            continue
        yield from ({"e": "e", "pi": r"\pi"}[subject.op] for subject in subjects if subject.op in ("e", "pi"))


def _read_together(
    texts: Sequence[str],
    syntax: str | None,
    vocabulary: Vocabulary | None,
    parse: Callable[[Reader], T],
    guesses: list[Guess] | None,
) -> tuple[list[T], Vocabulary]:
    known = vocabulary or Vocabulary()
    learned, done = _learned(texts, syntax, known)
    if parse is _statement and len(done) == len(texts) and all(reader.vocabulary == learned for reader, _ in done):
        # Nothing new was learned, so a second reading would be the first again.
        readers, results = [reader for reader, _ in done], cast(list[T], [term for _, term in done])
    else:
        readers = [Reader(text, syntax_of(text, syntax) == "plain", learned) for text in texts]
        results = [_whole(reader, parse) for reader in readers]
    if guesses is not None:
        found = [guess for reader in readers for guess in reader.guesses]
        for name in sorted({*learned.functions} - {*known.functions} - _declared(readers)):
            found.append(Guess("call", name, f"{name} before a bracket was read as a function"))
        applied = {token.value for r in readers for token, after in pairwise(r.tokens) if after.value == "("}
        for name in sorted(applied & USUAL_FUNCTIONS & {*learned.letters} - {*known.letters}):
            found.append(Guess("product", name, f"{name} before a bracket was read as a factor"))
        guesses.extend(dict.fromkeys(found))
    return results, learned


def _declared(readers: list[Reader]) -> set[str]:
    return {name for reader in readers for name, use in reader.uses.values() if use == "declared"}


def _whole(reader: Reader, parse: Callable[[Reader], T]) -> T:
    if reader.token.kind == "end":
        raise reader.error("there is no formula to read")
    try:
        result = parse(reader)
    except RecursionError:
        raise LimitError("the formula is nested too deeply", 0, reader.text) from None
    while reader.accept(".", ",", ";"):
        pass
    if reader.token.kind != "end":
        raise reader.unexpected()
    for token in reader.tokens:
        if token.kind == "sign" and token.value in ("pm", "mp") and token.start not in reader.expanded:
            raise reader.error(f"{reader.written(token)} stands for two values; write each of them", token)
    return result


def _statement(reader: Reader) -> Term:
    return _checked(reader, formulas.statements(reader))


def _chain(reader: Reader) -> Chain:
    chain = chains.chain(reader, chains.lattice(reader), 0)
    for member in chain.members:
        _checked(reader, member)
    return chain


def _checked(reader: Reader, term: Term) -> Term:
    level = {term}
    for _ in range(MAX_DEPTH):
        level = {arg for part in level for arg in part.args}
    if level or term.size > _MAX_SIZE:
        raise LimitError("the formula is too large or nested too deeply", 0, reader.text)
    laws.check_parameters(reader, term)
    for op, message in _LEFTOVERS.items():
        if op in term.ops:
            place = next((token for token in reader.tokens if token.value in (op, "top", "T")), reader.tokens[0])
            raise reader.error(message, place)
    return term
