"""Finds the plans of the derived results anew, after a change to the kernel: python -m derive.search.library_plans"""

import json
import sys
from dataclasses import replace

from derive.kernel.goal import Goal
from derive.kernel.plan import Plan
from derive.library import Basis, Result, cited_lemma, results
from derive.library.results import PLANS
from derive.notation import read
from derive.search.engine import MAX_ALLOWANCE, OutOfWorkError, Search
from derive.search.script import Script, complete
from derive.search.tactics.citing import prepared
from derive.terms.elaboration import elaborate

_WORK = 2500


def _with_instance(result: Result) -> Goal:
    goal = result.goal
    if not result.at:
        return goal
    cited, own = ((read(each.statement), list(map(read, each.given))) for each in (result.uses[0], result))
    values = {read(letter): read(value) for letter, value in result.at.items()}
    return replace(goal, lemmas=(cited_lemma(result.uses[0].name, cited, values, own), *goal.lemmas[1:]))


def plan_for(result: Result) -> Plan:
    """Raises LookupError, with the step that has no proof."""
    search, given, step = Search(_WORK), list(map(read, result.given)), "the hypotheses of the result used"
    try:
        script = prepared(Script(_with_instance(result), search, MAX_ALLOWANCE))
        for step in result.steps:
            if not script.apply(Plan("have", (elaborate(read(step), given)[1],))):
                raise LookupError(step)
        step = result.statement
        if last := complete(script.goal, None, search, MAX_ALLOWANCE):
            return script.plan(last)
    except OutOfWorkError:
        raise LookupError(step) from None
    raise LookupError(step)


def main(names: list[str]) -> int:
    """A plan that still replays is kept. With names, only those results are searched for."""
    stored, plans, missing = json.loads(PLANS.read_text(encoding="utf-8")), {}, 0
    for name, result in results().items():
        try:
            if result.basis is Basis.DERIVED:
                plans[name] = stored[name]
            elif result.derived and name in (names or results()):
                plans[name] = plan_for(result).to_json()
        except LookupError as error:
            print(f"{name}: no proof of {error}", file=sys.stderr)
            missing += 1
    lines = (f"{json.dumps(name)}:{json.dumps(plan, separators=(',', ':'))}" for name, plan in plans.items())
    PLANS.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
    return int(missing > 0)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
