"""Putting and deleting items."""

import json
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby

from langgraph.store.base import PutOp
from sqlalchemy import Connection

from sennit.core.errors import InputError
from sennit.core.types.sources import Source
from sennit.indexing import intake
from sennit.indexing.run import Run
from sennit.indexing.upkeep import forgetting
from sennit.memory.items import values
from sennit.memory.items.places import place_of
from sennit.memory.items.text import source_of
from sennit.stores.ledger import events, items, sources
from sennit.stores.ledger.items import Place, Row
from sennit.stores.ledger.sources import Entry

MAX_NAMESPACE_CHARS = 2000
"""As JSON. PostgreSQL cannot index a much longer key."""
OVERDUE_SHARE = 0.01
"""Of its TTL. Erasing rewrites the stores, which a busy one must not do at every write."""
_TICK_SECONDS = 1e-6
"""Between the items of one batch, so that they are listed in its order."""


@dataclass(frozen=True, slots=True)
class Change:
    place: Place
    stored: tuple[Row, Source] | None
    """None deletes."""


def changes_of(
    puts: Iterable[PutOp], fields: Sequence[str], now: datetime, max_bytes: int
) -> list[Change]:
    """Checks them all, before anything is written. For each item, the last one counts."""
    changes = []
    for number, (place, op) in enumerate({place_of(p.namespace, p.key): p for p in puts}.items()):
        if op.value is None:
            changes.append(Change(place, None))
            continue
        row = _row(place, op, now.timestamp() + number * _TICK_SECONDS)
        if len(row.value) > max_bytes:
            raise InputError(f"the value is larger than max_file_bytes ({max_bytes:,}): split it")
        searched = fields if op.index is None else checked_fields(op.index or ())
        changes.append(Change(place, (row, source_of(place, op.value, searched, now))))
    return changes


def checked_fields(fields: object) -> Sequence[str]:
    if not isinstance(fields, list | tuple) or not all(isinstance(f, str) for f in fields):
        raise InputError("name the fields to index in a list, such as ['text'], or pass False")
    return fields


def commit(run: Run, changes: Sequence[Change], now: float) -> None:
    """In one transaction. It erases what is deleted, and what has expired: at once if there are no
    changes, and else when any is overdue."""
    stored = [change.stored for change in changes if change.stored]
    with run.ledger.write() as db:
        expired = items.get(db, items.expired(db, (), now), now=0)
        # An item that is put again starts afresh, and nothing may withhold its new value.
        renewed = expired.keys() & {row.place for row, _ in stored}
        for group, entries in _entries(db, renewed).items():
            events.forget(db, group, (entry.id for entry in entries))
            intake.remove(db, entries)
        leaving = {change.place for change in changes if not change.stored}
        if not changes or any(_is_overdue(row, now) for row in expired.values()):
            leaving |= expired.keys() - renewed
        for group, entries in _entries(db, leaving).items():
            forgetting.remove(db, group, entries)
            run.report.removed += len(entries)
        intake.store(db, ((source, sources.ADDED) for _, source in stored), run.report)
        items.put(db, [row for row, _ in stored])


def _entries(db: Connection, places: Iterable[Place]) -> dict[str, list[Entry]]:
    """By group, of those that exist."""
    return {
        group: found
        for group, own in groupby(sorted(places), key=lambda place: place[0])
        if (found := list(sources.entries(db, group, (name for _, name in own)).values()))
    }


def _is_overdue(row: Row, now: float) -> bool:
    return (row.expires or now) + OVERDUE_SHARE * (row.ttl or 0) <= now


def _row(place: Place, op: PutOp, now: float) -> Row:
    namespace = json.dumps(list(op.namespace))
    if len(namespace) > MAX_NAMESPACE_CHARS:
        raise InputError(f"the namespace passes {MAX_NAMESPACE_CHARS:,} characters: shorten it")
    if op.ttl is not None and not (isinstance(op.ttl, int | float) and 0 <= op.ttl < math.inf):
        raise InputError(f"ttl={op.ttl!r} is not a number of minutes: for no end, pass None")
    ttl = None if op.ttl is None else op.ttl * 60
    expires = None if ttl is None else now + ttl
    return Row(
        *place, namespace, json.dumps(op.key), values.encode(op.value), now, now, ttl, expires
    )
