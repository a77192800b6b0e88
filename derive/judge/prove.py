"""`derive.prove`: one claim, from strings or SymPy objects."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from derive.judge.claim import Claim
from derive.judge.deferred import Deferred
from derive.judge.judge import DEFAULT_TIMEOUT, Judge
from derive.judge.verdict import Status, Verdict
from derive.notation import Vocabulary, plain, read_claim, readings_differ, syntax_of
from derive.notation.forms import is_formula
from derive.terms import Term


@dataclass(frozen=True)
class Question:
    """A claim as read, with its text and what had to be guessed."""

    claim: Claim
    text: str | None
    guesses: tuple[str, ...]

    def ask(self, judge: Judge, timeout: float) -> Verdict:
        verdict = judge.decide_afresh(self.claim, timeout)
        return replace(verdict, written=self.text or "", guesses=self.guesses)


def prove(
    claim: Any,
    given: Any = (),
    *,
    timeout: float = DEFAULT_TIMEOUT,
    syntax: str | None = None,
    cache: bool = True,
    repair: bool = True,
) -> Verdict:
    """Prove or refute a claim, for all values of its letters that meet the givens.

    The claim and each given is a string or a SymPy relation. `syntax` is "latex" or "plain"; by default a string
    with a backslash or a brace is LaTeX. `timeout` is a hard limit in seconds. With `repair`, a false claim comes
    with a likely correction if one can be proved, which is looked for when `help` is first read. Text that cannot
    be read raises `ReadError`.
    """
    judge = _shared_judge(os.getpid(), cache, os.environ.get("DERIVE_CACHE_DIR"))
    judge.warm_up()
    givens = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    question = pose(claim, [each for each in givens if each is not None], syntax, repair=False)
    verdict = question.ask(judge, timeout)
    if not repair or verdict.status is not Status.REFUTED:
        return verdict
    # Finding a repair takes many times as long as finding the counterexample, and most programs never read it.
    repaired = lru_cache(lambda: judge.decide_afresh(replace(question.claim, repair=True), timeout))
    return replace(verdict, help=Deferred(lambda: repaired().help), repairs=Deferred(lambda: repaired().repairs))


@lru_cache(maxsize=2)
def _shared_judge(process: int, cache: bool, cache_directory: str | None) -> Judge:
    """The other arguments are only keys: a forked child, or another cache, gets a judge of its own."""
    return Judge(cache=cache)


def pose(claim: Any, given: Sequence[Any], syntax: str | None, *, repair: bool) -> Question:
    items = [claim, *given]
    texts = [item for item in items if isinstance(item, str)]
    objects, implied = _converted([item for item in items if not isinstance(item, str)])
    written: list[Term] = []
    guesses: list[str] = []
    if texts:
        reading = read_claim(texts[0], texts[1:], syntax, _vocabulary(objects))
        written = [reading.statement, *reading.given]
        guesses = [guess.message for guess in reading.guesses]
        guesses += [
            f"{text} was read as plain text, not LaTeX: {plain(term)}"
            for text, term in zip(texts, written, strict=True)
            if syntax is None and syntax_of(text) == "plain" and readings_differ(text, reading.vocabulary)
        ]
    statement, *hypotheses = [(written if isinstance(item, str) else objects).pop(0) for item in items]
    posed = Claim(statement, tuple(dict.fromkeys((*implied, *hypotheses))), repair=repair)
    return Question(posed, claim if isinstance(claim, str) else None, tuple(guesses))


def _converted(objects: Sequence[Any]) -> tuple[list[Term], list[Term]]:
    """The formulas, and the givens that their symbols' assumptions state."""
    if not objects:
        return [], []
    from derive.terms.sympy_input import SympyError, from_sympy_claim

    formulas, implied = from_sympy_claim(objects)
    for formula in formulas:
        if not is_formula(formula):
            raise SympyError(f"{plain(formula)} is an expression, not a statement: use Eq(a, b), a <= b or the like")
    return formulas, list(implied)


def _vocabulary(formulas: Sequence[Term]) -> Vocabulary:
    """A name means in a string what it means in a SymPy object beside it."""
    parts = [part for formula in formulas for part in formula.walk()]
    functions, letters = ({part.data for part in parts if part.op == op} for op in ("call", "sym"))
    return Vocabulary(functions, letters)
