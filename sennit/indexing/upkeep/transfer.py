"""Export and import of the ledger's tables that cannot be rebuilt."""

import base64
import json
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from itertools import groupby
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, Select, Table, delete, select

from sennit.core.config.options import check_group
from sennit.core.config.settings import Settings
from sennit.core.types.events import Event
from sennit.core.types.filters import group_key
from sennit.core.types.reports import IndexReport
from sennit.indexing.run import Run
from sennit.indexing.upkeep import archive, expiry
from sennit.models import is_hosted
from sennit.stores.ledger import Ledger, events, queue, schema, sources
from sennit.stores.ledger.derived import listings
from sennit.stores.ledger.engine.statements import batches, upsert
from sennit.stores.ledger.modelled import spaces, vectors
from sennit.stores.ledger.sources import Entry

ROWS_PER_BATCH = 500
INTEGER_BITS = 64
TABLES = {table.name: table for table in schema.KEPT}

Row = dict[str, Any]


def export(
    ledger: Ledger,
    path: Path,
    groups: Sequence[str] | None,
    settings: Settings,
    *,
    all_vectors: bool,
) -> dict[str, int]:
    """Returns the rows written, by table. Writers need not wait for it."""
    counts = Counter(dict.fromkeys(TABLES, 0))

    def lines(db: Connection) -> Iterator[archive.Line]:
        models = [s.model for s in spaces.load(db) if all_vectors or is_hosted(s.name)]
        expired = expiry.expired(db, settings, time.time())
        for table in schema.KEPT:
            if groups is not None and table in (schema.usage, schema.api_keys):
                continue
            query = _exported(table, groups, models).execution_options(yield_per=ROWS_PER_BATCH)
            for row in db.execute(query).mappings():
                owner = row["id"] if table is schema.sources else row.get("source")
                if (row.get("group"), owner) in expired:
                    continue
                counts[table.name] += 1
                yield {"table": table.name, "row": {k: _plain(k, v) for k, v in row.items()}}

    with ledger.snapshot() as db:
        archive.write(path, lines(db))
    return dict(counts)


def load(run: Run, path: Path) -> None:
    """Merge an export into the ledger, in one transaction, and queue the work that it causes."""
    with run.ledger.write() as db:
        fresh = db.scalar(select(schema.sources.c.id).limit(1)) is None
        done, others = 0, set[str]()
        rows = (_checked(path, line) for line in archive.read(path))
        for table, section in groupby(rows, key=lambda pair: pair[0]):
            if table is schema.spaces:
                _merge_spaces(db, [row for _, row in section], run.report, fresh=fresh)
                continue
            if table is schema.commits:
                others = _merge_commits(db, [row for _, row in section], run.report)
                continue
            kept = (
                r for _, r in section if table is not schema.vectors or r["model"] not in others
            )
            for batch in batches(kept, ROWS_PER_BATCH):
                done += len(batch)
                run.progress("Importing", done, done)
                _merge(db, table, batch, run.report)


def _exported(table: Table, groups: Sequence[str] | None, models: Sequence[str]) -> Select[Any]:
    order = (table.c.group, table.c.sequence) if table is schema.events else table.primary_key
    query = select(table).order_by(*order)
    if table is schema.commits:
        return query.where(table.c.model.in_(models))
    if table is schema.vectors:
        names = [name for model in models for name in vectors.names_of(model)]
        query = query.where(table.c.model.in_(names))
        theirs = select(schema.chunks.c.vector_key).where(schema.chunks.c.group.in_(groups or ()))
        common = table.c.model.in_([vectors.of_centres(model) for model in models])
        return query if groups is None else query.where(table.c.key.in_(theirs) | common)
    if groups is None:
        return query
    if table is schema.tombstones:
        return query.where(table.c.wall.in_([group_key(group) for group in groups]))
    shared = [spaces.WHOLE_HOME] if table is schema.spaces else []
    return query.where(table.c.group.in_([*groups, *shared]))


def _plain(column: str, value: Any) -> Any:
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    return json.loads(value) if column == "body" else value


def _checked(path: Path, line: archive.Line) -> tuple[Table, Row]:
    try:
        table = TABLES[line["table"]]
        row = {column.name: _stored(column, line["row"].get(column.name)) for column in table.c}
        if "group" in row and table is not schema.spaces:
            check_group(row["group"])
        if table is schema.sources:
            source = sources.decode(row["body"])
            if (source.group, source.id) != (row["group"], row["id"]):
                raise ValueError(f"the source {row['id']!r} has another's body")
            row["body"] = sources.encode(source)
        elif table is schema.events:
            _event(row)
    except (KeyError, TypeError, ValueError, AttributeError, OverflowError) as error:
        raise archive.damaged(path, f"a row is wrong: {str(error).splitlines()[0]}") from None
    return table, row


def _stored(column: Any, value: Any) -> Any:
    kind = column.type.python_type
    if column.name == "body":
        return json.dumps(value)
    if kind is bytes:
        return base64.b64decode(value, validate=True)
    fits = isinstance(value, int | float if kind is float else kind)
    if not fits and not (value is None and column.nullable):
        raise TypeError(f"{column} is not of type {kind.__name__}")
    if isinstance(value, int) and value.bit_length() >= INTEGER_BITS:
        raise ValueError(f"{column} is too large")
    return value


def _merge(db: Connection, table: Table, rows: list[Row], report: IndexReport) -> None:
    if table is schema.usage:
        _merge_usage(db, rows)
    elif table in (schema.api_keys, schema.tombstones):
        upsert(db, table, rows)
    elif table is schema.vectors:
        used = {name for space in spaces.load(db) for name in vectors.names_of(space.model)}
        upsert(db, table, [row for row in rows if row["model"] in used])
        queue.add(db, queue.SWEEP, "", (row["key"] for row in rows))
    else:
        for group, run in groupby(rows, key=lambda row: row["group"]):
            _merge_group(db, table, group, list(run), report)


def _merge_group(
    db: Connection, table: Table, group: str, rows: list[Row], report: IndexReport
) -> None:
    if table is schema.sources:
        _merge_sources(db, group, rows, report)
    elif table is schema.events:
        events.append(db, group, [_event(row) for row in rows])
    else:
        upsert(db, table, rows, replace=[c.name for c in table.c if not c.primary_key])
    if table in (schema.roots, schema.files, schema.sources):
        listings.clear(db)
    if table is schema.answers:
        answered = sources.entries(db, group, {row["source"] for row in rows})
        queue.add(db, queue.CHUNK, group, (entry.family for entry in answered.values()))


def _merge_sources(db: Connection, group: str, rows: list[Row], report: IndexReport) -> None:
    known = sources.entries(db, group, (row["id"] for row in rows))
    changed = []
    for row in rows:
        entry, old = _entry(row), known.get(row["id"])
        if old is None:
            report.added += 1
        elif old.hash == entry.hash:
            report.unchanged += 1
        else:
            report.updated += 1
        if entry != old:
            changed.append(row)
    sources.put(db, [(_entry(row), sources.decode(row["body"])) for row in changed])
    former = [known[row["id"]].family for row in changed if row["id"] in known]
    queue.add(db, queue.CHUNK, group, [*former, *(row["family"] for row in changed)])
    queue.add(db, queue.NAME, group, (row["id"] for row in changed))


def _entry(row: Row) -> Entry:
    return Entry(*(row[name] for name in Entry.__slots__))


def _event(row: Row) -> Event:
    fields = {name: row[name] for name in Event.__slots__ if name != "time"}
    return Event(time=datetime.fromtimestamp(row["time"], UTC), **fields)


def _merge_commits(db: Connection, rows: list[Row], report: IndexReport) -> set[str]:
    """Returns the models whose vectors came from another commit than this home's."""
    used = {space.model for space in spaces.load(db)}
    theirs = {row["model"]: row["commit"] for row in rows if row["model"] in used}
    spaces.note_commits(db, theirs)
    ours = spaces.load_commits(db)
    others = {model for model, commit in theirs.items() if ours[model] != commit}
    report.warnings += [
        f"the vectors of {model} came from another commit of it, so they are made anew"
        for model in sorted(others)
    ]
    return {name for model in others for name in vectors.names_of(model)}


def _merge_usage(db: Connection, rows: list[Row]) -> None:
    """The larger total stands. Adding them would count a second import twice."""
    calls = {row.model: row.calls for row in db.execute(select(schema.usage))}
    larger = [row for row in rows if row["calls"] > calls.get(row["model"], 0)]
    upsert(db, schema.usage, larger, replace=[c.name for c in schema.usage.c if not c.primary_key])


def _merge_spaces(db: Connection, rows: list[Row], report: IndexReport, *, fresh: bool) -> None:
    """An empty home takes the export's vector sets. Any other keeps its own."""
    if fresh:
        db.execute(delete(schema.spaces))
        upsert(db, schema.spaces, rows)
        return
    ours = {space.model for space in spaces.load(db)}
    report.warnings += [
        f"the vectors of {name} were left out: run `sennit migrate` with it, and import again"
        for name in sorted({row["name"] for row in rows if row["model"] not in ours})
    ]
