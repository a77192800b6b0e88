import pytest

from derive.document import read_outline
from derive.document.macros import Macros
from derive.document.text import Text


@pytest.mark.parametrize(
    ("text", "expanded"),
    [
        (r"\newcommand{\p}[2][2]{#2^#1}\p{x}\p[3]y", "x^2y^3"),
        (r"\def\pair(#1,#2){#2-#1}\pair(a,b)", "b-a"),
        (r"\DeclareMathOperator*{\Var}{Var}\Var X", r"\operatorname{Var}X"),
        (r"\DeclarePairedDelimiter\abs{|}{|}\abs*{x}\abs[\big]{y}", r"\left|x\right|\left|y\right|"),
        (r"\NewDocumentCommand\twice{O{2}m}{#1#2}\twice{x}", "2x"),
        (r"\def\a{1}\let\b\a\def\a{2}\a\b", "21"),
        (r"\def\a{1}\providecommand{\a}{2}\a", "1"),
        (r"\let\old\max\renewcommand{\max}{\old\limits}\max x", r"\maxx"),
    ],
)
def test_expansion(text, expanded):
    assert Macros().expand(Text.of(text)).string.replace(" ", "") == expanded


def test_an_expansion_does_not_fuse_with_its_neighbours():
    assert Macros().expand(Text.of(r"\def\m#1{\mu#1}\m{x}y")).string.split() == [r"\mu", "xy"]


def test_places_stay_exact_inside_and_after_a_macro(steps_of):
    steps = steps_of(
        "\\newcommand{\\eqns}[1]{\\begin{align*}#1\\end{align*}}\\def\\below{\\le}\n\\eqns{a &= b \\\\\n"
        "  &\\below c} $d = 1$"
    )
    assert [(step.place.line, step.place.column) for step in steps] == [(2, 10), (3, 4), (3, 17)]


@pytest.mark.parametrize(
    "macros", [r"\def\a{\a}", r"\def\a{\a\a}", r"\def\b#1{#1#1#1#1}\def\a{" + r"\b{" * 15 + "x" + "}" * 16]
)
def test_a_runaway_macro_costs_only_its_own_formula(tmp_path, steps_of, macros):
    runaway, sound = steps_of(macros + r" $1 + \a = 1$ and $2 + 2 = 4$")
    assert runaway.problem and not sound.problem
    assert "expands past the limit" in read_outline(tmp_path / "notes.tex").warnings[0]


def test_macros_come_from_the_root_document_and_its_packages(tmp_path, steps_of):
    (tmp_path / "main.tex").write_text(
        r"\documentclass{book}\usepackage{amsmath,own}\input{/gone/defs}\begin{document}\include{parts/one}\end{document}"
    )
    (tmp_path / "own.sty").write_text(r"\newcommand\two{2}\RequirePackage{own}")
    (tmp_path / "defs.tex").write_text(r"\newcommand\three{3} % \renewcommand\three{4}")
    assert steps_of(r"$\two < \three$", "parts/one.tex")[0].written == "2 < 3"


def test_a_definition_between_dollars_opens_no_display(steps_of):
    (step,) = steps_of("$\\newcommand{\\half}{1/2}$ Then\n\n$$\n\\half + \\half = 1\n$$\n", "notes.md")
    assert (step.place.line, step.problem) == (4, None)
