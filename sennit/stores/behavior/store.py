"""The event log, as a store that searches can ask."""

import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress

from sennit.core.cache import Cache
from sennit.core.config.settings import Study
from sennit.core.errors import ModelError, NotFoundError, StoreError
from sennit.core.ids import digest
from sennit.core.types.events import Event
from sennit.models.protocols import Vectors
from sennit.stores.behavior.history import History
from sennit.stores.behavior.questions import Embedding
from sennit.stores.behavior.subjects import pages_of
from sennit.stores.ledger import Ledger, events, queue, shown
from sennit.stores.ledger.modelled import vectors

GROUPS_IN_MEMORY = 256


class BehaviorStore:
    def __init__(self, ledger: Ledger, study: Study | None = None) -> None:
        self._study = study or Study()
        self._ledger = ledger
        self._histories: Cache[History] = Cache(GROUPS_IN_MEMORY)
        self._opening = threading.Lock()

    def append(self, group: str, new: Sequence[Event]) -> list[Event]:
        """Store the events whose ids are new, and return them."""
        with self._ledger.write() as db:
            return events.append(db, group, new)

    def retract(self, group: str, ids: Sequence[str]) -> int:
        """Their words leave the disk. Only the ledger has them, so no writer is waited for."""
        receipt = [digest("retracted", group, *ids)]
        with self._ledger.write() as db:
            leaving = events.get(db, group, set(ids))
            if unknown := set(ids) - {event.id for event in leaving}:
                raise NotFoundError(
                    f"there is no event {min(unknown)[:200]!r} in group {group!r}; "
                    "`sennit events` shows them"
                )
            events.remove(db, group, ids)
            # A prompt may have held a note, under its source's or its concept's name.
            shown.forget(db, group, {e.source or e.concept or "" for e in leaving if e.note})
            # As in `forget`, PostgreSQL is rewritten only by a purge.
            erases = self._ledger.is_file and any(
                e.query or e.note or not e.source for e in leaving
            )
            if erases:  # If this process dies, the next write does it.
                queue.add(db, queue.ERASE, "", receipt)
        if erases:
            self._ledger.scrub()
            with self._ledger.write() as db:
                queue.finish(db, queue.ERASE, "", receipt)
        return len(leaving)

    @contextmanager
    def history(self, group: str, revision: int | None = None) -> Iterator[History]:
        """The group's log as of that revision of the ledger or later; by default, the latest."""
        with self._opening:
            if (history := self._histories.get(group)) is None:
                history = History(group, self._study)
                self._histories.put(group, history)
        with history.lock:
            if revision is None or revision > history.revision:
                self._catch_up(history)
            yield history

    def stored_vectors(self, group: str, model: str, queries: Sequence[str]) -> dict[str, Vectors]:
        by_key = {events.query_key(group, query): query for query in queries}
        with self._ledger.read() as db:
            return {by_key[key]: vector for key, vector in vectors.get(db, model, by_key).items()}

    def embed(self, group: str, queries: Sequence[str], using: Embedding) -> dict[str, Vectors]:
        """Each is paid for once. Those that the model fails on are left for another time."""
        known, made = self.stored_vectors(group, using.model, queries), {}
        with suppress(ModelError):
            for query in queries:
                if query not in known:
                    made[query] = using.embed(query)
        if made:
            self._keep(group, using.model, made)
        return known | made

    def _keep(self, group: str, model: str, made: Mapping[str, Vectors]) -> None:
        # A home that cannot be written to can still be searched.
        with suppress(StoreError), self._ledger.transaction() as db:
            vectors.put(db, model, {events.query_key(group, q): v for q, v in made.items()})

    def _catch_up(self, history: History) -> None:
        # The counters come first: a write that slips in behind them is then read twice, not never.
        counters, group = self._ledger.counters(), history.group
        if counters["revision"] == history.revision:
            return
        sequence = counters.get(events.COUNTER, 0)
        with self._ledger.read() as db:
            if sequence != history.sequence:
                history.add(events.load(db, group, history.sequence))
                if events.count(db, [group]) != len(history.events):
                    history.keep(events.known(db, group))
            history.set_pages(pages_of(db, group, history.concepts))
        history.revision, history.sequence = counters["revision"], sequence
