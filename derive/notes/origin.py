"""Where in a lecture file something was written."""

from __future__ import annotations

import inspect
import linecache
from dataclasses import dataclass
from types import FrameType


class LectureError(ValueError):
    """A lecture asks for something that cannot be done. A false step is a verdict, never this error."""


@dataclass(frozen=True)
class Origin:
    path: str
    line: int

    @property
    def source(self) -> str:
        return linecache.getline(self.path, self.line).rstrip("\n")

    @property
    def column(self) -> int:
        return len(self.source) - len(self.source.lstrip()) + 1


def caller() -> Origin:
    """The nearest line on the stack that lies outside this package."""
    frame: FrameType | None = inspect.currentframe()
    while frame and frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
    return Origin(frame.f_code.co_filename, frame.f_lineno) if frame else Origin("", 0)
