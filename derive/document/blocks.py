"""What every kind of source is cut into: prose, mathematics and the marks of its structure."""

import re
from dataclasses import dataclass
from typing import Literal

from derive.document.text import Text


@dataclass(frozen=True)
class Prose:
    text: Text


@dataclass(frozen=True)
class Math:
    text: Text
    display: bool
    syntax: Literal["latex", "plain"] = "latex"


@dataclass(frozen=True)
class Heading:
    """The start of a section, of a problem's bold or bare label, of a list item, or of a theorem or exercise."""

    title: str
    level: int
    offset: int
    kind: Literal["section", "label", "item", "statement"] = "section"


@dataclass(frozen=True)
class Mark:
    kind: Literal["paragraph", "list", "end list", "end statement", "proof", "end proof"]


Block = Prose | Math | Heading | Mark

LABEL_LEVEL = 9
_PROBLEM = r"problem|exercise|question|example|task|aufgabe|theorem|lemma|proposition|corollary|claim"
_NUMBER = r"\d+(?:[.-]\d+)*[a-z]?"
_LABEL = re.compile(rf"(?:{_PROBLEM})\b|(?:q|ex\.?|no\.?|#)? ?\(?{_NUMBER} ?(?:[.):](?!\d)|$)", re.IGNORECASE)
_PART = re.compile(r"part\b|case\b|\(?[a-h][.)]|\([ivx]+\)", re.IGNORECASE)
_ANSWER = re.compile(r"(?:proof|solutions?|sol|answers?|ans|lösung|beweis)\b|[qa]\W*$", re.IGNORECASE)
BARE_LABEL = re.compile(rf"(?:{_PROBLEM}) +{_NUMBER} *(?:[.:)(]|$)|(?:q ?|\()?\d{{1,2}}[.)](?= |$)", re.IGNORECASE)


def label_of(title: str, offset: int) -> Heading | Mark | None:
    """What the words that stand out at the start of a line mark, if anything."""
    title = title.strip()
    if _ANSWER.match(title):
        return Mark("proof")
    if _LABEL.match(title):
        return Heading(title, LABEL_LEVEL, offset, "label")
    return Heading(title, LABEL_LEVEL + 1, offset, "label") if _PART.match(title) else None


def section_of(title: str, level: int, offset: int) -> Heading | Mark:
    """A heading such as "Solution" goes on with the problem above it."""
    title = " ".join(re.sub(r"\\[A-Za-z]+|[{}*$~]", " ", title).split())
    numbered = re.search(r"\d", title)
    return Mark("proof") if _ANSWER.match(title) and not numbered else Heading(title, level, offset)
