"""The ledger as a search reads it. Text always comes from here, whichever store found it."""

from collections.abc import Iterable
from contextlib import AbstractContextManager

from sqlalchemy import Connection

from sennit.core.cache import Cache
from sennit.core.types.chunks import Chunk
from sennit.models.centres import Centres
from sennit.stores.ledger import Ledger, chunks, vectors

CACHED_CHUNKS = 4096


class Catalog:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._centres: dict[str, Centres] = {}
        self._chunks: Cache[Chunk] = Cache(CACHED_CHUNKS)

    def read(self) -> AbstractContextManager[Connection]:
        return self._ledger.read()

    def centres(self, model: str) -> Centres:
        if not self._centres.get(model):
            with self.read() as db:
                self._centres[model] = vectors.centres(db, model)
        return self._centres[model]

    def expire(self) -> None:
        # A new cache, so that a search in flight cannot put an old chunk into it.
        self._chunks = Cache(CACHED_CHUNKS)

    def has_changed_since(self, revision: int) -> bool:
        if changed := self._ledger.counters()["revision"] != revision:
            self.expire()
        return changed

    def chunks(self, ids: Iterable[str]) -> dict[str, Chunk]:
        """Those that the ledger still has."""
        cache = self._chunks
        found = {chunk_id: cache.get(chunk_id) for chunk_id in ids}
        if missing := [chunk_id for chunk_id, chunk in found.items() if chunk is None]:
            with self.read() as db:
                for chunk in chunks.get(db, missing).values():
                    cache.put(chunk.id, chunk)
                    found[chunk.id] = chunk
        return {chunk_id: chunk for chunk_id, chunk in found.items() if chunk}
