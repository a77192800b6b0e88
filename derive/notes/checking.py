"""Steps to verdicts: all claims at once, and then again those whose sources turned out not to hold."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import cache

from derive.judge import Citation, Claim, Judge, Status, Task, Verdict
from derive.notation import latex
from derive.notes.hypotheses import Hypothesis, without_chance
from derive.notes.steps import Role, Step, with_sources
from derive.terms import Term

Progress = Callable[[int, int], None]


class Findings(dict[Step, Verdict]):
    """The verdict of each step. `claims` is what the judge was asked, and `assumptions` what each step rests on."""

    def __init__(self, claims: Mapping[Step, Claim]) -> None:
        super().__init__()
        self.claims = claims
        self.assumptions: dict[Step, tuple[Step, ...]] = {}
        self.borrowed: dict[Step, tuple[str, ...]] = {}
        """The library's unproved results that each step rests on."""

    def hypotheses(self, step: Step) -> tuple[Hypothesis, ...]:
        """Those that the step was judged with."""
        given = set(self.claims[step].given if step in self.claims else step.given)
        return tuple(each for each in step.hypotheses if given.intersection(each.parts))


@cache
def shared_judge() -> Judge:
    """For interactive use, where starting new workers for every cell would be slow."""
    return Judge()


def check(steps: Iterable[Step], judge: Judge, progress: Progress | None = None) -> Findings:
    """Judges the steps and all that they cite. No verdict relies on a step that is neither proved nor assumed.

    Most steps are true, so the first try is for a proof from the likeliest givens and the author's citations.
    A step that this leaves open is `widened`: it gets all its givens, the library and a search for a counterexample.
    """
    ordered = with_sources(steps)
    failed = {step for step in ordered if step.role is Role.PRINTED or _discredited(step)}
    widened = {step for step in ordered if step.role is not Role.CLAIM}
    decided: dict[Claim, Verdict] = {}
    while True:
        claims = _claims(ordered, failed, widened)
        new = [claim for step, claim in claims.items() if claim not in decided and step.role is not Role.FACT]
        decided.update(zip(new, judge.decide_all(new, progress), strict=True))
        verdicts = {step: decided[claim] for step, claim in claims.items() if step.role is not Role.FACT}
        unsound = {step for step, verdict in verdicts.items() if not _holds(step, verdict)} - failed
        if not unsound:
            return _findings(ordered, claims, verdicts, failed)
        failed |= unsound & widened
        widened |= unsound


def _holds(step: Step, verdict: Verdict) -> bool:
    return verdict.status is Status.PROVED if step.role is Role.CLAIM else verdict.status is not Status.REFUTED


def _narrowed(step: Step) -> tuple[Term, ...]:
    return without_chance(step.given, step.statement) if step.statement else step.given


def _claims(ordered: list[Step], failed: set[Step], widened: set[Step]) -> dict[Step, Claim]:
    claims: dict[Step, Claim] = {}
    for step in ordered:
        if step.statement is None:
            continue
        uses = [use for use in step.uses if use.step in claims and use.step not in failed]
        facts = [part for fact in step.facts if fact.statement for part in (*fact.given, fact.statement)]
        given = tuple(dict.fromkeys((*(step.given if step in widened else _narrowed(step)), *facts)))
        if step.role is Role.ASSUMED:
            claims[step] = Claim(step.statement, given, tasks=Task.REFUTE)
            continue
        cites = tuple(
            Citation(use.step.label, claims[use.step].statement, claims[use.step].given, use.values)
            for use in uses
            if use.step.role is not Role.FACT
        )
        if step in widened:
            claims[step] = Claim(step.statement, given, cites, repair=step.role is Role.CLAIM)
        else:
            claims[step] = Claim(step.statement, given, cites, may_use=() if cites else None, tasks=Task.PROVE)
    return claims


def _findings(
    ordered: list[Step], claims: Mapping[Step, Claim], verdicts: Mapping[Step, Verdict], failed: set[Step]
) -> Findings:
    findings = Findings(claims)
    for step in ordered:
        verdict = verdicts.get(step, Verdict(Status.ASSUMED))
        if reason := _discredited(step):
            verdict = Verdict(Status.UNKNOWN, reason=reason)
        elif step.role in (Role.ASSUMED, Role.FACT) and verdict.status is not Status.REFUTED:
            verdict = Verdict(Status.ASSUMED)
        broken = [use.step for use in step.uses if use.step in failed]
        if broken and verdict.status in (Status.TESTED, Status.UNKNOWN):
            unusable = ", ".join(each.label for each in broken)
            verdict = replace(verdict, help=(*verdict.help, f"these were cited but are not proved: {unusable}"))
        sources = [use.step for use in step.uses if step.role is not Role.CLAIM or use.step not in failed]
        reached = [each for source in sources for each in (*findings.assumptions[source], source)]
        reached += [fact for fact in step.facts if fact is not step]
        assumptions = tuple(dict.fromkeys(each for each in reached if findings[each].status is not Status.PROVED))
        written = latex(step.shown) if step.shown else step.words
        findings.assumptions[step] = assumptions
        borrowed = (*(name for source in sources for name in findings.borrowed[source]), *verdict.rests_on)
        findings.borrowed[step] = tuple(dict.fromkeys(borrowed))
        findings[step] = replace(
            verdict,
            written=written,
            written_given=(
                *(each.latex for each in findings.hypotheses(step)),
                *(each.latex for each in step.definitions),
            ),
            rests_on=(*(each.label for each in assumptions), *findings.borrowed[step]),
        )
    return findings


def _discredited(step: Step) -> str | None:
    for small in step.small_cases:
        if case := small.outcome[1]:
            return f"its check on {small.description} fails at {case}"
    for fact in step.facts:
        if fact is not step and _discredited(fact):
            return f"it rests on {fact.label}, which fails on a small case"
    return None
