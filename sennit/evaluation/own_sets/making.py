"""Making a set from the best labels that a home can give, and saving it."""

import csv
import json
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from sennit.core.errors import InputError, StoreError
from sennit.core.types.chunks import Chunk
from sennit.core.types.reports import Progress
from sennit.evaluation.datasets import ABOUT, ORIGINS, Origin, Query
from sennit.evaluation.feedback import given_feedback
from sennit.evaluation.own_sets.known_items import known_items
from sennit.evaluation.own_sets.passages import MAX_PASSAGES, sample
from sennit.evaluation.own_sets.questions import questions
from sennit.home import Home
from sennit.indexing.upkeep.erasing import EVALUATIONS
from sennit.models.regions import check_region, may_send

MIN_FEEDBACK = 10
"""Fewer queries cannot tell two configurations apart."""


@dataclass(frozen=True, slots=True)
class OwnSet:
    folder: Path
    origin: Origin
    queries: tuple[Query, ...]
    warnings: tuple[str, ...]


def make_set(
    home: Home,
    groups: Sequence[str],
    folder: Path | None,
    origin: Origin | None,
    size: int,
    progress: Progress,
) -> OwnSet:
    if origin is not None and origin not in ORIGINS:
        raise InputError(f"unknown labels {origin!r}: use one of {', '.join(ORIGINS)}")
    if not 1 <= size <= MAX_PASSAGES:
        raise InputError(f"a set has 1 to {MAX_PASSAGES:,} queries")
    numbered = (home.path / EVALUATIONS / f"set-{number}" for number in count(1))
    folder = folder or next(path for path in numbered if not path.exists())
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} is not empty: name a new folder, or measure it as it is")
    home.refresh()
    voted, chat = given_feedback(home.ledger, groups), home.models.chat
    if origin is None:
        has_llm = chat and may_send(home.settings, groups, chat.id)
        origin = "feedback" if len(voted) >= MIN_FEEDBACK else "llm" if has_llm else "rules"
    warnings: list[str] = []
    if origin == "feedback":
        queries = voted[-size:]
    else:
        made = _generated(home, groups, origin, size, progress, warnings)
        queries = [
            Query(f"q{n}", text, {p.source: 1}, p.group) for n, (p, text) in enumerate(made, 1)
        ]
    if not queries:
        lack = "no query with a helpful source" if origin == "feedback" else "no text to ask about"
        raise InputError(f"group {', '.join(groups)} has {lack}: check --home and --group")
    try:
        _save(folder, origin, queries)
    except OSError as error:
        raise StoreError(f"cannot save the set in {folder}: {error.strerror}") from None
    return OwnSet(folder, origin, tuple(queries), tuple(warnings))


def _generated(
    home: Home,
    groups: Sequence[str],
    origin: Origin,
    size: int,
    progress: Progress,
    warnings: list[str],
) -> list[tuple[Chunk, str]]:
    passages = [p for p in sample(home.ledger, groups) if (p.group, p.source) not in home.withheld]
    if not passages:
        return []
    if origin == "llm":
        if (chat := home.models.chat) is None:
            raise InputError("no LLM is set to write the questions: set `llm`")
        check_region(home.settings, groups, chat.id)
        return questions(passages[:size], chat, progress, warnings)
    if not (spaces := home.vector_sets.for_query(groups, "")):
        raise InputError("these groups share no vector set: measure one at a time")
    progress("Making queries", 0, 1)
    return known_items(passages, home.models.embedder(spaces[0].name), size)


def _save(folder: Path, origin: Origin, queries: Sequence[Query]) -> None:
    (folder / "qrels").mkdir(parents=True, exist_ok=True)
    with (folder / "qrels/test.tsv").open("w", encoding="utf-8", newline="") as file:
        judgments = ((q.id, source, grade) for q in queries for source, grade in q.gold.items())
        rows = csv.writer(file, delimiter="\t", lineterminator="\n")
        rows.writerows([("query-id", "corpus-id", "score"), *judgments])
    fields = ({"_id": query.id, "text": query.text, "group": query.group} for query in queries)
    lines = "".join(f"{json.dumps(query, ensure_ascii=False)}\n" for query in fields)
    (folder / "queries.jsonl").write_text(lines, encoding="utf-8")
    (folder / ABOUT).write_text(f"{json.dumps({'labels': origin})}\n", encoding="utf-8")
