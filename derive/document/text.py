"""Strings that remember where each character came from."""

from __future__ import annotations

import re
from array import array
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache

_BRACES = re.compile(r"\\.|[{}]", re.DOTALL)
_SQUARE = re.compile(r"\\.|[{}\]]", re.DOTALL)
_TOKEN = re.compile(r"\s*(\\[A-Za-z]+|\\.|.)", re.DOTALL)
_OPTION = re.compile(r"[ \t]*\[")
_NEARBY = 100
LONGEST_GROUP = 50_000


@dataclass(frozen=True, slots=True)
class Text:
    """A string, and for each of its characters an offset into the source file."""

    string: str
    origins: array[int]

    @staticmethod
    def of(string: str, start: int = 0) -> Text:
        return Text(string, array("i", range(start, start + len(string))))

    @staticmethod
    def at(string: str, origin: int) -> Text:
        """Text that the source does not spell out, such as the body of a macro used at `origin`."""
        return Text(string, array("i", [origin]) * len(string))

    @staticmethod
    def join(parts: Iterable[Text]) -> Text:
        strings, origins = [], array("i")
        for part in parts:
            strings.append(part.string)
            origins.extend(part.origins)
        return Text("".join(strings), origins)

    def __len__(self) -> int:
        return len(self.string)

    def __getitem__(self, span: slice) -> Text:
        return Text(self.string[span], self.origins[span])

    def __add__(self, other: Text) -> Text:
        return Text(self.string + other.string, self.origins + other.origins)

    @property
    def start(self) -> int:
        return self.origins[0]

    def strip(self, characters: str | None = None) -> Text:
        first = len(self.string) - len(self.string.lstrip(characters))
        return self[first : len(self.string.rstrip(characters))]

    def sub(self, pattern: re.Pattern[str], replacement: str | Callable[[re.Match[str]], Text]) -> Text:
        """Like `re.sub`. A replacement string is taken literally, and placed where its match began."""
        parts, done = [], 0
        for match in pattern.finditer(self.string):
            parts.append(self[done : match.start()])
            if isinstance(replacement, str):
                parts.append(Text.at(replacement, self.origins[min(match.start(), len(self) - 1)]))
            else:
                parts.append(replacement(match))
            done = match.end()
        return Text.join([*parts, self[done:]]) if parts else self

    def group(self, match: re.Match[str], name: int | str = 0) -> Text:
        return self[match.start(name) : match.end(name)]

    def rewrite_commands(self, pattern: re.Pattern[str], count: int, rewrite: Callable[[list[Text]], Text]) -> Text:
        """Replace each command that matches, with its `count` arguments, by what `rewrite` makes of them."""
        parts, done = [], 0
        while match := pattern.search(self.string, done):
            parts.append(self[done : match.start()])
            arguments, done = self.arguments(match.end(), count)
            parts.append(rewrite(arguments))
        return Text.join([*parts, self[done:]]) if parts else self

    def arguments(self, position: int, count: int) -> tuple[list[Text], int]:
        found = []
        for _ in range(count):
            start, end, position = argument(self.string, position)
            found.append(self[start:end])
        return found, position


EMPTY = Text.of("")


def closing_brace(string: str, opening: int) -> int | None:
    depth = 0
    for match in _BRACES.finditer(string, opening, opening + _NEARBY):
        depth += {"{": 1, "}": -1}.get(match[0], 0)
        if depth == 0:
            return match.start()
    return _brace_pairs(string).get(opening)


@lru_cache(maxsize=4)
def _brace_pairs(string: str) -> dict[int, int]:
    """Found in one pass, so that many braces that are never closed cost no more than one."""
    pairs, waiting = {}, []
    for match in _BRACES.finditer(string):
        if match[0] == "{":
            waiting.append(match.start())
        elif match[0] == "}" and waiting:
            pairs[waiting.pop()] = match.start()
    return pairs


def argument(string: str, position: int) -> tuple[int, int, int]:
    """The start and end of the TeX argument at `position`, and where reading goes on. Empty if there is none."""
    match = _TOKEN.match(string, position)
    if not match or match[1] == "}":
        return position, position, position
    if match[1] != "{":
        return match.start(1), match.end(), match.end()
    end = closing_brace(string, match.start(1))
    return (position, position, position) if end is None else (match.end(), end, end + 1)


def optional_argument(string: str, position: int) -> tuple[int, int, int] | None:
    """The same for an argument in square brackets."""
    opening = _OPTION.match(string, position)
    if not opening:
        return None
    depth = 0
    for match in _SQUARE.finditer(string, opening.end(), opening.end() + 2_000):
        depth += {"{": 1, "}": -1}.get(match[0], 0)
        if match[0] == "]" and depth == 0:
            return opening.end(), match.start(), match.end()
    return None
