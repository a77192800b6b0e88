import errno
from pathlib import Path

import pytest

from derive.report.saving import save


@pytest.mark.parametrize("failure", [KeyboardInterrupt(), OSError(errno.ENOSPC, "No space left on device")])
def test_a_write_that_is_cut_short_leaves_the_old_file_and_no_other(tmp_path, monkeypatch, failure):
    def write_half(path, content):
        path.write_text("ne")
        raise failure

    path = tmp_path / "marks.csv"
    save(path, b"old")
    monkeypatch.setattr(Path, "write_bytes", write_half)
    with pytest.raises(type(failure)):
        save(path, b"new")
    assert {each.name: each.read_text() for each in tmp_path.iterdir()} == {"marks.csv": "old"}


def test_an_error_names_the_file_that_was_asked_for(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"report\.html"):
        save(tmp_path / "missing" / "report.html", b"")


def test_a_private_file_stays_private(tmp_path):
    path = tmp_path / "marks.csv"
    path.touch(0o600)
    mode = path.stat().st_mode
    save(path, b"new")
    assert (path.stat().st_mode, path.read_text()) == (mode, "new")
