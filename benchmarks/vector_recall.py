"""The document store's vector index against an exact scan, on real vectors and real queries."""

import asyncio
import sqlite3
import tempfile
from contextlib import closing
from statistics import fmean
from unittest.mock import patch

import numpy as np

from benchmarks.shared import timing
from sennit.core.config.settings import DEFAULT_MODELS
from sennit.core.types.chunks import Chunk
from sennit.core.types.filters import Scope
from sennit.evaluation.datasets import load_dataset
from sennit.models import ModelOptions, open_embedder
from sennit.stores.documents import tables
from sennit.stores.documents.care import ROWS_PER_PARTITION, VECTOR_INDEX_FROM
from sennit.stores.documents.names import vector_table
from sennit.stores.ledger.engine.database import LEDGER_FILE
from sennit.stores.ledger.modelled.vectors import STORED

EMBEDDER = DEFAULT_MODELS.embedder
GROUP = "pool"
QUERIES = 200
DEPTHS = (1, 10, 30)
LARGE_HOME = 100_000


def pooled(model):
    """From each home but the altered copies, whose vectors nearly repeat others."""
    found = {}
    for ledger in sorted((timing.WORK / "homes").resolve().glob(f"*/{LEDGER_FILE}")):
        if not ledger.parent.name.endswith(("-untitled", "-no-context")):
            with closing(sqlite3.connect(f"{ledger.as_uri()}?immutable=1", uri=True)) as db:
                found.update(db.execute("SELECT key, vector FROM vectors WHERE model = ?", [model]))
    if len(found) < VECTOR_INDEX_FROM:
        raise SystemExit(
            f"an index needs {VECTOR_INDEX_FROM:,} vectors and there are {len(found):,}: "
            "run `python -m benchmarks.quality` first"
        )
    return np.stack([np.frombuffer(vector, STORED) for vector in found.values()]).astype(np.float32)


async def recalls(folder, vectors, queries, probe_counts):
    store, name = tables.Tables(folder, {}), vector_table(EMBEDDER, GROUP)
    chunks = [Chunk(str(row), GROUP, str(row), "", "passage", "") for row in range(len(vectors))]
    await store.put_vectors(name, chunks, vectors)
    await store.compact()
    table = await store._table(name)
    if not any(index.columns == ["vector"] for index in await table.list_indices()):
        raise SystemExit("the store built no vector index")
    exact = np.argsort(-queries @ vectors.T, axis=1)[:, : max(DEPTHS)]
    results = {}
    for probes in probe_counts:
        with patch.object(tables, "PROBES", probes):
            lists = [
                await store.nearest((name, None), q, Scope((GROUP,)), max(DEPTHS)) for q in queries
            ]
        found = [[int(hit.id) for hit in hits] for hits in lists]
        results[probes] = [
            fmean(len({*a[:k]} & {*b[:k]}) / k for a, b in zip(found, exact.tolist(), strict=True))
            for k in DEPTHS
        ]
    return results


def report(data):
    embedder = open_embedder(EMBEDDER, ModelOptions(quantize=True))
    vectors, asked = pooled(embedder.id), timing.evenly(load_dataset(data).queries, QUERIES)
    queries = np.stack([embedder.embed_query(query.text) for query in asked])
    partitions = len(vectors) // ROWS_PER_PARTITION
    # So small a table has few partitions to leave out, which flatters the settings.
    settings = {
        "As shipped": tables.PROBES,
        f"The same share as at {LARGE_HOME:,} rows": max(
            1, tables.PROBES * len(vectors) // LARGE_HOME
        ),
    }
    with tempfile.TemporaryDirectory(dir=timing.WORK) as folder:
        results = asyncio.run(recalls(folder, vectors, queries, settings.values()))
    print(
        f"{len(vectors):,} real vectors in {partitions} partitions; "
        f"{len(asked)} queries of {data.resolve().name}."
    )
    timing.print_table(
        ("Vector index", "Probes asked for", *(f"Exact top {k} found" for k in DEPTHS)),
        ((name, str(n), *(f"{r:.1%}" for r in results[n])) for name, n in settings.items()),
    )
    if results[min(results)] == results[max(results)]:
        print("\nThe rows agree: LanceDB probably probes more partitions than it is asked to.")
    timing.save("vector-recall", {"vectors": len(vectors), "depths": DEPTHS, "by_probes": results})
