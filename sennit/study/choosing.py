"""What goes on a board: the weak and the due, within a topic or a canvas."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection

from sennit.core.types.chunks import Chunk
from sennit.core.types.filters import Scope
from sennit.core.types.study import BoardCard
from sennit.nodes.pack.hits import whole_hit
from sennit.nodes.retrieve.behavior.topics import (
    MAX_CONSIDERED,
    MIN_COVERAGE,
    Meaning,
    Studied,
    topic_fits,
)
from sennit.stores.behavior.history import History, Subject
from sennit.stores.behavior.standing import mistakes, standing
from sennit.stores.behavior.strength import weakness
from sennit.stores.behavior.subjects import passages_of, title_of
from sennit.stores.knowledge.backend import Backend, entity_id
from sennit.stores.ledger.engine.statements import batches

LOADED_AT_ONCE = 100


@dataclass(frozen=True, slots=True)
class Item:
    subject: Subject
    card: BoardCard
    passages: Sequence[Chunk]


def weakest(
    db: Connection,
    history: History,
    scope: Scope,
    now: datetime,
    *,
    topic: Mapping[str, float],
    meaning: Meaning | None,
    among: Container[Subject] | None,
    limit: int,
) -> list[Item]:
    studied = (s for s in history.studied() if among is None or s in among)
    weak = {s: level for s in studied if (level := weakness(history, s, now, None))}
    items: list[Item] = []
    ordered = sorted(weak, key=lambda s: (-weak[s], history.name(s)))
    for part in batches(ordered, MAX_CONSIDERED if meaning else LOADED_AT_ONCE):
        held = {}
        for subject, loaded in passages_of(db, history, part).items():
            # A source with no passages is gone for now.
            if (passages := list(filter(scope.admits, loaded))) or not subject.is_source:
                title = title_of(history, subject, passages)
                held[subject] = Studied(title, mistakes(history, subject, now), passages)
        fits = topic_fits(db, topic, meaning, list(held.values()))
        for (subject, each), (fit, best) in zip(held.items(), fits, strict=True):
            if not topic or fit >= MIN_COVERAGE:
                said, level = standing(history, subject, now), round(weak[subject], 3)
                hit, notes = whole_hit(best) if best else None, tuple(each.mistakes)
                card = BoardCard(history.name(subject), each.title, level, said, notes, hit)
                items.append(Item(subject, card, each.passages))
        if len(items) >= limit:
            break
    return items[:limit]


def on_canvas(
    graph: Backend, history: History, scope: Scope, canvas: Sequence[Chunk]
) -> set[Subject]:
    """Its cards, and the pages and concepts that they show or name, with those pages' cards."""
    named = {mention.entity.id for mention in graph.mentions_in([chunk.id for chunk in canvas])}
    pages = {m.source for m in graph.mentions_of(sorted(named), scope, about=True, each=20)}
    pages |= {chunk.source for chunk in canvas}
    return {
        subject
        for subject in history.studied()
        if (
            subject.key in pages
            if subject.is_source
            else entity_id(history.group, subject.key) in named
        )
    }
