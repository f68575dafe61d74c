"""Whether the graph's back ends find the same things, on a labelled set.

    python -m benchmarks.graph_quality DATA_DIR [--home HOME] [--neo4j bolt://HOST:PORT]

HOME holds the set's corpus, and is copied; without one the corpus is indexed. Neo4j is filled by
`rebuild`, with the password in NEO4J_PASSWORD, under a name of its own that is deleted after.
"""

import argparse
import shutil
from dataclasses import replace
from pathlib import Path
from statistics import mean

import numpy as np

from sennit import Sennit
from sennit.core.config.options import DEFAULT_GROUP
from sennit.core.types.filters import Scope
from sennit.evaluation.datasets import load_dataset
from sennit.home import open_home
from sennit.stores.knowledge.backend import Criteria
from sennit.stores.ledger.derived import chunks
from sennit.stores.ledger.modelled import vectors

FOLDER = Path(".benchmarks/graph-quality")
K = 5
NEIGHBOURS = (5, 30)


def recall(memory, queries, **options):
    def found(query):
        result = memory.search(query.text, k=K, group=query.group, **options)
        if failures := [warning for warning in result.warnings if "graph" in warning]:
            raise SystemExit(failures[0])
        return len(query.gold.keys() & {hit.source for hit in result.hits}) / len(query.gold)

    return mean(map(found, queries))


def index_recalls(home, queries):
    """The share of the exact nearest passages that the back end's vector index finds."""
    home.refresh()
    backend, embedder = home.knowledge.backend, home.vector_sets.default()
    with home.ledger.read() as db:
        stored = list(chunks.get(db, backend.passage_ids()).values())
        known = vectors.get(db, embedder.model, (chunk.vector_key for chunk in stored))
    stored = [chunk for chunk in stored if chunk.vector_key in known]
    matrix = np.stack([known[chunk.vector_key] for chunk in stored])
    ids, groups = np.array([c.id for c in stored]), np.array([c.group for c in stored])
    shares = {count: [] for count in NEIGHBOURS}
    for query in queries:
        vector, inside = home.models.query_vector(embedder.name, query.text), groups == query.group
        exact = ids[inside][np.argsort(-(matrix @ vector)[inside])]
        where = Criteria(Scope((query.group,)))
        for count, found in shares.items():
            nearest = backend.nearest_passages(embedder.model, vector, where, count)
            found.append(np.isin(exact[:count], [near.passage for near in nearest]).mean())
    return [mean(found) for found in shares.values()]


def measure(name, folder, settings, queries):
    with Sennit(folder, **settings) as memory:
        home = open_home(folder, settings)
        try:
            if settings:
                memory.rebuild()
            figures = [recall(memory, queries), recall(memory, queries, stores=["graph"])]
            figures += index_recalls(home, queries)
            print(f"| {name} | {' | '.join(f'{figure:.3f}' for figure in figures)} |", flush=True)
        finally:
            if settings:
                home.knowledge.backend.destroy()
            home.release()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder in BEIR's layout")
    parser.add_argument("--home", type=Path)
    parser.add_argument("--queries", type=int, help="only the first so many")
    parser.add_argument("--neo4j", metavar="URL")
    arguments = parser.parse_args()
    dataset, folder = load_dataset(arguments.data), FOLDER / arguments.data.name
    queries = [
        replace(q, group=q.group or DEFAULT_GROUP) for q in dataset.queries[: arguments.queries]
    ]
    shutil.rmtree(folder, ignore_errors=True)
    if arguments.home:
        shutil.copytree(arguments.home, folder)
    with Sennit(folder) as memory:
        # Both graphs must come from the same code, whatever made the home.
        if arguments.home:
            memory.rebuild()
        else:
            memory.index(dataset.corpus)
    index_columns = " | ".join(f"Vector index, recall of the nearest {n}" for n in NEIGHBOURS)
    print(f"| {len(queries)} queries | Recall@{K} | Recall@{K}, graph alone | {index_columns} |")
    print("|---|" + "---:|" * (2 + len(NEIGHBOURS)))
    measure("SQLite", folder, {}, queries)
    if arguments.neo4j:
        measure("Neo4j", folder, {"graph_url": f"{arguments.neo4j}#quality"}, queries)


if __name__ == "__main__":
    main()
