"""Speed and agreement of the local models: int8, float, and sentence-transformers if installed.

python -m benchmarks.models CORPUS.jsonl [--embedder NAME] [--reranker NAME]
"""

import argparse
import importlib.util
import json
import time
from collections import defaultdict
from itertools import islice
from pathlib import Path

import numpy as np

from sennit.core.config.settings import DEFAULT_MODELS
from sennit.models import ModelOptions, open_embedder, open_reranker

PASSAGES = 100
PASSAGE_CHARS = 800
SHORTLIST = 10
QUERIES = 6
ROUNDS = 3


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help='JSON lines, each with a "text"')
    parser.add_argument("--embedder", default=DEFAULT_MODELS.embedder)
    parser.add_argument("--reranker", default="cross-encoder/ms-marco-MiniLM-L6-v2")
    arguments = parser.parse_args()
    with arguments.corpus.open(encoding="utf-8") as lines:
        texts = [json.loads(line)["text"][:PASSAGE_CHARS] for line in islice(lines, PASSAGES)]

    runtimes = {"float": ("", False), "int8": ("", True)}
    if importlib.util.find_spec("sentence_transformers"):
        runtimes = {"sentence-transformers": ("torch:", False), **runtimes}
    jobs = {}
    for runtime, (provider, quantize) in runtimes.items():
        options = ModelOptions(quantize=quantize)
        embedder = open_embedder(provider + arguments.embedder, options)
        reranker = open_reranker(provider + arguments.reranker, options)
        jobs |= {(runtime, job): run for job, run in workload(embedder, reranker, texts).items()}

    # The runtimes take turns, and the best round counts, so that other load hits them alike.
    seconds, outputs = defaultdict(list), {}
    for _ in range(ROUNDS + 1):
        for key, run in jobs.items():
            start = time.perf_counter()
            outputs[key] = np.array(run())
            seconds[key].append((time.perf_counter() - start) / len(outputs[key]))
    report(list(runtimes), {key: min(times) for key, times in seconds.items()}, outputs)


def workload(embedder, reranker, texts):
    queries = [text[20:80] for text in texts]
    shortlists = [(queries[at], texts[at : at + SHORTLIST]) for at in range(QUERIES)]
    return {
        "embed": lambda: embedder.embed(texts),
        "query": lambda: [embedder.embed_query(query) for query in queries[:30]],
        "rerank": lambda: [reranker.score(query, passages) for query, passages in shortlists],
        "alone": lambda: [embedder.embed([text])[0] for text in texts[:SHORTLIST]],
    }


def report(runtimes, seconds, outputs):
    reference = runtimes[0]
    print(
        f"| Runtime | A passage | A query | Rerank {SHORTLIST} | Cosine: mean, least "
        "| Logit error: mean, most | Shift from batch mates |"
    )
    print("|---" * 7 + "|")
    for runtime in runtimes:
        cells = [runtime]
        for job in ("embed", "query", "rerank"):
            took = seconds[runtime, job]
            cells.append(f"{took * 1000:.1f} ms ({seconds[reference, job] / took:.1f}×)")
        cosines = (outputs[runtime, "embed"] * outputs[reference, "embed"]).sum(axis=1)
        errors = np.abs(outputs[runtime, "rerank"] - outputs[reference, "rerank"])
        shift = np.abs(outputs[runtime, "alone"] - outputs[runtime, "embed"][:SHORTLIST]).max()
        cells += [
            f"{cosines.mean():.4f}, {cosines.min():.4f}",
            f"{errors.mean():.3f}, {errors.max():.3f}",
            f"{shift:.1g}",
        ]
        print(f"| {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
