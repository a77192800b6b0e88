"""Formulas as homework has them: in and out of maths mode, with labels, wrappers and words."""

import pytest

from derive.judge import Status

FOUND = [
    (r"P(A) = $\frac36$ = 0.5.", [r"P(A) = \frac36", r"\frac36 = 0.5"]),
    (r"$a + a$ = $2a$ \\ = $a 2$", ["a + a = 2a", "2a = a 2"]),
    (r"$a + a =$ \\ $2a$", ["a + a = 2a"]),
    (r"\[ a + a = \] \[ 2a \]", ["a + a = 2a"]),
    (r"$a + a$ $= 2a$", ["a + a = 2a"]),
    (r"So 1 - $\frac13 = \frac23$.", [r"1 - \frac13 = \frac23"]),
    (r"So $\frac16 = \frac12$ * $\frac13$.", [r"\frac16 = \frac12 * \frac13"]),
    (r"So $\frac12 = 50$\%.", [r"\frac12 = 50\%"]),
    (r"$5 \choose 2$ = 10", [r"{5 \choose 2} = 10"]),
    (r"P(X $\ge$ 1) = 2($a$ + $b$)", [r"P(X \ge 1) = 2( a + b )"]),
    (r"\begin{tabular}{rcl} $a + a$ & = & $2a$ \end{tabular}", ["a + a = 2a"]),
    ("So 0.2 * 0.3 = 0.06.", ["0.2 * 0.3 = 0.06"]),
    (r"The variance of $X$ = 4.", []),
    (r"The covariance of $X$ and $Y$ = $\frac36$ = 0.5.", [r"\frac36 = 0.5"]),
    (r"The chance that it is 3 = $\frac16$.", []),
    (r"Step 1 - $a + a = 2a$ - a fact.", ["a + a = 2a"]),
    (r"So $1 + 1 = 2$ - $3 = 1 + 2$ too.", ["1 + 1 = 2", "3 = 1 + 2"]),
    (r"So $\frac16$ = 1 in 6. So $\frac14$ = 0,25. So $\frac14$ = 1/2^2. So $\frac16$ = $\frac12$ x $\frac13$.", []),
    (r"So (1-p) + $p$ = 1. So 2^{3} + 1 = 9. So 0,5 * 2 = 1. So 2**3 + 1 = 9. So 1-5 = 0. So x = 2*y.", []),
    (r"$1 + 2$ = $1$ \\ + $2$ = 3", []),
    (r"$E[X] = $ \\ $Var(X) = 2$", ["Var(X) = 2"]),
    (r"\begin{align*} a &= b \intertext{so} c &= d \end{align*}", ["a = b", "c = d"]),
    (r"\begin{align*} P(X &> 1) = a \end{align*}", ["P(X > 1) = a"]),
    (r"\begin{align*} a &= b \\ &\vdots \quad (n \text{ times}) \\ &= c \end{align*}", ["a = b", "b = c"]),
    (r"\[ a \xrightarrow{n} b = c \le_{(1)} d \]", ["b = c", r"c \le d"]),
    (r"\[ a = 2x \;\;\; x > 0 \]", ["a = 2x", "x > 0"]),
    (r"\[ a = 2x \ for \ x > 0 \]", ["a = 2x", "x > 0"]),
    (r"\[ a = 2 \; x \]", ["a = 2 x"]),
    (r"\[ (a)\; b = 6 ~~ (2) \] \[ c = 6 ---- (3) \] \[ d = 6 ways \]", ["b = 6", "c = 6", "d = 6"]),
    (
        r"\[ a = 6 xyzs \] \[ b = (a) c \] \[ c = n(n-1) \dots (1) \]",
        ["a = 6 xyzs", "b = (a) c", r"c = n(n-1) \dots (1)"],
    ),
    (r"\[ a \text{ = } b {\color{red} = c} \]", ["a = b", "b = c"]),
    (r"\[ A = {X = 1} \]", ["A = {X = 1}"]),
    (r"\[ a = \scalebox{2}{$b$} = \cancelto{0}{c} = e^\boxed{2x} \]", ["a = b", "b = c", "c = e^ {2x}"]),
    (r"\[ \frac13 \simeq 0.33 \] \[ G \simeq H \]", [r"\frac13 \approx 0.33"]),
    (r"\[ 0,5 + 0,25 = f(1,2) \] \[ a = 10\,000 \]", ["0.5 + 0.25 = f(1,2)", "a = 10000"]),
    (r"\[ x = 0,12 \]", ["x = 0, 12"]),
    (r"\[ k = 0, 1, \dots, n \] \[ P(A) = ? \]", []),
]


@pytest.mark.parametrize(("text", "written"), FOUND)
def test_the_steps_that_are_found(steps_of, text, written):
    assert [step.written for step in steps_of(text)] == written


def test_emphasis_and_bullets_are_no_operators(steps_of):
    text = "*$a = 1$* *$b = 2$*\n\n- $c = 3$\n+ $d = 4$\n* $e + e$ = $2e$\n\nIt costs $5 + $6."
    assert [step.written for step in steps_of(text, "a.md")] == ["a = 1", "b = 2", "c = 3", "d = 4", "e + e = 2e"]


def test_a_sign_outside_maths_mode_keeps_its_line(steps_of):
    assert [step.place.line for step in steps_of("$a + a$\n= $2a$\\\\\n\n= $a 2$")] == [2, 4]


@pytest.mark.parametrize(
    ("text", "is_doubted"),
    [
        (r"\[ a + a = 2a \quad a \ge 0 \]", False),
        (r"\[ a + a = 2 \quad a \]", True),
        (r"\[ a + a = 2a \dots (1) \]", True),
        (r"\begin{align*} a &= b && \text{by one} \\ & c && \text{by two} \end{align*}", False),
        (r"\begin{align*} a &= b \\ & c && \text{by two} \end{align*}", True),
    ],
)
def test_whether_a_member_may_go_on(steps_of, text, is_doubted):
    assert bool(next(step for step in steps_of(text) if step.relation == "eq").doubt) is is_doubted


@pytest.mark.parametrize(
    ("text", "right", "wrong"),
    [
        (r"So $\frac38$ + $\frac18$ = 1/2.", "1/2", "1/3"),
        (r"\[ \underbrace{p + p + \dots + p}_{n \text{ times}} - np = p - p \]", "p - p", "p + p"),
        (r"\[ \frac{1}{\begin{pmatrix} 5 \\ 2 \end{pmatrix}} = \frac{1}{10} \]", "{10}", "{20}"),
        (
            r"Let \[ f(x) = \begin{cases} x & x = 1, 2 \\ 0 & \text{o.w.} \end{cases} \] Then $f(2) + f(3) = 2$.",
            "= 2$",
            "= 5$",
        ),
        (r"\[ \sum (x + y) = \sum x + \sum y \]", r"+ \sum", r"- \sum"),
        (r"\[ \frac{\delta}{\delta t} t^3 = 3t^2 \]", "3t", "2t"),
        (r"\[ I\!E[2X + 1] = 2 I\!E[X] + 1 \]", "] + 1", "] + 2"),
        (r"Let $P(\text{a tie}) = 0.2$. Then \[ 1 - P(\text{a tie}) = 0.8 \]", "0.8", "0.4"),
    ],
)
def test_a_true_step_holds_and_a_slip_is_found(check, text, right, wrong):
    assert check(text)[-1].status in (Status.PROVED, Status.CONDITIONAL)
    assert check(text.replace(right, wrong))[-1].status is Status.REFUTED


def test_the_rules_of_probability_hold_for_events_in_words(check):
    (result,) = check(r"\[ P(\text{late bus} | \text{snow}) P(\text{snow}) = P(\text{snow} \cap \text{late bus}) \]")
    assert result.status in (Status.PROVED, Status.CONDITIONAL)


@pytest.mark.parametrize(
    "text",
    [
        r"P(\text{no snow}) + P(\text{snow}) = 1",
        r"2 P(HH) = 2 P(H)",
        r"P(\text{it is in } A \cup B) + 1 = P(B \cup \text{it is in } A) + 1",
        r"\sum_{k=1}^n P(k \text{ heads}) = n P(k \text{ heads})",
        r"\sum fx = f \sum x",
        r"\underbrace{n + n + \dots + n}_{n} = n^2",
        r"2\overline{xy} = 2\bar{x}\bar{y}",
    ],
)
def test_what_the_words_leave_open_is_neither_proved_nor_refuted(check, text):
    assert check(rf"\[ {text} \]")[-1].status in (Status.UNKNOWN, Status.ASSUMED)
