import json
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pytest

from derive.notation import plain, read
from derive.refute import Counterexample, Effort, certify, find_counterexample
from derive.refute.readings import number_term
from derive.terms.build import sym
from derive.terms.elaboration import elaborate
from derive.terms.lowering import lower


def lines(name):
    return [line for line in Path(__file__).with_name(name).read_text().splitlines() if not line.startswith("#")]


def sequent(line):
    claim, *given = (read(part, "latex") for part in line.split(";;"))
    return elaborate(claim, given)


def refuted(line):
    return find_counterexample(*sequent(line)).oriented(read(line.split(";;")[0], "latex"))


@pytest.mark.parametrize("line", lines("false_claims.txt"))
def test_a_false_claim_is_refuted_and_the_certificate_survives_storage(line):
    found = find_counterexample(*sequent(line))
    stored = Counterexample.from_json(json.loads(json.dumps(found.to_json())))
    assert stored == found
    assert certify(stored, *sequent(line))


@pytest.mark.parametrize("line", lines("true_claims.txt"))
def test_a_true_claim_is_never_refuted(line):
    assert find_counterexample(*sequent(line)) is None


def test_the_quick_pass_finds_an_ordinary_slip():
    assert find_counterexample(*sequent("(a+b)^2 = a^2 + b^2"), Effort.QUICK).as_dict() == {"a": "1", "b": "1"}


@pytest.mark.parametrize("value", [Fraction(4), Fraction(-1), Fraction(0)])
def test_a_point_where_the_claim_holds_or_a_hypothesis_fails_is_not_certified(value):
    line = r"x^2 > 2x + 4 ;; x > 0"
    forged = replace(refuted(line), point={sym("x"): value})
    assert not certify(forged, *sequent(line))


def test_a_point_where_the_claim_is_undefined_is_not_certified():
    assert not certify(replace(refuted("1/x = 2"), point={sym("x"): Fraction(0)}), *sequent("1/x = 2"))


def test_a_counterexample_does_not_carry_over_to_stronger_hypotheses():
    claim = r"\mathbb{E}[XY] = \mathbb{E}X \, \mathbb{E}Y"
    found = refuted(rf"{claim} ;; X, Y \text{{ random}}")
    assert not certify(found, *sequent(rf"{claim} ;; X, Y \text{{ independent}}"))


@pytest.mark.parametrize(
    ("line", "text"),
    [
        (r"\sqrt{x^2} = x", "at x = -1: left is 1, right is -1"),
        (r"x \ge x + 1", "at x = 1: left is 1, right is 2"),
        (r"n^2 \le 2^n ;; n \in \mathbb{N}", "at n = 3: left is 9, right is 8"),
        (r"x - \log x \ge 1 + 10^{-20}", "at x = 1: left is 1, right is 1.00000000000000000001"),
        (r"x^2 > 1 \iff x > 1", "at x = -2: left is true, right is false"),
        (r"\cos x \ne x", "at x = 0.739085133215...: left is 0.739085, right is 0.739085"),
        (r"x \le x + 2 < x + 1", "at x = 1: left is 3, right is 2"),
    ],
)
def test_the_simplest_counterexample_is_shown_with_both_sides(line, text):
    assert str(refuted(line)) == text


def test_a_distribution_is_shown_as_a_table():
    assert refuted(r"\mathbb{E}X^2 = (\mathbb{E}X)^2").table_lines() == [
        "X           | 0    1",
        "probability | 1/2  1/2",
    ]


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (Fraction(3, 4), "3/4"),
        (Fraction(-3819, 10000), "-0.3819"),
        (Fraction(10**24), "10^24"),
        (Fraction(25, 10**41), "2.5*10^(-40)"),
        (1 - Fraction(1, 10**20), "1 - 10^(-20)"),
        (Fraction(22, 97), "22/97"),
    ],
)
def test_numbers_are_written_readably_and_exactly(value, text):
    assert plain(number_term(value)) == text
    assert lower(number_term(value)).data == value
