"""`sennit board` and `similar`."""

import sys

import click

from sennit.core.lines import one_line
from sennit.interfaces.cli.common import Common, common
from sennit.interfaces.cli.output import printable, show, show_json, table, warn


@click.command()
@click.argument("out", metavar="OUT.canvas")
@click.argument("topic", required=False)
@click.option("--from", "canvas", metavar="CANVAS", help="Only what is on this canvas.")
@click.option("--limit", type=int, default=30, help="The most cards.  [default: 30]")
@click.option("--at", metavar="TIME", help="What is weak or due then.  [default: now]")
@common
def board(
    cli: Common, out: str, topic: str | None, canvas: str | None, limit: int, at: str | None
) -> None:
    """Write a review board of what is weak or due, perhaps on one TOPIC, to a new file."""
    with cli.open() as memory:
        made = memory.board(out, topic, from_canvas=canvas, limit=limit, at=at, group=cli.group)
    if cli.json:
        show_json(made.to_dict())
        return
    if made.path:
        show(f"Wrote {len(made.cards)} card(s) to {one_line(made.path)}.")
    for warning in made.warnings:
        click.echo(f"Note: {printable(one_line(warning))}.", err=True)


@click.command()
@click.argument("source", required=False)
@click.option("-k", type=click.IntRange(min=1), default=10, help="The most.  [default: 10]")
@click.option(
    "--duplicates",
    is_flag=True,
    help="List the clusters of copied functions, in all code or in the path or glob SOURCE.",
)
@common
def similar(cli: Common, source: str | None, k: int, duplicates: bool) -> None:
    """List the sources most like SOURCE, or the near copies of some code.

    Sources that are not linked with SOURCE yet are marked. Code is given as a definition's name,
    as PATH:LINE, as a snippet, or as - to read it from standard input.
    """
    from sennit.code.listings import write_copies

    if duplicates:
        _list_duplicates(cli, source, k)
        return
    if source is None:
        raise click.UsageError("give a SOURCE, or --duplicates")
    if source == "-":
        source = sys.stdin.buffer.read().decode("utf-8-sig", errors="replace")
    with cli.open() as memory:
        found = memory.similar(source, k=k, group=cli.group)
    if cli.json:
        show_json([each.to_dict() for each in found])
    elif found and found[0].copy:
        show(write_copies(found))
    elif found:
        show(
            table(
                (f"{s.likeness:.2f}", "linked" if s.linked else "not linked", s.source)
                for s in found
            )
        )
    else:
        click.echo("Nothing else is like it.", err=True)


def _list_duplicates(cli: Common, path: str | None, k: int) -> None:
    from sennit.code.listings import write_duplicates

    with cli.open() as memory:
        clusters = memory.duplicates(path, group=cli.groups or None)
    if cli.json:
        show_json([cluster.to_dict() for cluster in clusters[:k]])
    elif clusters:
        show(write_duplicates(clusters[:k]))
    else:
        click.echo("No function is a near copy of another.", err=True)
    if len(clusters) > k:
        warn([f"{len(clusters) - k} of {len(clusters)} clusters are left out: raise -k"])


COMMANDS = [board, similar]
