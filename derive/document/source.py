"""A file as text, and the places in it."""

from __future__ import annotations

import json
import re
import tomllib
import unicodedata
from bisect import bisect_right
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from derive.document.text import Text

SUFFIXES = (".tex", ".ltx", ".md", ".markdown", ".rmd", ".qmd", ".txt", ".ipynb")
MAX_FILE_BYTES = 10_000_000
MAX_NOTEBOOK_BYTES = 100_000_000

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]
_INVISIBLE = re.compile("[\u200b-\u200f\u2060\ufeff\u00ad]")
_LOOK_ALIKES = str.maketrans(
    {
        **{chr(code): chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)},
        **dict.fromkeys("\t\f\u00a0\u2002\u2003\u2007\u2009\u200a\u202f\u3000", " "),
        **dict.fromkeys("\u2010\u2011\u2012\u2013\u2212", "-"),
        **dict.fromkeys("‘’′", "'"),
        **dict.fromkeys("“”", '"'),
        "。": ".",
    }
)


class DocumentError(ValueError):
    """A file that cannot be used. The message names the file and the cause."""


@dataclass(frozen=True, order=True)
class Place:
    offset: int
    line: int
    column: int
    cell: int | None = None

    def __str__(self) -> str:
        return f"line {self.line}" if self.cell is None else f"cell {self.cell}, line {self.line}"


@dataclass(frozen=True)
class Source:
    path: Path
    text: str
    cells: tuple[tuple[int, int], ...] = ()
    """For a notebook, the offset at which each Markdown cell starts, and its number among all cells."""

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.text))]

    def place(self, offset: int) -> Place:
        line = bisect_right(self._line_starts, offset)
        column = offset - self._line_starts[line - 1] + 1
        if not self.cells:
            return Place(offset, line, column)
        start, cell = self.cells[bisect_right(self.cells, offset, key=lambda entry: entry[0]) - 1]
        return Place(offset, line - bisect_right(self._line_starts, start) + 1, column, cell)

    def line_at(self, offset: int) -> str:
        start = self._line_starts[bisect_right(self._line_starts, offset) - 1]
        end = self.text.find("\n", start)
        return self.text[start : end if end >= 0 else None]

    def typed(self) -> Text:
        """The text with the characters that word processors put in turned into those that the author typed."""
        return Text.of(self.text.translate(_LOOK_ALIKES)).sub(_INVISIBLE, "")


def load_source(path: Path) -> Source:
    if path.suffix.lower() != ".ipynb":
        return Source(path, read_text(path))
    content = read_text(path, MAX_NOTEBOOK_BYTES)
    try:
        cells = json.loads(content)["cells"]
        markdown = [
            (number, _with_plain_line_ends("".join(cell["source"])) + "\n\n")
            for number, cell in enumerate(cells, 1)
            if cell["cell_type"] == "markdown"
        ]
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise DocumentError(f"{path} is not a Jupyter notebook: {error}") from error
    starts, length = [], 0
    for number, text in markdown:
        starts.append((length, number))
        length += len(text)
    if length > MAX_FILE_BYTES:
        raise DocumentError(f"{path} holds more than the limit of {MAX_FILE_BYTES // 10**6} MB of Markdown")
    return Source(path, "".join(text for _, text in markdown), tuple(starts))


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    from charset_normalizer import from_bytes

    try:
        if path.stat().st_size > limit:
            raise DocumentError(f"{path} is larger than the limit of {limit // 10**6} MB")
        if not path.is_file():
            raise DocumentError(f"{path} is not a regular file")
        content = path.read_bytes()
    except OSError as error:
        raise DocumentError(f"cannot read {path}: {error.strerror}") from error
    # Formulas look like noise to the detector, so no text is refused for being untidy, and valid UTF-8 wins.
    matches = from_bytes(content, cp_isolation=_ENCODINGS, threshold=10.0, preemptive_behaviour=False)
    decoded = next((match for match in matches if "utf_8" in match.could_be_from_charset), matches.best())
    if decoded is None or "\0" in str(decoded):
        raise DocumentError(f"{path} is not a text file")
    return unicodedata.normalize("NFC", _with_plain_line_ends(str(decoded)))


def read_toml(path: Path) -> dict[str, Any]:
    source = Source(path, read_text(path))
    try:
        # Curly quotes are text in a valid file, as in a title, and stand for straight ones only in a broken one.
        with suppress(tomllib.TOMLDecodeError):
            return tomllib.loads(source.text)
        return tomllib.loads(source.typed().string)
    except tomllib.TOMLDecodeError as error:
        hint = " (write LaTeX between single quotes)" if "\\" in source.text else ""
        raise DocumentError(f"{path} is not valid TOML: {error}{hint}") from error
    except (ValueError, RecursionError) as error:
        raise DocumentError(f"{path}: a value is too large or nested too deeply") from error


def _with_plain_line_ends(text: str) -> str:
    return re.sub(r"\r\n?", "\n", text)
