import json
import shutil
import subprocess
from pathlib import Path

import pytest
from click.testing import CliRunner

from derive.cli import main

HEAD = "from derive.notes import Lecture\n"
FIRST = r"""
lecture = Lecture(1, "Squares")
print("a line of the author's own")
square = lecture.lemma("Squares", r"2ab \le a^2 + b^2", id="01.1")
lecture.erratum("E1", "A lost factor.", printed=r"4ab \le a^2 + b^2", correction=square)
"""
SECOND = r"""
from first import square
lecture = Lecture(2, "Means")
lecture.text("This follows from @01.1.")
lecture.claim(r"2x \le x^2 + 1", by=square.at("a = x", "b = 1"), id="02.1")
"""


@pytest.fixture(autouse=True)
def course(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("course").mkdir()
    write("first.py", FIRST)
    write("second.py", SECOND)


def write(name, text):
    Path("course", name).write_text(HEAD + text, "utf-8")


def build(*arguments):
    return CliRunner().invoke(main, ["build", *arguments, "--out", "out", "--timeout", "60", "--jobs", "1"])


def test_json_keeps_errata_apart_and_is_alone_on_stdout():
    result = build("course", "--json")
    first, second = json.loads(result.stdout)["lectures"]
    assert result.exit_code == 0
    assert [(step["id"], step["status"], step["line"]) for step in first["steps"]] == [("01.1", "proved", 5)]
    assert [(step["id"], step["status"]) for step in first["errata"]] == [("E1", "refuted")]
    assert [step["status"] for step in second["steps"]] == ["proved"]


def test_the_book_links_lectures_and_a_handout_only_names_them():
    build("course")
    assert r"\deriveref{1-01.1}{Lemma~1.1}" in Path("out/book.tex").read_text()
    assert "follows from Lemma~1.1." in Path("out/handouts/lecture_02.tex").read_text()
    assert r"\documentclass" not in Path("out/fragments/lecture_02.tex").read_text()


def test_marks_can_be_left_out():
    build("course")
    assert r"\derivemark{proved}" in Path("out/fragments/lecture_01.tex").read_text()
    build("course", "--no-marks")
    assert "derivemark" not in Path("out/fragments/lecture_01.tex").read_text()


def test_a_lecture_that_is_only_imported_is_not_built():
    assert [each["number"] for each in json.loads(build("course/second.py", "--json").stdout)["lectures"]] == [2]


def test_a_false_step_points_at_its_line_and_the_notes_are_still_written():
    write("second.py", SECOND + 'lecture.claim(r"3x \\le x^2 + 1", id="02.2")\n')
    result = build("course")
    assert result.exit_code == 1
    assert "second.py:7:1" in result.stdout
    assert "02.2 claims" in result.stdout
    assert r"\derivemark{refuted}" in Path("out/book.tex").read_text()


def test_an_erratum_that_is_true_fails_the_build():
    write("first.py", FIRST.replace("4ab", "-2ab"))
    result = build("course")
    assert (result.exit_code, "the printed form in E1 is true" in result.stdout) == (1, True)


def test_a_reference_to_no_step_is_a_warning_that_strict_fails_on():
    write("second.py", SECOND.replace("@01.1", "@01.7"))
    result = build("course")
    assert (result.exit_code, "no step has the id 01.7" in result.stdout) == (0, True)
    assert build("course", "--strict").exit_code == 1


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('lecture.claim(r"\\frac{1}{ < 2")', "cannot read the formula"),
        ("lecture.claim(", "not valid Python"),
        ("lecture.claim(missing)", "NameError"),
        ('lecture.claim("x + 1")', "needs a statement"),
    ],
)
def test_a_broken_lecture_is_reported_at_its_line(line, message):
    write("second.py", SECOND + line + "\n")
    result = build("course")
    assert result.exit_code == 2
    assert message in result.stderr
    assert "second.py:7" in result.stderr
    assert "Traceback" not in result.stderr


def test_unusable_paths():
    Path("empty").mkdir()
    Path("notes.tex").write_text("x")
    write("third.py", 'lecture = Lecture(1, "Again")')
    for path, message in [("empty", "no lecture"), ("notes.tex", "derive check"), ("course", "Lecture 1 is in")]:
        result = build(path)
        assert (result.exit_code, message in result.stderr) == (2, True)


def test_pdf_without_tex_says_what_to_install(monkeypatch):
    monkeypatch.setattr(shutil, "which", lambda name: None)
    result = build("course", "--pdf")
    assert (result.exit_code, "TeX Live" in result.stderr) == (2, True)
    assert Path("out/book.tex").exists()


@pytest.mark.skipif(not shutil.which("latexmk"), reason="needs TeX")
def test_a_fragment_needs_only_the_ams_packages():
    build("course")
    body = r"\input{out/fragments/lecture_01}\input{out/fragments/lecture_02}"
    Path("own.tex").write_text(
        r"\documentclass{article}\usepackage{amsmath,amssymb}\begin{document}" + body + r"\end{document}"
    )
    assert subprocess.run(["pdflatex", "-interaction=nonstopmode", "own.tex"], capture_output=True).returncode == 0


@pytest.mark.skipif(not shutil.which("latexmk"), reason="needs TeX")
def test_a_tex_error_in_the_prose_is_named():
    write("second.py", SECOND + 'lecture.text(r"\\nosuchcommand")\n')
    result = build("course/second.py", "--pdf")
    assert (result.exit_code, "Undefined control sequence" in result.stderr) == (2, True)
