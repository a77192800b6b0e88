"""`derive library`"""

from __future__ import annotations

from difflib import get_close_matches
from typing import Any

import click

from derive.cli.options import UnusableInput, echo_json
from derive.library import Basis, Result, results
from derive.notation import plain, read


@click.command("library")
@click.argument("names", nargs=-1)
@click.option("--json", "as_json", is_flag=True, help="Print JSON, and nothing else, on standard output.")
def command(names: tuple[str, ...], as_json: bool) -> None:
    """List the named results that proofs may use, or state those with the given NAMES.

    A result is a rule of the kernel, or derived by the kernel, or assumed. Each derivation is replayed now.
    """
    chosen = [_find(name) for name in names] or list(results().values())
    if as_json:
        echo_json({"results": [_as_json(result) for result in chosen]})
    elif names:
        click.echo("\n\n".join(map(_in_full, chosen)))
    else:
        name_width, title_width = max(len(each.name) for each in chosen), max(len(each.title) for each in chosen)
        for result in chosen:
            click.echo(f"{result.name:{name_width}}  {result.title:{title_width}}  {_standing(result)}")


def _find(name: str) -> Result:
    if name not in results():
        near = get_close_matches(name.lower(), results(), n=1)
        advice = f"did you mean {near[0]}?" if near else "`derive library` lists them all"
        raise UnusableInput(f"the library has no result named {name!r}; {advice}")
    return results()[name]


def _standing(result: Result) -> str:
    if result.basis is not Basis.DERIVED:
        return result.basis
    origin = f" from {', '.join(used.name for used in result.uses)}" if result.uses else ""
    return f"derived{origin}" + (f", assuming {', '.join(result.assumptions)}" if result.assumptions else "")


def _in_full(result: Result) -> str:
    lines = [f"{result.title} ({result.name}): {_standing(result)}"]
    lines += (f"  given  {plain(read(given))}" for given in result.given)
    return "\n".join([*lines, f"  then   {plain(read(result.statement))}", f"  see    {result.source}"])


def _as_json(result: Result) -> dict[str, Any]:
    stated = {field: getattr(result, field) for field in ("name", "title", "given", "statement", "source", "basis")}
    return {**stated, "uses": [used.name for used in result.uses], "rests_on": result.assumptions}
