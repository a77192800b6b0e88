"""Whether a counterexample shows a mistake, or only that derive has missed some of the context.

Prose is never read in full, so a counterexample is not enough. It has to survive everything that the text says
nearby, and there must be a sign that the step was meant to hold in general.
"""

from dataclasses import replace

from derive.document import conventions, excuses, rounding
from derive.document.cues import Cue
from derive.document.dummies import rule_out_typical_terms, variation, with_an_escaped_dummy
from derive.document.evidence import differ_in_one_symbol, is_balanced, is_scalar, may_be_normalised, replaced_name
from derive.document.laws import has_a_point_event
from derive.document.nearby import rule_out_what_the_text_says
from derive.document.parabolas import against_its_shape, on_a_parabola
from derive.document.questions import Question
from derive.document.remarks import informed
from derive.document.results import CHECKED, HOLDING, Result
from derive.document.steps import ARROWS, Remark, Role, Step
from derive.document.suspect import DoubtError, ExplainedError, Suspect
from derive.document.symmetries import rule_out_exchanges, rule_out_symmetries
from derive.judge import Allowance, Judge, Status, Task
from derive.notation import plain
from derive.terms import Term
from derive.terms.build import any_of, apply, neg, sym
from derive.terms.randomness import AVERAGES, exposed

_TIMEOUTS_TO_WEIGH = 2
_SMALLEST_IDENTITY = 8
_COUNTS = frozenset("nkm")
_CLOSED = frozenset({"sum", "integral", "derivative", "limit"})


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
    excuses.rule_out_stale_values(suspect)
    excuses.rule_out_unwritten_ranges(suspect)
    if suspect.question.slips is not None:
        suspect.unless_miscopied("it fails if its names have their usual meanings, which the text does not say")
        return suspect, True
    try:
        return suspect, _require_a_sign_of_a_slip(suspect)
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


def _require_a_sign_of_a_slip(suspect: Suspect) -> bool:
    """Returns whether the sign is so strong that a remark which cannot be evaluated does not outweigh it."""
    if suspect.statement.op in ARROWS:
        return _weigh_arrow(suspect)
    if not suspect.names or _is_determined(suspect):
        return True
    if suspect.statement.op == "approx":
        raise ExplainedError("an approximation is checked only against printed digits")
    return _weigh_equation(suspect) if suspect.statement.op == "eq" else _weigh_inequality(suspect)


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
    excuses.rule_out_stale_values(other)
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


def _weigh_equation(suspect: Suspect) -> bool:
    statement, step = suspect.statement, suspect.step
    left, right = statement.args
    is_tiny = suspect.lone and len(suspect.names) == 1 and statement.size < _SMALLEST_IDENTITY
    is_data = left.op in ("sym", "at", "call") and (suspect.opens or left.free != right.free)
    is_tied = any(each.op in ("eq", "forall", "distributed") for each in suspect.question.given)
    # "E[X - Y] = 0" tells the reader something new, unless the text has said what the variables are.
    is_data |= suspect.opens and left.op in AVERAGES and not right.free and not is_tied
    # A near miss of 0 would only come from the guess that the variables are independent.
    is_data |= not (left.free and right.free) and any(each.op == "declare" for each in suspect.question.guessed)
    # "P(X = 1) = P(X = -1)" describes a law.
    is_data |= suspect.opens and left.op == right.op == "P" and has_a_point_event(statement) and not is_tied
    # A number for something made of an unknown function tells the reader of that function.
    is_data |= suspect.opens and "call" in left.ops and not right.free and not is_tied
    # "1 = ..." opens a normalisation, which is then solved for a constant.
    is_data |= suspect.opens and not left.free and not is_tied
    if (
        (is_tied or _brings_in_nothing(statement))
        and not is_tiny
        and not is_data
        and (suspect.mending or suspect.is_near_miss)
    ):
        return True
    if _miscopies_its_goal(suspect) or _miscalculates_inside(suspect):
        return True
    if (suspect.complete and not suspect.lone) or suspect.names <= step.for_all:
        return False
    if not (is_balanced(statement) or _works_out_a_total(suspect)) or may_be_normalised(statement):
        raise suspect.missing_context()
    if any(node.op == "derivative" and "call" in node.ops for node in statement.walk()):
        raise DoubtError("it may be a differential equation that its function satisfies")
    if name := replaced_name(left, right):
        raise DoubtError(f"it may put in a value of {plain(name)}")
    written = step.left.term or left
    has_a_value = step.unfold(written) is not written or (bool(written.ops & _CLOSED) and is_scalar(written))
    if suspect.opens and not has_a_value and not (len(suspect.names) > 1 and suspect.is_asserted and not step.follows):
        raise DoubtError("it is no identity, so it may be an equation that the context supplies")
    for remark in suspect.remarks:
        if _may_tie(remark, step) and len(remark.names & suspect.names) > 1:
            raise DoubtError(f"what {remark.place} says of its letters was not understood")
    return False


def _works_out_a_total(suspect: Suspect) -> bool:
    """An explicit sum or integral, whose value does not depend on the letters that the right side lacks."""
    left, right = suspect.statement.args
    is_explicit = bool(left.ops & _CLOSED) and not suspect.statement.ops & (AVERAGES | {"at", "call", "norm", "inner"})
    lacking = (sym(name) for name in sorted(left.free - right.free))
    return is_explicit and right.free < left.free and all(variation(suspect, left, each) in HOLDING for each in lacking)


def _may_tie(remark: Remark, step: Step) -> bool:
    """An unread formula may be a fact that the step uses, unless it is only a later step of the calculation."""
    other = remark.step
    comes_later = (
        other is not None and other.place > step.place and other.role is Role.CLAIM and other.cue is not Cue.REASON
    )
    return not remark.formula and (remark.relates or remark.restricts) and not comes_later


def _miscalculates_inside(suspect: Suspect) -> bool:
    """As in G(6/4) = G(2.5). The sign may go by symmetry."""
    for pair in rounding.worked_numbers(suspect.statement):
        sizes = Term("eq", tuple(apply("abs", side) for side in pair.args))
        if suspect.fails_as(any_of(rounding.within_carried_error(pair) or pair, sizes)):
            return True
    return False


def _miscopies_its_goal(suspect: Suspect) -> bool:
    """The chain's last step should have worked out to what was to be shown, and gives that but for one symbol."""
    step, (left, right) = suspect.step, suspect.statement.args
    if suspect.opens or step.chain[-1] is not step or left.free != right.free:
        return False
    for goal in (each.step for each in suspect.remarks if each.step and each.step.role is Role.GOAL):
        start, end = goal.left.term, goal.right.term
        if goal.place > step.place or len(goal.chain) > 1 or start is not step.chain[0].left.term or end is None:
            continue
        target = suspect.question.in_its_space(step.unfold(end))
        # A chain that has already written out its goal may go on to say more.
        if end is not step.left.term and target.free == right.free and differ_in_one_symbol(target, right):
            reaches = suspect.question.about(Term("eq", (left, target)))
            return reaches.seems_true(suspect.judge)
    return False


def _weigh_inequality(suspect: Suspect) -> bool:
    """It must point the wrong way throughout, or else the range of every letter has to be known."""
    statement, step, given = suspect.statement, suspect.step, suspect.question.given
    left, right = statement.args
    same_names = left.free == right.free
    bounded = suspect.names <= {name for formula in given if formula.op != "declare" for name in formula.free}
    unclear = any(not remark.formula and remark.names & suspect.names for remark in suspect.remarks)
    known = suspect.is_asserted and (
        suspect.complete or ((bounded or suspect.names <= step.for_all) and not unclear and is_scalar(statement))
    )
    # A bare letter or number at an end of a chain, as in `... < 0`, often tells the reader of a sign.
    is_a_bound = (min(left.size, right.size) < 3 or not (left.free and right.free)) and (
        suspect.opens or step.chain[-1] is step
    )
    # A count has no range on which the bound could hold, if it fails for all positive values.
    is_a_bound &= not (suspect.names <= _COUNTS and is_scalar(statement) and left.size > 2)
    if (same_names or known or not (suspect.lone or is_a_bound)) and suspect.holds_reversed():
        return True
    if {left.op, right.op} <= {"sym", "at", "num", "decimal"} and not suspect.complete:
        raise ExplainedError("it may only state the range of a letter")
    tied = same_names or len(suspect.names) == 1 or any(suspect.names <= formula.free for formula in given)
    if known and (tied or suspect.complete):
        return False
    if same_names and is_scalar(statement) and suspect.is_asserted and not suspect.remarks:
        regimes = ([apply(op, letter, 1) for letter in conventions.letters_of(statement)] for op in ("lt", "gt"))
        questions = (suspect.question.supposing(*regime) for regime in regimes)
        if all(each.ask(suspect.judge, Task.REFUTE).status is Status.REFUTED for each in questions):
            return False
    raise suspect.missing_context()


def _weigh_arrow(suspect: Suspect) -> bool:
    statement = suspect.statement
    premise, conclusion = statement.args
    if not is_scalar(statement) or "decimal" in conclusion.ops:
        raise ExplainedError("the arrow may stand for an operation on both sides, or for rounding")
    if ("eq" in premise.ops) != ("eq" in conclusion.ops) or conclusion.op == "in":
        raise ExplainedError("the arrow may draw on more than the formula before it")
    if conclusion.op == "eq" and not suspect.fails_as(Term("implies", (conclusion, premise))):
        raise ExplainedError("it keeps only some of the solutions")
    plain_rewriting = (
        suspect.step.relation in ARROWS
        and is_balanced(statement)
        and not any(remark.restricts for remark in suspect.remarks)
    )
    is_system = len(suspect.names) > 1 and not premise.args[-1].free and not conclusion.args[-1].free
    if suspect.step.relation not in ARROWS and conclusion.op != "eq" and (premise.ops - conclusion.ops) & _CLOSED:
        raise ExplainedError("a sum or an integral of the row before may have been estimated")
    if suspect.step.relation not in ARROWS and (is_system or not suspect.is_near_miss):
        raise ExplainedError("it may be a new equation, and not a consequence of the row before")
    if suspect.complete or (plain_rewriting and not (premise.op == "and" and "eq" in premise.ops)):
        return suspect.is_near_miss
    if is_balanced(statement) and suspect.is_near_miss:
        return True
    raise suspect.missing_context()


def _brings_in_nothing(statement: Term) -> bool:
    left, right = statement.args
    return right.free <= left.free or left.free <= right.free


def _is_determined(suspect: Suspect) -> bool:
    """Its one random variable has a stated law, so no other fact about it is missing.

    A parameter that the step does not show may have a value, or the step may be an equation for it.
    """
    left, right = suspect.statement.args
    for law in (each for each in suspect.question.given if each.op == "distributed"):
        if len(variables := exposed(law.args[0])) == 1 and variables <= suspect.names:
            shared = left.free & right.free if suspect.statement.op == "eq" else set()
            return law.free <= suspect.names <= law.free | shared
    return False
