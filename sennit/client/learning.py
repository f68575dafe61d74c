"""Telling Sennit what was read, what helped, and what is remembered."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from heapq import nsmallest
from pathlib import Path
from typing import Any, cast, get_args

from sennit.client.base import Base, threaded
from sennit.client.browsing import page_of
from sennit.core.errors import InputError, ModelError
from sennit.core.fields import Moment
from sennit.core.types.events import Activity, Card, Event, EventKind, Rating
from sennit.home import Home
from sennit.stores.behavior.event_input import read_event
from sennit.stores.behavior.history import History, Subject
from sennit.stores.behavior.questions import Embedding, judged_query
from sennit.stores.behavior.review_log import read_reviews
from sennit.stores.behavior.schedule import as_given
from sennit.stores.behavior.subjects import attached
from sennit.stores.ledger.modelled import vectors
from sennit.study import deck
from sennit.study.activity import described
from sennit.study.naming import attached_by_path
from sennit.text.terms import fold
from sennit.text.times import parse_time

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
        self._append_one(chosen, read_event(given, chosen, self._home.zone))

    def record(
        self, events: Iterable[Mapping[str, Any]] | Mapping[str, Any], *, group: str | None = None
    ) -> int:
        """Log events, and return how many were new. If one is wrong, none is stored.

        Each has a `kind` (viewed, used, helpful, unhelpful, scored, reviewed or queued) and a
        `source` or `concept`. It may have an `id`, `time`, `query`, `dwell`, `score`, `rating` and
        `note`.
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
        [event] = self._append_one(chosen, read_event(given, chosen, home.zone))
        with home.behavior.history(chosen) as history:
            return cast("Card", self._card(history, history.subject_of(event)))

    def import_reviews(self, path: str | os.PathLike[str], *, group: str | None = None) -> int:
        """Read a CSV of `card_id`, `review_rating` and `review_time`; return how many were new."""
        chosen = self._group(group)
        reviews = read_reviews(Path(path).expanduser(), chosen, self._home.zone)
        return len(self._append(chosen, reviews))

    def learn(self, source: str, *, group: str | None = None) -> Card:
        """Queue a source, card or concept for its first review. One that has a card keeps it."""
        chosen = self._group(group)
        if card := self.card(source, group=chosen):
            return card
        self._append_one(chosen, self._queued(source, chosen))
        return cast("Card", self.card(source, group=chosen))

    def card(self, source: str, *, group: str | None = None) -> Card | None:
        """How a source, card or concept stands. None unless it was queued or reviewed."""
        home, chosen = self._home, self._group(group)
        with home.behavior.history(chosen) as history:
            with home.ledger.read() as db:
                event = attached_by_path(db, history, self._queued(source, chosen))
            return self._card(history, history.subject_of(event))

    def due(
        self, *, limit: int = 20, at: Moment | None = None, group: str | Sequence[str] | None = None
    ) -> list[Card]:
        """What to review, weakest first. With `at`, later reviews do not count."""
        cards = self._chosen(deck.due, limit, at, group)
        return nsmallest(limit, cards, key=lambda c: (c.retrievability, c.stability, c.name))

    def upcoming(
        self, *, limit: int = 20, at: Moment | None = None, group: str | Sequence[str] | None = None
    ) -> list[Card]:
        """The cards that are not due yet, soonest first."""
        cards = self._chosen(deck.upcoming, limit, at, group)
        return nsmallest(limit, cards, key=lambda card: (card.due, card.name))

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
        return list(map(as_given, sorted(shown, key=lambda event: event.time)[page]))

    def activity(
        self,
        *,
        kinds: str | Sequence[str] | None = None,
        query: str | None = None,
        group: str | None = None,
        limit: int | None = 100,
        offset: int = 0,
    ) -> list[Activity]:
        """Events, latest first, each with the title and passage of what it is about. With `query`,
        only those for that query, whatever its case and spacing."""
        chosen, page = self._group(group), page_of(limit, offset)
        found = self.events(kinds=kinds, group=chosen)[::-1]
        if query is not None:
            asked = fold(query).split()
            found = [event for event in found if event.query and fold(event.query).split() == asked]
        with self._home.behavior.history(chosen) as history:
            return described(self._home, history, found[page])

    def retract(self, *ids: str, group: str | None = None) -> int:
        """Erase the events with these ids, as if they had never been. All or none."""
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
    aupcoming = threaded(upcoming)
    alearn = threaded(learn)
    acard = threaded(card)
    aactivity = threaded(activity)

    def _queued(self, source: str, group: str) -> Event:
        return read_event({"kind": "queued", "source": source}, group, self._home.zone)

    def _card(self, history: History, subject: Subject) -> Card | None:
        if not (schedule := history.schedule(subject)):
            return None
        return deck.cards(self._home, history, {subject: schedule}, datetime.now(UTC))[0]

    def _chosen(
        self,
        choose: Callable[[Home, History, datetime, int], list[Card]],
        limit: int,
        at: Moment | None,
        group: str | Sequence[str] | None,
    ) -> list[Card]:
        if not isinstance(limit, int) or limit < 0:
            raise InputError(f"the limit {limit!r} is not a count: give 0 or more")
        home, cards = self._home, []
        now = datetime.now(UTC) if at is None else parse_time(at, home.zone)
        home.refresh()
        for name in dict.fromkeys(self._groups(group)):
            with home.behavior.history(name) as history:
                cards += choose(home, history, now, limit)
        return cards

    def _append(self, group: str, read: Sequence[Event]) -> list[Event]:
        home = self._home
        with home.behavior.history(group) as history, home.ledger.read() as db:
            fresh = attached(db, history, [e for e in read if e.id not in history.events])
        return self._store(group, fresh)

    def _append_one(self, group: str, event: Event) -> list[Event]:
        """A person names its source, perhaps by a path."""
        with self._home.behavior.history(group) as history, self._home.ledger.read() as db:
            event = attached_by_path(db, history, event)
        return self._store(group, [event])

    def _store(self, group: str, fresh: Sequence[Event]) -> list[Event]:
        stored = self._home.behavior.append(group, fresh) if fresh else []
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
