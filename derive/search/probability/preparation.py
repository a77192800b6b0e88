"""Facts that declarations imply, added once before the search begins."""

from collections.abc import Iterator

from derive.kernel.dependence import Place
from derive.kernel.goal import Goal
from derive.kernel.plan import Plan
from derive.kernel.rule import subgoals
from derive.kernel.rules.lemmas import at_values
from derive.search.probability.variables import (
    Case,
    alike_lists,
    conclusion_of,
    letters_of,
    limits,
    variables,
)
from derive.search.script import Script
from derive.terms import Term
from derive.terms.build import FALSE, ONE, TRUE, ZERO, all_of, le, mul
from derive.terms.substitution import substitute


def _with_conclusion(fact: Term, conclusion: Term) -> Term:
    is_guarded = fact.op in ("forall", "implies")
    return fact.with_args((fact.args[0], _with_conclusion(fact.args[1], conclusion))) if is_guarded else conclusion


def support_of(law: Term) -> Term:
    return subgoals(Goal((), FALSE), "support", (law,))[-1].hypotheses[-1]


def _is_particular(variable: Term) -> bool:
    return not any(index.free for index in variable.args[:-1])


def _shared_facts(goal: Goal) -> Iterator[Term]:
    """The values that named distributions allow, and for a whole identical list what is given of one member."""
    for fact in goal.hypotheses:
        conclusion = conclusion_of(fact)
        if conclusion.op == "law" and conclusion.data != "normal":
            yield _with_conclusion(fact, support_of(conclusion))
        if fact.op not in ("law", "almost") or len(found := variables(fact.args[1], w := fact.args[0])) != 1:
            continue
        for items, source in alike_lists(goal, found[0], w) if _is_particular(found[0]) else ():
            for slot, item in enumerate(items):
                place, member = Place.top(goal, w).member(item)
                if member.op == "call" and (slot != source.slot or place.bound):
                    yield place.everywhere(
                        fact.with_args((w, substitute(fact.args[1], {found[0]: member}), *fact.args[2:]))
                    )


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


def spell_out_declarations(script: Script) -> None:
    for _ in range(2):
        for fact in list(_shared_facts(script.goal)):
            if fact not in script.goal.hypotheses:
                script.apply(Plan("have", (fact,)))
    for step in list(_ranges_of_means(script.goal)):
        script.apply(step)
