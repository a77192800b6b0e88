"""One verdict, as `derive prove` shows it."""

from __future__ import annotations

from typing import Any

import click

from derive.judge import Verdict
from derive.notation import plain
from derive.report.diagnostic import STATUS_COLOURS, printable


def describe(verdict: Verdict) -> str:
    claim = plain(verdict.statement) if verdict.statement else verdict.claim
    given = [f"given {', '.join(map(plain, verdict.given_terms))}"] if verdict.given_terms else []
    lines = [*given, *verdict.details(), *(f"help: {text}" for text in verdict.help)]
    status = click.style(verdict.status, fg=STATUS_COLOURS[verdict.status], bold=True)
    return "\n  ".join([f"{status}: {printable(claim)}", *map(printable, lines)])


def explanation(verdict: Verdict, *, in_latex: bool) -> str | None:
    """The proof of the claim or of its negation; failing that, the points that were tested."""
    if proof := verdict.proof or verdict.disproof:
        return f"\\begin{{proof}}\n{proof.latex()}\n\\end{{proof}}" if in_latex else proof.text()
    if not verdict.spot_check:
        return None
    lines = []
    for row in verdict.spot_check.rows:
        where = row.where()
        sides = f"left is {row.left}, right is {row.right}" if row.left else "it holds" if row.holds else "it fails"
        lines.append(f"at {where}: {sides}" if where else sides)
    return "\n".join(lines)


def with_proof(verdict: Verdict) -> dict[str, Any]:
    proof = verdict.proof or verdict.disproof
    written = proof and {"text": proof.text(), "latex": proof.latex(), "rules": proof.rules}
    return {**verdict.to_json(), "guesses": verdict.guesses, "proof": written}
