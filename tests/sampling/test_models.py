from fractions import Fraction

import pytest

from derive.notation import read
from derive.numeric import enclose, truth
from derive.numeric.points import working_precision
from derive.numeric.scope import Meter
from derive.sampling.models import Layout, layouts, model_of
from derive.sampling.region import Region
from derive.terms.elaboration import elaborate

IID = r"X_1, \dots, X_n \text{ i.i.d.}"


def model(layout, claim, *given):
    hypotheses, core = elaborate(read(claim, "latex"), [read(text, "latex") for text in given])
    return model_of(hypotheses, (core,), layout)


def points(found):
    with working_precision(192):
        return [sample.point() for sample in Region(found.hypotheses, found.terms, Meter()).samples(12)]


@pytest.mark.parametrize(
    ("law", "mean", "variance"),
    [
        (r"\mathrm{Bernoulli}(1/3)", "1/3", "2/9"),
        (r"\mathrm{Bin}(5, 1/3)", "5/3", "10/9"),
        (r"\mathrm{Unif}(1, 4)", "5/2", "3/4"),
        ("N(1, 4)", "1", "4"),
        (r"\mathrm{Exp}(2)", "1/2", "1/4"),
        (r"\mathrm{Poisson}(3)", "3", "3"),
        (r"\mathrm{Geom}(1/4)", "4", "12"),
    ],
)
def test_named_distributions_have_their_moments(law, mean, variance):
    square = Fraction(variance) + Fraction(mean) ** 2
    for claim in (rf"\mathbb{{E}}X = {mean}", rf"\mathbb{{E}}X^2 = {square}"):
        left, right = (enclose(side, {}) for side in model(Layout(), claim, rf"X \sim {law}").claim.args)
        assert left.overlaps(right)
        assert left.rad() < 1e-5


@pytest.mark.parametrize("degree", [1, 2, 3, 4])
@pytest.mark.parametrize(
    "law", [r"\mathrm{Unif}(1, 4)", "N(1, 4)", r"\mathrm{Exp}(2)", r"\mathrm{Poisson}(3)", r"\mathrm{Geom}(1/4)"]
)
def test_the_table_of_moments_agrees_with_the_density(law, degree):
    claim = rf"\mathbb{{E}}[X^{degree}] = \mathbb{{E}}[X^{degree} e^{{0X}}]"
    by_table, by_density = model(Layout(), claim, rf"X \sim {law}").claim.args
    assert by_density.ops & {"sum", "integral"}
    assert not by_table.ops & {"sum", "integral"}
    assert enclose(by_table, {}).overlaps(enclose(by_density, {}))


@pytest.mark.parametrize("layout", [Layout((("n", n),), k, v) for n, k in ((2, 3), (5, 2)) for v in (0, 1)])
@pytest.mark.parametrize(
    "parts",
    [
        [r"\operatorname{Var}(\sum_{i=1}^n X_i) = n \operatorname{Var}(X_1)", IID],
        [r"\mathbb{E}(\sum_{i=1}^n i X_i)^2 = \sum_{i=1}^n i^2", IID, r"\mathbb{E}X_i = 0", r"\mathbb{E}X_i^2 = 1"],
        [r"\Pr(\max_{1 \le i \le n} X_i \le t) = \Pr(X_1 \le t)^n", IID],
        [r"\mathbb{E}\prod_{i=1}^n X_i = \prod_{i=1}^n \mathbb{E}X_i", r"X_1, \dots, X_n \text{ independent}"],
    ],
)
def test_identities_of_independent_families_hold_exactly(layout, parts):
    found = model(layout, *parts)
    samples = points(found)
    assert samples
    assert all(truth(found.claim, point) for point in samples)


@pytest.mark.parametrize("outcomes", [2, 3])
def test_the_tower_rule_holds_exactly(outcomes):
    found = model(Layout((), outcomes), r"\mathbb{E}[\mathbb{E}[X \mid Y]] = \mathbb{E}X", r"X, Y \text{ random}")
    assert {truth(found.claim, point) for point in points(found)} == {True}


@pytest.mark.parametrize("family", range(6))
@pytest.mark.parametrize(
    "parts",
    [
        [r"2f((x+y)/2) \le f(x) + f(y)", r"f \text{ convex}"],
        [r"2f((x+y)/2) \ge f(x) + f(y)", r"f \text{ concave}"],
        [r"f(x) \le f(x + y^2)", r"f \text{ increasing}"],
        [r"f(x) \ge f(x + y^2)", r"f \text{ decreasing}"],
        [r"|f(x) - f(y)| \le L|x - y|", r"f \text{ is } L\text{-Lipschitz}"],
    ],
)
def test_every_family_of_functions_has_the_declared_property(family, parts):
    found = model(Layout(variant=family), *parts)
    assert False not in {truth(found.claim, point) for point in points(found)}


def test_sizes_respect_their_hypotheses():
    hypotheses, claim = elaborate(read(r"\sum_{i=1}^n a_i = 0"), [read(r"n \ge 4"), read(r"n \in \mathbb{N}")])
    assert [layout.sizes for layout in layouts(hypotheses, (claim,))][:2] == [(("n", 4),), (("n", 5),)]


@pytest.mark.parametrize(
    "parts",
    [
        [r"\mathbb{E}X = 0", r"X, 2X \text{ independent}"],
        [r"\mathbb{E}X = 0", r"X + Y \sim N(0, 1)", r"X, Y \text{ random}"],
        [r"\sup_{t \in T} a_t \le |T|"],
    ],
)
def test_what_cannot_be_built_has_no_model(parts):
    assert model(Layout(), *parts) is None
