"""Whose a file is, from its path in a plain folder or a Canvas or Moodle download."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import PurePosixPath

_CANVAS = re.compile(
    r"(?P<name>[^\W_]+)(?P<late>_LATE|_late)?_(?P<id>\d+)_(?:\d+_(?P<file>.+)|(?P<typed>(?:text|link)\.html))"
)
_CANVAS_ANONYMOUS = re.compile(r"(?P<late>LATE_)?(?P<name>anon)_(?P<id>[A-Za-z0-9]+)_\d+_(?P<file>.+)")
_MOODLE = re.compile(r"(?P<name>[^_]+)_(?P<id>\d+)_assignsubmission_(?:file|onlinetext)(?:_(?P<file>.*))?")


@dataclass(frozen=True, order=True)
class Student:
    name: str
    id: str = ""
    platform: str = ""

    @property
    def key(self) -> str:
        """What the student is called in reports and in the decisions file."""
        return f"{self.name}_{self.id}" if self.id else self.name


@dataclass(frozen=True)
class Ownership:
    student: Student
    inner: tuple[str, ...]
    """The path within the submission."""
    late: bool = False


def owner_of(path: tuple[str, ...], *, platforms: bool = True) -> Ownership:
    top, *rest = path
    if platforms and (match := _MOODLE.fullmatch(top)):
        return Ownership(Student(match["name"], match["id"], "moodle"), tuple(rest) or (match["file"] or top,))
    if platforms and not rest and (match := _CANVAS_ANONYMOUS.fullmatch(top) or _CANVAS.fullmatch(top)):
        name = match["file"] or match["typed"]
        return Ownership(Student(match["name"], match["id"], "canvas"), (name,), bool(match["late"]))
    return Ownership(Student(top), tuple(rest)) if rest else Ownership(Student(PurePosixPath(top).stem), (top,))
