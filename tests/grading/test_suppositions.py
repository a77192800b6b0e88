import pytest

SUM = (r"\frac{a}{b} + \frac{b}{a} \ge 2", "a > 0", "b > 0")
DISTANCE = (r"|x| + |x - 2| \ge 2", r"x \in \mathbb{R}")
SQUARE = (r"x^2 + 1 > x", r"x \in \mathbb{R}")
PROOF = r"$$\frac{a}{b} + \frac{b}{a} = 2 + \frac{(a-b)^2}{ab} \ge 2$$"
SLIP = r"$$\frac{a}{b} + \frac{b}{a} = \frac{a^2+b^2}{ab} = \frac{(a+b)^2}{ab}$$"
RIGHT = r"$|x| + |x-2| = x + x - 2 \ge 2$"
LEFT = r"$|x| + |x-2| = -x - x + 2 \ge 2$"
MIDDLE = r"$|x| + |x-2| = x + 2 - x = 2$"


@pytest.mark.parametrize(
    ("problem", "text"),
    [
        (DISTANCE, f"- $x \\ge 2$: {RIGHT}\n- $x \\le 0$: {LEFT}\n- $0 < x < 2$: {MIDDLE}"),
        (DISTANCE, f"Far out, {RIGHT}. Behind the origin, {LEFT}. Elsewhere {MIDDLE}."),
        (DISTANCE, f"Rechts von 2 gilt {RIGHT}, links von 0 gilt {LEFT}, dazwischen {MIDDLE}."),
        (SQUARE, r"For negative numbers $x^2 + 1 > 0 > x$. For the rest, $x^2 + 1 \ge 2x \ge x$."),
        (SQUARE, "Let $x \\ge 1$. Then $x^2 + 1 > x^2 \\ge x$.\n\nFailing that, $x^2 + 1 \\ge 1 > x$."),
        (SQUARE, r"$x^2 + 1 > x^2 \ge x$ when the number is at least one, and $x^2 + 1 \ge 1 > x$ below that."),
        (SUM, rf"Call the larger number $a$. Then $a/b - 1 = (a-b)/b \ge 0$. {PROOF}"),
        (SUM, r"Suppose not. Then $(a-b)^2 = a^2 + b^2 - 2ab < 0$. But squares are at least zero."),
        (SUM, r"Were the claim to fail, we would get $(a-b)^2 = a^2 + b^2 - 2ab < 0$."),
        (SUM, rf"{PROOF} When the two are equal, $\frac{{a}}{{b}} + \frac{{b}}{{a}} = 1 + 1 = 2$."),
        (SUM, rf"Relabel so the first is on top. $a/b = 1 + (a-b)/b \ge 1$. {PROOF}"),
        (SUM, r"Angenommen nicht. Dann $(a-b)^2 = a^2 + b^2 - 2ab < 0$. Widerspruch."),
        (SUM, r"A counterexample would have $a^2 + b^2 - 2ab = (a-b)^2 < 0$."),
        (SUM, rf"{PROOF} Equality means $a^2 + b^2 = 2ab$, so $(a-b)^2 = 0$."),
        (SUM, f"{SLIP} Oops, scratch that. {PROOF}"),
        (SUM, f"{SLIP} Sorry, I meant {PROOF}"),
    ],
)
def test_a_step_that_the_answer_excuses_is_not_marked_down(answer, problem, text):
    assert answer(problem, text).outcome in ("correct", "review")


@pytest.mark.parametrize(
    ("problem", "text"),
    [
        (SUM, f"Without any doubt, and for positive numbers, {SLIP}"),
        (SUM, rf"Suppose $a \ge b$. Then {SLIP}"),
        (SQUARE, r"Since squares are positive, $x^2 + 1 > x^2 \ge x$."),
        (DISTANCE, f"We have {RIGHT}."),
    ],
)
def test_a_step_that_nothing_excuses_is_wrong(answer, problem, text):
    assert answer(problem, text).outcome == "wrong"


@pytest.mark.parametrize(
    ("problem", "text"),
    [
        (DISTANCE, rf"If $x \ge 2$ then {RIGHT}. If $x \le 0$ then {LEFT}. So always ${DISTANCE[0]}$."),
        (DISTANCE, rf"Let $x \ge 2$. Then {RIGHT}. This proves the claim."),
        (SQUARE, r"Assume $x \ge 1$. Then $x^2 + 1 > x^2 \ge x$. Done."),
        (SQUARE, r"Assume $x > 0$. Then $x^2 + 1 \ge 2x > x$. Hence $x^2 + 1 > x$."),
        (SQUARE, r"If $x > 1$ then $x^2 + 1 > x^2 > x$. If $x < 1$ then $x^2 + 1 \ge 1 > x$. Done."),
    ],
)
def test_cases_that_leave_values_out_are_not_passed(answer, problem, text):
    assert answer(problem, text).outcome in ("incomplete", "review")
