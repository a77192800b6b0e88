"""Givens in words: `X, Y independent`, `f convex`, `n a positive integer`, `Z \\sim N(0, 1)`."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from derive.notation import formulas, names, sets
from derive.notation.forms import node
from derive.notation.symbols import words
from derive.notation.tokens import Token
from derive.terms import Term
from derive.terms.build import ONE, TWO, ZERO, all_of, implies, in_range
from derive.terms.operators import RELATIONS
from derive.terms.substitution import fresh

if TYPE_CHECKING:
    from derive.notation.expressions import Reader

_FILLERS = words(
    "is are be a an the variable variables number numbers function functions sequence signs sign valued mutually "
    "jointly with distribution distributed both monotone monotonically absolute universal"
)
_DECLARED = {"random": "random", "rv": "random", "rvs": "random", "independent": "independent", "iid": "iid"}
_DECLARED |= {"identically": "iid", "event": "events", "events": "events", "vector": "vector", "vectors": "vector"}
_DECLARED |= {"constant": "constant", "constants": "constant", "deterministic": "constant"}
_SIGNS = {"positive": "gt", "negative": "lt", "nonnegative": "ge", "nonpositive": "le", "nonzero": "ne"}
_NUMBERS = {"integer": "Z", "integers": "Z", "natural": "N", "real": "R", "reals": "R"}
_SHAPES = {shape: shape for shape in ("convex", "concave", "increasing", "decreasing")}
_SHAPES |= {"nondecreasing": "increasing", "nonincreasing": "decreasing"}
_LAWS = {
    spelling: law
    for law, spellings in {
        "bernoulli": "bernoulli bern ber",
        "binomial": "binomial binom bin b",
        "uniform": "uniform unif u",
        "normal": "normal gaussian n",
        "poisson": "poisson pois poi po",
        "exponential": "exponential exp expo",
        "geometric": "geometric geom geo",
        "rademacher": "rademacher rad",
    }.items()
    for spelling in spellings.split()
}
_PARAMETERS = {"binomial": 2, "uniform": 2, "normal": 2, "rademacher": 0}
_OTHERS = words(
    "copy copies defined bounded lipschitz strictly even odd differentiable "
    "mean variance standard disjoint centered centred"
)
_KNOWN = _FILLERS | _OTHERS | {*_DECLARED, *_SIGNS, *_NUMBERS, *_SHAPES} | {law for law in _LAWS if len(law) > 3}


def for_each(subject: Term, condition: Callable[[Term], Term]) -> Term:
    """The condition on a subject, or on each member of x_1, ..., x_n."""
    if subject.op != "family":
        return condition(subject)
    index, item, low, high = subject.args
    formula = condition(item)
    if (
        formula.args[:1] == (item,)
        and (formula.op == "in" or formula.op in RELATIONS)
        and index.data not in formula.args[1].free
    ):
        return formula.with_args((subject, *formula.args[1:]))
    return node("forall", index, implies(in_range(index, low, high), formula))


def _word(token: Token) -> str:
    """The word that a token spells, whatever its font."""
    if token.kind == "letter":
        return re.sub(r"\\math[a-z]+|[{}]", "", token.value).lower()
    return token.value if token.kind in ("prose", "operator") else ""


def at_description(reader: Reader) -> bool:
    return (reader.token.kind == "prose" and reader.token.value in _KNOWN) or reader.peek().value == "lipschitz"


def leading(reader: Reader) -> Term | None:
    """The description comes first: `integer n`, `positive reals a, b`."""
    first, conditions = reader.token, []
    while reader.at_word(*_SIGNS, *_NUMBERS, "number", "numbers"):
        conditions.append(reader.advance().value)
    if not conditions:
        return None
    subjects = [names.read(reader, may_call=False)]
    while reader.at(",") and reader.peek().kind == "letter" and reader.peek(2).value in (",", ""):
        reader.advance()
        subjects.append(names.read(reader, may_call=False))
    parts = [_numeric(word, subject) for word in conditions if word not in _FILLERS for subject in subjects]
    if bound := reader.accept("lt", "le", "gt", "ge"):
        limit = reader.number()
        parts += [node(bound.value, subject, limit) for subject in subjects]
    if not parts:
        raise reader.error("cannot read this description", first)
    return all_of(*parts)


def _numeric(word: str, subject: Term) -> Term:
    if word in _SIGNS:
        return node(_SIGNS[word], subject, ZERO)
    if word in _NUMBERS:
        return node("in", subject, Term("numbers", (), _NUMBERS[word]))
    return node("integer", node("div", subject if word == "even" else node("add", subject, ONE), TWO))


def read(reader: Reader, subjects: list[Term], first: Token) -> Term:
    if reader.accept("perp"):
        reader.accept("perp")
        return _independent(subjects, [reader.number()])
    return _Description(reader, subjects, first).read()


def signature(reader: Reader, subjects: list[Term], first: Token) -> Term | None:
    """`f: \\mathbb{R} \\to [0, 1]`, and any description after it."""
    if not (reader.at(":") and reader.peek().value == "R" and reader.at("to", offset=2)):
        return None
    reader.index += 3
    values = sets.read(reader)
    description = _Description(reader, subjects, first)
    description.are_functions = True
    description.each(lambda value: sets.membership(value, values))
    if values is Term("numbers", (), "R") and at_description(reader):
        description.parts.clear()
    return description.read()


def _independent(*sides: list[Term]) -> Term:
    """Each side is one block: nothing is said of how its own members depend on each other."""
    blocks = (side[0] if len(side) == 1 and side[0].op != "family" else node("list", *side) for side in sides)
    return node("declare", *blocks, data="independent")


class _Description:
    """The words after a list of subjects."""

    def __init__(self, reader: Reader, subjects: list[Term], first: Token) -> None:
        self.reader, self.subjects, self.first = reader, subjects, first
        self.parts: list[Term] = []
        self.seen: set[str] = set()
        ahead = {token.value for token in reader.level(reader.index)}
        self.are_functions = bool(ahead & {"function", "functions"}) or all(
            subject.op == "sym" and subject.data in reader.vocabulary.functions for subject in subjects
        )

    def read(self) -> Term:
        reader = self.reader
        while True:
            if reader.at(",", "and") and reader.peek().kind == "prose" and reader.peek().value in _KNOWN:
                reader.advance()
            if reader.accept("sim"):
                self.seen.add("sim")
                if not reader.at_word("iid"):
                    self.law()
            elif reader.accept("in"):
                collection = sets.read(reader)
                self.each(lambda item, collection=collection: sets.membership(item, collection))  # type: ignore[misc]
            elif reader.peek().value == "lipschitz" and reader.token.kind != "prose":
                self.lipschitz(names.single(reader) if reader.token.kind == "letter" else reader.primary())
            elif at_description(reader) and _word(reader.token) not in _LAWS:
                self.word(reader.advance())
            elif _word(reader.token) in _LAWS and (len(_word(reader.token)) > 1 or self.seen & {"iid", "sim"}):
                self.law()
            elif reader.token.value in ("a", "an") and reader.peek().kind == "prose":
                reader.advance()
            else:
                break
        if not self.parts:
            raise reader.error("cannot read this description", self.first)
        if "identically" in self.seen and "independent" not in self.seen:
            raise reader.error("identically distributed variables are read only when independent", self.first)
        return all_of(*self.parts)

    def each(self, condition: Callable[[Term], Term]) -> None:
        for subject in self.subjects:
            if self.are_functions:
                value = self.applied(subject)
                self.parts.append(node("forall", value.args[-1], condition(value)))
            else:
                self.parts.append(for_each(subject, condition))

    def applied(self, subject: Term) -> Term:
        """f(x), for a subject written f or f(x)."""
        if subject.op == "call" and subject.args[-1].op == "sym":
            return subject
        if subject.op not in ("sym", "at") or len(subject.args) > 1:
            raise self.reader.error("only a named function can be described so", self.first)
        name = subject.data + "_" * len(subject.args)
        self.are_functions = True
        self.reader.uses[len(self.reader.text) + len(self.reader.uses)] = (name, "declared")
        return Term("call", (*subject.args, fresh(subject.free)), name)

    def word(self, token: Token) -> None:
        reader, word = self.reader, token.value
        self.seen.add(word)
        if word == "independent" and reader.accept_word("of"):
            self.parts.append(_independent(self.subjects, self.others()))
        elif word in _DECLARED and not reader.at_word("copy", "copies"):
            self.parts.append(node("declare", *self.subjects, data=_DECLARED[word]))
        elif word in ("copy", "copies"):
            if not (self.seen & {"independent", "iid"} and reader.accept_word("of")):
                raise reader.error("write: an independent copy of X", token)
            self.copies(self.others(), token)
        elif word in _SIGNS or word in _NUMBERS or word in ("even", "odd"):
            if self.are_functions and word in ("even", "odd"):
                raise reader.error("write f(-x) = f(x) or f(-x) = -f(x) for all x", token)
            self.each(lambda item: _numeric(word, item))
        elif word in _SHAPES:
            self.shape(_SHAPES[word], token)
        elif word == "lipschitz":
            raise reader.error("give the constant, as in L-Lipschitz", token)
        elif word == "bounded":
            self.bounded()
        elif word == "differentiable":
            for value in map(self.applied, self.subjects):
                letter = value.args[-1]
                self.parts.append(node("forall", letter, node("defined", node("derivative", letter, value, letter))))
        elif word in ("mean", "variance", "centered", "centred"):
            moment = ZERO if word.startswith("c") or reader.accept_word("zero") else reader.number()
            self.each(lambda item: node("eq", node("Var" if word == "variance" else "E", item), moment))
        elif word == "defined":
            self.each(lambda item: node("defined", item))
        elif word == "disjoint":
            self.disjoint(token)

    def others(self) -> list[Term]:
        """The variables after `of`. A list goes on only while its items stand alone."""
        reader, first = self.reader, self.reader.token
        items = [reader.number()]

        def further() -> Term | None:
            item = reader.accept(",", "and") and reader.sum()
            return item if item and (reader.token.kind == "end" or reader.at(",", "and", ".", ";")) else None

        while item := reader.attempt(further):
            items.append(item)
        return formulas.fold_families(reader, items, first)

    def copies(self, originals: list[Term], token: Token) -> None:
        if len(originals) == len(self.subjects) == 1 and (originals[0].op == "family") == (
            self.subjects[0].op == "family"
        ):
            self.parts.append(node("copy", *self.subjects, *originals))
        elif len(originals) == 1 and originals[0].op != "family":
            self.parts.append(node("declare", *originals, *self.subjects, data="iid"))
        else:
            raise self.reader.error("write one variable or one family as a copy of another", token)

    def shape(self, shape: str, token: Token) -> None:
        for subject in self.subjects:
            if subject.op in ("at", "family"):
                raise self.reader.error("write this for a sequence as an inequality, such as a_i \\le a_{i+1}", token)
            value = self.applied(subject)
            self.parts.append(node("shape", value, data=shape))
            if "strictly" in self.seen:
                if shape in ("convex", "concave"):
                    raise self.reader.error("strict convexity is not read", token)
                x, y = value.args[-1], fresh(value.free, "y")
                rises = node("lt" if shape == "increasing" else "gt", value, value.with_args((y,)))
                self.parts.append(node("forall", x, node("forall", y, implies(node("lt", x, y), rises))))

    def lipschitz(self, constant: Term) -> None:
        self.reader.advance()
        self.parts += [node("lipschitz", self.applied(subject), constant) for subject in self.subjects]

    def bounded(self) -> None:
        if any(subject.data in names.USUAL_FUNCTIONS for subject in self.subjects):
            self.are_functions = True
        if self.reader.at("in"):
            return
        is_named = self.reader.accept_word("by")
        bound = self.reader.number() if is_named else fresh({name for s in self.subjects for name in s.free}, "B")
        before = len(self.parts)
        self.each(lambda item: node("le", node("abs", item), bound))
        if not is_named:
            self.parts[before:] = [node("exists", bound, all_of(*self.parts[before:]))]

    def disjoint(self, token: Token) -> None:
        if any(subject.op not in ("sym", "at") for subject in self.subjects) or len(self.subjects) < 2:
            raise self.reader.error("name each of the disjoint events", token)
        self.parts.append(node("declare", *self.subjects, data="events"))
        events = [node("event", subject) for subject in self.subjects]
        for place, one in enumerate(events):
            self.parts += [node("eq", node("P", node("and", one, other)), ZERO) for other in events[place + 1 :]]

    def law(self) -> None:
        reader = self.reader
        token = reader.advance()
        law = _LAWS.get(_word(token))
        if law is None:
            raise reader.error(f"'{reader.written(token)}' is not a distribution that derive knows", token)
        if law == "uniform" and (reader.accept_word("on") or reader.at("\\{", "[") or reader.at("\\{", "[", offset=1)):
            law, parameters = self.uniform_on()
        elif law == "normal" and "standard" in self.seen:
            parameters = [ZERO, ONE]
        else:
            parameters = [reader.value(item) for item in reader.arguments()] if reader.at("(", "[") else []
        if len(parameters) != _PARAMETERS.get(law, 1):
            raise reader.error(f"the {law} distribution takes {_PARAMETERS.get(law, 1)} parameter(s)", token)
        self.parts += [node("distributed", subject, *parameters, data=law) for subject in self.subjects]

    def uniform_on(self) -> tuple[str, list[Term]]:
        reader, first = self.reader, self.reader.token
        opener = reader.accept("(") if reader.at("\\{", "[", offset=1) else None
        support = sets.read(reader)
        if opener:
            reader.expect(")", opener)
        if support.op == "interval":
            return "uniform", list(support.args)
        if support.op == "finite" and set(support.args) == {ONE, node("neg", ONE)}:
            return "rademacher", []
        raise reader.error("a uniform distribution is read on an interval or on \\{-1, 1\\}", first)
