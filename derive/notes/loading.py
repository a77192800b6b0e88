"""Running lecture files. They are programs, and import one another's theorems as any Python modules do."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.machinery import SourceFileLoader
from importlib.util import module_from_spec, spec_from_loader
from pathlib import Path
from types import ModuleType

from derive.notes.lecture import Lecture
from derive.notes.origin import LectureError


def lecture_files(paths: Sequence[Path]) -> list[Path]:
    """The files named, and the Python files in the folders named, but for those that begin with `_` or a dot."""
    files = [file for path in paths for file in (sorted(path.glob("[!_.]*.py")) if path.is_dir() else [path])]
    for file in files:
        if file.suffix != ".py":
            raise LectureError(f"{file} is not a Python file; `derive check` reads LaTeX and Markdown")
    return list(dict.fromkeys(file.resolve() for file in files))


def load(files: Sequence[Path]) -> list[Lecture]:
    """The lectures that these files make, in order of number. One that a file only imports is left out."""
    lectures: dict[int, Lecture] = {}
    for folder in dict.fromkeys(file.parent for file in files):
        with _importing_from(folder):
            made = [each for file in files if file.parent == folder for each in _lectures_of(file)]
        for lecture in made:
            if (other := lectures.setdefault(lecture.number, lecture)) is not lecture:
                raise LectureError(f"Lecture {lecture.number} is in {other.origin.path} and {lecture.origin.path}")
    if not lectures:
        raise LectureError("found no lecture: a lecture file keeps a `Lecture(number, title)` in a global variable")
    return [lectures[number] for number in sorted(lectures)]


def _lectures_of(file: Path) -> list[Lecture]:
    module = sys.modules.get(file.stem)
    if module is None or _file_of(module) != file:
        module = _run(file)
    return [each for each in vars(module).values() if isinstance(each, Lecture) and Path(each.origin.path) == file]


def _run(file: Path) -> ModuleType:
    # A file may be called like a module that is already loaded, such as `random.py`.
    name = f"_lecture_{file.stem}" if file.stem in sys.modules else file.stem
    loader = SourceFileLoader(name, str(file))
    spec = spec_from_loader(name, loader)
    if spec is None:
        raise LectureError(f"cannot run {file}")
    module = sys.modules[name] = module_from_spec(spec)
    loader.exec_module(module)
    return module


@contextmanager
def _importing_from(folder: Path) -> Iterator[None]:
    """Afterwards the folder's modules are forgotten, so that another load sees edits and other folders."""
    loaded, wrote_bytecode = set(sys.modules), sys.dont_write_bytecode
    sys.path.insert(0, str(folder))
    # Python takes bytecode for current if the source kept its size within a second, as after changing a digit.
    sys.dont_write_bytecode = True
    try:
        yield
    finally:
        sys.dont_write_bytecode = wrote_bytecode
        sys.path.remove(str(folder))
        for name in set(sys.modules) - loaded:
            if _file_of(sys.modules[name]).parent == folder:
                del sys.modules[name]


def _file_of(module: ModuleType) -> Path:
    return Path(getattr(module, "__file__", None) or "")
