"""Sums, integrals and expectations by linearity and termwise comparison."""

from collections.abc import Iterator
from itertools import islice, permutations, product

from derive.kernel.binders import LINEAR, is_finite_range, with_body
from derive.kernel.goal import Goal
from derive.kernel.plan import Plan
from derive.kernel.region import Region
from derive.kernel.rules.binders import UNKNOWN_VALUES
from derive.kernel.rules.lemmas import at_values
from derive.search.bounding import directions, wants_upper_bound
from derive.search.engine import Search
from derive.search.script import Script
from derive.search.shapes import core, is_scalar
from derive.search.sums import alignment, reduction
from derive.search.sums.gathering import (
    gathered,
    parts_of_the_gap,
    ranges_in,
    survives_sampling,
    under_one_binder,
    with_slack,
)
from derive.search.sums.views import (
    BINDERS,
    COUNTED,
    alike,
    binders_of,
    by_range,
    has_unknowns,
    is_inequality,
    normal_or_none,
    opened,
    outermost,
)
from derive.search.tactic import tactic
from derive.search.tactics.arithmetic import from_both
from derive.terms import Term
from derive.terms.build import ONE, ZERO, all_of, apply, div, le, lt, mul, neg, sub
from derive.terms.operators import COMPARISONS, PROPERTIES, SCOPE
from derive.terms.substitution import substitute


@tactic(cost=0, order=35, routine=True)
def fix_an_outcome(goal: Goal, search: Search) -> Iterator[Plan]:
    if goal.claim.op == "almost":
        yield Plan("generic_outcome")


@tactic(cost=0, order=15, routine=True, decisive=True)
def write_out_a_range(goal: Goal, search: Search) -> Iterator[Plan]:
    """A long range of numbers is better left to interval arithmetic, unless it must be exact."""
    script = Script(goal, search)
    exact = goal.claim.op == "eq" or bool(goal.claim.free)
    if not goal.claim.ops.isdisjoint(COUNTED) and (
        alignment.write_out(script) if exact else alignment.write_out(script, 30)
    ):
        yield script.plan()


@tactic(cost=0, order=16, routine=True)
def equal_once_expanded(goal: Goal, search: Search) -> Iterator[Plan]:
    script = Script(goal, search, 1)
    if is_scalar(goal) and goal.claim.op != "lt" and "sum" in goal.claim.ops and alignment.simplify(script):
        yield script.plan(Plan("algebra"))


@tactic(cost=0, order=36, routine=True, decisive=True)
def entries_as_letters(goal: Goal, search: Search) -> Iterator[Plan]:
    """The moves of calculus need letters. A claim that survives this on samples needs nothing that it drops."""
    claim = goal.claim
    if claim.op in SCOPE or "defined" in claim.ops or not has_unknowns(claim) or _has_shapes(goal):
        return
    has_loose_entries = any(part.op in ("at", "call") for part in outermost([claim], UNKNOWN_VALUES))
    if has_loose_entries and (plan := reduction.to_numbers(Script(goal, search, 1))):
        yield plan


@tactic(cost=0, order=37, routine=True)
def both_signs(goal: Goal, search: Search) -> Iterator[Plan]:
    """|u| <= c from u <= c and -u <= c, which are linear in the binders of u."""
    if not is_inequality(goal) or "abs" not in goal.claim.ops or goal.claim.ops.isdisjoint(LINEAR):
        return
    for size in outermost([goal.claim], {"abs", *BINDERS}):
        if size.op == "abs" and size.ops & LINEAR and directions(goal.region, goal.gap, size) == {-1}:
            each = [substitute(goal.claim, {size: signed}) for signed in (size.args[0], neg(size.args[0]))]
            if not any(size in part.walk() for part in outermost([goal.claim], {"pow", *BINDERS})):
                yield from_both(goal, *each)
                return


def _has_shapes(goal: Goal) -> bool:
    return any(fact.ops & PROPERTIES and fact.free & goal.claim.free for fact in goal.hypotheses)


def _is_natural(step: Plan) -> bool:
    """Whether a termwise comparison is the obvious move: it is not, where a known sum faces its closed form."""
    constant, binder = step.args[0], step.args[2]
    is_plain = constant.ops.isdisjoint(LINEAR) and all(
        part.op in BINDERS for part in outermost([constant], {"at", *BINDERS})
    )
    return constant is ZERO or (is_plain and (has_unknowns(binder) or binder.op != "sum"))


def _gather(goal: Goal, search: Search, *, natural: bool) -> Iterator[Plan]:
    if not is_scalar(goal) or goal.claim.ops.isdisjoint(LINEAR):
        return
    yield from (_narrowed(goal, search, step) for step in gathered(goal) if _is_natural(step) == natural)
    if not natural and not alike(goal.region, cleared := core(goal), goal.gap):
        direct = {step.args[2::2] for step in gathered(goal)}
        for like in ranges_in(goal.region, cleared)[:1]:
            new = (step for step in under_one_binder(goal.region, cleared, like) if step.args[2::2] not in direct)
            yield from (Plan("simplify", (), (step,)) for step in new)


def _narrowed(goal: Goal, search: Search, step: Plan) -> Plan:
    """A comparison of known terms needs no hypothesis about binders, and samples reach further without them."""
    remaining = search.subgoals(goal, step.rule, *step.args)
    if not remaining or has_unknowns(remaining[1].claim) or not remaining[1].claim.ops.isdisjoint(SCOPE):
        return step
    plain = tuple(fact for fact in remaining[1].hypotheses if fact.ops.isdisjoint(SCOPE))
    if any(has_unknowns(fact) for fact in remaining[1].hypotheses):
        return step
    return Plan(step.rule, step.args, (None, Plan("keep", plain)))


@tactic(cost=0, order=38, routine=True, decisive=True)
def term_against_term(goal: Goal, search: Search) -> Iterator[Plan]:
    """Where a sum faces a sum and their terms compare on every sample, no other move is worth a try."""
    for step in _gather(goal, search, natural=True):
        is_plain = (
            step.args[0] is ZERO and len(step.args) > 3 and all(c.ops.isdisjoint(BINDERS) for c in step.args[1::2])
        )
        if is_plain and survives_sampling(goal, step, search):
            yield step


@tactic(cost=0, order=39, routine=True)
def gather(goal: Goal, search: Search) -> Iterator[Plan]:
    return _gather(goal, search, natural=True)


@tactic(cost=1, order=31, routine=True)
def gather_after_all(goal: Goal, search: Search) -> Iterator[Plan]:
    return _gather(goal, search, natural=False)


@tactic(cost=1, order=10, routine=True)
def binders_as_letters(goal: Goal, search: Search) -> Iterator[Plan]:
    """Expand, and keep of each binder only its sign and what the hypotheses say."""
    is_about_numbers = goal.claim.op not in SCOPE and "defined" not in goal.claim.ops
    if is_about_numbers and binders_of(goal) and (plan := reduction.to_numbers(Script(goal, search, 1))):
        yield plan


@tactic(cost=1, order=19, routine=True)
def gather_with_hypotheses(goal: Goal, search: Search) -> Iterator[Plan]:
    if is_scalar(goal) and not ("call" in goal.claim.ops and goal.claim.ops.isdisjoint(LINEAR)):
        for group in by_range(goal.region, binders_of(goal, LINEAR))[:2]:
            for part in parts_of_the_gap(goal, group[0]):
                yield from with_slack(goal, part, group[0])


@tactic(cost=1, order=24, routine=True)
def expand_or_align(goal: Goal, search: Search) -> Iterator[Plan]:
    """For the other moves, which need binders of one range."""
    if not is_scalar(goal) or goal.claim.ops.isdisjoint(COUNTED):
        return
    binders = outermost([goal.claim], BINDERS)
    script = Script(goal, search, 1)
    if len(by_range(goal.region, binders)) > 1 and (
        alignment.align(script) or alignment.align(script, any_bodies=True)
    ):
        yield script.plan()
    script = Script(goal, search, 1)
    if any(not binder.args[1].ops.isdisjoint(BINDERS) for binder in binders) and alignment.simplify(script):
        yield script.plan()


@tactic(cost=2, order=12, routine=True)
def add_up_a_hypothesis(goal: Goal, search: Search) -> Iterator[Plan]:
    """Sum a fact about each index over the range of a sum in the claim, which may then telescope."""
    if not is_scalar(goal) or "sum" not in goal.claim.ops:
        return
    for like in ranges_in(goal.region, goal.claim)[:2]:
        script, (k, inside, _) = Script(goal, search, 1), opened(goal, like)
        for fact in goal.hypotheses if like.op == "sum" else ():
            if fact.op == "forall" and fact.free & goal.claim.free:
                premises, each = at_values(fact, (k,))
                if each.op in COMPARISONS - {"ne"} and ZERO not in each.args and inside.knows(all_of(*premises)):
                    total = with_body(like, k, sub(each.args[1], each.args[0]))
                    relation = "eq" if each.op == "eq" else "le"
                    script.have(apply(relation, ZERO, total), Plan("termwise", (ZERO, ONE, total)))
        if script.steps and (plan := reduction.to_numbers(script)):
            yield plan


@tactic(cost=2, order=14, routine=True)
def compare_two_binders(goal: Goal, search: Search) -> Iterator[Plan]:
    """Order the binders of one range by their bodies, for a claim that is not linear in them."""
    if not is_scalar(goal) or not (binders := binders_of(goal, LINEAR)):
        return
    script = Script(goal, search, 1)
    for group in by_range(goal.region, binders[:5]):
        for first, second in ((a, b) for a in group for b in group if a is not b):
            _order(script, first, second)
    if script.steps and (plan := reduction.to_numbers(script)):
        yield plan


def _order(script: Script, first: Term, second: Term) -> None:
    fact = le(first, second)
    if script.search.plausible(script.goal.becomes(fact)):
        for step in under_one_binder(script.goal.region, sub(second, first), first):
            script.have(fact, step)


@tactic(cost=0, order=34, routine=True)
def each_term_of_an_extreme(goal: Goal, search: Search) -> Iterator[Plan]:
    """A maximum on the smaller side, or a minimum on the larger, may be any one of its terms."""
    for binder in outermost([goal.claim], BINDERS) if is_inequality(goal) else ():
        if directions(goal.region, goal.gap, binder) == {{"maximum": -1, "minimum": 1}.get(binder.op)}:
            script = Script(goal, search, 1)
            if script.apply(Plan("extreme_term", (binder,))):
                *facts, attained, _ = script.goal.hypotheses
                if attained.op == "eq" and script.apply(Plan("rewrite", attained.args)):
                    yield script.plan(Plan("keep", tuple(facts)))
            return


def _bounds_on(inside: Region, entry: Term) -> list[Term]:
    found = []
    for fact in (part.args[1] if part.op == "implies" else part for part in inside.instances([entry])):
        if fact.op in ("le", "lt") and fact.args[0] is apply("abs", entry):
            found += [fact.args[1], neg(fact.args[1])]
        elif fact.op in ("le", "lt") and entry in fact.args:
            found.append(fact.args[fact.args[0] is entry])
    return found


@tactic(cost=1, order=13, routine=True)
def bound_the_entries(goal: Goal, search: Search) -> Iterator[Plan]:
    """Inside a sum or a product, put for each unknown entry a bound that the hypotheses give."""
    for binder in (
        outermost([goal.claim], ("sum", "product")) if is_inequality(goal) and has_unknowns(goal.claim) else ()
    ):
        k, inside, (body,) = opened(goal, binder)
        options = {
            entry: _bounds_on(inside, entry) for entry in outermost([body], ("at", "call")) if k.data in entry.free
        }
        options = {entry: bounds for entry, bounds in options.items() if bounds}
        for chosen in islice(product(*options.values()), 4) if options else ():
            other = with_body(binder, k, substitute(body, dict(zip(options, chosen, strict=True))))
            fact = le(binder, other) if wants_upper_bound(goal, binder) else le(other, binder)
            weaker = substitute(goal.claim, {binder: other})
            if k.data in other.args[1].free and search.plausible(goal.becomes(fact)):
                yield Plan("have", (fact,), (None, Plan("have", (weaker,), (Plan("keep", goal.region.facts),))))


@tactic(cost=1, order=12, routine=True)
def positive_weighted_sum(goal: Goal, search: Search) -> Iterator[Plan]:
    """Some weights may vanish, but a sum of positive values is at least the least of them times the total weight."""
    if not goal.is_comparison or goal.claim.op not in ("lt", "ne") or ZERO not in goal.claim.args:
        return
    sums = [binder for binder in binders_of(goal, ("sum",)) if is_finite_range(binder)]
    for weighted, total in (pair for group in by_range(goal.region, sums[:4]) for pair in permutations(group, 2)):
        k, inside, (term, weight) = opened(goal, weighted, total)
        value = normal_or_none(inside, div(term, weight)) if weighted in goal.claim.walk() else None
        if value and inside.is_defined(value) and inside.knows(lt(0, value)) and goal.region.knows(lt(0, total)):
            script, least = Script(goal, search, 1), apply("minimum", k, value, *total.args[2:])
            proof = Plan("termwise", (ZERO, ONE, weighted, neg(least), total))
            if script.have(le(mul(least, total), weighted), proof) and reduction.generalise(script):
                yield script.plan()
