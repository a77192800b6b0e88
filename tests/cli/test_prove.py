import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from derive.cli import main


def run(*arguments):
    return CliRunner().invoke(main, ["prove", *arguments, "--timeout", "20"], catch_exceptions=False)


def test_a_claim_and_a_given_may_start_with_a_minus():
    result = run("-g", "-x < 1", "-log(1+x) >= -x", "--explain")
    assert result.exit_code == 0
    assert result.stdout.startswith("proved: -log(1 + x) >= -x\n  given -x < 1\n\n")


def test_a_false_claim_as_json():
    result = run(r"\sqrt{a^2+b^2} = a + b", "--json")
    step = json.loads(result.stdout)
    assert (result.exit_code, step["status"], set(step["counterexample"])) == (1, "refuted", {"a", "b"})
    assert {"claim", "read_as", "line", "column", "cell", "given", "conditions", "rests_on", "reason"} <= set(step)


def test_anything_short_of_a_proof_fails():
    result = run("x/x = 1", "--latex")
    assert result.exit_code == 1
    assert "it holds if x" in result.stdout
    assert result.stdout.endswith("\\end{proof}\n")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([r"\frac{a}{b = 1"], "cannot read the claim"),
        (["x = x", "-g", r"\foo x"], "cannot read a given"),
        (["x + 1"], "not a statement"),
        (["x = x", "--jsno"], "No such option"),
        (["x = x", "--jobs", "0"], "--jobs"),
    ],
)
def test_bad_input_is_explained(arguments, message):
    result = run(*arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


def test_help_loads_no_mathematics():
    script = "import sys; from derive.cli import main; main(['--help'], standalone_mode=False); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "grade" in loaded
    assert not {"sympy", "z3", "flint", "derive.judge"} & set(loaded)
