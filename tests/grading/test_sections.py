import pytest

from derive.document import read_outline
from derive.grading import Problem
from derive.grading.sections import find_sections
from derive.notation import read


def sections(tmp_path, name, text, names=("1", "2")):
    (tmp_path / name).write_text(text, encoding="utf-8")
    return find_sections(read_outline(tmp_path / name), [Problem(each, read("x = x")) for each in names])


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.tex", "\\section*{Problem 1}\nfirst\n\\section*{Problem 2}\nsecond"),
        ("a.tex", "\\paragraph{Solution to Exercise 2.} second\n\n\\paragraph{Solution to Exercise 1.} first"),
        ("a.tex", "\\begin{enumerate}\n\\item first\n\\item second\n\\end{enumerate}"),
        ("a.tex", "\\textbf{1.} first\n\n\\textbf{2.} second"),
        ("a.md", "# Homework 2\n## Q1\nfirst\n## Q2\nsecond"),
        ("a.md", "## Problem One\nfirst\n## Problem II: harder\nsecond"),
        ("a.md", "## Exercise 3.1\nfirst\n## Exercise 3.2\nsecond"),
        ("a.md", "## Problem 1\n1. a step\n2. first\n\n### Lemma 2\nmore\n## Problem 2\nsecond"),
        ("a.txt", "1) first\n\n2) second"),
    ],
)
def test_answers_are_found(tmp_path, name, text):
    found = {each.problem.name: text[each.start : each.end] for each in sections(tmp_path, name, text)}
    assert "first" in found["1"] and "second" not in found["1"]
    assert "second" in found["2"] and "first" not in found["2"]


def test_parts_have_names_of_their_own(tmp_path):
    text = "## Problem 1\n**(a)** first\n\n**(b)** second\n## Problem 2\nthird"
    assert [each.problem.name for each in sections(tmp_path, "a.md", text, ("1a", "1b", "2"))] == ["1a", "1b", "2"]


def test_a_file_may_be_named_after_its_problem(tmp_path):
    assert [each.problem.name for each in sections(tmp_path, "hw_problem2.md", "text")] == ["2"]


def test_automatic_numbers_with_one_left_out_are_in_doubt(tmp_path):
    (section,) = sections(tmp_path, "a.tex", "\\begin{enumerate}\n\\item text\n\\end{enumerate}")
    assert section.doubt
