"""A file of any kind as a list of blocks."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import TypeGuard

from derive.document.blocks import Block, Heading, Math
from derive.document.directives import DIRECTIVE, Directive, directives_in
from derive.document.latex import LatexScanner, longest_formula, without_verbatim
from derive.document.macros import Macros
from derive.document.markdown import markdown_blocks, without_code
from derive.document.plaintext import plain_blocks
from derive.document.project import Project, without_comments
from derive.document.settings import Settings
from derive.document.source import SUFFIXES, DocumentError, Source, load_source
from derive.document.text import Text

_MARKED_UP = re.compile(r"\$[^$\n]*[\\=^][^$\n]*\$|\\\[|\\begin\{")
_ESCAPED = re.compile(r"\\.")
_MOST_WARNINGS = 20


@dataclass(frozen=True)
class Outline:
    source: Source
    settings: Settings
    macros: Macros
    blocks: list[Block]
    directives: list[Directive]
    warnings: list[str]

    @property
    def headings(self) -> list[Heading]:
        return [block for block in self.blocks if isinstance(block, Heading)]


def read_outline(path: Path, settings: Settings | None = None) -> Outline:
    suffix = path.suffix.lower()
    if suffix not in SUFFIXES:
        raise DocumentError(f"cannot check {path}: expected a .tex, .md, .txt or .ipynb file")
    source = load_source(path)
    settings = (settings or Settings()).for_file(path)
    text = source.typed()
    project = Project(path, settings.confined_to)
    macros = project.macros
    unclosed: list[tuple[str, int]] = []
    macros.expand(Text.of(settings.macros))
    if suffix in (".tex", ".ltx"):
        text = without_comments(without_verbatim(text))
        project.load_root(text.string)
        scanner = LatexScanner(macros.expand(text), macros.theorems)
        blocks = list(scanner.blocks())
        unclosed = scanner.unclosed
    elif suffix == ".txt" and not _MARKED_UP.search(text.string):
        blocks = list(plain_blocks(text.sub(DIRECTIVE, "")))
    else:
        macros = Macros(table=macros.table)
        blocks = list(markdown_blocks(macros.expand(without_code(text).sub(DIRECTIVE, "")), unclosed))
    problems = [(offset, _unclosed(opening, len(source.text) - offset)) for opening, offset in unclosed]
    problems += [(block.text.start, "this formula has unbalanced braces") for block in blocks if _is_unbalanced(block)]
    problems += [(offset, f"`{name}` expands past the limit") for name, offset in macros.runaways.items()]
    warnings = [f"{source.place(offset)}: {problem}" for offset, problem in sorted(problems)[:_MOST_WARNINGS]]
    return Outline(source, settings, macros, blocks, [] if settings.confined_to else directives_in(source), warnings)


def _unclosed(opening: str, characters_left: int) -> str:
    if characters_left > (limit := longest_formula(opening)):
        return f"`{opening}` is not closed within {limit:,} characters"
    return f"`{opening}` is never closed"


def _is_unbalanced(block: Block) -> TypeGuard[Math]:
    if not isinstance(block, Math) or block.syntax != "latex":
        return False
    unescaped = _ESCAPED.sub("", block.text.string)
    return unescaped.count("{") != unescaped.count("}")
