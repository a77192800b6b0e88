"""Each probability rule on a case that it must accept, and on cases that it must refuse.

A use counts as accepted if the rule applies and all its side conditions are proved with no sampling to help.
"""

from fractions import Fraction

import pytest
from hypothesis import given as for_all
from hypothesis import settings
from hypothesis import strategies as st

from derive.kernel.dependence import declare, mean
from derive.kernel.errors import RuleError
from derive.kernel.goal import Goal, Lemma, root_goal
from derive.kernel.plan import Plan
from derive.kernel.rule import subgoals
from derive.kernel.rules.lemmas import instantiated
from derive.kernel.theorem import prove
from derive.notation import read
from derive.search import find_plan
from derive.terms import Term
from derive.terms.build import FALSE, apply, eq, le, num, sym
from derive.terms.elaboration import elaborate, elaborate_terms

W = sym("\\omega")
RANDOM = r"X, Y, Z \text{ random}"
FAMILY = r"X_1, \dots, X_n \text{ independent}"
SIGNS = r"X, Y \text{ i.i.d. Rademacher}"


class Setting:
    def __init__(self, *given, finite=()):
        self.given = [read(text, "latex") for text in (*given, *(f"E[{body}] = E[{body}]" for body in finite))]
        self.hypotheses = elaborate(read("0 = 0"), self.given)[0]

    def term(self, text):
        return elaborate_terms([read(text, "latex")], read("0 = 0"), self.given)[0]

    def fact(self, op):
        return next(hypothesis for hypothesis in self.hypotheses if hypothesis.op == op)

    def accepts(self, rule, *args, claim=None):
        """Without a claim, the rule adds a fact, and its last subgoal is not a side condition."""
        args = tuple(self.term(arg) if isinstance(arg, str) else arg for arg in args)
        try:
            remaining = subgoals(Goal(self.hypotheses, claim or FALSE), rule, args)
        except RuleError:
            return False
        sides = remaining if claim else remaining[:-1]
        return all((plan := find_plan(side, work=150, filter=False)) and prove(side, plan) for side in sides)

    def declares(self, op, *texts):
        return declare(op, W, *map(self.term, texts))


@pytest.mark.parametrize(
    ("given", "level", "accepted"),
    [
        ([r"X \ge 0", "t > 0"], "t", True),
        (["t > 0"], "t", False),
        ([r"X \ge 0"], "t", False),
        ([r"X \ge 0", "t > 0"], "2t", False),
    ],
)
def test_markov(given, level, accepted):
    assert Setting(RANDOM, *given, finite=["X"]).accepts("markov", r"P(X \ge t)", "E[X]", level) == accepted


def test_markov_needs_a_finite_mean():
    assert not Setting(RANDOM, r"X \ge 0", "t > 0").accepts("markov", r"P(X \ge t)", "E[X]", "t")


@pytest.mark.parametrize(("event", "accepted"), [(r"|X| \ge t", True), (r"X \le -t", True), (r"X \le t", False)])
def test_chebyshev(event, accepted):
    assert Setting(RANDOM, "t > 0", finite=["X^2"]).accepts("chebyshev", f"P({event})", "E[X]", "t") == accepted


@pytest.mark.parametrize(
    ("given", "accepted"), [([r"s \ge 0", r"|X| \le 1"], True), ([r"|X| \le 1"], False), (["s > 0"], False)]
)
def test_chernoff(given, accepted):
    assert Setting(RANDOM, *given).accepts("chernoff", r"P(X \ge t)", "E[X]", "t", "s") == accepted


@pytest.mark.parametrize(("event", "accepted"), [("X + Y > 2", True), ("X + Y > 1", False), (r"X + Y \ge 2", False)])
def test_union_bound(event, accepted):
    assert Setting(RANDOM).accepts("union_bound", f"P({event})", "P(X > 1)", "P(Y > 1)") == accepted


def test_inclusion():
    assert Setting(RANDOM).accepts("inclusion", "P(X > 2)", "P(X > 1)")
    assert not Setting(RANDOM).accepts("inclusion", "P(X > 1)", "P(X > 2)")
    assert not Setting(RANDOM).accepts("inclusion", "P(X > 2)", "E[X]")


def test_partition_needs_events_that_are_defined():
    assert Setting(RANDOM).accepts("partition", "P(X > 1)", "P(Y > X)")
    assert not Setting(RANDOM).accepts("partition", r"P(\log X > 1)")


@pytest.mark.parametrize(
    ("tail", "exponent", "accepted"),
    [
        (r"\int_0^\infty P(X > t)\,dt", "2", True),
        (r"\int_0^\infty P(X > t)\,dt", "-1", False),
        (r"\int_0^\infty P(Y > t)\,dt", "1", False),
        (r"\int_0^\infty P(X < t)\,dt", "1", False),
        (r"\int_0^\infty P(tX > t)\,dt", "1", False),
        (r"\int_0^1 P(X > t)\,dt", "1", False),
    ],
)
def test_tail_integral(tail, exponent, accepted):
    assert Setting(RANDOM, r"|X| \le 5").accepts("tail_integral", tail, exponent) == accepted


def test_tail_sum():
    counting = Setting(r"X \sim \mathrm{Poisson}(1)", r"Y \sim \mathrm{Exp}(1)")
    assert counting.accepts("tail_sum", r"\sum_{k=1}^\infty P(X \ge k)")
    assert not counting.accepts("tail_sum", r"\sum_{k=0}^\infty P(X \ge k)")
    assert not counting.accepts("tail_sum", r"\sum_{k=1}^\infty P(Y \ge k)")


def test_exchange_mean_needs_absolute_convergence():
    series, finite = r"\sum_{k=1}^\infty E[X_k]", [r"\sum_{k=1}^\infty X_k"]
    assert Setting(r"X_k \text{ random}", r"X_k \ge 0", finite=finite).accepts("exchange_mean", series)
    assert not Setting(r"X_k \text{ random}", finite=finite).accepts("exchange_mean", series)
    assert not Setting(r"X_k \text{ random}", r"X_k \ge 0").accepts("exchange_mean", series)
    assert not Setting(RANDOM).accepts("exchange_mean", r"\sum_{k=0}^3 E[Y^k]")


@pytest.mark.parametrize(
    ("given", "accepted"), [([r"X \ge 0", "E[X] = 0"], True), (["E[X] = 0"], False), ([r"X \ge 0", "E[X] = 1"], False)]
)
def test_vanishing_mean(given, accepted):
    assert Setting(RANDOM, *given).accepts("vanishing_mean", "E[X]") == accepted


@pytest.mark.parametrize(("extreme", "accepted"), [("max", True), ("min", False)])
def test_all_occur(extreme, accepted):
    event, each = rf"\{extreme}_{{1 \le i \le n}} X_i \le t", r"\prod_{i=1}^n \mathbf{1}\{X_i \le t\}"
    assert Setting(FAMILY).accepts("all_occur", event, each) == accepted


@pytest.mark.parametrize(("coordinate", "accepted"), [(1, True), (2, False)])
def test_identical_vectors_agree_coordinate_by_coordinate(coordinate, accepted):
    setting = Setting(r"X_1, \dots, X_n \text{ i.i.d.}", r"X_i \in \mathbb{R}^2")
    pair = (Term("call", (member, num(place), W), "X_") for member, place in ((num(1), 1), (sym("n"), coordinate)))
    assert (
        setting.accepts("declared_alike", setting.fact("identical"), claim=declare("identical", W, *pair)) == accepted
    )


@for_all(*[st.sets(st.integers(1, 6), min_size=1, max_size=3)] * 2)
def test_groups_are_independent_only_if_disjoint_and_declared(first, second):
    setting = Setting(r"X_1, \dots, X_n \text{ independent}", "n = 5")
    claim = setting.declares("independent", *(" + ".join(f"X_{i}" for i in sorted(group)) for group in (first, second)))
    accepted = setting.accepts("disjoint_groups", setting.fact("independent"), claim=claim)
    assert accepted == (not first & second and 6 not in first | second)


@for_all(st.lists(st.tuples(st.integers(-3, 3), st.integers(0, 3), st.integers(0, 3)), min_size=1, max_size=3))
@settings(max_examples=15)
def test_a_mean_has_only_the_value_that_enumeration_gives(terms):
    weights = {(x, y): Fraction(1 + x, 3) / 2 for x in (0, 1) for y in (-1, 1)}
    value = sum(weight * sum(c * (x + y) ** a * y**b for c, a, b in terms) for (x, y), weight in weights.items())
    setting = Setting(r"X, Y \text{ independent}", r"X \sim \mathrm{Bernoulli}(2/3)", r"Y \sim \mathrm{Rademacher}")
    average = mean(W, setting.term(" + ".join(f"({c}) (X + Y)^{a} Y^{b}" for c, a, b in terms)))
    right, wrong = (root_goal(setting.hypotheses, eq(average, each)) for each in (value, value + 1))
    assert prove(right, find_plan(right, filter=False))
    assert not find_plan(wrong, work=300, filter=False)


@pytest.mark.parametrize(
    ("items", "accepted"),
    [
        (["X_1 + X_2", "X_3^2"], True),
        (["X_1 + X_2", "X_2"], False),
        (["X_1", "X_4"], False),
        (["X_1", "Y"], False),
        (["X_k", "X_1"], False),
        ([r"\sum_{i=1}^{n-1} X_i", "X_n"], True),
        ([r"\sum_{i=1}^{n} X_i", "X_n"], False),
        (["X_1 - E[X_2]", "X_2"], True),
        (["E[X_1 \\mid X_2]", "X_2"], False),
    ],
)
def test_disjoint_groups(items, accepted):
    setting = Setting(FAMILY, r"n \ge 3", r"Y \text{ random}", r"k \in \mathbb{N}", r"k \le n")
    claim = setting.declares("independent", *items)
    assert setting.accepts("disjoint_groups", setting.fact("independent"), claim=claim) == accepted


@pytest.mark.parametrize(
    ("member", "accepted"), [("X_i^2", True), ("X_i - X_1", False), ("X_1", False), ("X_{i+1}", False)]
)
def test_a_family_of_functions_is_independent(member, accepted):
    setting = Setting(FAMILY)
    claim = declare("independent", W, Term("family", (sym("i"), setting.term(member), setting.term("1"), sym("n"))))
    assert setting.accepts("disjoint_groups", setting.fact("independent"), claim=claim) == accepted


def test_independent_product():
    factors = "E[XY]", "E[X]", "E[Y]"
    assert Setting(r"X, Y \text{ independent}", finite="XY").accepts("independent_product", *factors)
    assert not Setting(r"X, Y \text{ independent}", finite="X").accepts("independent_product", *factors)
    assert not Setting(RANDOM, finite="XY").accepts("independent_product", *factors)
    assert not Setting(SIGNS).accepts("independent_product", "E[X + Y]", "E[X]", "E[Y]")


def test_centred_factor():
    independent, factors = r"X, Y \text{ independent}", ("E[XY]", "E[X]", "E[Y]")
    assert Setting(independent, "E[X] = 0", finite=["XY"]).accepts("centred_factor", *factors)
    assert not Setting(independent, "E[X] = 0").accepts("centred_factor", *factors)
    assert not Setting(independent, "E[X] = 1", finite=["XY"]).accepts("centred_factor", *factors)
    assert not Setting(RANDOM, "E[X] = 0", finite=["XY"]).accepts("centred_factor", *factors)


@pytest.mark.parametrize(("declaration", "accepted"), [("independent", True), ("random", False)])
def test_uncorrelated(declaration, accepted):
    setting, total = Setting(rf"X_1, \dots, X_n \text{{ {declaration}}}", r"|X_i| \le 1"), r"\sum_{i=1}^n X_i"
    assert setting.accepts("uncorrelated", f"E[({total})^2]", f"E[{total}]", f"E[{total}]") == accepted


@pytest.mark.parametrize(
    ("given", "first", "second", "accepted"),
    [
        ([r"X, Y \text{ i.i.d.}"], "P(X > 2Y)", "P(Y > 2X)", True),
        ([r"X, Y \text{ independent}"], "P(X > 2Y)", "P(Y > 2X)", False),
        ([r"X \sim N(0, 1)", r"Y \sim N(0, 1)"], "P(X > 1)", "P(Y > 1)", True),
        ([r"X \sim N(0, 1)", r"Y \sim N(0, 1)"], "P(X > 2Y)", "P(Y > 2X)", False),
        ([r"X, Y \text{ i.i.d.}", r"Z \text{ random}"], "P(X > Z)", "P(Y > Z)", False),
        ([r"X, Y \text{ i.i.d.}"], "P(X > Y)", "P(X > X)", False),
        ([r"X \sim N(0, 1)"], "P(X > 1)", "P(-X > 1)", True),
        ([r"X \sim N(1, 1)"], "P(X > 1)", "P(-X > 1)", False),
        ([SIGNS], "P(X > 0)", "P(YX > 0)", True),
        ([r"X, Y \text{ independent}", r"Y \sim \mathrm{Rademacher}"], "P(X > 0)", "P(YX > 0)", False),
    ],
)
def test_same_distribution(given, first, second, accepted):
    assert Setting(*given).accepts("same_distribution", first, second) == accepted


def test_lists_with_equal_marginals_need_not_agree():
    setting = Setting(SIGNS)
    x, y = setting.term("X"), setting.term("Y")
    for other, accepted in (((y, x), True), ((x, x), False)):
        claim = declare("identical", W, Term("list", (x, y)), Term("list", other))
        assert setting.accepts("joint_distribution", claim=claim) == accepted


def test_exchangeable_covers_every_variable():
    setting = Setting(SIGNS, RANDOM)
    swap = declare("identical", W, Term("list", (setting.term("X"),)), Term("list", (setting.term("Y"),)))
    assert setting.accepts("exchangeable", swap, claim=setting.declares("identical", "X^3", "Y^3"))
    assert not setting.accepts("exchangeable", swap, claim=setting.declares("identical", "XZ", "YZ"))
    assert not setting.accepts("exchangeable", swap, claim=setting.declares("identical", "X^3", "Y^2"))


def test_members_of_an_identical_list():
    setting = Setting(r"X_1, \dots, X_n \text{ i.i.d.}", r"X_1 \ge 0", RANDOM)
    declaration = setting.fact("identical")
    assert setting.accepts("declared_alike", declaration, claim=setting.declares("identical", "X_1", "X_n"))
    assert not setting.accepts("declared_alike", declaration, claim=setting.declares("identical", "X_1", "X_2"))
    assert not setting.accepts("all_alike", "E[X_1]", claim=setting.declares("identical", "X_n", "Y"))
    for other, accepted in (("X_n", True), ("Y", False)):
        claim = apply("almost", W, le(0, setting.term(other)))
        assert setting.accepts("transfer", setting.declares("identical", other, "X_1"), claim=claim) == accepted


@pytest.mark.parametrize(
    ("given", "finite", "body", "accepted"),
    [
        ([r"|X| \le 1"], [], "e^{X^2}", True),
        ([r"X \le 1"], [], "X", False),
        ([r"|X| \le 1"], [], "1/X", False),
        ([r"0 < X \le 1"], [], r"\log X", False),
        ([r"0 < X \le 1"], [], "X^p", False),
        ([], ["X^2", "Y^2"], "XY", True),
        ([], ["X^2", "Y"], "XY", False),
        ([], ["(X-c)^2"], "X^2", True),
        ([], ["(cX)^2"], "X^2", False),
        ([], ["(X-Y)^2"], "X^2", False),
        ([], ["X^2"], "X^3", False),
        ([r"Y \sim N(0, 1)"], ["X^2"], "X Y^5", True),
        ([r"Y \sim N(0, 1)"], ["X"], "XY", False),
        ([r"X \sim N(0, 1)"], [], "X e^{3X}", True),
        ([r"X \sim N(0, 1)"], [], "e^{X^2}", False),
        ([r"X \sim N(0, 1)", r"Y \sim N(0, 1)"], [], "e^{XY}", False),
        ([r"X \sim \mathrm{Exp}(1)"], [], "e^X", False),
        ([r"X \sim \mathrm{Poisson}(1)"], [], "e^{e^X}", False),
        ([r"X \sim \mathrm{Bernoulli}(1/2)"], [], "1/X", False),
        ([r"|X| \le 1"], [], r"\sum_{k=1}^\infty X", False),
    ],
)
def test_finite_mean(given, finite, body, accepted):
    setting = Setting(RANDOM, *given, finite=finite)
    goal = Goal(setting.hypotheses, apply("defined", mean(W, setting.term(body))))
    plan = find_plan(goal, work=200, filter=False)
    assert bool(plan and prove(goal, plan)) == accepted


def test_rows_need_their_conditions():
    setting = Setting(r"X \sim \mathrm{Exp}(2)", RANDOM)
    law, statistic = setting.fact("law"), sym("generating function")
    assert setting.accepts("tabulated", law, statistic, "1")
    assert not setting.accepts("tabulated", law, statistic, "2")
    assert not setting.accepts("tabulated", law, sym("median"), "1")
    assert not setting.accepts("support", law.with_args((W, setting.term("Y"), law.args[2])))
    assert not setting.accepts("distribution", law, "E[XY]")
    assert setting.accepts("no_atom", law, "1")
    assert not Setting(SIGNS).accepts("no_atom", Setting(SIGNS).fact("law"), "1")


@pytest.mark.parametrize(("variance", "accepted"), [("4", True), ("2", False)])
def test_rescaled(variance, accepted):
    setting = Setting(r"X \sim N(0, 1)")
    claim = Term("law", (W, *map(setting.term, ("2X + 1", "1", variance))), "normal")
    assert setting.accepts("rescaled", setting.fact("law"), "2", "1", claim=claim) == accepted


def test_towers():
    setting = Setting(RANDOM, finite="X")
    assert setting.accepts("tower", r"E[E[X \mid Y]]")
    assert not setting.accepts("tower", r"E[E[Z \mid Y]]")
    assert setting.accepts("nested_tower", r"E[E[X \mid Y, Z]]", r"E[E[X \mid Y]]")
    assert not setting.accepts("nested_tower", r"E[E[X \mid Z]]", r"E[E[X \mid Y]]")


@pytest.mark.parametrize(("condition", "accepted"), [("Y", True), ("Z", False), ("Y^2", False)])
def test_only_what_is_known_comes_out(condition, accepted):
    whole = rf"E[E[XY \mid {condition}]]"
    setting = Setting(RANDOM, finite=["X", "XY"])
    assert setting.accepts("conditional_linearity", whole, sym("eq"), "E[0]", "E[Y]", "E[X]") == accepted


@pytest.mark.parametrize(("declaration", "accepted"), [("independent", True), ("random", False)])
def test_frozen(declaration, accepted):
    setting, v = Setting(rf"X, Y \text{{ {declaration}}}"), sym("v")
    x, y = setting.term("X"), setting.term("Y")
    nested = mean(W, mean(v, apply("indicator", le(x, y.with_args((v,))))))
    assert (
        setting.accepts("frozen", nested, declare("independent", W, Term("list", (x,)), Term("list", (y,)))) == accepted
    )


def lemma(claim, *given):
    return Lemma("result", *elaborate(read(claim, "latex"), [read(text, "latex") for text in given]))


def applies(granted, hypotheses, *pairs):
    setting = Setting(*hypotheses)
    args = (sym("result"), *map(setting.term, pairs))
    try:
        sides = subgoals(Goal(setting.hypotheses, FALSE, granted), "lemma", args)[:-1]
    except RuleError:
        return False
    return all(find_plan(Goal(side.hypotheses, side.claim), work=100, filter=False) for side in sides)


def test_a_lemma_needs_its_hypotheses_and_defined_values():
    granted = (lemma(r"\log x \le x", "x > 0"),)
    assert applies(granted, ["a > 1"], "x", "a - 1")
    assert not applies(granted, ["a > 0"], "x", "a - 1")
    assert not applies((lemma(r"0 \le x^2"),), [], "x", "1/a")
    assert not applies((), ["a > 1"], "x", "a")
    assert not applies(granted, ["a > 1"], "x + 1", "a")


def test_a_lemma_needs_the_finiteness_that_it_was_granted():
    granted = (lemma(r"(E[X])^2 \le E[X^2]"),)
    assert applies(granted, [RANDOM, r"|Y| \le 1"], "X", "Y")
    assert not applies(granted, [RANDOM, "E[Y] = 0"], "X", "Y")


def test_a_function_with_a_shape_can_only_be_renamed():
    granted = (lemma(r"2 f(1) \le f(0) + f(2)", r"f \text{ convex}"),)
    assert not applies(granted, [r"g \text{ convex}"], "f(x)", "-g(x)")


def test_instances_are_simultaneous_and_capture_nothing():
    x, y, i = map(sym, "xyi")
    assert instantiated(le(x, y), {x: y, y: x}) is le(y, x)
    assert "i" in instantiated(apply("sum", i, x, 1, 3), {x: i}).free


def test_a_special_case_needs_its_premises():
    hypotheses, _ = elaborate(read(r"\sum_{k=1}^n a_k \ge 0"), [read(r"a_i \ge 0"), read(r"n \in \mathbb{N}")])
    fact = next(hypothesis for hypothesis in hypotheses if hypothesis.op == "forall")
    plan = Plan("special_case", (fact, sym("n")), (Plan("known"),) * 3)
    assert prove(Goal(hypotheses, le(0, Term("at", (sym("n"),), "a"))), plan)
    with pytest.raises(RuleError):
        prove(Goal(hypotheses, le(0, Term("at", (sym("m"),), "a"))), Plan(plan.rule, (fact, sym("m")), plan.children))


@pytest.mark.parametrize(
    ("given", "accepted"),
    [
        ([r"X, Y \text{ independent}", r"X \sim N(0, 1)", r"Y \text{ Rademacher}"], True),
        ([r"X \sim N(0, 1)", r"Y \text{ Rademacher}"], False),
        ([r"X, Y \text{ independent}", r"X \sim N(1, 1)", r"Y \text{ Rademacher}"], False),
        ([r"X, Y \text{ independent}", r"X \sim N(0, 1)", r"Y \sim \mathrm{Bernoulli}(1/2)"], False),
    ],
)
def test_random_sign(given, accepted):
    setting = Setting(*given)
    sign = next(fact for fact in setting.hypotheses if fact.op == "law" and fact.data != "normal")
    assert setting.accepts("random_sign", sign, claim=setting.declares("identical", "X", "YX")) == accepted
