"""Pictures' vectors: a set of their own, since another model than the text's makes them."""

from collections.abc import Iterable, Sequence

import numpy as np
from sqlalchemy import Connection, delete, select, update

from sennit.models.protocols import Vectors
from sennit.stores.ledger.engine.statements import batches, upsert
from sennit.stores.ledger.modelled.vectors import STORED
from sennit.stores.ledger.schema import chunks, pictures


def put(db: Connection, group: str, source: str, model: str, content: str, vector: Vectors) -> None:
    row = {"model": model, "content": content, "vector": vector.astype(STORED).tobytes()}
    upsert(db, pictures, [{"group": group, "source": source, **row}], replace=tuple(row))


def states(db: Connection, group: str, sources: Iterable[str]) -> dict[str, tuple[str, str]]:
    """By source: the model, and the digest of the bytes that it saw."""
    query = select(pictures.c.source, pictures.c.model, pictures.c.content)
    query = query.where(pictures.c.group == group)
    return {
        source: (model, content)
        for part in batches(sources)
        for source, model, content in db.execute(query.where(pictures.c.source.in_(part)))
    }


def of_content(db: Connection, group: str, model: str, content: str) -> Vectors | None:
    same = (pictures.c.group == group, pictures.c.content == content, pictures.c.model == model)
    found = db.scalar(select(pictures.c.vector).where(*same).limit(1))
    return None if found is None else np.frombuffer(found, STORED).astype(np.float32)


def load(db: Connection, groups: Sequence[str], model: str) -> tuple[list[str], Vectors]:
    """The id of each picture's first chunk, and a row for each."""
    its_own = (chunks.c.group == pictures.c.group) & (chunks.c.source == pictures.c.source)
    query = select(chunks.c.id, pictures.c.vector).join_from(pictures, chunks, its_own)
    query = query.where(pictures.c.group.in_(groups), pictures.c.model == model)
    rows = db.execute(query.where(chunks.c.ordinal == 0).order_by(chunks.c.id)).all()
    flat = np.frombuffer(b"".join(row.vector for row in rows), STORED).astype(np.float32)
    return [row.id for row in rows], flat.reshape(len(rows), -1 if rows else 0)


def move(db: Connection, group: str, old: str, new: str) -> None:
    forget(db, group, [new])
    this = (pictures.c.group == group, pictures.c.source == old)
    db.execute(update(pictures).where(*this).values(source=new))


def forget(db: Connection, group: str, sources: Iterable[str]) -> None:
    for part in batches(sources):
        db.execute(delete(pictures).where(pictures.c.group == group, pictures.c.source.in_(part)))
