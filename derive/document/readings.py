"""Formulas that were read in the last run, so that after an edit only the changed ones are read again."""

import pickle
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import wraps
from pathlib import Path
from typing import ParamSpec, TypeVar, cast

from derive.judge.cache import Cache
from derive.notation import ReadError, Vocabulary, learn, read
from derive.terms import Term

Arguments = ParamSpec("Arguments")
Reading = TypeVar("Reading")


@dataclass
class _Memory:
    earlier: dict[Hashable, object]
    used: dict[Hashable, object] = field(default_factory=dict)


_memory: _Memory | None = None


@contextmanager
def remembering(cache: Cache | None, paths: Sequence[Path]) -> Iterator[None]:
    """The cache gives back only what this user's copy of this code signed, so it is safe to unpickle."""
    global _memory
    name = f"readings of {[str(path.absolute()) for path in paths]}"
    stored = cache.get_bytes(name) if cache else None
    _memory = memory = _Memory(pickle.loads(stored) if stored else {})
    try:
        yield
    finally:
        _memory = None
    if cache and not memory.used.keys() <= memory.earlier.keys():
        cache.put_bytes(name, pickle.dumps(memory.used))


def remembered(reader: Callable[Arguments, Reading]) -> Callable[Arguments, Reading]:
    """For a function of its arguments alone. Those and its result must be immutable."""

    @wraps(reader)
    def recall(*args: Arguments.args, **options: Arguments.kwargs) -> Reading:
        memory = _memory
        if memory is None:
            return reader(*args, **options)
        key = (reader.__qualname__, *args, *options.items())
        if key not in memory.used:
            memory.used[key] = memory.earlier[key] if key in memory.earlier else reader(*args, **options)
        return cast(Reading, memory.used[key])

    return recall


@remembered
def learned_from(texts: tuple[str, ...], syntax: str, vocabulary: Vocabulary) -> Vocabulary:
    return learn(texts, syntax, vocabulary)


@remembered
def read_if_possible(text: str, syntax: str, vocabulary: Vocabulary) -> Term | None:
    try:
        return read(text, syntax, vocabulary)
    except ReadError:
        return None
