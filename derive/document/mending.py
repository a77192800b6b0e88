"""A step with a counterexample that is one small edit away from a law has miscopied that law.

A step that is right by its context seldom comes so near to a law by chance, so this outweighs the lesser doubts.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice

from derive.document.cues import Cue
from derive.document.definitions import is_name, unfold
from derive.document.evidence import is_near_miss, is_scalar, with_sides_swapped
from derive.document.laws import has_a_point_event, with_edges_aligned
from derive.document.questions import Question, question_of
from derive.document.results import HOLDING, SHOWN
from derive.document.variants import is_a_copy, misplaced_pieces, plain_slips
from derive.judge import Judge, Status, Task
from derive.refute.edits import SIGN, Edit
from derive.terms import Term
from derive.terms.randomness import AVERAGES

_SMALLEST, _LARGEST = 8, 250
_INEQUALITIES = ("le", "ge", "lt", "gt")
_OF_A_FACTOR = ("a factor", "a number")
_MOST_BOUNDS, _MOST_EDITS = 6, 300
_FEWEST_VALUES = 3
_SAMPLED = 4
_MOST_SYMBOLS = 8_000
"""Of all the variants of one step."""


def mending_of(judge: Judge, question: Question) -> Edit | None:
    statement = question.statement
    if not _SMALLEST <= statement.size <= _LARGEST or not (statement.free or statement.ops & {"sum", "integral"}):
        return None
    if statement.op in _INEQUALITIES:
        return _of_an_inequality(judge, question)
    is_definition = question.step.position == 0 and is_name(statement.args[0]) and not question.slips
    if statement.op != "eq" or is_definition:
        return None
    if copied := _miscopied_values(question):
        return copied
    for setting in _settings(question):
        strict, (left, right) = setting.without_independence(), setting.statement.args
        found = _holding(
            judge,
            setting if left.free == right.free else strict,
            _edits_in(setting, plain_slips),
            is_plain=not question.slips,
        )
        if found := found or _holding(judge, strict, _edits_in(setting, misplaced_pieces)):
            return found
    return None


def _miscopied_values(question: Question) -> Edit | None:
    """A conclusion puts fresh values into a formula, and differs from that in one small thing."""
    step, written = question.step, question.step.statement
    values = [each for each in question.used if each.pattern and each.place and not step.is_long_after(each.place)]
    if written is None or step.cue is not Cue.CONCLUSION or len(values) < _FEWEST_VALUES or not question.statement.free:
        return None
    if question.slips is not None or _with_definitions(written, question) is not question.statement:
        return None
    return next(
        (each for each in islice(plain_slips(question.statement), _MOST_EDITS) if is_a_copy(each.statement)), None
    )


def _settings(question: Question) -> Iterator[Question]:
    """The step with no definitions put in, then with all its context, then for a continuous law."""
    step, written = question.step, question.step.statement
    if written and question.slips is None and _with_definitions(written, question) is question.statement:
        bare = question_of(step, written, (), ()).with_conventions(random=False)
        if written is not question.statement and has_the_same_names(written):
            yield bare
    is_tied = any(each.op in ("eq", "distributed") for each in question.given)
    if question.slips or is_tied or has_the_same_names(question.statement):
        yield question
    if has_the_same_names(question.statement) and "P" in question.statement.ops:
        aligned = with_edges_aligned(question.statement, question.given)
        if aligned is not question.statement and not has_a_point_event(aligned):
            yield question.about(aligned)


def has_the_same_names(statement: Term) -> bool:
    """But for one, which may cancel or be the end of a sum."""
    left, right = statement.args
    return bool(left.free) == bool(right.free) and len(left.free ^ right.free) <= 1


def _with_definitions(term: Term, question: Question) -> Term:
    return question.in_its_space(unfold(term, [each.pattern for each in question.used if each.pattern])[0])


def _edits_in(question: Question, kind: Callable[[Term], Iterator[Edit]]) -> list[Edit]:
    """Made in what the author wrote, where that leads to the question. Copying one side to the other is no law."""
    written, most = question.step.statement, _MOST_SYMBOLS // question.statement.size
    if question.slips:
        found = [replace(each, statement=_with_definitions(each.statement, question)) for each in question.slips]
        return found if kind is plain_slips else []
    if written is None or _with_definitions(written, question) is not question.statement:
        found = list(islice(kind(question.statement), most))
    else:
        found = [
            replace(each, statement=_with_definitions(each.statement, question)) for each in islice(kind(written), most)
        ]
    return [] if question.slips is None and any(is_a_copy(each.statement) for each in found) else found


def _survivors(judge: Judge, question: Question, candidates: list[Edit]) -> list[Edit]:
    by_statement = {each.statement: each for each in reversed(candidates)}
    variants = tuple(dict.fromkeys(each.statement for each in candidates))
    found = question.sift(judge, variants) if variants else []
    # The right side is the one that the step has just produced.
    return [
        by_statement[each] for each in sorted(found, key=lambda each: each.args[0] is not question.statement.args[0])
    ]


def _holding(judge: Judge, question: Question, candidates: list[Edit], *, is_plain: bool = False) -> Edit | None:
    # Under a convention, a law may come to no more than a copy.
    if question.slips and (copy := next((each for each in candidates if is_a_copy(each.statement)), None)):
        return copy
    for edit in _survivors(judge, question, candidates):
        if is_plain and not is_near_miss(question.statement, edit.statement, moves=_may_move(question.statement, edit)):
            continue
        if is_a_law(judge, question.about(edit.statement)):
            return edit
    return None


def is_a_law(judge: Judge, question: Question) -> bool:
    status = question.ask(judge, effort=0.2).status
    return status in SHOWN or (status in HOLDING and not _is_hard_to_sample(question.statement))


def _is_hard_to_sample(statement: Term) -> bool:
    """Samples seldom fall on an event such as X = 2c, reach X > 10, or give an unknown function a limit."""
    in_events = (part for node in statement.walk() if node.op == "P" for part in node.walk())
    is_remote = any(part.op == "num" and part.data > _SAMPLED for part in in_events)
    has_a_limit = any(node.op == "limit" and node.ops & {"call", "at"} for node in statement.walk())
    return is_remote or has_a_limit or has_a_point_event(statement)


def _may_move(statement: Term, edit: Edit) -> bool:
    """Whether the edit may change where a sequence or a function is taken, as it does in a sum that is split.

    A sign may go by symmetry, and one random variable may do for another.
    """
    is_summed = bool(statement.ops & {"sum", "product"}) and not statement.ops & AVERAGES
    return is_summed and edit.cause != SIGN


def _of_an_inequality(judge: Judge, question: Question) -> Edit | None:
    """Only for laws such as Markov's or Cauchy's. One near an identity, as 2x <= 3x is, rests on a range."""
    statement, step = question.statement, question.step
    left, right = statement.args
    if question.slips:
        # Its own convention has put in what the step rests on, so that it should be an identity.
        identity = question.about(Term("eq", statement.args))
        found = [replace(each, statement=Term("eq", each.statement.args)) for each in _edits_in(question, plain_slips)]
        return _holding(judge, identity, found)
    is_about_means = bool((step.statement or statement).ops & {*AVERAGES, "norm", "inner"})
    is_asserted = len(step.chain) > 1 or (step.display and step.cue in (Cue.CONCLUSION, Cue.REASON, Cue.NONE))
    if is_about_means and is_asserted and left.free == right.free and statement.op in ("le", "ge"):
        turned = with_sides_swapped(statement)
        if question.about(turned).ask(judge, Task.PROVE, effort=0.2).status in SHOWN:
            return Edit(turned, "the direction of the inequality")
    if len(step.chain) == 1 or "symmetry" in step.part.topics:
        return None
    if not is_about_means:
        return _of_a_sharp_bound(judge, question)
    if left.free != right.free:
        return None
    # A factor may come from an angle or a symmetry that the text knows of.
    candidates = [each for each in _edits_in(question, plain_slips) if not each.cause.startswith(_OF_A_FACTOR)]
    identities = [replace(each, statement=Term("eq", each.statement.args)) for each in candidates]
    if _survivors(judge, question.about(Term("eq", statement.args)), identities):
        return None
    for edit in _survivors(judge, question, candidates):
        is_near = is_near_miss(statement, edit.statement)
        if is_near and question.about(edit.statement).ask(judge, Task.PROVE, effort=0.2).status is Status.PROVED:
            return edit
    return None


def _of_a_sharp_bound(judge: Judge, question: Question) -> Edit | None:
    """As p(1 - p) <= 1/8 is. A bound for counts is left out, since it often starts at some n."""
    statement = question.statement
    left, right = statement.args
    has_a_count = any(each.op == "integer" and each.free - (left.free & right.free) for each in question.guessed)
    is_general = len(left.free ^ right.free) <= 1 and (left.free != right.free or not _has_integers(question))
    if statement.op not in ("le", "ge") or not is_scalar(statement) or has_a_count or not is_general:
        return None
    for edit in _survivors(judge, question, _edits_in(question, plain_slips))[:_MOST_BOUNDS]:
        mended, sides = question.about(edit.statement), edit.statement.args
        is_sharp = question.about(Term("ne", sides)).fails(judge) and question.about(Term("eq", sides)).fails(judge)
        if (
            is_near_miss(statement, edit.statement)
            and is_sharp
            and mended.ask(judge, Task.PROVE, effort=0.2).status in SHOWN
        ):
            return edit
    return None


def _has_integers(question: Question) -> bool:
    return any(each.op == "integer" or "numbers" in each.ops for each in (*question.given, *question.guessed))
