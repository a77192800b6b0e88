"""The claims that a step may amount to, from the barest to the one with all of its context."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from derive.document import conventions, laws
from derive.document.definitions import Pattern, is_name, unfold
from derive.document.dimension import on_the_line
from derive.document.evidence import is_scalar
from derive.document.members import is_atom, read_member
from derive.document.steps import ARROWS, Assumption, Role, Step
from derive.judge import Claim, Judge, Status, Task, Verdict
from derive.notation import Vocabulary, plain
from derive.refute.edits import Edit
from derive.terms import Term
from derive.terms.build import ONE, TRUE, sym
from derive.terms.inspection import functions_among
from derive.terms.operators import PROPERTIES
from derive.terms.randomness import AVERAGES, exposed
from derive.terms.term import head_name

_MOST_CONVENTIONS_TO_THIN = 8
_INDICES = frozenset("ijkl")
_STRUCTURED = ("_", "()")


@dataclass(frozen=True)
class Question:
    step: Step
    statement: Term
    given: tuple[Term, ...]
    used: tuple[Assumption, ...]
    foreign: tuple[tuple[Assumption, Term], ...] = ()
    """Hypotheses in scope that bring in functions, sequences or random variables which the step does not have."""
    guessed: tuple[Term, ...] = ()
    flat: bool = False
    """Its vectors were put on the line, so a proof of it only tests the step."""
    bound: frozenset[str] = frozenset()
    """Letters that range over a sum or an integral of the step."""
    slips: tuple[Edit, ...] | None = None
    """Those of the `Rewriting` that it came from."""

    @property
    def settled(self) -> frozenset[str]:
        """The names about which nothing is to be guessed: the givens from outside, or their ranges, say it all."""
        return self.bound.union(*(formula.free for formula in self.step.region.given))

    def ask(self, judge: Judge, tasks: Task = Task.BOTH, *, repair: bool = False, effort: float = 1.0) -> Verdict:
        region, given = self.step.region, (*self.given, *self.guessed)
        return judge.decide(Claim(self.statement, given, (), region.may_use, region.routine, tasks, repair, effort))

    def seems_true(self, judge: Judge) -> bool:
        """Whether it could be tested, and passed."""
        return self.ask(judge, Task.REFUTE, effort=0.3).status is Status.TESTED

    def fails(self, judge: Judge) -> bool:
        return self.ask(judge, Task.REFUTE, effort=0.3).status is Status.REFUTED

    def sift(self, judge: Judge, variants: tuple[Term, ...]) -> Sequence[Term]:
        return judge.decide(
            Claim(self.statement, (*self.given, *self.guessed), tasks=Task.SIFT, variants=variants)
        ).repairs

    def about(self, statement: Term) -> Question:
        return replace(self, statement=statement)

    def supposing(self, *formulas: Term) -> Question:
        added = (each for each in map(self.in_its_space, formulas) if each is not TRUE)
        return replace(self, given=tuple(dict.fromkeys((*self.given, *added))))

    def flattened(self) -> Question:
        given = tuple(each for each in map(on_the_line, self.given) if each is not TRUE)
        return replace(self, statement=on_the_line(self.statement), given=given, flat=True)

    def in_its_space(self, formula: Term) -> Term:
        return on_the_line(formula) if self.flat else formula

    def thinned(self, judge: Judge) -> Question:
        """Without the conventions that its proof can do without."""
        question = self
        for convention in reversed(self.guessed[:_MOST_CONVENTIONS_TO_THIN]):
            fewer = replace(question, guessed=tuple(each for each in question.guessed if each is not convention))
            if fewer.ask(judge, Task.PROVE, effort=0.1).status is Status.PROVED:
                question = fewer
        return question

    def with_moments(self) -> Question:
        names = self.statement.free | _INDICES
        moments = {
            each: formula for each, formula in self.foreign if formula.ops & AVERAGES and formula.args[0].free <= names
        }
        if not moments or not self.statement.ops & AVERAGES:
            return self
        return replace(self.supposing(*moments.values()), used=tuple(dict.fromkeys((*self.used, *moments))), foreign=())

    def without_independence(self) -> Question:
        """With it guessed, P(AB) = P(A) would have lost a factor."""
        return replace(self, guessed=tuple(each for each in self.guessed if each.op != "declare"))

    def guessing(self, *formulas: Term) -> Question:
        return replace(self, guessed=tuple(dict.fromkeys((*self.guessed, *formulas))))

    def with_a_shape(self, shape: str) -> Question | None:
        """With its one function guessed to be convex or concave, and its vectors put on the line."""
        flat = self.flattened()
        functions = functions_among(flat.statement.free)
        points = {node.args for node in flat.statement.walk() if node.op == "call"}
        if len(functions) != 1 or (len(points) < 2 and "derivative" not in flat.statement.ops):
            return None
        (name,) = functions
        if name.endswith("_") or f"{name}()" in self.settled or any(each.op == "shape" for each in self.given):
            return None
        guess = Term("shape", (Term("call", (sym("x"),), name),), shape)
        return (self if flat.statement is self.statement else flat).guessing(guess)

    def with_conventions(self, *, random: bool = True) -> Question:
        found = conventions.signs_and_integers(self.statement, self.given, self.settled)
        if random:
            found += conventions.about_random_variables(self.statement, self.given, self.settled)
        if random and laws.has_a_point_event(self.statement):
            found += laws.as_counts(self.statement, self.given, self.settled)
        if random and "P" in self.statement.ops:
            inside = laws.within_the_support(self.statement, self.given)
            found += (each for each in inside if not each.free & self.settled)
        return self.guessing(*found)


def questions_of(step: Step, statement: Term, hypotheses: Sequence[Assumption]) -> list[Question]:
    """With no definitions, with those of names, and with the values that the text states."""
    general = [
        *_sample_means(step, step.unfold(statement)),
        *(each for each in step.definitions if not _is_special_case(each, statement)),
    ]
    names = [each for each in general if each.pattern and each.pattern.is_name]
    needed = [each for each in names if is_one_sided(each, statement)]
    questions = [question_of(step, statement, hypotheses, chosen) for chosen in (needed, names, general)]
    if any(not is_scalar(each.formula) for each in questions[0].used if not each.pattern):
        # Hypotheses on averages and functions slow the judge down, and most steps hold without them.
        simple = [each for each in hypotheses if is_scalar(each.formula)]
        questions.insert(0, question_of(step, statement, simple, needed))
    return list({(question.statement, question.given): question for question in questions}.values())


def question_of(
    step: Step, statement: Term, hypotheses: Sequence[Assumption], definitions: Sequence[Assumption]
) -> Question:
    by_pattern = {each.pattern: each for each in definitions if each.pattern}
    statement, patterns = unfold(statement, list(by_pattern))
    names = [pattern for pattern in by_pattern if pattern.is_name]
    waiting = {each: unfold(each.formula, names)[0] for each in hypotheses if _says_something(each, definitions)}
    # "The n-th event happens at S_n" declares no event, as the sum that S_n stands for shows.
    waiting = {each: formula for each, formula in waiting.items() if not _declares_a_number_an_event(formula)}
    own: dict[Assumption, Term] = {}
    reached = set(statement.free)
    while joining := {
        each: formula for each, formula in waiting.items() if each not in own and _bears_on(formula, reached, statement)
    }:
        own |= joining
        reached.update(*(formula.free for formula in joining.values()))
    unused = (
        each
        for pattern, each in by_pattern.items()
        if not pattern.is_name and (pattern not in patterns or statement.ops & AVERAGES)
    )
    waiting |= {each: unfold(each.formula, names)[0] for each in unused if each.formula.args[0].op in AVERAGES}
    foreign = tuple(pair for pair in waiting.items() if pair[0] not in own and pair[1].free & reached - _INDICES)
    given = tuple(dict.fromkeys(formula for each, formula in waiting.items() if each in own))
    declared = conventions.randomness([statement, *given], given, step.part.random)
    given += tuple(declared)
    used = (*(each for each in waiting if each in own), *(by_pattern[pattern] for pattern in patterns))
    return Question(step, statement, given, used, foreign)


def _says_something(hypothesis: Assumption, definitions: Sequence[Assumption]) -> bool:
    """Lying in a set that has only a name says nothing, and a value that is put in need not be supposed too."""
    formula = hypothesis.formula
    in_a_named_set = formula.op == "in" and formula.args[1].op == "sym"
    return not in_a_named_set and all(each.formula is not formula for each in definitions)


def _declares_a_number_an_event(formula: Term) -> bool:
    is_of_events = formula.op == "declare" and formula.data in ("events", "disjoint")
    return is_of_events and any(each.op not in ("sym", "at", "family", "event") for each in formula.args)


def _bears_on(hypothesis: Term, reached: set[str], statement: Term) -> bool:
    if hypothesis.op in PROPERTIES:
        return f"{hypothesis.args[0].data}()" in reached and statement.op != "eq"
    if hypothesis.op != "forall" and not set(filter(_is_call, hypothesis.walk())) <= set(statement.walk()):
        return False
    if hypothesis.op in ("declare", "distributed") or hypothesis.ops & AVERAGES:
        subjects = hypothesis.args[0] if hypothesis.op == "distributed" else hypothesis
        random = {name for name in subjects.free if name.endswith("_") or not name.islower() or name.startswith("\\")}
        return bool((random or subjects.free) & reached) and bool(statement.ops & AVERAGES)
    structured = {name for name in hypothesis.free if name.endswith(_STRUCTURED)}
    only_entries = (
        all(not arg.free for node in hypothesis.walk() if node.op == "at" for arg in node.args)
        and "call" not in hypothesis.ops
    )
    return bool(hypothesis.free & reached) and (structured <= reached or only_entries)


def _is_call(term: Term) -> bool:
    return term.op == "call"


def is_one_sided(definition: Assumption, statement: Term) -> bool:
    left = definition.formula.args[0]
    if statement.op in ARROWS and left.op != "call":
        return False
    return left.op == "call" or not is_name(left) or not all(_mentions(side, left) for side in statement.args)


def _mentions(side: Term, name: Term) -> bool:
    return head_name(name) in side.free if name.free - {head_name(name)} else name in side.walk()


def _sample_means(step: Step, statement: Term) -> Iterator[Assumption]:
    """Beside a sum of the x_i, or once the text has listed the X_i, a bar over the letter needs no definition."""
    listed = (node for each in step.hypotheses for node in each.formula.args if node.op == "family")
    sums = (node for node in statement.walk() if node.op == "sum")
    ranges = (node for node in (*listed, *sums) if node.args[2] is ONE and node.args[3].op in ("sym", "num"))
    entries = {
        entry.data: (entry, total.args[3])
        for total in ranges
        for entry in total.args[1].walk()
        if entry.op == "at" and entry.args == total.args[:1]
    }
    for name, (entry, count) in entries.items():
        barred = rf"\bar{{{name}}}"
        for mean in (sym(barred), Term("at", (count,), barred)):
            if mean in statement.walk() and step.unfold(mean) is mean:
                value = Term("div", (Term("sum", (entry.args[0], entry, ONE, count)), count))
                formula = Term("eq", (mean, value))
                yield Assumption(formula, None, f"the usual meaning {plain(formula)}", Pattern(mean, value))


def _is_special_case(definition: Assumption, statement: Term) -> bool:
    """A step with n on both sides is meant for every n, even if the text last tried n = 1 or a value not read."""
    left, value = definition.formula.args
    both_sides = left.op != "call" and is_name(left) and all(head_name(left) in side.free for side in statement.args)
    return both_sides and ((left.op == "sym" and not value.free) or any(map(is_atom, value.walk())))


def states_a_value(step: Step, statement: Term) -> bool:
    """Whether the step opens with a quantity, such as E[X] or T(n), that nothing in it or in scope determines."""
    left, right = (step.unfold(side, stated=True) for side in statement.args)
    if statement.op != "eq" or step.position or step.role is not Role.CLAIM or left.op not in (*AVERAGES, "call"):
        return False
    unknowns = exposed(left.args[0]) & step.part.random if left.op != "call" else {head_name(left)}
    described = [
        each.formula for each in step.hypotheses if each.formula.op != "declare" and each.formula.free & unknowns
    ]
    related = [
        each
        for each in step.definitions
        if each.formula.free & unknowns and each.formula.args[1].ops & AVERAGES == set()
    ]
    return (
        bool(unknowns)
        and not unknowns & (right.free | statement.args[1].free)
        and not described
        and not (related and left.op != "P")
        and not (step.follows and step.follows.is_continued)
    )


def read_with(step: Step, vocabulary: Vocabulary) -> Term | None:
    """The step as another vocabulary would have it, if that differs."""
    left, right = (
        read_member(member.text, step.syntax, vocabulary, member.spelling) for member in (step.left, step.right)
    )
    if left.term is None or right.term is None or left.problem or right.problem:
        return None
    statement = Term(step.relation, (left.term, right.term))
    return None if statement is step.statement else statement
