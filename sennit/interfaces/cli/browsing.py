"""`sennit list`, `get`, `about` and `status`."""

from collections.abc import Iterable
from datetime import datetime, tzinfo
from typing import TYPE_CHECKING, Any

import click

from sennit.core.lines import one_line
from sennit.interfaces.cli.common import Common, common
from sennit.interfaces.cli.output import show, show_json, table, warn
from sennit.interfaces.cli.search_flags import match_flags, options_from

if TYPE_CHECKING:
    from sennit.core.types.reports import SourceInfo


@click.command("list")
@click.option("--limit", type=click.IntRange(min=0), help="The most sources to list.")
@click.option("--offset", type=click.IntRange(min=0), default=0, help="How many to pass over.")
@match_flags
@common
def list_sources(cli: Common, limit: int | None, offset: int, **flags: Any) -> None:
    """List the stored sources, oldest first."""
    with cli.browse() as memory:
        match, zone = options_from(flags).get("filter"), memory.settings.zone
        sources = memory.list(group=cli.groups or None, filter=match, limit=limit, offset=offset)
    if cli.json:
        show_json([source.to_dict() for source in sources])
    elif sources:
        show(listing(sources, zone))


def listing(sources: "Iterable[SourceInfo]", zone: tzinfo) -> str:
    return table(
        (
            s.source,
            s.kind,
            minute(s.time, zone),
            s.speaker or "",
            ": ".join(filter(None, (s.title, s.opening))),
        )
        for s in sources
    )


def minute(time: datetime | None, zone: tzinfo) -> str:
    return f"{time.astimezone(zone):%Y-%m-%d %H:%M}" if time else ""


@click.command()
@click.argument("source")
@common
def get(cli: Common, source: str) -> None:
    """Print a SOURCE, or the hit with that id, in full."""
    with cli.browse() as memory:
        document = memory.get(source, group=cli.groups or None)
    if cli.json:
        show_json(document.to_dict())
    elif document.kind == "record" and document.speaker:
        show(f"{one_line(document.speaker)}: {document.text}")
    else:
        show(document.text)


@click.command()
@common
def status(cli: Common) -> None:
    """Show what the home holds, what was skipped, and what is still to do."""
    with cli.browse() as memory:
        found = memory.status(group=cli.groups or None)
    warn(found.warnings)
    if cli.json:
        show_json(found.to_dict())
        return
    rows = [
        ("Home", f"{found.home} (format {found.format})"),
        ("Sources", f"{found.sources:,} in {len(found.groups):,} group(s)"),
        ("Chunks", f"{found.chunks:,}"),
        (
            "Graph",
            "unknown"
            if found.edges is None
            else f"{found.entities:,} entities, {found.edges:,} edges",
        ),
        ("Events", f"{found.events:,}"),
        ("Embedder", found.embedder),
        *(("Other vectors", name) for name in found.vector_sets if name != found.embedder),
        *(("Pending", f"{step}: {count:,}") for step, count in found.pending.items()),
        *(("Skipped", f"{file.source}: {file.reason}") for file in found.skipped),
    ]
    if found.spending.calls:
        rows.append(
            ("Spent", f"${found.spending.cost:.4f} on {found.spending.calls:,} hosted calls")
        )
    show(table(rows))


@click.command()
@click.option("--limit", type=click.IntRange(min=0), help="The most statements to list.")
@common
def about(cli: Common, limit: int | None) -> None:
    """List what people have said of themselves, in their own words."""
    with cli.open() as memory:
        said, zone = memory.about(group=cli.groups or None, limit=limit), memory.settings.zone
    if cli.json:
        show_json([statement.to_dict() for statement in said])
    elif not said:
        warn(["nobody has said anything of themselves in this group"])
    for it in () if cli.json else said:
        day = f"{it.time.astimezone(zone):%Y-%m-%d} " if it.time else ""
        show(one_line(f"{day}{it.speaker}: {it.text} ({it.source})"))


COMMANDS = [list_sources, get, about, status]
