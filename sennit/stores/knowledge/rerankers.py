"""The graph's rerankers.

Graphiti fuses by RRF. Its other rerankers are done here: its MMR is not iterative and drops
results, its `node_distance` looks one hop, and their scores do not line up with their results.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from sennit.core.config.options import GraphOptions
from sennit.core.diversity import mmr
from sennit.stores.knowledge.backend import Backend, Edge, Entity, Found, Mention
from sennit.stores.knowledge.lookups import Question

Item = TypeVar("Item", Edge, Entity, Found)
Result = Edge | Entity | Found
CrossEncoder = Callable[[Sequence[str]], list[float]]

MAX_COUNTED = 1000


@dataclass(frozen=True, slots=True)
class Reranking:
    backend: Backend
    question: Question
    options: GraphOptions
    distances: Mapping[str, int]
    cross_encoder: CrossEncoder
    texts: Callable[[Sequence[str]], Mapping[str, str]]
    """Passages' texts by id."""

    def apply(self, ranked: Sequence[tuple[Item, float]]) -> list[tuple[Item, float]]:
        """Ties keep their fused order."""
        items = [item for item, _ in ranked]
        match self.options.reranker if items else "rrf":
            case "rrf":
                scored = list(ranked)
            case "mmr":
                scored = self._diverse(ranked)
            case "node_distance":
                scored = list(zip(items, self._nearness(items), strict=True))
            case "episode_mentions":
                scored = list(zip(items, self._episode_counts(items), strict=True))
            case _:
                odds = self.cross_encoder(self._texts(items))
                scored = [(i, (1 + math.tanh(o / 2)) / 2) for i, o in zip(items, odds, strict=True)]
        floor = self.options.min_score
        return sorted((s for s in scored if floor is None or s[1] >= floor), key=lambda s: -s[1])

    def _diverse(self, ranked: Sequence[tuple[Item, float]]) -> list[tuple[Item, float]]:
        passages = self._passages([item for item, _ in ranked])
        known = self.backend.vectors(passages, self.question.space)
        blank = np.zeros_like(next(iter(known.values()), np.zeros(1, np.float32)))
        vectors = np.stack([known.get(passage, blank) for passage in passages])
        relevance = np.array([score for _, score in ranked], np.float32)
        picks = mmr(relevance / relevance.max(), vectors, self.options.mmr_lambda)
        return [(ranked[index][0], score) for index, score in picks]

    def _passages(self, items: Sequence[Result]) -> list[str]:
        """An entity stands for its page, or else for a passage that mentions it."""
        entities, scope = [i.id for i in items if isinstance(i, Entity)], self.question.where.scope
        first = {
            mention.entity.id: mention.passage
            for about in (False, True)
            for mention in self.backend.mentions_of(entities, scope, about=about, each=1)
        }
        return [first.get(i.id, "") if isinstance(i, Entity) else i.passage for i in items]

    def _nearness(self, items: Sequence[Result]) -> list[float]:
        """1 for the centre and its edges, 1/2 for what is a hop further, and so on."""
        mentions = self._mentions(items)

        def hops(item: Result) -> float:
            if isinstance(item, Found):
                ends = [mention.entity for mention in mentions[item.passage]]
            else:
                ends = [item] if isinstance(item, Entity) else [item.subject, item.object]
            return min((self.distances.get(end.id, math.inf) for end in ends), default=math.inf)

        return [1 / (1 + hops(item)) for item in items]

    def _episode_counts(self, items: Sequence[Result]) -> list[float]:
        """How many sources mention the entity, tie the edge's two ends, or cite the episode."""
        where, mentions = self.question.edges_where, self._mentions(items)

        def subjects(item: Result) -> list[frozenset[str] | str]:
            if isinstance(item, Found):
                return [mention.entity.id for mention in mentions[item.passage] if mention.about]
            return [item.id if isinstance(item, Entity) else _pair(item)]

        sources: dict[frozenset[str] | str, set[str]] = defaultdict(set)
        rarer = dict.fromkeys(_rarer_end(item) for item in items if isinstance(item, Edge))
        for edge in self.backend.edges_at(list(rarer), where, MAX_COUNTED):
            sources[_pair(edge)].add(edge.source)
        entities = [s for item in items for s in subjects(item) if isinstance(s, str)]
        for m in self.backend.mentions_of(entities, where.scope, about=False, each=MAX_COUNTED):
            sources[m.entity.id].add(m.source)
        return [float(len({x for s in subjects(item) for x in sources[s]})) for item in items]

    def _mentions(self, items: Sequence[Result]) -> dict[str, list[Mention]]:
        by_passage = defaultdict(list)
        for mention in self.backend.mentions_in([i.passage for i in items if isinstance(i, Found)]):
            by_passage[mention.passage].append(mention)
        return by_passage

    def _texts(self, items: Sequence[Result]) -> list[str]:
        passages = self.texts([item.passage for item in items if isinstance(item, Found)])

        def text(item: Result) -> str:
            if isinstance(item, Found):
                return passages.get(item.passage, "")
            return item.name if isinstance(item, Entity) else item.fact

        return [text(item) for item in items]


def _pair(edge: Edge) -> frozenset[str]:
    return frozenset((edge.subject.id, edge.object.id))


def _rarer_end(edge: Edge) -> str:
    return min(edge.subject, edge.object, key=lambda end: end.mentions + end.passages).id
