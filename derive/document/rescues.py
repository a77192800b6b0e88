"""Other ways to show a step that the judge could not prove as it stands."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, takewhile

from derive.document import conventions
from derive.document.conditionals import as_joint_densities
from derive.document.congruence import term_by_term
from derive.document.densities import against_its_density, termwise, with_its_mean_written_out
from derive.document.dimension import ONE_DIMENSION
from derive.document.entropies import as_joint_entropies
from derive.document.entropy_sums import as_entropy_sums
from derive.document.evidence import may_be_applied
from derive.document.imaginary import in_complex_parts
from derive.document.ladder import SHORT, climb, proof_of, result_of, rounded
from derive.document.law_functions import as_averages, as_derivatives
from derive.document.laws import kinds_of_law
from derive.document.orders import LARGE, as_comparison
from derive.document.partitions import by_total_probability
from derive.document.pieces import on_its_main_piece
from derive.document.questions import Question, question_of, questions_of, read_with
from derive.document.recurrences import by_induction, unrolled
from derive.document.results import HOLDING, SHOWN, Result
from derive.document.scope import bounded_letter
from derive.document.skeleton import skeleton_of
from derive.document.steps import Assumption, Rewriting, Step
from derive.document.supports import on_a_short_range
from derive.judge import Judge, Status, Task, Verdict
from derive.notation import plain
from derive.terms import Term
from derive.terms.build import TRUE, conjuncts, sym
from derive.terms.randomness import AVERAGES
from derive.terms.substitution import names_in


def usual_readings(step: Step, statement: Term) -> Iterator[Rewriting]:
    """With the meanings that probability and information theory give to their usual names."""
    spoken_of = names_in(*(each.formula for each in (*step.hypotheses, *step.definitions)))
    return chain(
        _with_functions(step, statement),
        termwise(step, statement),
        with_its_mean_written_out(step, statement),
        against_its_density(step, statement),
        as_averages(statement),
        as_derivatives(statement),
        as_joint_entropies(step, statement),
        as_entropy_sums(statement),
        in_complex_parts(step, statement),
        by_total_probability(statement),
        unrolled(step, statement),
        on_its_main_piece(step, statement),
        by_induction(step, statement),
        as_joint_densities(statement),
        term_by_term(statement, spoken_of),
        on_a_short_range(step.unfold(statement)),
    )


def _with_functions(step: Step, statement: Term) -> Iterator[Rewriting]:
    """The u of u(x) was a number in the formula before."""
    names, reading = [], step.statement if statement is step.statement else None
    while reading and (name := may_be_applied(step.written, reading)) and name not in names:
        names.append(name)
        reading = read_with(step, step.vocabulary.knowing(functions=[*names, *(f"{each}'" for each in names)]))
    if names and reading:
        words = f"{' and '.join(plain(sym(each)) for each in names)} before a bracket is a function"
        yield Rewriting(reading, (), words, slips=())


def by_convention(judge: Judge, step: Step, rewritings: Iterable[Rewriting]) -> Result | None:
    """A result that is `refuted` has yet to be weighed."""
    failing = None
    for found in rewritings:
        asked = questions_of(step, found.statement, step.hypotheses)
        questions = [replace(each.supposing(*found.given), bound=found.bound, slips=found.slips) for each in asked]
        result = climb(judge, questions)
        if result.status not in SHOWN and "P" in found.statement.ops:
            result = by_the_kind_of_law(judge, questions[0]) or result
        if result.status is Status.REFUTED:
            result = rounded(judge, questions[-1]) or result
        if result.status in HOLDING and not found.is_one_case:
            return replace(result.under(found.convention), question=None)
        if result.status is Status.REFUTED and found.slips is not None:
            failing = failing or replace(result, convention=found.convention)
    return failing


def from_ranges_alone(judge: Judge, step: Step, statement: Term, hypotheses: list[Assumption]) -> Result | None:
    """A hypothesis of an induction or a case that is over may contradict what came later."""
    ranges = [each for each in hypotheses if bounded_letter(each.formula)]
    result = climb(judge, questions_of(step, statement, ranges))
    return result if result.status in HOLDING else None


def without_context(judge: Judge, step: Step, statement: Term) -> Result | None:
    """Hypotheses and definitions that were half understood can be in the way of a step that needs none."""
    bare = question_of(step, statement, (), ())
    result = climb(judge, [bare]) if step.hypotheses or step.definitions else None
    return result if result and result.status in HOLDING else None


def without_old_definitions(judge: Judge, question: Question, statement: Term) -> Result | None:
    """A letter that had a value pages ago is seldom still meant so."""
    step = question.step
    old = [each for each in question.used if each.pattern and each.place and step.is_long_after(each.place)]
    if not old:
        return None
    others = [each for each in step.definitions if each not in old]
    return proof_of(judge, question_of(step, statement, step.hypotheses, others).with_conventions(), SHORT / 2)


def by_its_shape(judge: Judge, question: Question) -> Result | None:
    """A text seldom repeats that its function is convex."""
    topics, flat = question.step.part.topics, question.flattened()
    has_vectors = flat.statement is not question.statement
    for shape in [each for each in ("convex", "concave") if each in topics] or ["convex"]:
        rung = question.with_a_shape(shape)
        if rung is None:
            return None
        verdict = rung.ask(judge, effort=SHORT)
        if verdict.status in HOLDING:
            return _tested_in_one_dimension(rung, verdict) if has_vectors else result_of(rung, verdict)
    return None


def by_usual_relations(judge: Judge, question: Question) -> Result | None:
    """q is 1 - p, and weights add up to 1."""
    hunches = conventions.hunches(question.statement, (), question.settled)
    for relation in (each for each in hunches if each.op == "eq"):
        if result := proof_of(judge, question.with_conventions().guessing(relation), SHORT / 2):
            return result
    return None


def by_the_kind_of_law(judge: Judge, question: Question) -> Result | None:
    """Authors seldom say that a variable is a count, or that it is continuous."""
    for guesses in kinds_of_law(question.statement, question.given, question.settled):
        if result := proof_of(judge, question.with_conventions(random=False).guessing(*guesses), SHORT / 2):
            return result
    return None


def by_algebra_alone(judge: Judge, question: Question) -> Result | None:
    found = skeleton_of(question.statement)
    if found is None:
        return None
    outline, signs = found
    scalar = tuple(each for each in question.given if each.free <= outline.free or outline.ops & AVERAGES)
    bare = replace(question, statement=outline, given=(*scalar, *signs))
    guesses = (each for each in question.with_conventions(random=False).guessed if each.free <= outline.free)
    for rung in dict.fromkeys((bare, bare.guessing(*guesses))):
        if result := proof_of(judge, rung, SHORT):
            return replace(result, question=question).under(
                "the sums, integrals and averages that both sides share are finite"
            )
    return None


def in_one_dimension(judge: Judge, question: Question) -> Result | None:
    flat = replace(question.with_conventions().flattened(), foreign=())
    verdict = flat.ask(judge, effort=0.5)
    if verdict.status in HOLDING:
        return _tested_in_one_dimension(flat, verdict)
    return (
        replace(result_of(flat, verdict), convention="in one dimension") if verdict.status is Status.REFUTED else None
    )


def _tested_in_one_dimension(flat: Question, verdict: Verdict) -> Result:
    return replace(result_of(flat, verdict), status=Status.TESTED, reason=ONE_DIMENSION, question=None)


def for_large_n(judge: Judge, question: Question) -> Result | None:
    bounds = [question.about(each).supposing(LARGE) for each in conjuncts(as_comparison(question.statement) or TRUE)]
    verdicts = list(
        takewhile(
            lambda verdict: verdict.status is Status.PROVED,
            (each.ask(judge, Task.PROVE, effort=0.3) for each in bounds),
        )
    )
    return result_of(question, verdicts[0]) if bounds and len(verdicts) == len(bounds) else None
