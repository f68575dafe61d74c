"""What the timed benchmarks share."""

import json
import os
import platform
import tempfile
import time
from collections import defaultdict
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import psutil

WORK = Path(".benchmarks")
KEYWORD_STEPS = ("prepare", "read", "chunk", "prune")
GRAPH_STEPS = ("name", "link")
TIMES = {"p50": "p50, ms", "p95": "p95, ms", "cpu p50": "CPU p50, ms", "cpu p95": "CPU p95, ms"}


class Stopwatch:
    """Wall and CPU time by name. A name's first lap loads models and the like, and is left out."""

    def __init__(self):
        self._laps = defaultdict(list)

    @contextmanager
    def lap(self, name):
        started = clocks()
        yield
        self._laps[name].append(clocks() - started)

    def timing(self, name, work):
        return self.lap(name)(work)

    def figures(self):
        """By name, each of `TIMES`."""
        return {
            name: dict(
                zip(TIMES, 1000 * np.percentile(laps[1:], (50, 95), 0).T.ravel(), strict=True)
            )
            for name, laps in self._laps.items()
        }


def clocks():
    """Seconds on the wall, and on the CPU in every thread and every child that has ended."""
    spent = os.times()
    children = spent.children_user + spent.children_system
    return np.array([time.perf_counter(), time.process_time() + children])


def in_turn(items, number):
    """Each goes first in its turn, which shares out the machine's drift."""
    items = list(items)
    first = number % len(items)
    return items[first:] + items[:first]


@contextmanager
def scratch_folder():
    WORK.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=WORK) as folder:
        yield Path(folder).resolve()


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


def wait_for_vectors(memory):
    """As a search does after `remember`."""
    memory._home.background.wait(60)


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


def print_times(title, figures):
    print_table(
        (title, *TIMES.values()),
        ((name, *(f"{row[time]:,.1f}" for time in TIMES)) for name, row in figures.items()),
    )


def print_ratios(figures, comparisons):
    """Each comparison is two names among the figures, and the most that their ratio should be."""
    print_table(
        ("Ratio of medians", "Wall", "CPU", "Aim, at most"),
        (
            (
                f"{one} ÷ {other}",
                *(f"{figures[one][it] / figures[other][it]:.2f}" for it in ("p50", "cpu p50")),
                f"{aim:g}" if aim else "",
            )
            for one, other, aim in comparisons
        ),
    )


def save(name, results):
    path = WORK / "results" / f"{name}.json"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps({"machine": machine(), **results}, indent=1), encoding="utf-8")
    print(f"\n{machine()}. Saved as {path}.")
