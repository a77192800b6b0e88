"""A chain of lines. Each method adds a line, and with it a claim that the judge decides later."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from string import ascii_lowercase
from typing import TYPE_CHECKING, Any, Self

from derive.notation import latex
from derive.notes.blocks import Display, Prose
from derive.notes.bounds import other_side
from derive.notes.checking import Findings
from derive.notes.choices import most_plausible
from derive.notes.definitions import Definition, derivative, unfold_all
from derive.notes.hypotheses import Hypothesis, closed_ends, connected, parts_of, without_chance, without_letter
from derive.notes.matching import replace_part
from derive.notes.origin import LectureError
from derive.notes.relations import DOWNWARD, UPWARD, compose, relation
from derive.notes.sheet import Sheet
from derive.notes.steps import Givens, Instance, Member, Sources, Step, Use
from derive.terms import Term
from derive.terms.build import ONE, TRUE, all_of, sym
from derive.terms.substitution import substitute

if TYPE_CHECKING:
    from derive.notes.proposals import Algebra


class Derivation:
    """`first`, `sign` and `line` say what has been claimed so far. `steps` are the claims that were made on the way."""

    def __init__(self, start: Member, given: Givens = (), *, sheet: Sheet | None = None) -> None:
        self._sheet = sheet or Sheet()
        self._local = self._sheet.hypotheses(given)
        self._links: list[Step] = []
        self._display: Display | None = None
        self.first = self.line = self._sheet.term(start)
        self.sign = "eq"
        self.steps: list[Step] = []

    def eq(self, line: Member, *, why: str = "", by: Sources = (), id: str | None = None) -> Self:
        return self._link("eq", self._sheet.term(line), self._sheet.uses(by), why, id)

    def le(self, line: Member, *, why: str = "", by: Sources = (), id: str | None = None) -> Self:
        return self._link("le", self._sheet.term(line), self._sheet.uses(by), why, id)

    def lt(self, line: Member, *, why: str = "", by: Sources = (), id: str | None = None) -> Self:
        return self._link("lt", self._sheet.term(line), self._sheet.uses(by), why, id)

    def ge(self, line: Member, *, why: str = "", by: Sources = (), id: str | None = None) -> Self:
        return self._link("ge", self._sheet.term(line), self._sheet.uses(by), why, id)

    def gt(self, line: Member, *, why: str = "", by: Sources = (), id: str | None = None) -> Self:
        return self._link("gt", self._sheet.term(line), self._sheet.uses(by), why, id)

    def lesssim(self, line: Member, *, why: str = "", by: Sources = (), id: str | None = None) -> Self:
        return self._link("lesssim", self._sheet.term(line), self._sheet.uses(by), why, id)

    def rewrite(self, part: Member, to: Member, *, why: str = "", by: Sources = (), id: str | None = None) -> Self:
        """Replaces a part of the line by something equal to it."""
        line = self._replaced(self._sheet.term(part), self._sheet.term(to))
        return self._link("eq", line, self._sheet.uses(by), why, id)

    def apply(
        self, function: Callable[[Any], Any], part: Member = None, *, why: str = "", id: str | None = None
    ) -> Self:
        """Rewrites the line, or a part of it, with a SymPy function such as `expand` or `factor`."""
        old = self.line if part is None else self._sheet.term(part)
        return self._link("eq", self._replaced(old, self._algebra().apply(function, old)), (), why, id)

    def bound(self, part: Member, *, by: Step | Instance, why: str = "", id: str | None = None) -> Self:
        """Replaces a part that is one side of an inequality by the other side, going the way the chain goes."""
        (use,), old = self._sheet.uses(by), self._sheet.term(part)
        new, values = other_side(use, old, self._sheet.unfolded(old))
        line = self._replaced(old, new)
        signs = ["le", "ge"] if self.sign == "eq" else ["le" if self.sign in UPWARD else "ge"]
        sign = self._choose(signs, lambda sign: relation(sign, self.line, line))
        return self._link(sign, line, (Use(use.step, values),), why, id)

    def fold(self, definition: Definition, *, why: str = "", id: str | None = None) -> Self:
        """Writes the line with a defined name."""
        line = self._algebra().folded(self.line, definition)
        if line is None:
            raise LectureError(f"cannot find {latex(definition.head)} in {latex(self.line)}: give the line with .eq()")
        return self._link("eq", line, (), why, id)

    def unfold(self, definition: Definition, *, why: str = "", id: str | None = None) -> Self:
        if not definition.occurs_in(self.line):
            raise LectureError(f"{latex(definition.head)} does not occur in {latex(self.line)}")
        return self._link("eq", definition.unfold(self.line), (), why, id)

    def substitute(
        self, letter: Member, value: Member, *, given: Givens = (), why: str = "", id: str | None = None
    ) -> Self:
        """Restates the chain at one value of a letter. `given` is for the new letters of that value."""
        old, new = self._sheet.letter(letter), self._sheet.term(value)
        if not self._links:
            raise LectureError("there is no step yet to substitute in")
        uses = self._so_far({old: self._sheet.unfolded(new)})
        self._local = (*without_letter(old, self._local), *self._sheet.hypotheses(given))
        first, line = self._at(self.first, old, new), self._at(self.line, old, new)
        return self._restart(first, self.sign, line, uses, why or f"at ${latex(old)} = {latex(new)}$", id)

    def differentiate(self, letter: Member, *, why: str = "", id: str | None = None) -> Self:
        """Differentiates the first line and computes the derivative of the last."""
        variable = self._sheet.letter(letter)
        if self.sign != "eq":
            raise LectureError("an inequality cannot be differentiated")
        line = self._algebra().derivative(self._sheet.unfolded(self.line), variable)
        first = derivative(self._showing(variable, self.first), variable)
        return self._restart(first, "eq", line, self._so_far({}), why, id)

    def minimize(
        self, letter: Member, *, at: Member = None, to: Member = None, by: Sources = (), id: str | None = None
    ) -> Self:
        """Takes the value of the letter that makes the line least. `at` names it and `to` writes the outcome."""
        return self._optimise("ge", self._sheet.letter(letter), at, to, by, id)

    def maximize(
        self, letter: Member, *, at: Member = None, to: Member = None, by: Sources = (), id: str | None = None
    ) -> Self:
        return self._optimise("le", self._sheet.letter(letter), at, to, by, id)

    def with_probability(
        self,
        letter: Member,
        failure: Member = "e^{-u}",
        *,
        given: Givens = (),
        at: Member = None,
        by: Sources = (),
        id: str | None = None,
    ) -> Self:
        """Turns P(X >= t) <= bound into P(X <= t*) >= 1 - failure. `at` is a t* at which the bound is small enough."""
        level, risk = self._sheet.letter(letter), self._sheet.term(failure)
        event = self.first.args[0] if self.first.op == "P" and len(self.first.args) == 1 else TRUE
        if event.op not in ("le", "lt", "ge", "gt") or self.sign not in ("le", "lt"):
            raise LectureError("expected a chain that bounds a tail P(X >= t) from above")
        admissible = self._conditions_on(level)
        self._local = (*without_letter(level, self._local), *self._sheet.hypotheses(given))

        def small_enough(value: Term) -> Term:
            return relation("le", self._at(self.line, level, value), risk)

        if at is None:
            roots = self._algebra().roots(self._sheet.unfolded(self.line), self._sheet.unfolded(risk), level)
            value = self._choose(roots, lambda root: all_of(self._at(admissible, level, root), small_enough(root)))
        else:
            value = self._sheet.term(at)
        ids = _parts(id)
        best = self._name(level, value, "Take")
        small = self._show(small_enough(best), self._sheet.uses(by), "", next(ids))
        uses = (*self._so_far({level: self._sheet.unfolded(value)}), Use(small))
        tail = self._show(relation("le", self._at(self.first, level, best), risk), uses, "", next(ids))
        opposite = self._at(relation("le" if event.op in DOWNWARD else "ge", *event.args), level, value)
        confidence = Term("add", (ONE, Term("neg", (risk,))))
        return self._restart(Term("P", (opposite,)), "ge", confidence, (Use(tail),), "", next(ids))

    def result(self, *, why: str = "", id: str | None = None) -> Step:
        """The chain from end to end as a step to cite. It is shown only if it has an id."""
        if id is None and len(self._links) == 1:
            return self._links[0]
        step = self._conclusion(why=why, id=id)
        if id is not None:
            self._sheet.blocks.append(Display([step]))
        return step

    def lemma(self, name: str = "", *, words: str = "", id: str | None = None) -> Step:
        return self._sheet.announce(self._conclusion(words=words, id=id), "Lemma", name)

    def theorem(self, name: str = "", *, words: str = "", id: str | None = None) -> Step:
        return self._sheet.announce(self._conclusion(words=words, id=id), "Theorem", name)

    def check(self) -> Findings:
        return self._sheet.check(self.steps)

    def _repr_markdown_(self) -> str:
        from derive.notes.jupyter import chain_markdown

        return chain_markdown(self.steps, self.check()) if self.steps else f"$${latex(self.line)}$$"

    def _optimise(self, sign: str, letter: Term, at: Member, to: Member, by: Sources, id: str | None) -> Self:
        objective, admissible = self.line, self._conditions_on(letter)
        if letter.data not in self._sheet.unfolded(objective).free:
            raise LectureError(f"{latex(letter)} does not occur in {latex(objective)}")

        def optimal(value: Term) -> Term:
            return relation(sign, objective, self._at(objective, letter, value))

        if at is None:
            points = self._algebra().stationary_points(self._sheet.unfolded(objective), letter)
            ends = [end for part in connected(parts_of(self._pool()), [letter]) for end in closed_ends(part, letter)]
            value = self._choose(
                [*points, *ends], lambda each: all_of(self._at(admissible, letter, each), optimal(each))
            )
        else:
            value = self._sheet.term(at)
        best = self._name(letter, value, f"The {'least' if sign == 'ge' else 'greatest'} value is taken at")
        ids, allowed = _parts(id), []
        if admissible is not TRUE:
            allowed.append(Use(self._show(self._at(admissible, letter, best), (), "admissible", next(ids))))
        if letter.data in self._sheet.unfolded(self.first).free:
            self._link(sign, self._at(objective, letter, best), self._sheet.uses(by), "optimal", next(ids))
        else:
            self._show(optimal(best), self._sheet.uses(by), "optimal", next(ids))
            uses = (*self._so_far({letter: self._sheet.unfolded(value)}), *allowed)
            self._local = without_letter(letter, self._local)
            self._restart(self.first, self.sign, self._at(objective, letter, best), uses, "", next(ids))
        outcome = self._algebra().tidy(self._sheet.unfolded(self.line)) if to is None else self._sheet.term(to)
        return self._link("eq", outcome, (), "", next(ids))

    def _name(self, letter: Term, value: Term, lead: str) -> Term:
        """Calls the value `letter` with a star, which keeps the lines after it short."""
        starred = sym(f"{{{letter.data}}}_{{*}}" if "_" in letter.data else f"{letter.data}_{{*}}")
        self._sheet.blocks.append(Prose(lead))
        return self._sheet.define(starred, value).head

    def _link(self, sign: str, line: Term, uses: tuple[Use, ...], why: str, id: str | None) -> Self:
        overall = compose(self.sign, sign)
        self._links.append(self._show(relation(sign, self.line, line), uses, why, id))
        self.sign, self.line = overall, line
        return self

    def _restart(self, first: Term, sign: str, line: Term, uses: tuple[Use, ...], why: str, id: str | None) -> Self:
        self._links, self.first, self.line, self.sign = [], first, first, "eq"
        return self._link(sign, line, uses, why, id)

    def _show(self, statement: Term, uses: tuple[Use, ...], why: str, id: str | None) -> Step:
        step = self._sheet.step(statement, shared=self._local, uses=uses, why=why, id=id)
        if self._display is None or self._display is not self._sheet.blocks[-1] or self._display.local != self._local:
            self._display = Display([], self._local)
            self._sheet.blocks.append(self._display)
        self._display.steps.append(step)
        self.steps.append(step)
        return step

    def _conclusion(self, **details: Any) -> Step:
        if not self._links:
            raise LectureError("this derivation has no step yet")
        # The links say what the chain means: their hypotheses and definitions may have gone out of scope since.
        meanings = [link.statement for link in self._links if link.statement]
        step = self._sheet.step(
            relation(self.sign, self.first, self.line),
            statement=relation(self.sign, meanings[0].args[0], meanings[-1].args[1]),
            shared=[each for link in self._links for each in link.hypotheses],
            uses=tuple(map(Use, self._links)),
            **details,
        )
        self.steps.append(step)
        return step

    def _so_far(self, values: dict[Term, Term]) -> tuple[Use, ...]:
        return (Use(self.result(), values),) if self._links else ()

    def _replaced(self, part: Term, new: Term) -> Term:
        line = replace_part(self.line, part, new)
        if line is self.line and new is not part:
            raise LectureError(f"{latex(part)} does not occur in {latex(self.line)}")
        return line

    def _showing(self, letter: Term, term: Term) -> Term:
        """The term with those definitions unfolded that hide the letter."""
        return unfold_all(term, [each for each in self._sheet.definitions if letter.data in each.outer_letters])

    def _at(self, term: Term, letter: Term, value: Term) -> Term:
        return substitute(self._showing(letter, term), {letter: value}, tidy=False)

    def _pool(self) -> tuple[Hypothesis, ...]:
        return self._sheet.in_scope(self._local)

    def _conditions_on(self, letter: Term) -> Term:
        return all_of(*(part for part in parts_of(self._pool()) if letter.data in part.free))

    def _choose(self, candidates: list[Any], claim: Callable[[Any], Term]) -> Any:
        if not candidates:
            raise LectureError("SymPy finds no such value: name it with `at=`")
        sample = self._sheet.unfolded(claim(candidates[0]))
        given = without_chance(connected(parts_of(self._pool()), [sample]), sample)
        return most_plausible(candidates, lambda each: self._sheet.unfolded(claim(each)), given)

    def _algebra(self) -> Algebra:
        from derive.notes.proposals import Algebra

        return Algebra(parts_of(self._pool()))


def _parts(id: str | None) -> Iterator[str | None]:
    return (id and id + letter for letter in ascii_lowercase)
