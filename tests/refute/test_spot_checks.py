import json

import pytest

from derive.notation import read
from derive.refute import SpotCheck, Suspicion, spot_check, suspicion
from derive.terms.elaboration import elaborate


def sequent(claim, *given):
    return elaborate(read(claim, "latex"), [read(text, "latex") for text in given])


def test_a_true_claim_holds_at_many_points_and_shows_the_readable_ones():
    check = spot_check(*sequent(r"\log(1+x) \le x", "x > 0"))
    assert check.count > 50
    assert not check.looks_false
    assert (check.rows[0].left, check.rows[0].right) == ("0.69314718056", "1")
    assert SpotCheck.from_json(json.loads(json.dumps(check.to_json()))) == check


def test_points_where_the_claim_is_undefined_do_not_count():
    assert spot_check(*sequent(r"\log(-x) \le x", "x > 0")).count == 0


@pytest.mark.parametrize(
    ("parts", "false"),
    [
        ([r"\int_0^{\sqrt{2}} \sqrt{2 - x^2}\,dx = \pi"], True),
        ([r"\int_0^{\sqrt{2}} \sqrt{2 - x^2}\,dx = \pi/2"], False),
        ([r"\int_0^\infty e^{-nx^2/K^2}\,dx = \frac{K}{2}\sqrt{\pi/n}", r"n \in \mathbb{N}", "K > 0"], False),
        ([r"\lim_{x \to 0} (|x| + \pi) = 3"], True),
        ([r"\log n \lesssim 1", r"n \ge 2"], True),
        ([r"\log n \lesssim \sqrt{n}", r"n \ge 2"], False),
        ([r"x \lesssim x^2", "0 < x < 1"], True),
        ([r"(a+b)^4 \lesssim a^4 + b^4"], False),
    ],
)
def test_estimates_speak_where_no_counterexample_can_be_certified(parts, false):
    check = spot_check(*sequent(*parts))
    assert check.looks_false is false
    assert false or check.count


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        ([r"x^2 + 1 \ge 0"], Suspicion.CLEAR),
        ([r"e^x \ge 1 + x"], Suspicion.TIGHT),
        ([r"e^x \le 1 + x"], Suspicion.LOOKS_FALSE),
        ([r"x \ge 0", "x^2 < 0"], Suspicion.UNSEEN),
    ],
)
def test_suspicion(parts, expected):
    assert suspicion(*sequent(*parts)) is expected
