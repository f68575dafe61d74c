"""What a long conversation costs an add, and how many files single adds leave in a home.

python -m benchmarks.chat_growth CHAT_SET_FOLDER [--long 5000] [--turns 11] [--adds 500]
"""

import argparse
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from pathlib import Path

from benchmarks.chat_turn import said_now, time_remember
from benchmarks.shared import timing
from benchmarks.shared.models import cached_vectors
from sennit import Sennit

SHORT = 100
MOST_FILES = 200


def conversation(messages, length):
    """A message a minute until now. Its first texts repeat, so that few need embedding."""
    start = datetime.now(UTC) - timedelta(minutes=length)
    return [
        messages[number % SHORT]
        | {"_id": f"m{number}", "time": start + timedelta(minutes=number)}
        | {"group": "user", "parent": "chat"}
        for number in range(length)
    ]


def time_adds(folder, messages, lengths, turns):
    """Each conversation has a home of its own, and both get the same new messages."""
    watch, homes = timing.Stopwatch(), {}
    with ExitStack() as closing:
        for name, length in lengths.items():
            homes[name] = closing.enter_context(Sennit(folder / str(length)))
            with cached_vectors():
                homes[name].add(said := conversation(messages, length))
        for number, message in enumerate(messages[SHORT:][: turns + 1]):
            for name, memory in timing.in_turn(homes.items(), number):
                with watch.lap(f"{name}: add"):
                    memory.add(said_now(message, said[-1], f"a{number}"))
                time_remember(watch, name, memory, said_now(message, said[-1], f"r{number}"))
    return watch.figures()


def count_files(home, messages):
    """While the home is open, as a server's stays."""
    with Sennit(home) as memory, cached_vectors():
        for message in messages:
            memory.add(message)
        return sum(path.is_file() for path in home.rglob("*"))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--long", type=int, default=5000, help="messages in the long conversation")
    parser.add_argument("--turns", type=int, default=11, help="timed adds to each conversation")
    parser.add_argument("--adds", type=int, default=500, help="before the files are counted")
    arguments = parser.parse_args()
    messages = timing.read_records(arguments.data / "corpus.jsonl")
    lengths = {f"{length:,} messages": length for length in (arguments.long, SHORT)}
    with timing.scratch_folder() as folder:
        times = time_adds(folder, messages, lengths, arguments.turns)
        timing.print_times("A conversation of", dict(sorted(times.items())))
        actions = ("add", "`remember`, with vectors")
        timing.print_ratios(times, [(*(f"{n}: {it}" for n in lengths), 1.3) for it in actions])
        added = messages[: arguments.adds]
        files = count_files(folder / "single-adds", added)
    print(f"\nFiles after {len(added)} single adds: {files:,}. The aim is at most {MOST_FILES}.")
    timing.save("chat-growth", {"times": times, "adds": len(added), "files": files})


if __name__ == "__main__":
    main()
