"""A Graphiti driver over one of our back ends, so that Graphiti's own search runs on it."""

import sennit.stores.knowledge.graphiti_import  # noqa: F401

# isort: split
import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any, NoReturn

from graphiti_core.driver.driver import GraphDriver, GraphProvider
from graphiti_core.driver.search_interface.search_interface import SearchInterface
from graphiti_core.edges import EntityEdge
from graphiti_core.nodes import EntityNode, EpisodicNode
from graphiti_core.search import search_config as config
from graphiti_core.search.search import search
from graphiti_core.search.search_filters import SearchFilters
from pydantic import SkipValidation

from sennit.core.errors import StoreError
from sennit.core.types.filters import group_key
from sennit.stores.knowledge.backend import Backend, Edge, Entity, Found
from sennit.stores.knowledge.lookups import Lookups, Question

_METHODS = {"semantic": "cosine_similarity", "bm25": "bm25", "bfs": "breadth_first_search"}


@dataclass(frozen=True, slots=True)
class Ranked:
    """What Graphiti found, with its reciprocal-rank scores."""

    edges: list[tuple[Edge, float]]
    nodes: list[tuple[Entity, float]]
    episodes: list[tuple[Found, float]]


class Searcher:
    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        # The search is given its vector and asked for no model's reranking, so it needs no model.
        self._clients: Any = SimpleNamespace(driver=_Driver(), embedder=None, cross_encoder=None)

    async def search(self, question: Question, over: Sequence[str], limit: int) -> Ranked:
        methods = [_METHODS[method] for method in question.methods]
        shared = {"search_methods": methods, "bfs_max_depth": question.depth}
        episodes = {"search_methods": [config.EpisodeSearchMethod.bm25]}
        wanted = {
            "edge_config": shared if "edges" in over else None,
            "node_config": shared if "nodes" in over else None,
            "episode_config": episodes if "episodes" in over else None,
        }
        found = await search(
            self._clients,
            question.text,
            config=config.SearchConfig.model_validate({**wanted, "limit": limit}),
            group_ids=[group_key(group) for group in question.where.scope.groups],
            bfs_origin_node_uuids=list(question.origins),
            search_filter=_Asked(lookups=Lookups(self._backend, question)),
            query_vector=[] if question.vector is None else question.vector.tolist(),
        )
        return Ranked(
            _ours(found.edges, found.edge_reranker_scores),
            _ours(found.nodes, found.node_reranker_scores),
            _ours(found.episodes, found.episode_reranker_scores),
        )


class _Asked(SearchFilters, arbitrary_types_allowed=True):
    """Carries our question through the search to the hooks. Graphiti's own filters have no facets
    or ratings, apply dates to edges only, and lose all but the last of OR-ed ranges."""

    lookups: SkipValidation[Lookups]


class _Hooks(SearchInterface):
    async def edge_fulltext_search(
        self, driver: Any, query: str, search_filter: Any, group_ids: Any = None, limit: int = 100
    ) -> list[Any]:
        return await _run(EntityEdge, search_filter.lookups.edges_by_terms, limit)

    async def edge_similarity_search(
        self,
        driver: Any,
        search_vector: list[float],
        source_node_uuid: str | None,
        target_node_uuid: str | None,
        search_filter: Any,
        group_ids: Any = None,
        limit: int = 100,
        min_score: float = 0,
    ) -> list[Any]:
        return await _run(EntityEdge, search_filter.lookups.edges_by_meaning, limit)

    async def edge_bfs_search(
        self,
        driver: Any,
        bfs_origin_node_uuids: Any,
        bfs_max_depth: int,
        search_filter: Any,
        group_ids: Any = None,
        limit: int = 100,
    ) -> list[Any]:
        return await _run(EntityEdge, search_filter.lookups.edges_by_distance, limit)

    async def node_fulltext_search(
        self, driver: Any, query: str, search_filter: Any, group_ids: Any = None, limit: int = 100
    ) -> list[Any]:
        return await _run(EntityNode, search_filter.lookups.nodes_by_terms, limit)

    async def node_similarity_search(
        self,
        driver: Any,
        search_vector: list[float],
        search_filter: Any,
        group_ids: Any = None,
        limit: int = 100,
        min_score: float = 0,
    ) -> list[Any]:
        return await _run(EntityNode, search_filter.lookups.nodes_by_meaning, limit)

    async def node_bfs_search(
        self,
        driver: Any,
        bfs_origin_node_uuids: Any,
        search_filter: Any,
        bfs_max_depth: int,
        group_ids: Any = None,
        limit: int = 100,
    ) -> list[Any]:
        return await _run(EntityNode, search_filter.lookups.nodes_by_distance, limit)

    async def episode_fulltext_search(
        self, driver: Any, query: str, search_filter: Any, group_ids: Any = None, limit: int = 100
    ) -> list[Any]:
        """Graphiti has only this hook for episodes, so it serves all three methods."""
        return await _run(EpisodicNode, search_filter.lookups.episodes, limit)


async def _run(model: Any, lookup: Any, limit: int) -> list[Any]:
    """Graphiti fuses by `uuid` alone, so its objects need hold only that and ours."""
    carriers = []
    for found in await asyncio.to_thread(lookup, limit):
        carrier = model.__new__(model)
        uuid = found.passage if isinstance(found, Found) else found.id
        object.__setattr__(carrier, "__dict__", {"uuid": uuid, "ours": found})
        carriers.append(carrier)
    return carriers


def _ours(carriers: Sequence[Any], scores: Sequence[float]) -> list[tuple[Any, float]]:
    return [(carrier.ours, score) for carrier, score in zip(carriers, scores, strict=True)]


def _refuse(*_: object, **__: object) -> NoReturn:
    raise StoreError("Graphiti went past its search hooks: install the version that Sennit pins")


class _Driver(GraphDriver):
    provider = GraphProvider.NEO4J
    _database = "sennit"
    search_interface = _Hooks()
    execute_query = session = close = delete_all_indexes = build_indices_and_constraints = _refuse
