import pytest

from derive.grading import GradingError, check_assignment, read_assignment, read_decisions

PROBLEM = "[[problem]]\nname = 1\npoints = 8\ngiven = ['λ ≥ 0']\ngoal = 'λ^2 + 1 ≥ 2λ'\n"


def assignment(tmp_path, text, encoding="utf-8"):
    (tmp_path / "a.toml").write_bytes(text.encode(encoding))
    return read_assignment(tmp_path / "a.toml")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_an_assignment_as_people_save_it(tmp_path, encoding):
    (clean,), (saved,) = (
        assignment(tmp_path, PROBLEM).problems,
        assignment(tmp_path, PROBLEM.replace("\n", "\r\n"), encoding).problems,
    )
    assert (saved.name, saved.goal, saved.given) == ("1", clean.goal, clean.given)


def test_a_problems_rule_for_marks_overrides_the_assignments(tmp_path):
    (problem,) = assignment(
        tmp_path, "[marks]\nwrong = 0.5\nincomplete = 0.5\n" + PROBLEM + "marks = {wrong = 0.25}"
    ).problems
    assert [problem.mark(kind) for kind in ("correct", "wrong", "incomplete", "missing")] == [8, 2, 4, 0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (PROBLEM + "may_us = []", "did you mean `may_use`"),
        (PROBLEM + "may_use = ['markof']", "did you mean `markov`"),
        (PROBLEM + PROBLEM, "two problems are named 1"),
        ("[[problem]]\nname = 'A'", "`goal` is missing"),
        ("[[problem]]\ngoal = '\\frac{1'", "problem 1: cannot read"),
        ('[[problem]]\ngoal = "\\frac12 < 1"', "single quotes"),
        ("[marks]\nwrong = 5\n" + PROBLEM, "from 0 to 1"),
        ("[marks]\nreview = 1\n" + PROBLEM, "unknown key `review`"),
        ("version = 2\n" + PROBLEM, "version 2"),
        ("title = 'Empty'", "has no"),
    ],
)
def test_mistakes_are_named(tmp_path, text, message):
    with pytest.raises(GradingError, match=message):
        assignment(tmp_path, text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[[problem]]\ngoal = 'x^2 >= x'", "the goal is false.*at x = "),
        ("[[problem]]\ngoal = 'x = x'\ngiven = ['x > 1', 'x < 0']", "contradictory"),
        (PROBLEM + "may_use = ['u^2 >= u']", "may_use is false"),
    ],
)
def test_a_faulty_problem_stops_the_run(tmp_path, judge, text, message):
    with pytest.raises(GradingError, match=message):
        check_assignment(assignment(tmp_path, text), judge)


@pytest.mark.parametrize(
    ("line", "message"), [("problem = 7", "no problem `7`"), ("problem = 1\noutcome = 'corect'", "`correct`")]
)
def test_a_faulty_decision_is_named(tmp_path, line, message):
    (tmp_path / "d.toml").write_text(f"[[decision]]\nstudent = 'ada'\nsubmission = 'abc'\n{line}")
    with pytest.raises(GradingError, match=message):
        read_decisions(tmp_path / "d.toml", assignment(tmp_path, PROBLEM))
