"""A chat turn in Sennit, mem0 and LangGraph's `InMemoryStore`: one embedder, one run.

    python -m benchmarks.chat_turn DATA [--sets locomo] [--groups 2] [--most 60] [--turns 21]

The stacks take turns, and nothing that is timed finds its result or vector in a cache. The first
run also embeds the chats, whose vectors it keeps for the next.
"""

import os

# Read as NumPy loads. Its idle threads would spin through the next stack's turn.
os.environ.update(OPENBLAS_THREAD_TIMEOUT="20")

import argparse
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime
from importlib.metadata import version
from itertools import cycle
from pathlib import Path

from benchmarks.quality import MEASURES
from benchmarks.shared import timing
from benchmarks.shared.chat_peers import K, LangGraphStore, Mem0, spoken
from benchmarks.shared.models import EMBEDDER, cached_vectors
from sennit import Sennit
from sennit.evaluation.datasets import load_dataset
from sennit.evaluation.runner import Answer, evaluate

PACKAGES = ("sennit", "mem0ai", "qdrant-client", "langgraph")
COMPARISONS = (
    ("Sennit: add", "mem0: add", 2),
    ("Sennit: `remember`, returned", "mem0: add", None),
    ("Sennit: `remember`, with vectors", "mem0: add", 2),
    ("Sennit: search", "mem0: search", 3),
    ("Sennit: search after an add", "mem0: search after an add", 3),
    ("Sennit `fast`: search", "mem0: search", None),
)


class SennitChats:
    def __init__(self, memory, **options):
        self.add, self._memory, self._options = memory.add, memory, options

    def search(self, query):
        options = {"group": query.group, "k": K, **self._options}
        return [
            hit.source for hit in timing.uncached_search(self._memory, query.text, **options).hits
        ]


def said_now(message, after, name):
    """`message` as the next in the conversation of `after`, with a text that no stack has seen."""
    text, time = f"{message['text']} ({name})", datetime.now(UTC)
    return after | {"_id": name, "speaker": message["speaker"], "text": text, "time": time}


def time_remember(watch, name, memory, message):
    with watch.lap(f"{name}: `remember`, with vectors"):
        with watch.lap(f"{name}: `remember`, returned"):
            memory.remember(message["text"], group=message["group"], thread=message["parent"])
        timing.wait_for_vectors(memory)


def sample(folder, groups, most):
    """The first users' queries and messages, and the last user's messages to add to those."""
    dataset = load_dataset(folder)
    messages = timing.read_records(dataset.corpus)
    users = list(dict.fromkeys(message["group"] for message in messages))
    queries = timing.evenly([q for q in dataset.queries if q.group in users[:groups]], most)
    return (
        replace(dataset, queries=tuple(queries)),
        [message for message in messages if message["group"] in users[:groups]],
        [message for message in messages if message["group"] == users[-1]],
    )


def search_all(watch, stacks, dataset):
    def asking(name, stack):
        return watch.timing(f"{name}: search", lambda query: Answer(stack.search(query)))

    return evaluate(dataset, {name: asking(name, stack) for name, stack in stacks.items()}, (5, K))


def take_turns(watch, stacks, memory, queries, messages, to_add):
    latest = {message["group"]: message for message in messages}
    for number, (message, query) in enumerate(zip(to_add, cycle(queries))):
        added = said_now(message, latest[query.group], f"a{number}")
        for name, stack in timing.in_turn(stacks.items(), number):
            with watch.lap(f"{name}: add"):
                stack.add(added)
            with watch.lap(f"{name}: search after an add"):
                stack.search(query)
        time_remember(watch, "Sennit", memory, said_now(message, added, f"r{number}"))


def measure(name, dataset, messages, to_add):
    watch = timing.Stopwatch()
    with (
        timing.scratch_folder() as folder,
        Sennit(folder / "home") as memory,
        closing(Mem0(folder / "mem0")) as mem0,
    ):
        peers = {"mem0": mem0, "InMemoryStore": LangGraphStore()}
        with cached_vectors():
            memory.add(messages)
            EMBEDDER.embed([spoken(message) for message in messages])  # Faster than one by one.
            for message in messages:
                for peer in peers.values():
                    peer.add(message)
        stacks = {"Sennit": SennitChats(memory), **peers}
        searchers = {"Sennit `fast`": SennitChats(memory, profile="fast"), **stacks}
        report = search_all(watch, searchers, dataset)
        take_turns(watch, stacks, memory, dataset.queries, messages, to_add)
        return {
            "messages": len(messages),
            "queries": len(dataset.queries),
            "mem0 uses BM25": mem0.uses_bm25(),
            "quality": {s: {m: report.mean(s, m) for m in MEASURES[name]} for s in searchers},
            "times": watch.figures(),
        }


def show(name, results):
    print(
        f"\n{name}: {results['messages']:,} messages, {results['queries']} queries. mem0's BM25 is "
        f"{'on' if results['mem0 uses BM25'] else 'off'}, and without an LLM it links no entities."
    )
    timing.print_table(
        (name, *MEASURES[name]),
        (
            (stack, *(f"{100 * mean:.1f}" for mean in means.values()))
            for stack, means in results["quality"].items()
        ),
    )
    by_action = sorted(results["times"].items(), key=lambda row: row[0].split(": ")[::-1])
    timing.print_times(name, dict(by_action))
    timing.print_ratios(results["times"], COMPARISONS)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sets", default="prefeval,beam,locomo")
    parser.add_argument("--groups", type=int, default=2, help="the first users of each set")
    parser.add_argument("--most", type=int, default=60, help="evenly spaced queries of theirs")
    parser.add_argument("--turns", type=int, default=21, help="each an add and a search")
    arguments = parser.parse_args()
    sets = {}
    for name in arguments.sets.split(","):
        dataset, messages, others = sample(arguments.data / name, arguments.groups, arguments.most)
        sets[name] = measure(name, dataset, messages, others[: arguments.turns + 1])
        show(name, sets[name])
    versions = {package: version(package) for package in PACKAGES}
    timing.save("chat-turn", {"embedder": EMBEDDER.id, "versions": versions, "sets": sets})


if __name__ == "__main__":
    main()
