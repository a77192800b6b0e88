"""The page that steps are written on: what is in scope, and what has been written so far."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from string import ascii_uppercase
from typing import Any, Literal

from derive.notation import Vocabulary, latex, read
from derive.notes.blocks import Block, Defining, Result
from derive.notes.checking import Findings, check, shared_judge
from derive.notes.definitions import Definition, unfold_all
from derive.notes.hypotheses import Hypothesis, connected, parts_of
from derive.notes.origin import LectureError
from derive.notes.steps import Givens, Instance, Member, Role, Sources, Step, Use
from derive.terms import Term
from derive.terms.build import conjuncts, num
from derive.terms.operators import CONNECTIVES, RELATIONS

Syntax = Literal["latex", "plain"]
ID = re.compile(r"[A-Za-z0-9]+(?:[.-][A-Za-z0-9]+)*")
_FORMULAS = RELATIONS | CONNECTIVES | {"in", "integer", "member", "shape", "lipschitz", "forall", "exists"}


class Sheet:
    def __init__(self, number: int | None = None, syntax: Syntax = "latex") -> None:
        self.number = number
        self.syntax = syntax
        self.blocks: list[Block] = []
        self.steps: list[Step] = []
        self.standing: list[Hypothesis] = []
        self.definitions: list[Definition] = []
        self.functions: set[str] = set()
        self._letters: set[str] = set()
        self._of_symbols: dict[Term, Hypothesis] = {}

    def term(self, member: Member) -> Term:
        """The member as a term. The assumptions of SymPy symbols hold from here on."""
        if isinstance(member, Term):
            return member
        if isinstance(member, str):
            term = read(member, self.syntax, Vocabulary(self.functions, self._letters - self.functions))
            self._letters.update(each.data for each in term.walk() if each.op == "sym")
            return term
        if isinstance(member, int | Fraction) and not isinstance(member, bool):
            return num(member)
        from derive.terms.sympy_input import from_sympy

        term, givens = from_sympy(member)
        self._of_symbols.update({given: Hypothesis(latex(given), conjuncts(given)) for given in givens})
        return term

    def letter(self, member: Member) -> Term:
        letter = self.term(member)
        if letter.op != "sym":
            raise LectureError(f"expected a letter, got {latex(letter)}")
        return letter

    def unfolded(self, term: Term) -> Term:
        return unfold_all(term, self.definitions)

    def hypotheses(self, given: Givens) -> tuple[Hypothesis, ...]:
        return tuple(map(self._hypothesis, as_sequence(given)))

    def _hypothesis(self, member: Member) -> Hypothesis:
        term = self.term(member)
        written = member if isinstance(member, str) and self.syntax == "latex" else latex(term)
        return Hypothesis(written, conjuncts(self.unfolded(term)))

    def in_scope(self, local: Sequence[Hypothesis] = ()) -> tuple[Hypothesis, ...]:
        return tuple(dict.fromkeys((*self.standing, *self._of_symbols.values(), *local)))

    def define(self, head: Term, body: Term) -> Definition:
        parameters = head.args
        if head.op not in ("sym", "call", "at") or any(each.op != "sym" for each in parameters):
            raise LectureError(f"cannot define {latex(head)}: expected a letter, f(x) or a_i")
        if len(set(parameters)) < len(parameters):
            raise LectureError(f"cannot define {latex(head)}: its arguments must be different letters")
        outer = [each for each in self.definitions if each.head not in parameters]
        definition = Definition(head, body, unfold_all(body, outer))
        if definition.name in definition.outer_letters:
            raise LectureError(f"the definition of {latex(head)} refers to itself")
        return self.adopt(definition)

    def adopt(self, definition: Definition) -> Definition:
        # A hypothesis would go on speaking of the old letter, while later steps meant the new one.
        for hypothesis in self.standing:
            if any(map(definition.occurs_in, hypothesis.parts)):
                raise LectureError(f"cannot define {latex(definition.head)}: it occurs in {hypothesis.latex}")
        if definition.head.op == "call":
            self.functions.add(definition.head.data)
        self.definitions = [*(each for each in self.definitions if each.name != definition.name), definition]
        self.blocks.append(Defining(definition))
        return definition

    def uses(self, sources: Sources) -> tuple[Use, ...]:
        return tuple(map(self._use, as_sequence(sources)))

    def _use(self, source: Step | Instance) -> Use:
        step = source.step if isinstance(source, Instance) else source
        if not isinstance(step, Step):
            raise LectureError("`by` takes steps and theorems: end a derivation with .theorem(), .lemma() or .result()")
        if not isinstance(source, Instance):
            return Use(step)
        if step.statement is None or step.role is Role.FACT:
            raise LectureError(f"{step.label} is not general in its letters, so it takes no values")
        values = {old: self.unfolded(new) for value in source.values for old, new in self._assignments(value)}
        known = step.statement.free.union(*(part.free for part in step.given))
        for old in values:
            if old.op not in ("sym", "at", "call") or not old.free & known:
                raise LectureError(f"{latex(old)} is not a letter of {step.label}")
        return Use(step, values)

    def _assignments(self, value: Member | Mapping[Member, Member]) -> list[tuple[Term, ...]]:
        if isinstance(value, Mapping):
            return [(self.term(old), self.term(new)) for old, new in value.items()]
        equations = conjuncts(self.term(value))
        if any(equation.op != "eq" for equation in equations):
            raise LectureError(f"expected `letter = value`, got {value}")
        return [equation.args for equation in equations]

    def step(
        self,
        shown: Term | None,
        *,
        statement: Term | None = None,
        role: Role = Role.CLAIM,
        local: Sequence[Hypothesis] = (),
        shared: Sequence[Hypothesis] = (),
        uses: tuple[Use, ...] = (),
        id: str | None = None,
        **details: Any,
    ) -> Step:
        """A new step. It has all of `local`, and what bears on it of `shared` and the standing hypotheses."""
        if shown is not None and shown.op not in _FORMULAS:
            raise LectureError(f"{latex(shown)} is an expression, and a step needs a statement")
        statement = statement or (shown and self.unfolded(shown))
        hypotheses = self.in_scope((*shared, *local))
        pool = parts_of(hypotheses)
        cited = [part for use in uses if not use.values for part in use.step.given if part in pool]
        given = connected(pool, [statement, *parts_of(local), *cited]) if statement else parts_of(local)
        step = Step(
            sheet=self,
            role=role,
            shown=shown,
            statement=statement,
            given=given,
            hypotheses=tuple(each for each in hypotheses if set(each.parts) & set(given)),
            local=tuple(local),
            definitions=tuple(each for each in self.definitions if shown and each.occurs_in(shown)),
            uses=uses,
            id=self._new_id(id),
            number=id.removeprefix("0") if id and re.match(r"0\d", id) else id or "",
            **details,
        )
        self.steps.append(step)
        return step

    def _new_id(self, id: str | None) -> str | None:
        if id is not None and not (isinstance(id, str) and ID.fullmatch(id)):
            raise LectureError(f"an id is letters and digits joined by dots or hyphens, such as '05.2a'; got {id!r}")
        if id is not None and any(step.id == id for step in self.steps):
            raise LectureError(f"the id {id} is already taken")
        return id

    def announce(self, step: Step, kind: str, name: str) -> Step:
        """Shows the step as a named result."""
        step.kind, step.name = kind, name
        step.number = re.sub(r"(?<=\d)[a-z]$", "", step.number)
        if not step.number:
            rounds, position = divmod(sum(bool(each.kind) and not each.id for each in self.steps) - 1, 26)
            letter = ascii_uppercase[position] * (rounds + 1)
            step.number = letter if self.number is None else f"{self.number}.{letter}"
        self.blocks.append(Result(step))
        return step

    def check(self, steps: Iterable[Step]) -> Findings:
        return check(steps, shared_judge())


def as_sequence(value: Any) -> Sequence[Any]:
    return value if isinstance(value, list | tuple) else (value,)
