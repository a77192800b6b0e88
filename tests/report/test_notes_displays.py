import pytest

from derive.notation import read
from derive.report.notes.displays import align, rows_of
from derive.report.notes.widths import broken, width

LONG_SUM = " + ".join(rf"\frac{{a_{{{k}}}}}{{1 + b}}" for k in range(20))


@pytest.mark.parametrize(
    ("formula", "measured"),
    [
        (r"(1 + x)\log(1 + x) - x", 9.7),
        (r"\frac{n\sigma^2}{M^2}", 1.9),
        (r"\sum_{i=1}^n a_i^2 \le e^{-\lambda t}", 5.8),
    ],
)
def test_widths_are_near_those_of_tex(formula, measured):
    assert width(formula) == pytest.approx(measured, rel=0.15)


def test_a_long_sum_breaks_before_its_outer_signs():
    lines = broken(LONG_SUM, 20)
    assert " ".join(lines) == LONG_SUM
    assert max(map(width, lines)) <= 20
    assert all(line.startswith(r"+ \frac") for line in lines[1:])


def test_brackets_that_span_lines_get_a_fixed_size():
    lines = broken(rf"\exp\left({LONG_SUM}\right)", 20)
    assert lines[0].startswith(r"\exp\biggl(")
    assert lines[-1].endswith(r"\biggr)")


def test_a_chain_does_not_repeat_its_members():
    assert (
        align(rows_of(read("a = b")) + rows_of(read(r"b \le c"), read("b")), 30)
        == "\\begin{align*}\n  a &= b \\\\\n  &\\le c\n\\end{align*}"
    )


def test_no_line_of_a_display_is_wider_than_the_page():
    display = align(rows_of(read(rf"{LONG_SUM} \le 2\left({LONG_SUM}\right)"), condition=r"\text{if } b > 0"), 30)
    assert max(width(line.replace("&", "").removesuffix(r"\\")) for line in display.splitlines()[1:-1]) <= 30
