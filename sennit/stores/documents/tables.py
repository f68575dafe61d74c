"""LanceDB, with one table for BM25F and two for each model's vectors. Each row also has what
filters need."""

import re
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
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
from sennit.stores.documents import care
from sennit.stores.documents.care import TEXT_FIELDS
from sennit.stores.documents.names import KEYWORDS, OURS, statement_table, vector_table
from sennit.stores.failures import explain
from sennit.stores.ledger.engine.statements import batches
from sennit.stores.walls import sought, walled

PROBES = 32
EVERY_PARTITION = 100_000
INDEX_CACHE_BYTES = 128 * 2**20
METADATA_CACHE_BYTES = 8 * 2**20
"""Each write adds entries for its version, which take over twice the memory that is counted."""


def _packed(name: str) -> pa.Field:
    return pa.field(name, pa.string(), metadata={"lance-encoding:compression": "zstd"})


_FILTERED = pa.schema(
    [*((name, pa.string()) for name in ("id", "owner", "wall")), _packed("facets")]
    + [(name, pa.float64()) for name in Lifetime.__slots__]
)
_DELETED = re.compile(r"not found|no such file|NoSuchKey|no longer exists", re.IGNORECASE)
_NO_TABLE = re.compile(r"Table '\w+' (was not found|exists but could not be loaded)")


class Tables:
    def __init__(self, uri: str, storage_options: Mapping[str, str]) -> None:
        self._remote = "://" in uri
        """A server that is starting or stopping may deny having a table that it has."""
        self._uri = uri
        self._storage_options = dict(storage_options)
        self._connection: Any = None
        self._tables: dict[str, Any] = {}
        self._pinned: dict[str, tuple[int, Any]] = {}
        """By table, the version that was last searched."""
        self._changed: dict[str, int] = {}
        """The version that each table had before the writes that `compact` has yet to see."""
        self._mixed: set[str] = set()
        """The tables in which one group's search has met another's rows."""

    async def match(
        self, at: Mapping[str, int], terms: Sequence[str], scope: Scope, limit: int
    ) -> list[Candidate]:
        query = CombinedFieldsQuery(" ".join(sought(scope.groups, terms)), list(TEXT_FIELDS))

        async def search(table: Any) -> pa.Table:
            asked = table.query().nearest_to_text(query)
            return await self._best(KEYWORDS, asked, "_score", scope, limit)

        rows = await self._read(at, KEYWORDS, search)
        return list(map(Candidate, rows["id"].to_pylist(), rows["_score"].to_pylist()))

    async def nearest(
        self, at: Mapping[str, int], name: str, vector: Vectors, scope: Scope, limit: int
    ) -> list[Candidate]:
        async def search(table: Any) -> pa.Table:
            async def probe(partitions: int) -> pa.Table:
                asked = table.query().nearest_to(vector).distance_type("dot").nprobes(partitions)
                return await self._best(name, asked, "_distance", scope, limit)

            # A narrow scope may lie outside the nearest partitions.
            return (
                rows if len(rows := await probe(PROBES)) == limit else await probe(EVERY_PARTITION)
            )

        rows = await self._read(at, name, search)
        cosines = 1 - rows["_distance"].to_numpy()
        return list(map(Candidate, rows["id"].to_pylist(), cosines.tolist()))

    async def latest(self, at: Mapping[str, int], scope: Scope, limit: int) -> list[Candidate]:
        """Scores are times."""

        async def search(table: Any) -> pa.Table:
            return await table.query().where(_where(scope)).select(["id", "first"]).to_arrow()

        rows = await self._read(at, KEYWORDS, search)
        rows = rows.sort_by([("first", "descending"), ("id", "ascending")]).slice(0, limit)
        return list(map(Candidate, rows["id"].to_pylist(), rows["first"].to_pylist()))

    async def holding(self, group: str, phrases: Sequence[Sequence[str]]) -> set[str]:
        """The ids of the chunks whose text has every term of any of the phrases."""
        found: set[str] = set()
        with self._explained():
            table = await self._table(KEYWORDS)
            for part in batches(phrases, 100):
                each = [
                    MatchQuery(
                        walled(group_key(group), terms), "terms", operator=FullTextOperator.AND
                    )
                    for terms in part
                ]
                query = table.query().nearest_to_text(
                    BooleanQuery([(Occur.SHOULD, q) for q in each])
                )
                query = query.where(_where(Scope((group,)))).select(["id", "_score"])
                rows = await query.limit(await table.count_rows() or 1).to_arrow()
                found.update(rows["id"].to_pylist())
        return found

    async def versions(self) -> dict[str, int]:
        names = await self.names()
        with self._explained():
            return {name: await (await self._table(name)).version() for name in names}

    async def put_keywords(self, chunks: Sequence[Chunk]) -> None:
        rows = _filtered(chunks)
        for name in TEXT_FIELDS:
            terms = [walled(group_key(c.group), getattr(c, name).split()) for c in chunks]
            rows = rows.append_column(_packed(name), pa.array(terms, pa.string()))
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
            for name in await self.names():
                table = await self._table(name)
                rows = await table.query().where(owned).select(["id"]).to_arrow()
                for part in batches(set(rows["id"].to_pylist()) - keep):
                    await (await self._changing(name)).delete(col("id").isin(part))

    @property
    def is_tidy(self) -> bool:
        return not self._changed

    async def compact(self) -> None:
        """Tidy the tables that were written to since the last call."""
        with self._explained():
            while self._changed:
                name, version = self._changed.popitem()
                await care.compact(await self._table(name), version)

    async def scrub(self, *, wholly: bool) -> None:
        """Leave no deleted row in any file. `wholly` rewrites even the files that had none."""
        with self._explained():
            for name in await self.names():
                table = await self._table(name)
                if await table.count_rows():
                    await care.scrub(table, wholly=wholly)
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

    async def names(self) -> list[str]:
        """Those that can be opened. A kill may leave a folder that never became a table."""
        found = []
        with self._explained():
            listed = await self._listed()
            if self._remote and (lost := self._tables.keys() - listed):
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
        self._connection, self._tables, self._pinned, self._mixed = None, {}, {}, set()

    async def _read(
        self, at: Mapping[str, int], name: str, search: Callable[[Any], Awaitable[pa.Table]]
    ) -> pa.Table:
        """Erasing deletes old versions at once. A read that loses its own takes the latest."""
        with self._explained():
            for version in (at.get(name), None):
                try:
                    return await search(await self._version(name, version))
                except (OSError, RuntimeError, ValueError) as error:
                    if not _DELETED.search(str(error)):
                        raise
            return await search(await self._table(name))

    async def _version(self, name: str, version: int | None) -> Any:
        if version is None:
            return await self._table(name)
        if (pinned := self._pinned.get(name)) is None or pinned[0] != version:
            table = await (await self._connect()).open_table(name, version=version)
            pinned = self._pinned[name] = (version, table)
        return pinned[1]

    async def _best(self, name: str, search: Any, score: str, scope: Scope, limit: int) -> pa.Table:
        """A filter doubles a search's time, even one that every row passes. So where it is likely
        to leave nothing out, the search runs without it first."""
        search, moment = search.limit(limit), scope.valid_at
        if scope == Scope(scope.groups, valid_at=moment) and name not in self._mixed:
            times = [] if moment is None else ["starts", "ends"]
            rows = await search.select(["id", "wall", *times, score]).to_arrow()
            lives = zip(*(rows[time].to_pylist() for time in times), strict=True)
            if set(rows["wall"].to_pylist()) - set(map(group_key, scope.groups)):
                self._mixed.add(name)
            elif all(starts <= moment < ends for starts, ends in lives):
                return rows
        return await search.where(_where(scope)).select(["id", score]).to_arrow()

    async def _listed(self) -> list[str]:
        listing = await (await self._connect()).list_tables()
        return [name for name in listing.tables if OURS.fullmatch(name)]

    async def _upsert(self, name: str, rows: pa.Table, *, one_each: bool = True) -> None:
        with self._explained():
            if name not in self._tables and name not in await self.names():
                if not self._remote:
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
            await care.add_indices(table)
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
