"""Giving chunks their vectors, and adding or switching vector sets."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Literal

import numpy as np
from sqlalchemy import Connection

from sennit.core.bridge import run_sync
from sennit.core.config.settings import DEFAULT_MODELS
from sennit.core.errors import ModelError, SpendingCapError
from sennit.core.ids import digest
from sennit.core.types.chunks import Chunk
from sennit.indexing.run import Run
from sennit.indexing.vectors.vector_sets import VectorSets
from sennit.models.centres import Centres, find_centres
from sennit.models.commits import commit_of
from sennit.models.options import HOSTED_PROVIDERS, is_hosted, split_name
from sennit.models.protocols import Vectors
from sennit.models.regions import regional_embedders
from sennit.stores.documents.names import is_for, statement_table, vector_table
from sennit.stores.ledger import queue, schema, sources
from sennit.stores.ledger.derived import chunks, versions
from sennit.stores.ledger.engine.statements import batches
from sennit.stores.ledger.modelled import spaces, vectors
from sennit.stores.ledger.modelled.spaces import WHOLE_HOME, Space

CHUNKS_PER_COMMIT = 1024
LOCAL_TEXTS_PER_SAVE = 32 * (os.cpu_count() or 1)
"""A few seconds' work: the bar moves that often, and an interrupted run loses no more."""
HOSTED_TEXTS_PER_SAVE = dict.fromkeys(HOSTED_PROVIDERS, 64) | {"dashscope": 10}
"""About one request: what was paid for is saved before more is asked for."""
_KEPT = "The text is stored and searchable by keyword; the next run adds the vectors."
_Place = tuple[str, str]
"""Where the ledger keeps a vector: under a name of `vectors.names_of`, and a key."""
_local_centres: dict[str, Centres] = {}
"""By model, so that a process with many homes finds them once."""


class _StoppedError(Exception):
    """Leaves a batch in its queue. The vectors that it has so far are saved."""


def vector_sets(run: Run, db: Connection) -> VectorSets:
    return VectorSets(run.settings, spaces.load(db), run.embedder)


def enrol(run: Run) -> None:
    """Make the stored sets those that the settings call for, before anything is written."""
    _enrol_default(run)
    with run.ledger.read() as db:
        stored = {space for space in spaces.load(db) if space.group != WHOLE_HOME}
    needed = {
        Space(group, run.embedder(name).id, name, "ready")
        for group in run.settings.groups
        for name in regional_embedders(run.settings, group)
    }
    needed = set({(s.group, s.model): s for s in sorted(needed, key=lambda s: s.name)}.values())
    if needed == stored:
        return
    with run.ledger.write() as db:
        for space in stored - needed:
            spaces.remove(db, space)
        for space in needed - stored:
            spaces.put(db, space)
        # Vectors that were paid for stay in the ledger, in case the group moves back.
        sets = vector_sets(run, db)
        for model in {space.model for space in stored} - {space.model for space in sets.stored}:
            queue.cancel(db, queue.EMBED + model)
        for group in {space.group for space in stored ^ needed}:
            for space in sets.written(group):
                queue.add_everything(db, queue.EMBED + space.model, schema.chunks.c.id, [group])


def _enrol_default(run: Run) -> None:
    with run.ledger.read() as db:
        sets = vector_sets(run, db)
        active = sets.active
        name = sets.wanted or (active.name if active and active.state == "active" else None)
        name = name or DEFAULT_MODELS.embedder
        # A first model that never produced a vector (a typo, say) does not bind the home.
        if active and (name == active.name or vectors.has_model(db, active.model)):
            sets.default()
            return
    with run.ledger.write() as db:
        if active:
            _remove(db, active)
        _add(run, db, Space(WHOLE_HOME, run.embedder(name).id, name, "active"))


def embed(run: Run) -> None:
    with run.ledger.read() as db:
        sets = vector_sets(run, db)
    for space in {space.model: space for space in sets.stored}.values():
        may_pay = not run.unasked or (space.name == sets.wanted and not run.ledger.stand_in)
        if is_hosted(space.name) and not may_pay:
            continue
        try:
            _ensure_centres(run, space)
            _embed_waiting(run, sets, space)
        except SpendingCapError as error:
            if (warning := f"embedding stopped: {error}. {_KEPT}") not in run.report.warnings:
                run.report.warnings.append(warning)
        except ModelError as error:
            run.fail_later(ModelError(f"{str(error).rstrip('.')}. {_KEPT}"))
            _judge_default(run, sets.active, space, "failed")
        else:
            _judge_default(run, sets.active, space, "active")


def _ensure_centres(run: Run, space: Space) -> None:
    with run.ledger.read() as db:
        if vectors.centres(db, space.model):
            return
        waiting = queue.size(db, queue.EMBED + space.model)
        if not (waiting or vectors.has_model(db, space.model)):
            return
    run.progress("Embedding", 0, waiting)  # The model may have to be downloaded first.
    made = _local_centres.get(space.model) or find_centres(
        partial(run.workers.embed, space.name, run.embedder(space.name))
    )
    if not is_hosted(space.name):
        _local_centres[space.model] = made
    with run.ledger.write() as db:
        vectors.put_centres(db, space.model, made)


def _embed_waiting(run: Run, sets: VectorSets, space: Space) -> None:
    def partway(share: float) -> None:
        run.partway(share)
        if run.stop.is_set():
            raise _StoppedError

    step = queue.EMBED + space.model
    for waiting in run.drain_groups(step, "Embedding", CHUNKS_PER_COMMIT):
        allowed = [g for g in waiting if any(s.model == space.model for s in sets.written(g))]
        with run.ledger.read() as db:
            found = {group: chunks.get(db, waiting[group]).values() for group in allowed}
            batch = [chunk for group in allowed for chunk in found[group]]
            recent = chunks.recent_among(db, (chunk.id for chunk in batch))
        wanted = {(space.model, chunk.vector_key): [chunk.embedded] for chunk in batch}
        told = vectors.of_statements(space.model)
        wanted |= {(told, chunk.vector_key): chunk.told for chunk in batch if chunk.statements}
        try:
            _make_vectors(run, space, wanted, partway)
        except _StoppedError:
            return
        filed = {g: own for g in allowed if (own := [c for c in found[g] if c.id not in recent])}
        for group, own in filed.items():
            file_vectors(run, space.model, group, own)
        at = run.table_versions(filed)
        with run.ledger.write(durable=False) as db:
            chunks.mark_recent(db, recent)
            versions.note(db, at)
            for group in allowed:
                if (primary := sets.primary(group)) and primary.model == space.model:
                    queue.add(db, queue.LINK, group, (chunk.source for chunk in found[group]))
            for group, ids in waiting.items():
                queue.finish(db, step, group, ids)


def file_vectors(run: Run, model: str, group: str, filed: Sequence[Chunk]) -> None:
    """Give LanceDB whatever vectors the ledger has for these chunks."""
    if not filed:
        return
    with run.ledger.read() as db:
        whole = vectors.get(db, model, (chunk.vector_key for chunk in filed))
        told = vectors.statements(db, model, filed)
    if embedded := [chunk for chunk in filed if chunk.vector_key in whole]:
        rows = np.stack([whole[chunk.vector_key] for chunk in embedded])
        run_sync(run.documents.tables.put_vectors(vector_table(model, group), embedded, rows))
    if telling := [chunk for chunk in filed if chunk.id in told]:
        rows = np.concatenate([told[chunk.id] for chunk in telling])
        run_sync(run.documents.tables.put_statements(statement_table(model, group), telling, rows))


def _judge_default(
    run: Run, default: Space | None, tried: Space, state: Literal["active", "failed"]
) -> None:
    if default and default.model == tried.model and default.state != state:
        with run.ledger.write() as db:
            proven = vectors.has_model(db, default.model)
            spaces.put(db, replace(default, state="active" if proven else state))


def begin_migration(run: Run, name: str) -> None:
    embedder = run.embedder(name)
    with run.ledger.read() as db:
        known = any((s.group, s.model) == (WHOLE_HOME, embedder.id) for s in spaces.load(db))
    if not known:
        embedder.embed_query("probe")  # A wrong name fails here, before the home is changed.
        with run.ledger.write() as db:
            _add(run, db, Space(WHOLE_HOME, embedder.id, name, "building"))


def finish_migration(run: Run, name: str, *, switch: bool, drop_others: bool) -> None:
    model = run.embedder(name).id
    with run.ledger.write() as db:
        if queue.EMBED + model in queue.sizes(db):
            run.report.warnings.append(f"the set for {name} is unfinished: run `migrate` again")
            return
        home_wide = [space for space in spaces.load(db) if space.group == WHOLE_HOME]
        new = next(space for space in home_wide if space.model == model)
        if not switch and any(space.state == "active" for space in home_wide):
            spaces.put(db, replace(new, state="ready") if new.state == "building" else new)
            return
        spaces.put(db, replace(new, state="active"))
        emptied = []
        for old in (space for space in home_wide if space.model != model):
            if drop_others or old.state == "failed":
                emptied += [old.model] if _remove(db, old) else []
            elif old.state == "active":
                spaces.put(db, replace(old, state="ready"))
        queue.add_everything(db, queue.LINK, schema.sources.c.id, list(sources.count_by_group(db)))
        dropped = [t for t in versions.tables(db) if any(is_for(t, unused) for unused in emptied)]
        versions.drop(db, dropped)
    for name in dropped:
        run_sync(run.documents.tables.drop(name))


def cached_vectors(run: Run, space: Space, texts: Sequence[str]) -> Vectors:
    places = [(space.model, digest(text)) for text in texts]
    made = _make_vectors(run, space, {place: [t] for place, t in zip(places, texts, strict=True)})
    return np.stack([made[place] for place in places])


def _make_vectors(
    run: Run,
    space: Space,
    wanted: Mapping[_Place, Sequence[str]],
    partway: Callable[[float], None] = lambda share: None,
) -> dict[_Place, Vectors]:
    """For each place, its texts' vectors end to end. Those that the ledger lacks are embedded."""
    known: dict[_Place, Vectors] = {}
    with run.ledger.read() as db:
        for name in {name for name, _ in wanted}:
            stored = vectors.get(db, name, (key for its, key in wanted if its == name))
            known |= {(name, key): vector for key, vector in stored.items()}
    missing = [
        (name, key)
        for (name, key), texts in wanted.items()
        if not 0
        < len(known.get((name, key), ()))
        == len(known.get((space.model, key), ())) * len(texts)
    ]
    sizes = {place: sum(map(len, texts)) for place, texts in wanted.items()}
    # Texts of like length are padded least. A statement's vectors are checked against its chunk's.
    missing.sort(key=lambda place: (place[0] != space.model, sizes[place]))
    left, whole = sum(map(sizes.__getitem__, missing)), sum(sizes.values()) or 1
    for number, part in enumerate(batches(missing, _texts_per_save(run, space))):
        if number:
            partway(1 - left / whole)
        left -= sum(map(sizes.__getitem__, part))
        embedder = run.embedder(space.name)
        made = run.workers.embed(space.name, embedder, [t for place in part for t in wanted[place]])
        ends = np.cumsum([len(wanted[place]) for place in part])
        known |= zip(part, (rows.ravel() for rows in np.split(made, ends[:-1])), strict=True)
        commit = commit_of(space.name, embedder)
        with run.ledger.write(durable=is_hosted(space.name)) as db:
            for name in {name for name, _ in part}:
                vectors.put(db, name, {key: known[its, key] for its, key in part if its == name})
            spaces.note_commits(db, {space.model: commit} if commit else {})
        run.report.embedded += sum(name == space.model for name, _ in part)
    return known


def _texts_per_save(run: Run, space: Space) -> int:
    local = CHUNKS_PER_COMMIT if run.workers.is_cluster else LOCAL_TEXTS_PER_SAVE
    return HOSTED_TEXTS_PER_SAVE.get(split_name(space.name)[0] or "", local)


def _add(run: Run, db: Connection, space: Space) -> None:
    spaces.put(db, space)
    groups = [g for g in sources.count_by_group(db) if not regional_embedders(run.settings, g)]
    queue.add_everything(db, queue.EMBED + space.model, schema.chunks.c.id, groups)


def _remove(db: Connection, space: Space) -> bool:
    """Whether the model's vectors went too, which they do unless a region still uses them."""
    spaces.remove(db, space)
    if any(other.model == space.model for other in spaces.load(db)):
        return False
    queue.cancel(db, queue.EMBED + space.model)
    vectors.drop_model(db, space.model)
    spaces.drop_commit(db, space.model)
    return True
