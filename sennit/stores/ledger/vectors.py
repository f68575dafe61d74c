"""Every vector that was computed, so that a move, a rebuild or the graph needs no model."""

from collections.abc import Iterable, Mapping

import numpy as np
from sqlalchemy import Connection, delete, exists, select

from sennit.models.protocols import Vectors
from sennit.stores.ledger.engine.statements import batches, upsert
from sennit.stores.ledger.schema import chunks, vectors

STORED = np.dtype("<f2")
"""Half precision moves a cosine by less than 0.001."""


def put(db: Connection, model: str, found: Mapping[str, Vectors]) -> None:
    rows = [
        {"key": key, "model": model, "vector": vector.astype(STORED).tobytes()}
        for key, vector in found.items()
    ]
    upsert(db, vectors, rows)


def get(db: Connection, model: str, keys: Iterable[str]) -> dict[str, Vectors]:
    query = select(vectors.c.key, vectors.c.vector).where(vectors.c.model == model)
    return {
        key: np.frombuffer(vector, STORED).astype(np.float32)
        for part in batches(keys)
        for key, vector in db.execute(query.where(vectors.c.key.in_(part))).all()
    }


def copy(db: Connection, new_keys: Mapping[str, str]) -> None:
    """Give each new key the vectors of its old one."""
    for part in batches(new_keys):
        rows = db.execute(select(vectors).where(vectors.c.key.in_(part))).mappings().all()
        upsert(db, vectors, [{**row, "key": new_keys[row["key"]]} for row in rows])


def sweep(db: Connection, keys: Iterable[str]) -> None:
    unused = ~exists().where(chunks.c.vector_key == vectors.c.key)
    for part in batches(keys):
        db.execute(delete(vectors).where(vectors.c.key.in_(part), unused))


def drop_model(db: Connection, model: str) -> None:
    db.execute(delete(vectors).where(vectors.c.model == model))


def has_model(db: Connection, model: str) -> bool:
    return db.scalar(select(vectors.c.key).where(vectors.c.model == model).limit(1)) is not None
