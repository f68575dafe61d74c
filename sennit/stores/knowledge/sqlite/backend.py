"""The default back end: one SQLite file, with FTS5 for BM25 and a sign index for vectors."""

import shutil
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Any

from sennit.core.cache import Cache
from sennit.core.errors import StoreError
from sennit.core.types.filters import Scope, group_key
from sennit.models.protocols import Vectors
from sennit.stores.failures import explain
from sennit.stores.knowledge.backend import Criteria, Edge, Entity, Episode, Found, Mention
from sennit.stores.knowledge.signs import SignIndex, from_bytes
from sennit.stores.knowledge.sqlite.criteria import (
    AMONG,
    Test,
    edge_test,
    entity_test,
    in_scope,
    listed,
    passage_test,
    space_key,
)
from sennit.stores.knowledge.sqlite.writing import replace_episodes
from sennit.stores.knowledge.walls import sought
from sennit.stores.sqlite import connect, is_read_only, use_wal

OVERSAMPLING = 8
"""How many times more rows the sign index offers than are wanted."""
TRIED_PER_RESULT = 4
MAX_LOADED_GROUPS = 256

_ENTITY = "{0}.id, {0}.name, {0}.label, {0}.mentions, {0}.passages"
_EDGE = (
    f"{_ENTITY.format('s')}, {_ENTITY.format('o')}, e.id, e.passage, p.source, e.predicate, "
    "e.fact, p.created_at, e.valid_at, e.invalid_at, e.rating, e.stated"
)
# CROSS JOIN fixes the order of the joins: each query starts from its most selective table.
_EDGE_JOINS = (
    "CROSS JOIN passages p ON p.id = e.passage "
    "CROSS JOIN entities s ON s.id = e.subject CROSS JOIN entities o ON o.id = e.object"
)
_MENTIONS = (
    f"SELECT {_ENTITY.format('n')}, m.passage, p.source, m.about, m.start FROM mentions m "
    "CROSS JOIN passages p ON p.id = m.passage CROSS JOIN entities n ON n.id = m.entity"
)


@dataclass(frozen=True, slots=True)
class _Search:
    index: str
    select: str
    """Reads from `matched t`, which has each match's `row` and `score`."""
    test: Test
    tie: str


class SqliteBackend:
    def __init__(self, folder: Path) -> None:
        self._path = folder / "graph.db"
        self._lock = threading.Lock()
        self._idle: list[sqlite3.Connection] = []
        self._inode = 0
        self._signs: Cache[SignIndex] = Cache(MAX_LOADED_GROUPS)

    def exists(self) -> bool:
        return self._path.exists()

    def create(self) -> None:
        draft = self._path.with_suffix(".new")
        with self._explained():
            self.destroy()
            self._path.parent.mkdir(parents=True)
            with closing(sqlite3.connect(draft, isolation_level=None)) as db:
                schema = files(__package__).joinpath("schema.sql").read_text("utf-8")
                db.executescript(f"BEGIN; {schema} COMMIT;")
                use_wal(db)
            draft.replace(self._path)

    def write(self, group: str, episodes: Sequence[Episode], removed: Sequence[str]) -> None:
        with self._connection() as db, db:
            db.execute("BEGIN IMMEDIATE")
            # Erasing rewrites the file. SQLite notices at a read, but a statement whose triggers
            # first open a full-text index would fail with "no such table".
            db.execute("SELECT 1 FROM sqlite_master LIMIT 1").fetchall()
            replace_episodes(db, group_key(group), episodes, removed)

    def entities(self, ids: Sequence[str], where: Criteria) -> list[Entity]:
        test = entity_test(where).also(f"n.id {AMONG}", listed(ids))
        rows = self._rows(f"SELECT {_ENTITY.format('n')} FROM entities n", test)
        found = {row[0]: Entity(*row) for row in rows}
        return [found[i] for i in dict.fromkeys(ids) if i in found]

    def match_entities(self, terms: Sequence[str], where: Criteria, limit: int) -> list[Entity]:
        select = f"SELECT {_ENTITY.format('n')} FROM matched t CROSS JOIN entities n USING (row)"
        search = _Search("entities_text", select, entity_test(where), "n.id")
        return [Entity(*row) for row in self._matches(search, terms, where, limit)]

    def match_edges(self, terms: Sequence[str], where: Criteria, limit: int) -> list[Edge]:
        select = f"SELECT {_EDGE} FROM matched t CROSS JOIN edges e USING (row) {_EDGE_JOINS}"
        search = _Search("edges_text", select, edge_test(where), "e.id")
        return list(map(_edge, self._matches(search, terms, where, limit)))

    def match_passages(self, terms: Sequence[str], where: Criteria, limit: int) -> list[Found]:
        select = "SELECT p.id, p.source, t.score FROM matched t CROSS JOIN passages p USING (row)"
        search = _Search("contents_text", select, passage_test(where), "p.id")
        return [Found(*row) for row in self._matches(search, terms, where, limit)]

    def nearest_passages(
        self, space: str, vector: Vectors, where: Criteria, limit: int
    ) -> list[Found]:
        indexes = [self._sign_index(group_key(group), space) for group in set(where.scope.groups)]
        select = "SELECT p.id, p.source, c.vector FROM contents c CROSS JOIN passages p USING (row)"
        offered, largest = limit * OVERSAMPLING, max(len(index.rows) for index in indexes)
        while True:
            offer = [row for index in indexes for row in index.closest(vector, offered)]
            rows = self._rows(select, passage_test(where).also(f"c.row {AMONG}", listed(offer)))
            # Deleted rows and filters thin the offer out.
            if len(rows) * 2 >= limit * OVERSAMPLING or offered >= largest:
                break
            offered *= OVERSAMPLING
        cosines = (from_bytes([row[2] for row in rows], len(vector)) @ vector).tolist()
        found = [Found(row[0], row[1], cosine) for row, cosine in zip(rows, cosines, strict=True)]
        return sorted(found, key=lambda hit: (-hit.score, hit.passage))[:limit]

    def vectors(self, passages: Sequence[str], space: str) -> dict[str, Vectors]:
        select = "SELECT p.id, c.vector FROM passages p CROSS JOIN contents c USING (row)"
        test = Test(
            f"p.id {AMONG} AND c.space = ? AND c.vector NOT NULL",
            (listed(passages), space_key(space)),
        )
        rows = self._rows(select, test)
        return {i: from_bytes([vector], len(vector))[0] for i, vector in rows}

    def edges_in(self, passages: Sequence[str], where: Criteria) -> list[Edge]:
        test = edge_test(where).also(f"e.passage {AMONG}", listed(passages))
        edges = map(_edge, self._rows(f"SELECT {_EDGE} FROM edges e {_EDGE_JOINS}", test))
        order = {passage: place for place, passage in enumerate(dict.fromkeys(passages))}
        return sorted(edges, key=lambda edge: (order[edge.passage], edge.id))

    def edges_at(self, entities: Sequence[str], where: Criteria, each: int) -> list[Edge]:
        select, test = f"SELECT {_EDGE} FROM edges e {_EDGE_JOINS}", edge_test(where)
        tests = [test.also(f"e.{end} = ?", n) for n in entities for end in ("subject", "object")]
        rows = self._rows(
            select, *tests, then=f"ORDER BY e.stated DESC, e.valid_at DESC, e.id LIMIT {each:d}"
        )
        return list({edge.id: edge for edge in map(_edge, rows)}.values())

    def mentions_in(self, passages: Sequence[str]) -> list[Mention]:
        tests = [Test("m.passage = ?", (passage,)) for passage in dict.fromkeys(passages)]
        return list(map(_mention, self._rows(_MENTIONS, *tests, then="ORDER BY m.start, m.entity")))

    def mentions_of(
        self, entities: Sequence[str], scope: Scope, *, about: bool, each: int
    ) -> list[Mention]:
        visible = in_scope(scope).also("m.about = ?", about)
        tests = [visible.also("m.entity = ?", entity) for entity in dict.fromkeys(entities)]
        order = f"ORDER BY m.ordinal, m.passage LIMIT {each:d}"
        return list(map(_mention, self._rows(_MENTIONS, *tests, then=order)))

    def passage_ids(self) -> list[str]:
        return [row[0] for row in self._rows("SELECT id FROM passages", Test())]

    def counts(self, groups: Sequence[str] | None) -> tuple[int, int]:
        test = (
            Test() if groups is None else Test(f"wall {AMONG}", (listed(map(group_key, groups)),))
        )
        edges = "SELECT count(*) FROM passages p JOIN edges e ON e.passage = p.id"
        [(entity_count,)] = self._rows("SELECT count(*) FROM entities", test)
        [(edge_count,)] = self._rows(edges, test)
        return entity_count, edge_count

    def destroy(self) -> None:
        self.close()
        with self._explained():
            # The database goes first: without its log, it would lack committed writes.
            self._path.unlink(missing_ok=True)
            if self._path.parent.exists():
                shutil.rmtree(self._path.parent)

    def close(self) -> None:
        with self._lock:
            self._disconnect()

    def _matches(
        self, search: _Search, terms: Sequence[str], where: Criteria, limit: int
    ) -> list[Any]:
        """Testing a match costs several times more than scoring it, so the best few are tried
        first. Those with the lowest score do not count, as others outside may tie with them."""
        if not terms:
            return []
        quoted = (term.replace('"', '""') for term in sought(where.scope.groups, terms))
        parameters = (" OR ".join(f'"{term}"' for term in quoted), *search.test.parameters)
        every = f"SELECT rowid row, -bm25({search.index}) score FROM {search.index}(?)"
        best = f"{every} ORDER BY score DESC LIMIT {limit * TRIED_PER_RESULT:d}"
        order = f"ORDER BY t.score DESC, {search.tie} LIMIT {limit:d}"
        for matched, sure in ((best, "t.score > (SELECT min(score) FROM matched)"), (every, "1")):
            select = f"WITH matched AS MATERIALIZED ({matched}) {search.select}"
            rows = self._rows(select, Test(search.test.sql, parameters).also(sure), then=order)
            if len(rows) == limit:
                break
        return rows

    def _rows(self, select: str, *tests: Test, then: str = "") -> list[Any]:
        """The rows of one query for each test."""
        if not tests:
            return []
        with self._connection() as db:
            return [
                row
                for test in tests
                for row in db.execute(
                    f"{select} WHERE {test.sql} {then}", test.parameters
                ).fetchall()
            ]

    def _sign_index(self, wall: str, space: str) -> SignIndex:
        """Loads only the vectors that were written since the last search."""
        with self._connection() as db:
            index = self._signs.get((wall, space)) or SignIndex()
            new = db.execute(
                "SELECT row, signs FROM contents "
                "WHERE wall = ? AND space = ? AND row > ? AND signs NOT NULL ORDER BY row",
                (wall, space_key(space), index.last_row),
            )
            index = index.extended(new.fetchall())
        self._signs.put((wall, space), index)
        return index

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        with self._explained():
            inode = self._path.stat().st_ino
            with self._lock:
                if inode != self._inode:  # A rebuild, perhaps by another process.
                    self._disconnect()
                    self._inode = inode
                # A read-only connection that was kept would not notice what the owner writes.
                writable = bool(self._idle) or not is_read_only(self._path)
                db = self._idle.pop() if self._idle else _connect(self._path)
            reusable = False
            try:
                yield db
                reusable = writable
            finally:
                with self._lock:
                    if reusable and inode == self._inode:
                        self._idle.append(db)
                    else:
                        db.close()

    def _disconnect(self) -> None:
        while self._idle:
            self._idle.pop().close()
        self._signs.clear()
        self._inode = 0

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.Error) as error:
            raise StoreError(explain(f"the graph at {self._path}", error)) from error


def _connect(path: Path) -> sqlite3.Connection:
    db = connect(path)
    db.execute("PRAGMA foreign_keys = ON")
    db.execute("PRAGMA cache_size = -16000")
    return db


def _edge(row: Sequence[Any]) -> Edge:
    edge, passage, source, predicate, *rest, stated = row[10:]
    subject, obj = Entity(*row[:5]), Entity(*row[5:10])
    fact, created_at, valid_at, invalid_at, rating = rest
    times = (created_at, valid_at, invalid_at)
    return Edge(edge, passage, source, subject, predicate, obj, fact, *times, rating, bool(stated))


def _mention(row: Sequence[Any]) -> Mention:
    passage, source, about, start = row[5:]
    return Mention(passage, source, Entity(*row[:5]), bool(about), start)
