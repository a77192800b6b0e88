"""Turning each formula of a sentence into steps, hypotheses and definitions."""

import re
from dataclasses import replace

from derive.document.antiderivatives import differentiated
from derive.document.clauses import Clause
from derive.document.companions import related_names
from derive.document.context import Context
from derive.document.conventions import averaged_alone
from derive.document.cues import Cue, denies
from derive.document.densities import density_names
from derive.document.doubts import doubt_of, doubt_of_a_link
from derive.document.estimates import ESTIMATE, with_its_estimate
from derive.document.laws import redefines
from derive.document.limits import as_a_limit
from derive.document.members import Member
from derive.document.normals import law_meant, table_values
from derive.document.optimisers import compared
from derive.document.proportions import BETWEEN_ZEROS, growth_rates
from derive.document.roles import role_of
from derive.document.scope import Frame
from derive.document.sentences import Sentence
from derive.document.sides import as_member, as_number, with_their_laws
from derive.document.source import Place
from derive.document.steps import Part, Role, Step
from derive.document.units import units_in
from derive.document.values import Values
from derive.notation import plain
from derive.terms import Term
from derive.terms.build import conjuncts
from derive.terms.randomness import AVERAGES

_DOTS = re.compile(r"\\[lc]?dots|\.\.\.|…")
_CUT_SHORT = re.compile(rf"\.\d+ ?(?:{_DOTS.pattern})")
_JUDGED = ("eq", "le", "lt", "ge", "gt", "approx", "lesssim", "defines")


class ChainReader:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._previous: tuple[Clause, list[Step]] | None = None
        self._paragraph = 0
        self._sentence, self._in_goal = Sentence(), False

    @property
    def open_part(self) -> Part | None:
        """The part of the chain that the next formula may still continue."""
        return self._previous[1][0].part if self._previous and self._previous[1] else None

    def take(self, clauses: list[Clause], sentence: Sentence, end: int) -> list[Step]:
        scope, steps, concluded = self._context.scope, [], False
        self._sentence, self._in_goal = sentence, any(clause.cue is Cue.GOAL for clause in clauses)
        if self._context.paragraph > self._paragraph + 1:
            self._previous = None
        self._paragraph = self._context.paragraph
        self._context.learn(clauses[0].vocabulary)
        for clause in (clause for clause in clauses if clause.relations or clause.mention.formula.display):
            if concluded and clause.cue is Cue.IF:
                scope.empty(scope.sentence, clause.mention.formula.text.start)
            for condition in (each for each in clause.conditions if each.relations):
                lasts = condition.cue is Cue.LET or clause.cue is Cue.LET or clause.relations[0] == "defines"
                steps += self._chain(condition, self._lifetime(Cue.LET if lasts else Cue.IF))
            chain = self._chain(clause, self._lifetime(clause.cue))
            steps += chain
            concluded = not clause.cue.supposes
            if clause.conditions:
                scope.empty(scope.sentence, end)
            if not clause.mention.formula.remark:
                self._previous = clause, chain
        return steps

    def _lifetime(self, cue: Cue) -> Frame | None:
        return self._context.lifetime(cue, in_goal=self._in_goal) if cue.supposes else None

    def _chain(self, clause: Clause, frame: Frame | None) -> list[Step]:
        context, formula = self._context, clause.mention.formula
        place = context.source.place(formula.text.start)
        chain: list[Step] = []
        self._continue(clause)
        arrow = self._arrow(clause, chain)
        covered = 0 if not arrow else len(clause.relations) if _is_two_sided(clause) else 1
        if arrow and covered == 1 < len(clause.relations):
            # A link on another line gets a verdict there, or the rest of that line would speak for it.
            covered = int(context.source.place(formula.signs[0].text.start).line == arrow.place.line)
        supposed = not arrow and self._is_supposed(clause)
        for index, relation in enumerate(clause.relations):
            if index < covered or relation not in _JUDGED or not clause.members[index].text:
                continue
            step = self._step(clause, index, chain)
            if arrow and arrow.relation == "iff" and _sets_a_value(step):
                step.doubt = "it may be a part of the condition after the arrow"
            step.role = role_of(step, clause, index, context, supposed=supposed, sentence=self._sentence)
            if step.role is Role.DEFINITION and index == 0:
                Values(context, self._sentence).define(clause, chain, frame, 1)
            if step.statement or not clause.whole:
                context.remark(step.statement, _names(clause, index), step.place, step, relates=relation == "eq")
        if supposed and not (chain and chain[0].role is Role.DEFINITION):
            links = [step.statement for step in chain if step.role is Role.HYPOTHESIS]
            for hypothesis in links if links and all(links) else [clause.whole]:
                if (
                    hypothesis
                    and hypothesis.free
                    and not denies(clause.mention.before)
                    and self._is_as_read(hypothesis)
                ):
                    context.suppose(hypothesis, place, frame)
        elif self._states_a_law(clause) and clause.whole and self._is_as_read(clause.whole):
            in_an_item = context.scope.frames[-1].kind == "item"
            context.suppose(clause.whole, place, None if in_an_item else context.scope.paragraph)
        if len(chain) - bool(arrow) + covered < len(clause.relations) or not all(step.statement for step in chain):
            context.remark(clause.whole, clause.whole.free if clause.whole else clause.names, place)
        Values(context, self._sentence).record(clause, chain, frame)
        asides = [] if supposed else self._asides(clause)
        return sorted([*chain, *asides], key=lambda step: step.place) if asides else chain

    def _asides(self, clause: Clause) -> list[Step]:
        """A proportion or a limit is a chain of its own, since it does not give the value of the member before it."""
        formula, steps = clause.mention.formula, []
        for index, sign in enumerate(formula.signs):
            spelling, members = sign.text.string, clause.members[index : index + 2]
            if sign.meaning != "other" or {index, index + 1} & formula.doubtful:
                continue
            is_a_proportion = spelling == r"\propto"
            if is_a_proportion:
                sides = growth_rates(clause.members[0].text, *members)
            else:
                sides = as_a_limit(spelling, members[0], members[1], self._sentence)
            if sides:
                step = self._new(clause, self._context.source.place(sign.text.start), spelling, "eq", *sides, [])
                step.convention = BETWEEN_ZEROS if is_a_proportion else step.convention
                steps.append(step)
        return steps

    def _continue(self, clause: Clause) -> None:
        """A formula that opens with a sign goes on from the end of the one before."""
        if self._previous is None:
            return
        before, steps = self._previous
        is_elided = bool(_DOTS.fullmatch(clause.members[0].text)) and set(before.relations) == {"eq"}
        if is_elided or (not clause.members[0].text and (clause.mention.formula.display or not clause.mention.before)):
            clause.members[0] = before.members[-1]
            clause.mention.formula.doubtful |= (
                {0} if len(before.relations) in before.mention.formula.doubtful else set()
            )
            return
        goes_on = re.match(r"\+|\\cdot|\\times", clause.text) or (clause.text.startswith("-") and not clause.relations)
        if goes_on and steps and not clause.mention.before.strip(",; "):
            steps[-1].doubt = "its last member may go on in the next formula"
            clause.mention.formula.doubtful.add(0)

    def _is_supposed(self, clause: Clause) -> bool:
        """A bare bound such as "since t > 0" is taken as a hypothesis, unless the text has the means to show it."""
        if clause.cue.supposes:
            first = clause.members[0].term
            return not (first and first.op in AVERAGES and re.search(r"\bdefin(?!ition)", clause.mention.before))
        letters = clause.bounded_letters
        if not letters or clause.cue in (Cue.GOAL, Cue.SOLVE) or clause.leads_on or clause.link:
            return False
        known = [each for letter in letters for name in letter.free for each in self._context.scope.about(name)]
        if any(each.pattern or not each.place for each in known):
            return False
        return clause.cue is not Cue.CONCLUSION or not (known or self._context.stating)

    def _is_as_read(self, hypothesis: Term) -> bool:
        return not any(redefines(part, self._sentence.words) for part in conjuncts(hypothesis))

    def _states_a_law(self, clause: Clause) -> bool:
        """The law of a variable that no formula defines can only come from the story, so it is taken as given."""
        law = clause.whole if clause.relations == ["other"] else None
        if law is None or law.op != "distributed" or clause.link or clause.cue is Cue.GOAL or self._context.stating:
            return False
        variable = law.args[0]
        is_plain = variable.op == "sym" and len(variable.data) == 1
        return is_plain and not self._context.scope.definition_of(variable) and not denies(clause.mention.before)

    def _arrow(self, clause: Clause, chain: list[Step]) -> Step | None:
        if clause.link in (None, "gives") or self._previous is None or not clause.relations:
            return None
        before, mention = clause.source or self._previous[0], clause.mention
        first, text = clause.members[:2], clause.text
        conclusion = clause.whole if _is_two_sided(clause) or len(clause.relations) == 1 else None
        if conclusion is None and clause.relations[0] in _JUDGED and first[0].term and first[1].term:
            conclusion = Term(clause.relations[0], (first[0].term, first[1].term))
            if len(clause.relations) > 1:
                # The arrow reaches the first link only, and the later ones are steps of their own.
                text = f"{first[0].text} {mention.formula.signs[0].text.string} {first[1].text}"
        if before.whole is None or conclusion is None or conclusion.ops & {"approx", "defines"}:
            return None
        premise = with_its_estimate(before.whole, conclusion)
        sides = [
            as_member(before, before.whole, premise),
            replace(as_member(clause, conclusion, conclusion), text=text),
        ]
        left, right = reversed(sides) if clause.link == "impliedby" else sides
        sign = mention.arrow.text if mention.arrow else mention.formula.signs[0].text
        relation = "iff" if clause.link == "iff" else "implies"
        spelling = sign.string if mention.arrow else "\\iff" if relation == "iff" else "\\implies"
        step = self._new(clause, self._context.source.place(sign.start), spelling, relation, left, right, chain)
        if premise is not before.whole:
            step.convention = ESTIMATE
        step.follows = self._previous[1][-1] if self._previous[1] and before is self._previous[0] else None
        if (
            before.mention.formula.doubtful
            or mention.formula.doubtful
            or re.match(r",? ?(?:or|and)\b|,$", mention.after)
        ):
            step.doubt = "one side of the arrow may be only a part of what is meant"
        elif re.fullmatch(r",? ?(?:or|and)?", before.mention.before) and before.mention.before:
            step.doubt = "the arrow may draw on more than the formula before it"
        self._context.remark(conclusion, conclusion.free, step.place, step)
        return step

    def _step(self, clause: Clause, index: int, chain: list[Step]) -> Step:
        formula = clause.mention.formula
        sign, (left, right) = formula.signs[index], clause.members[index : index + 2]
        left, right = (as_number(member) for member in (left, right))
        if sign.meaning == "eq" and (derivatives := differentiated(left, right, clause.vocabulary, clause.text)):
            left, right = derivatives
        if sign.meaning == "eq" and (gains := compared(left, right, clause.vocabulary, self._context.scope)):
            left, right = gains
        left, right = with_their_laws(left, right, clause)
        if sign.meaning not in ("eq", "approx") and any(_CUT_SHORT.search(each.text) for each in (left, right)):
            right = Member(right.text, None, "one of its decimals goes on")
        left_units, right_units = units_in(left.text), units_in(right.text)
        if len(left_units | right_units) > 1:
            right = Member(right.text, None, "the two sides are in different units")
        step = self._new(
            clause, self._context.source.place(sign.text.start), sign.text.string, sign.meaning, left, right, chain
        )
        step.has_unit = index + 1 in formula.units or bool(right_units)
        if (
            index == 0
            and self._previous
            and self.open_part is self._context.part
            and (clause.link or formula.next_row or not clause.mention.before)
        ):
            step.follows = self._previous[1][-1]
            step.follows.is_continued = clause.names == self._previous[0].names
        step.doubt = doubt_of_a_link(step, clause, index, self._sentence)
        return step

    def _new(
        self, clause: Clause, place: Place, sign: str, relation: str, left: Member, right: Member, chain: list[Step]
    ) -> Step:
        context, formula = self._context, clause.mention.formula
        names = frozenset().union(*(member.term.free for member in (left, right) if member.term))
        hypotheses, definitions = context.scope.relevant(
            names | density_names(left.term, right.term) | related_names(names)
        )
        sides = [member.term for member in (left, right) if member.term]
        terms = [*sides, *(each.formula for each in definitions)]
        definitions = (*context.meanings.of(terms, (*hypotheses, *definitions)), *definitions)
        normal = law_meant(
            sides, (*hypotheses, *definitions), chain, context.part, in_the_file=context.meanings.knows_the_normal_law
        )
        if normal:
            hypotheses += (normal,)
            definitions = tuple(each for each in definitions if each.formula.args[0] is not normal.formula.args[0])
        definitions += tuple(table_values(sides, hypotheses))
        step = Step(
            place, sign, relation, left, right, Role.CLAIM, chain, len(chain), context.region, context.part,
            context.paragraph, len(context.part.remarks), clause.vocabulary, formula.syntax, clause.cue,
            formula.display, hypotheses, definitions,
        )  # fmt: skip
        step.doubt = doubt_of(step, clause)
        step.for_all = context.quantified
        step.convention = f"{plain(normal.formula.args[0])} is standard normal" if normal else None
        if any(guess.kind == "test" for member in (left, right) for guess in member.guesses):
            step.convention = "the test has only the outcomes + and -"
        step.is_followed_by_words = len(clause.mention.after.split()) > 1
        step.after = self._previous[1][-1] if self._previous and self._previous[1] else None
        chain.append(step)
        context.part.random.update(averaged_alone(member.term for member in (left, right) if member.term))
        return step


def _sets_a_value(step: Step) -> bool:
    left, right = step.left.term, step.right.term
    return left is not None and right is not None and bool(left.free) and not right.free


def _is_two_sided(clause: Clause) -> bool:
    return len(clause.relations) == 2 and set(clause.relations) <= {"lt", "le"} and clause.whole is not None


def _names(clause: Clause, index: int) -> frozenset[str]:
    return replace(clause, members=clause.members[index : index + 2]).names
