"""A random sample of a vault's edges, each beside its source's text, to be labelled true or false.

    python -m benchmarks.edge_sample VAULT... [--seed 1] [--edges 100]

The graph does not depend on vectors, so a stand-in embedder spares the time of a real one.
"""

import argparse
import random
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from langchain_core.embeddings import DeterministicFakeEmbedding

from sennit import Sennit
from sennit.core.config.options import DEFAULT_GROUP
from sennit.core.types.filters import Scope
from sennit.models.objects import LangChainModel
from sennit.stores.knowledge.backend import Criteria
from sennit.stores.ledger.derived import chunks

CONTEXT_CHARS = 60


def graph_of(vault):
    """Its edges in a fixed order, its passages, and where each names an entity."""
    embedder = LangChainModel(DeterministicFakeEmbedding(size=8), name="stand-in", local=True)
    with TemporaryDirectory() as folder, Sennit(folder, embedder=embedder) as memory:
        memory.index(vault)
        home = memory._home
        graph = home.knowledge.backend
        ids = graph.passage_ids()
        edges = graph.edges_in(ids, Criteria(Scope((DEFAULT_GROUP,))))
        starts = {(m.passage, m.entity.id): m.start for m in graph.mentions_in(ids)}
        with home.ledger.read() as db:
            passages = chunks.get(db, ids)
    return sorted(edges, key=lambda edge: edge.id), passages, starts


def evidence(edge, passage, starts):
    """A stated fact's own words prove nothing, so it is shown with the text that it came from."""
    if edge.fact in passage.text:
        return edge.fact
    at = max(passage.text.find(edge.object.name), starts[edge.passage, edge.object.id], 0)
    return passage.text[max(0, at - CONTEXT_CHARS) : at + CONTEXT_CHARS]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vaults", type=Path, nargs="+")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--edges", type=int, default=100)
    arguments = parser.parse_args()
    for vault in arguments.vaults:
        edges, passages, starts = graph_of(vault)
        kinds = Counter("stated" if edge.stated else edge.predicate for edge in edges)
        print(f"# {vault.name}: {len(edges)} edges, {dict(kinds.most_common())}")
        sample = random.Random(arguments.seed).sample(edges, min(arguments.edges, len(edges)))
        for number, edge in enumerate(sample, 1):
            subject, target = (f"{end.name} ({end.label})" for end in (edge.subject, edge.object))
            text = " ".join(evidence(edge, passages[edge.passage], starts).split())
            print(f"{number}. {subject} {edge.predicate} {target} | {text}")


if __name__ == "__main__":
    main()
