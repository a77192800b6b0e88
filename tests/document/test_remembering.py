import pytest

from derive.document import find_steps, members, read_outline
from derive.document.readings import remembering
from derive.judge.cache import Cache

NOTES = r"""Let $f(x) = x^2$. Then $f(a + b) = a^2 + 2ab + b^2$.

Also $\sum_{k=1}^n k = \frac{n(n+1)}{2}$ and $\unknown{x} = 1$."""


@pytest.fixture
def run(tmp_path, monkeypatch):
    path, texts, read = tmp_path / "notes.tex", [], members.read
    monkeypatch.setattr(members, "read", lambda text, *rest: texts.append(text) or read(text, *rest))

    def steps_and_texts_read(content, cache=Cache(tmp_path)):  # noqa: B008
        path.write_text(content)
        texts.clear()
        with remembering(cache, [path]):
            return [(step.place, step.left, step.right) for step in find_steps(read_outline(path))], list(texts)

    return steps_and_texts_read


def test_an_unchanged_file_is_not_read_again(run):
    steps, texts = run(NOTES)
    assert texts
    assert run(NOTES) == (steps, [])


def test_only_an_edited_member_is_read_again(run):
    run(NOTES)
    edited = "A new first line.\n" + NOTES.replace("n(n+1)", "n(n-1)")
    steps, texts = run(edited)
    assert texts == [r"\frac{n(n-1)}{2}"]
    assert steps == run(edited, cache=None)[0]


def test_a_member_is_read_again_if_its_names_have_changed(run):
    as_a_product, _ = run(r"Let $p = 2$. Then $p(a + b) = c$.")
    edited = r"Let $p(x) = 2x$. Then $p(a + b) = c$."
    steps, _ = run(edited)
    assert (as_a_product[-1][1].term.op, steps[-1][1].term.op) == ("mul", "call")


def test_a_very_long_number_can_be_kept(run):
    assert run("$" + "7" * 900 + "^2 = 1e4000$")[0] == run("$" + "7" * 900 + "^2 = 1e4000$")[0]
