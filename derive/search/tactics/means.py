"""Cauchy-Schwarz, Hölder, Minkowski and Jensen, for sums, integrals and expectations."""

from collections.abc import Iterable, Iterator

from derive.kernel.binders import LINEAR
from derive.kernel.derivative import differentiate
from derive.kernel.goal import Goal
from derive.kernel.plan import Plan
from derive.kernel.rules.shapes import value_at
from derive.search.engine import OutOfWorkError, Search
from derive.search.script import Script
from derive.search.shapes import is_scalar
from derive.search.sums import alignment, means, reduction
from derive.search.sums.functions import declarations
from derive.search.sums.views import binders_of, has_unknowns
from derive.search.tactic import tactic

_MOST_TRIED_ALONE = 6
_FAMILIAR_SIZE = 5
_TANGENT_WORK = 300


def _is_about_sums(goal: Goal) -> bool:
    return is_scalar(goal) and any(map(has_unknowns, binders_of(goal, LINEAR)))


def _with_facts(start: Script, instances: Iterable[Plan]) -> Iterator[Plan]:
    """With each instance alone, and then with all of them."""
    found = list(dict.fromkeys(instances))
    for chosen in [[step] for step in found[:_MOST_TRIED_ALONE]] + ([found] if len(found) > 1 else []):
        script = start.branch()
        if script.apply_each(chosen) and (plan := reduction.to_numbers(script)):
            yield plan


@tactic(cost=1, order=11, routine=True)
def stated_means(goal: Goal, search: Search) -> Iterator[Plan]:
    """The claim and its hypotheses already hold the binders that an inequality speaks of."""
    for family in means.families(goal) if _is_about_sums(goal) else ():
        for chain in means.triangles(family):
            script = Script(goal, search, 1)
            if all(map(script.apply, chain)) and reduction.generalise(script):
                yield script.plan()
        yield from _with_facts(Script(goal, search, 1), means.stated_cauchy_schwarz(family))


@tactic(cost=1, order=18, routine=True)
def gram_matrix(goal: Goal, search: Search) -> Iterator[Plan]:
    if _is_about_sums(goal):
        for family in means.families(goal):
            yield from _with_facts(Script(goal, search, 1), means.gram_entries(family))


@tactic(cost=2, order=10, routine=True)
def other_means(goal: Goal, search: Search) -> Iterator[Plan]:
    if not _is_about_sums(goal):
        return
    for family in means.families(goal):
        instances = (*means.holder_instances(family), *means.loose_cauchy_schwarz(family))
        yield from _with_facts(Script(goal, search, 3), instances)
    script = Script(goal, search, 1)
    if alignment.expand(script):
        for family in means.families(script.goal):
            yield from _with_facts(script, (*means.stated_cauchy_schwarz(family), *means.gram_entries(family)))


@tactic(cost=1, order=17, routine=True)
def tangent_at_the_mean(goal: Goal, search: Search) -> Iterator[Plan]:
    if not _is_about_sums(goal) or goal.claim.op == "eq":
        return
    for family in means.families(goal):
        for curve in means.curves(family):
            script = Script(goal, search, 4)
            if _by_jensen(script, curve) and (plan := reduction.to_numbers(script)):
                yield plan


def _by_jensen(script: Script, curve: means.Curve) -> bool:
    search = script.search
    try:
        return _jensen(script, curve)
    except OutOfWorkError:
        if script.search is search:
            raise
        return False
    finally:
        script.search, script.allowance = search, 1


def _jensen(script: Script, curve: means.Curve) -> bool:
    goal = script.goal
    if not has_unknowns(curve.phi):
        slope = curve.slope()
        plausible = (sign for sign in (1, -1) if script.search.plausible(goal.becomes(curve.fact(sign))))
        if script.search.routine and curve.phi.size <= _FAMILIAR_SIZE:
            # That log, exp or a power keeps to one side of its tangents goes without saying, though not its proof.
            script.search = Search(_TANGENT_WORK)
        return curve.x.data in differentiate(curve.phi, curve.x).value.free and any(
            script.have(curve.fact(sign), curve.proof(sign, slope)) for sign in plausible
        )
    for declaration in declarations(goal, "convex", "concave"):
        if curve.phi is value_at(declaration, curve.x):
            slope, sign = (
                goal.region.fresh("s", goal.claim, curve.x, curve.family.letter),
                1 if declaration.data == "convex" else -1,
            )
            supported = script.apply(Plan("supporting_line", (declaration, curve.mean, slope)))
            return supported and script.have(curve.fact(sign), curve.proof(sign, slope))
    return False
