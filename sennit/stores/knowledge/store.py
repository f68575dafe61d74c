"""Searching the knowledge graph, and showing a part of it."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, tzinfo
from functools import cached_property
from typing import TYPE_CHECKING

from sennit.core.config.options import DateRange, GraphOptions
from sennit.core.types.filters import FOREVER, Scope
from sennit.core.types.graph_results import GraphEdge, GraphEpisode, GraphNode, GraphResult
from sennit.models.protocols import Vectors
from sennit.stores.catalog import Catalog
from sennit.stores.knowledge.admission import Admission
from sennit.stores.knowledge.backend import Backend, Criteria, Edge, Entity, Ranges, predicate_key
from sennit.stores.knowledge.lookups import Question
from sennit.stores.knowledge.rerankers import CrossEncoder, Reranking
from sennit.stores.knowledge.traversal import breadth_first
from sennit.text.times import end_of, start_of

if TYPE_CHECKING:
    from sennit.stores.knowledge.driver import Searcher

DISTANCE_HORIZON = 3
"""How far `node_distance` and an explicit breadth-first search look without a `max_distance`."""
MAX_WALKED_EDGES = 20_000
RERANKED_PER_RESULT = 3


@dataclass(frozen=True, slots=True)
class GraphQuery:
    text: str
    terms: Sequence[str]
    space: str
    vector: Vectors | None
    centers: Sequence[str]
    """Entity ids."""
    origins: Sequence[str]
    cross_encoder: CrossEncoder
    texts: Callable[[Sequence[str]], Mapping[str, str]]
    leading: bool = True


class KnowledgeStore:
    def __init__(self, backend: Backend, zone: tzinfo) -> None:
        self.backend = backend
        self._zone = zone

    @cached_property
    def searcher(self) -> "Searcher":
        """Loads Graphiti, which takes a second that indexing need not spend."""
        from sennit.stores.knowledge.driver import Searcher

        return Searcher(self.backend)

    async def search(
        self, query: GraphQuery, options: GraphOptions, scope: Scope, limit: int
    ) -> GraphResult:
        where = self.criteria(options, scope)
        distances: Mapping[str, int] = {}
        if options.max_distance is not None or options.reranker == "node_distance":
            distances = await asyncio.to_thread(self._distances, query.centers, options, scope)
        question = _question(query, options, where, distances)
        pool = limit if options.reranker == "rrf" else limit * RERANKED_PER_RESULT
        ranked = await self.searcher.search(question, options.over, pool)
        rerank = Reranking(
            self.backend, question, options, distances, query.cross_encoder, query.texts
        )

        def finish() -> GraphResult:
            nodes, episodes = rerank.apply(ranked.nodes), rerank.apply(ranked.episodes)
            return GraphResult(
                nodes=[_node(n, score, distances.get(n.id)) for n, score in nodes[:limit]],
                edges=[self._edge(e, score) for e, score in rerank.apply(ranked.edges)[:limit]],
                episodes=[
                    GraphEpisode(f.source, f.passage, score) for f, score in episodes[:limit]
                ],
            )

        return finish() if options.reranker == "rrf" else await asyncio.to_thread(finish)

    def around(
        self,
        catalog: Catalog,
        centers: Sequence[Entity],
        options: GraphOptions,
        scope: Scope,
        limit: int,
    ) -> GraphResult:
        """An entity's neighbours, and the facts between them in time order.

        `centers` is that entity in each group that has it.
        """
        depth = 1 if options.max_distance is None else options.max_distance
        origins = [center.id for center in centers]
        where, admit = self.criteria(options, scope), Admission(self.backend, catalog, scope).edges
        walk = breadth_first(self.backend, origins, depth, where, limit, admit)
        nearest = sorted(
            walk.edges,
            key=lambda e: (
                min(walk.distances[e.subject.id], walk.distances[e.object.id]),
                not e.stated,
            ),
        )
        edges = sorted(
            nearest[:limit], key=lambda e: (-FOREVER if e.valid_at is None else e.valid_at, e.id)
        )
        shown = {end.id for edge in edges for end in (edge.subject, edge.object)}
        return GraphResult(
            center=_node(centers[0], 1.0, 0),
            nodes=[
                _node(entity, 1 / (1 + walk.distances[i]), walk.distances[i])
                for i, entity in walk.entities.items()
                if i in shown
            ],
            edges=[self._edge(edge, 1.0) for edge in edges],
        )

    def criteria(self, options: GraphOptions, scope: Scope) -> Criteria:
        return Criteria(
            scope,
            created_at=self._ranges(options.created_at),
            valid_at=self._ranges(options.valid_at),
            invalid_at=self._ranges(options.invalid_at),
            labels=tuple(label.casefold() for label in options.labels),
            predicates=tuple(map(predicate_key, options.edge_types)),
            min_rating=options.min_fact_rating,
        )

    def _distances(
        self, centers: Sequence[str], options: GraphOptions, scope: Scope
    ) -> dict[str, int]:
        depth = DISTANCE_HORIZON if options.max_distance is None else options.max_distance
        return breadth_first(
            self.backend, centers, depth, Criteria(scope), MAX_WALKED_EDGES
        ).distances

    def _ranges(self, ranges: Sequence[DateRange]) -> Ranges:
        bounds = ((start_of(r.since, self._zone), end_of(r.until, self._zone)) for r in ranges)
        return tuple((-FOREVER if a is None else a, FOREVER if b is None else b) for a, b in bounds)

    def _edge(self, edge: Edge, score: float) -> GraphEdge:
        return GraphEdge(
            id=edge.id,
            subject=edge.subject.name,
            predicate=edge.predicate,
            object=edge.object.name,
            subject_id=edge.subject.id,
            object_id=edge.object.id,
            fact=edge.fact,
            source=edge.source,
            chunk=edge.passage,
            created_at=self._time(edge.created_at),
            valid_at=self._time(edge.valid_at),
            invalid_at=self._time(edge.invalid_at),
            rating=edge.rating,
            score=score,
        )

    def _time(self, seconds: float | None) -> datetime | None:
        return (
            None if seconds is None else datetime.fromtimestamp(seconds, UTC).astimezone(self._zone)
        )


def _question(
    query: GraphQuery, options: GraphOptions, where: Criteria, distances: Mapping[str, int]
) -> Question:
    edges_where, depth = where, options.max_distance
    if depth is not None:
        edges_where = replace(where, near=tuple(n for n, hops in distances.items() if hops < depth))
        where = replace(where, near=tuple(distances))
    else:
        explicit = options.center or options.origins or options.reranker == "node_distance"
        depth = DISTANCE_HORIZON if explicit else 1
    origins = query.origins or query.centers
    return Question(
        query.text,
        query.terms,
        query.space,
        query.vector,
        options.methods,
        origins,
        depth,
        where,
        edges_where,
        query.leading,
    )


def _node(entity: Entity, score: float, distance: int | None) -> GraphNode:
    return GraphNode(entity.id, entity.name, entity.label, entity.mentions, score, distance)
