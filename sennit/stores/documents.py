"""The document store: LanceDB, with one table for BM25F and two for each model's vectors.

It holds terms, vectors and what filters need. The text itself stays in the ledger.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import timedelta
from functools import reduce
from typing import Any

import lancedb
import numpy as np
import pyarrow as pa
from lancedb.expr import Expr, col, lit
from lancedb.query import BooleanQuery, CombinedFieldsQuery, FullTextOperator, MatchQuery, Occur

from sennit.core.errors import StoreError
from sennit.core.ids import digest
from sennit.core.types.chunks import Candidate, Chunk
from sennit.core.types.filters import FOREVER, Lifetime, Scope, group_key
from sennit.models.protocols import Vectors
from sennit.stores import table_care
from sennit.stores.failures import explain
from sennit.stores.ledger.engine.statements import batches
from sennit.stores.locations import lance_options
from sennit.stores.table_care import TEXT_FIELDS

KEYWORDS = "keywords"
PROBES = 32
EVERY_PARTITION = 100_000
INDEX_CACHE_BYTES = 128 * 2**20
METADATA_CACHE_BYTES = 8 * 2**20
"""Each write adds entries for its version, which take over twice the memory that is counted."""

_FILTERED = pa.schema(
    [(name, pa.string()) for name in ("id", "owner", "wall", "facets")]
    + [(name, pa.float64()) for name in Lifetime.__slots__]
)
_OURS = re.compile(rf"{KEYWORDS}|(?:vectors|statements)_[0-9a-f]{{12}}")
"""The location may hold other programs' tables too."""
_NO_TABLE = re.compile(r"Table '\w+' (was not found|exists but could not be loaded)")


def vector_table(model: str) -> str:
    return f"vectors_{digest(model, size=6)}"


def statement_table(model: str) -> str:
    """A row for each statement, under the id of its chunk."""
    return f"statements_{digest(model, size=6)}"


class DocumentStore:
    def __init__(self, uri: str, storage_options: Mapping[str, str] | None = None) -> None:
        self.remote = "://" in uri
        """A server that is starting or stopping may deny having a table that it has."""
        self._uri = uri
        self._storage_options = lance_options(uri, storage_options or {})
        self._connection: Any = None
        self._tables: dict[str, Any] = {}
        self._changed: dict[str, int] = {}
        """The version that each table had before the writes that `compact` has yet to see."""
        self._has_several_groups = False

    @table_care.on_a_live_version
    async def match(self, terms: Sequence[str], scope: Scope, limit: int) -> list[Candidate]:
        """BM25F over the text and its context."""
        query = CombinedFieldsQuery(" ".join(terms), list(TEXT_FIELDS))
        with self._explained():
            search = (await self._table(KEYWORDS)).query().nearest_to_text(query)
            rows = await self._best(search, "_score", scope, limit)
        return list(map(Candidate, rows["id"].to_pylist(), rows["_score"].to_pylist()))

    @table_care.on_a_live_version
    async def nearest(
        self, model: str, vector: Vectors, scope: Scope, limit: int, *, statements: bool = False
    ) -> list[Candidate]:
        """Scores are cosines. With `statements`, a chunk comes once for each that is near."""
        with self._explained():
            name = (statement_table if statements else vector_table)(model)
            if statements and name not in self._tables and name not in await self.tables():
                return []  # None has been embedded yet.
            table = await self._table(name)

            async def probe(partitions: int) -> Any:
                search = table.query().nearest_to(vector).distance_type("dot").nprobes(partitions)
                return await self._best(search, "_distance", scope, limit)

            # A narrow scope may lie outside the nearest partitions.
            if len(rows := await probe(PROBES)) < limit:
                rows = await probe(EVERY_PARTITION)
        cosines = 1 - rows["_distance"].to_numpy()
        return list(map(Candidate, rows["id"].to_pylist(), cosines.tolist()))

    @table_care.on_a_live_version
    async def during(self, scope: Scope, limit: int) -> list[Candidate]:
        """Whatever is in scope, latest first."""
        with self._explained():
            query = (await self._table(KEYWORDS)).query().where(_where(scope))
            rows = await query.select(["id", "first"]).to_arrow()
        latest = rows.sort_by([("first", "descending"), ("id", "ascending")]).slice(0, limit)
        return [Candidate(chunk, 1.0) for chunk in latest["id"].to_pylist()]

    @table_care.on_a_live_version
    async def holding(self, group: str, phrases: Sequence[Sequence[str]]) -> set[str]:
        """The ids of the chunks whose text has every term of any of the phrases."""
        found: set[str] = set()
        with self._explained():
            table = await self._table(KEYWORDS)
            for part in batches(phrases, 100):
                each = [
                    MatchQuery(" ".join(terms), "terms", operator=FullTextOperator.AND)
                    for terms in part
                ]
                query = table.query().nearest_to_text(
                    BooleanQuery([(Occur.SHOULD, q) for q in each])
                )
                query = query.where(_where(Scope((group,)))).select(["id", "_score"])
                rows = await query.limit(await table.count_rows() or 1).to_arrow()
                found.update(rows["id"].to_pylist())
        return found

    async def put_keywords(self, chunks: Sequence[Chunk]) -> None:
        rows = _filtered(chunks)
        for name in TEXT_FIELDS:
            rows = rows.append_column(
                name, pa.array([getattr(c, name) for c in chunks], pa.string())
            )
        await self._upsert(KEYWORDS, rows)

    async def put_vectors(self, model: str, chunks: Sequence[Chunk], vectors: Vectors) -> None:
        await self._upsert(vector_table(model), _with_vectors(chunks, vectors))

    async def put_statements(self, model: str, chunks: Sequence[Chunk], vectors: Vectors) -> None:
        rows = _with_vectors([chunk for chunk in chunks for _ in chunk.statements], vectors)
        await self._upsert(statement_table(model), rows, one_each=False)

    async def prune(self, sources: Mapping[str, Sequence[str]], keep: set[str]) -> None:
        """Delete the rows of these sources, given by group, except the chunks to keep."""
        owned = col("owner").isin([digest(g, name) for g, ids in sources.items() for name in ids])
        with self._explained():
            for name in await self.tables():
                table = await self._table(name)
                rows = await table.query().where(owned).select(["id"]).to_arrow()
                for part in batches(set(rows["id"].to_pylist()) - keep):
                    await (await self._changing(name)).delete(col("id").isin(part))

    async def compact(self) -> None:
        """Tidy the tables that were written to since the last call."""
        with self._explained():
            while self._changed:
                name, version = self._changed.popitem()
                await table_care.compact(await self._table(name), version)

    async def scrub(self, *, wholly: bool) -> None:
        """Leave no deleted row in any file. `wholly` rewrites even the files that had none."""
        with self._explained():
            for name in await self.tables():
                table = await self._table(name)
                if await table.count_rows():
                    await table_care.scrub(table, wholly=wholly)
                else:
                    await self.drop(name)

    async def verified_ids(self, name: str) -> list[str]:
        """Every row's id, once every column has been read and every index opened."""
        with self._explained():
            table = await self._table(name)
            query = table.query().select(["id"]).limit(1)
            for column in ("id", "owner", "wall"):
                await table.query().where(col(column) == lit("0")).limit(1).to_list()
            for field in TEXT_FIELDS if name == KEYWORDS else ():
                await query.nearest_to_text(MatchQuery("0", field)).select(["_score"]).to_list()
            rows = await table.query().to_batches()
            return [chunk async for batch in rows for chunk in batch["id"].to_pylist()]

    async def tables(self) -> list[str]:
        """Those that can be opened. A kill may leave a folder that never became a table."""
        found = []
        with self._explained():
            listed = await self._listed()
            if self.remote and (lost := self._tables.keys() - listed):
                raise OSError(f"the table {min(lost)} is unavailable")
            for name in {*self._tables, *self._changed} - {*listed}:
                self._tables.pop(name, None)
                self._changed.pop(name, None)
            for name in listed:
                try:
                    await self._table(name)
                except ValueError as error:
                    if not _NO_TABLE.search(str(error)):
                        raise
                else:
                    found.append(name)
        return found

    async def drop(self, name: str | None = None) -> None:
        """Delete one table or all of ours, old versions included."""
        with self._explained():
            for doomed in [name] if name else await self._listed():
                self._changed.pop(doomed, None)
                await (await self._connect()).drop_table(doomed, ignore_missing=True)
        self.reset()

    def reset(self) -> None:
        """Forget what is cached, which a rebuild in any process makes wrong."""
        self._connection, self._tables, self._has_several_groups = None, {}, False

    async def _best(self, search: Any, score: str, scope: Scope, limit: int) -> pa.Table:
        """A filter doubles a search's time, even one that every row passes. So where it is likely
        to leave nothing out, the search runs without it first."""
        search, moment = search.limit(limit), scope.valid_at
        if scope == Scope(scope.groups, valid_at=moment) and not self._has_several_groups:
            rows = await search.select(["id", "wall", "starts", "ends", score]).to_arrow()
            lives = zip(rows["starts"].to_pylist(), rows["ends"].to_pylist(), strict=True)
            if set(rows["wall"].to_pylist()) - set(map(group_key, scope.groups)):
                self._has_several_groups = True
            elif moment is None or all(starts <= moment < ends for starts, ends in lives):
                return rows
        return await search.where(_where(scope)).select(["id", score]).to_arrow()

    async def _listed(self) -> list[str]:
        listing = await (await self._connect()).list_tables()
        return [name for name in listing.tables if _OURS.fullmatch(name)]

    async def _upsert(self, name: str, rows: pa.Table, *, one_each: bool = True) -> None:
        with self._explained():
            if name not in self._tables and name not in await self.tables():
                if not self.remote:
                    await self.drop(name)
                await (await self._connect()).create_table(name, rows)
                await self._changing(name)
                return
            table = await self._changing(name)
            known = await _has_any(table, ids := rows["id"].to_pylist())
            if known and not one_each:
                for part in batches(set(ids)):
                    await table.delete(col("id").isin(part))
            if known and one_each:
                merge = table.merge_insert("id").when_matched_update_all()
                await merge.when_not_matched_insert_all().execute(rows)
            else:  # Several times quicker.
                await table.add(rows)

    async def _changing(self, name: str) -> Any:
        table = await self._table(name)
        if name not in self._changed:
            await table_care.add_indices(table)
            self._changed[name] = await table.version()
        return table

    async def _connect(self) -> Any:
        if self._connection is None:
            self._connection = await lancedb.connect_async(
                self._uri,
                storage_options=self._storage_options or None,
                # Without this an open table never sees another process's writes.
                read_consistency_interval=timedelta(0),
                session=lancedb.Session(INDEX_CACHE_BYTES, METADATA_CACHE_BYTES),
            )
        return self._connection

    async def _table(self, name: str) -> Any:
        if (table := self._tables.get(name)) is None:
            table = self._tables[name] = await (await self._connect()).open_table(name)
        return table

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (OSError, RuntimeError, ValueError) as error:
            self.reset()
            raise StoreError(explain(f"LanceDB at {self._uri}", error)) from error


async def _has_any(table: Any, ids: Sequence[str]) -> bool:
    for part in batches(ids):
        if await table.query().where(col("id").isin(part)).select(["id"]).limit(1).to_list():
            return True
    return False


def _filtered(chunks: Sequence[Chunk]) -> pa.Table:
    lives = [Lifetime.of(chunk) for chunk in chunks]
    columns: dict[str, list[Any]] = {
        "id": [chunk.id for chunk in chunks],
        "owner": [digest(chunk.group, chunk.source) for chunk in chunks],
        "wall": [group_key(chunk.group) for chunk in chunks],
        "facets": [chunk.facets for chunk in chunks],
    }
    columns |= {name: [getattr(life, name) for life in lives] for name in Lifetime.__slots__}
    return pa.table(columns, schema=_FILTERED)


def _with_vectors(chunks: Sequence[Chunk], vectors: Vectors) -> pa.Table:
    column = pa.FixedSizeListArray.from_arrays(vectors.astype(np.float16).ravel(), vectors.shape[1])
    return _filtered(chunks).append_column("vector", column)


def _where(scope: Scope) -> Expr:
    tests = [col("wall").isin([group_key(group) for group in scope.groups])]
    tests += [_any_facet(facets) for facets in scope.require]
    if scope.forbid:
        tests.append(~_any_facet(scope.forbid))
    if scope.withheld:
        tests.append(~col("owner").isin([digest(*owner) for owner in scope.withheld]))
    if scope.since > -FOREVER:
        tests.append(col("last") >= lit(scope.since))
    if scope.until < FOREVER:
        tests.append(col("first") <= lit(scope.until))
    if scope.valid_at is not None:
        tests += [col("starts") <= lit(scope.valid_at), col("ends") > lit(scope.valid_at)]
    return reduce(Expr.and_, tests)


def _any_facet(facets: Sequence[str]) -> Expr:
    """A balanced tree, because a chain of a thousand alternatives would overflow the stack."""
    if len(facets) == 1:
        return col("facets").contains(facets[0])
    middle = len(facets) // 2
    return _any_facet(facets[:middle]) | _any_facet(facets[middle:])
