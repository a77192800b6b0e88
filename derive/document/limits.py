"""An arrow between two explicit formulas, in a sentence that lets one letter go to infinity."""

import re
from dataclasses import replace

from derive.document.members import Member
from derive.document.sentences import Sentence
from derive.notation.forms import is_formula
from derive.terms import Term
from derive.terms.build import INFINITY, sym
from derive.terms.randomness import AVERAGES

_ARROW = r"(?:\\(?:to|rightarrow|longrightarrow)(?![A-Za-z])|→)"
_APPROACH = re.compile(rf"(?:^|(?<=[{{\s,]))([A-Za-z])\s*{_ARROW}\s*(\S{{1,8}})")
_INFINITY = re.compile(r"\+?(?:\\infty|∞)")
_UNDER_LIM = re.compile(r"\\lim[a-z]*\s*(?:\\limits\s*)?_\s*\{[^{}]*\}")
_COUNTS = "nmkN"
_CONSTANT = re.compile(r"[abctxy]|\\[a-z]+")


def as_a_limit(sign: str, left: Member, right: Member, sentence: Sentence) -> tuple[Member, Member] | None:
    """None if another letter may vary too, as the p of np does, or if the right side only shows a rate."""
    body, value = left.term, right.term
    if not re.fullmatch(rf"{_ARROW}|\\xrightarrow.*", sign, re.DOTALL) or body is None or value is None:
        return None
    texts = (_UNDER_LIM.sub("", mention.formula.text.string) for mention in sentence.mentions)
    approaches = [found for text in texts for found in _APPROACH.findall(text)]
    letters = {letter if _INFINITY.match(point) else "" for letter, point in approaches}
    if (
        len(letters) != 1
        or "" in letters
        or left.problem
        or right.problem
        or body.op == "sym"
        or is_formula(body)
        or is_formula(value)
    ):
        return None
    (letter,) = letters
    is_explicit = not (body.ops | value.ops) & (AVERAGES | {"at", "call", "infinity", "limit"})
    others = body.free - {letter}
    if (
        not is_explicit
        or letter not in body.free
        or not value.free <= others
        or not all(map(_CONSTANT.fullmatch, others))
    ):
        return None
    return replace(left, term=Term("limit", (sym(letter), body, INFINITY), "n" if letter in _COUNTS else None)), right
