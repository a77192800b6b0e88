"""Removing from a formula what only affects its looks."""

import re

from derive.document.habits import counted, respelled
from derive.document.text import EMPTY, Text, argument, closing_brace

_DROPPED = re.compile(
    r"\\(?:label|index|[hv]?phantom|vspace|color|noalign|footnote|marginpar|eqlabel|stepcounter|refstepcounter)\b\*?"
)
_DROPPED_PAIR = re.compile(r"\\(?:addtocounter|setcounter|rule)\b")
_FIRST_OF_ONE = re.compile(
    r"\\(?:boxed|ensuremath|smash|mathrel|mathbin|lefteqn|shoveleft|shoveright|[bx]?cancel|fbox|Aboxed|mathclap"
    r"|mathlarger|mathsmaller|math[lr]lap|cramped|framebox|[od]valbox|doublebox|shadowbox|tcboxmath|tcbhighmath|hl|uuline"
    r"|uline)\b|\\num(?=\{[\d.]+\})|\\bbox\b(?:\[[^\[\]]{0,80}\])?|\\(?:red|blue|green|orange|purple)(?=\{)"
    r"|\\underline(?=\s*\{\s*(?:[-\d.]|\\(?:[dt]?frac|underline)))"
)
_SECOND_OF_TWO = re.compile(r"\\(?:textcolor|mathcolor|colorbox|scalebox|raisebox|cancelto)\b")
_THIRD_OF_THREE = re.compile(r"\\(?:fcolorbox|resizebox)\b")
_BOXED_MATH = re.compile(r"\s*\$([^$]*)\$\s*")
_STACKED = re.compile(r"\\(?:overset|underset|stackrel)\b")
_LONG_EQUALS = re.compile(r"\\xlongequal\b")
_BRACE = re.compile(r"\\(?:under|over)brace\b")
_SCRIPT = re.compile(r"\s*[_^]")
_NOISE = re.compile(
    r"\\(?:nonumber|notag|qedhere|qed|displaystyle|textstyle|scriptstyle|limits|nolimits|allowbreak|displaybreak|hfill"
    r"|centering|small|footnotesize|normalsize|large|Large|xspace|protect|relax|checkmark|blacksquare|square|Box"
    r"|enspace|thinspace|MoveEqLeft|numberthis|mathstrut|strut|pounds|euro|textdollar|linebreak)\b"
    r"(?:\[\d\])?|(?<!\\)(?:\\[!,;:> \n$]|~|#)|"
    r"(?<![\w^_}'])\{\}(?!\s*[_^])|[£€]"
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
_LEADER = re.compile(
    r"(?:\\[lc]?dots|\.{3}|-{3})(?:\\[lc]?dots|[-. ]){0,60}(?=\((?:\d{1,2}|[ivx]{1,4}|\*{1,3})\)[\s.]{0,9}(?:$|\\\\))"
)
_SCRIPTED_SIGN = re.compile(r"(=|\\[lg]eq?(?![a-z])) ?[_^]\{ ?\((?:\w{1,3}|\*+)\) ?\}")
_SPACE = r"(?:(?:(?<!\\)\\[ ;:]|~|\\enspace\b) ?)"
_SPACES = re.compile(
    rf"{_SPACE}{{3,40}}(?!{_SPACE}{{0,40}}d[a-z]\b)"
    rf"|{_SPACE}{{2}}(?=\(\d{{1,2}}\)|[a-z0] ?(?:[<>]|\\(?:[lg]eq?|in)(?![a-z])))"
)
_ITEM_LABEL = re.compile(rf"\A\s*(?:[a-h]\)|\\bullet\b|(?:\([a-h]\)|\([ivx]{{2,4}}\)|\d\.)(?= ?(?:{_SPACE}|\\quad)))")
_BRACED_ENDING = re.compile(r"(?:\\(?:mathbf|boldsymbol|textbf) ?)?(?<![\^_])\{(?=\s*=)|(?<==)\s*(?:\\mathbf ?)?\{")
ROW_BREAK = "\\\\ "


def bare(text: Text) -> Text:
    """The formula without labels, colours, boxes, braces drawn under it, and environments that only align it."""
    text = respelled(text).sub(_ITEM_LABEL, "").sub(_ROW_BREAKS, ROW_BREAK)
    text = text.sub(_WIDE_SPACE, r"\quad ").sub(_SPACES, r"\quad ").sub(_NOISE, " ").sub(_LAYOUT, " ")
    text = text.sub(_STYLED_OPERATOR, "")
    for _ in range(3):
        before = text
        text = text.rewrite_commands(_DROPPED, 1, lambda _: EMPTY)
        text = text.rewrite_commands(_DROPPED_PAIR, 2, lambda _: EMPTY)
        for count, wrapper in enumerate((_FIRST_OF_ONE, _SECOND_OF_TWO, _THIRD_OF_THREE), 1):
            text = _unwrapped(text, wrapper, count)
        text = text.rewrite_commands(_LONG_EQUALS, 1, lambda arguments: _equals(arguments[0]))
        text = _without_braces(_unstacked(text))
        if text is before:
            break
    text = _without_leaders(text.sub(_SCRIPTED_SIGN, lambda match: _padded(text.group(match, 1))))
    text = text.sub(_BRACED_SIGN, lambda match: _padded(text.group(match, 1))).strip()
    text = _with_open_ending(text)
    if text.string.startswith("{") and closing_brace(text.string, 0) == len(text.string.rstrip(" .,")) - 1:
        text = text[1 : len(text.string.rstrip(" .,")) - 1]
    array = _WHOLE_ARRAY.fullmatch(text.string)
    return text.group(array, 1) if array else text


def _unwrapped(text: Text, wrapper: re.Pattern[str], count: int) -> Text:
    """The last argument in the place of the command. As an exponent, it has to stay in one piece."""
    parts, done = [], 0
    while match := wrapper.search(text.string, done):
        arguments, end = text.arguments(match.end(), count)
        inside = arguments[-1]
        if math := _BOXED_MATH.fullmatch(inside.string):
            inside = inside.group(math, 1)
        if text.string[max(match.start() - 4, 0) : match.start()].rstrip().endswith(("^", "_")):
            inside = Text.at("{", text.origins[match.start()]) + inside + Text.at("}", text.origins[match.start()])
        parts += [text[done : match.start()], _padded(inside)]
        done = end
    return Text.join([*parts, text[done:]]) if parts else text


def _without_leaders(text: Text) -> Text:
    """Dashes or dots that lead to the number of an equation. Dots may also go on with the member, so they remain."""

    def replacement(match: re.Match[str]) -> Text:
        before = text.string[max(match.start() - 20, 0) : match.start()].rstrip()
        if match[0].startswith("-"):
            return Text.at(r"\quad ", text.origins[match.start()])
        is_elision = before.endswith((")", "+", "-", "cdot", "times", "*", "quad"))
        return Text.at("" if is_elision else r"\quad ", text.origins[match.start()]) + text.group(match)

    return text.sub(_LEADER, replacement)


def _with_open_ending(text: Text) -> Text:
    """Without the braces of a colour or a font around the last step. Those of A = {X = 1} may mean a set."""
    last = len(text.string.rstrip(" .,")) - 1
    for match in _BRACED_ENDING.finditer(text.string):
        if closing_brace(text.string, match.end() - 1) == last:
            inside = text.string[match.end() : last]
            is_arithmetic = "=" in inside and not re.search("[A-Za-z]", re.sub(r"\\[A-Za-z]+", "", inside))
            is_a_step = is_arithmetic or inside.lstrip().startswith("=")
            return text[: match.start()] + _padded(text[match.end() : last]) if is_a_step else text
    return text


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
        inside = text[start:end]
        if script := _SCRIPT.match(text.string, after):
            (label,), after = text.arguments(script.end(), 1)
            inside = counted(inside, label.string) or inside
        parts += [text[done : match.start()], _padded(inside)]
        done = after
    return Text.join([*parts, text[done:]]) if parts else text
