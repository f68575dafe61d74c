"""Forgetting. One commit takes the text out of the ledger and out of every search's reach; the
work that it queues then takes it out of the other stores, and off the disk."""

from collections.abc import Collection, Sequence
from itertools import groupby

from sqlalchemy import Connection, delete

from sennit.core.types.chunks import Chunk
from sennit.indexing import intake
from sennit.indexing.chunks import filing
from sennit.indexing.files import forgotten
from sennit.indexing.run import Run
from sennit.indexing.upkeep import expiry, turns
from sennit.indexing.upkeep.selection import Selection, receipt
from sennit.stores.ledger import events, files, marks, queue, schema, shown, sources
from sennit.stores.ledger.derived import chunks, listings, vocabulary
from sennit.stores.ledger.modelled import answers
from sennit.stores.ledger.sources import Entry


def forget(db: Connection, chosen: Selection) -> None:
    group = chosen.group
    if not (chosen.entries or chosen.turns or chosen.files or chosen.history or chosen.everything):
        return
    forgotten.keep_out(db, chosen)
    if chosen.everything:
        events.forget(db, group, None)
        files.forget_group(db, group)
        shown.forget(db, group, None)
        for table in (schema.answers, schema.spaces):
            db.execute(delete(table).where(table.c.group == group))
    events.forget(db, group, chosen.history)
    remove(db, group, list(chosen.entries.values()))
    for entry in sources.entries(db, group, chosen.turns).values():
        _remove_turns(db, entry, chosen)
    forgotten.let_go(db, chosen)
    queue.add(db, queue.ERASE, "", (receipt(group, name) for name in chosen.names))


def expire(run: Run) -> None:
    with run.ledger.read() as db:
        due = sorted(expiry.to_erase(db, run.settings))
    if not due:
        return
    with run.ledger.write() as db:
        for group, owners in groupby(due, key=lambda owner: owner[0]):
            remove(db, group, list(sources.entries(db, group, (s for _, s in owners)).values()))
    run.report.expired += len(due)


def remove(db: Connection, group: str, entries: Sequence[Entry]) -> None:
    """These sources, the facts that were drawn from them, and their history."""
    drawn = sources.from_origins(db, (sources.origin_of(group, entry.id) for entry in entries))
    ids = [entry.id for entry in (*entries, *drawn)]
    events.forget(db, group, ids)
    _remove_traces(db, group, [entry for entry in entries if entry.parent is not None])
    intake.remove(db, entries)
    if any(entry.origin != sources.ADDED for entry in entries):
        listings.clear(db)
    _retire(db, group, chunks.of_sources(db, group, ids))
    queue.add(db, queue.WITHHOLD, group, ids)
    queue.request(db, queue.ERASE)


def _remove_traces(db: Connection, group: str, said: Sequence[Entry]) -> None:
    """What else in the ledger would tell of these parts of conversations."""
    marks.blur(db, group, (entry.id for entry in said))
    answers.forget_contexts(db, group, {entry.family for entry in said})
    if said and events.exist(db, [group]):
        bodies = sources.get(db, group, (entry.id for entry in said)).values()
        prints = {str(body.metadata.get("turn")) for body in bodies}
        events.forget_questions(db, group, (body.text for body in bodies), prints)


def _remove_turns(db: Connection, entry: Entry, chosen: Selection) -> None:
    """An LLM read the whole log, so anything that it wrote of it may repeat these turns."""
    group, log, numbers = entry.group, chosen.bodies[entry.id], chosen.turns[entry.id]
    remove(db, group, sources.from_origins(db, [sources.origin_of(group, entry.id)]))
    answers.forget(db, group, [entry.id])
    intake.rewrite(db, entry, turns.without(log, numbers))
    ids = {log.blocks[number].id for number in numbers} - {None}
    held = chunks.of_sources(db, group, [entry.id])
    held = [chunk for chunk in held if any(part.block in ids for part in chunk.parts)]
    events.forget_passages(db, group, entry.id, (chunk.text for chunk in held))
    events.forget_questions(db, group, (log.blocks[number].text for number in numbers))
    _retire(db, group, held)
    queue.add(db, queue.WITHHOLD, group, [entry.id])


def _retire(db: Connection, group: str, gone: Collection[Chunk]) -> None:
    """What chunking would do for these in a later commit, before which the writer may die."""
    ids = [chunk.id for chunk in gone]
    uncounted = queue.waiting(db, queue.COUNT, group, ids)
    vocabulary.subtract(db, group, (chunk for chunk in gone if chunk.id not in uncounted))
    filing.let_go(db, group, gone)
    chunks.remove(db, ids)
    for step in queue.sizes(db):
        if step == queue.COUNT or step.startswith(queue.EMBED):
            queue.finish(db, step, group, ids)
    queue.add(db, queue.SWEEP, group, (chunk.vector_key for chunk in gone))
