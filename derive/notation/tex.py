"""TeX commands, fonts and sized brackets as tokens."""

import re
from collections.abc import Collection
from dataclasses import replace

from derive.notation import symbols
from derive.notation.errors import LimitError
from derive.notation.tokens import COMMAND, LETTERS, MAX_LENGTH, NAMED, PROSE_PHRASE, Scanner, Token, word_name

_PROSE_PIECE = re.compile(rf"\$[^$]*\$|\\\(.*?\\\)|{PROSE_PHRASE.pattern}|[A-Za-z]+|[0-9]*\.?[0-9]+|\\.|\S", re.I)
_SIDED = {
    "l": {"|": "lvert", "‖": "lVert", "lt": "⟨", ".": "blank"},
    "r": {"|": "rvert", "‖": "rVert", "gt": "⟩", ".": ""},
    "m": {"|": "mid"},
}
_ENVIRONMENT = r"\{(?:equation|align|aligned|gather|split|displaymath)\*?\}"
_DISPLAY = re.compile(
    rf"\s*(?:\$\$?|\\[\[(]|\\begin{_ENVIRONMENT})(?P<body>[^$]*)(?:\$\$?|\\[\])]|\\end{_ENVIRONMENT})\s*"
)
_RIGHT_BRACE = re.compile(r"\s*\\right\s*\\\}")
_APPLIED = re.compile(r"(E|P|Pr|Var|Cov)\s*[(\[](?=.*[A-Z])(?!.*(?<![\\a-z])[a-z]{2}).*[)\]]")
_LENGTH = re.compile(r"\s*-?[0-9.]{1,6} ?(?:pt|mu|em|ex|mm)")
_EMPHASISED = re.compile(r"-?(?:\\[dt]?frac|[0-9.][^-+]*[-+])")
_OPPOSITES = {"eq": "ne", "in": "notin", "le": "gt", "lt": "ge", "ge": "lt", "gt": "le"}


def tokenize(text: str, *, plain: bool, words: Collection[str] = ()) -> list[Token]:
    if len(text) > MAX_LENGTH:
        raise LimitError(f"the formula is longer than {MAX_LENGTH} characters", MAX_LENGTH, text)
    scanner = _TexScanner(text, plain, words)
    display = _DISPLAY.fullmatch(text)
    scanner.scan(*(display.span("body") if display else (0, len(text))))
    return [*scanner.tokens, Token("end", "", len(text), len(text))]


class _TexScanner(Scanner):
    def argument(self, at: int) -> tuple[int, int, int]:
        """The span of a command's argument, and the position after it."""
        at = self.skip_spaces(at + (self.text[at : at + 1] == "*"))
        if at >= len(self.text):
            raise self.error("a command lacks its argument", at)
        if self.text[at] == "{":
            close = self.closing_brace(at + 1)
            return at + 1, close, close + 1
        match = COMMAND.match(self.text, at)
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
        if name in ("quad", "qquad"):
            self.emit("sign", "quad", at, end)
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
        for kind, table in (("operator", NAMED), ("accent", symbols.ACCENTS)):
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
        if name in symbols.ALWAYS_D:
            return self.emit("letter", "d", at, end)
        if name in symbols.DIFFERENTIAL_MACROS and any(token.value == "integral" for token in self.tokens):
            for letter in symbols.DIFFERENTIAL_MACROS[name]:
                self.emit("letter", letter, at, end)
            return end
        return self.rare_command(command, at, end)

    def rare_command(self, command: str, at: int, end: int) -> int:
        name, following = command[1:], self.text[self.skip_spaces(end) :][:1]
        if name == "qty" and following in ("(", "[", "|"):
            return end
        if name in symbols.BRACKET_MACROS and following == "{":
            start, stop, end = self.argument(end)
            if name == "qty" and self.text[self.skip_spaces(end) :][:1] == "{":
                raise self.error("a quantity with its unit is not read", at)
            self.emit("sign", symbols.BRACKET_MACROS[name][0], at, start)
            self.scan(start, stop)
            return self.emit("sign", symbols.BRACKET_MACROS[name][1], stop, end)
        if name in ("eval", "evaluated") and following == "{":
            start, stop, end = self.argument(end)
            self.emit("sign", "blank", at, start)
            self.scan(start, stop)
            return self.emit("sign", "rvert", stop, end)
        if name in ("kern", "mkern", "mskip") and (length := _LENGTH.match(self.text, end)):
            return length.end()
        if name in symbols.DERIVATIVE_MACROS and following == "{":
            return self.derivative(symbols.DERIVATIVE_MACROS[name], at, end)
        if name in symbols.UNREAD:
            raise self.error(f"{command} is not part of the notation that derive reads", at)
        if name in ("overset", "stackrel", "underset", "underbrace", "overbrace", "substack"):
            return self.annotated(name, at, end)
        raise self.error(f"unknown command {command if name.isprintable() else repr(command)}", at)

    def derivative(self, d: tuple[str, str], at: int, end: int) -> int:
        """The physics package writes \\dv{x} for d/dx, and \\dv{f}{x} for df/dx."""
        spans = []
        while self.text[self.skip_spaces(end) :][:1] == "{":
            start, stop, end = self.argument(end)
            spans.append((start, stop))
        if len(spans) > 2:
            raise self.error("write a mixed derivative as a fraction", at)
        self.emit("operator", "frac", at, at)
        for start, stop in [(at, at), *spans][-2:]:
            self.emit("sign", "{", start, start)
            self.emit(*d, start, start)
            self.scan(start, stop)
            self.emit("sign", "}", stop, stop)
        return end

    def environment(self, edge: str, at: int, end: int) -> int:
        """Cases, also when written as an array after a lone brace."""
        start, stop, end = self.argument(end)
        name = self.text[start:stop]
        is_array = name in ("array", "matrix")
        if is_array and edge == "begin" and self.tokens and self.tokens[-1].value == "\\{":
            at, end = self.tokens.pop().start, self.argument(end)[2] if name == "array" else end
        elif is_array and edge == "end" and self.open_cases:
            closer = _RIGHT_BRACE.match(self.text, end)
            end = closer.end() if closer else end
        elif name not in ("cases", "dcases", "cases*"):
            raise self.error(f"the environment {name!r} is not read inside a formula", at)
        self.open_cases += 1 if edge == "begin" else -1
        return self.emit("operator", "rows", at, end) if edge == "begin" else self.emit("sign", "\\end", at, end)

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
            base = len(self.tokens)
            self.scan(base_start, base_stop)
            is_operator = len(self.tokens) > base and self.tokens[base].kind == "operator"
            if is_operator and (len(self.tokens) == base + 1 or self.tokens[base + 1].value in ("_", "^")):
                self.emit("sign", "_" if name == "underset" else "^", start, start)
                self.emit("sign", "{", start, start)
                self.scan(start, stop)
                self.emit("sign", "}", stop, end)
            elif not self.tokens or self.tokens[-1].kind != "sign" or self.tokens[-1].value in symbols.CLOSERS:
                raise self.error(f"\\{name} is read only on a relation", at)
        return end

    def styled(self, command: str, at: int, end: int) -> int:
        font = symbols.FONTS[command]
        if command in symbols.FONT_SWITCHES and self.text[self.skip_spaces(end) :][:1] != "{":
            word = LETTERS.match(self.text, self.skip_spaces(end))
            start, stop, end = (*word.span(), word.end()) if word else self.argument(end)
        else:
            start, stop, end = self.argument(end)
        raw = self.text[start:stop]
        content = raw.strip()
        if operator := symbols.STYLED_OPERATORS.get((font, content)) or NAMED.get(content):
            return self.emit("operator", operator, at, end)
        if font in ("mathbb", "text") and (applied := _APPLIED.fullmatch(content)):
            after_name = self.skip_spaces(start) + applied.end(1)
            self.emit("operator", NAMED.get(applied[1], applied[1]), at, after_name)
            self.scan(after_name, stop)
            return end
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
        if LETTERS.fullmatch(content) and content.lower() not in symbols.PROSE_WORDS and (is_name or raw == content):
            is_applied = self.text[self.skip_spaces(end) :][:1] not in ("(", "[", "\\", "")
            is_known = content in symbols.PLAIN_WORDS or content in self.words
            if command in ("operatorname", "mathop") and is_applied and not is_known:
                raise self.error(f"unknown operator '{content}'", at)
            if content in symbols.PLAIN_WORDS and font == "mathrm":
                return self.emit("operator", symbols.PLAIN_WORDS[content], at, end)
            return self.emit("letter", word_name(content), at, end)
        if font == "text" or PROSE_PHRASE.match(content) or content.lower() in symbols.PROSE_WORDS:
            self.text_mode(start, stop)
        elif font == "mathrm" or (font == "mathbf" and _EMPHASISED.match(content)):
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
