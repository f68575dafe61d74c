"""Retrieval quality on each labelled set: by profile, or with one part taken out at a time.

python -m benchmarks.quality DATA [--ablation] [--split held-out] [--sets locomo,2wiki]
"""

import argparse
import json
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from unittest.mock import patch

from sennit import Sennit
from sennit.evaluation.datasets import Dataset, load_dataset
from sennit.evaluation.report import Report
from sennit.evaluation.runner import Answer, evaluate
from sennit.evaluation.searches import BASELINES

WORK = Path(".benchmarks")
MEASURES = {
    "codebase": ("recall@5", "recall@10", "recall@20"),
    "locomo": ("recall@5", "recall@10"),
    "hotpotqa": ("recall@5",),
    "hotpotqa-untitled": ("recall@5",),
    "2wiki": ("recall@5",),
    "cmrc": ("recall@1",),
    "scifact": ("ndcg@10",),
    "prefeval": ("recall@5",),
    "beam": ("recall@10",),
    "mixed": ("recall@5",),
    "captions-zh": ("ndcg@10",),
    "mtrag": ("ndcg@10",),
}
SETS = [name for name in MEASURES if not name.endswith("-untitled")]

FAST = {"profile": "fast"}
CONFIGURATIONS = {
    "balanced": {},
    "fast": FAST,
    "always reranked": {"rerank": True},
    "precise": {"profile": "precise"},
    "precise, one round": {"profile": "precise", "rounds": 1},
    "keywords alone": BASELINES["keywords"],
    "vectors alone": BASELINES["vectors"],
    "graph alone": {**FAST, "stores": ["graph"]},
    "no graph": {**FAST, "stores": ["documents", "behavior"]},
    "no behavior": {**FAST, "stores": ["documents", "graph"]},
    "no context": FAST,
    "no expand": {**FAST, "expand": False},
    "rrf": {**FAST, "fusion": "rrf"},
    "cascade": {**FAST, "fusion": "cascade"},
    "loop": {**FAST, "rounds": 3},
}
ABLATION = [name for name in CONFIGURATIONS if CONFIGURATIONS[name].get("profile") == "fast"]


def folder_of(data: Path, name: str) -> Path:
    """`NAME-untitled` is a copy of a set with its records' titles removed."""
    if not name.endswith("-untitled"):
        return data / name
    original, copy = data / name.removesuffix("-untitled"), WORK / "data" / name
    (copy / "qrels").mkdir(parents=True, exist_ok=True)
    for file in ("queries.jsonl", "qrels/test.tsv"):
        (copy / file).write_bytes((original / file).read_bytes())
    with (original / "corpus.jsonl").open(encoding="utf-8") as lines:
        records = [json.loads(line) | {"title": ""} for line in lines]
    (copy / "corpus.jsonl").write_text("".join(f"{json.dumps(r)}\n" for r in records), "utf-8")
    return copy


def indexed(data: Path, name: str) -> Sennit:
    memory = Sennit(WORK / "homes" / name, cache=False)
    memory.index(folder_of(data, name) / "corpus.jsonl")
    return memory


def indexed_without_context(data: Path, name: str) -> Sennit:
    """Each chunk keeps only its title, as in a plain pipeline."""
    memory = Sennit(WORK / "homes" / f"{name}-no-context", cache=False)
    with patch.multiple(
        "sennit.indexing.chunks.derive",
        prose_context=lambda source, *_: source.title,
        code_context=lambda *_: "",
        date_words=lambda _: "",
    ):
        memory.index(folder_of(data, name) / "corpus.jsonl")
    return memory


def sample(data: Path, name: str, split: str, most: int | None) -> Dataset:
    dataset = load_dataset(folder_of(data, name)).split(split)
    if most and most < len(dataset.queries):
        step = len(dataset.queries) / most
        dataset = replace(
            dataset, queries=tuple(dataset.queries[int(n * step)] for n in range(most))
        )
    return dataset


def measure(
    data: Path, name: str, configurations: list[str], split: str, most: int | None
) -> tuple[Report, dict]:
    """The report, and by configuration and query the share of its gold that `context` shows."""
    dataset = sample(data, name, split, most)
    ks = sorted({5, *(int(metric.partition("@")[2]) for metric in MEASURES[name])})
    shown = {configuration: {} for configuration in configurations}
    with ExitStack() as closing:

        def search(configuration):
            build = indexed_without_context if configuration == "no context" else indexed
            memory = closing.enter_context(build(data, name))
            options = CONFIGURATIONS[configuration]

            def answer(query):
                result = memory.search(query.text, **query.options, k=max(*ks, 10), **options)
                cited = {hit.source for hit in result.hits if hit.citation}
                shown[configuration][query.id] = len(cited & query.gold.keys()) / len(query.gold)
                return Answer([hit.source for hit in result.hits], result.tokens, result.warnings)

            return answer

        return evaluate(dataset, {c: search(c) for c in configurations}, ks), shown


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sets", default=",".join(SETS))
    parser.add_argument("--configurations", default="fast;balanced", help="separated by ;")
    parser.add_argument("--ablation", action="store_true")
    parser.add_argument("--split", default="all", choices=["all", "tune", "held-out"])
    parser.add_argument("--most", type=int, help="evenly spaced queries from each set")
    arguments = parser.parse_args()
    names = ABLATION if arguments.ablation else arguments.configurations.split(";")

    heads = ["Set, measure", "Queries", *names, f"{names[-1]}: recall in context", "Tokens"]
    print(f"| {' | '.join(heads)} |\n{'|---' * len(heads)}|")
    for name in arguments.sets.split(","):
        report, shown = measure(arguments.data, name, names, arguments.split, arguments.most)
        metrics = MEASURES[name]
        cells = [" / ".join(f"{100 * report.mean(c, m):.1f}" for m in metrics) for c in names]
        tokens = fmean(outcome.tokens for outcome in report.outcomes[names[-1]])
        cells += [f"{100 * fmean(shown[names[-1]].values()):.1f}", f"{tokens:.0f}"]
        count = len(report.values(names[0], metrics[0]))
        print(f"| {name}, {' / '.join(metrics)} | {count} | {' | '.join(cells)} |", flush=True)
        saved = WORK / "results" / f"{name}-{arguments.split}-{'-'.join(names)[:40]}.json"
        saved.parent.mkdir(exist_ok=True)
        saved.write_text(
            json.dumps(report.to_dict(per_query=True, comparisons=report.compare(metrics=metrics)))
        )


if __name__ == "__main__":
    main()
