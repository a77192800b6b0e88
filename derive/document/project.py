"""The files around a LaTeX file that define its macros: its inputs, its packages and its root document."""

import os
import re
from pathlib import Path

from derive.document.macros import Macros
from derive.document.packages import PACKAGES
from derive.document.source import DocumentError, read_text
from derive.document.text import Text

MAX_FILES = 200
_LEVELS_UP = 4
_COMMENT = re.compile(r"(?<!\\)((?:\\\\)*)%[^\n]*\n?")
_CLASS = re.compile(r"\\documentclass(?!\s*(?:\[[^\]]*\])?\s*\{(?:subfiles|standalone)\})")
_BODY = re.compile(r"\\begin\s*\{document\}")
_INCLUDES_BY_MACRO = re.compile(r"\\(?:input|include)\s*\{[^{}]*[#\\]|\\foreach")
_INCLUDED = re.compile(r"\\(?:input|include|subfile|import|subimport)\b[^\n]*")


def without_comments(text: Text) -> Text:
    return text.sub(_COMMENT, lambda match: text.group(match, 1) + Text.at(" ", text.origins[match.end() - 1]))


class Project:
    """Loads macros for one file. With `confined_to`, nothing outside that folder is opened."""

    def __init__(self, path: Path, confined_to: Path | None) -> None:
        self.macros = Macros(self._include)
        self._path = path.resolve()
        self._limit = confined_to.resolve() if confined_to else None
        self._folders = [folder for folder in self._path.parents[: _LEVELS_UP + 1] if self._allowed(folder)]
        self._seen = {self._path}

    def load_root(self, text: str) -> None:
        """For a file with no preamble of its own, learn the preamble of the document that includes it."""
        if not _CLASS.search(text) and (root := self._find_root()):
            path, content = root
            self._folders.insert(0, path.parent)
            self._seen.add(path)
            self.macros.expand(Text.of(_BODY.split(content)[0]))
            for name in re.findall(r"\\input\s*\{([^{}]*(?:macro|def|command|notation)[^{}]*)\}", content):
                self._include(name, ".tex")
            self.macros.runaways.clear()

    def _find_root(self) -> tuple[Path, str] | None:
        """The nearest document that names the file, or failing that, one that seems to include it indirectly."""
        named = re.compile(rf"[{{/ ]{re.escape(self._path.stem)}(?:\.tex)?\s*\}}")
        indirect = []
        for folder in self._folders:
            below = self._path.relative_to(folder).parts[:-1]
            for path in sorted(folder.glob("*.[tT][eE][xX]"))[:MAX_FILES]:
                content = self._read(path) if path != self._path else ""
                if not _CLASS.search(content) and not _BODY.search(content):
                    continue
                if named.search("\n".join(_INCLUDED.findall(content))):
                    return path, content
                if (below and f"{below[0]}/" in content) or _INCLUDES_BY_MACRO.search(content):
                    indirect.append((path, content))
        return indirect[0] if indirect and not self._limit else None

    def _include(self, name: str, suffix: str) -> None:
        if len(self._seen) > MAX_FILES or not re.fullmatch(r"[^\\#\0]{1,200}", name):
            return
        file = Path(name if name.endswith(suffix) or Path(name).suffix in (".sty", ".tex") else name + suffix)
        # Paths in old projects are often dead, while the file itself still lies close by.
        for path in (folder / relative for relative in (file, file.name) for folder in self._folders):
            if os.path.isfile(path) and self._allowed(path):
                if path.resolve() not in self._seen:
                    self._seen.add(path.resolve())
                    self.macros.expand(Text.of(self._read(path)))
                return
        if suffix == ".sty" and name in PACKAGES:
            self.macros.expand(Text.of(PACKAGES[name]))

    def _allowed(self, path: Path) -> bool:
        return self._limit is None or path.resolve().is_relative_to(self._limit)

    def _read(self, path: Path) -> str:
        try:
            return _COMMENT.sub(r"\1 ", read_text(path)) if self._allowed(path) else ""
        except DocumentError:
            return ""
