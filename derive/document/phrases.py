"""Events that are named in words, as in P(\\text{no rain} \\mid \\text{cloudy}).

The words may tie such events to each other, so each is an atom: good for proving, but not for refuting.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from derive.notation.symbols import words

_PROBABILITY = re.compile(
    r"(?:(?<![A-Za-z\\_^])Pr?|\\Pr|\\(?:math[a-z]+|text|operatorname)\s*\{\s*(?:Pr?|\\mathbb\{P\})\s*\})\s*"
    r"(?:\\(?:left|[bB]igg?l?)\s*)?(?:[(\[]|\\\{)"
)
_TOKEN = re.compile(
    r"(?P<size>\\(?:left|right|middle|[bB]igg?[lrm]?)(?![A-Za-z])\s*)?"
    r"(?:(?P<bar>\||\\(?:mid|vert)(?![A-Za-z]))|(?P<join>,|\\c[au]p(?![A-Za-z]))"
    r"|(?P<open>[(\[{]|\\\{)|(?P<close>[)\]}]|\\\}))|\\[A-Za-z]+|\\."
)
_STYLE = re.compile(r"\\(?:text[a-z]*|math(?:rm|it|sf)|mbox|emph)(?![A-Za-z])|[{}$]")
_COMMAND = re.compile(r"\\(?:math(?!rm|it|sf)[a-z]+\s*\{\w*\}|[A-Za-z]+)|_\{[^{}]*\}|(?<![A-Za-z])[a-z]+(?=_)")
_WORD = re.compile(r"[A-Za-z][a-z]{2,}|[^\x00-\u03ff\u2000-\u2bff]{2}")
_NOT_WORDS = words("and not for even odd var cov log exp min max sin cos tan sup inf")
_MARKS = re.compile(r"[=<>^+]|\\(?:[lg]e|ne|in)")
_DECORATED = re.compile(r"(\s*(?:\\(?:neg|lnot)\s*)?)(.*?)((?:\^\s*(?:[cC]|\{\s*[cC]\s*\}))?)", re.DOTALL)
_OUTCOMES = re.compile(
    r"(?<![A-Za-z_])(?:[HT]{2,12}|(?![A-Z]{0,12}U)[A-Z]{0,12}?([A-Z])[A-Z]{0,12}?\1[A-Z]{0,12})(?![A-Za-z_(])"
)
"""HHT is a row of outcomes, and no intersection."""
_LONE_EVENT = re.compile(r"\s*[A-Z](?:_\w)?(?:\^c)?\s*")
_VARIES = re.compile(r"\\(?:sum|prod|int|lim|max|min|sup|inf|bigc[au]p|partial|[lc]?dots)|\.\.\.|frac\s*\{\s*d")
_LONE_LETTER = re.compile(r"(?<![A-Za-z])[b-z](?![A-Za-z])|\\")
_MOST_EVENTS, _LONGEST = 26, 300


def with_named_events(text: str) -> tuple[str, dict[str, str]]:
    """The text with a name in the place of each such event, and the atom that each name stands for."""
    names: dict[str, str] = {}
    parts, done = [], 0
    for match in _PROBABILITY.finditer(text):
        sides = list(_sides(text, match.end())) if match.start() >= done else []
        phrases = [span for side in sides for span in _phrases(text, side)] if len(sides) <= 2 else []
        if not phrases:
            continue
        parts += [text[done : match.start()], r"\Pr", re.sub(r"^.*?(?=\\left|\\[bB]ig|[(\[]|\\\{)", "", match[0])]
        done = match.end()
        for start, end in phrases:
            phrase = " ".join(_STYLE.sub(" ", text[start:end]).split())
            if len(names) == _MOST_EVENTS or (_VARIES.search(text) and _LONE_LETTER.search(phrase)):
                return text, {}
            name = names.setdefault(f"{{{phrase}}}", rf"\mathrm{{event{chr(ord('a') + len(names))}}}")
            parts += [text[done:start], f" {name} "]
            done = end
    return "".join([*parts, text[done:]]), {name: atom for atom, name in names.items()}


def _sides(text: str, start: int) -> Iterator[list[tuple[int, int]]]:
    """The event and its condition, each cut at the signs that join events. Nothing if the bracket is not closed."""
    sides: list[list[tuple[int, int]]] = [[]]
    depth = 0
    for match in _TOKEN.finditer(text, start, start + _LONGEST):
        depth += bool(match["open"]) - bool(match["close"])
        if depth < 0 or (depth == 0 and (match["bar"] or match["join"])):
            sides[-1].append((start, match.start()))
            start = match.end()
            if depth < 0:
                yield from sides
                return
            if match["bar"]:
                sides.append([])


def _phrases(text: str, side: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """In `\\text{it lies in } A \\cup B` the sign is a part of the phrase."""
    if any(_OUTCOMES.search(text, *span) for span in side) and not _MARKS.search(text, side[0][0], side[-1][1]):
        return [(side[0][0], side[-1][1])]
    wordy = [span for span in side if _has_words(text[slice(*span)])]
    if not wordy:
        return []
    is_simple = all(
        not re.search(r"(?<![A-Za-z])[A-Z](?![A-Za-z])", text[slice(*span)])
        if span in wordy
        else _LONE_EVENT.fullmatch(text, *span)
        for span in side
    )
    joins = {text[one[1] : other[0]] for one, other in pairwise(side)}
    # "heads, heads" is a row of outcomes.
    repeats = len({text[start:end].strip() for start, end in side}) < len(side)
    if not is_simple or repeats or len(joins) > 1:
        return [(side[0][0], side[-1][1])]
    matches = (_DECORATED.fullmatch(text, start, start + len(text[start:end].rstrip())) for start, end in wordy)
    return [match.span(2) for match in matches if match]


def _has_words(piece: str) -> bool:
    """A relation, as in `\\text{sum} = 7`, is the reader's to read."""
    found = {word.lower() for word in _WORD.findall(_COMMAND.sub(" ", piece))} - _NOT_WORDS
    is_text = _STYLE.search(piece.replace("{", "").replace("}", "")) or any(
        re.search("[aeiou]", word) for word in found
    )
    return bool(found and is_text) and not _MARKS.search(re.sub(r"\^\s*\{?[cC]\}?\s*$", "", piece))
