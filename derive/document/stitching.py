"""A formula that goes in and out of maths mode, as `P(A) = $\\frac36$ = 0.5` does, put into one piece."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from derive.document.signs import outer_tokens
from derive.document.text import Text

FindEnd = Callable[[str, re.Match[str]], tuple[int, int] | None]
"""Where the mathematics with this opening ends, and where the text goes on."""

_CALL = r"(?:Pr|Var|Cov|[A-Za-z])[(\[](?:[^()\[\]{}$\\\n^_]|\$[^$\n()]{1,60}\$){1,60}[)\]]"
_GROUP = r"\((?:[\d .+*/-]|\$[^$\n()=<>]{1,60}\$){1,60}\)"
_NUMBER = r"(?:\d{1,3}(?:,\d{3}){1,6}(?!\d)|\d{1,30})(?:\.\d{1,30})?|\.\d{1,30}"
_FACTOR = rf"{_CALL}|(?:{_NUMBER})(?:!|\\?%)?|{_GROUP}|(?![aAI] [a-z])[A-Za-z](?![A-Za-z'])"
_TOKEN = (
    r"(?P<math>\$\$?|\\\[|\\\()|\\begin\s*\{{(?P<environment>(?:{displays})\*?)\}}"
    r"|(?P<space>[ \t~]+|\\[ ,;:!]|\\(?:q?quad|indent|noindent)\b|\\hspace\*?\{{[^{{}}]{{1,20}}\}})"
    r"|(?P<cut>\n|\\\\(?:\[[\d.]{{1,5}}[a-z]{{2}}\])?|\\newline\b|&)"
    r"|(?P<sign>(?<![-<>=!:])=(?![=>])|≈|(?<= )(?:[<>]=?|≤|≥)(?= ))"
    r"|(?P<operator>[+/×·]|(?<!-)-(?![->])|(?<= )\*(?= )|(?<=[\d)])\*(?=[\d(.$])|(?<=\$)\*(?=[\d$]))"
    r"|(?P<percent>(?<=\$) ?\\?%)"
    r"|(?P<value>{factor})|\\[A-Za-z]+|\\.|[^\W\d]\w*|."
)
_SIGN = r"(?:[=<>≈≤≥]|\\(?:[lg]eq?|approx)(?![A-Za-z]))"
_OPERATOR = r"(?:[-+*/]|\\(?:cdot|times|div)(?![A-Za-z]))"
_OPEN_AT_END = re.compile(rf"(?<![\^_\\<=-])(?<!\\right)(?:{_SIGN}|{_OPERATOR})(?:\s|\\[,; ]){{0,9}}$")
_OPENS_WITH_SIGN = re.compile(rf"\s*{_SIGN}(?![>=])")
_OPENS_WITH_OPERATOR = re.compile(rf"\s*(?:{_OPERATOR}\s*$|\\(?:cdot|times|div)(?![A-Za-z]))")
_NAMED_VALUE = re.compile(r"\s*[\w\\{}]{1,20}(?:[(\[][^()\[\]]{1,30}[)\]])?\s*=")
_LAYOUT = "newline|item|par|q?quad|noindent|indent|hline|centering|[a-z]{3,5}skip|[hv]space|hfill|begin|end|label"
_OPENS_A_STATEMENT = re.compile(
    rf"(?:^|[\n;=&{{}}]|(?<!\d)[.,:]|[.,:] |(?<![\w*)])\*\*?$|[^\s*]\*\* |[-=]>|(?:^|\n) *[-+*] |(?<!\w)\("
    rf"|\\\\|\\(?:{_LAYOUT})"
    r"|(?<![^\s{])\(?\w\)|\b(?:is|are|be|so|then|thus|hence|therefore|have|get|gives|equals|and|since|because|where"
    r"|let|now|also|but|if|when|given|suppose|assume|probability))[ \t~]*$",
    re.IGNORECASE,
)
_BULLET = re.compile(r"(?:\A|\n) *[-+*] +")
_ENDS_UNFINISHED = re.compile(r"\b(?:of|that|for|in|at|to|with|than|[a-z]+ing)[\s}*]*$")
_IN_A_PHRASE = re.compile(r"\b(?:of|between|that)\b[^.=:]*$")
_UNITS = "(?:sec|min|hour|day|week|month|year|cent|inch|feet|[ckm]m|degree)"
_GOES_ON = re.compile(
    rf"[\w^_(\[!]|,\d| *\\(?!{_LAYOUT}|text|sect|subs|[\\\]\[ (,])"
    rf"| +(?:\(?\.?\d|\(\$|x |(?:in|out of|to|over) \d|remainder|{_UNITS})|:\d"
    r"|\s*(?:\\\\\s*[-+*]|\n *[+×])"
)
_DOLLAR = re.compile(r"\$")
_ARITHMETIC = re.compile(r"(?:Pr?|E|Var|Cov)[(\[]|[\d.(]")
_WORD = re.compile(r" *[A-Za-z]")
_LONGEST_RUN = 200


@dataclass
class _Piece:
    kind: Literal["formula", "value", "sign", "operator", "percent"]
    start: int
    end: int
    text: Text
    display: bool = False
    seam: Literal["glued", "space", "line", "words"] = "words"
    """What stands between it and the piece before."""

    @cached_property
    def has_sign(self) -> bool:
        return any(token.kind == "sign" for token in outer_tokens(self.text))

    @property
    def awaits_value(self) -> bool:
        return self.kind in ("sign", "operator") or bool(_OPEN_AT_END.search(self.text.string[-30:]))


def stitched(text: Text, displays: str, find_end: FindEnd, *, lines_count: bool) -> Text:
    """With `lines_count`, as in Markdown, a new line of the source is one in print."""
    parts, done = [], 0
    for run in _runs(_pieces(text, displays, find_end, lines_count)):
        run = _trimmed(run, text.string)
        if len(run) > 1 and _is_mathematics(run, text.string) and any(piece.has_sign for piece in run):
            opening, closing = (r"\[", r"\]") if any(piece.display for piece in run) else (r"\(", r"\)")
            parts += [text[done : run[0].start], Text.at(opening, text.origins[run[0].start])]
            for piece in run:
                is_apart = piece.seam != "glued" or piece.kind == "formula"
                parts += [Text.at(" " * is_apart, text.origins[piece.start]), piece.text]
            done = run[-1].end
            parts.append(Text.at(closing, text.origins[done - 1]))
    return Text.join([*parts, text[done:]]) if parts else text


def _is_mathematics(run: list[_Piece], string: str) -> bool:
    """With no maths mode at all, only arithmetic is: 1-5 = 0 may be a code, and x = 2*y a program."""
    if any(piece.kind == "formula" for piece in run) or "$" in string[run[0].start : run[-1].end]:
        return True
    computes = any(piece.kind == "operator" and piece.text.string != "-" for piece in run)
    return computes and all(_ARITHMETIC.match(piece.text.string) for piece in run if piece.kind == "value")


def _pieces(text: Text, displays: str, find_end: FindEnd, lines_count: bool) -> Iterator[_Piece]:
    pattern = re.compile(_TOKEN.format(displays=displays, factor=_FACTOR), re.DOTALL)
    position = cuts = 0
    seam: Literal["glued", "space", "line", "words"] = "words"
    while match := pattern.match(text.string, position):
        start, position, piece = match.start(), match.end(), None
        if lines_count and (bullet := _BULLET.match(text.string, start)):
            position, seam = bullet.end(), "words"
            continue
        if match["math"] or match["environment"]:
            span = find_end(text.string, match)
            if span and match["math"] and (inside := text[position : span[0]].strip()):
                piece = _Piece("formula", start, span[1], _grouped(inside), display=match["math"] in ("$$", r"\["))
            position = span[1] if span else position
        elif match["space"] or match["cut"]:
            cuts += match[0] == "\n"
            is_cut = match["cut"] and (match[0] != "\n" or lines_count or cuts > 1)
            seam = seam if seam in ("words", "line") else "line" if is_cut else "space"
            continue
        elif match["percent"]:
            piece = _Piece("percent", start, position, Text.at(r"\%", text.origins[start]))
        elif match["value"]:
            piece = _Piece("value", start, position, text[start:position].sub(_DOLLAR, " "))
        elif match["sign"] or match["operator"]:
            piece = _Piece("sign" if match["sign"] else "operator", start, position, text[start:position])
        if piece:
            piece.seam = seam
            yield piece
        seam, cuts = "glued" if piece else "words", 0


def _grouped(formula: Text) -> Text:
    """The dollars of $n \\choose k$ also say how far the command reaches."""
    if not re.search(r"\\(?:choose|over)(?![A-Za-z])", formula.string) or re.search(_SIGN, formula.string):
        return formula
    is_bare = re.search(r"\\(?:choose|over)(?![A-Za-z])", re.sub(r"\{[^{}]*\}", "", formula.string))
    return Text.at("{", formula.start) + formula + Text.at("}", formula.origins[-1]) if is_bare else formula


def _runs(pieces: Iterator[_Piece]) -> Iterator[list[_Piece]]:
    run: list[_Piece] = []
    for piece in pieces:
        if run and not (len(run) < _LONGEST_RUN and _goes_on(run, piece)):
            yield run
            run = []
        run.append(piece)
    if run:
        yield run


def _goes_on(run: list[_Piece], piece: _Piece) -> bool:
    last, string = run[-1], piece.text.string
    if piece.seam == "words" or (last.display and last.text.string.endswith((".", ","))):
        return False
    if piece.kind == "sign":
        return True
    if _OPENS_WITH_SIGN.match(string):
        # A formula that opens with a sign goes on from a chain anyway, but not from a lone expression.
        return not (last.has_sign or last.display or last.text.string.endswith("dots"))
    if last.awaits_value and (last.kind != "operator" or len(run) > 1 or piece.seam != "line"):
        # Blanks that were never filled in look the same: E[X] = on one line, and Var(X) = on the next.
        is_blank = len(run) <= 2 and _NAMED_VALUE.match(string) and _NAMED_VALUE.match(f"{run[0].text.string}=")
        return piece.seam != "line" or (piece.kind == "formula" and not is_blank)
    if piece.seam == "line" or piece.display or last.display:
        return False
    if piece.kind in ("operator", "percent") or _OPENS_WITH_OPERATOR.match(string):
        return True
    if piece.kind == "formula":
        return not piece.has_sign and (piece.seam == "glued" or any(each.kind == "sign" for each in run))
    return piece.seam == "glued" and (last.kind != "formula" or string.startswith("("))


def _trimmed(run: list[_Piece], string: str) -> list[_Piece]:
    """Without the members that words may be part of, as they are in "the variance of $X$ = 4"."""
    if len(run) > 1 and not _opens_clearly(run, string[max(run[0].start - 40, 0) : run[0].start]):
        equals = [at for at, piece in enumerate(run) if piece.text.string == "="]
        is_label = "-" in (run[0].text.string, run[1].text.string) and run[0].kind != "formula"
        if equals:
            run = run[equals[0] + 1 :]
        elif is_label or run[0].has_sign or any(_OPENS_WITH_SIGN.match(piece.text.string) for piece in run):
            return []
    return [] if len(run) < 2 or _is_a_dash(run, string) else _without_loose_end(run, string)


def _opens_clearly(run: list[_Piece], before: str) -> bool:
    first = run[0]
    if first.kind == "formula" and (first.display or (first.has_sign and not before[-1:].isalpha())):
        return True
    if first.kind == "operator" and (first.text.string != "-" or run[1].seam != "glued" or "}" in before[-2:]):
        return False
    is_alone = run[1].kind == "sign" or _OPENS_WITH_SIGN.match(run[1].text.string)
    if first.kind == "sign" or (is_alone and re.fullmatch(r"[\d.]+", first.text.string)):
        return False
    if is_alone and re.fullmatch(r"\\?[A-Za-z]+(?:_\w)?", first.text.string) and _IN_A_PHRASE.search(before):
        return False
    return bool(_OPENS_A_STATEMENT.search(before)) and not _ENDS_UNFINISHED.search(before)


def _is_a_dash(run: list[_Piece], string: str) -> bool:
    """Whether the only link is a - before a new statement or before words. After a 1 it makes a complement."""
    links = [at for at, piece in enumerate(run) if piece.kind in ("sign", "operator")]
    if len(links) != 1 or not 0 < (at := links[0]) < len(run) - 1 or run[at].text.string != "-":
        return False
    is_complement = re.search(r"(?<![\w.^])1$", run[at - 1].text.string[-2:])
    if is_complement and not re.match(r"\w ?=", run[at + 1].text.string):
        return False
    return run[at + 1].has_sign or bool(_WORD.match(string, run[-1].end))


def _without_loose_end(run: list[_Piece], string: str) -> list[_Piece]:
    """An operator at the end stays, so that the member before it is reported as unread."""
    last = run[-1]
    signs = [at for at, piece in enumerate(run) if piece.kind == "sign"]
    if last.kind == "sign":
        return run[:-1]
    ends_in_a_dash = last.kind == "operator" and last.text.string == "-"
    if ends_in_a_dash or (last.kind != "operator" and not last.display and _GOES_ON.match(string, last.end)):
        return run[: signs[-1]] if signs else run[: len(run) - ends_in_a_dash]
    return run
