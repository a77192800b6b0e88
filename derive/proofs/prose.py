"""Sentences with formulas in them, as plain text, LaTeX and Markdown."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from derive.notation import latex, plain, width
from derive.terms import Term

Part = str | Term
Phrase = tuple[Part, ...]

_WIDEST_INLINE = 42
_DEEPEST_LIST = 3
_LATEX_ESCAPES = {
    **{mark: f"\\{mark}" for mark in "#$%&_{}"},
    "\\": r"\textbackslash{}",
    "^": r"\^{}",
    "~": r"\~{}",
    "ö": r"\"o",
    "ô": r"\^o",
}


@dataclass(frozen=True)
class Line:
    """A sentence. `opens` marks the first one of a side argument, which lies one `depth` further in."""

    depth: int
    parts: Phrase
    opens: bool = False

    def text(self) -> str:
        return self._joined(str, plain)

    def markdown(self) -> str:
        return self._joined(str, lambda term: f"${latex(term)}$")

    def latex(self) -> str:
        sentence = self._joined(lambda words: words.translate(str.maketrans(_LATEX_ESCAPES)), _typeset)
        # The punctuation after a display belongs inside it.
        return re.sub(r" \\\]\n([.,:;]?) ?", r"\1 \\]\n", sentence).replace(" \n", "\n").strip()

    def _joined(self, words: Callable[[str], str], formula: Callable[[Term], str]) -> str:
        return "".join(words(part) if isinstance(part, str) else formula(part) for part in self.parts)


def phrase(template: str, *fillers: Part | Phrase) -> Phrase:
    """The template with each `{}` filled."""
    first, *rest = template.split("{}")
    parts: list[Part] = [first]
    for filler, words in zip(fillers, rest, strict=True):
        parts += [*filler, words] if isinstance(filler, tuple) else [filler, words]
    return tuple(part for part in parts if part != "")


def listed(items: Sequence[Part | Phrase]) -> Phrase:
    """`a`, `a and b`, or `a, b and c`."""
    slots = ["{}"] * len(items)
    return phrase(" and ".join(filter(None, [", ".join(slots[:-1]), *slots[-1:]])), *items)


def capitalised(parts: Phrase) -> Phrase:
    first = parts[0]
    return (first[0].upper() + first[1:], *parts[1:]) if isinstance(first, str) else parts


def _typeset(term: Term) -> str:
    return f"${latex(term)}$" if width(term) <= _WIDEST_INLINE else f"\n\\[ {latex(term)} \\]\n"


def _indent(line: Line) -> str:
    return "  " * (line.depth - 1) + "- " if line.opens else "  " * line.depth


def as_text(lines: Sequence[Line]) -> str:
    return "\n".join(_indent(line) + line.text() for line in lines)


def as_markdown(lines: Sequence[Line]) -> str:
    return "\n\n".join(_indent(line) + line.markdown() for line in lines)


def as_latex(lines: Sequence[Line]) -> str:
    source, depth = [], 0
    for line in lines:
        # LaTeX nests lists only so far.
        wanted = min(line.depth, _DEEPEST_LIST)
        source += [r"\begin{itemize}"] * (wanted - depth) + [r"\end{itemize}"] * (depth - wanted)
        source.append((r"\item " if line.opens else "") + line.latex())
        depth = wanted
    return "\n".join(source + [r"\end{itemize}"] * depth)
