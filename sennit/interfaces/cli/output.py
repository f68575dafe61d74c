"""Results go to standard output; progress and warnings to standard error."""

import json
import re
import sys
import time
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

import click

from sennit.core.lines import one_line

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_QUIET_SECONDS = 0.3
_LOG_SECONDS = 5


def printable(text: str) -> str:
    """Indexed text must not be able to drive the terminal."""
    return _CONTROL.sub(_escaped, text.replace("\r\n", "\n"))


def _escaped(match: re.Match[str]) -> str:
    return f"\\u{ord(match[0]):04x}"


def show(text: str) -> None:
    click.echo(printable(text))


def show_json(value: Any) -> None:
    """On one line. The escapes of `printable` are JSON's own, so the value is unchanged."""
    show(json.dumps(value, ensure_ascii=False))


def warn(messages: Iterable[str]) -> None:
    for message in messages:
        click.echo(f"Warning: {printable(one_line(message))}", err=True)


def table(rows: Iterable[Sequence[object]]) -> str:
    cells = [[" ".join(str(cell).split()) for cell in row] for row in rows]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]
    return "\n".join(
        "  ".join(
            cell + " " * (w - _width(cell)) for cell, w in zip(row, widths, strict=True)
        ).rstrip()
        for row in cells
    )


def _width(text: str) -> int:
    return len(text) + sum(unicodedata.east_asian_width(character) in "WF" for character in text)


@contextmanager
def progress_bar() -> Iterator[Callable[[str, int, int], None]]:
    """A bar on a terminal; elsewhere, a line now and then. Quick work shows nothing."""
    shown, bar = time.monotonic(), None
    tasks: dict[str, int] = {}

    def report(step: str, done: int, total: int) -> None:
        nonlocal shown, bar
        waited = time.monotonic() - shown
        if not sys.stderr.isatty():
            if waited > _LOG_SECONDS:
                shown = time.monotonic()
                click.echo(f"{step} {done:,}/{total:,}", err=True)
        elif waited > _QUIET_SECONDS:
            bar = bar or stack.enter_context(_rich_bar())
            if step not in tasks:
                tasks[step] = bar.add_task(step)
            bar.update(tasks[step], completed=done, total=total)

    with ExitStack() as stack:
        yield report


def _rich_bar() -> Any:
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    return Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
