"""Indexing time, latency, size and memory for repositories of real code.

    python -m benchmarks.code_scale FOLDER [--files 1000 5000]
    python -m benchmarks.code_scale FOLDER --steps [--files 275 1100]

FOLDER is any large tree of source files, such as a virtual environment's site-packages. Whole
top-level packages are taken from it in a seeded order, so that their imports resolve.

`--steps` gives each step's seconds per megabyte, for more and more files and for larger and larger
ones. The chunks' vectors are synthetic, and the embedder is timed on a sample, to save hours.
"""

import argparse
import random
import shutil
import time
from bisect import bisect
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from itertools import accumulate, pairwise
from multiprocessing import get_context
from pathlib import Path
from statistics import median, quantiles

import psutil
from sqlalchemy import select

from benchmarks.shared import timing
from benchmarks.shared.synthetic import index_without_embedding
from sennit import Sennit
from sennit.code.languages import languages_of
from sennit.code.parsing import read_code
from sennit.core.config.settings import DEFAULT_MODELS
from sennit.core.errors import UnreadableError
from sennit.stores.ledger import schema
from sennit.stores.ledger.derived import chunks

WORK = Path(".benchmarks/code-scale")
MB = 1e6
MAX_FILE_BYTES = 200_000
BANDS_KB = (0, 5, 20, 80, 200, 1000)
BAND_BYTES = 1_500_000
STEPS = {
    "Parse": ["read"],
    "Chunk": ["chunk", "count"],
    "Store vectors": ["embed"],
    "Name": ["name"],
    "Link": ["link"],
}
QUESTIONS = ("{name}", "who calls {name}", "how does {name} work", "{doc}", "{doc}")


@cache
def source_files(folder: Path) -> dict[Path, int]:
    """Their sizes, package by package."""
    packages = defaultdict(dict)
    for path in sorted(folder.rglob("*")):
        if any(x.grammar for x in languages_of(path.name)[:1]) and path.is_file():
            relative = path.relative_to(folder)
            packages[relative.parts[0]][relative] = path.stat().st_size
    order = random.Random(0).sample(sorted(packages), len(packages))
    return {path: size for package in order for path, size in packages[package].items() if size}


def first_files(folder: Path, count: int, max_bytes: int) -> list[Path]:
    chosen = [path for path, size in source_files(folder).items() if size <= max_bytes][:count]
    if len(chosen) < count:
        raise SystemExit(f"{folder} has only {len(chosen):,} source files")
    return chosen


def files_between(folder: Path, least: int, most: int) -> list[Path]:
    """Drawn from all packages, until they add up to about `BAND_BYTES`."""
    sizes = source_files(folder)
    fitting = [path for path, size in sizes.items() if least < size <= most]
    random.Random(0).shuffle(fitting)
    return fitting[: 1 + bisect(list(accumulate(map(sizes.get, fitting))), BAND_BYTES)]


def copy_files(folder: Path, chosen: Sequence[Path], target: Path) -> list[Path]:
    for path in chosen:
        (target / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(folder / path, target / path)
    return [target / path for path in chosen]


def seconds_per_megabyte(folder: Path, chosen: Sequence[Path], sample: int) -> dict[str, float]:
    """By step. The embedder's are worked out from its rate on `sample` of the chunks."""
    shutil.rmtree(work := WORK.resolve() / "steps", ignore_errors=True)
    copy_files(folder, chosen, work / "repo")
    with Sennit(work / "home") as memory:
        report = index_without_embedding(memory, work / "repo", ["def one(): ..."])
        with memory._home.ledger.read() as db:
            every = chunks.get(db, db.scalars(select(schema.chunks.c.id)).all()).values()
        embedder = memory._home.models.embedder(DEFAULT_MODELS.embedder)
        texts = sorted((chunk.embedded for chunk in every), key=len)
        some = timing.evenly(texts, 2 * sample)[1::2]
        seconds, _ = timing.timed(embedder.embed, some)
    # Generated and minified files are skipped, at almost no cost.
    skipped = {Path(it.source).relative_to("repo") for it in report.skipped}
    read = [source_files(folder)[path] for path in chosen if path not in skipped]
    size, rest = sum(read) / MB, dict(report.seconds)
    steps = {name: sum(rest.pop(step) for step in parts) for name, parts in STEPS.items()}
    steps["The rest"] = sum(rest.values())
    steps["All but the embedder"] = sum(report.seconds.values())
    steps["Embedder"] = seconds * sum(map(len, texts)) / sum(map(len, some))
    return {"Files": len(read), "MB": size} | {name: took / size for name, took in steps.items()}


def report_steps(folder: Path, counts: Sequence[int], max_bytes: int, sample: int) -> None:
    sets = {f"The first {n:,}": first_files(folder, n, max_bytes) for n in counts}
    for least, most in pairwise(BANDS_KB):
        sets[f"{least:,} to {most:,} kB"] = files_between(folder, least * 1000, most * 1000)
    # What the first write of a process loads would otherwise count against the first set.
    seconds_per_megabyte(folder, first_files(folder, 10, max_bytes), 2)
    rows = {name: seconds_per_megabyte(folder, it, sample) for name, it in sets.items() if it}
    print("Seconds for each megabyte of source:")
    timing.print_table(
        ("Which files", *next(iter(rows.values()))),
        (
            (name, f"{row['Files']:,}", *(f"{value:,.2f}" for value in list(row.values())[1:]))
            for name, row in rows.items()
        ),
    )
    timing.save("code_steps", rows)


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


def search_all(home: Path, queries: Sequence[str]) -> tuple[list[float], int]:
    """Each search's milliseconds, and the resident bytes after them."""
    with Sennit(home) as memory:
        memory.search("warm up the models and the stores")
        times = []
        for query in queries:
            started = time.perf_counter()
            memory.search(query, cache=False)
            times.append((time.perf_counter() - started) * 1000)
        return times, psutil.Process().memory_info().rss


def _in_new_process(home: Path, queries: Sequence[str]) -> tuple[list[float], int]:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(search_all, home, queries).result()


def measure(folder: Path, count: int, max_bytes: int, searches: int) -> str:
    work = WORK / str(count)
    shutil.rmtree(work, ignore_errors=True)
    copied = copy_files(folder, first_files(folder, count, max_bytes), work / "repo")
    queries = make_queries(copied, searches)
    # One line of code, so that the baseline has loaded the same models and libraries.
    (work / "tiny").mkdir()
    (work / "tiny" / "one.py").write_text("def one(): ...\n", encoding="utf-8")
    with Sennit(work / "empty") as memory:
        memory.index(work / "tiny")
    with Sennit(work / "home") as memory:
        report = index_without_embedding(memory, work.resolve() / "repo", queries)
        count = memory.status().chunks
    times, resident = _in_new_process(work / "home", queries)
    _, baseline = _in_new_process(work / "empty", queries)
    on_disk = sum(path.stat().st_size for path in (work / "home").rglob("*") if path.is_file())
    cells = (
        f"{report.added:,}",
        f"{count:,}",
        f"{sum(path.stat().st_size for path in copied) / MB:.1f} MB",
        f"{median(times):.0f} / {quantiles(times, n=20)[-1]:.0f} ms",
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
    parser.add_argument("--steps", action="store_true")
    parser.add_argument("--sample", type=int, default=48, help="chunks to time the embedder on")
    arguments = parser.parse_args()
    if arguments.steps:
        report_steps(arguments.folder, arguments.files, arguments.max_bytes, arguments.sample)
        return
    print("| Files | Chunks | Source | p50 / p95 | Home | Memory above empty |")
    print("|---|---|---|---|---|---|")
    for count in arguments.files:
        print(measure(arguments.folder, count, arguments.max_bytes, arguments.searches), flush=True)


if __name__ == "__main__":
    main()
