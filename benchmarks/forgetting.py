"""What erasing one note costs, by the number of chunks in the home.

    python -m benchmarks.forgetting DATA_SET_FOLDER [--sizes 10000,100000] [--repeats 3]

It works on a copy of each of `benchmarks.growth`'s synthetic homes, which it makes if need be.
"""

import argparse
import shutil
import time
from pathlib import Path
from statistics import median

from benchmarks import growth
from benchmarks.shared import timing
from benchmarks.shared.synthetic import Vault
from sennit import Sennit


def cost(memory, *sources, **options):
    started, worked = time.perf_counter(), time.process_time()
    memory.forget(*sources, **options)
    return time.perf_counter() - started, time.process_time() - worked


def measure(texts, size, repeats):
    vault, folder = Vault(texts, size), growth.FOLDER / str(size)
    growth.fill(folder, vault, texts, fresh=False)
    copy = folder / "forgetting"
    shutil.rmtree(copy, ignore_errors=True)
    with Sennit(shutil.copytree(folder / "home", copy)) as memory:
        notes = [f"vault/{vault.path(vault.notes - 1 - n)}" for n in range(repeats + 100)]
        costs = {
            "One note": [cost(memory, note) for note in notes[:repeats]],
            "100 notes at once": [cost(memory, *notes[repeats:])],
            "`--purge`": [cost(memory, purge=True)],
        }
    megabytes = sum(path.stat().st_size for path in copy.rglob("*")) / 1e6
    shutil.rmtree(copy)
    figures = {"The home, MB": f"{megabytes:,.0f}"}
    for what, runs in costs.items():
        waited, worked = map(median, zip(*runs, strict=True))
        figures[f"{what}, s (CPU s)"] = f"{waited:.1f} ({worked:.1f})"
    return figures


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--sizes", default="10000,100000")
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    texts = [record["text"] for record in timing.read_records(arguments.folder / "corpus.jsonl")]
    sizes = [int(size) for size in arguments.sizes.split(",")]
    columns = [measure(texts, size, arguments.repeats) for size in sizes]
    rows = [(what, *(column[what] for column in columns)) for what in columns[0]]
    timing.print_table(("Chunks", *(f"{size:,}" for size in sizes)), rows)
    print(timing.machine())


if __name__ == "__main__":
    main()
