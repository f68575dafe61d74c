"""How graph search and writing grow with the graph, on each back end.

    python -m benchmarks.graph_growth [--edges 10000 100000] [--neo4j bolt://HOST:PORT]

The graphs are synthetic: words and names follow Zipf's law, and vectors lie in clusters. Neo4j's
password comes from NEO4J_PASSWORD, and its graphs have names of their own and are deleted after.
"""

import argparse
import asyncio
import os
import statistics
import time
from collections import Counter, defaultdict
from datetime import UTC
from itertools import pairwise
from pathlib import Path

import numpy as np

from sennit.core.config.options import GraphOptions
from sennit.core.types.filters import FOREVER, Lifetime, Scope
from sennit.nodes.retrieve.knowledge import SUPPORTING_FACTS, SUPPORTING_POSTINGS
from sennit.stores.knowledge.backend import Edge, Entity, Episode, Mention, Passage, entity_id
from sennit.stores.knowledge.neo4j.backend import Neo4jBackend
from sennit.stores.knowledge.sqlite.backend import SqliteBackend
from sennit.stores.knowledge.store import GraphQuery, KnowledgeStore
from sennit.text.terms import terms

FOLDER = Path(".benchmarks/graph-growth")
GROUP = SPACE = "growth"
EDGES_PER_PASSAGE = 4
WORDS_PER_FACT = 12
WORDS_PER_QUERY = 6
VOCABULARY = 50_000
DIMENSIONS = 384
CLUSTERS = 200
PASSAGES_PER_WRITE = 400
WRITES = 9
UNDATED = Lifetime(-FOREVER, -FOREVER, -FOREVER, FOREVER)


class Corpus:
    def __init__(self, edges):
        self._chance = np.random.default_rng(0)
        self._centres = self._chance.normal(size=(CLUSTERS, DIMENSIONS))
        size = edges // EDGES_PER_PASSAGE
        self._names = size // 2
        self.episodes = [self.episode(f"s{number}") for number in range(size)]
        passages = (episode.passages[0] for episode in self.episodes)
        self._frequency = Counter(term for p in passages for term in set(p.terms.split()))

    def episode(self, source):
        ranks = {}
        while len(ranks) <= EDGES_PER_PASSAGE:
            ranks[self._zipf(self._names)] = None
        ends = [Entity(entity_id(GROUP, str(r)), _word("n", r), "Entity") for r in ranks]
        edges = []
        for place, (subject, obj) in enumerate(pairwise(ends)):
            words = (_word("w", self._zipf(VOCABULARY)) for _ in range(WORDS_PER_FACT))
            fact = " ".join([subject.name, *words, obj.name])
            edges.append(Edge(f"{source}.{place}", source, source, subject, "TIES", obj, fact, 0.0))
        text = " ".join(terms(" ".join(edge.fact for edge in edges)))
        vector = self._near(self._centres[self._chance.integers(CLUSTERS)])
        mentions = [Mention(source, source, end, about=False) for end in ends]
        passage = Passage(source, 0, text, "", UNDATED, SPACE, vector)
        return Episode(source, 0.0, [passage], mentions, edges)

    def query(self):
        """Some words of one fact, cut to the rarest as a search cuts them, and its subject."""
        episode = self.episodes[self._chance.integers(len(self.episodes))]
        edge = episode.edges[0]
        words = sorted(
            set(terms(edge.fact)[:WORDS_PER_QUERY]), key=lambda w: (self._frequency[w], w)
        )
        postings = np.cumsum([self._frequency[word] for word in words])
        return GraphQuery(
            text=" ".join(words),
            terms=words[: np.count_nonzero(postings <= SUPPORTING_POSTINGS)],
            space=SPACE,
            vector=self._near(episode.passages[0].vector),
            centers=[edge.subject.id],
            origins=[],
            cross_encoder=None,
            texts=None,
        )

    def _zipf(self, size):
        return int(size ** self._chance.random())

    def _near(self, centre):
        noise = self._chance.normal(size=DIMENSIONS)
        vector = centre / np.linalg.norm(centre) + noise / np.linalg.norm(noise)
        return (vector / np.linalg.norm(vector)).astype(np.float32)


def _word(initial, rank):
    """In consonants, so that it is one term and has no ending to lose."""
    return initial + "".join("bcfhjkmpqv"[int(digit)] for digit in str(rank))


def fill(backend, corpus):
    backend.create()
    started = time.perf_counter()
    for first in range(0, len(corpus.episodes), PASSAGES_PER_WRITE):
        backend.write(GROUP, corpus.episodes[first : first + PASSAGES_PER_WRITE], [])
    return time.perf_counter() - started


async def timed_search(store, query):
    started = time.perf_counter()
    found = await store.search(query, GraphOptions(), Scope((GROUP,)), SUPPORTING_FACTS)
    if not found.edges:
        raise SystemExit(f"nothing was found for {query.text!r}")
    return (time.perf_counter() - started) * 1000


async def measure(name, backends, corpora, queries):
    """The sizes take turns, so that the machine's drift falls on all alike."""
    filling = {size: fill(backend, corpora[size]) for size, backend in backends.items()}
    stores = {size: KnowledgeStore(backend, UTC) for size, backend in backends.items()}
    searches, after_writes = defaultdict(list), defaultdict(list)
    for _ in range(queries * 2):
        for size, store in stores.items():
            searches[size].append(await timed_search(store, corpora[size].query()))
    for turn in range(WRITES):
        for size, store in stores.items():
            store.backend.write(GROUP, [corpora[size].episode(f"new{turn}")], [])
            after_writes[size].append(await timed_search(store, corpora[size].query()))
    warm = {size: times[queries:] for size, times in searches.items()}
    for size, times in warm.items():
        median = statistics.median(times)
        print(
            f"| {name} | {size:,} | {size / filling[size]:,.0f} | {median:.1f} "
            f"| {np.percentile(times, 95):.1f} | {median / statistics.median(warm[min(warm)]):.2f} "
            f"| {statistics.median(after_writes[size]):.1f} |",
            flush=True,
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--edges", type=int, nargs="+", default=[10_000, 100_000])
    parser.add_argument("--queries", type=int, default=200)
    parser.add_argument("--neo4j", metavar="URL")
    parser.add_argument("--user", default="neo4j")
    arguments = parser.parse_args()
    corpora = {size: Corpus(size) for size in arguments.edges}
    kinds = {"SQLite": {size: SqliteBackend(FOLDER / str(size)) for size in corpora}}
    if arguments.neo4j:
        login = (arguments.user, os.environ.get("NEO4J_PASSWORD"))
        kinds["Neo4j"] = {n: Neo4jBackend(f"{arguments.neo4j}#growth-{n}", *login) for n in corpora}
    print(
        "| Back end | Edges (synthetic) | Edges written a second | Search, median ms | p95 ms "
        "| Against the smallest | First search after a write, ms |"
    )
    print("|---|---:|---:|---:|---:|---:|---:|")
    for name, backends in kinds.items():
        try:
            asyncio.run(measure(name, backends, corpora, arguments.queries))
        finally:
            for backend in backends.values():
                backend.destroy()
                backend.close()


if __name__ == "__main__":
    main()
