"""LanceDB. A group has one table for BM25F and two for each model's vectors."""

import re
from collections.abc import Awaitable, Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

import lancedb
import pyarrow as pa
from lancedb.expr import col, lit
from lancedb.query import BooleanQuery, CombinedFieldsQuery, FullTextOperator, MatchQuery, Occur

from sennit.core.errors import StoreError
from sennit.core.ids import digest
from sennit.core.types.chunks import Candidate, Chunk
from sennit.core.types.filters import Scope
from sennit.models.protocols import Vectors
from sennit.stores.documents import care
from sennit.stores.documents.care import TEXT_FIELDS
from sennit.stores.documents.names import OURS, is_keywords, of_groups
from sennit.stores.documents.rows import with_terms, with_vectors, within
from sennit.stores.failures import explain
from sennit.stores.ledger.engine.statements import batches

PROBES = 32
EVERY_PARTITION = 100_000
INDEX_CACHE_BYTES = 128 * 2**20
METADATA_CACHE_BYTES = 8 * 2**20
"""Each write adds entries for its version, which take over twice the memory that is counted."""


At = tuple[str, int | None]
"""A table's name, and the version to read."""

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

    async def match(
        self, at: At, terms: Sequence[str], scope: Scope, limit: int
    ) -> list[Candidate]:
        query = CombinedFieldsQuery(" ".join(terms), list(TEXT_FIELDS))

        async def search(table: Any) -> pa.Table:
            return await _best(table.query().nearest_to_text(query), "_score", scope, limit)

        rows = await self._read(at, search)
        return list(map(Candidate, rows["id"].to_pylist(), rows["_score"].to_pylist()))

    async def nearest(self, at: At, vector: Vectors, scope: Scope, limit: int) -> list[Candidate]:
        async def search(table: Any) -> pa.Table:
            async def probe(partitions: int) -> pa.Table:
                asked = table.query().nearest_to(vector).distance_type("dot").nprobes(partitions)
                return await _best(asked, "_distance", scope, limit)

            # A narrow scope may lie outside the nearest partitions.
            return (
                rows if len(rows := await probe(PROBES)) == limit else await probe(EVERY_PARTITION)
            )

        rows = await self._read(at, search)
        cosines = 1 - rows["_distance"].to_numpy()
        return list(map(Candidate, rows["id"].to_pylist(), cosines.tolist()))

    async def latest(self, at: At, scope: Scope, limit: int) -> list[Candidate]:
        """Scores are times."""

        async def search(table: Any) -> pa.Table:
            return await within(table.query(), scope).select(["id", "first"]).to_arrow()

        rows = await self._read(at, search)
        rows = rows.sort_by([("first", "descending"), ("id", "ascending")]).slice(0, limit)
        return list(map(Candidate, rows["id"].to_pylist(), rows["first"].to_pylist()))

    async def holding(self, name: str, phrases: Sequence[Sequence[str]]) -> set[str]:
        """The ids of the chunks whose text has every term of any of the phrases."""
        found: set[str] = set()
        with self._explained():
            table = await self._table(name)
            for part in batches(phrases, 100):
                each = [
                    MatchQuery(" ".join(terms), "terms", operator=FullTextOperator.AND)
                    for terms in part
                ]
                query = table.query().nearest_to_text(
                    BooleanQuery([(Occur.SHOULD, q) for q in each])
                )
                query = query.select(["id", "_score"])
                rows = await query.limit(await table.count_rows() or 1).to_arrow()
                found.update(rows["id"].to_pylist())
        return found

    async def versions(self, groups: Collection[str]) -> dict[str, int]:
        """Of each table that these groups have."""
        names = await self.names(groups)
        with self._explained():
            return {name: await (await self._table(name)).version() for name in names}

    async def put_keywords(self, name: str, chunks: Sequence[Chunk]) -> None:
        await self._upsert(name, with_terms(chunks))

    async def put_vectors(self, name: str, chunks: Sequence[Chunk], vectors: Vectors) -> None:
        await self._upsert(name, with_vectors(chunks, vectors))

    async def put_statements(self, name: str, chunks: Sequence[Chunk], vectors: Vectors) -> None:
        rows = with_vectors([chunk for chunk in chunks for _ in chunk.statements], vectors)
        await self._upsert(name, rows, one_each=False)

    async def prune(self, group: str, sources: Sequence[str], keep: set[str]) -> None:
        """Delete the rows of these sources, except the chunks to keep."""
        owned = col("owner").isin([digest(group, source) for source in sources])
        with self._explained():
            for name in await self._without_stillborn([group]):
                table = await self._table(name)
                rows = await table.query().where(owned).select(["id"]).to_arrow()
                for part in batches(set(rows["id"].to_pylist()) - keep):
                    await (await self._changing(name)).delete(col("id").isin(part))

    @property
    def is_tidy(self) -> bool:
        return not self._changed

    async def compact(self) -> dict[str, int]:
        """Tidy the tables that were written to since the last call. Returns their versions."""
        compacted = {}
        with self._explained():
            while self._changed:
                name, version = self._changed.popitem()
                await care.compact(table := await self._table(name), version)
                compacted[name] = await table.version()
        return compacted

    async def scrub(self, names: Collection[str] | None) -> dict[str, int]:
        """Leave no deleted row in these tables' files, or with None rewrite every file of all.
        Returns the versions of those that still have rows."""
        scrubbed = {}
        with self._explained():
            for name in await self._without_stillborn():
                if names is not None and name not in names:
                    continue
                table = await self._table(name)
                if await table.count_rows():
                    await care.scrub(table, wholly=names is None)
                    scrubbed[name] = await table.version()
                else:
                    await self.drop(name)
        return scrubbed

    async def verified_ids(self, name: str) -> list[str]:
        """Every row's id, once every column has been read and every index opened."""
        with self._explained():
            table = await self._table(name)
            query = table.query().select(["id"]).limit(1)
            for column in ("id", "owner"):
                await table.query().where(col(column) == lit("0")).limit(1).to_list()
            for field in TEXT_FIELDS if is_keywords(name) else ():
                await query.nearest_to_text(MatchQuery("0", field)).select(["_score"]).to_list()
            rows = await table.query().to_batches()
            return [chunk async for batch in rows for chunk in batch["id"].to_pylist()]

    async def names(self, groups: Collection[str] | None = None) -> list[str]:
        """Those that can be opened. A kill may leave a folder that never became a table."""
        found = []
        with self._explained():
            listed = await self._listed()
            if self._remote and (lost := self._tables.keys() - listed):
                raise OSError(f"the table {min(lost)} is unavailable")
            for name in {*self._tables, *self._changed} - {*listed}:
                self._tables.pop(name, None)
                self._changed.pop(name, None)
            for name in of_groups(listed, groups):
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
        self._connection, self._tables, self._pinned = None, {}, {}

    async def _without_stillborn(self, groups: Collection[str] | None = None) -> list[str]:
        """`names`, once the folders that are no tables, but may hold rows, have been deleted."""
        names = await self.names(groups)
        for name in () if self._remote else {*of_groups(await self._listed(), groups)} - {*names}:
            await self.drop(name)
        return names

    async def _read(self, at: At, search: Callable[[Any], Awaitable[pa.Table]]) -> pa.Table:
        """Erasing deletes old versions at once. A read that loses its own takes the latest."""
        name, noted = at
        with self._explained():
            for version in (noted, None):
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


async def _best(search: Any, score: str, scope: Scope, limit: int) -> pa.Table:
    """A filter doubles a search's time, even one that every row passes. So where it is likely to
    leave nothing out, the search runs without it first."""
    search, moment = search.limit(limit), scope.valid_at
    if moment is not None and scope == Scope(scope.groups, valid_at=moment):
        rows = await search.select(["id", "starts", "ends", score]).to_arrow()
        lives = zip(rows["starts"].to_pylist(), rows["ends"].to_pylist(), strict=True)
        if all(starts <= moment < ends for starts, ends in lives):
            return rows
    return await within(search, scope).select(["id", score]).to_arrow()


async def _has_any(table: Any, ids: Sequence[str]) -> bool:
    for part in batches(ids):
        if await table.query().where(col("id").isin(part)).select(["id"]).limit(1).to_list():
            return True
    return False
