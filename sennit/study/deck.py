"""A group's cards: those that are due, those still to come, and how each stands."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from heapq import nsmallest
from typing import Any, cast

from sennit.core.types.chunks import Chunk
from sennit.core.types.events import Card
from sennit.core.types.filters import Scope
from sennit.home import Home
from sennit.nodes.pack.hits import whole_hit
from sennit.stores.behavior.history import History, Subject
from sennit.stores.behavior.schedule import Schedule, as_given
from sennit.stores.behavior.standing import why
from sennit.stores.behavior.subjects import passages_of, title_of

PASSAGES_PER_CARD = 3

Scheduled = tuple[Subject, Schedule]


def due(home: Home, history: History, now: datetime, limit: int) -> list[Card]:
    """Weakest first."""
    found = _still_held(home, history, (s for s in _all(history, now) if s[1].card.due <= now))
    weakest = nsmallest(limit, found, key=lambda s: (s[1].retrievability(now), _stability(s[1])))
    return cards(home, history, dict(weakest), now)


def upcoming(home: Home, history: History, now: datetime, limit: int) -> list[Card]:
    """Soonest first."""
    found = _still_held(home, history, (s for s in _all(history, now) if s[1].card.due > now))
    return cards(home, history, dict(nsmallest(limit, found, key=lambda s: s[1].card.due)), now)


def cards(
    home: Home, history: History, schedules: Mapping[Subject, Schedule], now: datetime
) -> list[Card]:
    with home.ledger.read() as db:
        passages = passages_of(db, history, schedules)
    home.refresh()
    admits, now = Scope((history.group,), withheld=home.withheld).admits, now.astimezone(home.zone)
    return [
        _card(history, subject, schedule, list(filter(admits, passages[subject])), now)
        for subject, schedule in schedules.items()
    ]


def _all(history: History, now: datetime) -> list[Scheduled]:
    subjects = sorted(history.studied(), key=history.name)
    return [(s, schedule) for s in subjects if (schedule := history.schedule(s, now))]


def _still_held(home: Home, history: History, scheduled: Iterable[Scheduled]) -> list[Scheduled]:
    """A card that was taken out of its file would be due for ever."""
    shown = [pair for pair in scheduled if (history.group, pair[0].key) not in home.withheld]
    with home.ledger.read() as db:
        held = passages_of(db, history, [subject for subject, _ in shown if subject.card])
    return [pair for pair in shown if held.get(pair[0], True)]


def _stability(schedule: Schedule) -> float:
    return schedule.card.stability or 0.0


def _card(
    history: History, subject: Subject, schedule: Schedule, passages: Sequence[Chunk], now: datetime
) -> Card:
    card, name, last = schedule.card, history.name(subject), schedule.last
    title = title_of(history, subject, passages)
    return Card(
        name=name,
        group=history.group,
        source=subject.key if subject.is_source else None,
        concept=None if subject.is_source and title == name else title,
        state=cast("Any", card.state.name.lower()) if last else "new",
        step=card.step,
        stability=_stability(schedule),
        difficulty=card.difficulty or 0.0,
        retrievability=schedule.retrievability(now),
        due=card.due,
        last_review=last.time if last else None,
        reviews=schedule.reviews,
        passages=tuple(map(whole_hit, passages[:PASSAGES_PER_CARD])),
        study=why(history, subject, now),
        last_rating=as_given(last).rating if last else None,
        intervals=schedule.intervals(datetime.now(UTC)),
    )
