"""Graphiti's `add_episode`, run against a group's earlier findings in memory.

What it finds goes to the ledger, and reaches the real graph like any stated fact. So extraction is
the same on every back end, and a rebuild repeats none of it.
"""

import sennit.stores.knowledge.graphiti_import  # noqa: F401

# isort: split
import asyncio
from collections import defaultdict
from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any, NoReturn

import numpy as np
from graphiti_core import Graphiti
from graphiti_core.cross_encoder.client import CrossEncoderClient
from graphiti_core.driver.driver import GraphDriver, GraphProvider
from graphiti_core.driver.graph_operations.graph_operations import GraphOperationsInterface
from graphiti_core.driver.search_interface.search_interface import SearchInterface
from graphiti_core.edges import EntityEdge
from graphiti_core.nodes import EntityNode, EpisodeType, EpisodicNode

from sennit.core.bridge import run_sync
from sennit.core.errors import StoreError
from sennit.core.ids import digest
from sennit.core.types.reports import IndexReport
from sennit.indexing.enrichment.findings import Finding
from sennit.indexing.enrichment.graphiti_clients import ChatClient, VectorClient
from sennit.indexing.enrichment.llm_calls import Matter, quoted, unquoted
from sennit.indexing.run import Run
from sennit.indexing.vectors.embedding import cached_vectors
from sennit.models.protocols import ChatModel, Vectors
from sennit.stores.ledger import queue
from sennit.stores.ledger.modelled.spaces import Space
from sennit.text.terms import is_content, terms

GROUP = "scratch"
FACTS_PER_NAME = 10
"""A new name is compared with those in the facts nearest to it, so that no run embeds them all."""


def _refuse(*_: object, **__: object) -> NoReturn:
    raise StoreError("Graphiti went past its hooks: install the version that Sennit pins")


class ScratchGraph(GraphDriver):
    provider = GraphProvider.NEO4J
    _database = GROUP
    execute_query = close = delete_all_indexes = build_indices_and_constraints = _refuse

    def __init__(
        self, run: Run, chat: ChatModel, group: str, space: Space, known: Sequence[Finding]
    ) -> None:
        self.search_interface = _Searches()
        self.graph_operations_interface = _Reads()
        self._run = replace(run, report=IndexReport())  # The report counts chunks, not names.
        self._chat, self._group, self._space = chat, group, space
        self.findings: dict[str, Finding] = {}
        self.nodes: dict[str, EntityNode] = {}
        self.earlier: list[EpisodicNode] = []
        self.edges: dict[str, EntityEdge] = {}
        """Those shown to Graphiti in this episode, which it changes in place."""
        self.holding: defaultdict[str, set[str]] = defaultdict(set)
        self._vectors: dict[str, Vectors] = {}
        self._matrix: Vectors = np.empty((0, 0), np.float32)
        self._learn(known)

    def add(
        self, matter: Matter, text: str, earlier: Sequence[str], moment: datetime
    ) -> tuple[Finding, ...]:
        self.edges = {}
        self.earlier = [_episode(each, moment) for each in earlier]
        graphiti = Graphiti(
            graph_driver=self,
            llm_client=ChatClient(self._chat, self._run.ledger, matter, moment),
            embedder=VectorClient(self.embed),
            cross_encoder=_NoReranker(),
        )
        result = run_sync(
            graphiti.add_episode(
                "chunk",
                quoted(text),
                "a passage of the user's notes or conversations",
                moment,
                EpisodeType.text,
                GROUP,
                previous_episode_uuids=[episode.uuid for episode in self.earlier],
            )
        )
        names = {node.uuid: unquoted(node.name) for node in result.nodes}
        stated = [edge for edge in result.edges if result.episode.uuid in edge.episodes]
        found = self._read(stated, names, moment)
        self._learn(found)
        return found

    def _read(
        self, stated: Sequence[EntityEdge], names: dict[str, str], moment: datetime
    ) -> tuple[Finding, ...]:
        every = {**self.edges, **{edge.uuid: edge for edge in stated}}
        # Graphiti does not say what ended an edge, but it sets the end to the other's very start.
        starts = {id(edge.valid_at): uuid for uuid, edge in every.items() if edge.valid_at}
        ended_by = {u: starts.get(id(edge.invalid_at)) for u, edge in every.items()}
        plain = {
            uuid: self.findings.get(uuid) or _finding(edge, names, moment, bool(ended_by[uuid]))
            for uuid, edge in every.items()
        }
        found = {}
        for uuid in (edge.uuid for edge in stated):
            rivals = [ended_by[uuid], *(other for other in every if ended_by[other] == uuid)]
            against = {plain[rival].statement for rival in rivals if rival}
            finding = replace(plain[uuid], contradicts=tuple(sorted(against)))
            if all((finding.subject, finding.predicate, finding.object, finding.sentence)):
                found[finding.claim] = finding
        return tuple(found.values())

    def _learn(self, findings: Sequence[Finding]) -> None:
        new = {f.claim: f for f in findings if f.claim not in self.findings}
        if new:
            rows = self.embed([finding.sentence for finding in new.values()])
            self._matrix = np.concatenate([self._matrix, rows]) if self.findings else rows
        self.findings |= new
        for claim, finding in new.items():
            for term in filter(is_content, terms(finding.sentence)):
                self.holding[term].add(claim)
            for name in (finding.subject, finding.object):
                if (uuid := _node_id(name)) not in self.nodes:
                    summary = quoted(finding.sentence)
                    self.nodes[uuid] = EntityNode(
                        uuid=uuid, name=quoted(name), group_id=GROUP, summary=summary
                    )

    def embed(self, texts: Sequence[str]) -> Vectors:
        """A fact's vector is that of its chunk, so it is made once. The others are swept."""
        if new := [text for text in dict.fromkeys(texts) if text not in self._vectors]:
            with self._run.ledger.write() as db:
                queue.add(db, queue.SWEEP, self._group, map(digest, new))
            self._vectors |= zip(new, cached_vectors(self._run, self._space, new), strict=True)
        return np.stack([self._vectors[text] for text in texts])

    def nearest(self, vector: Sequence[float], floor: float) -> list[str]:
        if not self.findings:
            return []
        scores, claims = self._matrix @ np.asarray(vector, np.float32), list(self.findings)
        return [claims[i] for i in np.argsort(-scores, kind="stable") if scores[i] > floor]

    def as_edges(self, claims: Sequence[str], wanted: Any, limit: int) -> list[EntityEdge]:
        """With only the ends that their own text gave, so that every contradiction is reported."""
        if wanted.edge_source_node_uuids:
            # This search is for duplicates. Merging them would lose a restatement's own date and
            # words, which must stay when the first source goes, or when the fact holds again.
            return []
        distinct: dict[str, str] = {}
        for claim in claims:
            distinct.setdefault(self.findings[claim].statement, claim)
            if len(distinct) == limit:
                break
        return [self.edges.setdefault(c, _edge(self.findings[c])) for c in distinct.values()]

    def session(self, database: str | None = None) -> Any:
        return _NoWrites()


def _node_id(name: str) -> str:
    return digest(name.casefold())


def _episode(text: str, moment: datetime) -> EpisodicNode:
    return EpisodicNode(
        name="earlier",
        group_id=GROUP,
        source=EpisodeType.text,
        source_description="",
        content=quoted(text),
        valid_at=moment,
    )


def _edge(finding: Finding) -> EntityEdge:
    return EntityEdge(
        uuid=finding.claim,
        group_id=GROUP,
        source_node_uuid=_node_id(finding.subject),
        target_node_uuid=_node_id(finding.object),
        name=finding.predicate,
        fact=quoted(finding.sentence),
        created_at=finding.valid_at,
        valid_at=copy(finding.valid_at),
        invalid_at=copy(finding.invalid_at),
    )


def _finding(edge: EntityEdge, names: dict[str, str], moment: datetime, ended: bool) -> Finding:
    end = None if ended else edge.invalid_at
    return Finding(
        names[edge.source_node_uuid],
        unquoted(edge.name),
        names[edge.target_node_uuid],
        unquoted(edge.fact),
        min(filter(None, (edge.valid_at or moment, end))).astimezone(UTC),
        end,
    )


class _Searches(SearchInterface):
    async def edge_fulltext_search(
        self, driver: Any, query: str, search_filter: Any, group_ids: Any = None, limit: int = 100
    ) -> list[Any]:
        scores: defaultdict[str, float] = defaultdict(float)
        for term in sorted(set(terms(unquoted(query)))):
            for claim in (holders := driver.holding.get(term, ())):
                scores[claim] += 1 / len(holders)
        best = sorted(scores, key=lambda claim: (-scores[claim], claim))
        return list(driver.as_edges(best, search_filter, limit))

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
        return list(driver.as_edges(driver.nearest(search_vector, min_score), search_filter, limit))

    async def node_similarity_search(
        self,
        driver: Any,
        search_vector: list[float],
        search_filter: Any,
        group_ids: Any = None,
        limit: int = 100,
        min_score: float = 0,
    ) -> list[Any]:
        near = [driver.findings[c] for c in driver.nearest(search_vector, 0)[:FACTS_PER_NAME]]
        names = list(dict.fromkeys(name for f in near for name in (f.subject, f.object)))
        if not names:
            return []
        scores = await asyncio.to_thread(driver.embed, names) @ np.asarray(search_vector)
        best = [names[i] for i in np.argsort(-scores, kind="stable") if scores[i] > min_score]
        return [driver.nodes[_node_id(name)].model_copy() for name in best[:limit]]


class _Reads(GraphOperationsInterface):
    async def episodic_node_get_by_uuids(
        self, _cls: Any, driver: Any, uuids: list[str]
    ) -> list[Any]:
        return list(driver.earlier)

    async def node_get_by_uuids(
        self, _cls: Any, driver: Any, uuids: list[str], group_id: str | None = None
    ) -> list[Any]:
        return [driver.nodes[uuid].model_copy() for uuid in uuids if uuid in driver.nodes]

    async def node_get_by_names(
        self, _cls: Any, driver: Any, names: list[str], group_ids: list[str]
    ) -> list[Any]:
        return await self.node_get_by_uuids(_cls, driver, [_node_id(unquoted(n)) for n in names])


class _NoWrites:
    """An episode's result is read from what `add_episode` returns."""

    async def execute_write(self, *_: object, **__: object) -> None:
        pass

    async def close(self) -> None:
        pass


class _NoReranker(CrossEncoderClient):
    rank = _refuse
