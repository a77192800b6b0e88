"""From an outline to its steps, each with the context in which it stands."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from derive.document.blocks import Heading
from derive.document.chains import ChainReader
from derive.document.clauses import clauses_of, in_effect_order
from derive.document.context import Context
from derive.document.cues import approximates, denies_what_went_before, has_a_condition, reaches_a_contradiction
from derive.document.descriptions import topics_of
from derive.document.directives import Directive, Waivers
from derive.document.markup import bare
from derive.document.outline import Outline
from derive.document.sentences import Sentence, sentences_of
from derive.document.source import DocumentError
from derive.document.steps import Region, Step
from derive.document.text import Text
from derive.document.wording import take_descriptions
from derive.notation import ReadError, Vocabulary, read
from derive.notation.forms import is_formula
from derive.terms import Term
from derive.terms.build import num

_STATES_BASE_TWO = re.compile(r"base[- ](?:2|two)\b")
_FINITE_RING = re.compile(r"\\mathbb ?\{?[ZF]\}? ?(?:_\{?[\dpqnm]|/)")
_COUNTERS = ("n", "k", "m")
_RECENT_STEPS = 12


def find_steps(outline: Outline, regions: Sequence[Region] = ()) -> list[Step]:
    """The steps in the order of their signs."""
    return list(stream_steps(outline, regions))


def stream_steps(outline: Outline, regions: Sequence[Region] = ()) -> Iterator[Step]:
    """The same steps, each as soon as no later text can bear on it."""
    return _Finder(outline, regions).steps()


class _Finder:
    def __init__(self, outline: Outline, regions: Sequence[Region]) -> None:
        self._outline, settings = outline, outline.settings
        self._vocabulary = Vocabulary(functions=settings.functions, log_base=_base(settings.log_base), lenient=True)
        self._outside = Region(given=tuple(self._read_given(text, "a given") for text in settings.given))
        self._regions = sorted(regions, key=lambda region: -region.start)
        self._directives = list(reversed(outline.directives))
        self._context = Context(outline.source, self._outside, self._vocabulary)
        self._chains = ChainReader(self._context)
        self._waivers = Waivers(outline.directives, settings.dismiss)
        self._steps: list[Step] = []
        self._offset = 0

    def steps(self) -> Iterator[Step]:
        for unit in sentences_of(self._outline.blocks):
            if isinstance(unit, Sentence):
                self._sentence(unit)
            else:
                if isinstance(unit, Heading):
                    self._advance(unit.offset, unit.offset)
                self._context.follow(unit, self._offset)
            if self._steps and not self._is_open(self._steps[0]):
                yield from self._release(sum(not self._is_open(step) for step in self._steps))
        yield from self._release(len(self._steps))

    def _is_open(self, step: Step) -> bool:
        return step.part is self._context.part or step.part is self._chains.open_part

    def _release(self, count: int) -> list[Step]:
        settled = sorted(self._steps[:count], key=lambda step: step.place)
        del self._steps[:count]
        for step in settled:
            self._waivers.apply(step)
        return settled

    def _sentence(self, sentence: Sentence) -> None:
        if denies_what_went_before(sentence.words):
            for step in self._steps[-_RECENT_STEPS:]:
                if step.part is self._context.part and step.paragraph >= self._context.paragraph - 1:
                    step.doubt = step.doubt or "the text itself may be calling it false"
        if sentence.mentions:
            self._advance(sentence.mentions[0].formula.text.start, max(sentence.mentions[-1].formula.text.origins))
        context = self._context
        context.part.topics |= topics_of(sentence.words)
        if _STATES_BASE_TWO.search(sentence.words) and "logarithms" in sentence.words and not context.base.log_base:
            context.base = replace(context.base, log_base=num(2))
        if "induct" in sentence.words:
            context.scope.end_numbers(_COUNTERS, self._offset)
        if any(_FINITE_RING.search(mention.formula.text.string) for mention in sentence.mentions):
            context.part.topics.add("modular")
        context.meanings.hear(sentence)
        if not sentence.mentions:
            return
        context.scope.sentence_start = sentence.mentions[0].formula.text.start
        clauses = clauses_of(
            sentence, context.vocabulary(sentence), context.part.signatures, opens_a_case=context.opens_a_case
        )
        context.opens_a_case = False
        take_descriptions(clauses, sentence, context)
        in_one_case, is_approximate = has_a_condition(sentence.words), approximates(sentence.words)
        for step in self._chains.take(in_effect_order(clauses), sentence, self._offset):
            step.in_one_case = in_one_case
            if step.position == 0 and is_approximate:
                step.doubt = step.doubt or "the text may mean it as an approximation"
            if step.relation != "eq" and reaches_a_contradiction(sentence.words):
                step.doubt = step.doubt or "it may be a part of a proof by contradiction"
            self._steps.append(step)
        context.scope.empty(context.scope.sentence, self._offset)

    def _advance(self, start: int, end: int) -> None:
        """Enter the region that holds `start`, and obey the comments before `end`."""
        region = self._context.region if start < self._context.region.end else self._outside
        while self._regions and self._regions[-1].start <= start:
            entered = self._regions.pop()
            region = entered if start < entered.end else region
        if region is not self._context.region:
            self._context = Context(self._outline.source, region, self._context.base)
            self._chains = ChainReader(self._context)
        while self._directives and self._directives[-1].place.offset < end:
            self._obey(self._directives.pop())
        self._offset = max(self._offset, end)

    def _obey(self, directive: Directive) -> None:
        context = self._context
        if directive.verb == "given":
            formula = self._read_given(directive.argument, f"{self._outline.source.path}, {directive.place}")
            context.give(formula, directive.place)
        elif directive.verb == "log":
            context.base = replace(context.base, log_base=_base(directive.argument))
        elif directive.verb == "function":
            context.base = context.base.knowing(functions=re.findall(r"[^\s,$]+", directive.argument))

    def _read_given(self, text: str, origin: str) -> Term:
        text = bare(self._outline.macros.expand(Text.of(text.strip("$ ")))).string
        try:
            formula = read(text, None, self._vocabulary)
        except ReadError as error:
            raise DocumentError(f"{origin}: cannot read `{text}`: {error}") from error
        if not is_formula(formula):
            raise DocumentError(f"{origin}: `{text}` is not a statement")
        return formula


def _base(name: str | None) -> Term | None:
    return None if name is None else Term("e") if name == "e" else num(int(name))
