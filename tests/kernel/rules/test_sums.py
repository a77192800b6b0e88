"""Each rule for binders, ranges, shapes and unnamed constants: a use that goes through, and uses that must not.

The search closes the subgoals, with its filter off. Among a case's arguments, #0, #1, ... are the claim's binders,
#h is the first hypothesis, and a word after @ is a name. Every case that must be refused has a false claim.
"""

from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from derive.kernel.counting import COUNTING_FACTS
from derive.kernel.errors import RuleError
from derive.kernel.goal import Goal, root_goal
from derive.kernel.region import region_of
from derive.kernel.rule import all_rules, subgoals
from derive.notation import read
from derive.numeric import enclose, truth
from derive.search import Search
from derive.search.engine import OutOfWorkError
from derive.search.sums.views import BINDERS, outermost
from derive.terms import Term
from derive.terms.build import ZERO, add, apply, conjuncts, eq, le, lt, mul, negate, num, power, sub, sym
from derive.terms.elaboration import elaborate
from derive.terms.substitution import substitute

N = r"n \in \mathbb{N}"
RANDOM = r"X, Y \text{ random}"


def S(body, low="1", high="n"):
    return rf"\sum_{{i={low}}}^{{{high}}} \left({body}\right)"


def P(body):
    return rf"\prod_{{i=1}}^n \left({body}\right)"


def case(rule, claim, *args, given=(N,)):
    return pytest.param(rule, claim, args, given, id=f"{rule}: {claim}")


def sequent(claim, facts):
    return elaborate(read(claim, "latex"), [read(fact, "latex") for fact in facts])


def argument(text, hypotheses, claim, facts):
    if isinstance(text, Term):
        return text
    if text.startswith("@"):
        return sym(text[1:])
    if text.startswith("#"):
        return hypotheses[0] if text == "#h" else outermost([claim], BINDERS)[int(text[1:])]
    return sequent(text, facts)[1] if "\\le" in text or " = " in text else sequent(f"{text} < 0", facts)[1].args[0]


def goes_through(rule, text, args, facts):
    hypotheses, claim = sequent(text.removeprefix("not ").removeprefix("defined "), facts)
    terms = [argument(each, hypotheses, claim, facts) for each in args]
    goal = Goal(hypotheses, negate(claim) if text.startswith("not ") else claim)
    if text.startswith("defined "):
        goal = Goal(tuple(fact for fact in hypotheses if fact.op != "defined"), apply("defined", claim.args[0]))
    search = Search(600, filter=False)
    remaining = search.subgoals(goal, rule, *terms)
    try:
        return remaining is not None and all(search.deepen(part, 2) for part in remaining)
    except OutOfWorkError:
        return False


WEAK, EXACT = le(0, 0), eq(0, 0)
SQUARES = S("a_i^2"), S("b_i^2")
TRIANGLE = r"\sum_{i=1}^n \sum_{j=1}^i a_{ij}"
INVERSE_SQUARES = r"\sum_{k=1}^\infty \frac{1}{k^2}"
PIECES = r"\sum_{k=1}^n \int_{k}^{k+1} f(x)\,dx"
CONVEX, INCREASING = (r"f \text{ convex}",), (r"f \text{ increasing}", N)

ACCEPTED = [
    case("termwise", rf"{S('a_i')} \le nM", "M", "-1", "#0", given=(N, r"a_i \le M")),
    case("termwise", rf"{S('a_i')} < {S('a_i + 1')}", "0", "-1", "#0", "1", "#1"),
    case("termwise", r"\int_0^1 x^2 dx \le \int_0^1 x dx", "0", "-1", "#0", "1", "#1"),
    case("termwise", r"\mathbb{E}X \le \mathbb{E}Y", "0", "-1", "#0", "1", "#1", given=(RANDOM, r"X \le Y")),
    case(
        "jensen",
        r"(\mathbb{E}X)^2 \le \mathbb{E}[X^2]",
        r"(\mathbb{E}X)^2",
        r"-2\mathbb{E}X",
        "#0",
        "1",
        "#1",
        given=(RANDOM,),
    ),
    case("linearity", rf"{S('c a_i + 1')} = c{S('a_i')} + n", "@sum"),
    case("dominated", r"defined \sum_{k=1}^\infty \frac{\sin k}{k^2} < 0", WEAK, "1", INVERSE_SQUARES),
    case("cauchy_schwarz", rf"({S('a_i b_i')})^2 \le ({SQUARES[0]})({SQUARES[1]})", "#1", "#2", "#0"),
    case(
        "holder", rf"{S('a_i')} \le ({S('a_i^3')})^{{1/3}} n^{{2/3}}", "#1", S("1"), "#0", "1/3", given=(N, "a_i > 0")
    ),
    case(
        "minkowski",
        rf"\sqrt{{{S('(a_i+b_i)^2')}}} \le \sqrt{{{SQUARES[0]}}} + \sqrt{{{SQUARES[1]}}}",
        "#1",
        "#2",
        "#0",
        "2",
    ),
    case("generic_outcome", r"X \le Y + 1", given=(RANDOM, r"X \le Y")),
    case("generalise", rf"0 \le {SQUARES[0]} + 1", "#0", "s"),
    case("unroll", rf"{S('a_i', 'n', 'n+1')} = a_n + a_{{n+1}}", "#0"),
    case("split_range", rf"{S('a_i')} = a_1 + {S('a_i', '2')}", "#0", "1"),
    case("reindex", rf"{S('a_i')} = {S('a_{n+1-i}')}", "#0", "-1", "n+1"),
    case("exchange", rf"{TRIANGLE} = \sum_{{j=1}}^n \sum_{{i=j}}^n a_{{ij}}", "#0", "#1"),
    case("lone_term", S(r"a_i \mathbf{1}\{i = 1\}") + " = a_1", "#0", "1"),
    case("telescope", rf"{S('2i - 1')} = n^2", "#0", S("(i-1)^2"), eq(0, 1)),
    case(
        "integral_comparison",
        rf"{S('f(i)')} \le \int_1^{{n+1}} f(x)\,dx",
        rf"{S('f(i)')} \le \int_1^{{n+1}} f(x)\,dx",
        given=INCREASING,
    ),
    case("adjacent_integrals", rf"{PIECES} = \int_1^{{n+1}} f(x)\,dx", "#0", given=INCREASING),
    case("nonnegative_terms", rf"a_1^2 \le {SQUARES[0]}", "#0"),
    case("extreme_term", r"a_n \le \max_{1 \le i \le n} a_i", "#0"),
    case("factorwise", rf"{P('a_i')} \le {P('b_i')}", rf"{P('a_i')} \le {P('b_i')}", given=(N, r"0 \le a_i \le b_i")),
    case("product_as_sum", rf"{P('e^{a_i}')} = \exp({S('a_i')})", "#0"),
    case("induction", r"n \le 2^n", "m", r"m \le 2^m", "1", "n"),
    case("counting_fact", r"\binom{2n}{n} \le 2^{2n}", "@binomial-bounds", "2n", "n"),
    case("two_points", r"f(1) \le f(2)", "#h", given=INCREASING),
    case("supporting_line", r"2f(0) \le f(x) + f(-x)", "#h", "0", "s", given=CONVEX),
    case("locally_integrable", r"defined \int_0^1 f(x)\,dx < 0", "#h", given=CONVEX),
    case("name_constants", r"n + 1 \lesssim n", "2"),
    case("name_constants", r"pn \lesssim_p n", "p", given=(N, "p > 0")),
    case("unbounded_ratio", r"not n^2 \lesssim n", "t", "1/t", "n", "t"),
]

REFUSED = [
    case("termwise", rf"{S('a_i')} \le M", "M", "-1", "#0", given=(N, r"a_i \le M")),
    case("termwise", rf"{S('a_i')} \le nM", "M", "-1", "#0", given=(r"n \in \mathbb{Z}", r"\forall i: a_i \le M")),
    case("termwise", rf"{S('a_i', '2')} < {S('a_i + 1', '2')}", "0", "-1", "#0", "1", "#1"),
    case("termwise", rf"{S('a_i')} = {S('a_i', '0')}", "0", "-1", "#0", "1", "#1"),
    case("termwise", rf"{S('a_i i')} = i {S('a_i')}", "0", "-1", "#0", "i", "#1"),
    case("termwise", r"0 \le \int_1^0 x^2 dx", "0", "1", "#0"),
    case("termwise", r"0 < \int_a^b e^x dx", "0", "1", "#0", given=(r"a \le b",)),
    case("termwise", r"\int_0^1 x dx \le \sum_{k=0}^1 (k - 1/2)", "0", "-1", "#0", "1", "#1"),
    case("termwise", r"\mathbb{E}X \le 1", "1", "-1", "#0", given=(RANDOM, r"\mathbb{P}(X \le 1) > 0")),
    case(
        "jensen",
        r"\mathbb{E}[X^2] \le (\mathbb{E}X)^2",
        r"-(\mathbb{E}X)^2",
        r"2\mathbb{E}X",
        "#1",
        "-1",
        "#0",
        given=(RANDOM,),
    ),
    case("linearity", rf"{S('c', '3')} = c(n - 2)", "@sum"),
    case("linearity", rf"{S('|c a_i|')} = c{S('|a_i|')}", "@sum"),
    case("linearity", rf"{P('c')} = c", "@product"),
    case("dominated", r"defined \sum_{k=1}^\infty \frac{-1}{k} < 0", WEAK, "1", INVERSE_SQUARES),
    case("dominated", r"defined \sum_{k=1}^\infty \frac{1}{k} < 0", EXACT, "1", r"\sum_{k=1}^\infty \frac{1}{k}"),
    case("dominated", r"defined \sum_{k=1}^\infty \frac{k-2}{(k-2)k^2} < 0", WEAK, "1", INVERSE_SQUARES),
    case("cauchy_schwarz", rf"({S('|a_i|')})^2 \le ({S('a_i')})^2", "#1", "#1", "#0"),
    case("cauchy_schwarz", rf"({S('a_i b_i')})^2 \le ({SQUARES[0]})({S('b_i^2', '2')})", "#1", "#2", "#0"),
    case("holder", rf"{S('a_i^2')} \le ({S('a_i')})^2 / n", "#1", S("1"), "#0", "2", given=(N, "a_i > 0")),
    case(
        "minkowski",
        rf"({S('a_i')} + n)^2 \le ({S('a_i')})^2 + n^2 + 2{S('a_i')}",
        "#0",
        S("1"),
        S(r"\sqrt{a_i^2+1}"),
        "1/2",
        given=(N, "a_i > 0"),
    ),
    case("generic_outcome", r"X = \mathbb{E}X", given=(RANDOM,)),
    case("generalise", rf"{SQUARES[0]} = {SQUARES[1]}", "#0", "s", "#1", "s"),
    case("generalise", rf"{SQUARES[0]} = n", "#0", "n"),
    case("generalise", rf"0 < {S('e^{a_i}', '2')}", "#0", "s"),
    case("unroll", rf"{S('a_i')} = a_1", "#0"),
    case("split_range", rf"{S('a_i')} = a_1 + a_2 + {S('a_i', '3')}", "#0", "2"),
    case("split_range", r"\max_{1 \le i \le n} a_i \ge a_2", "#0", "2"),
    case("reindex", rf"{S('a_i')} = {S('a_{2i}')}", "#0", "2", "0"),
    case("reindex", rf"{S('i')} = {S('i + 1/2')}", "#0", "1", "1/2"),
    case("exchange", rf"{TRIANGLE} = \sum_{{j=1}}^n \sum_{{i=1}}^n a_{{ij}}", "#0", "#1"),
    case("lone_term", S(r"a_i \mathbf{1}\{i = 2\}") + " = a_2", "#0", "2"),
    case("lone_term", S(r"a_i \mathbf{1}\{i \le 2\}") + " = a_1", "#0", "1"),
    case("telescope", rf"{S('2i')} = n^2", "#0", S("(i-1)^2"), eq(0, 1)),
    case("telescope", rf"{S('2i - 1', '3')} = n^2 - 4", "#0", S("(i-1)^2"), eq(0, 1)),
    case("telescope", rf"{S('2i - 1')} < n^2", "#0", S("(i-1)^2"), lt(0, 1)),
    case(
        "integral_comparison",
        rf"{S('f(i)')} \le \int_0^n f(x)\,dx",
        rf"{S('f(i)')} \le \int_0^n f(x)\,dx",
        given=INCREASING,
    ),
    case(
        "integral_comparison",
        rf"{S('f(i)')} \le \int_1^n f(x)\,dx",
        rf"{S('f(i)')} \le \int_1^n f(x)\,dx",
        given=INCREASING,
    ),
    case("adjacent_integrals", r"\sum_{k=1}^n \int_{k}^{k+2} f(x)\,dx = \int_1^{n+2} f(x)\,dx", "#0", given=INCREASING),
    case("adjacent_integrals", r"\sum_{k=3}^n \int_{k}^{k+1} f(x)\,dx = \int_3^{n+1} f(x)\,dx", "#0", given=INCREASING),
    case("nonnegative_terms", rf"a_1 \le {S('a_i')}", "#0"),
    case("nonnegative_terms", rf"a_2^2 \le {SQUARES[0]}", "#0"),
    case("extreme_term", r"a_{n+1} \le \max_{1 \le i \le n} a_i", "#0"),
    case("extreme_term", r"a_i = \max_{1 \le i \le n} a_i", "#0"),
    case(
        "factorwise", rf"{P('a_i')} \le {P('b_i')}", rf"{P('a_i')} \le {P('b_i')}", given=(N, r"a_i \le b_i", "b_i > 0")
    ),
    case("product_as_sum", rf"0 < {P('a_i')}", "#0"),
    case("induction", r"n^2 \le 2^n", "m", r"m^2 \le 2^m", "1", "n"),
    case("induction", r"2 \le n", "m", r"2 \le m", "2", "n"),
    case("induction", r"x = 1", "m", r"m = \lfloor m \rfloor", "1", "x", given=(r"1 \le x < 2",)),
    case("induction", r"n \le 1", "n", r"n \le 1", "1", "n"),
    case("counting_fact", r"(n/(n+1))^{n+1} \le \binom{n}{n+1}", "@binomial-bounds", "n", "n+1"),
    case("two_points", r"f(1) < f(2)", "#h", given=INCREASING),
    case("two_points", r"f(1) \le f(2)", "#h", given=CONVEX),
    case("supporting_line", r"f(0) + sx \le f(x)", "#h", "0", "s", given=CONVEX),
    case("supporting_line", r"f(0) \le f(x)", "#h", "0", "0", given=CONVEX),
    case("supporting_line", r"f(0) + f'(1)x \le f(x)", "#h", "0", "f'(1)", given=CONVEX),
    case("supporting_line", r"2f(0) \le f(x) + f(-x)", "#h", "0", "s", given=INCREASING),
    case("locally_integrable", r"defined \int_0^\infty f(x)\,dx < 0", "#h", given=CONVEX),
    case("locally_integrable", r"defined \int_0^1 f(1/x)\,dx < 0", "#h", given=CONVEX),
    case("name_constants", r"n^2 \lesssim n", "n"),
    case("name_constants", r"pn \lesssim n", "p", given=(N, "p > 0")),
    case("name_constants", r"pn \lesssim n", "C", given=(N, "p > 0", r"pn \lesssim_p n")),
    case("name_constants", r"n \lesssim -n", "-1"),
    case("unbounded_ratio", r"not n^2 \lesssim n", "t", "1/t", "n", "t", given=(N, "n < 9")),
    case("unbounded_ratio", r"not 2n \lesssim n", "t", "1/2", "n", "t"),
    case("unbounded_ratio", r"not 2n \lesssim n", "t", "1/t", "n", "t"),
    case("unbounded_ratio", r"not pn \lesssim_p n", "t", "1/t", "n", "1", "p", "t", given=(N, "p > 0")),
]


@pytest.mark.parametrize(("rule", "claim", "args", "facts"), ACCEPTED)
def test_rule_applies(rule, claim, args, facts):
    assert goes_through(rule, claim, args, facts)


@pytest.mark.parametrize(("rule", "claim", "args", "facts"), REFUSED)
def test_rule_refuses(rule, claim, args, facts):
    assert not goes_through(rule, claim, args, facts)


def test_every_rule_has_both_kinds_of_case():
    modules = ("binders", "ranges", "shapes", "constants")
    names = {name for name, rule in all_rules().items() if rule.__module__.rpartition(".")[2] in modules}
    assert names == {each.values[0] for each in ACCEPTED} == {each.values[0] for each in REFUSED}


def test_no_other_rule_sees_an_unnamed_constant():
    hypotheses, claim = sequent(r"2^n \lesssim 1", [N])
    with pytest.raises(RuleError):
        subgoals(root_goal(hypotheses, claim), "induction", (sym("m"), claim, num(1), sym("n")))


def test_pieces_of_a_series_must_converge():
    _, claim = sequent(r"\sum_{k=1}^\infty \left(\frac1k - \frac1{k+1}\right) = 1", [])
    pieces_exist, _ = subgoals(Goal((), claim), "linearity", (sym("sum"),))
    assert [part.op for part in conjuncts(pieces_exist.claim)] == ["defined", "defined"]


def test_uncountably_many_null_sets_are_not_joined():
    hypotheses, claim = sequent("X < X", [r"X \text{ random}", r"\forall t \in \mathbb{R}: X \ne t"])
    (generic,) = subgoals(Goal(hypotheses, claim), "generic_outcome", ())
    assert set(generic.hypotheses) == set(hypotheses)


I, J, C, Z = map(sym, "ijcz")  # noqa: E741
small = st.integers(-3, 4)
bodies = st.recursive(
    st.one_of(st.sampled_from([I, J, C]), small.map(num)),
    lambda inner: st.one_of(
        st.builds(add, inner, inner),
        st.builds(mul, inner, inner),
        inner.map(lambda term: apply("abs", term)),
        inner.map(lambda term: power(term, 2)),
    ),
    max_leaves=6,
)
binders = st.builds(
    lambda op, body, low, offset: apply(op, I, apply("sum", J, body, low, add(I, offset)), low, sym("n")),
    st.sampled_from(["sum", "sum", "product", "maximum"]),
    bodies,
    small,
    small,
)
points = st.fixed_dictionaries({C: small.map(Fraction), sym("n"): small.map(Fraction)})
rewrites = st.one_of(
    st.just(lambda binder: ("linearity", sym("sum"), sym("product"), sym("maximum"))),
    small.map(lambda middle: lambda binder: ("split_range", binder, num(middle))),
    st.builds(
        lambda way, offset: lambda binder: ("reindex", binder, num(way), num(offset)), st.sampled_from([1, -1]), small
    ),
    st.builds(
        lambda offset: (
            lambda binder: (
                "exchange",
                binder,
                apply("sum", J, apply("sum", I, ZERO, sub(J, offset), sym("n")), binder.args[2], add(sym("n"), offset)),
            )
        ),
        st.integers(0, 1),
    ),
)


@given(binders, rewrites, points)
def test_rewriting_keeps_the_value_wherever_its_conditions_hold(binder, rewrite, point):
    name, *args = rewrite(binder)
    try:
        *conditions, rest = subgoals(Goal((apply("integer", sym("n")),), eq(binder, Z)), name, tuple(args))
    except RuleError:
        assert name == "exchange"
        return
    grid = [{**point, I: Fraction(i), J: Fraction(j)} for i in range(-4, 6) for j in range(-4, 9)]
    if all(truth(goal.claim, at, 64) for goal in conditions for at in (grid if goal.claim.free & {"i"} else [point])):
        assert truth(eq(binder, rest.claim.args[0]), point, 256) is not False


@given(binders, points)
def test_the_sign_of_a_binder_is_among_those_found(binder, point):
    value = enclose(binder, point, 256)
    if value is not None:
        assert (value > 0) - (value < 0) in region_of(()).sign(binder)


@pytest.mark.parametrize("name", COUNTING_FACTS)
def test_table_rows_hold_on_a_grid(name):
    row, checked = COUNTING_FACTS[name], 0
    values = [Fraction(each) for each in (-2, 0, 1, 2, 5, "1/50", "7/2")]
    for chosen in product(values, repeat=len(row.letters)):
        at = dict(zip(row.letters, map(num, chosen), strict=True))
        if truth(substitute(row.condition, at), {}, 128):
            for fact in conjuncts(substitute(row.fact, at)):
                gap = enclose(sub(fact.args[1], fact.args[0]), {}, 256)
                assert gap is not None and (gap.contains(0) if fact.op == "eq" else not gap < 0)
                checked += 1
    assert checked >= 10
