"""A chunk is *recent* at first, and searched in memory. Once a group has many such, the writer
*files* them in LanceDB, where a write or a query costs about the same for one row as for thousands.

Each search gives what both have found. A group that has nothing filed never waits for LanceDB.
"""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING

from sennit.core.bridge import run_sync
from sennit.core.cache import Cache
from sennit.core.types.chunks import Candidate, Chunk, best_first
from sennit.core.types.filters import Scope
from sennit.models.protocols import Vectors
from sennit.stores.catalog import Catalog
from sennit.stores.documents.locations import lance_options
from sennit.stores.documents.names import keyword_table, statement_table, vector_table
from sennit.stores.documents.shelf import Shelf, Values, statements_of, terms_of, vectors_of
from sennit.stores.ledger.derived import chunks, versions

if TYPE_CHECKING:
    from sennit.stores.documents.tables import At, Tables

SHELF_BYTES = 64 * 2**20

Naming = Callable[[str], str]
"""From a group to one of its tables."""


class DocumentStore:
    def __init__(self, uri: str, storage_options: Mapping[str, str] | None = None) -> None:
        self.remote = "://" in uri
        self._place = (uri, lance_options(uri, storage_options or {}))
        self._shelves: Cache[Shelf] = Cache(SHELF_BYTES, lambda shelf: shelf.size)

    @cached_property
    def tables(self) -> "Tables":
        """Loads LanceDB, which takes seconds."""
        from sennit.stores.documents.tables import Tables

        return Tables(*self._place)

    @property
    def is_open(self) -> bool:
        return "tables" in vars(self)

    def prepare(self, catalog: Catalog, groups: Sequence[str]) -> None:
        """Does what a first search would otherwise be timed for."""
        if _filed(catalog, groups):
            _ = self.tables

    async def match(
        self, catalog: Catalog, rarity: Mapping[str, float], scope: Scope, limit: int
    ) -> list[Candidate]:
        """BM25 over the text and its context. The scores of the shelves and of each table are not
        comparable, so each gives up to `limit`."""
        ask = partial(Shelf.match, rarity=rarity, scope=scope, limit=limit)
        found, filed = await self._recent(catalog, scope, keyword_table, terms_of, ask)
        found = best_first(found)[:limit]
        for at in filed:
            found = await self.tables.match(at, list(rarity), scope, limit) + found
        return found

    async def nearest(
        self,
        catalog: Catalog,
        model: str,
        vector: Vectors,
        scope: Scope,
        limit: int,
        *,
        statements: bool = False,
    ) -> list[Candidate]:
        """Scores are cosines. With `statements`, a chunk may come once for each that is near."""
        naming = partial(statement_table if statements else vector_table, model)
        values_of = partial(statements_of if statements else vectors_of, catalog, model)
        ask = partial(Shelf.nearest, vector=vector, scope=scope, limit=limit)
        found, filed = await self._recent(catalog, scope, naming, values_of, ask)
        for name, version in filed:
            if version is not None:  # Or else nothing that is filed has such a vector yet.
                found += await self.tables.nearest((name, version), vector, scope, limit)
        return best_first(found)[:limit]

    async def during(self, catalog: Catalog, scope: Scope, limit: int) -> list[Candidate]:
        """Whatever is in scope, latest first."""
        ask = partial(Shelf.latest, scope=scope, limit=limit)
        found, filed = await self._recent(catalog, scope, keyword_table, terms_of, ask)
        for at in filed:
            found += await self.tables.latest(at, scope, limit)
        return [Candidate(candidate.id, 1.0) for candidate in best_first(found)[:limit]]

    def holding(self, catalog: Catalog, group: str, phrases: Sequence[Sequence[str]]) -> set[str]:
        """The ids of the chunks that have every term of any of the phrases, and of a few more."""
        found = self._shelf(catalog, group, keyword_table, terms_of).holding(phrases)
        if _filed(catalog, [group]):
            found |= run_sync(self.tables.holding(keyword_table(group), phrases))
        return found

    def reset(self) -> None:
        """Let go of the open tables, which a rebuild in any process makes wrong."""
        if self.is_open:
            self.tables.reset()

    async def _recent(
        self,
        catalog: Catalog,
        scope: Scope,
        naming: Naming,
        values_of: Callable[[Sequence[Chunk]], Values],
        ask: Callable[[Shelf], list[Candidate]],
    ) -> tuple[list[Candidate], list["At"]]:
        """What the groups' shelves give, and the tables that have the rest."""

        def search() -> tuple[list[Candidate], list["At"]]:
            shelves = (self._shelf(catalog, g, naming, values_of) for g in set(scope.groups))
            found = [candidate for shelf in shelves for candidate in ask(shelf)]
            self.prepare(catalog, scope.groups)
            names = map(naming, _filed(catalog, scope.groups))
            return found, [(name, catalog.ask(versions.get, name)) for name in names]

        return await asyncio.to_thread(search)

    def _shelf(
        self,
        catalog: Catalog,
        group: str,
        naming: Naming,
        values_of: Callable[[Sequence[Chunk]], Values],
    ) -> Shelf:
        revisions, name = catalog.ask(chunks.recent, group), naming(group)
        shelf = self._shelves.get(name) or Shelf()
        if shelf.revisions is not revisions:
            shelf = shelf.updated(catalog, revisions, values_of)
            self._shelves.put(name, shelf)
        return shelf


def _filed(catalog: Catalog, groups: Sequence[str]) -> list[str]:
    return [group for group in dict.fromkeys(groups) if catalog.ask(chunks.any_filed, group)]
