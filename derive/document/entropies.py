"""Entropies and mutual informations as sums of joint entropies, in which their identities are linear algebra."""

import re
from collections.abc import Iterator
from itertools import chain, combinations

from derive.document.steps import Rewriting, Step
from derive.notation import ReadError, read
from derive.refute.edits import SIGN, Edit
from derive.terms import Term
from derive.terms.build import ZERO, integer, le, sym

_VARIABLE = r"(?:\\(?:hat|tilde|bar)\s*\{[A-Z]\}|[A-Z])(?:_(?:\w|\{\w\}))?"
_LIST = rf"\s*{_VARIABLE}(?:\s*,\s*{_VARIABLE})*\s*"
_MEASURE = re.compile(
    rf"(?<![A-Za-z\\])(?P<name>[HhI])\s*(?:\\left)?\((?P<first>{_LIST})(?:;(?P<second>{_LIST}))?"
    rf"(?:(?:\||\\mid|\\vert)(?P<given>{_LIST}))?(?:\\right)?\)"
)
_ARITHMETIC = re.compile(r"(?:[-+\s\d()\[\]{}]|\\(?:frac|left|right|cdot))*")
_MOST_VARIABLES = 4
_CONVENTION = "H, h and I stand for entropy and mutual information, and these are finite"
_BITS = "the variables consist of fair coin tosses, and bitsXY counts those that only X and Y share"

Variables = frozenset[str]


def as_joint_entropies(step: Step, statement: Term) -> Iterator[Rewriting]:
    """Only for a step that has nothing else in it but numbers."""
    texts = (step.left.text, step.right.text)
    measures = [match for text in texts for match in _MEASURE.finditer(text)]
    names = sorted({name for match in measures for part in match.groups()[1:] for name in _variables(part)})
    kinds = {match["name"] for match in measures} - {"I"}
    is_well_formed = all((match["name"] == "I") == bool(match["second"]) for match in measures)
    if not measures or not is_well_formed or len(names) > _MOST_VARIABLES or len(kinds) > 1:
        return
    if not all(_ARITHMETIC.fullmatch(_MEASURE.sub("", text)) for text in texts):
        return
    joint = _Joint(names)
    try:
        sides = tuple(read(_MEASURE.sub(joint.spelled, text), "latex") for text in texts)
    except ReadError:
        return
    laws = () if statement.op == "eq" else tuple(read(law, "latex") for law in joint.laws(discrete=kinds != {"h"}))
    yield Rewriting(Term(statement.op, sides), laws, _CONVENTION)
    if statement.op == "eq" and kinds != {"h"}:
        yield _in_shared_bits(texts, _Bits(names))


def _in_shared_bits(texts: tuple[str, str], bits: "_Bits") -> Rewriting:
    """Not all numbers are the joint entropies of something, but any counts of shared coin tosses are."""

    def spelled(sides: tuple[str, ...]) -> Term:
        return Term("eq", tuple(read(_MEASURE.sub(bits.spelled, side), "latex") for side in sides))

    left, right = texts
    variants = [(SIGN, (each, right)) for each in _with_a_sign_flipped(left)]
    variants += [(SIGN, (left, each)) for each in _with_a_sign_flipped(right)]
    # H(X) = H(Y) may be a fact about the two, and no slip.
    if len(_MEASURE.findall(f"{left} {right}")) > 2:
        variants += [("a variable", (left, each)) for each in _with_another_variable(right, bits.names)]
    statement = spelled(texts)
    counts = tuple(each for name in sorted(statement.free) for each in (integer(sym(name)), le(ZERO, sym(name))))
    slips = tuple(Edit(spelled(sides), cause) for cause, sides in variants)
    return Rewriting(statement, counts, _BITS, statement.free, slips or None)


def _with_a_sign_flipped(text: str) -> Iterator[str]:
    for sign in re.finditer(r"[-+]", text):
        yield text[: sign.start()] + ("-" if sign[0] == "+" else "+") + text[sign.end() :]


def _with_another_variable(text: str, names: list[str]) -> Iterator[str]:
    """In an entropy of one variable."""
    for match in _MEASURE.finditer(text):
        if len(_variables(match["first"])) == 1 and not match["second"] and not match["given"]:
            others = (name for name in names if name not in _variables(match["first"]))
            yield from (text[: match.start("first")] + name + text[match.end("first") :] for name in others)


def _variables(listed: str | None) -> Variables:
    return frozenset(re.sub(r"[\s{}]", "", name) for name in listed.split(",")) if listed else frozenset()


class _Joint:
    def __init__(self, names: list[str]) -> None:
        self.names = names

    def entropy(self, variables: Variables) -> str:
        tag = "".join(letter for letter, name in zip("abcd", self.names, strict=False) if name in variables)
        return rf"\mathrm{{joint{tag}}}" if tag else "0"

    def conditional(self, variables: Variables, given: Variables) -> str:
        return f"({self.entropy(variables | given)} - {self.entropy(given)})"

    def information(self, first: Variables, second: Variables, given: Variables) -> str:
        return f"({self.conditional(first, given)} - {self.conditional(first, second | given)})"

    def spelled(self, match: re.Match[str]) -> str:
        first, second, given = map(_variables, match.group("first", "second", "given"))
        value = self.information(first, second, given) if second else self.conditional(first, given)
        return rf"{{{value}}}"

    def laws(self, *, discrete: bool) -> Iterator[str]:
        """Shannon's elemental inequalities. A differential entropy may be negative."""
        everything = frozenset(self.names)
        for one, other in combinations(self.names, 2):
            rest = sorted(everything - {one, other})
            for given in chain.from_iterable(combinations(rest, size) for size in range(len(rest) + 1)):
                yield rf"{self.information(frozenset({one}), frozenset({other}), frozenset(given))} \ge 0"
        for name in self.names if discrete else ():
            yield rf"{self.conditional(frozenset({name}), everything - {name})} \ge 0"


class _Bits(_Joint):
    def entropy(self, variables: Variables) -> str:
        sizes = range(1, len(self.names) + 1)
        groups = (group for size in sizes for group in combinations(self.names, size) if variables & set(group))
        counts = [rf"\mathrm{{bits{''.join(map(self._tag, group))}}}" for group in groups]
        return f"({' + '.join(counts)})" if counts else "0"

    def _tag(self, name: str) -> str:
        """X_1 and X_2 become Xa and Xb."""
        letters = re.sub("[^A-Z]", "", name)[0]
        return letters if len(name) == 1 else letters + "abcd"[self.names.index(name)]
