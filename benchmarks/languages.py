"""Chinese questions about English notes: the whole search against the embedder alone.

    python -m benchmarks.languages FOAM_DOCS_FOLDER

The questions, and the names of the notes that answer them, are model-written and model-labelled.
"""

import argparse
from pathlib import Path, PurePosixPath
from statistics import fmean

from benchmarks.quality import CONFIGURATIONS
from benchmarks.shared import timing
from sennit import Sennit

QUESTIONS = Path(__file__).with_name("chinese_questions.tsv")
COMPARED = ("vectors alone", "fast", "balanced")
K = 5


def first_answer(memory, question, notes, options):
    hits = memory.search(question, k=K, **options).hits
    ranks = (n for n, hit in enumerate(hits, 1) if PurePosixPath(hit.source).stem in notes.split())
    return next(ranks, None)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    labelled = [line.split("\t") for line in QUESTIONS.read_text("utf-8").splitlines()]
    rows = []
    with Sennit(timing.WORK / "homes" / "foam") as memory:
        memory.index(folder)
        for name in COMPARED:
            ranks = [first_answer(memory, *pair, CONFIGURATIONS[name]) for pair in labelled]
            passed = fmean(rank is not None for rank in ranks)
            reciprocal = fmean(1 / rank if rank else 0 for rank in ranks)
            rows.append((name, f"{100 * passed:.1f}", f"{reciprocal:.3f}"))
    timing.print_table((f"{len(labelled)} questions", f"Pass@{K}", f"MRR@{K}"), rows)


if __name__ == "__main__":
    main()
