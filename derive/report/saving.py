"""Writing a file so that it is never seen half written."""

import os
import shutil
from contextlib import suppress
from pathlib import Path


def save(path: Path, content: bytes) -> None:
    """After Ctrl-C or a full disk the old file is still there, which click's atomic files do not ensure."""
    draft = path.with_name(f".derive-{os.urandom(8).hex()}.tmp")
    try:
        draft.write_bytes(content)
        with suppress(FileNotFoundError):
            shutil.copymode(path, draft)
        draft.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        with suppress(OSError):
            draft.unlink()
