"""What an author says about a document outside its mathematics: `derive.toml` and `derive:` comments."""

from __future__ import annotations

import difflib
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from derive.document.source import DocumentError, read_toml

FILE_NAME = "derive.toml"
LOG_BASES = ("e", "2", "10")
_VERSION = 1
_KEYS = {"version": int, "log_base": str, "given": list, "functions": list, "dismiss": list, "macros": str}


@dataclass(frozen=True)
class Settings:
    given: tuple[str, ...] = ()
    log_base: str | None = None
    functions: tuple[str, ...] = ()
    macros: str = ""
    dismiss: tuple[str, ...] = ()
    """Steps to leave alone, each as it is written."""
    confined_to: Path | None = None
    """For a file that is not trusted: its comments and settings are ignored, and only this folder is read."""

    def for_file(self, path: Path) -> Settings:
        """These settings, with those of the `derive.toml` beside the file."""
        file = path.parent / FILE_NAME
        if self.confined_to or not file.is_file():
            return self
        table = _read_table(file)
        return replace(
            self,
            given=(*self.given, *table.get("given", ())),
            log_base=self.log_base or table.get("log_base"),
            functions=(*self.functions, *table.get("functions", ())),
            macros=self.macros + table.get("macros", ""),
            dismiss=(*self.dismiss, *table.get("dismiss", ())),
        )


def suggestion(word: str, known: Iterable[str]) -> str:
    close = difflib.get_close_matches(word, list(known), 1)
    return f"did you mean `{close[0]}`?" if close else f"expected one of {', '.join(known)}"


def _read_table(file: Path) -> dict[str, Any]:
    table = read_toml(file)
    if "log_base" in table:
        table["log_base"] = str(table["log_base"])
        if table["log_base"] not in LOG_BASES:
            raise DocumentError(f"{file}: `log_base` must be one of {', '.join(LOG_BASES)}")
    for key, value in table.items():
        if key not in _KEYS:
            raise DocumentError(f"{file}: unknown key `{key}`; {suggestion(key, _KEYS)}")
        if not isinstance(value, _KEYS[key]) or (isinstance(value, list) and not all(type(v) is str for v in value)):
            kind = {int: "a number", str: "a string", list: "a list of strings"}[_KEYS[key]]
            raise DocumentError(f"{file}: `{key}` must be {kind}")
    if table.get("version", _VERSION) > _VERSION:
        raise DocumentError(f"{file} is for a newer release of derive")
    return table
