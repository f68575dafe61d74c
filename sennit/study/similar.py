"""The sources that are most like one, by their stored vectors."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from heapq import nlargest

import numpy as np

from sennit.core.bridge import run_sync
from sennit.core.errors import InputError, NotFoundError
from sennit.core.types.chunks import Chunk
from sennit.core.types.filters import Scope, facet
from sennit.core.types.study import Similar
from sennit.home import Home
from sennit.models.centres import centred
from sennit.models.protocols import Vectors
from sennit.nodes.expand.code.copies import near_copies
from sennit.nodes.pack.hits import whole_hit
from sennit.stores.knowledge.backend import Backend, Criteria
from sennit.stores.ledger.derived import chunks
from sennit.stores.ledger.modelled import vectors
from sennit.study.naming import chunks_of, nearest_names

CANDIDATES_PER_RESULT = 3  # A source's best chunk only roughly says how the whole will compare.
MIN_CANDIDATES = 30
MAX_ROUNDS = 4  # A few long sources can fill a round.
_NO_LINK = frozenset({"MENTIONS", "APPEARS_WITH", "TAGGED", "INVOLVES"})

Embedded = tuple[Sequence[Chunk], Vectors]
"""A source's chunks, and a centred row for each."""


def similar(home: Home, scope: Scope, name: str, k: int) -> list[Similar]:
    [group] = scope.groups
    with home.catalog.read() as db:
        try:
            own = chunks_of(db, scope, name)
        except NotFoundError as error:
            if (copies := near_copies(db, scope, name, k)) is not None:
                return copies
            if nearest := nearest_names(db, scope, name):
                raise NotFoundError(
                    f"{error}. The nearest names are {', '.join(nearest)}"
                ) from None
            raise
    space = home.vector_sets.primary(group)
    if not space or not (ours := _embedded(home, space.model, own)):
        raise InputError(f"{name[:200]!r} has no vectors yet: let `sennit index` finish")
    whole = _direction(np.concatenate([rows for _, rows in ours.values()]))
    wanted = max(MIN_CANDIDATES, k * CANDIDATES_PER_RESULT)
    near = _candidates(home, space.model, whole, scope, {chunk.source for chunk in own}, wanted)
    with home.catalog.read() as db:
        theirs = _embedded(home, space.model, chunks.of_sources(db, group, near))
    likeness = {source: float(_direction(rows) @ whole) for source, (_, rows) in theirs.items()}
    best = nlargest(k, sorted(likeness), key=likeness.__getitem__)
    linked = _linked(home.knowledge.backend, scope, own, [c for s in best for c in theirs[s][0]])
    found = []
    for source in best:
        held, rows = theirs[source]
        passage = whole_hit(held[int(np.argmax(rows @ whole))])
        found.append(
            Similar(source, passage.title, round(likeness[source], 3), source in linked, passage)
        )
    return found


def _embedded(home: Home, model: str, held: Sequence[Chunk]) -> Mapping[str, Embedded]:
    with home.catalog.read() as db:
        known = vectors.get(db, model, (chunk.vector_key for chunk in held))
    by_source, centres = defaultdict(list), home.catalog.centres(model)
    for chunk in held:
        if chunk.vector_key in known:
            by_source[chunk.source].append(chunk)

    def rows(own: Sequence[Chunk]) -> Vectors:
        stacked = np.stack([known[chunk.vector_key] for chunk in own])
        return centred(stacked, [chunk.language for chunk in own], centres)

    return {source: (own, rows(own)) for source, own in by_source.items()}


def _direction(rows: Vectors) -> Vectors:
    direction: Vectors = centred(rows.mean(axis=0, keepdims=True), [""], {})[0]
    return direction


def _candidates(
    home: Home, model: str, vector: Vectors, scope: Scope, own: set[str], wanted: int
) -> set[str]:
    """The store's cosines are not centred, so each language is sought apart."""
    languages = tuple(facet("language", name) for name in home.catalog.centres(model) if name)
    scopes = [replace(scope, require=((language,),)) for language in languages]
    found: set[str] = set()
    for part in (*scopes, replace(scope, forbid=languages)):
        here: set[str] = set()
        for _ in range(MAX_ROUNDS):
            forbid = (*part.forbid, facet("kind", "fact"), *_source_facets(own | here))
            search = home.documents.nearest(
                home.catalog, model, vector, replace(part, forbid=forbid), wanted
            )
            near = run_sync(search)
            here |= {chunk.source for chunk in home.catalog.chunks(c.id for c in near).values()}
            if len(near) < wanted or len(here) >= wanted:
                break
        found |= here
    return found


def _source_facets(sources: Iterable[str]) -> list[str]:
    return [facet("source", source) for source in sorted(sources)]


def _linked(
    graph: Backend, scope: Scope, own: Sequence[Chunk], others: Sequence[Chunk]
) -> set[str]:
    ours, ids = {chunk.source for chunk in own}, [chunk.id for chunk in (*own, *others)]
    pages = defaultdict(set)
    for mention in graph.mentions_in(ids):
        if mention.about:
            pages[mention.entity.id].add(mention.source)
    linked: set[str] = set()
    for edge in graph.edges_in(ids, Criteria(scope)):
        targets = set() if edge.predicate in _NO_LINK else pages[edge.object.id]
        if edge.source in ours:
            linked |= targets
        elif targets & ours:
            linked.add(edge.source)
    return linked
