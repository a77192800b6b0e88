import click

from derive.judge import Status
from derive.report.diagnostic import Diagnostic, Location, render, tally


def lines(location):
    found = Diagnostic("error", "false-step", "this step is false", location, "left is 5", ("at a = 3",), ("try 7",))
    return click.unstyle(render(found)).splitlines()


def test_the_layout():
    assert lines(Location("hw.tex", 14, 3, "a = b")) == [
        "error[false-step]: this step is false",
        "  --> hw.tex:14:3",
        "14 | a = b",
        "   |   ^ left is 5",
        "   = note: at a = 3",
        "   = help: try 7",
    ]


def test_the_mark_stays_under_its_sign_in_a_long_line():
    source, marker = lines(Location("hw.tex", 1, 501, "a" * 500 + "=" + "b" * 500))[2:4]
    assert len(source) < 130
    assert source[marker.index("^")] == "="


def test_wide_characters_take_two_cells():
    assert lines(Location("hw.md", 1, 3, "因为=b"))[3].startswith("  |     ^")


def test_control_characters_do_not_reach_the_terminal():
    shown = "".join(lines(Location("a\x1b]0;x\x07.tex", 1, 1, "\x1b[2J\u202e = b")))
    assert shown.isprintable()


def test_the_closing_count():
    assert click.unstyle(tally([Status.REFUTED, Status.PROVED, Status.PROVED])) == "3 steps: 2 proved, 1 refuted"
