"""The author's macros: their definitions, and their expansion with exact positions."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from derive.document.text import EMPTY, Text, argument, optional_argument

MAX_DEPTH = 40
MAX_EXPANSION = 200_000
"""Characters that one use of a macro may produce, counting those of the macros inside it."""
MAX_TOTAL_EXPANSION = 1_000_000
"""Characters that all macros may produce, beyond ten times the length of the file."""
RUNAWAY = r"\runawaymacro "
"""Stands where an expansion passed a limit, so that the formula is reported as unread."""

_COMMAND = re.compile(r"\\(?:(begin|end)\s*\{([^{}]{1,40})\}|[A-Za-z]+|.)", re.DOTALL)
_PARAMETER = re.compile(r"#([1-9#])")
_DEF_HEAD = re.compile(r"\s*(\\[A-Za-z@]+|\\.)\s*([^{}\n]{0,60})(?=\{)")
_LET = re.compile(r"\s*(\\[A-Za-z@]+)\s*=?\s*(\\[A-Za-z@]+|.)")
_STAR = re.compile(r"\s*\*")
_STAR_SWAP = re.compile(r"\s*\\@ifstar\s*\{(\\[A-Za-z@]+)\*?\}\s*\{\1\*?\}\s*")
"""The usual way to make a delimiter grow without its star."""
_NEW_COMMAND = {"newcommand", "renewcommand", "providecommand", "DeclareRobustCommand"}
_DOCUMENT_COMMAND = {f"{verb}DocumentCommand" for verb in ("New", "Renew", "Provide", "Declare")}
_INCLUDES = {"input": ".tex", "include": ".tex", "subfile": ".tex", "usepackage": ".sty", "RequirePackage": ".sty"}
_INCLUDES |= {"documentclass": ".cls", "LoadClass": ".cls"}

# Authors redefine these to change how they look, never what they mean.
_KEPT = frozenset(
    rf"\{name}"
    for names in (
        "part chapter section subsection subsubsection paragraph item label ref eqref cite tag text emph textbf",
        "frac sqrt left right le leq ge geq sum prod int bar hat tilde vec epsilon phi log ln exp [ ] ( ) \\",
    )
    for name in names.split()
)


class _RunawayError(Exception):
    pass


@dataclass(frozen=True)
class Macro:
    body: str
    signature: tuple[str, ...] = ()
    """For each parameter: `m` if mandatory, `s` for a star, `o` and its default, or `u` and its delimiter."""
    opening: str = ""
    """What a `\\def` expects between its name and its first parameter."""
    paired: bool = False


@dataclass
class Macros:
    """The macros in force. Expanding a text learns the definitions in it, in order."""

    include: Callable[[str, str], None] = lambda name, suffix: None
    table: dict[str, Macro] = field(default_factory=dict)
    theorems: dict[str, str] = field(default_factory=dict)
    """The printed name of each environment made by `\\newtheorem`."""
    runaways: dict[str, int] = field(default_factory=dict)
    """Macros whose expansion passed a limit, each with the offset of that use."""
    _allowance: int = MAX_TOTAL_EXPANSION
    _room: int = 0

    def expand(self, text: Text) -> Text:
        self._allowance += 10 * len(text)
        return self._expand(text, 0)

    def _expand(self, text: Text, depth: int) -> Text:
        parts, done, position = [], 0, 0
        while match := _COMMAND.search(text.string, position):
            name = f"\\{match[1]}{{{match[2]}}}" if match[1] else match[0]
            position = match.end()
            if name in self.table:
                replacement, position = self._use(name, text, match, depth)
            elif (end := self._learn(name[1:], text.string, position)) is not None:
                # In `$\newcommand...$`, as notebooks have it, the dollars must not close up.
                is_enclosed = text.string[match.start() - 1 : match.start()] == "$"
                replacement, position = Text.at("{}", text.origins[match.start()]) if is_enclosed else EMPTY, end
            else:
                continue
            parts += [text[done : match.start()], replacement]
            done = position
        return Text.join([*parts, text[done:]]) if parts else text

    def _use(self, name: str, text: Text, match: re.Match[str], depth: int) -> tuple[Text, int]:
        origin = text.origins[match.start()]
        arguments, end = _take_arguments(self.table[name], text, match.end(), origin)
        if depth:
            return self._fill(name, arguments, origin, depth), end
        self._room = MAX_EXPANSION
        try:
            return self._fill(name, arguments, origin, depth), end
        except _RunawayError:
            self.runaways.setdefault(name, origin)
            return Text.at(RUNAWAY, origin), end

    def _fill(self, name: str, arguments: list[Text], origin: int, depth: int) -> Text:
        body = Text.at(self.table[name].body, origin)

        def value(parameter: re.Match[str]) -> Text:
            if parameter[1] == "#" or int(parameter[1]) > len(arguments):
                return Text.at("#" if parameter[1] == "#" else "", origin)
            given = arguments[int(parameter[1]) - 1]
            self._spend(len(given))
            return _spaced(given, origin)

        if depth > MAX_DEPTH or name in self.runaways:
            raise _RunawayError
        self._spend(len(body) + 20)
        return _spaced(self._expand(body.sub(_PARAMETER, value), depth + 1), origin)

    def _spend(self, characters: int) -> None:
        self._room -= characters
        self._allowance -= characters
        if min(self._room, self._allowance) < 0:
            raise _RunawayError

    def _learn(self, command: str, string: str, position: int) -> int | None:
        """If the command defines or includes something, take note, and return where it ends."""
        cursor = _Cursor(string, position)
        if command in _NEW_COMMAND:
            name, signature = cursor.skip_star().take(), cursor.signature()
            self._define(name, Macro(cursor.take(), signature), replace=command != "providecommand")
        elif command in _DOCUMENT_COMMAND:
            name, letters = cursor.take(), re.findall(r"([msoO])(?:\{([^{}]*)\})?", cursor.take())
            self._define(name, Macro(cursor.take(), tuple(kind.lower() + default for kind, default in letters)))
        elif command in ("def", "gdef", "edef") and (head := _DEF_HEAD.match(string, position)):
            opening, *delimiters = (part.strip() for part in re.split(r"#\d", head[2]))
            cursor.position = head.end()
            self._define(head[1], Macro(cursor.take(), tuple(f"u{end}" if end else "m" for end in delimiters), opening))
        elif command == "let" and (head := _LET.match(string, position)):
            cursor.position = head.end()
            if head[2] in (r"\relax", r"\undefined"):
                self.table.pop(head[1], None)
            else:
                self._define(head[1], self.table.get(head[2], Macro(head[2] + " ")))
        elif command == "DeclareMathOperator":
            name = cursor.skip_star().take()
            self._define(name, Macro(rf"\operatorname{{{cursor.take()}}}"))
        elif command == "DeclarePairedDelimiter":
            name, left, right = cursor.take(), cursor.take(), cursor.take()
            self._define(name, Macro(rf"\left{left} #1 \right{right}", ("m",), paired=True))
        elif command in ("newenvironment", "renewenvironment"):
            self._define_environment(cursor)
        elif command == "newtheorem":
            name = cursor.skip_star().take()
            cursor.option()
            self.theorems[name] = cursor.take()
        elif command in _INCLUDES:
            cursor.option()
            for name in cursor.file_names():
                self.include(name, _INCLUDES[command])
        else:
            return None
        return cursor.position

    def _define(self, name: str, macro: Macro, *, replace: bool = True) -> None:
        name = name.strip()
        if (swap := _STAR_SWAP.fullmatch(macro.body)) and swap[1] in self.table:
            macro = self.table[swap[1]]
        # A body that names the macro itself restyles a built-in, through a copy made with \let.
        copies = (self.table.get(command[0]) for command in _COMMAND.finditer(macro.body))
        restyles = name not in self.table and Macro(name + " ") in (macro, *copies)
        if name not in _KEPT and not restyles and (replace or name not in self.table):
            self.table[name] = macro

    def _define_environment(self, cursor: _Cursor) -> None:
        name, signature = cursor.skip_star().take(), cursor.signature()
        opening, closing = cursor.take(), cursor.take()
        if re.search(r"\\begin\s*\{(?:align|equation|eqnarray|gather|multline|displaymath)|\\\[|\$\$", opening):
            self.table[rf"\begin{{{name}}}"] = Macro(opening, signature)
            self.table[rf"\end{{{name}}}"] = Macro(closing)


@dataclass
class _Cursor:
    string: str
    position: int

    def take(self) -> str:
        start, end, self.position = argument(self.string, self.position)
        return self.string[start:end]

    def option(self) -> str | None:
        found = optional_argument(self.string, self.position)
        if found is None:
            return None
        start, end, self.position = found
        return self.string[start:end]

    def skip_star(self) -> _Cursor:
        if star := _STAR.match(self.string, self.position):
            self.position = star.end()
        return self

    def signature(self) -> tuple[str, ...]:
        count, default = (self.option() or "").strip(), self.option()
        signature = ("m",) * (int(count) if re.fullmatch("[1-9]", count) else 0)
        return signature if default is None else (f"o{default}", *signature[1:])

    def file_names(self) -> list[str]:
        if bare := re.compile(r" +([\w./-]+)").match(self.string, self.position):
            self.position = bare.end()
            return [bare[1]]
        return [name.strip() for name in self.take().split(",")]


def _take_arguments(macro: Macro, text: Text, position: int, origin: int) -> tuple[list[Text], int]:
    cursor, arguments = _Cursor(text.string, position), []
    if macro.paired:
        cursor.skip_star().option()
    if macro.opening and text.string.startswith(macro.opening, position):
        cursor.position += len(macro.opening)
    for kind in macro.signature:
        start = end = cursor.position
        if kind == "m":
            start, end, cursor.position = argument(text.string, start)
        elif kind == "s":
            cursor.skip_star()
        elif kind[0] == "u":
            if (found := text.string.find(kind[1:], start, start + 2_000)) >= 0:
                end, cursor.position = found, found + len(kind) - 1
        elif option := optional_argument(text.string, start):
            start, end, cursor.position = option
        else:
            arguments.append(Text.at(kind[1:], origin))
            continue
        arguments.append(text[start:end])
    return arguments, cursor.position


def _spaced(text: Text, origin: int) -> Text:
    """The text, with spaces where it could otherwise fuse with a command's name on either side."""
    space = Text.at(" ", origin)
    before = space if text.string[:1].isalpha() else EMPTY
    after = space if re.search(r"\\[A-Za-z]+$", text.string[-40:]) else EMPTY
    return Text.join((before, text, after))
