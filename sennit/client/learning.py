"""Telling Sennit what was read, what helped, and what is remembered."""

import os
from collections.abc import Container, Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from heapq import nsmallest
from pathlib import Path
from typing import Any, cast, get_args

from sqlalchemy import Connection

from sennit.client.base import Base, threaded
from sennit.client.browsing import page_of
from sennit.core.errors import InputError, ModelError
from sennit.core.fields import Moment
from sennit.core.types.chunks import Chunk
from sennit.core.types.events import Card, Event, EventKind, Rating
from sennit.core.types.filters import Scope
from sennit.nodes.pack.hits import whole_hit
from sennit.stores.behavior.event_input import read_event
from sennit.stores.behavior.history import History, Subject
from sennit.stores.behavior.questions import Embedding, judged_query
from sennit.stores.behavior.review_log import read_reviews
from sennit.stores.behavior.schedule import Schedule
from sennit.stores.behavior.standing import why
from sennit.stores.behavior.subjects import attached, passages_of, title_of
from sennit.stores.ledger import vectors
from sennit.text.times import parse_time

PASSAGES_PER_CARD = 3
QUERIES_EMBEDDED_AT_ONCE = 100
"""Of a larger batch, the others are embedded when a search first shares words with them."""


class Learning(Base):
    def feedback(
        self,
        source: str,
        *,
        query: str,
        helpful: bool = True,
        note: str | None = None,
        group: str | None = None,
    ) -> None:
        """Say whether a source, or the hit with this id, helped for a query."""
        kind, chosen = "helpful" if helpful else "unhelpful", self._group(group)
        given = {"kind": kind, "source": source, "query": query, "note": note}
        self._append(chosen, [read_event(given, chosen, self._home.zone)])

    def record(
        self, events: Iterable[Mapping[str, Any]] | Mapping[str, Any], *, group: str | None = None
    ) -> int:
        """Log events, and return how many were new. If one is wrong, none is stored.

        Each has a `kind` (viewed, used, helpful, unhelpful, scored or reviewed) and a `source` or
        `concept`, and may have an `id`, `time`, `query`, `dwell`, `score`, `rating` and `note`.
        """
        chosen, read = self._group(group), []
        several = isinstance(events, Iterable) and not isinstance(events, Mapping | str)
        for number, given in enumerate(events if several else [events], 1):
            try:
                read.append(read_event(given, chosen, self._home.zone))
            except InputError as error:
                raise InputError(f"event {number}: {error}") from None
        return len(self._append(chosen, read))

    def review(
        self,
        source: str,
        rating: Rating | int,
        *,
        at: Moment | None = None,
        note: str | None = None,
        group: str | None = None,
    ) -> Card:
        """Rate how well a source, card or concept was recalled: again, hard, good or easy (1 to 4).
        A `note` says what went wrong."""
        home, chosen = self._home, self._group(group)
        given = {"kind": "reviewed", "source": source, "rating": rating, "time": at, "note": note}
        [event] = self._append(chosen, [read_event(given, chosen, home.zone)])
        with home.behavior.history(chosen) as history:
            subject = history.subject_of(event)
            schedule = cast("Schedule", history.schedule(subject))
            return self._cards(history, {subject: schedule}, datetime.now(UTC))[0]

    def import_reviews(self, path: str | os.PathLike[str], *, group: str | None = None) -> int:
        """Read a CSV of `card_id`, `review_rating` and `review_time`; return how many were new."""
        chosen = self._group(group)
        reviews = read_reviews(Path(path).expanduser(), chosen, self._home.zone)
        return len(self._append(chosen, reviews))

    def due(
        self, *, limit: int = 20, at: Moment | None = None, group: str | Sequence[str] | None = None
    ) -> list[Card]:
        """What to review, weakest first. With `at`, later reviews do not count."""
        if not isinstance(limit, int) or limit < 0:
            raise InputError(f"the limit {limit!r} is not a count: give 0 or more")
        now = datetime.now(UTC) if at is None else parse_time(at, self._home.zone)
        cards = []
        self._home.refresh()
        for name in dict.fromkeys(self._groups(group)):
            with self._home.behavior.history(name) as history:
                with self._home.ledger.read() as db:
                    due = _weakest_due(db, history, now, limit, self._home.withheld)
                cards += self._cards(history, due, now)
        return nsmallest(limit, cards, key=lambda c: (c.retrievability, c.stability, c.name))

    def events(
        self,
        *,
        source: str | None = None,
        kinds: str | Sequence[str] | None = None,
        group: str | Sequence[str] | None = None,
        limit: int | None = None,
        offset: int = 0,
    ) -> list[Event]:
        """Votes, reviews and other events, oldest first: all, or a source's or a concept's."""
        home, page, known = self._home, page_of(limit, offset), get_args(EventKind)
        wanted = {kinds} if isinstance(kinds, str) else set(kinds or known)
        if unknown := wanted.difference(known):
            raise InputError(f"there is no kind {min(unknown)!r}: choose from {', '.join(known)}")
        found: list[Event] = []
        home.refresh()
        for name in dict.fromkeys(self._groups(group)):
            with home.behavior.history(name) as history:
                found += history.events.values() if source is None else history.about(source)
        shown = (e for e in found if e.kind in wanted and (e.group, e.source) not in home.withheld)
        return sorted(shown, key=lambda event: event.time)[page]

    def retract(self, *ids: str, group: str | None = None) -> int:
        """Take back the events with these ids, as if they had never been. All or none."""
        if not ids or not all(isinstance(event, str) for event in ids):
            raise InputError("give the ids of the events to take back, as `events` lists them")
        return self._home.behavior.retract(self._group(group), ids)

    aevents = threaded(events)
    aretract = threaded(retract)
    afeedback = threaded(feedback)
    arecord = threaded(record)
    areview = threaded(review)
    aimport_reviews = threaded(import_reviews)
    adue = threaded(due)

    def _append(self, group: str, read: Sequence[Event]) -> list[Event]:
        home = self._home
        with home.behavior.history(group) as history, home.ledger.read() as db:
            fresh = attached(db, history, [e for e in read if e.id not in history.events])
        stored = home.behavior.append(group, fresh) if fresh else []
        if queries := list(dict.fromkeys(filter(None, map(judged_query, stored)))):
            # The events are safe. A search embeds what it finds missing.
            with suppress(ModelError):
                self._embed(group, queries[-QUERIES_EMBEDDED_AT_ONCE:])
        return stored

    def _embed(self, group: str, queries: Sequence[str]) -> None:
        """Now, while the vector from the search that led to the feedback is still in memory."""
        home = self._home
        home.refresh()
        space = home.vector_sets.primary(group)
        with home.ledger.read() as db:
            in_use = space is not None and vectors.has_model(db, space.model)
        if space and in_use:
            using = Embedding(space.model, partial(home.models.query_vector, space.name))
            home.behavior.embed(group, queries, using)

    def _cards(
        self, history: History, schedules: Mapping[Subject, Schedule], now: datetime
    ) -> list[Card]:
        with self._home.ledger.read() as db:
            passages = passages_of(db, history, schedules)
        self._home.refresh()
        admits = Scope((history.group,), withheld=self._home.withheld).admits
        passages = {subject: list(filter(admits, held)) for subject, held in passages.items()}
        now = now.astimezone(self._home.zone)
        return [_card(history, s, schedule, passages[s], now) for s, schedule in schedules.items()]


def _weakest_due(
    db: Connection,
    history: History,
    now: datetime,
    limit: int,
    withheld: Container[tuple[str, str]],
) -> dict[Subject, Schedule]:
    due = [
        (subject, schedule)
        for subject in sorted(history.studied(), key=history.name)
        if (history.group, subject.key) not in withheld
        and (schedule := history.schedule(subject, now))
        and schedule.card.due <= now
    ]
    # A card that was taken out of its file would be due for ever.
    held = passages_of(db, history, [subject for subject, _ in due if subject.card])
    due = [pair for pair in due if held.get(pair[0], True)]
    return dict(
        nsmallest(limit, due, key=lambda s: (s[1].retrievability(now), s[1].card.stability))
    )


def _card(
    history: History, subject: Subject, schedule: Schedule, passages: Sequence[Chunk], now: datetime
) -> Card:
    card, name = schedule.card, history.name(subject)
    title = title_of(history, subject, passages)
    return Card(
        name=name,
        group=history.group,
        source=subject.key if subject.is_source else None,
        concept=None if subject.is_source and title == name else title,
        state=cast("Any", card.state.name.lower()),
        step=card.step,
        stability=card.stability or 0.0,
        difficulty=card.difficulty or 0.0,
        retrievability=schedule.retrievability(now),
        due=card.due,
        last_review=schedule.last_review,
        reviews=schedule.reviews,
        passages=tuple(map(whole_hit, passages[:PASSAGES_PER_CARD])),
        study=why(history, subject, now),
    )
