"""Cold commands against the bare import of their libraries, and how soon a vault is searchable.

    python -m benchmarks.startup [FOLDER] [--homes HOME ...] [--query TEXT] [--rounds 3]

The commands run on the given homes, and on the one that FOLDER is indexed into. Every figure is
from a fresh process, with bytecode and models already on disk, and the processes take turns.
"""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path

from benchmarks.shared import timing

SENNIT = ("-m", "sennit")
BARE_IMPORT = "import lancedb, langgraph.graph, onnxruntime"
AIMS = {"search": 1.4, "list": 0.4, "status": 0.4}
# Sennit sets these itself, but the bare import runs none of its code.
QUIET = {
    "GRAPHITI_TELEMETRY_ENABLED": "false",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "ORT_DISABLE_TELEMETRY": "1",
    "PYTHON_DOTENV_DISABLED": "1",
}


def python(*arguments):
    """The seconds that a fresh interpreter took, and what it printed."""
    environment = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"} | QUIET
    command = [sys.executable, *map(str, arguments)]
    seconds, done = timing.timed(
        lambda: subprocess.run(
            command, env=environment, capture_output=True, encoding="utf-8", check=False
        )
    )
    if done.returncode:
        raise SystemExit(done.stderr)
    return seconds, done.stdout


def time_indexing(folder, scratch, home):
    def index(source, home, *flags):
        seconds, printed = python(*SENNIT, "index", source, "--home", home, "--json", *flags)
        return seconds, json.loads(printed)["seconds"]

    note = scratch / "note.md"
    note.write_text("This note has bytecode written and the model fetched.", encoding="utf-8")
    index(note, scratch / "warm-up")
    quick, _ = index(folder, scratch / "quick", "--quick")
    full, steps = index(folder, home)
    pairs = {
        "Whole commands": (quick, full),
        "In process": (timing.spent(steps, timing.KEYWORD_STEPS), sum(steps.values())),
    }
    timing.print_table(
        (f"Indexing {home.name}", "Searchable by keyword, s", "In full, s", "Ratio"),
        ((how, f"{a:.2f}", f"{b:.2f}", f"{a / b:.2f}") for how, (a, b) in pairs.items()),
    )
    return {"seconds": pairs, "steps": steps}


def time_commands(homes, query, rounds):
    watch, bare = timing.Stopwatch(), f"`{BARE_IMPORT}`"
    commands, comparisons = {bare: ("-c", BARE_IMPORT)}, []
    for home in homes:
        for command, aim in AIMS.items():
            name, words = f"`sennit {command}`, {home.name}", [query] if command == "search" else []
            commands[name] = (*SENNIT, command, *words, "--home", home, "--json")
            comparisons.append((name, bare, aim))
    for number in range(rounds + 1):
        for name, arguments in timing.in_turn(commands.items(), number):
            with watch.lap(name):
                _, printed = python(*arguments)
            if "search" in arguments and not json.loads(printed)["hits"]:
                raise SystemExit(f"{name} found nothing for {query!r}: choose another --query")
    figures = watch.figures()
    timing.print_times(f"Cold start, {rounds} rounds", figures)
    timing.print_ratios(figures, comparisons)
    return figures


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", help="to index, with the default models")
    parser.add_argument("--homes", type=Path, nargs="+", default=[], help="already indexed")
    parser.add_argument("--query", default="how do I link one note to another")
    parser.add_argument("--rounds", type=int, default=3, help="after one that is not counted")
    arguments = parser.parse_args()
    if not arguments.folder and not arguments.homes:
        parser.error("give a folder to index, or --homes")
    homes, results = [home.resolve() for home in arguments.homes], {}
    with timing.scratch_folder() as scratch:
        if arguments.folder:
            homes.append(scratch / "homes" / arguments.folder.resolve().name)
            results["indexing"] = time_indexing(arguments.folder, scratch, homes[-1])
        results["cold"] = time_commands(homes, arguments.query, arguments.rounds)
    timing.save(f"startup-{'-'.join(home.name for home in homes)}", results)


if __name__ == "__main__":
    main()
