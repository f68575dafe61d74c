"""Events, each with the title and the passage of what it is about."""

from collections.abc import Sequence

from sennit.core.ids import digest
from sennit.core.types.events import Activity, Event
from sennit.home import Home
from sennit.nodes.pack.hits import whole_hit
from sennit.stores.behavior.history import History
from sennit.stores.behavior.subjects import passages_of, title_of


def described(home: Home, history: History, events: Sequence[Event]) -> list[Activity]:
    subjects = [history.subject_of(event) for event in events]
    with home.ledger.read() as db:
        passages = passages_of(db, history, {subject for subject in subjects if subject.is_source})
    found = []
    for event, subject in zip(events, subjects, strict=True):
        held = passages.get(subject, [])
        named = (c for c in held if event.chunk and (subject.card or digest(c.text) == event.chunk))
        title = title_of(history, subject, held)
        found.append(Activity(event, title, next(map(whole_hit, named), None)))
    return found
