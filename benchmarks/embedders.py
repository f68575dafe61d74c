"""What the default embedder costs beside the `english` preset's, each in processes of its own.

python -m benchmarks.embedders FOLDER [--query TEXT]
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.shared import timing
from sennit.core.config.settings import DEFAULT_MODELS, PRESETS


def cost(*arguments):
    """Of one command: CPU seconds, and its peak resident megabytes."""
    command = [sys.executable, "-m", "sennit", *map(str, arguments)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, used = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"failed: {' '.join(command)}")
    return used.ru_utime + used.ru_stime, used.ru_maxrss / 1024


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--query", default="how do I link one note to another")
    parser.add_argument("--other-query", default="怎么把一条笔记链接到另一条")
    arguments = parser.parse_args()
    columns = []
    for models in (PRESETS["english"], DEFAULT_MODELS):
        with tempfile.TemporaryDirectory() as scratch:
            home = ("--home", scratch, "--set", f"embedder={models.embedder}")
            columns.append(
                [
                    *cost("index", arguments.folder, *home),
                    *cost("search", arguments.query, *home),
                    *cost("search", arguments.other_query, *home),
                ]
            )
    jobs = ("Indexing", "A cold search", "A cold search in Chinese")
    names = [f"{job}, {unit}" for job in jobs for unit in ("CPU seconds", "peak MB")]
    timing.print_table(
        ("", "`english`", "Default", "Ratio"),
        [
            (n, f"{a:.1f}", f"{b:.1f}", f"{b / a:.1f}")
            for n, a, b in zip(names, *columns, strict=True)
        ],
    )


if __name__ == "__main__":
    main()
