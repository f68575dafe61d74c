"""`sennit board` and `similar`."""

import click

from sennit.core.lines import one_line
from sennit.interfaces.cli.common import Common, common
from sennit.interfaces.cli.output import printable, show, show_json, table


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
@click.argument("source")
@click.option("-k", type=int, default=10, help="The most.  [default: 10]")
@common
def similar(cli: Common, source: str, k: int) -> None:
    """List the sources most like SOURCE, and mark those that are not linked with it yet."""
    with cli.open() as memory:
        found = memory.similar(source, k=k, group=cli.group)
    if cli.json:
        show_json([each.to_dict() for each in found])
    elif found:
        show(
            table(
                (f"{s.likeness:.2f}", "linked" if s.linked else "not linked", s.source)
                for s in found
            )
        )
    else:
        click.echo("There is no other source to compare it with.", err=True)


COMMANDS = [board, similar]
