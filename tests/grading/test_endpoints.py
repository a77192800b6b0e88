import pytest

LOG = (r"\log(1+x) \ge x - x^2/2", r"x \ge 0")
SHORT = (r"\log(1+x) \ge x - x^2/2", r"0 \le x \le 1")
EXP = (r"e^x \ge 1 + x + x^2/2", r"x \ge 0")
SLOPE = r"Let $f(x) = \log(1+x) - x + x^2/2$. Then $f'(x) = \frac{x^2}{1+x} \ge 0$."
CURVE = r"Let $f(x) = e^x - 1 - x - x^2/2$. Then $f'(x) = e^x - 1 - x$ and $f''(x) = e^x - 1 \ge 0$."
END = r"So $f(x) \ge 0$, as required."


@pytest.mark.parametrize(
    ("problem", "text"),
    [
        (LOG, f"{SLOPE} Also $f(0) = 0$. {END}"),
        (LOG, rf"{SLOPE} So $f(x) \ge f(0) = 0$, as required."),
        (LOG, rf"{SLOPE} Also $f(0) = \log 1 - 0 + 0 = 0$. {END}"),
        (EXP, rf"{CURVE} Since $f'(0) = 0$, we get $f'(x) \ge 0$. Also $f(0) = 0$. {END}"),
    ],
)
def test_a_slope_and_a_value_are_a_proof(answer, problem, text):
    found = answer(problem, text)
    assert found.outcome == "correct", found.reason


@pytest.mark.parametrize(
    ("problem", "text"),
    [
        (LOG, f"{SLOPE} {END}"),
        (LOG, f"{SLOPE} The claim follows."),
        (LOG, rf"{SLOPE} So $f(x) \ge f(0)$, as required."),
        (LOG, f"{SLOPE} Also $f'(0) = 0$. {END}"),
        (LOG, rf"{SLOPE} Also $f(1) = \log 2 - 1/2$. {END}"),
        (SHORT, rf"{SLOPE} Also $f(1) = \log 2 - 1/2$. {END}"),
        (LOG, r"Let $g(t) = \log(1+t) - t + t^2/2$. Then $g'(t) = t^2/(1+t)$, so $g(x) \ge 0$."),
        (LOG, rf"We have $\frac{{d}}{{dx}}(\log(1+x) - x + x^2/2) = \frac{{x^2}}{{1+x}} \ge 0$, so ${LOG[0]}$."),
        (EXP, rf"{CURVE} Since $f'(0) = 0$, we get $f'(x) \ge 0$. {END}"),
        (EXP, rf"{CURVE} So $f'(x) \ge 0$. Also $f(0) = 0$. {END}"),
    ],
)
def test_a_slope_without_the_value_at_the_end_is_not_passed(answer, problem, text):
    assert answer(problem, text).outcome in ("incomplete", "review")
