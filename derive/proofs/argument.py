"""Writes a proof from its claim backwards: each sentence says what it now suffices to show."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count

from derive.proofs.prose import Line, Part, Phrase, capitalised, listed, phrase
from derive.proofs.pruning import essence, is_bookkeeping, is_plain, is_tautology, natural, new_facts
from derive.proofs.reasons import BOOKKEEPING, NAMED_MOVES, reason_for
from derive.proofs.tree import Step
from derive.terms import Term
from derive.terms.build import all_of
from derive.terms.operators import SCOPE

Wording = Callable[["Writer", Step], None]

_MOST_FACTS_LISTED = 4
_WORDINGS: dict[str, Wording] = {}
_KERNEL_LOCK = threading.Lock()
"""Simplifying a formula for display uses Z3, which one thread at a time may call."""


def words_for(*rules: str) -> Callable[[Wording], Wording]:
    """Register a wording for rules that the general one does not suit."""

    def register(wording: Wording) -> Wording:
        _WORDINGS.update(dict.fromkeys(rules, wording))
        return wording

    return register


def write(root: Step) -> tuple[Line, ...]:
    from derive.proofs import logic, slopes  # noqa: F401

    with _KERNEL_LOCK:
        writer = Writer(root)
        writer.argue(root)
    return tuple(writer.lines)


def clause(step: Step) -> Phrase | None:
    """Why the claim holds, if a few words can say it: `by algebra`."""
    step = essence(step)
    if step.rule == "split" and is_plain(step):
        return phrase("by the hypotheses")
    if step.rule in ("transitive", "normalise", "generalise") and is_plain(step):
        return phrase("by algebra")
    shown = [child for child in step.children[:-1] if not is_plain(child)]
    if step.children and (shown or not (is_bookkeeping(step.children[-1]) or _finishes(step))):
        return None
    return reason_for(step)


def _finishes(step: Step) -> bool:
    """The rule gives the claim itself, or leaves two sides that are the same."""
    rest = essence(step.children[-1])
    if step.rule not in NAMED_MOVES or not is_plain(rest):
        return False
    if step.rule in ("linearity", "extreme_term"):
        return rest.rule == "algebra" or step.rule == "extreme_term"
    sides = set(step.claim.args)
    restated = any(set(fact.args) == sides for fact in new_facts(step, rest))
    return restated or is_tautology(rest.claim)


class Writer:
    def __init__(self, root: Step) -> None:
        self.lines: list[Line] = []
        self.functions: dict[tuple[Term, Term], tuple[str, int]] = {}
        """For an expression and a letter, the name of a function that it equals, and 1, or -1 if it is its negative."""
        self._taken = {name.rstrip("()_") for step in root.walk() for name in step.claim.free}
        self._depth = 0
        self._opening = False

    def say(self, template: str, *fillers: Part | Phrase) -> None:
        self.lines.append(Line(self._depth, capitalised(phrase(template, *fillers)), self._opening))
        self._opening = False

    @contextmanager
    def item(self) -> Iterator[None]:
        self._depth += 1
        self._opening = True
        yield
        self._depth -= 1

    def new_function(self) -> str:
        names = (letter + "'" * primes for primes in count() for letter in ("g", "h", r"\psi", r"\rho", *"uvwGH"))
        name = next(name for name in names if name not in self._taken)
        self._taken.add(name)
        return name

    def argue(self, step: Step) -> None:
        """Prove the claim that the reader has just seen."""
        step = essence(step)
        if reason := clause(step):
            self.say("{} {}.", "The claim follows" if self.lines else "This holds", reason)
        else:
            _WORDINGS.get(step.rule, _in_general)(self, step)

    def reduce(self, lead: Phrase, child: Step, scope: Phrase = ()) -> None:
        """`lead` is a sentence up to the claim of the child, such as `It suffices to show that`."""
        child = essence(child)
        if reason := clause(child):
            self.say("{} {}{}, which holds {}.", lead, natural(child.claim), scope, reason)
        else:
            self.say("{} {}{}.", lead, natural(child.claim), scope)
            self.argue(child)

    def state(self, step: Step, scope: Phrase = ()) -> None:
        """A side argument."""
        step = essence(step)
        with self.item():
            if reason := clause(step):
                self.say("We have {}{}, {}.", natural(step.claim), scope, reason)
            else:
                self.say("We show that {}{}.", natural(step.claim), scope)
                self.argue(step)

    def support(self, steps: Sequence[Step], parent: Step) -> None:
        """The side conditions of the last sentence that are not plain."""
        for step in steps:
            if not is_plain(step):
                self.state(step, scope_of(parent, step))


def scope_of(parent: Step, child: Step) -> Phrase:
    facts = [fact for fact in new_facts(parent, child) if fact.op not in SCOPE and fact.free & child.claim.free]
    if len(facts) == 2 and facts[0].args[-1:] == facts[1].args[:1]:
        return phrase(" for {}", all_of(*facts))
    return phrase(" when {}", listed(list(map(natural, facts)))) if facts else ()


def _in_general(writer: Writer, step: Step) -> None:
    *sides, last = step.children
    reason, facts = reason_for(step), new_facts(step, last)
    if last.claim is step.claim:
        if len(facts) > _MOST_FACTS_LISTED and step.rule not in BOOKKEEPING:
            writer.say("{}, {}, among other bounds.", reason, natural(facts[0]))
        elif facts and step.rule not in BOOKKEEPING:
            writer.say("{}, {}.", reason, listed(list(map(natural, facts))))
        writer.support(sides, step)
        writer.argue(last)
        return
    shown = [child for child in sides if not is_plain(child)] + ([] if is_bookkeeping(last) else [last])
    if len(shown) == 1:
        writer.reduce(phrase("{}, it suffices to show that", reason), shown[0], scope_of(step, shown[0]))
        return
    writer.say("This follows {}:", reason)
    for child in shown:
        writer.state(child, scope_of(step, child))
