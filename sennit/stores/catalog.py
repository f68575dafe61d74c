"""The ledger as a search reads it. Text always comes from here, whichever store found it."""

from collections.abc import Callable, Hashable, Iterable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from typing import Any, TypeVar

from sqlalchemy import Connection

from sennit.core.cache import Cache
from sennit.core.types.chunks import Chunk
from sennit.models.centres import Centres
from sennit.stores.ledger import chunks, vectors

T = TypeVar("T")

CACHED_CHUNKS = 4096
CACHED_ANSWERS = 1024


@dataclass(frozen=True, slots=True)
class Known:
    """What has been read of one revision."""

    chunks: Cache[Chunk] = field(default_factory=lambda: Cache(CACHED_CHUNKS))
    answers: Cache[tuple[Any]] = field(default_factory=lambda: Cache(CACHED_ANSWERS))


@dataclass(frozen=True, slots=True)
class Catalog:
    read: Callable[[], AbstractContextManager[Connection]]
    known: Known | None = None
    """Given where every `read` sees the same revision."""

    @classmethod
    def over(cls, db: Connection) -> "Catalog":
        return cls(lambda: nullcontext(db))

    def ask(self, question: Callable[..., T], *arguments: Hashable) -> T:
        """`question(db, *arguments)`, asked once a revision."""
        answers = self.known.answers if self.known else Cache(1)
        if (kept := answers.get(key := (question, *arguments))) is None:
            with self.read() as db:
                answers.put(key, kept := (question(db, *arguments),))
        answer: T = kept[0]
        return answer

    def centres(self, model: str) -> Centres:
        return self.ask(vectors.centres, model)

    def chunks(self, ids: Iterable[str]) -> dict[str, Chunk]:
        """Those that the ledger has."""
        cache = self.known.chunks if self.known else Cache(1)
        found = {chunk_id: cache.get(chunk_id) for chunk_id in ids}
        if missing := [chunk_id for chunk_id, chunk in found.items() if chunk is None]:
            with self.read() as db:
                for chunk in chunks.get(db, missing).values():
                    cache.put(chunk.id, chunk)
                    found[chunk.id] = chunk
        return {chunk_id: chunk for chunk_id, chunk in found.items() if chunk}
