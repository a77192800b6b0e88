"""Facts that declarations imply, added once before the search begins."""

from collections.abc import Iterator

from derive.kernel.dependence import Place, defined, mean
from derive.kernel.goal import Goal
from derive.kernel.plan import Plan
from derive.kernel.rule import subgoals
from derive.kernel.rules.lemmas import at_values
from derive.search.probability.variables import Case, alike_lists, limits, variables
from derive.search.script import Script
from derive.terms import Term
from derive.terms.build import FALSE, ONE, TRUE, ZERO, all_of, le, mul
from derive.terms.inspection import conclusion_of, letters_of
from derive.terms.substitution import substitute


def _with_conclusion(fact: Term, conclusion: Term) -> Term:
    is_guarded = fact.op in ("forall", "implies")
    return fact.with_args((fact.args[0], _with_conclusion(fact.args[1], conclusion))) if is_guarded else conclusion


def support_of(law: Term) -> Term:
    return subgoals(Goal((), FALSE), "support", (law,))[-1].hypotheses[-1]


def _shared_facts(goal: Goal) -> Iterator[Term]:
    """The values that named distributions allow, and for a whole identical list what is given of one member."""
    for fact in goal.hypotheses:
        conclusion = conclusion_of(fact)
        if conclusion.op == "law" and conclusion.data != "normal":
            yield _with_conclusion(fact, support_of(conclusion))
        if conclusion.op in ("law", "almost") or (conclusion.op == "defined" and conclusion.args[0].op == "expect"):
            yield from (_with_conclusion(fact, each) for each in _of_every_member(goal, fact, conclusion))


def _of_every_member(goal: Goal, fact: Term, conclusion: Term) -> Iterator[Term]:
    binder = conclusion.args[0] if conclusion.op == "defined" else conclusion
    w, body, *parameters = binder.args
    found = variables(body, w)
    if len(found) != 1 or found[0].args[0].free - w.free:
        return
    inside = goal.assuming(*at_values(fact, letters_of(fact))[0])
    for items, source in alike_lists(inside, found[0], w):
        for slot, item in enumerate(items):
            place, member = Place.top(inside, w, conclusion).member(item)
            if member.op == "vector" and slot == source.slot and len(place.bound) == 1:
                member = found[0].with_args((place.bound[0][0], *found[0].args[1:]))
            if member.op == "call" and (slot != source.slot or place.bound):
                each = binder.with_args((w, substitute(body, {found[0]: member}), *parameters))
                if not goal.region.knows(shared := place.everywhere(each if binder is conclusion else defined(each))):
                    yield shared


def _ranges_of_means(goal: Goal) -> Iterator[Plan]:
    """A letter that names the mean of a bounded variable lies between its bounds."""
    for fact in goal.hypotheses:
        values = (ONE,) * len(letters_of(fact))
        premises, stated = at_values(fact, values)
        if stated.op != "eq" or "expect" not in stated.ops or not goal.region.knows(all_of(*premises)):
            continue
        for average, letter in (stated.args, stated.args[::-1]):
            if average.op == "expect" and average.args[1].op == "call" and letter.op == "sym":
                low, high = limits(goal.region, average.args[1], average.args[0])
                for end, sign in ((low, 1), (high, -1)):
                    wanted, known = (le(*(end, each)[::sign]) if end else TRUE for each in (letter, average))
                    if not goal.region.knows(wanted):
                        compare = Plan("termwise", (mul(-sign, end or ZERO), mul(sign), average))
                        proof = Plan("have", (known,), (compare,))
                        yield Plan("have", (wanted,), (Case(fact, values, stated).then(proof),))


def _ordered_bounds(goal: Goal) -> Iterator[Plan]:
    """|X| <= M needs M >= 0."""
    for fact in goal.hypotheses:
        values = (ONE,) * len(letters_of(fact))
        premises, stated = at_values(fact, values)
        if stated.op != "almost" or stated.args[1].op != "le" or not goal.region.knows(all_of(*premises)):
            continue
        w, (size, bound) = stated.args[0], stated.args[1].args
        if size.op == "abs" and bound.op == "sym" and not goal.region.knows(le(0, bound)):
            constant = Plan("termwise", (bound, ZERO, mean(w, ONE)))
            yield Plan("have", (le(0, bound),), (Case(fact, values, stated).then(constant),))


def spell_out_declarations(script: Script) -> None:
    for _ in range(2):
        for fact in list(_shared_facts(script.goal)):
            if fact not in script.goal.hypotheses:
                script.apply(Plan("have", (fact,)))
    for step in [*_ordered_bounds(script.goal), *_ranges_of_means(script.goal)]:
        script.apply(step)
