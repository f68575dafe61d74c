"""Writing sources to the knowledge graph."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cached_property, lru_cache

from sqlalchemy import Connection

from sennit.code.references import Resolver
from sennit.core.types.chunks import Chunk
from sennit.core.types.filters import Lifetime
from sennit.core.types.sources import Code, Source
from sennit.indexing.entities.lexicon import Lexicon
from sennit.indexing.entities.naming import chunks_by_source, symbol_key
from sennit.indexing.entities.relations import Relations, relate_code, relate_prose
from sennit.indexing.run import Run
from sennit.indexing.vectors.embedding import vector_sets
from sennit.models.protocols import Vectors
from sennit.stores.knowledge.backend import Episode, Passage
from sennit.stores.ledger import Ledger, queue, sources
from sennit.stores.ledger.derived import names
from sennit.stores.ledger.modelled import vectors

SOURCES_PER_COMMIT = 400
SOURCES_PER_REPORT = 50


def link(run: Run) -> None:
    # One serves every batch of its folder, or each batch would read the whole repository again.
    @lru_cache(maxsize=1)
    def resolver(group: str, root: str) -> Resolver:
        return Resolver(_StoredRepository(run.ledger, group, root))

    for group, ids in run.drain(queue.LINK, "Linking", SOURCES_PER_COMMIT):
        with run.ledger.read() as db:
            episodes = _episodes(run, db, group, ids, resolver)
        run.graph.write(group, episodes, list(set(ids) - {episode.source for episode in episodes}))
        with run.ledger.write(durable=False) as db:
            queue.finish(db, queue.LINK, group, ids)


def _episodes(
    run: Run,
    db: Connection,
    group: str,
    ids: Sequence[str],
    resolver: Callable[[str, str], Resolver],
) -> list[Episode]:
    entries, by_source = sources.entries(db, group, ids), chunks_by_source(db, group, ids)
    every_chunk = [chunk for chunks in by_source.values() for chunk in chunks]
    lexicon = Lexicon(db, group, names.of_sources(db, group, ids), every_chunk)
    primary = vector_sets(run, db).primary(group)
    space = primary.model if primary else ""
    known = vectors.get(db, space, (chunk.vector_key for chunk in every_chunk))
    episodes: list[Episode] = []
    for source in sorted(sources.get(db, group, ids).values(), key=lambda source: source.id):
        chunks, found = by_source[source.id], Relations(entries[source.id].created)
        if len(episodes) % SOURCES_PER_REPORT == SOURCES_PER_REPORT - 1:
            run.partway(len(episodes) / len(ids))
        dependencies = []
        if source.code:
            root = source.id.partition("/")[0]
            dependencies = resolver(group, root).resolve(source.id, source.code)
        relate_code(found, source, chunks, dependencies)
        relate_prose(found, source, chunks, lexicon)
        episodes.append(_episode(source, chunks, found, space, known))
    return episodes


def _episode(
    source: Source,
    chunks: Sequence[Chunk],
    found: Relations,
    space: str,
    known: Mapping[str, Vectors],
) -> Episode:
    passages = [
        Passage(
            c.id,
            c.ordinal,
            f"{c.context_terms} {c.terms}",
            c.facets,
            Lifetime.of(c),
            space,
            known.get(c.vector_key),
        )
        for c in chunks
    ]
    return Episode(
        source.id,
        found.created_at,
        passages,
        list(found.mentions.values()),
        list(found.edges.values()),
    )


class _StoredRepository:
    """The code of one indexed folder, read from the ledger as the resolver asks for it."""

    def __init__(self, ledger: Ledger, group: str, root: str) -> None:
        self._ledger, self._group, self._prefix = ledger, group, f"{root}/"
        self._definers: dict[str, list[str]] = {}

    @cached_property
    def _paths(self) -> set[str]:
        with self._ledger.read() as db:
            modules = names.with_role(db, self._group, "module")
        return {module.source for module in modules if module.source.startswith(self._prefix)}

    def paths(self) -> Collection[str]:
        return self._paths

    def code(self, source_id: str) -> Code | None:
        with self._ledger.read() as db:
            source = sources.get(db, self._group, [source_id]).get(source_id)
        return source.code if source else None

    def defining(self, name: str) -> Sequence[str]:
        if name not in self._definers:
            with self._ledger.read() as db:
                found = names.with_keys(db, self._group, ["symbol"], [symbol_key(name)])
            same = {n.source for n in found if n.name.rpartition(".")[2] == name}
            self._definers[name] = sorted(same & self._paths)
        return self._definers[name]
