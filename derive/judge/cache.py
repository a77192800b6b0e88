"""Findings kept between runs. Any failure of the store only makes it look empty."""

from __future__ import annotations

import hashlib
import hmac
import json
import os
import secrets
import sqlite3
import threading
import time
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any

_KEPT_SECONDS = 60 * 24 * 3600
_SCHEMA = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = OFF;
CREATE TABLE IF NOT EXISTS signed (key TEXT PRIMARY KEY, finding BLOB, signature TEXT, stored REAL);
CREATE INDEX IF NOT EXISTS signed_by_age ON signed (stored);
"""


def cache_directory() -> Path:
    if chosen := os.environ.get("DERIVE_CACHE_DIR"):
        return Path(chosen)
    from platformdirs import user_cache_path

    return user_cache_path("derive", appauthor=False)


@cache
def code_version() -> str:
    digest = hashlib.sha256()
    for path in sorted(Path(__file__).parents[1].rglob("*")):
        if path.suffix in (".py", ".toml", ".json"):
            digest.update(path.read_bytes())
    return digest.hexdigest()


def _key(question: str) -> str:
    return _signature(code_version(), question.encode(errors="backslashreplace"))


@cache
def _secret() -> bytes:
    """Known to this user alone, and kept outside the cache, so that whoever else writes there cannot sign."""
    from platformdirs import user_state_path

    path, secret = user_state_path("derive", appauthor=False) / "signing-key", secrets.token_bytes(32)
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with open(path, "xb", opener=partial(os.open, mode=0o600)) as file:
            file.write(secret)
    with suppress(OSError):
        if len(kept := path.read_bytes()) == len(secret):
            return kept
    return secret


def _signature(key: str, content: bytes) -> str:
    return hmac.new(_secret(), f"{key}\n".encode() + content, "sha256").hexdigest()


class Cache:
    """Maps a question, as text, to what this user's copy of this version of the code found."""

    def __init__(self, directory: Path) -> None:
        self._path = directory / "findings.sqlite"
        self._connection: sqlite3.Connection | None = None
        self._lock = threading.Lock()

    def get(self, question: str) -> dict[str, Any] | None:
        stored = self.get_bytes(question)
        return json.loads(stored) if stored else None

    def put(self, question: str, finding: dict[str, Any]) -> None:
        self.put_bytes(question, json.dumps(finding).encode())

    def get_bytes(self, question: str) -> bytes | None:
        key = _key(question)
        for content, signature in self._execute("SELECT finding, signature FROM signed WHERE key = ?", key):
            if isinstance(content, bytes) and signature == _signature(key, content):
                return content
        return None

    def put_bytes(self, question: str, content: bytes) -> None:
        key = _key(question)
        self._execute("REPLACE INTO signed VALUES (?, ?, ?, ?)", key, content, _signature(key, content), time.time())

    def close(self) -> None:
        with self._lock:
            self._disconnect()

    def _execute(self, statement: str, *values: object) -> list[Any]:
        with self._lock:
            try:
                return self._connect().execute(statement, values).fetchall()
            except (sqlite3.OperationalError, OSError):
                self._disconnect()
            except sqlite3.DatabaseError:
                # The file is corrupt: start a new one.
                self._disconnect()
                with suppress(OSError):
                    self._path.unlink()
            return []

    def _connect(self) -> sqlite3.Connection:
        if self._connection is None:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            self._connection = sqlite3.connect(self._path, timeout=0.1, isolation_level=None, check_same_thread=False)
            self._connection.executescript(_SCHEMA)
            self._connection.execute("DELETE FROM signed WHERE stored < ?", (time.time() - _KEPT_SECONDS,))
        return self._connection

    def _disconnect(self) -> None:
        if self._connection is not None:
            self._connection.close()
            self._connection = None
