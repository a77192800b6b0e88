"""Taking into the context what a sentence says of its names in words."""

import re

from derive.document.clauses import Clause
from derive.document.context import Context
from derive.document.cues import Cue, denies, only_lists
from derive.document.descriptions import described, introduces, located, property_of, relates, restricts
from derive.document.sentences import Sentence
from derive.terms import Term

_PLACEHOLDER = re.compile(r"\(\s*\\cdot\s*\)")
_SUBSCRIPT = re.compile(r"_\{[^{}]*\}")
_NAMES = re.compile(r"[^=<>+*/|]{1,80}")


def take_descriptions(clauses: list[Clause], sentence: Sentence, context: Context) -> None:
    context.quantified = frozenset()
    subjects = previous = ""
    undescribed: set[str] = set()
    in_goal = any(clause.cue is Cue.GOAL for clause in clauses)
    for group in _lists_of_names(clauses):
        first, last = group[0], group[-1]
        before, after, formula = first.mention.before, last.mention.after, first.mention.formula
        place = context.source.place(formula.text.start)
        text = ", ".join(_PLACEHOLDER.sub("", clause.members[0].text) for clause in group)
        names = frozenset().union(*(clause.names for clause in group))
        found = (
            list(property_of(subjects, before, last.members[-1].text, formula.syntax, first.vocabulary))
            if subjects
            else []
        )
        found += located(previous, before, first.text, formula.syntax, first.vocabulary) if previous else ()
        previous = "" if first.relations else text
        if not found and (not first.relations or first.relations[0] == "other" or first.bounded_letters):
            is_a_list = "-" not in _SUBSCRIPT.sub("", text)
            found = list(described(text, before, after, formula.syntax, first.vocabulary))
            # X_1 - X_k is how some write X_1, ..., X_k.
            found = [each for each in found if is_a_list or each.op != "declare"]
            subjects = text if re.search(r"[A-Z]|\\xi|\\(?:var)?epsilon_", text) and not first.relations else subjects
            if introduces(before, after) and first.cue is not Cue.GOAL and _is_plain_name(first):
                for name in names if not first.relations else ():
                    context.scope.forget(name, place.offset)
        if _is_quantified(before, after) and (not first.relations or first.bounded_letters):
            context.quantify(names, place.offset)
        holds = first.cue not in (Cue.GOAL, Cue.CONCLUSION) and not denies(before) and "only if" not in sentence.words
        for part in found:
            if holds or (part.op == "declare" and part.data in ("random", "events")):
                cue = first.cue if first.cue in (Cue.IF, Cue.FOR) else Cue.LET
                context.suppose(part, place, context.lifetime(cue, in_goal=in_goal))
            context.remark(part, part.free, place)
        if restricts(f"{before[-40:]} {after[:40]}") and (not first.relations or first.bounded_letters):
            context.remark(None, names, place, restricts=True)
        elif not first.relations and not found and not _is_quantified(before, after):
            undescribed |= names
    if undescribed:
        place = context.source.place(clauses[0].mention.formula.text.start)
        context.remark(None, frozenset(undescribed), place, relates=relates(sentence.words))


def _is_quantified(before: str, after: str) -> bool:
    return introduces(before, "") and not re.match(r"(?:in|of|that|which|with|on)\b", after)


def _is_plain_name(clause: Clause) -> bool:
    term: Term | None = clause.members[0].term
    return term is None or term.op == "sym" or (term.op in ("at", "call") and all(arg.op == "sym" for arg in term.args))


def _lists_of_names(clauses: list[Clause]) -> list[list[Clause]]:
    """ "$X$, $Y$ and $Z$" is one list."""
    groups: list[list[Clause]] = []
    for clause in clauses:
        pair = (groups[-1][-1], clause) if groups else ()
        bare = all(not each.relations and _NAMES.fullmatch(each.text) for each in pair)
        if pair and bare and only_lists(clause.mention.before) and clause.mention.before:
            groups[-1].append(clause)
        else:
            groups.append([clause])
    return groups
