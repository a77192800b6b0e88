"""Signs that a step with a counterexample was meant to hold in general, for each kind of relation."""

from derive.document import conventions, rounding
from derive.document.cues import Cue
from derive.document.dummies import variation
from derive.document.evidence import differ_in_one_symbol, is_balanced, is_scalar, may_be_normalised, replaced_name
from derive.document.laws import has_a_point_event
from derive.document.results import HOLDING
from derive.document.steps import ARROWS, Remark, Role, Step
from derive.document.suspect import DoubtError, ExplainedError, Suspect
from derive.judge import Status, Task
from derive.notation import plain
from derive.terms import Term
from derive.terms.build import any_of, apply, sym
from derive.terms.randomness import AVERAGES, exposed

_SMALLEST_IDENTITY = 8
_COUNTS = frozenset("nkm")
_CLOSED = frozenset({"sum", "integral", "derivative", "limit"})


def require_a_sign_of_a_slip(suspect: Suspect) -> bool:
    """Returns whether the sign is so strong that a remark which cannot be evaluated does not outweigh it."""
    if suspect.statement.op in ARROWS:
        return _weigh_arrow(suspect)
    if not suspect.names or _is_determined(suspect):
        return True
    if suspect.statement.op == "approx":
        raise ExplainedError("an approximation is checked only against printed digits")
    return _weigh_equation(suspect) if suspect.statement.op == "eq" else _weigh_inequality(suspect)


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
