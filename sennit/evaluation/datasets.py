"""Labelled sets in BEIR's layout: a corpus, `queries.jsonl` and `qrels/test.tsv`."""

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal, cast

from sennit.core.errors import InputError, NotFoundError, UnreadableError
from sennit.core.ids import digest
from sennit.core.types.messages import Message, read_messages, turns_of
from sennit.evaluation.judgments import read_judgments
from sennit.readers.shared.decoding import decode

Split = Literal["tune", "held-out", "all"]
Origin = Literal["feedback", "llm", "rules"]

ORIGINS: dict[Origin, str] = {
    "feedback": "queries from your feedback, with the sources that you marked helpful",
    "llm": "model-labelled questions, each written by an LLM for one passage",
    "rules": "rule-made queries, each a reworded sentence of one passage",
}
ABOUT = "set.json"
"""Stands in the place of a corpus in a set that was made from a home."""
_HALVES = ("tune", "held-out")
_JUDGMENTS = tuple(
    f"{name}.{extension}"
    for name in ("qrels/test", "qrels/dev", "qrels/train", "qrels")
    for extension in ("tsv", "csv")
)
_LAYOUT = (
    "a labelled set holds corpus.jsonl (or a corpus/ folder), queries.jsonl and qrels/test.tsv"
)


@dataclass(frozen=True, slots=True)
class Query:
    id: str
    text: str
    gold: Mapping[str, int]
    """The relevant sources and their grades, all above zero."""
    group: str | None = None
    conversation: tuple[Message, ...] = ()

    @property
    def options(self) -> dict[str, Any]:
        """Where, and after what, it is asked."""
        return {"group": self.group, "conversation": self.conversation}


@dataclass(frozen=True, slots=True)
class Dataset:
    corpus: Path
    """A JSONL file of records, or a folder of files whose source ids are the gold ids."""
    queries: tuple[Query, ...]
    origin: Origin | None = None
    """Where the labels came from, if the set was made from a home. That home is then its corpus."""

    def split(self, name: Split) -> "Dataset":
        """One half of the queries. Their text decides, so a repeated query is never in both."""
        if name == "all":
            return self
        if name not in _HALVES:
            raise InputError(f"unknown split {name!r}; use tune, held-out or all")
        half = (q for q in self.queries if _HALVES[int(digest(q.text), 16) % 2] == name)
        return replace(self, queries=tuple(half))


def load_dataset(folder: Path) -> Dataset:
    """Read a set, leaving out the queries that have no relevant judgment."""
    if not folder.is_dir():
        raise NotFoundError(f"{folder} is not a folder; {_LAYOUT}")
    corpus = _find(folder, "corpus.jsonl", "corpus", ABOUT)
    queries_path, judgments_path = _find(folder, "queries.jsonl"), _find(folder, *_JUDGMENTS)
    gold = read_judgments(_text(judgments_path), judgments_path)
    queries = tuple(query for query in _read_queries(queries_path, gold) if query.gold)
    if not queries:
        raise InputError(
            f"no query in {queries_path} has a relevant judgment in {judgments_path}; "
            "check that their ids agree"
        )
    return Dataset(corpus, queries, _origin(corpus) if corpus.name == ABOUT else None)


def _find(folder: Path, *names: str) -> Path:
    for name in names:
        if (folder / name).exists():
            return folder / name
    raise NotFoundError(f"{folder} has no {names[0]}; {_LAYOUT}")


def _text(path: Path) -> str:
    try:
        return decode(path.read_bytes())
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except UnreadableError as error:
        raise InputError(f"cannot read {path}: {error}") from None


def _lines(path: Path) -> Iterator[tuple[str, str]]:
    """Each line that is not blank, after the words that place it in a message."""
    # Not str.splitlines, which also splits at separators that JSON strings may hold.
    for number, line in enumerate(_text(path).split("\n"), start=1):
        if line.strip():
            yield f"{path}, line {number}", line.strip()


def _origin(path: Path) -> Origin:
    with suppress(ValueError, AttributeError, TypeError):
        if (origin := json.loads(_text(path)).get("labels")) in ORIGINS:
            return cast("Origin", origin)
    raise InputError(f'{path} should be {{"labels": "..."}}, with one of {", ".join(ORIGINS)}')


def _read_queries(path: Path, gold: Mapping[str, Mapping[str, int]]) -> Iterator[Query]:
    seen: set[str] = set()
    for place, line in _lines(path):
        try:
            record = json.loads(line)
        except (ValueError, RecursionError):
            record = None
        if not isinstance(record, dict):
            raise InputError(f'{place} is not a JSON object; write {{"_id": "q1", "text": "..."}}')
        name, text, group = (
            record.get("_id", record.get("id")),
            record.get("text"),
            record.get("group"),
        )
        if not isinstance(name, str | int):
            raise InputError(f'{place}: the query has no id; add "_id"')
        if not isinstance(text, str) or not text.strip():
            raise InputError(f'{place}: the query has no text; add "text"')
        name = str(name)
        if name in seen:
            raise InputError(f"{place}: the id {name!r} is used twice; give each query its own")
        seen.add(name)
        relevant = {source: grade for source, grade in gold.get(name, {}).items() if grade > 0}
        try:
            said = tuple(turns_of(read_messages(record.get("conversation"))))
        except InputError as error:
            raise InputError(f'{place}: as "conversation", {error}') from None
        yield Query(name, text, relevant, None if group in (None, "") else str(group), said)
