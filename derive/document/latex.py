"""LaTeX to blocks. Nothing is compiled."""

import re
from collections import Counter
from collections.abc import Iterator

from derive.document.blocks import BARE_LABEL, Block, Heading, Mark, Math, Prose, label_of, section_of
from derive.document.stitching import stitched
from derive.document.text import LONGEST_GROUP, Text, argument, optional_argument

DISPLAYS = "equation|align|alignat|flalign|gather|multline|eqnarray|displaymath|IEEEeqnarray|dmath|aligned|split"

_LEVELS = {"chapter": 1, "section": 2, "subsection": 3, "subsubsection": 4, "paragraph": 5, "subparagraph": 6}
_VERBATIM = r"verbatim|Verbatim|lstlisting|minted|comment|tikzpicture|algorithmic|alltt|filecontents|Shaded"
_UNSEEN = re.compile(rf"\\begin\s*\{{((?:{_VERBATIM})\*?)\}}|\\iffalse\b|\\(?:verb\*?|lstinline)([^A-Za-z\s{{\[])")
_TOKEN = re.compile(
    r"(?P<math>\$\$?|\\\[|\\\()"
    r"|\\(?P<edge>begin|end)\s*\{(?P<environment>[^{}]{1,40})\}"
    r"|(?P<blank>\n\s*\n|\\par\b)"
    r"|\{\s*\\(?:bf|bfseries|large|Large)\b(?P<bold>[^{}$]{1,60})\}"
    r"|\\(?P<command>[A-Za-z]+)\*?|\\.",
    re.DOTALL,
)
_CLOSERS = {"$": r"\$", "$$": r"\$\$", r"\[": r"\\\]", r"\(": r"\\\)"}
_MOST_NESTED_DOLLARS = 8
_LISTS = {"enumerate", "itemize", "description", "parts", "subparts", "questions", "compactenum", "compactitem"}
_ITEMS = {"item", "part", "subpart", "question"}
_PROOF = re.compile(r"proof|^pf|sol|answer|^ans|beweis|l.sung", re.IGNORECASE)
_STATEMENT = re.compile(
    r"theo|thm|lem|prop|cor|claim|fact|ex[ae]|exc|^ex$|^eg$|prob|question|task|aufgabe|satz|homework", re.IGNORECASE
)
_PART_COMMAND = re.compile(r"(?:new|next|sub)?(?:problem|exercise|question|part)", re.IGNORECASE)
_CROSSES = ("xmark", "XSolid", "XSolidBrush", "lightning", "Lightning")
_DINGBAT_CROSSES = ("53", "54", "55", "56")
_SILENT = {"label", "index", "cite", "citep", "citet", "vspace", "hspace", "url", "includegraphics", "footnote"}
_SILENT |= {"title", "author", "date", "caption", "todo", "color", "textcolor", "setlength", "setcounter", "href"}
_LENGTH = re.compile(r" ?-?[\d.]{1,8} ?[a-z]{2}\b")
_BOLD = {"textbf", "textsc", "underline", "emph", "textit"}
_LINE_START = re.compile(r"(?:^|\n|\\\\)(?:[ {]|\\(?:noindent|(?:big|med|small)skip|par|[lL]arge|vspace\{[^}]*\}))*$")


def without_verbatim(text: Text) -> Text:
    parts, done, position = [], 0, 0
    unclosed: set[str] = set()
    while match := _UNSEEN.search(text.string, position):
        closer = rf"\end{{{match[1]}}}" if match[1] else match[2] or r"\fi"
        reach = match.end() + 200 if match[2] else len(text)
        end = -1 if closer in unclosed else text.string.find(closer, match.end(), reach)
        commented = "%" in text.string[max(match.start() - 200, 0) : match.start()].rpartition("\n")[2]
        position = match.end()
        if end < 0 and not match[2]:
            unclosed.add(closer)
        elif end >= 0 and not commented:
            parts.append(text[done : match.start()])
            done = position = end + len(closer)
    return Text.join([*parts, text[done:]])


def longest_formula(opening: str) -> int:
    return 2_000 if opening == "$" else LONGEST_GROUP


def closing_delimiter(string: str, position: int, opening: str) -> tuple[int, int] | None:
    """Where the mathematics that began with `opening` ends, and where the text goes on."""
    pattern = re.compile(rf"(?P<end>{_CLOSERS[opening]})|(?P<blank>\n\s*\n)|\\.|[{{}}]", re.DOTALL)
    depth, first, passed = 0, None, 0
    for match in pattern.finditer(string, position, position + longest_formula(opening)):
        if match["end"]:
            if depth <= 0:
                return match.span()
            first, passed = first or match.span(), passed + 1
            if passed > _MOST_NESTED_DOLLARS:
                break
        elif (match["blank"] and (first or opening == "$")) or match[0] == opening:
            break
        depth += {"{": 1, "}": -1}.get(match[0], 0)
    return first


def _end_of_math(string: str, opening: re.Match[str]) -> tuple[int, int] | None:
    if opening["math"]:
        return closing_delimiter(string, opening.end(), opening["math"])
    return _end_of_environment(string, opening.end(), opening["environment"])


def _end_of_environment(string: str, position: int, name: str) -> tuple[int, int] | None:
    edge = re.compile(rf"\\(begin|end)\s*\{{{re.escape(name)}\}}").search(string, position, position + LONGEST_GROUP)
    return edge.span() if edge and edge[1] == "end" else None


class LatexScanner:
    def __init__(self, text: Text, theorems: dict[str, str]) -> None:
        text = stitched(text, f"{DISPLAYS}|math", _end_of_math, lines_count=False)
        self._text, self._string, self._theorems = text, text.string, theorems
        self._position = 0
        self._lists: list[list[int] | None] = []
        self._counts: Counter[str] = Counter()
        self.unclosed: list[tuple[str, int]] = []

    def blocks(self) -> Iterator[Block]:
        if body := re.search(r"\\begin\s*\{document\}", self._string):
            self._position = body.end()
        while match := _TOKEN.search(self._string, self._position):
            if match.start() > self._position:
                yield Prose(self._text[self._position : match.start()])
            self._position = match.end()
            offset = self._text.origins[match.start()]
            if match["math"]:
                yield from self._math(match["math"], offset)
            elif match["environment"] == "document":
                return
            elif match["edge"] == "begin":
                yield from self._begin(match["environment"], offset)
            elif match["edge"]:
                yield from self._end(match["environment"])
            elif match["blank"]:
                yield from self._paragraph()
            elif match["bold"]:
                yield self._label(match["bold"], match) or Prose(self._text.group(match, "bold"))
            elif match["command"]:
                yield from self._command(match, offset)
            else:
                yield Prose(Text.at(" ", offset))
        if self._position < len(self._text):
            yield Prose(self._text[self._position :])

    def _math(self, opening: str, offset: int) -> Iterator[Block]:
        span = closing_delimiter(self._string, self._position, opening)
        if span is None:
            self.unclosed.append((opening, offset))
            return
        yield Math(self._text[self._position : span[0]], display=opening in ("$$", r"\["))
        self._position = span[1]

    def _paragraph(self) -> Iterator[Block]:
        yield Mark("paragraph")
        line = self._string[self._position : self._position + 80].lstrip(" ").partition("\n")[0]
        if (bare := BARE_LABEL.match(line)) and (label := label_of(bare[0], self._text.origins[self._position])):
            yield label

    def _begin(self, name: str, offset: int) -> Iterator[Block]:
        if re.fullmatch(rf"(?:{DISPLAYS}|math)\*?", name):
            span = _end_of_environment(self._string, self._position, name)
            if span is None:
                self.unclosed.append((rf"\begin{{{name}}}", offset))
                return
            if name.startswith(("alignat", "IEEE")):
                self._take()
            yield Math(self._text[self._position : span[0]], display=name != "math")
            self._position = span[1]
            return
        title, printed = self._option(), self._theorems.get(name, name)
        if name in _LISTS:
            self._lists.append(None if name in ("itemize", "compactitem") else [0])
            yield Mark("list" if self._lists[-1] else "paragraph")
        elif _PROOF.search(printed):
            yield Mark("proof")
        elif _STATEMENT.search(printed):
            self._counts[printed] += 1
            title = title or (self._take() if self._string.startswith("{", self._position) else "")
            number = title if re.search(r"\d", title) else f"{self._counts[printed]} {title}"
            yield Heading(f"{printed} {number}".strip(), 0, offset, "statement")

    def _end(self, name: str) -> Iterator[Block]:
        printed = self._theorems.get(name, name)
        if name in _LISTS and self._lists:
            yield Mark("end list" if self._lists.pop() else "paragraph")
        elif _PROOF.search(printed):
            yield Mark("end proof")
        elif _STATEMENT.search(printed):
            yield Mark("end statement")

    def _command(self, match: re.Match[str], offset: int) -> Iterator[Block]:
        name = match["command"]
        if name in _LEVELS:
            self._option()
            yield section_of(self._take(), _LEVELS[name], offset)
        elif name in _ITEMS and self._lists:
            title, counter = self._option(), self._lists[-1]
            if counter is None:
                yield Mark("paragraph")
            else:
                counter[0] += 1
                title = title if name == "item" else ""
                yield Heading(title or str(counter[0]), sum(map(bool, self._lists)), offset, "item")
        elif _PART_COMMAND.fullmatch(name):
            self._counts[name] += 1
            kind = "part" if re.search("sub|part", name) else "problem"
            yield label_of(f"{kind} {self._counts[name]}", offset) or Mark("paragraph")
        elif name in _CROSSES or (name == "ding" and self._take() in _DINGBAT_CROSSES):
            yield Prose(Text.at(" ✗ ", offset))
        elif name in _SILENT or name.endswith(("label", "ref")):
            self._option()
            self._take()
            yield Prose(Text.at(" reference " if name.endswith("ref") else " ", offset))
        elif name in ("hskip", "vskip") and (length := _LENGTH.match(self._string, self._position)):
            self._position = length.end()
        elif name in _BOLD:
            start, end, after = argument(self._string, self._position)
            if "$" not in self._string[start:end] and (label := self._label(self._string[start:end], match)):
                self._position = after
                yield label
        elif name == "ensuremath":
            (formula,), self._position = self._text.arguments(self._position, 1)
            yield Math(formula, display=False)

    def _label(self, title: str, match: re.Match[str]) -> Block | None:
        if not _LINE_START.search(self._string[max(match.start() - 80, 0) : match.start()]):
            return None
        return label_of(re.sub(r"\\[A-Za-z]+|[{}~]", " ", title), self._text.origins[match.start()])

    def _take(self) -> str:
        start, end, self._position = argument(self._string, self._position)
        return self._string[start:end]

    def _option(self) -> str:
        start, end, self._position = optional_argument(self._string, self._position) or (0, 0, self._position)
        return self._string[start:end]
