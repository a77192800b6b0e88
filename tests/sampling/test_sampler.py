import pytest

from derive.notation import read
from derive.numeric import enclose, truth
from derive.sampling import Sampler
from derive.sampling.isolation import solutions
from derive.terms.build import eq, sym
from derive.terms.elaboration import elaborate

X = sym("x")


def sequent(claim, *given):
    return elaborate(read(claim, "latex"), [read(text, "latex") for text in given])


@pytest.mark.parametrize(
    "given",
    [
        ["0 < x < y", "y < 10^{-20}"],
        [r"0.999999 \le x \le 1.000001"],
        [r"x \in \mathbb{N}", r"x \ge 10^{12}"],
        ["x^2 + y^2 = 1"],
        ["e^x = y + 1", r"y \le 1"],
        ["x + y + z = 1", "x - y = 2z", "z > 0"],
        ["x e^x = y^5 + y"],
        [r"0 < \mu \le L", r"0 < x \le 2/L"],
    ],
)
def test_points_are_plentiful_and_satisfy_the_hypotheses(given):
    hypotheses, _ = sequent("x = x", *given)
    points = Sampler().points(hypotheses)
    assert len(points) >= 3
    assert all(truth(fact, point) for point in points for fact in hypotheses)


def test_points_reach_boundaries_ties_and_far_scales():
    hypotheses, claim = sequent("x < y", r"x \ge 0", r"y \ge 0")
    pairs = [(point[X], point[sym("y")]) for point in Sampler().points(hypotheses, claim)]
    values = [value for pair in pairs for value in pair]
    assert 0 in values
    assert any(x == y for x, y in pairs)
    assert max(values) > 10**6
    assert min(value for value in values if value) < 10**-6


def test_contradictory_hypotheses_have_no_points():
    assert Sampler().points(sequent("x = x", "x > 1", "x < 0")[0]) == []


def test_two_samplers_agree():
    hypotheses, _ = sequent("x = x", "0 < x < y")
    assert Sampler().points(hypotheses) == Sampler().points(hypotheses)


@pytest.mark.parametrize(
    ("parts", "false"),
    [
        ([r"e^x \ge 1 + x"], False),
        ([r"e^x > 1 + x"], True),
        ([r"\sin^2 x + \cos^2 x = 1"], False),
        ([r"\cos x \le 1 - x^2/2 + x^4/24"], False),
        ([r"\log x \le x - 1"], False),
        ([r"x^2 = 4 \implies x = 2"], True),
        ([r"\sqrt{x} \le x", "x > 0"], True),
        ([r"\sum_{i=1}^n a_i^2 \ge 0"], False),
        ([r"\sum_{i=1}^n a_i \le \sum_{i=1}^n a_i^2"], True),
        ([r"(\mathbb{E}X)^2 \le \mathbb{E}X^2"], False),
        ([r"\mathbb{E}[XY] = \mathbb{E}X \, \mathbb{E}Y", r"X, Y \text{ random}"], True),
        ([r"\mathbb{E}[XY] = \mathbb{E}X \, \mathbb{E}Y", r"X, Y \text{ independent}"], False),
        ([r"f(x) + f(-x) \ge 2f(0)", r"f \text{ convex}"], False),
        ([r"f(x) + f(-x) \ge 2f(0)", r"f \text{ concave}"], True),
    ],
)
def test_the_filter_stops_false_claims_only(parts, false):
    assert Sampler().looks_false(*sequent(*parts)) is false


def test_a_narrower_region_does_not_inherit_points_outside_it():
    sampler = Sampler()
    assert sampler.looks_false(*sequent(r"x^2 \ge x", "x > 0"))
    assert not sampler.looks_false(*sequent(r"x^2 \ge x", "x > 0", r"x \ge 1"))


def test_values_are_aligned_with_points():
    hypotheses, claim = sequent(r"\log x = 0", "x < 5")
    sampler, logarithm = Sampler(), claim.args[0]
    for point, value in zip(sampler.points(hypotheses), sampler.values(hypotheses, logarithm), strict=True):
        assert value == (pytest.approx(float(enclose(logarithm, point, 256))) if point[X] > 0 else None)


@pytest.mark.parametrize(
    ("equation", "count"),
    [("3x + 1 = 0", 1), ("x^2 - 3x + 1 = 0", 2), ("2^{x+1} = 5", 1), (r"\frac{x}{1-x} = 3", 1), ("|x - 1| = 2", 2)],
)
def test_isolation_finds_every_root(equation, count):
    left, right = sequent(equation)[1].args
    roots = [root for root in solutions(left, right, X) if truth(eq(left, right), {X: root})]
    assert len({str(enclose(root, {})) for root in roots}) == count
