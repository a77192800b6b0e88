"""`derive prove`"""

from __future__ import annotations

from pathlib import Path

import click

from derive.cli.options import UnusableInput, echo_json, given_option, judge_options
from derive.judge import Judge, Status, Verdict
from derive.judge.prove import pose
from derive.notation import ReadError
from derive.report.diagnostic import Diagnostic, Location
from derive.report.verdict import describe, explanation, with_proof


class _Command(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """A claim may start with a minus sign. It has a relation in it, which no option has."""
        takes_value = {
            name for each in self.params if isinstance(each, click.Option) and not each.is_flag for name in each.opts
        }
        for index, word in enumerate(args):
            if word == "--":
                break
            is_value = index > 0 and args[index - 1] in takes_value
            is_option = word.startswith("--") or (word[1:].isalnum() and word[:2] in {*takes_value, "-h"})
            if word.startswith("-") and not is_value and not is_option:
                return super().parse_args(ctx, [*args[:index], *args[index + 1 :], "--", word])
        return super().parse_args(ctx, args)


@click.command("prove", cls=_Command)
@click.argument("claim")
@given_option
@click.option("--syntax", type=click.Choice(["latex", "plain"]), help="By default, LaTeX if there is a \\ or a brace.")
@click.option("--explain", is_flag=True, help="Write out the proof.")
@click.option("--latex", "in_latex", is_flag=True, help="Write out the proof as LaTeX.")
@click.option(
    "--plot",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Draw both sides and their gap into a .png, .pdf or .svg file.",
)
@judge_options
def command(
    claim: str,
    given: tuple[str, ...],
    syntax: str | None,
    explain: bool,
    in_latex: bool,
    plot: Path | None,
    as_json: bool,
    timeout: float,
    jobs: int | None,
    cache: bool,
) -> None:
    """Prove or refute CLAIM, for all values of its letters that meet the givens.

    \b
    derive prove 'log(1+x) <= x' --given 'x > -1' --explain
    derive prove '\\sqrt{a^2+b^2} = a + b'

    Exit status: 0 if the claim is proved, 1 if it is not, 2 for input that cannot be used.
    """
    with Judge(timeout, jobs, cache) as judge:
        judge.warm_up()
        try:
            question = pose(claim, given, syntax, repair=True)
        except ReadError as error:
            which = "the claim" if error.text == claim else "a given"
            place = Location.at(error.text, error.position)
            raise UnusableInput(Diagnostic("error", "unread", f"cannot read {which}", place, error.message)) from None
        verdict = question.ask(judge, timeout)
    if as_json:
        echo_json(with_proof(verdict))
    else:
        click.echo(describe(verdict))
        if (explain or in_latex) and (text := explanation(verdict, in_latex=in_latex)):
            click.echo(f"\n{text}")
    if plot:
        _draw(verdict, plot)
    raise SystemExit(0 if verdict.status is Status.PROVED else 1)


def _draw(verdict: Verdict, path: Path) -> None:
    from derive.report.plot import PlotError, plot

    try:
        plot(verdict, path)
    except PlotError as error:
        raise UnusableInput(f"cannot plot this claim: {error}") from None
    except OSError as error:
        raise UnusableInput(f"cannot write {path}: {error.strerror}") from None
