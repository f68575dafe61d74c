"""A user's own feedback, as labelled queries."""

from collections.abc import Iterable

from sennit.core.types.events import Event
from sennit.evaluation.datasets import Query
from sennit.stores.ledger import Ledger, events, sources

MAX_QUERIES = 1000


def given_feedback(ledger: Ledger, groups: Iterable[str]) -> list[Query]:
    kept = []
    with ledger.read() as db:
        for name in dict.fromkeys(groups):
            log = events.load(db, name)
            stored = sources.entries(db, name, {event.source for event in log if event.source})
            kept += [event for event in log if event.source in stored]
    return labelled(kept)


def labelled(log: Iterable[Event]) -> list[Query]:
    """The latest queries for which something was marked helpful, and not unhelpful since.

    What an answer merely used is left out: it would teach the ranking to agree with itself.
    """
    said: dict[tuple[str, str], dict[tuple[str, str | None], bool]] = {}
    for event in sorted(log, key=lambda event: event.time):
        if event.source and event.query and event.kind in {"helpful", "unhelpful"}:
            marks = said.pop((event.group, event.query), {})
            if event.chunk is None:
                marks = {key: mark for key, mark in marks.items() if key[0] != event.source}
            marks[event.source, event.chunk] = event.kind == "helpful"
            said[event.group, event.query] = marks
    queries = [
        Query(str(number), text, {source: 1 for (source, _), good in marks.items() if good}, group)
        for number, ((group, text), marks) in enumerate(said.items())
    ]
    return [query for query in queries if query.gold][-MAX_QUERIES:]
