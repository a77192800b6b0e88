"""Everything known at one point of a document."""

import re
from collections.abc import Iterator
from dataclasses import replace

from derive.document.cues import Cue
from derive.document.definitions import is_name, pattern_of
from derive.document.meanings import UsualMeanings
from derive.document.scope import Frame
from derive.document.sentences import Sentence
from derive.document.source import Place, Source
from derive.document.steps import Assumption, Region, Remark, Step
from derive.document.structure import Structure
from derive.document.substitutions import dependent
from derive.notation import Vocabulary, plain
from derive.notation.symbols import VARIABLES
from derive.notation.vocabulary import Dependent
from derive.terms import Term
from derive.terms.build import conjuncts, sym
from derive.terms.inspection import functions_among
from derive.terms.substitution import names_in

_RECENT = 1_000
_RECENT_REMARKS = 6
_COEFFICIENTS = frozenset("abck")
_CONSTANTS = ("e", r"\pi")
_MAKES_A_LETTER = re.compile(r"(?:be|denotes?)\b(?!.*(?:euler|base|natural))")


class Context(Structure):
    def __init__(self, source: Source, region: Region, base: Vocabulary) -> None:
        super().__init__()
        self.source, self.region, self.base = source, region, base
        self.given_names = frozenset().union(*(formula.free for formula in region.given))
        self.quantified: frozenset[str] = frozenset()
        """The names after "for all" in the current sentence."""
        self.meanings = UsualMeanings()
        self._variances: frozenset[str] = frozenset()
        for formula in region.given:
            self.give(formula, None)

    def give(self, formula: Term, place: Place | None) -> None:
        for part in conjuncts(formula):
            defines = part.op in ("eq", "defines") and is_name(part.args[0])
            self.scope.add(
                Assumption(
                    part, place, plain(part) + " (given)" * (not place), pattern_of(*part.args) if defines else None
                )
            )

    def suppose(self, formula: Term, place: Place, frame: Frame | None) -> None:
        for part in conjuncts(formula):
            self.scope.add(Assumption(part, place, plain(part)), frame)

    def remark(
        self,
        formula: Term | None,
        names: frozenset[str],
        place: Place,
        step: Step | None = None,
        *,
        relates: bool = False,
        restricts: bool = False,
    ) -> None:
        if names:
            self.part.remarks.append(Remark(formula, names, place, self.paragraph, step, relates, restricts))

    def quantify(self, names: frozenset[str], offset: int) -> None:
        self.quantified |= names
        for name in names:
            self.part.quantified.setdefault(name, []).append(offset)

    def lifetime(self, cue: Cue, *, in_goal: bool) -> Frame | None:
        """The frame for a hypothesis with this cue. None is the innermost theorem, item or section."""
        if cue is Cue.LET or self.stating or self.posing or in_goal:
            return None
        return self.scope.sentence if cue is Cue.IF else self.scope.paragraph

    def vocabulary(self, sentence: Sentence) -> Vocabulary:
        """What is in scope says which names are functions, and that `e` or `\\pi` has become a letter."""
        for mention in sentence.mentions:
            formula, name = mention.formula, mention.formula.members[0].string
            signs = [sign.meaning for sign in formula.signs]
            defined = signs[:1] == ["defines"] or (
                signs == ["eq"] and not re.search(r"[23]\.[17]|lim|sum", formula.text.string)
            )
            if name in _CONSTANTS and (defined or (not signs and _MAKES_A_LETTER.match(mention.after))):
                self.part.letters.add(name)
        names = self.scope.names()
        functions = functions_among(names) | {*self.meanings.functions} - {*names}
        letters = {name for name in names if not name.endswith("()") and name not in ("E", "P")}
        letters |= self._recent_factors()
        redefined = {
            match[1]
            for mention in sentence.mentions
            if mention.formula.signs
            and (match := re.fullmatch(r"(\\?[A-Za-z]+) ?\([a-z]\)", mention.formula.members[0].string))
        }
        vocabulary = self.base.knowing(functions, (letters - functions - redefined) | self.part.letters)
        start = sentence.mentions[0].formula.text.start
        return replace(
            vocabulary,
            dependents=tuple(self._dependents(VARIABLES & letters - functions - redefined, start)),
            variances=self._variances - functions - letters,
        )

    def _recent_factors(self) -> set[str]:
        """After c n log n, the c of c(n/2) is that constant."""
        formulas = [each.formula for each in self.part.remarks[-_RECENT_REMARKS:] if each.formula]
        products = (node for formula in formulas for node in formula.walk() if node.op == "mul")
        factors = {arg.data for node in products for arg in node.args if arg.op == "sym"} & _COEFFICIENTS
        return factors - functions_among(names_in(*formulas))

    def learn(self, vocabulary: Vocabulary) -> None:
        """A text that has once written D(X) for the variance goes on doing so."""
        self._variances |= vocabulary.variances

    def _dependents(self, names: frozenset[str], offset: int) -> Iterator[Dependent]:
        """The substitutions just made. Integration by parts chooses dv before it says what v is, so v is left out."""
        for name in sorted(names - {"v"}):
            made = self.scope.definition_of(sym(name))
            is_recent = made and made.place and offset - made.place.offset < _RECENT
            if made and is_recent and (found := dependent(*made.formula.args)):
                yield found
