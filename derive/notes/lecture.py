"""What a lecture file is written with."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Literal

from derive.notation import latex
from derive.notes import blocks
from derive.notes.checking import Findings
from derive.notes.choices import solution
from derive.notes.curves import curve
from derive.notes.definitions import Definition
from derive.notes.derivation import Derivation
from derive.notes.hypotheses import connected, parts_of, without_chance
from derive.notes.origin import LectureError, caller
from derive.notes.relations import REVERSED, relation
from derive.notes.sheet import Sheet, Syntax, as_sequence
from derive.notes.steps import Givens, Member, Role, Sources, Step
from derive.terms import Term
from derive.terms.build import ZERO, all_of, num


class Lecture:
    """Prose and steps, in the order of the notes. Nothing is judged until the lecture is checked or built."""

    def __init__(self, number: int, title: str, *, course: str = "", credit: str = "", syntax: Syntax = "latex"):
        if not isinstance(number, int) or number < 0:
            raise LectureError(f"a lecture's number is a whole number, got {number!r}")
        self.number, self.title, self.course, self.credit = number, title, course, credit
        self.origin = caller()
        self.sheet = Sheet(number, syntax)

    @property
    def steps(self) -> list[Step]:
        """The lecture's own steps: all but the false lines that its errata quote."""
        return [step for step in self.sheet.steps if step.role is not Role.PRINTED]

    @property
    def remarks(self) -> list[blocks.Remark]:
        return [block for block in self.sheet.blocks if isinstance(block, blocks.Remark)]

    def section(self, title: str) -> None:
        self.sheet.blocks.append(blocks.Heading(title))

    def text(self, prose: str) -> None:
        """A paragraph of LaTeX, in which `@05.2` refers to the step with that id."""
        self.sheet.blocks.append(blocks.Prose(inspect.cleandoc(prose)))

    def assume(self, *hypotheses: Member, lead: str = "Throughout, assume") -> None:
        """Hypotheses for the rest of the lecture, or of the enclosing `assuming` block."""
        stated = self.sheet.hypotheses(hypotheses)
        self.sheet.standing.extend(stated)
        if stated:
            self.sheet.blocks.append(blocks.Supposition(lead, stated))

    @contextmanager
    def assuming(self, *hypotheses: Member, lead: str = "Assume") -> Iterator[None]:
        """Hypotheses for one `with` block. Definitions made inside it end with it too."""
        sheet = self.sheet
        before = list(sheet.standing), list(sheet.definitions), set(sheet.functions)
        self.assume(*hypotheses, lead=lead)
        try:
            yield
        finally:
            sheet.standing, sheet.definitions, sheet.functions = before

    def functions(self, *names: str) -> None:
        """Letters that name unknown functions, so that `D(x)` is not read as a product."""
        self.sheet.functions.update(names)

    def define(self, head: Member, body: Member) -> Definition:
        r"""Names an expression: a letter `x`, a function `\phi(x)` or a sequence `a_i`."""
        if isinstance(head, str) and "(" in head:
            self.functions(self.sheet.term(head.partition("(")[0]).data)
        return self.sheet.define(self.sheet.term(head), self.sheet.term(body))

    def recall(self, definition: Definition) -> Definition:
        """Brings in a definition of another lecture."""
        return self.sheet.adopt(definition)

    def derivation(self, start: Member, given: Givens = ()) -> Derivation:
        return Derivation(start, given, sheet=self.sheet)

    def claim(
        self, statement: Member, *, given: Givens = (), by: Sources = (), why: str = "", id: str | None = None
    ) -> Step:
        local = self.sheet.hypotheses(given)
        step = self.sheet.step(self.sheet.term(statement), local=local, uses=self.sheet.uses(by), why=why, id=id)
        self.sheet.blocks.append(blocks.Display([step], local))
        return step

    def implication(self, premise: Givens, conclusion: Member, **details: Any) -> Step:
        premises = all_of(*map(self.sheet.term, as_sequence(premise)))
        return self.claim(relation("implies", premises, self.sheet.term(conclusion)), **details)

    def equivalence(self, left: Member, right: Member, **details: Any) -> Step:
        return self.claim(relation("iff", self.sheet.term(left), self.sheet.term(right)), **details)

    def solve(self, condition: Member, letter: Member, *, given: Givens = (), **details: Any) -> Step:
        """Claims that an equation or inequality is equivalent to its solution. The step's `value` is the root."""
        from derive.notes.proposals import Algebra

        sheet, problem, unknown = self.sheet, self.sheet.term(condition), self.sheet.letter(letter)
        if problem.op not in REVERSED:
            raise LectureError(f"expected one equation or inequality, got {latex(problem)}")
        meaning = sheet.unfolded(problem)
        known = without_chance(connected(parts_of(sheet.in_scope(sheet.hypotheses(given))), [meaning]), meaning)
        roots = Algebra(known).roots(meaning.args[0], meaning.args[1], unknown)
        answer = solution(meaning, unknown, roots, known)
        if answer is None:
            raise LectureError(f"SymPy cannot solve for {latex(unknown)}: state the answer with .equivalence()")
        step = self.equivalence(problem, answer, given=given, **details)
        step.value = answer.args[1] if answer.op in REVERSED else None
        return step

    def series(self, expression: Member, letter: Member, order: int, *, at: Member = 0, **details: Any) -> Step:
        """Claims that the Taylor polynomial of this order leaves a smaller remainder. It is the step's `value`."""
        from derive.notes.proposals import Algebra

        sheet = self.sheet
        function, variable, point = sheet.term(expression), sheet.letter(letter), sheet.term(at)
        polynomial = Algebra(()).series(sheet.unfolded(function), variable, point, order)
        distance = variable if point is ZERO else _minus(variable, point)
        ratio = Term("div", (_minus(function, polynomial), Term("pow", (distance, num(order)))))
        step = self.claim(relation("eq", Term("limit", (variable, ratio, point)), ZERO), **details)
        step.value = polynomial
        return step

    def lemma(self, name: str, statement: Member = None, **details: Any) -> Step:
        return self.sheet.announce(self._result(statement, **details), "Lemma", name)

    def theorem(self, name: str, statement: Member = None, **details: Any) -> Step:
        """A named result. One that is stated in `words` alone is assumed, and shows what it rests on."""
        return self.sheet.announce(self._result(statement, **details), "Theorem", name)

    def _result(
        self, statement: Member, *, words: str = "", given: Givens = (), by: Sources = (), id: str | None = None
    ) -> Step:
        if statement is None and not words:
            raise LectureError("a result needs a statement, or `words`")
        return self._stated(statement, Role.ASSUMED if statement is None else Role.CLAIM, words, given, by, id)

    def assumed(
        self,
        words: str,
        statement: Member = None,
        *,
        fact: Member = None,
        given: Givens = (),
        by: Sources = (),
        id: str | None = None,
    ) -> Step:
        """A step that rests on the argument in `words`.

        A `statement` holds for all values of its letters, and derive still tries to refute it. A `fact` is about
        objects that the words name, such as a growth function: it becomes a given of every step that cites it.
        """
        if statement is not None and fact is not None:
            raise LectureError("give a statement or a fact, not both")
        formula, role = (statement, Role.ASSUMED) if fact is None else (fact, Role.FACT)
        step = self._stated(formula, role, words, given, by, id)
        self.sheet.blocks.append(blocks.Assumption(step))
        return step

    def _stated(self, formula: Member, role: Role, words: str, given: Givens, by: Sources, id: str | None) -> Step:
        sheet = self.sheet
        shown = None if formula is None else sheet.term(formula)
        local, uses = sheet.hypotheses(given), sheet.uses(by)
        return sheet.step(shown, role=role, local=local, uses=uses, words=inspect.cleandoc(words), id=id)

    def erratum(self, label: str, words: str, **details: Any) -> None:
        """A mistake in the source. derive must refute the `printed` form, which is shown beside its `correction`."""
        self._remark("erratum", label, words, **details)

    def gap(self, label: str, words: str, **details: Any) -> None:
        """A hole in the source's argument, for a result that stands."""
        self._remark("gap", label, words, **details)

    def heuristic(self, label: str, words: str, **details: Any) -> None:
        """A step that the source itself declares to be rough."""
        self._remark("heuristic", label, words, **details)

    def _remark(
        self,
        kind: Literal["erratum", "gap", "heuristic"],
        label: str,
        words: str,
        *,
        printed: Member = None,
        given: Givens = (),
        correction: Sources = (),
    ) -> None:
        quoted = None if printed is None else self._stated(printed, Role.PRINTED, "", given, (), None)
        if quoted:
            quoted.name = label
        corrections = tuple(use.step for use in self.sheet.uses(correction))
        self.sheet.blocks.append(blocks.Remark(kind, label, inspect.cleandoc(words), quoted, corrections))

    def show_proof(self, step: Step) -> None:
        """Prints the proof that the kernel accepted."""
        self.sheet.blocks.append(blocks.ProofOf(self._formal(step)))

    def show_spot_checks(self, step: Step) -> None:
        """Prints a table of both sides at sample points."""
        self.sheet.blocks.append(blocks.SpotChecks(self._formal(step)))

    def _formal(self, step: Step) -> Step:
        if not isinstance(step, Step) or step.statement is None:
            raise LectureError("expected a step with a formula")
        return step

    def plot(
        self,
        curves: Mapping[str, Member | Callable[[float], float]],
        *,
        over: tuple[Member, float, float],
        where: Mapping[Member, Member] | None = None,
        caption: str = "",
        log: bool = False,
    ) -> None:
        """Draws expressions or Python functions of one letter. `where` gives values to the other letters."""
        letter, low, high = over
        points = {name: curve(self.sheet, each, letter, low, high, where or {}) for name, each in curves.items()}
        self.sheet.blocks.append(blocks.Plot(points, latex(self.sheet.letter(letter)), inspect.cleandoc(caption), log))

    def check(self) -> Findings:
        return self.sheet.check(self.sheet.steps)

    def _repr_markdown_(self) -> str:
        from derive.notes.jupyter import lecture_markdown

        return lecture_markdown(self, self.check())


def _minus(left: Term, right: Term) -> Term:
    return Term("add", (left, Term("neg", (right,))))
