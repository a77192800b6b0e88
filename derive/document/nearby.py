"""Whether something that the text says nearby, or that authors leave unsaid, explains a counterexample away."""

from dataclasses import replace
from itertools import chain

from derive.document import conventions
from derive.document.cues import Cue
from derive.document.evidence import is_balanced, is_scalar
from derive.document.laws import declared_random, shorter_ranges
from derive.document.members import is_atom
from derive.document.results import HOLDING, SHOWN
from derive.document.scope import bounded_letter
from derive.document.steps import ARROWS, Remark, Role, Step
from derive.document.suspect import ExplainedError, Suspect
from derive.judge import Cause, Status, Task
from derive.notation import plain
from derive.terms import Term
from derive.terms.build import all_of, apply
from derive.terms.inspection import functions_among
from derive.terms.randomness import AVERAGES
from derive.terms.substitution import names_in

_BEYOND_LETTERS = AVERAGES | {"integral", "limit", "derivative", "call"}
_MEANINGLESS = (Cause.CONTRADICTORY, Cause.UNDEFINED)
_MOST_TRIALS, _LARGEST_TRIAL = 8, 150


def rule_out_what_the_text_says(suspect: Suspect, *, convincing: bool) -> None:
    """Later equations, such as the case of equality or a derivative set to zero, do not excuse a miscopied law."""
    earlier = [each for each in suspect.remarks if not _is_a_later_case(each, suspect.step)]
    try:
        if not suspect.is_mended:
            _rule_out_remarks(suspect, suspect.remarks, convincing=convincing)
    except ExplainedError:
        if not suspect.mending:
            is_turned = suspect.statement.op in ("le", "ge") and suspect.holds_reversed()
            if not is_turned or len(earlier) == len(suspect.remarks):
                raise
            _rule_out_remarks(suspect, earlier, convincing=convincing)
    if suspect.is_mended:
        _rule_out_for_a_miscopied_law(suspect, earlier)
    _rule_out_hunches(suspect)


def _is_a_later_case(remark: Remark, step: Step) -> bool:
    other = remark.step
    gives_a_reason = (
        other is None or other.cue is Cue.REASON or (other.cue is Cue.LET and remark.paragraph == step.paragraph)
    )
    is_an_equation = not gives_a_reason and other is not None and other.relation == "eq"
    opens_a_case = remark.paragraph > step.paragraph and (other is None or other.cue.supposes)
    return remark.place > step.place and (is_an_equation or opens_a_case)


def _rule_out_for_a_miscopied_law(suspect: Suspect, remarks: list[Remark]) -> None:
    """Most equations leave only trivial points to test, where a law holds even if it is miscopied.

    So a test is enough only with what describes a letter. Anything else has to prove the step.
    """
    current = [each for each in remarks if not _is_a_special_case(each, suspect)]
    _rule_out_remarks(suspect, [each for each in current if _describes_a_letter(each)], convincing=True)
    others = [each for each in current if not _describes_a_letter(each) and _may_help(suspect, each)]
    for remark in others[:_MOST_TRIALS]:
        formula = _unfolded(suspect, remark.formula) if remark.formula else None
        if formula is None or formula.size > _LARGEST_TRIAL:
            continue
        if suspect.question.supposing(formula).ask(suspect.judge, Task.PROVE, effort=0.1).status in SHOWN:
            tested = suspect.supposing(formula).spot_check
            if not (tested and tested.is_vacuous):
                raise ExplainedError(f"it may follow from {remark.place}")


def _is_a_special_case(remark: Remark, suspect: Suspect) -> bool:
    """Another paragraph's "if", or its number for a letter that the step has on both sides."""
    formula, other = remark.formula, remark.step
    if formula is None or other is None or formula.op != "eq" or remark.paragraph == suspect.step.paragraph:
        return False
    is_general = all(formula.free <= side.free for side in suspect.statement.args)
    return other.cue is Cue.IF or (is_general and formula.args[0].op == "sym" and not formula.args[1].free)


def _describes_a_letter(remark: Remark) -> bool:
    formula = remark.formula
    if formula is None or remark.step is None or bounded_letter(formula):
        return True
    return formula.op == "eq" and formula.args[0].op in ("sym", "at") and is_scalar(formula)


def _rule_out_remarks(suspect: Suspect, remarks: list[Remark], *, convincing: bool) -> None:
    """The step must still fail with each thing said nearby, and with all of them together.

    Where that cannot be told, only a `convincing` sign of a slip keeps the alarm.
    """
    question = suspect.question
    said = [(each, _unfolded(suspect, each.formula)) for each in remarks if each.formula and _may_help(suspect, each)]
    said = [pair for pair in said if question.in_its_space(pair[1]) not in (*question.given, suspect.statement)]
    own = [(remark, formula) for remark, formula in said if formula.free <= suspect.names | set("ijk")][:_MOST_TRIALS]
    trials: list[tuple[object, tuple[Term, ...]]] = [(remark.place, (formula,)) for remark, formula in own]
    for paragraph in list(dict.fromkeys(remark.paragraph for remark, _ in own))[:2]:
        group = [pair for pair in own if pair[0].paragraph == paragraph]
        trials += [(group[0][0].place, tuple(formula for _, formula in group))] * (len(group) > 1)
    together = tuple(formula for _, formula in (*question.foreign, *said[:_MOST_TRIALS]))
    if len(together) > 1 or (together and not own):
        trials.append(("what the text says nearby", together))
    rearranges = not suspect.opens and is_balanced(suspect.statement)
    for origin, formulas in trials:
        if convincing and sum(each.size for each in formulas) > _LARGEST_TRIAL:
            # It would take long, and end undecided.
            continue
        verdict = suspect.supposing(*formulas)
        # Equations in further functions are mostly met at trivial points, where a test shows nothing.
        further = functions_among(names_in(*formulas) - suspect.names)
        holds = verdict.status in HOLDING and not (further and verdict.status is Status.TESTED)
        undecided = not holds and verdict.status is not Status.REFUTED and verdict.cause not in _MEANINGLESS
        # A statement about averages or integrals seldom ties down the letters of a step that only rearranges them.
        beside_the_point = rearranges and any(formula.ops & _BEYOND_LETTERS for formula in formulas)
        if holds or (undecided and not (convincing or suspect.complete or beside_the_point)):
            raise ExplainedError(f"it may follow from {origin}")


def _rule_out_hunches(suspect: Suspect) -> None:
    question, step = suspect.question, suspect.step
    hunches = conventions.hunches(suspect.statement, step.part.topics, question.settled)
    random = tuple(dict.fromkeys(declared_random(question.given)))
    drops_a_covariance = "Cov" in suspect.statement.args[0].ops - suspect.statement.args[-1].ops
    if random and drops_a_covariance and not suspect.has_lost_a_sign:
        hunches = chain(hunches, [Term("declare", random, "independent")])
    if random and suspect.statement.op == "eq" and "P" in suspect.statement.ops and _has_a_power(suspect.statement):
        hunches = chain(hunches, [all_of(*(apply("gt", each, 0) for each in random))])
    for hunch in (*hunches, *shorter_ranges(suspect.statement, question.guessed)):
        usual = replace(question, guessed=()).with_conventions().guessed
        guessed = tuple(each for each in usual if hunch.op != "or" or each.free != hunch.free)
        widened = replace(question, guessed=guessed).supposing(hunch)
        if widened.seems_true(suspect.judge):
            raise ExplainedError(f"it seems to hold if {plain(hunch)}, which the text does not say")


def _has_a_power(statement: Term) -> bool:
    """One that is undone in an event, as in P(X^2 < y) = P(X < sqrt y), where X may be known to be positive."""
    events = (each for node in statement.walk() if node.op == "P" for each in node.args)
    return "neg" not in statement.ops and any(each.ops & {"pow", "div", "abs"} for each in events)


def _unfolded(suspect: Suspect, formula: Term) -> Term:
    """A value that was not put into the step must not vanish as 0 = 0."""
    if formula.op == "eq" and formula.args[0].op == "sym" and formula.args[0].free <= suspect.names:
        return formula.with_args((formula.args[0], suspect.step.unfold(formula.args[1])))
    return suspect.step.unfold(formula)


def _may_help(suspect: Suspect, remark: Remark) -> bool:
    """Leaves out what only repeats the step or follows from it, and special cases such as "at x = 0"."""
    step, other, formula = suspect.step, remark.step, remark.formula
    if formula is None or formula.ops & {"approx", "defines", "lesssim"} or any(map(is_atom, formula.walk())):
        return False
    if other is None:
        return True
    if other.left.term is step.right.term and other.role is Role.CLAIM and other.place > step.place:
        return False
    if other.role is Role.GOAL or (suspect.complete and other.role is not Role.HYPOTHESIS):
        return False
    if step.relation in ARROWS and (other is step.follows or other.relation in ARROWS or other.role is Role.EQUATION):
        return False
    is_value = formula.op == "eq" and formula.args[0].op in ("sym", "at")
    if (
        is_value
        and formula.args[0].op == "sym"
        and not suspect.lone
        and (other.cue is Cue.IF or not formula.args[1].free)
    ):
        return not all(formula.args[0].free <= side.free for side in suspect.statement.args)
    if other.place < step.place:
        return other.position == 0 or not is_balanced(formula)
    in_passing = other.cue is Cue.REASON or (other.cue is Cue.NONE and not other.display)
    return is_value or in_passing or other.role is not Role.CLAIM
