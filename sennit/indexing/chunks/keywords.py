"""Making text searchable by keyword, which needs no model.

New chunks enter LanceDB first, the ledger then swaps old for new in one transaction, and the old
rows are pruned last. Searches keep only what the ledger has, so they see a source before or after
an edit, never in between.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from sqlalchemy import Connection

from sennit.core.bridge import run_sync
from sennit.core.types.chunks import Chunk
from sennit.core.types.filters import Lifetime
from sennit.core.types.sources import Source
from sennit.indexing.chunks.derive import derive
from sennit.indexing.run import Run
from sennit.indexing.vectors.embedding import vector_sets
from sennit.stores.ledger import answers, chunks, queue, sources, vectors, vocabulary

FAMILIES_PER_COMMIT = 2000
ITEMS_PER_COMMIT = 5000


@dataclass(frozen=True, slots=True)
class _Change:
    """To some families of one group."""

    group: str
    members: Mapping[str, Sequence[Source]]
    old: Mapping[str, Chunk]
    new: Sequence[Chunk]
    searched: Sequence[Chunk]
    """The new chunks that LanceDB does not yet have as they are."""


def chunk(run: Run) -> None:
    for batch in run.drain_groups(queue.CHUNK, "Chunking", FAMILIES_PER_COMMIT):
        changes = [_change(run, group, families) for group, families in batch.items()]
        guarded: dict[str, set[str]] = {}
        if searched := [chunk for change in changes for chunk in change.searched]:
            with run.ledger.write() as db:
                guarded = {change.group: _guard(db, change) for change in changes}
            run_sync(run.documents.put_keywords(searched))
        with run.ledger.write() as db:
            sets = vector_sets(run, db)
            for change in changes:
                queue.finish(db, queue.PRUNE, change.group, guarded.get(change.group, ()))
                _swap(db, change, [space.model for space in sets.written(change.group)])
                _inherit_vectors(db, change)
                empty = {family for family, members in change.members.items() if not members}
                queue.finish(db, queue.ENRICH, change.group, empty)
                if run.chat:
                    queue.add(db, queue.ENRICH, change.group, change.members.keys() - empty)
                queue.finish(db, queue.CHUNK, change.group, change.members)


def prune(run: Run) -> None:
    for batch in run.drain_groups(queue.PRUNE, "Pruning", ITEMS_PER_COMMIT):
        with run.ledger.read() as db:
            live = {i for group, owners in batch.items() for i in chunks.ids(db, group, owners)}
        run_sync(run.documents.prune(batch, live))
        with run.ledger.write() as db:
            for group, owners in batch.items():
                queue.finish(db, queue.PRUNE, group, owners)


def count(run: Run) -> None:
    for batch in run.drain_groups(queue.COUNT, "Counting terms", ITEMS_PER_COMMIT):
        with run.ledger.write() as db:
            for group, ids in batch.items():
                vocabulary.add(db, group, chunks.get(db, ids).values())
                queue.finish(db, queue.COUNT, group, ids)


def _change(run: Run, group: str, families: Sequence[str]) -> _Change:
    rules, zone = run.settings.chunking, run.settings.zone
    with run.ledger.read() as db:
        members = sources.families(db, families)
        old = {chunk.id: chunk for chunk in chunks.of_families(db, families)}
        paid = answers.of_sources(db, group, (s.id for family in members.values() for s in family))
    new = [chunk for family in members.values() for chunk in derive(family, rules, zone, paid)]
    searched = [c for c in new if c.id not in old or _searched(old[c.id]) != _searched(c)]
    return _Change(group, members, old, new, searched)


def _guard(db: Connection, change: _Change) -> set[str]:
    """Queue the pruning that is needed if the run dies between LanceDB's write and the ledger's.
    Returns the sources that were queued for that reason alone."""
    owners = {chunk.source for chunk in change.searched}
    owners -= queue.waiting(db, queue.PRUNE, change.group, owners)
    queue.add(db, queue.PRUNE, change.group, owners)
    return owners


def _searched(chunk: Chunk) -> tuple[object, ...]:
    """All that LanceDB holds of a chunk, beyond what its id stands for."""
    words = (chunk.terms, chunk.context, chunk.context_terms, chunk.statements)
    return (*words, chunk.facets, Lifetime.of(chunk))


def _swap(db: Connection, change: _Change, models: Sequence[str]) -> None:
    group, old, new, searched = change.group, change.old, change.new, change.searched
    kept = {chunk.id for chunk in new}
    gone = [chunk for chunk in old.values() if chunk.id not in kept]
    retired = [*gone, *(old[chunk.id] for chunk in searched if chunk.id in old)]
    uncounted = queue.waiting(db, queue.COUNT, group, (chunk.id for chunk in retired))
    vocabulary.subtract(db, group, (chunk for chunk in retired if chunk.id not in uncounted))
    queue.finish(db, queue.COUNT, group, uncounted)
    chunks.remove(db, (chunk.id for chunk in gone))
    chunks.put(db, [chunk for chunk in new if old.get(chunk.id) != chunk])

    ids = [chunk.id for chunk in searched]
    queue.add(db, queue.COUNT, group, ids)
    for model in models:
        queue.finish(db, queue.EMBED + model, group, (chunk.id for chunk in gone))
        queue.add(db, queue.EMBED + model, group, ids)
    queue.add(db, queue.NAME, group, (chunk.source for chunk in (*gone, *searched)))
    queue.add(db, queue.PRUNE, group, (chunk.source for chunk in gone))
    queue.add(db, queue.SWEEP, group, (chunk.vector_key for chunk in retired))


def _inherit_vectors(db: Connection, change: _Change) -> None:
    """A move changes a title or a path in the context, which is not worth embedding again."""
    moved = (chunk for chunk in change.old.values() if chunk.family not in change.members)
    keys = {chunk.text: chunk.vector_key for chunk in moved}
    vectors.copy(db, {keys[c.text]: c.vector_key for c in change.searched if c.text in keys})
