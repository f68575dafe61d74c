"""What the timed benchmarks share."""

import json
import os
import platform
import time
from pathlib import Path

import psutil

WORK = Path(".benchmarks")
KEYWORD_STEPS = ("prepare", "read", "chunk", "prune")
GRAPH_STEPS = ("name", "link")


def timed(work, *arguments):
    """The seconds that a call took, and its result."""
    started = time.perf_counter()
    result = work(*arguments)
    return time.perf_counter() - started, result


def spent(seconds, steps):
    return sum(seconds[step] for step in steps)


def uncached_search(memory, query, **options):
    memory._home.models.query_vectors.clear()
    result = memory.search(query, cache=False, **options)
    if result.warnings or not result.hits:
        print(f"Suspect timing: {query!r} had {len(result.hits)} hits and {result.warnings}")
    return result


def read_records(corpus):
    with corpus.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines if line.strip()]


def evenly(items, most):
    count = min(most, len(items))
    return [items[number * len(items) // count] for number in range(count)]


def machine():
    memory = psutil.virtual_memory().total / 2**30
    return (
        f"{os.cpu_count()} {platform.machine()} cores, {memory:.0f} GiB, {platform.system()}, "
        f"Python {platform.python_version()}"
    )


def print_table(header, rows):
    print(f"\n| {' | '.join(header)} |\n|---|{'---:|' * (len(header) - 1)}")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)


def save(name, results):
    path = WORK / "results" / f"{name}.json"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps({"machine": machine(), **results}, indent=1), encoding="utf-8")
    print(f"\n{machine()}. Saved as {path}.")
