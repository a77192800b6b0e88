"""What a chain leaves in scope: its definition, and the value at which it arrives."""

import re
from dataclasses import dataclass

from derive.document.clauses import Clause
from derive.document.context import Context
from derive.document.cues import Cue
from derive.document.definitions import Pattern, is_name, is_quantity, pattern_of
from derive.document.orders import is_order
from derive.document.recurrences import is_a_recurrence
from derive.document.scope import Frame, bounded_letter
from derive.document.sentences import Sentence
from derive.document.source import Place
from derive.document.steps import Assumption, Role, Step
from derive.document.substitutions import dependent
from derive.notation import plain
from derive.notation.forms import is_formula
from derive.terms import Term
from derive.terms.build import all_of
from derive.terms.term import head_name

_COMMON_FUNCTIONS = frozenset("fghpquvyFGHLTP")
_REMARKS_BACK = 60
_ONE_CASE = re.compile(r"(?:if|iff|when|whenever|with probability|wp|or|means|otherwise|exactly when|precisely)\b")
_ASSUMES = re.compile(r"\b(?:assum|suppos|hypothes)")
_ARRAY = re.compile(r".{0,40}?\\begin\{(?:[pbB]?matrix|array)|(?:\\left)?(?:[(\[]|\\langle)[^()\[\]]{1,40},")
_NAME = re.compile(r"\\(?:math|text|operator)[a-z]*\s*\{\w+\}|\\[A-Za-z]+|[A-Za-z]+")


@dataclass(frozen=True)
class Values:
    context: Context
    sentence: Sentence

    def record(self, clause: Clause, chain: list[Step], frame: Frame | None) -> None:
        """After `E[X] = ... = 1/p`, later steps may use the value at which the chain arrives."""
        name = clause.members[0].term
        if name and name.op in ("sym", "at") and clause.relations[:1] in (["eq"], ["defines"]):
            self._note_an_array(head_name(name), clause)
        if len(chain) == 1 and chain[0].statement and is_a_recurrence(chain[0].statement):
            self._end_earlier_terms(chain[0], chain[0].statement)
        if len(chain) == 1 and chain[0].role in (Role.EQUATION, Role.HYPOTHESIS):
            self._end_solution(chain[0])
        if not chain or clause.relations[0] not in ("eq", "defines") or chain[0].role in (Role.GOAL, Role.EQUATION):
            return
        run = next(
            (at for at, relation in enumerate(clause.relations) if relation not in ("eq", "defines")),
            len(clause.relations),
        )
        left, last = clause.members[0].term, clause.members[run].term
        if chain[-1].role is Role.DEFINITION and chain[-1].sign in ("=:", r"\eqqcolon"):
            self._add(chain[-1].right.term, chain[-1].left.term, chain[-1].place, frame, explicit=True)
        if left is None or not is_quantity(left) or (chain[0].role is Role.DEFINITION and run == 1):
            return
        if run > 1 and all(member.term and member.term.op in ("sym", "at") for member in clause.members[:run]):
            for member in clause.members[:run]:
                self._add(member.term, last, chain[0].place, frame, explicit=clause.cue.supposes)
            return
        inner = left.args[1] if left.op == "derivative" else left.args[0] if left.op == "pow" else None
        if inner and chain[0].unfold(inner, stated=True) is not inner:
            return
        current = self.context.scope.definition_of(left)
        restated = current is not None and current.place != chain[0].place
        if (
            current
            and restated
            and ((current.explicit and clause.cue is not Cue.NONE) or not current.place or _is_instance(left, current))
        ):
            return
        if not (clause.leads_on and is_name(left)) and (
            chain[0].role is not Role.HYPOTHESIS or run > 1 or left.op != "call"
        ):
            self.define(clause, chain, frame, run)

    def define(self, clause: Clause, chain: list[Step], frame: Frame | None, upto: int) -> None:
        left = clause.members[0].term
        support = tuple(step for step in chain[:upto] if step.role not in (Role.DEFINITION, Role.HYPOTHESIS))
        conditions = [each.whole for each in clause.conditions if each.whole and each.bounded_letters]
        explicit = clause.cue.supposes or clause.relations[0] == "defines"
        if (
            clause.leads_on
            or (clause.link == "iff" and left is not None and not is_name(left))
            or _ONE_CASE.match(clause.mention.after)
            or "otherwise" in self.sentence.words
            or re.search(r"(?:^| )or,?$", clause.mention.before)
        ):
            frame = self.context.scope.sentence
        elif left is not None and self._is_notation(left, explicit=explicit):
            frame = self.context.scope.frames[0]
        value = clause.members[upto].term
        if left is not None and is_name(left) and value is not None and (name := _NAME.match(clause.members[0].text)):
            self.context.part.signatures[name[0]] = clause.members[0].text
        self._add(left, value, chain[0].place, frame, explicit=explicit, support=support, conditions=conditions)

    def _note_an_array(self, name: str, clause: Clause) -> None:
        # A lone brace before an array makes cases of it.
        if any(each.problem and _ARRAY.match(each.text) and r"\{" not in each.text for each in clause.members[1:]):
            self.context.part.arrays.add(name)

    def _ranges_before(self, left: Term) -> list[Term]:
        """In "let x > 0 and define f(x) = ...", the range is that of the definition."""
        scope = self.context.scope
        said = (each for arg in left.args if arg.op == "sym" for each in scope.about(arg.data))
        here = (each for each in said if each.place and each.place.offset >= scope.sentence_start)
        return [each.formula for each in here if not each.pattern and bounded_letter(each.formula)]

    def _end_solution(self, step: Step) -> None:
        """A recurrence for T starts a new problem, whatever formula T had before."""
        left, right = step.left.term, step.right.term
        if step.relation != "eq" or left is None or right is None or left.op not in ("call", "at") or not is_name(left):
            return
        name = head_name(left)
        for each in list(self.context.scope.about(name)) if name in right.free else ():
            if each.place and each.pattern and each.pattern.parameters:
                self.context.scope.end(each, step.place.offset)

    def _end_earlier_terms(self, step: Step, recurrence: Term) -> None:
        """The terms that were worked out from one recurrence are not those of the next."""
        name = head_name(recurrence.args[0])
        earlier = (each for each in self.context.part.remarks[-_REMARKS_BACK:] if name in each.names)
        others = [
            each.place
            for each in earlier
            if each.formula and each.formula is not recurrence and is_a_recurrence(each.formula)
        ]
        for each in list(self.context.scope.about(name)) if others else ():
            if each.place and each.pattern and not each.explicit and each.place > others[-1]:
                self.context.scope.end(each, step.place.offset)

    def _end_inverse(self, left: Term, value: Term, place: Place) -> None:
        """After u = x - 4 and x = u + 4, the latter is enough, and both would lead in a circle."""
        made = dependent(left, value)
        earlier = self.context.scope.definition_of(made.variable) if made else None
        if earlier and earlier.place and (inverse := dependent(*earlier.formula.args)) and inverse.variable is left:
            self.context.scope.end(earlier, place.offset)

    def _is_notation(self, left: Term, *, explicit: bool) -> bool:
        """A function with a name of its own, defined in the running text, lasts to the end of the file."""
        in_running_text = all(frame.kind in ("file", "section") for frame in self.context.scope.frames)
        if left.op != "call" or not in_running_text or any(arg.op != "sym" for arg in left.args):
            return False
        return left.data.startswith("\\mathrm") or (explicit and left.data.removesuffix("_") not in _COMMON_FUNCTIONS)

    def _add(
        self, left: Term | None, value: Term | None, place: Place, frame: Frame | None, *, explicit: bool,
        support: tuple[Step, ...] = (), conditions: list[Term] | None = None,
    ) -> None:  # fmt: skip
        if left is None or not is_quantity(left):
            return
        scope = self.context.scope
        own = [part for part in (*(conditions or ()), *self._ranges_before(left)) if part.free <= left.free]
        pattern = pattern_of(left, value, all_of(*own) if own else None) if value and not is_formula(value) else None
        if pattern and "induction" in self.context.part.topics and _ASSUMES.search(self.sentence.words):
            # An induction hypothesis is about one k. Taken for all, it would prove its own next case.
            pattern = Pattern(pattern.left, pattern.value)
        if pattern and not any(map(is_order, pattern.value.walk())):
            self._end_inverse(left, pattern.value, place)
            formula = Term("eq", (left, pattern.value))
            scope.add(Assumption(formula, place, plain(formula), pattern, explicit, support), frame)
        elif (stale := scope.definition_of(left)) and stale.place and stale.place != place:
            scope.end(stale, place.offset)


def _is_instance(left: Term, definition: Assumption) -> bool:
    return definition.pattern is not None and definition.pattern.left is not left
