"""Search and write times in one group as a home grows, unit costs, and a sizing from them.

python -m benchmarks.groups DATA_FOLDER [--groups 10 100 1000] [--records 20]

Every group draws on the same passages, so all groups share their terms, which is the hard case for
a shared index. It also means that each passage is embedded once; the ledger's vectors are counted
as if they were not shared.
"""

import argparse
import json
import random
import resource
import sqlite3
import tempfile
import time
from contextlib import closing
from itertools import islice
from pathlib import Path
from statistics import median, quantiles

from sennit import Sennit
from sennit.evaluation.datasets import load_dataset

WORK = Path(".benchmarks")
PASSAGES = 400
PASSAGE_CHARS = 800
SEARCHES = 40
WRITES = 15
USERS, CHUNKS = 10_000, 3_000_000
SEARCHES_PER_USER_DAY, PEAK_TO_MEAN = 50, 5


def timed(work, items):
    """The milliseconds of wall and of CPU time that each item takes."""
    wall, cpu = [], []
    for item in items:
        started, used = time.perf_counter(), time.process_time()
        work(item)
        wall.append(1000 * (time.perf_counter() - started))
        cpu.append(1000 * (time.process_time() - used))
    return wall, cpu


def records(passages, groups, each):
    for group in groups:
        for number, text in random.Random(group).sample(list(enumerate(passages)), each):
            yield {"id": str(number), "text": text, "group": f"user-{group}"}


def measure(memory, queries, note):
    def search(query):
        memory.search(query, group="user-0", cache=False)

    def add(number):
        memory.add({"id": "extra", "text": f"Note {number} of {time.time()}."}, group="user-1")

    def update(number):
        note.write_text(f"# Log\n\nEntry {number} of {time.time()}.\n")
        memory.index(note.parent, group="user-1")

    timed(search, queries)
    memory._home.models.query_vectors.clear()
    wall, cpu = timed(search, queries)
    writes = (median(timed(write, range(WRITES))[0]) for write in (add, update))
    return (median(wall), quantiles(wall, n=20)[-1], *writes), sum(cpu) / len(cpu)


def bytes_by_store(memory, chunks):
    """For each chunk, once old versions are gone."""
    memory.forget(purge=True)

    def size(pattern):
        return sum(path.stat().st_size for path in memory.home.glob(pattern) if path.is_file())

    with closing(sqlite3.connect(memory.home / "ledger.db")) as db:
        stored = "SELECT count(*), avg(length(vector) + length(key) + length(model)) FROM vectors"
        vectors, each = db.execute(stored).fetchone()
    return {
        "Ledger": (size("ledger.db*") + (chunks - vectors) * each) / chunks,
        "LanceDB": size("documents/**/*") / chunks,
        "Graph": size("graph/*") / chunks,
    }


def print_sizing(sizes, embedding, writing, searching):
    print(f"\n| Cost | Measured | For {USERS:,} users and {CHUNKS:,} chunks |\n|---|---|---|")
    for store, size in sizes.items():
        print(f"| {store} | {size / 1000:.1f} kB a chunk | {size * CHUNKS / 1e9:.1f} GB |")
    for job, cost in {"Embedding": embedding, "Other indexing": writing}.items():
        print(f"| {job} | {cost:.1f} ms of CPU a chunk | {cost * CHUNKS / 3.6e6:.1f} core-hours |")
    peak = USERS * SEARCHES_PER_USER_DAY / 86_400 * PEAK_TO_MEAN
    print(
        f"| Searching | {searching:.0f} ms of CPU a search | {peak * searching / 1000:.1f} cores "
        f"at {peak:.0f} a second ({SEARCHES_PER_USER_DAY} a user a day, peaking at "
        f"{PEAK_TO_MEAN} times the mean) |"
    )
    print(f"\nPeak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MiB")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="A labelled set with a corpus.jsonl.")
    parser.add_argument("--groups", type=int, nargs="+", default=[10, 100, 1000])
    parser.add_argument("--records", type=int, default=20, help="In each group.")
    arguments = parser.parse_args()
    dataset = load_dataset(arguments.data)
    with dataset.corpus.open(encoding="utf-8") as lines:
        passages = [json.loads(line)["text"][:PASSAGE_CHARS] for line in islice(lines, PASSAGES)]
    queries = [query.text for query in dataset.queries[:SEARCHES]]
    WORK.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=WORK) as scratch, Sennit(Path(scratch, "home")) as memory:
        note = Path(scratch, "notes", "log.md")
        note.parent.mkdir()
        memory.add([{"id": str(n), "text": text} for n, text in enumerate(passages)])
        embedder = memory._home.models.embedder(memory.status().embedder)
        embedding = timed(embedder.embed, [passages[:100]])[1][0] / len(passages[:100])
        print("| Groups | Chunks | Search, median ms | p95 | One `add` | One file's update |")
        print(f"|{'---|' * 6}")
        made, writing = 0, 0.0
        for groups in sorted(arguments.groups):
            batch = records(passages, range(made, groups), arguments.records)
            made, writing = groups, writing + timed(memory.add, [batch])[1][0]
            times, searching = measure(memory, queries, note)
            chunks = memory.status().chunks
            cells = " | ".join(f"{milliseconds:.0f}" for milliseconds in times)
            print(f"| {groups:,} | {chunks:,} | {cells} |", flush=True)
        writing /= made * arguments.records
        print_sizing(bytes_by_store(memory, chunks), embedding, writing, searching)


if __name__ == "__main__":
    main()
