"""The `derive` command. Each subcommand is imported only when it runs, so that `--help` is instant."""

from __future__ import annotations

import gc
import io
import sys
from importlib import import_module

import click

_COMMANDS = {
    "prove": "Prove or refute one claim.",
    "check": "Check every step of LaTeX, Markdown, text and notebook files.",
    "build": "Run lecture files, check them and write LaTeX notes.",
    "grade": "Check a folder or zip of homework against an assignment.",
    "library": "List the named results that proofs may use.",
}
_INTERRUPTED = 130
_OBJECTS_BETWEEN_COLLECTIONS = 20_000
_SWITCH_SECONDS = 0.0005


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"derive.cli.{cmd_name}").command if cmd_name in _COMMANDS else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(_COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            # Click would exit with 1, which here means that a step is false.
            click.echo("\ninterrupted", err=True)
            ctx.exit(_INTERRUPTED)


@click.group("derive", cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="derive-math", prog_name="derive")
def main() -> None:
    """Check mathematical derivations step by step.

    Exit status: 0 if all is well, 1 if a step is false, 2 for input that cannot be used.
    """
    # A thread that reads a long file must not keep those that feed the workers waiting.
    sys.setswitchinterval(_SWITCH_SECONDS)
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
