import pytest

from derive.document import Settings, check_steps, find_steps, read_outline


@pytest.fixture
def steps_of(tmp_path):
    def steps(text, name="notes.tex", regions=(), **settings):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return find_steps(read_outline(path, Settings(**settings)), regions)

    return steps


@pytest.fixture
def check(steps_of, judge, monkeypatch):
    monkeypatch.setenv("DERIVE_DEBUG", "1")
    return lambda *arguments, **settings: check_steps(steps_of(*arguments, **settings), judge)
