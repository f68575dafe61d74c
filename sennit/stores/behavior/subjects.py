"""From the names that callers give to what events attach to, and on to its passages."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from sqlalchemy import Connection

from sennit.core.errors import NotFoundError
from sennit.core.ids import digest
from sennit.core.types.chunks import Chunk
from sennit.core.types.events import STUDY_KINDS, Event
from sennit.core.types.hit_ids import split_hit_id
from sennit.stores.behavior.history import CARD_PREFIX as CARD_PREFIX
from sennit.stores.behavior.history import History, Subject
from sennit.stores.ledger import sources
from sennit.stores.ledger.derived import chunks, names
from sennit.stores.ledger.events import concept_key
from sennit.text.names import name_key

NOTE_PREFIX = "note:"
"""This and `CARD_PREFIX` begin the ids of hits that only the behavior store has."""
MAX_MENTIONS = 5

_MENTIONS: tuple[names.Role, ...] = ("symbol", "stated", "tag", "seen")


def pages_of(db: Connection, group: str, concepts: Mapping[str, str]) -> dict[str, str]:
    """For concepts given as names by key: the source with that name as its id, title or alias."""
    titled = names.with_keys(db, group, ["page"], concepts)
    titled.sort(key=lambda page: (page.entity != page.key, page.source), reverse=True)
    called = sources.entries(db, group, concepts.values())
    pages = {page.key: page.source for page in titled}
    return pages | {key: name for key, name in concepts.items() if name in called}


def attached(db: Connection, history: History, given: Sequence[Event]) -> list[Event]:
    """With each `source` made a real one. As given, it may be a hit, a card or a concept."""
    group = history.group
    written = {event.source for event in given if event.source is not None}
    real = sources.entries(db, group, written)
    others = [name for name in written if name not in real]
    passages = chunks.get(db, (split_hit_id(name)[0] for name in others))
    hits = {i: chunk for i, chunk in passages.items() if chunk.group == group}
    holders = {name.rpartition("#")[0] for name in others} - {""}
    for subject, held in _by_card(chunks.of_sources(db, group, holders)).items():
        hits[history.name(subject)] = held[0]
    called = [*others, *(event.concept for event in given if event.concept)]
    pages = pages_of(db, group, {concept_key(name): name for name in called})

    def attach(event: Event) -> Event:
        name = event.source
        if name is None:
            return replace(event, source=pages.get(concept_key(event.concept or "")))
        if name in real or history.of(Subject(name)):
            return event
        if hit := hits.get(name) or hits.get(split_hit_id(name)[0]):
            if hit.card and event.kind in STUDY_KINDS:
                return replace(event, source=hit.source, chunk=CARD_PREFIX + hit.card.id)
            return replace(event, source=hit.source, chunk=digest(hit.text))
        if name.startswith(NOTE_PREFIX) and (
            noted := history.events.get(name.removeprefix(NOTE_PREFIX))
        ):
            on_card = history.subject_of(noted).card and event.kind in STUDY_KINDS
            card = noted.chunk if on_card else None
            return replace(event, source=noted.source, concept=noted.concept, chunk=card)
        key = concept_key(name.removeprefix(CARD_PREFIX))
        if key in pages:
            return replace(event, source=pages[key])
        if key in history.concepts or names.summarize(db, group, _MENTIONS, [key, name.lower()]):
            return replace(event, source=None, concept=history.concepts.get(key, name))
        raise NotFoundError(
            f"there is no source, hit or concept {name[:200]!r} in group {group!r}; "
            "`sennit list` shows the sources"
        )

    return [attach(event) for event in given]


def passages_of(
    db: Connection, history: History, subjects: Collection[Subject]
) -> dict[Subject, list[Chunk]]:
    """A source's or a card's own chunks; for a concept, some of those that mention it."""
    concepts = {
        key: subject
        for subject in subjects
        if not subject.is_source
        for key in (subject.key, history.name(subject).lower())
    }
    holders: defaultdict[Subject, list[str]] = defaultdict(list)
    mentions = names.with_keys(db, history.group, _MENTIONS, concepts)
    for mention in sorted(mentions, key=lambda m: (_MENTIONS.index(m.role), m.source)):
        found = holders[concepts[mention.key]]
        if len(found) < MAX_MENTIONS and mention.source not in found:
            found.append(mention.source)
    holders |= {subject: [subject.key] for subject in subjects if subject.is_source}
    loaded = chunks.of_sources(db, history.group, set().union(*holders.values()))
    by_source, by_card = defaultdict(list), _by_card(loaded)
    for chunk in loaded:
        by_source[chunk.source].append(chunk)
    return {
        subject: by_card[subject]
        if subject.card
        else [
            chunk
            for source in holders[subject]
            for chunk in by_source[source]
            if subject.is_source or _mentions(chunk, subject.key)
        ]
        for subject in subjects
    }


def title_of(history: History, subject: Subject, passages: Sequence[Chunk]) -> str:
    """What a learner calls it."""
    first = passages[0] if passages and subject.is_source else None
    own = first and (first.card.name if subject.card and first.card else first.title)
    return own or history.name(subject)


def _by_card(loaded: Sequence[Chunk]) -> defaultdict[Subject, list[Chunk]]:
    """A chunk that makes several cards is given once as each."""
    found = defaultdict(list)
    for chunk in loaded:
        for card in chunk.card.with_siblings() if chunk.card else ():
            found[Subject(chunk.source, card=card.id)].append(replace(chunk, card=card))
    return found


def _mentions(chunk: Chunk, key: str) -> bool:
    text = " ".join(map(name_key, (*chunk.embedded.split(), *chunk.tags, *chunk.links)))
    return f" {key} " in f" {text} "
