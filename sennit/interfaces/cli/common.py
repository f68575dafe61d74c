"""The options that every command takes."""

import functools
import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar

import click

if TYPE_CHECKING:
    from sennit.client import Sennit
    from sennit.client.browsing import Browsing

F = TypeVar("F", bound=Callable[..., Any])


@dataclass(frozen=True, slots=True)
class Common:
    home: str | None
    groups: tuple[str, ...]
    json: bool
    settings: dict[str, Any]

    @property
    def group(self) -> str | None:
        """For a command that works in one group."""
        if len(self.groups) > 1:
            raise click.UsageError("this command takes one --group")
        return self.groups[0] if self.groups else None

    def open(self) -> "Sennit":
        from sennit.client import Sennit

        return Sennit(self.home, **self.settings)

    def browse(self) -> "Browsing":
        """The part of the client that lists and shows, which loads in a fraction of the time."""
        from sennit.client.browsing import Browsing

        return Browsing(self.home, **self.settings)


def stacked(*decorators: Callable[[Any], Any]) -> Callable[[F], F]:
    return lambda function: functools.reduce(lambda f, d: d(f), reversed(decorators), function)


def common(function: Callable[..., None]) -> Callable[..., None]:
    """Hands the command a `Common` as its first argument."""

    @click.option("--home", metavar="DIR", help="The data folder.")
    @click.option("--group", "groups", multiple=True, metavar="NAME", help="The group to work in.")
    @click.option("--json", "as_json", is_flag=True, help="Print JSON.")
    @click.option("--preset", type=click.Choice(["english", "multilingual"]), help="Local models.")
    @click.option("--set", "pairs", multiple=True, metavar="NAME=VALUE", help="Any setting.")
    @functools.wraps(function)
    def command(
        home: str | None,
        groups: tuple[str, ...],
        as_json: bool,
        preset: str | None,
        pairs: tuple[str, ...],
        **rest: Any,
    ) -> None:
        settings = assignments(pairs) | ({"preset": preset} if preset else {})
        function(Common(home, groups, as_json, settings), **rest)

    return command


def assignments(pairs: Iterable[str]) -> dict[str, Any]:
    """`a.b=1` becomes `{"a": {"b": 1}}`. A value that is not JSON is text."""
    values: dict[str, Any] = {}
    for pair in pairs:
        name, equals, text = pair.partition("=")
        if not equals or not name:
            raise click.UsageError(f"{pair!r} should look like NAME=VALUE")
        *tables, last = name.strip().split(".")
        inner = values
        for table in tables:
            if not isinstance(inner.get(table), dict):
                inner[table] = {}
            inner = inner[table]
        try:
            inner[last] = json.loads(text)
        except ValueError:
            inner[last] = text
    return values
