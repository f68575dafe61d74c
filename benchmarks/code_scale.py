"""Indexing time, latency, vector size and memory for repositories of real code.

Usage: python -m benchmarks.code_scale FOLDER [--files 1000 5000]

FOLDER is any large tree of source files, such as a virtual environment's site-packages. Whole
top-level packages are taken from it in a seeded order, so that their imports resolve.
"""

import argparse
import random
import shutil
import time
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from statistics import median, quantiles

import psutil

from sennit import Sennit
from sennit.code.languages import languages_of
from sennit.code.parsing import read_code
from sennit.core.errors import UnreadableError

WORK = Path(".benchmarks/code-scale")
MB = 1e6
MAX_FILE_BYTES = 200_000
QUESTIONS = ("{name}", "who calls {name}", "how does {name} work", "{doc}", "{doc}")


def copy_files(folder: Path, count: int, max_bytes: int, target: Path) -> list[Path]:
    packages = defaultdict(list)
    for path in sorted(folder.rglob("*")):
        is_code = any(x.grammar for x in languages_of(path.name)[:1]) and path.is_file()
        if is_code and 0 < path.stat().st_size <= max_bytes:
            packages[path.relative_to(folder).parts[0]].append(path.relative_to(folder))
    order = random.Random(0).sample(sorted(packages), len(packages))
    chosen = [path for package in order for path in packages[package]][:count]
    if len(chosen) < count:
        raise SystemExit(f"{folder} has only {len(chosen):,} source files")
    for path in chosen:
        (target / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(folder / path, target / path)
    return [target / path for path in chosen]


def make_queries(files: Sequence[Path], count: int) -> list[str]:
    """Names, questions about them, and the opening words of their doc comments."""
    chance = random.Random(0)
    documented = []
    for path in chance.sample(files, min(len(files), 2 * count)):
        try:
            source = read_code(path.read_text("utf-8", "replace"), path.name, 1500)
        except UnreadableError:
            continue
        documented += [s for s in (source.code.symbols if source.code else ()) if s.doc.strip()][:3]
    return [
        chance.choice(QUESTIONS).format(name=symbol.name, doc=" ".join(symbol.doc.split()[:10]))
        for symbol in chance.sample(documented, min(count, len(documented)))
    ]


def search_all(home: Path, queries: Sequence[str]) -> tuple[list[float], int, int]:
    """Each search's milliseconds, the resident bytes after them, and the bytes of one vector."""
    with Sennit(home) as memory:
        memory.search("warm up the models and the stores")
        times = []
        for query in queries:
            started = time.perf_counter()
            memory.search(query, cache=False)
            times.append((time.perf_counter() - started) * 1000)
        opened = memory._home
        vector = opened.query_vector(opened.vector_sets.default().name, "size")
        return times, psutil.Process().memory_info().rss, vector.nbytes


def _in_new_process(home: Path, queries: Sequence[str]) -> tuple[list[float], int, int]:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(search_all, home, queries).result()


def measure(folder: Path, count: int, max_bytes: int, searches: int) -> str:
    work = WORK / str(count)
    shutil.rmtree(work, ignore_errors=True)
    queries = make_queries(copy_files(folder, count, max_bytes, work / "repo"), searches)
    # One line of code, so that the baseline has loaded the same models and libraries.
    (work / "tiny").mkdir()
    (work / "tiny" / "one.py").write_text("def one(): ...\n", encoding="utf-8")
    with Sennit(work / "empty") as memory:
        memory.index(work / "tiny")
    with Sennit(work / "home") as memory:
        started = time.perf_counter()
        report = memory.index(work / "repo")
        seconds = time.perf_counter() - started
    times, resident, vector_bytes = _in_new_process(work / "home", queries)
    _, baseline, _ = _in_new_process(work / "empty", queries)
    on_disk = sum(path.stat().st_size for path in (work / "home").rglob("*") if path.is_file())
    cells = (
        f"{report.added:,}",
        f"{report.embedded:,}",
        f"{seconds:,.0f} s",
        f"{median(times):.0f} / {quantiles(times, n=20)[-1]:.0f} ms",
        f"{report.embedded * vector_bytes / MB:.1f} MB",
        f"{on_disk / MB:,.0f} MB",
        f"{(resident - baseline) / MB:,.0f} MB",
    )
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--files", type=int, nargs="+", default=[1000, 5000])
    parser.add_argument("--searches", type=int, default=200)
    parser.add_argument("--max-bytes", type=int, default=MAX_FILE_BYTES, help="of one file")
    arguments = parser.parse_args()
    print("| Files | Chunks | Indexing | p50 / p95 | Vectors | Home | Memory above empty |")
    print("|---|---|---|---|---|---|---|")
    for count in arguments.files:
        print(measure(arguments.folder, count, arguments.max_bytes, arguments.searches), flush=True)


if __name__ == "__main__":
    main()
