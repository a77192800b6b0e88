"""Removing from a formula what only affects its looks."""

import re

from derive.document.text import EMPTY, Text, argument, closing_brace

_DROPPED = re.compile(r"\\(?:label|index|[hv]?phantom|vspace|color|noalign|footnote|marginpar|eqlabel)\b\*?")
_FIRST_OF_ONE = re.compile(
    r"\\(?:boxed|ensuremath|smash|mathrel|mathbin|lefteqn|shoveleft|shoveright|[bx]?cancel|fbox|Aboxed|mathclap)\b"
)
_SECOND_OF_TWO = re.compile(r"\\(?:textcolor|colorbox)\b")
_STACKED = re.compile(r"\\(?:overset|underset|stackrel)\b")
_LONG_EQUALS = re.compile(r"\\xlongequal\b")
_BRACE = re.compile(r"\\(?:under|over)brace\b")
_SCRIPT = re.compile(r"\s*[_^]")
_NOISE = re.compile(
    r"\\(?:nonumber|notag|qedhere|qed|displaystyle|textstyle|scriptstyle|limits|nolimits|allowbreak|displaybreak|hfill"
    r"|centering|small|footnotesize|normalsize|large|Large|xspace|protect|relax|checkmark|blacksquare|square|Box"
    r"|enspace|thinspace|MoveEqLeft|numberthis|mathstrut|strut)\b(?:\[\d\])?|(?<!\\)(?:\\[!,;:> \n$]|~|#)|"
    r"(?<![\w^_}'])\{\}"
)
_ROW_BREAKS = re.compile(r"(?:\\\\)+\*?(?:\s*\[-?[\d.]+ ?[a-z]{2}\])?|\\(?:newline|cr)\b")
_WIDE_SPACE = re.compile(r"\\hspace\*?\s*\{[^{}]*\}|\\hskip\s*[\d.]+\s*[a-z]{2}|\\qquad\b")
_BRACED_SIGN = re.compile(r"(?<![\w^_}])\{\s*([=<>]|\\[lg]eq?)\s*\}")
_LAYOUT = re.compile(
    r"\\begin\s*\{(?:aligned|split|gathered|align|equation|eqnarray|multlined?|gather)\*?\}(?:\[[tbc]\])?"
    r"|\\begin\s*\{align(?:ed)?at\*?\}\s*\{\d+\}"
    r"|\\end\s*\{(?:aligned|split|gathered|align|equation|eqnarray|multlined?|gather|align(?:ed)?at)\*?\}"
)
_WHOLE_ARRAY = re.compile(r"\\begin\{array\}\s*\{[^{}]*\}((?:(?!\\begin\{array).)*)\\end\{array\}[\s.,]*", re.DOTALL)
_SIGN = re.compile(r"\s*(?:[=<>]|\\(?:[lg]eq?|[lg]eqslant|approx|sim|iff|implies|(?:Long|long)?[A-Za-z]*arrow|to))\s*")
_DEFINING = re.compile(r"def|\\triangle|\\Delta", re.IGNORECASE)
_STYLED_OPERATOR = re.compile(r"(?<=\\)(?<!\\\\)[dt](?=(?:int|sum|prod|lim)(?![A-Za-z]))")
ROW_BREAK = "\\\\ "


def bare(text: Text) -> Text:
    """The formula without labels, colours, boxes, braces drawn under it, and environments that only align it."""
    text = text.sub(_ROW_BREAKS, ROW_BREAK).sub(_WIDE_SPACE, r"\quad ").sub(_NOISE, " ").sub(_LAYOUT, " ")
    text = text.sub(_STYLED_OPERATOR, "")
    for _ in range(3):
        before = text
        text = text.rewrite_commands(_DROPPED, 1, lambda _: EMPTY)
        text = text.rewrite_commands(_FIRST_OF_ONE, 1, lambda arguments: _padded(arguments[0]))
        text = text.rewrite_commands(_SECOND_OF_TWO, 2, lambda arguments: _padded(arguments[1]))
        text = text.rewrite_commands(_LONG_EQUALS, 1, lambda arguments: _equals(arguments[0]))
        text = _without_braces(_unstacked(text))
        if text is before:
            break
    text = text.sub(_BRACED_SIGN, lambda match: _padded(text.group(match, 1))).strip()
    if text.string.startswith("{") and closing_brace(text.string, 0) == len(text.string.rstrip(" .,")) - 1:
        text = text[1 : len(text.string.rstrip(" .,")) - 1]
    array = _WHOLE_ARRAY.fullmatch(text.string)
    return text.group(array, 1) if array else text


def _padded(text: Text) -> Text:
    return Text.at(" ", text.start) + text + Text.at(" ", text.start) if text else text


def _equals(note: Text) -> Text:
    return Text.at(" = ", note.start) if note else note


def _unstacked(text: Text) -> Text:
    """A sign with a note above it becomes the sign, and a `\\tag` holding the note."""
    parts, done = [], 0
    for match in _STACKED.finditer(text.string):
        (note, base), end = text.arguments(match.end(), 2)
        if match.start() < done or not _SIGN.fullmatch(base.string):
            continue
        if _DEFINING.search(note.string) and base.string.strip() == "=":
            sign = Text.at(" := ", base.strip().start)
        elif note.string.strip() in ("!", "?", "d", r"\text{set}", "set"):
            sign = Text.at(r" \questioned ", base.strip().start)
        else:
            sign = _padded(base) + Text.at(r"\tag{$", base.start) + note + Text.at("$}", base.start)
        parts += [text[done : match.start()], sign]
        done = end
    return Text.join([*parts, text[done:]]) if parts else text


def _without_braces(text: Text) -> Text:
    parts, done = [], 0
    while match := _BRACE.search(text.string, done):
        start, end, after = argument(text.string, match.end())
        if script := _SCRIPT.match(text.string, after):
            after = argument(text.string, script.end())[2]
        parts += [text[done : match.start()], _padded(text[start:end])]
        done = after
    return Text.join([*parts, text[done:]]) if parts else text
