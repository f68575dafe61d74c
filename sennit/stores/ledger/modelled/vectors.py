"""Every vector that was computed, so that a move, a rebuild or the graph needs no model."""

from collections.abc import Iterable, Mapping
from itertools import accumulate, pairwise

import numpy as np
from sqlalchemy import Connection, bindparam, delete, exists, select

from sennit.core.types.chunks import Chunk
from sennit.models.centres import Centres
from sennit.models.protocols import Vectors
from sennit.stores.ledger.engine.statements import LISTED, batches, rows_for, upsert
from sennit.stores.ledger.schema import chunks, vectors
from sennit.text.languages import LANGUAGES, stored_name

STORED = np.dtype("<f2")
"""Half precision moves a cosine by less than 0.001."""
QUERY_PREFIX = "query:"
"""Of the keys that belong to no chunk."""

_OF_MODEL = vectors.c.model == bindparam("model")
_GET = select(vectors.c.key, vectors.c.vector).where(_OF_MODEL, vectors.c.key.in_(LISTED))
_ANY = select(vectors.c.key).where(_OF_MODEL).limit(1)


def of_statements(model: str) -> str:
    """Under this name a chunk's key holds the vectors of its statements, end to end."""
    return f"{model}#statements"


def of_centres(model: str) -> str:
    return f"{model}#centres"


def names_of(model: str) -> list[str]:
    """Every name under which a model's vectors are kept."""
    return [model, of_statements(model), of_centres(model)]


def put_centres(db: Connection, model: str, centres: Centres) -> None:
    put(db, of_centres(model), {QUERY_PREFIX + name: centre for name, centre in centres.items()})


def centres(db: Connection, model: str) -> Centres:
    keys = (QUERY_PREFIX + stored_name(language) for language in LANGUAGES)
    return {k.removeprefix(QUERY_PREFIX): v for k, v in get(db, of_centres(model), keys).items()}


def put(db: Connection, model: str, found: Mapping[str, Vectors]) -> None:
    rows = [
        {"key": key, "model": model, "vector": vector.astype(STORED).tobytes()}
        for key, vector in found.items()
    ]
    upsert(db, vectors, rows, replace=("vector",))


def get(db: Connection, model: str, keys: Iterable[str]) -> dict[str, Vectors]:
    rows = rows_for(db, _GET, keys, model=model)
    whole = np.frombuffer(b"".join(vector for _, vector in rows), STORED).astype(np.float32)
    ends = accumulate(len(vector) // STORED.itemsize for _, vector in rows)
    spans = pairwise((0, *ends))
    return {row[0]: whole[start:end] for row, (start, end) in zip(rows, spans, strict=True)}


def statements(db: Connection, model: str, telling: Iterable[Chunk]) -> dict[str, Vectors]:
    """By chunk's id: a row for each of its statements."""
    keys = [(chunk, chunk.vector_key) for chunk in telling if chunk.statements]
    found = get(db, of_statements(model), (key for _, key in keys))
    return {
        chunk.id: found[key].reshape(len(chunk.statements), -1)
        for chunk, key in keys
        if key in found and len(found[key]) % len(chunk.statements) == 0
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
    db.execute(delete(vectors).where(vectors.c.model.in_(names_of(model))))


def has_model(db: Connection, model: str) -> bool:
    return db.scalar(_ANY, {"model": model}) is not None
