"""Damaged files say what is wrong with them."""

import pytest

from derive.document import DocumentError, checker, read_outline
from derive.document.source import read_toml
from derive.judge import Status


@pytest.mark.parametrize(
    ("name", "text", "warning"),
    [
        ("a.tex", r"\[ \frac{1}{x = 2 \]", "this formula has unbalanced braces"),
        ("a.md", "$x} = 2$", "this formula has unbalanced braces"),
        ("a.md", "$$ x = 2", "`$$` is never closed"),
        ("a.tex", r"\[" + "x+" * 30_000 + r"x \]", r"`\[` is not closed within 50,000 characters"),
        ("a.tex", r"\[ \left\{ x \right. \\{y} \] \begin{tabular}{>{$}c<{$}}", None),
        ("a.md", "It costs $5.", None),
    ],
    ids=range(6),
)
def test_a_formula_that_is_lost_gets_a_warning(tmp_path, name, text, warning):
    (tmp_path / name).write_text(f"Some text.\n{text}")
    assert read_outline(tmp_path / name).warnings == ([f"line 2: {warning}"] if warning else [])


def test_two_macros_that_loop_are_not_equal(check):
    (result,) = check(r"\def\a{\a}\def\b{\b} \[ \a(x) = \b(x) \]")
    assert result.status is Status.UNKNOWN
    assert result.step.problem == "a macro in it expands past the limit"


def test_an_input_that_no_file_could_be_called_is_passed_over(steps_of):
    assert len(steps_of(rf"\input{{{'é' * 190}}} $1 + 1 = 2$")) == 1


@pytest.mark.parametrize("value", ["[" * 5000, "9" * 5000], ids=["deep", "long"])
def test_settings_past_the_parsers_limits_are_refused(tmp_path, steps_of, value):
    (tmp_path / "derive.toml").write_text(f"given = {value}")
    with pytest.raises(DocumentError, match=r"derive\.toml"):
        steps_of("$1 = 1$")


def test_toml_from_a_word_processor_reads_as_it_was_typed(tmp_path):
    path = tmp_path / "derive.toml"
    path.write_text("given\u00a0=\u200b ［‘x > −1’, “y > 0”］", "utf-16")
    assert read_toml(path) == {"given": ["x > -1", "y > 0"]}
    path.write_text("title = 'Hölder’s “trick”'", "utf-8")
    assert read_toml(path) == {"title": "Hölder’s “trick”"}


def test_an_arrow_shows_only_the_link_that_it_covers(steps_of):
    steps = steps_of(r"\[ a > 2 \implies a^2 > 4 > \foo > a \]")
    assert [step.written for step in steps if step.relation == "implies"] == [r"a > 2 \implies a^2 > 4"]


def test_a_number_given_to_an_event_is_not_put_in_for_it(check):
    assert check(r"Let $A = 0.3$. Then $P(A \cup B) \ge P(A)$.")[-1].status is Status.PROVED


def test_a_fault_in_one_step_costs_no_other(steps_of, judge, monkeypatch):
    decide = checker.decide
    monkeypatch.setattr(checker, "decide", lambda judge, step: 1 / step.position and decide(judge, step))
    first, second = checker.check_steps(steps_of("$1 + 1 = 2 = 5 - 3$"), judge)
    assert first.reason.startswith("internal error (ZeroDivisionError")
    assert second.status is Status.PROVED


def test_a_number_is_not_put_in_for_a_parameter_that_names_an_event(check):
    assert check(r"Let $h(A) = E[\mathbf{1}_A]$. Then $h(0) + h(B) = h(B)$.")[-1].status is Status.UNKNOWN


def test_a_long_word_in_brackets_is_read_to_its_end(steps_of):
    assert len(steps_of(f"$f({'a' * 60} + 1) = 2$")) == 1
