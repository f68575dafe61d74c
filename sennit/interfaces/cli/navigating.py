"""`sennit references` and `outline`."""

import click

from sennit.interfaces.cli.common import Common, common
from sennit.interfaces.cli.output import show, show_json, warn


@click.command()
@click.argument("name")
@click.option("--path", metavar="PATH", help="Only in this file, folder or glob.")
@click.option("--limit", type=click.IntRange(min=0), default=100, help="The most sites to list.")
@click.option("--offset", type=click.IntRange(min=0), default=0, help="How many to pass over.")
@common
def references(cli: Common, name: str, path: str | None, limit: int, offset: int) -> None:
    """List every line of code that has NAME, the resolved ones first."""
    from sennit.code.listings import write_references

    with cli.open() as memory:
        groups = cli.groups or None
        found = memory.references(name, path=path, limit=limit, offset=offset, group=groups)
    if cli.json:
        show_json(found.to_dict())
    else:
        show(write_references(found))


@click.command()
@click.argument("path", required=False)
@click.option("--max-tokens", type=click.IntRange(min=1), default=2000, help="The budget.")
@common
def outline(cli: Common, path: str | None, max_tokens: int) -> None:
    """List the most used definitions of a file, a folder or a glob. Default: all code."""
    with cli.open() as memory:
        found = memory.outline(path, max_tokens=max_tokens, group=cli.groups or None)
    if cli.json:
        show_json(found.to_dict())
    elif found.text:
        show(found.text)
    else:
        warn(["--max-tokens is too small" if found.total else "no definitions are indexed there"])


COMMANDS = [references, outline]
