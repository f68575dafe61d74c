"""The ledger as a search reads it. Text always comes from here, whichever store found it."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from typing import Any, TypeVar

from sqlalchemy import Connection

from sennit.core.cache import Cache
from sennit.core.types.chunks import Chunk
from sennit.models.centres import Centres
from sennit.models.protocols import Vectors
from sennit.stores.ledger.derived import chunks
from sennit.stores.ledger.modelled import vectors

T = TypeVar("T")

CACHED_CHUNKS = 4096
CACHED_ANSWERS = 1024
CACHED_VECTOR_BYTES = 8 * 2**20


@dataclass(frozen=True, slots=True)
class Known:
    """What has been read of one revision."""

    decoded: Cache[Chunk] = field(default_factory=lambda: Cache(CACHED_CHUNKS))
    """By id and stamp. This and `vectors` go by content, and so hold for any revision."""
    vectors: Cache[Vectors] = field(
        default_factory=lambda: Cache(CACHED_VECTOR_BYTES, lambda rows: rows.nbytes)
    )
    chunks: Cache[Chunk] = field(default_factory=lambda: Cache(CACHED_CHUNKS))
    answers: Cache[tuple[Any]] = field(default_factory=lambda: Cache(CACHED_ANSWERS))

    def after_a_write(self) -> "Known":
        return Known(self.decoded, self.vectors)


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
        known = self.known or Known()
        return known.chunks.get_many({i: i for i in ids}, lambda new: self._decoded(known, new))

    def vectors(self, model: str, of: Iterable[Chunk]) -> dict[str, Vectors]:
        """By chunk's id, for those that have one."""
        keys = {chunk.id: (model, chunk.vector_key) for chunk in of}

        def load(ids: Sequence[str]) -> dict[str, Vectors]:
            with self.read() as db:
                found = vectors.get(db, model, (keys[i][1] for i in ids))
            return {i: found[keys[i][1]].copy() for i in ids if keys[i][1] in found}

        return (self.known or Known()).vectors.get_many(keys, load)

    def statements(self, model: str, of: Iterable[Chunk]) -> dict[str, Vectors]:
        """By chunk's id, a row for each of its statements."""
        telling = {chunk.id: chunk for chunk in of if chunk.statements}

        def load(ids: Sequence[str]) -> dict[str, Vectors]:
            with self.read() as db:
                found = vectors.statements(db, model, map(telling.__getitem__, ids))
            return {i: rows.copy() for i, rows in found.items()}

        keys = {i: (model, chunk.vector_key, chunk.statements) for i, chunk in telling.items()}
        return (self.known or Known()).vectors.get_many(keys, load)

    def _decoded(self, known: Known, ids: Sequence[str]) -> dict[str, Chunk]:
        with self.read() as db:
            if not self.known:
                return chunks.get(db, ids)
            keys = {i: (i, stamp) for i, stamp in chunks.stamps(db, ids).items()}
            return known.decoded.get_many(keys, lambda new: chunks.get(db, new))
