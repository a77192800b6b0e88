import pytest

from derive.notation import latex
from derive.notes import Lecture, LectureError, check


@pytest.fixture
def lecture():
    return Lecture(1, "Trial")


@pytest.fixture
def verdict(judge):
    return lambda step: check([step], judge)[step]


def test_hypotheses_and_definitions_end_with_their_block(lecture, verdict):
    with lecture.assuming("x > 1"):
        lecture.define("y", "x^2")
        inside = lecture.claim("y > x")
    assert verdict(inside).status == "proved"
    assert verdict(lecture.claim("x^2 > x")).status == "refuted"
    assert verdict(lecture.claim(r"y \ge 0")).status == "refuted"


def test_a_step_gets_the_hypotheses_that_are_connected_to_it(lecture, verdict):
    lecture.assume("a > b", "b > c", "c > 0", "z > 0")
    found = verdict(lecture.claim("a > 0"))
    assert (found.status, found.given) == ("proved", ("a > b", "b > c", "c > 0"))


def test_a_plain_step_may_need_the_random_hypotheses(lecture, verdict):
    lecture.assume(r"X \text{ random}", r"0 \le X \le 1", r"\mathbb{E} X = m")
    assert verdict(lecture.claim(r"m \le 1")).status == "proved"


def test_a_later_definition_does_not_reach_into_an_earlier_one(lecture, verdict):
    lecture.define("a", "b + 1")
    lecture.define("b", "5")
    assert verdict(lecture.claim("a = 6")).status == "refuted"


def test_a_letter_of_a_standing_hypothesis_cannot_be_redefined(lecture):
    lecture.assume("x > 0")
    with pytest.raises(LectureError, match="occurs in x > 0"):
        lecture.define("x", "-1")


def test_a_prime_is_the_derivative_of_a_defined_function(lecture, verdict):
    lecture.define("h(x)", "x^3")
    assert verdict(lecture.claim("h'(2y) = 12y^2")).status == "proved"
    assert verdict(lecture.claim("h''(y) = 3y")).status == "refuted"


@pytest.mark.parametrize(
    ("condition", "given", "answer"),
    [("t^2 = 4", ["t < 0"], "t = -2"), ("3 - 2t > 1", [], "t < 1"), (r"e^{-t} \le 1", [], r"t \ge 0")],
)
def test_solve_chooses_the_root_and_the_direction(lecture, verdict, condition, given, answer):
    step = lecture.solve(condition, "t", given=given)
    assert latex(step.shown.args[1]) == answer
    assert verdict(step).status == "proved"


def test_solve_keeps_every_admissible_root(lecture, verdict):
    step = lecture.solve("t^2 = 4", "t")
    assert (step.shown.args[1].op, verdict(step).status) == ("or", "proved")


def test_series(lecture, verdict):
    step = lecture.series(r"\log(1 + x)", "x", 2)
    assert latex(step.value) == r"x - \frac{x^2}{2}"
    assert verdict(step).status == "proved"


def test_a_false_step_is_no_fact(lecture, verdict):
    false = lecture.claim(r"x^2 \ge x")
    found = verdict(lecture.claim(r"x^2 + 1 \ge x + 1", by=false))
    assert (found.status, found.rests_on) == ("refuted", ())


def test_a_true_step_outlives_a_false_source(lecture, verdict):
    false = lecture.claim(r"x^2 \ge x", id="1.1")
    found = verdict(lecture.claim(r"x^2 + 1 \ge x", by=false))
    assert found.status == "proved"
    assert "1.1" not in found.uses


def test_a_theorem_rests_on_the_assumptions_of_other_lectures(lecture, verdict):
    count = lecture.assumed("By counting.", fact=r"N \le 2^n", id="1.1")
    doubled = lecture.claim(r"2N \le 2^{n+1}", by=count)
    found = verdict(Lecture(2, "Next").theorem("Bound", r"2N < 2^{n+1} + 1", by=doubled))
    assert (found.status, found.rests_on) == ("proved", ("1.1",))


def test_a_fact_is_not_general_in_its_letters(lecture, verdict):
    count = lecture.assumed("By counting.", fact=r"N \le 2^n")
    assert verdict(lecture.claim(r"M \le 2^n", by=count)).status == "refuted"
    with pytest.raises(LectureError, match="not general"):
        lecture.claim(r"M \le 2^n", by=count.at("N = M"))


def test_a_false_assumption_is_refuted_and_not_used(lecture, verdict):
    wishful = lecture.assumed("Clearly.", r"x^2 \ge x")
    assert verdict(wishful).status == "refuted"
    assert verdict(lecture.claim(r"1/4 \ge 1/2", by=wishful.at("x = 1/2"))).status == "refuted"


def test_neither_a_core_nor_small_cases_prove_a_step(lecture, judge):
    step = lecture.assumed("By induction.", id="1.1")
    core = step.core(r"x^2 \ge 0")
    step.checked_on("small numbers", range(5))(lambda n: n < 5)
    findings = check([step], judge)
    assert (findings[step].status, findings[core].status, core.id) == ("assumed", "proved", None)


def test_a_failed_small_case_withdraws_the_fact(lecture, verdict):
    step = lecture.assumed("By counting.", fact=r"N \le 3")
    step.checked_on("small numbers", range(5))(lambda n: n <= 3)
    assert verdict(step).reason == "its check on small numbers fails at 4"
    assert verdict(lecture.claim(r"N \le 4", by=step)).status == "unknown"


def test_a_fact_reaches_past_a_step_that_fails(lecture, verdict):
    slip = lecture.claim(r"N \le 2", by=lecture.assumed("By counting.", fact=r"N \le 3", id="1.1"))
    found = verdict(lecture.claim(r"N \le 4", by=slip))
    assert (found.status, found.rests_on) == ("proved", ("1.1",))


def test_a_check_on_no_cases_is_an_error(lecture, verdict):
    step = lecture.assumed("By counting.")
    step.checked_on("nothing", [])(lambda case: False)
    with pytest.raises(LectureError, match="no case"):
        verdict(step)


def test_a_theorem_in_words_is_assumed_and_names_its_unproved_sources(lecture, verdict):
    sources = [lecture.claim("1 < 2", id="1.1"), lecture.claim("2 < 1", id="1.2")]
    found = verdict(lecture.theorem("Words", words="All is well.", by=sources))
    assert (found.status, found.rests_on) == ("assumed", ("1.2",))


@pytest.mark.parametrize(
    ("write", "message"),
    [
        (lambda lecture: lecture.claim("x + 1"), "needs a statement"),
        (lambda lecture: [lecture.claim("1 < 2", id="1.1") for _ in range(2)], "already taken"),
        (lambda lecture: lecture.claim("1 < 2", id="a}b"), "an id is"),
        (lambda lecture: lecture.claim("1 < 2", by=lecture.derivation("x")), "end a derivation"),
        (lambda lecture: lecture.claim("1 < 2", by=lecture.claim("x = x").at("y = 1")), "not a letter of"),
        (lambda lecture: lecture.define("x", "x + 1"), "refers to itself"),
        (lambda lecture: lecture.define("f(2x)", "x"), "cannot define"),
        (lambda lecture: lecture.claim("1 < 2").core("1 < 3"), "only an assumed step"),
        (lambda lecture: lecture.plot({"f": "ax"}, over=("x", 0, 1)), "give a a value"),
        (lambda lecture: lecture.derivation("x").theorem(), "no step yet"),
    ],
)
def test_misuse_names_its_cause(lecture, write, message):
    with pytest.raises(LectureError, match=message):
        write(lecture)
