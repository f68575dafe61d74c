"""The `sennit` command. Its modules import the client only when a command runs."""

import atexit
import gc
import io
import sys
from typing import Any

import click

from sennit.core.lines import one_line
from sennit.interfaces.cli import (
    answers,
    browsing,
    correcting,
    evaluating,
    indexing,
    learning,
    mcp,
    navigating,
    searching,
    serving,
    studying,
    upkeep,
)
from sennit.interfaces.cli.output import printable

ALLOCATIONS_PER_COLLECTION = 50_000
"""At Python's 700, looking for cycles takes a fifth of the imports and an eighth of reading."""


class _WrongUsage(click.ClickException):
    exit_code = 2


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except Exception as error:
            from sennit.core.errors import InputError, SennitError

            if not isinstance(error, SennitError | OSError):
                raise
            failure = _WrongUsage if isinstance(error, InputError) else click.ClickException
            raise failure(printable(one_line(str(error)))) from None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="sennit")
def cli() -> None:
    """Cited context for AI agents from notes, conversations and code."""


for _module in (
    answers,
    browsing,
    correcting,
    evaluating,
    indexing,
    learning,
    mcp,
    navigating,
    searching,
    serving,
    studying,
    upkeep,
):
    for _command in _module.COMMANDS:
        cli.add_command(_command)


def main() -> None:
    gc.set_threshold(ALLOCATIONS_PER_COLLECTION)
    atexit.register(gc.freeze)  # The last search for cycles would only delay the end.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    cli(prog_name="sennit")
