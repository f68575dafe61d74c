"""Chunks as LanceDB's rows, and a scope as a filter on them."""

from collections.abc import Sequence
from functools import reduce
from typing import Any

import numpy as np
import pyarrow as pa
from lancedb.expr import Expr, col, lit

from sennit.core.ids import digest
from sennit.core.types.chunks import Chunk
from sennit.core.types.filters import FOREVER, Lifetime, Scope
from sennit.models.protocols import Vectors
from sennit.stores.documents.care import TEXT_FIELDS


def _packed(name: str) -> pa.Field:
    return pa.field(name, pa.string(), metadata={"lance-encoding:compression": "zstd"})


_FILTERED = pa.schema(
    [*((name, pa.string()) for name in ("id", "owner")), _packed("facets")]
    + [(name, pa.float64()) for name in Lifetime.__slots__]
)


def with_terms(chunks: Sequence[Chunk]) -> pa.Table:
    rows = _filtered(chunks)
    for field in TEXT_FIELDS:
        terms = pa.array([getattr(chunk, field) for chunk in chunks], pa.string())
        rows = rows.append_column(_packed(field), terms)
    return rows


def _filtered(chunks: Sequence[Chunk]) -> pa.Table:
    lives = [Lifetime.of(chunk) for chunk in chunks]
    columns: dict[str, list[Any]] = {
        "id": [chunk.id for chunk in chunks],
        "owner": [digest(chunk.group, chunk.source) for chunk in chunks],
        "facets": [chunk.facets for chunk in chunks],
    }
    columns |= {name: [getattr(life, name) for life in lives] for name in Lifetime.__slots__}
    return pa.table(columns, schema=_FILTERED)


def with_vectors(chunks: Sequence[Chunk], vectors: Vectors) -> pa.Table:
    column = pa.FixedSizeListArray.from_arrays(vectors.astype(np.float16).ravel(), vectors.shape[1])
    return _filtered(chunks).append_column("vector", column)


def within(query: Any, scope: Scope) -> Any:
    tests = [_any_facet(facets) for facets in scope.require]
    if scope.forbid:
        tests.append(~_any_facet(scope.forbid))
    if scope.withheld:
        tests.append(~col("owner").isin([digest(*owner) for owner in scope.withheld]))
    if scope.since > -FOREVER:
        tests.append(col("last") >= lit(scope.since))
    if scope.until < FOREVER:
        tests.append(col("first") <= lit(scope.until))
    if scope.valid_at is not None:
        tests += [col("starts") <= lit(scope.valid_at), col("ends") > lit(scope.valid_at)]
    return query.where(reduce(Expr.and_, tests)) if tests else query


def _any_facet(facets: Sequence[str]) -> Expr:
    """A balanced tree, because a chain of a thousand alternatives would overflow the stack."""
    if len(facets) == 1:
        return col("facets").contains(facets[0])
    middle = len(facets) // 2
    return _any_facet(facets[:middle]) | _any_facet(facets[middle:])
