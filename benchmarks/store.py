"""`SennitStore` against LangGraph's `InMemoryStore`, with the same embedder and the same items.

python -m benchmarks.store DATA/beam [--groups 2] [--most 50] [--home DIR] [--passages]

Each group of the set is a namespace, and each record an item, in two shapes. Both stores index the
field `text`. With `--passages` an item is a passage of a record, as `sennit index` cuts and embeds
it, so that a home which holds the set already has the vectors.
"""

import argparse
import json
import sys
import time
from pathlib import Path
from statistics import fmean, median
from tempfile import TemporaryDirectory

from langchain_core.embeddings import Embeddings
from langgraph.store.base import PutOp
from langgraph.store.memory import InMemoryStore

from sennit import Sennit
from sennit.evaluation.datasets import load_dataset
from sennit.evaluation.metrics import recall
from sennit.evaluation.significance import bootstrap_interval
from sennit.indexing.vectors.embedding import cached_vectors
from sennit.langchain import SennitStore
from sennit.stores.ledger.derived import chunks

SHAPES = {"text": ("text",), "turn": ("text", "speaker", "time")}
PART = " passage "
INDEX = {"fields": ["text"]}


class HomeEmbeddings(Embeddings):
    """The home's own model, through its cache of vectors."""

    def __init__(self, memory):
        self.home = memory._home
        self.home.refresh()
        self.space = self.home.vector_sets.default()

    def embed_documents(self, texts):
        return cached_vectors(self.home.new_run(), self.space, texts).tolist()

    def embed_query(self, text):
        return self.home.models.embedder(self.space.name).embed_query(text).tolist()


def passages_of(memory, records):
    with memory._home.ledger.read() as db:
        for record in records:
            for chunk in chunks.of_sources(db, record.get("group", "default"), [record["_id"]]):
                yield record | {
                    "_id": f"{chunk.source}{PART}{chunk.ordinal}",
                    "text": chunk.embedded,
                }


def measured(store, shape, queries):
    recalls, seconds = [], []
    for query in queries:
        started = time.perf_counter()
        found = store.search((shape, query.group or "all"), query=query.text, limit=10)
        seconds.append(time.perf_counter() - started)
        recalls.append(recall([item.key.partition(PART)[0] for item in found], query.gold, 10))
    return recalls, 1000 * median(seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--groups", type=int, help="only the first so many")
    parser.add_argument("--most", type=int, help="queries")
    parser.add_argument("--shapes", default=",".join(SHAPES))
    parser.add_argument("--home", help="kept, so that a second run embeds nothing")
    parser.add_argument("--passages", action="store_true")
    arguments = parser.parse_args()
    dataset = load_dataset(arguments.data)
    groups = list(dict.fromkeys(query.group for query in dataset.queries))[: arguments.groups]
    queries = [query for query in dataset.queries if query.group in groups][: arguments.most]
    with dataset.corpus.open(encoding="utf-8") as lines:
        records = [r for r in map(json.loads, lines) if r.get("group") in groups]
    print("| Value | Store | Recall@10 | Gain, 95% interval | p50 ms |\n|---|---|---|---|---|")
    with TemporaryDirectory() as scratch, Sennit(arguments.home or scratch, cache=False) as memory:
        if arguments.passages:
            if not memory.status().sources:
                memory.index(dataset.corpus)
            records = list(passages_of(memory, records))
        print(f"{len(records)} items, {len(queries)} queries", file=sys.stderr)
        for shape in arguments.shapes.split(","):
            puts = [
                PutOp(
                    (shape, r.get("group", "all")), r["_id"], {f: r.get(f) for f in SHAPES[shape]}
                )
                for r in records
            ]
            ours = SennitStore(memory, index=INDEX)
            ours.batch(puts)
            theirs = InMemoryStore(index={**INDEX, "embed": HomeEmbeddings(memory)})
            for put in puts:  # Its batch fails if two items have the same text.
                theirs.batch([put])
            base, milliseconds = measured(theirs, shape, queries)
            print(f"| {shape} | InMemoryStore | {100 * fmean(base):.1f} | | {milliseconds:.0f} |")
            fast = SennitStore(memory, index=INDEX, profile="fast")
            for name, store in {"SennitStore": ours, "SennitStore, fast": fast}.items():
                found, milliseconds = measured(store, shape, queries)
                low, high = bootstrap_interval(base, found)
                cells = f"{100 * fmean(found):.1f} | {100 * low:+.1f} to {100 * high:+.1f}"
                print(f"| {shape} | {name} | {cells} | {milliseconds:.0f} |", flush=True)


if __name__ == "__main__":
    main()
