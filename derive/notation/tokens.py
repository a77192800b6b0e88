"""LaTeX, ASCII and Unicode text to one stream of tokens."""

import re
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Collection
from dataclasses import dataclass

from derive.notation import symbols
from derive.notation.errors import LimitError, ReadError

MAX_LENGTH = 10_000
MAX_DIGITS = 400
MAX_NESTING = 30

COMMAND = re.compile(r"\\(?:[A-Za-z]+|.)", re.DOTALL)
_NUMBER = re.compile(r"[0-9]{1,3}(?:(?:\{,\}|\\,|\u202f|\u2009)[0-9]{3}(?![0-9]))+(?:\.[0-9]+)?|[0-9]*\.?[0-9]+")
_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}(?:,[0-9]{3})+(?![0-9])(?:\.[0-9]+)?")
_BRACKET = re.compile(r"[\\_]?[{}]|[()\[\]]")
_EXPONENT = re.compile(r"[eE][-+]?[0-9]+")
LETTERS = re.compile(r"[A-Za-z]+")
_GLUED = re.compile(r"([a-z]{1,3}|[A-Z](?=[A-Z][a-z]))([A-Z][A-Za-z]+)")
_ONE_FUNCTION = re.compile(r"([a-zA-Z]??)(sinh?|cosh?|tanh?|log|ln|exp|sqrt|max|min)([a-zA-Z]?)")
_RUN_TOGETHER = re.compile(
    r"([kmnpqxyz]{0,3})(sin|cos|tan|log|ln)(?:[knpqtxyz]{0,2}(?:sin|cos|tan|log|ln))?[knpqtxyz]{0,2}"
)
_OF_A_STATISTIC = re.compile(r"(?:\\left)?\(\s*(?:[A-Z]|\\(?:hat|widehat|bar|overline))")
_DIFFERENTIALS = re.compile(r"[a-z]{0,2}(?:d[r-z]){2,}")
_OPENING = re.compile(r"\s*(?:\\left|\\[bB]igg?l?)?\s*(?:[(\[]|\\?\{)")
PROSE_PHRASE = re.compile(r"i\.i\.d\b\.?|a\.s\b\.?|s\.t\b\.?|r\.v\b\.?s?|non-(?=[a-z]{4})[a-z]+|-Lipschitz", re.I)
_LONG_SIGNS = sorted((sign for sign in symbols.SIGNS if len(sign) > 1 and sign[0] != "\\"), key=len, reverse=True)
NAMED = symbols.FUNCTION_WORDS | symbols.OPERATOR_WORDS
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


def word_name(word: str) -> str:
    return rf"\mathrm{{{word}}}"


class Scanner(ABC):
    def __init__(self, text: str, plain: bool, words: Collection[str]) -> None:
        self.source, self.text, self.plain, self.words = text, text.translate(_FULL_WIDTH), plain, words
        self.tokens: list[Token] = []
        self.gap = False
        self.depth = self.open_cases = 0

    @abstractmethod
    def command(self, command: str, at: int, end: int) -> int:
        """Scan a TeX command and its arguments, and return the position after them."""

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
        if match := COMMAND.match(text, at, end):
            return self.command(match.group(), at, match.end())
        if match := self.thousands(at, end) or _NUMBER.match(text, at, end):
            return self.number(match)
        if self.plain and (match := PROSE_PHRASE.match(text, at, end)):
            return self.prose(match.group(), at, match.end())
        if match := LETTERS.match(text, at, end):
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
        opened: list[str] = []
        for bracket in _BRACKET.findall(self.text, 0, at):
            if bracket[-1] in "([{":
                opened.append(bracket)
            elif opened:
                opened.pop()
        return match if set(opened) <= {"{"} else None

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
        if run in self.words and not (self.text[at - 1 : at] in ("(", "|") and _are_events(run)):
            return self.emit("letter", word_name(run), at, end)
        if self.plain and (based := re.match(r"log(2|10)(?=\()", self.text[at : at + 6])):
            return self.emit("operator", based.group(), at, at + based.end())
        is_called = self.text[end : end + 1] == "(" and "\\" not in self.text
        if named := NAMED.get(run) or (symbols.PLAIN_WORDS.get(run) if self.plain or is_called else None):
            return self.emit("operator", named, at, end)
        in_script = self.text[at - 1 : at] == "_" or self.text[max(at - 2, 0) : at] == "_{"
        if run.lower() in symbols.PROSE_WORDS and (len(run) > 3 or (self.plain and self.stands_alone(at, end))):
            return self.prose(run, at, end)
        if run in ("if", "for") and self.open_cases:
            return self.prose(run, at, end)
        if run in symbols.GREEK and (self.plain or len(run) > 3 or ("{" in self.text and "\\" not in self.text)):
            return self.emit("letter", "\\" + run, at, end)
        if self.tokens and self.tokens[-1].value == "sim" and len(run) > 1:
            return self.prose(run, at, end)
        if glued := _ONE_FUNCTION.fullmatch(run) or _RUN_TOGETHER.fullmatch(run):
            self.single_letters(glued[1], at)
            return self.emit("operator", NAMED[glued[2]], at + glued.start(2), at + glued.end(2))
        if run in ("SD", "SE", "sd", "se") and _OF_A_STATISTIC.match(self.text, end):
            return self.emit("letter", word_name(run), at, end)
        if re.fullmatch("Var[U-Z]", run):
            return self.emit("operator", "Var", at, end - 1)
        if factors := self.factors_before_a_name(run, end):
            return self.single_letters(factors, at)
        if run in symbols.UNREAD and len(run) > 2 and _OPENING.match(self.text, end):
            raise self.error(f"{run} is not part of the notation that derive reads", at)
        if self.plain and self.text[at - 1 : at] == "_" and len(run) > 1 and self.text[end : end + 1] != "_":
            return self.long_subscript(run, at)
        if _looks_like_word(run, self.text[end : end + 1] == "(") and not _DIFFERENTIALS.fullmatch(run):
            if in_script:
                return self.prose(run, at, end)
            raise self.error(f"unknown word '{run}'; if it is a product, put spaces between its letters", at)
        return self.single_letters(run, at)

    def single_letters(self, run: str, at: int) -> int:
        for offset, letter in enumerate(run):
            self.emit("letter", letter, at + offset, at + offset + 1)
        return at + len(run)

    def factors_before_a_name(self, run: str, end: int) -> str:
        """The np of npVar(X). A capital shows where the name begins."""
        glued = _GLUED.fullmatch(run)
        is_name = glued and (glued[2] in ("Var", "Cov", "Pr") or glued[2] in self.words)
        return glued[1] if glued and is_name and _OPENING.match(self.text, end) else ""

    def long_subscript(self, run: str, at: int) -> int:
        """In plain text a_ij has two indices and x_new has a label."""
        end = at + len(run)
        if set(run) <= set("ijklmn"):
            self.emit("sign", "{", at, at)
            self.single_letters(run, at)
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


def _are_events(run: str) -> bool:
    """As in P(ABC) and P(AUB)."""
    return len(run) > 2 and run.replace("U", "") in "ABCDE"


def _looks_like_word(run: str, before_bracket: bool) -> bool:
    """`rate` and `foo(x)` are words; `abcd`, `npq` and `uMt` are products."""
    tail = run[1:]
    pronounceable = tail.islower() and any(vowel in tail for vowel in "aeiou")
    return pronounceable and len(run) >= (3 if before_bracket else 4) and list(run) != sorted(set(run))
