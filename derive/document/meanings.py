"""Names that need no definition where the text is about them: Φ, σ, H_n, B(a, b) and C(n, k)."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from derive.document.definitions import Pattern
from derive.document.normals import PHI_OF_X
from derive.document.sentences import Sentence
from derive.document.steps import Assumption
from derive.notation import Vocabulary, plain, read
from derive.terms import Term
from derive.terms.term import head_name


@dataclass(frozen=True)
class _Meaning:
    spellings: tuple[str, ...]
    definition: str
    """With @ for the name."""
    words: str
    """What prose calls it."""
    notation: str
    """What only formulas about it contain."""


_PHI = _Meaning(
    (r"\Phi",),
    f"@(x) = {PHI_OF_X}",
    r"\b(?:standard normal|normal(?:ly)? (?:distribut|random|approx|table|cdf|law)|gaussian|central limit|clt\b|"
    r"z[- ](?:score|table)|standardi[sz])",
    r"\\sim[\s~]*(?:\\[a-z]+\s*\{?)?\s*N|\\Phi\s*(?:\\left)?\(\s*-?\d\.\d",
)
_SIGMOID = _Meaning(
    (r"\sigma",),
    r"@(x) = \frac{1}{1 + e^{-x}}",
    r"\b(?:sigmoid|logistic)",
    r"1 ?- ?\\sigma ?(?:\\left)?\(.*\\(?:ln|log)|\\(?:ln|log).*1 ?- ?\\sigma ?(?:\\left)?\(",
)
_MEANINGS = (
    _PHI,
    _Meaning(
        ("H",),
        r"@_n = \sum_{k=1}^n \frac{1}{k}",
        r"\bharmonic (?:number|sum|series)",
        r"^(?=.*H_).*\\sum_\{([a-z]) ?= ?[12]\}\^(?:\w|\{[^{}]*\})\s*(?:\\[dt]?frac\s*\{?1\}?\s*\{?\1\}|1/\1)",
    ),
    _Meaning(
        ("B", r"\mathbf{B}", r"\mathcal{B}"),
        r"@(a, b) = \frac{\Gamma(a) \Gamma(b)}{\Gamma(a + b)}",
        r"\bbeta[- ](?:function|integral|distribut|densit|prior|posterior|binomial|random)",
        r"^(?=.*B\}?\s*(?:\\left)?\().*(?:\\Gamma|\\int_\{?0\}?\^\{?1)|Beta\}?\s*(?:\\left)?\(",
    ),
    _SIGMOID,
    _Meaning(("C",), r"@(n, k) = \binom{n}{k}", r"\bbinomial coefficient", r"C ?\(n, ?[kr]\)"),
)
_IS_DESCRIBED = re.compile(r"(?:is|are|be|denotes?|stands for)\b")
_USUAL = "the usual meaning"
_LONGEST_SEARCHED = 2_000


class UsualMeanings:
    """Follows the text, to tell which of the meanings it has called for."""

    def __init__(self) -> None:
        self._in_force: dict[_Meaning, bool] = {}
        """False once the text has described the name as something else."""

    def hear(self, sentence: Sentence) -> None:
        texts = [" ".join(mention.formula.text.string[:_LONGEST_SEARCHED].split()) for mention in sentence.mentions]
        for meaning in _MEANINGS:
            is_named = bool(re.search(meaning.words, sentence.words))
            is_described = any(
                not mention.formula.signs and _IS_DESCRIBED.match(mention.after) and _is_the_name(meaning, text)
                for mention, text in zip(sentence.mentions, texts, strict=True)
            )
            if is_described:
                self._in_force[meaning] = is_named
            elif is_named or any(re.search(meaning.notation, text) for text in texts):
                self._in_force.setdefault(meaning, True)

    def of(self, terms: Sequence[Term], known: Sequence[Assumption]) -> Iterator[Assumption]:
        """The meanings of the names in the terms, of which nothing known says otherwise."""
        names = frozenset().union(*(term.free for term in terms))
        for meaning in (each for each, holds in self._in_force.items() if holds):
            for usual in (_assumption(meaning, spelling) for spelling in meaning.spellings):
                name = head_name(usual.formula.args[0])
                if name in names and not any(_says_otherwise(each, name) for each in known):
                    yield usual

    @property
    def functions(self) -> tuple[str, ...]:
        """The names that would otherwise be read as factors."""
        return _SIGMOID.spellings if self._in_force.get(_SIGMOID) else ()

    @property
    def knows_the_normal_law(self) -> bool:
        return self._in_force.get(_PHI, False)


def is_usual(definition: Assumption) -> bool:
    return definition.text.startswith(_USUAL)


def _is_the_name(meaning: _Meaning, text: str) -> bool:
    shape = r"_\W*\w\W*" if "@_" in meaning.definition else r"(?:\s*\([^()]*\))?"
    return any(re.fullmatch(re.escape(spelling) + shape, text) for spelling in meaning.spellings)


def _says_otherwise(known: Assumption, name: str) -> bool:
    """A value at one point, such as Φ(1.96) = 0.975, is no new meaning."""
    if known.pattern:
        left = known.pattern.left
        return known.pattern.is_name and head_name(left) == name and (known.explicit or left.free != {name})
    return name in known.formula.free and (not known.place or known.formula.op in ("declare", "distributed"))


@cache
def _assumption(meaning: _Meaning, spelling: str) -> Assumption:
    functions = () if "@_" in meaning.definition else (spelling,)
    formula = read(meaning.definition.replace("@", spelling), "latex", Vocabulary(functions=functions))
    left, value = formula.args
    return Assumption(formula, None, f"{_USUAL} {plain(formula)}", Pattern(left, value, left.args))
