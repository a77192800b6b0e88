import pytest

from derive.kernel.rule import all_rules
from derive.kernel.theorem import prove
from derive.library import Basis, Result, assumptions, lemmas_for, results
from derive.notation import read
from derive.refute import Effort, find_counterexample
from derive.search import find_plan
from derive.terms.elaboration import elaborate

ALL = list(results().values())


def named(chosen):
    return pytest.mark.parametrize("result", chosen, ids=[result.name for result in chosen])


@named([result for result in ALL if result.derived])
def test_a_derived_result_replays(result):
    assert result.basis is Basis.DERIVED, "run python -m derive.search.library_plans"


@named([result for result in ALL if result.rule])
def test_a_kernel_rule_proves_its_statement(result):
    assert result.rule in all_rules()
    assert result.rule in {step.rule for step in prove(result.goal, find_plan(result.goal)).steps()}


@named([result for result in ALL if not result.rule and not result.derived])
def test_an_assumed_result_has_no_counterexample(result):
    assert find_counterexample(result.lemma.hypotheses, result.lemma.claim, Effort.QUICK) is None
    assert assumptions([result.name]) == (result.name,)


@named(ALL)
def test_every_index_of_a_hypothesis_is_bound(result):
    assert not any(hypothesis.free & {"i", "j", "k"} for hypothesis in result.lemma.hypotheses)


def test_a_result_uses_only_earlier_ones():
    assert all(ALL.index(used) < ALL.index(result) for result in ALL for used in result.uses)


def test_a_plan_that_does_not_replay_leaves_an_assumption():
    true = results()["cosh-bound"]
    false = Result(true.name, true.title, [], r"\cosh x \le e^{x^2/4}", true.source, derived=True)
    assert (false.basis, false.assumptions) == (Basis.ASSUMED, (true.name,))


def test_a_result_inherits_the_assumptions_of_those_it_uses():
    sound, base = results()["bernstein"], results()["bennett"]
    unproved = Result(base.name, base.title, base.given, base.statement, base.source)
    result = Result(sound.name, sound.title, sound.given, sound.statement, sound.source, derived=True, uses=(unproved,))
    assert (sound.assumptions, result.basis, result.assumptions) == ((), Basis.DERIVED, ("bennett",))


def test_only_what_bears_on_a_claim_is_offered():
    scalar, random = (elaborate(read(text), [])[1] for text in ("x <= x + 1", "E[X] <= 1"))
    assert lemmas_for(scalar) == ()
    assert "hoeffding" in {lemma.name for lemma in lemmas_for(random)}
    assert [lemma.name for lemma in lemmas_for(random, ["markov", "bennett"])] == ["bennett"]
