"""Writing episodes to the SQLite graph."""

import sqlite3
from collections.abc import Sequence

from sennit.stores.knowledge.backend import Edge, Episode, predicate_key
from sennit.stores.knowledge.signs import in_bytes, signs
from sennit.stores.knowledge.sqlite.criteria import AMONG, listed, space_key
from sennit.stores.knowledge.terms import content_terms, edge_terms
from sennit.stores.knowledge.walls import walled
from sennit.stores.sqlite import packed
from sennit.text.terms import terms

_SEARCHED = ("contents", "entities", "edges")


def replace_episodes(
    db: sqlite3.Connection, wall: str, episodes: Sequence[Episode], removed: Sequence[str]
) -> None:
    sources = [*removed, *(episode.source for episode in episodes)]
    db.execute(f"DELETE FROM passages WHERE wall = ? AND source {AMONG}", (wall, listed(sources)))
    marks = {t: db.execute(f"SELECT ifnull(max(row), 0) FROM {t}").fetchone() for t in _SEARCHED}
    _add_entities(db, wall, episodes)
    for episode in episodes:
        _add_passages(db, wall, episode)
        _add_relations(db, wall, episode)
    for table, mark in marks.items():
        db.execute(
            f"INSERT INTO {table}_text (rowid, terms) "
            f"SELECT row, unpacked(terms) FROM {table} WHERE row > ?",
            mark,
        )


def _add_entities(db: sqlite3.Connection, wall: str, episodes: Sequence[Episode]) -> None:
    entities = {m.entity.id: m.entity for episode in episodes for m in episode.mentions}
    db.executemany(
        "INSERT INTO entities (id, wall, name, label, label_key, terms) VALUES (?, ?, ?, ?, ?, ?) "
        "ON CONFLICT (id) DO UPDATE SET (name, label, label_key, terms) = "
        "(excluded.name, excluded.label, excluded.label_key, excluded.terms) "
        "WHERE (name, label) != (excluded.name, excluded.label)",
        [
            (n.id, wall, n.name, n.label, n.label.casefold(), walled(wall, terms(n.name)))
            for n in entities.values()
        ],
    )


def _add_passages(db: sqlite3.Connection, wall: str, episode: Episode) -> None:
    for passage in episode.passages:
        life = passage.life
        times = (life.first, life.last, life.starts, life.ends)
        row = db.execute(
            "INSERT INTO passages VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (passage.id, wall, episode.source, episode.created_at, passage.facets, *times),
        ).lastrowid
        vector = passage.vector
        stored = (None, None) if vector is None else (signs(vector), in_bytes(vector))
        searched = walled(wall, content_terms(passage.terms.split()))
        db.execute(
            "INSERT INTO contents VALUES (?, ?, ?, ?, ?, ?)",
            (row, wall, space_key(passage.space), *stored, packed(searched)),
        )


def _add_relations(db: sqlite3.Connection, wall: str, episode: Episode) -> None:
    ordinals = {passage.id: passage.ordinal for passage in episode.passages}
    db.executemany(
        "INSERT INTO mentions VALUES (?, ?, ?, ?, ?)",
        [(m.passage, m.entity.id, m.about, m.start, ordinals[m.passage]) for m in episode.mentions],
    )
    db.executemany(
        "INSERT INTO edges VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        [_edge_row(wall, edge) for edge in episode.edges],
    )


def _edge_row(wall: str, e: Edge) -> tuple[object, ...]:
    triple = (e.subject.id, e.predicate, predicate_key(e.predicate), e.object.id)
    standing = (e.valid_at, e.invalid_at, e.rating, e.stated)
    return (e.id, e.passage, *triple, *standing, e.fact, walled(wall, edge_terms(e)))
