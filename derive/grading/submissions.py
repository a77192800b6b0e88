"""Sorting a folder or a zip into submissions. Each is copied to a folder of its own, which confines its look-ups."""

from __future__ import annotations

import hashlib
import os
import stat
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import partial
from io import BytesIO, FileIO
from pathlib import Path, PurePosixPath
from typing import IO

from derive.document import SUFFIXES
from derive.grading.names import Student, owner_of
from derive.grading.tables import GradingError

MOST_BYTES = 50_000_000
"""In one submission, once unpacked."""
MOST_FILES = 500
"""In one submission."""
MOST_ENTRIES = 200_000
"""In the whole class."""
MOST_CLASS_BYTES = 5_000_000_000

_COPIED = (*SUFFIXES, ".sty", ".cls", ".zip")
_LITTER = ("__MACOSX", "Thumbs.db", "desktop.ini", "__pycache__")
_DAMAGE = (OSError, ValueError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error)


@dataclass(frozen=True)
class _Entry:
    path: tuple[str, ...]
    size: int
    open: Callable[[], IO[bytes]]
    refusal: str | None = None

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.path[-1]).suffix.lower()


@dataclass
class Submission:
    student: Student
    path: str
    """The file or folder, as it is called in the class's folder or zip."""
    folder: Path
    late: bool = False
    fingerprint: str = ""
    documents: list[Path] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)
    """Files that may hold work but were not read, each with the reason."""


def collect(source: Path, staging: Path, *, one: bool = False, leave_out: Collection[Path] = ()) -> list[Submission]:
    """With `one`, all of `source` is a single student's. `staging` is an empty folder."""
    too_many = False
    with ExitStack() as stack:
        try:
            if source.is_dir():
                entries = list(_in_folder(source, {path.resolve() for path in leave_out}))
                too_many = len(entries) > MOST_ENTRIES
            elif source.suffix.lower() == ".zip":
                archive = stack.enter_context(zipfile.ZipFile(source))
                too_many = len(archive.infolist()) > MOST_ENTRIES
                entries = [] if too_many else _unwrapped(list(_in_zip(archive)))
            else:
                entries = [_Entry((source.name,), source.stat().st_size, partial(FileIO, source))]
        except _DAMAGE as error:
            raise GradingError(f"cannot read {source}: {getattr(error, 'strerror', None) or error}") from error
        sizes = (min(entry.size, MOST_BYTES) for entry in entries if entry.suffix in _COPIED)
        if too_many or sum(sizes) > MOST_CLASS_BYTES:
            raise GradingError(
                f"{source} is past the limit of {MOST_ENTRIES:,} files or {MOST_CLASS_BYTES // 10**9} GB"
            )
        if one:
            name = source.resolve().name
            entries = [replace(entry, path=(name, *entry.path)) for entry in entries or [_empty_folder(("",))]]
        if not entries:
            raise GradingError(f"{source} holds no submissions")
        return list(_staged(entries, staging))


def _staged(entries: list[_Entry], staging: Path) -> Iterator[Submission]:
    # A few names that only look like a platform's, such as hw_1_2_ann.tex, must not be merged into one student.
    recognised = sum(bool(owner_of(entry.path).student.platform) for entry in entries)
    identities = {owner_of(entry.path).student for entry in entries}
    platforms = 2 * recognised > len(entries) and not _one_name_for_all(identities, entries)
    groups: dict[Student, list[_Entry]] = defaultdict(list)
    for entry in sorted(entries, key=lambda each: each.path):
        groups[owner_of(entry.path, platforms=platforms).student].append(entry)
    for number, (student, own) in enumerate(sorted(groups.items())):
        owners = [owner_of(entry.path, platforms=platforms) for entry in own]
        main = min(own, key=lambda entry: entry.suffix not in SUFFIXES)
        submission = Submission(student, main.path[0], staging / str(number), any(each.late for each in owners))
        _Copier(submission).copy_all(replace(e, path=owner.inner) for e, owner in zip(own, owners, strict=True))
        yield submission


def _one_name_for_all(students: set[Student], entries: list[_Entry]) -> bool:
    names = {student.name for student in students if student.platform == "canvas"}
    return len(entries) > 1 and len(names) == 1 and names != {"anon"}


class _Copier:
    def __init__(self, submission: Submission) -> None:
        self.submission, self.digest = submission, hashlib.sha256()
        self.bytes_left, self.files_left = MOST_BYTES, MOST_FILES

    def copy_all(self, entries: Iterable[_Entry], *, nested: bool = False) -> None:
        # Sources come first, so that a large scan beside them does not use up the allowance.
        for entry in sorted(entries, key=lambda each: each.suffix not in _COPIED):
            self.files_left -= 1
            if self.files_left < 0:
                self.submission.unread.append(f"only the first {MOST_FILES} files were looked at")
                break
            try:
                refusal = entry.refusal or self._copy(entry, nested)
            except _DAMAGE as error:
                refusal = f"it could not be unpacked ({type(error).__name__})"
            if refusal:
                self.submission.unread.append(": ".join(filter(None, ("/".join(entry.path), refusal))))
        self.submission.fingerprint = self.digest.hexdigest()[:12]

    def _copy(self, entry: _Entry, nested: bool) -> str | None:
        """The reason why the file is not read, if it is not."""
        if entry.size > self.bytes_left:
            self.digest.update(str(entry.size).encode())
            return f"the submission is past the limit of {MOST_BYTES // 10**6} MB"
        with entry.open() as stream:
            content = stream.read(entry.size)
        self.bytes_left -= len(content)
        self.digest.update(content)
        if entry.suffix not in _COPIED or (nested and entry.suffix == ".zip"):
            return "derive reads only .tex, .md, .txt and .ipynb files"
        if entry.suffix == ".zip":
            with zipfile.ZipFile(BytesIO(content)) as archive:
                self.copy_all(_in_zip(archive), nested=True)
            return None
        target = self.submission.folder.joinpath(*entry.path)
        if target.exists():
            return "another file has the same name"
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(content)
        if entry.suffix in SUFFIXES:
            self.submission.documents.append(target)
        return None


def _is_litter(name: str) -> bool:
    return name in _LITTER or (name.startswith(".") and name != "..")


def _empty_folder(path: tuple[str, ...]) -> _Entry:
    return _Entry(path, 0, BytesIO, "the folder is empty")


def _in_folder(root: Path, leave_out: set[Path]) -> Iterator[_Entry]:
    found = set()
    for folder, folders, files in os.walk(root):
        here = Path(folder)
        folders[:] = [name for name in folders if not _is_litter(name) and (here / name).resolve() not in leave_out]
        links = [name for name in folders if (here / name).is_symlink()]
        for path in (here / name for name in (*files, *links) if not _is_litter(name)):
            status, inner = path.lstat(), path.relative_to(root).parts
            is_plain = stat.S_ISREG(status.st_mode)
            if not (is_plain and path.resolve() in leave_out):
                found.add(inner[0])
                refusal = None if is_plain else "links and special files are not followed"
                yield _Entry(inner, status.st_size, partial(FileIO, path), refusal)
    for path in root.iterdir():
        if path.is_dir() and path.name not in found and not _is_litter(path.name) and path.resolve() not in leave_out:
            yield _empty_folder((path.name, ""))


def _in_zip(archive: zipfile.ZipFile) -> Iterator[_Entry]:
    members = archive.infolist()
    paths = [
        tuple(part for part in each.filename.replace("\\", "/").split("/") if part not in ("", ".")) for each in members
    ]
    parents = {path[:length] for path in paths for length in (1, 2) if length < len(path)}
    for member, path in zip(members, paths, strict=True):
        if not path or any(map(_is_litter, path)):
            continue
        if member.is_dir():
            if len(path) == 1 and path not in parents:
                yield _empty_folder((*path, ""))
            continue
        refusal = None
        if ".." in path or any(":" in part[:2] for part in path):
            path, refusal = tuple(part for part in path if part != "..") or ("_",), "its path leads out of the zip"
        elif stat.S_ISLNK(member.external_attr >> 16):
            refusal = "links and special files are not followed"
        elif member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            refusal = "its compression method is not supported"
        yield _Entry(path, member.file_size, partial(archive.open, member), refusal)


def _unwrapped(entries: list[_Entry]) -> list[_Entry]:
    """A zip of a folder holds that one folder."""
    wrapped = len({entry.path[0] for entry in entries}) == 1 and all(len(entry.path) > 1 for entry in entries)
    if wrapped and all(entry.path[1] for entry in entries) and not owner_of(entries[0].path).student.platform:
        return [replace(entry, path=entry.path[1:]) for entry in entries]
    return entries
