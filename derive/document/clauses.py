"""The formulas of one sentence, read, each with the cue that governs it, in the order in which they take effect."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from derive.document.cues import (
    Cue,
    cue_of,
    ends_in_a_preposition,
    leaves_open,
    link_of,
    names_the_case_of_equality,
    only_lists,
)
from derive.document.definitions import is_quantity
from derive.document.displays import Formula
from derive.document.members import Member, letters_in, read_member
from derive.document.readings import learned_from, read_if_possible
from derive.document.scope import bounded_letter
from derive.document.sentences import Mention, Sentence
from derive.document.shorthand import with_arguments
from derive.document.substitutions import dependents_at_each, with_differentials
from derive.notation import Guess, Vocabulary
from derive.notation.forms import is_formula
from derive.terms import Term
from derive.terms.build import conjuncts

_NEW_CLAUSE = re.compile(r"[,;]? ?(?:and|but|while|whereas|so|then|hence|thus|now)\b")
_WORD = re.compile(
    r"(?<![\\A-Za-z{])(?:[A-Z]{3,5}|[AEIOU][a-z]{2,}|[A-Z](?=[a-z]*[aeiouy]|[a-z]+\()[a-z]{2,}|(?:deg|bias|corr)(?=\())(?![A-Za-z_])"
    r"|(?<![A-Z])(?:MS[ER]|SS[ERT]|[RET]SS|Bias)(?![A-Za-z])"
)
_LAW_FUNCTION = re.compile(r"(?<![A-Za-z\\])([FfM])_\{?([S-Z])\}? ?(?:\\left)?\(")
_SHOWS_NAMES = re.compile(r"\(|[DV]\W*[A-Z\\]")
_SIGNATURE = re.compile(r"(\\?[A-Za-z]+) ?\([\\\w,; ]+\)|([A-Z]|\\mathcal\{[A-Z]\})")
_CASE = re.compile(r"case ?(?:\d+|[ivx]+|[a-c])?[ :,()-]*(?:if|when)?")
_ELSEWHERE = re.compile(r"\b(?:has|have|with|attains|reaches) (?:an?|its|their) [\w ]{1,30} at$")
"""In "x^2 - 4x = 0 has its vertex at x = 2", the value is no condition."""
_STAYS_IN_A_GOAL = re.compile(r",? ?(?:then|we have|it holds|one has)\b")


@dataclass(eq=False)
class Clause:
    mention: Mention
    members: list[Member]
    vocabulary: Vocabulary
    cue: Cue = Cue.NONE
    link: str | None = None
    """The arrow, or the words, by which it follows from the formula before."""
    source: Clause | None = None
    leads_on: bool = False
    """An arrow follows it."""
    conditions: tuple[Clause, ...] = ()
    """Hypotheses that come after it in the sentence."""

    @property
    def relations(self) -> list[str]:
        return [sign.meaning for sign in self.mention.formula.signs]

    @cached_property
    def text(self) -> str:
        return " ".join(self.mention.formula.text.string.split())

    @cached_property
    def whole(self) -> Term | None:
        """The formula as one statement, which may be a list, a membership or a distribution."""
        terms = [member.term for member in self.members if member.term and not is_formula(member.term)]
        if len(terms) == len(self.members) > 1 and set(self.relations) <= {"eq", "lt", "le", "gt", "ge"}:
            links = tuple(Term(op, (terms[at], terms[at + 1])) for at, op in enumerate(self.relations))
            return links[0] if len(links) == 1 else Term("and", links)
        term = read_if_possible(self.text, self.mention.formula.syntax, self.vocabulary)
        return term if term and is_formula(term) and not term.ops & {"order", "approx"} else None

    @property
    def names(self) -> frozenset[str]:
        names = frozenset().union(*(member.term.free for member in self.members if member.term))
        unread = (letters_in(member.text) for member in self.members if member.problem)
        return names.union(*({f"{name}{kind}" for name in each for kind in ("", "_", "()")} for each in unread))

    @property
    def bounded_letters(self) -> list[Term]:
        """The letters, if all that the formula does is bound letters by numbers."""
        letters = [bounded_letter(part) for part in conjuncts(self.whole)] if self.relations and self.whole else []
        return [letter for letter in letters if letter] if all(letters) else []


def clauses_of(
    sentence: Sentence, known: Vocabulary, signatures: Mapping[str, str], *, opens_a_case: bool
) -> list[Clause]:
    formulas = [mention.formula for mention in sentence.mentions]
    texts = [member.string for formula in formulas if formula.signs for member in formula.members]
    syntax = formulas[0].syntax
    known = replace(
        known, words={*known.words, *(word for text in texts for word in _WORD.findall(text))} - {"Var", "Cov"}
    )
    laws = {f"{kind}_{{{variable}}}" for text in texts for kind, variable in _LAW_FUNCTION.findall(text)}
    known = known.knowing(functions=laws - {*known.letters}) if laws else known
    vocabulary = learned_from(tuple(texts), syntax, known) if any(map(_SHOWS_NAMES.search, texts)) else known
    guessed = sorted({*vocabulary.functions} - {*known.functions})
    clauses, derivatives = [], []
    for mention, dependents in zip(sentence.mentions, dependents_at_each(formulas, vocabulary), strict=True):
        own = replace(vocabulary, dependents=dependents, several_laws=False)
        written = list(_read_members(mention.formula, own, signatures))
        head = _SIGNATURE.fullmatch(written[0].text) if mention.formula.signs else None
        if head and not re.search(r"[(, ]\d", head[0]):
            signatures = {**signatures, head[1] or head[2]: head[0]}
        members = written if "d" in known.letters else with_differentials(mention.formula, written, own)
        clauses.append(Clause(mention, [_noting(member, guessed) for member in members], own))
        if members is not written and not members[0].problem:
            derivatives.append(clauses[-1])
    _assign_cues(clauses, opens_a_case=opens_a_case)
    if all(clause.cue.supposes or not clause.relations for clause in clauses) and leaves_open(
        sentence.mentions[-1].after
    ):
        for clause in clauses:
            clause.cue = Cue.LET if clause.cue.supposes else clause.cue
    for clause in derivatives:
        # "Let u = x^2, du = 2x dx" chooses u, and only works out du.
        clause.cue = Cue.REASON if clause.cue.supposes else clause.cue
    return clauses


def _read_members(formula: Formula, vocabulary: Vocabulary, signatures: Mapping[str, str]) -> Iterator[Member]:
    """A bracket such as [F]_a^b is evaluated in the variable of the integral before it."""
    for member in formula.members:
        text = " ".join(member.string.split())
        found = read_member(text, formula.syntax, vocabulary, with_arguments(text, signatures))
        yield found
        if found.term and "integral" in found.term.ops:
            innermost = next(node for node in found.term.walk() if node.op == "integral")
            vocabulary = replace(vocabulary, variable=innermost.args[0].data)


def _noting(member: Member, guessed: list[str]) -> Member:
    names = member.term.free if member.term else ()
    calls = (Guess("call", name, f"{name} was read as a function") for name in guessed if f"{name}()" in names)
    return replace(member, guesses=(*member.guesses, *calls)) if guessed else member


def _assign_cues(clauses: list[Clause], *, opens_a_case: bool) -> None:
    previous: Clause | None = None
    in_goal = in_let = False
    for clause in clauses:
        mention = clause.mention
        cue = cue_of(mention.before)
        if (
            previous is None
            and not mention.formula.display
            and _CASE.fullmatch(("case " if opens_a_case else "") + mention.before)
        ):
            cue = Cue.LET
        elif mention.before.endswith("where") and clause.relations and not _is_data(clause):
            cue = Cue.REASON
        elif mention.formula.display and not clause.bounded_letters and ends_in_a_preposition(mention.before):
            cue = Cue.NONE
        if previous and previous.relations and clause.relations and not mention.formula.remark:
            clause.link = link_of(mention.before)
            if clause.link == "gives" and previous.cue.supposes:
                clause.link = None
        if mention.arrow:
            clause.link, cue = mention.arrow.meaning, Cue.CONCLUSION
        elif clause.link:
            cue = Cue.CONCLUSION
        if previous and clause.link not in (None, "gives"):
            previous.leads_on, clause.source = True, previous
        cue = cue or _inherited(clause, previous)
        if cue is Cue.SOLVE and in_let and not in_goal and not mention.before.startswith(","):
            cue = Cue.LET
        if (
            in_let
            and cue in (Cue.FOR, Cue.NONE)
            and (cue is Cue.FOR or not mention.formula.display)
            and re.search(r"\bwith\b|(?:\band|,)$", mention.before)
        ):
            cue = Cue.LET
        if (
            in_goal
            and (cue in (Cue.NONE, Cue.SOLVE) or _STAYS_IN_A_GOAL.match(mention.before))
            and not cue.supposes
            and not mention.formula.remark
            and not (mention.formula.display and previous and previous.cue is Cue.GOAL)
        ):
            cue = Cue.GOAL
        in_goal = cue is Cue.GOAL or (in_goal and cue.supposes) or (cue.supposes and _opens_a_goal(mention.before))
        in_let = cue is Cue.LET or (in_let and not clause.relations) or (cue.supposes and not clause.relations)
        clause.cue = cue
        previous = previous if mention.formula.remark and previous else clause


def _is_data(clause: Clause) -> bool:
    """After "where", a value or a condition is given. A relation between like sides is a fact that was used."""
    left, right = clause.members[0].term, clause.members[-1].term
    return left is None or right is None or is_quantity(left) or left.free != right.free


def _opens_a_goal(words: str) -> bool:
    return bool(re.search(r"\b(?:show|prove|proof|verify) that\b", words))


def _inherited(clause: Clause, previous: Clause | None) -> Cue:
    """In "for x > 0, y > 0" the cue goes on, and in "for x > 0, log x < x" it does not."""
    formula, before = clause.mention.formula, clause.mention.before
    if previous is None or formula.remark:
        return Cue.NONE
    if formula.display and not previous.mention.formula.display and previous.relations and "and" not in before:
        return Cue.NONE
    if not only_lists(before):
        return previous.cue if not previous.relations and previous.cue in (Cue.GOAL, Cue.REASON) else Cue.NONE
    if not previous.cue.supposes or not clause.relations or clause.bounded_letters:
        return previous.cue
    if "and" in before.split() and previous.relations and not before.startswith(",") and not formula.display:
        return previous.cue
    first = clause.members[0].term
    names_a_value = (
        clause.relations[0] in ("eq", "defines", "other") and first is not None and first.op in ("sym", "at")
    )
    if previous.cue is Cue.LET or (names_a_value and not formula.display):
        return previous.cue
    return Cue.NONE


def in_effect_order(clauses: list[Clause]) -> list[Clause]:
    """Hypotheses that trail a statement ("for all x > 0", "where c = 2") are taken out and become its conditions."""
    ordered: list[Clause] = []
    statement: Clause | None = None
    for clause in clauses:
        mention = clause.mention
        is_range = (mention.formula.remark or clause.cue is Cue.REASON) and bool(clause.bounded_letters)
        goes_on = statement is not None and bool(statement.conditions) and only_lists(mention.before)
        limits_it = (clause.cue.supposes or is_range) and not names_the_case_of_equality(mention.before)
        limits_it &= not _ELSEWHERE.search(mention.before)
        if statement and limits_it and (goes_on or not _NEW_CLAUSE.match(mention.before)):
            statement.conditions += (clause,)
            continue
        ordered.append(clause)
        if clause.relations and not mention.formula.remark and clause.cue is not Cue.REASON:
            defines = clause.cue is Cue.LET and clause.relations[0] in ("eq", "defines")
            statement = clause if defines or not clause.cue.supposes else None
    return ordered
