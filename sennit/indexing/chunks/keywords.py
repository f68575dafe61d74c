"""Making text searchable by keyword, which needs no model. The ledger swaps old chunks for new in
one transaction, so a search sees a source before or after an edit, never in between."""

from collections.abc import Sequence

from sqlalchemy import Connection

from sennit.indexing.chunks import changes, filing
from sennit.indexing.chunks.changes import Change
from sennit.indexing.run import Batch, Run
from sennit.indexing.vectors.embedding import vector_sets
from sennit.stores.ledger import queue
from sennit.stores.ledger.derived import chunks, vocabulary
from sennit.stores.ledger.engine.statements import batches
from sennit.stores.ledger.modelled import vectors

FAMILIES_PER_COMMIT = 2000
FAMILIES_AT_ONCE = 100
ITEMS_PER_COMMIT = 5000


def chunk(run: Run) -> None:
    for batch in run.drain_groups(queue.APPEND, "Chunking", ITEMS_PER_COMMIT):
        with run.ledger.read() as db:
            found = [c for g in batch for c in changes.of_turns(db, run.settings, g, batch[g])]
        _commit(run, queue.APPEND, batch, found)
    for batch in run.drain_groups(queue.CHUNK, "Chunking", FAMILIES_PER_COMMIT):
        parts, found = (
            [(g, part) for g in batch for part in batches(batch[g], FAMILIES_AT_ONCE)],
            [],
        )
        for group, part in parts:
            if found:
                run.partway(len(found) / len(parts))
            with run.ledger.read() as db:
                found.append(changes.of_families(db, run.settings, group, part))
        _commit(run, queue.CHUNK, batch, found)


def count(run: Run) -> None:
    for batch in run.drain_groups(queue.COUNT, "Counting terms", ITEMS_PER_COMMIT):
        with run.ledger.write(durable=False) as db:
            for group, ids in batch.items():
                vocabulary.add(db, group, chunks.get(db, ids).values())
                queue.finish(db, queue.COUNT, group, ids)


def _commit(run: Run, step: str, batch: Batch, found: Sequence[Change]) -> None:
    filed = filing.file_if_due(run, found)
    with run.ledger.write(durable=False) as db:
        sets = vector_sets(run, db)
        if filed:
            filed.release(db)
        for change in found:
            is_filed = bool(filed and change.group in filed.ids)
            _swap(db, change, is_filed=is_filed)
            _pass_on(db, change, [space.model for space in sets.written(change.group)])
            _inherit_vectors(db, change)
            empty = {family for family, members in change.members.items() if not members}
            queue.finish(db, queue.ENRICH, change.group, empty)
            if run.chat:
                queue.add(db, queue.ENRICH, change.group, change.members.keys() - empty)
        if filed:
            filed.record(db)
        for group, items in batch.items():
            queue.finish(db, step, group, items)


def _swap(db: Connection, change: Change, *, is_filed: bool) -> None:
    group, retired, ids = change.group, change.retired, [chunk.id for chunk in change.searched]
    uncounted = queue.waiting(db, queue.COUNT, group, (chunk.id for chunk in retired))
    vocabulary.subtract(db, group, (chunk for chunk in retired if chunk.id not in uncounted))
    queue.finish(db, queue.COUNT, group, uncounted)
    filing.let_go(db, group, change.gone if is_filed else retired)
    chunks.remove(db, (chunk.id for chunk in change.gone))
    chunks.put(db, [chunk for chunk in change.new if change.old.get(chunk.id) != chunk])
    if is_filed:  # So many take a while to count, and can be searched meanwhile.
        queue.add(db, queue.COUNT, group, ids)
    else:
        chunks.mark_recent(db, ids)
        vocabulary.add(db, group, change.searched)


def _pass_on(db: Connection, change: Change, models: Sequence[str]) -> None:
    group, gone, searched = change.group, change.gone, change.searched
    for model in models:
        queue.finish(db, queue.EMBED + model, group, (chunk.id for chunk in gone))
        queue.add(db, queue.EMBED + model, group, (chunk.id for chunk in searched))
    queue.add(db, queue.NAME, group, (chunk.source for chunk in (*gone, *searched)))
    queue.add(db, queue.SWEEP, group, (chunk.vector_key for chunk in change.retired))


def _inherit_vectors(db: Connection, change: Change) -> None:
    """A move changes a title or a path in the context, which is not worth embedding again."""
    moved = (chunk for chunk in change.old.values() if chunk.family not in change.members)
    keys = {chunk.text: chunk.vector_key for chunk in moved}
    vectors.copy(db, {keys[c.text]: c.vector_key for c in change.searched if c.text in keys})
