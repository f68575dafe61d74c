"""Whether "what changed recently in FOLDER" finds the files that Git says did.

Usage: python -m benchmarks.code_history FOLDER_IN_A_GIT_CHECKOUT
"""

import argparse
import subprocess
import tempfile
from pathlib import Path
from statistics import mean

from sennit import Sennit

MIN_FILES = 8  # In fewer, any five hits hold the newest.
AMONG = 5  # Hits.


def last_changed(folder: Path) -> set[Path]:
    """The files of the last commit that touched it."""
    command = ["git", "log", "-1", "--format=", "--name-only", "--relative", "--", "."]
    names = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True).stdout
    return {folder / name for name in names.splitlines()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folder", type=Path)
    root = parser.parse_args().folder.resolve()
    with tempfile.TemporaryDirectory() as home, Sennit(home) as memory:
        memory.index(root, quick=True)
        files = [Path(place.path) for place in memory.locate(str(root))]
        folders = [
            folder
            for folder in sorted({file.parent for file in files} - {root})
            if sum(file.is_relative_to(folder) for file in files) >= MIN_FILES
        ]
        for name, weights in {"default": {}, "recent = 0": {"code": {"recent": 0}}}.items():
            found = []
            for folder in folders:
                query = f"what changed recently in {folder.name}"
                hits = memory.search(query, weights=weights).hits[:AMONG]
                found.append(any(Path(hit.path or "") in last_changed(folder) for hit in hits))
            print(f"{name}: the last change is found for {mean(found):.0%} of {len(found)} folders")


if __name__ == "__main__":
    main()
