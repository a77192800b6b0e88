"""Whether a counterexample shows a mistake, or only that derive has missed some of the context.

Prose is never read in full, so a counterexample is not enough. It has to survive everything that the text says
nearby, and there must be a sign that the step was meant to hold in general.
"""

from dataclasses import replace

from derive.document import excuses
from derive.document.cues import Cue
from derive.document.dummies import rule_out_typical_terms, with_an_escaped_dummy
from derive.document.intent import require_a_sign_of_a_slip
from derive.document.nearby import rule_out_what_the_text_says
from derive.document.parabolas import against_its_shape, on_a_parabola
from derive.document.questions import Question
from derive.document.remarks import informed
from derive.document.results import CHECKED, HOLDING, Result
from derive.document.stale import rule_out_stale_values
from derive.document.steps import ARROWS
from derive.document.suspect import DoubtError, ExplainedError, Suspect
from derive.document.symmetries import rule_out_exchanges, rule_out_symmetries
from derive.judge import Allowance, Judge, Status, Task
from derive.terms import Term
from derive.terms.build import neg
from derive.terms.randomness import AVERAGES

_TIMEOUTS_TO_WEIGH = 2


def weigh(judge: Judge, result: Result, question: Question) -> Result:
    """The result with a counterexample that can be believed, or `unknown` with what is missing."""
    with judge.charging(Allowance(0 if judge.allowance.is_spent else _TIMEOUTS_TO_WEIGH * judge.timeout)):
        return _weighed(Suspect(judge, question), result)


def believed(judge: Judge, result: Result | None) -> Result | None:
    """The result if it holds, or has a counterexample that can be believed."""
    if result and result.status is Status.REFUTED and result.question:
        result = weigh(judge, result, result.question)
    return result if result and result.status in CHECKED else None


def _weighed(suspect: Suspect, result: Result) -> Result:
    try:
        excuses.rule_out_other_meanings(suspect)
        suspect, convincing = _with_a_sign_of_a_slip(suspect)
        rule_out_what_the_text_says(suspect, convincing=convincing)
        excuses.rule_out_other_readings(suspect)
        excuses.rule_out_other_forms(suspect)
        rule_out_symmetries(suspect)
        # A question that was never asked might have explained the counterexample.
        if suspect.judge.allowance.is_spent:
            raise ExplainedError("it has a counterexample, but there was no time to try that against the context")
        verdict = suspect.explained
        if verdict.status is not Status.REFUTED:
            raise ExplainedError("no counterexample was found in the usual range of its letters")
    except DoubtError as doubt:
        return replace(result.undecided(str(doubt)), suspect=not isinstance(doubt, ExplainedError))
    question = suspect.question
    return replace(result, verdict=verdict, reason=suspect.sign, used=question.used, guessed=question.guessed)


def _with_a_sign_of_a_slip(suspect: Suspect) -> tuple[Suspect, bool]:
    """The suspect as it is, or else in a narrower setting where it shows a slip."""
    rule_out_typical_terms(suspect)
    rule_out_exchanges(suspect)
    excuses.narrow(suspect)
    if escaped := with_an_escaped_dummy(suspect):
        return escaped, True
    rule_out_stale_values(suspect)
    excuses.rule_out_unwritten_ranges(suspect)
    if suspect.question.slips is not None:
        suspect.unless_miscopied("it fails if its names have their usual meanings, which the text does not say")
        return suspect, True
    try:
        return suspect, require_a_sign_of_a_slip(suspect)
    except DoubtError as doubt:
        if not isinstance(doubt, ExplainedError) and (suspect.mending or _leaves_its_range(suspect)):
            return suspect, True
        if (
            narrower := _with_stated_moments(suspect)
            or _against_earlier_statements(suspect)
            or _by_its_function(suspect)
        ):
            return narrower, True
        raise


def _by_its_function(suspect: Suspect) -> Suspect | None:
    return on_a_parabola(suspect) or against_its_shape(suspect)


def _leaves_its_range(suspect: Suspect) -> bool:
    """A probability is equated with what is always above 1 or below 0, so no fact could help."""
    left, right = suspect.statement.args
    if suspect.statement.op != "eq" or "P" not in left.ops or right.ops & AVERAGES:
        return False
    if suspect.statement is not suspect.step.statement:
        return False
    stated = replace(suspect.question, guessed=())
    trials = (stated.about(Term(op, (left, right))) for op in ("lt", "gt"))
    return any(trial.ask(suspect.judge, Task.PROVE, effort=0.1).status is Status.PROVED for trial in trials)


def _with_stated_moments(suspect: Suspect) -> Suspect | None:
    """The means and variances in scope give one side another value."""
    wider = suspect.question.with_moments()
    if wider is suspect.question or suspect.statement.op != "eq":
        return None
    other = Suspect(suspect.judge, wider.without_independence())
    if not other.fails_beyond_rounding():
        return None
    rule_out_stale_values(other)
    return other if other.is_near_miss else None


def _against_earlier_statements(suspect: Suspect) -> Suspect | None:
    """A step that draws on earlier statements is a slip if, given those, one small edit would make it right."""
    trials = list(informed(suspect.question)) if suspect.statement.op not in ARROWS else []
    other = Suspect(suspect.judge, trials[-1]) if trials else None
    if other is None or not other.fails_as(other.statement):
        return None
    if not all(side.free for side in other.statement.args):
        # The equations or the conditions of a system look alike.
        return None
    if other.statement.op == "eq":
        return other if other.is_near_miss else None
    return other if other.holds_reversed() or _loses_a_sign(suspect, trials[-1]) else None


def _loses_a_sign(suspect: Suspect, informed_question: Question) -> bool:
    """With one side negated, the inequality that opens a conclusion is exactly the statement before it, rearranged."""
    question, step = suspect.question, suspect.step
    left, right = suspect.statement.args
    earlier = [each for each in informed_question.given if each not in question.given]
    if not earlier or not suspect.opens or step.cue is not Cue.CONCLUSION or min(len(left.free), len(right.free)) < 2:
        return False
    # Without hypotheses, which could make both true.
    bare = replace(question, given=(), guessed=())
    mended = (Term(suspect.statement.op, sides) for sides in ((left, neg(right)), (neg(left), right)))
    trials = (bare.about(Term("iff", (earlier[0], each))) for each in mended)
    return any(trial.ask(suspect.judge, Task.PROVE, effort=0.3).status in HOLDING for trial in trials)
