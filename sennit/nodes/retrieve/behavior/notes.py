"""The notes on events, as hits."""

from dataclasses import replace
from heapq import nlargest

from sennit.core.types.chunks import Candidate, Chunk
from sennit.core.types.events import Event
from sennit.core.types.filters import facet
from sennit.nodes.shared.state import Plan
from sennit.stores.behavior.history import History
from sennit.stores.behavior.subjects import NOTE_PREFIX, passages_of
from sennit.stores.catalog import Catalog
from sennit.text.terms import terms

MIN_COVERAGE = 0.4  # With less, it shares a word by chance.
MAX_NOTES = 5  # They must not crowd out the passages.
MAX_CONSIDERED = 100  # Each needs its source loaded.


def matching_notes(catalog: Catalog, plan: Plan, history: History) -> list[Candidate]:
    shares = {i: share for i, share in history.notes(plan.rarity).items() if share >= MIN_COVERAGE}
    if not shares:
        return []
    matching = (history.events[event_id] for event_id in shares)
    best = nlargest(MAX_CONSIDERED, matching, key=lambda event: (shares[event.id], event.time))
    subjects = {event.id: history.subject_of(event) for event in best}
    with catalog.read() as db:
        passages = passages_of(db, history, {s for s in subjects.values() if s.is_source})
    found = []
    for event in best:
        subject = subjects[event.id]
        note = _note(event, subject.key if subject.is_source else history.name(subject))
        if subject.is_source:
            if not passages[subject]:
                continue  # Its file is gone for now.
            # Filters see a note as part of its source.
            first = passages[subject][0]
            note = replace(note, facets=first.facets, title=first.title, parent=first.parent)
        if plan.scope.admits(note):
            found.append(Candidate(note.id, min(1.0, shares[event.id]), note))
    return found[:MAX_NOTES]


def standalone(chunk_id: str, group: str, name: str, text: str) -> Chunk:
    """A chunk that no other store has."""
    return Chunk(
        id=chunk_id,
        group=group,
        source=name,
        family=chunk_id,
        kind="passage",
        text=text,
        terms=" ".join(terms(text)),
        facets=f"{facet('source', name)} {facet('kind', 'passage')}",
        title=name,
    )


def _note(event: Event, name: str) -> Chunk:
    chunk = standalone(NOTE_PREFIX + event.id, event.group, name, event.note or "")
    return replace(chunk, time=event.time, headings=("Note",), metadata={"event": event.kind})
