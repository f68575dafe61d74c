"""How indexing, search, an update and memory grow with the number of chunks.

    python -m benchmarks.growth DATA_SET_FOLDER [--sizes 10000,100000] [--fresh]
    python -m benchmarks.growth DATA_SET_FOLDER --recall

The set gives the words for a synthetic vault, which goes through the real writer and graph. Homes
are kept, with the time that they took, until `--fresh`. `--recall` checks the vector index on the
real vectors that `benchmarks.quality` has left behind, with the set's queries.
"""

import argparse
import json
import shutil
import time
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from multiprocessing import get_context
from pathlib import Path
from statistics import median

import psutil

from benchmarks import vector_recall
from benchmarks.shared import timing
from benchmarks.shared.synthetic import SECTIONS_PER_NOTE, Vault, index_without_embedding
from sennit import Sennit

FOLDER = timing.WORK.resolve() / "growth"
WARM_UP_QUERIES = 10
WARM_UP_CHUNKS = 50
UPDATES = 15
AIMS = {
    "Indexing, s": "11×",
    "`fast` p50, ms": "2×",
    "`balanced` p50, ms": "2×",
    "One-file update, naming the file, ms": "2×",
    "One-file update, naming the vault, ms": "1.5×",
    "Resident while serving, MB": "1,000 MB",
}


def fill(folder, vault, texts, *, fresh):
    """Index the vault unless that was done before, and return what it took."""
    receipt = folder / "indexing.json"
    if receipt.exists() and not fresh:
        print(f"The home for {folder.name} is kept, and its indexing time is from an earlier run.")
        return json.loads(receipt.read_text(encoding="utf-8"))
    shutil.rmtree(folder, ignore_errors=True)
    vault.write(folder / "vault")
    with Sennit(folder / "home") as memory:
        steps = index_without_embedding(memory, folder / "vault", texts).seconds
        took = {"seconds": sum(steps.values()), "steps": steps}
        took["chunks"] = memory.status().chunks
    receipt.write_text(json.dumps(took), encoding="utf-8")
    return took


def searches(memories, queries):
    """The sizes take turns, so that the machine's drift falls on all alike."""
    figures = {}
    for profile in ("fast", "balanced"):
        times = defaultdict(list)
        for turn in zip(*queries.values(), strict=True):
            for (size, memory), query in zip(memories.items(), turn, strict=True):
                started = time.perf_counter()
                timing.uncached_search(memory, query, profile=profile)
                times[size].append(1000 * (time.perf_counter() - started))
        figures[f"`{profile}` p50, ms"] = [median(t[WARM_UP_QUERIES:]) for t in times.values()]
    return figures


def updates(memories, vaults):
    """One paragraph changes, and the real model embeds it. Naming the vault checks every file."""
    times = defaultdict(lambda: defaultdict(list))
    for size, memory in memories.items():  # Or the first turn would finish what a kept home owes.
        memory.index(FOLDER / str(size) / "vault")
    for turn in range(UPDATES):
        for named in ("file", "vault"):
            for size, vault in vaults.items():
                root, note = FOLDER / str(size) / "vault", vault.notes * turn // UPDATES
                path = root / vault.path(note)
                path.write_text(f"{vault.text(note)} Edit {time.time_ns()}.", encoding="utf-8")
                target = path if named == "file" else root
                seconds, report = timing.timed(memories[size].index, target)
                if (report.updated, report.added, report.removed) != (1, 0, 0):
                    raise SystemExit(f"one file changed, but the report says {report}")
                times[f"One-file update, naming the {named}, ms"][size].append(1000 * seconds)
    return {what: [median(t) for t in by_size.values()] for what, by_size in times.items()}


def serve(home, queries):
    """The most megabytes resident after any search. It runs in a process of its own."""
    resident = []
    with Sennit(home) as memory:
        for query in queries:
            timing.uncached_search(memory, query, profile="balanced")
            resident.append(psutil.Process().memory_info().rss)
    return max(resident) / 1e6


def measure(texts, sizes, count, *, fresh):
    vaults = {size: Vault(texts, size) for size in sizes}
    queries = {size: vault.queries(WARM_UP_QUERIES + count) for size, vault in vaults.items()}
    # What the first write of a process loads would otherwise count against the smallest size.
    fill(FOLDER / "warm-up", Vault(texts, WARM_UP_CHUNKS), texts[:WARM_UP_CHUNKS], fresh=True)
    filled = [fill(FOLDER / str(size), vaults[size], texts, fresh=fresh) for size in sizes]
    homes = {size: FOLDER / str(size) / "home" for size in sizes}
    figures = {"Indexing, s": [took["seconds"] for took in filled]}
    with ExitStack() as closing:
        memories = {size: closing.enter_context(Sennit(home)) for size, home in homes.items()}
        figures |= searches(memories, queries) | updates(memories, vaults)
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        resident = pool.map(serve, homes.values(), queries.values())
        figures["Resident while serving, MB"] = list(resident)
    return filled, figures


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sizes", default="10000,100000", help="numbers of chunks")
    parser.add_argument("--queries", type=int, default=60)
    parser.add_argument("--fresh", action="store_true", help="index the kept homes anew")
    parser.add_argument("--recall", action="store_true")
    arguments = parser.parse_args()
    if arguments.recall:
        vector_recall.report(arguments.data)
        return
    texts = [record["text"] for record in timing.read_records(arguments.data / "corpus.jsonl")]
    sizes = sorted({int(size) for size in arguments.sizes.split(",")})
    filled, figures = measure(texts, sizes, arguments.queries, fresh=arguments.fresh)
    print(
        f"Synthetic notes of {SECTIONS_PER_NOTE} chunks, each only about 55 words, to keep the run "
        "short. Their vectors are synthetic too, so indexing leaves out the embedder's time. "
        "Searches and updates use the real models."
    )
    timing.print_table(
        ("What", *(f"{took['chunks']:,} chunks" for took in filled), "Ratio", "Aim, at most"),
        (
            (what, *(f"{figure:,.1f}" for figure in row), f"{row[-1] / row[0]:.2f}×", AIMS[what])
            for what, row in figures.items()
        ),
    )
    timing.save("growth", {"indexing": filled, "figures": figures})


if __name__ == "__main__":
    main()
