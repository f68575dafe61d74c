"""`sennit update`, `forget`, `events` and `retract`."""

from typing import Any

import click

from sennit.interfaces.cli.browsing import listing, minute
from sennit.interfaces.cli.common import Common, assignments, common
from sennit.interfaces.cli.indexing import show_report
from sennit.interfaces.cli.output import progress_bar, show, show_json, table, warn
from sennit.interfaces.cli.search_flags import match_flags, options_from

CLEARED = ["title", "tags", "metadata", "speaker", "time", "expires"]
KINDS = ["viewed", "used", "helpful", "unhelpful", "scored", "reviewed", "queued"]
MAX_SHOWN = 20


@click.command()
@click.argument("source")
@click.option("--text", help="The new text.")
@click.option("--title", help="The new title.")
@click.option("--tag", "tags", multiple=True, metavar="TAG", help="In place of all its tags.")
@click.option("--metadata", multiple=True, metavar="FIELD=VALUE", help="null removes the field.")
@click.option("--speaker", metavar="NAME", help="Who said it.")
@click.option("--time", metavar="TIME", help="When it was said.")
@click.option("--expires", metavar="TIME", help="When to erase it.")
@click.option("--clear", multiple=True, type=click.Choice(CLEARED), help="Empty this field.")
@common
def update(cli: Common, source: str, clear: tuple[str, ...], **flags: Any) -> None:
    """Change what is named of a SOURCE that was added, or of the hit with that id."""
    changes = {name: value for name, value in flags.items() if value is not None and value != ()}
    if "metadata" in changes:
        changes["metadata"] = assignments(changes["metadata"])
    if both := changes.keys() & set(clear):
        raise click.UsageError(f"either give {min(both)} or clear it")
    changes |= dict.fromkeys(clear)
    with cli.open() as memory, progress_bar() as progress:
        report = memory.update(source, group=cli.group, progress=progress, **changes)
    show_report(cli, report)


@click.command()
@click.argument("sources", nargs=-1)
@click.option("--all", "everything", is_flag=True, help="The whole of the group that is named.")
@click.option("--dry-run", is_flag=True, help="Only list what would go.")
@click.option("--purge", is_flag=True, help="Also erase what edits and syncs left on the disk.")
@match_flags
@common
def forget(
    cli: Common,
    sources: tuple[str, ...],
    everything: bool,
    dry_run: bool,
    purge: bool,
    **flags: Any,
) -> None:
    """Erase sources, parents, folders, the turns of hits, what a filter matches, or a group."""
    if everything and not cli.group:
        raise click.UsageError("--all needs the group by name, such as --group default")
    with cli.open() as memory, progress_bar() as progress:
        zone = memory.settings.zone
        report = memory.forget(
            *sources,
            group=cli.group,
            filter=options_from(flags).get("filter"),
            all=everything,
            dry_run=dry_run,
            purge=purge,
            progress=progress,
        )
    if cli.json:
        show_report(cli, report)
        return
    # What was just erased should not be printed to a log, so only a dry run shows its words.
    if dry_run:
        warn(report.warnings)
        if report.forgotten:
            show(listing(report.forgotten, zone))
        show(f"Would forget {len(report.forgotten):,}. Nothing was changed.")
    else:
        if 0 < len(report.forgotten) <= MAX_SHOWN:
            show(table((s.source, minute(s.time, zone), s.speaker or "") for s in report.forgotten))
        show_report(cli, report)
    if report.echoes:
        show("These turns have some of the same rare words:")
        rows = (
            (e.id, minute(e.time, zone), e.speaker or "", ", ".join(e.words)) for e in report.echoes
        )
        show(table(rows))


@click.command()
@click.argument("source", required=False)
@click.option("--kind", "kinds", multiple=True, type=click.Choice(KINDS), help="Only this kind.")
@click.option("--limit", type=click.IntRange(min=0), help="The most events to list.")
@click.option("--offset", type=click.IntRange(min=0), default=0, help="How many to pass over.")
@common
def events(
    cli: Common, source: str | None, kinds: tuple[str, ...], limit: int | None, offset: int
) -> None:
    """List votes, reviews and other events, oldest first: all, or those of a SOURCE or concept."""
    with cli.open() as memory:
        zone, groups = memory.settings.zone, cli.groups or None
        found = memory.events(source=source, kinds=kinds, group=groups, limit=limit, offset=offset)
    if cli.json:
        show_json([event.to_dict() for event in found])
    elif found:
        show(
            table(
                (
                    e.id,
                    minute(e.time, zone),
                    e.kind,
                    e.source or e.concept,
                    " | ".join(
                        str(x) for x in (e.query, e.rating, e.score, e.note) if x is not None
                    ),
                )
                for e in found
            )
        )


@click.command()
@click.argument("ids", nargs=-1, required=True)
@common
def retract(cli: Common, ids: tuple[str, ...]) -> None:
    """Take back the votes, reviews or other events with these IDS."""
    with cli.open() as memory:
        count = memory.retract(*ids, group=cli.group)
    show_json({"retracted": count}) if cli.json else show(f"Took back {count:,} event(s).")


COMMANDS = [update, forget, events, retract]
