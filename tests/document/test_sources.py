import json

import pytest

from derive.document import DocumentError, Settings, find_steps, read_outline, stream_steps
from derive.document.source import MAX_FILE_BYTES, read_text

CLEAN = "Déjà vu: let $x > 1$, the “café” case.\n"
CLEAN += "\\begin{align}\n  (x-1)^2 &= x^2 - 2x + 1 \\\\\n  &\\le x^2\n\\end{align}\n"
SAVED = {
    "crlf": CLEAN.replace("\n", "\r\n").encode(),
    "cr": CLEAN.replace("\n", "\r").encode(),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "windows-1252": CLEAN.encode("cp1252"),
    "tabs": CLEAN.replace("  ", "\t").encode(),
    "no-break spaces": CLEAN.replace(" ", "\u00a0").encode(),
    "zero-width spaces": CLEAN.replace("x", "\u200bx").encode(),
    "minus signs": CLEAN.replace("-", "−").encode(),
    "full-width brackets": CLEAN.replace("(", "（").replace(")", "）").encode(),
}


def summary(path):
    return [(step.place.line, step.role, step.statement) for step in find_steps(read_outline(path))]


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, content):
    clean, saved = tmp_path / "clean.tex", tmp_path / "Übung 1.TEX"
    clean.write_text(CLEAN, encoding="utf-8")
    saved.write_bytes(content)
    assert summary(saved) == summary(clean)
    assert [line for line, _, _ in summary(clean)] == [1, 3, 4]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.tex", b"%PDF\0\1\2\xff\xfe", "not a text file"),
        ("a.docx", b"x", "expected a .tex"),
        ("a.ipynb", b"{", "not a Jupyter notebook"),
        ("a.ipynb", b'{"cells": [{"cell_type": "markdown", "source": [1]}]}', "not a Jupyter notebook"),
        ("a.tex", b"% derive: gvien x > 0", "did you mean `given`"),
        ("a.tex", b"\n% derive: given x >\n$1 = 1$", "line 2: cannot read"),
    ],
)
def test_an_unusable_file_is_refused_with_the_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(DocumentError, match=cause):
        find_steps(read_outline(tmp_path / name))


def test_short_utf8_is_not_taken_for_another_encoding(tmp_path):
    text = "name = 1\npoints = 8\ngiven = ['λ ≥ 0']\ngoal = 'λ^2 + 1 ≥ 2λ'\n"
    (tmp_path / "a.txt").write_text(text, encoding="utf-8")
    assert read_text(tmp_path / "a.txt") == text


def test_an_indented_formula_in_brackets_is_no_remark(steps_of):
    assert [step.written for step in steps_of("So\n   (1+x)^2 = (1+x) * (1+x)\n", "a.txt")] == [
        "(1+x)^2 = (1+x) * (1+x)"
    ]


def test_a_file_past_the_limit_is_refused(tmp_path):
    with (tmp_path / "big.tex").open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    with pytest.raises(DocumentError, match="limit"):
        read_outline(tmp_path / "big.tex")


def test_a_notebook_step_has_its_cell_and_the_line_within_it(steps_of):
    cells = [
        {"cell_type": "code", "source": ["print('$1 = 2$')"]},
        {"cell_type": "markdown", "source": "Let $x > 0$."},
        {"cell_type": "markdown", "source": ["Then\n", "$$2x > x$$"]},
    ]
    *_, step = steps = steps_of(json.dumps({"cells": cells}), "notes.ipynb")
    assert (len(steps), step.place.cell, step.place.line, step.place.column) == (2, 3, 2, 6)
    assert [each.text for each in step.hypotheses] == ["x > 0"]


def test_markdown_hides_code_and_prices_and_shows_quoted_mathematics(steps_of):
    text = "```\n$1 = 2$\n```\n`$3 = 4$` costs $5 = or $6.\n\n"
    text += "> $$\n> a + a \\\\\\\\\n> = 2a\n> $$\n\n```math\nb = b\n```\n"
    assert [(step.place.line, step.written) for step in steps_of(text, "a.md")] == [(8, "a + a = 2a"), (12, "b = b")]


def test_a_plain_text_chain_runs_over_lines(steps_of):
    steps = steps_of("Problem 1\nFor y ≥ 1 we get\n  (y + 1)² = y² + 2y + 1\n     ≤ 4y²     (as y is large)\n", "a.txt")
    assert [(step.place.line, step.written) for step in steps[1:]] == [
        (3, "(y + 1)² = y² + 2y + 1"),
        (4, "y² + 2y + 1 ≤ 4y²"),
    ]


def test_settings_beside_the_file_apply(tmp_path, steps_of):
    (tmp_path / "derive.toml").write_text(
        "log_base = 2\ngiven = ['x > 0']\ndismiss = ['1 + 1 = 3']\nmacros = '\\def\\half{1/2}'\n"
    )
    kept, dismissed = steps_of(r"$\log x + \half = \lg x + 1/2$ and $1+1 = 3$")
    assert kept.left.term is kept.right.term
    assert (len(kept.hypotheses), kept.waived, dismissed.waived) == (1, None, "skip")


@pytest.mark.parametrize(
    ("settings", "cause"),
    [("logbase = 2", "did you mean `log_base`"), ("given = 'x > 0'", "list of strings"), ("version = 2", "newer")],
)
def test_a_fault_in_the_settings_is_named(tmp_path, steps_of, settings, cause):
    (tmp_path / "derive.toml").write_text(settings)
    with pytest.raises(DocumentError, match=cause):
        steps_of("$1 = 1$")


COMMENTED = r"""% derive: given t > 0
% derive: skip
\[ t + 1 = 2 = 3 \]
\[ t + 4 = 5 \] % derive: assume
% derive: off
\[ t + 6 = 7 \]
% derive: on
\[ t + 8 = 9 \]
"""


def test_comments_give_and_waive(steps_of):
    steps = steps_of(COMMENTED)
    assert [step.waived for step in steps] == ["skip", "skip", "assume", "skip", None]
    assert [each.text for each in steps[-1].hypotheses] == ["t > 0"]


def test_an_untrusted_file_has_no_say_and_no_reach(tmp_path, steps_of):
    folder = tmp_path / "handed in"
    folder.mkdir()
    (tmp_path / "outside.tex").write_text(r"\def\secret{42}")
    (folder / "link.tex").symlink_to(tmp_path / "outside.tex")
    (folder / "derive.toml").write_text("given = ['t > 9']")
    steps = steps_of(
        r"\input{../outside}\input{link}" + COMMENTED + r"$\secret = 1$", "handed in/a.tex", confined_to=folder
    )
    assert not any(step.waived or step.hypotheses for step in steps)
    assert steps[-1].left.text == r"\secret"
    assert find_steps(read_outline(folder / "a.tex", Settings()))[-1].left.text == "42"


def test_a_step_is_released_only_when_later_text_cannot_change_it(tmp_path):
    path = tmp_path / "notes.tex"
    path.write_text(
        "\\section{One}\n$1 + 1 = 3$. That is false.\n\\[ a = b \\]\n"
        "\\section{Two}\n\\[ + c \\]\n$2 + 2 = 4$\n\\section{Three}\n% derive: given x >\n$x = x$\n"
    )
    steps = stream_steps(read_outline(path))
    assert "calling it false" in next(steps).doubt
    assert "may go on" in next(steps).doubt
    with pytest.raises(DocumentError):
        list(steps)
