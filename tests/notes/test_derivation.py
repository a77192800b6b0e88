import pytest
import sympy

from derive.notation import latex
from derive.notes import Derivation, Lecture, LectureError, check


@pytest.fixture
def statuses(judge):
    def of(derivation):
        findings = check(derivation.steps, judge)
        return [findings[step].status for step in derivation.steps]

    return of


@pytest.fixture
def lecture():
    return Lecture(1, "Trial")


def test_each_link_is_judged_on_its_own(statuses):
    chain = Derivation("(a+b)^2").eq("a^2 + b^2").le("2a^2 + 2b^2")
    assert statuses(chain) == ["refuted", "proved"]


def test_a_chain_cannot_turn_round():
    with pytest.raises(LectureError, match="nothing would follow"):
        Derivation("x").le("x + 1").eq("1 + x").ge("x")


def test_a_theorem_has_the_strongest_sign_of_its_chain(statuses):
    chain = Derivation("2ab").le("a^2 + b^2").lt("a^2 + b^2 + 1")
    assert chain.theorem().shown.op == "lt"
    assert statuses(chain) == ["proved"] * 3


def test_sympy_members_bring_their_assumptions(statuses):
    x, y = sympy.Symbol("x", positive=True), sympy.Symbol("y", real=True)
    assert statuses(Derivation(x + 1 / x).ge(2)) == ["proved"]
    assert statuses(Derivation(y**3 + y).ge(0)) == ["refuted"]


def test_what_sympy_returns_is_checked(statuses):
    assert statuses(Derivation("(x+1)^2 - 1").apply(sympy.expand).apply(sympy.factor)) == ["proved"] * 2
    assert statuses(Derivation("(x+1)^2").apply(lambda line: line + 1)) == ["refuted"]


def test_rewrite_finds_some_of_the_terms_in_any_order(statuses):
    chain = Derivation("a^2 + c + 2ab + b^2").rewrite("b^2 + a^2 + 2ab", to="(a+b)^2")
    assert latex(chain.line) == "(a + b)^2 + c"
    assert statuses(chain) == ["proved"]


def test_a_part_that_is_not_there_is_an_error():
    with pytest.raises(LectureError, match="does not occur"):
        Derivation("x + y").rewrite("z", to="1")


def test_bound_finds_the_instance_and_the_direction(lecture, statuses):
    tangent = lecture.claim(r"1 + x \le e^x")
    up = lecture.derivation("3(1 + ab)").bound("1 + ab", by=tangent)
    down = lecture.derivation("5 - (1 + ab)").bound("1 + ab", by=tangent)
    assert (up.sign, down.sign) == ("le", "ge")
    assert statuses(up) == statuses(down) == ["proved"]


def test_a_bound_against_the_chain_is_refuted(lecture, statuses):
    tangent = lecture.claim(r"1 + x \le e^x")
    chain = lecture.derivation("4 - (1 + y)").le("5 - (1 + y)").bound("1 + y", by=tangent)
    assert statuses(chain) == ["proved", "refuted"]


def test_a_bound_outside_the_hypotheses_of_its_lemma_is_refuted(lecture, statuses):
    sine = lecture.claim(r"\sin x \le x", given=r"x \ge 0")
    assert statuses(lecture.derivation(r"\sin y").bound(r"\sin y", by=sine)) == ["refuted"]


def test_minimize_finds_the_optimiser_and_restates_the_chain(statuses):
    chain = Derivation("2ab", given=["a, b > 0", "s > 0"]).le("s a^2 + b^2/s").minimize("s")
    assert "s" not in chain.line.free
    assert set(statuses(chain)) == {"proved"}


def test_the_optimum_may_be_at_an_end(statuses):
    chain = Derivation("(x + 1)^2", given=r"x \ge 0").minimize("x")
    assert latex(chain.line) == "1"
    assert set(statuses(chain)) == {"proved"}


@pytest.mark.parametrize(
    ("objective", "given", "at", "why"),
    [("x^3 - 3x", [], "1", "optimal"), ("(x + 1)^2", ["x > 0"], "-1", "admissible"), ("-x^2", [], "0", "optimal")],
)
def test_a_local_or_forbidden_optimum_is_refuted(objective, given, at, why, statuses):
    chain = Derivation(objective, given=given).minimize("x", at=at)
    assert [step.why for step, status in zip(chain.steps, statuses(chain), strict=True) if status == "refuted"] == [why]


def test_maximize(statuses):
    chain = Derivation("p(1-p)").maximize("p")
    assert (chain.sign, latex(chain.line)) == ("le", r"\frac{1}{4}")
    assert set(statuses(chain)) == {"proved"}


def test_substitute_keeps_to_the_hypotheses(statuses):
    def at(value):
        return Derivation("x", given=r"x \ge 1").le("x^2").substitute("x", value)

    assert statuses(at("1 + y^2")) == ["proved", "proved"]
    assert statuses(at("y^2")) == ["proved", "refuted"]


def test_differentiate(statuses):
    assert statuses(Derivation(r"x \log x", given="x > 0").differentiate("x")) == ["proved"]
    with pytest.raises(LectureError, match="inequality"):
        Derivation("x").le("x + 1").differentiate("x")


def test_fold_finds_the_argument_of_a_function(lecture, statuses):
    phi = lecture.define(r"\phi(x)", r"(1+x)\log(1+x) - x")
    chain = lecture.derivation(r"t - (v + t)\log\left(1 + \frac{t}{v}\right)", given="t, v > 0").fold(phi)
    assert "log" not in chain.line.ops
    assert statuses(chain.unfold(phi)) == ["proved"] * 2


def test_fold_names_a_letter(lecture, statuses):
    ratio = lecture.define("r", "a/b")
    chain = lecture.derivation(r"\frac{a^2}{b^2} + \frac{2a}{b}", given="b > 0").fold(ratio)
    assert chain.line.free == {"r"}
    assert statuses(chain) == ["proved"]


def test_with_probability_solves_the_tail_bound(statuses):
    tail = Derivation(r"\mathbb{P}(X \ge t)", given=[r"X \text{ random}", r"X \ge 0", r"\mathbb{E} X = 2", "t > 0"])
    tail.le("2/t").with_probability("t", given="u > 0")
    assert latex(tail.line) == "1 - e^{-u}"
    assert set(statuses(tail)) == {"proved"}


def test_with_probability_needs_a_tail_bound():
    with pytest.raises(LectureError, match="tail"):
        Derivation("t").le("t + 1").with_probability("t")


def test_jupyter_shows_verdicts_and_counterexamples():
    shown = Derivation("(a+b)^2").eq("a^2 + b^2", why="a slip")._repr_markdown_()
    assert r"\begin{aligned}" in shown
    assert "a slip" in shown
    assert "**refuted**" in shown
