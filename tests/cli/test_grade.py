import csv
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from derive.cli import main

EXAMPLES = Path(__file__).parents[2] / "examples"
ASSIGNMENT = "title = 'Squares'\n[[problem]]\ngoal = 'a^2 + b^2 >= 2*a*b'\n"
RIGHT = r"$$a^2 + b^2 = 2ab + (a-b)^2 \ge 2ab$$"
LEAP = r"$$a^2 + b^2 = b^2 + a^2 \ge 2ba = 2ab$$"


def run(assignment, submissions, out, *options):
    arguments = ["grade", assignment, submissions, "--out", out, "--json", "--timeout", "15", *options]
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.stderr
    return {each["student"]: each for each in json.loads(result.stdout)["submissions"]}


def grade(folder, files, *options):
    (folder / "a.toml").write_text(ASSIGNMENT)
    for name, text in files.items():
        (folder / "class" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "class" / name).write_text(text, encoding="utf-8")
    return run(folder / "a.toml", folder / "class", folder / "out", *options)


def outcomes(graded):
    return {student: [problem["outcome"] for problem in each["problems"]] for student, each in graded.items()}


def rows(path):
    return list(csv.reader(path.read_text(encoding="utf-8-sig").splitlines()))


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    out = tmp_path_factory.mktemp("graded")
    return run(EXAMPLES / "class/assignment.toml", EXAMPLES / "class/submissions", out, "--jobs", "2"), out


def test_the_example_class(example):
    graded, out = example
    assert outcomes(graded) == {
        "ada": ["correct", "correct"],
        "ben": ["correct", "wrong"],
        "cleo": ["review", "wrong"],
        "dai": ["incomplete", "correct"],
    }
    assert graded["ben"]["problems"][1]["first_error"]["line"] == 14
    assert [row[-2] for row in rows(out / "marks.csv")] == ["Total", "15", "12", "", "7"]


def test_outcomes_depend_on_neither_jobs_nor_the_cache(example, tmp_path):
    again = run(EXAMPLES / "class/assignment.toml", EXAMPLES / "class/submissions", tmp_path, "-j", "1", "--no-cache")
    assert outcomes(again) == outcomes(example[0])


def test_feedback_holds_nothing_of_another_student(example):
    page = (example[1] / "feedback/ben.html").read_text(encoding="utf-8")
    assert "likely repair" in page
    assert not re.search(r"\b(ada|cleo|dai|students)\b", page)


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_the_report_in_a_browser(example, tmp_path):
    browser = ["chromium", "--headless", "--no-sandbox", "--disable-gpu", f"--user-data-dir={tmp_path}", "--dump-dom"]
    page = subprocess.run([*browser, (example[1] / "report.html").as_uri()], capture_output=True, text=True).stdout
    assert page.index("To review (1)") < page.index("<table>") < page.index("2 students made this step")
    assert "<mfrac>" in page
    assert set(re.findall(r'href="#([^"]+)"', page)) <= set(re.findall(r'id="([^"]+)"', page))
    assert not re.search(r"<script|src=|href=\"http", page)


def test_a_decision_is_applied_until_the_work_changes(tmp_path):
    before = grade(tmp_path, {"ada.md": LEAP})["ada"]
    assert before["total"] is None
    decisions = tmp_path / "out/decisions.toml"
    entry = f"[[decision]]\nstudent = 'ada'\nproblem = '1'\nsubmission = '{before['fingerprint']}'\npoints = 6\n"
    decisions.write_text(text := decisions.read_text() + entry)
    assert grade(tmp_path, {})["ada"]["total"] == 6
    changed = grade(tmp_path, {"ada.md": RIGHT})["ada"]
    assert (changed["total"], changed["problems"][0]["decision"]) == (None, "stale")
    assert decisions.read_text() == text


def test_bad_submissions_cost_only_themselves(tmp_path):
    files = {
        "empty.tex": "",
        "scan.pdf": "%PDF",
        "loop.tex": r"\def\a{\a\a} $\a = 1$",
        "tower.md": "$$9^{9^{9^9}} = 9^{9^{9^9}} + a^2 + b^2 - 2ab$$",
        "broken.ipynb": "{",
        "macros.tex": r"\newcommand{\sq}{(a-b)^2}",
        "borrower.tex": r"\input{macros} \[ a^2 + b^2 = 2ab + \sq \ge 2ab \]",
        "owner/hw.tex": r"\input{macros} \[ a^2 + b^2 = 2ab + \sq \ge 2ab \]",
        "owner/macros.tex": r"\newcommand{\sq}{(a-b)^2}",
    }
    found = outcomes(grade(tmp_path, files))
    assert len(found) == 8
    assert [student for student, outcome in found.items() if outcome == ["correct"]] == ["owner"]
    assert all(found[student] == ["review"] for student in ("empty", "scan", "loop", "broken", "borrower"))


def test_text_stays_text(tmp_path):
    grade(tmp_path, {"=1+1.md": r"<script>alert(1)</script> $a = \text{<img src=x>}$", "bo.md": RIGHT})
    assert rows(tmp_path / "out/marks.csv")[1][0] == "'=1+1"
    for page in (tmp_path / "out").rglob("*.html"):
        assert not re.search("<script|<img", page.read_text(encoding="utf-8"))


def test_canvas_gets_a_table_to_import(tmp_path):
    grade(tmp_path, {"doejo_11_901_hw.md": RIGHT, "roeal_12_902_hw.md": LEAP})
    table = rows(tmp_path / "out/canvas.csv")
    assert table == [
        ["Student", "ID", "Section", "Squares"],
        ["Points Possible", "", "", "10"],
        ["doejo", "11", "", "10"],
        ["roeal", "12", "", ""],
    ]


def test_a_moodle_worksheet_is_filled_in(tmp_path):
    (tmp_path / "sheet.csv").write_text("ID,Name,Bewertung\nTeilnehmer/in7,Jo Doe,\nTeilnehmer/in9,Al Roe,3\n")
    options = ["--worksheet", tmp_path / "sheet.csv", "--grade-column", "Bewertung"]
    grade(tmp_path, {"Jo Doe_7_assignsubmission_file/hw.md": RIGHT}, *options)
    assert [row[2] for row in rows(tmp_path / "out/moodle.csv")] == ["Bewertung", "10", "3"]


@pytest.mark.skipif(sys.platform == "win32", reason="needs bash")
def test_the_gradescope_autograder(tmp_path):
    for name in ("source", "submission", "results"):
        (tmp_path / name).mkdir()
    (tmp_path / "source/assignment.toml").write_text(ASSIGNMENT)
    (tmp_path / "submission/hw.md").write_text(RIGHT)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = {**os.environ, "AUTOGRADER": str(tmp_path), "PATH": path}
    subprocess.run([EXAMPLES / "gradescope/run_autograder"], env=environment, check=True, capture_output=True)
    results = json.loads((tmp_path / "results/results.json").read_text())
    assert (results["score"], results["output_format"], results["tests"][0]["status"]) == (10, "text", "passed")


def test_a_false_goal_stops_the_run(tmp_path):
    (tmp_path / "a.toml").write_text(ASSIGNMENT.replace("2*a", "3*a"))
    arguments = ["grade", tmp_path / "a.toml", EXAMPLES / "class/submissions", "--out", tmp_path / "out"]
    result = CliRunner().invoke(main, list(map(str, arguments)))
    assert result.exit_code == 2
    assert "the goal is false" in result.stderr
    assert not (tmp_path / "out").exists()


def test_one_students_many_files_do_not_flood_the_terminal(tmp_path):
    (tmp_path / "a.toml").write_text(ASSIGNMENT)
    for name in ["bo/scan.pdf", *(f"al/{page}.png" for page in range(20))]:
        (tmp_path / "class" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "class" / name).touch()
    result = CliRunner().invoke(main, ["grade", str(tmp_path / "a.toml"), str(tmp_path / "class")])
    assert result.stdout.count("note: al:") == 6
    assert "note: al: and 15 more" in result.stdout
