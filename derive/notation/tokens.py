"""LaTeX, ASCII and Unicode text to one stream of tokens."""

import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass, replace

from derive.notation import symbols
from derive.notation.errors import LimitError, ReadError

MAX_LENGTH = 10_000
MAX_DIGITS = 400
MAX_NESTING = 30

_COMMAND = re.compile(r"\\(?:[A-Za-z]+|.)", re.DOTALL)
_NUMBER = re.compile(r"[0-9]{1,3}(?:(?:\{,\}|\\,|\u202f|\u2009)[0-9]{3}(?![0-9]))+(?:\.[0-9]+)?|[0-9]*\.?[0-9]+")
_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}(?:,[0-9]{3})+(?![0-9])(?:\.[0-9]+)?")
_EXPONENT = re.compile(r"[eE][-+]?[0-9]+")
_LETTERS = re.compile(r"[A-Za-z]+")
_PROSE_PHRASE = re.compile(r"i\.i\.d\b\.?|a\.s\b\.?|s\.t\b\.?|r\.v\b\.?s?|non-(?=[a-z]{4})[a-z]+|-Lipschitz", re.I)
_PROSE_PIECE = re.compile(rf"\$[^$]*\$|\\\(.*?\\\)|{_PROSE_PHRASE.pattern}|[A-Za-z]+|[0-9]*\.?[0-9]+|\\.|\S", re.I)
_LONG_SIGNS = sorted((sign for sign in symbols.SIGNS if len(sign) > 1 and sign[0] != "\\"), key=len, reverse=True)
_SIDED = {
    "l": {"|": "lvert", "‖": "lVert", "lt": "⟨", ".": "blank"},
    "r": {"|": "rvert", "‖": "rVert", "gt": "⟩", ".": ""},
    "m": {"|": "mid"},
}
_OPPOSITES = {"eq": "ne", "in": "notin", "le": "gt", "lt": "ge", "ge": "lt", "gt": "le"}
_NAMED = symbols.FUNCTION_WORDS | symbols.OPERATOR_WORDS
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}


@dataclass(frozen=True, slots=True)
class Token:
    kind: str
    """number, letter, operator (a function or other named construction), accent, prose, sign or end."""
    value: str
    start: int
    end: int
    gap: bool = False
    """The author set this token apart from the one before: `\\,` in LaTeX, a space in plain text."""


def tokenize(text: str, *, plain: bool, words: Collection[str] = ()) -> list[Token]:
    if len(text) > MAX_LENGTH:
        raise LimitError(f"the formula is longer than {MAX_LENGTH} characters", MAX_LENGTH, text)
    scanner = _Scanner(text, plain, words)
    scanner.scan(0, len(text))
    return [*scanner.tokens, Token("end", "", len(text), len(text))]


def word_name(word: str) -> str:
    return rf"\mathrm{{{word}}}"


class _Scanner:
    def __init__(self, text: str, plain: bool, words: Collection[str]) -> None:
        self.source, self.text, self.plain, self.words = text, text.translate(_FULL_WIDTH), plain, words
        self.tokens: list[Token] = []
        self.gap = False
        self.depth = 0

    def error(self, message: str, position: int) -> ReadError:
        return ReadError(message, position, self.source)

    def emit(self, kind: str, value: str, start: int, end: int) -> int:
        self.tokens.append(Token(kind, value, start, end, self.gap))
        self.gap = False
        return end

    def scan(self, position: int, end: int) -> None:
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise LimitError(f"the formula is nested more than {MAX_NESTING} deep", position, self.source)
        while position < end:
            position = self.step(position, end)
        self.depth -= 1

    def step(self, at: int, end: int) -> int:
        text, character = self.text, self.text[at]
        if character.isspace() or character in symbols.INVISIBLE or (character == "~" and not self.plain):
            self.gap |= character == "~" or (self.plain and character.isspace())
            return at + 1
        if match := _COMMAND.match(text, at, end):
            return self.command(match.group(), at, match.end())
        if match := self.thousands(at, end) or _NUMBER.match(text, at, end):
            return self.number(match)
        if self.plain and (match := _PROSE_PHRASE.match(text, at, end)):
            return self.prose(match.group(), at, match.end())
        if match := _LETTERS.match(text, at, end):
            return self.letters(match.group(), at)
        for sign in _LONG_SIGNS:
            if text.startswith(sign, at, end) and self.is_one_sign(sign, at):
                return self.emit("sign", symbols.SIGNS[sign], at, at + len(sign))
        return self.character(character, at)

    def thousands(self, at: int, end: int) -> re.Match[str] | None:
        """Match 1,000 unless it may be two items of a bracketed list, as in [1,100]."""
        match = _THOUSANDS.match(self.text, at, end)
        if match is None or ",0" in match.group():
            return match
        return (
            match
            if sum(map(self.text[:at].count, "([")) + self.text[:at].count("\\{") + self.text[:at].count("_{") == 0
            else None
        )

    def is_one_sign(self, sign: str, at: int) -> bool:
        if sign == "!=":
            # `n!=6` is a factorial in LaTeX; in plain text a space after it alone says the same.
            tight = at > 0 and not self.text[at - 1].isspace()
            if not tight or not self.plain or self.text[at + 2 : at + 3] == " ":
                return not tight
            if (self.text[at - 1].isdigit() and self.tokens[-2:-1] == []) or re.search("!(?!=)", self.text):
                raise self.error("ambiguous: put a space before != for 'not equal', or after ! for a factorial", at)
            return True
        return self.plain or sign not in ("~=", "<~", ">~", "&&")

    def character(self, character: str, at: int) -> int:
        if character == "~":
            return self.emit("sign", "sim", at, at + 1)
        if character == "%" and not self.plain and not (self.tokens and self.tokens[-1].kind == "number"):
            raise self.error("a bare % starts a comment in LaTeX", at)
        if character in symbols.SIGNS:
            return self.emit("sign", symbols.SIGNS[character], at, at + 1)
        if character in symbols.OPERATOR_SIGNS:
            return self.emit("operator", symbols.OPERATOR_SIGNS[character], at, at + 1)
        if character in symbols.GREEK_CHARACTERS:
            return self.emit("letter", "\\" + symbols.GREEK_CHARACTERS[character], at, at + 1)
        for sign, table in (("^", symbols.SUPERSCRIPTS), ("_", symbols.SUBSCRIPTS)):
            if character in table:
                return self.script(sign, table, at)
        if character in symbols.COMBINING and self.tokens and self.tokens[-1].kind == "letter":
            base = self.tokens.pop()
            return self.emit("letter", rf"\{symbols.COMBINING[character]}{{{base.value}}}", base.start, at + 1)
        return self.composed(character, at)

    def composed(self, character: str, at: int) -> int:
        """Characters that stand for several others, or for a letter in mathematical italic."""
        parts = unicodedata.normalize("NFKD", character)
        if fraction := re.fullmatch("([0-9]+)⁄([0-9]+)", parts):
            self.emit("operator", "frac", at, at + 1)
            for digits in fraction.groups():
                for kind, value in (("sign", "{"), ("number", digits), ("sign", "}")):
                    self.emit(kind, value, at, at + 1)
            return at + 1
        name = unicodedata.name(character, "")
        if name.startswith("MATHEMATICAL ITALIC") or name == "PLANCK CONSTANT" or parts[1:] in symbols.COMBINING:
            if parts[0].isascii():
                self.emit("letter", parts[0], at, at + 1)
                parts = parts[1:]
            if all(part in symbols.COMBINING or part in symbols.GREEK_CHARACTERS for part in parts):
                for part in parts:
                    self.character(part, at)
                return at + 1
        raise self.error(f"unknown character {character!r}", at)

    def script(self, sign: str, table: dict[str, str], at: int) -> int:
        end = at
        while self.text[end : end + 1] in table:
            end += 1
        self.emit("sign", sign, at, at)
        self.emit("sign", "{", at, at)
        for piece in re.finditer(rf"[0-9]{{1,{MAX_DIGITS}}}|.", "".join(table[c] for c in self.text[at:end])):
            value = piece.group()
            kind = "number" if value.isdigit() else "letter" if value.isalpha() else "sign"
            self.emit(kind, symbols.SIGNS.get(value, value), at + piece.start(), at + piece.end())
        return self.emit("sign", "}", end, end)

    def number(self, match: re.Match[str]) -> int:
        start, end = match.span()
        digits = re.sub(r"[^0-9.]", "", match.group())
        if len(digits) > MAX_DIGITS:
            raise LimitError(f"a number has more than {MAX_DIGITS} digits", start, self.source)
        in_script = self.text[start - 1 : start] in ("^", "_")
        if (exponent := _EXPONENT.match(self.text, end)) and not in_script and (self.plain or digits == "1"):
            if len(exponent.group()) > 5:
                raise LimitError("the exponent of this number is too large", start, self.source)
            digits, end = digits + exponent.group().lower(), exponent.end()
        return self.emit("number", digits, start, end)

    def letters(self, run: str, at: int) -> int:
        end = at + len(run)
        if run in self.words:
            return self.emit("letter", word_name(run), at, end)
        if self.plain and (based := re.match(r"log(2|10)(?=\()", self.text[at : at + 6])):
            return self.emit("operator", based.group(), at, at + based.end())
        is_called = self.text[end : end + 1] == "(" and "\\" not in self.text
        if named := _NAMED.get(run) or (symbols.PLAIN_WORDS.get(run) if self.plain or is_called else None):
            return self.emit("operator", named, at, end)
        in_script = self.text[at - 1 : at] == "_" or self.text[max(at - 2, 0) : at] == "_{"
        if run.lower() in symbols.PROSE_WORDS and (len(run) > 3 or (self.plain and self.stands_alone(at, end))):
            return self.prose(run, at, end)
        if run in symbols.GREEK and (self.plain or len(run) > 3 or ("{" in self.text and "\\" not in self.text)):
            return self.emit("letter", "\\" + run, at, end)
        if self.tokens and self.tokens[-1].value == "sim" and len(run) > 1:
            return self.prose(run, at, end)
        if glued := re.fullmatch(r"([a-zA-Z]??)(sinh?|cosh?|tanh?|log|ln|exp|sqrt|max|min)([a-zA-Z]?)", run):
            if glued[1]:
                self.emit("letter", glued[1], at, at + 1)
            return self.emit("operator", _NAMED[glued[2]], at + glued.start(2), at + glued.end(2))
        if self.plain and self.text[at - 1 : at] == "_" and len(run) > 1 and self.text[end : end + 1] != "_":
            return self.long_subscript(run, at)
        if _looks_like_word(run, self.text[end : end + 1] == "("):
            if in_script:
                return self.prose(run, at, end)
            raise self.error(f"unknown word '{run}'; if it is a product, put spaces between its letters", at)
        for offset, letter in enumerate(run):
            self.emit("letter", letter, at + offset, at + offset + 1)
        return end

    def long_subscript(self, run: str, at: int) -> int:
        """In plain text a_ij has two indices and x_new has a label."""
        end = at + len(run)
        if set(run) <= set("ijklmn"):
            self.emit("sign", "{", at, at)
            for offset, letter in enumerate(run):
                self.emit("letter", letter, at + offset, at + offset + 1)
            return self.emit("sign", "}", end, end)
        if len(run) == 2:
            raise self.error(f"ambiguous: write _({run}) for one subscript, or put * after _{run[0]}", at)
        return self.prose(run, at, end)

    def stands_alone(self, start: int, end: int) -> bool:
        """Short words such as `in` and `be` are also products of letters, which sit next to a sign."""
        if self.text[start:end] in ("not", "and", "if", "iff", "for", "iid"):
            return True
        before, after = self.text[:start].rstrip()[-1:], self.text[end:].lstrip()[:1]
        return before not in tuple("+-*/^_=<>") and after not in tuple("+*/^_=<>")

    def prose(self, word: str, start: int, end: int) -> int:
        word = re.sub(r"[-.]", "", word.lower())
        is_sign = word in ("and", "or", "not", "iff", "implies", "in", "forall", "exists")
        return self.emit("sign" if is_sign else "prose", word, start, end)

    def argument(self, at: int) -> tuple[int, int, int]:
        """The span of a command's argument, and the position after it."""
        at = self.skip_spaces(at + (self.text[at : at + 1] == "*"))
        if at >= len(self.text):
            raise self.error("a command lacks its argument", at)
        if self.text[at] == "{":
            close = self.closing_brace(at + 1)
            return at + 1, close, close + 1
        match = _COMMAND.match(self.text, at)
        end = match.end() if match else at + 1
        return at, end, end

    def skip_spaces(self, at: int) -> int:
        return len(self.text) - len(self.text[at:].lstrip())

    def closing_brace(self, start: int) -> int:
        depth = 0
        for match in re.compile(r"\\.|[{}]").finditer(self.text, start):
            depth += {"{": 1, "}": -1}.get(match.group(), 0)
            if depth < 0:
                return match.start()
        raise self.error("unbalanced braces: this { is never closed", start - 1)

    def command(self, command: str, at: int, end: int) -> int:
        command = symbols.COMMON_MACROS.get(command, command)
        name = command[1:]
        if command in symbols.SPACES or name.isspace():
            self.gap = True
            return end
        if command in symbols.IGNORED:
            return end
        if command in symbols.IGNORED_WITH_ARGUMENT:
            return self.argument(end)[2]
        if name in ("left", "right", "middle") or command in symbols.SIZES:
            return self.delimiter(name, at, end)
        if command in symbols.SIGNS or command in symbols.OPERATOR_SIGNS:
            kind, table = ("sign", symbols.SIGNS) if command in symbols.SIGNS else ("operator", symbols.OPERATOR_SIGNS)
            return self.emit(kind, table[command], at, end)
        for kind, table in (("operator", _NAMED), ("accent", symbols.ACCENTS)):
            if name in table:
                return self.emit(kind, table[name], at, end)
        if name in symbols.GREEK:
            return self.emit("letter", command, at, end)
        if name in symbols.FONTS:
            return self.styled(name, at, end)
        if name in ("begin", "end"):
            return self.environment(name, at, end)
        if name == "not":
            start, stop, end = self.argument(end)
            if opposite := _OPPOSITES.get(symbols.SIGNS.get(self.text[start:stop], "")):
                return self.emit("sign", opposite, at, end)
        if name in symbols.UNREAD:
            raise self.error(f"{command} is not part of the notation that derive reads", at)
        if name in ("overset", "stackrel", "underset", "underbrace", "overbrace", "substack"):
            return self.annotated(name, at, end)
        raise self.error(f"unknown command {command if name.isprintable() else repr(command)}", at)

    def environment(self, edge: str, at: int, end: int) -> int:
        """Cases, also when written as an array after a lone brace."""
        start, stop, end = self.argument(end)
        name = self.text[start:stop]
        if name == "array" and edge == "begin" and self.tokens and self.tokens[-1].value == "\\{":
            at, end = self.tokens.pop().start, self.argument(end)[2]
        elif name not in ("cases", "dcases", "cases*") and (name, edge) != ("array", "end"):
            raise self.error(f"the environment {name!r} is not read inside a formula", at)
        return self.emit("operator", "rows", at, end) if edge == "begin" else self.emit("sign", "end", at, end)

    def delimiter(self, size: str, at: int, end: int) -> int:
        start, stop, end = self.argument(end)
        written = self.text[start:stop].strip()
        sign = symbols.SIGNS.get(written)
        if sign is None:
            raise self.error(f"\\{size} must be followed by a bracket", at)
        side = size[0] if size in ("left", "right", "middle") else size[-1]
        sign = _SIDED.get(side, {}).get(sign, sign)
        if start != end - len(written) and written in "{}":
            raise self.error(f"\\{size} must be followed by a bracket", at)
        return self.emit("sign", sign, at, end) if sign else end

    def annotated(self, name: str, at: int, end: int) -> int:
        start, stop, end = self.argument(end)
        if name == "substack":
            self.scan(start, stop)
        elif name.endswith("brace"):
            self.emit("sign", "{", at, start)
            self.scan(start, stop)
            self.emit("sign", "}", stop, end)
            following = self.skip_spaces(end)
            if self.text[following : following + 1] == ("_" if name == "underbrace" else "^"):
                end = self.argument(following + 1)[2]
        else:
            note = re.sub(r"\\[a-z]+|[^a-z]", "", self.text[start:stop].lower())
            base_start, base_stop, end = self.argument(end)
            if note in ("def", "d") and self.text[base_start:base_stop].strip() == "=":
                if note == "d":
                    raise self.error("equality in distribution is not read", at)
                return self.emit("sign", "defines", at, end)
            if note in ("iid", "ind"):
                self.emit("prose", "iid" if note == "iid" else "independent", start, stop)
            self.scan(base_start, base_stop)
            if name == "underset" and self.tokens and self.tokens[-1].kind == "operator":
                self.emit("sign", "_", start, start)
                self.emit("sign", "{", start, start)
                self.scan(start, stop)
                self.emit("sign", "}", stop, end)
            elif not self.tokens or self.tokens[-1].kind != "sign":
                raise self.error(f"\\{name} is read only on a relation", at)
        return end

    def styled(self, command: str, at: int, end: int) -> int:
        font = symbols.FONTS[command]
        if command in symbols.FONT_SWITCHES and self.text[self.skip_spaces(end) :][:1] != "{":
            word = _LETTERS.match(self.text, self.skip_spaces(end))
            start, stop, end = (*word.span(), word.end()) if word else self.argument(end)
        else:
            start, stop, end = self.argument(end)
        raw = self.text[start:stop]
        content = raw.strip()
        if operator := symbols.STYLED_OPERATORS.get((font, content)) or _NAMED.get(content):
            return self.emit("operator", operator, at, end)
        if font == "mathbf" and content == "0":
            return self.emit("number", "0", at, end)
        is_letter = re.fullmatch("[A-Za-z]", content) or (content[:1] == "\\" and content[1:] in symbols.GREEK)
        if is_letter and font not in ("mathrm", "text"):
            return self.emit("letter", rf"\{font}{{{content}}}", at, end)
        if is_letter and raw == content:
            return self.emit("letter", content, at, end)
        if font in ("mathrm", "text") and re.fullmatch("d[a-z]", content) and "\\int" in self.text[:at]:
            self.scan(start, stop)
            return end
        is_name = font != "text" or content in self.words
        if _LETTERS.fullmatch(content) and content.lower() not in symbols.PROSE_WORDS and (is_name or raw == content):
            if command in ("operatorname", "mathop") and self.text[self.skip_spaces(end) :][:1] not in (
                "(",
                "[",
                "\\",
                "",
            ):
                if content not in symbols.PLAIN_WORDS and content not in self.words:
                    raise self.error(f"unknown operator '{content}'", at)
            if content in symbols.PLAIN_WORDS and font == "mathrm":
                return self.emit("operator", symbols.PLAIN_WORDS[content], at, end)
            return self.emit("letter", word_name(content), at, end)
        if font == "text" or _PROSE_PHRASE.match(content) or content.lower() in symbols.PROSE_WORDS:
            self.text_mode(start, stop)
        elif font == "mathrm":
            self.scan(start, stop)
        elif font == "mathbf":
            self.bold(start, stop)
        else:
            raise self.error(f"\\{command} is read only on one letter", at)
        return end

    def bold(self, start: int, stop: int) -> None:
        """In \\bm{\\hat{x}_1} the letter is bold, and the rest is as ever."""
        before = len(self.tokens)
        self.scan(start, stop)
        for index, token in enumerate(self.tokens[before:], before):
            if token.kind == "letter":
                if not token.value.startswith("\\math"):
                    self.tokens[index] = replace(token, value=rf"\mathbf{{{token.value}}}")
                break

    def text_mode(self, start: int, stop: int) -> None:
        for match in _PROSE_PIECE.finditer(self.text, start, stop):
            piece = match.group()
            if len(piece) > 1 and piece.startswith(("$", "\\(")):
                margin = 1 if piece[0] == "$" else 2
                self.scan(match.start() + margin, match.end() - margin)
            elif re.match("-?[A-Za-z]", piece) and (len(piece) > 1 or piece == "a"):
                self.prose(piece, *match.span())
            else:
                self.scan(*match.span())


def _looks_like_word(run: str, before_bracket: bool) -> bool:
    """`rate` and `foo(x)` are words; `abcd`, `npq` and `uMt` are products."""
    tail = run[1:]
    pronounceable = tail.islower() and any(vowel in tail for vowel in "aeiou")
    return pronounceable and len(run) >= (3 if before_bracket else 4) and list(run) != sorted(set(run))
