import shutil
import subprocess

import pytest

from derive.judge import Claim
from derive.kernel.rule import all_rules
from derive.notation import read
from derive.proofs import Line, Step, argument, logic, prose, reasons, slopes  # noqa: F401

CLAIMS = [
    ("sin(x) >= x - x^3/6", "x >= 0"),
    ("exp(x) - 1 - x <= x^2/2 * exp(abs(x))",),
    ("x/x = 1",),
    ("x^2 <= 4 <=> abs(x) <= 2",),
    (r"\int_0^1 x e^x \, dx = 1",),
    (r"\sum_{k=1}^n \frac{1}{k^2} \le 2 - \frac{1}{n}", r"n \in \mathbb{N}"),
    (r"\mathbb{P}(|X| \ge t) \le \mathbb{E}[X^2]/t^2", "t > 0"),
]


def proof_of(judge, statement, *given):
    return judge.decide(Claim(read(statement), tuple(map(read, given)))).proof


def test_an_argument_from_a_derivative_reads_as_one(judge):
    proof = proof_of(judge, "log(1 + x) >= x - x^2/2", "x >= 0")
    assert "rising_from" in proof.rules
    assert proof.text().splitlines()[-2:] == [
        "Then g(0) = 0 and g'(x) = x^2/(1 + x).",
        "So g'(x) >= 0 for x > 0 in range, and the claim follows.",
    ]


def test_a_function_is_not_named_after_a_letter_of_the_claim(judge):
    assert "Let h(g)" in proof_of(judge, "log(1 + g) >= g - g^2/2", "g >= 0").text()


def test_that_terms_are_defined_goes_unsaid(judge):
    assert proof_of(judge, "(x^2 - 1)/(x - 1) = x + 1", "x > 1").text() == "This holds by algebra."


def test_a_factorisation_is_shown(judge):
    assert "(a - b)^2" in proof_of(judge, "a^3 + b^3 >= a*b*(a + b)", "a, b > 0").text()


def test_every_rule_has_words():
    worded = {*reasons.NAMED_MOVES, *reasons.REASONS, *reasons.BOOKKEEPING, *argument._WORDINGS}
    assert set(all_rules()) <= worded


def test_a_new_rule_is_called_by_its_name():
    (line,) = argument.write(Step("brand_new", (), (), read("a < b"), ()))
    assert line.text() == "This holds by the rule of brand new."


def test_words_stay_words_in_latex():
    assert Line(0, prose.phrase("By {}.", r"\input{a_b} 5%")).latex() == r"By \textbackslash{}input\{a\_b\} 5\%."


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs TeX")
def test_proofs_compile(judge, tmp_path):
    body = "\n".join(rf"\begin{{proof}}{proof_of(judge, *claim).latex()}\end{{proof}}" for claim in CLAIMS)
    preamble = r"\documentclass{article}\usepackage{amsmath,amssymb,amsthm}"
    (tmp_path / "proofs.tex").write_text(rf"{preamble}\begin{{document}}{body}\end{{document}}")
    run = subprocess.run(["pdflatex", "-halt-on-error", "proofs"], cwd=tmp_path, capture_output=True, input=b"")
    assert run.returncode == 0, run.stdout[-800:]
