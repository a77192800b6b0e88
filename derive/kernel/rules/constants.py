"""Unnamed constants. `a ≲ b` says that a <= K b for one K > 0, which may depend on the letters it lists.

That is a statement about the whole region, so no other rule sees it, and these two leave subgoals without it.
"""

from derive.kernel.errors import require
from derive.kernel.goal import Goal
from derive.kernel.rule import rule, uniform
from derive.kernel.rules.lemmas import instantiated
from derive.terms import Term
from derive.terms.build import INFINITY, TRUE, all_of, apply, conjuncts, eq, integer, le, lt, mul
from derive.terms.substitution import fresh, names_in


def parameters_of(formula: Term) -> frozenset[str]:
    require(all(letter.op == "sym" for letter in formula.args[2:]), "a constant that depends on letters")
    return names_in(*formula.args[2:])


def given_constants(goal: Goal) -> dict[Term, Term]:
    """A fresh letter for the constant of each hypothesis that has one."""
    taken, found = set(names_in(goal.claim, *goal.hypotheses)), {}
    for fact in goal.hypotheses:
        if fact.op == "lesssim":
            found[fact] = fresh(taken, "C")
            taken |= found[fact].free
    return found


def _named(formula: Term, constant: Term) -> Term:
    return le(formula.args[0], mul(constant, formula.args[1]))


def _pointwise(goals: tuple[Goal, ...]) -> tuple[Goal, ...]:
    formulas = (formula for goal in goals for formula in (goal.claim, *goal.hypotheses))
    require(all("lesssim" not in formula.ops for formula in formulas), "no unnamed constant under a connective")
    return goals


@rule
@uniform
def name_constants(goal: Goal, *constants: Term) -> tuple[Goal, ...]:
    """G |- 0 < K and a <= K b    gives    G |- a ≲ b, with one K for each such part of the claim"""
    given, parts = given_constants(goal), conjuncts(goal.claim)
    wanted = [part for part in parts if part.op == "lesssim"]
    require(len(wanted) == len(constants), "a constant for each claim")
    named = {}
    for part, constant in zip(wanted, constants, strict=True):
        allowed = parameters_of(part)
        allowed |= names_in(*(letter for fact, letter in given.items() if parameters_of(fact) <= allowed))
        require(constant.free <= allowed and "lesssim" not in constant.ops, "a constant in the permitted letters")
        named[part] = _named(part, constant)
    facts = [
        all_of(lt(0, given[fact]), _named(fact, given[fact])) if fact in given else fact for fact in goal.hypotheses
    ]
    plain = Goal(conjuncts(all_of(*facts)), TRUE, goal.lemmas)
    claim = all_of(*(named.get(part, part) for part in parts))
    return _pointwise((plain.needs(all_of(*(lt(0, constant) for constant in constants))), plain.needs(claim)))


@rule
@uniform
def unbounded_ratio(goal: Goal, t: Term, ratio: Term, *pairs: Term) -> tuple[Goal, ...]:
    """On a path, for t = 1, 2, ...: G holds, a > 0, and |b| <= r a, where r tends to 0    gives    G |- not a ≲ b

    The pairs give letters their values on the path, and sequences one value for all their entries. The letters that
    the constant may depend on stay fixed.
    """
    *conditions, denial = conjuncts(goal.claim) or (TRUE,)
    require(denial.op == "not" and denial.args[0].op == "lesssim", "the denial of an unnamed constant")
    require(t.op == "sym" and t.data not in names_in(goal.claim, *goal.hypotheses), "a fresh letter")
    require(len(pairs) % 2 == 0, "a value for each unknown")
    formula, path = denial.args[0], dict(zip(pairs[::2], pairs[1::2], strict=True))
    for unknown, value in path.items():
        is_pattern = unknown.op in ("sym", "at") and all(index.op == "sym" for index in unknown.args)
        require(is_pattern and not value.free & names_in(*unknown.args), "a letter, or a constant sequence")
        require(t.data not in value.free or not unknown.free & parameters_of(formula), "fixed parameters")
    small, large = formula.args[:2]
    steep = all_of(*goal.hypotheses, lt(0, small))
    on_path = all_of(
        instantiated(steep, path), le(apply("abs", instantiated(large, path)), mul(ratio, instantiated(small, path)))
    )
    along = Goal((integer(t), le(1, t)), TRUE, goal.lemmas)
    vanishes = Goal((), TRUE, goal.lemmas).needs(eq(Term("limit", (t, ratio, INFINITY), "n"), 0))
    rest = Goal(goal.hypotheses, all_of(*conditions), goal.lemmas)
    return _pointwise((rest, along.needs_defined(*path.values()), along.needs(on_path), vanishes))
