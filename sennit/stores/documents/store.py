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
from sennit.stores.documents.names import KEYWORDS, statement_table, vector_table
from sennit.stores.documents.shelf import Shelf, Values, statements_of, terms_of, vectors_of
from sennit.stores.ledger import chunks, versions

if TYPE_CHECKING:
    from sennit.stores.documents.tables import Tables

SHELF_BYTES = 64 * 2**20

Versions = Mapping[str, int]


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
        if _any_filed(catalog, groups):
            _ = self.tables

    async def match(
        self, catalog: Catalog, rarity: Mapping[str, float], scope: Scope, limit: int
    ) -> list[Candidate]:
        """BM25 over the text and its context. The scores of the two parts are not comparable, so
        each gives up to `limit`."""
        ask = partial(Shelf.match, rarity=rarity, scope=scope, limit=limit)
        found, at = await self._recent(catalog, scope, KEYWORDS, terms_of, ask)
        filed = [] if at is None else await self.tables.match(at, list(rarity), scope, limit)
        return [*filed, *best_first(found)[:limit]]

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
        name = (statement_table if statements else vector_table)(model)
        values_of = partial(statements_of if statements else vectors_of, catalog, model)
        ask = partial(Shelf.nearest, vector=vector, scope=scope, limit=limit)
        found, at = await self._recent(catalog, scope, name, values_of, ask)
        if at is not None and name in at:  # Or else nothing that is filed has such a vector yet.
            found += await self.tables.nearest(at, name, vector, scope, limit)
        return best_first(found)[:limit]

    async def during(self, catalog: Catalog, scope: Scope, limit: int) -> list[Candidate]:
        """Whatever is in scope, latest first."""
        ask = partial(Shelf.latest, scope=scope, limit=limit)
        found, at = await self._recent(catalog, scope, KEYWORDS, terms_of, ask)
        found += [] if at is None else await self.tables.latest(at, scope, limit)
        return [Candidate(candidate.id, 1.0) for candidate in best_first(found)[:limit]]

    def holding(self, catalog: Catalog, group: str, phrases: Sequence[Sequence[str]]) -> set[str]:
        """The ids of the chunks that have every term of any of the phrases, and of a few more."""
        found = self._shelf(catalog, group, KEYWORDS, terms_of).holding(phrases)
        if _any_filed(catalog, [group]):
            found |= run_sync(self.tables.holding(group, phrases))
        return found

    def reset(self) -> None:
        """Forget what is cached, which a rebuild in any process makes wrong."""
        self._shelves.clear()
        if self.is_open:
            self.tables.reset()

    async def _recent(
        self,
        catalog: Catalog,
        scope: Scope,
        name: str,
        values_of: Callable[[Sequence[Chunk]], Values],
        ask: Callable[[Shelf], list[Candidate]],
    ) -> tuple[list[Candidate], Versions | None]:
        """What the groups' shelves give, and the versions of LanceDB to ask, if there is need."""

        def search() -> tuple[list[Candidate], Versions | None]:
            shelves = (self._shelf(catalog, g, name, values_of) for g in set(scope.groups))
            found = [candidate for shelf in shelves for candidate in ask(shelf)]
            self.prepare(catalog, scope.groups)
            return found, catalog.ask(versions.load) if _any_filed(catalog, scope.groups) else None

        return await asyncio.to_thread(search)

    def _shelf(
        self,
        catalog: Catalog,
        group: str,
        name: str,
        values_of: Callable[[Sequence[Chunk]], Values],
    ) -> Shelf:
        revisions = catalog.ask(chunks.recent, group)
        shelf = self._shelves.get((group, name)) or Shelf()
        if shelf.revisions is not revisions:
            shelf = shelf.updated(catalog, revisions, values_of)
            self._shelves.put((group, name), shelf)
        return shelf


def _any_filed(catalog: Catalog, groups: Sequence[str]) -> bool:
    return any(catalog.ask(chunks.any_filed, group) for group in groups)
