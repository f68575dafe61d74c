"""Judging a home by what its public methods give, and by the bytes of its files."""

import json
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass

from sennit import NotFoundError
from tests.inspection import written_in
from tests.kills.scenarios import GROUPS

# Of an export. Left out are times of arrival, and vectors' last digits, which depend on the batch.
EXPORTED = {
    "spaces": ("group", "model", "state"),
    "roots": ("group", "name"),
    "files": ("group", "id", "hash", "skipped"),
    "tombstones": ("owner", "key"),
    "vectors": ("key", "model"),
}


@dataclass(frozen=True)
class State:
    held: Counter
    derived: Counter
    owed: frozenset

    @classmethod
    def of(cls, memory):
        return cls(held_by(memory), derived_in(memory), frozenset(memory.status().pending))


def held_by(memory):
    """What was written: each source and event, its name first."""
    held = Counter((event.id, event.kind) for event in memory.events(group=GROUPS))
    for info in memory.list(group=GROUPS):
        it = memory.get(info.source, group=info.group)
        name = it.parent if "turn" in it.metadata else it.source  # A turn's id may be random.
        held[(it.group, name), it.speaker, it.title, it.text, it.tags, repr(it.metadata)] += 1
    return held


def derived_in(memory):
    status = memory.status()
    derived = Counter((name, getattr(status, name)) for name in ("chunks", "entities", "edges"))
    with suppress(NotFoundError):
        derived.update(edge.fact for edge in memory.graph("Odile").edges)
    with suppress(NotFoundError):
        memory.export(export := memory.home.with_name("state.jsonl"), all_vectors=True)
        for line in map(json.loads, export.read_bytes().splitlines()):
            if columns := EXPORTED.get(line.get("table")):
                derived[line["table"], *(line["row"][name] for name in columns)] += 1
    return derived


def difference(found, expected):
    """In words, or nothing."""
    sides = {"lacks": expected - found, "has": found - expected}
    return "; ".join(f"{side} {str(list(rows))[:300]}" for side, rows in sides.items() if rows)


def is_between(held, before, after):
    """Each source is as it was or as it will be."""
    names = [{row[0] for row in rows} for rows in (held, before, after)]
    return held <= before | after and names[1] & names[2] <= names[0]


def not_found(memory, words):
    """By keyword, since the tiny models' vectors are noise."""
    if not words:
        return []
    options = {"profile": "fast", "k": 4 * len(words), "fusion_weights": {"vectors": 0}}
    hits = memory.search(" ".join(words), group=GROUPS, **options).hits
    return [word for word in words if not any(word in hit.text for hit in hits)]


def served(memory, words, recall):
    """Those of the words that a search or the graph gives."""
    if not words:
        return []
    query = f"Odile {' '.join(words)}"
    result = memory.search(query, group=GROUPS, profile="fast", k=8, neighbors=1, recall=recall)
    graph = memory.search_graph(query, group=GROUPS, k=10)
    reads = [result.context, result.hits, graph.edges, memory.about(group=GROUPS)]
    with suppress(NotFoundError):
        reads.append(memory.graph("Odile"))
    return [word for word in words if word in repr(reads)]


def on_disk(home, words):
    contents = written_in(home).values()
    return [word for word in words if any(word.encode() in data for data in contents)]
