"""`sennit feedback`, `review` and `due`."""

from typing import Any

import click

from sennit.core.lines import one_line
from sennit.interfaces.cli.common import Common, common
from sennit.interfaces.cli.output import show, show_json, table

RATINGS = ["again", "hard", "good", "easy"]
PASSAGE_CHARS = 160


@click.command()
@click.argument("source")
@click.option("--query", required=True, help="What was asked.")
@click.option("--helpful/--unhelpful", default=None, help="Whether SOURCE helped.")
@click.option("--note", help="A remark, which later searches can find.")
@common
def feedback(cli: Common, source: str, query: str, helpful: bool | None, note: str | None) -> None:
    """Record whether SOURCE, or the hit with that id, helped for a query."""
    if helpful is None:
        raise click.UsageError("say --helpful or --unhelpful")
    with cli.open() as memory:
        memory.feedback(source, query=query, helpful=helpful, note=note, group=cli.group)
    if cli.json:
        show_json({"source": source, "query": query, "helpful": helpful})
    else:
        show(f"Recorded: {one_line(source)} was {'helpful' if helpful else 'unhelpful'}.")


@click.command()
@click.argument("source", required=False)
@click.option("--rating", type=click.Choice(RATINGS, case_sensitive=False), help="How it went.")
@click.option("--at", metavar="TIME", help="When.  [default: now]")
@click.option("--note", help="What went wrong, for weak spots and boards to show.")
@click.option("--from", "log", metavar="FILE", help="Import a CSV review log instead.")
@common
def review(
    cli: Common, source: str | None, rating: Any, at: str | None, note: str | None, log: str | None
) -> None:
    """Rate how well you recalled SOURCE, a card or a concept, and schedule its next review."""
    if log is not None and {source, rating, at, note} == {None}:
        with cli.open() as memory:
            added = memory.import_reviews(log, group=cli.group)
        show_json({"added": added}) if cli.json else show(f"Imported {added:,} new review(s).")
        return
    if log is not None or source is None or rating is None:
        raise click.UsageError("give either a SOURCE and its --rating, or --from FILE")
    with cli.open() as memory:
        card = memory.review(source, rating, at=at, note=note, group=cli.group)
        when = card.due.astimezone(memory.settings.zone)
    if cli.json:
        show_json(card.to_dict())
    else:
        show(f"{one_line(card.name)} is next due on {when:%Y-%m-%d at %H:%M}.")


@click.command()
@click.option("--limit", type=click.IntRange(min=0), default=20, help="The most.  [default: 20]")
@click.option("--at", metavar="TIME", help="What is due then.  [default: now]")
@common
def due(cli: Common, limit: int, at: str | None) -> None:
    """List what to review, weakest first, with its passages."""
    with cli.open() as memory:
        cards, zone = memory.due(limit=limit, at=at, group=cli.groups or None), memory.settings.zone
    if cli.json:
        show_json([card.to_dict() for card in cards])
        return
    rows = table(
        (
            card.name,
            f"recall {card.retrievability:.0%}" if card.reviews else "new",
            f"due {card.due.astimezone(zone):%Y-%m-%d}",
        )
        for card in cards
    )
    for card, row in zip(cards, rows.split("\n"), strict=False):
        show(row)
        first = next(iter(card.passages), None)
        is_flash = first and first.card and first.card.flash and card.name != card.source
        if card.concept and first and (is_flash or first.metadata.get("note_type")):
            show(f"    {_start(card.concept)}")  # A flash card's text would give the answer away.
            continue
        for passage in card.passages:
            show(f"    {passage.place}: {_start(passage.text)}")
    if not cards:
        click.echo("Nothing is due.", err=True)


def _start(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= PASSAGE_CHARS else line[:PASSAGE_CHARS] + "…"


COMMANDS = [feedback, review, due]
