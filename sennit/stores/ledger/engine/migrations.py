"""The format's version, and the numbered steps that bring an older ledger up to it."""

from collections.abc import Callable

from sqlalchemy import Connection, delete, insert, inspect, select, update

from sennit.core.errors import StoreError
from sennit.models.hub import first_listed, floating_repo
from sennit.stores.ledger import dates, queue, schema, sources
from sennit.stores.ledger.engine.statements import batches
from sennit.stores.ledger.schema import commits, counters, metadata, spaces


def _to_format_2(db: Connection) -> None:
    metadata.create_all(db)
    _note_dates(db)
    _note_commits(db)


def _note_dates(db: Connection) -> None:
    for group in sources.count_by_group(db):
        for batch in batches(sources.in_group(db, group), 500):
            bodies = sources.get(db, group, (entry.id for entry in batch))
            dates.put(db, ((bodies[e.id], e.created, e.origin == sources.ADDED) for e in batch))


def _note_commits(db: Connection) -> None:
    """Format 1 embedded with whichever commit this machine had listed first."""
    for model, name in {row.model: row.name for row in db.execute(select(spaces))}.items():
        if (repo := floating_repo(name)) and (commit := first_listed(repo)):
            db.execute(insert(commits).values(model=model, commit=commit))


def _to_format_3(db: Connection) -> None:
    """Chunks, LanceDB and the graph have new forms, so they are made again. Vectors stay."""
    schema.chunks.drop(db)
    metadata.create_all(db)
    db.exec_driver_sql("DROP INDEX IF EXISTS sources_by_family")
    for index in schema.sources.indexes:
        index.create(db, checkfirst=True)
    db.execute(delete(schema.terms))
    queue.cancel(db, queue.COUNT)
    queue.remake_everything(db, list(sources.count_by_group(db)))
    queue.request(db, queue.UPGRADE)


MIGRATIONS: list[Callable[[Connection], None]] = [_to_format_2, _to_format_3]
"""The first takes format 1 to 2, the second 2 to 3. Released ones never change."""


def current_format() -> int:
    return len(MIGRATIONS) + 1


def stored_format(db: Connection) -> int | None:
    """None for an empty database. Refuses a format that this version does not know."""
    if not inspect(db).has_table(counters.name):
        return None
    found: int = db.execute(
        select(counters.c.value).where(counters.c.name == "format")
    ).scalar_one()
    check_format(found)
    return found


def check_format(found: int) -> None:
    if found > current_format():
        raise StoreError(
            f"this home has format {found}, and this version of Sennit reads up to "
            f"{current_format()}: upgrade Sennit. Nothing was changed"
        )


def migrate(db: Connection) -> None:
    found = stored_format(db)
    if found is None:
        metadata.create_all(db)
        first = {"format": current_format(), "revision": 0, "generation": 0, "writer": 0}
        db.execute(insert(counters), [{"name": n, "value": value} for n, value in first.items()])
        return
    for step in MIGRATIONS[found - 1 :]:
        step(db)
    db.execute(update(counters).where(counters.c.name == "format").values(value=current_format()))
