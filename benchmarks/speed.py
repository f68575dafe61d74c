"""Sennit beside LangChain, Haystack and bare LanceDB: the same models and data, in one run.

    python -m benchmarks.speed DATA_SET_FOLDER [--queries 60] [--timed-records 100]
                               [--records 1500 | --home HOME] [--runtimes int8]

The searches take turns, and no result or query vector is cached. Indexing is timed on a sample.
The first run also embeds the whole set, whose vectors it keeps for the next.
"""

import os

# Read as the libraries load. Idle threads spin for about a millisecond: long enough to carry
# PyTorch from one operator to the next at full speed, too short to slow the next stack's search.
os.environ.update(GOMP_SPINCOUNT="20000", KMP_BLOCKTIME="1", OPENBLAS_THREAD_TIMEOUT="20")

import argparse
import json
import tempfile
from dataclasses import replace
from functools import partial
from importlib.metadata import version
from pathlib import Path

from benchmarks.shared import peers, timing
from benchmarks.shared.models import EMBEDDER, Int8Embeddings, cached_vectors
from benchmarks.shared.peers import FLOAT, FLOOR, INT8, RERANKED, K
from sennit import Sennit
from sennit.evaluation.datasets import load_dataset
from sennit.evaluation.runner import Answer, evaluate

FAST, BALANCED = "Sennit fast", "Sennit balanced"
PEERS = {"LangChain": peers.langchain, "Haystack": peers.haystack}
PACKAGES = ("sennit", "lancedb", "langchain-classic", "haystack-ai", "sentence-transformers")
WARM_UP_RECORDS = 4


def sample(folder, most_records, most_queries):
    """Evenly spaced queries, all their gold records, and evenly spaced others."""
    dataset = load_dataset(folder)
    if dataset.corpus.is_dir() or any(query.group for query in dataset.queries):
        raise SystemExit("the peers need a set with a corpus.jsonl and no groups")
    records = timing.read_records(dataset.corpus)
    queries = timing.evenly(dataset.queries, most_queries or len(dataset.queries))
    gold = {source for query in queries for source in query.gold}
    others = [record["_id"] for record in records if record["_id"] not in gold]
    kept = gold.union(timing.evenly(others, (most_records or len(records)) - len(gold)))
    return replace(dataset, queries=tuple(queries)), [r for r in records if r["_id"] in kept]


def as_corpus(folder, records):
    corpus = Path(tempfile.mkdtemp(dir=folder)) / "corpus.jsonl"
    corpus.write_text("".join(f"{json.dumps(record)}\n" for record in records), "utf-8")
    return corpus


def time_indexing(folder, stacks, records):
    """Each stack embeds for itself. Also gives the seconds of Sennit's steps."""
    watch, steps = timing.Stopwatch(), {}

    def sennit(records):
        corpus = as_corpus(folder, records)
        with Sennit(corpus.with_name("home")) as memory:
            steps.update(memory.index(corpus).seconds)

    for name, index in {"Sennit": sennit, **{n: peer.index for n, peer in stacks.items()}}.items():
        for part in (records[:WARM_UP_RECORDS], records):
            with watch.lap(name):
                index(part)
    return watch.figures(), steps


def time_searches(memory, stacks, dataset, records):
    def sennit(profile, query):
        result = timing.uncached_search(memory, query, k=K, profile=profile)
        return [hit.source for hit in result.hits]

    def asking(name, search):
        return watch.timing(name, lambda query: Answer(search(query.text)))

    watch = timing.Stopwatch()
    searches = {FAST: partial(sennit, "fast"), BALANCED: partial(sennit, "balanced")}
    with cached_vectors():
        for peer in stacks.values():
            searches |= peer.index(records, Int8Embeddings().embed_documents)
    report = evaluate(dataset, {name: asking(name, it) for name, it in searches.items()}, (5, K))
    return {
        name: times | {measure: report.mean(name, measure) for measure in ("recall@5", "ndcg@10")}
        for name, times in watch.figures().items()
    }


def fastest(figures, runtime, suffix=""):
    names = (f"{peer} {runtime}{suffix}" for peer in PEERS)
    return min(names, key=lambda name: figures[name]["p50"])


def show_searches(systems, runtimes):
    timing.print_table(
        ("Search", *timing.TIMES.values(), "Recall@5", "nDCG@10"),
        (
            (
                name,
                *(f"{row[time]:,.1f}" for time in timing.TIMES),
                f"{100 * row['recall@5']:.1f}",
                f"{row['ndcg@10']:.3f}",
            )
            for name, row in systems.items()
        ),
    )
    comparisons = [(FAST, FLOOR, 2)]
    for runtime in runtimes:
        comparisons.append((FAST, fastest(systems, runtime), None))
        comparisons.append((BALANCED, fastest(systems, runtime, RERANKED), None))
    timing.print_ratios(systems, comparisons)


def show_indexing(indexing, steps, count):
    full = indexing["Sennit"]["p50"]
    timing.print_table(
        (f"Indexing {count} records", "Seconds", "CPU seconds", "Sennit ÷ it"),
        (
            (
                name,
                f"{it['p50'] / 1000:.1f}",
                f"{it['cpu p50'] / 1000:.1f}",
                f"{full / it['p50']:.2f}",
            )
            for name, it in indexing.items()
        ),
    )
    keywords, graph = (timing.spent(steps, it) for it in (timing.KEYWORD_STEPS, timing.GRAPH_STEPS))
    print(f"\nSennit is searchable by keyword after {keywords:.2f} s; its graph takes {graph:.2f}.")


def read_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--queries", type=int, default=60, help="evenly spaced")
    parser.add_argument("--timed-records", type=int, default=100, help="to time indexing on")
    parser.add_argument("--runtimes", nargs="+", choices=(INT8, FLOAT), default=(INT8, FLOAT))
    searched = parser.add_mutually_exclusive_group()
    searched.add_argument("--records", type=int, help="the queries' gold records, and others")
    searched.add_argument("--home", type=Path, help="a home to keep, or one that has this set")
    return parser.parse_args()


def main():
    arguments = read_arguments()
    dataset, records = sample(arguments.data, arguments.records, arguments.queries)
    name, queries = arguments.data.resolve().name, len(dataset.queries)
    print(
        f"{name}: {len(records):,} records, {queries} queries, {EMBEDDER.id}. Sennit and bare "
        "LanceDB run the models in int8. The searched indexes all hold int8 vectors, made once; "
        "each stack embeds its queries, reranks and does its timed indexing on its own runtime."
    )
    with timing.scratch_folder() as folder, Sennit(arguments.home or folder / "home") as memory:
        with cached_vectors():
            memory.index(as_corpus(folder, records) if arguments.records else dataset.corpus)
        if (used := memory.status().embedder) != EMBEDDER.id:
            raise SystemExit(f"this home uses {used}: give one with the default embedder")
        stacks = {FLOOR: peers.floor(folder)}
        stacks |= {f"{n} {it}": make(it) for it in arguments.runtimes for n, make in PEERS.items()}
        systems = time_searches(memory, stacks, dataset, records)
        show_searches(systems, arguments.runtimes)
        timed_records = timing.evenly(records, arguments.timed_records)
        indexing, steps = time_indexing(folder, stacks, timed_records)
        show_indexing(indexing, steps, len(timed_records))
    timing.save(
        "speed",
        {
            "set": name,
            "records": len(records),
            "queries": queries,
            "versions": {package: version(package) for package in PACKAGES},
            "systems": systems,
            "indexing": {"records": len(timed_records), "stacks": indexing, "steps": steps},
        },
    )


if __name__ == "__main__":
    main()
