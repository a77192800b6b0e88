"""What every subcommand shares: options, errors, JSON output and progress."""

from __future__ import annotations

import json
import math
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO, Any, TypeVar

import click

from derive.judge import DEFAULT_TIMEOUT
from derive.report.diagnostic import Diagnostic, render

Command = TypeVar("Command", bound=Callable[..., Any])


class UnusableInput(click.ClickException):
    """Ends a command with status 2 and a message that names the cause."""

    exit_code = 2

    def __init__(self, problem: str | Diagnostic) -> None:
        self.diagnostic = problem if isinstance(problem, Diagnostic) else Diagnostic("error", None, problem)
        super().__init__(self.diagnostic.message)

    def show(self, file: IO[Any] | None = None) -> None:
        click.echo(render(self.diagnostic), err=True)


def _seconds(context: click.Context, parameter: click.Parameter, value: float) -> float:
    if not 0 < value < math.inf:
        raise click.BadParameter("expected a positive number of seconds")
    return value


def judge_options(command: Command) -> Command:
    """Adds the parameters `as_json`, `timeout`, `jobs` and `cache`."""
    options = [
        click.option("--json", "as_json", is_flag=True, help="Print JSON, and nothing else, on standard output."),
        click.option(
            "--timeout",
            type=float,
            default=DEFAULT_TIMEOUT,
            show_default=True,
            callback=_seconds,
            metavar="SECONDS",
            help="The time limit for each step.",
        ),
        click.option(
            "--jobs", "-j", type=click.IntRange(1, 256), metavar="N", help="Cores to use (default: all, up to 8)."
        ),
        click.option("--cache/--no-cache", default=True, help="Reuse earlier work (the default)."),
    ]
    for option in reversed(options):
        command = option(command)
    return command


given_option = click.option("--given", "-g", multiple=True, metavar="FORMULA", help="A hypothesis. May be repeated.")


def echo_json(value: object) -> None:
    click.echo(json.dumps(value, indent=2))


@contextmanager
def progress_line(label: str) -> Iterator[Callable[[int, int], None]]:
    """A counter on standard error, shown only in a terminal. Call what it yields with (done, total)."""
    visible = sys.stderr.isatty()

    def show(done: int, total: int) -> None:
        if visible:
            click.echo(f"\r\x1b[K{label} {done}/{total}", err=True, nl=False)

    try:
        yield show
    finally:
        if visible:
            click.echo("\r\x1b[K", err=True, nl=False)
