"""The ranking's weights, fitted to all sets together, and to all but each in turn.

python -m benchmarks.fitting DATA [--most 150]

A score is a sum of signals, so one deep search a query is enough to replay it under other weights.
Each set counts alike, and only its tuning half is fitted to.
"""

import argparse
from pathlib import Path
from statistics import fmean

from benchmarks.quality import MEASURES, SETS, indexed, sample
from sennit.core.config.weights import Weights
from sennit.evaluation.fitting import FACTORS, Ranking, Scored, fit
from sennit.evaluation.metrics import measure
from sennit.evaluation.tuning import flat

DEPTH = 30
PER_SET = 100


def rankings(data, name, split, most):
    with indexed(data, name) as memory:
        for query in sample(data, name, split, most).queries:
            result = memory.search(query.text, **query.options, k=DEPTH, profile="fast")
            traced = result.trace["hits"]
            hits = [Scored(hit.source, traced[hit.id]["signals"]) for hit in result.hits]
            yield Ranking(hits, query.gold)


def fitted(tuning):
    evened = [own[n * len(own) // PER_SET] for own in tuning for n in range(PER_SET)]
    return fit(evened, dict.fromkeys(flat(Weights().model_dump()), FACTORS))


def score(name, own, factors):
    metric = MEASURES[name][0]

    def value(ranking):
        hits = sorted(
            ranking.hits, key=lambda h: -sum(v * factors.get(s, 1) for s, v in h.signals.items())
        )
        k = int(metric.partition("@")[2])
        return measure([hit.source for hit in hits], ranking.gold, [k])[metric]

    return 100 * fmean(map(value, own))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sets", default=",".join(SETS))
    parser.add_argument("--most", type=int, help="evenly spaced queries from each half of a set")
    arguments = parser.parse_args()
    tuning, held_out = (
        {
            name: list(rankings(arguments.data, name, split, arguments.most))
            for name in arguments.sets.split(",")
        }
        for split in ("tune", "held-out")
    )
    together = fitted(tuning.values())
    print(f"Factors for today's weights, fitted to all: {together}\n")
    print("| Set | Queries | Today | Fitted to all | To the others |\n|---|---:|---:|---:|---:|")
    for name, own in held_out.items():
        others = fitted(theirs for other, theirs in tuning.items() if other != name)
        cells = (f"{score(name, own, factors):.1f}" for factors in ({}, together, others))
        print(f"| {name} | {len(own)} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
