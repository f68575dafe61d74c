"""Reviews that a file implies: a card's new colour, and the schedule that a plug-in wrote."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from uuid import uuid4

from sqlalchemy import Connection

from sennit.core.config.settings import Study
from sennit.core.ids import digest
from sennit.core.types.cards import Mark
from sennit.core.types.events import Event
from sennit.core.types.sources import Source
from sennit.stores.behavior.history import CARD_PREFIX
from sennit.stores.behavior.schedule import SCHEDULED
from sennit.stores.ledger import events, sources

COLORED = "colored:"
"""Begins the id of a review that a colour made. A digest of the card's id follows."""


def log_marks(db: Connection, group: str, read: Sequence[Source], study: Study) -> None:
    """Call it before the sources are stored, while the ledger still has their last colours."""
    if not (marked := [source for source in read if source.marks]):
        return
    named = {m.about["source"] for s in marked for m in s.marks if m.about and "source" in m.about}
    existing = {None, *sources.entries(db, group, named), *(source.id for source in read)}
    stored = sources.get(db, group, (source.id for source in marked))
    logged = {_key(e): e for kind in (COLORED, SCHEDULED) for e in events.named(db, group, kind)}
    new = []
    for source in marked:
        before = {m.card: m.color for m in stored[source.id].marks} if source.id in stored else None
        for mark in source.marks:
            event = _review(group, source, mark, study)
            if event and event.source in existing and _is_news(event, mark, before, logged):
                new.append(event)
    events.append(db, group, new)


def _review(group: str, source: Source, mark: Mark, study: Study) -> Event | None:
    about = mark.about or {"source": source.id, "card": mark.card or ""}
    now = datetime.now(UTC)
    event = Event(
        uuid4().hex,
        group,
        "reviewed",
        min(now, source.modified or now),
        source=about.get("source"),
        chunk=CARD_PREFIX + about["card"] if about.get("card") else None,
        concept=about.get("concept"),
    )
    if mark.due:
        time = mark.due.astimezone(UTC) - timedelta(days=mark.interval)
        return replace(event, id=f"{SCHEDULED}{mark.interval}:{event.id}", time=time, rating="good")
    rating = (study.board_colors if mark.about else study.colors).get(mark.color or "")
    name = f"{COLORED}{digest(mark.card)}:{event.id}"
    return replace(event, id=name, rating=rating) if rating else None


def _key(event: Event) -> tuple[object, ...]:
    """Ids cannot tell what is logged, since a file's events follow it to a new name."""
    day = round(event.time.timestamp() / 86_400) if event.id.startswith(SCHEDULED) else None
    return event.id.rpartition(":")[0], event.source, event.chunk, day


def _is_news(
    event: Event,
    mark: Mark,
    before: Mapping[str | None, str | None] | None,
    logged: Mapping[tuple[object, ...], Event],
) -> bool:
    if (last := logged.get(_key(event))) is None:
        return True
    if mark.due:
        return False
    return last.rating != event.rating if before is None else before.get(mark.card) != mark.color
