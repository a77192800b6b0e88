import json
import subprocess
import sys

import pytest
import sympy

import derive
from derive.judge import Cause

PHI = r"(1+x)\log(1+x)-x \ge \frac{x^2}{2+%s}"


def prove(claim, given=(), **options):
    return derive.prove(claim, given, timeout=20, **options)


def test_a_true_bound_is_proved_and_its_false_twin_refuted():
    assert prove(PHI % "2x/3", [r"x \ge 0"]).status == "proved"
    twin = prove(PHI % "0.66x", [r"x \ge 0"], repair=False)
    assert twin.status == "refuted"
    assert twin.proof is None
    assert list(twin.to_json()["counterexample"]) == ["x"]


def test_the_sides_of_a_counterexample_are_the_authors():
    assert prove("1 >= 2").sides() == "left is 1, right is 2"


def test_a_claim_that_holds_wherever_it_is_defined_is_conditional():
    verdict = prove("x/x = 1")
    assert verdict.status == "conditional"
    assert [condition.op for condition in verdict.condition_terms] == ["ne"]


def test_only_unproved_conditions_are_named():
    verdict = prove("x/x + log(y^2 - y + 1) = 1 + log(y^2 - y + 1)")
    assert [condition.free for condition in verdict.condition_terms] == [{"x"}]


@pytest.mark.parametrize("claim", ["log(-1 - x^2) = log(-1 - x^2)", "1/0 = 1/0", r"\sum_{k=0}^\infty 2^k = -1"])
def test_a_claim_that_is_defined_nowhere_does_not_hold(claim):
    assert prove(claim).status in ("unknown", "refuted")


@pytest.mark.parametrize("given", [["x > 1", "x < 0"], ["exp(x) < x"], ["x = 1/(y - y)"], ["sin(x) > x", "x > 0"]])
def test_contradictory_givens_prove_nothing(given):
    verdict = prove("x = x", given)
    assert verdict.status == "unknown"
    assert verdict.cause in (Cause.CONTRADICTORY, Cause.UNDEFINED)


def test_a_definition_by_a_divergent_series_proves_nothing():
    assert prove("S = -1", [r"S = \sum_{k=0}^\infty 2^k"]).status == "unknown"


def test_a_false_limit_is_refuted():
    assert prove(r"\lim_{x \to 0} \frac{\sin(ax)}{x} = 1", ["a > 2"]).status == "refuted"


def test_a_false_order_of_growth_is_refuted_by_a_proof():
    verdict = prove(r"x^2 \lesssim x", ["x > 1"])
    assert verdict.status == "refuted"
    assert verdict.disproof is not None
    assert verdict.proof is None


def test_a_repair_is_offered():
    assert "x >= 0" in prove(r"\sqrt{x^2} = x").help[0]


def test_sympy_assumptions_become_givens():
    positive, real = sympy.Symbol("x", positive=True), sympy.Symbol("x", real=True)
    assert prove(sympy.Ge(positive + 1 / positive, 2)).status == "proved"
    assert prove(sympy.Ge(real + 1 / real, 2)).status == "refuted"
    assert prove(sympy.Ge(real + 1 / real, 2), "x > 0").status == "proved"
    assert prove("x + 1/x >= 2", real > 0).status == "proved"


@pytest.mark.parametrize("claim", [sympy.true, sympy.Symbol("x") + 1, None])
def test_objects_that_are_no_statement_are_refused(claim):
    with pytest.raises(ValueError, match=r"SymPy|statement"):
        prove(claim)


def test_unreadable_text_has_a_position():
    with pytest.raises(derive.ReadError) as caught:
        prove(r"x + \nosuchcommand = 1")
    assert caught.value.position == 4


@pytest.mark.parametrize("timeout", [0, -1, float("nan"), float("inf")])
def test_a_timeout_must_be_a_time(timeout):
    with pytest.raises(ValueError, match="timeout"):
        derive.prove("1 < 2", timeout=timeout)


def test_the_reading_taken_is_shown():
    assert any("plain text" in guess for guess in prove("x^23 = x^20 * x^3").guesses)


def test_a_verdict_shows_itself():
    verdict = prove("(a+b)^2 = a^2 + b^2")
    assert repr(verdict).startswith("refuted: ")
    assert verdict._repr_markdown_().startswith("**refuted** $")
    assert json.loads(json.dumps(verdict.to_json()))["claim"] == "(a+b)^2 = a^2 + b^2"


def test_a_script_needs_no_main_guard_and_loads_no_sympy(tmp_path):
    (tmp_path / "script.py").write_text(
        "import sys, derive\nprint(derive.prove('x^2 >= 0', timeout=20).status, 'sympy' in sys.modules)\n"
    )
    run = subprocess.run([sys.executable, "script.py"], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert run.stdout == "proved False\n"
