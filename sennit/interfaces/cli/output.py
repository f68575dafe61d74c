"""Results go to standard output; progress and warnings to standard error."""

import json
import re
import sys
import time
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Any

import click

from sennit.core.lines import one_line
from sennit.core.steps import BEFORE_KEYWORDS

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
QUIET_SECONDS = 0.3
LOG_SECONDS = 5
SAMPLE_SECONDS = 2
"""A step's pace is not judged on less."""
WORTH_TELLING = 100
"""With fewer items to go, a run ends before anyone could act on the news."""
SEARCHABLE = (
    "Searchable by keyword now. The vectors and the graph follow: search meanwhile, or press "
    "Ctrl-C and let the next run finish them."
)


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


@dataclass(slots=True)
class _Step:
    """It goes by what is left, since a watch begins its count anew after each of its turns."""

    total: int
    left: int
    first: tuple[float, int] | None = None
    """When it first moved, and what was left. Before that a model loads, and old work is found."""
    seconds_left: float | None = None

    def move(self, left: int, now: float) -> None:
        if left >= self.left:
            return
        self.left, self.first = left, self.first or (now, left)
        began, had = self.first
        if now - began >= SAMPLE_SECONDS:
            self.seconds_left = left * (now - began) / (had - left)

    def __str__(self) -> str:
        count = f"{self.total - self.left:,}/{self.total:,}"
        return f"{count}, about {_spell(self.seconds_left)} left" if self.seconds_left else count


def _spell(seconds: float) -> str:
    if seconds < 90:
        return f"{max(1, round(seconds))} s"
    return f"{seconds / 60:.0f} min" if seconds < 90 * 60 else f"{seconds / 3600:.1f} h"


@contextmanager
def progress_bar(*, tell_searchable: bool = False) -> Iterator[Callable[[str, int, int], None]]:
    """A bar on a terminal; elsewhere, a line now and then. Quick work shows nothing."""
    shown, bar, is_terminal = time.monotonic(), None, sys.stderr.isatty()
    steps: dict[str, _Step] = {}
    tasks: dict[str, int] = {}

    def report(name: str, done: int, total: int) -> None:
        nonlocal shown, bar, tell_searchable
        now, left = time.monotonic(), total - done
        if name not in steps or total > steps[name].total or not steps[name].left:
            steps[name] = _Step(total, left)
        (step := steps[name]).move(left, now)
        if tell_searchable and name not in BEFORE_KEYWORDS and left >= WORTH_TELLING:
            tell_searchable = False
            bar.console.print(SEARCHABLE) if bar else click.echo(SEARCHABLE, err=True)
        if not is_terminal:
            if now - shown > LOG_SECONDS:
                shown = now
                click.echo(f"{name} {step}", err=True)
        elif now - shown > QUIET_SECONDS:
            bar = bar or stack.enter_context(_rich_bar())
            if name not in tasks:
                tasks[name] = bar.add_task(name, told="")
            bar.update(tasks[name], completed=step.total - step.left, total=step.total, told=step)

    with ExitStack() as stack:
        yield report


def _rich_bar() -> Any:
    from rich import progress
    from rich.console import Console

    return progress.Progress(
        progress.SpinnerColumn(),
        "{task.description}",
        progress.BarColumn(),
        "{task.fields[told]}",
        console=Console(stderr=True, highlight=False),
        transient=True,
        redirect_stdout=False,
    )
