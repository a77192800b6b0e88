"""Small changes to a written statement, of the kinds that slips are made of."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction

from derive.notation import plain
from derive.terms import build
from derive.terms.build import ONE, TWO, factors_of, num, summands
from derive.terms.operators import CONNECTIVES, RANGED, RELATIONS, SCOPE
from derive.terms.term import Term

SIGN = "a sign"
_MIXED_UP = {"sin": "cos", "sinh": "cosh", "min": "max", "floor": "ceiling", "sup": "inf", "maximum": "minimum"}
_MIXED_UP |= {second: first for first, second in _MIXED_UP.items()}
_OPAQUE = frozenset({"in", "declare", "family", "event"})


@dataclass(frozen=True)
class Edit:
    statement: Term
    cause: str
    change: tuple[Term, Term] | None = None
    """What was there, and what takes its place. Few edits survive to be described."""

    @property
    def description(self) -> str:
        return f"{self.cause}: {' should be '.join(map(plain, self.change))}" if self.change else self.cause


@dataclass(frozen=True)
class Site:
    """A subterm, and the way to put something else in its place."""

    term: Term
    parent: Term
    position: int
    put: Callable[[Term], Term]
    depth: int

    @property
    def is_exponent(self) -> bool:
        return self.parent.op == "pow" and self.position == 1

    @property
    def is_index(self) -> bool:
        return self.parent.op == "at" or (self.parent.op in RANGED and self.position > 1)

    @property
    def is_part(self) -> bool:
        """A whole side, one term of a sum, an exponent or the argument of a function."""
        return self.term.op != "neg" and self.parent.op not in ("mul", "div", "at") and not self.is_base

    @property
    def is_base(self) -> bool:
        return self.parent.op == "pow" and self.position == 0

    def edit(self, new: Term, cause: str) -> Edit:
        """Named by the smallest piece that a reader will recognise."""
        small = self.term.size == 1 and self.parent.size <= 12 and self.parent.op not in RELATIONS | RANGED
        old, shown = (self.parent, with_arg(self.parent, self.position, new)) if small else (self.term, new)
        return Edit(self.put(new), cause, (old, shown))


def with_arg(term: Term, position: int, new: Term) -> Term:
    return term.with_args((*term.args[:position], new, *term.args[position + 1 :]))


def sites(term: Term, put: Callable[[Term], Term] = lambda whole: whole, depth: int = 0) -> Iterator[Site]:
    """The later side first, since that is the one that a step has just produced. A premise is left alone."""
    fixed = term.op in SCOPE or term.op in ("implies", "iff")
    positions = range(1 if fixed else 0, 0 if term.op in _OPAQUE else len(term.args))
    for position in reversed(positions) if term.op in RELATIONS or term.op in CONNECTIVES else positions:

        def put_here(new: Term, position: int = position) -> Term:
            return put(with_arg(term, position, new))

        arg = term.args[position]
        if arg.op not in (*RELATIONS, *CONNECTIVES, "in", "event"):
            yield Site(arg, term, position, put_here, depth)
        yield from sites(arg, put_here, depth + (arg.op != "neg"))


def negated(term: Term) -> Term:
    return term.args[0] if term.op == "neg" else Term("neg", (term,))


def shifted(term: Term, step: int) -> Term:
    if term.op == "num":
        return written_number(term.data + step)
    *rest, last = summands(term)
    constant = (
        last.data if last.op == "num" else -last.args[0].data if last.op == "neg" and last.args[0].op == "num" else None
    )
    parts, total = ([*rest, last], step) if constant is None else (rest, constant + step)
    parts += [written_number(Fraction(total))] if total else []
    return Term("add", tuple(parts)) if len(parts) > 1 else parts[0] if parts else build.ZERO


def written_number(value: Fraction) -> Term:
    size = (
        num(abs(value)) if value.denominator == 1 else Term("div", (num(abs(value.numerator)), num(value.denominator)))
    )
    return negated(size) if value < 0 else size


def scaled(term: Term, factor: Fraction) -> Term:
    """The term times a positive number, merged into the coefficients that it has."""
    top, bottom = term.args if term.op == "div" else (term, ONE)
    (above, top_rest), (below, bottom_rest) = _coefficient(top), _coefficient(bottom)
    total = factor * above / below
    top, bottom = _product(total.numerator, top_rest), _product(total.denominator, bottom_rest)
    return top if bottom is ONE else Term("div", (top, bottom))


def _coefficient(term: Term) -> tuple[Fraction, tuple[Term, ...]]:
    first, *rest = factors_of(term)
    if first.op == "div" and all(part.op == "num" and part.data for part in first.args):
        return first.args[0].data / first.args[1].data, tuple(rest)
    return (first.data, tuple(rest)) if first.op == "num" and first.data else (Fraction(1), (first, *rest))


def _product(count: int, factors: tuple[Term, ...]) -> Term:
    parts = factors if count == 1 and factors else (num(count), *factors)
    return Term("mul", parts) if len(parts) > 1 else parts[0]


def sign_edits(site: Site) -> Iterator[Edit]:
    if site.is_index or (site.is_exponent and site.term.op == "sym" and site.parent.args[0].op != "e"):
        return
    if site.parent.op in ("neg", "binomial", "factorial") or site.term is build.ZERO or site.is_base:
        return
    if site.parent.op == "add" and site.parent.size <= 15:
        flipped = with_arg(site.parent, site.position, negated(site.term))
        yield Edit(site.put(negated(site.term)), SIGN, (site.parent, flipped))
    elif site.is_part or site.term.op == "neg":
        yield site.edit(negated(site.term), SIGN)


def index_edits(site: Site) -> Iterator[Edit]:
    if site.is_index and not build.is_infinite(site.term):
        cause = "an index" if site.parent.op == "at" else "the lower limit" if site.position == 2 else "the upper limit"
        yield from (site.edit(shifted(site.term, step), cause) for step in (1, -1))
    elif site.term.op == "sym" and site.parent.op != "add" and site.term.data in ("n", "k", "m", "N", "T"):
        yield from (site.edit(shifted(site.term, step), "off by one") for step in (1, -1))


def exponent_edits(site: Site) -> Iterator[Edit]:
    term = site.term
    if term.op == "pow" and term.args[1].op == "num":
        yield site.edit(term.args[0], "an exponent")
    if site.is_exponent and term is not build.MINUS_ONE:
        yield from (
            site.edit(new, "an exponent") for step in (1, -1) if (new := shifted(term, step)) not in (ONE, build.ZERO)
        )
    if term.op == "sqrt":
        yield site.edit(term.args[0], "a square root too many")
    if (
        term.op not in ("num", "decimal", "pow", "neg", "mul", "sqrt", "e")
        and not site.is_base
        and not site.is_index
        and not site.is_exponent
    ):
        yield site.edit(Term("pow", (term, TWO)), "an exponent")
        yield site.edit(Term("sqrt", (term,)), "a lost square root")


def letter_edits(site: Site, letters: list[Term]) -> Iterator[Edit]:
    return (site.edit(letter, "a letter") for letter in letters if letter is not site.term and not site.is_index)


def inversions(site: Site) -> Iterator[Edit]:
    if site.term.op == "div":
        yield site.edit(site.term.with_args(site.term.args[::-1]), "a fraction upside down")


def function_edits(site: Site, letters: list[Term]) -> Iterator[Edit]:
    term = site.term
    if term.op in _MIXED_UP:
        yield site.edit(Term(_MIXED_UP[term.op], term.args, term.data), "the function")
    yield from inversions(site)
    if site.is_index:
        return
    if term.op in ("sym", "add") and site.parent.op != "abs":
        yield site.edit(Term("abs", (term,)), "a lost absolute value")
    for letter in letters if site.is_part and term.free else ():
        yield site.edit(_with_factor(term, letter), "a lost factor")
        yield site.edit(Term("div", (term, letter)), "a lost factor")


def _with_factor(term: Term, letter: Term) -> Term:
    first, *rest = factors_of(term)
    return Term("mul", (first, letter, *rest) if first.op == "num" else (letter, first, *rest))


def shape_edits(site: Site) -> Iterator[Edit]:
    term = site.term
    if term.op in ("add", "mul"):
        yield site.edit(Term("mul" if term.op == "add" else "add", term.args), "the operation")
        for at in range(len(term.args)):
            rest = term.args[:at] + term.args[at + 1 :]
            cause = "a term too many" if term.op == "add" else "a factor too many"
            yield site.edit(term.with_args(rest) if len(rest) > 1 else rest[0], cause)
