import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from derive.cli import main

EXAMPLE = Path(__file__).parents[2] / "examples" / "bernstein.tex"


def run(*arguments):
    return CliRunner().invoke(main, ["check", "--timeout", "10", "--jobs", "1", *map(str, arguments)])


@pytest.fixture
def notes(tmp_path):
    path = tmp_path / "a, b.tex"
    path.write_text("$2 + 2 = 4$\n\\[ (x+1)^2 = x^2 + 3x + 1 = x(x+2) + 1 \\] % 100%\n$a \\oops <script>\x1b = 1$\n")
    return path


def test_the_example_has_its_one_slip():
    result = run(EXAMPLE, "--json")
    (false,) = [step for step in json.loads(result.stdout)["files"][0]["steps"] if step["status"] == "refuted"]
    assert result.exit_code == 1
    assert false["claim"].endswith(r"u \le \frac{n\sigma^2}{8M^2}")
    assert set(false["counterexample"]) == {"M", "n", "u", "σ"}


def test_one_slip_gets_one_message_and_the_coverage_is_told(notes):
    output = run(notes).stdout
    assert output.count("error[false-step]") == 1
    assert "a, b.tex:2:12" in output and "the result stands" in output
    assert "checked 3 of" in output and "oops" not in output


def test_all_tells_why_a_step_was_not_checked(notes):
    output = run(notes, "--all", "--lines", "3").stdout
    assert r"could not read `\oops" in output and "\x1b" not in output


def test_lines_and_strict_decide_the_exit_status(notes):
    codes = [
        run(notes, "--lines", *options).exit_code for options in (["1", "--strict"], ["2"], ["3"], ["3", "--strict"])
    ]
    assert codes == [0, 1, 0, 1]


def test_annotations_for_github_are_escaped(notes):
    first = run(notes, "--github").stdout.splitlines()[0]
    assert first.startswith("::error title=this step is false,file=")
    assert "a%2C b.tex,line=2,col=12::left is" in first


def test_the_page_is_typeset_and_keeps_text_as_text(notes, tmp_path):
    run(notes, "--html", tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "<math>" in page and 'class="step refuted' in page
    assert "<script" not in page and "http:" not in page and "\x1b" not in page


def test_an_unusable_file_does_not_stop_the_others(notes):
    (notes.parent / "broken.ipynb").write_text("{")
    result = run(notes.parent, "--json", "--lines", "1")
    report = json.loads(result.stdout)
    assert (result.exit_code, len(report["files"])) == (2, 1)
    assert "broken.ipynb" in report["errors"][0]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["missing.tex"], "No such file"),
        ([EXAMPLE, "--given", "x >"], "cannot read"),
        ([EXAMPLE, "--lines", "9-3"], "range"),
    ],
)
def test_bad_input_is_named(arguments, cause):
    result = run(*arguments)
    assert result.exit_code == 2 and cause in result.stderr


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_file_that_fails_late_is_left_out_whole(tmp_path, notes, jobs):
    broken = tmp_path / "broken.tex"
    broken.write_text("$1 = 2$\n\\section{A}\n$2 = 2$\n\\section{B}\n% derive: given x >\n$x = x$\n")
    report = json.loads(run(broken, notes, "--json", "--jobs", jobs).stdout)
    assert [Path(file["path"]).name for file in report["files"]] == [notes.name]
    assert "line 5" in report["errors"][0]
