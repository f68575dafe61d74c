"""semble's code queries (MinishLab/semble, MIT), and how a ranking is scored against them."""

import csv
import json
import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sennit.core.types.sources import Lines

TOP = 10


@dataclass(frozen=True, slots=True)
class Target:
    path: str
    lines: Lines | None = None

    def holds(self, path: str, lines: Lines | None) -> bool:
        if path != self.path or not self.lines or not lines:
            return path == self.path
        return lines[0] <= self.lines[1] and self.lines[0] <= lines[1]


@dataclass(frozen=True, slots=True)
class Question:
    text: str
    targets: tuple[Target, ...]


def read_questions(path: Path) -> list[Question]:
    return [
        Question(q["query"], tuple(map(_target, [*q["relevant"], *q.get("secondary", [])])))
        for q in json.loads(path.read_text(encoding="utf-8"))
    ]


def read_docs_questions(repository: str) -> dict[str, set[str]]:
    """Model-labelled questions that a repository's documents answer, each with those that do."""
    with Path(__file__).with_name("code_docs_questions.tsv").open(encoding="utf-8") as file:
        rows = csv.reader(file, delimiter="\t")
        return {query: set(paths.split()) for name, query, paths in rows if name == repository}


def _target(label: str | dict[str, Any]) -> Target:
    if isinstance(label, str):
        return Target(label)
    return Target(label["path"], (label["start_line"], label["end_line"]))


def ndcg(question: Question, ranking: Sequence[tuple[str, Lines | None]]) -> float:
    """Each target earns a gain of 1 at the first hit on it. A rank earns it once at most."""
    ranks = {
        next((rank for rank, hit in enumerate(ranking[:TOP]) if target.holds(*hit)), None)
        for target in question.targets
    }
    ideal = sum(1 / math.log2(rank + 2) for rank in range(min(len(question.targets), TOP)))
    return sum(1 / math.log2(rank + 2) for rank in ranks if rank is not None) / ideal
