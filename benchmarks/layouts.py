"""The same evaluation set on the embedded layout and, through export and import, on servers.

eval "$(.ci/services env)"; python -m benchmarks.layouts DATA_FOLDER [--queries N]
"""

import argparse
import shutil
import tempfile
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from sennit import Sennit
from sennit.evaluation.datasets import load_dataset
from sennit.evaluation.runner import Answer, evaluate
from tests.servers import on_servers

HOMES = Path(".benchmarks/homes")
K = 10
METRICS = ("recall@5", "recall@10", "ndcg@10")


def answerer(memory, rankings):
    def answer(query):
        result = memory.search(query.text, group=query.group, k=K, cache=False)
        rankings[query.id] = [hit.source for hit in result.hits]
        return Answer(rankings[query.id], result.tokens, result.warnings)

    return answer


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--queries", type=int, help="Only the first so many.")
    arguments = parser.parse_args()
    dataset = load_dataset(arguments.data)
    dataset = replace(dataset, queries=dataset.queries[: arguments.queries])
    rankings = {"embedded": {}, "distributed": {}}
    HOMES.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=HOMES.parent) as scratch, on_servers() as settings:
        laptop, export = Path(scratch, "laptop"), Path(scratch, "export.jsonl")
        if (HOMES / arguments.data.name).is_dir():  # For its vectors.
            shutil.copytree(HOMES / arguments.data.name, laptop)
        with Sennit(laptop) as embedded, Sennit(Path(scratch, "server"), **settings) as distributed:
            embedded.index(dataset.corpus)
            embedded.rebuild()
            embedded.export(export, all_vectors=True)
            distributed.import_(export)
            clients = {"embedded": embedded, "distributed": distributed}
            searches = {name: answerer(clients[name], rankings[name]) for name in clients}
            report = evaluate(dataset, searches, (5, K))
    print(f"| Layout | {' | '.join(METRICS)} | Median, ms | Warnings |\n|{'---|' * 6}")
    for name in rankings:
        scores = " | ".join(f"{100 * report.mean(name, metric):.1f}" for metric in METRICS)
        warned = sum(report.warnings(name).values())
        print(f"| {name} | {scores} | {report.latency(name):.0f} | {warned} |")
    pairs = [(found, rankings["distributed"][i]) for i, found in rankings["embedded"].items()]
    print(
        f"\nOf {len(pairs)} queries, {fmean(a[:1] == b[:1] for a, b in pairs):.1%} have the same "
        f"first hit and {fmean(a == b for a, b in pairs):.1%} the same {K} in the same order."
    )


if __name__ == "__main__":
    main()
