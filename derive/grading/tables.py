"""The TOML files that a teacher writes, with a message that names each mistake."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from derive.document.settings import suggestion
from derive.document.source import DocumentError, read_toml

VERSION = 1
NUMBER = (int, float)
NAME = (str, int)
_KINDS = {str: "a string", int: "a number", float: "a number", list: "a list", dict: "a table"}

Kinds = Mapping[str, tuple[type, ...]]


class GradingError(ValueError):
    """Something of the teacher's that cannot be used. Nothing that a student wrote raises this."""


def read_table(path: Path, kinds: Kinds) -> dict[str, Any]:
    try:
        table = read_toml(path)
    except DocumentError as error:
        raise GradingError(str(error)) from error
    version = table.pop("version", VERSION)
    if version != VERSION:
        raise GradingError(f"{path} has version {version!r}, and this release of derive reads version {VERSION}")
    return checked(table, kinds, str(path))


def checked(table: object, kinds: Kinds, where: str, required: Collection[str] = ()) -> dict[str, Any]:
    if not isinstance(table, dict):
        raise GradingError(f"{where}: expected a table of keys and values")
    for key, value in table.items():
        if key not in kinds:
            raise GradingError(f"{where}: unknown key `{key}`; {suggestion(key, kinds)}")
        if type(value) not in kinds[key]:
            raise GradingError(f"{where}: `{key}` must be {_KINDS[kinds[key][0]]}")
    for key in required:
        if key not in table:
            raise GradingError(f"{where}: `{key}` is missing")
    return table
