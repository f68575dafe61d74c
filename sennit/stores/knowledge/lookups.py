"""Each search method over each kind of thing, from a back end's few primitives."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import TypeVar

from sennit.models.protocols import Vectors
from sennit.stores.knowledge.backend import Backend, Criteria, Edge, Entity, Found
from sennit.stores.knowledge.traversal import breadth_first

T = TypeVar("T")

MIN_COSINE = 0.15
"""Below this a passage is merely the nearest, not near."""
WIDENING = 8
MAX_PASSAGES = 2000


@dataclass(frozen=True, slots=True)
class Question:
    text: str
    terms: Sequence[str]
    space: str
    vector: Vectors | None
    methods: Sequence[str]
    origins: Sequence[str]
    depth: int
    where: Criteria
    """`near` holds the entities within `max_distance`."""
    edges_where: Criteria
    """`near` is one hop smaller, because an edge reaches a hop beyond its nearer end."""
    leading: bool = True
    """False where the graph only supports the other stores."""


@dataclass(frozen=True, slots=True)
class Lookups:
    backend: Backend
    question: Question

    def edges_by_terms(self, limit: int) -> list[Edge]:
        return self.backend.match_edges(self.question.terms, self.question.edges_where, limit)

    def edges_by_meaning(self, limit: int) -> list[Edge]:
        asked = self.question

        def stated_in(passages: Sequence[str]) -> list[Edge]:
            """A passage's edges share its vector, so the query's words tell them apart."""
            order = {passage: place for place, passage in enumerate(passages)}
            edges = self.backend.edges_in(passages, asked.edges_where)
            return sorted(edges, key=lambda e: (order[e.passage], -_shared(asked.terms, e.fact)))

        return self._through_passages(stated_in, limit)

    def edges_by_distance(self, limit: int) -> list[Edge]:
        asked = self.question
        edges = breadth_first(
            self.backend, asked.origins, asked.depth, asked.edges_where, limit
        ).edges
        if asked.edges_where.near is not None:
            near = set(asked.edges_where.near)
            edges = [edge for edge in edges if edge.subject.id in near or edge.object.id in near]
        return edges[:limit]

    def nodes_by_terms(self, limit: int) -> list[Entity]:
        return self.backend.match_entities(self.question.terms, self.question.where, limit)

    def nodes_by_meaning(self, limit: int) -> list[Entity]:
        def mentioned(passages: Sequence[str]) -> list[Entity]:
            order = {passage: place for place, passage in enumerate(passages)}
            mentions = self.backend.mentions_in(passages)
            mentions.sort(key=lambda mention: (order[mention.passage], not mention.about))
            return self.backend.entities([m.entity.id for m in mentions], self.question.where)

        return self._through_passages(mentioned, limit)

    def nodes_by_distance(self, limit: int) -> list[Entity]:
        return self.backend.entities(self._reached(limit), self.question.where)[:limit]

    def episodes(self, limit: int) -> list[Found]:
        """Each source once, by its best passage. The methods take turns."""
        asked, lists = self.question, []
        if "bm25" in asked.methods:
            lists.append(self.backend.match_passages(asked.terms, asked.where, limit))
        if "semantic" in asked.methods:
            lists.append(self._nearest(limit))
        if "bfs" in asked.methods:
            lists.append(self._episodes_by_distance(limit))
        in_turn: Iterable[Found] = (f for row in zip_longest(*lists) for f in row if f)
        best: dict[str, Found] = {}
        for found in in_turn:
            best.setdefault(found.source, found)
        return list(best.values())[:limit]

    def _episodes_by_distance(self, limit: int) -> list[Found]:
        """The pages of the entities reached, then whatever states the edges on the way."""
        where = self.question.where
        # Pages are looked up by scope alone, so under `created_at` they must come by their edges.
        reached = [] if where.created_at else self.nodes_by_distance(limit)
        pages = self.backend.mentions_of([n.id for n in reached], where.scope, about=True, each=1)
        edges = self.edges_by_distance(limit)
        return [
            *(Found(page.passage, page.source, 0.0) for page in pages),
            *(Found(edge.passage, edge.source, 0.0) for edge in edges),
        ]

    def _reached(self, limit: int) -> list[str]:
        asked = self.question
        # A path to an entity with the label may pass through others.
        where = replace(asked.edges_where, labels=())
        return list(breadth_first(self.backend, asked.origins, asked.depth, where, limit).distances)

    def _nearest(self, limit: int) -> list[Found]:
        asked = self.question
        if asked.vector is None:
            return []
        found = self.backend.nearest_passages(asked.space, asked.vector, asked.where, limit)
        return [passage for passage in found if passage.score >= MIN_COSINE]

    def _through_passages(self, held: Callable[[Sequence[str]], list[T]], limit: int) -> list[T]:
        """What the nearest passages hold. Looks further while that is too little: as far as it
        takes where criteria leave things out, and otherwise once if the graph is leading."""
        where, passages = self.question.where, max(limit // 4, 5)
        selective = replace(where, created_at=(), near=None) != Criteria(where.scope)
        enough = limit if selective else limit // 2
        further = passages * WIDENING if self.question.leading else passages
        furthest = MAX_PASSAGES if selective else further
        while True:
            nearest = self._nearest(passages)
            results = held([found.passage for found in nearest])
            if len(results) >= enough or len(nearest) < passages or passages >= furthest:
                return results[:limit]
            passages *= WIDENING


def _shared(terms: Sequence[str], text: str) -> int:
    """Most stems begin their words, so the text need not be analysed."""
    return sum(map(text.casefold().__contains__, terms))
