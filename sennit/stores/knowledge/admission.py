"""Testing what the graph found against the ledger.

A quick write leaves the graph behind, and it then filters by the tags and dates that it last saw.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from sennit.core.types.filters import Scope
from sennit.core.types.graph_results import GraphResult
from sennit.stores.catalog import Catalog
from sennit.stores.knowledge.backend import Backend, Edge

MENTIONS_TRIED = 8
"""An entity needs one that passes, and a hub has thousands."""


@dataclass(frozen=True, slots=True)
class Admission:
    backend: Backend
    catalog: Catalog
    scope: Scope

    def edges(self, edges: Sequence[Edge]) -> list[Edge]:
        passed = self._passages(edge.passage for edge in edges)
        return [edge for edge in edges if edge.passage in passed]

    def result(self, found: GraphResult) -> GraphResult:
        ids = [node.id for node in found.nodes]
        mentions = [
            mention
            for about in (True, False)
            for mention in self.backend.mentions_of(
                ids, self.scope, about=about, each=MENTIONS_TRIED
            )
        ]
        passed = self._passages(
            [
                *(edge.chunk for edge in found.edges),
                *(episode.chunk for episode in found.episodes),
                *(mention.passage for mention in mentions),
            ]
        )
        mentioned = {mention.entity.id for mention in mentions if mention.passage in passed}
        return GraphResult(
            nodes=[node for node in found.nodes if node.id in mentioned],
            edges=[edge for edge in found.edges if edge.chunk in passed],
            episodes=[episode for episode in found.episodes if episode.chunk in passed],
        )

    def _passages(self, ids: Iterable[str]) -> set[str]:
        return {i for i, chunk in self.catalog.chunks(ids).items() if self.scope.admits(chunk)}
