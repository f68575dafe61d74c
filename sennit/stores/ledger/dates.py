"""The times by which sources are listed, and by which they expire."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, bindparam, delete, func, select, true

from sennit.core.types.filters import FOREVER
from sennit.core.types.sources import Source
from sennit.stores.ledger.engine.statements import batches, upsert
from sennit.stores.ledger.schema import dates

Retention = Mapping[str, float]
"""Seconds, by group."""

_SAID = frozenset({"record", "conversation", "message"})
_Clock = tuple[ColumnElement[float], float, ColumnElement[bool]]
"""A time, how long after it a source expires, and which sources that holds for."""


def said_at(source: Source) -> float | None:
    """The last time in a record or a conversation. A document's or a fact's date tells what it is
    about, not how long it has been kept."""
    times = (source.time, *(block.time for block in source.blocks)) if source.kind in _SAID else ()
    return max((time.timestamp() for time in times if time), default=None)


def put(db: Connection, stored: Iterable[tuple[Source, float, bool]]) -> None:
    """Each source with its time of arrival, and whether it was added rather than read."""
    rows = [
        {
            "group": source.group,
            "source": source.id,
            "time": shown.timestamp() if (shown := source.time or source.modified) else arrived,
            "aged": arrived if (said := said_at(source)) is None and added else said,
            "expires": source.expires and source.expires.timestamp(),
        }
        for source, arrived, added in stored
    ]
    upsert(db, dates, rows, replace=("time", "aged", "expires"))


def remove(db: Connection, group: str, ids: Iterable[str]) -> None:
    for part in batches(ids):
        db.execute(delete(dates).where(dates.c.group == group, dates.c.source.in_(part)))


def expired(db: Connection, retention: Retention, now: float) -> set[tuple[str, str]]:
    owners = select(dates.c.group, dates.c.source)
    return {
        (group, source)
        for time, period, these in _clocks(retention)
        for group, source in db.execute(owners.where(these, time <= now - period))
    }


def next_expiry(db: Connection, retention: Retention, after: float | None = None) -> float:
    """Infinite if nothing is to expire."""
    found = math.inf
    for time, period, these in _clocks(retention):
        later = -FOREVER if after is None else after - period
        if (first := db.scalar(_first(time, these), {"later": later})) is not None:
            found = min(found, first + period)
    return found


@lru_cache(maxsize=8)
def _first(time: ColumnElement[float], these: ColumnElement[bool]) -> Select[Any]:
    return select(func.min(time)).where(these, time > bindparam("later"))


def _clocks(retention: Retention) -> Iterator[_Clock]:
    yield dates.c.expires, 0.0, true()
    by_period = defaultdict(list)
    for group, period in retention.items():
        by_period[period].append(group)
    for period, groups in by_period.items():
        yield dates.c.aged, period, dates.c.group.in_(groups)
