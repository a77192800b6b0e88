import pytest
from hypothesis import given
from hypothesis import strategies as st

from derive.document import Role, read_outline


@pytest.mark.parametrize(
    ("display", "links"),
    [
        (r"a &= b \\ &\le c", ["a = b", r"b \le c"]),
        (r"a & = & b \\ & < & c", ["a = b", "b < c"]),
        (r"a &= b \\ &\quad + c \\ &= d.", ["a = b + c", "b + c = d"]),
        (r"a &= \\ &\le b", [r"a \le b"]),
        (r"& a \\ &= b \label{x} \\[2mm] &\tag{why} \\ &= c \nonumber", ["a = b", "b = c"]),
        (r"a &= b \\ c &= d", ["a = b", "c = d"]),
        (r"a &= b && \text{(by symmetry)} \\ &= c", ["a = b", "b = c"]),
        (r"a &= b \\ \intertext{and so} &= c", ["a = b", "b = c"]),
        (r"P(X > 0) = \sum_{i=1}^n \underbrace{p_i}_{\ge 0}", [r"P(X > 0) = \sum_{i=1}^n p_i"]),
        (r"a \overset{(1)}{=} \boxed{b}", ["a = b"]),
        (r"a = b = \dots = c", ["a = b", "b = c"]),
        (r"a = 1, \quad b = 1,000", ["a = 1", "b = 1,000"]),
        (r"2a &= b \\ \iff 4a &= 2b", ["2a = b", r"2a = b \iff 4a = 2b"]),
    ],
)
def test_rows_are_not_steps(steps_of, display, links):
    assert [step.written for step in steps_of(rf"\begin{{align*}} {display} \end{{align*}}")] == links


@pytest.mark.parametrize(
    ("text", "roles"),
    [
        (r"Let $y = 2x = x + x$.", [Role.DEFINITION, Role.CLAIM]),
        (r"Suppose that $a + b \le 1$. Then $2a \le 2$.", [Role.HYPOTHESIS, Role.CLAIM]),
        (r"For $x > 0$, $\log x < x$.", [Role.HYPOTHESIS, Role.CLAIM]),
        (r"Let $X_1, X_2$ be i.i.d., $E[X_1] = 0$ and $|X_1| \le M$.", [Role.HYPOTHESIS, Role.HYPOTHESIS]),
        (r"Show that $ab \le 1$.", [Role.GOAL]),
        (r"We solve $x^2 + x = 1$.", [Role.EQUATION]),
        (r"For the variance: \[ p - p^2 \le 1/4 \]", [Role.CLAIM]),
        (r"We are left with \[ a + b = 2c \]", [Role.CLAIM]),
    ],
)
def test_roles(steps_of, text, roles):
    assert [step.role for step in steps_of(text)] == roles


def test_headings_of_every_kind(tmp_path, steps_of):
    steps_of(
        "\\section*{Problem 1}\n\n\\textbf{2.} x\n"
        ""
        "\\begin{enumerate}\\item y\\end{enumerate}\\begin{exercise}\\end{exercise}"
    )
    assert [(each.kind, each.title) for each in read_outline(tmp_path / "notes.tex").headings] == [
        ("section", "Problem 1"),
        ("label", "2."),
        ("item", "1"),
        ("statement", "exercise 1"),
    ]


FRAGMENTS = r"""$ $$ \[ \] { } ( ) [ ] & \\ = \le < \iff \to , . x 1 + ^ _ | \text{ \frac \left( \right)
\sum_ \int dx f(x)
E[X] \dots \quad let if for then \begin{align} \end{align} \begin{proof} \end{proof} \item \begin{enumerate} % \def\m
\m
\newcommand \overset \underbrace \tag \section \textbf{1.} ## ``` > \begin{theorem} \end{theorem} := \in""".split()  # noqa: SIM905


@given(st.lists(st.sampled_from([*FRAGMENTS, "\n", "\n\n"]), max_size=40), st.sampled_from(["a.tex", "a.md", "a.txt"]))
def test_any_text_can_be_read(steps_of, fragments, name):
    text = " ".join(fragments)
    assert all(0 <= step.place.offset < len(text) for step in steps_of(text, name))
