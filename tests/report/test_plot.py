import pytest

from derive.judge import Claim
from derive.notation import read
from derive.report.plot import PlotError, plot


def verdict(judge, statement, *given):
    return judge.decide(Claim(read(statement), tuple(map(read, given))))


@pytest.mark.parametrize(
    ("claim", "texts"),
    [
        (["exp(x) <= 1 + x + x^2", "x <= 2"], ["counterexample: x = 2"]),
        (["cosh(x) >= 1 + 0.501*x^2"], ["near the counterexample"]),
        (["log(a*x) <= a*x", "a > 0", "x > 0"], ["at a = ", "log(a*x)"]),
        (["2^n >= n^2", r"n \in \mathbb{N}"], ["counterexample: n = 3"]),
        (["y <= x", "y = sin(x)", "x >= 0"], ["proved: y"]),
    ],
)
def test_a_plot_is_labelled(judge, tmp_path, claim, texts):
    plot(verdict(judge, *claim), tmp_path / "plot.svg")
    picture = (tmp_path / "plot.svg").read_text(encoding="utf-8")
    assert all(text in picture for text in texts)


@pytest.mark.parametrize(("statement", "name"), [("1 < 2", "a.png"), ("x <= x", "a.doc"), ("x > 1 => x > 0", "a.png")])
def test_what_has_no_picture_leaves_no_file(judge, tmp_path, statement, name):
    with pytest.raises(PlotError):
        plot(verdict(judge, statement), tmp_path / name)
    assert not list(tmp_path.iterdir())
