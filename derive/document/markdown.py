"""Markdown, and the Markdown cells of a notebook, to blocks."""

import re
from collections.abc import Iterator
from itertools import accumulate

from derive.document.blocks import BARE_LABEL, Block, Mark, Math, Prose, label_of, section_of
from derive.document.latex import DISPLAYS, closing_delimiter, longest_formula
from derive.document.stitching import stitched
from derive.document.text import LONGEST_GROUP, Text

_FRONT_MATTER = re.compile(r"\A---\n.{0,20000}?\n---\n", re.DOTALL)
_NOISE = re.compile(r"<!--(?:(?!<!--).){0,5000}?-->|^ *(?:> ?)+|\]\([^()\s]*[/#][^()\s]*\)", re.DOTALL | re.MULTILINE)
_CODE_OR_MATH = re.compile(r"(\$)`((?:[^`\n]|\n(?!\s*\n)){1,2000})`(\$)|`[^`\n]{1,300}`")
_DOUBLED = re.compile(r"\\\\(?=[(){}\]]|\[(?!\d))")
_ESCAPES = re.compile(r"\\(?=[_*])")
_ENDS_INLINE = re.compile(r"\$|\n\s*\n")
_FORMULA_SIGN = re.compile(r"[=<>^+]|\\[a-z]")
_ENTITIES = {"&lt;": "<", "&gt;": ">", "&amp;": "&", "&nbsp;": " ", "<br>": " ", "<br/>": " "}
_TOKEN = re.compile(
    r"(?P<math>\$\$?|\\\[|\\\()"
    rf"|\\begin\{{(?P<environment>(?:{DISPLAYS})\*?)\}}"
    r"|^ {0,3}(?P<hashes>#{1,6}) +(?P<title>[^\n]*)"
    r"|^(?P<underlined>[A-Za-z][^\n$\\=]{0,80})\n(?P<rule>===+|---+) *$"
    r"|^ *(?P<stars>\*\*?|__)(?P<bold>[^*_\n$]{1,60})(?P=stars)"
    rf"|^(?P<bare>(?i:{BARE_LABEL.pattern})|\([a-h]\)(?= |$))"
    r"|(?P<blank>\n *(?=\n)|^ *[-*+] )|\\.",
    re.MULTILINE,
)


def without_code(text: Text) -> Text:
    """The text without code, comments, link targets and quotation marks. A `math` fence becomes a display."""
    from markdown_it import MarkdownIt

    text = text.sub(_FRONT_MATTER, "\n")
    starts = [0, *accumulate(len(line) + 1 for line in text.string.split("\n"))]
    parts, done = [], 0
    for token in MarkdownIt("commonmark").disable(["inline", "code", "html_block"]).parse(text.string):
        if token.type == "fence" and token.map:
            first, last = token.map
            parts.append(text[done : starts[first]])
            if token.info.strip() in ("math", "{math}"):
                dollars = Text.at("$$\n", text.origins[starts[first]])
                parts += [dollars, text[starts[first + 1] : starts[last - 1]], dollars]
            done = starts[last]
    prose = Text.join([*parts, text[done:]])
    prose = prose.sub(_CODE_OR_MATH, lambda match: Text.join(prose.group(match, at) for at in (1, 2, 3) if match[at]))
    text = prose.sub(_NOISE, "").sub(_DOUBLED, "\\")
    entities = re.compile("|".join(_ENTITIES))
    return text.sub(entities, lambda match: Text.at(_ENTITIES[match[0]], text.origins[match.start()]))


def markdown_blocks(text: Text, unclosed: list[tuple[str, int]]) -> Iterator[Block]:
    """The opening and the offset of each formula that has no end are appended to `unclosed`."""
    text = stitched(text, DISPLAYS, _end_of_math, lines_count=True)
    string, position = text.string, 0
    while match := _TOKEN.search(string, position):
        if match.start() > position:
            yield Prose(text[position : match.start()])
        position, offset = match.end(), text.origins[match.start()]
        if match["math"] or match["environment"]:
            if span := _end_of_math(string, match):
                # Some sites write every formula between double dollars.
                display = match["math"] not in ("$", r"\(") and not _within_line(string, match.start(), span[1])
                yield Math(text[position : span[0]].sub(_ESCAPES, ""), display)
                position = span[1]
            elif match["math"] in ("$$", None) or _is_too_long(string, match):
                unclosed.append((match[0], offset))
        elif match["hashes"]:
            yield section_of(match["title"], len(match["hashes"]), offset)
        elif match["underlined"]:
            yield section_of(match["underlined"], 1 if "=" in match["rule"] else 2, offset)
        elif match["bold"] or match["bare"]:
            yield label_of(match["bold"] or match["bare"], offset) or Prose(text.group(match))
        elif match["blank"]:
            yield Mark("paragraph")
    if position < len(text):
        yield Prose(text[position:])


def _end_of_math(string: str, opening: re.Match[str]) -> tuple[int, int] | None:
    if opening["environment"]:
        closer = rf"\end{{{opening['environment']}}}"
        end = string.find(closer, opening.end(), opening.end() + LONGEST_GROUP)
        return None if end < 0 else (end, end + len(closer))
    span = closing_delimiter(string, opening.end(), opening["math"])
    prices = (
        span and opening["math"] == "$" and string[opening.end()].isdigit() and string[span[1] : span[1] + 1].isdigit()
    )
    return None if prices else span


def _is_too_long(string: str, opening: re.Match[str]) -> bool:
    """A lone dollar may be a price. One with a formula's signs after it, and no end within the limit, is not."""
    limit = longest_formula(opening["math"])
    inside = string[opening.end() : opening.end() + limit]
    return len(inside) == limit and not _ENDS_INLINE.search(inside) and bool(_FORMULA_SIGN.search(inside))


def _within_line(string: str, start: int, end: int) -> bool:
    before = string[max(start - 3, 0) : start].rpartition("\n")[2]
    return bool(before.strip()) and "\n" not in string[start:end] and "\\\\" not in string[start:end]
