"""What has outlived its own `expires`, or its group's retention period."""

import time

from sqlalchemy import Connection

from sennit.core.config.settings import Settings
from sennit.core.types.sources import Source
from sennit.stores.ledger import dates, queue, sources

DAY_SECONDS = 86_400
EARLY_SHARE = 0.01
"""Erasing rewrites the stores. So when something expires, all that is within this share of the end
of its retention period goes too, or a busy group would be rewritten at every write."""

Owners = set[tuple[str, str]]
"""Groups and sources."""


def expired(db: Connection, settings: Settings, now: float) -> Owners:
    """With the facts that an LLM drew from them."""
    found = dates.expired(db, _retention(settings), now)
    drawn = sources.from_origins(db, (sources.origin_of(*owner) for owner in found))
    return found | {(entry.group, entry.id) for entry in drawn}


def to_erase(db: Connection, settings: Settings) -> Owners:
    now, retention = time.time(), _retention(settings)
    if dates.next_expiry(db, retention) > now:
        return set()
    return dates.expired(db, {g: kept * (1 - EARLY_SHARE) for g, kept in retention.items()}, now)


def find_withheld(db: Connection, settings: Settings) -> tuple[frozenset[tuple[str, str]], float]:
    """What no read may return though a store still has it, and when more will expire."""
    now, retention = time.time(), _retention(settings)
    withheld = queue.items(db, queue.WITHHOLD)
    if (upcoming := dates.next_expiry(db, retention)) <= now:
        withheld |= expired(db, settings, now)
        upcoming = dates.next_expiry(db, retention, after=now)
    return frozenset(withheld), upcoming


def is_over(source: Source, settings: Settings) -> bool:
    """Of a source as its file gives it."""
    now, chosen = time.time(), settings.groups.get(source.group)
    if source.expires and source.expires.timestamp() <= now:
        return True
    if not chosen or not chosen.retention_days or (said := dates.said_at(source)) is None:
        return False
    return said + chosen.retention_days * DAY_SECONDS * (1 - EARLY_SHARE) <= now


def _retention(settings: Settings) -> dates.Retention:
    chosen = settings.groups.items()
    return {group: it.retention_days * DAY_SECONDS for group, it in chosen if it.retention_days}
