"""What in its typing or its sentence would keep a counterexample from showing that a step is a mistake."""

import re

from derive.document.clauses import Clause
from derive.document.cues import Cue, asserts_its_goal, denies
from derive.document.members import letters_in
from derive.document.sentences import Sentence
from derive.document.steps import Caveat, Step
from derive.document.units import units_in
from derive.notation.names import RANKED
from derive.terms.build import TRUE

_SCALE = re.compile(
    r"\W*(?:per ?cent|%|million|billion|thousand|trillion|hundred|mod|times|choose|factorial|squared|remainder)"
)
_GAPPED_SUM = re.compile(r"\+[^()]*[^\s+,-]\s*\\[lch]?dots\s*[A-Za-z]_[^()]*\+")
_MIXED_NUMBER = re.compile(r"(?<![\w^_.}])\d+ ?\\[dt]?frac ?(?:\d\d|\{\d+\} ?\{\d+\})")
_FRACTION, _CHANCE = re.compile(r"\\[dt]?frac"), re.compile(r"(?:\bPr?|\{P\}) ?(?:\\[a-zB]+)?[(\[]")
_MODULAR = re.compile(r"\\[pb]?mod|\bmod\b")


def doubt_of(step: Step, clause: Clause) -> str | None:
    if denies(f"{clause.mention.before[-80:]} {clause.mention.after[:30]}") and len(clause.relations) < 3:
        return "the text itself may be calling it false"
    return Caveat.ORDERED if _rests_on_an_order(step) else None


def doubt_of_a_link(step: Step, clause: Clause, index: int, sentence: Sentence) -> str | None:
    """A `Caveat` may give way, so it comes after the doubts that never do."""
    formula, after, texts = clause.mention.formula, clause.mention.after, (step.left.text, step.right.text)
    loses_a_unit = index in formula.units or units_in(step.left.text) - units_in(step.right.text)
    if any(map(_GAPPED_SUM.search, texts)):
        return "the signs around its ellipsis are missing"
    if any(map(_MIXED_NUMBER.search, texts)):
        return "a whole number before a fraction may be added to it"
    if loses_a_unit or (step.has_unit and _SCALE.match(after.lstrip("; "))):
        return "the two sides may be in different units"
    if any(node.op == "and" and len(set(node.args)) < len(node.args) for node in (step.statement or TRUE).walk()):
        return "an event that is named twice may be meant for two trials"
    # Fractions beside an event about remainders are probabilities.
    is_about_chance = _FRACTION.search(step.written) and _CHANCE.search(clause.text)
    if _MODULAR.search(f"{step.written if is_about_chance else clause.text} {after[:12]}"):
        return "it may be meant modulo a number"
    if index and sum(each.cue is Cue.IF for each in clause.conditions) == len(clause.relations):
        return "each of its rows has a condition, so they may be the cases of one left side"
    if index + 2 == len(clause.members) and not formula.display and _SCALE.match(after):
        return "its last member goes on in words"
    if step.doubt and not isinstance(step.doubt, Caveat):
        return step.doubt
    if {index, index + 1} & formula.doubtful:
        return Caveat.UNFINISHED
    is_a_goal = clause.cue is Cue.GOAL and not asserts_its_goal(sentence.words) and len(clause.relations) == 1
    return Caveat.GOAL if is_a_goal else step.doubt


def _rests_on_an_order(step: Step) -> bool:
    """An order statistic is only a name here. That is enough for an equation in one of them, without its sample."""
    if step.statement is None or not any(RANKED in name for name in step.statement.free):
        return False
    nodes = {node for node in step.unfold(step.statement).walk() if node.op in ("sym", "at")}
    stems = {node.data.removesuffix(RANKED).lower() for node in nodes if node.data.endswith(RANKED)}
    alike = [node for node in nodes if stems & {letter.lower() for letter in letters_in(node.data)}]
    return step.relation != "eq" or len(alike) > 1 or "P" in step.statement.ops
