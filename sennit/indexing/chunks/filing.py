"""Moving chunks into LanceDB, and out again.

Rows enter LanceDB before the ledger calls their chunks filed, and leave it after. Each such commit
notes the tables' versions, which are the ones that searches read.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from sqlalchemy import Connection

from sennit.core.bridge import run_sync
from sennit.core.types.chunks import Chunk
from sennit.indexing.chunks.changes import Change
from sennit.indexing.run import Run
from sennit.indexing.vectors.embedding import file_vectors, vector_sets
from sennit.stores.documents.names import keyword_table
from sennit.stores.ledger import queue
from sennit.stores.ledger.derived import chunks, versions

SOURCES_PER_COMMIT = 5000


@dataclass(frozen=True, slots=True)
class Filed:
    """What LanceDB has just been given."""

    ids: Mapping[str, Sequence[str]]
    """By group."""
    guarded: Mapping[str, set[str]]
    """The sources that were queued for pruning only in case the run died."""
    versions: Mapping[str, int]

    def release(self, db: Connection) -> None:
        for group, owners in self.guarded.items():
            queue.finish(db, queue.PRUNE, group, owners)

    def record(self, db: Connection) -> None:
        chunks.mark_filed(db, (chunk for ids in self.ids.values() for chunk in ids))
        versions.note(db, self.versions)


def file_if_due(run: Run, changes: Sequence[Change]) -> Filed | None:
    """All the recent chunks of each group that these changes would leave with too many."""
    by_group = defaultdict(list)
    for change in changes:
        by_group[change.group].append(change)
    due, waited = {}, {}
    with run.ledger.read() as db:
        for group, own in by_group.items():
            new = [chunk for change in own for chunk in change.searched]
            if new and chunks.count_recent(db, group) + len(new) > run.settings.recent_chunks:
                leaving = {chunk.id for change in own for chunk in change.retired}
                staying = chunks.get(db, chunks.recent(db, group).keys() - leaving)
                due[group], waited[group] = [*staying.values(), *new], list(staying.values())
    if not due:
        return None
    with run.ledger.write() as db:
        guarded = {group: _guard(db, group, filed) for group, filed in due.items()}
        sets = vector_sets(run, db)
    for group, filed in due.items():
        run_sync(run.documents.tables.put_keywords(keyword_table(group), filed))
        for space in sets.written(group):
            file_vectors(run, space.model, group, waited[group])
    ids = {group: [chunk.id for chunk in filed] for group, filed in due.items()}
    return Filed(ids, guarded, run.table_versions(due))


def let_go(db: Connection, group: str, retired: Collection[Chunk]) -> None:
    """Queue the pruning of those that LanceDB has. It must precede their removal."""
    recent = chunks.recent_among(db, (chunk.id for chunk in retired))
    queue.add(db, queue.PRUNE, group, (c.source for c in retired if c.id not in recent))


def prune(run: Run) -> None:
    for batch in run.drain_groups(queue.PRUNE, "Pruning", SOURCES_PER_COMMIT):
        with run.ledger.read() as db:
            live = {i for group, owners in batch.items() for i in chunks.ids(db, group, owners)}
            filed = live - chunks.recent_among(db, live)
        for group, owners in batch.items():
            run_sync(run.documents.tables.prune(group, owners, filed))
        pruned = run.table_versions(batch)
        with run.ledger.write(durable=False) as db:
            versions.note(db, pruned, pruned=True)
            for group, owners in batch.items():
                queue.finish(db, queue.PRUNE, group, owners)


def _guard(db: Connection, group: str, filed: Sequence[Chunk]) -> set[str]:
    owners = {chunk.source for chunk in filed}
    owners -= queue.waiting(db, queue.PRUNE, group, owners)
    queue.add(db, queue.PRUNE, group, owners)
    return owners
