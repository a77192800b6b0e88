"""Whether a counterexample rests on a value that the text no longer means, or leaves out one that it does."""

from derive.document.cues import Cue
from derive.document.definitions import is_instance, unfold
from derive.document.evidence import is_scalar
from derive.document.members import is_atom
from derive.document.questions import is_one_sided
from derive.document.results import HOLDING
from derive.document.steps import ARROWS, Assumption
from derive.document.suspect import ExplainedError, Suspect
from derive.judge import Cause
from derive.terms import Term
from derive.terms.randomness import AVERAGES


def rule_out_stale_values(suspect: Suspect) -> None:
    step = suspect.step
    for each in (each for each in step.definitions if each.place and each.formula.args[0].op == "sym"):
        is_behind = any(each.formula.args[0].free <= used.formula.free for used in suspect.question.used)
        if is_behind and _takes_several_numbers(each, suspect):
            raise ExplainedError(f"it rests on {each}, and the text has other values for that too")
    for each in suspect.question.used:
        if not (each.pattern and each.place and step.statement and is_one_sided(each, step.statement)):
            continue
        in_passing = not each.explicit and (each.pattern.is_name or not each.pattern.value.free)
        if in_passing and step.is_long_after(each.place):
            suspect.unless_miscopied(f"it does not agree with {each}, which may no longer be meant")
        names_it = each.pattern.left is step.left.term or (
            not each.explicit
            and _may_be_named_anew(step.statement.args[0])
            and is_instance(each.pattern, step.statement.args[0])
        )
        restates = suspect.opens and step.relation == "eq" and names_it
        derived = each.pattern.is_name and bool(each.pattern.value.ops & {"sum", "integral"})
        # A formula for it, with the values that the text has found, is being worked out.
        is_worked_out = bool(each.pattern.value.ops & AVERAGES) and not suspect.names
        if (
            restates
            and not is_worked_out
            and not ((each.explicit or derived) and suspect.names and step.cue is Cue.CONCLUSION)
        ):
            suspect.unless_miscopied(f"it gives another value than {each}")
    _rule_out_values_against_hypotheses(suspect)
    _rule_out_a_special_case(suspect)


def _rule_out_a_special_case(suspect: Suspect) -> None:
    """A letter on both sides is first taken to be general, but it may have the number that the text just gave it."""
    at_its_value = suspect.step.unfold(suspect.statement)
    is_special = at_its_value.free < suspect.names and suspect.statement.op not in ARROWS
    if is_special and not Suspect(suspect.judge, suspect.question.about(at_its_value)).fails_beyond_rounding():
        reason, end = "it holds for the number that its letter was given", suspect.step.chain[-1].right.term
        if end and not end.free:
            # A chain that arrives at a number was never general.
            raise ExplainedError(reason)
        suspect.unless_miscopied(reason)


def _takes_several_numbers(value: Assumption, suspect: Suspect) -> bool:
    """The items of a question set n = 5 and n = 6, and its answer comes back to each without a word."""
    left, number = value.formula.args
    said = suspect.step.part.remarks[: suspect.step.remarks_before]
    values = [each for each in said if each.formula and each.formula.op == "eq" and each.formula.args[0] is left]
    is_far = all(each.paragraph < suspect.step.paragraph - 1 for each in values)
    numbers = {each.formula.args[1] for each in values if each.formula and not each.formula.args[1].free}
    return left.op == "sym" and not number.free and is_far and len(numbers) > 1


def _may_be_named_anew(left: Term) -> bool:
    """After f(λ), f(η) may be the same thing in another parameter."""
    return left.op == "at" or (left.op == "call" and all(arg.op == "sym" for arg in left.args))


def _rule_out_values_against_hypotheses(suspect: Suspect) -> None:
    """A hypothesis on a letter still counts after a value has taken the letter's place."""
    patterns = [each.pattern for each in suspect.question.used if each.pattern]
    unfolded = ((each, unfold(each.formula, patterns)[0]) for each in suspect.step.hypotheses)
    for hypothesis, formula in unfolded:
        is_new = formula is not hypothesis.formula and formula not in suspect.question.given
        if is_new and is_scalar(formula) and not any(map(is_atom, formula.walk())):
            verdict = suspect.supposing(formula)
            if verdict.status in HOLDING or verdict.cause is Cause.CONTRADICTORY:
                raise ExplainedError(f"it fails only with values that go against {hypothesis}")
