"""How often `found` is true for answerable and for off-topic queries, in homes of several sizes.

python -m benchmarks.confidence DATA [--most 40] [--fit]

A small home is a group of its own, in a copy of the set's index: a query's first gold record among
random others. `--fit` prints the logistic fit for `sennit/models/fitted.py`, from the tuning half.
"""

import argparse
import json
import random
import shutil
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.quality import indexed, sample
from sennit import Sennit

OFF_TOPIC = {
    "codebase": "locomo",
    "locomo": "scifact",
    "hotpotqa": "codebase",
    "2wiki": "scifact",
    "cmrc": "prefeval",
    "scifact": "hotpotqa",
    "prefeval": "hotpotqa",
    "beam": "2wiki",
    "mixed": "locomo",
    "captions-zh": "cmrc",
    "mtrag": "scifact",
}
SMALL = 2
GROUNDS = ("likeness", "coverage", "size")


def searches(data, name, split, most):
    """Each search's size of home, whether it is answerable, and its result."""
    with (data / name / "corpus.jsonl").open(encoding="utf-8") as lines:
        records = {record["_id"]: record for record in map(json.loads, lines)}
    queries = sample(data, name, split, most).queries
    strays = sample(data, OFF_TOPIC[name], split, most).queries
    chosen, choice = [], random.Random(0)
    for number, query in enumerate(queries):
        ids = [max(query.gold, key=query.gold.get), *choice.sample(list(records), SMALL - 1)]
        chosen += [records[i] | {"group": f"small-{number}"} for i in ids]
    with tempfile.TemporaryDirectory() as scratch:
        with indexed(data, name) as whole:
            home = whole.home
        with Sennit(shutil.copytree(home, Path(scratch, "home")), profile="fast") as memory:
            memory.add(chosen)
            for number, (query, stray) in enumerate(zip(queries, strays, strict=False)):
                for size, group in (("small", f"small-{number}"), ("whole", query.group)):
                    asked = query.options | {"group": group}
                    yield size, True, memory.search(query.text, **asked)
                    yield size, False, memory.search(stray.text, group=group)


def logistic_fit(rows):
    grades = [next(n for n in r.trace["nodes"] if n["node"] == "grade") for _, _, r in rows]
    inputs = np.array([[1, *(grade[name] for name in GROUNDS)] for grade in grades])
    labels, weights = np.array([answerable for _, answerable, _ in rows]), np.zeros(4)
    for _ in range(30):  # Newton's method, with just enough of a ridge to keep it finite.
        p = 1 / (1 + np.exp(-inputs @ weights))
        curvature = inputs.T * (p * (1 - p)) @ inputs + 0.01 * np.eye(4)
        weights += np.linalg.solve(curvature, inputs.T @ (labels - p) - 0.01 * weights)
    return dict(zip(("bias", *GROUNDS), weights.round(1).tolist(), strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sets", default=",".join(OFF_TOPIC))
    parser.add_argument("--most", type=int, default=40)
    parser.add_argument("--fit", action="store_true")
    arguments = parser.parse_args()
    split, every = "tune" if arguments.fit else "held-out", []

    print(f"| Set | Answerable | Off topic | Answerable, {SMALL} records | Off topic, {SMALL} |")
    print("|---|---:|---:|---:|---:|")
    for name in arguments.sets.split(","):
        rows = list(searches(arguments.data, name, split, arguments.most))
        every += rows
        cells = (
            f"{np.mean([r.found for *kind, r in rows if kind == [size, answerable]]):.0%}"
            for size in ("whole", "small")
            for answerable in (True, False)
        )
        print(f"| {name} | {' | '.join(cells)} |", flush=True)
    if arguments.fit:
        print(f"\n{logistic_fit(every)}")


if __name__ == "__main__":
    main()
