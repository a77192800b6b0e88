"""The outermost level of a formula: its signs, separators and words, and what lies between them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from derive.document.text import Text, argument, optional_argument

Kind = Literal["term", "sign", "arrow", "row", "cell", "comma", "gap", "words", "note"]

_SPELLINGS = {
    "defines": r":= =: ≔ ≜ \coloneqq \coloneq \eqqcolon \doteq \triangleq \defeq \eqdef \equiv ≡",
    "le": r"<= ≤ ⩽ \le \leq \leqslant \leqq",
    "ge": r">= ≥ ⩾ \ge \geq \geqslant \geqq",
    "lt": r"< \lt",
    "gt": r"> \gt",
    "eq": "== =",
    "approx": r"≈ \approx \thickapprox \approxeq",
    "lesssim": r"≲ \lesssim",
    "other": r"<< >> ≠ ∈ ∼ ~ \ne \neq \in \notin \ni \sim \thicksim \simeq \cong \propto \ll \gg \subset "
    r"\subseteq \supset \supseteq \prec \preceq \succ \succeq \asymp \gtrsim \mapsto \leftarrow \gets "
    r"\questioned \nleq \ngeq \perp",
    "implies": r"=> ==> ⇒ ⟹ \implies \Rightarrow \Longrightarrow",
    "iff": r"<=> <==> ⇔ ⟺ \iff \Leftrightarrow \Longleftrightarrow \leftrightarrow \longleftrightarrow",
    "impliedby": r"⇐ \impliedby \Leftarrow \Longleftarrow",
    "to": r"-> → \to \rightarrow \longrightarrow \leadsto \rightsquigarrow",
}
_MEANING = {spelling: meaning for meaning, spellings in _SPELLINGS.items() for spelling in spellings.split()}
_ARROWS = ("implies", "iff", "impliedby", "to")
_WORDS = {r"\therefore": "therefore", "∴": "therefore", r"\because": "because", r"\forall": "for all", "∀": "for all"}
_WORDS |= {r"\exists": "there exists", "∃": "there exists", ":": ":", r"\colon": ":"}
_WORDS |= {r"\land": "and", r"\lor": "or"}
_SYMBOLS = "|".join(re.escape(each) for each in sorted(_MEANING, key=len, reverse=True) if each[0] != "\\")
_SIZE = r"\\(?:left|right|middle|[bB]igg?[lrm]?)(?![A-Za-z])\s*"
_SHORT_WORDS = r"(?<![A-Za-z])(?:i\.e|s\.t)\."
_PLURAL = r"(?<=\d ) {0,9}(?!\w*(?:cos|abs))(?=\w{4})[a-z]{1,4}[aeiou][a-z]{0,9}s(?=[ .]{0,9}$)"
_BARE_WORD = r"(?<=[\w)\]}] )\s{0,9}(?:for(?: all)?|if|and|where|when|since|because)(?= +[\w\\(]|$)"
_STOP = r"(?<=[\w)\]}])\.(?=\s+[A-Za-z\\])|[，；。]"
_TOKEN = re.compile(
    rf"(?P<sized>{_SIZE})(?P<delimiter>\\[A-Za-z]+|\\.|.)|[_^]\s*[<>=]|\\not\s*(?:\\[A-Za-z]+|.)|\\[A-Za-z]+|\\.|"
    rf"{_SYMBOLS}"
    rf"|(?<=\d)(?:,\d{{3}}(?!\d)| ?: ?\d)|\.\.\.|{_SHORT_WORDS}|{_BARE_WORD}|{_PLURAL}|{_STOP}|[(){{}}\[\],;:&⟨⟩∴∀∃]",
    re.DOTALL,
)
_OPENERS = {"(", "[", r"\{", r"\langle", "⟨", r"\lbrace", r"\lbrack"}
_CLOSERS = {")", "]", r"\}", r"\rangle", "⟩", r"\rbrace", r"\rbrack"}
_TEXT = {r"\text", r"\mbox", r"\textrm", r"\textit", r"\textbf", r"\textnormal", r"\hbox", r"\textsf", r"\emph"}
_NOTES = {r"\tag", r"\intertext", r"\shortintertext", r"\eqno"}
_LINKING = re.compile(
    r"(?:and|or|if|iff|for|so|as|by|since|where|with|when|then|thus|hence|because|otherwise|on|in|is|but|let)",
    re.IGNORECASE,
)
_ROUNDING = (r"\simeq", r"\cong", r"\doteq", "≃", "≅")
_DECIMAL = re.compile(r"[\s&]*-?\d*\.\d+\s*(?:\\%\s*)?(?:$|[.,]|\\\\|\\quad|\\text)")
_ALIGNED_SIGN = re.compile(r"\s*(?:[=<>]|\\[lg]eq?(?![a-z]))")
_REMARK = re.compile(
    r"(?:\\left)?[(\[]\s*\\(?:text|mbox|textrm)\s*\{[^{}]*(?:[a-z] |[a-z]{4})|\(\s*\\because"
    r"|[(\[](?:by|since|because|from|using) "
)


@dataclass(frozen=True)
class Token:
    kind: Kind
    text: Text
    meaning: str = ""


def outer_tokens(text: Text) -> Iterator[Token]:
    """Brackets hide what is inside them. One that is never closed hides nothing past the next aligned sign."""
    string = text.string
    braces = brackets = done = position = 0
    while match := _TOKEN.search(string, position):
        start, position, token = match.start(), match.end(), match["delimiter"] or match[0]
        sized = (match["sized"] or "").strip()
        found: Token | None = None
        if token in ("{", r"\begin"):
            braces += 1
        elif token in ("}", r"\end"):
            braces = max(braces - 1, 0)
        elif braces:
            continue
        elif token == "&" and _ALIGNED_SIGN.match(string, position) and not _closes_in_row(string, position, brackets):
            brackets, found = 0, Token("cell", text[start:position])
        elif token in _NOTES:
            (note,), position = text.arguments(position + string.startswith("*", position), 1)
            found = Token("note", note)
            if token.endswith("intertext") and not string[max(start - 40, 0) : start].rstrip().endswith("\\\\"):
                # It ends the row by itself.
                yield from (Token("term", text[done:start]), Token("row", text[:0]))
                done = start
        elif brackets and token == "\\\\" and _repeats_its_sign(string, start, position):
            brackets, found = 0, Token("row", text[start:position])
        elif brackets and token in ("&", "\\\\"):
            found = Token("term", text[:0])
        elif sized == r"\left" or (token in _OPENERS and sized != r"\right"):
            if (
                not brackets
                and string[done:start].strip()
                and _REMARK.match(string, start)
                and _is_remark(string, start)
            ):
                found, position = Token("gap", text[:0]), start
            else:
                brackets += 1
        elif sized == r"\right" or token in _CLOSERS:
            brackets = max(brackets - 1, 0)
        elif not brackets and not sized:
            found, position = _outer_token(text, token, start, position)
        if found:
            yield Token("term", text[done:start])
            yield found
            done = position
    yield Token("term", text[done:])


def _closes_in_row(string: str, position: int, brackets: int) -> bool:
    """Whether the rest of the row closes the open brackets, as in `P(X &> 1)`."""
    row = string[position : position + 200].partition("\\\\")[0]
    return 0 < brackets == sum(map(row.count, ")]")) - sum(map(row.count, "(["))


def _repeats_its_sign(string: str, start: int, end: int) -> bool:
    return string[max(start - 8, 0) : start].rstrip().endswith("=") and string[end : end + 8].lstrip().startswith("=")


def _is_remark(string: str, start: int) -> bool:
    """Words in brackets are a remark when they stand apart, and an argument when they follow a name."""
    before = string[max(start - 12, 0) : start]
    return before.endswith(" ") and not re.search(r"(?:[PE}+*/=-]|\\[A-Za-z]+)\s*$", before)


def _outer_token(text: Text, token: str, start: int, end: int) -> tuple[Token | None, int]:
    spelt = text[start:end]
    if token in _ROUNDING and _DECIMAL.match(text.string, end):
        return Token("sign", Text.at(r"\approx", spelt.start), "approx"), end
    if token in _MEANING:
        return Token("arrow" if _MEANING[token] in _ARROWS else "sign", spelt, _MEANING[token]), end
    if token.startswith(r"\not"):
        return Token("sign", spelt, "other"), end
    if token in (r"\xrightarrow", r"\xleftarrow"):
        below = optional_argument(text.string, end)
        end = argument(text.string, below[2] if below else end)[2]
        return Token("sign", text[start:end], "other"), end
    if token in _WORDS:
        return Token("words", Text.at(f" {_WORDS[token]} ", spelt.start)), end
    if token in (".", "，", "；", "。"):
        return Token("comma", spelt, "stop" if token == "." else ""), end
    if re.fullmatch(_SHORT_WORDS, token) or token.strip()[:2].isalpha():
        return Token("words", spelt), end
    if token in _TEXT:
        first, last, after = argument(text.string, end)
        if _is_prose(text.string[first:last], text.string[max(start - 12, 0) : start], text.string[after : after + 8]):
            return Token("words", text[first:last]), after
    if token == r"\mathrm":
        first, last, after = argument(text.string, end)
        if " " in text.string[first:last] and _LINKING.fullmatch(text.string[first:last].strip()):
            return Token("words", text[first:last]), after
    kinds: dict[str, Kind] = {"\\\\": "row", "&": "cell", ",": "comma", ";": "comma", r"\quad": "gap"}
    return (Token(kinds[token], spelt) if token in kinds else None), end


def _is_prose(words: str, before: str, after: str) -> bool:
    """`\\text{Var}(X)` and `= \\text{total cost}` are names. `5 \\text{ bits}` and `\\text{for all } x` are prose."""
    if _LINKING.fullmatch(words.strip(" ,")) or words.strip().startswith(("(", "[", ",", ".")) or not words.strip():
        return not before.rstrip().endswith(("_", "^"))
    if re.search(r"(?:[=<>+*/_^-]|\\(?:[lg]eq?|cdot|times|sim))[\s&]*$", before):
        return False
    if re.match(r"\s*(?:[(\[_^=&]|\\left|\\big)", after) and not words.endswith(" "):
        return False
    is_a_word = len(words) > 3 or re.search(r"[\u0400-\u04ff\u3400-\u9fff]", words) is not None
    return " " in words or (is_a_word and not re.match(r"\s*(?:[+*/<>-]|\\[lg]e)", after))
