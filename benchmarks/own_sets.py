"""How well each kind of self-made set predicts the order of configurations on a labelled set.

python -m benchmarks.own_sets DATA [--sets locomo,codebase] [--most 100] [--llm NAME]

Feedback is simulated from other queries of the set: a user marks the relevant sources among the
default configuration's top five. `quotations` are the rule-made queries before their rewording,
and `other labels` are those other queries with their real labels, which no kind can be expected
to beat.
"""

import argparse
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from statistics import fmean

from benchmarks.quality import WORK
from sennit import Sennit
from sennit.evaluation.datasets import Query, load_dataset
from sennit.evaluation.metrics import ndcg
from sennit.evaluation.own_sets import known_items, passages, questions
from sennit.evaluation.searches import BASELINES

FAST = {"profile": "fast"}
CONFIGURATIONS = {
    "default": {},
    "fast": FAST,
    "rrf, not expanded": {**FAST, "fusion": "rrf", "expand": False},
    **BASELINES,
}
SHOWN = 5
CLEAR_GAP = 0.05


def rankings(memory, queries):
    def sources(query, options):
        result = memory.search(query.text, group=query.group, k=10, max_tokens=1, **options)
        return [hit.source for hit in result.hits]

    return [
        {name: sources(q, options) for name, options in CONFIGURATIONS.items()} for q in queries
    ]


def scores(queries, ranked):
    pairs = [(query, found) for query, found in zip(queries, ranked, strict=True) if query.gold]
    return {c: fmean(ndcg(found[c], q.gold, 10) for q, found in pairs) for c in CONFIGURATIONS}


def as_voted(query, found):
    return replace(query, gold={s: 1 for s in found["default"][:SHOWN] if s in query.gold})


def made_sets(memory, groups, most, llm):
    home = memory._home
    home.refresh()
    sampled = passages.sample(home.ledger, groups)
    embedder = home.models.embedder(home.vector_sets.default().name)
    made = {"rules": known_items.known_items(sampled, embedder, most)}
    made["quotations"] = [
        (p, known_items._reworded(*known_items._best_sentence(p.text), {}))
        for p, _ in made["rules"]
    ]
    if llm:
        with Sennit(memory.home, llm=llm) as writer:
            chat = writer._home.models.chat
            made["llm"] = questions.questions(sampled[:most], chat, lambda *_: None, [])
    return {
        kind: [Query(p.id, text, {p.source: 1}, p.group) for p, text in pairs]
        for kind, pairs in made.items()
    }


def evenly(queries, most):
    return queries[:: max(1, len(queries) // most)][:most]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sets", default="locomo,codebase,mixed,prefeval")
    parser.add_argument("--most", type=int, default=100, help="queries of each kind")
    parser.add_argument("--homes", type=Path, default=WORK / "homes")
    parser.add_argument("--llm", help="also measure the questions that this model writes")
    arguments = parser.parse_args()
    gaps: dict[str, list[tuple[float, float]]] = {}
    print(f"| Set | Labels | {' | '.join(CONFIGURATIONS)} |\n{'|---' * (len(CONFIGURATIONS) + 2)}|")
    for name in arguments.sets.split(","):
        dataset = load_dataset(arguments.data / name)
        real, others = (
            evenly(dataset.split(s).queries, arguments.most) for s in ("held-out", "tune")
        )
        with Sennit(arguments.homes / name, cache=False) as memory:
            if not memory.status().sources:
                memory.index(dataset.corpus)
            ranked = rankings(memory, others)
            measured = {
                "real": scores(real, rankings(memory, real)),
                "other labels": scores(others, ranked),
                "feedback": scores(list(map(as_voted, others, ranked)), ranked),
            }
            made = made_sets(memory, list(memory.status().groups), arguments.most, arguments.llm)
            measured |= {kind: scores(qs, rankings(memory, qs)) for kind, qs in made.items()}
        for kind, found in measured.items():
            cells = " | ".join(f"{100 * value:.1f}" for value in found.values())
            print(f"| {name} | {kind} | {cells} |", flush=True)
            gaps.setdefault(kind, []).extend(
                (measured["real"][a] - measured["real"][b], found[a] - found[b])
                for a, b in combinations(CONFIGURATIONS, 2)
            )
    print("\n| Labels | Pairs in the real order | Of those 5 points apart |\n|---|---|---|")
    for kind, pairs in list(gaps.items())[1:]:
        counts = ([r * p > 0 for r, p in pairs if abs(r) > least] for least in (0, CLEAR_GAP))
        print(f"| {kind} | {' | '.join(f'{sum(right)} of {len(right)}' for right in counts)} |")


if __name__ == "__main__":
    main()
