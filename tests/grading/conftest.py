import pytest

from derive.grading import Assignment, Problem, collect, grade
from derive.notation import read


@pytest.fixture
def answer(judge, tmp_path):
    def graded(problem, text):
        goal, *given = map(read, problem)
        (tmp_path / "answer.md").write_text(text, encoding="utf-8")
        (submission,) = collect(tmp_path / "answer.md", tmp_path / "staging")
        return grade(submission, Assignment("", (Problem("1", goal, tuple(given)),)), judge, {}).answers[0]

    return graded
